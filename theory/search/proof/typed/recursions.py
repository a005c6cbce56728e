"""Goals about a sequence at distant indices: by a sum that telescopes, or by induction."""

from collections.abc import Iterator
from itertools import combinations, permutations

from numerics.terms.operators import ORDERS, RANGED
from numerics.terms.sorts import Sort
from numerics.terms.tree import (
    ONE,
    RELATIONS,
    ZERO,
    Op,
    Term,
    dimension_names,
    free_names,
    fresh_name,
    function,
    implies,
    le,
    lt,
    number,
    substitute,
    subterms,
)
from theory.kernel.normal.polynomials import Polynomial
from theory.kernel.rules.functionals import last_term
from theory.kernel.rules.sums import induction, telescope
from theory.search.proof.typed.averages import SumOrMean, ranges_in, said_of_each, spread
from theory.search.proof.typed.functions import ratio
from theory.search.proof.typed.state import Found, State, normaliser_for
from theory.search.proof.typed.survey import Survey
from theory.search.proof.typed.terms import surplus


def _reads(term: Term) -> Iterator[tuple[Term, Term]]:
    """Each sequence, with an index that no sum binds."""
    for part in subterms(term, inside_functions=True):
        if part.op is Op.APPLY:
            own = (i for i in part.args[1:] if i.sort is Sort.INTEGER and not i.loose)
            yield from ((part.args[0], index) for index in own)


def is_unrolled(target: Term) -> bool:
    """Whether it has one sequence at a fixed index and at one that varies."""
    pairs = combinations(_reads(target), 2)
    return any(f == g and bool(i.names) != bool(j.names) for (f, i), (g, j) in pairs)


def _moved(term: Term, start: Term, shift: Term) -> Term:
    """With each sequence read later, where it was read at the start."""
    if term.op is Op.APPLY and start in term.args:
        return term.with_args(arg + shift if arg == start else arg for arg in term.args)
    return term.with_args(_moved(arg, start, shift) for arg in term.args)


def by_potential(state: State, target: Term, depth: int) -> Found | None:
    """What the goal has at the first index, taken at each index, falls by each term of its sum."""
    if target.op not in ORDERS:
        return None
    plain = normaliser_for(())
    gap = plain.form(surplus(target))
    for over in (own for own in ranges_in(state, surplus(target)) if own.op is Op.SUM):
        first, last = over.ends
        summed = Polynomial((m, c) for m, c in gap if over in ranges_in(state, m.term))
        body = spread(state, summed.term(), over)
        for start in {i: None for _, i in _reads(target) if not plain.canonical(i - first).names}:
            if body is not None and len(last.names) == 1 and not first.names:
                falls, trial = _falling(gap - summed, over, start, body), state.fork()
                if trial.establish(telescope, *falls, le(ZERO, ZERO), depth=depth - 1):
                    trial.written.append(_moved(target, start, last - first + 1))
                    return trial.session.attack(trial, target, 0)
    return None


def _falling(rest: Polynomial, over: SumOrMean, start: Term, body: Term) -> tuple[Term, Term]:
    """The sum, with what else grows with its length; and its partial sums' bound."""
    (first, last), k = over.ends, fresh_name(Sort.INTEGER, "k")
    indices = {m: [index for _, index in _reads(m.term)] for m, _ in rest}
    potential = Polynomial((m, c) for m, c in rest if start in indices[m]).term()
    steady = Polynomial((m, c) for m, c in rest if not indices[m]).term()
    growth = substitute(steady, {count: count + 1 for count in last.names}) - steady
    summand = normaliser_for(()).canonical(-body(k) - growth)
    return over(function(k, summand)), function(k, -_moved(potential, start, k - first + 1))


def by_induction(state: State, target: Term, depth: int) -> Found | None:
    if target.op not in (*RELATIONS, Op.EQUAL) or not state.first_time("induction"):
        return None
    ranged = [t for t in subterms(target, inside_functions=True) if t.op in RANGED]
    indices = [index for _, index in _reads(target)]
    for n in free_names(*(t.args[2] for t in ranged), *indices):
        if n.sort is Sort.INTEGER and n not in (*dimension_names(target), *state.variables):
            if not state.glance(le(ZERO, n)):
                return _by_emptiness(state, target, n, depth)
            for first in _starts(state, target, n):
                if state.establish(induction, function(n, target), first, n, depth=depth - 1):
                    return state.close(target)
    return None


def _starts(state: State, target: Term, n: Term) -> list[Term]:
    """The earlier one is often trivial, and the later may be the first at which it has a value."""
    if not state.glance(le(ONE, n)):
        return [ZERO]
    is_divided = any(t.op in (Op.DIV, Op.LOG) and n in t.args[-1].names for t in subterms(target))
    return [ONE] if is_divided or ZERO not in (i for _, i in _reads(target)) else [ZERO, ONE]


def _by_emptiness(state: State, target: Term, n: Term, depth: int) -> Found | None:
    products = [t for t in subterms(target) if t.op is Op.PRODUCT]
    for product in products:
        state.apply(last_term, product)
    if products and state.glance(implies(lt(n, ZERO), target)):
        state.tried.discard(("induction",))
        if state.prove(implies(le(ZERO, n), target), depth):
            return state.close(target)
    return None


def cite_unrollings(state: State, survey: Survey) -> None:
    """Of each fact that bounds a term by a multiple of the one before, plus something."""
    k, plain = fresh_name(Sort.INTEGER, "k"), normaliser_for(())
    reads = dict.fromkeys(_reads(survey.target))
    has_series = any(t.op is Op.SUM and not t.is_typed for t in subterms(survey.target))
    for order in (own for own in said_of_each(state, k) if own.op is not Op.EQUAL):
        later = [(head, i) for head, i in _reads(order.args[0]) if k in i.names]
        if not later or (shift := plain.form(later[0][1] - k).constant) is None:
            continue
        term, bound = (function(k, substitute(side, {k: k - number(shift)})) for side in order.args)
        rate = ratio(state, bound(k + 1), _leading(plain.form(term(k)), k))
        if rate is None or k in rate.names:
            continue
        rest = plain.canonical(bound(k + 1) - rate * term(k))
        if k in rest.names or rest == ZERO:
            kind, at = "varying", {"b": function(k, rest)}
        else:
            kind, at = "series" if has_series else "closed", {"b": rest}
        indices = [i for head, i in reads if head == later[0][0]]
        for first, last in permutations(indices, 2):
            if last.names > first.names:
                state.cite(f"unrolling.{kind}", 0, a=term, p=rate, first=first, last=last, **at)


def _leading(form: Polynomial, k: Term) -> Term:
    return Polynomial([pair for pair in form.ordered if k in pair[0].term.names][:1]).term()
