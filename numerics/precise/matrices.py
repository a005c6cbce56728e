"""Linear algebra on lists of rows, in which what cancels to rounding error is zero."""

from collections.abc import Iterable, Sequence
from typing import Any

from numerics.precise.estimates import Number
from numerics.precise.rounding import Run
from numerics.terms.failures import NoValue

Matrix = list[list[Number]]


def entries(value: Any) -> list[Any]:
    """Of a matrix. Anything else is its own one entry."""
    return [entry for row in value for entry in row] if isinstance(value, list) else [value]


def column(numbers: Iterable[Number]) -> Matrix:
    return [[number] for number in numbers]


def diagonal(run: Run, numbers: Sequence[Number]) -> Matrix:
    places = range(len(numbers))
    return [[run.mp.convert(numbers[i] if i == j else 0) for j in places] for i in places]


def transposed(matrix: Matrix) -> Matrix:
    return [list(column) for column in zip(*matrix, strict=True)]


def dot(run: Run, left: Iterable[Number], right: Iterable[Number]) -> Number:
    return run.sum(a * b for a, b in zip(left, right, strict=True))


def combination(run: Run, weights: Sequence[Number], values: Sequence[Any]) -> Any:
    """A weighted sum of one or more numbers, or matrices."""
    if not isinstance(values[0], list):
        return dot(run, weights, values)
    return [combination(run, weights, parts) for parts in zip(*values, strict=True)]


def product(run: Run, left: Matrix, *others: Matrix) -> Matrix:
    for right in others:
        columns = transposed(right)
        left = [[dot(run, row, column) for column in columns] for row in left]
    return left


def trace(run: Run, matrix: Matrix) -> Number:
    return run.sum(row[i] for i, row in enumerate(matrix))


def _eliminated(run: Run, matrix: Matrix) -> tuple[Number, Matrix]:
    """The determinant and, unless that is 0, the inverse."""
    n, determinant = len(matrix), run.mp.one
    rows = [row + unit for row, unit in zip(matrix, diagonal(run, [1] * n), strict=True)]
    for i in range(n):
        _, best = max((abs(rows[j][i]), j) for j in range(i, n))
        rows[i], rows[best] = rows[best], rows[i]
        if not (pivot := rows[i][i]):
            return run.mp.zero, []
        determinant *= pivot if best == i else -pivot
        pivot_row = [entry / pivot for entry in rows[i]]
        rows = [combination(run, (1, -row[i]), (row, pivot_row)) for row in rows]
        rows[i] = pivot_row
    return determinant, [row[n:] for row in rows]


def determinant(run: Run, matrix: Matrix) -> Number:
    return _eliminated(run, matrix)[0]


def inverse(run: Run, matrix: Matrix) -> Matrix:
    if not (result := _eliminated(run, matrix)[1]):
        raise NoValue("there is no inverse")
    return result


def are_equal(run: Run, left: Any, right: Any) -> bool:
    pairs = zip(entries(left), entries(right), strict=True)
    return all(run.order(a, b) == 0 for a, b in pairs)


def eigenpairs(run: Run, symmetric: Matrix) -> list[tuple[Number, list[Number]]]:
    """In rising order, with orthonormal vectors."""
    values, vectors = run.mp.eigsy(run.mp.matrix(symmetric))
    scale = max(map(abs, entries(symmetric)))
    pairs = zip(values, vectors.T.tolist(), strict=True)
    return [
        (run.unless_noise(value, scale), [run.unless_noise(entry, 1) for entry in vector])
        for value, vector in pairs
    ]


def largest_stretch(run: Run, matrix: Matrix) -> Number:
    return run.mp.sqrt(eigenpairs(run, product(run, transposed(matrix), matrix))[-1][0])
