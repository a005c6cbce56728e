"""The least of a search's nominees, to any number of digits."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import reduce
from typing import NamedTuple

from flint import arb, ctx, fmpq, fmpz

from numerics.exact.balls import refined
from numerics.exact.decimals import Rounded, decimal
from numerics.exact.precision import arb_precision
from numerics.exact.reals import NoValue, Real, Unknown, sign
from numerics.regularization.certified import Certified, most_bits, with_digits
from numerics.regularization.minima.curve import Curve, Uncertified
from numerics.regularization.minima.places import Exact, Limit, Location, position
from numerics.regularization.minima.search import End, MinimumSearch
from numerics.terms.display import Displayed
from numerics.terms.errors import InputError
from numerics.terms.tree import ZERO, Term, infinite_sign

_SEARCH_BITS = 256
_COMPARING_BITS = (_SEARCH_BITS, 2048)


class Attainment(StrEnum):
    INTERIOR = "interior"
    END = "end"
    TIED = "tied"
    NOT_ATTAINED = "not-attained"
    UNBOUNDED = "unbounded"


@dataclass(frozen=True, repr=False)
class Minimum(Displayed):
    """`argmin` and `minimum` are None unless the infimum is attained.

    `doubts` says in words whatever of the answer is not certified.
    """

    term: Term
    over: Term
    range: str
    kind: Attainment
    digits: int
    argmins: tuple[Certified, ...] = ()
    infimum: Certified | None = None  # None if it is -oo
    approached: tuple[Limit, ...] = ()  # where an infimum that is not attained is the limit
    is_level: bool = False  # it is least throughout an interval
    doubts: tuple[str, ...] = ()

    @property
    def argmin(self) -> Certified | None:
        return self.argmins[0] if self.argmins else None

    @property
    def minimum(self) -> Certified | None:
        return self.infimum if self.argmins else None

    @property
    def message(self) -> str:
        ways = " and as ".join(map(self._way, self.approached))
        if self.kind is Attainment.UNBOUNDED:
            return f"There is no minimum on {self.range}: it falls without bound as {ways}."
        if self.kind is Attainment.NOT_ATTAINED:
            return (
                f"There is no minimum on {self.range}: the infimum is only approached, as {ways}."
            )
        if self.is_level:
            return f"The minimum on {self.range} is tied: it is taken throughout an interval."
        if self.kind is Attainment.TIED:
            return f"The minimum on {self.range} is tied between {len(self.argmins)} points."
        if self.kind is Attainment.END:
            return f"The one global minimiser on {self.range} lies at an end of that range."
        return f"This is the one global minimiser on {self.range}."

    def _way(self, limit: Limit) -> str:
        end, side = limit.approach.end, "above" if limit.approach.side > 0 else "below"
        way = f"{self.over} -> {end}"
        return way if infinite_sign(end) else f"{way} from {side}"

    def __repr__(self) -> str:
        found = f"argmin={self.argmin}, minimum" if self.argmins else "infimum"
        doubts = f", doubts={self.doubts}" if self.doubts else ""
        return f"Minimum(kind='{self.kind}', {found}={self.infimum or '-oo'}{doubts})"


class _Measured(NamedTuple):
    place: Location
    position: Real
    value: Real


def global_minimum(term: Term, x: Term, low: Term | None, high: Term, digits: int) -> Minimum:
    """A finite end belongs to the range if the term has a value there. No `low` is above 0."""
    most_bits(digits)
    curve = Curve(term, x)
    try:
        with arb_precision(_SEARCH_BITS):
            first = End(ZERO, True, True) if low is None else _end(curve, low)
            last = _end(curve, high)
            if not refined(lambda: _is_before(first.term, last.term)):
                raise InputError(f"the range from {first.term} to {last.term} is empty, or a point")
            search = MinimumSearch(curve, first, last)
            places = search.nominees()
        for bits in _COMPARING_BITS:
            with arb_precision(bits):
                places = [each.place for each in _lowest(places, curve)] if places[1:] else places
    except NoValue as error:
        raise InputError(f"{error.term} has no value: {error.reason}") from None
    except Unknown:
        raise Uncertified("cannot certify a global minimum: a value could not be told") from None
    ends = f"{'[('[first.is_open]}{first.term}, {last.term}{'])'[last.is_open]}"

    def attempt() -> Minimum:
        lowest = _lowest(places, curve)
        return _Answer(curve, lowest, search.level, (first, last), digits).minimum(ends)

    return with_digits(digits, attempt)


def _is_before(first: Term, last: Term) -> bool:
    if infinite_sign(first) or infinite_sign(last):
        return infinite_sign(first) < infinite_sign(last)
    return first != last and sign(position(last) - position(first)) > 0


def _end(curve: Curve, term: Term) -> End:
    if infinite_sign(term):
        return End(term, is_open=True, is_delicate=True)
    there, constants = position(term), curve.constants()
    try:
        curve.at(there, constants).value(curve.term)
    except (NoValue, Unknown):
        return End(term, is_open=True, is_delicate=isinstance(there, fmpq))
    return End(term, is_delicate=isinstance(there, fmpq))


def _lowest(places: Sequence[Location], curve: Curve) -> list[_Measured]:
    """Those that no other is certainly below, from left to right."""
    constants = curve.constants()
    measured = [_Measured(place, *place.measure(curve, constants)) for place in places]
    least = min(measured, key=lambda each: arb(each.value).upper()).value
    exact = [each.value for each in measured if isinstance(each.value, fmpq)]
    bounds = [least, *([min(exact)] if exact else [])]
    kept = [each for each in measured if not any(each.value > bound for bound in bounds)]
    return sorted(kept, key=lambda each: arb(each.position).mid())


class _Answer:
    """At one precision. It raises `Unknown` if a higher one may remove a doubt."""

    def __init__(
        self,
        curve: Curve,
        lowest: Sequence[_Measured],
        level: set[Location],
        ends: tuple[End, End],
        digits: int,
    ) -> None:
        self._curve, self._lowest, self._ends, self._digits = curve, lowest, ends, digits
        self._attained = [each for each in lowest if not isinstance(each.place, Limit)]
        self._level = [each for each in self._attained if each.place in level]
        self._doubts: list[str] = []

    def minimum(self, range: str) -> Minimum:
        head = self._curve.term, self._curve.x, range
        limits = tuple(each.place for each in self._lowest if isinstance(each.place, Limit))
        values = [each.value for each in self._lowest]
        if values[0] == arb.neg_inf():
            return Minimum(*head, Attainment.UNBOUNDED, self._digits, approached=limits)
        least = values[0]
        if not all(value == least for value in values[1:]):
            least = self._undecided_tie(values)
        infimum = self._number(least, "the minimum" if self._attained else "the infimum")
        shown = self._level[:1] or self._attained
        argmins = tuple(self._number(each.position, "a minimiser") for each in shown)
        kind = self._kind()
        return Minimum(
            *head,
            kind,
            self._digits,
            argmins,
            infimum,
            () if argmins else limits,
            bool(self._level),
            tuple(self._doubts),
        )

    def _undecided_tie(self, values: Sequence[Real]) -> arb:
        spread = reduce(arb.union, map(arb, values)).rad() * 2
        within = decimal(spread, 1, "up")
        if 0 < len(self._attained) < len(values):
            self._doubt(
                f"A limit is within {within} of this value, so that the infimum is attained "
                "is not certified."
            )
        else:
            self._doubt(
                f"The values differ by less than {within}; that they are equal is not certified."
            )
        return reduce(arb.min, map(arb, values))

    def _kind(self) -> Attainment:
        if not self._attained:
            return Attainment.NOT_ATTAINED
        if self._level or self._attained[1:]:
            return Attainment.TIED
        place, there, _ = self._attained[0]
        for end in (end for end in self._ends if not end.is_open):
            if place == Exact(end.term):
                return Attainment.END
            if not isinstance(place, Exact) and arb(there).overlaps(arb(position(end.term))):
                self._doubt(
                    f"That it is exactly {end.term}, and not just inside, is not certified."
                )
                return Attainment.END
        return Attainment.INTERIOR

    def _number(self, value: Real, role: str) -> Certified:
        if isinstance(value, fmpq) or not value.contains(0):
            return Certified.of(value, self._digits)
        if not value.is_zero():
            if not value.abs_upper() < arb(10) ** -self._digits:
                raise Unknown
            size = decimal(value.abs_upper(), 1, "up")
            self._doubt(
                f"{role.capitalize()} is within {size} of 0; that it is 0 is not certified."
            )
        return Certified(value, Rounded(fmpz(0), 0))

    def _doubt(self, text: str) -> None:
        if ctx.prec < most_bits(self._digits):
            raise Unknown
        self._doubts.append(text)
