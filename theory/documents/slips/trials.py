"""A reading of a step at its ordinary instances."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import chain

from numerics.terms.definitions import zero
from numerics.terms.sorts import Fn, IllSorted
from numerics.terms.tree import (
    RELATIONS,
    TRUE,
    Op,
    Sort,
    Term,
    free_names,
    relation,
    subterms,
    unfold,
)
from theory.documents.elaboration.claims import Elaborated, elaborated
from theory.documents.elaboration.context import SECOND_MEANING
from theory.documents.elaboration.grants import granted_values
from theory.documents.syntax.drafts import Draft
from theory.documents.syntax.facts import Fact
from theory.documents.syntax.tokens import Unreadable
from theory.kernel.statement import Statement
from theory.search.budget import Budget, OutOfBudget
from theory.search.corrections.bench import Bench
from theory.search.corrections.hypotheses import (
    attained,
    core_of,
    dwindling,
    full_ranges,
    is_a_range,
    is_a_sign,
    is_an_equation,
    needful,
    symmetries,
)
from theory.search.corrections.rewriting import (
    are_copies,
    are_one_equation,
    occurrences,
    rewritten,
    with_values,
)
from theory.search.corrections.sampling import Sampling
from theory.search.premises import supported
from theory.search.premises.selection import selected

_MOST_READINGS, _MOST_BOUNDS, _MOST_TIED = 4, 2, 5


class Trial:
    def __init__(self, reading: Elaborated, draft: Draft, budget: Budget) -> None:
        self.reading, self.draft, self.budget = reading, draft, budget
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

    @property
    def restates_a_fact(self) -> bool:
        """Then it was one more equation of a system, and no consequence."""
        facts = (*(own.term for own in self.reading.stated.values()), *self.reading.definitions)
        return any(are_one_equation(self.reading.show, fact) for fact in facts)

    @property
    def has_the_sides_of_a_fact(self) -> bool:
        """Then the two are of different cases."""
        facts = (own.term for own in self.reading.stated.values() if own.term.op in RELATIONS)
        pairs = (pair for own in facts for pair in (own.args, own.args[::-1]))
        return any(all(map(are_copies, self.sides, pair)) for pair in pairs)

    @cached_property
    def _stated(self) -> dict[Fact, Term]:
        stated = self.reading.stated.items()
        return {fact: unfold(own.term) for fact, own in stated if fact in self.draft.facts}

    @cached_property
    def _relevant(self) -> dict[Term, Fact]:
        """The parts and instances of facts that can bear on it."""
        facts, terms = list(self._stated), list(self._stated.values())
        premises = selected(self.reading.statement, terms).whole if facts else ()
        return {premise.formula: facts[premise.index] for premise in premises}

    @property
    def grounds(self) -> set[Fact]:
        """The facts that its instances meet."""
        return {self._relevant[x] for x in self.facts if x in self.sampling.statement.given}

    @property
    def facts_in_hand(self) -> set[Fact]:
        return {self._relevant[x] for x in self.facts}

    @cached_property
    def facts(self) -> list[Term]:
        """The few that are cheap to meet, and that an edited step is likely to need."""
        return needful(self.show, list(self._relevant))

    def _under(self, facts: Sequence[Term]) -> Statement:
        customary = (*full_ranges(self.show), *symmetries(self.show))
        return Statement((*self.reading.statement.given, *customary, *facts), self.show)

    @cached_property
    def sampling(self) -> Sampling:
        return Sampling(map(self._under, dwindling(self.facts)), self.budget)

    @cached_property
    def signed(self) -> Sampling:
        return Sampling([self.sampling.statement], self.budget, is_signed=True)

    @cached_property
    def in_full(self) -> Bench | None:
        """With every fact that bears on it, if an instance of them all is found."""
        whole = self._under(list(self._relevant))
        if {*whole.given} == {*self.sampling.statement.given}:
            return self.sampling.first
        with suppress(OutOfBudget):
            return Sampling([whole], self.budget.share(0.3)).first
        return None

    @property
    def tight_benches(self) -> Iterator[Bench]:
        """At each, a bound that explains what stands on one side alone is an equation."""
        given, alone = self._under(self.facts).given, {*self.one_sided}
        exact = [h for h in given if is_a_range(h) or is_an_equation(h)]
        bounds = (h for h in given if core_of(h).op in (Op.LE, Op.GE) and alone & h.names)
        near = sorted((h for h in bounds if len(h.names) > 1), key=is_a_range)
        for bound in near[:_MOST_BOUNDS]:
            tight = Statement((attained(bound), *exact), self.show)
            if (bench := Sampling([tight], self.budget).first) and bench.failing_share:
                yield bench

    @cached_property
    def one_sided(self) -> Counter[Term]:
        """The names that stand on one side alone."""
        left, right = map(occurrences, self.sides or (TRUE, TRUE))
        sizes = self.reading.statement.dimensions
        both = left + right
        return Counter({x: both[x] for x in both if not (left[x] and right[x]) and x not in sizes})

    @property
    def lone(self) -> list[Term]:
        """Those of them that stand only once, and so cannot cancel."""
        return [x for x, count in self.one_sided.items() if count == 1]

    @cached_property
    def strangers(self) -> list[Term]:
        """Those of them that no hypothesis ties to other names."""
        if not 0 < len(self.lone) <= _MOST_TIED:
            return self.lone
        given = (*self.reading.statement.given, *full_ranges(self.show), *self.facts)
        links = (
            h for h in given if is_an_equation(h) or (len(h.names) > 1 and not self.is_an_equation)
        )
        tied = frozenset[Term]().union(*(h.names for h in links))
        return [x for x in self.lone if x not in tied]

    @cached_property
    def unsettled(self) -> list[Term]:
        """Those on one side alone, unless they cancel there or facts give their moments."""
        bench = self.sampling.first
        if bench is None or len(self.one_sided) > _MOST_TIED:
            return list(self.one_sided)
        valued = {x for fact in self.facts if core_of(fact).op is Op.EQ for x in _averaged(fact)}
        return [x for x in self.one_sided if x not in valued and not self._cancels(x, bench)]

    def _cancels(self, name: Term, bench: Bench) -> bool:
        side = next(own for own in self.sides if name in own.names)
        if self.one_sided[name] < 2 or self.relation is not self.reading.show:
            return False
        with suppress(IllSorted):
            return bench.holds(
                relation(Op.EQ, side, with_values(unfold(side), [name], lambda x: 3 * x))
            )
        return False

    @property
    def unbounded(self) -> list[Term]:
        """The names of which no hypothesis says more than the sign."""
        bounded = (h.names for h in self.sampling.statement.given if not is_a_sign(h))
        tied = frozenset[Term]().union(*bounded)
        return [x for x in free_names(self.show) if x not in tied or x.sort is Sort.INTEGER]

    @cached_property
    def holds(self) -> bool:
        return self.sampling.holds(self.show)

    @property
    def needs_an_equation(self) -> bool:
        others = [fact for fact in self.facts if not is_an_equation(fact)]
        if len(others) == len(self.facts):
            return False
        return not Sampling([self._under(others)], self.budget).holds(self.show)

    def fails(self, shapes: int | None = None) -> bool:
        """An equation must at most points, or else have no value whatever the signs."""
        if self.is_an_equation and self.sampling.has_no_value:
            return self.signed.has_no_value
        return self.sampling.fails(0.8 if self.is_an_equation else 0.1, shapes)

    @property
    def is_null(self) -> bool:
        """Whether its sides are 0 throughout."""
        return bool(self.sides) and self.vanishes(self.sides[0])

    def vanishes(self, side: Term) -> bool:
        if (bench := self.sampling.first) is None:
            return False
        null = relation(Op.EQ, side, zero(side.sort))
        path = () if self.relation is self.reading.show else (0, 0)
        return bench.holds(rewritten(self.reading.show, path, lambda _: null))

    def failure(self) -> tuple[dict[str, str], tuple[str, str] | None]:
        found = (
            b
            for b in chain([self.in_full], self.sampling, self.tight_benches)
            if b is not None and b.failing_share
        )
        bench = next(found, None) or next(self.sampling.every(), None)
        return ({}, None) if bench is None or bench.holds(self.show) else bench.failure()

    @cached_property
    def is_proved(self) -> bool:
        """Granted that it has a value."""
        given = self.reading.statement.given
        statement = Statement((*given, *granted_values(self.show, given)), self.show)
        return (
            supported(statement, list(self._stated.values()), self.budget.share(0.5)).judgement
            is not None
        )


def _averaged(fact: Term) -> frozenset[Term]:
    """The random variable whose moment an equation gives."""
    left = core_of(fact).args[0]
    return frozenset(x for x in left.names if x.is_typed) if left.op is Op.MEAN else frozenset()


def splits_a_name(reading: Elaborated) -> bool:
    """Then it may fail only because one thing is read as two. A function may be an argument."""
    show = reading.statement.show
    parts = subterms(show, inside_functions=True)
    operands = {arg for part in parts if part.op is not Op.APPLY for arg in part.args}
    names = [x for x in show.names if isinstance(x.sort, Fn) or x in operands]
    labels = {x.label.rstrip(SECOND_MEANING) for x in names}
    # Beside a number p, the p^r of p^r(1 - p) is no function.
    raised = (x.label.partition("^") for x in names if isinstance(x.sort, Fn))
    return len(labels) < len(names) or any(mark and base in labels for base, mark, _ in raised)


def trials_of(draft: Draft | None, budget: Budget) -> list[Trial]:
    with suppress(Unreadable):
        return (
            [Trial(r, draft, budget) for r in elaborated(draft)[:_MOST_READINGS]] if draft else []
        )
    return []


def holding(draft: Draft | None, budget: Budget, *, is_closed: bool = False) -> Trial | None:
    """A reading that holds at each ordinary instance. A closed one has no strangers."""
    trials = (t for t in trials_of(draft, budget) if not (is_closed and t.strangers))
    return next((trial for trial in trials if trial.holds), None)
