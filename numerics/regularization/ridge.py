"""Kernel ridge regression as in Theorem 1: the coefficients a solve (γm Id + K[x]) a = y."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Self

import mpmath
import numpy as np
from numpy.typing import ArrayLike, NDArray

from numerics.exact.precision import PRECISION_TURN
from numerics.terms.errors import InputError

Floats = NDArray[np.float64]


def _positive(gammas: ArrayLike) -> Floats:
    """One row for each γ."""
    column = np.asarray(gammas, dtype=float).reshape(-1, 1)
    if not np.all(np.isfinite(column) & (column > 0)):
        raise InputError("each gamma must be positive")
    return column


@dataclass(frozen=True)
class RidgePath:
    """The fits for all γ, from one eigendecomposition. Results have a row for each γ."""

    m: int
    eigenvalues: Floats  # of K[x]/m; any that are left out are zero
    basis: Floats  # its eigenvectors; for features, those of their covariance
    target: Floats  # in that basis: y/m, or the mean of y times the features
    explained: Floats  # the mean square of y along each eigenvector of K[x]
    mean_square: float  # of y

    @classmethod
    def of_gram(cls, gram: ArrayLike, y: ArrayLike) -> Self:
        matrix, outputs = np.asarray(gram, dtype=float), np.asarray(y, dtype=float)
        m = outputs.size
        if outputs.ndim != 1 or matrix.shape != (m, m) or not np.allclose(matrix, matrix.T):
            raise InputError("the kernel matrix must be symmetric, with a row for each output")
        eigenvalues, basis = np.linalg.eigh(matrix / m)
        if eigenvalues[0] < -1e-8 * abs(eigenvalues[-1]):
            raise InputError("the kernel matrix must be positive semidefinite")
        along = basis.T @ outputs
        return cls(m, eigenvalues.clip(0), basis, along / m, along**2 / m, outputs @ outputs / m)

    @classmethod
    def of_features(cls, features: ArrayLike, y: ArrayLike) -> Self:
        """For K[x] = features @ features.T. The coefficients are then weights on the features."""
        rows, outputs = np.asarray(features, dtype=float), np.asarray(y, dtype=float)
        m = outputs.size
        eigenvalues, basis = np.linalg.eigh(rows.T @ rows / m)
        eigenvalues, basis = eigenvalues[-m:], basis[:, -m:]  # the others are 0 but for rounding
        along = basis.T @ (rows.T @ outputs) / m
        resolved = eigenvalues > eigenvalues[-1] * 1e-14
        explained = np.divide(along**2, eigenvalues, out=np.zeros_like(along), where=resolved)
        return cls(m, eigenvalues.clip(0), basis, along, explained, outputs @ outputs / m)

    def coefficients(self, gammas: ArrayLike) -> Floats:
        return (self.target / (self.eigenvalues + _positive(gammas))) @ self.basis.T

    def gcv(self, gammas: ArrayLike) -> Floats:
        """The score of generalised cross-validation."""
        gamma = _positive(gammas)
        lost = gamma / (self.eigenvalues + gamma)
        residual = max(self.mean_square - self.explained.sum(), 0) + lost**2 @ self.explained
        score: Floats = residual / ((self.m - lost.shape[1] + lost.sum(axis=1)) / self.m) ** 2
        return score


def ridge_coefficients(
    kernel: Callable[[Any, Any], Any],
    x: Sequence[Any],
    y: Sequence[Any],
    gamma: Any,
    digits: int = 30,
) -> list[Any]:
    """The coefficients in mpmath, for a system too ill-conditioned for floats.

    The kernel is called with mpmath numbers, and must compute with them.
    """
    if type(digits) is not int or digits < 1:
        raise InputError(f"digits must be a whole number from 1, not {digits!r}")
    # The kernel calls mpmath's own functions, so a private context would not reach it.
    with PRECISION_TURN, mpmath.workdps(15):
        if len(x) != len(y) or not len(y) or not mpmath.mpmathify(gamma) > 0:
            raise InputError(
                "x and y must have the same positive length, and gamma must be positive"
            )
        # The condition number is at most 1 + max K(x, x)/γ.
        largest = max(abs(kernel(point, point)) for point in map(mpmath.mpmathify, x))
        lost = int(mpmath.log10(len(y) * (1 + largest / mpmath.mpmathify(gamma))))
    with PRECISION_TURN, mpmath.workdps(digits + lost + 10):
        points, outputs = ([mpmath.mpmathify(value) for value in values] for values in (x, y))
        system = mpmath.matrix([[kernel(a, b) for b in points] for a in points])
        system += mpmath.eye(len(y)) * mpmath.mpmathify(gamma) * len(y)
        return list(mpmath.lu_solve(system, mpmath.matrix(outputs)))
