"""The fewest premises under which no instance fails: a guess at those that a proof needs."""

from numerics.terms.tree import Op, Sort
from theory.kernel.statement import Statement
from theory.search.budget import Budget
from theory.search.instances.screening import screened
from theory.search.premises.generals import is_a_property
from theory.search.premises.proving import Premises, with_premises
from theory.search.premises.quantities import parts_of, quantities

_SHAPES = 2


def narrowed(statement: Statement, premises: Premises, budget: Budget) -> Premises:
    """By Junker's QuickXplain. It prefers particular premises, and then earlier ones."""

    def suffice(some: Premises) -> bool:
        return screened(with_premises(statement, some), budget, _SHAPES).allows_a_proof

    def needed(kept: Premises, doubtful: Premises, *, is_changed: bool) -> Premises:
        if is_changed and suffice(kept):
            return ()
        if len(doubtful) == 1:
            return doubtful
        early, late = doubtful[: len(doubtful) // 2], doubtful[len(doubtful) // 2 :]
        of_late = needed(kept + early, late, is_changed=True)
        return needed(kept + of_late, early, is_changed=bool(of_late)) + of_late

    light = tuple(p for p in premises if p.is_light)
    heavy = tuple(sorted((p for p in premises if not p.is_light), key=lambda p: p.is_general))
    chosen = needed(light, heavy, is_changed=True) if heavy[1:] else heavy
    # On the functions that are tried, a few instances often say all that a property does.
    heads = {own.head for own in quantities(statement.show)}
    properties = [p for p in heavy if p.is_general and is_a_property(p.formula)]
    chosen += tuple(
        p for p in properties if any(own.head in heads and own.at for own in p.quantities)
    )
    if any(part.op is Op.SUM for part in parts_of(statement.show)):
        # The sums that are tried are short, so a fact at their ends says all that it does.
        at_ends = {p.index for p in chosen if p.values and p.values[0].sort is Sort.INTEGER}
        chosen += tuple(p for p in heavy if p.is_general and p.index in at_ends)
    return tuple(p for p in premises if p in light or p in chosen)
