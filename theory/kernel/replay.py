"""Checking a proof, step by step."""

from collections.abc import Hashable, Mapping

from numerics.terms.tree import (
    Op,
    Term,
    dimension_names,
    implies,
    names_and_dimensions,
    negation,
)
from theory.kernel import oracle
from theory.kernel.context import Context
from theory.kernel.evidence import Apply, Have, Obtain, Proof, ProofStep, Reduction, Rejected, Use
from theory.kernel.known import Known
from theory.kernel.meaning import split_goal
from theory.kernel.normal.forms import Normaliser
from theory.kernel.normal.reduction import Reducer
from theory.kernel.rules import axiom
from theory.kernel.statement import Statement


def added_by(step: ProofStep, lemmas: Mapping[str, Statement]) -> tuple[Term, ...]:
    """The formulas that a step, once checked, lets a proof assume."""
    if isinstance(step, Apply):
        return tuple(axiom(instance).formula for instance in step.instances)
    if isinstance(step, Use):
        if step.claim not in lemmas:
            raise Rejected(f"the claim does not use {step.claim!r}")
        return (lemmas[step.claim].instance(step.substitution).formula,)
    if isinstance(step, Obtain):
        return (implies(step.existence, _said_of(step.name, step.existence)),)
    return (step.formula,)


def subgoal(step: Have, names: frozenset[Term] = frozenset()) -> Term:
    if step.generic is None:
        return step.formula
    _demand_new(step.generic, step.formula, names)
    return negation(_said_of(step.generic, negation(step.formula)))


def restated(goal: Term, proof: Proof) -> Term:
    if proof.restated is not None and _unordered(proof.restated) != _unordered(goal):
        raise Rejected(f"{proof.restated} is not the goal in another order")
    return goal if proof.restated is None else proof.restated


def _unordered(formula: Term) -> Hashable:
    op = formula.op
    if op not in (Op.NOT, Op.AND, Op.OR):
        return formula
    parts = frozenset(map(_unordered, formula.args if op is Op.NOT else _operands(op, formula)))
    return next(iter(parts)) if len(parts) == 1 and op is not Op.NOT else (op, parts)


def _operands(op: Op, formula: Term) -> list[Term]:
    """A conjunction or a disjunction of one formula is that formula."""
    if formula.op is op or (formula.op in (Op.AND, Op.OR) and len(formula.args) == 1):
        return [part for arg in formula.args for part in _operands(op, arg)]
    return [formula]


def _said_of(name: Term, existence: Term) -> Term:
    if existence.op is not Op.SOME or existence.args[0].value is not name.sort:
        raise Rejected("only what exists can be named, by a name of its sort")
    return existence.args[0](name)


def _demand_new(name: Term, formula: Term, names: frozenset[Term]) -> None:
    if name.op is not Op.NAME or name in names | names_and_dimensions(formula):
        raise Rejected(f"{name} is not a new name")


class Replay:
    """Raises `Rejected` at the first step that does not follow; records what the rest relied on."""

    def __init__(self, lemmas: Mapping[str, Statement]) -> None:
        self.lemmas = lemmas
        self.trusts: set[str] = set()
        self.uses: list[Use] = []
        self._dimensions: set[Term] = set()

    def check(self, goal: Term, proof: Proof) -> None:
        """The goal is shown wherever its dimensions are at least 1."""
        self._dimensions = set(dimension_names(goal))
        self._check(Context() if proof.reduction is None else Known(), frozenset(), goal, proof)

    def _check(
        self, context: Context | Known, names: frozenset[Term], goal: Term, proof: Proof
    ) -> None:
        assumptions, target = split_goal(restated(goal, proof))
        context, names = context.assume(*assumptions), names | names_and_dimensions(goal)
        for step in proof.steps:
            if isinstance(step, Have):
                self._check(context, names, subgoal(step, names), step.proof)
            elif isinstance(step, Use):
                self.uses.append(step)
            elif isinstance(step, Obtain):
                _demand_new(step.name, step.existence, names)
            formulas = added_by(step, self.lemmas)
            if not all(self._dimensions.issuperset(dimension_names(f)) for f in formulas):
                raise Rejected("a step takes for a dimension an integer that may not be positive")
            context = context.assume(*formulas)
            names = names.union(*map(names_and_dimensions, formulas))
        if isinstance(context, Known):
            self._reduce(context, target, proof.reduction)
            return
        context = context.assume(negation(target))
        if not context.absurd:
            if proof.solver is None or not oracle.ask(context, proof.solver, proof.about).absurd:
                raise Rejected(f"{goal} does not follow")
            self.trusts.add("z3")

    def _reduce(self, known: Known, target: Term, reduction: Reduction | None) -> None:
        if reduction is None or not all(map(known.has, (*reduction.facts, *reduction.equations))):
            raise Rejected(f"{target} is not reduced to what is known")
        if not known.has(target):
            goal = Reducer(Normaliser(reduction.equations)).implication(reduction.facts, target)
            self._check(Context(), frozenset(), goal, reduction.proof)
