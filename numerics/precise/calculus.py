"""Derivatives, gradients, limits, integrals and roots, by the methods of `estimates`."""

from collections.abc import Callable
from functools import partial
from typing import Any

from numerics.precise import estimates, matrices
from numerics.precise.estimates import Number, RealFunction
from numerics.precise.scope import Evaluators, Valuation, opened
from numerics.terms.failures import NoValue
from numerics.terms.tree import Op, Term, infinite_sign, subterms

_SPARE_BITS = 8


def _derivative(scope: Valuation, _: Term, f: RealFunction, point: Number) -> Number:
    return estimates.derivative(scope.mp, f, point)


def _gradient(
    scope: Valuation, _: Term, f: RealFunction, point: matrices.Matrix
) -> matrices.Matrix:
    """The partial derivatives, if they also give the slope along one slanting line."""
    mp, run = scope.mp, scope.run

    def along(direction: list[Number], t: Number) -> Number:
        return f([[x + t * step] for (x,), step in zip(point, direction, strict=True)])

    slanting = [mp.one / (i + 2) for i in range(len(point))]
    directions = [*matrices.diagonal(run, [1] * len(point)), slanting]
    *slopes, other = (
        estimates.derivative(mp, partial(along, direction), mp.zero) for direction in directions
    )
    if abs(mp.fdot(slopes, slanting) - other) > mp.ldexp(mp.norm([*slopes, other]), -run.bits):
        raise NoValue("its partial derivatives do not make a gradient")
    return matrices.column(slopes)


def _limit(scope: Valuation, term: Term, f: RealFunction, point: Number) -> Number:
    sides = (-1, 1) if term.value == 0 and scope.mp.isfinite(point) else (term.value,)
    bits = scope.run.bits + _SPARE_BITS
    value, *other = (estimates.limit(scope.mp, f, point, side, bits) for side in sides)
    if other and not scope.run.tied(value, other[0]):
        raise NoValue("its limits from the left and the right differ")
    return value


def _integral(scope: Valuation, _: Term, f: RealFunction, *ends: Number) -> Number:
    return estimates.integral(scope.mp, f, list(ends), scope.run.bits + _SPARE_BITS)


def _root(scope: Valuation, _: Term, f: RealFunction, lower: Number, upper: Number) -> Number:
    found = estimates.zeros(scope.mp, f, lower, upper)
    if len(found) != 1:
        raise NoValue(f"a scan finds {len(found)} zeros, and there must be one")
    return found[0]


def _estimated(method: Callable[..., Any]) -> Callable[[Valuation, Term], Any]:
    def evaluator(scope: Valuation, term: Term) -> Any:
        x, body = opened(term.args[0])
        ends = [scope.end(end) for end in term.args[1:]]
        for part in subterms(body):
            if part.op is Op.ROOT and x not in part.names:
                scope.value(part)  # so that a missing inner root is named as the cause
        with scope.run.estimating():
            return method(scope, term, scope.curve(x, body), *ends)

    return evaluator


def _diverges(scope: Valuation, formula: Term) -> bool:
    limit, end = formula.args
    try:
        return bool(scope.value(limit) == infinite_sign(end) * scope.mp.inf)
    except NoValue:
        return False


EVALUATORS: Evaluators = {
    Op.DIFF: _estimated(_derivative),
    Op.GRADIENT: _estimated(_gradient),
    Op.LIMIT: _estimated(_limit),
    Op.INTEGRAL: _estimated(_integral),
    Op.ROOT: _estimated(_root),
    Op.DIVERGES: _diverges,
}
