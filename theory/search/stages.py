"""The part of a search that is the same for every claim."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, partial

from numerics.terms.tree import Op, Term, implies
from theory.claims.answers import Progress
from theory.kernel import verdicts
from theory.kernel.evidence import Have, Model, Proof, Rejected, Use, Witness
from theory.kernel.meaning import holds
from theory.kernel.statement import Statement
from theory.kernel.verdicts import Judgement
from theory.search.budget import Budget
from theory.search.instances.guide import Guide
from theory.search.ordering import Ordered
from theory.search.proof.branch import Effort, Session
from theory.search.proof.disjuncts import by_any_disjunct
from theory.search.proof.prover import QUICK, find_proof, new_session
from theory.search.proof.typed.prover import find_typed_proof
from theory.search.task import Task

_KERNEL_SHARE = 0.1  # of the time, kept back for the kernel to replay what was found

Stage = Callable[[], Judgement | None]


def _uses(proof: Proof) -> Iterator[Use]:
    for step in proof.steps:
        if isinstance(step, Have):
            yield from _uses(step.proof)
        elif isinstance(step, Use):
            yield step


class Search(ABC):
    def __init__(self, task: Task) -> None:
        self.task = task
        self.statement = task.statement
        self.budget = Budget(task.seconds * (1 - _KERNEL_SHARE))
        self.undefined = False  # a point with no value has been found

    @abstractmethod
    def stages(self) -> Iterator[Stage]: ...

    @abstractmethod
    def progress(self, judgement: Judgement | None) -> Progress: ...

    @abstractmethod
    def consistent_point(self, uses: list[Use]) -> Witness | Model | None:
        """One that meets the hypotheses and these instances of the used claims."""

    def new_session(self, budget: Budget, lemmas: Mapping[str, Statement]) -> Session:
        return new_session(budget, lemmas, self.task.hints)

    @cached_property
    def ordered(self) -> Ordered:
        return Ordered(self.statement)

    def _found(
        self,
        goal_of: Callable[[Statement], Term],
        budget: Budget,
        lemmas: Mapping[str, Statement],
        effort: Effort,
    ) -> Proof | None:
        stated = goal_of(self.statement)
        if self.statement.is_typed:
            return find_typed_proof(stated, budget, lemmas, guide=Guide(self.statement, budget))
        ordered, method = self.ordered.statement, None
        goal = goal_of(ordered)
        if goal_of is verdicts.validity and len(self.ordered.disjuncts) > 1:
            # In a conjunction of its own, no disjunct is taken for a hypothesis.
            goal = implies(ordered.hypotheses, Term(Op.AND, (holds(ordered.show),)))
            method = partial(by_any_disjunct, self.ordered.disjuncts)
        proof = find_proof(self.new_session(budget, lemmas), goal, effort, method)
        return proof if proof is None or goal == stated else replace(proof, restated=goal)

    def vacuous(self) -> Judgement | None:
        proof = self._found(verdicts.vacuity, self.budget.share(0.3), {}, QUICK)
        return None if proof is None else verdicts.vacuous(self.statement, proof)

    def proof(self, effort: Effort, share: float) -> Judgement | None:
        """From all the lemmas if they are consistent, and otherwise from the sound ones."""
        if self.task.cited:
            return None
        task = self.task
        sound = {claim: lemma for claim, lemma in task.citable.items() if claim not in task.doubted}
        budget = self.budget.share(share)
        for lemmas in [task.citable, sound] if task.doubted else [sound]:
            own_budget = budget.share(1 if lemmas is sound else 0.7)
            if (proof := self._found(verdicts.validity, own_budget, lemmas, effort)) is not None:
                with suppress(Rejected):
                    point = None
                    uses = list(_uses(proof))
                    if any(use.claim in task.doubted for use in uses):
                        point = self.consistent_point(uses)
                    return verdicts.proved(self.statement, proof, lemmas, task.doubted, point)
        return None
