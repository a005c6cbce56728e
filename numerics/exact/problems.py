"""A finite learning problem, and the exact linear algebra of the objects that live on it."""

from __future__ import annotations

import copyreg
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import combinations, pairwise
from math import prod
from typing import Any

from flint import fmpq, fmpq_mat, fmpq_poly, fmpz

from numerics.exact.reals import NoValue, Real, Unknown
from numerics.terms.errors import InputError
from numerics.terms.sorts import Sort, Type

RationalRow = tuple[fmpq, ...]

# Models travel between processes, and FLINT's matrices do not pickle by themselves.
copyreg.pickle(fmpq_mat, lambda matrix: (fmpq_mat, (matrix.tolist(),)))


def column(entries: RationalRow | list[fmpq]) -> fmpq_mat:
    return fmpq_mat(len(entries), 1, list(entries))


def diagonal(entries: RationalRow | list[fmpq]) -> fmpq_mat:
    n = len(entries)
    matrix = fmpq_mat(n, n)
    for i, entry in enumerate(entries):
        matrix[i, i] = entry
    return matrix


def identity(n: int) -> fmpq_mat:
    return diagonal([fmpq(1)] * n)


@dataclass(frozen=True)
class Measure:
    """A weight for each point. A sample's weights are its counts, divided by its size."""

    weights: RationalRow
    size: int | None = None

    @staticmethod
    def of_counts(counts: tuple[int, ...], *, sample: bool = True) -> Measure:
        size = sum(counts)
        return Measure(tuple(fmpq(count, size) for count in counts), size if sample else None)

    @cached_property
    def support(self) -> list[int]:
        return [i for i, weight in enumerate(self.weights) if weight]


@dataclass(frozen=True)
class Linear:
    """A member of a linear space.

    A variable has its values at the points; a vector, its weights on the sections K_x; a tensor,
    its weights on the K_x ⊗ K_t. An operator has its matrix on values, and `rest`: its eigenvalue
    on the vectors of R^m that differ only between copies of one point, if that is known.
    """

    sort: Type
    matrix: fmpq_mat
    rest: fmpq | None = None

    def scaled(self, factor: fmpq) -> Linear:
        rest = None if self.rest is None else self.rest * factor
        return Linear(self.sort, self.matrix * factor, rest)

    def __add__(self, other: Linear) -> Linear:
        rest = None if self.rest is None or other.rest is None else self.rest + other.rest
        return Linear(self.sort, self.matrix + other.matrix, rest)


@dataclass(frozen=True)
class FiniteProblem:
    """Inputs 0, 1, ..., a kernel on them, and points (input, y) with their probabilities."""

    kernel: tuple[RationalRow, ...]
    points: tuple[tuple[int, fmpq], ...]
    probabilities: RationalRow

    def __post_init__(self) -> None:
        n = len(self.kernel)
        if any(len(row) != n for row in self.kernel) or self.K != self.K.transpose():
            raise InputError("the kernel must be a symmetric matrix")
        # Real eigenvalues are non-negative exactly if no coefficient of det(t + K) is negative.
        if any(c < 0 for c in (-self.K).charpoly().numer().coeffs()):
            raise InputError("the kernel must be positive semidefinite")
        distinct = {(x, y.p, y.q) for x, y in self.points}  # a rational is slow to hash
        if {x for x, _ in self.points} != set(range(n)) or len(distinct) < len(self.points):
            raise InputError("the points must differ, and use each input of the kernel")
        if not self.has_measure(self.rho) or 0 in self.probabilities:
            raise InputError("the points need positive probabilities that add up to 1")

    def has_measure(self, measure: Measure) -> bool:
        weights, size = measure.weights, measure.size
        counted = size is None or (size > 0 and all((w * size).q == 1 for w in weights))
        return (
            len(weights) == len(self.points) and sum(weights) == 1 and min(weights) >= 0 and counted
        )

    def shape(self, sort: Type) -> tuple[int, int]:
        rows = len(self.points if sort in (Sort.VARIABLE, Sort.OPERATOR) else self.kernel)
        return rows, 1 if sort in (Sort.VARIABLE, Sort.VECTOR) else rows

    @cached_property
    def K(self) -> fmpq_mat:
        return fmpq_mat([list(row) for row in self.kernel])

    @cached_property
    def rho(self) -> Measure:
        return Measure(self.probabilities)

    @cached_property
    def _inputs(self) -> fmpq_mat:
        """Row i picks out the input of point i."""
        matrix = fmpq_mat(len(self.points), len(self.kernel))
        for i, (x, _) in enumerate(self.points):
            matrix[i, x] = 1
        return matrix

    @cached_property
    def _sections(self) -> fmpq_mat:
        return self._inputs * self.K

    @cached_property
    def outputs(self) -> Linear:
        return Linear(Sort.VARIABLE, column([y for _, y in self.points]))

    @cached_property
    def regression(self) -> Linear:
        marginal = self.weighing(self.rho)
        means = (marginal * self._inputs).solve(marginal * self.outputs.matrix)
        return Linear(Sort.VARIABLE, self._inputs * means)

    @cached_property
    def _unit_vectors(self) -> list[Linear]:
        return [Linear(Sort.VECTOR, column(row)) for row in self._inputs.tolist()]

    def section(self, point: int) -> Linear:
        return self._unit_vectors[point]

    def kernel_at(self, point: int, other: int) -> fmpq:
        return self.kernel[self.points[point][0]][self.points[other][0]]

    def samples(self, m: int) -> list[tuple[Measure, fmpq]]:
        """Each with its chance."""
        return [
            (sample, prod(map(pow, self.probabilities, counts), start=ways))
            for counts, sample, ways in _samples(len(self.points), m)
        ]

    def values(self, f: Linear) -> fmpq_mat:
        return self._sections * f.matrix if f.sort is Sort.VECTOR else f.matrix

    def weighing(self, measure: Measure) -> fmpq_mat:
        """From a variable's values to the weights of the vector L f."""
        return self._inputs.transpose() * diagonal(measure.weights)

    def integral_operator(self, measure: Measure) -> Linear:
        return Linear(Sort.OPERATOR, self._sections * self.weighing(measure), fmpq(0))

    def ridge(self, gamma: fmpq, measure: Measure) -> Linear:
        """The minimiser, where the gradient of the penalised error vanishes."""
        weighing = self.weighing(measure)
        system = weighing * self._sections + identity(len(self.kernel)) * gamma
        return Linear(Sort.VECTOR, system.solve(weighing * self.outputs.matrix))

    def spectrum(self, f: Linear, measure: Measure) -> list[tuple[Real, Real]]:
        """Each eigenvalue of L at which f has a component, with the component's squared norm."""
        operator, power = self.integral_operator(measure).matrix, self.values(f)
        pairing, moments = power.transpose() * diagonal(measure.weights), []
        for _ in range(2 * len(self.points) + 1):
            moments.append((pairing * power)[0, 0])
            power = operator * power

        def hankel(n: int) -> fmpq_mat:
            return fmpq_mat(n, n, [moments[i + j] for i in range(n) for j in range(n)])

        # A positive measure on n points has moments of rank n, and they determine its points.
        n = hankel(len(self.points)).rank()
        if not n:
            return []
        lower = hankel(n).solve(-column(moments[n : 2 * n]))
        nodes = real_roots(fmpq_poly([*lower.entries(), 1]))
        return [(node, _weight(i, nodes, moments)) for i, node in enumerate(nodes)]


