"""The commands that give verdicts."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn

import click
from click.exceptions import Exit

from lemmata.commands.options import (
    JSON,
    TAKES_A_FORMULA,
    Options,
    flag,
    output,
    together,
    valued,
)
from lemmata.commands.statuses import FINDINGS, INTERRUPTED, NO_FINDINGS
from numerics.terms.errors import InputError
from theory import DEFAULT_PAPER, DEFAULT_TIMEOUT, IGNORABLE, RECHECK_TIMEOUT

if TYPE_CHECKING:
    from lemmata.settings import Settings
    from theory.papers.model import Paper
    from theory.running.checking import Checkable
    from theory.running.pool import Pool
    from theory.running.results import Result

_FORMATS = ("text", "json", "concise", "github", "sarif")
_TARGET = (
    "A TARGET is a .tex, .md, .markdown, .qmd, .Rmd, .ipynb or .jsonl file, a .py file (which is "
    "run), cucker-smale, cucker-smale-repaired or poggio. The default is what lemmata.toml names, "
    f"or else {DEFAULT_PAPER}."
)
_STRICT = flag("--strict", help="Count a claim that is left open as a finding.")
_JOBS = valued(
    "--jobs", metavar="N", help="Claims to check at once.", type=int, show_default="all cores"
)
_PROOFS = flag("--proofs", "--proof", help="Show each proof as a few lines.")
_CERTIFICATES = valued(
    "--certificates", metavar="FILE", help="Write the evidence, for `recheck`.", type=Path
)
_READING = together(
    valued(
        "--root",
        metavar="DIR",
        help="\\input stays in it.",
        type=Path,
        show_default="the paper's repository or folder",
    ),
    valued(
        "--preamble",
        metavar="FILE",
        help="Macros and comments that a document keeps elsewhere.",
        type=Path,
        multiple=True,
    ),
    click.option(
        "--cache/--no-cache", default=True, help="Reuse the work on unchanged files and steps."
    ),
)


def _timeout(default: float = DEFAULT_TIMEOUT) -> Options:
    help = "The time limit for each claim."
    return valued("--timeout", metavar="SECONDS", help=help, type=float, default=default)


def _project(
    named: Sequence[str],
    root: Path | None,
    preamble: Sequence[Path],
    cache: bool,
    default: str = DEFAULT_PAPER,
) -> tuple[Settings, list[Paper]]:
    from lemmata.settings import settings_for
    from theory.running.worker import speed_up_enums

    speed_up_enums()
    settings = settings_for(named)
    targets = named or settings.targets or [default]
    return settings, settings.load(targets, root, preamble, cache=cache)


def _checked(
    part: Paper,
    whole: Paper,
    done: list[Result],
    timeout: float,
    jobs: int | None,
    proofs: bool,
    cache: bool,
    pool: Pool | None = None,
    advice: bool = True,
) -> list[Result]:
    """Each result is also added to `done` as it comes, so that an interrupt loses none."""
    from lemmata.targets import Document
    from reports.terminal import progress_bar
    from theory.running.checking import check
    from theory.running.readings import store_now

    with progress_bar(len(part.entries)) as advance:

        def note(result: Result) -> None:
            done.append(result)
            advance(result)
            store_now()  # the workers have their jobs

        return check(
            part,
            among=whole.entries,
            timeout=timeout,
            jobs=jobs,
            proofs=proofs,
            advice=advice,
            cache=cache,
            on_result=note,
            pool=pool if pool and (pool.has_workers or isinstance(whole, Document)) else None,
        )


def _print(results: Sequence[Result], format: str, strict: bool, is_brief: bool) -> None:
    from reports import annotations, diagnostics, json_format

    if format == "text":
        diagnostics.print_results(results, is_brief=is_brief, strict=strict)
    elif format == "json":
        print(json_format.results_json(results))
    else:
        writer = {"concise": annotations.concise, "github": annotations.github}
        print(writer.get(format, annotations.sarif)(results, strict), end="")


def _finish(results: Sequence[Result], strict: bool, refusals: Sequence[str] = ()) -> NoReturn:
    from lemmata.checks import in_brief, lost_inputs

    if errors := [*lost_inputs(results), *refusals]:
        raise InputError(in_brief(errors))
    # In a document an unread step is to be expected; in a claim file it is bad input.
    if unread := [r for r in results if r.verdict == "unread" and r.notes is None]:
        first = unread[0]
        where = f"{first.file}:{first.line}: " if first.file else ""
        others = f" ({len(unread) - 1} more could not be read)" if len(unread) > 1 else ""
        raise InputError(where + first.message + others)
    raise Exit(FINDINGS if any(result.fails(strict) for result in results) else NO_FINDINGS)


@click.command(epilog=_TARGET)
@click.argument("target", required=False)
@together(output("report"), _timeout(), _JOBS, _PROOFS, _READING)
def report(
    target: str | None,
    folder: Path,
    timeout: float,
    jobs: int | None,
    proofs: bool,
    root: Path | None,
    preamble: Sequence[Path],
    cache: bool,
) -> None:
    """Write a report, in PDF, HTML, TeX and JSON."""
    from lemmata import checks
    from reports.terminal import print_findings
    from reports.writing import DOCUMENTS
    from theory.papers import BUILT_IN

    def announce(results: Sequence[Result]) -> None:
        print_findings(results)
        written = (file for file in DOCUMENTS if (folder / file).exists())
        print(f"Wrote {', '.join(written)} to {folder}")

    if target is not None and Path(target).is_dir() and target not in BUILT_IN:
        raise InputError(f"a report is on one paper, and {target} is a folder")
    paper, *others = _project([target] if target else [], root, preamble, cache)[1]
    if others:
        raise InputError("a report is on one paper; name one of the project's")
    try:
        announce(
            checks.report(paper, folder, timeout=timeout, jobs=jobs, proofs=proofs, cache=cache)
        )
    except checks.Incomplete as error:
        announce(error.results)
        raise


@click.command(epilog=f"{_TARGET} A folder stands for its documents.")
@click.argument("targets", metavar="[TARGET]...", nargs=-1)
@valued(
    "--only",
    metavar="PATTERN",
    help="An id, a glob, FILE or FILE:LINE, with what it uses.",
    multiple=True,
)
@flag("--all", "every", help="Print every step, and not only those that fail the run.")
@flag("--watch", help="Check again at each save, until Ctrl-C.")
@JSON
@click.option(
    "--format",
    type=click.Choice(_FORMATS),
    default="text",
    help="concise is file:line:column, for editors.",
)
@_STRICT
@valued(
    "--ignore",
    metavar="VERDICT",
    help="One that does not fail the run, as suspect.",
    type=click.Choice(IGNORABLE),
    multiple=True,
)
@together(_timeout(), _JOBS, _PROOFS, _CERTIFICATES, _READING)
@valued(
    "--default-target",
    metavar="TARGET",
    help="What to check if no target is named.",
    default=DEFAULT_PAPER,
)
@click.pass_context
def check(
    context: click.Context,
    targets: Sequence[str],
    only: Sequence[str],
    every: bool,
    watch: bool,
    json: bool,
    format: str,
    strict: bool,
    ignore: Sequence[str],
    timeout: float,
    jobs: int | None,
    proofs: bool,
    certificates: Path | None,
    root: Path | None,
    preamble: Sequence[Path],
    cache: bool,
    default_target: str,
) -> None:
    """Give each claim of the targets a verdict."""
    from lemmata import selection
    from lemmata.targets import refusals_of
    from theory.running.certificates import refuse_to_replace, write_certificates
    from theory.running.checking import new_pool
    from theory.running.expecting import on_expected_work
    from theory.running.pool import available_cores
    from theory.running.readings import storing_later

    format = "json" if json else format
    is_brief = not (every or only or proofs)
    shows_open_steps = strict or not is_brief or format != "text"
    pool = context.with_resource(closing(new_pool()))  # one for all the documents
    context.with_resource(storing_later())

    def load() -> tuple[Settings, list[Paper]]:
        with on_expected_work(lambda workers: pool.keep_ready(min(workers, jobs or workers))):
            return _project(targets, root, preamble, cache, default_target)

    def judge(settings: Settings, papers: list[Paper]) -> None:
        refusals, done = refusals_of(papers), list["Result"]()
        if len(refusals) == len(papers):
            _finish([], strict, refusals)
        parts = selection.only(only, papers) if only else papers
        if certificates is not None:
            refuse_to_replace(certificates)
        try:
            lists = [
                _checked(part, whole, done, timeout, jobs, proofs, cache, pool, shows_open_steps)
                for part, whole in zip(parts, papers, strict=True)
            ]
        except KeyboardInterrupt:
            _print(done, format, strict, is_brief)
            total = sum(len(part.entries) for part in parts)
            print(f"Interrupted after {len(done)} of {total} claims.", file=sys.stderr)
            raise Exit(INTERRUPTED) from None
        results = [
            replace(result, is_ignored=result.verdict in (*ignore, *settings.ignore))
            for results in lists
            for result in results
        ]
        _print(results, format, strict, is_brief)
        if certificates is not None:
            write_certificates(certificates, lists)
        _finish(results, strict, refusals)

    if watch:
        from lemmata.commands.watching import run_at_each_save

        if any(target.lower().endswith(".py") for target in targets):
            raise InputError("--watch takes no .py file, since its imports would not be run again")
        run_at_each_save(load, judge, lambda: pool.keep_ready(jobs or available_cores()))
    judge(*load())


@click.command(epilog=_TARGET)
@click.argument("id")
@click.argument("target", required=False)
@together(JSON, _timeout(), _JOBS, _READING)
def show(
    id: str,
    target: str | None,
    json: bool,
    timeout: float,
    jobs: int | None,
    root: Path | None,
    preamble: Sequence[Path],
    cache: bool,
) -> None:
    """Show one claim in full.

    That is its hypotheses, its proof or witness, and what it is linked to. ID may be FILE:LINE.
    """
    from lemmata.selection import file_beyond, restricted, the_one
    from lemmata.targets import refusals_of
    from reports.dossier import print_dossier
    from reports.json_format import claim_json
    from theory.claims.graph import resting_on

    settings, papers = _project([target] if target else [], root, preamble, cache)
    if target is None and (file := file_beyond(id, papers)):
        settings, papers = _project([file], root, preamble, cache)
    if len(refusals := refusals_of(papers)) == len(papers):
        _finish([], False, refusals)
    paper, entry = the_one(id, papers)
    needed = restricted(paper, [entry])
    results = {r.id: r for r in _checked(needed, paper, [], timeout, jobs, True, cache)}
    result = results[entry.id]
    users = [other.id for other in paper.entries if entry.id in other.uses]
    if json:
        print(claim_json(result, users))
    else:
        print_dossier(result, results, users, resting_on(paper.entries, entry.id))
    _finish([replace(result, is_ignored=result.verdict in settings.ignore)], False)


@click.command(context_settings=TAKES_A_FORMULA)
@click.argument("show")
@valued("--given", metavar="H", help="A hypothesis.", multiple=True)
@valued("--integer", metavar="NAME", help="An integer.", multiple=True)
@valued("--sort", metavar="NAME=SORT", help="Such as u=vector.", multiple=True)
@flag("--latex", help="Read the formulas as LaTeX.")
@together(JSON, _STRICT, _timeout(), _PROOFS, _CERTIFICATES)
def prove(
    show: str,
    given: Sequence[str],
    integer: Sequence[str],
    sort: Sequence[str],
    latex: bool,
    json: bool,
    strict: bool,
    timeout: float,
    proofs: bool,
    certificates: Path | None,
) -> None:
    """Give one statement a verdict.

    SHOW is the statement, such as 'log(x) <= x - 1'.
    """
    from reports.diagnostics import print_claim
    from theory.claims.claim import Claim, Unread
    from theory.documents.single import latex_claim
    from theory.running.certificates import refuse_to_replace, write_certificates
    from theory.running.checking import check

    sorts = dict(declaration.partition("=")[::2] for declaration in sort)
    if latex and sorts:
        raise InputError("--sort needs the plain syntax")
    parts = ("claim", show, given, integer)
    try:
        claim: Checkable = latex_claim(*parts) if latex else Claim(*parts, sorts=sorts)
    except InputError as error:
        if not json:
            raise
        claim = Unread("claim", show, str(error))
    if certificates is not None:
        refuse_to_replace(certificates)
    results = check(claim, timeout=timeout, proofs=proofs)
    if json:
        _print(results, "json", strict, is_brief=False)
    else:
        print_claim(results[0], alone=True)
    if certificates is not None:
        write_certificates(certificates, [results])
    _finish(results, strict)


@click.command()
@click.option("--stdio", is_flag=True, hidden=True, expose_value=False)  # which some editors pass
def lsp() -> None:
    """Run the language server, on standard input and output."""
    from lemmata.editor.server import serve
    from theory.running.worker import speed_up_enums

    speed_up_enums()
    serve()


@click.command()
@click.argument("file", type=Path)
@valued("--solver", metavar="NAME", help="z3 or cvc5, where a proof needs one.", default="z3")
@together(JSON, _timeout(RECHECK_TIMEOUT), _JOBS)
def recheck(file: Path, solver: str, json: bool, timeout: float, jobs: int | None) -> None:
    """Replay certificates, with no search.

    FILE is what --certificates wrote. The status is 1 if one does not follow.
    """
    from reports import terminal
    from reports.json_format import replayed_json
    from theory.running.rechecking import recheck_file

    with terminal.activity("replaying"):
        replayed = recheck_file(file, solver=solver, timeout=timeout, jobs=jobs)
    if json:
        print(replayed_json(replayed))
    else:
        terminal.print_replayed(replayed)
    raise Exit(FINDINGS if any(entry.fault for entry in replayed) else NO_FINDINGS)
