"""Checking, reporting and rechecking, as the commands do them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lemmata.targets import load
from numerics.errors import InputError
from theory import DEFAULT_PAPER, DEFAULT_TIMEOUT, RECHECK_TIMEOUT, checking
from theory.certificates import refuse_to_replace, write_certificates
from theory.claims import Claim, Formula
from theory.documents.single import latex_claim
from theory.papers.model import Paper
from theory.results import Result, Results

if TYPE_CHECKING:
    from theory.rechecking import Replayed

Target = str | Path | checking.Entry | Iterable[checking.Entry] | Mapping[str, checking.Entry]


def check(
    claims: Target = DEFAULT_PAPER,
    *,
    timeout: float = DEFAULT_TIMEOUT,
    jobs: int | None = None,
    proofs: bool = False,
    cache: bool = True,
    certificates: str | Path | None = None,
    on_result: Callable[[Result], object] | None = None,
) -> Results:
    """A result for each claim, in order: of a list, a paper, a file or a built-in paper's name.

    `timeout` is in seconds a claim, and `jobs` is all cores by default. With `proofs`, each proved
    claim has its proof as a few lines. `certificates` is a file to write the evidence to.
    """
    entries = load(claims) if isinstance(claims, str | Path) else claims
    if certificates is not None:
        refuse_to_replace(Path(certificates))
    results = checking.check(
        entries, timeout=timeout, jobs=jobs, proofs=proofs, cache=cache, on_result=on_result
    )
    if certificates is not None:
        write_certificates(Path(certificates), [results])
    return Results(results)


def prove(
    show: Formula,
    given: Iterable[Formula] = (),
    integers: Iterable[Any] = (),
    *,
    latex: bool = False,
    timeout: float = DEFAULT_TIMEOUT,
) -> Result:
    """The verdict on one statement, with its proof or its witness."""
    claim = (latex_claim if latex else Claim)("claim", show, given, integers)
    return checking.check(claim, timeout=timeout, proofs=True)[0]


def recheck(
    certificates: str | Path,
    *,
    solver: str = "z3",
    timeout: float = RECHECK_TIMEOUT,
    jobs: int | None = None,
) -> list[Replayed]:
    """Replay a file of certificates. An entry's `fault` is empty if its evidence follows."""
    from theory.rechecking import recheck_file

    return recheck_file(Path(certificates), solver=solver, timeout=timeout, jobs=jobs)


def report(
    target: str | Path | Paper | Sequence[Claim] = DEFAULT_PAPER,
    folder: str | Path = "report",
    *,
    timeout: float = DEFAULT_TIMEOUT,
    jobs: int | None = None,
    proofs: bool = False,
    cache: bool = True,
) -> Results:
    """Check, compute, and write the report's files. Progress goes to standard error."""
    from reports.terminal import progress_bar
    from reports.writing import refuse_foreign_files, write_report

    paper = load(target) if isinstance(target, str | Path) else target
    paper = paper if isinstance(paper, Paper) else Paper("claims", list(paper))
    if not all(isinstance(entry, checking.Entry) for entry in paper.entries):
        raise InputError("report takes Claim objects, a paper or a file")
    repair = load(paper.repair) if paper.repair else None
    paper = paper if repair is None else paper.beside(repair)
    refuse_foreign_files(Path(folder))  # now, and not after the work
    with progress_bar(len(paper.entries)) as advance:
        results = check(
            paper, timeout=timeout, jobs=jobs, proofs=proofs, cache=cache, on_result=advance
        )
    write_report(Path(folder), paper, results, repair)
    return results
