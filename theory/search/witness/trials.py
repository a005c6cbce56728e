"""Running a claim on finite learning problems, and shrinking one on which it fails."""

import math
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from operator import itemgetter
from random import Random

from numerics.exact.reals import NoValue, Unknown
from numerics.terms.tree import Term, all_of
from theory.claims.trials import Simulation, Trials
from theory.kernel.evidence import Model
from theory.kernel.models import situate
from theory.kernel.statement import Statement
from theory.search.budget import Budget
from theory.search.witness.hunt import Sighting, sighting, slack
from theory.search.witness.models import Builder, Choices
from theory.search.witness.simulation import ChanceBound, chance_bounds

_SIMULATED_PROBLEMS = 1
_REACHES = (2, 3, 4, 5, 99, 99)
_WALK = 100
_SHRINKING_STEPS = 600


def outcome_in(model: Model, formula: Term) -> Sighting:
    return sighting(*situate(model, formula))


def _size(model: Model, choices: Choices) -> tuple[int, int, int]:
    return len(model.problem.points), len(model.problem.kernel), sum(choices.used.values())


class ModelHunt:
    def __init__(self, statement: Statement, *further: Term) -> None:
        self.statement = statement
        self.builder = Builder(statement, *further)
        self.random = Random(0)
        self.drawn = 0
        self.models: list[Model] = []
        self.outcomes: Counter[Sighting] = Counter()
        self.simulations: list[Simulation] = []
        self._bounds: list[ChanceBound] = []
        # By the identity of a model, which the builder holds.
        self._slacks: dict[int, float] = {}
        self._sightings: dict[int, Sighting] = {}

    def draw(self, draws: int, budget: Budget) -> Iterator[tuple[Model, Choices]]:
        """Small problems first."""
        for _ in range(draws):
            budget.check()
            self.drawn += 1
            choices = Choices(
                random=self.random, reach=self.random.choice(_REACHES[: 2 + self.drawn // 5])
            )
            if (model := self.builder.build(choices, 2 + (self.drawn % 4 == 0))) is not None:
                yield model, choices

    def descend(self, steps: int, budget: Budget) -> Iterator[tuple[Model, Choices]]:
        """Walks downhill in slack, each from two inputs on which the claim holds strictly."""
        while steps > 0:
            steps, choices = steps - 1, Choices({"inputs": 1, "rank": 2}, self.random)
            budget.check()
            if (model := self.builder.build(choices)) is None:
                continue
            least = self._slack(model)
            for _ in range(_WALK if 0 < least < math.inf else 0):
                budget.check()
                steps, trial = steps - 1, choices.mutated(self.random)
                if (moved := self.builder.build(trial, len(model.problem.kernel))) is not None:
                    room = self._slack(moved)
                    if room < 0:
                        yield moved, trial
                    elif 0 < room <= least:
                        choices, least = trial, room

    def _slack(self, model: Model) -> float:
        if id(model) not in self._slacks:
            self._slacks[id(model)] = math.inf
            with suppress(NoValue, Unknown):
                self._slacks[id(model)] = float(slack(*situate(model, self.statement.show)))
        return self._slacks[id(model)]

    def _outcome(self, model: Model) -> Sighting:
        if id(model) not in self._sightings:
            outcome = outcome_in(model, self.statement.show)
            if outcome in (Sighting.FAILS, Sighting.NO_VALUE) and not self._surely_meets(model):
                outcome = Sighting.UNCLEAR
            self._sightings[id(model)] = outcome
        return self._sightings[id(model)]

    def findings(
        self, found: Iterator[tuple[Model, Choices]], budget: Budget, *sought: Sighting
    ) -> Iterator[tuple[Sighting, Model]]:
        for model, choices in found:
            outcome = self._outcome(model)
            self._bounds += chance_bounds(self.statement, model)
            self.models.append(model)
            self.outcomes[outcome] += 1
            if outcome in sought:
                yield outcome, self._shrunk(model, choices, outcome, budget)

    def _surely_meets(self, model: Model) -> bool:
        return outcome_in(model, all_of(*self.statement.given)) is Sighting.HOLDS

    def _shrunk(self, model: Model, choices: Choices, outcome: Sighting, budget: Budget) -> Model:
        """Lower each choice; where none can be, wander among the problems that are no larger."""
        choices = Choices(dict(choices.used), used=choices.used)
        best, pending = (_size(model, choices), model), choices.simpler()
        for step in range(_SHRINKING_STEPS):
            if budget.left <= 0:
                break
            afresh = Choices(random=self.random, reach=3)
            trial = next(pending, None) or (choices.mutated(self.random) if step % 2 else afresh)
            smaller = self.builder.build(trial)
            if smaller is not None and (size := _size(smaller, trial))[:2] <= best[0][:2]:
                if self._outcome(smaller) is outcome:
                    choices = Choices(dict(trial.used), used=trial.used)
                    best, pending = min(best, (size, smaller), key=itemgetter(0)), choices.simpler()
        return best[1]

    def simulate(self, budget: Budget) -> None:
        """Monte Carlo, at sample sizes that are too large to enumerate."""
        varied = sorted(self._bounds, key=lambda bound: -min(len(bound.model.problem.points), 3))
        for bound in varied[: 4 * _SIMULATED_PROBLEMS]:
            if len(self.simulations) < _SIMULATED_PROBLEMS:
                self.simulations += bound.simulated(budget)

    @property
    def trials(self) -> Trials:
        bounds = self._bounds
        informative = sum(bound.is_informative for bound in bounds) if bounds else None
        unclear = len(self.models) - self.outcomes[Sighting.HOLDS]
        return Trials(len(self.models), unclear, informative, tuple(self.simulations))
