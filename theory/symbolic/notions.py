"""The words of the plain syntax that SymPy has no class for, with their arguments in that order."""

from collections.abc import Callable
from typing import Any

import sympy
from sympy.core.function import UndefinedFunction
from sympy.core.symbol import Str

from numerics.terms.errors import InputError
from numerics.terms.sorts import Array, Fn, Sort
from theory.plain.declarations import read_type
from theory.symbolic import sympy_learning
from theory.symbolic.objects import NAMED, Shaped, exact, function_name, held, shape_of


def declare(names: str, sort: str) -> Any:
    """Like SymPy's `symbols`, for names of a sort such as "column(d)" or "outcome -> real"."""
    declared = read_type(sort)
    if isinstance(declared, Array):
        return sympy.symbols(names, cls=lambda x: sympy.MatrixSymbol(x, *shape_of(declared)))
    if isinstance(declared, Fn):
        return sympy.symbols(names, cls=lambda x: function_name(x, declared))
    return sympy_learning.declare(names, str(declared))


def _operand(value: Any) -> Any:
    if not isinstance(value, UndefinedFunction):
        return value
    if value._kwargs:
        raise InputError(f"{value} has assumptions, so write it as Lambda(x, {value}(x))")
    return held(NAMED, Sort.REAL, Str(value.name))


def _word(word: str, gives: Sort = Sort.REAL) -> Callable[..., Any]:
    return lambda *operands: held(word, gives, *map(_operand, operands))


def _like(model: Any, value: Any) -> Any:
    (model,) = exact(model)
    return Shaped(value, *model.shape) if model.is_Matrix else value


def _ranging(word: str) -> Callable[[Any, Any, Any, Any], Any]:
    return lambda body, k, first, last: held(word, Sort.REAL, sympy.Lambda(k, body), first, last)


def _bounding(word: str) -> Callable[..., Any]:
    """It takes a value, perhaps a condition, and the variable."""
    return lambda *args: held(word, Sort.REAL, sympy.Lambda(args[-1], sympy.Tuple(*args[:-1])))


norm2, norm1, norm_oo, norm_p = map(_word, ("norm2", "norm1", "norm_oo", "norm_p"))
norm_by, opnorm, inner = map(_word, ("norm_by", "opnorm", "inner"))
indicator, P = map(_word, ("indicator", "P"))
maximum, minimum = map(_ranging, ("maximum", "minimum"))
supremum, infimum = map(_bounding, ("supremum", "infimum"))
symmetric, semidefinite, definite, independent, surely = (
    _word(word, Sort.TRUTH)
    for word in ("symmetric", "semidefinite", "definite", "independent", "surely")
)
convex, strongly_convex, differentiable, lipschitz, smooth = (
    _word(word, Sort.TRUTH)
    for word in ("convex", "strongly_convex", "differentiable", "lipschitz", "smooth")
)


def inv(matrix: Any) -> Any:
    """Unlike SymPy's inverse it never cancels, so a claim still needs it to exist."""
    return _like(matrix, _word("inv")(matrix))


def matrix_sum(body: Any, k: Any, first: Any, last: Any) -> Any:
    """A `Sum` of matrices, which SymPy will then add and multiply as a matrix."""
    return _like(body, sympy.Sum(body, (k, first, last)))


def grad(f: Any, point: Any) -> Any:
    """Of a function or a `Lambda` at a point, or of an expression in its variable."""
    return _like(point, _word("grad")(f, point))


def E(quantity: Any) -> Any:
    return _like(quantity, _word("E")(quantity))


def E_given(quantity: Any, *given: Any) -> Any:
    return _like(quantity, _word("E_given")(quantity, *given))


def Cov(x: Any, y: Any) -> Any:
    x, y = exact(x, y)
    value = _word("Cov")(x, y)
    return Shaped(value, x.rows, y.rows) if x.is_Matrix and y.is_Matrix else value


def Var(x: Any) -> Any:
    (x,) = exact(x)
    value = _word("Var")(x)
    return Shaped(value, x.rows, x.rows) if x.is_Matrix else value
