"""The search for a claim about numbers, from first samples to last proof attempt."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import partial

from flint import fmpq

from numerics.terms.tree import BINDERS, QUANTIFIERS, Term, all_of, negation, subterms
from theory.claims.answers import Progress
from theory.kernel import verdicts
from theory.kernel.evidence import Assignment, Use, Witness
from theory.kernel.meaning import fails
from theory.kernel.statement import Statement
from theory.kernel.verdicts import Judgement
from theory.search.budget import Budget, OutOfBudget
from theory.search.proof.branch import BRIEF, ROUTINE, Effort, Session
from theory.search.proof.prover import QUICK, THOROUGH, find_proof, new_session
from theory.search.stages import Search, Stage
from theory.search.task import Task
from theory.search.witness.hunt import Hunt, Sighting
from theory.search.witness.sampler import Sample

_FIRST_DRAWS, _MORE_DRAWS, _SEVERAL = 12, 28, 4


class NumberSearch(Search):
    def __init__(self, task: Task) -> None:
        super().__init__(task)
        self.hunt = Hunt(self.ordered.statement)
        self.models: list[dict[Term, fmpq]] = []  # z3's near-counterexamples
        self.draws_owed = 0
        self.never_fails = False
        self.looked_again = False
        self.examined: set[tuple[Sighting, Assignment]] = set()

    def stages(self) -> Iterator[Stage]:
        yield self._first_samples
        if not self.hunt.tried:
            yield self._vacuous
        yield self._failure_elsewhere if self.undefined else partial(self._proof, QUICK, 0.5)
        if self.never_fails:
            return
        yield self._landmarks
        yield self._unclear_points
        yield self._more_samples
        for effort, share in zip(THOROUGH, (0.25, 0.7, 0.7), strict=True):
            if not self.undefined:
                yield partial(self._proof, effort, share)
                if effort.depth:
                    yield self._more_samples
                    yield self._more_samples

    def progress(self, judgement: Judgement | None) -> Progress:
        if judgement is not None:
            return Progress(judgement)
        tested = len(self.hunt.found[Sighting.HOLDS])
        return Progress(None, self.hunt.tried, self.hunt.tightest(), tested=tested)

    def _failure_elsewhere(self) -> Judgement | None:
        """A failure outranks a lack of value, so look on unless there can be none."""
        session = self.new_session(self.budget.share(0.3), {})
        never = negation(all_of(self.statement.hypotheses, fails(self.statement.show)))
        self.never_fails = find_proof(session, never, QUICK) is not None
        return None if self.never_fails else self._try_models()

    def _first_samples(self) -> Judgement | None:
        with suppress(OutOfBudget):
            budget = self.budget.share(0.12)
            self.hunt.small_points(budget)
            before = self.hunt.tried
            self.hunt.scatter(_FIRST_DRAWS, budget)
            # A claim that stood at several is likely true, so the rest can wait for the prover.
            self.draws_owed = _MORE_DRAWS
            if self.hunt.tried - before < _SEVERAL or self.hunt.has_a_finding:
                self._draw_the_rest(budget)
        return self._finding()

    def _draw_the_rest(self, budget: Budget) -> None:
        draws, self.draws_owed = self.draws_owed, 0
        with suppress(OutOfBudget):
            self.hunt.scatter(draws, budget)

    def _landmarks(self) -> Judgement | None:
        if not self.looked_again:
            with suppress(OutOfBudget):
                self.hunt.landmarks(self.budget.share(0.1))
        return self._finding()

    def _more_samples(self) -> Judgement | None:
        with suppress(OutOfBudget):
            budget = self.budget.share(0.25)
            self.hunt.scatter(500, budget.share(0.4))
        with suppress(OutOfBudget):
            self.hunt.descend(4 if self.undefined else 12, budget)
        with suppress(OutOfBudget):
            self.hunt.far_out(self.budget.share(0.1))
        return self._finding()

    def _finding(self) -> Judgement | None:
        for outcome in (Sighting.FAILS, *(() if self.undefined else (Sighting.NO_VALUE,))):
            for sample in self.hunt.candidates(outcome, self.budget.share(0.3)):
                if (
                    judgement := self._certified(outcome, sample, ROUTINE, self.budget.share(0.4))
                ) is not None:
                    return judgement
        return None

    def _unclear_points(self) -> Judgement | None:
        """Where balls cannot tell (a limit, an existence, an exact tie), ask the prover."""
        parts = subterms(*self.statement.given, self.statement.show)
        only_ties = not any(part.op in (*BINDERS, *QUANTIFIERS) for part in parts)
        share, effort = (
            (self.budget.share(0.05), BRIEF)
            if only_ties
            else (self.budget.share(0.15 if self.undefined else 0.5), QUICK)
        )
        lacking = None
        for sample in self.hunt.simplest(Sighting.UNCLEAR)[: 4 if only_ties else None]:
            if share.left <= 0:
                break
            if (judgement := self._certified(Sighting.FAILS, sample, effort, share)) is not None:
                return judgement
            if lacking is None and not self.undefined and share.left > 0:
                lacking = self._certified(Sighting.NO_VALUE, sample, effort, share)
        return lacking

    def _certified(
        self, outcome: Sighting, sample: Sample, effort: Effort, budget: Budget
    ) -> Judgement | None:
        values = dict(sample.assignment)
        point = tuple((name, values[name]) for name in self.statement.names)
        if (outcome, point) in self.examined:
            return None
        self.examined.add((outcome, point))
        failing = outcome is Sighting.FAILS
        goal = (verdicts.failure if failing else verdicts.lack_of_value)(self.statement, point)
        if (proof := find_proof(new_session(budget), goal, effort)) is None:
            return None
        return (verdicts.refuted if failing else verdicts.undefined)(
            self.statement, Witness(point, proof)
        )

    def _vacuous(self) -> Judgement | None:
        return self.vacuous() or self._try_models()

    def _proof(self, effort: Effort, share: float) -> Judgement | None:
        return self.proof(effort, share) or self._try_models()

    def new_session(self, budget: Budget, lemmas: Mapping[str, Statement]) -> Session:
        session = super().new_session(budget, lemmas)
        session.models, session.before_calculus = self.models, self._second_look
        return session

    def _try_models(self) -> Judgement | None:
        self._draw_the_rest(self.budget.share(0.12))
        if (judgement := self._finding()) is not None:  # a sample's numbers are the simpler
            return judgement
        for model in self.models[:3] + self.models[-12:]:
            self.hunt.visit_near(model)
        self.models.clear()
        return self._finding()

    def _second_look(self) -> None:
        """Calculus is slow to fail, so first look a little harder for a counterexample."""
        if not self.looked_again:
            self.looked_again = True
            self._draw_the_rest(self.budget.share(0.12))
            with suppress(OutOfBudget):
                self.hunt.landmarks(self.budget.share(0.1))
            with suppress(OutOfBudget):
                self.hunt.scatter(200, self.budget.share(0.08))
            if self.hunt.found[Sighting.FAILS]:
                raise OutOfBudget

    def consistent_point(self, uses: list[Use]) -> Witness | None:
        for sample in self.hunt.simplest(Sighting.HOLDS) + self.hunt.simplest(Sighting.UNCLEAR):
            goal = verdicts.consistency(self.statement, self.task.citable, uses, sample.assignment)
            if (
                shown := find_proof(new_session(self.budget.share(0.4)), goal, ROUTINE)
            ) is not None:
                return Witness(sample.assignment, shown)
        return None
