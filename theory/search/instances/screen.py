"""A written-out term at many points at once, in floats. NaN is no value, and nothing is certain.

The last axis runs over the points. Each enclosing binder adds one in front.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import cache, lru_cache, reduce
from itertools import product
from operator import attrgetter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from numerics.exact.balls import opened
from numerics.terms import work
from numerics.terms.sorts import Array
from numerics.terms.tree import RELATIONS, Op, Sort, Term, call, infinite_sign, subterms

Floats = NDArray[np.float64]

TIE = 1e-300  # the margin of a comparison whose sides are equal
COARSE, FINE = 64, 1500  # how many places a quantifier is tried at
_NOISE, _TIED, _ROUGH = 1e-11, 1e-8, 1e-3  # relative: of a sum, of two sides, of an estimate
_LONGEST_SUM, _DEEPEST = 120, 2
_ESTIMATED = {Op.SUPREMUM, Op.INTEGRAL, Op.DIFF}
_SIZES = np.array([1, 0.5, 2, 0.25, 0.75, 3, 0.1, 0.9, 1.5, 5, 10, 0.01, 30, 100, 1000, 1e-3])
_REALS = np.array([0, *_SIZES, *-_SIZES])
_INTEGERS = np.array([*range(-12, 13), -20, 20, 30], float)
_LINE = np.unique([*_REALS, *np.geomspace(1e-6, 1e6, 49), *-np.geomspace(1e-6, 1e6, 49)])
_NODES, _WEIGHTS = np.polynomial.legendre.leggauss(48)
_size = attrgetter("size")


class Unscreenable(Exception):
    """It is not written out, or has more binders within each other than fit in memory."""


def _special(label: str) -> Callable[..., Floats]:
    def function(*args: Floats) -> Floats:
        from scipy import special  # slow to import

        values: Floats = getattr(special, label)(*args)
        return np.where(np.isfinite(values), values, np.nan)

    return function


def _tamed(function: Callable[[Floats], Floats]) -> Callable[[Floats], Floats]:
    """An overflow would pass for a lack of value, and an underflow for a zero."""
    return lambda x: function(np.clip(x, -200, 200))


def _where(condition: Any, values: Any) -> Floats:
    return np.where(condition, values, np.nan)


def _spread(values: Floats, *others: Floats) -> Floats:
    """To the shape that they all have together."""
    shape = np.broadcast_shapes(values.shape, *{own.shape for own in others})
    return values if shape == values.shape else np.broadcast_to(values, shape)


def _is_natural(x: Floats) -> Any:
    return (x >= 0) & (x == np.round(x))


def _snapped(x: Floats) -> Floats:
    nearest = np.round(x)
    return np.where(np.abs(x - nearest) <= _NOISE * np.abs(x), nearest, x)


def _sum(*terms: Floats) -> Floats:
    """What rounding alone could have left is 0. Two terms that cancel have the same size."""
    whole, *others = sorted(terms, key=_size)  # so that few operations are on the largest arrays
    if not others:
        return whole
    scale, last = np.abs(whole), others.pop()
    for term in others:
        whole, scale = whole + term, np.maximum(scale, np.abs(term))
    whole = np.asarray(whole + last)
    whole[np.abs(whole) < _NOISE * scale] = 0.0
    return whole


def _product(*factors: Floats) -> Floats:
    if len(factors) == 2:
        return factors[0] * factors[1]
    return reduce(np.multiply, sorted(factors, key=_size))


def _power(base: Floats, exponent: Floats) -> Floats:
    return _where((base > 0) | ((base == 0) & (exponent > 0)), base**exponent + 0 * exponent)


def _integer_power(base: Floats, exponent: Floats) -> Floats:
    if not exponent.ndim and exponent > 0:
        is_small = float(exponent) in (2, 3, 4)  # and then NumPy's own power is many times slower
        return reduce(np.multiply, [base] * int(exponent)) if is_small else base ** float(exponent)
    return _where((base != 0) | (exponent >= 0), base**exponent + 0 * base + 0 * exponent)


def _table(index: Floats, default: Floats, *values: Floats) -> Floats:
    for place, value in enumerate(values):
        default = np.where(index == place, value, default + 0 * value)
    return default + 0 * index


_FUNCTIONS: dict[Op, Callable[..., Floats]] = {
    Op.PI: lambda: np.array(np.pi),
    Op.ADD: _sum,
    Op.NEG: np.negative,
    Op.MUL: _product,
    Op.DIV: lambda top, bottom: _where(bottom != 0, top / bottom),
    Op.POW: _power,
    Op.INTEGER_POW: _integer_power,
    Op.EXP: _tamed(np.exp),
    Op.LOG: lambda x: _where(x > 0, np.log(_snapped(x))),
    Op.SQRT: np.sqrt,
    Op.ABS: np.abs,
    Op.MAX: np.maximum,
    Op.MIN: np.minimum,
    Op.FLOOR: lambda x: np.floor(_snapped(x)),
    Op.CEIL: lambda x: np.ceil(_snapped(x)),
    Op.FACTORIAL: lambda n: _where(_is_natural(n), _special("gamma")(n + 1)),
    Op.BINOMIAL: lambda n, k: _where(_is_natural(k), _special("binom")(n, k)),
    Op.SIN: np.sin,
    Op.COS: np.cos,
    Op.TAN: np.tan,
    Op.ATAN: np.arctan,
    Op.SINH: _tamed(np.sinh),
    Op.COSH: _tamed(np.cosh),
    Op.TANH: np.tanh,
    Op.ASIN: np.arcsin,
    Op.ACOS: np.arccos,
    Op.ERF: _special("erf"),
    Op.GAMMA: _special("gamma"),
    Op.BETA: lambda a, b: _where(~_is_natural(-a) & ~_is_natural(-b), _special("beta")(a, b)),
    Op.TABLE: _table,
    Op.CASES: lambda margin, chosen, other: np.where(margin > 0, chosen, other) + 0 * margin,
    Op.NOT: np.negative,
    Op.DEFINED: lambda x: np.where(np.isnan(x), -1.0, 1.0),
}
_OVER_A_RANGE: dict[Op, tuple[Callable[..., Floats], float]] = {
    Op.SUM: (np.sum, 0.0),
    Op.PRODUCT: (np.prod, 1.0),
    Op.MAXIMUM: (np.max, -np.inf),
}
UNSEEN = frozenset({Op.LIMIT, Op.ROOT})


def sees(term: Term) -> bool:
    """Otherwise a part is taken to be 1, which finds a failure only if that part cancels."""
    return not term.has(*UNSEEN)


def clear_failure(formula: Term) -> float:
    """The margin below which it fails, for all that grids can tell. They miss what exists."""
    return -np.inf if formula.has(Op.EXISTS) else -0.05 if formula.has(*_ESTIMATED) else -1e-5


@lru_cache(maxsize=1 << 12)
def is_estimated(term: Term) -> bool:
    parts = subterms(term, inside_functions=True) if term.has(Op.INFINITY) else ()
    is_endless = any(t.op in _OVER_A_RANGE and infinite_sign(t.args[2]) for t in parts)
    return is_endless or term.has(*_ESTIMATED)


@cache
def _places(sorts: tuple[Sort, ...], count: int) -> list[Floats]:
    axes = [_INTEGERS if sort is Sort.INTEGER else _REALS for sort in sorts]
    if sorts == (Sort.REAL,) and count == FINE:
        return [np.concatenate([_LINE, np.linspace(-12, 12, 577)])]
    if np.prod([float(len(axis)) for axis in axes]) <= count:
        return [axis.ravel() for axis in np.meshgrid(*axes)]
    random = np.random.default_rng(0)
    places = [random.choice(axis, count) for axis in axes]
    for own, sort in zip(places, sorts, strict=True):
        if sort is Sort.REAL:  # a weight between 0 and 1 is a common range
            own[::2] = random.choice([0.5, 0.25, 0.75, 0.5, 0, 1, -1, 2], len(own[::2]))
    return places


@cache
def _first_grid(size: int, is_nested: bool) -> list[Floats]:
    """For a supremum. Where one stands within another, their grids multiply."""
    if size == 1:
        return [np.array([*_REALS, -1e6, 1e6]) if is_nested else _LINE]
    return _places((Sort.REAL,) * size, 100 if is_nested else 300)


@cache
def _zooms(size: int, is_nested: bool) -> list[Floats]:
    """Offsets from the best point so far, for each round. That point is among them."""
    if size == 1:
        count, ratio, rounds = (9, 4.0, 6) if is_nested else (17, 7.0, 7)
        return [np.linspace(-1, 1, count)[None] / ratio**n for n in range(rounds)]
    count, ratio, rounds = (20, 0.6, 12) if is_nested else (48, 0.7, 24)
    offsets = np.random.default_rng(0).normal(size=(rounds, size, count)) * (np.arange(count) > 0)
    return [own * ratio**n for n, own in enumerate(offsets)]


def entries_of_variable(x: Term) -> list[Term]:
    if not isinstance(x.sort, Array):
        return [x]
    places = product(*(range(1, int(size) + 1) for size in x.sort.dimensions))
    return [call(Op.ENTRY, x, *place) for place in places]


class Screen:
    """The value of a formula is its margin: above 0 where it holds, and below where it fails."""

    def __init__(
        self,
        values: Mapping[Term, Floats],
        solved: Mapping[Term, Term],
        places: int = COARSE,
        outer: Screen | None = None,
    ) -> None:
        self._known = dict(values)
        self._own = {name for x in values for name in x.names} if outer else set()
        self._solved, self._places, self._outer = solved, places, outer
        self._depth: int = 0 if outer is None else outer._depth + 1

    def __call__(self, term: Term) -> Floats:
        with np.errstate(all="ignore"):
            return self._value(term)

    def solving(self, x: Term, solution: Term) -> Screen:
        """With another name solved for. It keeps the values that do not depend on that."""
        moved = {x}
        for y, term in reversed(list(self._solved.items())):  # each mentions only later ones
            if not moved.isdisjoint(term.names):
                moved.add(y)
        values = self(solution)
        kept = {term: own for term, own in self._known.items() if moved.isdisjoint(term.names)}
        return Screen(kept | {x: values}, {**self._solved, x: solution}, self._places)

    def _value(self, term: Term) -> Floats:
        if (known := self._known.get(term)) is not None:
            return known
        if self._outer is not None and self._own.isdisjoint(term.names):
            return self._outer._value(term)
        function, args = _FUNCTIONS.get(term.op), term.args
        if function is None:
            known = self._computed(term)
        elif len(args) == 2:  # spelt out, since a call with a star is several times as slow
            known = function(self._value(args[0]), self._value(args[1]))
        else:
            known = function(*map(self._value, args))
        self._known[term] = known
        work.SCREENS.count += 1
        work.FLOATS.count += known.size
        return known

    def _computed(self, term: Term) -> Floats:
        op, args = term.op, term.args
        if op is Op.NUMBER:
            return np.array(float(term.value) if term.value.height_bits() < 1000 else np.inf)
        if op is Op.NAME:
            return self._value(self._solved[term])
        if op in RELATIONS:
            return self._margin(term)
        if op in (Op.AND, Op.OR):
            return self._connected(1 if op is Op.AND else -1, args)
        if op in (Op.FORALL, Op.EXISTS, Op.SOME):
            extreme = np.min if op is Op.FORALL else np.max
            return np.asarray(extreme(self._at_places(term)[1], axis=0))
        if op in _OVER_A_RANGE:
            return self._over_a_range(op, *args)
        if op is Op.SUPREMUM:
            return self.peak(args[0])[0]
        if op is Op.INTEGRAL:
            return self._integral(*args)
        if op is Op.DIFF:
            right, left = self._along(args[0], self._value(args[1]) + self._axis([1e-6, -1e-6]))
            return np.asarray((right - left) / 2e-6)
        if op in UNSEEN:
            return np.array(1.0)
        raise Unscreenable

    def _end(self, term: Term) -> Floats:
        return np.array(np.inf * infinite_sign(term)) if infinite_sign(term) else self._value(term)

    def _margin(self, relation: Term) -> Floats:
        if relation.has(Op.INFINITY) and any(map(infinite_sign, relation.args)):
            left, right = (np.arctan(self._end(side)) for side in relation.args)
        else:
            left, right = self._value(relation.args[0]), self._value(relation.args[1])
        gap, scale = right - left, np.abs(left) + np.abs(right)
        noise = _ROUGH * (scale + 0.1) if is_estimated(relation) else _TIED * scale
        is_tied, margin = np.abs(gap) - noise <= 0, gap / (scale + 1e-3)
        if relation.op in (Op.EQ, Op.NE):
            closeness = np.where(is_tied, 1.0, -np.abs(margin))
            return closeness if relation.op is Op.EQ else -closeness
        tie = TIE if relation.op in (Op.LE, Op.GE) else -TIE
        return np.where(is_tied, tie, margin if relation.op in (Op.LT, Op.LE) else -margin)

    def _connected(self, sign: int, parts: tuple[Term, ...]) -> Floats:
        least = np.array(1.0)
        for part in parts:
            margin = sign * self._value(part)
            least = np.where(least < 0, np.fmin(least, margin), np.minimum(least, margin))
        return np.asarray(sign * least)

    def _axis(self, values: Any) -> Floats:
        if self._depth >= _DEEPEST:
            raise Unscreenable
        return np.asarray(values, float).reshape(-1, *[1] * (self._depth + 1))

    def _inside(self, values: Mapping[Term, Floats], body: Term) -> Floats:
        return _spread(Screen(values, self._solved, COARSE, self)._value(body), *values.values())

    def _along(self, fn: Term, points: Floats) -> Floats:
        x, body = opened(fn)
        return self._inside({x: points}, body)

    def example(self, existence: Term) -> float | None:
        """A simple value at which a closed statement of existence holds."""
        with np.errstate(all="ignore"):
            places, margins = self._at_places(existence)
        holding = places[0][margins[:, 0] > 0]
        return min(holding, key=lambda value: (len(str(value)), abs(value)), default=None)

    def _at_places(self, formula: Term) -> tuple[list[Floats], Floats]:
        body, variables = formula, []
        while body.op is formula.op:
            x, body = opened(body.args[0])
            variables.append(x)
            while body.op is Op.NOT and body.args[0].op is Op.NOT:
                body = body.args[0].args[0]
        places = _places(tuple(Sort(str(x.sort)) for x in variables), self._places)
        there = dict(zip(variables, map(self._axis, places), strict=True))
        return places, np.nan_to_num(self._inside(there, body), nan=-1.0)

    def _over_a_range(self, op: Op, fn: Term, *limits: Term) -> Floats:
        (combine, idle), (first, last) = _OVER_A_RANGE[op], map(self._end, limits)
        count = int(np.clip(np.nan_to_num(last - first).max(initial=0) + 1, 1, _LONGEST_SUM))
        k = first + self._axis(range(count))
        terms = np.where(k <= last, self._along(fn, k), idle)
        whole = combine(terms, axis=0)
        is_complete = (last - first < count) | (np.abs(terms[-1] - idle) < 1e-6)
        is_whole = (first == np.round(first)) & (last == np.round(last))
        return _where(is_whole & is_complete & np.isfinite(whole), whole)

    def peak(self, fn: Term) -> tuple[Floats, list[Floats]]:
        """A supremum, and the entries of a member that comes near it: from ever finer grids."""
        x, pair = opened(fn)
        variables = entries_of_variable(x)
        is_nested = self._depth > 0 or pair.has(Op.SUPREMUM)

        def best(points: list[Floats]) -> tuple[Floats, list[Floats], Floats]:
            inner = Screen(dict(zip(variables, points, strict=True)), self._solved, COARSE, self)
            value, condition = map(inner._value, pair.args)
            is_in = condition > 0
            values = value if is_in.all() else np.where(is_in, value, -np.inf)
            values = _spread(values, condition, *points)
            place = (values.argmax(axis=0)[None], *np.indices(values.shape[1:], sparse=True))
            return values[place][0], [_spread(p, values)[place] for p in points], values

        with np.errstate(all="ignore"):
            first = _first_grid(len(variables), is_nested)
            if x.sort is Sort.INTEGER:
                first = [np.array([*_INTEGERS, -1e6, -1e3, 1e3, 1e6])]
            _, centre, values = best(list(map(self._axis, first)))
            is_near = self._axis(np.abs(first).max(axis=0) < np.abs(first).max()) > 0
            near = np.where(is_near, values, -np.inf).max(axis=0)
            is_bounded = values.max(axis=0) <= near + _ROUGH * (np.abs(near) + 0.1)
            top, size = values.max(axis=0), reduce(np.maximum, map(np.abs, centre))
            if x.sort is not Sort.INTEGER and is_bounded.any():
                for steps in _zooms(len(variables), is_nested):
                    radius = np.where(size > 0, size, 1e-3)
                    points = [
                        c + radius * self._axis(s) for c, s in zip(centre, steps, strict=True)
                    ]
                    top, centre, _ = best(points)
            return _where(is_bounded & np.isfinite(top), top), [own[0] for own in centre]

    def _integral(self, fn: Term, *limits: Term) -> Floats:
        is_endless = any(map(infinite_sign, limits))
        lower, upper = (np.arctan(end) if is_endless else end for end in map(self._end, limits))
        points = (lower + upper) / 2 + self._axis(_NODES) * (upper - lower) / 2
        weights = self._axis(_WEIGHTS) * (upper - lower) / 2
        if is_endless:
            points, weights = np.tan(points), weights / np.cos(points) ** 2
        return np.asarray((self._along(fn, points) * weights).sum(axis=0))
