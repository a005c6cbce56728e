"""What can be said of a term throughout a part of the range."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass

from flint import arb, fmpq

from numerics.exact import growth, intervals
from numerics.exact.asymptotics import Asymptotics
from numerics.exact.balls import Point
from numerics.exact.expansions import Expansion, constant, parts
from numerics.exact.intervals import Box, Interval, hull
from numerics.exact.reals import NoValue, Real, Unknown
from numerics.regularization.minima.curve import KINKS, Curve
from numerics.terms.tree import (
    Op,
    Term,
    call,
    fresh_name,
    infinite_sign,
    is_natural_literal,
    substitute,
)

EARLIEST_START = 16  # of an expansion
_T = fresh_name(spelling="t")


class Corner(Unknown):
    """An `abs`, `max` or `min` may switch in the region, where `gap` is 0."""

    def __init__(self, gap: Term) -> None:
        self.gap = gap


class ClosedRegion:
    """A closed interval. A question that it cannot settle raises `Unknown`."""

    def __init__(self, curve: Curve, constants: dict[Term, Real], ends: Interval) -> None:
        self.curve, self.ends, self._constants = curve, ends, constants
        known = {part: hull(arb(value)) for part, value in constants.items()}
        self._box = Box({**known, curve.x: ends})

    def sign(self, term: Term) -> int:
        """The same at every point where the term has a value."""
        return _sign(self._box.enclosure(term))

    def floor(self, term: Term) -> arb:
        return self._box.enclosure(term).lower

    def exceeds(self, term: Term, level: arb) -> bool:
        return bool(self.floor(term) > level)

    def centred(self, smooth: Term) -> Interval:
        """By the mean value theorem, which is tighter on a narrow span."""
        if not self.ends.is_bounded:
            raise Unknown
        middle = ((self.ends.lower + self.ends.upper) / 2).mid()
        if not self.ends.lower <= middle <= self.ends.upper:
            raise Unknown
        there = hull(arb(self.curve.at(middle, self._constants).value(smooth)))
        steps = intervals.plus(self.ends, hull(-middle))
        slopes = self._box.enclosure(self.curve.slope(smooth))
        return intervals.plus(there, intervals.times(slopes, steps))

    def trend(self, smooth: Term) -> int:
        """1 if it rises strictly, -1 if it falls strictly, and 0 if it is constant."""
        slope = self.curve.slope(smooth)
        with suppress(Unknown):
            return self.sign(slope)
        return _sign(self.centred(slope))

    def smoothed(self, term: Term, signs: Mapping[Term, int]) -> Term:
        """A term without corners that is smooth here, and equal to it where gaps have `signs`."""
        done: dict[Term, Term] = {}

        def visit(part: Term) -> Term:
            if self.curve.x in part.names and part not in done:
                done[part] = self._smoothed(part.with_args(map(visit, part.args)), signs)
            return done.get(part, part)

        return visit(term)

    def _smoothed(self, term: Term, signs: Mapping[Term, int]) -> Term:
        if self.curve.x not in term.names:
            try:
                Point(self._constants).value(term)
            except NoValue:
                raise Unknown from None
        elif term.op in KINKS:
            first = term.args[0]
            gap, second = (first, -first) if term.op is Op.ABS else _gap_and_second(term)
            try:
                sign = signs[gap] if gap in signs else self.sign(gap)
            except Unknown:
                raise Corner(gap) from None
            return first if (sign > 0) != (term.op is Op.MIN) else second
        elif (guard := _guard(term)) is not None and self.sign(guard[0]) not in guard[1]:
            raise Unknown
        return term


def _gap_and_second(term: Term) -> tuple[Term, Term]:
    return term.args[0] - term.args[1], term.args[1]


def _guard(term: Term) -> tuple[Term, tuple[int, ...]] | None:
    """A quantity, and the signs of it at which the term's own operator is smooth."""
    match term.op:
        case Op.DIV:
            return term.args[1], (-1, 1)
        case Op.INTEGER_POW if not is_natural_literal(term.args[1]):
            return term.args[0], (-1, 1)
        case Op.LOG | Op.SQRT | Op.POW:
            return term.args[0], (1,)
        case Op.TAN:
            return call(Op.COS, term.args[0]), (-1, 1)
        case Op.ASIN | Op.ACOS:
            return 1 - term.args[0] ** 2, (1,)
    return None


def _sign(values: Interval) -> int:
    if values.lower > 0 or values.upper < 0:
        return 1 if values.lower > 0 else -1
    if values.lower.is_zero() and values.upper.is_zero():
        return 0
    raise Unknown


@dataclass(frozen=True)
class WayToEnd:
    """The way to an end: x is end + side/t, or ±t for an infinite one, for all t from `start`."""

    end: Term
    side: int  # 1 if the end is approached from above
    start: int

    def expansions(self) -> Asymptotics:
        return Asymptotics(Point().value, _T, self.start)

    def along(self, term: Term, x: Term) -> Term:
        way = -self.side * _T if infinite_sign(self.end) else self.end + self.side / _T
        return substitute(term, {x: way})

    def limit(self, term: Term, x: Term) -> Real:
        """It may be an infinite ball."""
        expansions = self.expansions()
        expansion = expansions.of(self.along(term, x))
        growing, steady, _ = parts(expansion)
        rates = [growth.exponent_of(order)[0][1] for _, order in expansion if order]
        if not all(rate > 0 or rate < 0 for rate in rates):
            raise Unknown
        if not growing:
            return steady
        if not growth.grows(expansion[0][1]):
            raise Unknown
        return arb.pos_inf() if expansions.sign(expansion) > 0 else arb.neg_inf()


class OpenEndedRegion(ClosedRegion):
    """A span without one of its ends, near which expansions can tell what intervals cannot."""

    def __init__(
        self, curve: Curve, constants: dict[Term, Real], ends: Interval, approach: WayToEnd
    ) -> None:
        super().__init__(curve, constants, ends)
        self._approach, self._expansions = approach, approach.expansions()

    def _expansion(self, term: Term) -> Expansion:
        return self._expansions.of(self._approach.along(term, self.curve.x))

    def sign(self, term: Term) -> int:
        with suppress(Unknown):
            return super().sign(term)
        return self._expansions.sign(self._expansion(term))

    def centred(self, smooth: Term) -> Interval:
        raise Unknown

    def exceeds(self, term: Term, level: arb) -> bool:
        with suppress(Unknown):
            excess = self._expansions.add(self._expansion(term), constant(-level))
            return self._expansions.sign(excess) > 0
        return super().exceeds(term, level)


def start_for(inner: fmpq, end: fmpq | None, side: int) -> int | None:
    """Of an approach that covers all from `inner` to the end, if that is near enough."""
    start = int((-side * inner if end is None else 1 / abs(inner - end)).floor())
    return start if start >= EARLIEST_START else None
