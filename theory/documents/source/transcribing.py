"""Writing a transcript: the calls that an outline takes are noted, and cut into segments."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Concatenate, NamedTuple, ParamSpec

from numerics.terms.errors import InputError
from theory.documents.comments import FOR_THE_NEXT_DISPLAY, Comment
from theory.documents.outline import BODY, STRIDE, Outline
from theory.documents.syntax.symbols import prose_of
from theory.documents.syntax.tokens import Token, Tokens, written
from theory.documents.transcript import Call, Caption, RowNumbers, Segment, Stretch, Transcript

MOST_DISPLAYS, MOST_INLINE = 20_000, 200_000
DEEPEST_ENVIRONMENT = 255  # as in TeX
_SECTION = 2  # the last level at which a segment begins
_OF_A_PROOF = re.compile(r"\W*proof", re.IGNORECASE)

Arguments = ParamSpec("Arguments")


class _Section(NamedTuple):
    level: int
    segment: int
    is_a_proof: bool


@dataclass
class Bearings:
    """All that the rest of a transcript depends on, of what is written so far."""

    segment: int = 0
    serial: int = 0  # of the last frame
    environments: list[str] = field(default_factory=list)  # that are open
    sections: list[_Section] = field(default_factory=list)  # likewise
    footnotes: int = 0  # likewise
    awaits_a_display: bool = False  # a comment does


class Transcriber:
    """It writes in parts, so that a later reading can take one over."""

    def __init__(self) -> None:
        self.bearings = Bearings()
        self._whole, self._part = Transcript([Segment(0)]), Transcript([Segment(0)])
        self._calls: list[Call] = []
        self._words: list[Token] = []
        self.word = self._words.append  # most tokens are one

    def finish(self) -> Transcript:
        self.end_part()
        return self._whole

    def end_part(self) -> Transcript:
        self._end_stretch()
        part, self._part = self._part, Transcript([Segment(self.bearings.segment)])
        self._whole.extend(part)
        return part

    def has_room_for(self, part: Transcript) -> bool:
        displays = len(self._whole.openings) + len(part.openings)
        return displays <= MOST_DISPLAYS and self._whole.inline + part.inline <= MOST_INLINE

    def take_over(self, part: Transcript, after: Bearings) -> None:
        """In place of a part of its own, of which it has written nothing."""
        self._whole.extend(part)
        self.bearings, self._part = after, Transcript([Segment(after.segment)])

    def _end_words(self) -> None:
        if self._words:
            self._calls.append((Outline.words, (prose_of(self._words),)))
            self._words.clear()

    def _end_stretch(self) -> None:
        self._end_words()
        if self._calls:
            self._part.segments[-1].stretches.append(Stretch(self._calls))
            self._calls = []

    def _tell(
        self,
        method: Callable[Concatenate[Outline, Arguments], None],
        *arguments: Arguments.args,
        **_: Arguments.kwargs,
    ) -> None:
        self._end_words()
        self._calls.append((method, arguments))

    def fault(self, token: Token) -> None:
        self._part.faults.append(token)

    def lost_input(self, token: Token) -> None:
        self._part.lost_inputs.append(token)

    def formula(self, opening: Token, tokens: Tokens) -> None:
        self._part.inline += 1
        if self._whole.inline + self._part.inline > MOST_INLINE:
            cause = f"there are over {MOST_INLINE} inline formulas, the limit"
            raise InputError(f"{opening.place}: {cause}")
        self._tell(Outline.formula, tokens)

    def paragraph(self) -> None:
        self._tell(Outline.paragraph)

    def item(self) -> None:
        self._tell(Outline.item)

    def begin_footnote(self) -> None:
        self.bearings.footnotes += 1
        self._tell(Outline.begin_footnote)

    def end_footnote(self) -> None:
        self.bearings.footnotes -= 1
        self._tell(Outline.end_footnote)

    def label(self, command: str, labels: list[str]) -> None:
        self._tell(Outline.label, command, labels)

    def comment(self, comment: Comment, doubt: str) -> None:
        self.bearings.awaits_a_display |= comment.word in FOR_THE_NEXT_DISPLAY
        self._tell(Outline.comment, comment, doubt)

    def section(self, level: int, title: Tokens, number: str) -> None:
        here = self.bearings
        if not here.environments:
            while here.sections and here.sections[-1].level >= level:
                here.sections.pop()
            is_a_proof = _OF_A_PROOF.match(written(title)) is not None
            if level <= _SECTION and not is_a_proof:
                self._cut()
            here.sections.append(_Section(level, here.segment, is_a_proof))
        self._tell(Outline.section, level, title, self._captioned(Caption(number)))

    def begin_body(self) -> None:
        here = self.bearings
        self._tell(Outline.end_preamble)
        if not (here.environments or here.sections):
            self._cut()
        if not here.environments:
            here.sections.append(_Section(BODY, here.segment, is_a_proof=False))
        self._tell(Outline.begin_body, self._captioned(Caption()))

    def _cut(self) -> None:
        here = self.bearings
        is_in_a_proof = any(section.is_a_proof for section in here.sections)
        if not (is_in_a_proof or here.footnotes or here.awaits_a_display):
            self._end_stretch()
            here.segment += 1
            here.serial = here.segment * STRIDE
            outer = frozenset({0, *(section.segment for section in here.sections)})
            self._part.segments.append(Segment(here.segment, outer))

    def _captioned(self, caption: Caption) -> int:
        self.bearings.serial += 1
        self._part.captions[self.bearings.serial] = caption
        return self.bearings.serial

    def begin(self, token: Token, number: str = "") -> None:
        if len(self.bearings.environments) >= DEEPEST_ENVIRONMENT:
            raise InputError(
                f"{token.place}: environments nest more than {DEEPEST_ENVIRONMENT} deep, the limit"
            )
        self.bearings.environments.append(token.text)
        self._tell(Outline.begin, token.text, self._captioned(Caption(number, token.line)))

    def end(self, name: str) -> None:
        if name in self.bearings.environments:
            while self.bearings.environments.pop() != name:
                pass
        self._tell(Outline.end, name)

    def begin_display(self, opening: Token) -> None:
        if len(self._whole.openings) + len(self._part.openings) >= MOST_DISPLAYS:
            cause = f"there are over {MOST_DISPLAYS} displays, the limit"
            raise InputError(f"{opening.place}: {cause}")
        self._tell(Outline.begin_display, self._captioned(Caption()))

    def end_display(
        self, opening: Token, tokens: Tokens, environment: str, numbers: RowNumbers
    ) -> None:
        self._part.openings.append(opening)
        self._part.equations[self.bearings.serial] = numbers
        self.bearings.awaits_a_display = False
        self._tell(Outline.end_display, opening, tokens, environment)
