"""One evaluation at one precision, and what it takes for zero."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from numerics.precise.estimates import Number
from numerics.terms.failures import NoValue
from numerics.terms.tree import Term

GUARD_BITS = 40


class Sides(NamedTuple):
    """The sides are numbers, or matrices."""

    relation: Term
    lhs: Any
    rhs: Any
    holds: bool


@dataclass
class Run:
    mp: Any
    bits: int  # that the caller wants
    estimated: bool  # a numerical method takes part, and is good to `bits` only
    comparisons: list[Sides] = field(default_factory=list)
    cancelled: bool = False

    def rational(self, value: Any) -> Number:
        """Exact enough for any precision that a derivative or a limit may raise."""
        top, bottom = int(value.numerator), int(value.denominator)
        with self.mp.extraprec(2 * self.mp.prec + max(top.bit_length(), bottom.bit_length())):
            return self.mp.mpf(top) / bottom

    def sum(self, terms: Iterable[Number]) -> Number:
        listed = list(terms)
        return self.unless_noise(self.mp.fsum(listed), max(map(abs, listed), default=0))

    def unless_noise(self, value: Number, scale: Number) -> Number:
        """Zero for what rounding alone could have left of quantities of this scale."""
        if scale and abs(value) <= scale * self.mp.ldexp(1, GUARD_BITS // 2 - self.mp.prec):
            self.cancelled = True
            return self.mp.zero
        return value

    def snapped(self, value: Number) -> Number:
        nearest = self.mp.nint(value)
        return nearest if self.sum([value, -nearest]) == 0 else value

    def integer(self, value: Number, reason: str) -> int:
        if not self.mp.isint(whole := self.snapped(value)):
            raise NoValue(reason)
        return int(whole)

    def tied(self, a: Number, b: Number) -> bool:
        if self.mp.isinf(a) or self.mp.isinf(b):
            return bool(a == b)
        return bool(self.mp.almosteq(a, b, self.mp.ldexp(1, -self.bits), 0))

    def order(self, a: Number, b: Number) -> int:
        """The sign of a - b."""
        if not self.tied(a, b):
            return 1 if a > b else -1
        if self.estimated or self.mp.isinf(a):
            return 0
        self.cancelled = True
        if self.mp.almosteq(a, b, self.mp.ldexp(1, -self.mp.prec // 2), 0):
            return 0
        return 1 if a > b else -1

    @contextmanager
    def estimating(self) -> Iterator[None]:
        """Numerical methods cancel by design, which is no reason to raise the precision."""
        cancelled = self.cancelled
        yield
        self.cancelled = cancelled
