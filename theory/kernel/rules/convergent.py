"""Linearity and order, as one schema each for the series, integrals and limits that have values.

They ask nothing of the functions, which may be any that a name stands for.
"""

from collections.abc import Callable

from numerics.terms.sorts import NUMBERS, Sort
from numerics.terms.tree import (
    INFINITY,
    ONE,
    TRUE,
    ZERO,
    Op,
    Term,
    all_of,
    any_of,
    eq,
    ge,
    gt,
    infinite_sign,
    le,
    lt,
    ne,
    total,
)
from theory.kernel.evidence import Rejected
from theory.kernel.meaning import compare, for_all, has_value, in_range
from theory.kernel.rules.axiom import Axiom, demand


def is_a_limit(term: Term) -> bool:
    """Whether it is a series of numbers, an integral or a limit."""
    if term.op is Op.SUM:
        is_counted = term.args[0].value is term.args[1].sort is Sort.INTEGER
        return is_counted and term.args[2] == INFINITY and term.sort in NUMBERS
    if term.op is Op.LIMIT:
        return term.args[0].value is Sort.REAL or infinite_sign(term.args[1]) != 0
    return term.op is Op.INTEGRAL and term.args[0].value is Sort.REAL


def are_alike(one: Term, other: Term) -> bool:
    """They differ only in their functions' bodies."""
    same = (one.op, one.value, one.args[1:]) == (other.op, other.value, other.args[1:])
    return (
        is_a_limit(one) and same and one.args[0].value is other.args[0].value and is_a_limit(other)
    )


def mass(term: Term) -> Term | None:
    """Its value for the function 1, if it has one."""
    if term.op is Op.LIMIT:
        return ONE
    return None if any(map(infinite_sign, term.args[1:])) else term.args[2] - term.args[1]


def _counts(term: Term, x: Term) -> Term:
    """A range that holds all the points on which its value depends."""
    start = term.args[1]
    if term.op is Op.SUM:
        return ge(x, start)
    if term.op is Op.INTEGRAL:
        return any_of(in_range(x, start, term.args[2]), in_range(x, term.args[2], start))
    if direction := infinite_sign(start):
        return ge(direction * x, 1)
    return {-1: lt, 0: ne, 1: gt}[term.value](x, start)


def _throughout(terms: tuple[Term, ...], said: Callable[[Term], Term]) -> Term:
    """An integrand may lack a value at a few points, and a limit's function far from the point."""

    def where(x: Term) -> Term:
        return all_of(_counts(terms[0], x), *(has_value(term.args[0](x)) for term in terms))

    return for_all(where, said, terms[0].args[0].value)


def combined_limits(whole: Term, constant: Term, *parts: Term) -> Axiom:
    """If f = b + c g + d h + ..., so are their series, integrals or limits, if those have values.

    The parts are c, the term for g, d, and so on.
    """
    weights, terms = parts[::2], parts[1::2]
    demand(len(weights) == len(terms) > 0, "a term for each weight")
    demand(all(are_alike(whole, term) for term in terms), "one operator, over one range")
    size = ZERO if constant == ZERO else mass(whole)
    if size is None:
        raise Rejected("the rule needs a constant with a finite total")

    def combined(steady: Term, values: list[Term]) -> Term:
        return total([steady, *(c * value for c, value in zip(weights, values, strict=True))])

    def said(x: Term) -> Term:
        body = whole.args[0](x)
        return all_of(has_value(body), eq(body, combined(constant, [t.args[0](x) for t in terms])))

    conditions = (*map(has_value, (constant, *parts)), _throughout(terms, said))
    return Axiom(
        conditions, all_of(has_value(whole), eq(whole, combined(constant * size, [*terms])))
    )


def ordered_limits(small: Term, big: Term) -> Axiom:
    """Two series, integrals or limits that have values are ordered as their functions are."""
    demand(are_alike(small, big), "one operator, over one range")
    is_forward = compare(Op.LE, *small.args[1:]) if small.op is Op.INTEGRAL else TRUE
    each = _throughout((small, big), lambda x: le(small.args[0](x), big.args[0](x)))
    return Axiom((has_value(small), has_value(big), is_forward, each), le(small, big))


RULES = (combined_limits, ordered_limits)
