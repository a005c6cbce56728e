"""What each command means, in the groups that are open."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import count

from theory.documents.source.macros import Macro
from theory.documents.syntax.tokens import Kind
from theory.documents.syntax.vocabulary import SPELLINGS


@dataclass(frozen=True)
class Native:
    """A command as LaTeX gave it, before any definition, or a character."""

    text: str
    kind: Kind = Kind.COMMAND


@dataclass(frozen=True)
class TexRegister:
    value: int | None


@dataclass(frozen=True)
class Uncertain:
    """One of these, or with none, something that was not followed."""

    cause: str
    options: tuple[Native | Macro | TexRegister, ...] = ()


Meaning = Native | Macro | TexRegister | Uncertain
GAP = "…"  # in a name, a part that is not known
RELAX, UNDEFINED = Native(r"\relax"), Native(r"\@undefined")


_native = lru_cache(4096)(Native)


def options_of(meaning: Meaning) -> Sequence[Native | Macro | TexRegister]:
    return meaning.options if isinstance(meaning, Uncertain) else (meaning,)


def either(cause: str, *meanings: Meaning) -> Meaning:
    options: dict[str, Native | Macro | TexRegister] = {}
    for meaning in meanings:
        if isinstance(meaning, Uncertain) and not meaning.options:
            return meaning
        for option in options_of(meaning):
            options[_key(option)] = option
    if len(options) > _MOST_OPTIONS:
        return Uncertain(cause)
    only, *others = options.values()
    return Uncertain(cause, (only, *others)) if others else only


_MOST_OPTIONS = 12


def _key(meaning: Native | Macro | TexRegister) -> str:
    if isinstance(meaning, Macro):
        is_alias = not meaning.parameters and not meaning.prefix and len(meaning.body) == 1
        return (is_alias and SPELLINGS.get(meaning.body[0].text)) or repr(meaning.signature)
    if isinstance(meaning, Native):
        return SPELLINGS.get(meaning.text, meaning.text)
    return repr(meaning)


class Meanings:
    """One table, and for each open group the meanings to put back at its end."""

    def __init__(self, start: dict[str, Meaning]) -> None:
        self.table = dict(start)
        self._group_of: dict[str, int] = {}  # that last defined each name; 0 is the outermost
        self._groups: list[tuple[int, list[tuple[str, Meaning | None, int]]]] = [(0, [])]
        self._serials = count(1)

    def __getitem__(self, name: str) -> Meaning:
        return self.table.get(name) or _native(name)

    def set(self, name: str, meaning: Meaning, *, is_global: bool = False) -> None:
        group, undo = self._groups[0 if is_global else -1]
        if group and (earlier := self._group_of.get(name, 0)) != group:
            undo.append((name, self.table.get(name), earlier))
        self._group_of[name] = group
        self.table[name] = meaning

    def open(self) -> None:
        self._groups.append((next(self._serials), []))

    def close(self, *, keep: bool = False, leak: str = "") -> None:
        """If they are kept, its definitions last to the end of the group round it.

        If they may leak, for the cause given, each stays beside the meaning that it replaced.
        """
        _, undo = self._groups.pop()
        leaked = {name: self.table[name] for name, _, _ in undo} if leak else {}
        if keep:
            self._groups[-1][1].extend(undo)
            return
        for name, meaning, group in reversed(undo):
            if self._group_of[name]:  # else a global definition has come since
                self._group_of[name] = group
                if meaning is None:
                    del self.table[name]
                else:
                    self.table[name] = meaning
        for name, meaning in leaked.items():
            self.set(name, either(leak, self[name], meaning))
