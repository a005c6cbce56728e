"""Instances of a statement's hypotheses, on which the prover tests a formula before it tries it."""

from contextlib import suppress
from functools import cached_property

import numpy as np

from numerics.terms.sorts import Array
from numerics.terms.tree import (
    TRUE,
    Op,
    Sort,
    Term,
    call,
    names_and_dimensions,
    negation,
    number,
)
from theory.kernel.grounding.points import Grounding
from theory.kernel.statement import Statement
from theory.search.budget import Budget
from theory.search.instances.counts import even_counts
from theory.search.instances.equations import Solving
from theory.search.instances.hunt import UNFIT
from theory.search.instances.screen import Screen, clear_failure, sees
from theory.search.instances.screening import may_hold
from theory.search.instances.shapes import WrittenOut, parts_of
from theory.search.instances.trial import InstanceTrial

_DRAWS = 500
_FEWEST_FAILURES = 2  # since a hypothesis about all values is only sampled
_INDICES = ((1, 2, 1), (2, 1, 1), (1, 1, 2))  # for the first names that a proof has brought in


class Guide:
    def __init__(self, statement: Statement, budget: Budget) -> None:
        self._statement, self._budget = statement, budget

    @cached_property
    def _sample(self) -> tuple[WrittenOut, Screen] | None:
        main = parts_of(self._statement)[0]
        for counts in list(even_counts(self._statement))[1::-1]:
            with suppress(*UNFIT):
                instance = main.instance(main.own(counts), main.local_variants[0])
                trial = InstanceTrial(instance, Solving.SLACK, 0, self._budget)
                if trial.has_nested_suprema:  # then a guess costs more than an attempt
                    return None
                if (screen := trial.sample(_DRAWS)) is not None:
                    return instance, screen
        return None

    def allows_numbers(self, goal: Term) -> bool:
        return may_hold(goal, self._budget)

    def allows(self, formula: Term) -> bool:
        """False if a formula of the kernel fails, for some value of its new names."""
        if self._sample is None or not sees(formula):
            return True
        instance, screen = self._sample
        new = sorted(names_and_dimensions(formula) - {*instance.point}, key=lambda x: x.label)
        if not {*self._statement.names}.isdisjoint(new):
            return True
        written = _as_written(formula)
        for indices in _INDICES if new else _INDICES[:1]:
            point = dict(instance.point)
            with suppress(*UNFIT):
                for i, x in enumerate(new):
                    point[x] = _value(x, indices[i % len(indices)], Grounding(point))
                margins = screen(Grounding(point)(written))
                if np.sum(margins < clear_failure(written)) >= min(_FEWEST_FAILURES, margins.size):
                    return False
        return True


def _value(x: Term, index: int, ground: Grounding) -> Term:
    if not isinstance(x.sort, Array):
        return number(index - 1 if x.sort is Sort.OUTCOME else index)
    rows, columns = ground.shape(x.sort)
    entries = tuple(number((-1) ** i * index) / (i + 2) for i in range(rows * columns))
    return Term(Op.ARRAY, entries, Array(x.sort.rows and rows, x.sort.columns and columns))


def _as_written(formula: Term, *, is_denied: bool = False) -> Term:
    if formula.op is Op.SOME:
        if not is_denied:
            return TRUE  # no grid shows that nothing exists
        fn = formula.args[0]
        denial = fn.with_args([negation(_as_written(fn.args[0], is_denied=True))])
        return negation(call(Op.FORALL, denial))
    if formula.op in (Op.AND, Op.OR, Op.NOT):
        is_denied ^= formula.op is Op.NOT
        return formula.with_args(_as_written(arg, is_denied=is_denied) for arg in formula.args)
    return formula
