"""The order in which the methods are tried: cheap ones first."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from numerics.exact.derivatives import NoFormula
from numerics.terms.tree import FALSE, INFINITY, MINUS_INFINITY, Op, Term, call, is_structured
from theory.kernel.evidence import Assignment, Proof, Rejected
from theory.kernel.meaning import split_goal
from theory.kernel.statement import Statement
from theory.library import STATEMENTS
from theory.search.budget import Budget, OutOfBudget
from theory.search.proof import (
    boxes,
    cases,
    derivatives,
    differences,
    gammas,
    induction,
    integrals,
    integrands,
    lemmas,
    limits,
    means,
    pieces,
    quantifiers,
    series,
    slopes,
    structure,
    sums,
    zeros,
)
from theory.search.proof.arithmetic import by_arithmetic
from theory.search.proof.branch import GLANCE, Branch, Effort, Method, Session
from theory.search.proof.forms import simplified
from theory.search.proof.polynomial.method import by_certificate
from theory.search.proof.preparation import computed, enclose, prepare_function

QUICK = Effort(rounds=3, patience=1, depth=4)
THOROUGH = (
    Effort(rounds=10, patience=2, depth=0),
    Effort(rounds=4, patience=1, depth=3, breadth=3, certifies=False),
    Effort(rounds=16, patience=8, depth=1, certifies=False),
)

_PREPARERS: dict[Op, Callable[[Branch, Term], None]] = {
    Op.DIFF: derivatives.prepare_derivative,
    Op.SUM: series.prepare_sum,
    Op.INTEGRAL: integrals.prepare_integral,
    Op.LIMIT: limits.evaluate_limit,
    Op.ROOT: zeros.prepare_root,
    Op.SYMBOL: structure.prepare_symbol,
    Op.SOME: quantifiers.open_existence,
}


def new_session(
    budget: Budget,
    used: Mapping[str, Statement] | None = None,
    hints: Sequence[tuple[str, Assignment]] = (),
) -> Session:
    library = {
        id: statement for id, statement in (used or {}).items() if statement is STATEMENTS.get(id)
    }
    claims = {id: statement for id, statement in (used or {}).items() if id not in library}
    return Session(_prepare, _attack, budget, claims, hints, library)


def find_proof(
    session: Session, goal: Term, effort: Effort, method: Method | None = None
) -> Proof | None:
    assumptions, target = split_goal(goal)
    try:
        return (method or _attack)(Branch(session).child(*assumptions), target, effort)
    except (OutOfBudget, Rejected):
        return None


def closed_form(session: Session, term: Term) -> Term:
    """The term, with each limit, derivative and integral that can be worked out replaced."""
    branch = Branch(session)
    with suppress(OutOfBudget, Rejected):
        branch.prepare(term)
        ends = (e for e in (INFINITY, MINUS_INFINITY) if branch.truth(call(Op.DIVERGES, term, e)))
        return next(ends, simplified(branch.algebra, term))
    return term


def _methods(target: Term, effort: Effort) -> list[tuple[Method, Effort]]:
    if is_structured(target):
        return [(structure.by_structure, effort), (by_arithmetic, effort)]
    if not effort.depth:
        return [(by_arithmetic, effort), (cases.by_zero_bases, effort)]
    return [
        (differences.by_mean_value, effort),
        (by_certificate, effort),
        (by_arithmetic, replace(effort, rounds=1)),
        (lemmas.by_their_cases, effort),
        (zeros.by_other_zeros, effort),
        (integrands.by_integrands, effort),
        (sums.by_telescoping, effort),
        (induction.by_induction, effort),
        (gammas.by_functional_equations, effort),
        (gammas.by_stirling, effort),
        (cases.by_zero_bases, effort),
        (boxes.by_subdivision, effort),
        (means.by_weighted_means, effort),
        (pieces.by_summands, effort),
        (cases.by_corners, effort),
        (slopes.by_slope, effort),
        (slopes.by_concavity, effort),
        (pieces.by_sides, effort),
        (pieces.by_neighbourhood, effort),
        (boxes.by_pieces, effort),
        (zeros.by_monotone_quotient, effort),
        (by_arithmetic, effort),
    ]


def _prepare(branch: Branch, term: Term) -> None:
    if term in branch.terms or term.op is Op.FUNCTION or branch.context.absurd:
        return
    if computed(branch, term) and (term.op is not Op.DEFINED or term.args[0].op is Op.INTEGRAL):
        return  # an antiderivative is slow to find, and waits for a relation that needs it
    for arg in term.args:
        _prepare(branch, arg)
    if term in branch.terms:
        return
    branch.terms[term] = None
    if term.op not in _PREPARERS:
        prepare_function(branch, term)
    elif term.op in (Op.SOME, Op.SYMBOL) or not enclose(branch, term):
        _PREPARERS[term.op](branch, term)


def _attack(branch: Branch, target: Term, effort: Effort) -> Proof | None:
    if branch.context.absurd:
        return Proof(tuple(branch.steps))
    newest = branch.assumptions[-1] if branch.assumptions else target
    if target == FALSE and newest.op is Op.SOME and newest not in branch.terms:
        branch.assumptions.pop()
        return branch.by_signs(target) if branch.rule_out(newest, effort) else None
    branch.prepare(*branch.assumptions)
    if branch.first_time(("lemmas", len(branch.obtained))):
        lemmas.instantiate(branch, target)
    if effort.depth and (proof := derivatives.by_kinks(branch, target, effort)) is not None:
        return proof
    if target.op is Op.AND:
        return branch.by_signs(target) if branch.prove(target, effort) else None
    branch.prepare(target)
    if (proof := branch.by_signs(target)) is not None:
        return proof
    if target.op is Op.SOME:
        return quantifiers.by_example(branch, target, effort)
    if target.op in (Op.DEFINED, Op.DIVERGES):
        return by_arithmetic(branch, target, GLANCE)
    quantifiers.specialise(branch)
    if (proof := by_arithmetic(branch, target, replace(effort, rounds=0, patience=1))) is not None:
        return proof
    if not effort.rounds or (target != FALSE and not branch.plausible(target)):
        return None
    for method, share in _methods(target, effort):
        if method is slopes.by_slope:
            branch.session.before_calculus()
        trial = branch if method is by_arithmetic else branch.fork()
        try:
            if (proof := method(trial, target, share)) is not None:
                return proof
        except (Rejected, NoFormula):
            continue
    return None
