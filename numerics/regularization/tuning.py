"""The exponents θ and t that make a bound least, for a problem whose spectrum is known."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache

from flint import fmpq

from numerics.exact.balls import refined
from numerics.regularization.bounds import Bound, Problem, bounds_of
from numerics.regularization.circle import CircleProblem
from numerics.terms.tree import ONE, Term, number

_T = (2, 199, 100)


def _least(cost: Callable[[int], float], first: int, last: int, stride: int) -> int:
    """On a coarse grid, and then everywhere between the neighbours of its best point."""
    cost = cache(cost)
    coarse = min([*range(first, last, stride), last], key=cost)
    return min(range(max(first, coarse - stride), min(last, coarse + stride) + 1), key=cost)


def _searched(bound: Bound) -> dict[str, tuple[int, int, int]]:
    """The first and last numerator of each exponent, and its denominator."""
    return {"theta": (1, 1000, 1000)} if bound == "sharp" else {"theta": (1, 999, 1000), "t": _T}


def edges_of(best: Problem, bound: Bound) -> tuple[str, ...]:
    return tuple(
        name
        for name, (first, last, unit) in _searched(bound).items()
        if getattr(best, name).value * unit in (first, last)
    )


def best_exponents(problem: CircleProblem, m: Term, delta: Term, bound: Bound) -> Problem:
    """t in hundredths and θ in thousandths. They separate, as t enters only through v*."""
    best = problem.constants(m, delta, number(fmpq(1, 2)), ONE)
    best.check_ranges(bound)

    def log_error(constants: Problem) -> float:
        return refined(lambda: float(bounds_of(constants, bound).at_minimiser()["E"].log()))

    @cache
    def with_t(hundredths: int) -> Problem:
        t = number(fmpq(hundredths, 100), str(hundredths / 100))
        return replace(best, t=t, C_t=problem.covering_constant(t))

    if bound != "sharp":
        best = with_t(_least(lambda n: log_error(with_t(n)), *_T[:2], 8))

    def with_theta(thousandths: int) -> Problem:
        theta = number(fmpq(thousandths, 1000), str(thousandths / 1000))
        return replace(best, theta=theta, source_norm=problem.source_norm(theta))

    first, last, _ = _searched(bound)["theta"]
    return with_theta(_least(lambda n: log_error(with_theta(n)), first, last, 10))
