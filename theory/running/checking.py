"""Checking a set of claims: each in a worker, after the claims that it uses."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from numerics.terms.errors import InputError
from theory import DEFAULT_TIMEOUT
from theory.claims.claim import Claim, Unread
from theory.claims.graph import with_foundations
from theory.documents.model import Step
from theory.running.claim_results import claim_result
from theory.running.planning import Planner
from theory.running.pool import Ending, Pool
from theory.running.results import Result
from theory.running.scheduling import run_in_order
from theory.running.standings import settled
from theory.running.step_results import step_result
from theory.running.suspects import repeats, traced

Checkable = Claim | Step | Unread
# Each imports what a worker needs for these jobs.
_ANY_JOBS, _CLAIM_JOBS = "theory.documents.deciding", "theory.running.claim_jobs"


def needed_for(chosen: Iterable[str], among: Sequence[Checkable]) -> list[Checkable]:
    """An acceptance is judged for its whole display, so the other steps of that come too."""
    ids = set(chosen)
    while True:
        entries = with_foundations(among, ids)
        accepted = {e.display for e in entries if isinstance(e, Step) and e.accept}
        beside = {e.id for e in among if isinstance(e, Step) and e.display in accepted}
        if beside <= ids:
            return entries
        ids |= beside


def new_pool(*, for_claims: bool = False) -> Pool:
    """Workers to keep for many checks, perhaps of no document. Its owner closes it."""
    return Pool(_CLAIM_JOBS if for_claims else _ANY_JOBS)


def check(
    claims: Iterable[Checkable] | Mapping[str, Checkable] | Checkable,
    *,
    timeout: float = DEFAULT_TIMEOUT,
    jobs: int | None = None,
    proofs: bool = False,
    advice: bool = True,
    cache: bool = True,
    on_result: Callable[[Result], object] | None = None,
    pool: Pool | None = None,
    among: Sequence[Checkable] = (),
) -> list[Result]:
    """A result for each claim, in order. `timeout` is in seconds a claim; `jobs` is all cores.

    With `proofs`, each proved claim's result has its proof as a few lines.
    Without `advice`, no conditions are sought for a step that needs context.
    With `cache`, what has not changed is not searched again; the kernel replays a claim's evidence.
    If the claims were taken from `among` others, those that a proof turns out to use come too.
    """
    entries = listed(claims)
    by_id = {entry.id: entry for entry in entries}
    results: dict[str, Result] = {}
    planner = Planner(results, timeout, proofs, cache, advice)
    unsettled: list[str] = []  # they rest on steps that may not be decided yet

    def job(id: str) -> Callable[[], Iterator[Any]] | None:
        return None if id in results else planner.job(by_id[id])

    def finish(id: str, fresh: Ending[Any] | None) -> None:
        if id in results:
            return
        entry = by_id[id]
        outcome = planner.ending(entry, fresh)
        if isinstance(entry, Step):
            results[id] = step_result(entry, outcome, results)
        else:
            statement = entry.statement if isinstance(entry, Claim) else entry.text
            results[id] = claim_result(entry, statement, outcome, results)
        if results[id].uses != entry.uses or results[id].has_a_gap:
            unsettled.append(id)
        elif on_result is not None:
            on_result(results[id])

    while True:
        are_claims = all(isinstance(entry, Claim) for entry in entries)
        run_in_order(
            entries,
            job,
            finish,
            preload=_CLAIM_JOBS if are_claims else _ANY_JOBS,
            timeout=timeout,
            jobs=jobs,
            lent=pool,
            is_busy=are_claims,  # even if all are cached
        )
        used = {id for result in results.values() for id in result.uses} - by_id.keys()
        if not any(entry.id in used for entry in among):
            break
        entries = needed_for([*by_id, *used], among)
        by_id |= {entry.id: entry for entry in entries}
    results = {entry.id: results[entry.id] for entry in entries}  # and not as they were finished
    results |= {result.id: result for result in traced(results)}
    results |= {result.id: result for result in repeats(results.values())}
    results = settled(results) if unsettled else results
    _note_acceptances(entries, results)
    if on_result is not None:
        for id in unsettled:
            on_result(results[id])
    return [results[entry.id] for entry in entries]


def _note_acceptances(entries: Iterable[Checkable], results: dict[str, Result]) -> None:
    """A comment accepts a whole display, and is needless if no step there is a finding or open."""
    groups: dict[tuple[str, str], list[Result]] = {}
    for entry in entries:
        if not isinstance(entry, Unread) and entry.accept:
            place = entry.display if isinstance(entry, Step) and entry.display else entry.id
            groups.setdefault((place, entry.accept), []).append(results[entry.id])
    for (_, reason), group in groups.items():
        needy = [result for result in group if result.fails(strict=True)]
        for result in needy or group[:1]:
            results[result.id] = replace(result, accepted=reason, is_needlessly_accepted=not needy)


def listed(claims: Iterable[Checkable] | Mapping[str, Checkable] | Checkable) -> list[Checkable]:
    items = claims.values() if isinstance(claims, Mapping) else claims
    items = getattr(claims, "entries", items)
    entries = list(items) if isinstance(items, Iterable) else [items]
    if not all(isinstance(entry, Claim | Step | Unread) for entry in entries):
        raise InputError("check takes Claim objects, or a paper")
    return entries
