"""Improving a finished proof: freeing it from z3, and dropping the steps that it does not need."""

from collections.abc import Mapping
from dataclasses import replace

from numerics.terms.tree import Term, negation
from theory.kernel import oracle
from theory.kernel.context import Context
from theory.kernel.evidence import Apply, Have, Proof, ProofStep, Rejected
from theory.kernel.meaning import split_goal
from theory.kernel.replay import added_by, restated, subgoal
from theory.kernel.statement import Statement
from theory.search.budget import Budget
from theory.search.proof.refutation import Refuter

_MOST_LEAVES = 12


def solver_leaves(proof: Proof) -> int:
    inner = (solver_leaves(step.proof) for step in proof.steps if isinstance(step, Have))
    return (proof.solver is not None) + sum(inner)


class Polisher:
    """Its methods raise `OutOfBudget`, or `Rejected` if they cannot do their job."""

    def __init__(self, lemmas: Mapping[str, Statement], budget: Budget) -> None:
        self.lemmas, self.budget = lemmas, budget

    def without_solver(self, goal: Term, proof: Proof, context: Context | None = None) -> Proof:
        if solver_leaves(proof) > _MOST_LEAVES:
            raise Rejected("the proof is not an easy one")
        assumptions, target = split_goal(restated(goal, proof))
        context, steps = (context or Context()).assume(*assumptions), []
        for step in proof.steps:
            if isinstance(step, Have) and solver_leaves(step.proof):
                step = replace(step, proof=self.without_solver(subgoal(step), step.proof, context))
            steps.append(step)
            context = context.assume(*added_by(step, self.lemmas))
        if proof.solver is not None:
            steps += Refuter(context, target, self.budget).steps()
        return Proof(tuple(steps), restated=proof.restated)

    def pruned(self, goal: Term, proof: Proof, context: Context | None = None) -> Proof:
        """Drop each step, from the last back, if the rest still closes."""
        assumptions, target = split_goal(restated(goal, proof))
        context = (context or Context()).assume(*assumptions)
        steps = [part for step in proof.steps for part in _singly(step)]
        before = [context]
        for step in steps:
            before.append(before[-1].assume(*added_by(step, self.lemmas)))
        for i in reversed(range(len(steps))):
            if self.budget.left > 0 and self._closes(before[i], steps[i + 1 :], target, proof):
                del steps[i]
        for i, step in enumerate(steps):
            if isinstance(step, Have):
                steps[i] = replace(step, proof=self.pruned(subgoal(step), step.proof, context))
            context = context.assume(*added_by(step, self.lemmas))
        return replace(proof, steps=tuple(steps))

    def _closes(self, context: Context, steps: list[ProofStep], target: Term, proof: Proof) -> bool:
        for step in steps:
            if isinstance(step, Have):
                assumptions, inner = split_goal(subgoal(step))
                if not self._closes(
                    context.assume(*assumptions), list(step.proof.steps), inner, step.proof
                ):
                    return False
            context = context.assume(*added_by(step, self.lemmas))
        context = context.assume(negation(target))
        if context.absurd or proof.solver is None:
            return context.absurd
        return oracle.ask(context, proof.solver, proof.about, effort=60_000, seconds=0.3).absurd


def _singly(step: ProofStep) -> list[ProofStep]:
    return (
        [Apply((instance,)) for instance in step.instances] if isinstance(step, Apply) else [step]
    )
