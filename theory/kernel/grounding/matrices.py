"""Matrices of terms. One has a value where all its entries have, and so each result keeps them."""

from collections.abc import Sequence
from itertools import chain, combinations

from numerics.terms.tree import ONE, Op, Term, number
from theory.kernel.evidence import Rejected
from theory.kernel.grounding.folding import added, built, connected, keeping, minus, multiplied

Entries = tuple[Term, ...]  # by rows
TermMatrix = Sequence[Sequence[Term]]
_LARGEST_DETERMINANT = 6


def entries_of(matrix: TermMatrix) -> Entries:
    return tuple(chain.from_iterable(matrix))


def transposed(matrix: TermMatrix) -> TermMatrix:
    return list(zip(*matrix, strict=True))


def product(left: TermMatrix, right: TermMatrix) -> TermMatrix:
    columns = transposed(right)
    return [[added(map(multiplied, zip(r, c, strict=True))) for c in columns] for r in left]


def trace(matrix: TermMatrix) -> Term:
    return keeping(added(row[i] for i, row in enumerate(matrix)), entries_of(matrix))


def _cofactor(matrix: TermMatrix, i: int, j: int) -> Term:
    minor = determinant([[*row[:j], *row[j + 1 :]] for k, row in enumerate(matrix) if k != i])
    return built(Op.NEG, minor) if (i + j) % 2 else minor


def determinant(matrix: TermMatrix) -> Term:
    if len(matrix) > _LARGEST_DETERMINANT:
        raise Rejected("the matrix is too large to be written out")
    if not matrix:
        return ONE
    return added(multiplied([entry, _cofactor(matrix, 0, j)]) for j, entry in enumerate(matrix[0]))


def inverse(matrix: TermMatrix) -> TermMatrix:
    whole, places = determinant(matrix), range(len(matrix))
    return [[built(Op.DIV, _cofactor(matrix, j, i), whole) for j in places] for i in places]


def squared_norm(entries: Entries) -> Term:
    return added(built(Op.INTEGER_POW, entry, 2) for entry in entries)


def norm(entries: Entries) -> Term:
    return built(Op.SQRT, squared_norm(entries)) if entries[1:] else built(Op.ABS, entries[0])


def operator_norm(matrix: TermMatrix) -> Term:
    """The root of the largest eigenvalue of its Gram matrix."""
    wide = min(matrix, transposed(matrix), key=len)
    if len(wide) == 1:
        return norm(entries_of(wide))
    if len(wide) > 3:
        raise Rejected("an operator norm is written out only for three rows or three columns")
    if len(wide) == 3:
        return built(Op.SQRT, _largest_of_three(product(wide, transposed(wide))))
    (a, b), (_, d) = product(wide, transposed(wide))
    spread = norm((minus(a, d), added([b, b])))
    return built(Op.SQRT, built(Op.DIV, added([a, d, spread]), 2))


def _largest_of_three(symmetric: TermMatrix) -> Term:
    """Viète's solution of the characteristic equation, once the mean eigenvalue is taken away."""
    mean = built(Op.DIV, trace(symmetric), 3)
    centred = [
        [minus(entry, mean) if i == j else entry for j, entry in enumerate(row)]
        for i, row in enumerate(symmetric)
    ]
    spread, skew = built(Op.DIV, squared_norm(entries_of(centred)), 6), determinant(centred)
    # As the root of a rational, a cosine of 1 or -1 is exact, and not a ball that reaches beyond.
    ratio = built(Op.DIV, squared_norm((skew,)), multiplied([number(4), spread, spread, spread]))
    size = built(Op.SQRT, built(Op.MIN, ratio, 1))
    cosine = built(Op.CASES, built(Op.LT, skew, 0), built(Op.NEG, size), size)
    angle = built(Op.DIV, built(Op.ACOS, cosine), 3)
    excess = multiplied([number(2), built(Op.SQRT, spread), built(Op.COS, angle)])
    return added([mean, built(Op.CASES, built(Op.GT, spread, 0), excess, 0)])


def equal(left: Entries, right: Entries) -> Term:
    equations = (built(Op.EQ, a, b) for a, b in zip(left, right, strict=True))
    return keeping(connected(Op.AND, equations), (*left, *right))


def positive(matrix: TermMatrix, *, strictly: bool) -> Term:
    """Sylvester's criteria: the leading minors are positive, or no principal one is negative."""
    places, sizes = range(len(matrix)), range(len(matrix), 0, -1)
    symmetry = (built(Op.EQ, matrix[j][i], matrix[i][j]) for i, j in combinations(places, 2))
    choices = (combinations(places[:size] if strictly else places, size) for size in sizes)
    subsets = (subset for chosen in choices for subset in chosen)
    minors = (determinant([[matrix[i][j] for j in subset] for i in subset]) for subset in subsets)
    signs = (built(Op.GT if strictly else Op.GE, minor, 0) for minor in minors)
    return keeping(connected(Op.AND, [*symmetry, *signs]), entries_of(matrix))
