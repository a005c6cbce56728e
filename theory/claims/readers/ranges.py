"""Constants for a sweep, of which one is a range such as 1e2:1e12 or 0.1:0.9:17."""

from collections.abc import Mapping

import numpy as np
from flint import arb

from numerics.exact.balls import Point, refined
from numerics.exact.reals import NoValue, Unknown
from numerics.regularization.ridge import Floats
from numerics.terms.errors import InputError
from theory.claims.readers.numbers import read_number

LINEAR = ("theta", "t")  # the others are spaced evenly in their logarithms
DEFAULT_POINTS, MOST_POINTS = 101, 1_000_000


def _float(text: str, name: str) -> float:
    term = read_number(text, name)
    try:
        value = refined(lambda: float(arb(Point().value(term))))
    except (NoValue, Unknown):
        raise InputError(f"{name} = {text} has no value") from None
    if not np.isfinite(value):
        raise InputError(f"{name} = {text} does not fit in a float")
    return value


def read_sweep(texts: Mapping[str, str | None]) -> tuple[str, dict[str, Floats]]:
    given = {name: text for name, text in texts.items() if text is not None}
    ranged = [name for name, text in given.items() if ":" in text]
    if len(ranged) != 1 or given[ranged[0]].count(":") > 2:
        raise InputError("give exactly one constant as a range, as in --m 1e2:1e12")
    name = ranged[0]
    first, last, *count = (_float(part, name) for part in given.pop(name).split(":"))
    points = count[0] if count else DEFAULT_POINTS
    if points != int(points) or not 2 <= points <= MOST_POINTS:
        raise InputError(f"a range has a whole number of points, from 2 to {MOST_POINTS}")
    is_linear = name in LINEAR or min(first, last) <= 0  # which the sweep then refuses
    values = (np.linspace if is_linear else np.geomspace)(first, last, int(points))
    constants = {x: np.asarray(_float(text, x)) for x, text in given.items()}
    return name, {**constants, name: np.round(values) if name == "m" else values}
