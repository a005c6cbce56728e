"""Linearity, order and changes of variable, for integrals, finite sums and series.

An integrand is continuous strictly between its ends, so only the ends can make it diverge.
"""

from collections.abc import Callable

from numerics.terms.tree import (
    INFINITY,
    ONE,
    Op,
    Sort,
    Term,
    all_of,
    call,
    eq,
    fresh_name,
    function,
    gt,
    implies,
    infinite_sign,
    le,
    negation,
    number,
    total,
)
from theory.kernel.meaning import (
    compare,
    finite_ones_have_values,
    for_all,
    has_value,
    in_range,
    is_integer,
)
from theory.kernel.rules.axiom import Axiom, demand
from theory.kernel.rules.calculus import demand_continuous, from_inside, slope_at
from theory.kernel.rules.existence import between
from theory.kernel.rules.limits import Approach, tends


class Span:
    """The range of an integral, or of a sum that has a first term."""

    def __init__(self, term: Term) -> None:
        demand(term.op in (Op.INTEGRAL, Op.SUM), "an integral or a sum")
        self.term, self.is_sum = term, term.op is Op.SUM
        self.fn, self.lower, self.upper = term.args
        self.sort = Sort.INTEGER if self.is_sum else Sort.REAL
        demand(self.is_sum or self.fn.value is Sort.REAL, "an integral in a real variable")
        has_start = not infinite_sign(self.lower) and infinite_sign(self.upper) >= 0
        demand(has_start or not self.is_sum, "a sum that has a first term")

    @property
    def is_proper(self) -> Term:
        """The ends have values. They are integers for a sum, and in order for an integral."""
        ends = [end for end in (self.lower, self.upper) if not infinite_sign(end)]
        fit = map(is_integer, ends) if self.is_sum else [compare(Op.LT, self.lower, self.upper)]
        return all_of(finite_ones_have_values(*ends), *fit)

    def contains(self, x: Term) -> Term:
        if self.is_sum:
            return in_range(x, self.lower, self.upper)
        return between(self.lower, x, self.upper)

    def throughout(self, said: Callable[[Term], Term], *functions: Term) -> Term:
        """At each point these functions have values, and this is said."""

        def body(x: Term) -> Term:
            return all_of(*(has_value(fn(x)) for fn in functions), said(x))

        return for_all(self.contains, body, self.sort)

    def of(self, fn: Term) -> Term:
        """The same operator on another function."""
        demand(fn.op is Op.FUNCTION, "a function")
        if not self.is_sum:
            demand_continuous(fn)
        return self.term.with_args([fn, self.lower, self.upper])


def _equal_with_value(term: Term, value: Term) -> Term:
    return all_of(has_value(term), eq(term, value))


def _interchangeable(term: Term, other: Term) -> Term:
    forward = implies(has_value(other), _equal_with_value(term, other))
    return all_of(forward, implies(has_value(term), has_value(other)))


def _demand_series(term: Term) -> Span:
    demand(term.op is Op.SUM and term.args[2] == INFINITY, "a series")
    return Span(term)


def linear_combination(term: Term, *parts: Term) -> Axiom:
    """If f = c g + d h + ..., so are their integrals or sums, if those on the right have values.

    The parts are c, g, d, h, ...
    """
    span, weights, functions = Span(term), parts[::2], parts[1::2]
    demand(len(weights) == len(functions), "a function for each weight")
    others = [span.of(fn) for fn in functions]

    def combined(values: list[Term]) -> Term:
        return total(c * value for c, value in zip(weights, values, strict=True))

    each = span.throughout(
        lambda x: eq(span.fn(x), combined([fn(x) for fn in functions])), span.fn, *functions
    )
    conditions = (span.is_proper, *map(has_value, (*weights, *others)), each)
    return Axiom(conditions, _equal_with_value(term, combined(others)))


def comparison(order: Term) -> Axiom:
    """Integrals or sums over one range, that have values, are ordered as their functions are.

    The order is <= or <. A strict one needs a term.
    """
    demand(order.op in (Op.LE, Op.LT), "<= or <")
    span, big = Span(order.args[0]), Span(order.args[1]).fn
    demand(order.args == (span.of(span.fn), span.of(big)), "one operator, over one range")
    some = [compare(Op.LE, span.lower, span.upper)] if order.op is Op.LT else []
    each = span.throughout(lambda x: call(order.op, span.fn(x), big(x)), span.fn, big)
    return Axiom((span.is_proper, *some, *map(has_value, order.args), each), order)


def dominated(term: Term, bound: Term) -> Axiom:
    """An integral or a series converges if |f| <= g and that of g does."""
    span = Span(term)
    smaller, larger = span.of(span.fn), span.of(bound)
    each = span.throughout(
        lambda x: all_of(le(-bound(x), span.fn(x)), le(span.fn(x), bound(x))), span.fn, bound
    )
    return Axiom((span.is_proper, has_value(larger), each), has_value(smaller))


def proper_integral(integral: Term) -> Axiom:
    """A function that is continuous on [a, b], ends included, has an integral there."""
    demand(integral.op is Op.INTEGRAL, "an integral")
    fn, a, b = integral.args
    demand_continuous(fn)
    demand(not infinite_sign(a) and not infinite_sign(b), "finite ends")
    each = for_all(lambda x: in_range(x, a, b), lambda x: has_value(fn(x)))
    return Axiom((Span(integral).is_proper, each), has_value(integral))


