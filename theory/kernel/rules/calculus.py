"""Rules for derivatives, and the mean value, intermediate value and fundamental theorems."""

from numerics.derivatives import derivative, is_continuous
from numerics.terms import (
    Op,
    Sort,
    Term,
    all_of,
    any_of,
    call,
    eq,
    fresh_name,
    function,
    ge,
    implies,
    infinite_sign,
    le,
    lt,
)
from theory.kernel.meaning import (
    compare,
    finite_ones_have_values,
    for_all,
    for_some,
    has_value,
    is_integer,
)
from theory.kernel.rules.axiom import Axiom, demand, demand_real_function
from theory.kernel.rules.existence import between, is_zero_of
from theory.kernel.rules.limits import tends


def slope_at(fn: Term, point: Term) -> tuple[Term, Term]:
    """The chain rule's derivative at a point, and a condition under which it is the derivative."""
    demand_real_function(fn)
    x = fresh_name()
    slope, smooth = derivative(fn(x), x)
    return function(x, slope)(point), all_of(has_value(fn(point)), function(x, smooth)(point))


def _demand_continuous(fn: Term) -> None:
    demand_real_function(fn)
    x = fresh_name()
    demand(is_continuous(fn(x), x), "a function built from continuous ones")


def from_inside(fn: Term, end: Term, side: int) -> Term:
    """The limit of a function at the end of a range."""
    return Term(Op.LIMIT, (fn, end), 0 if infinite_sign(end) else side)


def chain_rule(diff: Term) -> Axiom:
    """A derivative is the chain rule's formula, strictly inside the domain of each part."""
    demand(diff.op is Op.DIFF, "a derivative")
    fn, point = diff.args
    slope, smooth = slope_at(fn, point)
    return Axiom((has_value(point), smooth), all_of(has_value(diff), eq(diff, slope)))


def difference_quotient(diff: Term) -> Term:
    fn, point = diff.args
    x = fresh_name()
    return Term(Op.LIMIT, (function(x, (fn(x) - fn(point)) / (x - point)), point), 0)


def derivative_is_limit(diff: Term) -> Axiom:
    """A derivative is the two-sided limit of the difference quotient, or has no value."""
    demand(diff.op is Op.DIFF, "a derivative")
    demand_real_function(diff.args[0])
    fn, point = diff.args
    limit = difference_quotient(diff)
    exists = all_of(has_value(point), has_value(fn(point)), has_value(limit))
    forward = implies(has_value(limit), all_of(has_value(diff), eq(diff, limit)))
    return Axiom((), all_of(forward, implies(has_value(diff), exists)))


def _mean_value(order: Op, fn: Term, a: Term, b: Term) -> Axiom:
    _demand_continuous(fn)

    def rises(x: Term) -> Term:
        slope, smooth = slope_at(fn, x)
        return all_of(smooth, call(order, 0, slope))

    ends = all_of(*map(has_value, (a, b, fn(a), fn(b))))
    inside = for_all(lambda x: between(a, x, b), rises)
    return Axiom((call(order, a, b), ends, inside), call(order, fn(a), fn(b)))


def increasing(fn: Term, a: Term, b: Term) -> Axiom:
    """f(a) < f(b) if a < b, f is continuous on [a, b], and f' > 0 inside."""
    return _mean_value(Op.LT, fn, a, b)


def nondecreasing(fn: Term, a: Term, b: Term) -> Axiom:
    """f(a) <= f(b) if a <= b, f is continuous on [a, b], and f' >= 0 inside."""
    return _mean_value(Op.LE, fn, a, b)


