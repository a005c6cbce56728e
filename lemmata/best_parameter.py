"""γ*, and experiments on it, from constants as a user gives them."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from numerics.bounds import Bound, Problem
from numerics.errors import InputError
from numerics.gamma import Optimum, optimum
from numerics.terms import ONE
from theory.readers.numbers import read_number

if TYPE_CHECKING:
    from numerics.circle import CircleProblem
    from numerics.experiments import Experiment

DEFAULT_DELTA, DEFAULT_THETA, DEFAULT_T, DEFAULT_DIGITS = "0.05", "1/2", "1", 30
DEFAULT_PROBLEM = "circle"


def gamma(
    *,
    m: object,
    C_t: object = None,
    C_K: object = None,
    M: object = None,
    source_norm: object = None,
    delta: object = DEFAULT_DELTA,
    theta: object = DEFAULT_THETA,
    t: object = DEFAULT_T,
    bound: Bound = "printed",
    digits: int = DEFAULT_DIGITS,
    problem: str | Path | CircleProblem | None = None,
) -> Optimum:
    """The minimiser of a bound E on the error, with every digit certified.

    Each constant is a number, or a string such as "0.05", "1e6" or "1/3", and is taken exactly.
    C_t, C_K, M and source_norm are needed, unless a `problem` supplies them.
    """
    own = {"C_t": C_t, "C_K": C_K, "M": M, "source_norm": source_norm}
    shared = {"m": m, "delta": delta, "theta": theta, "t": t}
    terms = {name: read_number(value, name) for name, value in shared.items()}
    given = {name: read_number(value, name) for name, value in own.items() if value is not None}
    if problem is not None:
        from theory.readers.circle_problems import read_problem  # NumPy is slow to import

        return optimum(replace(read_problem(problem).constants(**terms), **given), bound, digits)
    missing = [name for name in own if name not in given and (name, bound) != ("C_t", "sharp")]
    if missing:
        raise InputError(f"{', '.join(missing)} must be given, or a problem that has them")
    return optimum(Problem(C_t=given.pop("C_t", None), **terms, **given), bound, digits)


def experiment(
    problem: str | Path | CircleProblem = DEFAULT_PROBLEM,
    *,
    m: Iterable[object] = (),
    delta: object = DEFAULT_DELTA,
    theta: object = DEFAULT_THETA,
    t: object = DEFAULT_T,
) -> Experiment:
    """Each bound's minimiser against the oracle and GCV, at the sample sizes `m`."""
    from numerics.experiments import SIZES, Experiment
    from theory.readers.circle_problems import rational, read_problem

    sizes = [
        rational(size, "m")
        for size in (m if isinstance(m, Iterable) and not isinstance(m, str) else [m])
    ]
    if any(size.q != 1 for size in sizes):
        raise InputError("each m must be a whole number")
    known, shared = read_problem(problem), {"delta": delta, "theta": theta, "t": t}
    constants = known.constants(ONE, **{x: read_number(value, x) for x, value in shared.items()})
    return Experiment(known, constants, [int(size.p) for size in sizes] or SIZES)