def substitution(integral: Term, other: Term, change: Term, sign: Term) -> Axiom:
    """The integral of f(x) is that of f(g(t)) |g'(t)|, or neither has a value.

    Here g, the change, takes the other's range onto this one, and g' has the sign 1 or -1.
    """
    demand(integral.op is other.op is Op.INTEGRAL, "two integrals")
    demand(sign in (ONE, number(-1)), "a sign")
    old, new = Span(integral), Span(other)
    for fn in (old.fn, new.fn, change):
        demand_continuous(fn)

    def carries(t: Term) -> Term:
        (slope, smooth), value = slope_at(change, t), old.fn(change(t))
        same = eq(new.fn(t), sign * slope * value)
        return all_of(smooth, gt(sign * slope, 0), has_value(value), same)

    start, end = (old.lower, old.upper)[:: int(sign.value)]
    ends = (
        tends(from_inside(change, new.lower, 1), start),
        tends(from_inside(change, new.upper, -1), end),
    )
    conditions = (old.is_proper, new.is_proper, *ends, new.throughout(carries, new.fn))
    return Axiom(conditions, _interchangeable(integral, other))


def reindexing(term: Term, other: Term) -> Axiom:
    """Sums with the same terms in the same order are equal, or neither has a value."""
    demand(term.op is other.op is Op.SUM, "two sums")
    old, new = Span(term), Span(other)
    demand(infinite_sign(old.upper) == infinite_sign(new.upper), "two series, or two finite sums")
    shift = new.lower - old.lower
    lengths = [] if infinite_sign(old.upper) else [eq(new.upper, old.upper + shift)]
    each = old.throughout(lambda k: _equal_with_value(new.fn(k + shift), old.fn(k)), old.fn)
    return Axiom((old.is_proper, new.is_proper, *lengths, each), _interchangeable(term, other))


def first_term(series: Term) -> Axiom:
    """A series is its first term plus the rest, or neither has a value."""
    span = _demand_series(series)
    rest = series.with_args([span.fn, span.lower + 1, INFINITY])
    return Axiom((span.is_proper,), _interchangeable(series, span.fn(span.lower) + rest))


def limit_of_sequence(n: Term, body: Term) -> Term:
    return Term(Op.LIMIT, (function(n, body), INFINITY), 0)


def series_is_limit(series: Term) -> Axiom:
    """A series is the limit of its partial sums, or neither has a value."""
    span, n = _demand_series(series), fresh_name(Sort.INTEGER, "n")
    limit = limit_of_sequence(n, series.with_args([span.fn, span.lower, n]))
    return Axiom((), _interchangeable(series, limit))


def telescoping_series(series: Term, partial: Term, value: Term) -> Axiom:
    """If f(k) = F(k) - F(k - 1) from a on, the series is F's limit less F(a - 1).

    It has no value if that limit is infinite.
    """
    span, n = _demand_series(series), fresh_name(Sort.INTEGER, "n")
    demand(partial.op is Op.FUNCTION, "a function")
    each = span.throughout(lambda k: eq(span.fn(k), partial(k) - partial(k - 1)), span.fn)
    conditions = (span.is_proper, each, tends(limit_of_sequence(n, partial(n)), value))
    if infinite_sign(value):
        return Axiom(conditions, negation(has_value(series)))
    return Axiom(conditions, _equal_with_value(series, value - partial(span.lower - 1)))


def telescoping_product(product: Term, partial: Term, value: Term) -> Axiom:
    """If F(a - 1) = 1 and F(k) = F(k - 1) f(k) from a on, the infinite product is F's limit."""
    demand(product.op is Op.PRODUCT and partial.op is Op.FUNCTION, "a product and a function")
    demand(not any(part.is_typed for part in (*product.args, partial, value)), "numbers alone")
    demand(not infinite_sign(value), "a finite limit")
    span, n = _demand_series(call(Op.SUM, *product.args)), fresh_name(Sort.INTEGER, "n")
    each = span.throughout(lambda k: eq(partial(k), partial(k - 1) * span.fn(k)), span.fn)
    start, limit = eq(partial(span.lower - 1), 1), tends(limit_of_sequence(n, partial(n)), value)
    return Axiom((span.is_proper, start, each, limit), _equal_with_value(product, value))


def ratio_test(limit: Term, ratio: Term, value: Term) -> Axiom:
    """A sequence tends to 0 if f(n + 1) = r(n) f(n), and r tends to a value between -1 and 1."""
    way = Approach(limit)
    demand(way.x.sort is Sort.INTEGER and way.direction > 0, "a sequence")
    demand(ratio.op is Op.FUNCTION, "a function")
    step = all_of(has_value(way.body), eq(limit.args[0](way.x + 1), ratio(way.x) * way.body))
    is_small = between(number(-1), value, ONE)
    conditions = (is_small, tends(way.of(ratio(way.x)), value), way.eventually(step))
    return Axiom(conditions, tends(limit, number(0)))


RULES = (
    linear_combination,
    comparison,
    dominated,
    proper_integral,
    substitution,
    reindexing,
    first_term,
    series_is_limit,
    telescoping_series,
    telescoping_product,
    ratio_test,
)
