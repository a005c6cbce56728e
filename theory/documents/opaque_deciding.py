"""Deciding a step whose quantities are opaque: read it, decide each reading, say what it lacks."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import takewhile

from theory.documents.model import Decision
from theory.documents.opaque.mending import Judge, Vocabulary, mended, statement_of, survives
from theory.documents.opaque.quantities import text
from theory.documents.syntax.drafts import Draft
from theory.documents.syntax.readings import NoNumber, Reading, readings_of
from theory.documents.syntax.tokens import Unreadable
from theory.documents.syntax.variants import variants_of
from theory.kernel.verdicts import Verdict
from theory.search.clock import Clock, OutOfTime
from theory.search.jobs import Job
from theory.search.task import Task

_PREMISES, _FREE, _MENDING = 0.25, 0.5, 0.3  # shares of the time that is left
_FAILURES = (Verdict.REFUTED, Verdict.UNDEFINED)
_MOST_SUGGESTED = 3
_CUSTOM = "it has a value everywhere only by a convention, such as 0 log 0 = 0"


@dataclass(frozen=True)
class OpaqueJob:
    draft: Draft
    may_find: bool  # whether a failure can be a finding
    may_mend: bool
    explain: bool = False

    def __call__(self, clock: Clock) -> Iterator[tuple[Decision, ...]]:
        try:
            readings = readings_of(self.draft)
        except Unreadable as error:
            verdict = Verdict.SKIPPED if isinstance(error, NoNumber) else Verdict.UNREAD
            yield (Decision(verdict, reason=str(error)),)
            return
        decisions = [Decision(Verdict.UNDECIDED, reading.echo) for reading in readings]
        yield tuple(decisions)
        for i, reading in enumerate(readings):
            for decision in self._decide(reading, clock.share(1 / (len(readings) - i))):
                decisions[i] = decision
                yield tuple(decisions)
        if self.may_mend and all(d.verdict is Verdict.NEEDS_CONTEXT for d in decisions):
            for i, reading in enumerate(readings):
                decisions[i] = _mend(reading, decisions[i], clock.share(_MENDING))
                yield tuple(decisions)
                if not decisions[i].holds_if:
                    return

    def _decide(self, reading: Reading, clock: Clock) -> Iterator[Decision]:
        goal, facts, draft = reading.goal, [], reading.draft
        with suppress(OutOfTime):
            facts = Judge(clock.share(_PREMISES)).facts(goal, surely=True)
        statement, lacking = (
            statement_of(goal, facts),
            Decision(Verdict.NEEDS_CONTEXT, reading.echo),
        )
        is_free = bool(reading.echo.untied) or not self.may_find
        with suppress(OutOfTime):
            if is_free and survives(statement, clock.share(0.2)) is False:
                yield lacking
                return
        task = Task(statement, clock.left * (_FREE if is_free else 1))
        for answer in Job(task, goal.show, self.explain)():
            judgement = answer.progress.judgement
            verdict = Verdict.UNDECIDED if judgement is None else judgement.verdict
            if verdict is Verdict.VACUOUS and (is_free or draft.conditions or draft.borrowed):
                reason = (
                    "its hypotheses, with the conditions and displays that it uses, cannot hold"
                )
                yield Decision(Verdict.UNDECIDED, reading.echo, reason=reason)
                return
            if verdict is Verdict.UNDEFINED and not is_free and reading.echo.may_have_a_value:
                yield Decision(Verdict.UNDECIDED, reading.echo, reason=_CUSTOM)
                return
            if verdict in _FAILURES and (is_free or reading.doubts):
                yield lacking
                yield from () if is_free else _despite_doubts(reading, clock)
                return
            yield Decision(verdict, reading.echo, statement, answer)


def _despite_doubts(reading: Reading, clock: Clock) -> Iterator[Decision]:
    """A finding needs a witness that also meets what the remarks beside the step say."""
    statement = statement_of(reading.goal, conditions=reading.doubts)
    for answer in Job(Task(statement, clock.left * _FREE), reading.goal.show)():
        judgement = answer.progress.judgement
        if judgement is not None and judgement.verdict in _FAILURES:
            if judgement.verdict is Verdict.REFUTED or not reading.echo.may_have_a_value:
                yield Decision(judgement.verdict, reading.echo, statement, answer)


def _mend(reading: Reading, decision: Decision, clock: Clock) -> Decision:
    for variant in takewhile(lambda _: clock.left > 0, variants_of(reading)):
        hints, is_variant = list(variant.hints), bool(variant.conditions)
        words = Vocabulary(
            variant.signable, variant.arrays, hints, variant.plain, variant.orders, is_variant
        )
        found = mended(variant.goal, words, Judge(clock.share(0.6)))
        if found is not None:
            return replace(
                decision,
                echo=replace(reading.echo, notation={**variant.notation, **reading.echo.notation}),
                holds_if=(*variant.conditions, *map(text, found)),
                conditions=tuple(c for c in found if c not in variant.hints),
                comments=(
                    *variant.comments,
                    *(variant.hints[c] for c in found if c in variant.hints),
                ),
            )
        if not variant.conditions:
            decision = replace(decision, comments=tuple(variant.hints.values())[:_MOST_SUGGESTED])
    return decision
