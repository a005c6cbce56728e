"""Building terms about numbers, as written. What is worked out on the way loses no domain."""

from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache

from flint import fmpq

from numerics.exact.balls import Point, refined
from numerics.exact.reals import NoValue, Unknown
from numerics.terms.tree import (
    FALSE,
    ONE,
    QUANTIFIERS,
    RELATIONS,
    TRUE,
    ZERO,
    Op,
    Operand,
    Sort,
    Term,
    call,
    negation,
    number,
)
from theory.kernel.meaning import is_total

NO_VALUE = ONE / ZERO
_PRECISIONS = (96, 384)
_ALWAYS_DEFINED = frozenset({*QUANTIFIERS, Op.DEFINED})


@lru_cache(maxsize=1 << 12)
def _evaluated(term: Term) -> object:
    """None, unless the term is closed and certainly has a value."""
    if not term.names and not term.is_typed:
        with suppress(NoValue, Unknown):
            return refined(lambda: Point().evaluate(term), _PRECISIONS)
    return None


def surely_has_value(term: Term) -> bool:
    return term.op in _ALWAYS_DEFINED or is_total(term) or _evaluated(term) is not None


def folded(term: Term) -> Term:
    """For a term whose arguments are folded."""
    op, args = term.op, term.args
    if op in (Op.ADD, Op.MUL):
        return (added if op is Op.ADD else multiplied)(args)
    if op in (Op.AND, Op.OR):
        return connected(op, args)
    if op is Op.NOT:
        return negation(args[0])
    if op is Op.CASES and args[0] in (TRUE, FALSE):
        return args[1] if args[0] == TRUE else args[2]
    if op is Op.DEFINED and surely_has_value(args[0]):
        return TRUE
    if op in RELATIONS and args[0] == args[1] and surely_has_value(args[0]):
        term = call(op, 0, 0)
    if term.sort in (Sort.INTEGER, Sort.TRUTH) or all(arg.op is Op.NUMBER for arg in args):
        value = _evaluated(term)
        if isinstance(value, bool):
            return TRUE if value else FALSE
        if isinstance(value, fmpq):
            return number(value)
    return term


@lru_cache(maxsize=1 << 15)
def built(op: Op, *args: Operand) -> Term:
    return folded(call(op, *args))


def added(terms: Iterable[Term]) -> Term:
    constant, rest = ZERO.value, []
    for term in terms:
        if term.op is Op.NUMBER:
            constant += term.value
        else:
            rest.append(term)
    if constant or not rest:
        rest.append(number(constant))
    return Term(Op.ADD, tuple(rest)) if rest[1:] else rest[0]


def multiplied(terms: Iterable[Term]) -> Term:
    constant, rest = ONE.value, []
    for term in terms:
        if term.op is Op.NUMBER:
            constant *= term.value
        else:
            rest.append(term)
    if not constant:
        rest = [term for term in rest if not surely_has_value(term)]
    if constant != ONE.value or not rest:
        rest.insert(0, number(constant))
    return Term(Op.MUL, tuple(rest)) if rest[1:] else rest[0]


def minus(left: Term, right: Term) -> Term:
    return added([left, built(Op.NEG, right)])


def as_number(term: Term) -> Term:
    return built(Op.CASES, term, 1, 0) if term.sort is Sort.TRUTH else term


def connected(op: Op, formulas: Iterable[Term]) -> Term:
    """Read left to right, so nothing after a part that settles it is looked at."""
    idle, settling = (TRUE, FALSE) if op is Op.AND else (FALSE, TRUE)
    kept: dict[Term, None] = {}
    for formula in formulas:
        if formula.is_typed:
            formula = _given(formula, frozenset(kept), idle)
        if formula == settling and all(map(surely_has_value, kept)):
            return settling
        if formula != idle:
            kept[formula] = None
        if formula == settling:
            break
    return next(iter(kept)) if len(kept) == 1 else call(op, *kept)


@lru_cache(maxsize=1 << 12)
def _given(term: Term, conditions: frozenset[Term], truth: Term) -> Term:
    """Without the cases that are ruled out where the conditions have this truth."""
    if term.op is Op.CASES and term.args[0] in conditions:
        return _given(term.args[1 if truth == TRUE else 2], conditions, truth)
    if not term.is_typed or not term.args or term.args[0].op is Op.FUNCTION:
        return term
    given = term.with_args(_given(arg, conditions, truth) for arg in term.args)
    return term if given is term else folded(given)


def keeping(term: Term, others: Iterable[Term]) -> Term:
    """The term or formula, with a value only where the others have one too."""
    zeros = [ZERO * as_number(t) for t in dict.fromkeys(others) if not surely_has_value(t)]
    if term.sort is Sort.TRUTH:
        return connected(Op.AND, [*(call(Op.EQ, zero, 0) for zero in zeros), term])
    return added([term, *zeros])


def surely(formula: Term) -> Term:
    """False where the formula has no value, as under a quantifier."""
    return connected(Op.AND, [built(Op.DEFINED, formula), formula])
