"""What SymPy lacks for arrays, functions and random quantities.

These objects hold their arguments and do nothing, so that SymPy cannot simplify a domain away.
"""

from typing import Any

import sympy
from sympy.core.symbol import Str
from sympy.logic.boolalg import Boolean
from sympy.matrices.expressions.matexpr import MatrixElement

from numerics.terms.plain_text import type_text
from numerics.terms.sorts import Array, Dimension, Fn, Sort, Type
from theory.plain.declarations import read_type


class Held:
    """A word of the plain syntax, or a declared function, at some operands."""

    args: tuple[Any, ...]
    func: Any

    @property
    def word(self) -> str:
        return str(self.args[0].name)

    @property
    def declared(self) -> Type | None:
        """The type of the function. A word has none."""
        return read_type(self.args[1].name) if self.args[1].name else None

    @property
    def operands(self) -> tuple[Any, ...]:
        return self.args[2:]

    def __call__(self, *points: Any) -> Any:
        if self.declared is None:
            return self.func(Str(AT), Str(""), self, *exact(*points))
        return self.func(*self.args, *exact(*points))

    def __getitem__(self, index: Any) -> Any:
        return self(*index) if isinstance(index, tuple) else self(index)

    __iter__ = None  # or else Python would iterate by indexing

    def doit(self, **hints: Any) -> Any:
        return self

    def _sympystr(self, printer: Any) -> str:
        return self._applied(self.word, printer)

    def _latex(self, printer: Any) -> str:
        word = self.word.replace("_", r"\_")
        head = printer._print(sympy.Symbol(self.word)) if self.declared else rf"\mathrm{{{word}}}"
        return self._applied(head, printer)

    def _applied(self, head: str, printer: Any) -> str:
        return f"{head}({', '.join(map(printer._print, self.operands))})" if self.operands else head


class HeldNumber(Held, sympy.Expr):
    is_commutative = True


class Condition(Held, Boolean):
    pass


class Shaped(sympy.MatrixExpr):
    """`Shaped(value, rows, columns)`: a value that is a matrix, though SymPy cannot see it."""

    shape = property(lambda self: self.args[1:])

    def __call__(self, *points: Any) -> Any:
        return Shaped(self.args[0](*points), *self.shape)

    def doit(self, **hints: Any) -> Any:
        return self

    def _entry(self, i: Any, j: Any, **hints: Any) -> Any:
        return MatrixElement(self, i, j)

    def _sympystr(self, printer: Any) -> str:
        return str(printer._print(self.args[0]))

    _latex = _sympystr


AT = "at"  # a conditional mean at a written outcome
NAMED = "function"  # a function that is known only by its name, the one operand


def exact(*args: Any) -> list[Any]:
    return [sympy.sympify(arg, strict=True) for arg in args]


def size_of(size: Dimension | None) -> Any:
    return sympy.Symbol(size, integer=True) if isinstance(size, str) else sympy.Integer(size or 1)


def shape_of(array: Array) -> tuple[Any, Any]:
    return size_of(array.rows), size_of(array.columns)


def held(word: str, gives: Type, *operands: Any, declared: Fn | None = None) -> Any:
    kind = Condition if gives is Sort.TRUTH else HeldNumber
    value = kind(Str(word), Str(type_text(declared) if declared else ""), *exact(*operands))
    return Shaped(value, *shape_of(gives)) if isinstance(gives, Array) else value


def function_name(label: str, sort: Fn) -> Any:
    return held(label, sort.gives, declared=sort)
