"""A proof from as few premises as will do, and the same proof from the facts behind them."""

from collections.abc import Sequence
from contextlib import suppress

from numerics.terms.sorts import fits
from numerics.terms.tree import Op, Term, negation, unfold
from theory.kernel import verdicts
from theory.kernel.evidence import Proof, Reduction
from theory.kernel.known import conjuncts
from theory.kernel.meaning import holds, is_universal, split_goal
from theory.kernel.rules.functionals import specialise
from theory.kernel.statement import Statement
from theory.library import STATEMENTS
from theory.search.budget import Budget, OutOfBudget
from theory.search.instances.guide import Guide
from theory.search.premises.pruning import like, mended
from theory.search.premises.selection import Premise
from theory.search.proof.branch import BRIEF, GLANCE, Effort
from theory.search.proof.prover import QUICK, find_proof, new_session
from theory.search.proof.typed.prover import find_typed_proof, new_state
from theory.search.proof.typed.state import State, numbers_session

_WORK = {GLANCE: 4, BRIEF: 10, QUICK: 100}  # for the typed prover
_DOING_WITHOUT = 0.2  # of the budget, for each premise
Premises = tuple[Premise, ...]


def with_premises(statement: Statement, premises: Sequence[Premise]) -> Statement:
    return Statement((*statement.given, *(p.formula for p in premises)), statement.show)


def with_facts(statement: Statement, facts: Sequence[Term]) -> Statement:
    return Statement(tuple(dict.fromkeys((*statement.given, *map(unfold, facts)))), statement.show)


def least_proof(
    statement: Statement, premises: Premises, budget: Budget, effort: Effort = QUICK
) -> tuple[Premises, Proof] | None:
    """The premises that are left once each that can go has gone, the last first."""
    whole = with_premises(statement, premises)
    goal = verdicts.validity(whole)
    proof = None if whole.is_typed else find_proof(numbers_session(budget, GLANCE), goal, GLANCE)
    if whole.is_typed:
        work = _WORK[effort]
        proof = find_typed_proof(goal, budget, STATEMENTS, guide=Guide(whole, budget), work=work)
    elif proof is None and effort is not GLANCE:
        proof = find_proof(new_session(budget, STATEMENTS), goal, effort)
    if proof is None:
        return None
    for premise in reversed(premises):
        fewer = tuple(p for p in premises if p is not premise)
        goal = verdicts.validity(with_premises(statement, fewer))
        with suppress(OutOfBudget):  # a premise that is hard to do without is kept
            own = budget.share(_DOING_WITHOUT)
            leaner = like(proof, goal, own) if proof.reduction is None else mended(goal, proof, own)
            if leaner is not None:
                premises, proof = fewer, leaner
    return premises, proof


def from_the_facts(
    whole: Statement, particular: Statement, premises: Premises, proof: Proof, budget: Budget
) -> Proof | None:
    """Of the first statement, whose hypotheses have the second's as parts and instances."""
    if not whole.is_typed and all(p.general is None for p in premises):
        if split_goal(verdicts.validity(whole)) == split_goal(verdicts.validity(particular)):
            return proof
        return find_proof(new_session(budget, STATEMENTS), verdicts.validity(whole), QUICK)
    state = new_state(budget, STATEMENTS)
    state.assume(split_goal(verdicts.validity(whole))[0])
    for premise in premises:
        if premise.general is not None:
            _specialise(state, holds(premise.general), premise.values)
            if not state.prove(holds(premise.formula), -1):
                return None
    if proof.reduction is not None:
        longer = Proof((*state.steps, *proof.steps), reduction=proof.reduction)
        return mended(verdicts.validity(whole), longer, budget)
    assumptions = split_goal(verdicts.validity(particular))[0]
    facts = tuple(part for formula in assumptions for part in conjuncts(formula))
    return Proof(tuple(state.steps), reduction=Reduction(facts, (), proof))


def _specialise(state: State, formula: Term, values: Sequence[Term]) -> None:
    if values:
        for part in conjuncts(formula):
            if is_universal(part) and fits(values[0].sort, part.args[0].args[0].value):
                state.apply(specialise, part, values[0])
                _specialise(state, negation(part.args[0].args[0](values[0])), values[1:])
            elif part.op is Op.OR and part.args:
                _specialise(state, part.args[-1], values)
