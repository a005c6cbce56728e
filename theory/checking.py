"""Checking a set of claims: each in a worker, after the claims that it uses."""

from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait

from numerics.errors import InputError
from numerics.terms import may_replace, unfold
from theory import DEFAULT_TIMEOUT
from theory.claims import Claim, Hint, Unread
from theory.graph import Standing, foundations, schedule, standing_of
from theory.kernel.evidence import Assignment, Model, Witness
from theory.kernel.verdicts import Verdict
from theory.pool import Pool, available_cores
from theory.results import Result, witness_message, witness_of
from theory.search.task import Task
from theory.worker import Answer, Job

LONGEST_TIMEOUT = 86_400

Entry = Claim | Unread


def check(
    claims: Iterable[Entry] | Mapping[str, Entry] | Entry,
    *,
    timeout: float = DEFAULT_TIMEOUT,
    jobs: int | None = None,
    on_result: Callable[[Result], object] | None = None,
) -> list[Result]:
    """A result for each claim, in order. `timeout` is in seconds a claim; `jobs` is all cores."""
    entries = _listed(claims)
    if not 0 < timeout <= LONGEST_TIMEOUT:
        raise InputError(f"the timeout must be above 0 and at most {LONGEST_TIMEOUT} seconds")
    if jobs is not None and jobs < 1:
        raise InputError("the number of jobs must be at least 1")
    order, by_id = schedule(entries), {entry.id: entry for entry in entries}
    results: dict[str, Result] = {}
    running: dict[Future[tuple[Answer, float]], Entry] = {}
    pool, threads = Pool(), ThreadPoolExecutor(jobs or available_cores())
    try:
        while order.is_active():
            for entry in (by_id[ready] for ready in order.get_ready()):
                if isinstance(entry, Claim):
                    running[threads.submit(pool.run, _job(entry, results, timeout))] = entry
                else:
                    running[threads.submit(lambda: (Answer(), 0.0))] = entry
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                entry = running.pop(future)
                results[entry.id] = _result(entry, *future.result(), results)
                order.done(entry.id)
                if on_result is not None:
                    on_result(results[entry.id])
    finally:
        threads.shutdown(wait=False, cancel_futures=True)
        pool.kill()
        threads.shutdown()
        pool.close()
    return [results[entry.id] for entry in entries]


def _listed(claims: Iterable[Entry] | Mapping[str, Entry] | Entry) -> list[Entry]:
    items = claims.values() if isinstance(claims, Mapping) else claims
    entries = list(items) if isinstance(items, Iterable) else [items]
    if not all(isinstance(entry, Claim | Unread) for entry in entries):
        raise InputError("check takes Claim objects, or a paper")
    return entries


def _job(claim: Claim, results: Mapping[str, Result], timeout: float) -> Job:
    used = {id: results[id].claim for id in claim.uses}
    lemmas = {id: lemma for id, lemma in used.items() if isinstance(lemma, Claim)}
    task = Task(
        claim.logic,
        timeout,
        {id: lemma.logic for id, lemma in lemmas.items()},
        hints_for(claim, lemmas),
        frozenset(id for id in lemmas if results[id].standing is Standing.UNSUPPORTED),
        bool(claim.cited),
    )
    return Job(task, claim.show)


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


def _result(entry: Entry, answer: Answer, seconds: float, results: Mapping[str, Result]) -> Result:
    judgement = answer.progress.judgement
    evidence = None if judgement is None else judgement.evidence
    verdict, message = _outcome(entry, answer)
    used = [results[id] for id in entry.uses]
    return Result(
        id=entry.id,
        verdict=verdict,
        standing=standing_of(verdict, [result.standing for result in used]),
        statement=entry.statement if isinstance(entry, Claim) else entry.text,
        uses=entry.uses,
        seconds=seconds,
        witness=witness_of(evidence) if isinstance(evidence, Witness | Model) else None,
        trusts=() if judgement is None else judgement.trusts,
        rests_on=foundations({result.id: (result.verdict, result.rests_on) for result in used}),
        message=message,
        trials=answer.progress.trials,
        file=entry.file,
        line=entry.line,
        claim=entry,
        judgement=judgement,
        working=answer.working,
    )


def _outcome(entry: Entry, answer: Answer) -> tuple[Verdict, str]:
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
    if answer.interruption:
        searched += f"; {answer.interruption}"
    if entry.cited:
        return Verdict.CITED, f"taken from {entry.cited}; {searched}"
    return Verdict.UNDECIDED, f"no proof, and {searched}"
