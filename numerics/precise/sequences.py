"""Functions and sequences: their values, their sums and their products."""

from typing import Any

from numerics.precise import arrays, estimates, matrices
from numerics.precise.estimates import Number
from numerics.precise.scope import Evaluators, Valuation
from numerics.terms.failures import Unknown
from numerics.terms.sorts import NUMBERS
from numerics.terms.tree import Op, Term, is_endless

_LONGEST_RANGE = 1_000_000
_FIRST_FACTORS = 64
_NOT_WHOLE = "a range needs integer limits"


def members(scope: Valuation, term: Term) -> list[Any]:
    """The values of a function from its first limit to its last."""
    ends = [scope.finite(end) for end in term.args[1:]]
    if ends[1] - ends[0] > _LONGEST_RANGE:
        raise Unknown
    first, last = (scope.run.integer(end, _NOT_WHOLE) for end in ends)
    f = scope.function(term.args[0])
    return [f(scope.mp.mpf(k)) for k in range(first, last + 1)]


def _halves(scope: Valuation, term: Term) -> list[estimates.RealFunction]:
    """The terms of an endless range, as one or two sequences from 0."""
    f, (first, last) = scope.function(term.args[0]), map(scope.end, term.args[1:])
    if term.sort not in NUMBERS or first > last or first == last:
        raise Unknown
    if first == -last:
        return [f, lambda k: f(-1 - k)]
    step = 1 if scope.mp.isinf(last) else -1
    start = scope.run.integer(first if step > 0 else last, _NOT_WHOLE)
    return [lambda k: f(start + step * k)]


def _sum(scope: Valuation, term: Term) -> Any:
    run = scope.run
    if is_endless(term):
        with run.estimating():
            return run.sum(estimates.series(run.mp, f, run.bits + 8) for f in _halves(scope, term))
    values = members(scope, term)
    if not values:
        return arrays.zero(scope, term.sort)
    return matrices.combination(run, [1] * len(values), values)


def _product(scope: Valuation, term: Term) -> Number:
    if not is_endless(term):
        return scope.mp.fprod(members(scope, term))
    with scope.run.estimating():
        return scope.mp.fprod(_endless_product(scope, f) for f in _halves(scope, term))


def _endless_product(scope: Valuation, f: estimates.RealFunction) -> Number:
    """The first factors may have any sign."""
    mp = scope.mp
    start = max((k + 1 for k in range(_FIRST_FACTORS) if f(mp.mpf(k)) <= 0), default=0)

    def logarithm(k: Number) -> Number:
        if (factor := f(start + k)) <= 0:
            raise Unknown
        return mp.log(factor)

    head = mp.fprod(f(mp.mpf(k)) for k in range(start))
    return head * mp.exp(estimates.series(mp, logarithm, scope.run.bits + 8))


def _applied(scope: Valuation, term: Term) -> Any:
    value, *arguments = scope.arguments(term)
    for argument in arguments:
        value = value(argument)
    return value


def _looked_up(scope: Valuation, term: Term) -> Any:
    index, default, *values = scope.arguments(term)
    return values[int(index)] if 0 <= index < len(values) else default


def _unnamed(scope: Valuation, term: Term) -> Any:
    raise Unknown


EVALUATORS: Evaluators = {
    Op.NAME: _unnamed,
    Op.NAMED: lambda scope, term: scope.compute(term.args[0]),
    Op.FUNCTION: lambda scope, term: scope.function(term),
    Op.APPLY: _applied,
    Op.TABLE: _looked_up,
    Op.TUPLE: lambda scope, term: tuple(scope.arguments(term)),
    Op.CASES: lambda scope, term: scope.finite(term.args[1 if scope.value(term.args[0]) else 2]),
    Op.SUM: _sum,
    Op.PRODUCT: _product,
}
