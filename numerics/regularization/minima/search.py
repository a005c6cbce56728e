"""Cuts the range into pieces, each of which is too high or has a shape that is certain.

A piece nominates the places where it is least, and rules out its other ends. So each global
minimiser is a nominee or lies in a level piece, and the infimum is the least of their values.
"""

from __future__ import annotations

import heapq
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from typing import NamedTuple

from flint import arb, ctx, fmpq

from numerics.exact.decimals import decimal
from numerics.exact.intervals import hull
from numerics.exact.reals import NoValue, Real, Unknown, sign
from numerics.regularization.minima.curve import Curve, Uncertified
from numerics.regularization.minima.cuts import closer, cut, simplest
from numerics.regularization.minima.places import (
    Exact,
    Limit,
    Location,
    fraction,
    position,
    valley_of_powers,
    zero_between,
)
from numerics.regularization.minima.regions import (
    ClosedRegion,
    Corner,
    OpenEndedRegion,
    WayToEnd,
    start_for,
)
from numerics.terms.errors import InputError
from numerics.terms.tree import INFINITY, ZERO, Term, infinite_sign, number

_WORK = 300_000  # parts of the formula, over all pieces
_MOST_PIECES = 6000
_TAIL_WORK = 20  # as so many pieces
_TALLEST_CUT = 20_000  # bits


class End(NamedTuple):
    term: Term
    is_open: bool = False
    is_delicate: bool = False  # intervals may fail however near to it they are


@dataclass(frozen=True)
class Stretch:
    low: End
    high: End


_POSITIVE = Stretch(End(ZERO, True, True), End(INFINITY, True, True))


