"""What a scanner has seen, in segments that can each be told to an outline by itself.

A segment is a section, or several if an environment or a proof joins them.
"""

from __future__ import annotations

import marshal
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, fields, is_dataclass
from hashlib import sha256
from itertools import groupby
from operator import attrgetter
from typing import Concatenate, NamedTuple, ParamSpec

from numerics.terms.errors import InputError
from theory.documents.comments import FOR_THE_NEXT_DISPLAY, Comment
from theory.documents.interruption import may_be_interrupted
from theory.documents.outline import BODY, STRIDE, Outline
from theory.documents.syntax.tokens import Source, Token, Tokens, written

MOST_DISPLAYS, MOST_INLINE = 20_000, 200_000
DEEPEST_ENVIRONMENT = 255  # as in TeX
_SECTION = 2  # the last level at which a segment begins
_OF_A_PROOF = re.compile(r"\W*proof", re.IGNORECASE)

Arguments = ParamSpec("Arguments")
RowNumbers = dict[tuple[Source, int], str]  # by the place of each token


class Caption(NamedTuple):
    number: str = ""  # as it is printed, with a theorem's title
    start: str = ""  # the file and line at which an environment begins


class Span(NamedTuple):
    source: Source
    start: int
    end: int


class Print(NamedTuple):
    digest: bytes  # the same wherever the segment has moved
    spans: list[Span]


@dataclass(eq=False)
class Segment:
    number: int
    outer: frozenset[int] = frozenset()  # the segments whose sections hold it
    calls: list[tuple[Callable[..., None], tuple[object, ...]]] = field(default_factory=list)

    def tell(self, outline: Outline) -> None:
        for method, arguments in self.calls:
            may_be_interrupted()
            method(outline, *arguments)
        outline.finish()

    def print(self) -> Print:
        tokens, others = list[Token](), list[object](sorted(self.outer))
        for method, arguments in self.calls:
            others.append(method.__name__)
            _sort(arguments, tokens, others)
        spans: dict[Source, tuple[int, int, int, int]] = {}
        for source, run in groupby(tokens, attrgetter("source")):
            texts, kinds, _, starts, ends, spaces, _ = zip(*run, strict=True)
            rank, base, start, end = spans.get(source, (len(spans), starts[0], starts[0], 0))
            spans[source] = rank, base, min(start, *starts), max(end, *ends)
            offsets = list(map(base.__rsub__, starts + ends))
            others += rank, texts, "".join(kinds), spaces, offsets
        found = [Span(source, *own[2:]) for source, own in spans.items()]
        others += (source.text[start:end] for source, start, end in found)
        # Later versions of the format depend on which equal objects are the same.
        return Print(sha256(marshal.dumps(others, 2)).digest(), found)


def _sort(values: Iterable[object], tokens: list[Token], others: list[object]) -> None:
    for value in values:
        if isinstance(value, Token):
            tokens.append(value)
            _sort(value.inner, tokens, others)
        elif isinstance(value, list) and value and isinstance(value[0], Token):
            tokens += value
            others.append(len(value))
        elif isinstance(value, list | tuple):
            others.append(len(value))
            _sort(value, tokens, others)
        elif is_dataclass(value):
            _sort([getattr(value, own.name) for own in fields(value)], tokens, others)
        else:
            others.append(repr(value))


