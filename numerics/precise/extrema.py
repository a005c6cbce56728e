"""Maxima over ranges, and suprema over outcomes, integers and reals."""

from collections.abc import Callable, Iterator
from itertools import pairwise

from numerics.precise import estimates, sequences, trials
from numerics.precise.estimates import Number, RealFunction
from numerics.precise.scope import Evaluators, Valuation, opened
from numerics.terms.failures import NoValue, Unknown
from numerics.terms.tree import Op, Sort, Term

_STEPS = 48  # of a scan between two places where the condition may turn


def _maximum(scope: Valuation, term: Term) -> Number:
    if not (values := sequences.members(scope, term)):
        raise NoValue("the range is empty")
    return max(values)


def _supremum(scope: Valuation, term: Term) -> Number:
    x, body = opened(term.args[0])
    value, condition = body.args
    f, admits = scope.curve(x, value), scope.curve(x, condition)
    with scope.run.estimating():
        if x.sort is Sort.OUTCOME:
            found = [f(w) for w in trials.values(scope, x, condition) if admits(w)]
        elif x.sort is Sort.INTEGER:
            found = list(_on_integers(scope, f, admits, trials.integers(scope, x, condition)))
        elif x.sort is Sort.REAL:
            found = list(_on_reals(scope, f, admits, sorted({*trials.turns(scope, x, condition)})))
        else:
            raise Unknown
    if not found or scope.mp.isinf(max(found)):
        raise NoValue("the set is empty, or has no upper bound")
    return max(found)


def _on_integers(
    scope: Valuation, f: RealFunction, admits: Callable[[Number], bool], window: list[Number]
) -> Iterator[Number]:
    """The values in the window and, where the set goes on, those farther out and their limit."""
    if any(b - a > 1 and admits(a) for a, b in pairwise(window)):
        raise Unknown
    yield from map(f, filter(admits, window))
    for edge, side in ((window[0], -1), (window[-1], 1)):
        beyond = [f(k) for step in range(1, 4 * _STEPS) if admits(k := edge + side * step)]
        if beyond:
            limit = estimates.limit(scope.mp, f, side * scope.mp.inf, 0, scope.run.bits)
            if beyond[-1] > max(limit, *beyond[:-1], f(edge) if admits(edge) else limit):
                raise Unknown  # it peaks farther out
            yield from (*beyond, limit)


def _on_reals(
    scope: Valuation, f: RealFunction, admits: Callable[[Number], bool], turns: list[Number]
) -> Iterator[Number]:
    """The values at the turns; and between them, at each peak of a scan and towards each end."""
    mp = scope.mp
    yield from map(f, filter(admits, turns))
    for a, b in pairwise([-mp.inf, *turns, mp.inf]):
        reaches = [mp.exp(mp.mpf(k) / 2) for k in range(-_STEPS // 2, _STEPS // 2)]
        if mp.isinf(a) or mp.isinf(b):
            grid = sorted(b - reach if mp.isinf(a) else a + reach for reach in reaches)
        else:
            grid = [a + (b - a) * reach / (1 + reach) for reach in reaches]
        if len(truths := set(map(admits, grid))) > 1:
            raise Unknown
        if not truths.pop():
            continue
        yield from (values := [f(point) for point in grid])
        for i in range(1, len(grid) - 1):
            if values[i - 1] < values[i] >= values[i + 1]:
                yield estimates.peak(mp, f, grid[i - 1], grid[i + 1], scope.run.bits)
        for end, side, (outer, inner) in ((a, 1, values[:2]), (b, -1, values[:-3:-1])):
            if outer > inner:
                limit = estimates.limit(mp, f, end, side, scope.run.bits)
                if scope.run.order(limit, outer) < 0:
                    raise Unknown  # it peaks beyond the scan
                yield limit


EVALUATORS: Evaluators = {Op.MAXIMUM: _maximum, Op.SUPREMUM: _supremum}
