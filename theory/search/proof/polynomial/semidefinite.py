"""Semidefinite matrices that meet linear equations, in floating point. Answers are guesses.

An interior point method ends near the centre of the solutions, so each matrix has the largest rank
that it can. Rounding needs that, and a matrix's kernel then shows where the sum must vanish.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from numerics.terms import work

FloatMatrix = NDArray[np.float64]

_MOST_STEPS = 45
_TINY = 1e-12
_ROUGHLY = 1e-7
_INFEASIBLE = 1e7


def solve(constraints: Sequence[FloatMatrix], wanted: FloatMatrix) -> list[FloatMatrix] | None:
    """Matrices X with the sum over the blocks of <constraints[block][i], X[block]> = wanted[i]."""
    flat = np.hstack([block.reshape(len(wanted), -1) for block in constraints])
    scales, directions = np.linalg.eigh(flat @ flat.T)
    kept = scales > scales[-1] * 1e-13
    if np.linalg.norm(directions[:, ~kept].T @ wanted) > _ROUGHLY * np.linalg.norm(wanted):
        return None
    orthonormal = (directions[:, kept] / np.sqrt(scales[kept])).T
    target = orthonormal @ wanted
    size = float(np.linalg.norm(target)) or 1.0
    # Blocks of one size are stacked, so that NumPy treats them in one call.
    sizes = sorted({block.shape[-1] for block in constraints})
    places = [[k for k, block in enumerate(constraints) if block.shape[-1] == n] for n in sizes]
    stacks = [np.stack([constraints[k] for k in group], axis=1) for group in places]
    with np.errstate(all="ignore"):
        found = _Path([np.tensordot(orthonormal, s, 1) for s in stacks], target / size).follow()
    if found is None:
        return None
    pairs = (zip(group, stack, strict=True) for group, stack in zip(places, found, strict=True))
    by_place = {k: matrix for pair in pairs for k, matrix in pair}
    return [size * by_place[k] for k in range(len(constraints))]


def _transposed(stack: FloatMatrix) -> FloatMatrix:
    return np.swapaxes(stack, -1, -2)


def _longest_step(stacks: list[FloatMatrix], changes: list[FloatMatrix]) -> float:
    lowest = -_TINY
    for stack, change in zip(stacks, changes, strict=True):
        inverse = np.linalg.inv(np.linalg.cholesky(stack))
        lowest = min(lowest, np.linalg.eigvalsh(inverse @ change @ _transposed(inverse)).min())
    return min(1.0, -0.9 / lowest)


class _Path:
    """The central path, by Helmberg, Kojima and Monteiro's direction and Mehrotra's correction."""

    def __init__(self, stacks: list[FloatMatrix], target: FloatMatrix) -> None:
        self.stacks, self.target = stacks, target
        self.rows = [stack.reshape(len(target), -1) for stack in stacks]
        self.primal = [np.zeros(s.shape[1:]) + np.eye(s.shape[-1]) for s in stacks]
        self.slack = [matrices.copy() for matrices in self.primal]
        self.dual = np.zeros(len(target))
        self.order = sum(s.shape[1] * s.shape[2] for s in stacks)

    def _applied(self, stacks: list[FloatMatrix]) -> FloatMatrix:
        parts = [a @ x.ravel() for a, x in zip(self.rows, stacks, strict=True)]
        return np.asarray(np.sum(parts, axis=0))

    def _adjoint(self, weights: FloatMatrix) -> list[FloatMatrix]:
        return [np.tensordot(weights, stack, 1) for stack in self.stacks]

    def follow(self) -> list[FloatMatrix] | None:
        best, least = None, _ROUGHLY
        for _ in range(_MOST_STEPS):
            error = float(np.linalg.norm(self.target - self._applied(self.primal)))
            if error < least:
                best, least = self.primal, error
            if error < _TINY or not self.target @ self.dual < _INFEASIBLE or error > 1e9 * least:
                break
            try:
                self._step()
            except np.linalg.LinAlgError:
                break
        return best

    def _step(self) -> None:
        work.INTERIOR_STEPS.count += len(self.stacks)
        work.INTERIOR_ENTRIES.count += sum(stack.size for stack in self.stacks)
        x, z = self.primal, self.slack
        blocks = range(len(x))
        inverse = [np.linalg.inv(matrices) for matrices in z]
        moved = ((x[k] @ self.stacks[k] @ inverse[k]).reshape(self.rows[k].shape) for k in blocks)
        schur = np.sum([a @ b.T for a, b in zip(self.rows, moved, strict=True)], axis=0)
        lacking = [-a - b for a, b in zip(self._adjoint(self.dual), z, strict=True)]

        def direction(
            aim: list[FloatMatrix],
        ) -> tuple[list[FloatMatrix], FloatMatrix, list[FloatMatrix]]:
            fixed = [(aim[k] - x[k] @ lacking[k]) @ inverse[k] for k in blocks]
            dy = np.linalg.solve(schur, self.target - self._applied(fixed))
            dz = [a - b for a, b in zip(lacking, self._adjoint(dy), strict=True)]
            dx = [(aim[k] - x[k] @ dz[k]) @ inverse[k] - x[k] for k in blocks]
            return [(d + _transposed(d)) / 2 for d in dx], dy, dz

        dx, dy, dz = direction([np.zeros_like(matrices) for matrices in x])
        step = min(_longest_step(x, dx), _longest_step(z, dz))
        gap = sum(float(np.vdot(x[k], z[k])) for k in blocks) / self.order
        centre = gap * max((1 - step) ** 2, 0.02)
        dx, dy, dz = direction([centre * np.eye(x[k].shape[-1]) - dx[k] @ dz[k] for k in blocks])
        step = min(_longest_step(x, dx), _longest_step(z, dz))
        self.primal = [x[k] + step * dx[k] for k in blocks]
        self.slack = [z[k] + step * dz[k] for k in blocks]
        self.dual = self.dual + step * dy
