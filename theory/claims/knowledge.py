"""What is known at one place of a proof, so that its text need not say what is plain."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

from numerics.terms.tree import (
    HOLDS_AT,
    Op,
    Term,
    all_of,
    call,
    flatten,
    negation,
)
from theory.kernel import oracle
from theory.kernel.context import Context
from theory.kernel.meaning import holds

_EFFORT, _SECONDS = 20_000, 1.0  # the clock is only for a solver that ignores its count


@dataclass(frozen=True)
class Knowledge:
    """A typed proof has no context, and knows only the formulas as they were written."""

    context: Context | None
    written: frozenset[Term] = frozenset()
    asks_solver: bool = True

    def assume(self, *formulas: Term) -> Knowledge:
        context = None if self.context is None else self.context.assume(*formulas)
        written = self.written.union(flatten(Op.AND, all_of(*formulas)))
        return Knowledge(context, written, self.asks_solver)

    def is_plain(self, formula: Term) -> bool:
        """Whether it follows by signs alone."""
        if formula in self.written or formula.op is Op.DEFINED:
            return True
        if formula.op in HOLDS_AT and formula.args[0] == formula.args[1]:
            return 0 in HOLDS_AT[formula.op]
        if self.context is None or self.context.absurd:
            return False
        return self.context.assume(negation(holds(formula))).absurd

    def news(self, formulas: Iterable[Term]) -> list[Term]:
        """The parts that say more than is known, less the conditions for a value among them."""
        known, kept = self, []
        for part in flatten(Op.AND, all_of(*formulas)):
            if not known.is_plain(part):
                kept.append(part)
                known = known.assume(part if self.context is None else holds(part))
        return kept

    def order(self, left: Term, right: Term) -> Term | None:
        """The relation between two terms that arithmetic shows, if one does."""
        if self.context is None or self.context.absurd:
            return None
        ways = ((-1, Op.LT), (0, Op.EQ), (1, Op.GT))
        possible = tuple(
            way for way, op in ways if self._allows(self.context, call(op, left, right))
        )
        ops = (op for op, signs in HOLDS_AT.items() if signs == possible and op is not Op.NE)
        return next((call(op, left, right) for op in ops), None)

    def _allows(self, context: Context, formula: Term) -> bool:
        there = context.assume(formula)
        if there.absurd or not self.asks_solver:
            return not there.absurd
        return not oracle.ask(there, "nonlinear", effort=_EFFORT, seconds=_SECONDS).absurd
