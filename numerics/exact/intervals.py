"""Enclosures over a box that may be wide or unbounded, where a ball would be useless.

An enclosure covers a term's values at those points of the box where it has one.
"""

from collections.abc import Callable, Mapping
from functools import reduce
from typing import NamedTuple

from flint import arb

from numerics.terms.tree import HOLDS_AT, POWERS, Op, Term

_INFINITE, _ZERO, _ONE = arb.pos_inf(), arb(0), arb(1)


class Interval(NamedTuple):
    """The ends are exact. The lower one may be -oo, and the upper one +oo."""

    lower: arb
    upper: arb

    @property
    def is_bounded(self) -> bool:
        return self.lower.is_finite() and self.upper.is_finite()


EVERYTHING = Interval(-_INFINITE, _INFINITE)


def hull(*balls: arb) -> Interval:
    if not all(ball.is_finite() or ball == _INFINITE or ball == -_INFINITE for ball in balls):
        return EVERYTHING
    return Interval(min(ball.lower() for ball in balls), max(ball.upper() for ball in balls))


def plus(a: Interval, b: Interval) -> Interval:
    return hull(a.lower + b.lower, a.upper + b.upper)


def times(a: Interval, b: Interval) -> Interval:
    return hull(*(_ZERO if x.is_zero() or y.is_zero() else x * y for x in a for y in b))


def _negated(a: Interval) -> Interval:
    return hull(-a.upper, -a.lower)


def _size(a: Interval) -> Interval:
    return hull(abs(a.lower), abs(a.upper), *([_ZERO] if a.lower < 0 < a.upper else []))


def _reciprocal(a: Interval) -> Interval:
    if a.lower < 0:
        return _negated(_reciprocal(_negated(a))) if a.upper <= 0 else EVERYTHING
    return (
        _monotone(lambda x: 1 / x if x > 0 else _INFINITE, None, _ZERO)(a)
        if a.upper > 0
        else EVERYTHING
    )


def _monotone(
    f: Callable[[arb], arb], at_least: arb | None, at_most: arb
) -> Callable[[Interval], Interval]:
    """With its limits at -oo and +oo. Without the first, it has values only from 0 up."""

    def enclosure(a: Interval) -> Interval:
        ends = [x if at_least is not None else max(x, _ZERO) for x in a]
        below = -_INFINITE if at_least is None else at_least
        return hull(*(f(x) if x.is_finite() else at_most if x > 0 else below for x in ends))

    return enclosure


def _wave(f: Callable[[arb], arb], bounded: bool) -> Callable[[Interval], Interval]:
    def enclosure(a: Interval) -> Interval:
        values = hull(f(a.lower.union(a.upper))) if a.is_bounded else EVERYTHING
        return Interval(max(values.lower, -_ONE), min(values.upper, _ONE)) if bounded else values

    return enclosure


def _of_a_sine(f: Callable[[arb], arb]) -> Callable[[Interval], Interval]:
    return lambda a: hull(*(f(max(-_ONE, min(x, _ONE))) for x in a))


_exp = _monotone(arb.exp, _ZERO, _INFINITE)
_log = _monotone(lambda x: x.log() if x > 0 else -_INFINITE, None, _INFINITE)


def _power(base: Interval, exponent: Interval, *, whole: bool) -> Interval:
    n = exponent.lower.unique_fmpz() if exponent.lower == exponent.upper else None
    if whole and n == 0:
        return Interval(_ONE, _ONE)
    if n is not None and 0 < abs(n) < 10**6:
        rising = _monotone(lambda x: x ** abs(int(n)), -_INFINITE, _INFINITE)
        size = rising(base if n % 2 else _size(base))
        return size if n > 0 else _reciprocal(size)
    return EVERYTHING if whole and base.lower < 0 else _exp(times(exponent, _log(base)))


_FUNCTIONS: dict[Op, Callable[..., Interval]] = {
    Op.PI: lambda: hull(arb.pi()),
    Op.ADD: lambda *parts: reduce(plus, parts),
    Op.MUL: lambda *parts: reduce(times, parts),
    Op.NEG: _negated,
    Op.DIV: lambda a, b: times(a, _reciprocal(b)),
    Op.ABS: _size,
    Op.MAX: lambda a, b: Interval(max(a.lower, b.lower), max(a.upper, b.upper)),
    Op.MIN: lambda a, b: Interval(min(a.lower, b.lower), min(a.upper, b.upper)),
    Op.EXP: _exp,
    Op.LOG: _log,
    Op.SQRT: _monotone(arb.sqrt, None, _INFINITE),
    Op.FLOOR: _monotone(arb.floor, -_INFINITE, _INFINITE),
    Op.CEIL: _monotone(arb.ceil, -_INFINITE, _INFINITE),
    Op.ATAN: lambda a: _monotone(arb.atan, -arb.pi() / 2, arb.pi() / 2)(a),
    Op.TANH: _monotone(arb.tanh, -_ONE, _ONE),
    Op.ERF: _monotone(arb.erf, -_ONE, _ONE),
    Op.ASIN: _of_a_sine(arb.asin),
    Op.ACOS: _of_a_sine(arb.acos),
    Op.GAMMA: _wave(arb.gamma, False),
    Op.SINH: _monotone(arb.sinh, -_INFINITE, _INFINITE),
    Op.COSH: lambda a: _monotone(arb.cosh, None, _INFINITE)(_size(a)),
    Op.SIN: _wave(arb.sin, True),
    Op.COS: _wave(arb.cos, True),
    Op.TAN: _wave(arb.tan, False),
}


def settled(op: Op, gap: Interval) -> bool | None:
    """The truth of `left op right`, if the enclosure of left - right decides it."""
    possible = {-1: gap.lower < 0, 0: gap.lower <= 0 <= gap.upper, 1: gap.upper > 0}
    truths = {sign in HOLDS_AT[op] for sign, may in possible.items() if may}
    return truths.pop() if len(truths) == 1 else None


class Box:
    def __init__(self, ranges: Mapping[Term, Interval]) -> None:
        self.ranges = dict(ranges)
        self._known = dict(ranges)

    def enclosure(self, term: Term) -> Interval:
        if (known := self._known.get(term)) is None:
            known = self._known[term] = self._compute(term)
        return known

    def _compute(self, term: Term) -> Interval:
        if term.op is Op.NUMBER:
            return hull(arb(term.value))
        if term.op in POWERS:
            base, exponent = map(self.enclosure, term.args)
            return _power(base, exponent, whole=term.op is Op.INTEGER_POW)
        if term.op in _FUNCTIONS:
            return _FUNCTIONS[term.op](*map(self.enclosure, term.args))
        return EVERYTHING

    def truth(self, formula: Term, gap: Callable[[Term], Interval] | None = None) -> bool | None:
        """Where the formula has a value. `gap` may enclose a difference more tightly."""
        op, args = formula.op, formula.args
        if op in HOLDS_AT:
            truth = settled(op, self.enclosure(args[0] - args[1]))
            return settled(op, gap(args[0] - args[1])) if truth is None and gap else truth
        if op not in (Op.AND, Op.OR, Op.NOT):
            return None
        truths = [self.truth(arg, gap) for arg in args]
        if op is Op.NOT:
            return None if truths[0] is None else not truths[0]
        decisive = op is Op.OR
        return decisive if decisive in truths else None if None in truths else not decisive
