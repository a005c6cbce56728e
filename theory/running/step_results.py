"""A step's result, from the decisions on its readings."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace

from theory.claims.answers import Answer
from theory.claims.claim import Claim, Unread
from theory.claims.graph import standing_of
from theory.documents.model import Alternative, Decision, Decisions, Echo, Notes, Step, text
from theory.documents.slips.model import Suspicion
from theory.documents.slips.placing import correction_of
from theory.documents.syntax.tokens import Unreadable
from theory.kernel.verdicts import Verdict
from theory.running.claim_results import claim_result, search_in_words
from theory.running.pool import Ending
from theory.running.results import FREE_VALUES, Assumption, Result
from theory.running.suspects import suspected

_MOST_NAMED = 6


def step_result(step: Step, outcome: Ending[Decisions], results: Mapping[str, Result]) -> Result:
    decisions = outcome.answer or ()
    step = _located(step, decisions)
    first = Ending(
        decisions[0].answer if decisions else None, outcome.interruption, outcome.seconds
    )
    result = claim_result(_subject(step, decisions), step.text, first, results)
    verdict = verdict_of(step, decisions)
    standing = standing_of(verdict, [results[id].standing for id in step.uses])
    message = (
        result.message
        if verdict.is_decisive
        else f"no proof, and {search_in_words(first.answer or Answer(), outcome.interruption)}"
    )
    result = replace(result, verdict=verdict, standing=standing, message=message)
    result = _grounded(_annotated(result, step, decisions), step, decisions)
    return _flawed(result, step) if step.flaw else result


def _flawed(result: Result, step: Step) -> Result:
    """What holds as it is written has no slip, and a flag from an instance says more."""
    if result.verdict.is_decisive or result.verdict.is_flag or result.tested:
        return result
    return replace(
        _bare(result),
        verdict=Verdict.SUSPECT,
        standing=standing_of(Verdict.SUSPECT, []),
        statement=step.text,
        message=step.flaw,
        correction=step.correction,
        assumes=(),
        notes=Notes(step, suspicion=Suspicion(step.flaw)),
    )


def _subject(step: Step, decisions: Sequence[Decision]) -> Claim | Unread:
    """The claim that the kernel decided, if it did."""
    statement = decisions[0].statement if decisions else None
    if statement is None or not decisions[0].verdict.is_decisive:
        return Unread(step.id, step.text, "", step.uses, step.file, step.line)
    parts = (step.id, statement.show, statement.given)
    return Claim(*parts, uses=step.uses, file=step.file, line=step.line)


def _located(step: Step, decisions: Sequence[Decision]) -> Step:
    """A worker's answer has no positions, so find the token at which its reading stopped."""
    if step.draft is None or not decisions or decisions[0].verdict is not Verdict.UNREAD:
        return step
    number = decisions[0].stopped_at
    token = step.draft.sign if number is None else step.draft.narrowed().tokens[number]
    return step.unread(Unreadable(token, decisions[0].reason))


def verdict_of(step: Step, decisions: Sequence[Decision]) -> Verdict:
    verdicts = {decision.verdict for decision in decisions} or {Verdict.UNDECIDED}
    if step.verdict is not None:
        return step.verdict
    if step.reason and verdicts != {Verdict.PROVED}:
        return Verdict.SKIPPED
    return verdicts.pop() if len(verdicts) == 1 else Verdict.AMBIGUOUS


