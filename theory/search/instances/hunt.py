"""The hunt through a typed statement's shapes, smallest first."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice, product, tee
from typing import NamedTuple

from numerics.terms.sorts import IllSorted
from numerics.terms.tree import Term
from theory.kernel.evidence import Assignment, Rejected
from theory.kernel.grounding.points import WEIGHTS
from theory.kernel.statement import Statement
from theory.search.budget import Budget
from theory.search.instances.counts import RANKS, Counts, small_counts
from theory.search.instances.equations import Solving
from theory.search.instances.families import FamilyVariant
from theory.search.instances.screen import Unscreenable
from theory.search.instances.shapes import Cluster, WrittenOut, parts_of
from theory.search.instances.trial import InstanceTrial
from theory.search.witness.hunt import Sighting

_MOST_COUNTS, _SETTINGS_TRIED, _SIDE_DRAWS, _SIDE_STEPS = 600, 4, 600, 40
_PLENTY = 100  # of points that met the hypotheses by chance
UNFIT = (Rejected, IllSorted, Unscreenable)

Values = dict[Term, Term]


@dataclass(frozen=True)
class Pass:
    shapes: int
    draws: int
    steps: int  # downhill
    plans: tuple[Solving, ...] = (Solving.EQUATIONS, Solving.SLACK, Solving.LINEAR)


class _Setting(NamedTuple):
    rank: int
    counts: Counts
    own: Counts  # those of the main part


class InstanceHunt:
    def __init__(self, statement: Statement) -> None:
        self._names = [*statement.names, WEIGHTS]
        self._main, *self._sides = parts_of(statement)
        self._unread: Iterator[_Setting] = (
            _Setting(rank, counts, self._main.own(counts))
            for rank, counts in islice(small_counts(statement), _MOST_COUNTS)
        )
        self._instances: dict[tuple[Counts, FamilyVariant], WrittenOut | None] = {}
        self._met: dict[tuple[Cluster, Counts], Values | None] = {}
        self._trials: list[tuple[InstanceTrial, Values]] = []
        self._held: dict[tuple[Counts, FamilyVariant], int] = {}
        self._passes = 0
        self.is_met = False  # some instance seems to meet the hypotheses

    @property
    def tested(self) -> int:
        """Passes may repeat each other's points, so each shape counts by its best pass."""
        is_contested = any(trial.is_contested for trial, _ in self._trials)
        return 0 if is_contested else sum(self._held.values())

    def failures(self, effort: Pass, budget: Budget) -> Iterator[Assignment]:
        seed, self._passes = self._passes, self._passes + 1
        for shape in islice(self._shapes(), effort.shapes):
            budget.check()
            with suppress(*UNFIT):
                instance = self._instance(*shape)
                if instance is None or (rest := self._rest(shape[0], budget)) is None:
                    continue
                for trial in _trials(instance, effort.plans, seed, budget):
                    self._trials.append((trial, rest))
                    trial.scatter(effort.draws)
                    yield from self._found(trial, rest, Sighting.FAILS, budget)
                    if effort.steps:
                        trial.descend(effort.steps, budget.share(0.2))
                        yield from self._found(trial, rest, Sighting.FAILS, budget)
                    self._held[shape] = max(self._held.get(shape, 0), trial.held)
                    self.is_met |= trial.is_met

    def without_value(self, budget: Budget) -> Iterator[Assignment]:
        """Of the points that have been seen."""
        for trial, rest in self._trials:
            with suppress(*UNFIT):
                yield from self._found(trial, rest, Sighting.NO_VALUE, budget)

    def examples(self) -> Iterator[Assignment]:
        """Points that seem to meet the hypotheses and the conclusion."""
        for trial, rest in self._trials:
            if (example := trial.example) is not None:
                yield self._point(rest | trial.closed(example))

    def _settings(self) -> Iterator[_Setting]:
        """Each is worked out once, and only if it is asked for. Most hunts end at the first."""
        self._unread, settings = tee(self._unread)
        return settings

    def _shapes(self) -> Iterator[tuple[Counts, FamilyVariant]]:
        """By the sum of the two ranks."""
        variants = self._main.variants
        for total in range(RANKS + variants[-1][0]):
            seen = set[Counts]()
            for rank, _, own in self._settings():
                if rank > total:
                    break
                if own not in seen:
                    seen.add(own)
                    yield from ((own, x) for further, x in variants if rank + further == total)

    def _found(
        self, trial: InstanceTrial, rest: Values, outcome: Sighting, budget: Budget
    ) -> Iterator[Assignment]:
        return (self._point(rest | values) for values in trial.findings(outcome, budget))

    def _point(self, values: Values) -> Assignment:
        return tuple((x, values[x]) for x in self._names if x in values)

    def _instance(self, counts: Counts, variant: FamilyVariant) -> WrittenOut | None:
        if (counts, variant) not in self._instances:
            self._instances[counts, variant] = None
            self._instances[counts, variant] = self._main.instance(counts, variant)
        return self._instances[counts, variant]

    def _rest(self, own: Counts, budget: Budget) -> Values | None:
        """Values that meet the hypotheses which do not bear on the conclusion."""
        settings = (setting.counts for setting in self._settings() if setting.own == own)
        for counts in islice(settings, _SETTINGS_TRIED):
            values: Values = {}
            for part in self._sides:
                key = part, part.own(counts)
                if key not in self._met:
                    self._met[key] = next(meeting(*key, budget), None)
                if (met := self._met[key]) is None:
                    break
                values |= met
            else:
                return values
        return None


def _trials(
    instance: WrittenOut, plans: Iterable[Solving], seed: int, budget: Budget
) -> Iterator[InstanceTrial]:
    """One for each different way to solve the hypotheses."""
    earlier = []
    is_easily_met = len(instance.given) < 2
    for plan in plans:
        if plan is Solving.SLACK and is_easily_met:
            continue
        trial = InstanceTrial(instance, plan, seed, budget)
        if trial.solved not in earlier:
            earlier.append(trial.solved)
            yield trial
            is_easily_met |= trial.held >= _PLENTY


def meeting(part: Cluster, counts: Counts, budget: Budget) -> Iterator[Values]:
    """Such a part concludes a falsehood, so it fails wherever it is met."""
    variants = [own for _, own in part.variants]
    if part.is_random:
        variants.insert(0, part.sure_variant)
    for steps, variant in product((0, _SIDE_STEPS), variants):
        budget.check()
        with suppress(*UNFIT):
            for trial in _trials(part.instance(counts, variant), Solving, steps, budget):
                trial.scatter(_SIDE_DRAWS)
                if steps:
                    trial.descend(steps, budget)
                yield from trial.findings(Sighting.FAILS, budget)
