"""A claim's result, from a worker's answer."""

from collections.abc import Mapping

from theory.claims.answers import Answer
from theory.claims.claim import Claim, Unread
from theory.claims.graph import foundations, standing_of
from theory.claims.wording import counted
from theory.kernel.evidence import Model, Witness
from theory.kernel.verdicts import Verdict
from theory.running.pool import Ending
from theory.running.results import ProofText, Result, witness_message, witness_of


def claim_result(
    entry: Claim | Unread, statement: str, outcome: Ending[Answer], results: Mapping[str, Result]
) -> Result:
    answer = outcome.answer or Answer()
    judgement = answer.progress.judgement
    evidence = None if judgement is None else judgement.evidence
    verdict, message = _verdict(entry, answer, outcome.interruption)
    used = [results[id] for id in entry.uses]
    return Result(
        id=entry.id,
        verdict=verdict,
        standing=standing_of(verdict, [result.standing for result in used]),
        statement=statement,
        uses=entry.uses,
        seconds=outcome.seconds,
        witness=witness_of(evidence) if isinstance(evidence, Witness | Model) else None,
        trusts=() if judgement is None else judgement.trusts,
        rests_on=foundations({result.id: (result.verdict, result.rests_on) for result in used}),
        message=message,
        holds_if=() if answer.holds_if is None else (str(answer.holds_if),),
        proof=ProofText(answer.proof) if answer.proof else None,
        trials=answer.progress.trials,
        file=entry.file,
        line=entry.line,
        claim=entry,
        judgement=judgement,
        working=answer.working,
        tested=answer.progress.tested,
    )


def _verdict(entry: Claim | Unread, answer: Answer, interruption: str) -> tuple[Verdict, str]:
    if isinstance(entry, Unread):
        return Verdict.UNREAD, entry.message
    judgement = answer.progress.judgement
    if judgement is not None:
        verdict, evidence = judgement.verdict, judgement.evidence
        if isinstance(evidence, Witness | Model):
            return verdict, witness_message(verdict, witness_of(evidence), answer.working)
        return verdict, "the hypotheses contradict each other" if verdict is Verdict.VACUOUS else ""
    if entry.cited:
        return Verdict.CITED, f"taken from {entry.cited}; {search_in_words(answer, interruption)}"
    return Verdict.UNDECIDED, f"no proof, and {search_in_words(answer, interruption)}"


def search_in_words(answer: Answer, interruption: str) -> str:
    progress = answer.progress
    searched = "no counterexample"
    if progress.tried:
        searched += f" among {counted(progress.tried, 'point')}"
    if progress.trials is not None:
        searched = str(progress.trials)
    if progress.tightest:
        searched += f", of which the tightest is near {progress.tightest}"
    if progress.trials is None:
        searched += f"; tested on {counted(progress.tested, 'instance')}"
    if interruption:
        searched += f"; {interruption}"
    return searched
