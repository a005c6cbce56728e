"""The types that SymPy's matrices, indexed bases and functions declare.

A matrix of one column is a column, one of one row is a row, and one of one entry is a number.
"""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any

import sympy
from sympy.core.function import AppliedUndef

from numerics.terms.errors import InputError
from numerics.terms.sorts import Array, Dimension, Fn, Sort, Type
from theory.plain.declarations import declarable
from theory.plain.parser import Sorts
from theory.symbolic.objects import NAMED, Held
from theory.symbolic.sympy_extras import Exists, Forall, Root

NAMES = (sympy.Symbol, sympy.MatrixSymbol, sympy.Idx)


def dimension_of(size: Any) -> Dimension:
    size = sympy.sympify(size, strict=True)
    if not (size.is_Symbol or size.is_Integer):
        raise InputError(f"a dimension is a name or a positive integer, and {size} is neither")
    return str(size.name) if size.is_Symbol else int(size)


def type_of_shape(matrix: Any) -> Type:
    rows, columns = (None if size == 1 else dimension_of(size) for size in matrix.shape)
    return Sort.REAL if rows is None and columns is None else declarable(Array(rows, columns))


def type_of_matrix(symbol: Any, sorts: Sorts) -> Type:
    declared = sorts.get(symbol.name)
    sizes = tuple(map(dimension_of, symbol.shape))
    is_declared = (
        isinstance(declared, Array) and (declared.rows or 1, declared.columns or 1) == sizes
    )
    found = sorts[symbol.name] if is_declared else type_of_shape(symbol)
    if declared not in (None, found):
        raise InputError(f"{symbol.name} is declared as both {declared} and {found}")
    return found


def head_of(applied: Any) -> tuple[str, dict[str, bool]]:
    """The name of a sequence or function, and what SymPy assumes of its values."""
    if isinstance(applied, AppliedUndef):
        return applied.func.name, dict(applied.func._kwargs)
    if not isinstance(applied.base, sympy.IndexedBase) or applied.base.shape is not None:
        raise InputError(f"{applied.base} has a shape, which a sequence has not; use MatrixSymbol")
    return applied.base.name, dict(applied.base.assumptions0)


def type_of_head(applied: Any, sorts: Sorts) -> Type:
    label, assumed = head_of(applied)
    if isinstance(sorts.get(label), Fn) and not assumed.get("integer"):
        return sorts[label]
    gives = Sort.INTEGER if assumed.get("integer") else Sort.REAL
    if isinstance(applied, sympy.Indexed):
        return Fn((Sort.INTEGER,) * applied.rank, gives)
    return declarable(Fn(tuple(map(_type_of_point, applied.args)), gives))


def _type_of_point(point: Any) -> Type:
    if point.is_Matrix:
        return type_of_shape(point)
    return Sort.OUTCOME if getattr(point, "sort", None) is Sort.OUTCOME else Sort.REAL


def parts_of(objects: Iterable[Any]) -> list[Any]:
    """Each once. A definition may be shared many times over."""
    seen: dict[Any, None] = {}
    waiting = [item for item in objects if isinstance(item, sympy.Basic)]
    for part in waiting:
        if part not in seen:
            seen[part] = None
            waiting += part.args
    return list(seen)


def free_symbols(objects: Iterable[Any]) -> frozenset[Any]:
    """SymPy's own method evaluates the body of a sum, which may lose a symbol, or raise."""
    return frozenset().union(*(_free(node) for node in objects if isinstance(node, sympy.Basic)))


@lru_cache(maxsize=1 << 14)
def _free(node: Any) -> frozenset[Any]:
    if isinstance(node, NAMES):
        return frozenset({node})
    if isinstance(node, sympy.IndexedBase):
        return frozenset()
    body, variables, outside = _scopes(node)
    return (free_symbols(body) - set(variables)) | free_symbols(outside)


def _scopes(node: Any) -> tuple[Sequence[Any], Sequence[Any], Sequence[Any]]:
    """What it binds in, its variables, and its other parts."""
    if isinstance(node, sympy.Sum | sympy.Product | sympy.Integral):
        *inner, (variable, *ends) = node.limits
        body = sympy.Basic.__new__(node.func, node.function, *inner) if inner else node.function
        return [body], [variable], ends
    if isinstance(node, sympy.Lambda):
        return [node.expr], node.variables, ()
    if isinstance(node, sympy.Subs):
        return [node.expr], node.variables, node.point
    if isinstance(node, sympy.Limit):
        return node.args[:1], node.args[1:2], node.args[2:3]
    if isinstance(node, Exists | Forall | Root):
        return [node.body], [node.variable], node.args[2:]
    return (), (), node.args


def applications(parts: Iterable[Any]) -> list[Any]:
    return [part for part in parts if isinstance(part, sympy.Indexed | AppliedUndef)]


def sizes(parts: Iterable[Any]) -> list[Any]:
    """The symbols that are dimensions, which SymPy does not count as free."""
    matrices = (part for part in parts if isinstance(part, sympy.MatrixExpr))
    return [size for matrix in matrices for size in matrix.shape if isinstance(size, sympy.Symbol)]


def declarations(objects: Sequence[Any], sorts: Sorts) -> list[tuple[str, Type]]:
    parts = parts_of(objects)
    free = free_symbols(objects)
    found: list[tuple[str, Type]] = [(size.name, Sort.INTEGER) for size in sizes(parts)]
    matrices = (part for part in parts if isinstance(part, sympy.MatrixSymbol) and part in free)
    found += [(matrix.name, type_of_matrix(matrix, sorts)) for matrix in matrices]
    found += [(head_of(part)[0], type_of_head(part, sorts)) for part in applications(parts)]
    holding = [part for part in parts if isinstance(part, Held)]
    found += [(part.word, part.declared) for part in holding if part.declared is not None]
    known = {**sorts, **dict(found)}
    named = (p.operands[0].name for p in holding if p.declared is None and p.word == NAMED)
    found += [(label, known.get(label, Fn((Sort.REAL,), Sort.REAL))) for label in named]
    return found
