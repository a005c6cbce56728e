"""The command line. Each command imports what it needs, so that the others start quickly."""

from __future__ import annotations

import io
import sys
from collections.abc import Sequence
from enum import StrEnum, auto
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NoReturn, cast

import typer
from typer import Argument, Option

from lemmata import best_parameter
from lemmata.best_parameter import (
    DEFAULT_DELTA,
    DEFAULT_DIGITS,
    DEFAULT_PROBLEM,
    DEFAULT_T,
    DEFAULT_THETA,
)
from numerics.errors import InputError
from reports import terminal
from reports.json_format import experiment_json, optimum_json, replayed_json, results_json
from theory import DEFAULT_PAPER, DEFAULT_TIMEOUT

if TYPE_CHECKING:
    from numerics.bounds import Bound
    from theory.papers.model import Paper
    from theory.results import Result

NO_FINDINGS, FINDINGS, BAD_INPUT = 0, 1, 2
RECHECK_TIMEOUT = 60.0

app = typer.Typer(
    help="Check the steps of a mathematical derivation.",
    epilog="Exit status: 0 no findings, 1 findings, 2 bad usage or input.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
)

_TARGET_HELP = (
    "cucker-smale, cucker-smale-repaired, poggio, a .jsonl file or a .py file (which is run)."
)
Json = Annotated[bool, Option("--json", help="Print JSON.")]
Strict = Annotated[bool, Option("--strict", help="Count an undecided claim as a finding.")]
Timeout = Annotated[float, Option(metavar="SECONDS", help="The time limit for each claim.")]
Jobs = Annotated[
    int | None, Option(metavar="N", help="Claims to check at once.", show_default="all cores")
]
Proofs = Annotated[bool, Option("--proofs", "--proof", help="Show each proof as a few lines.")]
Certificates = Annotated[
    Path | None, Option(metavar="FILE", help="Write the evidence, for `recheck`.")
]
Delta = Annotated[str, Option(metavar="X", help="1 - confidence, in (0, 1].")]
Theta = Annotated[str, Option(metavar="X", help="The source exponent, in (0, 1).")]
Exponent = Annotated[str, Option("--t", metavar="X", help="The covering exponent, in (0, 2).")]


class BoundChoice(StrEnum):
    PRINTED = auto()
    CORRECTED = auto()
    SHARP = auto()


def _checked(paper: Paper, timeout: float, jobs: int | None, proofs: bool) -> list[Result]:
    from theory.checking import check

    with terminal.progress_bar(len(paper.entries)) as advance:
        return check(paper.entries, timeout=timeout, jobs=jobs, proofs=proofs, on_result=advance)


def _refuse_to_replace(path: Path | None) -> None:
    from theory.certificates import OPENING

    if path is not None and not path.resolve().parent.is_dir():
        raise InputError(f"there is no folder {path.parent}")
    if (
        path is not None
        and path.exists()
        and path.read_bytes()[: len(OPENING)] not in (OPENING, b"")
    ):
        raise InputError(f"{path} is not a file of certificates, so it is not replaced")


def _write_certificates(path: Path | None, targets: Sequence[Sequence[Result]]) -> None:
    from reports.folder import write_whole
    from theory.certificates import certificates_json

    if path is not None:
        write_whole(path.resolve(), certificates_json(targets).encode())


def _finish(results: Sequence[Result], strict: bool) -> NoReturn:
    if unread := [result for result in results if result.verdict == "unread"]:
        first = unread[0]
        where = f"{first.file}:{first.line}: " if first.file else ""
        others = f" ({len(unread) - 1} more could not be read)" * (len(unread) > 1)
        raise InputError(where + first.message + others)
    found = any(r.verdict.is_finding or (strict and r.verdict == "undecided") for r in results)
    raise typer.Exit(FINDINGS if found else NO_FINDINGS)


@app.command()
def report(
    target: Annotated[str, Argument(help=_TARGET_HELP)] = DEFAULT_PAPER,
    folder: Annotated[Path, Option("--output", "-o", metavar="DIR", help="Where to write.")] = Path(
        "report"
    ),
    timeout: Timeout = DEFAULT_TIMEOUT,
    jobs: Jobs = None,
    proofs: Proofs = False,
) -> None:
    """Check, compute, and write report.tex, report.html, results.json and report.pdf."""
    from lemmata.targets import load
    from reports.documents import render
    from reports.folder import DOCUMENTS, own_files, write_files
    from reports.pdf import NoPdf, compile_pdf

    paper = load(target)
    repair = load(paper.repair) if paper.repair else None
    paper = paper if repair is None else paper.beside(repair)
    own_files(folder)  # refuse now, not after the work
    results = _checked(paper, timeout, jobs, proofs)
    with terminal.activity("computing and drawing"):
        files = render(paper, results, repair)
    try:
        with terminal.activity("typesetting"):
            files["report.pdf"], _ = compile_pdf(files)
    except NoPdf as reason:
        print(f"No report.pdf: {reason}.", file=sys.stderr)
    write_files(folder, files)
    terminal.print_findings(results)
    print(f"Wrote {', '.join(file for file in DOCUMENTS if file in files)} to {folder}")


@app.command()
def check(
    targets: Annotated[
        list[str] | None, Argument(help=_TARGET_HELP, show_default=DEFAULT_PAPER)
    ] = None,
    json: Json = False,
    strict: Strict = False,
    timeout: Timeout = DEFAULT_TIMEOUT,
    jobs: Jobs = None,
    proofs: Proofs = False,
    certificates: Certificates = None,
) -> None:
    """Give each claim of the targets a verdict."""
    from lemmata.targets import load

    papers = [load(target) for target in targets or [DEFAULT_PAPER]]
    _refuse_to_replace(certificates)
    lists = [_checked(paper, timeout, jobs, proofs) for paper in papers]
    _write_certificates(certificates, lists)
    results = [result for results in lists for result in results]
    if json:
        print(results_json(results))
    else:
        terminal.print_results(results)
    _finish(results, strict)


