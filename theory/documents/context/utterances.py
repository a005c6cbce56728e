"""Whole sentences, in which a display stands as an inline formula does."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property

from theory.documents.outline import Boundary, Display, Passage, Prose
from theory.documents.prose.sentences import DISPLAY, FORMULA, Sentence
from theory.documents.syntax import vocabulary as words
from theory.documents.syntax.tokens import NOWHERE, Kind, Token, Tokens

_MOST_MARKS = 60  # a longer run is cut, so that no sentence costs more than this
_ONLY_LAYOUT = re.compile(r"subequations|center|small|footnotesize|scriptsize|samepage|widetext")
_GOES_ON = re.compile(r"[^\W\dA-Z]|[,;:.(§]|Here\b")
_NUMBERED = re.compile(
    r"\((\d+(?:\.\d+)*[a-z]?)\)|"
    r"\b((?:Theorem|Lemma|Claim|Proposition|Corollary|Assumption) [\d.]*\d)"
)


@dataclass
class Utterance:
    gaps: list[str] = field(default_factory=lambda: [""])  # the words round its marks
    marks: list[Tokens | Display] = field(default_factory=list)
    surroundings: list[Display | None] = field(default_factory=list)  # of each mark
    labels: list[str] = field(default_factory=list)

    @cached_property
    def text(self) -> str:
        signs = [DISPLAY if isinstance(mark, Display) else FORMULA for mark in self.marks]
        return "".join(map(str.__add__, self.gaps, [*signs, ""])).strip()

    @property
    def inline(self) -> list[Tokens]:
        """Its formulas, with an empty one for each display."""
        return [() if isinstance(mark, Display) else mark for mark in self.marks]

    @property
    def defining_signs(self) -> Iterator[Token]:
        for mark in self.marks:
            own = [x.tokens for x in mark.layout.chains] if isinstance(mark, Display) else [mark]
            yield from (x for formula in own for x in formula if x.text in words.DEFINING)

    def anchor(self, place: int) -> Token:
        mark = self.marks[place]
        if isinstance(mark, Display):
            return mark.opening
        return mark[0] if mark else Token("", Kind.CHARACTER, NOWHERE, 0, 0)  # as in $\,$

    @property
    def references(self) -> list[str]:
        """Its labels, and the numbers that were typed by hand."""
        return [*self.labels, *(a or b for a, b in _NUMBERED.findall(self.text))]

    @property
    def ends_in_a_display(self) -> bool:
        return (
            bool(self.marks) and isinstance(self.marks[-1], Display) and not self.gaps[-1].strip()
        )

    def takes(self, passage: Prose | Display) -> bool:
        if len(self.marks) >= _MOST_MARKS:
            return False
        is_stopped = self.gaps[-1].rstrip().endswith((".", "!", "?"))
        last = self.marks[-1] if self.ends_in_a_display else None
        if isinstance(passage, Display):
            return not is_stopped and not (isinstance(last, Display) and last.ends_a_sentence)
        text = passage.sentence.text
        if isinstance(last, Display):
            goes_on = _GOES_ON.match(text) is not None and not last.ends_a_sentence
            return goes_on or text.startswith(("Here", "where"))
        return not self.text or not text

    def add(self, passage: Prose | Display) -> None:
        vars(self).pop("text", None)  # which was cached
        if isinstance(passage, Display):
            self.gaps[-1] = self.gaps[-1].rstrip() + " "
            self.gaps.append(" ")
            self.marks.append(passage)
            self.surroundings.append(passage)
            self.labels += passage.cites
            return
        first, *others = passage.sentence.gaps
        self.gaps[-1] = re.sub(r" +(?=[ ,;.])", "", self.gaps[-1] + first)
        self.gaps += others
        self.marks += passage.sentence.formulas
        self.surroundings += [passage.surroundings] * len(others)
        self.labels += passage.sentence.references


def _pieces(passage: Passage) -> Iterator[Passage]:
    if not isinstance(passage, Prose) or len(passage.sentence.formulas) <= _MOST_MARKS:
        yield passage
        return
    whole = passage.sentence
    for start in range(0, len(whole.formulas), _MOST_MARKS):
        gaps = whole.gaps[start : start + _MOST_MARKS + 1]
        formulas = whole.formulas[start : start + _MOST_MARKS]
        yield passage._replace(
            sentence=Sentence(gaps, formulas, [] if start else list(whole.references))
        )


def utterances_in(passages: Iterable[Passage]) -> Iterator[Utterance | Boundary]:
    """Markdown sets a display apart by blank lines, which then end no sentence."""
    current, held = Utterance(), list[Boundary]()
    for passage in (piece for own in passages for piece in _pieces(own)):
        if isinstance(passage, Boundary):
            if passage.frame is None or not _ONLY_LAYOUT.fullmatch(passage.frame.name):
                held.append(passage)
            continue
        is_unbroken = all(boundary.kind == "paragraph" for boundary in held)
        is_at_a_display = isinstance(passage, Display) or current.ends_in_a_display
        if not (current.takes(passage) and (not held or (is_unbroken and is_at_a_display))):
            if current.text or current.labels:
                yield current
            yield from held
            current = Utterance()
        elif not current.text:
            yield from held
        current.add(passage)
        held = []
    if current.text or current.labels:
        yield current
    yield from held
