"""What a worker does for a step of a document: elaborate it, and decide each of its readings."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from flint import ctx

from theory.documents import fallback
from theory.documents.elaboration.claims import Elaborated, elaborated
from theory.documents.elaboration.errors import Conflict
from theory.documents.model import Decision
from theory.documents.opaque_deciding import OpaqueJob
from theory.documents.slips.suspicion import suspicion
from theory.documents.syntax.drafts import Draft
from theory.documents.syntax.extended import may_have_a_value_by_custom
from theory.documents.syntax.readings import Echo
from theory.documents.syntax.tokens import Unreadable
from theory.kernel.verdicts import Verdict
from theory.search.clock import Clock
from theory.search.jobs import Job
from theory.search.task import Task
from theory.search.witness.sampler import SEARCH_BITS

Decisions = tuple[Decision, ...]
_FAILURES = (Verdict.REFUTED, Verdict.UNDEFINED)
_CUSTOM = "it has a value everywhere only by a convention, such as 0 log 0 = 0"
_CONTRADICTION = "its hypotheses, with the conditions and displays that it uses, cannot hold"
# Shares of the time, where the rules for opaque quantities may still answer
_SHARED, _MOST = 0.3, 0.8


@dataclass(frozen=True)
class StepJob:
    draft: Draft
    may_find: bool  # whether a failure can be a finding
    may_mend: bool
    seconds: float
    explain: bool = False

    def __call__(self) -> Iterator[Decisions]:
        ctx.prec = SEARCH_BITS
        clock, decisions = Clock(0.95 * self.seconds), Decisions()
        for decisions in self._answers(clock.share(0.85)):
            yield decisions
        if self.may_find and {d.verdict for d in decisions} == {Verdict.NEEDS_CONTEXT}:
            with suppress(Unreadable):
                readings = elaborated(self.draft)
                if (found := suspicion(self.draft, readings, clock)) is not None:
                    yield (Decision(Verdict.SUSPECT, _echo(readings[0]), suspicion=found),)

    def _answers(self, clock: Clock) -> Iterator[Decisions]:
        decisions = Decisions()
        older = fallback.without_types(self.draft)
        try:
            readings = elaborated(self.draft)
        except Unreadable as error:
            decisions = (Decision(Verdict.UNREAD, reason=str(error)),)
            if older is None or isinstance(error, Conflict):
                yield decisions
                return
        else:
            if fallback.is_for_the_typed_path(self.draft, readings):
                is_shared = older is not None and any(reading.untied for reading in readings)
                share = _SHARED if is_shared else _MOST if older else 1
                for decisions in self._decided(readings, clock.share(share)):
                    yield decisions
        if older is not None and not fallback.are_final(decisions):
            for others in OpaqueJob(older, self.may_find, self.may_mend, self.explain)(clock):
                yield others if fallback.are_better(others, decisions, self.draft) else decisions

    def _decided(self, readings: Sequence[Elaborated], clock: Clock) -> Iterator[Decisions]:
        decisions = [Decision(Verdict.UNDECIDED, _echo(reading)) for reading in readings]
        yield tuple(decisions)
        for i, reading in enumerate(readings):
            for decision in self._decide(reading, clock.share(1 / (len(readings) - i))):
                decisions[i] = decision
                yield tuple(decisions)

    def _decide(self, reading: Elaborated, clock: Clock) -> Iterator[Decision]:
        echo, statement, draft = _echo(reading), reading.statement, self.draft
        is_free = bool(reading.untied) or not self.may_find
        for answer in Job(Task(statement, clock.left), reading.show, self.explain)():
            judgement = answer.progress.judgement
            verdict = Verdict.UNDECIDED if judgement is None else judgement.verdict
            if verdict is Verdict.VACUOUS and (is_free or draft.conditions or draft.borrowed):
                yield Decision(Verdict.UNDECIDED, echo, reason=_CONTRADICTION)
                return
            if verdict in _FAILURES and is_free:
                yield Decision(Verdict.NEEDS_CONTEXT, echo)
                return
            if verdict is Verdict.UNDEFINED and echo.may_have_a_value:
                yield Decision(Verdict.UNDECIDED, echo, reason=_CUSTOM)
            else:
                yield Decision(verdict, echo, statement, answer)


def _echo(reading: Elaborated) -> Echo:
    return Echo(
        reading.show,
        (*reading.given, *reading.definitions),
        reading.untied,
        is_opaque=False,
        choices=reading.choices,
        notation=reading.notation,
        may_have_a_value=may_have_a_value_by_custom(reading.show),
    )
