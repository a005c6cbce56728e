"""From terms to unevaluated SymPy objects, in symbols that carry no assumptions."""

from typing import Any

import sympy

from numerics.sorts import NUMBERS
from numerics.terms import POWERS, Op, Term, bound_name
from theory.readers.from_sympy import FUNCTIONS
from theory.readers.sympy_extras import Exists, Forall, Root
from theory.readers.sympy_learning import construct, declare

_CLASSES = {op: cls for cls, op in FUNCTIONS.items()} | {Op.ADD: sympy.Add, Op.MUL: sympy.Mul}
_SIDES = {-1: "-", 0: "+-", 1: "+"}


def to_sympy(term: Term) -> Any:
    op = term.op
    if op is Op.NAMED:
        return to_sympy(term.args[0])
    if op is Op.FUNCTION:
        variable = bound_name(term)
        return sympy.Lambda(to_sympy(variable), to_sympy(term(variable)))
    if op in (Op.SYMBOL, Op.DEFINED):
        return construct(term.value or "defined")(*map(to_sympy, term.args))
    if term.args and term.args[0].op is Op.FUNCTION:
        return _binder(term)
    args = [to_sympy(arg) for arg in term.args]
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


def _binder(term: Term) -> Any:
    fn, *rest = term.args
    variable = rest[0] if term.op is Op.DIFF else bound_name(fn)
    body, x, ends = to_sympy(fn(variable)), to_sympy(variable), [to_sympy(end) for end in rest]
    match term.op:
        case Op.DIFF:
            return sympy.Derivative(body, x)
        case Op.LIMIT:
            return sympy.Limit(body, x, ends[0], _SIDES[term.value])
        case Op.INTEGRAL:
            return sympy.Integral(body, (x, *ends))
        case Op.SUM:
            return sympy.Sum(body, (x, *ends))
        case Op.ROOT:
            return Root(body, x, *ends)
    return (Exists if term.op is Op.EXISTS else Forall)(x, body)
