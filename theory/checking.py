"""Checking a set of claims: each in a worker, after the claims that it uses."""

from collections.abc import Callable, Iterable, Mapping

from numerics.errors import InputError
from numerics.terms import may_replace, unfold
from theory import DEFAULT_TIMEOUT
from theory.claims import Claim, Hint, Unread
from theory.graph import Standing, foundations, standing_of
from theory.jobs import Answer, Job
from theory.kernel.evidence import Assignment, Model, Witness
from theory.kernel.verdicts import Verdict
from theory.pool import Outcome, run_in_order
from theory.results import Result, witness_message, witness_of
from theory.search.task import Task

Entry = Claim | Unread


def check(
    claims: Iterable[Entry] | Mapping[str, Entry] | Entry,
    *,
    timeout: float = DEFAULT_TIMEOUT,
    jobs: int | None = None,
    proofs: bool = False,
    on_result: Callable[[Result], object] | None = None,
) -> list[Result]:
    """A result for each claim, in order. `timeout` is in seconds a claim; `jobs` is all cores.

    With `proofs`, each proved claim's result has its proof as a few lines.
    """
    entries = _listed(claims)
    by_id = {entry.id: entry for entry in entries}
    results: dict[str, Result] = {}

    def job(id: str) -> Job | None:
        claim = by_id[id]
        return (
            Job(_task(claim, results, timeout), claim.show, proofs)
            if isinstance(claim, Claim)
            else None
        )

    def finish(id: str, outcome: Outcome[Answer] | None) -> None:
        results[id] = _result(by_id[id], outcome or Outcome(None, "", 0.0), results)
        if on_result is not None:
            on_result(results[id])

    run_in_order(entries, job, finish, preload=Job.__module__, timeout=timeout, jobs=jobs)
    return [results[entry.id] for entry in entries]


def _listed(claims: Iterable[Entry] | Mapping[str, Entry] | Entry) -> list[Entry]:
    items = claims.values() if isinstance(claims, Mapping) else claims
    entries = list(items) if isinstance(items, Iterable) else [items]
    if not all(isinstance(entry, Claim | Unread) for entry in entries):
        raise InputError("check takes Claim objects, or a paper")
    return entries


def _task(claim: Claim, results: Mapping[str, Result], timeout: float) -> Task:
    used = {id: results[id].claim for id in claim.uses}
    lemmas = {id: lemma for id, lemma in used.items() if isinstance(lemma, Claim)}
    return Task(
        claim.logic,
        timeout,
        {id: lemma.logic for id, lemma in lemmas.items()},
        hints_for(claim, lemmas),
        frozenset(id for id in lemmas if results[id].standing is Standing.UNSUPPORTED),
        bool(claim.cited),
    )


def hints_for(claim: Claim, lemmas: Mapping[str, Claim]) -> tuple[tuple[str, Assignment], ...]:
    hints = (hint for hint in claim.hints if hint.claim in lemmas)
    return tuple((hint.claim, _assignment(hint, lemmas[hint.claim])) for hint in hints)


def _assignment(hint: Hint, lemma: Claim) -> Assignment:
    names = {x.label: x for x in lemma.logic.names}
    for label, value in hint.values:
        if label not in names:
            raise InputError(f"{lemma.id!r} has no name {label!r} to be given a value")
        if not may_replace(value, names[label].sort):
            raise InputError(
                f"{label} in {lemma.id!r} is a {names[label].sort}, and {value} is not"
            )
    return tuple((names[label], unfold(value)) for label, value in hint.values)


def _result(entry: Entry, outcome: Outcome[Answer], results: Mapping[str, Result]) -> Result:
    answer = outcome.answer or Answer()
    judgement = answer.progress.judgement
    evidence = None if judgement is None else judgement.evidence
    verdict, message = _verdict(entry, answer, outcome.interruption)
    used = [results[id] for id in entry.uses]
    return Result(
        id=entry.id,
        verdict=verdict,
        standing=standing_of(verdict, [result.standing for result in used]),
        statement=entry.statement if isinstance(entry, Claim) else entry.text,
        uses=entry.uses,
        seconds=outcome.seconds,
        witness=witness_of(evidence) if isinstance(evidence, Witness | Model) else None,
        trusts=() if judgement is None else judgement.trusts,
        rests_on=foundations({result.id: (result.verdict, result.rests_on) for result in used}),
        message=message,
        holds_if=() if answer.holds_if is None else (str(answer.holds_if),),
        proof=answer.proof,
        trials=answer.progress.trials,
        file=entry.file,
        line=entry.line,
        claim=entry,
        judgement=judgement,
        working=answer.working,
    )


def _verdict(entry: Entry, answer: Answer, interruption: str) -> tuple[Verdict, str]:
    if isinstance(entry, Unread):
        return Verdict.UNREAD, entry.message
    progress, judgement = answer.progress, answer.progress.judgement
    if judgement is not None:
        verdict, evidence = judgement.verdict, judgement.evidence
        if isinstance(evidence, Witness | Model):
            return verdict, witness_message(verdict, witness_of(evidence), answer.working)
        return verdict, "the hypotheses contradict each other" * (verdict is Verdict.VACUOUS)
    searched = f"no counterexample among {progress.tried} point{'s' * (progress.tried != 1)}"
    if progress.trials is not None:
        searched = str(progress.trials)
    if progress.tightest:
        searched += f", of which the tightest is near {progress.tightest}"
    if interruption:
        searched += f"; {interruption}"
    if entry.cited:
        return Verdict.CITED, f"taken from {entry.cited}; {searched}"
    return Verdict.UNDECIDED, f"no proof, and {searched}"
