"""A reading of a step at its ordinary instances."""

from collections import Counter
from contextlib import suppress
from functools import cached_property
from itertools import islice

from numerics.terms.definitions import zero
from numerics.terms.tree import (
    RELATIONS,
    TRUE,
    ZERO,
    Op,
    Sort,
    Term,
    eq,
    free_names,
    relation,
    subterms,
    unfold,
)
from theory.documents.elaboration.claims import Elaborated, elaborated
from theory.documents.syntax.drafts import Draft
from theory.documents.syntax.tokens import Unreadable
from theory.kernel.statement import Statement
from theory.search.clock import Clock
from theory.search.corrections.bench import Bench, benches
from theory.search.corrections.rewriting import are_copies, occurrences
from theory.search.premises import relevant, supported

_MOST_READINGS, _MOST_BOUNDS = 4, 3


class Trial:
    def __init__(self, reading: Elaborated, clock: Clock) -> None:
        self.reading, self.clock = reading, clock
        self.show = unfold(reading.show)

    @cached_property
    def relation(self) -> Term:
        """Without the quantifier over the outcomes, if it has one."""
        show = self.reading.show
        is_sure = show.op is Op.FORALL and show.args[0].value is Sort.OUTCOME
        return show.args[0].args[0] if is_sure else show

    @property
    def sides(self) -> tuple[Term, ...]:
        return self.relation.args if self.relation.op in (*RELATIONS, Op.EQUAL) else ()

    @property
    def is_an_equation(self) -> bool:
        return self.relation.op in (Op.EQ, Op.EQUAL)

    @property
    def is_a_copy(self) -> bool:
        """No author writes such a step, so an edit that makes one only undoes a substitution."""
        return bool(self.sides) and are_copies(*self.sides)

    @cached_property
    def facts(self) -> list[Term]:
        return relevant(self.reading.statement, self.reading.facts)

    @cached_property
    def statement(self) -> Statement:
        return Statement((*self.reading.statement.given, *self.facts), self.show)

    @cached_property
    def one_sided(self) -> Counter[Term]:
        """The names that stand on one side alone, and that no hypothesis ties to others."""
        left, right = map(occurrences, self.sides or (TRUE, TRUE))
        alone = Counter({x: n for x, n in (left + right).items() if not (left[x] and right[x])})
        if alone:
            links = (h for h in self.statement.given if self._links(h))
            for x in frozenset[Term]().union(*(h.names for h in links)):
                del alone[x]
        return alone

    def _links(self, hypothesis: Term) -> bool:
        parts = subterms(hypothesis, inside_functions=True)
        is_exact = any(part.op in (Op.EQ, Op.EQUAL) for part in parts)
        return is_exact or (not self.is_an_equation and len(hypothesis.names) > 1)

    @cached_property
    def strangers(self) -> list[Term]:
        """Those of them that stand only once, and so cannot cancel."""
        return [x for x, count in self.one_sided.items() if count == 1]

    @property
    def unbounded(self) -> list[Term]:
        """The names of which no hypothesis says more than the sign."""
        bounded = (h.names for h in self.statement.given if ZERO not in h.args or h.size > 3)
        tied = frozenset[Term]().union(*bounded)
        return [x for x in free_names(self.show) if x not in tied or x.sort is Sort.INTEGER]

    @cached_property
    def signed_benches(self) -> list[Bench]:
        return list(islice(benches(self.statement, self.clock, is_signed=True), 2))

    @property
    def tight_benches(self) -> list[Bench]:
        """At each, one inequality that the step may use is an equation."""
        given, found = self.statement.given, list[Bench]()
        bounds = (h for h in given if h.op in (Op.LE, Op.GE) and len(h.names) > 1)
        for bound in islice(bounds, _MOST_BOUNDS):
            tight = Statement((eq(*bound.args), *given), self.show)
            found += islice(benches(tight, self.clock), 1)
        return [bench for bench in found if bench.has_values and not bench.holds(self.show)]

    @cached_property
    def all_benches(self) -> list[Bench]:
        return list(benches(self.statement, self.clock))

    @cached_property
    def benches(self) -> list[Bench]:
        return [bench for bench in self.all_benches if bench.has_values]

    @cached_property
    def holds(self) -> bool:
        return bool(self.benches) and all(bench.holds(self.show) for bench in self.benches)

    @cached_property
    def fails(self) -> bool:
        """At every shape, and an equation at most points."""
        least = 0.8 if self.is_an_equation else 0.1
        return bool(self.benches) and all(b.failing_share >= least for b in self.benches)

    @property
    def never_has_a_value(self) -> bool:
        """Of an equation, whatever the signs."""
        if self.benches or not self.is_an_equation or self.relation is not self.reading.show:
            return False
        return bool(self.all_benches) and not any(b.has_values for b in self.signed_benches)

    @property
    def holds_for_all_signs(self) -> bool:
        own = [bench for bench in self.signed_benches if bench.has_values]
        return bool(own) and all(bench.holds(self.show) for bench in own)

    @property
    def is_null(self) -> bool:
        """Whether its sides are 0 throughout."""
        if self.relation is not self.reading.show:
            return False
        return self.benches[0].holds(relation(Op.EQ, self.sides[0], zero(self.sides[0].sort)))

    def failure(self) -> tuple[dict[str, str], tuple[str, str] | None]:
        failing = [bench for bench in self.benches if bench.failing_share] or self.all_benches
        return failing[0].failure() if failing else ({}, None)

    def is_proved(self, share: float) -> bool:
        """Granted that it has a value."""
        statement = self.reading.statement
        granted = (*self.reading.granted, *self.reading.facts)
        return supported(statement, granted, self.clock.share(share)).judgement is not None


def trials_of(draft: Draft | None, clock: Clock) -> list[Trial]:
    with suppress(Unreadable):
        return [Trial(r, clock) for r in elaborated(draft)[:_MOST_READINGS]] if draft else []
    return []


def holding(draft: Draft | None, clock: Clock, *, is_closed: bool = False) -> Trial | None:
    """A reading that holds at each ordinary instance. A closed one has no strangers."""
    trials = (t for t in trials_of(draft, clock) if not (is_closed and t.strangers))
    return next((trial for trial in trials if trial.holds), None)
