"""A project's lemmata.toml: what the commands would otherwise be told each time."""

from __future__ import annotations

import tomllib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from fnmatch import fnmatchcase
from os.path import relpath
from pathlib import Path
from typing import Any

from lemmata.selection import restricted
from lemmata.targets import load_all
from numerics.terms.errors import InputError
from theory import IGNORABLE
from theory.claims.readers.text_files import is_file, read_text, standing_in
from theory.documents.syntax.conventions import BASE, READINGS
from theory.papers import BUILT_IN
from theory.papers.model import Paper

FILE_NAME = "lemmata.toml"
_LISTS = ("targets", "preamble", "ignore", "exclude")
_KEYS = (*_LISTS, "conventions")
_LARGEST = 1 << 20


@dataclass(frozen=True)
class Settings:
    """Paths are as the current folder sees them, but for the patterns of `exclude`."""

    file: Path | None = None
    targets: Sequence[str] = ()
    preamble: Sequence[Path] = ()
    conventions: Mapping[str, str] = field(default_factory=dict)
    ignore: Sequence[str] = ()
    exclude: Sequence[str] = ()

    def load(
        self,
        targets: Sequence[str],
        root: Path | None = None,
        preamble: Sequence[Path] = (),
        *,
        cache: bool = True,
    ) -> list[Paper]:
        """A file that is named as a target is never excluded."""
        if self.file is None:
            return load_all(targets, root, preamble, cache=cache)
        # The conventions are read as a preamble of comments, in the place of this file.
        comments = "".join(
            f"% lemmata: convention {k} = {v}\n" for k, v in self.conventions.items()
        )
        conventions = [self.file] if comments else []
        preambles = dict.fromkeys([*conventions, *self.preamble, *preamble])
        named = {Path(target).resolve() for target in targets}

        def is_wanted(file: str | None) -> bool:
            return file is None or Path(file).resolve() in named or not self.excludes(Path(file))

        with standing_in({self.file: comments}):
            papers = load_all(targets, root, list(preambles), is_wanted, cache=cache)
        if not self.exclude:
            return papers
        files = {entry.file for paper in papers for entry in paper.entries}
        wanted = set(filter(is_wanted, files))
        papers = [restricted(p, (e for e in p.entries if e.file in wanted)) for p in papers]
        if files and not wanted:
            raise InputError(f"{self.file} excludes every step of {', '.join(targets)}")
        return papers

    def excludes(self, file: Path) -> bool:
        if self.file is None:
            return False
        relative = Path(relpath(file.resolve(), self.file.resolve().parent))
        places = [place.as_posix() for place in (relative, *relative.parents[:-1])]
        return any(fnmatchcase(p, glob.rstrip("/")) for p in places for glob in self.exclude)


def settings_for(targets: Sequence[str]) -> Settings:
    """The nearest, from the first target that is a path or else from here, within a repository."""
    start = next((Path(t) for t in targets if t not in BUILT_IN and Path(t).exists()), Path())
    folder = start.resolve() if start.is_dir() else start.resolve().parent
    for place in (folder, *folder.parents):
        if is_file(place / FILE_NAME):
            return read_settings(Path(relpath(place / FILE_NAME)))
        if (place / ".git").exists() or place == Path.home():
            break
    return Settings()


def read_settings(file: Path) -> Settings:
    text = read_text(file, _LARGEST)
    try:
        return _settings(file, tomllib.loads(text))
    except (tomllib.TOMLDecodeError, InputError) as error:
        raise InputError(f"{file}: {error}") from None
    except RecursionError:
        raise InputError(f"{file}: it is nested too deeply") from None


def _settings(file: Path, table: Mapping[str, Any]) -> Settings:
    for key in table:
        _one_of(key, _KEYS, "key")
    targets, preamble, ignore, exclude = (_strings(key, table.get(key, [])) for key in _LISTS)
    for target in targets:
        if target.lower().endswith(".py"):
            raise InputError(f"{target} would be run, so it must be named on the command line")
    conventions = table.get("conventions", {})
    if not isinstance(conventions, dict):
        raise InputError('conventions is a table, as in conventions = { slash = "wide" }')
    return Settings(
        file,
        [target if target in BUILT_IN else str(_inside(file, target)) for target in targets],
        [_inside(file, name) for name in preamble],
        {kind: _reading(kind, str(reading)) for kind, reading in conventions.items()},
        [_one_of(verdict, IGNORABLE, "verdict to ignore") for verdict in ignore],
        [glob.removeprefix("./") for glob in exclude],
    )


def _strings(key: str, value: object) -> list[str]:
    values = [value] if isinstance(value, str) else value
    if not isinstance(values, list) or not all(
        isinstance(v, str) and v.isprintable() for v in values
    ):
        raise InputError(f"{key} is a string, or a list of them")
    return values


def _one_of(word: str, words: Iterable[str], role: str) -> str:
    known = list(words)
    if word not in known:
        near = get_close_matches(word[:200], known, 1)
        offer = f"did you mean {near[0]}?" if near else f"they are {', '.join(known)}"
        raise InputError(f"{word} is no {role}; {offer}")
    return word


def _reading(kind: str, reading: str) -> str:
    if _one_of(kind, ("base", *READINGS), "convention") != "base":
        return _one_of(reading, READINGS[kind], f"reading for {kind}")
    if not BASE.fullmatch(reading):
        raise InputError("the base of log is a whole number from 2 to 9999")
    return reading


def _inside(file: Path, name: str) -> Path:
    """Whoever wrote the file may not be whoever runs the command."""
    path = file.parent / name
    if not path.resolve().is_relative_to(file.resolve().parent):
        raise InputError(f"{name} is outside its folder; name that on the command line")
    if not (is_file(path) or path.is_dir()):
        raise InputError(f"there is no file {name}")
    return path