def crossing(fn: Term, a: Term, b: Term, start: Term, end: Term) -> Axiom:
    """A function continuous on (a, b), whose limits there have opposite signs, has a zero."""
    _demand_continuous(fn)
    opposite = any_of(
        all_of(compare(Op.LT, start, 0), compare(Op.GT, end, 0)),
        all_of(compare(Op.GT, start, 0), compare(Op.LT, end, 0)),
    )
    conditions = (
        compare(Op.LT, a, b),
        tends(from_inside(fn, a, 1), start),
        tends(from_inside(fn, b, -1), end),
        opposite,
        for_all(lambda x: between(a, x, b), lambda x: has_value(fn(x))),
    )
    return Axiom(conditions, for_some(lambda x: is_zero_of(fn, a, b, x)))


def antiderivative(integral: Term, primitive: Term, start: Term, end: Term) -> Axiom:
    """If a < b and F' = f, continuous on (a, b), the integral is the change in F's limits."""
    demand(integral.op is Op.INTEGRAL, "an integral")
    demand(not infinite_sign(start) and not infinite_sign(end), "finite limits")
    fn, a, b = integral.args
    _demand_continuous(fn)

    def matches(x: Term) -> Term:
        slope, smooth = slope_at(primitive, x)
        return all_of(has_value(fn(x)), smooth, eq(slope, fn(x)))

    conditions = (
        compare(Op.LT, a, b),
        for_all(lambda x: between(a, x, b), matches),
        tends(from_inside(primitive, a, 1), start),
        tends(from_inside(primitive, b, -1), end),
    )
    return Axiom(conditions, all_of(has_value(integral), eq(integral, end - start)))


def _finite_sum(term: Term) -> tuple[Term, Term, Term, Term]:
    """A sum's function and limits, and the condition that it has a value."""
    demand(term.op is Op.SUM and not any(map(infinite_sign, term.args[1:])), "a finite sum")
    fn, first, last = term.args
    summands = for_all(
        lambda k: all_of(le(first, k), le(k, last)), lambda k: has_value(fn(k)), Sort.INTEGER
    )
    limits = all_of(finite_ones_have_values(first, last), is_integer(first), is_integer(last))
    return fn, first, last, all_of(limits, summands)


def sum_has_value(term: Term) -> Axiom:
    """A sum has a value if its limits are integers and each summand has one; it is 0 if empty."""
    _, first, last, domain = _finite_sum(term)
    return Axiom((domain,), all_of(has_value(term), implies(lt(last, first), eq(term, 0))))


def peel(term: Term, side: Term) -> Axiom:
    """A sum that is not empty is its last summand plus the rest; its first, for a side below 0."""
    fn, first, last, _ = _finite_sum(term)
    demand(side.op is Op.NUMBER, "a side")
    end, ends = (first, (first + 1, last)) if side.value < 0 else (last, (first, last - 1))
    rest = term.with_args([fn, *ends])
    return Axiom(
        (has_value(term), le(first, last)), all_of(has_value(rest), eq(term, fn(end) + rest))
    )


def telescope(term: Term, partial: Term, order: Term) -> Axiom:
    """The sum of f(k) from a to b >= a - 1 compares with F(b) - F(a - 1) as each f(k) does
    with F(k) - F(k - 1). The relation is that of `order`: <=, >= or ==.
    """
    fn, first, last, _ = _finite_sum(term)
    demand(partial.op is Op.FUNCTION and order.op in (Op.LE, Op.GE, Op.EQ), "a function and order")

    def step(k: Term) -> Term:
        values = all_of(has_value(partial(k)), has_value(partial(k - 1)))
        return all_of(values, call(order.op, fn(k), partial(k) - partial(k - 1)))

    each = for_all(lambda k: all_of(le(first, k), le(k, last)), step, Sort.INTEGER)
    ends = all_of(has_value(partial(last)), has_value(partial(first - 1)))
    conclusion = call(order.op, term, partial(last) - partial(first - 1))
    return Axiom((has_value(term), ge(last, first - 1), ends, each), conclusion)


RULES = (
    chain_rule,
    derivative_is_limit,
    increasing,
    nondecreasing,
    crossing,
    antiderivative,
    sum_has_value,
    peel,
    telescope,
)
