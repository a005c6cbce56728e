"""From terms to unevaluated SymPy objects.

The symbols carry no assumptions, except that those of a typed term say which are integers.
"""

from typing import Any

import sympy

from numerics.terms.abbreviations import body_at
from numerics.terms.sorts import NUMBERS
from numerics.terms.tree import POWERS, Op, Term
from theory.symbolic.from_sympy import FUNCTIONS
from theory.symbolic.sympy_extras import Exists, Forall, Root
from theory.symbolic.sympy_learning import construct, declare
from theory.symbolic.typed_writing import Write, spelt_apart, variable_of, write_typed

_CLASSES = {op: cls for cls, op in FUNCTIONS.items()} | {Op.ADD: sympy.Add, Op.MUL: sympy.Mul}
_SIDES = {-1: "-", 0: "+-", 1: "+"}


def to_sympy(term: Term) -> Any:
    return _typed(spelt_apart(term)) if term.is_typed else _of_numbers(term)


def _typed(term: Term) -> Any:
    written = write_typed(term, _typed)
    return _written(term, _typed) if written is None else written


def _of_numbers(term: Term) -> Any:
    return _written(term, _of_numbers)


def _written(term: Term, write: Write) -> Any:
    op = term.op
    if op is Op.NAMED:
        return write(term.args[0])
    if op is Op.FUNCTION:
        variable = variable_of(term)
        return sympy.Lambda(write(variable), write(body_at(term, variable)))
    if op in (Op.SYMBOL, Op.DEFINED):
        return construct(term.value or "defined")(*map(write, term.args))
    if term.args and term.args[0].op is Op.FUNCTION:
        return _binder(term, write)
    args = [write(arg) for arg in term.args]
    if op in _CLASSES:
        return _CLASSES[op](*args, evaluate=False)
    if op in POWERS:
        return sympy.Pow(*args, evaluate=False)
    match op:
        case Op.NUMBER:
            return sympy.Rational(int(term.value.p), int(term.value.q))
        case Op.NAME:
            return (
                sympy.Symbol(term.label)
                if term.sort in NUMBERS
                else declare(term.label, str(term.sort))
            )
        case Op.NEG:
            return -args[0] if args[0].is_Number else sympy.Mul(-1, args[0], evaluate=False)
        case Op.DIV:
            return sympy.Mul(args[0], sympy.Pow(args[1], -1, evaluate=False), evaluate=False)
        case Op.SQRT:
            return sympy.sqrt(args[0], evaluate=False)
    return {Op.PI: sympy.pi, Op.INFINITY: sympy.oo}[op]


def _binder(term: Term, write: Write) -> Any:
    fn, *rest = term.args
    at_a_name = term.op is Op.DIFF and rest[0].op is Op.NAME and rest[0] not in fn.names
    variable = rest[0] if at_a_name and rest[0].sort is fn.value else variable_of(fn)
    body, x, ends = write(body_at(fn, variable)), write(variable), [write(end) for end in rest]
    match term.op:
        case Op.DIFF:
            slope = sympy.Derivative(body, x)
            return slope if variable == rest[0] else sympy.Subs(slope, x, ends[0])
        case Op.LIMIT:
            return sympy.Limit(body, x, ends[0], _SIDES[term.value])
        case Op.INTEGRAL:
            return sympy.Integral(body, (x, *ends))
        case Op.SUM:
            return sympy.Sum(body, (x, *ends))
        case Op.ROOT:
            return Root(body, x, *ends)
    return (Exists if term.op is Op.EXISTS else Forall)(x, body)
