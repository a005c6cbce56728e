"""What a command line's TARGET means."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from numerics.terms.errors import InputError
from theory.claims.claim import Claim, Unread
from theory.claims.readers.python_file import read_python
from theory.claims.readers.text_files import is_file
from theory.documents.model import Step
from theory.documents.source.files import DOCUMENT_SUFFIXES, MARKDOWN_SUFFIXES, is_hidden
from theory.documents.source.main_files import documents_in
from theory.papers import BUILT_IN, kept_paper, paper
from theory.papers.model import Paper
from theory.running.readings import document_steps


def _read_jsonl(path: Path) -> Sequence[Claim | Step | Unread]:
    from theory.documents.jsonl import read_jsonl  # with all of the LaTeX reader

    return read_jsonl(path)


_READERS: dict[str, Callable[[Path], Sequence[Claim | Step | Unread]]] = {
    ".jsonl": _read_jsonl,
    ".py": read_python,
}
Preamble = str | Path | Iterable[str | Path]


@dataclass(frozen=True, eq=False)
class Document(Paper):
    """A paper that was read from LaTeX or Markdown."""

    refusal: str = ""  # if it has no step: the error that checking it is


def load(
    target: str | Path,
    root: str | Path | None = None,
    preamble: Preamble = (),
    *,
    cache: bool = True,
) -> Paper:
    """The claims of a built-in paper or a file. `\\input` reads only inside `root`.

    `preamble` is a file, or several, whose macros and comments hold in a document.
    With `cache`, a document whose files have not changed is not read again.
    """
    preambles = [Path(p) for p in ([preamble] if isinstance(preamble, str | Path) else preamble)]
    for file in preambles:
        if not is_file(file):
            raise InputError(f"there is no file {file} to take as a preamble")
    if target in BUILT_IN:
        return kept_paper(str(target)) if cache else paper(str(target))
    path = Path(target)
    if path.suffix.lower() not in (*_READERS, *DOCUMENT_SUFFIXES):
        raise InputError(
            f"cannot check {target}: a target is a .tex, .md, .markdown, .qmd, .Rmd, .ipynb, "
            f".jsonl or .py file, or a built-in paper ({', '.join(BUILT_IN)})"
        )
    if not is_file(path):
        raise InputError(f"there is no file {target}")
    if path.suffix.lower() in DOCUMENT_SUFFIXES:
        root = None if root is None else Path(root)
        steps, why_empty = document_steps(path, root, preambles, cache=cache)
        refusal = "" if steps else f"there is no step to check in {target}: {why_empty}"
        return Document(path.name, steps, refusal=refusal)
    entries = _READERS[path.suffix.lower()](path)
    if not entries:
        raise InputError(f"{target} holds no claims")
    return Paper(path.name, entries)


def refusals_of(papers: Iterable[object]) -> list[str]:
    return [each.refusal for each in papers if isinstance(each, Document) and each.refusal]


def documents_below(folder: Path) -> list[Path]:
    """Beside LaTeX, Markdown is more often a README or the code's notebooks than the paper."""
    try:
        return documents_in(folder)
    except InputError as error:
        paths = (
            path for path in sorted(folder.rglob("*")) if path.suffix.lower() in MARKDOWN_SUFFIXES
        )
        if found := [p for p in paths if p.is_file() and not is_hidden(p.relative_to(folder))]:
            return found
        raise InputError(f"{error}, and no Markdown") from None


def load_all(
    targets: Sequence[str],
    root: Path | None = None,
    preamble: Sequence[Path] = (),
    is_wanted: Callable[[str], bool] = lambda file: True,
    *,
    cache: bool = True,
) -> list[Paper]:
    """A folder stands for the documents below it that have steps, if the run has any.

    One of them that cannot be read is refused alone.
    """
    files: list[str] = []
    for target in targets:
        is_folder = target not in BUILT_IN and Path(target).is_dir()
        if not is_folder:
            files.append(target)
        elif found := list(filter(is_wanted, map(str, documents_below(Path(target))))):
            files += found
        else:
            raise InputError(f"every document in {target} is excluded")
    papers: dict[str, Paper] = {}
    required = set(targets)
    for file in dict.fromkeys(files):
        try:
            papers[file] = load(file, root, preamble, cache=cache)
        except InputError as error:
            if file in targets or not all(path.is_file() for path in preamble):
                raise
            papers[file] = Document(Path(file).name, [], refusal=str(error))
            required.add(file)
    is_empty = not any(each.entries for each in papers.values())
    return [each for file, each in papers.items() if each.entries or file in required or is_empty]
