"""Deciding a step with what its document says, once comments alone have not proved it."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from numerics.terms.sorts import Fn
from numerics.terms.tree import (
    Op,
    Sort,
    Term,
    all_of,
    flatten,
    free_names,
    ge,
    negation,
    subterms,
    unfold,
)
from theory.claims.answers import Answer, Progress
from theory.claims.explanations import explain
from theory.documents.advice import echo_of
from theory.documents.elaboration.claims import Elaborated, connected, elaborated
from theory.documents.elaboration.context import SECOND_MEANING
from theory.documents.elaboration.labels import Grant, in_words
from theory.documents.model import Decision, Decisions, Grounds, text
from theory.documents.slips.shapes import misfits_in
from theory.documents.slips.suspicion import suspicion
from theory.documents.slips.trials import trials_of
from theory.documents.syntax.drafts import Draft
from theory.documents.syntax.facts import Fact
from theory.documents.syntax.tokens import Unreadable
from theory.kernel.evidence import Proof
from theory.kernel.meaning import has_value
from theory.kernel.statement import Statement
from theory.kernel.verdicts import Verdict
from theory.library import STATEMENTS, TITLES
from theory.search.budget import Budget, OutOfBudget
from theory.search.decide import decide
from theory.search.premises import Support, relevant, supported
from theory.search.premises.consistency import certified_instance
from theory.search.task import Task

_HAS_A_VALUE = "the step has a value"
_OF_NAMES = "nothing in the text suggests otherwise"
_FEWEST_TESTS, _SIMPLE = 10, 40  # instances; nodes
_FOR_A_SUSPECT_IN_HAND = 0.2  # seconds, though the search for it has used up all
_EXCUSED = "not where what the text supposes holds"


class InContext:
    def __init__(self, whole: Draft, alone: Decisions, plain: list[Elaborated]) -> None:
        """`alone` are the decisions on the `plain` readings, which have the comments alone."""
        self.whole, self.alone, self.plain = whole, alone, plain
        self.is_a_finding = any(decision.verdict.is_finding for decision in alone)
        self.draft, self.readings = self._read()
        self.fails = True  # nothing shows that its facts make it hold

    def _read(self) -> tuple[Draft, list[Elaborated]]:
        """A stale definition can stop the reading. A witness beats a proof through other steps."""
        bare = self.whole.without_context()
        facts = tuple(x for x in self.whole.facts if not (self.is_a_finding and x.is_a_claim))
        fewer = tuple(fact for fact in facts if fact.definition is None)
        if self.whole.takes_values_for_granted:
            for own in dict.fromkeys([facts, fewer, ()]):
                draft = bare.with_context(own, self.whole.unheeded)
                draft = replace(draft, takes_values_for_granted=not self.is_a_finding)
                with suppress(Unreadable):
                    return draft, elaborated(draft)
        return bare, self.plain

    def decisions(self, budget: Budget, *, is_explained: bool) -> Decisions:
        readings, alone = self.readings, self.alone
        is_changed = [own.statement for own in readings] != [own.statement for own in self.plain]
        if not (is_changed or any(own.stated or own.granted for own in readings)):
            return alone
        if self.is_a_finding and any(_is_at_fault(own, budget.share(0.4)) for own in readings):
            return alone
        found = self._proved_where_it_has_a_value(budget.share(0.15), is_explained)
        found = found or self._each_decided(readings, budget, is_explained)
        self.fails = not any(own.verdict is Verdict.PROVED or _is_tested(own) for own in found)
        before = {decision.verdict for decision in alone}
        if Verdict.UNREAD in before or any(own.verdict is Verdict.PROVED for own in found):
            return found
        if self.is_a_finding:
            return tuple(Decision(Verdict.NEEDS_CONTEXT, x.echo, reason=_EXCUSED) for x in alone)
        # Where shapes do not fit, the only instances are those of equal dimensions.
        is_tested = all(map(_is_tested, found)) and not any(misfits_in(x.show) for x in readings)
        return found if is_tested and before == {Verdict.NEEDS_CONTEXT} else alone

    def _proved_where_it_has_a_value(self, budget: Budget, is_explained: bool) -> Decisions:
        """What the text says of its names can make a step harder than it is by itself."""
        may_hold = all(own.lacks_only_a_value for own in self.alone)
        if not (may_hold and self.draft.facts and self.draft.takes_values_for_granted):
            return ()
        if any(own.must_show_a_value for own in self.readings):
            return ()
        if not all(_may_have_a_value(own, budget.share(0.3)) for own in self.readings):
            return ()
        readings = elaborated(replace(self.whole.without_context(), takes_values_for_granted=True))
        found = self._each_decided(readings, budget, is_explained)
        return found if all(own.verdict is Verdict.PROVED for own in found) else ()

    def _each_decided(
        self, readings: Sequence[Elaborated], budget: Budget, is_explained: bool
    ) -> Decisions:
        return tuple(
            self._decided(own, budget.share(1 / (len(readings) - i)), is_explained)
            for i, own in enumerate(readings)
        )

    def _decided(self, reading: Elaborated, budget: Budget, is_explained: bool) -> Decision:
        statement = Statement((*reading.statement.given, *reading.granted), reading.statement.show)
        customary = (
            [] if self.is_a_finding else [*_natural_counts(statement), *_bases(reading.granted)]
        )
        facts = [*reading.stated]
        support = supported(statement, [*reading.facts, *customary], budget)
        needed = [facts[i] for i in support.needed if i < len(facts)]
        customary = [customary[i - len(facts)] for i in support.needed if i >= len(facts)]
        stated = [reading.stated[fact] for fact in needed]
        lets = (*reading.definitions, *(let for own in stated for let in own.lets))
        given = (*reading.given, *reading.granted, *(own.term for own in stated), *customary)
        echo = echo_of(replace(reading, given=given, definitions=tuple(dict.fromkeys(lets))))
        grounds = grounds_of(reading, self.whole, needed, customary)
        if reading.granted and _may_be_granted_wrongly(reading, support, budget):
            return Decision(Verdict.NEEDS_CONTEXT, echo, grounds=grounds)
        if support.judgement is not None:
            answer = answer_of(support, is_explained)
            return Decision(Verdict.PROVED, echo, support.statement, answer, grounds=grounds)
        verdict = Verdict.NEEDS_CONTEXT if support.fails else Verdict.UNDECIDED
        answer = Answer(Progress(None, tested=support.tested))
        return Decision(verdict, echo, answer=answer, grounds=grounds)

    def with_telling_tests(self, decisions: Decisions) -> Decisions:
        """Without a count of instances that says nothing of the step as the text means it."""
        shows = {own.statement.show for own in self.readings}
        written_out = shows - {own.statement.show for own in self.plain} if self.fails else ()
        is_idle = (
            any(own.is_denied_a_value for own in self.readings)
            or any(own.has(Op.SUPREMUM) for own in written_out)
            or any(map(_nests_suprema, shows))
        )
        return tuple(map(_untested, decisions)) if is_idle else decisions

    def suspect(self, budget: Budget) -> Decision | None:
        if self.is_a_finding:
            return None
        found = suspicion(
            self.draft, self.readings, self.plain, budget, fails_in_context=self.fails
        )
        if found is None or self._may_mean_former_values(budget):
            return None
        reading = self.readings[0]
        grounds = grounds_of(reading, self.whole, [self.draft.facts[i] for i in found.facts])
        return Decision(Verdict.SUSPECT, echo_of(reading), suspicion=found, grounds=grounds)

    def _may_mean_former_values(self, budget: Budget) -> bool:
        if not (values := self.whole.former_values):
            return False
        draft = replace(self.draft, conditions=[*self.draft.conditions, *values])
        with suppress(OutOfBudget):
            trials = trials_of(draft, Budget(max(budget.left, _FOR_A_SUSPECT_IN_HAND)))
            # It means none at which it has no value, such as the centre of an expansion.
            return not trials or any(own.sampling.first and not own.fails() for own in trials)
        return True


def _nests_suprema(show: Term) -> bool:
    """Only the first few instances of it are tried, and on coarse grids."""
    parts = subterms(show, inside_functions=True) if show.has(Op.SUPREMUM) else ()
    return any(own.op is Op.SUPREMUM and own.args[0].has(Op.SUPREMUM) for own in parts)


def _untested(decision: Decision) -> Decision:
    if decision.verdict is not Verdict.UNDECIDED:
        return decision
    progress = replace(decision.answer.progress, tested=0)
    return replace(decision, answer=replace(decision.answer, progress=progress))


def _is_tested(decision: Decision) -> bool:
    """Facts that only a few instances meet may contradict each other, or be false."""
    return (
        decision.verdict is Verdict.UNDECIDED and decision.answer.progress.tested >= _FEWEST_TESTS
    )


def _may_be_granted_wrongly(reading: Elaborated, support: Support, budget: Budget) -> bool:
    """No proof needs to compare dimensions, but XᵀX has no inverse if n < d."""
    if support.has_stale_facts or support.judgement is None:
        return support.has_stale_facts
    given, sizes = support.statement.given, {*support.statement.dimensions}
    parts = [part for fact in reading.facts for part in flatten(Op.AND, fact)]
    equated = {own.args for own in parts if own.op is Op.EQ}
    if any(own.op is Op.NE and own.args in equated for own in reading.granted):
        return True
    orders = [own for own in parts if own.names <= sizes and len(own.names) > 1]
    if not orders or not any(own.is_typed for own in reading.granted):
        return False
    with suppress(OutOfBudget):
        return certified_instance((*given, *orders), budget) is None
    return True


def _may_have_a_value(reading: Elaborated, budget: Budget) -> bool:
    """Whether some instance of the simple facts is in its domain."""
    domain = (*flatten(Op.AND, has_value(reading.statement.show)), *_bases(reading.granted))
    conditions = [own for own in domain if own.size <= _SIMPLE]
    denial = Statement(reading.statement.given, negation(all_of(*conditions)))
    support = supported(denial, [own for own in reading.facts if own.size <= _SIMPLE], budget)
    return support.fails and not support.has_stale_facts


def _natural_counts(statement: Statement) -> list[Term]:
    """An author does not say that the number of terms, or of rounds, is not negative."""
    parts = subterms(statement.show, inside_functions=True)
    ends = (t.args[2] for t in parts if t.op in (Op.SUM, Op.PRODUCT))
    indices = (arg for t in parts if t.op is Op.APPLY for arg in t.args[1:] if arg.op is Op.NAME)
    names = free_names(*(end for end in ends if len(end.names) == 1), *indices)
    return [ge(x, 0) for x in names if x.sort is Sort.INTEGER]


def _bases(granted: Sequence[Term]) -> list[Term]:
    """Nor that x is not 0 in x^s, where its value needs x > 0 or else x ≥ 0 and s > 0."""
    firsts = (condition.args[0] for condition in granted if condition.op is Op.OR)
    signs = (own for own in firsts if own.op is Op.GT and own.args[0].op is Op.NAME)
    return [own for own in dict.fromkeys(signs) if ge(*own.args) in subterms(*granted)]


def _is_at_fault(reading: Elaborated, budget: Budget) -> bool:
    """A fact of plain numbers that is of no use to a proof may still rule out the witness."""
    given, show = reading.statement.given, reading.statement.show
    known = [*reading.facts, *map(unfold, reading.unlinked)]
    plain = connected([*given, *(own for own in known if not own.is_typed)], show)
    facts = [x for x in (*relevant(reading.statement, known), *plain) if x not in given]
    statement = Statement((*given, *dict.fromkeys(facts)), show)
    *_, last = decide(Task(statement, budget.left))
    verdict = Verdict.UNDECIDED if last.judgement is None else last.judgement.verdict
    return verdict.is_finding and not (verdict is Verdict.VACUOUS and facts)


def answer_of(support: Support, is_explained: bool) -> Answer:
    answer, judgement = Answer(Progress(support.judgement)), support.judgement
    if is_explained and judgement is not None and isinstance(judgement.evidence, Proof):
        lines = explain(support.statement, judgement.evidence, STATEMENTS, titles=TITLES)
        return replace(answer, proof=lines)
    return answer


def grounds_of(
    reading: Elaborated, draft: Draft, needed: Sequence[Fact] = (), customary: Sequence[Term] = ()
) -> Grounds:
    """All that a verdict takes from the text, or for granted."""
    stated = [reading.stated[fact] for fact in needed]
    definitions = {*reading.unfolded, *(d for own in stated for d in own.definitions)}
    names = reading.show.names.union(*(own.term.names for own in stated))
    facts = {*needed, *(x for x, typed in reading.typed.items() if not names.isdisjoint(typed))}
    stand_ins = _stand_ins([reading.show, *(own.term for own in stated)])
    grants = (*reading.assumed, *(grant for own in stated for grant in own.assumed))
    of_names = in_words(own for own in grants if own not in stand_ins)
    return Grounds(
        tuple(i for i, x in enumerate(draft.facts) if x in facts or x.definition in definitions),
        tuple(
            str(own)
            for own in draft.scope.definitions
            if own in definitions and not (own.declared or own.is_read)
        ),
        (
            *((text(term), _HAS_A_VALUE) for term in reading.granted),
            *((said, _OF_NAMES) for said in (*of_names, *map(text, customary))),
        ),
    )


def _stand_ins(terms: Sequence[Term]) -> set[Grant]:
    """A number stands for the function g in E(g), which is nothing that a reader must grant."""
    parts = [part for term in terms for part in subterms(term, inside_functions=True)]
    operands = {arg for part in parts if part.op is not Op.APPLY for arg in part.args}
    names = [(x.label.rstrip(SECOND_MEANING), x) for term in terms for x in term.names]
    functions = {label for label, x in names if isinstance(x.sort, Fn)}
    computed = {label for label, x in names if x in operands}
    return {Grant(label, "number") for label in functions - computed}
