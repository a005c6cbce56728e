"""Typed terms from the parts that a user wrote.

Where two dimensions differ, the term gains a `FIT`, and so has a value only if they are equal.
"""

from collections.abc import Sequence
from functools import reduce

from numerics.terms import definitions
from numerics.terms.abbreviations import ABBREVIATIONS, Parameter
from numerics.terms.errors import InputError
from numerics.terms.plain_text import type_text
from numerics.terms.sorts import NUMBERS, Array, Dimension, Fn, Type
from numerics.terms.tree import (
    ONE,
    RELATIONS,
    ZERO,
    Op,
    Sort,
    Term,
    call,
    dimension_names,
    function,
    is_natural_literal,
    relation,
)
from theory.plain.declarations import declarable
from theory.plain.wellformed import within_limit

HIGHEST_MATRIX_POWER = 16

_OF_A_SQUARE = (Op.TRACE, Op.DET, Op.INVERSE, Op.SEMIDEFINITE, Op.DEFINITE)
_AN_OUTCOME = "put it inside E(...), P(...) or surely(...), or apply it to an outcome"


def fitted(term: Term, wanted: Type) -> Term:
    if term.op is Op.NEG:  # so that a difference still prints as one
        return -fitted(term.args[0], wanted)
    actual = term.sort
    is_alike = isinstance(actual, Array) and isinstance(wanted, Array) and actual.is_like(wanted)
    return Term(Op.FIT, (term,), wanted) if is_alike and actual is not wanted else term


def _square(term: Term) -> Term:
    sort = term.sort
    return (
        fitted(term, Array(sort.rows, sort.rows)) if isinstance(sort, Array) and sort.rows else term
    )


def built(op: Op, *args: Term) -> Term:
    if op in RELATIONS:
        return _relation(op, *args)
    if op is Op.MATMUL:
        return _product(*args)
    if op is Op.ADD:
        return call(op, *(fitted(arg, args[0].sort) for arg in args))
    if op is Op.ENTRY and isinstance(args[0].sort, Array):
        if undeclared := [i for i in args[1:] if i.op is Op.NAME and i.sort is Sort.REAL]:
            raise InputError(f"{undeclared[0]} is an index, so declare it as an integer")
    return call(op, *map(_square, args)) if op in _OF_A_SQUARE else call(op, *args)


def _relation(op: Op, left: Term, right: Term) -> Term:
    sort = right.sort if left == ZERO else left.sort
    if not isinstance(sort, Array):
        return relation(op, left, right)
    if op not in (Op.EQ, Op.NE):
        raise InputError("arrays have no order; compare entries, or write semidefinite(B - A)")
    sides = (definitions.zero(sort) if side == ZERO else side for side in (left, right))
    return relation(op, *(fitted(side, sort) for side in sides))


def _product(left: Term, right: Term) -> Term:
    first, second = left.sort, right.sort
    if not (isinstance(first, Array) and isinstance(second, Array)):
        raise InputError(f"@ takes two arrays, not ({first}, {second}); a number scales with *")
    if first.is_column and second.is_column:
        return _product(left.T, right)
    if first.columns and second.rows:
        return left @ fitted(right, Array(first.columns, second.columns))
    return left @ right


def inner(left: Term, right: Term) -> Term:
    return definitions.inner(left, fitted(right, left.sort))


def power(base: Term, exponent: Term) -> Term:
    if not isinstance(base.sort, Array):
        return base**exponent
    base = _square(base)
    if exponent.op is Op.NEG or (exponent.op is Op.NUMBER and exponent.value < 0):
        base = call(Op.INVERSE, base)
        exponent = exponent.args[0] if exponent.args else Term(Op.NUMBER, (), -exponent.value)
    sort = base.sort
    is_small = is_natural_literal(exponent) and 1 <= exponent.value <= HIGHEST_MATRIX_POWER
    if not (is_small and isinstance(sort, Array) and sort.is_square):
        raise InputError(
            f"only a square matrix has powers, and those from 1 to {HIGHEST_MATRIX_POWER} "
            "or their negatives"
        )
    return base if exponent == ONE else within_limit(reduce(_product, [base] * int(exponent.value)))


