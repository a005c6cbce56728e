"""What a worker does for a step of a document: elaborate it, and decide each of its readings."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from flint import ctx

from numerics.terms.tree import unfold
from theory.documents.advice import advice, echo_of
from theory.documents.elaboration.claims import Elaborated, elaborated
from theory.documents.elaboration.errors import Infinite
from theory.documents.model import Decision
from theory.documents.slips.suspicion import suspicion
from theory.documents.syntax.drafts import Draft
from theory.documents.syntax.extended import may_have_a_value_by_custom
from theory.documents.syntax.tokens import Unreadable
from theory.kernel.statement import Statement
from theory.kernel.verdicts import Verdict
from theory.search.clock import Clock
from theory.search.jobs import Job
from theory.search.task import Task
from theory.search.witness.sampler import SEARCH_BITS

Decisions = tuple[Decision, ...]
_FAILURES = (Verdict.REFUTED, Verdict.UNDEFINED)
_CUSTOM = "it has a value everywhere only by a convention, such as 0 log 0 = 0"
_CONTRADICTION = "its hypotheses, with the conditions and displays that it uses, cannot hold"
_DOUBTING, _ADVISING = 0.5, 0.3  # shares of the time that is left


@dataclass(frozen=True)
class StepJob:
    draft: Draft
    may_find: bool  # whether a failure can be a finding
    may_mend: bool
    seconds: float
    explain: bool = False

    def __call__(self) -> Iterator[Decisions]:
        ctx.prec = SEARCH_BITS
        clock = Clock(0.95 * self.seconds)
        try:
            readings = elaborated(self.draft)
        except Unreadable as error:
            verdict = Verdict.SKIPPED if isinstance(error, Infinite) else Verdict.UNREAD
            yield (Decision(verdict, reason=str(error)),)
            return
        for decisions in self._decided(readings, clock.share(0.85)):
            yield decisions
        if any(decision.verdict is not Verdict.NEEDS_CONTEXT for decision in decisions):
            return
        if self.may_find and (found := suspicion(self.draft, readings, clock)) is not None:
            yield (Decision(Verdict.SUSPECT, echo_of(readings[0]), suspicion=found),)
        elif self.may_mend and (offer := advice(self.draft, readings, clock.share(_ADVISING))):
            yield tuple(replace(d, **offer._asdict()) for d in decisions)

    def _decided(self, readings: Sequence[Elaborated], clock: Clock) -> Iterator[Decisions]:
        decisions = [Decision(Verdict.UNDECIDED, echo_of(reading)) for reading in readings]
        yield tuple(decisions)
        for i, reading in enumerate(readings):
            for decision in self._decide(reading, clock.share(1 / (len(readings) - i))):
                decisions[i] = decision
                yield tuple(decisions)

    def _decide(self, reading: Elaborated, clock: Clock) -> Iterator[Decision]:
        echo, statement, draft = echo_of(reading), reading.statement, self.draft
        is_free = bool(reading.untied) or not self.may_find
        for answer in Job(Task(statement, clock.left), reading.show, self.explain)():
            judgement = answer.progress.judgement
            verdict = Verdict.UNDECIDED if judgement is None else judgement.verdict
            if verdict is Verdict.VACUOUS and (is_free or draft.conditions or draft.borrowed):
                yield Decision(Verdict.UNDECIDED, echo, reason=_CONTRADICTION)
                return
            if verdict in _FAILURES and (is_free or reading.doubts):
                yield Decision(Verdict.NEEDS_CONTEXT, echo)
                yield from () if is_free else _despite_doubts(reading, clock.share(_DOUBTING))
                return
            if verdict is Verdict.UNDEFINED and may_have_a_value_by_custom(reading.show):
                yield Decision(Verdict.UNDECIDED, echo, reason=_CUSTOM)
            else:
                yield Decision(verdict, echo, statement, answer)


def _despite_doubts(reading: Elaborated, clock: Clock) -> Iterator[Decision]:
    """A finding needs a witness that also meets what the remarks beside the step say."""
    statement = Statement(
        (*reading.statement.given, *map(unfold, reading.doubts)), reading.statement.show
    )
    for answer in Job(Task(statement, clock.left), reading.show)():
        judgement = answer.progress.judgement
        if judgement is not None and judgement.verdict in _FAILURES:
            if judgement.verdict is Verdict.REFUTED or not may_have_a_value_by_custom(reading.show):
                yield Decision(judgement.verdict, echo_of(reading), statement, answer)
