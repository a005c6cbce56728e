"""Union bounds, and the tail bounds of Markov and Chebyshev."""

from collections.abc import Iterator

from numerics.terms.definitions import probability
from numerics.terms.operators import ORDERS
from numerics.terms.sorts import Sort
from numerics.terms.tree import (
    ONE,
    RELATIONS,
    ZERO,
    Op,
    Term,
    flatten,
    fresh_name,
    function,
    le,
    negation,
    subterms,
    unfold,
)
from theory.kernel.rules.functionals import termwise
from theory.search.isolate import boundaries
from theory.search.proof.forms import small_and_big, swapped
from theory.search.proof.typed.averages import SumOrMean, is_average
from theory.search.proof.typed.state import State
from theory.search.proof.typed.survey import Survey


def _event(term: Term, w: Term) -> Term | None:
    """Of which it is the probability."""
    if term.op is Op.MEAN and (body := term.args[0](w)).op is Op.CASES:
        return body.args[0] if body.args[1:] == (ONE, ZERO) else None
    return None


def _parts(event: Term, k: Term) -> Iterator[tuple[Term, Term, SumOrMean]]:
    """It or its complement, with the events of which that may be the union."""
    for maximum in (t for t in subterms(event) if t.op is Op.MAXIMUM):
        part, over = (
            swapped(event, maximum, maximum.args[0](k)),
            SumOrMean(Op.SUM, maximum.args[1:]),
        )
        yield from ((event, part, over), (negation(event), negation(part), over))
    if event.op in (Op.EXISTS, Op.FORALL) and event.args[0].value is Sort.INTEGER:
        is_some, body = event.op is Op.EXISTS, event.args[0](k)
        *guards, part = flatten(Op.AND if is_some else Op.OR, body)
        ends = boundaries([t for t in subterms(*guards) if t.op in RELATIONS], k)
        if len(ends) == 2:
            for first, last in (ends, ends[::-1]):
                own = (event, part) if is_some else (negation(event), negation(part))
                yield *own, SumOrMean(Op.SUM, (first, last))


def cite_union_bounds(state: State, survey: Survey) -> None:
    w, k = fresh_name(Sort.OUTCOME, "w"), fresh_name(Sort.INTEGER, "k")
    events = [own for t in survey.written if (own := _event(t, w)) is not None]
    sums = (t for t in survey.written if t.op is Op.SUM and is_average(t))
    listed = [(own, SumOrMean.of(t)) for t in sums if (own := _event(t.args[0](k), w)) is not None]
    for event in events:
        covers = [(event, *pair) for pair in listed if pair[0].names & event.names > {w}]
        for whole, part, over in (*covers, *_parts(event, k)):
            at = {"F": function(w, whole), "A": function(k, function(w, part))}
            if state.cite("union-bound", 1, **at, **over.limits):
                state.written.append(le(ZERO, over(function(k, _chance(part, w)))))
                break


def state_tail_bounds(state: State, survey: Survey) -> None:
    """Of each event that a quantity reaches a level which is not random."""
    w, over = fresh_name(Sort.OUTCOME, "w"), SumOrMean(Op.MEAN)
    for chance in survey.written:
        if (event := _event(chance, w)) is None or event.op not in ORDERS:
            continue
        level, quantity = small_and_big(event)
        if w in level.names or not state.first_time("tail", chance):
            continue
        for power in (1, 2) if quantity.op in (Op.ABS, Op.NORM) else (1,):
            sides = level**power * chance.args[0](w), quantity**power
            bound = le(*(over(function(w, side)) for side in sides))
            if state.allows(bound, is_a_guess=True):
                state.establish(termwise, bound, depth=-1)


def _chance(event: Term, w: Term) -> Term:
    return unfold(probability(function(w, event)))
