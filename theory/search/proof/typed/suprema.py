"""Suprema: the members that they bound, and the bounds that show them to have values."""

from collections.abc import Iterator
from contextlib import suppress
from functools import reduce
from itertools import pairwise

from numerics.exact.derivatives import NoFormula, derivative
from numerics.terms.definitions import zero
from numerics.terms.sorts import Sort
from numerics.terms.tree import (
    ONE,
    RELATIONS,
    ZERO,
    Op,
    Term,
    all_of,
    call,
    flatten,
    fresh_name,
    function,
    open_function,
    subterms,
)
from theory.kernel.meaning import has_value, holds
from theory.kernel.rules.existence import example
from theory.kernel.rules.functionals import below_extremum, least_bound
from theory.search.isolate import boundaries, isolate
from theory.search.proof.forms import swapped
from theory.search.proof.typed.state import State
from theory.search.proof.typed.survey import Survey

_MOST_MEMBERS = 5


def bound_members(state: State, survey: Survey) -> None:
    for supremum in survey.either(Op.SUPREMUM):
        for x in survey.names(supremum.args[0].value)[:_MOST_MEMBERS]:
            if x not in supremum.names:
                state.apply(below_extremum, supremum, x)


def settle(state: State, target: Term, depth: int) -> None:
    """Bound each supremum in the goal from above, by what the goal or its best member suggests."""
    for supremum in (t for t in subterms(target) if t.op is Op.SUPREMUM):
        if not state.first_time("supremum", supremum):
            continue
        fn = supremum.args[0]
        special, ordinary = _candidates(state, target, fn)
        members = [x for x in (*special, *ordinary) if _is_member(state, fn, x)][:_MOST_MEMBERS]
        values = [fn(x).args[0] for x in members if x in special]
        best = [reduce(lambda a, b: call(Op.MAX, a, b), values)] if values else []
        for upper in (*_suggested(target, supremum), *best) if members else ():
            if state.establish(least_bound, supremum, upper, members[0], depth=depth - 1):
                break
        for x in members:
            state.apply(below_extremum, supremum, x)


def attain(state: State, target: Term, depth: int) -> None:
    """That some member has a given value: an end may, or a stationary point."""
    if target.op is Op.SOME and state.first_time("attain", target):
        x, body = open_function(target.args[0])
        *conditions, reached = flatten(Op.AND, body)
        if reached.op is Op.EQ:
            fn = function(x, call(Op.TUPLE, reached.args[0], all_of(*conditions)))
            for member in _candidates(state, target, fn)[0][:_MOST_MEMBERS]:
                if state.establish(example, target, member, depth=depth - 1):
                    return


def _is_member(state: State, fn: Term, x: Term) -> bool:
    return state.prove(has_value(x), -1) and state.prove(holds(fn(x).args[1]), -1)


def _candidates(state: State, target: Term, fn: Term) -> tuple[list[Term], list[Term]]:
    """The ends and the stationary points; and other terms that may show the set not to be empty."""
    x, body = open_function(fn)
    value, condition = body.args
    names = [y for y in Survey(state, target).names(x.sort) if y not in fn.names]
    if x.sort is not Sort.REAL:
        return [], [*names, zero(x.sort)] if x.sort is not Sort.OUTCOME else names
    ends = boundaries([part for part in flatten(Op.AND, condition) if part.op in RELATIONS], x)
    stationary: list[Term] = []
    with suppress(NoFormula):
        stationary = list(isolate(state.canonical(derivative(value, x)[0]), ZERO, x))
    inside = [(a + b) / 2 for a, b in pairwise(ends)]
    return [*stationary, *ends], [
        *names,
        *inside,
        ZERO,
        ONE,
        *(e + s for e in ends for s in (1, -1)),
    ]


def _suggested(target: Term, supremum: Term) -> Iterator[Term]:
    x = fresh_name()
    for relation in (t for t in subterms(target) if t.op in RELATIONS):
        if supremum in subterms(relation):
            yield from isolate(*(swapped(side, supremum, x) for side in relation.args), x)
