"""Results as the protocol's diagnostics, hovers and quick fixes. Columns count characters."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from lsprotocol.types import DiagnosticSeverity

from lemmata.editor.checker import EditorState
from reports.advice import comments_for
from reports.diagnostics import NEEDLESS, aside, level_of
from reports.dossier import dossier_of
from reports.result_text import ResultText
from reports.terminal import printable
from theory.documents.model import Step
from theory.running.results import Result

_SEVERITIES = {"error": DiagnosticSeverity.Error, "warning": DiagnosticSeverity.Warning}
_PLACE = re.compile(r"(.+?):(\d+)(?::(\d+))?(?:: (.*))?", re.DOTALL)


class TextSpan(NamedTuple):
    """Lines and columns count from 0, and the end is excluded."""

    start: tuple[int, int]
    end: tuple[int, int]


class Mark(NamedTuple):
    file: Path
    span: TextSpan
    severity: DiagnosticSeverity
    code: str
    message: str


class Fix(NamedTuple):
    title: str
    file: Path
    span: TextSpan
    old: str
    new: str


def span_of(step: Step) -> TextSpan:
    """From the line of its sign on, since an earlier row is another step's."""
    line = step.line or 1
    rows = [row for row in (step.excerpt.lines if step.excerpt else ()) if row[0] >= line]
    if not rows:
        return TextSpan((line - 1, 0), (line, 0))
    return TextSpan((rows[0][0] - 1, rows[0][2] - 1), (rows[-1][0] - 1, rows[-1][3] - 1))


def marks(state: EditorState) -> Iterator[Mark]:
    reading = state.reading
    if reading.error:
        file, line, message = reading.main, 0, reading.error
        if (match := _PLACE.fullmatch(message)) and Path(match[1]).resolve() in reading.files:
            file, line, message = Path(match[1]).resolve(), int(match[2]) - 1, match[4] or message
        yield Mark(
            file, TextSpan((line, 0), (line + 1, 0)), DiagnosticSeverity.Error, "error", message
        )
    for step in reading.steps:
        result = state.results.get(step.id)
        if result is not None and step.file is not None and (said := _said(result)):
            level = "error" if step.is_lost_input else level_of(result)
            severity = _SEVERITIES.get(level, DiagnosticSeverity.Hint)
            yield Mark(Path(step.file), span_of(step), severity, str(result.verdict), said)


def _said(result: Result) -> str:
    if result.is_needlessly_accepted:
        return NEEDLESS
    if result.is_ignored or not (result.verdict.is_flag or result.verdict.is_open):
        return ""
    parts = ResultText(result).outcome()
    if result.correction is not None:
        parts.append(f"write {result.correction.new} for {result.correction.old}")
    return printable(f"{result.verdict}: {'; '.join(parts)}")


def hover_text(result: Result) -> str:
    """Markdown, in which all of the author's text is code."""
    blocks = [f"**{result.verdict}**, and its standing is {result.standing}"]
    for heading, rows in dossier_of(result).items():
        lines = [printable(text + aside(remark)) for text, remark in rows]
        body = "\n".join(lines)
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", body))])
        blocks.append(f"{heading}\n{fence}text\n{body}\n{fence}")
    return "\n\n".join(blocks)


def fixes(step: Step, result: Result, text: str) -> Iterator[Fix]:
    """`text` is that of the step's file."""
    if (fix := result.correction) is not None:
        *above, last = fix.old.split("\n")
        start = fix.line - 1, fix.column - 1
        end = start[0] + len(above), len(last) + (0 if above else start[1])
        title = f"Write {fix.new} for {fix.old} ({fix.outcome})"
        yield Fix(printable(title), Path(fix.file), TextSpan(start, end), fix.old, fix.new)
    opening = _PLACE.fullmatch(step.display)
    if result.notes is None or opening is None or opening[1] != step.file:
        return
    line, column = int(opening[2]) - 1, int(opening[3] or 1) - 1
    before = text.split("\n")[line][:column]
    for comment in comments_for(result.notes):
        is_inline = comment.startswith("%") and bool(before.strip())
        place = (line, column if is_inline else 0)
        indent = "" if before.strip() else before
        new = f"{indent}{comment}\n"
        yield Fix(printable(f"Add {comment}"), Path(opening[1]), TextSpan(place, place), "", new)
