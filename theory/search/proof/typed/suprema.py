"""Suprema: the members that they bound, and the bounds that show them to have values."""

from collections.abc import Iterator
from contextlib import suppress
from functools import reduce
from itertools import pairwise, product

from numerics.exact.derivatives import NoFormula, derivative
from numerics.terms.definitions import zero
from numerics.terms.sorts import Array, Sort
from numerics.terms.tree import (
    ONE,
    RELATIONS,
    TRUE,
    ZERO,
    Op,
    Term,
    all_of,
    call,
    flatten,
    fresh_name,
    function,
    number,
    open_function,
    subterms,
)
from theory.kernel.meaning import has_value, holds, is_universal
from theory.kernel.normal.polynomials import Polynomial, joined, letters_of
from theory.kernel.rules.existence import example
from theory.kernel.rules.functionals import below_extremum, inhabited, least_bound, specialise
from theory.search.isolate import boundaries, isolate
from theory.search.proof.forms import swapped
from theory.search.proof.typed.norms import linear_part
from theory.search.proof.typed.state import State
from theory.search.proof.typed.survey import Survey

_MOST_MEMBERS = 5
_BALLS = {Op.NORM: "2", Op.SUM: "1", Op.MAXIMUM: "oo"}


def bound_members(state: State, survey: Survey) -> None:
    for supremum in survey.either(Op.SUPREMUM):
        sort, calls = supremum.args[0].value, survey.either(Op.APPLY)
        points = (t.args[-1] for t in calls if t.args[0] in supremum.names)
        members = [*survey.names(sort), *(x for x in points if x.sort is sort and x.args)]
        for x in list(dict.fromkeys(members))[:_MOST_MEMBERS]:
            if x not in supremum.names:
                state.apply(below_extremum, supremum, x)


def settle(state: State, target: Term, depth: int) -> None:
    """Bound each supremum in the goal from above, by what the goal or its best member suggests."""
    for supremum in (t for t in subterms(target) if t.op is Op.SUPREMUM):
        if not state.first_time("supremum", supremum):
            continue
        _recall_values(state)
        fn = supremum.args[0]
        special, ordinary = _candidates(state, target, fn)
        special += list(_extreme_vectors(state, fn))
        ordinary[:0] = _members_of_others(state, target, fn)
        members = [x for x in (*special, *ordinary) if _is_member(state, fn, x)][:_MOST_MEMBERS]
        values = [fn(x).args[0] for x in members if x in special]
        best = [reduce(lambda a, b: call(Op.MAX, a, b), values)] if values else []
        if members:
            for upper in (*_suggested(target, supremum), *best):
                if state.establish(least_bound, supremum, upper, members[0], depth=depth - 1):
                    break
        for x in members:
            state.apply(below_extremum, supremum, x)


def _recall_values(state: State) -> None:
    """That a sum or a mean has a value says so of its term in hand."""
    for fact, x in product(filter(is_universal, state.facts), state.variables):
        fn = fact.args[0].args[0]
        if fn.value is x.sort and x.sort in (Sort.INTEGER, Sort.OUTCOME):
            state.apply(specialise, fact, x)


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


def _obtained(state: State, before: list[Term]) -> list[Term]:
    """Name what the latest step has shown to exist."""
    count = len(state.variables)
    for fact in state.facts[len(before) :]:
        if fact.op is Op.SOME and state.first_time("obtain", fact):
            state.obtain(fact)
    return state.variables[count:]


def _members_of_others(state: State, target: Term, fn: Term) -> list[Term]:
    """A member of each set like this one, which is not empty if it is known to have a supremum."""
    for other in Survey(state, target).either(Op.SUPREMUM):
        is_alike = other.args[0].value is fn.value and fn.args[0].args[1] != TRUE
        if is_alike and state.known.has(has_value(other)) and other.args[0].args[0].args[1].loose:
            before = state.facts
            state.apply(inhabited, other)
            _obtained(state, before)
    return [x for x in state.variables if x.sort is fn.value]


def _extreme_vectors(state: State, fn: Term) -> Iterator[Term]:
    """Where a linear function or a norm is largest on a ball, and where a quadratic is flat."""
    if not isinstance(fn.value, Array) or not fn.value.is_column:
        return
    x, body = open_function(fn)
    value, condition = body.args
    slope = linear_part(state, value, x)
    if condition == TRUE and slope is not None:
        squares = [(m, c) for m, c in state.form(value) if (x.T @ x, 1) in m.powers]
        if curvature := Polynomial((m.without(x.T @ x), c) for m, c in squares):
            yield slope / (-2 * curvature.term())
    for limit in (part for part in flatten(Op.AND, condition) if part.op in RELATIONS):
        size, radius = limit.args if x in limit.args[0].names else limit.args[::-1]
        if (size.op is Op.INTEGER_POW and size.args[1] == number(2)) or size == x.T @ x:
            size, radius = call(Op.NORM, x), radius if radius == ONE else call(Op.SQRT, radius)
        before, matrices = state.facts, _stretching(state, value, x)
        if matrices and size.op is Op.NORM:
            state.cite("operator-norm.attained", A=matrices[0])
        elif slope is not None and size.op in _BALLS:
            state.cite(f"dual-norm.{_BALLS[size.op]}", y=slope)
        for unit in _obtained(state, before):
            yield from (radius * unit, -radius * unit)


def _stretching(state: State, value: Term, x: Term) -> list[Term]:
    """The matrices A of which it has the norm of A x."""
    words = (letters_of(state.canonical(t.args[0])) for t in subterms(value) if t.op is Op.NORM)
    return [joined(word[:-1]) for word in words if word[1:] and word[-1] == x]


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
