"""What a command line's TARGET means."""

from collections.abc import Callable, Sequence
from pathlib import Path

from numerics.errors import InputError
from theory.claims import Claim, Unread
from theory.documents.model import Step
from theory.documents.reading import read_document
from theory.documents.source.files import documents_in
from theory.papers import BUILT_IN, paper
from theory.papers.model import Paper
from theory.readers.jsonl import read_jsonl
from theory.readers.python_file import read_python

_READERS: dict[str, Callable[[Path], Sequence[Claim | Step | Unread]]] = {
    ".jsonl": read_jsonl,
    ".py": read_python,
}
_DOCUMENTS = (".tex", ".md")


def load(target: str | Path, root: str | Path | None = None) -> Paper:
    """The claims of a built-in paper or a file. `\\input` reads only inside `root`."""
    if target in BUILT_IN:
        return paper(str(target))
    path = Path(target)
    if path.suffix.lower() not in (*_READERS, *_DOCUMENTS):
        raise InputError(
            f"cannot check {target}: a target is a .tex, .md, .jsonl or .py file, "
            f"or a built-in paper ({', '.join(BUILT_IN)})"
        )
    if not path.is_file():
        raise InputError(f"there is no file {target}")
    if path.suffix.lower() in _DOCUMENTS:
        return Paper(path.name, read_document(path, None if root is None else Path(root)))
    entries = _READERS[path.suffix.lower()](path)
    if not entries:
        raise InputError(f"{target} holds no claims")
    return Paper(path.name, entries)


def load_all(targets: Sequence[str], root: Path | None = None) -> list[Paper]:
    """A folder stands for the LaTeX documents below it."""
    files: list[str] = []
    for target in targets:
        is_folder = target not in BUILT_IN and Path(target).is_dir()
        files += map(str, documents_in(Path(target))) if is_folder else [target]
    return [load(file, root) for file in dict.fromkeys(files)]
