"""A problem for the experiments: built in, from a JSON file, or from Python numbers."""

import json
from collections.abc import Iterable
from pathlib import Path

from flint import fmpq

from numerics.exact.balls import Point, refined
from numerics.exact.reals import NoValue, Unknown
from numerics.regularization.circle import CIRCLE, CircleProblem
from numerics.terms.errors import InputError
from theory.claims.readers.numbers import read_number

BUILT_IN = {"circle": CIRCLE}
_KEYS = ("spectrum", "coefficients", "noise", "decay")


def rational(value: object, role: str) -> fmpq:
    term = read_number(value, role)

    def attempt() -> fmpq:
        if not isinstance(exact := Point().value(term), fmpq):
            raise Unknown  # a long rational is a ball at a low precision
        return exact

    try:
        return refined(attempt)
    except (NoValue, Unknown):
        raise InputError(f"{role}: {value} is not a rational number, or is too long") from None


def _rationals(values: object, role: str) -> tuple[fmpq, ...]:
    if isinstance(values, str) or not isinstance(values, Iterable):
        raise InputError(f"{role} must be a list of numbers")
    return tuple(rational(value, role) for value in values)


def circle_problem(
    *, spectrum: object, coefficients: object, noise: object, decay: object = 0
) -> CircleProblem:
    """A problem on the circle, from its kernel's eigenvalues and its target's cosine coefficients.

    Both lists start at frequency 0. Past its list, each eigenvalue is `decay` times the last.
    """
    return CircleProblem(
        _rationals(spectrum, "spectrum"),
        rational(decay, "decay"),
        _rationals(coefficients, "coefficients"),
        rational(noise, "noise"),
    )


def read_problem(source: str | Path | CircleProblem) -> CircleProblem:
    if isinstance(source, CircleProblem) or source in BUILT_IN:
        return source if isinstance(source, CircleProblem) else BUILT_IN[str(source)]
    if not Path(source).is_file():
        raise InputError(
            f"there is no problem {source}: give a JSON file, or {', '.join(BUILT_IN)}"
        )
    try:
        fields = json.loads(Path(source).read_bytes(), parse_float=str)
        if not isinstance(fields, dict) or not set(_KEYS[:3]) <= fields.keys() <= set(_KEYS):
            raise InputError(
                "a problem has the keys spectrum, coefficients, noise and perhaps decay"
            )
        return circle_problem(**fields)
    except ValueError as error:
        raise InputError(f"{source}: {error}") from None
