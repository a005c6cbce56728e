"""The lecture's two pictures, computed: polynomial fits to sin(πx) on [-1, 1]."""

from dataclasses import dataclass

import numpy as np
from numpy.polynomial import legendre

from numerics.regularization.ridge import Floats

POINTS, NUDGE, DEGREES = 10, 0.05, (9, 2)
SAMPLE_SIZE, NOISE, SAMPLES, HIGHEST_DEGREE = 50, 0.5, 1000, 12


def _truth(x: Floats) -> Floats:
    return np.sin(np.pi * x)


@dataclass(frozen=True)
class Perturbation:
    """Least-squares fits before and after each output is moved by at most NUDGE."""

    x: Floats
    outputs: tuple[Floats, Floats]
    grid: Floats
    fits: dict[int, tuple[Floats, Floats]]  # by degree

    def change(self, degree: int) -> float:
        before, after = self.fits[degree]
        return float(np.abs(after - before).max())


def perturbation() -> Perturbation:
    random, x, grid = np.random.default_rng(0), np.linspace(-1, 1, POINTS), np.linspace(-1, 1, 401)
    before = _truth(x / 2 + 0.4) + random.uniform(-NUDGE, NUDGE, POINTS)
    after = before + NUDGE * (-1.0) ** np.arange(POINTS)

    def fit(y: Floats, degree: int) -> Floats:
        return np.asarray(legendre.legval(grid, legendre.legfit(x, y, degree)), dtype=float)

    return Perturbation(
        x, (before, after), grid, {d: (fit(before, d), fit(after, d)) for d in DEGREES}
    )


@dataclass(frozen=True)
class TradeOff:
    """By degree: the approximation error, exactly, and the median sample error."""

    approximation: Floats
    sample: Floats

    @property
    def best_degree(self) -> int:
        return int((self.approximation + self.sample).argmin())


def trade_off() -> TradeOff:
    degrees = np.arange(HIGHEST_DEGREE + 1)

    def orthonormal(x: Floats) -> Floats:
        return np.asarray(
            legendre.legvander(x, HIGHEST_DEGREE) * np.sqrt(2 * degrees + 1), dtype=float
        )

    nodes, weights = legendre.leggauss(64)
    at_nodes, truth = orthonormal(nodes), _truth(nodes)
    best = at_nodes.T @ (weights / 2 * truth)
    approximation = weights / 2 @ (truth[:, None] - np.cumsum(at_nodes * best, axis=1)) ** 2
    random, errors = np.random.default_rng(0), np.empty((SAMPLES, degrees.size))
    for row in errors:
        x = random.uniform(-1, 1, SAMPLE_SIZE)
        q, r = np.linalg.qr(orthonormal(x))
        y = _truth(x) + random.uniform(-NOISE, NOISE, SAMPLE_SIZE)
        # The inverse of r is triangular, so column d of these sums is the fit of degree d.
        fits = np.cumsum(np.linalg.inv(r) * (q.T @ y), axis=1)
        row[:] = np.sum(np.triu(fits - best[:, None]) ** 2, axis=0)
    return TradeOff(approximation, np.median(errors, axis=0))
