"""Numbers whose every digit is certified. Their strings and mpmath values are made on demand."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar

from flint import arb, fmpq

from numerics.exact.balls import refined
from numerics.exact.decimals import Rounded, rounded_to
from numerics.exact.reals import Real, Unknown
from numerics.terms.display import Displayed
from numerics.terms.errors import InputError

MOST_DIGITS = 10_000_000
_SPARE_BITS = (40, 160, 640, 2560, 10240)  # only a near tie in the rounding needs the later ones

Answer = TypeVar("Answer")


def _needed_bits(digits: int) -> int:
    if type(digits) is not int or not 1 <= digits <= MOST_DIGITS:
        raise InputError(f"digits must be a whole number from 1 to {MOST_DIGITS}, not {digits!r}")
    return int(3.322 * digits)


def most_bits(digits: int) -> int:
    """The precision of the last attempt of `with_digits`."""
    return _needed_bits(digits) + _SPARE_BITS[-1]


def with_digits(digits: int, attempt: Callable[[], Answer]) -> Answer:
    """Ask at rising precision until no digit is in doubt."""
    needed = _needed_bits(digits)
    try:
        return refined(attempt, tuple(needed + spare for spare in _SPARE_BITS))
    except Unknown:
        raise InputError(
            f"cannot certify the rounding to {digits} digits, which may be a tie; ask for one more"
        ) from None


def to_mpf(exact: arb) -> Any:
    from mpmath import mp  # slow to import, and the command line needs only strings
    from mpmath.libmp import from_man_exp

    mantissa, exponent = exact.man_exp()
    return mp.make_mpf(from_man_exp(int(mantissa), int(exponent)))


@dataclass(frozen=True, repr=False)
class Certified(Displayed):
    """A real number: `decimal` is correctly rounded, and `enclosure` is certain."""

    ball: arb
    rounded: Rounded

    @classmethod
    def of(cls, value: Real, digits: int) -> Certified:
        if not isinstance(value, fmpq) and value.rel_accuracy_bits() < 3.322 * digits + 16:
            raise Unknown
        return cls(arb(value), rounded_to(value, digits))

    @cached_property
    def decimal(self) -> str:
        return str(self.rounded)

    @cached_property
    def value(self) -> Any:
        """In mpmath, good to more digits than were asked for."""
        return to_mpf(self.ball.mid())

    @cached_property
    def enclosure(self) -> tuple[Any, Any]:
        from mpmath import mp

        radius = to_mpf(self.ball.rad())
        return mp.fsub(self.value, radius, exact=True), mp.fadd(self.value, radius, exact=True)

    def __float__(self) -> float:
        return float(self.ball)

    def __repr__(self) -> str:
        return self.decimal


class Field(Mapping[str, Answer]):
    """One field of each of several numbers."""

    def __init__(
        self, numbers: Mapping[str, Certified], get: Callable[[Certified], Answer]
    ) -> None:
        self._numbers, self._get = numbers, get

    def __getitem__(self, name: str) -> Answer:
        return self._get(self._numbers[name])

    def __iter__(self) -> Iterator[str]:
        return iter(self._numbers)

    def __len__(self) -> int:
        return len(self._numbers)

    def __repr__(self) -> str:
        return repr(dict(self))
