"""Antiderivatives from SymPy. The kernel differentiates them, so they are only guesses."""

import sympy

from numerics.errors import InputError
from numerics.terms import Term, substitute
from theory.readers.from_sympy import read_sympy
from theory.readers.to_sympy import to_sympy


def sympy_primitive(term: Term, x: Term) -> Term | None:
    try:
        primitive = read_sympy(sympy.integrate(to_sympy(term).doit(), to_sympy(x), conds="none"))
    except (InputError, NotImplementedError):
        return None
    spelt = {name.label: name for name in (*term.names, x)}
    return substitute(primitive, {name: spelt[name.label] for name in primitive.names})
