"""The benches of a statement, each built only when it is asked for."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import chain, count, islice

from numerics.terms.tree import Term
from theory.kernel.statement import Statement
from theory.search.budget import Budget
from theory.search.corrections.bench import Bench, benches


class Sampling:
    """Of the first of the statements whose hypotheses are met. They have one conclusion."""

    def __init__(
        self, statements: Iterable[Statement], budget: Budget, *, is_signed: bool = False
    ) -> None:
        self._statements, self._budget, self._is_signed = list(statements), budget, is_signed
        self._built: list[Bench] = []

    @cached_property
    def _source(self) -> tuple[Statement, Iterator[Bench]]:
        for statement in self._statements:
            own = benches(statement, self._budget, is_signed=self._is_signed)
            if (first := next(own, None)) is not None and first.has_points:
                return statement, chain([first], own)
        return self._statements[-1], iter(())

    @property
    def statement(self) -> Statement:
        return self._source[0]

    def every(self) -> Iterator[Bench]:
        """With those at which the conclusion has no value."""
        for place in count():
            self._built += islice(self._source[1], place + 1 - len(self._built[: place + 1]))
            if place == len(self._built):
                return
            yield self._built[place]

    def __iter__(self) -> Iterator[Bench]:
        return (bench for bench in self.every() if bench.has_values)

    @property
    def first(self) -> Bench | None:
        return next(iter(self), None)

    @property
    def has_no_value(self) -> bool:
        return self.first is None and bool(self._built)

    def holds(self, formula: Term) -> bool:
        return self.first is not None and all(bench.holds(formula) for bench in self)

    def fails(self, share: float, shapes: int | None = None) -> bool:
        """At this share of the points of each shape."""
        own = islice(self, shapes)
        return self.first is not None and all(bench.failing_share >= share for bench in own)