def _annotated(result: Result, step: Step, decisions: Sequence[Decision]) -> Result:
    """`result` is that of the first reading's claim, under the step's verdict."""
    verdict, echoes = result.verdict, [d.echo for d in decisions if d.echo is not None]
    if verdict is Verdict.SUSPECT and (suspicion := decisions[0].suspicion) is not None:
        notes = replace(Notes.of(step, echoes), suspicion=suspicion)
        statement = echoes[0].spelt_out if echoes else step.text
        return suspected(replace(_bare(result), statement=statement, notes=notes), step, suspicion)
    if verdict in (Verdict.SKIPPED, Verdict.UNREAD) or not echoes:
        message = step.reason or (decisions[0].reason if decisions else result.message)
        return replace(_bare(result), statement=step.text, message=message, notes=Notes(step))
    notes = Notes.of(step, echoes)
    result = replace(result, statement=echoes[0].spelt_out, notes=notes)
    if verdict is Verdict.AMBIGUOUS:
        alternatives = _alternatives(echoes, decisions)
        listed = "; ".join(f"{a.verdict} as {a.statement}" for a in alternatives)
        settling = next((d.comments for d in decisions if d.regime and d.comments), ())
        notes = replace(notes, alternatives=alternatives, comments=settling)
        return replace(_bare(result), message=f"its readings differ: {listed}", notes=notes)
    if verdict is Verdict.NEEDS_CONTEXT:
        return _lacking(_bare(result), notes, echoes[0], decisions)
    said = [decisions[0].reason or result.message.replace("`", "")]
    if len(decisions) > 1:
        said.append(f"each of its {len(decisions)} readings is {verdict}")
    if (suspicion := decisions[0].suspicion) is not None and step.draft and step.excerpt:
        result = replace(result, correction=correction_of(suspicion, step.draft))
        notes = replace(notes, suspicion=suspicion)
    suggested = decisions[0].answer.holds_if
    conditions = () if suggested is None or len(decisions) > 1 else (suggested,)
    return replace(
        result,
        message="; ".join(filter(None, said)),
        holds_if=tuple(map(text, conditions)),
        notes=replace(notes, conditions=conditions),
    )


def _grounded(result: Result, step: Step, decisions: Sequence[Decision]) -> Result:
    """With the steps that its proof uses, and all else that was read or granted."""
    if step.draft is None or result.verdict in (Verdict.SKIPPED, Verdict.UNREAD):
        return result
    uses, assumes = list(result.uses), list[Assumption]()
    typed = {str(own): own for own in step.draft.scope.definitions}
    for grounds in (decision.grounds for decision in decisions):
        for fact, origin in ((step.draft.facts[i], step.origins[i]) for i in grounds.facts):
            uses += origin.steps
            assumes += [] if origin.steps else [Assumption(str(fact), origin.place)]
        assumes += (
            Assumption(own, typed[own].sign.line) for own in grounds.definitions if own in typed
        )
        assumes += (Assumption(*grant) for grant in grounds.grants)
    used = tuple(id for id in dict.fromkeys(uses) if id != step.id)
    has_a_gap = any(step.origins[i].is_unchecked for d in decisions for i in d.grounds.facts)
    return replace(result, uses=used, assumes=tuple(dict.fromkeys(assumes)), has_a_gap=has_a_gap)


def _bare(result: Result) -> Result:
    return replace(
        result, witness=None, trusts=(), holds_if=(), proof=None, judgement=None, working=None
    )


def _alternatives(echoes: Sequence[Echo], decisions: Sequence[Decision]) -> tuple[Alternative, ...]:
    shared = set.intersection(*(set(echo.choices) for echo in echoes))
    same_show = len({text(echo.show) for echo in echoes}) == 1
    return tuple(
        Alternative(
            _reading(echo, decision, is_spelt_out=same_show),
            decision.verdict,
            tuple(choice for choice in echo.choices if choice not in shared),
            echo,
            decision.regime,
        )
        for echo, decision in zip(echoes, decisions, strict=True)
    )


def _reading(echo: Echo, decision: Decision, *, is_spelt_out: bool) -> str:
    if decision.regime:
        return f"{text(echo.show)} {decision.regime}"
    return echo.spelt_out if is_spelt_out else text(echo.show)


def _lacking(result: Result, notes: Notes, echo: Echo, decisions: Sequence[Decision]) -> Result:
    named = ", ".join(echo.untied[:_MOST_NAMED])
    if len(echo.untied) > _MOST_NAMED:
        named += ", ..."
    excuse = notes.step.caveat or decisions[0].reason or "not where the remarks beside it hold"
    if decisions[0].regime:
        said = filter(None, (decisions[0].reason, notes.step.caveat))
        return replace(result, message="; ".join(said), notes=notes)
    notes = replace(notes, untied=echo.untied, comments=decisions[0].comments)
    return replace(
        result,
        message=FREE_VALUES + named if named else f"it fails, but {excuse}",
        holds_if=decisions[0].holds_if,
        notes=notes,
    )
