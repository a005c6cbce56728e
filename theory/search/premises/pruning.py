"""A typed proof mended for fewer hypotheses, with no new search for its steps."""

from contextlib import suppress
from dataclasses import replace

from numerics.terms.tree import Term, dimension_names
from theory.kernel.evidence import Apply, Have, Proof, ProofStep, Reduction
from theory.kernel.known import Known
from theory.kernel.meaning import split_goal
from theory.kernel.normal.reduction import Reducer
from theory.kernel.replay import added_by, subgoal
from theory.library import STATEMENTS
from theory.search.budget import Budget
from theory.search.instances.screening import may_hold
from theory.search.proof.branch import GLANCE, ROUTINE
from theory.search.proof.prover import QUICK, find_proof
from theory.search.proof.typed.sifting import sifted
from theory.search.proof.typed.state import FAILURES, normaliser_for, numbers_session

_OF_A_GLANCE = {"basics", "compute", "integer_gap", "against_extremum", "negative_base"}
_OF_ARITHMETIC = {"compare_logs", "tangent"}


def mended(goal: Term, proof: Proof, budget: Budget) -> Proof | None:
    """A part that no longer follows is left out, and the rest must do without it."""
    return _mended(goal, proof, Known(), set(dimension_names(goal)), budget)


def _mended(
    goal: Term, proof: Proof, known: Known, sizes: set[Term], budget: Budget
) -> Proof | None:
    assumptions, target = split_goal(goal)
    known = known.assume(*assumptions)
    steps: list[ProofStep] = []
    for step in proof.steps:
        formulas = added_by(step, STATEMENTS)
        if not all(sizes.issuperset(dimension_names(formula)) for formula in formulas):
            continue
        if isinstance(step, Have):
            if (own := _mended(subgoal(step), step.proof, known, sizes, budget)) is None:
                continue
            step = replace(step, proof=own)
        steps.append(step)
        known = known.assume(*formulas)
    if known.has(target):
        return Proof(tuple(steps), reduction=Reduction((), (), Proof()))
    if proof.reduction is None:
        return None
    reduction = _reduced(proof.reduction, known, target, budget)
    return None if reduction is None else Proof(tuple(steps), reduction=reduction)


def _reduced(earlier: Reduction, known: Known, target: Term, budget: Budget) -> Reduction | None:
    facts, equations = (tuple(filter(known.has, own)) for own in (earlier.facts, earlier.equations))
    if not (earlier.facts or earlier.equations) and earlier.proof == Proof():
        facts = ()  # either nothing was needed, or the target itself was known
    elif (facts, equations) == (earlier.facts, earlier.equations):
        return earlier
    with suppress(*FAILURES):
        normaliser = normaliser_for(equations)
        if (kept := sifted(normaliser, facts, target)) is None:
            return None
        goal = Reducer(normaliser).implication(kept, target)
        if (proof := like(earlier.proof, goal, budget)) is not None:
            return Reduction(tuple(kept), equations, proof)
    return None


def _rules(proof: Proof) -> set[str]:
    own = {i.rule for step in proof.steps if isinstance(step, Apply) for i in step.instances}
    return own.union(*(_rules(step.proof) for step in proof.steps if isinstance(step, Have)))


def like(proof: Proof, goal: Term, budget: Budget) -> Proof | None:
    """Of another goal about numbers, with no more effort than this proof would take."""
    beyond = _rules(proof) - _OF_A_GLANCE
    effort = GLANCE if not beyond else ROUTINE if beyond <= _OF_ARITHMETIC else QUICK
    if effort is not GLANCE and not may_hold(goal, budget):
        return None
    return find_proof(numbers_session(budget, effort), goal, effort)
