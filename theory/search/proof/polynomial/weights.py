"""Weights for Hölder's inequality, screened on samples in floating point.

A weight is a product of its summand's own factors, times a form with small whole coefficients.
A symmetry that carries one summand to the next carries the form too, so equality is kept.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations_with_replacement, islice, permutations, product

import numpy as np

from numerics.terms.tree import ONE, Term, number, substitute, total
from numerics.terms.tree import product as product_of
from theory.search.proof.forms import power_product
from theory.search.proof.polynomial.samples import Samples
from theory.search.proof.polynomial.semidefinite import FloatMatrix

_MOST_NAMES = 5
_MOST_SHAPES = 24
_MOST_FORMS = 4100
_COEFFICIENTS = (
    (0, 1, 2, 3, 4, 5, 6, 8, 9, 12),
    (0, 1, 2, 3, 4, 6),
    (0, 1, 2, 4),
    (0, 1, 2),
    (0, 1),
)
_FIRST_LOOK = 16  # samples

Factors = list[tuple[Term, int]]
Renaming = dict[Term, Term]


@dataclass(frozen=True)
class WeightedSum:
    terms: Sequence[Term]
    factors: Sequence[Factors]  # of each one's power, without the constant
    index: int
    bound: Term
    is_above: bool  # the sum is to be at least the bound


def _symmetries(summands: Sequence[Term], samples: Samples) -> list[Renaming] | None:
    """For each summand a renaming that makes it of the first: powers of one, if that can be."""
    names, first = samples.names, summands[0]
    if len(names) > _MOST_NAMES:
        return None

    def image(renaming: Renaming) -> int | None:
        moved = substitute(first, renaming)
        return next((i for i, term in enumerate(summands) if samples.agree(moved, term)), None)

    renamings = [dict(zip(names, order, strict=True)) for order in permutations(names)]
    images = [image(renaming) for renaming in renamings]
    for step in renamings:
        orbit = [renamings[0]]
        while len(orbit) < len(summands):
            orbit.append({x: step[y] for x, y in orbit[-1].items()})
        by_image = {images[renamings.index(renaming)]: renaming for renaming in orbit}
        if by_image.keys() == set(range(len(summands))):
            return [by_image[i] for i in range(len(summands))]
    if set(images) >= set(range(len(summands))):
        return [renamings[images.index(i)] for i in range(len(summands))]
    return None


def _shapes(factors: Factors, index: int) -> Iterator[Term]:
    """Each factor at a whole power next to that which it has in the summand, or left out."""
    choices = (sorted({0, n // index, -(-n // index)}, key=abs) for _, n in factors)
    for exponents in islice(product(*choices), _MOST_SHAPES):
        yield power_product([(f, n) for (f, _), n in zip(factors, exponents, strict=True)])


def _forms(size: int) -> FloatMatrix:
    """Rows of coefficients with no common divisor, small ones first."""
    values = next((v for v in _COEFFICIENTS if len(v) ** size <= _MOST_FORMS), ())
    rows = np.array(list(product(values, repeat=size)), dtype=int).reshape(-1, size)
    rows = rows[np.gcd.reduce(rows, axis=1) == 1]
    return np.asarray(rows[np.argsort(rows.sum(axis=1), kind="stable")], dtype=float)


class Weigher:
    def __init__(self, summands: WeightedSum, samples: Samples) -> None:
        self.summands, self.samples = summands, samples
        self.values = np.array([samples.values(term) for term in summands.terms])
        self.bound = samples.values(summands.bound)

    def _margins(self, weights: FloatMatrix, among: slice) -> FloatMatrix:
        """For each candidate, the least share of the true gap that Hölder's bound leaves."""
        k, x, bound = self.summands.index, self.values[:, among], self.bound[among]
        with np.errstate(all="ignore"):
            share = weights / weights.sum(axis=1, keepdims=True)
            if self.summands.is_above:
                reached = (share ** (k + 1) / x**k).sum(axis=1) ** (-1 / k)
            else:
                reached = (x**k / share ** (k - 1)).sum(axis=1) ** (1 / k)
            way, noise = 1 if self.summands.is_above else -1, 1e-11 * np.abs(bound)
            kept = (way * (reached - bound) + noise) / (np.abs(x.sum(axis=0) - bound) + noise)
        return np.asarray(np.nan_to_num(kept, nan=-1).min(axis=1))

    def _best(
        self, shapes: list[Term], basis: list[list[Term]]
    ) -> Iterator[tuple[float, list[Term]]]:
        scale = np.array([self.samples.values(shape) for shape in shapes])
        table = np.array([[self.samples.values(term) for term in row] for row in basis])
        for way in (1, -1) if len(basis[0]) > 1 else (1,):
            forms = _forms(len(basis[0]))
            for among in (slice(_FIRST_LOOK), slice(None)):
                with np.errstate(all="ignore"):
                    sums = np.einsum("fm,ims->fis", forms, table[:, :, among]) ** way
                    margins = self._margins(sums * scale[:, among], among)
                forms, margins = forms[margins > 0], margins[margins > 0]
            if len(forms):
                row = forms[int((margins >= margins.max() / 2).argmax())]
                coefficients = (
                    total(number(int(c)) * m for c, m in zip(row, b, strict=True) if c)
                    for b in basis
                )
                pairs = zip(shapes, coefficients, strict=True)
                yield float(margins.max()), [power_product([(s, 1), (f, way)]) for s, f in pairs]

    def candidates(self) -> Iterator[list[Term]]:
        """The best two for each degree of the form."""
        summands, names = self.summands, self.samples.names
        renamings = _symmetries(summands.terms, self.samples)
        if renamings is None:
            alike = zip(*(_shapes(part, summands.index) for part in summands.factors), strict=False)
            shapes, renamings, degrees = list(map(list, alike)), [{}] * len(summands.terms), 1
        else:
            firsts = _shapes(summands.factors[0], summands.index)
            shapes, degrees = [[substitute(s, r) for r in renamings] for s in firsts], 3
        letters = (
            [*names]
            if self.samples.is_homogeneous(total(summands.terms) / summands.bound)
            else [*names, ONE]
        )
        for degree in range(degrees):
            monomials = list(map(product_of, combinations_with_replacement(letters, degree)))
            basis = [[substitute(m, renaming) for m in monomials] for renaming in renamings]
            found = [pair for shape in shapes for pair in self._best(shape, basis)]
            found.sort(key=lambda pair: (pair[0] < 0.01, pair[1][0].size))
            yield from (weights for _, weights in found[:2])
