"""Seeded draws of simple rationals for parameters, and steps from one point to its neighbours.

A batch of points is a matrix, with a row for each parameter and a column for each point.
"""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import lru_cache

import numpy as np
from flint import fmpq

from numerics.terms import work
from numerics.terms.tree import RELATIONS, Op, Sort, Term, number, subterms
from theory.search.instances.screen import Floats, Screen

_SIMPLE = [
    *(0, 1, -1, 2, 1 / 2, -2, 3, -1 / 2, 4, 1 / 4, -3, 3 / 2, 1 / 3, 3 / 4, 5, 10, 1 / 10, 2 / 3),
    *(-1 / 4, -4, 9 / 10, -10, -1 / 10, 3 / 5, 4 / 5, 20, 100, 1 / 100, -100, 11 / 10, 99 / 100),
    *(1000, 1 / 1000, -1000),
]
_POOLS = {  # by whether a parameter is real
    True: np.array(_SIMPLE, float),
    False: np.array([value for value in _SIMPLE if value == round(value)], float),
}
_REACHES = np.array([2, 3, 4, 5, 7, 7, 10, 10, 14, 18, 26, 99])  # into the simple values
_JOINT_MOVES = 48
_DENOMINATORS = np.array([1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 12, 16, 20, 100, 1000, 10_000])
_SIMPLER = 18  # the first values of a pool, which are tried in shrinking


def complexity(values: Floats) -> Floats:
    """Of each value: lower is easier to check by hand."""
    work.DRAWN_FLOATS.count += 2 * values.size
    distinct = np.unique(values)  # they are few
    with np.errstate(all="ignore"):
        tops = np.abs(distinct[:, None] * _DENOMINATORS)
        is_whole = np.abs(tops - np.rint(tops)) <= 1e-9 * tops
        least = _DENOMINATORS[is_whole.argmax(axis=1)]
        cost = np.log2(1 + np.abs(distinct * least)) + np.log2(least)
        cost = np.where(is_whole.any(axis=1), cost, 60.0)
        return np.where(distinct < 0, cost + 0.3, cost)[distinct.searchsorted(values)]


def rational(value: float, largest_denominator: int = 10**7) -> Term:
    nearest = Fraction(value).limit_denominator(largest_denominator)
    return number(fmpq(nearest.numerator, nearest.denominator))


def _rounded(values: Floats, digits: int) -> Floats:
    with np.errstate(all="ignore"):
        place = np.clip(np.floor(np.log10(np.abs(values))) + 1 - digits, -6, 6)
        return np.asarray(np.round(values / 10**place) * 10**place)


