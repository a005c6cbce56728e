"""Improving a finished proof: freeing it from z3, and dropping the steps that it does not need."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from flint import fmpq

from numerics.terms.tree import Op, Term, all_of, any_of, call, negation, subterms
from theory.kernel import oracle
from theory.kernel.context import Comparison, Context, Fact, Junction, Proposition
from theory.kernel.evidence import Apply, Have, Proof, Rejected, Step
from theory.kernel.meaning import split_goal
from theory.kernel.polynomials import NONZERO, Monomial, sign_set, sparse
from theory.kernel.replay import added_by, subgoal
from theory.kernel.statement import Statement
from theory.search.clock import Clock
from theory.search.proof import multipliers

_MOST_CASES = 16
_MOST_LEAVES = 6


def solver_leaves(proof: Proof) -> int:
    inner = (solver_leaves(step.proof) for step in proof.steps if isinstance(step, Have))
    return (proof.solver is not None) + sum(inner)


class Polisher:
    """Its methods raise `OutOfTime`, or `Rejected` if they cannot do their job."""

    def __init__(self, lemmas: Mapping[str, Statement], clock: Clock) -> None:
        self.lemmas, self.clock = lemmas, clock
        self.cases = 0

    def without_solver(self, goal: Term, proof: Proof, context: Context | None = None) -> Proof:
        if solver_leaves(proof) > _MOST_LEAVES:
            raise Rejected("the proof is not an easy one")
        assumptions, target = split_goal(goal)
        context, steps = (context or Context()).assume(*assumptions), []
        for step in proof.steps:
            if isinstance(step, Have) and solver_leaves(step.proof):
                step = replace(step, proof=self.without_solver(subgoal(step), step.proof, context))
            steps.append(step)
            context = context.assume(*added_by(step, self.lemmas))
        if proof.solver is not None:
            self.cases = 0
            steps += self._refutation(context.assume(negation(target)), target)
        return Proof(tuple(steps))

    def _refutation(self, context: Context, target: Term) -> list[Step]:
        """By multipliers, in each case of the clauses that a linear model breaks."""
        self.clock.check()
        self.cases += 1
        if context.absurd:
            return []
        view = context.copy()
        known = multipliers.known_columns(view)
        columns = multipliers.with_signs(view.algebra, known)
        if (model := multipliers.linear_model(columns)) is not None:
            columns = multipliers.with_products(view.algebra, known) if self.cases == 1 else []
        if columns and (instance := multipliers.refuting(columns)) is not None:
            return [Apply((instance,))]
        broken = [
            cases
            for cases in _clauses(view)
            if model and not any(_holds(view, c, model) for c in cases)
        ]
        if not broken or self.cases > _MOST_CASES:
            if self.cases > 1 and (
                instance := multipliers.refuting(multipliers.with_products(view.algebra, known))
            ):
                return [Apply((instance,))]
            raise Rejected("no multipliers were found")
        wanted = set(subterms(target))
        formulas = max(
            ([_formula(case) for case in cases] for cases in broken),
            key=lambda formulas: len({t for t in subterms(*formulas) if t.names} & wanted),
        )
        return [
            Have(
                any_of(target, Term(Op.NOT, (case,))),
                Proof(tuple(self._refutation(context.assume(case), target))),
            )
            for case in formulas
        ]

    def pruned(self, goal: Term, proof: Proof, context: Context | None = None) -> Proof:
        """Drop each step, from the last back, if the rest still closes."""
        assumptions, target = split_goal(goal)
        context = (context or Context()).assume(*assumptions)
        steps = [part for step in proof.steps for part in _singly(step)]
        before = [context]
        for step in steps:
            before.append(before[-1].assume(*added_by(step, self.lemmas)))
        for i in reversed(range(len(steps))):
            if self.clock.left > 0 and self._closes(before[i], steps[i + 1 :], target, proof):
                del steps[i]
        for i, step in enumerate(steps):
            if isinstance(step, Have):
                steps[i] = replace(step, proof=self.pruned(subgoal(step), step.proof, context))
            context = context.assume(*added_by(step, self.lemmas))
        return replace(proof, steps=tuple(steps))

    def _closes(self, context: Context, steps: list[Step], target: Term, proof: Proof) -> bool:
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
        return oracle.ask(context, proof.solver, proof.about, effort=60_000, seconds=0.1).absurd


def _singly(step: Step) -> list[Step]:
    return (
        [Apply((instance,)) for instance in step.instances] if isinstance(step, Apply) else [step]
    )


def _clauses(context: Context) -> Iterator[tuple[Fact, ...]]:
    yield from (clause.parts for clause in context.clauses)
    for comparison in context.comparisons.values():
        if comparison.signs == NONZERO:
            yield tuple(Comparison(comparison.gap, sign_set([way])) for way in (-1, 1))


def _formula(fact: Fact) -> Term:
    if isinstance(fact, Junction):
        return (all_of if fact.needs_all else any_of)(*map(_formula, fact.parts))
    if isinstance(fact, Proposition):
        return fact.formula if fact.truth else negation(fact.formula)
    return (
        multipliers.formula_of(fact)
        if isinstance(fact, Comparison)
        else call(Op.AND if fact else Op.OR)
    )


def _holds(context: Context, fact: Fact, model: Mapping[Monomial, fmpq]) -> bool:
    if isinstance(fact, Junction):
        return (all if fact.needs_all else any)(_holds(context, part, model) for part in fact.parts)
    if not isinstance(fact, Comparison):
        return bool(fact)
    ratio = context.algebra.ratio(fact.gap)
    top, bottom = (
        sum((c * model.get(m, 0) for m, c in sparse(p)), fmpq(0)) for p in (ratio.top, ratio.bottom)
    )
    return bool(sign_set([top * bottom]) & fact.signs)
