"""A polynomial as a sum of given weights times squares: found in floats, and rounded exactly."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations_with_replacement

import numpy as np
from flint import fmpq, fmpq_mat, fmpq_mpoly, fmpq_mpoly_ctx

from theory.search.budget import Budget
from theory.search.proof.polynomial.semidefinite import FloatMatrix, solve

_MOST_ENTRIES = 9_000  # of all the matrices, before those that must be zero are dropped
_MOST_WORK = 1_600_000  # equations times entries
_MOST_REDUCTIONS = 4
_ROUNDING_BITS = (5, 10, 18, 30)

Exponents = tuple[int, ...]
Remainder = Callable[[fmpq_mpoly], fmpq_mpoly]


@dataclass(frozen=True)
class Block:
    """The weight times squares of combinations of the basis."""

    weight: fmpq_mpoly
    basis: Sequence[fmpq_mpoly]


@dataclass(frozen=True)
class Square:
    block: int
    coefficient: fmpq
    base: fmpq_mpoly


def monomials(ring: fmpq_mpoly_ctx, variables: Sequence[int], degree: int) -> Iterator[fmpq_mpoly]:
    for chosen in combinations_with_replacement(variables, degree):
        yield ring.term(1, tuple(chosen.count(i) for i in range(ring.nvars())))


def decomposed(
    target: fmpq_mpoly, blocks: Sequence[Block], budget: Budget, normal: Remainder = lambda p: p
) -> list[Square] | None:
    """Squares that add up to the target, once the linear map `normal` is applied to both."""
    if sum(len(block.basis) ** 2 for block in blocks) > 2 * _MOST_ENTRIES:
        return None
    # Floats fail on huge coefficients and singular matrices, and then there is no guess.
    with suppress(ArithmeticError, np.linalg.LinAlgError), np.errstate(all="raise", under="ignore"):
        for _ in range(_MOST_REDUCTIONS):
            budget.check()
            system = _System(normal(target), blocks, normal)
            if (grams := system.estimate()) is None:
                return None
            nulls = _nullities(grams)
            if not any(nulls.values()):
                return system.rounded(grams)
            bases = {k: _outside_kernel(system.basis(k), grams[k], nulls[k]) for k in grams}
            blocks = [Block(block.weight, bases.get(k, ())) for k, block in enumerate(blocks)]
    return None


GramEntry = tuple[int, int, int]  # a block, and a place on or above its diagonal


class _System:
    """An equation for each monomial, in the entries of one symmetric matrix for each block."""

    def __init__(self, target: fmpq_mpoly, blocks: Sequence[Block], normal: Remainder) -> None:
        self.blocks = blocks
        self.wanted: dict[Exponents, fmpq] = dict(target.terms())
        self.columns: dict[GramEntry, dict[Exponents, fmpq]] = {}
        seen: dict[str, dict[Exponents, fmpq]] = {}
        for k, block in enumerate(blocks):
            for i, j in combinations_with_replacement(range(len(block.basis)), 2):
                product = block.weight * block.basis[i] * block.basis[j]
                if (key := str(product)) not in seen:
                    seen[key] = dict(normal(product).terms())
                self.columns[k, i, j] = seen[key]
        self._drop_forced_zeros()
        self.kept: dict[int, list[int]] = defaultdict(list)
        for k, i, j in self.columns:
            if i == j:
                self.kept[k].append(i)
        present = (m for column in (self.wanted, *self.columns.values()) for m in column)
        self.rows = {m: row for row, m in enumerate(dict.fromkeys(present))}

    def _drop_forced_zeros(self) -> None:
        """If only squares of one sign make a monomial that is not wanted, none of them is used."""
        while True:
            makers: dict[Exponents, list[tuple[GramEntry, bool]]] = defaultdict(list)
            for entry, column in self.columns.items():
                for monomial, coefficient in column.items():
                    makers[monomial].append((entry, coefficient > 0))
            unused = {
                entry[:2]
                for monomial, entries in makers.items()
                if monomial not in self.wanted and len({way for _, way in entries}) == 1
                if all(i == j for (_, i, j), _ in entries)
                for entry, _ in entries
            }
            if not unused:
                return
            self.columns = {
                (k, i, j): column
                for (k, i, j), column in self.columns.items()
                if (k, i) not in unused and (k, j) not in unused
            }

    def basis(self, k: int) -> list[fmpq_mpoly]:
        return [self.blocks[k].basis[i] for i in self.kept[k]]

    def _places(self) -> Iterator[tuple[GramEntry, dict[Exponents, fmpq]]]:
        """Each column, by its place among the rows that are kept."""
        for (k, i, j), column in self.columns.items():
            yield (k, self.kept[k].index(i), self.kept[k].index(j)), column

    def _vector(self, column: dict[Exponents, fmpq]) -> FloatMatrix:
        vector = np.zeros(len(self.rows))
        for monomial, coefficient in column.items():
            vector[self.rows[monomial]] = float(coefficient)
        return vector

    def estimate(self) -> dict[int, FloatMatrix] | None:
        height = len(self.rows)
        if not 0 < height * sum(len(kept) ** 2 for kept in self.kept.values()) <= _MOST_WORK:
            return None
        tables = {k: np.zeros((height, len(kept), len(kept))) for k, kept in self.kept.items()}
        for (k, i, j), column in self._places():
            tables[k][:, i, j] = tables[k][:, j, i] = self._vector(column)
        found = solve(list(tables.values()), self._vector(self.wanted))
        return None if found is None else dict(zip(tables, found, strict=True))

    def rounded(self, grams: dict[int, FloatMatrix]) -> list[Square] | None:
        """Round every entry, then solve for a few of them so that the equations hold exactly."""
        entries, columns = zip(*self._places(), strict=True)
        pivots = _independent(np.array([self._vector(column) for column in columns]))
        table = [columns[p].get(m, 0) for m in self.rows for p in pivots]
        chosen = fmpq_mat(len(self.rows), len(pivots), table)
        transposed = chosen.transpose()
        largest = max(float(gram.max()) for gram in grams.values())
        for bits in _ROUNDING_BITS:
            unit = fmpq(2) ** (int(np.log2(largest)) - bits)
            # An entry off the diagonal stands for itself and its mirror image.
            values = [
                round(grams[k][i, j] * (1 + (i != j)) / float(unit)) * unit for k, i, j in entries
            ]
            lacking = defaultdict(fmpq, self.wanted)
            for value, column in zip(values, columns, strict=True):
                for monomial, coefficient in column.items():
                    lacking[monomial] -= value * coefficient
            needed = fmpq_mat(len(self.rows), 1, [lacking[m] for m in self.rows])
            changes = (transposed * chosen).solve(transposed * needed)
            if chosen * changes != needed:
                return None
            for p, change in zip(pivots, changes.entries(), strict=True):
                values[p] += change
            if (squares := self._completed(dict(zip(entries, values, strict=True)))) is not None:
                return squares
        return None

    def _completed(self, values: dict[GramEntry, fmpq]) -> list[Square] | None:
        """Complete one square after another, unless a matrix turns out not to be semidefinite."""
        squares = []
        for k in self.kept:
            basis = self.basis(k)
            for i, base in enumerate(basis):
                lead, later = values[k, i, i], range(i + 1, len(basis))
                if lead <= 0:
                    if lead < 0 or any(values[k, i, j] for j in later):
                        return None
                    continue
                shares = {j: values[k, i, j] / (2 * lead) for j in later}
                for j, m in combinations_with_replacement(later, 2):
                    values[k, j, m] -= lead * shares[j] * shares[m] * (1 + (j != m))
                squares.append(Square(k, lead, sum((shares[j] * basis[j] for j in later), base)))
        return squares


def _independent(vectors: FloatMatrix) -> list[int]:
    """Some rows that span them all, and are far from dependent."""
    chosen, rest = [], vectors / np.abs(vectors).max()
    for _ in range(min(vectors.shape)):
        sizes = np.linalg.norm(rest, axis=1)
        if sizes[best := int(sizes.argmax())] < 1e-9:
            break
        chosen.append(best)
        rest -= np.outer(rest @ rest[best], rest[best] / sizes[best] ** 2)
    return chosen


def _nullities(grams: dict[int, FloatMatrix]) -> dict[int, int]:
    """How many eigenvalues of each matrix lie below the widest gap among the small ones."""
    spectra = {k: np.linalg.eigvalsh(gram) for k, gram in grams.items()}
    every = np.sort(np.concatenate(list(spectra.values())))
    logs = np.log10(np.maximum(every / every[-1], 1e-10))
    if logs[0] > -7:
        return dict.fromkeys(grams, 0)
    gaps = np.where(logs[:-1] < -3.5, np.diff(logs), 0)
    last = int(gaps.argmax())
    return {k: int((spectrum <= every[last]).sum()) for k, spectrum in spectra.items()}


def _outside_kernel(basis: list[fmpq_mpoly], gram: FloatMatrix, nullity: int) -> list[fmpq_mpoly]:
    """The combinations that the matrix's kernel leaves, which is taken to be rational."""
    values, vectors = np.linalg.eigh(gram)
    if nullity in (0, len(basis)):
        return basis[nullity:]
    kernel = vectors[:, :nullity]
    pivots = _independent(kernel)
    echelon = kernel @ np.linalg.inv(kernel[pivots])
    error = float(np.clip(10 * np.sqrt(abs(values[nullity - 1]) / values[nullity]), 1e-6, 3e-3))
    return [
        base - sum(_simplest(x, error) * basis[p] for x, p in zip(echelon[i], pivots, strict=True))
        for i, base in enumerate(basis)
        if i not in pivots
    ]


def _simplest(value: float, error: float) -> fmpq:
    near = (Fraction(value).limit_denominator(4**n) for n in range(12))
    close = next(fraction for fraction in near if abs(fraction - value) <= error)
    return fmpq(close.numerator, close.denominator)
