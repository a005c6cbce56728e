"""Reading the paper that an open file belongs to, with the editor's unsaved text."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from lemmata.settings import settings_for
from lemmata.targets import documents_below
from numerics.terms.errors import InputError
from theory.claims.readers.text_files import standing_in
from theory.documents.model import Step
from theory.documents.source.files import DOCUMENT_SUFFIXES, project_of

_MOST_CANDIDATES = 20
_STYLES = (".sty", ".cls")


@dataclass(frozen=True)
class Reading:
    main: Path
    files: frozenset[Path]  # that it was read from
    steps: tuple[Step, ...] = ()
    ignore: tuple[str, ...] = ()
    error: str = ""


def is_document(path: Path) -> bool:
    """Never a .py file, which would be run. A notebook's buffer is not its file's text."""
    return path.suffix.lower() in DOCUMENT_SUFFIXES and path.suffix.lower() != ".ipynb"


def read(main: Path, buffers: Mapping[Path, str]) -> Reading:
    with standing_in(buffers) as files:
        try:
            settings = settings_for([str(main.parent)])
            papers = [] if settings.excludes(main) else settings.load([str(main)], cache=False)
        except (InputError, OSError) as error:
            return Reading(main, frozenset({main, *files}), error=str(error))
    steps = tuple(e for paper in papers for e in paper.entries if isinstance(e, Step))
    return Reading(main, frozenset({main, *files}), steps, tuple(settings.ignore))


def reading_with(file: Path, buffers: Mapping[Path, str]) -> Reading | None:
    """Of a main file that reads this one, or else of this one alone."""
    if file.suffix.lower() in (".tex", *_STYLES) and r"\documentclass" not in buffers.get(file, ""):
        for _, main in zip(range(_MOST_CANDIDATES), _main_files(file), strict=False):
            if file in (reading := read(main, buffers)).files:
                return reading
    return read(file, buffers) if is_document(file) else None


def _main_files(file: Path) -> Iterator[Path]:
    with suppress(InputError, OSError):
        targets = [Path(target) for target in settings_for([str(file.parent)]).targets]
        for target in targets or [project_of(file)]:
            found = documents_below(target) if target.is_dir() else [target]
            yield from (path.resolve() for path in found if is_document(path))
