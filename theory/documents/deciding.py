"""What a worker does for a step of a document: elaborate it, and decide each of its readings."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from flint import ctx

from numerics.terms.tree import unfold
from theory.documents.advice import advice, echo_of
from theory.documents.elaboration.claims import Elaborated, elaborated
from theory.documents.elaboration.errors import Conflict, Infinite
from theory.documents.in_context import InContext, grounds_of
from theory.documents.model import Decision, Decisions
from theory.documents.rates.deciding import decided_rate
from theory.documents.rates.notation import is_a_rate
from theory.documents.slips.suspicion import suspicion
from theory.documents.syntax.drafts import Draft
from theory.documents.syntax.extended import may_have_a_value_by_custom
from theory.documents.syntax.tokens import Unreadable
from theory.kernel.statement import Statement
from theory.kernel.verdicts import Verdict
from theory.search.budget import Budget
from theory.search.instances.screening import plainly_fails
from theory.search.jobs import ClaimJob
from theory.search.task import Task
from theory.search.witness.sampler import SEARCH_BITS

_FAILURES = (Verdict.REFUTED, Verdict.UNDEFINED)
_CUSTOM = "it has a value everywhere only by a convention, such as 0 log 0 = 0"
_CONTRADICTION = "its hypotheses, with the conditions and displays that it uses, cannot hold"
# Shares of the time that is left
_ALONE, _ALONE_WITH_NO_FACTS, _IN_CONTEXT, _DOUBTING, _CORRECTING = 0.4, 0.8, 0.7, 0.5, 0.3
_OF_ADVICE = 0.2  # of the whole limit


@dataclass(frozen=True)
class StepJob:
    draft: Draft
    may_find: bool  # whether a failure can be a finding
    may_mend: bool
    seconds: float
    explain: bool = False
    defers_advice: bool = False

    def __call__(self) -> Iterator[Decisions]:
        ctx.prec = SEARCH_BITS
        budget, plain = Budget(0.95 * self.seconds), self.draft.without_context()
        if is_a_rate(self.draft.show):
            yield from decided_rate(
                self.draft, budget, may_find=self.may_find, is_explained=self.explain
            )
            return
        readings: list[Elaborated] = []
        decisions: Decisions = ()
        try:
            readings = elaborated(plain)
        except Unreadable as error:
            verdict = Verdict.SKIPPED if isinstance(error, Infinite) else Verdict.UNREAD
            stop = self.draft.number_of(error.token)
            yield (decisions := (Decision(verdict, reason=str(error), stopped_at=stop),))
            if isinstance(error, Infinite | Conflict):
                return
        else:
            share = _ALONE if self.draft.facts else _ALONE_WITH_NO_FACTS
            for decisions in self._decided(readings, budget.share(share)):
                yield decisions
        if all(d.verdict is Verdict.PROVED for d in decisions):
            return
        context = InContext(self.draft, decisions, readings)
        decisions = context.decisions(budget.share(_IN_CONTEXT), is_explained=self.explain)
        yield context.with_telling_tests(decisions)
        if {decision.verdict for decision in decisions} == {Verdict.REFUTED}:
            found = suspicion(plain, readings, (), budget.share(_CORRECTING), fails_in_context=True)
            yield tuple(replace(decision, suspicion=found) for decision in decisions)
            return
        is_of_a_document = self.draft.takes_values_for_granted  # a claim states all its context
        may_be_suspect = (
            is_of_a_document and not self.draft.is_hedged and all(map(_may_fail, decisions))
        )
        if may_be_suspect and (suspect := context.suspect(budget)) is not None:
            yield (suspect,)
        elif (
            self.may_mend and readings and {d.verdict for d in decisions} == {Verdict.NEEDS_CONTEXT}
        ):
            if self.defers_advice:
                yield tuple(replace(d, lacks_advice=True) for d in decisions)
            else:
                rest = Budget(min(_OF_ADVICE * self.seconds, budget.left))
                yield _with_advice(decisions, plain, readings, rest)

    def _decided(self, readings: Sequence[Elaborated], budget: Budget) -> Iterator[Decisions]:
        decisions = [Decision(Verdict.UNDECIDED, echo_of(reading)) for reading in readings]
        yield tuple(decisions)
        for i, reading in enumerate(readings):
            for decision in self._decide(reading, budget.share(1 / (len(readings) - i))):
                grounds = grounds_of(reading, self.draft)
                decisions[i] = replace(decision, grounds=grounds)
                yield tuple(decisions)

    def _decide(self, reading: Elaborated, budget: Budget) -> Iterator[Decision]:
        echo, statement, draft = echo_of(reading), reading.statement, self.draft
        is_free = bool(reading.untied) or not self.may_find
        if is_free and statement.is_typed and plainly_fails(statement, budget):
            yield Decision(Verdict.NEEDS_CONTEXT, echo)  # which needs no witness
            return
        for answer in ClaimJob(Task(statement, budget.left), reading.show, self.explain)():
            judgement = answer.progress.judgement
            verdict = Verdict.UNDECIDED if judgement is None else judgement.verdict
            if verdict is Verdict.VACUOUS and (is_free or draft.conditions or draft.borrowed):
                yield Decision(Verdict.UNDECIDED, echo, reason=_CONTRADICTION)
                return
            if verdict in _FAILURES and (is_free or reading.doubts):
                is_undefined = verdict is Verdict.UNDEFINED
                yield Decision(Verdict.NEEDS_CONTEXT, echo, lacks_only_a_value=is_undefined)
                if not is_free:
                    yield from _despite_doubts(reading, budget.share(_DOUBTING))
                return
            if verdict is Verdict.UNDEFINED and may_have_a_value_by_custom(reading.show):
                yield Decision(Verdict.UNDECIDED, echo, reason=_CUSTOM)
            else:
                yield Decision(verdict, echo, statement, answer)


def advised(draft: Draft, decisions: Decisions, seconds: float) -> Iterator[Decisions]:
    """For decisions that an earlier job left without their advice."""
    ctx.prec = SEARCH_BITS
    yield (decisions := tuple(replace(d, lacks_advice=False) for d in decisions))
    plain = draft.without_context()
    yield _with_advice(decisions, plain, elaborated(plain), Budget(_OF_ADVICE * seconds))


def _with_advice(
    decisions: Decisions, plain: Draft, readings: Sequence[Elaborated], budget: Budget
) -> Decisions:
    offer = advice(plain, readings, budget)
    return tuple(replace(d, **offer._asdict()) for d in decisions) if offer else decisions


def _may_fail(decision: Decision) -> bool:
    """A failure that the kernel cannot certify, as of an integral, leaves a step undecided."""
    is_untested = decision.verdict is Verdict.UNDECIDED and not decision.answer.progress.tested
    return is_untested or decision.verdict is Verdict.NEEDS_CONTEXT


def _despite_doubts(reading: Elaborated, budget: Budget) -> Iterator[Decision]:
    """A finding needs a witness that also meets what the remarks beside the step say."""
    statement = Statement(
        (*reading.statement.given, *map(unfold, reading.doubts)), reading.statement.show
    )
    for answer in ClaimJob(Task(statement, budget.left), reading.show)():
        judgement = answer.progress.judgement
        if judgement is not None and judgement.verdict in _FAILURES:
            if judgement.verdict is Verdict.REFUTED or not may_have_a_value_by_custom(reading.show):
                yield Decision(judgement.verdict, echo_of(reading), statement, answer)
