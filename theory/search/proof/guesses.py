"""Antiderivatives and partial sums from SymPy. The kernel checks them, so they are only guesses."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from inspect import CO_GENERATOR
from types import FrameType
from typing import Any

import sympy
from sympy.core.cache import clear_cache
from sympy.core.random import seed
from sympy.polys.polyerrors import BasePolynomialError

from numerics.terms import work
from numerics.terms.errors import InputError
from numerics.terms.tree import Sort, Term, free_names, substitute
from theory.kernel.algebra import Algebra
from theory.kernel.polynomials import NEGATIVE, NONZERO, NULL, POSITIVE
from theory.symbolic.from_sympy import read_sympy
from theory.symbolic.to_sympy import to_sympy

_MOST_CALLS = 900_000
_ASSUMPTIONS = {
    POSITIVE: "positive",
    NEGATIVE: "negative",
    POSITIVE | NULL: "nonnegative",
    NEGATIVE | NULL: "nonpositive",
    NONZERO: "nonzero",
}
_SPELT_OUT = {
    sympy.asinh: lambda u: sympy.log(u + sympy.sqrt(u**2 + 1)),
    sympy.acosh: lambda u: sympy.log(u + sympy.sqrt(u**2 - 1)),
    sympy.atanh: lambda u: (sympy.log(1 + u) - sympy.log(1 - u)) / 2,
    sympy.sec: lambda u: 1 / sympy.cos(u),
    sympy.csc: lambda u: 1 / sympy.sin(u),
    sympy.cot: lambda u: sympy.cos(u) / sympy.sin(u),
    sympy.erfc: lambda u: 1 - sympy.erf(u),
}
_SYMPY_FAILURES = (NotImplementedError, BasePolynomialError, ArithmeticError, RecursionError)
_SYMPY_FAILURES += (TypeError, ValueError, AttributeError)  # type: ignore[assignment]


class _Exhausted(BaseException):
    """No handler inside SymPy catches it."""


@contextmanager
def guessing() -> Iterator[None]:
    """Give up what is within if SymPy fails, or once it has made too many calls."""
    calls_left, tracer = _MOST_CALLS, sys.gettrace()

    def count(frame: FrameType, *_: object) -> None:
        nonlocal calls_left
        calls_left -= 1
        # A generator may be closing, where an exception is only printed.
        if calls_left < 0 and not frame.f_code.co_flags & CO_GENERATOR:
            raise _Exhausted

    sys.settrace(count)
    try:
        with suppress(_Exhausted, InputError, *_SYMPY_FAILURES):
            yield
    finally:
        sys.settrace(tracer)
        work.GUESSES.count += 1
        if calls_left < 0:
            work.FRUITLESS_CALLS.count += _MOST_CALLS


class Translator:
    """Between terms and SymPy, whose symbols are told the signs that are known."""

    def __init__(self, algebra: Algebra, *terms: Term) -> None:
        self.names = {x.label: x for x in free_names(*terms)}
        self.symbols = {}
        for label, x in self.names.items():
            kind = "integer" if x.sort is Sort.INTEGER else "real"
            assumed = dict.fromkeys((kind, _ASSUMPTIONS.get(algebra.sign(x), kind)), True)
            self.symbols[sympy.Symbol(label)] = sympy.Symbol(label, **assumed)

    def written(self, term: Term) -> Any:
        return to_sympy(term).xreplace(self.symbols).doit()

    def read(self, answer: Any) -> Term:
        """Raises `InputError` if no term says it."""
        for function, meaning in _SPELT_OUT.items():
            answer = answer.replace(function, meaning)
        if answer.has(sympy.Integral, sympy.Sum, sympy.Product):
            raise InputError("it is not in closed form")
        whole = {label: x.sort for label, x in self.names.items() if x.sort is Sort.INTEGER}
        term = read_sympy(answer, whole)
        if any(x.label not in self.names for x in term.names):
            raise InputError("it has a name of SymPy's own")
        return substitute(term, {x: self.names[x.label] for x in term.names})


def _general_case(*pieces: Any) -> Any:
    real = [(value, where) for value, where in pieces if not value.has(sympy.I)] or pieces
    return next((value for value, where in real if not isinstance(where, sympy.Eq)), real[0][0])


_answers: dict[object, Any] = {}
_MOST_ANSWERS = 256


def _forget() -> None:
    _answers.clear()
    clear_cache()
    seed(0)  # it asks about assumptions in a random order


seed(0)
work.FORGETTERS.append(_forget)


def _guess(
    operation: Callable[[Any, Any], Any], algebra: Algebra, term: Term, x: Term
) -> Term | None:
    """Each stage of a search asks again, so the answers are kept."""
    translator = Translator(algebra, term, x)
    with guessing():
        symbol = translator.written(x)
        variable = sympy.Symbol("$", **symbol.assumptions0)
        key = operation, translator.written(term).xreplace({symbol: variable}), variable
        if len(_answers) > _MOST_ANSWERS:
            _answers.clear()
        if key not in _answers:
            _answers[key] = None
            _answers[key] = operation(*key[1:]).replace(sympy.Piecewise, _general_case)
        if _answers[key] is not None:
            return translator.read(_answers[key].xreplace({variable: symbol}))
    return None


def _by_algorithms(f: Any, x: Any) -> Any:
    primitive = sympy.integrate(f, x, meijerg=False, manual=False, conds="none")
    return primitive.replace(sympy.floor, lambda _: 0)  # it only joins the pieces


def _by_rules(f: Any, x: Any) -> Any:
    return sympy.integrate(f, x, manual=True, conds="none")


def sympy_primitive(
    algebra: Algebra, term: Term, x: Term, *, by_rules: bool = False
) -> Term | None:
    """By the algorithms, or by the rules of a first course."""
    return _guess(_by_rules if by_rules else _by_algorithms, algebra, term, x)


def _with_factored_radicands(f: Any, x: Any) -> Any:
    def factored(radical: Any) -> Any:
        base = sympy.expand_trig(radical.base)
        forms = [base]
        for wave in base.atoms(sympy.sin, sympy.cos):
            other = (sympy.cos if wave.func is sympy.sin else sympy.sin)(*wave.args)
            forms.append(base.subs(wave**2, 1 - other**2))
        return min(map(sympy.factor, forms), key=sympy.count_ops) ** radical.exp

    return f.replace(lambda e: e.is_Pow and not e.exp.is_integer and e.base.has(x), factored)


def sympy_without_squares(algebra: Algebra, term: Term, x: Term) -> Term | None:
    """With the squares taken out of its roots."""
    return _guess(_with_factored_radicands, algebra, term, x)


def _tidied(f: Any, x: Any) -> Any:
    plain = sympy.expand_log(sympy.expand_trig(f) if f.has(sympy.atan) else f)
    if plain.has(sympy.log):
        plain = plain.rewrite(sympy.sinh, sympy.cosh, sympy.tanh, sympy.exp)
    return sympy.factor(_with_factored_radicands(plain, x))


def sympy_tidied(algebra: Algebra, term: Term, x: Term) -> Term | None:
    """Factored, with functions cancelled against their inverses."""
    return _guess(_tidied, algebra, term, x)


def _partial_sum(f: Any, n: Any) -> Any:
    index = sympy.Dummy(integer=True)
    return sympy.summation(f.subs(n, index), (index, 1, n))


def sympy_partial_sum(algebra: Algebra, term: Term, k: Term) -> Term | None:
    return _guess(_partial_sum, algebra, term, k)