class Transcript:
    """It takes the calls that an outline does. What TeX numbers is kept apart from them."""

    def __init__(self) -> None:
        self.segments = [Segment(0)]
        self.faults: list[Token] = []  # each is reported as unread
        self.lost_inputs: list[Token] = []  # likewise, and each makes the run an error
        self.openings: list[Token] = []  # of the displays
        self.captions: dict[int, Caption] = {}  # by a frame's serial
        self.equations: dict[int, RowNumbers] = {}  # likewise
        self.environments: list[str] = []  # that are open
        self._sections: list[tuple[int, int, bool]] = []  # level, segment, and if it is a proof
        self._words: list[Token] = []
        self._serial = self._footnotes = self._inline = 0
        self._awaits_a_display = False

    def _tell(
        self,
        method: Callable[Concatenate[Outline, Arguments], None],
        *arguments: Arguments.args,
        **_: Arguments.kwargs,
    ) -> None:
        self.finish()
        self.segments[-1].calls.append((method, arguments))

    def finish(self) -> None:
        if self._words:
            self.segments[-1].calls.append((Outline.words, (self._words,)))
            self._words = []

    def word(self, token: Token) -> None:
        self._words.append(token)

    def formula(self, opening: Token, tokens: Tokens) -> None:
        self._inline += 1
        if self._inline > MOST_INLINE:
            cause = f"there are over {MOST_INLINE} inline formulas, the limit"
            raise InputError(f"{opening.place}: {cause}")
        self._tell(Outline.formula, tokens)

    def paragraph(self) -> None:
        self._tell(Outline.paragraph)

    def item(self) -> None:
        self._tell(Outline.item)

    def begin_footnote(self) -> None:
        self._footnotes += 1
        self._tell(Outline.begin_footnote)

    def end_footnote(self) -> None:
        self._footnotes -= 1
        self._tell(Outline.end_footnote)

    def label(self, command: str, labels: list[str]) -> None:
        self._tell(Outline.label, command, labels)

    def comment(self, comment: Comment, doubt: str) -> None:
        self._awaits_a_display |= comment.word in FOR_THE_NEXT_DISPLAY
        self._tell(Outline.comment, comment, doubt)

    def section(self, level: int, title: Tokens, number: str) -> None:
        if not self.environments:
            while self._sections and self._sections[-1][0] >= level:
                self._sections.pop()
            is_a_proof = _OF_A_PROOF.match(written(title)) is not None
            if level <= _SECTION and not is_a_proof:
                self._cut()
            self._sections.append((level, self.segments[-1].number, is_a_proof))
        self._tell(Outline.section, level, title, self._captioned(Caption(number)))

    def begin_body(self) -> None:
        self._tell(Outline.end_preamble)
        if not (self.environments or self._sections):
            self._cut()
        if not self.environments:
            self._sections.append((BODY, self.segments[-1].number, False))
        self._tell(Outline.begin_body, self._captioned(Caption()))

    def _cut(self) -> None:
        is_in_a_proof = any(is_a_proof for *_, is_a_proof in self._sections)
        if not (is_in_a_proof or self._footnotes or self._awaits_a_display):
            self.finish()
            outer = frozenset({0, *(segment for _, segment, _ in self._sections)})
            self.segments.append(Segment(len(self.segments), outer))
            self._serial = self.segments[-1].number * STRIDE

    def _captioned(self, caption: Caption) -> int:
        self._serial += 1
        self.captions[self._serial] = caption
        return self._serial

    def begin(self, token: Token, number: str = "") -> None:
        if len(self.environments) >= DEEPEST_ENVIRONMENT:
            raise InputError(
                f"{token.place}: environments nest more than {DEEPEST_ENVIRONMENT} deep, the limit"
            )
        self.environments.append(token.text)
        self._tell(Outline.begin, token.text, self._captioned(Caption(number, token.line)))

    def end(self, name: str) -> None:
        if name in self.environments:
            while self.environments.pop() != name:
                pass
        self._tell(Outline.end, name)

    def begin_display(self, opening: Token) -> None:
        if len(self.openings) >= MOST_DISPLAYS:
            cause = f"there are over {MOST_DISPLAYS} displays, the limit"
            raise InputError(f"{opening.place}: {cause}")
        self._tell(Outline.begin_display, self._captioned(Caption()))

    def end_display(
        self, opening: Token, tokens: Tokens, environment: str, numbers: RowNumbers
    ) -> None:
        self.openings.append(opening)
        self.equations[self._serial], self._awaits_a_display = numbers, False
        self._tell(Outline.end_display, opening, tokens, environment)
