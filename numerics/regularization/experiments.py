"""How good each choice of γ really is, on a problem whose truth is known. Nothing is certified."""

from bisect import bisect
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from sys import float_info

import numpy as np
from flint import arb, fmpq

from numerics.exact.balls import Point, refined
from numerics.exact.precision import arb_precision
from numerics.regularization.bounds import Bound, Problem, SharpBounds, bounds_of
from numerics.regularization.circle import CircleProblem
from numerics.regularization.ridge import Floats, RidgePath
from numerics.terms.errors import InputError
from numerics.terms.tree import number

SIZES = tuple(10**k for k in (2, 3, 4, 6, 10, 15, 20, 30, 40))
GAMMAS = np.logspace(-7, 3, 401)
LARGEST_SIMULATED, LARGEST_SIZE = 100_000, 10**100
CHOICES = ("printed", "corrected", "additive", "sharp")
_POINTS, _MOST_SAMPLES = 1_000_000, 1000  # drawn in all, and samples, for each size
_WIDEST_EXPONENT = 50  # an error's variance is of degree 4 in the problem's numbers


@dataclass(frozen=True)
class ChosenGamma:
    gamma: float
    error: float  # the mean true error; with no simulation, only its part ‖f_γ - f_ρ‖²
    standard_error: float | None = None
    bound: float | None = None


@dataclass(frozen=True)
class Row:
    m: int
    samples: int  # 0 if m is too large to simulate
    choices: dict[str, ChosenGamma]  # those of CHOICES; if simulated, "oracle" and "gcv" too
    curve: Floats | None  # the mean true error at GAMMAS


@dataclass(frozen=True)
class Trend:
    """Of a bound's least value, as m grows."""

    first_beats_zero: float | None  # the sample size, if it is at most LARGEST_SIZE
    rate: float  # the exponent of m, in theory
    slope: float  # the same, measured between the sizes 10**40 and 10**41


def _require_simulable(what: str, value: fmpq) -> None:
    if not fmpq(10) ** -_WIDEST_EXPONENT <= value <= fmpq(10) ** _WIDEST_EXPONENT:
        raise InputError(
            f"{what} is outside 1e-{_WIDEST_EXPONENT} to 1e{_WIDEST_EXPONENT}, "
            "which is the limit for an experiment"
        )


@dataclass(frozen=True)
class Experiment:
    problem: CircleProblem
    constants: Problem  # m is replaced
    sizes: Sequence[int] = SIZES

    def __post_init__(self) -> None:
        self.constants.check_ranges("printed")
        if not all(1 <= m <= LARGEST_SIZE for m in self.sizes):
            raise InputError("each m of an experiment must be from 1 to 1e100")
        _require_simulable("the largest eigenvalue", max(self.problem.spectrum))
        _require_simulable("the largest coefficient", max(map(abs, self.problem.coefficients)))
        if self.problem.noise > 1:
            _require_simulable("the noise", self.problem.noise)

    def optimum(self, choice: str, m: int) -> tuple[float, float]:
        """A bound's minimiser and least value."""
        problem = replace(self.constants, m=number(m))
        with arb_precision(96):
            if choice == "additive":
                gamma, least = SharpBounds(problem).additive_optimum()
            else:
                balls = bounds_of(problem, _BOUNDS[choice]).at_minimiser()
                gamma, least = balls["gamma"], balls["E"]
        figures = float(gamma), float(least)
        if not all(float_info.min <= figure <= float_info.max for figure in figures):
            raise InputError(
                f"the {choice} bound or its minimiser is past the range of floats, in which an "
                "experiment works; `gamma` has no such limit"
            )
        return figures

    def bound_curve(self, bound: Bound, m: int) -> Floats:
        with arb_precision(96):
            bounds = bounds_of(replace(self.constants, m=number(m)), bound)
            return np.array([float(bounds.parts(arb(float(gamma)))["E"]) for gamma in GAMMAS])

    @cached_property
    def rows(self) -> list[Row]:
        return [self._row(m) for m in self.sizes]

    @cached_property
    def trends(self) -> dict[str, Trend]:
        exponents = self.constants.theta, self.constants.t
        theta, t = refined(lambda: [float(Point().value(x)) for x in exponents])
        paper = -theta / ((theta + 2) * (t + 2))
        rates = [paper, paper, -theta / (2 * theta + 4), -theta / (theta + 3)]
        return {c: self._trend(c, rate) for c, rate in zip(CHOICES, rates, strict=True)}

    def _trend(self, choice: str, rate: float) -> Trend:
        def least(m: float) -> float:
            return self.optimum(choice, int(np.ceil(m)))[1]

        trivial, steps = float(self.problem.trivial_error), range(100_001)
        first = bisect(steps, False, key=lambda step: least(10 ** (step / 1000)) < trivial)
        threshold = float(np.ceil(10 ** (first / 1000))) if first in steps else None
        return Trend(threshold, rate, float(np.log10(least(1e41) / least(1e40))))

    def _row(self, m: int) -> Row:
        optima = {choice: self.optimum(choice, m) for choice in CHOICES}
        eigenvalues, truth = self.problem.in_orthonormal_basis()
        if m > LARGEST_SIMULATED:
            biases = (np.sum((truth * (g / (g + eigenvalues))) ** 2) for g, _ in optima.values())
            pairs = zip(optima.items(), biases, strict=True)
            return Row(
                m, 0, {c: ChosenGamma(g, float(bias), None, E) for (c, (g, E)), bias in pairs}, None
            )
        gammas = np.concatenate([GAMMAS, [gamma for gamma, _ in optima.values()]])
        errors, by_gcv = self._simulated(m, gammas)

        def chosen(gamma: float, each: Floats, bound: float | None = None) -> ChosenGamma:
            return ChosenGamma(
                float(gamma),
                float(each.mean()),
                float(each.std(ddof=1) / np.sqrt(each.size)),
                bound,
            )

        extra = zip(optima.items(), errors[:, GAMMAS.size :].T, strict=True)
        choices = {choice: chosen(gamma, each, E) for (choice, (gamma, E)), each in extra}
        curve = errors[:, : GAMMAS.size].mean(axis=0)
        choices["oracle"] = chosen(GAMMAS[curve.argmin()], errors[:, curve.argmin()])
        choices["gcv"] = chosen(
            float(np.median(GAMMAS[by_gcv])), errors[np.arange(len(by_gcv)), by_gcv]
        )
        return Row(m, len(errors), choices, curve)

    def _simulated(self, m: int, gammas: Floats) -> tuple[Floats, list[int]]:
        """Each sample's true error at each γ, by Parseval; and the index of its γ by GCV."""
        eigenvalues, truth = self.problem.in_orthonormal_basis()
        random, scales, noise = (
            np.random.default_rng(m),
            np.sqrt(eigenvalues),
            float(self.problem.noise),
        )
        errors, by_gcv = [], []
        for _ in range(min(_MOST_SAMPLES, _POINTS // m)):
            basis = self.problem.basis(random.uniform(0, 2 * np.pi, m))
            path = RidgePath.of_features(
                basis * scales, basis @ truth + random.uniform(-noise, noise, m)
            )
            gaps = path.coefficients(gammas)
            gaps *= scales
            gaps -= truth
            errors.append(np.einsum("ij,ij->i", gaps, gaps))
            by_gcv.append(int(path.gcv(GAMMAS).argmin()))
        return np.array(errors), by_gcv


_BOUNDS: dict[str, Bound] = {"printed": "printed", "corrected": "corrected", "sharp": "sharp"}
