"""The constructs of a claim that SymPy lacks."""

from typing import Any

import sympy
from sympy.core.symbol import Str
from sympy.logic.boolalg import Boolean

from theory.symbolic.objects import exact


class _Binds:
    """Keeps SymPy's substitution away from `variable`, which is bound in `body`."""

    args: tuple[Any, ...]
    func: Any
    body: Any
    variable: Any

    @property
    def _outside(self) -> tuple[Any, ...]:
        return self.args[2:]

    @property
    def bound_symbols(self) -> list[Any]:
        return [self.variable]

    @property
    def free_symbols(self) -> set[Any]:
        inside: set[Any] = self.body.free_symbols - {self.variable}
        return inside.union(*(arg.free_symbols for arg in self._outside))

    def _eval_subs(self, old: Any, new: Any) -> Any:
        inside = self.args[:2]
        if self.variable not in old.free_symbols:
            if self.variable in new.free_symbols:
                renaming = {self.variable: self.variable.as_dummy()}
                inside = tuple(arg.xreplace(renaming) for arg in inside)
            inside = tuple(arg._subs(old, new) for arg in inside)
        return self.func(*inside, *(arg._subs(old, new) for arg in self._outside))


class Root(_Binds, sympy.Expr):
    """`Root(f, x, lo, hi)`: the zero of f strictly between lo and hi, if there is exactly one."""

    is_commutative = True

    def __new__(cls, f: Any, x: Any, lo: Any, hi: Any) -> Any:
        return sympy.Expr.__new__(cls, *exact(f, x, lo, hi))

    body = property(lambda self: self.args[0])
    variable = property(lambda self: self.args[1])


class _Quantifier(_Binds, Boolean):
    def __new__(cls, x: Any, statement: Any) -> Any:
        return Boolean.__new__(cls, *exact(x, statement))

    variable = property(lambda self: self.args[0])
    body = property(lambda self: self.args[1])


class Exists(_Quantifier):
    """`Exists(x, P)`: P has a value and is true for some x."""


class Forall(_Quantifier):
    """`Forall(x, P)`: P has a value and is true for every x."""


class Named(sympy.Expr):
    """`Named(label, definition, *arguments)` is its definition, printed as label(arguments)."""

    is_commutative = True

    def __new__(cls, label: Any, definition: Any, *arguments: Any) -> Any:
        return sympy.Expr.__new__(cls, Str(str(label)), *exact(definition, *arguments))

    def doit(self, **hints: Any) -> Any:
        return self.args[1].doit(**hints)
