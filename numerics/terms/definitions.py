"""Notions that are only abbreviations. Each prints under its name, and means its definition."""

from collections.abc import Callable

from numerics.terms.sorts import Array, Fn, IllSorted, Sort, Type
from numerics.terms.tree import (
    ONE,
    ZERO,
    Op,
    Operand,
    Term,
    all_of,
    any_of,
    as_term,
    call,
    dimension,
    fresh_name,
    function,
    gt,
    le,
    lt,
)

Body = Callable[[Term], Term]


def bound(sort: Type, body: Body, spelling: str = "x") -> Term:
    """The function with this body."""
    x = fresh_name(sort, spelling)
    return function(x, body(x))


def for_every(sort: Type, body: Body, spelling: str = "x") -> Term:
    return call(Op.FORALL, bound(sort, body, spelling))


def _named(label: str, definition: Term, *shown: Term) -> Term:
    return Term(Op.NAMED, (definition, *shown), label)


# Arrays. A number counts as a vector of one entry.


def identity(array: Array) -> Term:
    return Term(Op.IDENTITY, (), array)


def zero(sort: Type) -> Term:
    return Term(Op.ZEROS, (), sort) if isinstance(sort, Array) else ZERO


def norm(x: Term) -> Term:
    """Euclidean, and so Frobenius's for a matrix."""
    return call(Op.NORM if isinstance(x.sort, Array) else Op.ABS, x)


def inner(x: Term, y: Term) -> Term:
    if not isinstance(x.sort, Array):
        return x * y
    product = x @ y.T if x.sort.rows is None else x.T @ y
    return call(Op.TRACE, product) if x.sort.dimensions[1:] else product


def _over_entries(op: Op, x: Term, body: Body) -> Term:
    if not isinstance(x.sort, Array) or x.sort.dimensions[1:]:
        raise IllSorted(f"this norm takes a vector, and not a {x.sort}")
    fn = bound(Sort.INTEGER, lambda i: body(call(Op.ABS, call(Op.ENTRY, x, i))), "i")
    return call(op, fn, ONE, dimension(x.sort.dimensions[0]))


def norm_1(x: Term) -> Term:
    return _named("norm1", _over_entries(Op.SUM, x, lambda size: size), x)


def norm_infinity(x: Term) -> Term:
    return _named("norm_oo", _over_entries(Op.MAXIMUM, x, lambda size: size), x)


def norm_p(x: Term, p: Term) -> Term:
    return _named("norm_p", _over_entries(Op.SUM, x, lambda size: size**p) ** (1 / p), x, p)


def weighted_norm(x: Term, matrix: Term) -> Term:
    return _named("norm_by", call(Op.SQRT, x.T @ (matrix @ x)), x, matrix)


def symmetric(matrix: Term) -> Term:
    return _named("symmetric", call(Op.EQUAL, matrix.T, matrix), matrix)


# Extrema. Each takes a function, as a sum does.


def _negated(fn: Term) -> Term:
    return bound(fn.value, lambda x: -fn(x), fn.hint)


def minimum(fn: Term, first: Term, last: Term) -> Term:
    return _named("minimum", -call(Op.MAXIMUM, _negated(fn), first, last), fn, first, last)


def infimum(fn: Term) -> Term:
    """The body is a tuple, as for a supremum."""

    def opposite(x: Term) -> Term:
        value, condition = fn(x).args
        return call(Op.TUPLE, -value, condition)

    return _named("infimum", -call(Op.SUPREMUM, bound(fn.value, opposite, fn.hint)), fn)


# Probability. A random quantity is a function of the outcome, or the name of one.


def indicator(condition: Term) -> Term:
    return _named("indicator", call(Op.CASES, condition, ONE, ZERO), condition)


def mean(body: Body) -> Term:
    return call(Op.MEAN, bound(Sort.OUTCOME, body, "w"))


def probability(event: Term) -> Term:
    return _named("P", mean(lambda w: indicator(event(w))), event)


def covariance(x: Term, y: Term) -> Term:
    """Of columns it is a matrix."""

    def product(w: Term) -> Term:
        u, v = x(w) - mean(x), y(w) - mean(y)
        return u @ v.T if isinstance(u.sort, Array) else u * v

    return _named("Cov", mean(product), x, y)


def variance(x: Term) -> Term:
    return _named("Var", covariance(x, x).args[0], x)


def conditional_mean(x: Body, given: list[Term], outcome: Term) -> Term:
    members = bound(Sort.OUTCOME, lambda w: call(Op.TUPLE, x(w), *(y(w) for y in given)), "w")
    return call(Op.CONDITIONAL, members, outcome)


def independent(*quantities: Term) -> Term:
    members = bound(Sort.OUTCOME, lambda w: call(Op.TUPLE, *(x(w) for x in quantities)), "w")
    return call(Op.INDEPENDENT, members)


# Functions from numbers or columns to numbers, given by name or by their bodies.


def argument_type(f: Term) -> Type:
    taken: Type = f.sort.takes[0] if isinstance(f.sort, Fn) else f.value
    return taken


def gradient(f: Term, point: Term) -> Term:
    op = Op.GRADIENT if isinstance(point.sort, Array) else Op.DIFF
    return call(op, bound(argument_type(f), f, "u"), point)


def _for_pairs(f: Term, body: Callable[[Term, Term], Term]) -> Term:
    return for_every(
        argument_type(f), lambda u: for_every(argument_type(f), lambda v: body(u, v), "v"), "u"
    )


def _below_chords(f: Term, margin: Callable[[Term, Term, Term], Term]) -> Term:
    def between(u: Term, v: Term, t: Term) -> Term:
        chord = t * f(u) + (1 - t) * f(v)
        return any_of(lt(t, 0), gt(t, 1), le(f(t * u + (1 - t) * v), margin(chord, u - v, t)))

    return _for_pairs(f, lambda u, v: for_every(Sort.REAL, lambda t: between(u, v, t), "t"))


def convex(f: Term) -> Term:
    return _named("convex", _below_chords(f, lambda chord, *_: chord), f)


def strongly_convex(f: Term, mu: Operand) -> Term:
    def margin(chord: Term, step: Term, t: Term) -> Term:
        return chord - as_term(mu) / 2 * t * (1 - t) * norm(step) ** 2

    return _named("strongly_convex", _below_chords(f, margin), f, as_term(mu))


def differentiable(f: Term) -> Term:
    everywhere = for_every(argument_type(f), lambda u: call(Op.DEFINED, gradient(f, u)), "u")
    return _named("differentiable", everywhere, f)


def lipschitz(f: Term, constant: Operand) -> Term:
    bounded = _for_pairs(f, lambda u, v: le(norm(f(u) - f(v)), as_term(constant) * norm(u - v)))
    return _named("lipschitz", bounded, f, as_term(constant))


def smooth(f: Term, constant: Operand) -> Term:
    """Its gradient is Lipschitz."""
    slope = bound(argument_type(f), lambda u: gradient(f, u))
    both = all_of(differentiable(f).args[0], lipschitz(slope, constant).args[0])
    return _named("smooth", both, f, as_term(constant))
