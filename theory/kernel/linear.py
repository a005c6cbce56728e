"""Multiplying out: values, inner products and means, as polynomials in the simplest of them.

Each function's result equals its subject wherever that has a value. Means are exchanged and split
only if their bodies are tame, and so integrable.
"""

from collections.abc import Callable
from functools import partial

from numerics.terms.sorts import NUMBERS
from numerics.terms.tree import (
    ONE,
    Op,
    Sort,
    Term,
    fresh_name,
    function,
    is_natural_literal,
    is_symbol,
    number,
    product,
    symbol,
    total,
)
from theory.kernel.evidence import Rejected
from theory.kernel.meaning import tame_domain

_MOST_MONOMIALS = 400
_HIGHEST_POWER = 8

Monomials = list[tuple[tuple[Term, ...], tuple[Term, ...]]]  # the steady and the moving factors


def expand(term: Term, depth: int = 0) -> Term:
    """`depth` counts the means around the term, whose points it names in a fixed order."""
    args = term.args
    if term.op is Op.INTEGER_POW and args[1] == number(2) and is_symbol(args[0], "norm", "norm_K"):
        u, *space = args[0].args
        return expand(symbol("inner" if space else "inner_K", u, u, *space), depth)
    if is_symbol(term, "at"):
        return _value_at(args[0], args[1], depth)
    if is_symbol(term, "kernel"):
        return symbol("kernel", *sorted(args, key=str))
    if is_symbol(term, "inner_K"):
        return _pair(args[0], args[1], depth)
    if is_symbol(term, "inner"):
        f, g, measure = args
        return _mean(measure, depth, lambda p, d: _value_at(f, p, d) * _value_at(g, p, d))
    if _is_tame(term, "mean"):
        return _mean(args[1], depth, lambda p, d: expand(args[0](p), d))
    if _is_tame(term, "sup") and not args[0].args[0].loose:
        return expand(args[0].args[0], depth)
    if term.op is Op.SYMBOL or any(arg.sort not in NUMBERS for arg in args):
        return term
    return term.with_args(expand(arg, depth) for arg in args)


def _is_tame(term: Term, label: str) -> bool:
    return is_symbol(term, label) and tame_domain(term.args[0]) is not None


def _through(term: Term, leaf: Callable[[Term], Term], depth: int) -> Term | None:
    """A linear map of a sum or a multiple, from its parts. A product goes factor by factor."""
    if term.op not in (Op.ADD, Op.NEG, Op.MUL, Op.DIV):
        return None
    return term.with_args(expand(t, depth) if t.sort in NUMBERS else leaf(t) for t in term.args)


def _applied(term: Term, depth: int) -> Term | None:
    """One step in working out `apply(A, f)`."""
    if not is_symbol(term, "apply"):
        return None
    operator, f = term.args
    point = fresh_name(Sort.POINT)
    if is_symbol(operator, "Id"):
        return f
    if is_symbol(operator, "outer"):
        return symbol("inner_K", operator.args[0], f) * operator.args[0]
    if is_symbol(operator, "L"):
        body = symbol("at", f, point) * symbol("section", point)
        return symbol("mean", function(point, body), operator.args[0])
    if _is_tame(operator, "mean"):
        body = symbol("apply", operator.args[0](point), f)
        return symbol("mean", function(point, body), operator.args[1])
    return _through(operator, lambda part: symbol("apply", part, f), depth)


def _value_at(f: Term, point: Term, depth: int) -> Term:
    if (simpler := _applied(f, depth)) is not None:
        return _value_at(simpler, point, depth)
    if is_symbol(f, "section"):
        return expand(symbol("kernel", f.args[0], point))
    if _is_tame(f, "mean"):
        return _mean(f.args[1], depth, lambda p, d: _value_at(f.args[0](p), point, d))
    value = _through(f, lambda part: _value_at(part, point, depth), depth)
    return symbol("at", f, point) if value is None else value


def _pair(u: Term, v: Term, depth: int) -> Term:
    orders = sorted([(u, v), (v, u)], key=lambda pair: str(pair[0]))
    for a, b in orders:
        if (simpler := _applied(a, depth)) is not None:
            return _pair(simpler, b, depth)
        if (value := _through(a, partial(_pair, v=b, depth=depth), depth)) is not None:
            return value
    for a, b in orders:
        if is_symbol(a, "section"):  # the reproducing property
            return _value_at(b, a.args[0], depth)
    a, b = next((pair for pair in orders if _is_tame(pair[0], "mean")), orders[0])
    if _is_tame(a, "mean"):
        return _mean(a.args[1], depth, lambda p, d: _pair(a.args[0](p), b, d))
    return symbol("inner_K", a, b)


def _mean(measure: Term, depth: int, body: Callable[[Term, int], Term]) -> Term:
    point = fresh_name(Sort.POINT, f"#{depth}")
    groups: dict[tuple[Term, ...], list[Term]] = {}
    for steady, moving in _monomials(body(point, depth + 1), point):
        groups.setdefault(tuple(sorted(moving, key=str)), []).append(product(steady))

    def mean_of(moving: tuple[Term, ...]) -> Term:
        return symbol("mean", function(point, product(moving)), measure) if moving else ONE

    return total(product([total(weights), mean_of(moving)]) for moving, weights in groups.items())


def _monomials(term: Term, point: Term) -> Monomials:
    op, args = term.op, term.args
    if point not in term.names:
        return [((term,), ())]
    if op is Op.ADD:
        return [monomial for arg in args for monomial in _monomials(arg, point)]
    if op is Op.MUL:
        factors = args
    elif op is Op.NEG or (op is Op.DIV and point not in args[1].names):
        factors = (args[0], -ONE if op is Op.NEG else 1 / args[1])
    elif op is Op.INTEGER_POW and is_natural_literal(args[1]) and args[1].value <= _HIGHEST_POWER:
        factors = (args[0],) * int(args[1].value)
    else:
        return [((), (term,))]
    result: Monomials = [((), ())]
    for factor in factors:
        result = [(a + c, b + d) for c, d in _monomials(factor, point) for a, b in result]
        if len(result) > _MOST_MONOMIALS:
            raise Rejected("a mean has too many terms")
    return result
