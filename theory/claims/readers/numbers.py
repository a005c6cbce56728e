"""A number, in any of the forms in which a Python user has one, as an exact closed term."""

import re
from decimal import Decimal
from functools import lru_cache
from numbers import Rational

from flint import fmpq

from numerics.terms.errors import InputError
from numerics.terms.tree import Term, free_names, number
from theory.plain.parser import read_expression
from theory.plain.wellformed import wellformed


@lru_cache(maxsize=256)
def _read(text: str) -> Term:
    """A fraction such as 1/2 is one number, whose range is then quick to check."""
    if re.fullmatch("[0-9]{1,18}/[1-9][0-9]{0,17}", text):
        return number(fmpq(text))
    return read_expression(text)


def read_number(value: object, role: str) -> Term:
    """A float stands for the decimal that Python prints for it; an mpf for its exact value."""
    try:
        term = _term(value)
        if term.names:
            raise InputError(f"{free_names(term)[0]} is not a number")
    except InputError as error:
        raise InputError(f"{role}: {error}") from None
    return term


def _term(value: object) -> Term:
    if type(value) is int:
        return number(value)
    if isinstance(value, bool) or value is None:
        raise InputError(f"{value} is not a number")
    if isinstance(value, Rational):
        return number(fmpq(int(value.numerator), int(value.denominator)))
    if isinstance(value, str | float | Decimal):
        return _read(str(value))
    if type(value).__module__.startswith("mpmath") and hasattr(value, "_mpf_"):
        negative, mantissa, exponent, _ = value._mpf_
        if not mantissa and exponent:
            raise InputError(f"{value} is not a number")
        return number((-1) ** negative * int(mantissa)) * number(2) ** int(exponent)
    from theory.symbolic.from_sympy import read_sympy  # SymPy is slow to import

    return wellformed(read_sympy(value), statement=False)
