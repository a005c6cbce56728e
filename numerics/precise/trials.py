"""The values at which a bound variable is tried. Only outcomes and points are all tried."""

from contextlib import suppress
from itertools import pairwise
from random import Random
from typing import Any

from numerics.precise import arrays, estimates, matrices
from numerics.precise.estimates import Number
from numerics.precise.scope import Valuation
from numerics.terms.failures import NoValue, Unknown
from numerics.terms.sorts import Array
from numerics.terms.tree import HOLDS_AT, Op, Sort, Term, fresh_name, function, subterms

_SMALL_INTEGERS = range(-4, 13)
_WIDEST_WINDOW = 2000
_ARRAYS = 12


def turns(scope: Valuation, x: Term, formula: Term) -> list[Number]:
    """0, and where a scan finds that a relation about the real x turns. They are in order."""
    mp, found = scope.mp, [scope.mp.zero]
    with scope.run.estimating():
        for relation in (t for t in subterms(formula) if t.op in HOLDS_AT and x in t.names):
            f = scope.curve(x, relation.args[0] - relation.args[1])
            found += estimates.zeros(mp, f, -mp.inf, mp.zero)
            found += estimates.zeros(mp, f, mp.zero, mp.inf)
    return sorted(found)


def _around(places: list[Number]) -> list[Number]:
    fences = [2 * places[0] - 1, *places, 2 * places[-1] + 1]
    return fences + [(a + b) / 2 for a, b in pairwise(fences)]


def integers(scope: Valuation, x: Term, formula: Term) -> list[Number]:
    """In order: the small ones, and all as far as those that a relation compares x with."""
    reached = list(_SMALL_INTEGERS)
    for relation in (t for t in subterms(formula) if t.op in HOLDS_AT and x in t.names):
        for side in (side for side in relation.args if x not in side.names):
            with suppress(NoValue):
                near = int(scope.mp.floor(scope.finite(side)))
                reached += range(near - 2, near + 4)
    if max(reached) - min(reached) <= _WIDEST_WINDOW:
        reached = list(range(min(reached), max(reached) + 1))
    return [scope.mp.mpf(k) for k in sorted(set(reached))]


def _arrays(scope: Valuation, array: Array) -> list[matrices.Matrix]:
    """Zero, those with one entry of 1, and some with small entries."""
    zero, random, mp = arrays.zero(scope, array), Random(0), scope.mp
    rows, columns = range(len(zero)), range(len(zero[0]))
    units = [
        [[mp.mpf((i, j) == (k, n)) for j in columns] for i in rows] for k in rows for n in columns
    ]
    others = [
        [[mp.mpf(random.randint(-6, 6)) / 2 for _ in columns] for _ in rows] for _ in range(_ARRAYS)
    ]
    return [zero, *units, *others]


def values(scope: Valuation, x: Term, formula: Term) -> list[Any]:
    """Those at which the formula is likeliest to show each truth that it can have."""
    mp = scope.mp
    if x.sort in (Sort.OUTCOME, Sort.POINT):
        return list(range(len(scope.world.weights)))
    if isinstance(x.sort, Array):
        return _arrays(scope, x.sort)
    if x.sort is Sort.REAL:
        is_nested = any(part.op is Op.FUNCTION for part in subterms(formula, inside_functions=True))
        wide = [mp.mpf(n) / 4 for n in (-200, -9, 1, 7, 13, 200)] if formula.is_typed else []
        return _around(turns(scope, x, formula)) + (wide if is_nested else [])
    if x.sort is not Sort.INTEGER:
        raise Unknown
    if formula.is_typed:
        return integers(scope, x, formula)
    real = fresh_name(spelling=x.label)
    points = _around(turns(scope, real, function(x, formula)(real)))
    return [mp.floor(scope.run.snapped(point)) + step for point in points for step in (0, 1)]