# A statement may begin with a minus sign.
@app.command(context_settings={"ignore_unknown_options": True})
def prove(
    show: Annotated[str, Argument(help="The statement, such as 'log(x) <= x - 1'.")],
    given: Annotated[
        list[str] | None, Option(metavar="H", help="A hypothesis; repeatable.")
    ] = None,
    integer: Annotated[
        list[str] | None, Option(metavar="NAME", help="An integer; repeatable.")
    ] = None,
    sort: Annotated[
        list[str] | None, Option(metavar="NAME=SORT", help="Such as u=vector; repeatable.")
    ] = None,
    json: Json = False,
    strict: Strict = False,
    timeout: Timeout = DEFAULT_TIMEOUT,
    proofs: Proofs = False,
    certificates: Certificates = None,
) -> None:
    """Give one statement a verdict."""
    from theory.checking import check
    from theory.claims import Claim, Unread

    sorts = dict(declaration.partition("=")[::2] for declaration in sort or ())
    try:
        claim: Claim | Unread = Claim("claim", show, given or (), integer or (), sorts=sorts)
    except InputError as error:
        if not json:
            raise
        claim = Unread("claim", show, str(error))
    _refuse_to_replace(certificates)
    results = check(claim, timeout=timeout, proofs=proofs)
    _write_certificates(certificates, [results])
    if json:
        print(results_json(results))
    else:
        terminal.print_results(results, ids=False)
    _finish(results, strict)


@app.command()
def recheck(
    file: Annotated[Path, Argument(help="Written by --certificates.")],
    solver: Annotated[
        str, Option(metavar="NAME", help="z3 or cvc5, where a proof needs one.")
    ] = "z3",
    json: Json = False,
    timeout: Timeout = RECHECK_TIMEOUT,
    jobs: Jobs = None,
) -> None:
    """Replay certificates, with no search. The status is 1 if one does not follow."""
    from theory import rechecking
    from theory.certificates import read_certificates

    targets, replayed = read_certificates(file), []
    with terminal.progress_bar(sum(map(len, targets))) as advance:
        for entries in targets:
            replayed += rechecking.recheck(
                entries, solver=solver, timeout=timeout, jobs=jobs, on_result=advance
            )
    if json:
        print(replayed_json(replayed))
    else:
        terminal.print_replayed(replayed)
    raise typer.Exit(FINDINGS if any(entry.fault for entry in replayed) else NO_FINDINGS)


def _constant(option: str, meaning: str) -> Any:
    return Option(option, metavar="X", help=meaning, show_default=False)


@app.command()
def gamma(
    m: Annotated[str, Option("--m", metavar="N", help="The sample size, a whole number >= 1.")],
    covering: Annotated[str | None, _constant("--C-t", "The covering constant, > 0.")] = None,
    kernel: Annotated[str | None, _constant("--C-K", "max(1, sup |K|).")] = None,
    outputs: Annotated[str | None, _constant("--M", "The bound on |y|, >= 1.")] = None,
    source_norm: Annotated[
        str | None, _constant("--source-norm", "||L_K^(-theta/2) f_rho||, > 0.")
    ] = None,
    problem: Annotated[
        str | None, Option(metavar="NAME", help="Derive those four: circle, or a JSON file.")
    ] = None,
    delta: Delta = DEFAULT_DELTA,
    theta: Theta = DEFAULT_THETA,
    t: Exponent = DEFAULT_T,
    bound: Annotated[
        BoundChoice, Option(help="c0 = m/4; c0 = 8m; or the repaired proof's bound.")
    ] = BoundChoice.PRINTED,
    digits: Annotated[int, Option(metavar="N", help="Significant digits.")] = DEFAULT_DIGITS,
    json: Json = False,
) -> None:
    """Compute the best regularization parameter, with every digit certified."""
    optimum = best_parameter.gamma(
        m=m,
        C_t=covering,
        C_K=kernel,
        M=outputs,
        source_norm=source_norm,
        delta=delta,
        theta=theta,
        t=t,
        bound=cast("Bound", bound.value),
        digits=digits,
        problem=problem,
    )
    if json:
        print(optimum_json(optimum))
        return
    if problem is not None:
        terminal.print_constants(optimum.problem)
    terminal.print_optimum(optimum)


@app.command()
def experiment(
    problem: Annotated[
        str, Option(metavar="NAME", help="circle, or a JSON file.")
    ] = DEFAULT_PROBLEM,
    m: Annotated[
        list[str] | None, Option("--m", metavar="N", help="A sample size; repeatable.")
    ] = None,
    delta: Delta = DEFAULT_DELTA,
    theta: Theta = DEFAULT_THETA,
    t: Exponent = DEFAULT_T,
    json: Json = False,
) -> None:
    """Compare each bound's minimiser with the truth, the oracle and cross-validation."""
    results = best_parameter.experiment(problem, m=m or (), delta=delta, theta=theta, t=t)
    with terminal.activity("simulating"):
        document = experiment_json(results)
    if json:
        print(document)
    else:
        terminal.print_experiment(results)


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app(prog_name="lemmata")
    except Exception as error:
        expected = isinstance(error, InputError | OSError)
        kind = "error" if expected else f"internal error ({type(error).__name__})"
        print(terminal.printable(f"{kind}: {error}"), file=sys.stderr)
        sys.exit(BAD_INPUT)
