"""That one quantity is at most a constant times another, and what may vary meanwhile."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from flint import fmpq

from numerics.terms.tree import INFINITY, ONE, Op, Term, call, function, ge, gt, le, lt, ne, number


@dataclass(frozen=True)
class RateBound:
    small: Term
    large: Term
    is_little: bool = False  # their ratio tends to 0
    is_soft: bool = False  # up to a power of logarithms
    is_needed: bool = True  # the rate fails if this does


class Tendency(NamedTuple):
    """What a name tends to."""

    point: fmpq | None = None  # None for infinity
    side: int = 0  # +1 from above, -1 from below, 0 from both

    def __str__(self) -> str:
        return "∞" if self.point is None else f"{self.point}{['', '+', '-'][self.side]}"

    @property
    def one_sided(self) -> tuple["Tendency", ...]:
        is_both = self.point is not None and not self.side
        return (Tendency(self.point, 1), Tendency(self.point, -1)) if is_both else (self,)

    def at(self, nearness: Term) -> Term:
        if self.point is None:
            return nearness
        gap = (self.side or 1) / nearness
        return number(self.point) + gap if self.point else gap

    def near(self, x: Term, nearness: int) -> tuple[Term, ...]:
        if self.point is None:
            return (ge(x, nearness),)
        point, reach = number(self.point), fmpq(1, nearness)
        above, below = le(x, self.point + reach), ge(x, self.point - reach)
        return [(below, above, ne(x, point)), (gt(x, point), above), (below, lt(x, point))][
            self.side
        ]

    def limit(self, x: Term, body: Term) -> Term:
        point = INFINITY if self.point is None else number(self.point)
        return Term(Op.LIMIT, (function(x, body), point), self.side)


LARGE, SMALL = Tendency(), Tendency(fmpq(0), 1)


@dataclass(frozen=True)
class Regime:
    """Any other name goes over all of its range, and the constant may not depend on it."""

    limits: Mapping[Term, Tendency] = field(default_factory=dict)
    fixed: tuple[Term, ...] = ()  # the constant may depend on these


def size(term: Term) -> Term:
    return term if term == ONE or term.op is Op.ABS else call(Op.ABS, term)
