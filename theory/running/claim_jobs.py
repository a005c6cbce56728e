"""A claim's jobs: a search, or the kernel's check of the evidence that the cache has."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from theory.claims.answers import Answer
from theory.kernel import oracle
from theory.kernel.evidence import Rejected
from theory.kernel.verdicts import Judgement
from theory.running.memos import forget
from theory.running.replaying import judged
from theory.search.task import Inquiry


class Searching(Inquiry):
    """Only a worker that runs one imports the search."""

    needs = "theory.search.jobs"

    def __call__(self) -> Iterator[Answer]:
        from theory.search.jobs import ClaimJob

        return ClaimJob(**vars(self))()


class Confirmed:
    """The kernel came to the judgement that was kept."""


@dataclass(frozen=True)
class Replaying:
    kept: Judgement
    search: Searching  # for if it does not

    needs = "theory.library"
    counts_work = False  # so it may gain from the memos of the replays before it

    def __call__(self) -> Iterator[Confirmed | Answer]:
        oracle.restart()
        task, kept = self.search.task, self.kept
        with suppress(Rejected):
            parts = (kept.verdict, kept.evidence, task.citable, task.doubted, kept.consistency)
            if judged(task.statement, *parts) == kept:
                yield Confirmed()
                return
        forget()
        yield from self.search()
