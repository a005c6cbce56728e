"""Columns, rows and matrices."""

from collections.abc import Callable
from typing import Any

from numerics.precise import matrices, numbers
from numerics.precise.estimates import Number
from numerics.precise.matrices import Matrix
from numerics.precise.rounding import Sides
from numerics.precise.scope import Evaluators, Valuation
from numerics.terms.failures import NoValue
from numerics.terms.sorts import Array, Type
from numerics.terms.tree import Op, Term


def zero(scope: Valuation, sort: Type) -> Any:
    if not isinstance(sort, Array):
        return scope.mp.zero
    return [[scope.mp.zero] * scope.size(sort.columns) for _ in range(scope.size(sort.rows))]


def weights_and_parts(scope: Valuation, op: Op, args: list[Any]) -> tuple[list[Number], list[Any]]:
    """A sum, negation, multiple or quotient of what is no number, as a linear combination."""
    if op in (Op.ADD, Op.NEG):
        return [1 if op is Op.ADD else -1] * len(args), args
    if op is Op.DIV:
        return [numbers.applied(scope.run, op, scope.mp.one, args[1])], args[:1]
    parts = [arg for arg in args if isinstance(arg, list | tuple)]
    return [scope.mp.fprod(arg for arg in args if not isinstance(arg, list | tuple))], parts


def arithmetic(scope: Valuation, term: Term) -> Any:
    weights, parts = weights_and_parts(scope, term.op, scope.arguments(term))
    return matrices.combination(scope.run, weights, parts)


def _written_out(scope: Valuation, term: Term) -> Matrix:
    entries, width = scope.arguments(term), scope.size(term.value.columns)
    return [entries[start : start + width] for start in range(0, len(entries), width)]


def _fitted(scope: Valuation, term: Term) -> Matrix:
    matrix: Matrix = scope.value(term.args[0])
    wanted = scope.size(term.value.rows), scope.size(term.value.columns)
    if (len(matrix), len(matrix[0])) != wanted:
        raise NoValue("the shapes do not fit")
    return matrix


def _entry(scope: Valuation, term: Term) -> Number:
    array, *indices = scope.arguments(term)
    part = array if indices[1:] else matrices.entries(array)
    for index in indices:
        if not 1 <= index <= len(part):
            raise NoValue("an index is out of range")
        part = part[int(index) - 1]
    return part


def _product(scope: Valuation, term: Term) -> Any:
    result = matrices.product(scope.run, *scope.arguments(term))
    return result if isinstance(term.sort, Array) else result[0][0]


def _equal(scope: Valuation, formula: Term) -> bool:
    left, right = scope.arguments(formula)
    holds = matrices.are_equal(scope.run, left, right)
    scope.run.comparisons.append(Sides(formula, left, right, holds))
    return holds


def _definite(scope: Valuation, formula: Term) -> bool:
    run, matrix = scope.run, scope.value(formula.args[0])
    holds = matrices.are_equal(run, matrix, matrices.transposed(matrix))
    if holds:
        least = matrices.eigenpairs(run, matrix)[0][0]
        holds = least > 0 if formula.op is Op.DEFINITE else least >= 0
    run.comparisons.append(Sides(formula, matrix, zero(scope, formula.args[0].sort), holds))
    return holds


def _of_one(operation: Callable[..., Any]) -> Callable[[Valuation, Term], Any]:
    return lambda scope, term: operation(scope.run, scope.value(term.args[0]))


EVALUATORS: Evaluators = {
    Op.ARRAY: _written_out,
    Op.ZEROS: lambda scope, term: zero(scope, term.sort),
    Op.IDENTITY: lambda scope, term: matrices.diagonal(
        scope.run, [1] * scope.size(term.value.rows)
    ),
    Op.FIT: _fitted,
    Op.ENTRY: _entry,
    Op.MATMUL: _product,
    Op.TRANSPOSE: _of_one(lambda _, matrix: matrices.transposed(matrix)),
    Op.TRACE: _of_one(matrices.trace),
    Op.DET: _of_one(matrices.determinant),
    Op.INVERSE: _of_one(matrices.inverse),
    Op.NORM: _of_one(lambda run, matrix: run.mp.norm(matrices.entries(matrix))),
    Op.OPERATOR_NORM: _of_one(matrices.largest_stretch),
    Op.EQUAL: _equal,
    Op.SEMIDEFINITE: _definite,
    Op.DEFINITE: _definite,
}
