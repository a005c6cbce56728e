"""Means, conditional means and independence on a finite probability space."""

from itertools import product
from typing import Any

from numerics.precise import matrices
from numerics.precise.scope import Evaluators, Valuation
from numerics.terms.tree import Op, Term


def _at_each_outcome(scope: Valuation, fn: Term) -> list[Any]:
    return list(map(scope.function(fn), range(len(scope.world.weights))))


def _level_sets(scope: Valuation, values: list[Any]) -> list[set[int]]:
    """The outcomes, grouped by the value that a quantity or an event takes there."""
    groups: dict[int, set[int]] = {}
    for outcome, value in enumerate(values):
        alike = (first for first in groups if matrices.are_equal(scope.run, values[first], value))
        groups.setdefault(next(alike, outcome), set()).add(outcome)
    return list(groups.values())


def _partitions(scope: Valuation, rows: list[tuple[Any, ...]]) -> list[list[set[int]]]:
    return [_level_sets(scope, list(values)) for values in zip(*rows, strict=True)]


def _mean(scope: Valuation, term: Term) -> Any:
    return matrices.combination(scope.run, scope.weights, _at_each_outcome(scope, term.args[0]))


def _conditional_mean(scope: Valuation, term: Term) -> Any:
    rows, outcome = _at_each_outcome(scope, term.args[0]), scope.value(term.args[1])
    partitions = _partitions(scope, [row[1:] for row in rows])
    cell = set.intersection(*(block for sets in partitions for block in sets if outcome in block))
    weights = scope.weights
    mass = scope.mp.fsum(weights[w] for w in cell)
    shares, values = [weights[w] / mass for w in cell], [rows[w][0] for w in cell]
    return matrices.combination(scope.run, shares, values)


def _independent(scope: Valuation, formula: Term) -> bool:
    mp, weights = scope.mp, scope.weights

    def chance(event: set[int]) -> Any:
        return mp.fsum(weights[w] for w in event)

    return all(
        scope.run.order(chance(set.intersection(*events)), mp.fprod(map(chance, events))) == 0
        for events in product(*_partitions(scope, _at_each_outcome(scope, formula.args[0])))
    )


EVALUATORS: Evaluators = {
    Op.MEAN: _mean,
    Op.CONDITIONAL: _conditional_mean,
    Op.INDEPENDENT: _independent,
}
