"""The search for a typed claim: small instances, a proof, and then a longer hunt."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice

from numerics.terms import TRUE, Term
from theory.answers import Progress
from theory.kernel import verdicts
from theory.kernel.evidence import Assignment, Proof, Rejected, Use, Witness
from theory.kernel.verdicts import Judgement
from theory.search.clock import Clock
from theory.search.instances.hunt import InstanceHunt, Pass
from theory.search.proof.prover import QUICK, find_proof, new_session
from theory.search.proof.typed.prover import find_typed_proof
from theory.search.task import Search, Stage, Task

_GLANCE = Pass(shapes=10, draws=1500, steps=0)
_HUNTS = (Pass(40, 3000, 24), Pass(24, 3000, 80), Pass(60, 3000, 40))
_MOST_TRIED = 6  # of the points that only seem to have no value, or to meet the hypotheses


class TypedSearch(Search):
    def __init__(self, task: Task) -> None:
        super().__init__(task)
        self.hunt = InstanceHunt(task.statement)
        self.examined: set[Term] = set()  # goals of which no proof was found

    def stages(self) -> Iterator[Stage]:
        yield partial(self._failure, _GLANCE, 0.3)
        yield self._lack_of_value
        if not (self.undefined or self.hunt.is_met):
            yield self.vacuous
        if not self.undefined:
            yield partial(self.proof, QUICK, 0.75)
        for effort in _HUNTS[:1] if self.undefined or self.task.cited else _HUNTS:
            yield partial(self._failure, effort, 0.5)
            yield self._lack_of_value

    def progress(self, judgement: Judgement | None) -> Progress:
        return Progress(judgement, tested=self.hunt.tested)

    def consistent_point(self, uses: list[Use]) -> Witness | None:
        goal = partial(verdicts.consistency, self.statement, self.task.citable, uses)
        return self._witness(islice(self.hunt.examples(), _MOST_TRIED), goal)

    def _failure(self, effort: Pass, share: float) -> Judgement | None:
        points = self.hunt.failures(effort, self.clock.share(share))
        witness = self._witness(points, partial(verdicts.failure, self.statement))
        return None if witness is None else verdicts.refuted(self.statement, witness)

    def _lack_of_value(self) -> Judgement | None:
        if self.undefined:
            return None
        points = islice(self.hunt.without_value(self.clock.share(0.1)), _MOST_TRIED)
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
            if goal not in self.examined and (proof := _shown(goal, self.clock.share(0.15))):
                return Witness(point, proof)
            self.examined.add(goal)
        return None


def _shown(goal: Term, clock: Clock) -> Proof | None:
    if goal == TRUE:
        return Proof()
    if goal.is_typed:
        return find_typed_proof(goal, clock)
    return find_proof(new_session(clock), goal, QUICK)
