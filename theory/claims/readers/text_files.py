"""Reading a user's file as text, and writing one whole."""

import os
from pathlib import Path
from tempfile import TemporaryDirectory

from numerics.terms.errors import InputError

LARGEST_FILE = 20 << 20


def read_text(path: Path, limit: int = LARGEST_FILE) -> str:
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
    _check_size(path, limit)
    return path.read_text("utf-8-sig", errors="replace")


def _check_size(path: Path, limit: int) -> None:
    if path.stat().st_size > limit:
        raise InputError(f"{path} is larger than {limit >> 20} MiB, the limit")


def _not_text(path: Path, line: int) -> InputError:
    return InputError(f"{path}:{line}: this is not UTF-8 text; save the file as UTF-8")


def write_whole(path: Path, content: bytes) -> None:
    """The file appears complete or not at all."""
    with TemporaryDirectory(dir=path.parent) as staging:
        Path(staging, path.name).write_bytes(content)
        os.replace(Path(staging, path.name), path)
