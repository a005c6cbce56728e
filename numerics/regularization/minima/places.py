"""The places where a minimum may be. Each gives its position and value at the working precision."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass

from flint import arb, ctx, fmpq

from numerics.exact.precision import arb_precision
from numerics.exact.reals import NoValue, Real, Unknown, rational, sign
from numerics.exact.roots import positive_zero
from numerics.regularization.minima.curve import Curve, QuickPoint
from numerics.regularization.minima.cuts import cut, simplest
from numerics.regularization.minima.regions import WayToEnd
from numerics.terms.tree import INFINITY, ZERO, Term, infinite_sign, number

_BISECTIONS = 200
_NARROW = fmpq(1, 1 << 40)  # a bracket's share of its size, from which Newton's method takes over
_GUARD = 32  # bits
_SHORT = 100  # bits in a fraction that may be an exact zero


def position(term: Term) -> Real:
    """Of a closed term, which may be infinite."""
    if way := infinite_sign(term):
        return way * arb.pos_inf()
    return QuickPoint().value(term)


@dataclass(frozen=True)
class Exact:
    term: Term

    def measure(self, curve: Curve, constants: dict[Term, Real]) -> tuple[Real, Real]:
        there = position(self.term)
        return there, curve.at(there, constants).value(curve.term)


@dataclass(frozen=True)
class Limit:
    """An end that is not in the range, or a point with no value, from one side."""

    approach: WayToEnd
    smooth: Term  # what the curve equals on the way

    def measure(self, curve: Curve, constants: dict[Term, Real]) -> tuple[Real, Real]:
        return position(self.approach.end), self.approach.limit(self.smooth, curve.x)


@dataclass(frozen=True, eq=False)
class Zero:
    """Where a strictly rising function is nearest to 0, between two ends."""

    rising: Term
    low: Term
    high: Term
    ball: arb  # holds it

    def measure(self, curve: Curve, constants: dict[Term, Real]) -> tuple[Real, Real]:
        there = self._located(curve, constants)
        return there, curve.at(there, constants).value(curve.term)

    def _located(self, curve: Curve, constants: dict[Term, Real]) -> arb:
        steps, ball = [ctx.prec], self.ball
        while steps[-1] > 8 * _GUARD:
            steps.append(steps[-1] // 2 + _GUARD)
        for bits in reversed(steps):
            with arb_precision(bits):
                ball = self._narrowed(ball, curve, constants)
        return ball

    def _narrowed(self, ball: arb, curve: Curve, constants: dict[Term, Real]) -> arb:
        """Newton's steps on a ball, while they gain. Each holds the zero, or passes the end."""
        bits = ctx.prec
        for _ in range(bits.bit_length()):
            with arb_precision(min(bits, max(bits // 2, ball.rel_accuracy_bits()) + 2 * _GUARD)):
                slope = curve.at(ball, constants).value(curve.slope(self.rising))
            if not slope > 0:
                raise Unknown
            middle = ball.mid()
            newton = middle - curve.at(middle, constants).value(self.rising) / slope
            newton = self._kept_inside(newton)
            if not newton.rad() < ball.rad() / 2:
                break
            if (ball := newton).rel_accuracy_bits() > bits - _GUARD:
                break
        return ball

    def _kept_inside(self, ball: arb) -> arb:
        low, high = arb(position(self.low)), arb(position(self.high))
        return ball if low < ball < high else ball.max(low).min(high)


def zero_between(
    rising: Term, low: Term, high: Term, curve: Curve, constants: dict[Term, Real]
) -> Zero | Exact:
    """The caller has shown that the function is smooth, with a positive slope, from low to high."""
    below, above = arb(position(low)), arb(position(high))
    left, right = fraction(below.upper()), fraction(above.lower())
    for _ in range(_BISECTIONS):
        if right - left < _NARROW * max(abs(left), abs(right)):
            break
        middle = cut(left, right)
        try:
            way = sign(curve.at(arb(middle), constants).value(rising))
        except Unknown:
            break
        if way >= 0:
            right, above = middle, arb(middle)
        if way <= 0:
            left, below = middle, arb(middle)
    return _sharpened(Zero(rising, low, high, below.union(above)), curve, constants)


def valley_of_powers(curve: Curve) -> Zero | Exact | None:
    """The minimiser on (0, oo) of a sum of powers, if its slope changes sign once, upwards.

    By Descartes' rule that holds if each negative term of the slope is of a lower power than each
    positive one.
    """
    with suppress(Unknown, NoValue):
        slope = QuickPoint().slope_as_powers(curve.term, curve.x)
        if all(e > f for c, e in slope if c > 0 for d, f in slope if d < 0):
            zero = Zero(curve.slope(curve.term), ZERO, INFINITY, positive_zero(slope))
            return _sharpened(zero, curve, curve.constants())
    return None


def _sharpened(zero: Zero, curve: Curve, constants: dict[Term, Real]) -> Zero | Exact:
    rising, low, high = zero.rising, zero.low, zero.high
    ball = zero.measure(curve, constants)[0]
    with suppress(Unknown, NoValue):
        guess = simplest(fraction(arb(ball).lower()), fraction(arb(ball).upper()))
        if guess.height_bits() <= _SHORT and position(low) <= guess <= position(high):
            if curve.at(guess, constants).value(rising) == 0:
                return Exact(number(guess))
    return Zero(rising, low, high, arb(ball))


def fraction(exact: Real) -> fmpq:
    with arb_precision(4 * ctx.prec):  # which sets how large a fraction may be
        return rational(exact)


Location = Exact | Limit | Zero
