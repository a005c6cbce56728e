"""The files of a paper. Nothing outside its project is read."""

import re
from os.path import relpath
from pathlib import Path

from numerics.errors import InputError
from theory.latex.tokens import Source, Token, Unreadable
from theory.readers.text_files import read_text

LARGEST_SOURCE = 4 << 20
DEEPEST_INPUT = 30
MOST_INPUTS = 2000
_OPENS_A_DOCUMENT = re.compile(rb"^[^%\n]*\\documentclass(?!.*\{subfiles\})", re.MULTILINE)


def documents_in(folder: Path) -> list[Path]:
    """The main files. A chapter on its own would lack the preamble's macros and comments."""
    files = [
        path
        for path in sorted(folder.rglob("*.tex"))
        if path.is_file() and not _is_hidden(path.relative_to(folder))
    ]
    if not files:
        raise InputError(f"there is no .tex file in {folder}")
    return [path for path in files if _OPENS_A_DOCUMENT.search(path.read_bytes())] or files


def _is_hidden(relative: Path) -> bool:
    return any(part.startswith(".") for part in relative.parts)


def project_of(main: Path) -> Path:
    """The repository that holds the file, or else the file's own folder."""
    folder = main.resolve().parent
    candidates = (f for f in (folder, *folder.parents) if f not in (Path.home(), Path(f.anchor)))
    return next((f for f in candidates if (f / ".git").exists()), folder)


class Project:
    def __init__(self, main: Path, root: Path | None = None) -> None:
        self.folder = main.parent
        self.root = project_of(main) if root is None else root.resolve()
        self.main = Source(str(main), read_text(main, LARGEST_SOURCE), main.resolve())
        self._inputs = 0

    def find(self, name: str, suffix: str, caller: Token) -> Path | None:
        """TeX looks beside the main file; subfiles and imports look beside the caller."""
        here = caller.source.path.parent if caller.source.path else self.folder
        outside = False
        for folder in (self.folder, here):
            for path in (folder / (name + suffix), folder / name):
                real = path.resolve()
                inside = real.is_relative_to(self.root)
                if not inside or _is_hidden(real.relative_to(self.root)):
                    outside = True
                elif real.is_file():
                    return real
        if outside:
            raise Unreadable(caller, f"{name} is outside the project; --root widens the project")
        return None

    def open(self, path: Path, caller: Token) -> Source:
        chain: list[Source] = [caller.source]
        while chain[-1].parent is not None:
            chain.append(chain[-1].parent)
        shown = self.folder / relpath(path, self.folder.resolve())
        self._inputs += 1
        if any(source.path == path for source in chain):
            raise InputError(f"{caller.place}: {shown} inputs itself")
        if len(chain) >= DEEPEST_INPUT:
            raise InputError(
                f"{caller.place}: inputs nest more than {DEEPEST_INPUT} deep, the limit"
            )
        if self._inputs > MOST_INPUTS:
            raise InputError(f"{caller.place}: there are more than {MOST_INPUTS} inputs, the limit")
        return Source(str(shown), read_text(shown, LARGEST_SOURCE), path, caller.source)
