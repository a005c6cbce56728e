"""Proving a statement from the facts that it needs, where no instance says that none can."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from numerics.terms.tree import FALSE, TRUE, Term
from theory.kernel import oracle, verdicts
from theory.kernel.evidence import Proof, Rejected
from theory.kernel.statement import Statement
from theory.kernel.verdicts import Judgement
from theory.library import STATEMENTS
from theory.search.budget import Budget, OutOfBudget
from theory.search.instances.screening import Screening, screened
from theory.search.premises.consistency import certified_instance
from theory.search.premises.narrowing import narrowed
from theory.search.premises.proving import (
    Premises,
    from_the_facts,
    least_proof,
    with_facts,
    with_premises,
)
from theory.search.premises.selection import Selection, selected
from theory.search.proof.branch import BRIEF, GLANCE, Effort
from theory.search.proof.prover import QUICK

_MOST_STALE, _SIMPLE, _CROWD = 4, 24, 8
_FOR_A_PROOF_IN_HAND = 0.2  # seconds, though trying to do without its premises has used up all


@dataclass(frozen=True)
class Support:
    statement: Statement  # with the needed facts among its hypotheses
    judgement: Judgement | None = None
    needed: tuple[int, ...] = ()  # places in the list of facts
    fails: bool = False  # at an instance that meets the hypotheses and the relevant facts
    tested: int = 0
    has_stale_facts: bool = False  # that contradict the hypotheses, or nearer facts


def supported(statement: Statement, facts: Sequence[Term], budget: Budget) -> Support:
    """The nearest facts come first. One that contradicts nearer ones is taken to be stale."""
    oracle.restart()
    search = _Search(statement, facts, budget)
    with suppress(OutOfBudget, RecursionError):
        search.run()
    tested = 0 if search.is_contested else search.support.tested
    return replace(search.support, tested=tested, has_stale_facts=search.facts != list(facts))


class _Search:
    def __init__(self, statement: Statement, facts: Sequence[Term], budget: Budget) -> None:
        self.statement, self.facts, self.budget = statement, list(facts), budget
        self.support, self.is_contested = Support(statement), False

    def run(self) -> None:
        for _ in range(_MOST_STALE + 1):
            selection = selected(self.statement, self.facts)
            widest = self._screened(selection.whole)
            if widest.tested or widest.fails or not self._drop_a_stale_fact(selection.whole):
                break
        self.support = replace(self.support, fails=widest.fails, tested=widest.tested)
        self.is_contested = widest.is_contested
        if not widest.allows_a_proof:
            return
        tried = set()
        for premises, effort in self._attempts(selection, widest):
            if premises not in tried:
                tried.add(premises)
                found = least_proof(self.statement, premises, self.budget.share(0.7), effort)
                if found is not None and self._accept(*found):
                    return

    def _attempts(
        self, selection: Selection, widest: Screening
    ) -> Iterator[tuple[Premises, Effort]]:
        """What makes a step true may not make it easy, so the others are tried briefly too."""
        among, seen = selection.whole, widest
        if not seen.tested and (closer := self._screened(selection.closest)).allows_a_proof:
            among, seen = selection.closest, closer
        few = narrowed(self.statement, among, self.budget) if seen.tested else among
        seen = seen if few == among else self._screened(few)
        if seen.allows_a_proof:
            self.support = replace(self.support, tested=max(seen.tested, widest.tested))
            yield few, QUICK if seen.tested else BRIEF
        if (
            not set(selection.closest) <= set(few)
            and self._screened(selection.closest).allows_a_proof
        ):
            yield selection.closest, BRIEF
        elif not seen.allows_a_proof:
            is_crowded = sum(not premise.is_light for premise in selection.whole) > _CROWD
            yield selection.whole, QUICK if widest.tested and not is_crowded else BRIEF

    def _screened(self, premises: Premises) -> Screening:
        return screened(with_premises(self.statement, premises), self.budget)

    def _drop_a_stale_fact(self, premises: Premises) -> bool:
        absurdity = Statement(self.statement.given, FALSE)
        simple = tuple(p for p in premises if p.formula.size <= _SIMPLE and not p.is_general)
        found = least_proof(absurdity, simple, self.budget.share(0.3), GLANCE)
        if found is None or not found[0]:
            return False
        self.facts[found[0][-1].index] = TRUE
        return True

    def _accept(self, premises: Premises, proof: Proof) -> bool:
        particular = with_premises(self.statement, premises)
        budget = Budget(max(self.budget.left, _FOR_A_PROOF_IN_HAND))
        if certified_instance(particular.given, budget.share(0.7)) is None:
            return False
        needed = tuple(sorted({premise.index for premise in premises}))
        whole = with_facts(self.statement, [self.facts[i] for i in needed])
        with suppress(Rejected):
            if (full := from_the_facts(whole, particular, premises, proof, budget)) is not None:
                judgement = verdicts.proved(whole, full, STATEMENTS)
                self.support = Support(whole, judgement, needed, tested=self.support.tested)
                return True
        return False
