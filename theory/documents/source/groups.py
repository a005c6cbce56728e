"""The groups that are open: braces, environments and formulas."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto

from theory.documents.source.meanings import Meanings
from theory.documents.syntax.tokens import Kind, Token


class GroupKind(Enum):
    OUTERMOST = auto()
    BRACES = auto()
    PLAIN = auto()  # \begingroup
    DELIMITED = auto()  # by \left and \right
    ENVIRONMENT = auto()
    INLINE = auto()
    DISPLAY = auto()


@dataclass(eq=False)
class Group:
    shape: GroupKind
    is_math: bool
    opening: Token | None = None
    closing: tuple[Token, ...] = ()  # printed at its end
    name: str = ""  # of an environment
    is_defined: bool = False  # an environment whose end is a macro
    is_wrapped: bool = False  # a display's environment directly inside another display
    doubt: str = ""  # why it is not known whether all that it holds is printed
    braces_to_text: int = 0  # this many of the next braces lead to an argument that is text
    next_doubt: str = ""  # for the next braces
    taker: Token | None = None  # the last command, if it is not followed; it may take braces
    leak: str = ""  # why its definitions may come into force outside it
    awaits_superscript: bool = False  # the next braces hold one
    is_superscript: bool = False


class Groups:
    def __init__(self, meanings: Meanings, *, is_math: bool) -> None:
        self.top = Group(GroupKind.OUTERMOST, is_math)
        self.stack = [self.top]
        self.formulas: list[Group] = []
        self._meanings = meanings
        self._open = Counter[tuple[GroupKind, str]]()
        self.unscoped: tuple[GroupKind, ...] = ()  # whose definitions outlast them

    def open(self, group: Group) -> None:
        group.doubt = group.doubt or self.top.doubt
        self.top = group
        self.stack.append(group)
        if group.shape in (GroupKind.INLINE, GroupKind.DISPLAY):
            self.formulas.append(group)
        self._open[_key(group)] += 1
        self._meanings.open()

    def innermost(self, shape: GroupKind, name: str = "") -> Group | None:
        if not self._open[shape, name]:
            return None
        return next(group for group in reversed(self.stack) if _key(group) == (shape, name))

    def close(self, group: Group, closer: Token, *, is_abrupt: bool = False) -> Iterator[Token]:
        """With the groups inside it. A formula's last token comes after it has closed."""
        while True:
            top = self.top
            is_cut_short = is_abrupt or (top is not group and self.stack[-2] is not group)
            if top.shape is GroupKind.DISPLAY and is_cut_short:
                yield closer.spelt("the end of the display is missing", Kind.FAULT)
            self._pop(keep=top.shape in self.unscoped)
            if top is group or top.shape is not GroupKind.BRACES:
                yield from (closer.spelt(token.text, token.kind) for token in top.closing)
            if top is group:
                return

    def renew(self) -> None:
        """The innermost group's definitions end, as at the end of a cell."""
        self._meanings.close(keep=self.top.shape in self.unscoped)
        self._meanings.open()

    def abandon(self, *, keep: bool) -> None:
        while len(self.stack) > 1:
            self._pop(keep=keep)

    def _pop(self, *, keep: bool) -> None:
        group = self.stack.pop()
        self.top = self.stack[-1]
        if self.formulas and self.formulas[-1] is group:
            self.formulas.pop()
        self._open[_key(group)] -= 1
        self._meanings.close(keep=keep, leak=group.leak)


def _key(group: Group) -> tuple[GroupKind, str]:
    return group.shape, group.name if group.shape is GroupKind.ENVIRONMENT else ""