def matrix(rows: Sequence[Sequence[Term]]) -> Term:
    if len(set(map(len, rows))) != 1 or not rows[0]:
        raise InputError("the rows of a matrix have one length, which is at least 1")
    entries = tuple(entry for row in rows for entry in row)
    return Term(Op.ARRAY, entries, Array(len(rows), len(rows[0])))


def row(column: Term) -> Term | None:
    if column.op not in (Op.ARRAY, Op.ZEROS) or not column.value.is_column:
        return None
    return Term(column.op, column.args, Array(None, column.value.rows))


def as_dimension(size: Term) -> Dimension:
    if size.op is Op.NAME:
        return size.label
    if not is_natural_literal(size):
        raise InputError(f"a dimension is a name or a positive integer, and {size} is neither")
    return int(size.value)


def sized(op: Op, args: Sequence[Term], sizes: Sequence[Dimension]) -> Term | None:
    """`ZEROS`, `IDENTITY` or `FIT`, if it takes that many dimensions."""
    if not 1 <= len(sizes) <= (1 if op is Op.IDENTITY else 2):
        return None
    array = Array(sizes[0], sizes[0]) if op is Op.IDENTITY else Array(*sizes)
    if args and isinstance(args[0].sort, Array) and args[0].sort.rows is None and array.is_column:
        array = Array(None, array.rows)
    return Term(op, tuple(args), declarable(array))


def cases(args: Sequence[Term]) -> Term:
    """Conditions and values in turn, and then the value otherwise."""
    condition, value, *rest = args
    otherwise = cases(rest) if rest[1:] else rest[0]
    return call(Op.CASES, condition, value, fitted(otherwise, value.sort))


def bind(variable: Term, body: Term) -> Term:
    fn = function(variable, body)
    if any(size.label == variable.label for size in dimension_names(fn)):
        raise InputError(f"{variable} is a dimension, so it cannot be a bound variable")
    return fn


def _takes(f: Term) -> tuple[Type, ...]:
    return f.sort.takes if isinstance(f.sort, Fn) else (f.value,) if f.op is Op.FUNCTION else ()


def is_random(f: Term) -> bool:
    return _takes(f)[-1:] == (Sort.OUTCOME,)


def applied(f: Term, points: Sequence[Term], outcome: Term | None) -> Term:
    takes = _takes(f)
    if is_random(f) and len(points) == len(takes) - 1:
        if outcome is None:
            raise InputError(f"{f} is random: {_AN_OUTCOME}")
        points = [*points, outcome]
    if len(points) != len(takes):
        count = f"{len(takes)} arguments" if takes[1:] else "1 argument"
        raise InputError(f"{f} is declared as {type_text(f.sort)}, so it takes {count}")
    for point, taken in zip(points, takes, strict=True):
        if point.op is Op.NAME and point.sort is Sort.REAL and taken is not Sort.REAL:
            raise InputError(f"{f} is applied to {point}, so declare {point} as {type_text(taken)}")
    return f(*map(fitted, points, takes))


def derivative(op: Op, f: Term, point: Term) -> Term:
    """Of a function or its name."""
    first, *others = _takes(f)
    if others:
        raise InputError(f"{f} takes several arguments: apply it, as in {op}({f}(x, y), x)")
    fn = f if f.op is Op.FUNCTION else definitions.bound(first, f, "u")
    return call(Op.DIFF if first in NUMBERS else op, fn, fitted(point, first))


def conditional_mean(quantities: Sequence[Term], outcome: Term | None) -> Term:
    if outcome is None:
        raise InputError(f"a conditional mean is random: {_AN_OUTCOME}")
    return definitions.conditional_mean(quantities[0], list(quantities[1:]), outcome)


def abbreviation(word: str, args: Sequence[Term]) -> Term:
    notion = ABBREVIATIONS[word]
    for kind, arg in zip(notion.parameters, args, strict=True):
        if kind is Parameter.FUNCTION and (len(_takes(arg)) != 1 or is_random(arg)):
            if notion.like is None:
                raise InputError(
                    f"{word} takes a function of one number or column: "
                    "a declared name, or `x -> body`"
                )
    return within_limit(notion.build(*args))
