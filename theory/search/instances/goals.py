"""Proving what the kernel asks of a point. The screen finds examples, and where suprema lie."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import product

import numpy as np

from numerics.terms.sorts import Array, fits
from numerics.terms.tree import TRUE, Op, Term, subterms
from theory.kernel.evidence import Instance, Proof
from theory.kernel.grounding.points import Grounding
from theory.kernel.meaning import split_goal
from theory.kernel.rules.existence import example
from theory.kernel.rules.functionals import below_extremum, least_bound
from theory.search.budget import Budget, OutOfBudget
from theory.search.instances.points import rational
from theory.search.instances.screen import FINE, Floats, Screen, Unscreenable
from theory.search.proof.branch import ROUTINE, Branch, at
from theory.search.proof.prover import QUICK, find_proof, new_session
from theory.search.proof.typed.prover import find_typed_proof, new_state
from theory.search.proof.typed.state import FAILURES, State

_DENOMINATORS, _SLACKS = (1, 12, 100, 100_000), (0, 1e-4, 1e-2)
_DEPTH = 2


def proof_at_a_point(goal: Term, budget: Budget) -> Proof | None:
    if goal == TRUE:
        return Proof()
    if not goal.is_typed:
        return _with_examples(goal, budget) or find_proof(new_session(budget), goal, QUICK)
    if split_goal(goal)[0]:  # the kernel assumes those parts, and asks only for the rest
        return find_typed_proof(goal, budget)
    suprema = [part for part in subterms(goal) if part.op is Op.SUPREMUM]
    state = new_state(budget)
    with suppress(OutOfBudget, Unscreenable, *FAILURES):
        for supremum in suprema:
            _enclose(state, supremum)
        found = state.close(goal, ROUTINE) if suprema else None
        if found is None and state.prove(goal, _DEPTH):
            found = state.close(goal)
        return None if found is None else found.proof
    return None


def _with_examples(goal: Term, budget: Budget) -> Proof | None:
    with suppress(OutOfBudget, Unscreenable, *FAILURES):
        if instances := list(_examples(goal)):
            branch = Branch(new_session(budget))
            branch.apply(*instances)
            branch.prepare(*(own.args[0].args[0](own.args[1]) for own in instances))
            return branch.by_signs(goal) if branch.prove(goal, QUICK) else None
    return None


def _examples(formula: Term, *, is_denied: bool = False) -> Iterator[Instance]:
    """For each thing that it says to exist."""
    if formula.op in (Op.AND, Op.OR, Op.NOT):
        for part in formula.args:
            yield from _examples(part, is_denied=is_denied != (formula.op is Op.NOT))
    elif formula.op is Op.SOME and not is_denied:
        if (value := Screen({}, {}, FINE).example(formula)) is not None:
            yield at(example, formula, x := rational(value))
            yield from _examples(formula.args[0](x))


def _enclose(state: State, supremum: Term) -> None:
    """Between its value at a good member, and a rational a little above the estimate."""
    fn = supremum.args[0]
    top, centre = Screen({}, {}).peak(fn)
    if not np.isfinite(top).all():
        return
    members = [x for x in _members(fn, centre) if Grounding({})(fn(x).args[1]) == TRUE]
    if not members:
        return
    member = max(members, key=lambda x: Screen({}, {})(Grounding({})(fn(x).args[0])).item())
    for slack in _SLACKS:
        upper = top.item() + slack * (abs(top.item()) + 0.1)
        rounded = rational(upper, 10**6 if slack else 100)
        if rounded.value >= rational(top.item() - 1e-9).value:
            if state.establish(least_bound, supremum, rounded, member, depth=1):
                state.establish(below_extremum, supremum, member)
                return


def _members(fn: Term, centre: list[Floats]) -> Iterator[Term]:
    """Rounding may leave the set, so also from a little to either side."""
    for denominator, scale in product(_DENOMINATORS, (1, 0.9998, 1.0002)):
        entries = tuple(rational(scale * own.item(), denominator) for own in centre)
        if isinstance(fn.value, Array):
            yield Term(Op.ARRAY, entries, fn.value)
        elif fits(entries[0].sort, fn.value):
            yield entries[0]
