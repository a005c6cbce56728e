"""The search for a typed claim: small instances, a proof, and then a longer hunt."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import islice

from numerics.terms.tree import Term
from theory.claims.answers import Progress
from theory.kernel import verdicts
from theory.kernel.evidence import Assignment, Rejected, Use, Witness
from theory.kernel.verdicts import Judgement
from theory.search.instances.equations import Solving
from theory.search.instances.goals import proof_at_a_point
from theory.search.instances.hunt import InstanceHunt, Pass
from theory.search.proof.prover import QUICK
from theory.search.stages import Search, Stage
from theory.search.task import Task

_GLANCE = Pass(shapes=10, draws=1500, steps=0)
# The prover's share of the time that is left, and the hunt that comes after it
_ROUNDS = (
    (0.2, Pass(24, 3000, 0, (Solving.TIGHT, Solving.SHUFFLED, Solving.SLACK, Solving.LINEAR))),
    (0.0, Pass(12, 3000, 24, (Solving.EQUATIONS,))),
    (0.7, Pass(48, 3000, 16, (Solving.EQUATIONS, Solving.TIGHT))),
    (0.0, Pass(24, 3000, 80, (Solving.SHUFFLED, Solving.LINEAR))),
)
_MOST_TRIED = 6  # of the points that only seem to have no value, or to meet the hypotheses


class TypedSearch(Search):
    def __init__(self, task: Task) -> None:
        super().__init__(task)
        show = verdicts.at_each_outcome(task.statement.show)
        self.hunt = InstanceHunt(replace(task.statement, show=show))
        self.examined: set[Term] = set()  # goals of which no proof was found
        self.is_prover_done = False  # it gave up with time to spare

    def stages(self) -> Iterator[Stage]:
        yield partial(self._failure, _GLANCE, 0.3)
        yield self._lack_of_value
        if not (self.undefined or self.hunt.is_met):
            yield self.vacuous
        for i, (share, effort) in enumerate(_ROUNDS[:2] if self.task.cited else _ROUNDS):
            if self.undefined and i == 2:
                return  # it is a finding already, and the long hunts seldom make it a worse one
            if share and not (self.undefined or self.is_prover_done):
                yield partial(self._proof, share)
            yield partial(self._failure, effort, 0.15 if i < 2 else 0.6)
            yield self._lack_of_value

    def progress(self, judgement: Judgement | None) -> Progress:
        return Progress(judgement, tested=self.hunt.tested)

    def consistent_point(self, uses: list[Use]) -> Witness | None:
        goal = partial(verdicts.consistency, self.statement, self.task.citable, uses)
        return self._witness(islice(self.hunt.examples(), _MOST_TRIED), goal)

    def _proof(self, share: float) -> Judgement | None:
        early = self.budget.share(share / 3)
        judgement = self.proof(QUICK, share)
        self.is_prover_done = early.left > 0
        return judgement

    def _failure(self, effort: Pass, share: float) -> Judgement | None:
        points = self.hunt.failures(effort, self.budget.share(share))
        witness = self._witness(points, partial(verdicts.failure, self.statement))
        return None if witness is None else verdicts.refuted(self.statement, witness)

    def _lack_of_value(self) -> Judgement | None:
        if self.undefined:
            return None
        points = islice(self.hunt.without_value(self.budget.share(0.1)), _MOST_TRIED)
        witness = self._witness(points, partial(verdicts.lack_of_value, self.statement))
        return None if witness is None else verdicts.undefined(self.statement, witness)

    def _witness(
        self, points: Iterator[Assignment], goal_at: Callable[[Assignment], Term]
    ) -> Witness | None:
        for point in points:
            try:
                goal = goal_at(point)
            except Rejected:
                continue
            if goal not in self.examined and (
                proof := proof_at_a_point(goal, self.budget.share(0.15))
            ):
                return Witness(point, proof)
            self.examined.add(goal)
        return None
