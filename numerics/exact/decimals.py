"""Decimal strings of which every digit is certified."""

import math
from fractions import Fraction
from functools import lru_cache
from typing import Literal, NamedTuple

from flint import arb, ctx, fmpq, fmpz

from numerics.exact import reals
from numerics.exact.precision import arb_precision
from numerics.exact.reals import Real, Unknown

Rounding = Literal["nearest", "down", "up"]
_HALF = arb(0.5)


class Rounded(NamedTuple):
    whole: fmpz  # of `digits` digits, or 0
    exponent: int  # of its first digit

    def __str__(self) -> str:
        text = _laid_out(str(abs(self.whole)), self.exponent) if self.whole else "0"
        return f"-{text}" if self.whole < 0 else text


def decimal(value: Real, digits: int, rounding: Rounding = "nearest") -> str:
    return str(rounded_to(value, digits, rounding))


def rounded_to(value: Real, digits: int, rounding: Rounding = "nearest") -> Rounded:
    """The value to so many significant digits; `Unknown` if its ball leaves a digit in doubt.

    A positive value rounded down or up is a bound, and is never in doubt.
    """
    if (way := reals.sign(value)) <= 0:
        whole, exponent = rounded_to(-value, digits, rounding) if way else (fmpz(0), 0)
        return Rounded(-whole, exponent)
    highest = _limits(digits)[1]
    scaled, exponent = _scaled(value, digits)
    whole = _whole(scaled, rounding)
    if whole > highest and rounding != "up":
        raise Unknown
    return Rounded(whole, exponent) if whole < highest else Rounded(-(-whole // 10), exponent + 1)


def nearest_tie(value: arb, digits: int) -> fmpq:
    """The number halfway between the two decimals around a positive value."""
    scaled, exponent = _scaled(value, digits)
    return (reals.rational(scaled).floor() + fmpq(1, 2)) * fmpq(10) ** (exponent + 1 - digits)


@lru_cache(maxsize=2)
def _limits(digits: int) -> tuple[fmpz, fmpz]:
    lowest = fmpz(10) ** (digits - 1)
    return lowest, 10 * lowest


def _scaled(value: Real, digits: int) -> tuple[Real, int]:
    """A positive value with `digits` digits before the point, and the exponent of its first."""
    bits, lowest = ctx.prec, _limits(digits)[0]
    if not 1e-300 < (rough := float(arb(value))) < 1e300:
        with arb_precision(min(bits, 4096)):
            exponent = int(reals.rational((+arb(value)).log_base(10).upper()).floor())
    else:
        exponent = math.floor(math.log10(rough) + 1e-9)
    while True:
        ten: Real = fmpq(10) if isinstance(value, fmpq) or abs(exponent) < 300 else arb(10)
        if (scaled := value * ten**-exponent * lowest) >= lowest:
            return scaled, exponent
        if not scaled > 0:
            raise Unknown
        exponent -= 1


def _whole(scaled: Real, rounding: Rounding) -> fmpz:
    if rounding == "down":
        return reals.rational(scaled if isinstance(scaled, fmpq) else scaled.lower()).floor()
    if rounding == "up":
        return reals.rational(scaled if isinstance(scaled, fmpq) else scaled.upper()).ceil()
    if isinstance(scaled, fmpq):
        return fmpz(round(Fraction(int(scaled.p), int(scaled.q))))  # a tie goes to the even digit
    whole = (scaled + _HALF).floor().unique_fmpz()
    if whole is None:
        raise Unknown
    return whole


def _laid_out(digits: str, exponent: int) -> str:
    if -5 < exponent < 0:
        return "0." + "0" * (-exponent - 1) + digits
    positional = 0 <= exponent < len(digits)
    point = exponent + 1 if positional else 1
    mantissa = f"{digits[:point]}.{digits[point:]}".rstrip(".")
    return mantissa if positional else f"{mantissa}e{fmpz(exponent)}"