class MinimumSearch:
    def __init__(self, curve: Curve, low: End, high: End) -> None:
        self._curve, self._constants, self._whole = curve, curve.constants(), Stretch(low, high)
        self._best = arb.pos_inf()  # at least the infimum
        self._best_at: Real | None = None
        self._nominees: dict[Location, None] = {}
        self._ruled_out: set[Location] = set()
        self.level: set[Location] = set()  # the nominees round which it is constant
        self._queue: list[tuple[arb, int, Stretch]] = []
        self._tickets, self._plain = count(), set[fmpq]()
        self._work = min(_MOST_PIECES, _WORK // curve.term.size)

    def nominees(self) -> list[Location]:
        if self._whole == _POSITIVE and (valley := valley_of_powers(self._curve)):
            return [valley]
        for end in (self._whole.low, self._whole.high):
            if not end.is_open:
                self._sample(position(end.term))
        self._add(self._whole)
        stuck = []
        while self._queue and self._work > 0 and self._best > arb.neg_inf():
            piece = heapq.heappop(self._queue)[2]
            if not self._settled(piece) and not self._divided(piece):
                stuck.append(piece)
        if self._best > arb.neg_inf():
            for piece in (*stuck, *(piece for *_, piece in sorted(self._queue))):
                if not self._span(piece).exceeds(self._curve.term, self._best):
                    raise Uncertified(self._account(piece, is_spent=piece not in stuck))
                self._rule_out(piece.low, piece.high)
        return [place for place in self._nominees if place not in self._ruled_out]

    def _span(self, piece: Stretch) -> ClosedRegion:
        return ClosedRegion(self._curve, self._constants, hull(*map(arb, _positions(piece))))

    def _add(self, piece: Stretch) -> None:
        floor = self._span(piece).floor(self._curve.term)
        heapq.heappush(self._queue, (floor, next(self._tickets), piece))

    def _sample(self, there: Real) -> None:
        with suppress(Unknown):
            self._note(there, self._curve.at(there, self._constants).value(self._curve.term))

    def _note(self, there: Real | None, value: Real) -> None:
        if (upper := arb(value).upper()) < self._best:
            self._best, self._best_at = upper, there

    def _settled(self, piece: Stretch) -> bool:
        span, approach = self._span(piece), _approach(piece)
        regions = [span]
        if approach is not None:
            regions.append(OpenEndedRegion(self._curve, self._constants, span.ends, approach))
        for region in regions:
            self._work -= 1 if region is span else _TAIL_WORK
            with suppress(Unknown):
                if self._best.is_finite() and region.exceeds(self._curve.term, self._best):
                    self._too_high(piece, region)
                else:
                    self._by_shape(piece, region)
                return True
        return False

    def _too_high(self, piece: Stretch, region: ClosedRegion) -> None:
        for end in (piece.low, piece.high):
            if isinstance(region, OpenEndedRegion) and end.is_delicate and not end.is_open:
                self._nominate(Exact(end.term))  # a tail says nothing of the end itself
            else:
                self._rule_out(end)

    def _by_shape(self, piece: Stretch, region: ClosedRegion) -> None:
        try:
            smooth = region.smoothed(self._curve.term, {})
        except Corner as corner:
            self._at_corner(piece, region, corner.gap)
            return
        with suppress(Unknown):
            self._monotone(piece, region.trend(smooth), smooth)
            return
        if isinstance(region, OpenEndedRegion):
            raise Unknown
        if region.centred(smooth).lower > self._best:
            self._rule_out(piece.low, piece.high)
            return
        slope = self._curve.slope(smooth)
        bend = region.trend(slope)
        if bend == 0:
            raise Unknown
        if bend < 0:
            self._nominate(*(_place(piece, end, smooth) for end in (piece.low, piece.high)))
            return
        first, last = (self._sign_at(end, slope) for end in (piece.low, piece.high))
        if first in (0, 1) or last in (-1, 0):
            self._monotone(piece, 1 if first in (0, 1) else -1, smooth)
            return
        # With a sign in doubt the least point may be that end, so no other piece may share it.
        for end, way in ((piece.low, first), (piece.high, last)):
            if way is None and (end.is_open or end not in (self._whole.low, self._whole.high)):
                raise Unknown
        self._nominate(self._zero(slope, piece))
        self._rule_out(*(end for end, way in ((piece.low, first), (piece.high, last)) if way))

    def _at_corner(self, piece: Stretch, region: ClosedRegion, gap: Term) -> None:
        if isinstance(region, OpenEndedRegion) or not region.ends.is_bounded:
            raise Unknown
        way = region.trend(gap)
        first, last = (self._sign_at(end, way * gap) for end in (piece.low, piece.high))
        if way == 0 or first is None or last is None:
            raise Unknown

        def branch(side: int) -> Term:
            return region.smoothed(self._curve.term, {gap: side * way})

        if first >= 0 or last <= 0:
            smooth = branch(1 if first >= 0 else -1)
            self._monotone(piece, region.trend(smooth), smooth)
            return
        before, after = region.trend(branch(-1)), region.trend(branch(1))
        outer = ((piece.low, before), (piece.high, -after))
        if piece.low.is_open or piece.high.is_open:
            raise Unknown
        places = [Exact(end.term) for end, inwards in outer if inwards >= 0]
        level = [end for end, inwards in outer if inwards == 0]
        corner = [self._zero(way * gap, piece)] if before < 0 < after else []
        self._nominate(*places, *corner)
        self.level.update(Exact(end.term) for end in level)
        self._rule_out(*(end for end, inwards in outer if inwards < 0))

    def _monotone(self, piece: Stretch, trend: int, smooth: Term) -> None:
        if trend == 0:
            inside = Exact(number(_inside(piece)))
            self._nominate(inside)
            self.level.add(inside)
            return
        least, other = (piece.low, piece.high)[::trend]
        self._nominate(_place(piece, least, smooth))
        self._rule_out(other)

    def _zero(self, rising: Term, piece: Stretch) -> Location:
        return zero_between(rising, piece.low.term, piece.high.term, self._curve, self._constants)

    def _sign_at(self, end: End, term: Term) -> int | None:
        with suppress(Unknown):
            return sign(self._curve.at(position(end.term), self._constants).value(term))
        return None

    def _nominate(self, *places: Location) -> None:
        measured = [place.measure(self._curve, self._constants) for place in places]
        for place, (there, value) in zip(places, measured, strict=True):
            self._nominees[place] = None
            self._note(None if isinstance(place, Limit) else there, value)

    def _rule_out(self, *ends: End) -> None:
        self._ruled_out.update(Exact(end.term) for end in ends)

    def _divided(self, piece: Stretch) -> bool:
        try:
            middle = self._delicate_point(piece) or self._plain_point(piece)
        except Unknown:
            return False
        self._add(Stretch(piece.low, middle))
        self._add(Stretch(middle, piece.high))
        return True

    def _delicate_point(self, piece: Stretch) -> End | None:
        low, high = _fractions(piece)
        if low is None or high is None:
            return None
        margin = (high - low) / 1024
        guess = simplest(low + margin, high - margin)
        if guess in self._plain or guess.height_bits() > 4 * ctx.prec:
            return None
        if not self._curve.is_delicate(self._curve.at(guess, self._constants)):
            self._plain.add(guess)
            return None
        try:
            self._sample(guess)
        except NoValue:
            return End(number(guess), is_open=True, is_delicate=True)
        return End(number(guess), is_delicate=True)

    def _plain_point(self, piece: Stretch) -> End:
        (low, high), approach = _fractions(piece), _approach(piece)
        if approach is None or low is None or high is None:
            there = cut(low, high)
        else:
            there = closer(*(low, high)[:: approach.side])
        below, above = map(arb, _positions(piece))
        if there.height_bits() > _TALLEST_CUT or not below < arb(there) < above:
            raise Unknown
        try:
            self._sample(arb(there))
        except NoValue as error:
            raise InputError(
                f"{error.term} has no value near {self._curve.x} = {_rough(there, 3)}: "
                f"{error.reason}; give a narrower range"
            ) from None
        return End(number(there))

    def _account(self, piece: Stretch, *, is_spent: bool) -> str:
        x, (low, high) = self._curve.x, (_rough(end) for end in _positions(piece))
        where = f"near {x} = {low}" if low == high else f"for {x} from {low} to {high}"
        text = f"cannot certify a global minimum: the search could not settle the shape {where}"
        if is_spent:
            text += " within its limit of work"
        if self._best_at is None:
            return text
        found = f"about {_rough(self._best)} at {x} = {_rough(self._best_at)}"
        return f"{text}. The least value that it met, which is not certified, is {found}"


def _place(piece: Stretch, end: End, smooth: Term) -> Location:
    if not end.is_open:
        return Exact(end.term)
    if (approach := _approach(piece)) is None or approach.end != end.term:
        raise Unknown
    return Limit(approach, smooth)


def _rough(value: Real, digits: int = 6) -> str:
    if isinstance(value, arb) and not value.is_finite():
        return "oo" if value > 0 else "-oo"
    try:
        return decimal(arb(value).mid(), digits, "down")
    except Unknown:
        return arb(value).str(digits, radius=False)


def _positions(piece: Stretch) -> tuple[Real, Real]:
    return position(piece.low.term), position(piece.high.term)


def _fractions(piece: Stretch) -> tuple[fmpq | None, fmpq | None]:
    """At or just inside the ends, and None for an infinite one."""

    def inside(end: End, side: int) -> fmpq | None:
        if infinite_sign(end.term):
            return None
        there = position(end.term)
        if isinstance(there, fmpq):
            return there
        return fraction(there.upper() if side > 0 else there.lower())

    low, high = inside(piece.low, 1), inside(piece.high, -1)
    if low is not None and high is not None and low >= high:
        raise Unknown
    return low, high


def _inside(piece: Stretch) -> fmpq:
    low, high = _fractions(piece)
    middle = cut(low, high)
    if low is None or high is None:
        return middle
    return simplest((low + middle) / 2, (middle + high) / 2)


def _approach(piece: Stretch) -> WayToEnd | None:
    """If the piece lies near to its one delicate end."""
    if piece.low.is_delicate == piece.high.is_delicate:
        return None
    side = 1 if piece.low.is_delicate else -1
    end, inner = (piece.low, piece.high)[::side]
    there, other = position(end.term), position(inner.term)
    if not isinstance(other, fmpq):
        return None
    start = start_for(other, there if isinstance(there, fmpq) else None, side)
    return None if start is None else WayToEnd(end.term, side, start)