def _weight(i: int, nodes: list[Real], moments: list[fmpq]) -> Real:
    """The integral of the polynomial that is 1 at node i and 0 at the others."""
    table: list[Real] = list(moments)
    for j, other in enumerate(nodes):
        if j != i:
            table = [
                (table[k + 1] - other * table[k]) / (nodes[i] - other)
                for k in range(len(table) - 1)
            ]
    return table[0]


def real_roots(polynomial: fmpq_poly) -> list[Real]:
    """The distinct roots of a polynomial that has only real ones; the rational ones exactly."""
    roots: list[Real] = []
    for factor, _ in polynomial.factor()[1]:
        if factor.degree() == 1:
            roots.append(-factor[0] / factor[1])
        else:
            isolated: Any = factor.complex_roots()
            roots += [root.real for root, _ in isolated]
    return roots


def inverse(operator: Linear) -> Linear:
    if not operator.matrix.det():
        raise NoValue("the operator has no inverse")
    return Linear(
        Sort.OPERATOR, operator.matrix.inv(), 1 / operator.rest if operator.rest else None
    )


def squared_singular_values(operator: Linear, measure: Measure) -> list[Real]:
    """Of the operator on L² of the measure, which for a sample of size m is R^m."""
    matrix, support = operator.matrix, measure.support
    if any(matrix[i, j] for i in support for j in range(matrix.ncols()) if j not in support):
        raise Unknown
    block = fmpq_mat([[matrix[i, j] for j in support] for i in support])
    weights = diagonal([measure.weights[i] for i in support])
    squares = real_roots((weights.inv() * block.transpose() * weights * block).charpoly())
    if measure.size is None or measure.size == len(support):
        return squares
    if operator.rest is None:
        raise Unknown
    return [*squares, operator.rest**2]


@lru_cache(maxsize=64)
def _samples(points: int, m: int) -> list[tuple[tuple[int, ...], Measure, fmpq]]:
    """No term sees the order of a sample, so each set of counts is taken once."""
    slots = m + points - 1
    cuts = combinations(range(slots), points - 1)
    every = (tuple(b - a - 1 for a, b in pairwise((-1, *bars, slots))) for bars in cuts)
    return [(counts, Measure.of_counts(counts), _ways(counts)) for counts in every]


def _ways(counts: tuple[int, ...]) -> fmpq:
    """How many samples have these counts."""
    result, left = fmpq(1), sum(counts)
    for count in counts:
        result, left = result * fmpz.bin_uiui(left, count), left - count
    return result
