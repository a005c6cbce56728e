"""A claim's job when the cache has evidence for it: the kernel checks that again."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from theory.claims.answers import Answer
from theory.kernel import verdicts
from theory.kernel.evidence import Model, Proof, Rejected, Witness
from theory.kernel.statement import Statement
from theory.kernel.verdicts import Judgement, Verdict
from theory.running.memos import forget

if TYPE_CHECKING:
    from theory.search.jobs import Job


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


class Confirmed(Answer):
    """The answer that was kept, which need not be kept again."""


@dataclass(frozen=True)
class Replaying:
    kept: Answer
    earlier: Judgement
    search: "Job"  # for if the evidence is rejected

    def __call__(self) -> Iterator[Answer]:
        task, kept, earlier = self.search.task, self.kept, self.earlier
        try:
            judgement = judged(
                task.statement,
                earlier.verdict,
                earlier.evidence,
                task.citable,
                task.doubted,
                earlier.consistency,
            )
        except Rejected:
            forget()
            yield from self.search()
        else:
            progress = replace(kept.progress, judgement=judgement)
            yield Confirmed(progress, kept.working, kept.holds_if, kept.proof)
