"""A glance at a few instances, which says whether a proof is worth looking for."""

from contextlib import suppress
from dataclasses import dataclass

from numerics.terms.tree import Op, Term, subterms
from theory.kernel import verdicts
from theory.kernel.known import conjuncts
from theory.kernel.meaning import split_goal
from theory.kernel.statement import Statement
from theory.search.budget import Budget, OutOfBudget
from theory.search.instances.counts import even_counts
from theory.search.instances.equations import Solving
from theory.search.instances.hunt import UNFIT
from theory.search.instances.screen import is_estimated
from theory.search.instances.shapes import WrittenOut, parts_of
from theory.search.instances.trial import InstanceTrial
from theory.search.witness.hunt import Sighting

_DRAWS, _ENOUGH = 800, 30
_SHAPES = ((0, 0), (1, 0), (1, 1), (2, 0))  # by the counts' place and the family's
_LARGEST = 600  # past which no larger shape is tried


@dataclass
class Screening:
    fails: bool = False
    lacks_value: bool = False
    tested: int = 0
    is_contested: bool = False  # so that the count tells nothing
    at_fault: InstanceTrial | None = None  # the one that failed, or else had no value

    @property
    def allows_a_proof(self) -> bool:
        is_a_fluke = self.at_fault is not None and self.at_fault.may_have_missed_a_peak
        return not ((self.fails and not is_a_fluke) or self.lacks_value)


def screened(statement: Statement, budget: Budget, most_shapes: int = len(_SHAPES)) -> Screening:
    statement = Statement(statement.given, verdicts.at_each_outcome(statement.show))
    main, found = parts_of(statement)[0], Screening()
    counts = list(dict.fromkeys(map(main.own, even_counts(statement))))
    shapes = (
        (counts[: i + 1][-1], main.local_variants[: j + 1][-1])
        for i, j in _SHAPES[: most_shapes if counts else 0]
    )
    for shape in dict.fromkeys(shapes):
        budget.check()
        with suppress(*UNFIT):
            instance = main.instance(*shape)
            for plan in (Solving.EQUATIONS, Solving.SLACK):
                trial = InstanceTrial(instance, plan, 0, budget)
                found.fails = trial.fails_among(_DRAWS)
                if found.fails or trial.held >= _ENOUGH or len(instance.given) < 2:
                    break
            found.tested += trial.held
            found.is_contested |= trial.is_contested
            found.lacks_value |= not found.fails and trial.shows(Sighting.NO_VALUE)
            if found.fails or (found.lacks_value and found.at_fault is None):
                found.at_fault = trial
            if found.fails or trial.has_nested_suprema or _size(instance) > _LARGEST:
                break
    return found


def plainly_fails(statement: Statement, budget: Budget) -> bool:
    """At an instance of all its hypotheses, and by exact or ball arithmetic."""
    is_general = any(own.has(Op.FUNCTION) for own in statement.given)
    if is_general or is_estimated(statement.show) or parts_of(statement)[1:]:
        return False
    with suppress(OutOfBudget):
        seen = screened(statement, budget, most_shapes=2)
        return seen.fails and seen.at_fault is not None and seen.at_fault.is_exact
    return False


def may_hold(goal: Term, budget: Budget) -> bool:
    """False if a goal of the kernel about numbers alone fails somewhere."""
    if any(part.op is Op.SOME for part in subterms(goal)):
        return True
    assumptions, target = split_goal(goal)
    given = tuple(part for formula in assumptions for part in conjuncts(formula))
    return not screened(Statement(given, target), budget).fails


def _size(instance: WrittenOut) -> int:
    return sum(formula.size for formula in (instance.show, *instance.given))
