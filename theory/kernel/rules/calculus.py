"""Rules for derivatives, and the mean value, intermediate value and fundamental theorems."""

from numerics.exact.derivatives import derivative, is_continuous
from numerics.terms.tree import (
    FALSE,
    ONE,
    Op,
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
    negation,
    number,
)
from theory.kernel.meaning import (
    compare,
    finite_ones_have_values,
    for_all,
    for_some,
    has_value,
    total,
)
from theory.kernel.rules.axiom import Axiom, demand, demand_real_function
from theory.kernel.rules.existence import between, is_zero_of
from theory.kernel.rules.limits import tends


def slope_at(fn: Term, point: Term) -> tuple[Term, Term]:
    """The chain rule's derivative at a point, and a condition under which it is the derivative."""
    demand_real_function(fn)
    x = fresh_name()
    slope, written = derivative(fn(x), x)
    smooth = total(written)
    return function(x, slope)(point), all_of(has_value(fn(point)), function(x, smooth)(point))


def demand_continuous(fn: Term) -> None:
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


def local_formula(diff: Term, formula: Term, a: Term, b: Term) -> Axiom:
    """A function that equals a formula throughout (a, b) has that formula's derivative there."""
    demand(diff.op is Op.DIFF, "a derivative")
    fn, point = diff.args
    demand_real_function(fn)
    slope, smooth = slope_at(formula, point)

    def agrees(x: Term) -> Term:
        return all_of(has_value(fn(x)), has_value(formula(x)), eq(fn(x), formula(x)))

    same = for_all(lambda x: between(a, x, b), agrees)
    conditions = (has_value(point), between(a, point, b), smooth, same)
    return Axiom(conditions, all_of(has_value(diff), eq(diff, slope)))


def continuity(limit: Term) -> Axiom:
    """A function tends to its value at a point where the chain rule gives it a derivative."""
    demand(limit.op is Op.LIMIT, "a limit")
    fn, point = limit.args
    return Axiom(
        (has_value(point), slope_at(fn, point)[1]), all_of(has_value(limit), eq(limit, fn(point)))
    )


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
    demand_continuous(fn)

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


def from_limit(fn: Term, x: Term, end: Term, value: Term, order: Term) -> Axiom:
    """f(x) is above f's limit at an end, if f rises on the way from there.

    In `order`, < or <= is the strictness, and the left side is 1 if x is above the end, else -1.
    """
    demand_continuous(fn)
    demand(
        order.op in (Op.LT, Op.LE) and order.args[0] in (ONE, number(-1)), "a strictness and a side"
    )
    demand(not infinite_sign(value), "a finite limit")
    side = int(order.args[0].value)
    a, b = (end, x)[::side]

    def rises(t: Term) -> Term:
        slope, smooth = slope_at(fn, t)
        return all_of(smooth, call(order.op, 0, side * slope))

    start = all_of(
        finite_ones_have_values(end, x, fn(x)),
        compare(Op.LT, a, b),
        tends(from_inside(fn, end, side), value),
    )
    return Axiom((start, for_all(lambda t: between(a, t, b), rises)), call(order.op, value, fn(x)))


def concave(fn: Term, a: Term, x: Term, b: Term) -> Axiom:
    """A continuous function with f'' <= 0 inside [a, b] lies above its chord."""
    demand_continuous(fn)
    t = fresh_name()
    slope, smooth = slope_at(fn, t)

    def bends(u: Term) -> Term:
        second, smoother = slope_at(function(t, slope), u)
        return all_of(function(t, smooth)(u), smoother, le(second, 0))

    ends = all_of(*map(has_value, (a, x, b, fn(a), fn(b))), le(a, x), le(x, b))
    chord = ge((b - a) * fn(x), (b - x) * fn(a) + (x - a) * fn(b))
    return Axiom((ends, for_all(lambda u: between(a, u, b), bends)), chord)


def crossing(fn: Term, a: Term, b: Term, start: Term, end: Term) -> Axiom:
    """A function continuous on (a, b), whose limits there have opposite signs, has a zero."""
    demand_continuous(fn)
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
    """If a < b and F' = f, continuous on (a, b), the integral is the change in F's limits.

    It has no value if one of them is infinite.
    """
    demand(integral.op is Op.INTEGRAL, "an integral")
    fn, a, b = integral.args
    demand_continuous(fn)

    def matches(x: Term) -> Term:
        slope, smooth = slope_at(primitive, x)
        return all_of(has_value(fn(x)), smooth, eq(slope, fn(x)))

    conditions = (
        compare(Op.LT, a, b),
        for_all(lambda x: between(a, x, b), matches),
        tends(from_inside(primitive, a, 1), start),
        tends(from_inside(primitive, b, -1), end),
    )
    if infinite_sign(start) or infinite_sign(end):
        return Axiom(conditions, negation(has_value(integral)))
    return Axiom(conditions, all_of(has_value(integral), eq(integral, end - start)))


def integral_ends(integral: Term) -> Axiom:
    """An integral changes sign with its direction, and is 0 over a single point."""
    demand(integral.op is Op.INTEGRAL, "an integral")
    fn, a, b = integral.args
    back = integral.with_args([fn, b, a])
    empty = (
        FALSE
        if infinite_sign(a) or infinite_sign(b)
        else all_of(has_value(a), has_value(b), eq(a, b), has_value(fn(a)))
    )
    facts = [
        implies(has_value(back), all_of(has_value(integral), eq(integral, -back))),
        implies(has_value(integral), has_value(back)),
        implies(empty, all_of(has_value(integral), eq(integral, 0))),
    ]
    return Axiom((), all_of(*facts))


def integral_parts(integral: Term, cut: Term) -> Axiom:
    """An integral is the sum of its parts on both sides of a point, and needs both to converge."""
    demand(integral.op is Op.INTEGRAL, "an integral")
    fn, a, b = integral.args
    left, right = integral.with_args([fn, a, cut]), integral.with_args([fn, cut, b])
    both = all_of(has_value(left), has_value(right))
    adds = implies(both, all_of(has_value(integral), eq(integral, left + right)))
    return Axiom(
        (has_value(cut), between(a, cut, b)), all_of(adds, implies(has_value(integral), both))
    )


RULES = (
    chain_rule,
    local_formula,
    continuity,
    derivative_is_limit,
    increasing,
    nondecreasing,
    from_limit,
    concave,
    crossing,
    antiderivative,
    integral_ends,
    integral_parts,
)
