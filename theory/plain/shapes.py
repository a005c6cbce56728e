"""Building one node of a term from untrusted parts. The kernel takes a term's shape for granted."""

import re
from typing import Any

from numerics.terms.operators import OPERATORS
from numerics.terms.sorts import SYMBOLS, Array, Type
from numerics.terms.tree import Op, Term
from theory.plain.parser import read_decimal
from theory.plain.source import DECIMAL
from theory.plain.wellformed import check_places

_LARGEST_STORED = 2_000_000

# The operator table counts the arguments of the others. A label could say anything, so has no row.
_ARITIES = {Op.NUMBER: 0, Op.NAME: 0, Op.BOUND: 0, Op.FUNCTION: 1}
TYPE_VALUED = frozenset({Op.ARRAY, Op.ZEROS, Op.IDENTITY, Op.FIT})


def well_shaped(op: Op, args: tuple[Term, ...], value: Any, hint: Any) -> Term:
    is_counted = op in OPERATORS or op is Op.SYMBOL or len(args) == _ARITIES.get(op)
    if not (is_counted and _has_value(op, value, hint)):
        raise ValueError(f"a term has an ill-formed {op}")
    term = Term(op, args, value, hint)
    check_places(term)
    if term.size > _LARGEST_STORED:
        raise ValueError(f"a term has more than {_LARGEST_STORED} parts, which is the limit")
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
        **dict.fromkeys(TYPE_VALUED, lambda: isinstance(value, Array)),
    }
    return hint == "" and rules.get(op, lambda: value is None)()


def _is_name(label: Any) -> bool:
    return isinstance(label, str) and label != ""


def _binds(term: Term, sort: Type, depth: int, seen: set[tuple[Term, int]]) -> bool:
    if term.loose <= depth or (term, depth) in seen:
        return True
    seen.add((term, depth))
    if term.op is Op.BOUND:
        return bool(term.value[0] != depth or term.sort is sort)
    return all(_binds(arg, sort, depth + (term.op is Op.FUNCTION), seen) for arg in term.args)
