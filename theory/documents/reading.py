"""A file's steps."""

import gc
import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from theory.documents.assembly import assembled
from theory.documents.model import Step
from theory.documents.segments import ReadSegments, read_segments
from theory.documents.source.disk import Disk
from theory.documents.source.files import MARKDOWN_SUFFIXES, Project, Sources, top_of
from theory.documents.source.scanning import InertRuns, scan
from theory.documents.syntax.tokens import Kind, Source, Token, Tokens, tokenize, written

if TYPE_CHECKING:
    from theory.documents.source.markdown.translation import Translation

_DELIMITER = re.compile(r"\\begin\b|(?!\\[A-Za-z])")


class Kept(NamedTuple):
    """What a reading leaves for the next."""

    sources: Sources
    runs: InertRuns
    segments: ReadSegments


class ReadDocument(NamedTuple):
    steps: list[Step]
    why_empty: str  # the likely cause, if there are no steps
    kept: Kept


@contextmanager
def _without_collection() -> Iterator[None]:
    """Nearly all that a reading makes stays alive, so looking for garbage would be wasted."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@_without_collection()
def read_document(
    path: Path,
    root: Path | None = None,
    preambles: Sequence[Path] = (),
    disk: Disk | None = None,
    earlier: Kept | None = None,
) -> ReadDocument:
    """An `earlier` reading with these arguments saves time, and changes no step."""
    project = Project(path, root, disk, earlier.sources if earlier else None)
    files = list(map(project.named, preambles))
    markdown = _translated(project.main) if _is_markdown(path) else None
    tokens = [token for file in files for token in _declarations_in(file)]
    tokens += tokenize(project.main) if markdown is None else markdown.tokens
    transcript, runs = scan(project, tokens, earlier.runs if earlier else None)

    def is_wanted(opening: Token) -> bool:
        return top_of(opening.source) not in files

    openings = list(filter(is_wanted, transcript.openings))
    if markdown is not None:
        seen = [*openings, *transcript.faults]
        transcript.faults += [*markdown.faults, *_swallowed(markdown.displays, seen)]
    segments = read_segments(transcript.segments, is_wanted, earlier.segments if earlier else None)
    steps, kept = assembled(transcript, segments.findings), Kept(project.sources, runs, segments)
    return ReadDocument(steps, _why_empty(project.main, has_displays=bool(openings)), kept)


def _is_markdown(path: Path) -> bool:
    return path.suffix.lower() in MARKDOWN_SUFFIXES


def _translated(source: Source) -> "Translation":
    from theory.documents.source.markdown.translation import Translation  # slow to import

    return Translation(source)


def _declarations_in(preamble: Source) -> Tokens:
    if _is_markdown(Path(preamble.name)):
        return _translated(preamble).declarations
    tokens = list(tokenize(preamble))
    for i, token in enumerate(tokens):
        if token.text == r"\begin":
            if written(tokens[i + 1 : i + 6]).replace(" ", "").startswith("{document}"):
                return tokens[:i]
    return tokens


def _swallowed(displays: Tokens, openings: Tokens) -> Iterator[Token]:
    """Markdown shows each formula by itself, while in TeX a faulty one can take in the next."""
    seen = defaultdict(list)
    for token in openings:
        seen[token.source].append(token.start)
    for starts in seen.values():
        starts.sort()
    for display in displays:
        starts = seen[display.source]
        if bisect_left(starts, display.start) == bisect_left(starts, display.end):
            cause = "this display is not read, because a formula before it does not end"
            if not _DELIMITER.match(display.source.text, display.start):
                cause = "this looks like a formula, in a command that is not known"
            yield display.spelt(cause, Kind.FAULT)


def _why_empty(main: Source, *, has_displays: bool) -> str:
    if has_displays:
        return "none of its displays holds a relation"
    if not main.text.strip():
        return "it is empty"
    if _is_markdown(Path(main.name)):
        return "it has no display and asserts no inline relation, and code is not checked"
    if r"\begin{document}" not in main.text:
        return "it has no display; if it is a preamble or a part of a paper, name the main file"
    return "it has no display, and asserts no inline relation"
