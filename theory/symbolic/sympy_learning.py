"""The symbols of a learning problem as SymPy objects. They hold their arguments and do nothing."""

from functools import cache
from typing import Any, ClassVar

import sympy
from sympy.logic.boolalg import Boolean

from numerics.terms.sorts import FUNCTION_SORTS, NUMBERS, Sort, named_sort


class Construct(sympy.Expr, Boolean):
    """One of `SYMBOLS`, or `defined`, applied. A binder's first argument is a `Lambda`."""

    label: ClassVar[str]
    is_commutative = True

    def __new__(cls, *args: Any) -> Any:
        return sympy.Expr.__new__(cls, *(sympy.sympify(arg, strict=True) for arg in args))

    def __call__(self, point: Any) -> Any:
        return construct("at")(self, point)


class SortedSymbol(sympy.Symbol):
    sort: ClassVar[Sort]

    def __call__(self, argument: Any) -> Any:
        return construct("call" if self.sort in FUNCTION_SORTS else "at")(self, argument)


@cache
def construct(label: str) -> Any:
    return type(label, (Construct,), {"label": label})


@cache
def _symbol_class(sort: Sort) -> Any:
    return type(f"{sort.title()}Symbol", (SortedSymbol,), {"sort": sort})


def declare(names: str, sort: str) -> Any:
    """Like SymPy's `symbols`, for names of a sort such as "vector" or "sample"."""
    kind = named_sort(sort)
    if kind in NUMBERS:
        return sympy.symbols(names, **({"integer": True} if kind is Sort.INTEGER else {}))
    return sympy.symbols(names, cls=_symbol_class(kind))


def _binder(label: str) -> Any:
    """It takes its arguments as in the plain syntax: the body, the variable, and the rest."""
    return lambda body, x, *rest: construct(label)(sympy.Lambda(x, body), *rest)


rho, Y, f_rho, Id = (construct(label)() for label in ("rho", "Y", "f_rho", "Id"))
size, kernel, section, ridge = map(construct, ("size", "kernel", "section", "ridge"))
L, inverse, outer, apply = map(construct, ("L", "inverse", "outer", "apply"))
norm, inner, norm_K, inner_K = map(construct, ("norm", "inner", "norm_K", "inner_K"))
norm_HS, operator_norm = map(construct, ("norm_HS", "operator_norm"))
covering, deviation, defined = map(construct, ("covering", "deviation", "defined"))
mean, sup, spectral_sum = map(_binder, ("mean", "sup", "spectral_sum"))
probability, expectation = map(_binder, ("probability", "expectation"))
