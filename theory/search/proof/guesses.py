"""Antiderivatives and partial sums from SymPy. The kernel checks them, so they are only guesses."""

from collections.abc import Callable
from typing import Any

import sympy

from numerics.terms.errors import InputError
from numerics.terms.tree import Sort, Term, substitute
from theory.symbolic.from_sympy import read_sympy
from theory.symbolic.to_sympy import to_sympy


def _guess(operation: Callable[[Any, Any], Any], term: Term, x: Term) -> Term | None:
    spelt = {name.label: name for name in (*term.names, x)}
    try:
        answer = operation(to_sympy(term).doit(), to_sympy(x))
        general = answer.replace(sympy.Piecewise, _general_case)
        guess = read_sympy(
            general,
            {label: name.sort for label, name in spelt.items() if name.sort is Sort.INTEGER},
        )
    except (InputError, NotImplementedError):
        return None
    if general.has(sympy.Integral, sympy.Sum):
        return None
    return substitute(guess, {name: spelt[name.label] for name in guess.names})


def _general_case(*pieces: Any) -> Any:
    return next(value for value, where in pieces if not isinstance(where, sympy.Eq))


def sympy_primitive(term: Term, x: Term) -> Term | None:
    return _guess(lambda f, t: sympy.integrate(f, t, conds="none"), term, x)


def sympy_partial_sum(term: Term, k: Term) -> Term | None:
    index = sympy.Dummy(integer=True)
    return _guess(lambda f, n: sympy.summation(f.subs(n, index), (index, 1, n)), term, k)
