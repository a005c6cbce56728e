"""Checking, reporting and rechecking, as the commands do them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lemmata import selection
from lemmata.selection import with_companions
from lemmata.targets import load, refusals_of
from numerics.terms.errors import InputError
from theory import DEFAULT_PAPER, DEFAULT_TIMEOUT, RECHECK_TIMEOUT
from theory.claims.claim import Claim, Formula
from theory.papers.model import Paper
from theory.running import checking
from theory.running.certificates import refuse_to_replace, write_certificates
from theory.running.results import Result, Results

if TYPE_CHECKING:
    from theory.running.rechecking import Replayed

Target = (
    str
    | Path
    | checking.Checkable
    | Iterable[checking.Checkable]
    | Mapping[str, checking.Checkable]
)


class Incomplete(InputError):
    """An input of a document could not be read. `results` has the verdicts on the rest."""

    def __init__(self, message: str, results: Sequence[Result] = ()) -> None:
        super().__init__(message)
        self.results = Results(results)


def lost_inputs(results: Iterable[Result]) -> list[str]:
    lost = (result for result in results if result.notes and result.notes.step.is_lost_input)
    return [f"{result.file}:{result.line}: {result.message}" for result in lost]


def in_brief(errors: Sequence[str]) -> str:
    return f"{errors[0]} (and {len(errors) - 1} more)" if len(errors) > 1 else errors[0]


def check(
    claims: Target = DEFAULT_PAPER,
    *,
    only: str | Iterable[str] = (),
    timeout: float = DEFAULT_TIMEOUT,
    jobs: int | None = None,
    proofs: bool = False,
    cache: bool = True,
    certificates: str | Path | None = None,
    on_result: Callable[[Result], object] | None = None,
) -> Results:
    """A result for each claim, in order: of a list, a paper, a file or a built-in paper's name.

    A claim that was taken from a paper brings what it uses, which is checked but not returned.
    `only` keeps the claims that a pattern names, with all that they rest on.
    `timeout` is in seconds a claim, and `jobs` is all cores by default. With `proofs`, each proved
    claim has its proof as a few lines. `certificates` is a file to write the evidence to.

    A document with no step raises `InputError`, and one with an unreadable input `Incomplete`.
    """
    entries = load(claims, cache=cache) if isinstance(claims, str | Path) else claims
    if refusals := refusals_of([entries]):
        raise InputError(refusals[0])
    if certificates is not None:
        refuse_to_replace(Path(certificates))
    asked = checking.listed(entries)
    whole = Paper("claims", with_companions(asked))
    patterns = [only] if isinstance(only, str) else list(only)
    (part,) = selection.only(patterns, [whole]) if patterns else [whole]
    results = checking.check(
        part,
        among=whole.entries,
        timeout=timeout,
        jobs=jobs,
        proofs=proofs,
        cache=cache,
        on_result=on_result,
    )
    if certificates is not None:
        write_certificates(Path(certificates), [results])
    return _complete(results if patterns else results[: len(asked)])


def _complete(results: Sequence[Result]) -> Results:
    if lost := lost_inputs(results):
        raise Incomplete(in_brief(lost), results)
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
    from theory.documents.single import latex_claim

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
    from theory.running.rechecking import recheck_file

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
    """Check, compute, and write the report's files. Progress goes to standard error.

    It raises as `check` does; with `Incomplete`, the report on the rest has been written.
    """
    from reports.terminal import progress_bar
    from reports.writing import refuse_foreign_files, write_report
    from theory.running.background import in_background

    paper = load(target, cache=cache) if isinstance(target, str | Path) else target
    paper = paper if isinstance(paper, Paper) else Paper("claims", with_companions(list(paper)))
    if not all(isinstance(entry, checking.Checkable) for entry in paper.entries):
        raise InputError("report takes Claim objects, a paper or a file")
    if refusals := refusals_of([paper]):
        raise InputError(refusals[0])
    repair = load(paper.repair) if paper.repair else None
    paper = paper if repair is None else paper.beside(repair)
    refuse_foreign_files(Path(folder))  # now, and not after the work
    with progress_bar(len(paper.entries)) as advance:
        options = {"timeout": timeout, "jobs": jobs, "proofs": proofs, "cache": cache}
        with in_background(paper.entries, advance, **options) as checked:
            import_module("reports.documents")  # slow, with Matplotlib and SciPy
            from reports.exhibits import exhibits_of

            exhibits = exhibits_of(paper)
            results = checked()
    write_report(Path(folder), paper, results, repair, exhibits)
    return _complete(results)
