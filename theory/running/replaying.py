"""A claim's job when the cache has evidence for it: the kernel checks that again."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING

from theory.claims.answers import Answer
from theory.kernel import verdicts
from theory.kernel.evidence import Model, Proof, Rejected, Witness
from theory.kernel.statement import Statement
from theory.kernel.verdicts import Judgement, Verdict
from theory.running.memos import forget

if TYPE_CHECKING:
    from theory.search.jobs import ClaimJob


def judged(
    statement: Statement,
    verdict: Verdict,
    evidence: Proof | Witness | Model | None,
    lemmas: Mapping[str, Statement],
    doubted: Collection[str],
    consistency: Witness | Model | None,
) -> Judgement:
    """Raises `Rejected` unless the evidence gives this verdict."""
    if isinstance(evidence, Proof):
        if verdict is Verdict.PROVED:
            return verdicts.proved(statement, evidence, lemmas, doubted, consistency)
        if verdict is Verdict.VACUOUS:
            return verdicts.vacuous(statement, evidence)
    elif evidence is not None:
        if verdict is Verdict.REFUTED:
            return verdicts.refuted(statement, evidence)
        if verdict is Verdict.UNDEFINED:
            return verdicts.undefined(statement, evidence)
    raise Rejected(f"it has no evidence for the verdict {verdict}")


class Confirmed:
    """The kernel came to the judgement that was kept."""


@dataclass(frozen=True)
class Replaying:
    kept: Judgement
    search: "ClaimJob"  # for if it does not

    def __call__(self) -> Iterator[Confirmed | Answer]:
        task, kept = self.search.task, self.kept
        with suppress(Rejected):
            parts = (kept.verdict, kept.evidence, task.citable, task.doubted, kept.consistency)
            if judged(task.statement, *parts) == kept:
                yield Confirmed()
                return
        forget()
        yield from self.search()
