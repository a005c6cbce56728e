"""The report's files, from the results to the folder."""

import sys
from collections.abc import Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import TYPE_CHECKING

from reports.folder import OutputFolder
from reports.pdf import NoPdf, compile_pdf
from reports.terminal import activity
from theory.papers.model import Paper
from theory.running.results import Result

if TYPE_CHECKING:
    from reports.exhibits import Exhibits

DOCUMENTS = ("report.pdf", "report.html", "report.tex", "results.json")
_FIGURES = ("graph", "repair-graph", "bounds", "errors", "rates", "stability", "trade-off")
FILES = (
    *DOCUMENTS,
    "fragments.tex",
    "lemmata.sty",
    *(f"report-{figure}.pdf" for figure in _FIGURES),
)


def refuse_foreign_files(folder: Path) -> None:
    OutputFolder(folder, "report", FILES).own_files()


def write_report(
    folder: Path,
    paper: Paper,
    results: Sequence[Result],
    repair: Paper | None,
    exhibits: "Exhibits",
) -> None:
    from reports.documents import render  # Matplotlib is slow to import

    compiling: list[Future[tuple[bytes, str]]] = []
    with activity("typesetting"), ThreadPoolExecutor(1) as thread:

        def start_tex(sources: Mapping[str, bytes]) -> None:
            compiling.append(thread.submit(compile_pdf, sources))

        files = render(paper, results, repair, exhibits, start_tex)
    try:
        files["report.pdf"], _ = compiling[0].result()
    except NoPdf as reason:
        print(f"No report.pdf: {reason}.", file=sys.stderr)
    OutputFolder(folder, "report", FILES).write(files)
