"""Sums in which few terms count: those with a condition on the index, and double sums."""

from collections.abc import Iterator

from numerics.terms.sorts import NUMBERS, Sort
from numerics.terms.tree import (
    ONE,
    ZERO,
    Op,
    Term,
    call,
    fresh_name,
    function,
    open_function,
    relation,
    subterms,
)
from theory.kernel.meaning import is_universal
from theory.kernel.normal.functionals import linear_places
from theory.kernel.rules.functionals import lone_term, termwise
from theory.search.isolate import isolate
from theory.search.proof.forms import swapped
from theory.search.proof.typed.averages import SumOrMean, is_average
from theory.search.proof.typed.state import State
from theory.search.proof.typed.survey import Survey


def _singled_out(state: State, body: Term, k: Term) -> Iterator[Term]:
    """The indices with which an indicator in it compares this one."""
    for part in subterms(body):
        if part.op is Op.CASES and part.args[0].op is Op.EQ and not part.args[0].is_typed:
            yield from map(state.canonical, isolate(*part.args[0].args, k))


def _speaks_of_pairs(state: State) -> bool:
    """Whether a fact is about all pairs of indices."""
    functions = (fact.args[0].args[0] for fact in state.facts if is_universal(fact))
    inner = (t for fn in functions if fn.value is Sort.INTEGER for t in subterms(fn.args[0]))
    return any(t.op is Op.SOME and t.args[0].value is Sort.INTEGER and t.is_typed for t in inner)


def drop_zero_terms(state: State, survey: Survey) -> None:
    for whole in filter(is_average, survey.either(Op.SUM)):
        k, body = open_function(whole.args[0])
        indices = list(_singled_out(state, body, k)) if whole in survey.normal else []
        if whole in survey.written and _speaks_of_pairs(state):
            indices += [x for x in state.variables if x in body.names and x.sort is Sort.INTEGER]
        for index in indices:
            if state.first_time("lone", whole, index):
                if state.establish(lone_term, whole, index, depth=-1):
                    state.written.append(relation(Op.EQ, whole, whole.args[0](index)))


def keep_diagonals(state: State, survey: Survey) -> None:
    """A double sum whose terms vanish off the diagonal, perhaps once its means are centred."""
    for whole in filter(is_average, survey.atoms(Op.SUM)):
        over, (k, body) = SumOrMean.of(whole), open_function(whole.args[0])
        places = (place for monomial, _ in state.form(body) for place in linear_places(monomial))
        for inner, put in (p for p in places if is_average(p[0]) and SumOrMean.of(p[0]) == over):
            i = fresh_name(Sort.INTEGER, "i")
            term = put(inner.args[0](i))
            if not (k in _singled_out(state, term, i) or _speaks_of_pairs(state)):
                continue
            for own in (*(term - other for other in _factorised(term, i)), term):
                row = function(i, own)
                rows, diagonal = (over(function(k, t)) for t in (over(row), row(k)))
                same = relation(Op.EQ, rows, diagonal)
                if state.first_time("diagonal", same) and state.establish(termwise, same, depth=0):
                    state.written.append(same)
                    break


def _factorised(term: Term, i: Term) -> Iterator[Term]:
    """With a mean of a product as that of its part at one index, times that of the rest."""
    for mean in (t for t in subterms(term) if t.op is Op.MEAN):
        w, body = open_function(mean.args[0])
        if body.op in (Op.MUL, Op.MATMUL) and len(body.args) == 2:
            if (i in body.args[0].names) != (i in body.args[1].names):
                means = (call(Op.MEAN, function(w, factor)) for factor in body.args)
                yield swapped(term, mean, body.with_args(means))


def cite_exchanges(state: State, survey: Survey) -> None:
    """Of a double sum whose inner limit follows the outer index."""
    for whole in (t for t in survey.either(Op.SUM) if is_average(t) and t.sort in NUMBERS):
        over, (k, body) = SumOrMean.of(whole), open_function(whole.args[0])
        places = (place for monomial, _ in state.form(body) for place in linear_places(monomial))
        for inner, put in (p for p in places if is_average(p[0]) and p[0].op is Op.SUM):
            i, (first, last) = fresh_name(Sort.INTEGER, "i"), inner.args[1:]
            term = put(inner.args[0](i))
            if k in last.names and not state.form(first - over.ends[0]):
                gap, terms = k - last, function(k, function(i, term))
            elif k in first.names and not state.form(last - over.ends[1]):
                gap, terms = first - k, function(i, function(k, term))
            else:
                continue
            if (kind := {ZERO: "weak", ONE: "strict"}.get(state.canonical(gap))) is not None:
                state.cite(f"sum.exchange.{kind}", a=terms, **over.limits)
