"""Replaying certificates. Nothing here imports the search."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from numerics.terms.errors import InputError
from theory.claims.claim import Unread
from theory.claims.graph import Standing, standing_of
from theory.kernel import oracle
from theory.kernel.evidence import Rejected
from theory.kernel.statement import Statement
from theory.kernel.verdicts import Judgement, Verdict
from theory.library import STATEMENTS
from theory.running.certificates import Certificate, read_certificates
from theory.running.pool import Ending
from theory.running.replaying import judged
from theory.running.scheduling import run_in_order

SOLVERS = ("z3", "cvc5")


@dataclass(frozen=True)
class Replayed:
    id: str
    verdict: Verdict  # as the certificate claims it
    standing: Standing
    fault: str  # empty if the evidence follows, or if the verdict needs none
    trusts: tuple[str, ...] = ()
    interrupted: bool = False  # the fault is a limit or a crash, and says nothing of the evidence


@dataclass(frozen=True)
class _Job:
    certificate: Certificate
    lemmas: Mapping[str, Statement]
    doubted: frozenset[str]
    solver: str

    def __call__(self) -> Iterator[str]:
        """The fault, or nothing."""
        try:
            with oracle.using(self.solver):
                judgement = self._judgement()
        except Rejected as error:
            yield str(error)
        else:
            listed = set(judgement.trusts) <= set(self.certificate.trusts)
            yield "" if listed else "it does not list the solver that it needs"

    def _judgement(self) -> Judgement:
        certificate, lemmas = self.certificate, {**STATEMENTS, **self.lemmas}
        return judged(
            certificate.claim.logic,
            certificate.verdict,
            certificate.evidence,
            lemmas,
            self.doubted,
            certificate.consistency,
        )


def recheck_file(path: Path, *, solver: str, timeout: float, jobs: int | None) -> list[Replayed]:
    targets = read_certificates(path)
    return [
        r for target in targets for r in recheck(target, solver=solver, timeout=timeout, jobs=jobs)
    ]


def recheck(
    entries: Sequence[Certificate | Unread],
    *,
    solver: str = "z3",
    timeout: float,
    jobs: int | None = None,
) -> list[Replayed]:
    if solver not in SOLVERS or find_spec(solver) is None:
        raise InputError(
            "the solver is z3, or cvc5 once it is installed with `pip install '.[cvc5]'`"
        )
    certificates = {entry.claim.id: entry for entry in entries if isinstance(entry, Certificate)}
    claims = [entry.claim if isinstance(entry, Certificate) else entry for entry in entries]
    bare = {entry.id: Verdict(entry.message) for entry in entries if isinstance(entry, Unread)}
    done: dict[str, Replayed] = {}

    def job(id: str) -> _Job | None:
        if id not in certificates or not certificates[id].verdict.is_decisive:
            return None
        lemmas = {
            u: certificates[u].claim.logic for u in certificates[id].claim.uses if u in certificates
        }
        doubted = frozenset(u for u in lemmas if done[u].standing is Standing.UNSUPPORTED)
        return _Job(certificates[id], lemmas, doubted, solver)

    def finish(id: str, outcome: Ending[str] | None) -> None:
        certificate = certificates.get(id)
        verdict = bare[id] if certificate is None else certificate.verdict
        fault = "" if outcome is None else outcome.interruption or outcome.answer or ""
        if verdict is Verdict.CITED and not (certificate and certificate.claim.cited):
            fault = "it cites no source"
        beneath = [done[u].standing for u in (certificate.claim.uses if certificate else ())]
        standing = standing_of(Verdict.UNDECIDED if fault else verdict, beneath)
        trusts = (solver,) if certificate is not None and "z3" in certificate.trusts else ()
        interrupted = outcome is not None and bool(outcome.interruption)
        done[id] = Replayed(id, verdict, standing, fault, trusts, interrupted)

    run_in_order(claims, job, finish, preload=__name__, timeout=timeout, jobs=jobs)
    return [done[claim.id] for claim in claims]
