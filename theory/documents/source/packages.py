"""The classes and packages that a document has loaded, and the names that they define."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files

from theory.documents.syntax.tokens import Source, Token, Tokens

_DEFINITIONS = files("theory.documents.source") / "tex"
_ASSUMED = ("amsmath.sty", "amssymb.sty")  # where there is no class, as in a lone formula


@cache
def _rows() -> dict[str, str]:
    lines = (_DEFINITIONS / "names.txt").read_text("utf-8").splitlines()
    rows = (line.partition(" ") for line in lines if not line.startswith("%"))
    return {file: names for file, _, names in rows}


@cache
def names_in(file: str) -> frozenset[str] | None:
    """The public commands of LaTeX itself or of a common package, with those that it loads."""
    if file not in _rows():
        return None
    own = _rows()[file].split()
    loaded = (_rows().get(name[4:], "") for name in own if name.startswith("ver@"))
    return frozenset(f"\\{name}" for name in (*own, *" ".join(loaded).split()))


def is_in_latex(name: str) -> bool:
    return name in (names_in("latex") or ())


@cache
def definitions_of(package: str) -> Source | None:
    """lemmata's own account of what it defines."""
    found = next((f for f in _DEFINITIONS.iterdir() if f.name == f"{package}.tex"), None)
    return None if found is None else Source(found.name, found.read_text("utf-8"))


@dataclass
class Style:
    """One that is being read."""

    file: str
    options: list[str]
    declared: dict[str, Tokens] = field(default_factory=dict)  # the code of each option
    at_end: list[Token] = field(default_factory=list)


class Packages:
    def __init__(self) -> None:
        self.has_class = self.in_body = False
        self.is_borrowing = False  # a subfile is reading its main file's preamble
        self.loaded: dict[str, list[str]] = {}  # with the options of each
        self.passed = defaultdict[str, list[str]](list)
        self.class_options: list[str] = []
        self.reading: list[Style] = []
        self.at_begin: list[tuple[Source | None, Tokens]] = []  # code, with the style it is from
        self.at_end: list[Token] = []
        self.has_unlisted = False  # one was loaded that is neither listed nor read
        self.declared: set[str] = set()  # symbols, lengths and the like
        self._listed = ["latex"]

    @property
    def is_printing(self) -> bool:
        """Which it is not in a preamble."""
        return self.in_body or not self.has_class

    def note(self, file: str, *, is_read: bool) -> None:
        if names_in(file) is not None:
            self._listed.append(file)
        elif not is_read:
            self.has_unlisted = True

    def defines(self, name: str) -> bool | None:
        listed = (*self._listed, *(() if self.has_class else _ASSUMED))
        if name in self.declared or any(name in (names_in(file) or ()) for file in listed):
            return True
        is_private = "@" in name and not name.startswith(r"\ver@")
        return None if self.has_unlisted or is_private else False
