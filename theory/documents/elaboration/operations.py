"""Elaborating arithmetic, norms, inner products and the other operators that bind nothing."""

import re
from collections.abc import Sequence
from functools import reduce

from numerics import definitions as notions
from numerics.sorts import NUMBERS
from numerics.terms import (
    INFINITY,
    ONE,
    PI,
    ZERO,
    Op,
    Term,
    call,
    infinite_sign,
    is_natural_literal,
    unfold,
)
from theory.documents.elaboration import arrays
from theory.documents.elaboration.arrays import is_array, is_column, is_matrix
from theory.documents.elaboration.context import Context
from theory.documents.elaboration.errors import Declined, Misfit
from theory.documents.elaboration.names import declared
from theory.latex import vocabulary as words
from theory.latex.brackets import outermost
from theory.latex.syntax import Node, Shape
from theory.latex.tokens import written
from theory.readers.plain import read_decimal

_E = call(Op.EXP, ONE)
_FROBENIUS, _OPERATOR = ("F", "Fro", "fro", "HS"), ("op", "2to2")
_NO_VALUE = ONE / ZERO


def literal(context: Context, node: Node) -> Term:
    if node.shape is Shape.NUMBER:
        return read_decimal(node.mark)
    return INFINITY if node.shape is Shape.INFINITY else _E if node.mark == "e" else PI


def group(context: Context, node: Node) -> Term:
    return context.term(node.args[0])


def arithmetic(context: Context, node: Node) -> Term:
    op = node.op or Op.ADD
    if op is Op.POW:
        return _power(context, node)
    args = list(map(context.term, node.args))
    if op in (Op.ADD, Op.NEG) or any(map(infinite_sign, args)):
        return call(op, *arrays.alike(args))
    if op is Op.MUL:
        return _product(node, args)
    if op in (Op.EXP, Op.ABS):
        _check_for_an_imaginary_unit(context, node)
    if op is Op.SQRT and len(args) == 2:
        return _root(*args)
    if any(map(is_matrix, args)) and op in (Op.ABS, Op.SQRT, Op.LOG, Op.EXP):
        raise Misfit(node, f"{node.latex} is not read for a matrix")
    if op in (Op.MAX, Op.MIN):
        _check_for_a_wedge(context, node, args)
        return reduce(lambda a, b: call(op, a, b), args)
    return call(op, *args)


def _check_for_an_imaginary_unit(context: Context, node: Node) -> None:
    parts = list(node.args[-1].walk())
    indices = (token.text for part in parts for token in part.below)
    if "i" not in (*context.bound, *context.symbols.conventions.numbers, *indices):
        factors = (arg for part in parts if part.op is Op.MUL for arg in part.args)
        for unit in (x for x in factors if x.latex in ("i", r"\mathrm{i}")):
            raise Declined(unit, "i may be the imaginary unit")


def _check_for_a_wedge(context: Context, node: Node, args: Sequence[Term]) -> None:
    if any(node.tokens[i].text in words.LATTICE for i in outermost(node.tokens)):
        are_forms = all(re.match(r"(d|\\mathrm\{d\}) ?[\\A-Za-z]", arg.latex) for arg in node.args)
        if are_forms or (not context.custom.is_complete and all(map(context.is_untyped, args))):
            raise Declined(node, "this may be a wedge product")


def _root(radicand: Term, degree: Term) -> Term:
    """An odd root of a negative number is negative."""
    if is_natural_literal(degree) and degree.value.p % 2 and radicand.op is not Op.NUMBER:
        positive, negative = (call(Op.MAX, x, 0) ** (1 / degree) for x in (radicand, -radicand))
        return positive - negative
    return radicand ** (1 / degree)


def _product(node: Node, factors: list[Term]) -> Term:
    """A dot between columns is their inner product. Other signs between arrays are not read."""
    for place, sign in enumerate(node.signs, 1):
        if sign and any(map(is_array, factors[:place])) and any(map(is_array, factors[place:])):
            left, right = arrays.times(factors[:place]), arrays.times(factors[place:])
            if is_array(left) and is_array(right) and sign != r"\cdot":
                raise Declined(node, f"{sign} between arrays is not read")
            if is_column(left) and is_column(right):
                return arrays.inner(left, right)
    return arrays.times(factors)


def _power(context: Context, node: Node) -> Term:
    base, conventions = context.term(node.args[0]), context.symbols.conventions
    letter = node.args[1].args[0] if node.args[1].op is Op.NEG else node.args[1]
    if letter.latex == "T" and "T" not in context.bound:
        is_a_number = conventions.is_number("T") and "T" in context.custom.integers
        if is_array(base) and not (is_matrix(base) and is_a_number and not _is_oblong(base)):
            return base.T if letter is node.args[1] else call(Op.INVERSE, arrays.square(base)).T
        if conventions.settled.get("transpose") and not conventions.is_number("T"):
            raise Misfit(node, "this T may be a power or a transpose")
    exponent = context.number(node.args[1])
    if is_array(base):
        if (power := arrays.power(base, exponent)) is None:
            raise Declined(node, "a matrix is raised only to a small integer")
        return power
    if infinite_sign(base) or infinite_sign(exponent):
        return call(Op.POW, base, exponent)
    if unfold(base) == _E:
        _check_for_an_imaginary_unit(context, node)
        return call(Op.EXP, exponent)
    return base**exponent


