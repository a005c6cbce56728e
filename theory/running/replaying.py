"""The kernel's judgement of evidence that was stored."""

from collections.abc import Collection, Mapping

from theory.kernel import verdicts
from theory.kernel.evidence import Model, Proof, Rejected, Witness
from theory.kernel.statement import Statement
from theory.kernel.verdicts import Judgement, Verdict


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
