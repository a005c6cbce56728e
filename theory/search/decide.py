"""One claim's search, from first samples to last proof attempt."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial

from flint import fmpq

from numerics.terms import Term, all_of, negation
from theory.kernel import oracle, verdicts
from theory.kernel.evidence import Assignment, Proof, Rejected, Witness
from theory.kernel.meaning import fails
from theory.kernel.replay import Replay
from theory.kernel.statement import Statement
from theory.kernel.verdicts import Judgement
from theory.search.clock import Clock, OutOfTime
from theory.search.proof.branch import ROUTINE, Effort
from theory.search.proof.prover import QUICK, THOROUGH, find_proof, new_session
from theory.search.witness.hunt import Hunt, Outcome
from theory.search.witness.sampler import Sample

_KERNEL_SHARE = 0.1  # of the time, kept back for the kernel to replay what was found


@dataclass(frozen=True)
class Task:
    statement: Statement
    seconds: float
    lemmas: Mapping[str, Statement] = field(default_factory=dict)
    hints: tuple[tuple[str, Assignment], ...] = ()
    doubted: frozenset[str] = frozenset()  # lemmas that are, or rest on, findings
    cited: bool = False


@dataclass(frozen=True)
class Progress:
    """The best answer so far."""

    judgement: Judgement | None = None
    tried: int = 0
    tightest: str = ""


def decide(task: Task) -> Iterator[Progress]:
    """Each answer replaces the last, so that one survives if the worker is killed."""
    oracle.restart()
    search = _Search(task)
    for stage in search.stages():
        with suppress(OutOfTime):
            judgement = stage()
            if judgement is not None:
                yield Progress(judgement)
                if judgement.verdict is not verdicts.Verdict.UNDEFINED:
                    return
                search.undefined = True
        if not search.undefined:
            yield Progress(None, search.hunt.tried, search.hunt.tightest())


class _Search:
    def __init__(self, task: Task) -> None:
        self.task = task
        self.statement = task.statement
        self.clock = Clock(task.seconds * (1 - _KERNEL_SHARE))
        self.hunt = Hunt(task.statement)
        self.undefined = False
        self.never_fails = False
        self.looked_again = False
        self.examined: set[tuple[Outcome, Assignment]] = set()

    def stages(self) -> Iterator[Callable[[], Judgement | None]]:
        yield self._first_samples
        if not self.hunt.tried:
            yield self._vacuous
        yield self._failure_elsewhere if self.undefined else partial(self._proof, QUICK, 0.7)
        if self.never_fails:
            return
        yield self._unclear_points
        yield self._more_samples
        for effort, share in zip(THOROUGH, (0.6, 0.9), strict=True):
            if not self.undefined:
                yield partial(self._proof, effort, share)
        if not self.undefined:
            yield self._more_samples

    def _failure_elsewhere(self) -> Judgement | None:
        """A failure outranks a lack of value, so look on unless there can be none."""
        session = new_session(self.clock.share(0.3))
        never = negation(all_of(self.statement.hypotheses, fails(self.statement.show)))
        self.never_fails = find_proof(session, never, QUICK) is not None
        return None if self.never_fails else self._try_models(session.models)

    def _first_samples(self) -> Judgement | None:
        with suppress(OutOfTime):
            clock = self.clock.share(0.12)
            self.hunt.small_points(clock)
            self.hunt.scatter(120, clock)
        return self._finding()

    def _more_samples(self) -> Judgement | None:
        with suppress(OutOfTime):
            clock = self.clock.share(0.4)
            self.hunt.scatter(500, clock.share(0.4))
        with suppress(OutOfTime):
            self.hunt.descend(4 if self.undefined else 12, clock)
        return self._finding()

    def _finding(self) -> Judgement | None:
        for outcome in (Outcome.FAILS, *(() if self.undefined else (Outcome.NO_VALUE,))):
            for sample in self.hunt.candidates(outcome, self.clock.share(0.3)):
                if (judgement := self._certified(outcome, sample, ROUTINE)) is not None:
                    return judgement
        return None

    def _unclear_points(self) -> Judgement | None:
        """Where balls cannot tell (a limit, an existence, an exact tie), ask the prover."""
        budget = self.clock.share(0.5)
        lacking = None
        for sample in self.hunt.simplest(Outcome.UNCLEAR):
            if budget.left <= 0:
                break
            if (judgement := self._certified(Outcome.FAILS, sample, QUICK)) is not None:
                return judgement
            if lacking is None and not self.undefined:
                lacking = self._certified(Outcome.NO_VALUE, sample, QUICK)
        return lacking

    def _certified(self, outcome: Outcome, sample: Sample, effort: Effort) -> Judgement | None:
        values = dict(sample.assignment)
        point = tuple((name, values[name]) for name in self.statement.names)
        if (outcome, point) in self.examined:
            return None
        self.examined.add((outcome, point))
        failing = outcome is Outcome.FAILS
        goal = (verdicts.failure if failing else verdicts.lack_of_value)(self.statement, point)
        if (proof := self._closed_proof(goal, effort)) is None:
            return None
        return (verdicts.refuted if failing else verdicts.undefined)(
            self.statement, Witness(point, proof)
        )

    def _closed_proof(self, goal: Term, effort: Effort) -> Proof | None:
        return find_proof(new_session(self.clock.share(0.4)), goal, effort)

    def _vacuous(self) -> Judgement | None:
        session = new_session(self.clock.share(0.3))
        proof = find_proof(session, verdicts.vacuity(self.statement), QUICK)
        if proof is not None:
            return verdicts.vacuous(self.statement, proof)
        return self._try_models(session.models)

    def _try_models(self, models: list[dict[Term, fmpq]]) -> Judgement | None:
        for model in models[:3] + models[-12:]:
            self.hunt.visit_near(model)
        return self._finding()

    def _proof(self, effort: Effort, share: float) -> Judgement | None:
        if self.task.cited:
            return None
        task, goal = self.task, verdicts.validity(self.statement)
        sound = {claim: lemma for claim, lemma in task.lemmas.items() if claim not in task.doubted}
        clock, models = self.clock.share(share), []
        for lemmas in [sound, task.lemmas] if task.doubted else [sound]:
            session = new_session(clock, lemmas, task.hints)
            session.before_calculus = self._second_look
            proof = find_proof(session, goal, effort)
            models += session.models
            if proof is not None:
                with suppress(Rejected):
                    point = None if lemmas is sound else self._consistent_point(proof)
                    return verdicts.proved(self.statement, proof, lemmas, task.doubted, point)
        return self._try_models(models)

    def _second_look(self) -> None:
        """Calculus is slow to fail, so first look a little harder for a counterexample."""
        if not self.looked_again:
            self.looked_again = True
            with suppress(OutOfTime):
                self.hunt.scatter(200, self.clock.share(0.08))
            if self.hunt.found[Outcome.FAILS]:
                raise OutOfTime

    def _consistent_point(self, proof: Proof) -> Witness | None:
        replay = Replay(self.task.lemmas)
        replay.check(verdicts.validity(self.statement), proof)
        for sample in self.hunt.simplest(Outcome.HOLDS) + self.hunt.simplest(Outcome.UNCLEAR):
            goal = verdicts.consistency(
                self.statement, self.task.lemmas, replay.uses, sample.assignment
            )
            if (shown := self._closed_proof(goal, ROUTINE)) is not None:
                return Witness(sample.assignment, shown)
        return None
