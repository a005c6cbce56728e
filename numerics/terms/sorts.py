"""The types of terms, and the signatures of the symbols that speak about a learning problem.

A problem is a set Z of points (x, y), a probability measure ρ on it, and a bounded positive
semidefinite kernel K. A claim that uses these symbols is about every problem.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from enum import StrEnum
from typing import Any, NamedTuple, Self

from numerics.terms.errors import InputError


class Sort(StrEnum):
    """The values are the words that users declare, so they must outlive a renaming."""

    REAL = "real"
    INTEGER = "integer"
    TRUTH = "truth"
    FUNCTION = "function"  # a body that binds one variable
    OUTCOME = "outcome"  # of the one probability space, on which every mean is granted to exist

    POINT = "point"  # of Z
    MEASURE = "measure"  # a probability measure on Z
    SAMPLE = "sample"  # a list of points, as the measure that gives each the same weight
    VARIABLE = "variable"  # a bounded measurable function on Z
    VECTOR = "vector"  # a member of the kernel's Hilbert space, and so a variable
    OPERATOR = "operator"  # a bounded linear map of variables
    TENSOR = "tensor"  # a Hilbert–Schmidt operator on vectors

    # Names of these sorts stand for functions, which may lack a value in places.
    CURVE = "curve"
    EVENT = "event"
    RANDOM_VECTOR = "random_vector"
    RANDOM_TENSOR = "random_tensor"


Dimension = int | str  # a positive literal, or the label of an integer name
_COMPOUNDS: dict[object, Any] = {}


class _Compound:
    """Equal types are one object, as equal sorts are."""

    __slots__ = ("__hash__", "_parts")

    _parts: tuple[Any, ...]
    __hash__: Callable[[], int]  # a slot, which spares each look-up a call into Python

    def __new__(cls, *parts: Any) -> Self:
        if (cls, parts) not in _COMPOUNDS:
            compound = object.__new__(cls)
            compound._parts = parts
            # Not by an address, so that sets of names are in the same order on each run.
            compound.__hash__ = hash(tuple([part or 0 for part in parts])).__index__
            _COMPOUNDS.setdefault((cls, parts), compound)
        interned: Self = _COMPOUNDS[cls, parts]
        return interned

    def __reduce__(self) -> tuple[type[Self], tuple[Any, ...]]:
        return type(self), self._parts


class Array(_Compound):
    """A real matrix. A column has None for its `columns`, and a row for its `rows`."""

    def __init__(self, rows: Dimension | None, columns: Dimension | None = None, /) -> None:
        self.rows, self.columns = rows, columns

    def __new__(cls, rows: Dimension | None, columns: Dimension | None = None, /) -> Self:
        for size in (columns,) if rows is None else (rows,) if columns is None else (rows, columns):
            if not (type(size) is str or (type(size) is int and size > 0)):
                raise IllSorted("a dimension is a name, or a positive integer")
        return super().__new__(cls, rows, columns)

    @property
    def dimensions(self) -> tuple[Dimension, ...]:
        return tuple(size for size in (self.rows, self.columns) if size is not None)

    @property
    def is_column(self) -> bool:
        return self.columns is None

    @property
    def is_square(self) -> bool:
        return self.rows == self.columns

    def is_like(self, other: Array) -> bool:
        """Both are columns, rows or matrices."""
        return (self.rows is None, self.is_column) == (other.rows is None, other.is_column)

    @property
    def kind(self) -> str:
        return "column" if self.is_column else "row" if self.rows is None else "matrix"

    def __repr__(self) -> str:
        return f"{self.kind}({', '.join(map(str, self.dimensions))})"


class Fn(_Compound):
    """A function with a value everywhere, such as a sequence, a random variable or an event."""

    def __init__(self, takes: tuple[Type, ...], gives: Type, /) -> None:
        self.takes, self.gives = takes, gives

    def __repr__(self) -> str:
        return f"{' * '.join(map(str, self.takes))} -> {self.gives}"


class Tuple(_Compound):
    def __init__(self, members: tuple[Type, ...], /) -> None:
        self.members = members

    def __repr__(self) -> str:
        return f"({', '.join(map(str, self.members))})"


Type = Sort | Array | Fn | Tuple


def is_typed(sort: object) -> bool:
    return sort is Sort.OUTCOME or isinstance(sort, _Compound)


def dimensions_in(sort: Type) -> tuple[Dimension, ...]:
    if isinstance(sort, Fn):
        return tuple(size for part in (*sort.takes, sort.gives) for size in dimensions_in(part))
    return sort.dimensions if isinstance(sort, Array) else ()


def with_dimensions(sort: Type, sizes: Mapping[Dimension, Dimension]) -> Type:
    if isinstance(sort, Fn):
        takes = tuple(with_dimensions(part, sizes) for part in sort.takes)
        return Fn(takes, with_dimensions(sort.gives, sizes))
    if isinstance(sort, Array):
        return Array(*(size and sizes.get(size, size) for size in (sort.rows, sort.columns)))
    return sort


NUMBERS: frozenset[Type] = frozenset({Sort.REAL, Sort.INTEGER})
LINEAR: frozenset[Type] = frozenset({Sort.VARIABLE, Sort.VECTOR, Sort.OPERATOR, Sort.TENSOR})
# What a function's name is applied to, and what it gives.
FUNCTION_SORTS: dict[Type, tuple[Sort, Sort]] = {
    Sort.CURVE: (Sort.REAL, Sort.REAL),
    Sort.EVENT: (Sort.SAMPLE, Sort.TRUTH),
    Sort.RANDOM_VECTOR: (Sort.POINT, Sort.VECTOR),
    Sort.RANDOM_TENSOR: (Sort.POINT, Sort.TENSOR),
}
DECLARABLE = tuple(sort for sort in Sort if sort not in (Sort.TRUTH, Sort.FUNCTION))
LEARNING: frozenset[Type] = frozenset(DECLARABLE) - NUMBERS - {Sort.OUTCOME}
_WIDER: dict[Type, Sort] = {
    Sort.INTEGER: Sort.REAL,
    Sort.SAMPLE: Sort.MEASURE,
    Sort.VECTOR: Sort.VARIABLE,
}


class IllSorted(InputError):
    """No such term can be built."""


def named_sort(word: object) -> Sort:
    if word not in DECLARABLE:
        raise InputError(f"{word!r} is not a sort; the sorts are {', '.join(DECLARABLE)}")
    return Sort(str(word))


def fits(sort: Type, wanted: Type) -> bool:
    return sort is wanted or _WIDER.get(sort) is wanted


class Signature(NamedTuple):
    """With `binds`, the first argument is a function of that sort of variable."""

    result: Sort
    takes: tuple[Type, ...] = ()
    binds: Sort | None = None


_R, _P, _M, _F, _V = Sort.REAL, Sort.POINT, Sort.MEASURE, Sort.VARIABLE, Sort.VECTOR
# The first signature that fits gives the sort. docs/language.md says what each symbol means.
SYMBOLS: dict[str, list[Signature]] = {
    "rho": [Signature(_M)],
    "Y": [Signature(_F)],
    "f_rho": [Signature(_F)],
    "Id": [Signature(Sort.OPERATOR)],
    "size": [Signature(Sort.INTEGER, (Sort.SAMPLE,))],
    "at": [Signature(_R, (_F, _P))],
    "kernel": [Signature(_R, (_P, _P))],
    "section": [Signature(_V, (_P,))],
    "ridge": [Signature(_V, (_R, _M))],
    "L": [Signature(Sort.OPERATOR, (_M,))],
    "inverse": [Signature(Sort.OPERATOR, (Sort.OPERATOR,))],
    "outer": [Signature(Sort.TENSOR, (_V,))],
    "apply": [Signature(_V, (Sort.TENSOR, _V)), Signature(_F, (Sort.OPERATOR, _F))],
    "norm": [Signature(_R, (_F, _M))],
    "inner": [Signature(_R, (_F, _F, _M))],
    "norm_K": [Signature(_R, (_V,))],
    "inner_K": [Signature(_R, (_V, _V))],
    "norm_HS": [Signature(_R, (Sort.TENSOR,))],
    "operator_norm": [Signature(_R, (Sort.OPERATOR, _M))],
    "covering": [Signature(Sort.INTEGER, (_R, _R))],
    "deviation": [Signature(_R, (_R, _M))],
    "same": [Signature(Sort.TRUTH, (_F, _F))],
    "mean": [Signature(sort, (sort, _M), _P) for sort in (_R, _V, Sort.TENSOR)],
    "sup": [Signature(_R, (_R, _M), _P)],
    "spectral_sum": [Signature(_R, (_R, _F, _M), _R)],
    "probability": [Signature(_R, (Sort.TRUTH, _R), Sort.SAMPLE)],
    "expectation": [Signature(_R, (_R, _R), Sort.SAMPLE)],
    "call": [Signature(gives, (sort, takes)) for sort, (takes, gives) in FUNCTION_SORTS.items()],
}


def symbol_sort(symbol: str, sorts: list[Type], binds: Type | None) -> Sort:
    for signature in SYMBOLS[symbol]:
        if signature.binds is binds and len(sorts) == len(signature.takes):
            if all(map(fits, sorts, signature.takes)):
                return signature.result
    wanted = " or ".join(
        f"({', '.join(map(str, signature.takes))})" for signature in SYMBOLS[symbol]
    )
    raise IllSorted(f"{symbol} takes {wanted}, not ({', '.join(map(str, sorts))})")


def sum_sort(sorts: list[Type]) -> Type:
    for candidate in (Sort.VECTOR, Sort.VARIABLE, Sort.OPERATOR, Sort.TENSOR):
        if all(fits(sort, candidate) for sort in sorts):
            return candidate
    raise IllSorted(f"cannot add or negate ({', '.join(map(str, sorts))})")


def product_sort(sorts: list[Type]) -> Type:
    """Numbers scale anything linear, and variables multiply point by point."""
    rest = [sort for sort in sorts if sort not in NUMBERS]
    if len(rest) == 1 and rest[0] in LINEAR:
        return rest[0]
    if all(fits(sort, Sort.VARIABLE) for sort in rest):
        return Sort.VARIABLE
    raise IllSorted(
        f"cannot multiply ({', '.join(map(str, sorts))}); write apply(A, f) for an operator"
    )
