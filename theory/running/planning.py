"""What a worker has to do for each entry, given what the cache holds."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from numerics.terms.errors import InputError
from numerics.terms.tree import may_replace, unfold
from theory.claims.answers import Answer
from theory.claims.claim import Claim, Hint, Unread
from theory.claims.graph import Standing
from theory.documents.model import Decisions, Step
from theory.kernel.evidence import Assignment
from theory.running.cache import ClaimCache, StepCache
from theory.running.claim_jobs import Confirmed, Replaying, Searching
from theory.running.pool import Ending
from theory.running.results import Result
from theory.search.task import Task

AnyJob = Callable[[], Iterator[Any]]


class Planner:
    def __init__(
        self,
        results: Mapping[str, Result],
        timeout: float,
        proofs: bool,
        cache: bool,
        advice: bool = True,
    ) -> None:
        self.results, self.timeout, self.proofs, self.advice = results, timeout, proofs, advice
        self._steps = StepCache(timeout, proofs) if cache else None
        self._claims = ClaimCache() if cache else None
        self._loaders: dict[str, Callable[[], Ending[Any]]] = {}  # of what the cache has
        self._searches: dict[str, Searching] = {}

    def job(self, entry: Claim | Step | Unread) -> AnyJob | None:
        """The entries that it uses have their results."""
        if isinstance(entry, Unread):
            return None
        return self._for_step(entry) if isinstance(entry, Step) else self._for_claim(entry)

    def ending(self, entry: Claim | Step | Unread, fresh: Ending[Any] | None) -> Ending[Any]:
        """The one that was kept, unless a worker had to search. That one's is then kept."""
        load, search = self._loaders.pop(entry.id, None), self._searches.pop(entry.id, None)
        kept = None if load is None else load()
        if fresh is None:
            return kept or Ending(None, "", 0.0)
        if kept and isinstance(fresh.answer, Confirmed):
            return replace(kept, seconds=fresh.seconds)
        if kept and fresh.answer is None:  # a replay that is cut short is no fault of the evidence
            return fresh
        if self._steps and isinstance(entry, Step):
            self._steps.put(entry, fresh)
        elif self._claims and search:
            self._claims.put(search, fresh)
        return fresh

    def _for_step(self, step: Step) -> AnyJob | None:
        if not (self._steps and step.draft and (kept := self._steps.get(step))):
            return step_job(step, self.timeout, self.proofs, self.advice)
        if self.advice and kept.lacks_advice:
            return partial(_advised, step.draft.narrowed(), kept.load().answer, self.timeout)
        self._loaders[step.id] = kept.load
        return None

    def _for_claim(self, claim: Claim) -> AnyJob | None:
        search = self._searches[claim.id] = claim_job(
            claim, self.results, self.timeout, self.proofs
        )
        if not self._claims or (kept := self._claims.get(search)) is None:
            return search
        self._loaders[claim.id] = lambda: kept
        judgement = (kept.answer or Answer()).progress.judgement
        return None if judgement is None else Replaying(judgement, search)


def step_job(step: Step, timeout: float, proofs: bool, advice: bool = True) -> AnyJob | None:
    if step.draft is None:
        return None
    may_find = not (step.caveat or step.reason)
    fields = step.draft.narrowed(), may_find, not step.reason, timeout, proofs, not advice
    return partial(_decided, *fields)


def _decided(*fields: Any) -> Iterator[Decisions]:
    from theory.documents.deciding import StepJob  # only workers import the search, which is slow

    return StepJob(*fields)()


def _advised(*arguments: Any) -> Iterator[Decisions]:
    from theory.documents.deciding import advised

    return advised(*arguments)


def claim_job(
    claim: Claim, results: Mapping[str, Result], timeout: float, proofs: bool
) -> Searching:
    used = {id: own for id in claim.uses if isinstance(own := results[id].claim, Claim)}
    lemmas = {id: own for id, own in used.items() if results[id].notes is None}
    task = Task(
        claim.logic,
        timeout,
        {id: lemma.logic for id, lemma in lemmas.items()},
        hints_for(claim, lemmas),
        frozenset(id for id in lemmas if results[id].standing is Standing.UNSUPPORTED),
        bool(claim.cited),
    )
    nearby = tuple(f for each in used.values() for f in (*each.given, each.show) if proofs)
    return Searching(task, claim.show, proofs, claim.given, nearby)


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
