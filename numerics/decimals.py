"""Decimal strings of which every digit is certified."""

from fractions import Fraction
from typing import Literal

from flint import arb, fmpq, fmpz

from numerics import reals
from numerics.reals import Real, Unknown

Rounding = Literal["nearest", "down", "up"]


def decimal(value: Real, digits: int, rounding: Rounding = "nearest") -> str:
    """The value to so many significant digits; `Unknown` if its ball leaves a digit in doubt.

    A positive value rounded down or up is a bound, and is never in doubt.
    """
    if reals.sign(value) == 0:
        return "0"
    if value < 0:
        return "-" + decimal(-value, digits, rounding)
    lowest = fmpz(10) ** (digits - 1)
    exponent = int(reals.rational(arb(value).log_base(10).upper()).floor())
    while not (scaled := _scaled(value, digits - 1 - exponent)) >= lowest:
        exponent -= 1
    whole = _whole(scaled, rounding)
    if whole > 10 * lowest and rounding == "nearest":
        raise Unknown
    text = str(whole)
    exponent += len(text) - digits
    return _laid_out(text[:digits] if whole <= 10 * lowest else text, exponent)


def _scaled(value: Real, places: int) -> Real:
    if isinstance(value, fmpq):
        return value * fmpq(10) ** places
    return value * arb(10) ** places


def _whole(scaled: Real, rounding: Rounding) -> fmpz:
    if rounding == "down":
        return reals.rational(scaled if isinstance(scaled, fmpq) else scaled.lower()).floor()
    if rounding == "up":
        return reals.rational(scaled if isinstance(scaled, fmpq) else scaled.upper()).ceil()
    if isinstance(scaled, fmpq):
        return fmpz(round(Fraction(int(scaled.p), int(scaled.q))))  # a tie goes to the even digit
    return reals.floor(scaled + fmpq(1, 2)).p


def _laid_out(digits: str, exponent: int) -> str:
    if -5 < exponent < 0:
        return "0." + "0" * (-exponent - 1) + digits
    positional = 0 <= exponent < len(digits)
    point = exponent + 1 if positional else 1
    mantissa = f"{digits[:point]}.{digits[point:]}".rstrip(".")
    return mantissa if positional else f"{mantissa}e{fmpz(exponent)}"