def _is_oblong(matrix: Term) -> bool:
    return arrays.square(matrix) is not matrix


def _array(context: Context, node: Node) -> Term:
    """An array, or a number that is known to be one."""
    term = context.term(node)
    if not is_array(term) and (term.sort not in NUMBERS or _may_be_an_array(context, term)):
        raise Misfit(node, f"{node.latex} stands as an array, but is not declared as one")
    return term


def _may_be_an_array(context: Context, term: Term) -> bool:
    if term.op in (Op.NAME, Op.APPLY):
        return (term.args[0] if term.args else term) in context.record.untyped
    if term.op is Op.ENTRY:  # x_1 may be another vector
        return True
    is_linear = term.op in (Op.ADD, Op.NEG, Op.MUL, Op.DIV, Op.SUM, Op.MEAN, Op.FUNCTION, Op.NAMED)
    if is_linear:
        return any(_may_be_an_array(context, arg) for arg in term.args)
    return term.op is not Op.MATMUL and context.is_untyped(term)


def transpose(context: Context, node: Node) -> Term:
    term = _array(context, node.args[0])
    if not is_array(term) and node.tokens[-1].text == "T":
        raise Declined(node, "this T may be a power or a transpose")
    return term.T if is_array(term) else term


def of_a_square(context: Context, node: Node) -> Term:
    term = _array(context, node.args[0])
    op = Op.TRACE if node.shape is Shape.TRACE else Op.DET
    return call(op, arrays.square(term)) if is_array(term) else term


def _subscript(node: Node) -> str:
    return re.sub(r"\\(ell_|math\w\w|text\w*)|[{} \\]", "", written(node.below))


def _weight(context: Context, node: Node, vector: Term) -> Term | None:
    """The matrix in the subscript, if the subscript is one."""
    script = node.args[-1]
    heads = [part for part in script.walk() if part.shape is Shape.NAME] if node.below else []
    is_stated = any(declared(context, x) not in (None, *NUMBERS) for x in heads)
    if not is_stated or not is_column(vector):
        return None
    matrix = arrays.square(context.term(script))
    return arrays.fitted(matrix, (vector @ vector.T).sort)


def _are_coordinates(context: Context, term: Term) -> bool:
    untyped = (context.record.untyped.get(x) for x in term.names)
    return all(node is None or context.custom.is_coordinates(node) for node in untyped)


def norm(context: Context, node: Node) -> Term:
    x, below = _array(context, node.args[0]), _subscript(node)
    if (weight := _weight(context, node, x)) is not None:
        return notions.weighted_norm(x, weight)
    if not is_array(x):
        if context.outcome in x.names or below not in ("", "1", "2", "infty"):
            raise Declined(node, "this norm of a number is not read")
        return notions.norm(x)
    if is_matrix(x):
        return _matrix_norm(context, node, x)
    if below == "2" or (not below and _is_euclidean(context, x)):
        return notions.norm(x)
    if not below or not _are_coordinates(context, x):
        raise Declined(node, "it is not known which norm this is")
    if below in ("1", "infty"):
        return notions.norm_1(x) if below == "1" else notions.norm_infinity(x)
    p = context.number(node.args[1])
    is_known = all(y.label in context.symbols.conventions.numbers for y in p.names)
    if p == ZERO or not is_known or node.args[1].latex.isupper():
        raise Declined(node, "it is not known which norm this is")
    return notions.norm_p(x, p)


def _is_euclidean(context: Context, x: Term) -> bool:
    """A bare norm is that of the inner product beside it, or else of a declared R^d."""
    parts = (part for root in context.symbols.roots[:1] for part in root.walk())
    has_a_product = any(part.shape is Shape.INNER and not part.below for part in parts)
    arrays_ = (y for y in x.names if y.is_typed and y.sort is not context.outcome.sort)
    is_declared = not any(y in context.record.untyped for y in arrays_)
    return context.custom.is_complete or has_a_product or is_declared


def _matrix_norm(context: Context, node: Node, x: Term) -> Term:
    below, conventions = _subscript(node), context.symbols.conventions
    if below in _FROBENIUS or (not below and conventions.reads("norm", "", "frobenius")):
        return notions.norm(x)
    if below not in ("", "2", *_OPERATOR) or (not below and context.is_untyped(x)):
        raise Declined(node, "this norm of a matrix is not read")
    return call(Op.OPERATOR_NORM, x)


def inner(context: Context, node: Node) -> Term:
    x, y = (_array(context, arg) for arg in node.args[:2])
    if (weight := _weight(context, node, x)) is not None:
        return arrays.times([x.T, weight, y])
    if _subscript(node) not in ("", "2", *_FROBENIUS):
        raise Declined(node, "this inner product is not read")
    if not is_array(x) and context.outcome in {*x.names, *y.names}:
        raise Declined(node, "this inner product of numbers is not read")
    return arrays.inner(x, y)


def cases(context: Context, node: Node) -> Term:
    """Where no case applies there is no value."""
    values = arrays.alike(list(map(context.term, node.args[::2])))
    conditions = list(map(context.term, node.args[1::2]))
    rest = values[-1] if len(values) > len(conditions) else arrays.times([_NO_VALUE, values[0]])
    if len(values) == len(conditions) and not is_array(rest):
        rest = _NO_VALUE
    for condition, value in reversed(list(zip(conditions, values, strict=False))):
        rest = call(Op.CASES, condition, value, rest)
    return rest
