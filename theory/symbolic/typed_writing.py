"""From typed terms to SymPy's own classes where it has them, and otherwise to our words."""

from collections.abc import Callable
from typing import Any

import sympy
from sympy.matrices.expressions.matexpr import MatrixElement

from numerics.terms.abbreviations import ABBREVIATIONS, Parameter, body_at, is_standard
from numerics.terms.outcomes import UNWRITTEN, members, without_outcome, written
from numerics.terms.plain_text import applied_name
from numerics.terms.sorts import NUMBERS, Array, Fn
from numerics.terms.tree import (
    FALSE,
    ONE,
    TRUE,
    Op,
    Sort,
    Term,
    bound_name,
    dimension,
    dimension_names,
    names_and_dimensions,
)
from theory.kernel.meaning import is_total
from theory.symbolic.objects import Shaped, function_name, held, shape_of
from theory.symbolic.typed_reading import OF_A_MATRIX

Write = Callable[[Term], Any]

_CLASSES = {op: cls for cls, op in OF_A_MATRIX.items()}
_WORDS = (Op.TABLE, Op.NORM, Op.OPERATOR_NORM, Op.SEMIDEFINITE, Op.DEFINITE)


def variable_of(fn: Term) -> Term:
    return bound_name(fn, (size.label for size in dimension_names(fn)))


def spelt_apart(term: Term) -> Term:
    """No variable is spelt like a free name of another type, whose declaration it would take."""
    free = names_and_dimensions(term)

    def visit(part: Term) -> Term:
        args = tuple(map(visit, part.args))
        if part.op is not Op.FUNCTION:
            return part.with_args(args)
        variable = bound_name(part, (x.label for x in free if x.sort is not part.value))
        return Term(part.op, args, part.value, variable.label)

    return visit(term)


def write_typed(term: Term, write: Write) -> Any:
    """None if the term is written as it would be in a claim about numbers."""
    op, args, sort = term.op, term.args, term.sort
    if is_standard(term):
        shown = zip(ABBREVIATIONS[term.value].parameters, args[1:], strict=True)
        return held(term.value, sort, *(_argument(kind, arg, write) for kind, arg in shown))
    if op in (Op.NAMED, Op.FUNCTION):
        return None
    if args and args[0].op is Op.FUNCTION:
        return _binder(term, write)
    if op in _WORDS:
        return held(op, sort, *map(write, args))
    if op in _CLASSES:
        return _CLASSES[op](write(args[0]))
    match op:
        case Op.NAME if isinstance(sort, Fn):
            return function_name(term.label, sort)
        case Op.NAME if sort is Sort.INTEGER:
            return sympy.Symbol(term.label, integer=True)
        case Op.APPLY:
            return _applied(args[0], list(map(write, written(term)[1:])))
        case Op.TUPLE:
            return sympy.Tuple(*(write(arg) for arg in args if arg != TRUE))
        case Op.CASES:
            return _cases(term, *map(write, args))
        case Op.ENTRY:
            return _entry(term, write)
        case Op.EQUAL:
            return sympy.Eq(*map(write, args), evaluate=False)
        case Op.MATMUL if sort in NUMBERS:
            return sympy.Trace(sympy.MatMul(*map(write, args)))
        case Op.AND | Op.OR if term in (TRUE, FALSE):
            return (sympy.Eq if term == TRUE else sympy.Ne)(0, 0, evaluate=False)
        case Op.AND | Op.OR if not is_total(term):  # SymPy would sort a guard after what it guards
            return held(op, sort, *map(write, args))
    return _array(term, sort, write) if isinstance(sort, Array) else None


def _array(term: Term, sort: Array, write: Write) -> Any:
    shape, args = shape_of(sort), list(map(write, term.args))
    match term.op:
        case Op.NAME:
            return sympy.MatrixSymbol(term.label, *shape)
        case Op.ARRAY:
            return sympy.ImmutableMatrix(*shape, args)
        case Op.ZEROS:
            return sympy.ZeroMatrix(*shape)
        case Op.IDENTITY:
            return sympy.Identity(shape[0])
        case Op.FIT:
            return held(Op.FIT, sort, *args, *(write(dimension(n)) for n in sort.dimensions))
        case Op.ADD:
            return sympy.MatAdd(*args)
        case Op.NEG:
            return sympy.MatMul(-1, *args)
        case Op.DIV:
            return sympy.MatMul(sympy.Pow(args[1], -1, evaluate=False), args[0])
    return sympy.MatMul(*args)


def _applied(f: Term, points: list[Any]) -> Any:
    sort = f.sort
    assert isinstance(sort, Fn)
    if sort is Fn((Sort.INTEGER,) * len(points), Sort.REAL):
        return sympy.Indexed(sympy.IndexedBase(sympy.Symbol(f.label)), *points)
    if sort is Fn((Sort.REAL,) * len(points), Sort.REAL):
        return sympy.Function(f.label)(*points)
    return function_name(f.label, sort)(*points)


def _cases(term: Term, condition: Any, value: Any, otherwise: Any) -> Any:
    if isinstance(term.sort, Array) or condition.has(sympy.Piecewise):  # which SymPy would fold
        return held(Op.CASES, term.sort, condition, value, otherwise)
    return sympy.Piecewise((value, condition), (otherwise, True), evaluate=False)


def _entry(term: Term, write: Write) -> Any:
    array, *indices = term.args
    if any(
        not index.names and not (index.op is Op.NUMBER and index.value > 0) for index in indices
    ):
        return held(Op.ENTRY, term.sort, *map(write, term.args))  # SymPy may count from the end
    places = [
        write(index) - 1 if index.op is Op.NUMBER else write(index - ONE) for index in indices
    ]
    if not places[1:]:
        places.insert(isinstance(array.sort, Array) and array.sort.is_column, sympy.S.Zero)
    # Its constructor would pick the entry of a literal, and refuse an index that is out of range.
    return sympy.Expr.__new__(MatrixElement, write(array), *places)


def _argument(kind: Parameter, arg: Term, write: Write) -> Any:
    return _random(arg, write) if kind is Parameter.RANDOM else write(arg)


def _random(quantity: Term, write: Write) -> Any:
    body = without_outcome(quantity)
    return write(quantity if body is None else body)


def _binder(term: Term, write: Write) -> Any:
    op, sort, (fn, *rest) = term.op, term.sort, term.args
    match op:
        case Op.MEAN:
            return held(op, sort, _random(fn, write))
        case Op.FORALL if (body := without_outcome(fn)) is not None:
            return held("surely", sort, write(body))
        case Op.CONDITIONAL | Op.INDEPENDENT:
            value = held(op, sort, *(_random(member, write) for member in members(fn)))
            return value(write(rest[0])) if rest and rest[0] != UNWRITTEN else value
        case Op.GRADIENT:
            f = applied_name(fn)
            return held(op, sort, write(fn if f is None else f), write(rest[0]))
        case Op.MAXIMUM | Op.SUPREMUM:
            return held(op, sort, *map(write, term.args))
        case Op.SUM | Op.PRODUCT | Op.INTEGRAL:
            k = variable_of(fn)
            kind = {Op.SUM: sympy.Sum, Op.PRODUCT: sympy.Product, Op.INTEGRAL: sympy.Integral}[op]
            # Their constructors would fold a Piecewise, and with it the domain of its condition.
            value = sympy.Expr.__new__(
                kind, write(body_at(fn, k)), sympy.Tuple(*map(write, (k, *rest)))
            )
            value.is_commutative = True
            return Shaped(value, *shape_of(sort)) if isinstance(sort, Array) else value
    return None
