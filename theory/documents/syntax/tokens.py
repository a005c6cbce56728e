"""LaTeX as tokens that remember where they were typed."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum, auto
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from numerics.terms.errors import InputError
from theory.plain.typography import ACCENT, as_it_looks

_LEXEME = re.compile(
    rf"""(?P<LETTERS>[A-Za-z]+(?!{ACCENT}))
    |(?P<PARAGRAPH>\n[ \t]*\n\s*)
    |(?P<SPACE>[^\S\n]+|\n)
    |(?P<COMMAND>\\(?:[A-Za-z]+(?:@[A-Za-z@]*)?|@[A-Za-z@]+|.))
    |(?P<COMMENT>%[^\n]*)
    |(?P<CHARACTER>[^\W\d_]{ACCENT}+|[<=>←-⋿]\u0338|.)""",
    re.VERBOSE | re.DOTALL,
)
_new = tuple.__new__  # it makes a token in half the time of the constructor


class Kind(StrEnum):
    COMMAND = auto()
    LETTERS = auto()
    PARAGRAPH = auto()
    SPACE = auto()
    COMMENT = auto()
    CHARACTER = auto()

    # From the expansion of macros
    UNSEEN = auto()  # a space that TeX passes over, as after a command
    VERBATIM = auto()
    BEGIN = auto()  # the text is the environment's name, as for the next
    END = auto()
    FAULT = auto()  # the text says what went wrong here

    # From the cleaning of a formula
    LETTER = auto()  # one symbol, with its font and accents
    WORD = auto()  # an upright name
    TEXT = auto()
    GAP = auto()  # a wide space
    LABEL = auto()


def line_starts_of(text: str) -> list[int]:
    return [0, *(match.end() for match in re.finditer("\n", text))]


@dataclass(frozen=True, eq=False)
class Source:
    name: str
    text: str
    path: Path | None = None
    parent: Source | None = None  # the file that inputs it

    @cached_property
    def _line_starts(self) -> list[int]:
        return line_starts_of(self.text)

    def position(self, offset: int) -> tuple[int, int]:
        line = bisect_right(self._line_starts, offset)
        return line, offset - self._line_starts[line - 1] + 1

    def line(self, number: int) -> str:
        starts = self._line_starts
        return self.text[starts[number - 1] : starts[number] - 1 if number < len(starts) else None]


class Token(NamedTuple):
    """What a macro's body supplies has the place of the macro's call."""

    text: str
    kind: Kind
    source: Source
    start: int
    end: int
    spaced: bool = False  # in a formula: some space precedes it
    inner: tuple[Token, ...] = ()  # of a text

    @property
    def place(self) -> str:
        return "{}:{}:{}".format(self.source.name, *self.source.position(self.start))

    @property
    def line(self) -> str:
        """Its place, without the column."""
        return self.place.rpartition(":")[0]

    def spelt(self, text: str, kind: Kind | None = None) -> Token:
        kind = kind or (Kind.COMMAND if text.startswith("\\") else Kind.CHARACTER)
        return _new(Token, (text, kind, *self[2:]))

    def __reduce__(self) -> tuple[Any, ...]:
        return _new, (Token, tuple(self))


Tokens = Sequence[Token]
NOWHERE = Source("", "")
BLANK = (Kind.SPACE, Kind.UNSEEN, Kind.COMMENT, Kind.PARAGRAPH)
_KINDS = {number: Kind[name] for name, number in _LEXEME.groupindex.items()}
_UNUSUAL = frozenset({*BLANK, Kind.BEGIN, Kind.END})


class Unreadable(InputError):
    """Reading stopped at this token."""

    def __init__(self, token: Token, cause: str) -> None:
        super().__init__(cause)
        self.token = token


def tokenize(source: Source, start: int = 0, end: int | None = None) -> Iterator[Token]:
    for match in _LEXEME.finditer(source.text, start, len(source.text) if end is None else end):
        text, kind, (first, last) = match[0], _KINDS[match.lastindex or 0], match.span()
        # A comment's text is found again by its offsets.
        if text.isascii() or kind is Kind.COMMENT or (text := as_it_looks(text)):
            yield _new(Token, (text, kind, source, first, last, False, ()))


def written(tokens: Tokens) -> str:
    """The tokens as LaTeX again."""
    parts, after_command = [], False
    for token in tokens:
        text, kind = token.text, token.kind
        if kind in _UNUSUAL:
            text = "" if kind is Kind.COMMENT else " " if kind in BLANK else f"\\{kind}{{{text}}}"
        parts.append(" " + text if after_command and text[:1].isalpha() else text)
        after_command = "\\" in text and text[-1].isalpha()
    return "".join(parts)


def braced(token: Token, inside: Tokens) -> list[Token]:
    """The braces have the token's place."""
    return [token.spelt("{"), *inside, token.spelt("}")]


class Stream:
    """Tokens from which arguments are taken as TeX takes them."""

    def __init__(self, tokens: Tokens = ()) -> None:
        self.pending = list(reversed(tokens))
        self.searched = 0  # tokens passed in vain, in search of a closing bracket

    def push(self, tokens: Tokens) -> None:
        self.pending += reversed(tokens)

    def peek(self) -> str:
        """The next text that is not blank."""
        for token in reversed(self.pending):
            if token.kind not in BLANK:
                return token.text
        return ""

    def single(self, caller: Token) -> Token:
        while self.pending:
            token = self.pending.pop()
            if token.kind is Kind.LETTERS and len(token.text) > 1:
                return self._first_letter(token)
            if token.kind not in BLANK:
                return token
        raise Unreadable(caller, f"{caller.text} lacks an argument")

    def _first_letter(self, run: Token) -> Token:
        """The other letters stay to be read."""
        cut = run.start + 1
        end, start = (cut, cut) if _is_typed(run) else (run.end, run.start)
        self.pending.append(run._replace(text=run.text[1:], start=start))
        return run._replace(text=run.text[0], end=end)

    def takes(self, text: str, caller: Token) -> bool:
        return self.peek() == text and self.single(caller).text == text

    def until(self, closing: str, caller: Token) -> list[Token]:
        depth = count = 0
        for count, token in enumerate(reversed(self.pending)):
            if token.text == closing and depth == 0:
                taken = self.pending[len(self.pending) - count :][::-1]
                del self.pending[-count - 1 :]
                return taken
            depth += (token.text == "{") - (token.text == "}")
            if depth < 0:
                break
        self.searched += count
        raise Unreadable(caller, f"a {closing} is missing after {caller.text}")

    def argument(self, caller: Token) -> list[Token]:
        token = self.single(caller)
        if token.text == "}":
            self.push([token])
            raise Unreadable(caller, f"{caller.text} lacks an argument")
        return self.until("}", caller) if token.text == "{" else [token]

    def optional(self, caller: Token) -> list[Token] | None:
        return self.until("]", caller) if self.takes("[", caller) else None


def _is_typed(run: Token) -> bool:
    return run.end - run.start == len(run.text) and run.source.text[run.start] != "\\"


def letters_of(run: Token) -> list[Token]:
    typed = _is_typed(run)
    return [
        run._replace(text=letter, start=run.start + i, end=run.start + i + 1)
        if typed
        else run._replace(text=letter)
        for i, letter in enumerate(run.text)
    ]
