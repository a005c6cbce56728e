"""What a worker does for one claim: decide it, then add what helps a reader."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace

from flint import ctx

from theory.claims.answers import Answer
from theory.claims.explanations import Line, explain
from theory.kernel import verdicts
from theory.kernel.evidence import Proof, Rejected, Witness
from theory.kernel.verdicts import Judgement, Verdict
from theory.library import TITLES
from theory.search.advice.mending import sufficient_hypothesis
from theory.search.budget import Budget, OutOfBudget
from theory.search.decide import decide
from theory.search.proof.polish import Polisher
from theory.search.task import Inquiry
from theory.search.witness.sampler import SEARCH_BITS
from theory.search.workings import work_out

# Shares of the time limit
_FREEING, _SUGGESTING, _PRUNING = 0.06, 0.08, 0.4

Shares = Callable[[float], Budget]


class ClaimJob(Inquiry):
    def __call__(self) -> Iterator[Answer]:
        ctx.prec = SEARCH_BITS
        budget, answer = Budget(self.task.seconds), Answer()

        def within(share: float) -> Budget:
            return Budget(min(share * self.task.seconds, budget.left / 2))

        for progress in decide(self.task):
            yield (answer := Answer(progress))
            judgement = progress.judgement
            if judgement is not None and not isinstance(judgement.evidence, Proof):
                has_value = judgement.verdict is Verdict.REFUTED
                working = work_out(
                    self.written, judgement.evidence, within(0.5), has_value=has_value
                )
                yield (answer := Answer(progress, working))
        judgement, statement = answer.progress.judgement, self.task.statement
        if judgement is None:
            return
        if isinstance(judgement.evidence, Witness) and not statement.is_typed:
            holds_if = sufficient_hypothesis(statement, within(_SUGGESTING))
            yield replace(answer, holds_if=holds_if)
        elif isinstance(proof := judgement.evidence, Proof) and judgement.verdict is Verdict.PROVED:
            if proof.reduction is not None:  # it holds only the steps that it needs
                yield replace(answer, proof=self._lines(proof))
                return
            if self.explain:
                # z3 can be slow to say what a step shows, so first tell the proof without it.
                yield replace(answer, proof=self._lines(proof, asks_solver=False))
            short = self._pruned(judgement, proof, within)
            freed = self._freed(judgement, short, within)
            if freed is None and short != proof:  # multipliers may need steps that z3 does not
                if (freed := self._freed(judgement, proof, within)) is not None:
                    short = self._pruned(*freed, within)
            elif freed is not None:
                short = freed[1]
            if freed is not None:
                answer = Answer(replace(answer.progress, judgement=freed[0]))
            yield replace(answer, proof=self._lines(short))

    def _pruned(self, judgement: Judgement, proof: Proof, within: Shares) -> Proof:
        """Only a proof that is to be told is worth it."""
        if not self.explain:
            return proof
        goal = verdicts.validity(self.task.statement)
        short = Polisher(self.task.citable, within(_PRUNING)).pruned(goal, proof)
        return proof if self._judged(judgement, short) is None else short

    def _freed(
        self, judgement: Judgement, proof: Proof, within: Shares
    ) -> tuple[Judgement, Proof] | None:
        if judgement.trusts:
            goal = verdicts.validity(self.task.statement)
            with suppress(OutOfBudget, Rejected):
                freed = Polisher(self.task.citable, within(_FREEING)).without_solver(goal, proof)
                if (better := self._judged(judgement, freed)) is not None:
                    return better, freed
        return None

    def _lines(self, proof: Proof, *, asks_solver: bool = True) -> tuple[Line, ...]:
        task, written = self.task, (*self.given, self.written)
        if not self.explain:
            return ()
        titles = {id: title for id, title in TITLES.items() if id not in task.lemmas}
        return explain(
            task.statement,
            proof,
            task.citable,
            written,
            self.nearby,
            titles,
            asks_solver=asks_solver,
        )

    def _judged(self, earlier: Judgement, proof: Proof) -> Judgement | None:
        task = self.task
        try:
            return verdicts.proved(
                task.statement, proof, task.citable, task.doubted, earlier.consistency
            )
        except Rejected:
            return None