class Draws:
    """Each parameter takes only the values that the conditions on it alone allow."""

    def __init__(self, parameters: Sequence[Term], conditions: Sequence[Term], seed: int) -> None:
        self.random = np.random.default_rng(seed)
        self._is_whole = {x: x.sort is Sort.INTEGER for x in parameters}
        self._alone: dict[Term, list[Term]] = {x: [] for x in parameters}
        for condition in conditions:
            if len(condition.names) == 1:
                self._alone[next(iter(condition.names))].append(condition)
        self._pools: Mapping[Term, Floats] = {
            x: _pool(x, *own) if own else _POOLS[x.sort is Sort.REAL]
            for x, own in self._alone.items()
        }

    def any_of(self, values: Floats | Sequence[float], shape: int | tuple[int, int]) -> Floats:
        """As NumPy's `choice`, in half the time."""
        return np.asarray(values)[self.random.integers(len(values), size=shape)]

    def fresh(self, parameters: Sequence[Term], count: int) -> Floats:
        work.SCREENS.count += 3 * len(parameters)
        work.DRAWN_FLOATS.count += len(parameters) * count
        random = self.random
        reach, shared = self.any_of(_REACHES, count), random.random(count)
        likeness = self.any_of([0, 0, 0, 0.7], count)
        is_unsigned = random.random(count) < 0.25
        chances, shares = random.random((len(parameters), 2, count)).swapaxes(0, 1)
        rows = np.where(chances < likeness, shared, shares)
        alike: dict[int, list[int]] = {}
        for row, x in enumerate(parameters):
            alike.setdefault(id(self._pools[x]), []).append(row)
        for own in alike.values():
            pool = self._pools[parameters[own[0]]]
            places = (rows[own] * np.minimum(reach, len(pool))).astype(int)
            unsigned = np.abs(pool) if max(pool.tolist()) > 0 else pool
            rows[own] = np.concatenate((pool, unsigned))[places + len(pool) * is_unsigned]
        return rows

    def moved(self, parameters: Sequence[Term], points: Floats) -> Floats:
        """A few coordinates of each are drawn afresh or nudged."""
        random, count = self.random, points.shape[1]
        is_moving = random.random(points.shape) < self.any_of([0, 0.15, 1], count)
        is_moving[random.integers(len(parameters), size=count), np.arange(count)] = True
        steps = random.normal(size=points.shape) * self.any_of([1, 0.3, 0.1, 0.02], count)
        nudged = _rounded(
            np.where(random.random(count) < 0.5, points * np.exp(steps), points + steps), 3
        )
        new = np.where(random.random(count) < 0.3, self.fresh(parameters, count), nudged)
        return self._typed(parameters, np.where(is_moving, np.clip(new, -1e6, 1e6), points))

    def simpler(self, parameters: Sequence[Term], point: Floats) -> Floats:
        """The point itself, and then the point with some of its values made simpler."""
        own = point[:, None]
        columns = [own, *(rounded := [_rounded(own, 1), _rounded(own, 2)])]
        is_redrawn = self.random.random((len(point), _JOINT_MOVES)) < 0.5
        columns += [np.where(is_redrawn, moved, own) for moved in self._joint(point)]
        pooled = np.repeat(own, _SIMPLER, axis=1)
        for row, pool in zip(pooled, (self._pools[x][:_SIMPLER] for x in parameters), strict=True):
            row[: len(pool)] = pool
        values = np.hstack([own, pooled, *rounded, -own])
        costs = complexity(values)
        # Each simpler value goes to its own parameter, and then to all that are equal to that.
        is_changed = np.stack([np.eye(len(point), dtype=bool), own == point], axis=1)
        place, way, choice = np.nonzero(np.stack([costs < costs[:, :1]] * 2, axis=1))
        columns.append(np.where(is_changed[place, way].T, values[place, choice], own))
        return self._typed(parameters, np.hstack(columns))

    def _joint(self, point: Floats) -> list[Floats]:
        """For values that are tied to each other, and so can only fall together."""
        column = point[:, None]
        return [0 * column, np.sign(column), column / 2, column - np.sign(column)]

    def _typed(self, parameters: Sequence[Term], points: Floats) -> Floats:
        is_whole = np.array([self._is_whole[x] for x in parameters], bool)
        return np.where(is_whole[:, None], np.round(points), points)


@lru_cache(maxsize=1 << 10)
def _pool(x: Term, *conditions: Term) -> Floats:
    sides = (side for t in subterms(*conditions) if t.op in RELATIONS for side in t.args)
    ends = [
        float(Screen({}, {})(side)) for side in sides if not side.names and not has_a_binder(side)
    ]
    near = [value for end in ends for value in (end, end + 1, end - 1, end / 2, 2 * end)]
    between = [(a + b) / 2 for a in ends for b in ends]
    inside = [a + (b - a) / 10_000 for a in ends for b in ends]  # a pole may be at an open end
    values = np.array(list(dict.fromkeys([*_SIMPLE, *near, *between, *inside])), float)
    values = values[np.isfinite(values) & ((values == np.round(values)) | (x.sort is Sort.REAL))]
    screen, is_allowed = Screen({x: values}, {}), np.ones(len(values), bool)
    for condition in conditions:
        is_allowed &= screen(condition) > 0
    return np.asarray(values[is_allowed] if is_allowed.any() else values)


def has_a_binder(term: Term) -> bool:
    return term.has(Op.FUNCTION)
