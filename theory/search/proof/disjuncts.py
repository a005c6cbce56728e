"""A disjunction by any one of its parts, where the others fail."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from numerics.terms.tree import Term, any_of
from theory.kernel.evidence import Proof
from theory.kernel.meaning import has_value, total
from theory.search.budget import OutOfBudget
from theory.search.proof import lemmas
from theory.search.proof.branch import Branch, Effort

_MOST_TRIED = 3


def by_any_disjunct(
    disjuncts: Sequence[Term], branch: Branch, target: Term, effort: Effort
) -> Proof | None:
    """The methods look at the last part alone, so each of the largest is put last in turn."""
    session, budget = branch.session, branch.session.budget
    trial = branch.fork()
    trial.prepare(*trial.assumptions)
    lemmas.instantiate(trial, target)  # they may say that a part has a value
    values = [has_value(part) for part in disjuncts]
    if not all(trial.plausible(value) and trial.prove(value, effort) for value in values):
        return session.attack(branch, target, effort)  # one guards another, so the order is meant
    parts = list(map(total, disjuncts))
    lasts = parts[::-1][:_MOST_TRIED]
    for tried, last in enumerate(lasts):
        session.budget, is_shown = budget.share(1 / (len(lasts) - tried)), False
        with suppress(OutOfBudget):
            goal = any_of(*(part for part in parts if part != last), last)
            is_shown = trial.attempt(partial(Branch.prove, goal=goal, effort=effort))
        session.budget = budget
        if is_shown:
            return session.attack(trial, target, effort)
    return None
