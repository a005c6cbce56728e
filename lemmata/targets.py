"""What a command line's TARGET means."""

from collections.abc import Callable, Sequence
from pathlib import Path

from numerics.errors import InputError
from theory.claims import Claim, Unread
from theory.papers import BUILT_IN, paper
from theory.papers.model import Paper
from theory.readers.jsonl import read_jsonl
from theory.readers.python_file import read_python

_READERS: dict[str, Callable[[Path], Sequence[Claim | Unread]]] = {
    ".jsonl": read_jsonl,
    ".py": read_python,
}


def load(target: str) -> Paper:
    if target in BUILT_IN:
        return paper(target)
    path = Path(target)
    if path.suffix.lower() not in _READERS:
        raise InputError(
            f"cannot check {target}: a target is a .jsonl file, a .py file, "
            f"or a built-in paper ({', '.join(BUILT_IN)})"
        )
    if not path.is_file():
        raise InputError(f"there is no file {target}")
    entries = _READERS[path.suffix.lower()](path)
    if not entries:
        raise InputError(f"{target} holds no claims")
    return Paper(path.name, entries)
