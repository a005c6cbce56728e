"""The exponents θ and t that make a bound least, for a problem whose spectrum is known."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache

from flint import fmpq

from numerics.exact.balls import refined
from numerics.regularization.bounds import Bound, Problem, bounds_of
from numerics.regularization.circle import CircleProblem
from numerics.terms.tree import ONE, Term, number


def _least(cost: Callable[[int], float], first: int, last: int, stride: int) -> int:
    """On a coarse grid, and then everywhere between the neighbours of its best point."""
    cost = cache(cost)
    coarse = min([*range(first, last, stride), last], key=cost)
    return min(range(max(first, coarse - stride), min(last, coarse + stride) + 1), key=cost)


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
        best = with_t(_least(lambda n: log_error(with_t(n)), 2, 199, 8))

    def with_theta(thousandths: int) -> Problem:
        theta = number(fmpq(thousandths, 1000), str(thousandths / 1000))
        return replace(best, theta=theta, source_norm=problem.source_norm(theta))

    return with_theta(_least(lambda n: log_error(with_theta(n)), 1, 999 + (bound == "sharp"), 10))
