"""Orders of growth, such as t**-2 * log(t) or exp(-t**2), and their bounds from some start on.

An order is exp(Σ c·s(t)) over scales s. The scale (p, q) is t**p * log(t)**q, which must grow,
except that (0, 0) is log(log(t)). A ball c stands for some number in it at each t.
"""

from dataclasses import dataclass
from functools import lru_cache

from flint import arb, fmpq

from numerics.exact.reals import Real, Unknown
from numerics.terms import work


@dataclass(frozen=True, eq=False)
class _Inexact:
    """One function of t with values in a ball. It cancels against itself, and against no other."""

    ball: arb


Scale = tuple[fmpq, fmpq]
GrowthOrder = frozenset[tuple[tuple[Scale, _Inexact | None], fmpq]]  # a rational multiple of each
Exponent = list[tuple[Scale, Real]]

LOG: Scale = (fmpq(0), fmpq(1))
LOG_LOG: Scale = (fmpq(0), fmpq(0))
STEADY: GrowthOrder = frozenset()


def order(exponent: Exponent) -> GrowthOrder:
    parts = (
        ((scale, None), c) if isinstance(c, fmpq) else ((scale, _Inexact(c)), fmpq(1))
        for scale, c in exponent
    )
    return product(*(frozenset({part}) for part in parts))


def exponent_of(growth: GrowthOrder) -> Exponent:
    """With the greatest scale first."""
    collected: dict[Scale, Real] = {}
    for (scale, factor), c in growth:
        collected[scale] = collected.get(scale, fmpq(0)) + (factor.ball * c if factor else c)
    return sorted(collected.items(), key=lambda part: part[0], reverse=True)


def product(*orders: GrowthOrder) -> GrowthOrder:
    collected: dict[tuple[Scale, _Inexact | None], fmpq] = {}
    for key, c in (part for growth in orders for part in growth):
        collected[key] = collected.get(key, fmpq(0)) + c
    work.SCALES.count += len(collected) + 1
    return frozenset(part for part in collected.items() if part[1] != 0)


def raised(growth: GrowthOrder, power: Real) -> GrowthOrder:
    if isinstance(power, fmpq):
        return product(frozenset((key, c * power) for key, c in growth))
    return order([(scale, c * power) for scale, c in exponent_of(growth)])


def quotient(top: GrowthOrder, bottom: GrowthOrder) -> GrowthOrder:
    return product(top, frozenset((key, -c) for key, c in bottom))


def of_scale(p: fmpq, q: fmpq) -> GrowthOrder:
    """t**p * log(t)**q."""
    return order([(LOG, p), (LOG_LOG, q)])


def as_scale(growth: GrowthOrder) -> Scale:
    exponents = dict(exponent_of(growth))
    p, q = exponents.pop(LOG, fmpq(0)), exponents.pop(LOG_LOG, fmpq(0))
    if exponents or not (isinstance(p, fmpq) and isinstance(q, fmpq)):
        raise Unknown
    return p, q


@lru_cache(maxsize=1 << 12)
def grows(growth: GrowthOrder) -> bool:
    """A guess where the first ball holds zero, on which no bound rests."""
    return bool(growth) and arb(exponent_of(growth)[0][1]).mid() > 0


def up_to(bound: arb) -> arb:
    return arb(0).union(bound)


class Beyond:
    """All t from a start on, which is at least 16."""

    def __init__(self, start: int) -> None:
        self.start, self._log = start, arb(start).log()

    def _at_start(self, growth: GrowthOrder) -> arb:
        exponent = arb(0)
        for (p, q), c in _at_most(growth):
            is_double = (p, q) == LOG_LOG
            exponent += c * (self._log.log() if is_double else self._scale(p, q, self._log))
        return exponent.exp()

    def _scale(self, p: fmpq, q: fmpq, log: arb) -> arb:
        return (p * log + q * log.log()).exp()

    def _greatest(self, p: fmpq, q: fmpq) -> arb:
        """Of t**p * log(t)**q, for (p, q) <= (0, 0). It peaks where log(t) is -q/p."""
        return self._scale(p, q, self._log.max(arb(-q / p)) if p else self._log)

    def decay(self, growth: GrowthOrder) -> arb:
        """A δ >= 0 such that, with each c at its greatest, the order times t**δ never rises."""
        slopes: dict[Scale, Real] = {}  # of the exponent, with respect to log(t)
        for (p, q), c in _at_most(growth):
            parts = {(p, q - 1): fmpq(1)} if (p, q) == LOG_LOG else {(p, q): p, (p, q - 1): q}
            for scale, factor in parts.items():
                if factor != 0:
                    slopes[scale] = slopes.get(scale, fmpq(0)) + c * factor
        if not slopes:
            return arb(0)
        p, q = max(slopes)
        share = arb(slopes.pop((p, q)))
        for (r, s), slope in slopes.items():
            share += arb(slope).max(arb(0)) * self._greatest(r - p, s - q)
        if not share < 0:
            raise Unknown
        return (-share / self._greatest(-p, -q)).lower() if (p, q) >= LOG_LOG else arb(0)

    def values(self, growth: GrowthOrder) -> Real:
        """A ball round all the values of an order that is bounded."""
        self.decay(growth)
        return up_to(self._at_start(growth)) if growth else fmpq(1)

    def integral(self, growth: GrowthOrder) -> arb:
        if (p := _summable_power(growth)) is not None:
            return arb(self.start) ** (p + 1) / -(p + 1)
        if not (excess := self.decay(growth) - 1) > 0:
            raise Unknown
        return up_to(self._at_start(growth) * self.start / excess)

    def sum(self, growth: GrowthOrder) -> arb:
        if (p := _summable_power(growth)) is not None:
            return (-p).zeta(arb(self.start))
        return up_to(self.integral(growth) + self._at_start(growth))


def _at_most(growth: GrowthOrder) -> Exponent:
    return [(scale, c if isinstance(c, fmpq) else c.upper()) for scale, c in exponent_of(growth)]


def _summable_power(growth: GrowthOrder) -> arb | None:
    parts = exponent_of(growth)
    return arb(parts[0][1]) if len(parts) == 1 and parts[0][0] == LOG and parts[0][1] < -1 else None
