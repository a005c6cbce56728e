"""Rewriting under a mean or a sum: by equations, by the tower rule, and as a trace."""

from contextlib import suppress

from numerics.terms.sorts import NUMBERS, Array, Sort
from numerics.terms.tree import (
    Op,
    Term,
    call,
    eq,
    fresh_name,
    function,
    open_function,
    relation,
    substitute,
    subterms,
)
from theory.kernel.normal.forms import Normaliser
from theory.kernel.normal.polynomials import joined, letters_of, shape
from theory.kernel.rules.arrays import entry_of_product
from theory.kernel.rules.functionals import termwise
from theory.search.proof.forms import swapped
from theory.search.proof.typed.averages import SumOrMean, is_average, said_of_each
from theory.search.proof.typed.state import FAILURES, State
from theory.search.proof.typed.survey import Survey

_MOST_AVERAGES = 8
_EQUATIONS = (Op.EQ, Op.EQUAL)


def _equate(state: State, average: Term, x: Term, old: Term, new: Term) -> None:
    """Its body is `old`, or one with the same mean."""
    sides = (average.with_args([function(x, body), *average.args[1:]]) for body in (old, new))
    same = relation(Op.EQ, *sides)
    if state.first_time("within", same) and state.establish(termwise, same, depth=-1):
        state.written.append(same)


def substitute_within(state: State, survey: Survey) -> None:
    """A term that is defined at each outcome or index, under a mean or a sum as it is written."""
    for average in (t for t in survey.written if t.op in (Op.SUM, Op.MEAN) and is_average(t)):
        x = fresh_name(SumOrMean.of(average).variable, "k")
        body = average.args[0](x)
        parts = subterms(body)
        said = (own for own in said_of_each(state, x) if own.op in _EQUATIONS)
        used = [own for own in said if own.args[0].op is Op.APPLY and own.args[0] in parts]
        if used and average.sort in NUMBERS:
            with suppress(*FAILURES):
                _equate(state, average, x, body, Normaliser(used).canonical(body))


def expand_entries(state: State, survey: Survey) -> None:
    """Of products under a sum, where the goal has entries of their factors."""
    wide = Survey(state, survey.target, is_wide=True)
    for whole in (t for t in wide.atoms(Op.SUM) if is_average(t) and t not in survey.normal):
        k, body = open_function(whole.args[0])
        for entry in (t for t in subterms(body) if t.op is Op.ENTRY and t.args[0].op is Op.MATMUL):
            if any(t.op is Op.ENTRY and t.args[0].op is not Op.MATMUL for t in survey.uses):
                written_out = entry_of_product(entry).conclusion.args[1]
                _equate(state, whole, k, body, swapped(body, entry, written_out))


def condition(state: State, survey: Survey) -> None:
    """The tower rule: a factor's conditional mean is known, and the condition fixes the rest."""
    w = fresh_name(Sort.OUTCOME, "w")
    known = [own for own in said_of_each(state, w) if own.op in _EQUATIONS]
    for given, value in (own.args[::turn] for own in known for turn in (1, -1)):
        if given.op is not Op.CONDITIONAL or given.args[1] != w:
            continue
        inner = given.args[0](w).args[0]
        place = fresh_name(inner.sort)
        for mean in survey.atoms(Op.MEAN)[: 2 * _MOST_AVERAGES]:
            with suppress(*FAILURES):
                body = Normaliser([relation(Op.EQ, inner, place)]).canonical(mean.args[0](w))
                old, new = (substitute(body, {place: own}) for own in (given, value))
                conditioned = call(Op.MEAN, function(w, old))
                if place in body.names and not state.form(conditioned - mean):
                    _equate(state, mean, w, old, new)


def take_traces(state: State, survey: Survey) -> None:
    """The mean of u'Av is the trace of A times that of vu', which an equation may give."""
    facts = (fact for fact in state.facts if fact.op is Op.EQUAL)
    means = (t for fact in facts for t in subterms(fact) if t.op is Op.MEAN)
    if not any(isinstance(t.sort, Array) and t.sort.dimensions[1:] for t in means):
        return
    w = fresh_name(Sort.OUTCOME, "w")
    for mean in survey.atoms(Op.MEAN)[:_MOST_AVERAGES]:
        row, *middle = letters_of(mean.args[0](w))
        if mean.sort in NUMBERS and middle and shape(row).rows is None:
            column = middle.pop()
            if all(w not in letter.names for letter in middle):
                moment = call(Op.MEAN, function(w, column @ row))
                state.derive(eq(mean, call(Op.TRACE, joined((*middle, moment)))))
