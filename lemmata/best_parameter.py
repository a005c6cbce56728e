"""γ*, and the questions about it, from constants as a user gives them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from numerics.regularization import gamma as certified
from numerics.regularization.bounds import Announcer, Bound, Problem
from numerics.regularization.certified import Certified
from numerics.regularization.gamma import Optimum, optimum
from numerics.terms.errors import InputError
from numerics.terms.tree import ONE
from theory.claims.readers.numbers import read_number

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

    from numerics.regularization.circle import CircleProblem
    from numerics.regularization.experiments import Experiment
    from numerics.regularization.ridge import Floats
    from numerics.regularization.sweeps import Sweep

    ProblemSource = str | Path | CircleProblem

DEFAULT_DELTA, DEFAULT_THETA, DEFAULT_T, DEFAULT_DIGITS = "0.05", "1/2", "1", 30
DEFAULT_PROBLEM = "circle"
_SHARED = ("m", "delta", "theta", "t")
_DERIVED = ("C_t", "C_K", "M", "source_norm")


def _demand(constants: Mapping[str, object], bound: Bound) -> None:
    missing = [
        x for x, value in constants.items() if value is None and (x, bound) != ("C_t", "sharp")
    ]
    if missing:
        raise InputError(f"{', '.join(missing)} must be given, or a problem that has them")


def _constants_of(bound: Bound, problem: ProblemSource | None, **values: object) -> Problem:
    terms = {x: read_number(v, x) for x, v in values.items() if v is not None or x in _SHARED}
    if problem is not None:
        from theory.claims.readers.circle_problems import read_problem  # NumPy is slow to import

        return replace(read_problem(problem).constants(*(terms[x] for x in _SHARED)), **terms)
    _demand(values, bound)
    return Problem(C_t=terms.pop("C_t", None), **terms)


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
    problem: ProblemSource | None = None,
    progress: Announcer = lambda stage: None,
) -> Optimum:
    """The minimiser of a bound E on the error, with every digit certified.

    Each constant is a number, or a string such as "0.05", "1e6" or "1/3", and is taken exactly.
    C_t, C_K, M and source_norm are needed, unless a `problem` supplies them.
    """
    chosen = {"C_t": C_t, "C_K": C_K, "M": M, "source_norm": source_norm}
    constants = _constants_of(bound, problem, m=m, delta=delta, theta=theta, t=t, **chosen)
    return optimum(constants, bound, digits, progress)


def lemma_7_root(
    c1: object, c2: object, s: object, q: object, *, digits: int = DEFAULT_DIGITS
) -> Certified:
    """The one positive solution of x**s = c1*x**q + c2, for c1, c2 > 0 and s > q > 0."""
    first, second, high, low = map(read_number, (c1, c2, s, q), ("c1", "c2", "s", "q"))
    return certified.lemma_7_root(first, second, high, low, digits)


def sample_size(
    target: object,
    *,
    C_t: object = None,
    C_K: object = None,
    M: object = None,
    source_norm: object = None,
    delta: object = DEFAULT_DELTA,
    theta: object = DEFAULT_THETA,
    t: object = DEFAULT_T,
    bound: Bound = "printed",
    problem: ProblemSource | None = None,
) -> int:
    """The least m at which E(γ*) is at most the target. That m - 1 falls short is certified too."""
    chosen = {"C_t": C_t, "C_K": C_K, "M": M, "source_norm": source_norm}
    constants = _constants_of(bound, problem, m=1, delta=delta, theta=theta, t=t, **chosen)
    return certified.smallest_size(constants, bound, read_number(target, "target"))


def sweep_constants(
    bound: Bound, problem: ProblemSource | None, values: Mapping[str, ArrayLike | None]
) -> dict[str, Floats]:
    from numerics.regularization import sweeps
    from theory.claims.readers.circle_problems import read_problem

    for constant in _SHARED:
        if values[constant] is None:
            raise InputError(f"{constant} must be given")
    given = sweeps.checked({x: value for x, value in values.items() if value is not None}, bound)
    needed = [x for x in _DERIVED if x not in given and (x, bound) != ("C_t", "sharp")]
    if problem is not None:
        known = read_problem(problem)
        given |= {x: sweeps.derived(known, x, given) for x in needed}
    _demand({x: given.get(x) for x in needed}, bound)
    return given


def sweep(
    *,
    m: ArrayLike,
    C_t: ArrayLike | None = None,
    C_K: ArrayLike | None = None,
    M: ArrayLike | None = None,
    source_norm: ArrayLike | None = None,
    delta: ArrayLike = 0.05,
    theta: ArrayLike = 0.5,
    t: ArrayLike = 1.0,
    bound: Bound = "printed",
    problem: ProblemSource | None = None,
) -> Sweep:
    """v*, γ* and E in floats, for arrays of constants that broadcast together."""
    from numerics.regularization import sweeps

    values = {"m": m, "C_t": C_t, "C_K": C_K, "M": M, "source_norm": source_norm}
    values |= {"delta": delta, "theta": theta, "t": t}
    return sweeps.sweep(sweep_constants(bound, problem, values), bound)


def tune(
    problem: ProblemSource = DEFAULT_PROBLEM,
    *,
    m: object,
    delta: object = DEFAULT_DELTA,
    bound: Bound = "printed",
    digits: int = DEFAULT_DIGITS,
) -> Optimum:
    """γ* at the θ and t that make the bound least; they are in the result's `problem`."""
    from numerics.regularization.tuning import best_exponents, edges_of
    from theory.claims.readers.circle_problems import read_problem

    terms = read_number(m, "m"), read_number(delta, "delta")
    best = best_exponents(read_problem(problem), *terms, bound)
    return replace(optimum(best, bound, digits), at_edge=edges_of(best, bound))


def experiment(
    problem: ProblemSource = DEFAULT_PROBLEM,
    *,
    m: Iterable[object] = (),
    delta: object = DEFAULT_DELTA,
    theta: object = DEFAULT_THETA,
    t: object = DEFAULT_T,
) -> Experiment:
    """Each bound's minimiser against the oracle and GCV, at the sample sizes `m`."""
    from numerics.regularization.experiments import SIZES, Experiment
    from theory.claims.readers.circle_problems import rational, read_problem

    sizes = [
        rational(size, "m")
        for size in (m if isinstance(m, Iterable) and not isinstance(m, str) else [m])
    ]
    if any(size.q != 1 for size in sizes):
        raise InputError("each m must be a whole number")
    known, shared = read_problem(problem), {"delta": delta, "theta": theta, "t": t}
    constants = known.constants(ONE, **{x: read_number(value, x) for x, value in shared.items()})
    return Experiment(known, constants, [int(size.p) for size in sizes] or SIZES)
