"""Reading a user's file as text, and writing one whole."""

import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from tempfile import TemporaryDirectory

from numerics.terms.errors import InputError

LARGEST_FILE = 20 << 20

_stand_ins = ContextVar[tuple[Mapping[Path, str], set[Path]]]("stand-ins")
_listener = ContextVar[Callable[[Path], None]]("listener", default=lambda path: None)


@contextmanager
def on_each_file(listener: Callable[[Path], None]) -> Iterator[None]:
    """It hears of a file before that is read or looked for."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


def announce(path: Path) -> None:
    _listener.get()(path)


@contextmanager
def standing_in(texts: Mapping[Path, str]) -> Iterator[set[Path]]:
    """Read these texts in place of their files, as for an editor's unsaved buffers.

    It gives a set, which collects the files that are read.
    """
    outer, asked = _stand_ins.get(({}, set()))
    resolved = {path.resolve(): text for path, text in texts.items()}
    token = _stand_ins.set(({**outer, **resolved}, asked))
    try:
        yield asked
    finally:
        _stand_ins.reset(token)


def is_file(path: Path) -> bool:
    announce(path)
    return path.is_file() or _stand_in(path, LARGEST_FILE) is not None


def _stand_in(path: Path, limit: int) -> str | None:
    announce(path)
    if (current := _stand_ins.get(None)) is None:
        return None
    texts, asked = current
    asked.add(real := path.resolve())
    if len(texts.get(real, "")) > limit:
        raise _too_large(path, limit)
    return texts.get(real)


def read_text(path: Path, limit: int = LARGEST_FILE) -> str:
    if (text := _stand_in(path, limit)) is not None:
        return text
    _check_size(path, limit)
    try:
        text = path.read_text("utf-8-sig")
    except UnicodeDecodeError as error:
        raise _not_text(path, error.object.count(b"\n", 0, error.start) + 1) from None
    if "\0" in text:
        raise _not_text(path, text.count("\n", 0, text.index("\0")) + 1)
    return text


def read_with_gaps(path: Path, limit: int) -> str:
    """For a file that the user did not write: U+FFFD stands for each byte that is not UTF-8."""
    if (text := _stand_in(path, limit)) is not None:
        return text
    _check_size(path, limit)
    return path.read_text("utf-8-sig", errors="replace")


def _check_size(path: Path, limit: int) -> None:
    if path.stat().st_size > limit:
        raise _too_large(path, limit)


def _too_large(path: Path, limit: int) -> InputError:
    return InputError(f"{path} is larger than {limit >> 20} MiB, the limit")


def _not_text(path: Path, line: int) -> InputError:
    return InputError(f"{path}:{line}: this is not UTF-8 text; save the file as UTF-8")


def write_whole(path: Path, content: bytes) -> None:
    """The file appears complete or not at all."""
    with TemporaryDirectory(dir=path.parent) as staging:
        Path(staging, path.name).write_bytes(content)
        os.replace(Path(staging, path.name), path)
