"""Building one node of a term from untrusted parts. The kernel takes a term's shape for granted."""

import re
from typing import Any

from numerics.sorts import NUMBERS, SYMBOLS
from numerics.terms import BINDERS, POWERS, QUANTIFIERS, RELATIONS, Op, Sort, Term
from theory.readers.plain import DECIMAL, read_decimal

LARGEST_TERM = 2_000_000

_ARITIES = {
    **dict.fromkeys((Op.NUMBER, Op.NAME, Op.BOUND, Op.PI, Op.INFINITY), 0),
    **dict.fromkeys((Op.DIV, Op.MAX, Op.MIN, Op.BINOMIAL, Op.DIFF, Op.LIMIT, Op.DIVERGES), 2),
    **dict.fromkeys(RELATIONS | POWERS, 2),
    **dict.fromkeys((Op.INTEGRAL, Op.SUM, Op.ROOT), 3),
}
_VARIADIC = (Op.ADD, Op.MUL, Op.AND, Op.OR, Op.SYMBOL)
_OF_STATEMENTS = (Op.AND, Op.OR, Op.NOT, Op.SOME, *QUANTIFIERS)


def well_shaped(op: Op, args: tuple[Term, ...], value: Any, hint: Any) -> Term:
    counted = (
        len(args) >= (op in (Op.ADD, Op.MUL))
        if op in _VARIADIC
        else len(args) == _ARITIES.get(op, 1)
    )
    if op is Op.NAMED or not (
        counted and _has_value(op, value, hint) and _has_arguments(op, args, value)
    ):
        raise ValueError(f"a term has an ill-formed {op}")
    term = Term(op, args, value, hint)
    if term.size > LARGEST_TERM:
        raise ValueError(f"a term has more than {LARGEST_TERM} parts, which is the limit")
    if op is Op.FUNCTION and not _binds(args[0], value, 0, set()):
        raise ValueError("a bound variable does not have its function's sort")
    return term


def _has_value(op: Op, value: Any, hint: Any) -> bool:
    """A spelling must not make a term look like another."""
    if op is Op.NUMBER:
        return hint == "" or (
            re.fullmatch(DECIMAL, hint) is not None and read_decimal(hint).value == value
        )
    if op is Op.FUNCTION:
        return _is_name(hint)
    rules = {
        Op.NAME: lambda: _is_name(value[0]),
        Op.BOUND: lambda: type(value[0]) is int and value[0] >= 0,
        Op.LIMIT: lambda: type(value) is int and abs(value) <= 1,
        Op.SYMBOL: lambda: value in SYMBOLS,
    }
    return hint == "" and rules.get(op, lambda: value is None)()


def _is_name(label: Any) -> bool:
    return isinstance(label, str) and label != ""


def _has_arguments(op: Op, args: tuple[Term, ...], value: Any) -> bool:
    binds = op in (*BINDERS, *QUANTIFIERS, Op.SOME) or (
        op is Op.SYMBOL and SYMBOLS[value][0].binds is not None
    )
    if [arg.op is Op.FUNCTION for arg in args] != [binds and i == 0 for i in range(len(args))]:
        return False
    if op in BINDERS and args[0].value not in NUMBERS:
        return False
    statements = [
        (arg.args[0] if arg.op is Op.FUNCTION else arg).sort is Sort.TRUTH for arg in args
    ]
    return op in (Op.SYMBOL, Op.DEFINED, Op.FUNCTION) or all(
        s == (op in _OF_STATEMENTS) for s in statements
    )


def _binds(term: Term, sort: Sort, depth: int, seen: set[tuple[Term, int]]) -> bool:
    if term.loose <= depth or (term, depth) in seen:
        return True
    seen.add((term, depth))
    if term.op is Op.BOUND:
        return bool(term.value[0] != depth or term.sort is sort)
    return all(_binds(arg, sort, depth + (term.op is Op.FUNCTION), seen) for arg in term.args)
