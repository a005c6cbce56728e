"""Rules for exp, log and powers. All are stated through the logarithm of a product."""

from numerics.terms.tree import (
    ONE,
    POWERS,
    ZERO,
    Op,
    Term,
    all_of,
    call,
    eq,
    gt,
    implies,
    le,
    lt,
    ne,
    total,
)
from theory.kernel.rules.axiom import Axiom
from theory.kernel.rules.functions import same_sign


def logarithm(term: Term) -> tuple[Term, tuple[Term, ...]]:
    """log(term) taken apart, and conditions under which the term is positive and this is right."""
    op, args = term.op, term.args
    if term == ONE:
        return ZERO, ()
    if op is Op.EXP:
        return args[0], ()
    if op is Op.SQRT or op in POWERS:
        inner, conditions = logarithm(args[0])
        return inner / 2 if op is Op.SQRT else args[1] * inner, conditions
    if op in (Op.MUL, Op.DIV):
        logs, needs = zip(*map(logarithm, args), strict=True)
        conditions = tuple(condition for need in needs for condition in need)
        return total(logs) if op is Op.MUL else logs[0] - logs[1], conditions
    return call(Op.LOG, term), (gt(term, 0),)


def split_log(a: Term) -> Axiom:
    """log(xy) = log x + log y, log(x**p) = p log x and log(exp u) = u, for positive x and y."""
    log_a, positive = logarithm(a)
    return Axiom(positive, eq(call(Op.LOG, a), log_a))


def equal_logs(a: Term, b: Term) -> Axiom:
    """Products of positive factors are equal if their logarithms are."""
    (log_a, a_positive), (log_b, b_positive) = logarithm(a), logarithm(b)
    return Axiom((*a_positive, *b_positive, eq(log_a, log_b)), eq(a, b))


def compare_logs(a: Term, b: Term) -> Axiom:
    """Products of positive factors are ordered as their logarithms are."""
    (log_a, a_positive), (log_b, b_positive) = logarithm(a), logarithm(b)
    return Axiom((*a_positive, *b_positive), same_sign(a - b, log_a - log_b))


def tangent(a: Term, b: Term) -> Axiom:
    """log a - log b <= a/b - 1 for products of positive factors, with equality only at a = b.

    It is the tangent line of log at b, and with a = exp(u) and b = exp(v) that of exp at v.
    """
    (log_a, a_positive), (log_b, b_positive) = logarithm(a), logarithm(b)
    rise = b * (log_a - log_b)
    below = all_of(le(rise, a - b), implies(ne(a, b), lt(rise, a - b)))
    return Axiom((*a_positive, *b_positive), below)


RULES = (split_log, equal_logs, compare_logs, tangent)
