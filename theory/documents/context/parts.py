"""The parts of a document that facts end with: sections, theorems, proofs, lists and the like."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import pairwise

from theory.documents.context.utterances import Utterance
from theory.documents.outline import STRIDE, Boundary, Display, Frame, references_in
from theory.documents.source.pseudocode import LOOP


class Genre(Enum):
    SECTION = auto()
    SETTING = auto()  # a section whose notation the others use
    STATEMENT = auto()
    PROOF = auto()
    ASSUMPTION = auto()
    DEFINITION = auto()
    LIST = auto()
    ITEM = auto()
    ALGORITHM = auto()
    LOOP = auto()  # of an algorithm
    FIGURE = auto()  # that holds no algorithm
    ASIDE = auto()  # an example, a remark


_OF_NAMES = {
    Genre.PROOF: r"proof|^pf|^prf|solution|^sol$|answer|beweis|d[eé]mo|preuve",
    Genre.ASSUMPTION: r"assum|^ass|^asm|hypothes|^condition|setting|setup|notation|convention",
    Genre.DEFINITION: r"^d[eé]?fn?|defin",
    Genre.ALGORITHM: r"^alg",
    Genre.LOOP: LOOP,
    Genre.STATEMENT: r"th[eé]o|thm|^lem|lemm|^prop|^cor|claim|^fact|conjecture|observation|satz",
    Genre.FIGURE: r"figure|minipage|^center|^framed",
    Genre.LIST: r"itemize|enumerate|description|list",
}
_A_SETTING = re.compile(
    r"notation|preliminar|set-? ?up|setting|assumptions|problem (formulation|statement)", re.I
)
_AN_ANALYSIS = re.compile(
    r"analy|converge|proof|lemma|theorem|result|bound|\brates?\b|guarantee|regret|propert", re.I
)
_SUBSECTIONS = (3, 4)  # levels
_TYPED = re.compile(
    r"\W{0,3}(?:(theorem|lemma|claim|proposition|corollary|assumption|definition|example|remark|"
    r"exercise|problem|question)(?: ([\d.]*\d))?(?: ?\([^)]*\))?(?:[.:]| (?-i:[A-Z]))|"
    r"(proof|solution)(?: of|[.:]))",
    re.IGNORECASE,
)
_TYPED_HEADING = re.compile(r"([\d.]+ )?[A-Z]\w+( [\w-]+){0,6} [A-Z][\w-]+")
_END_OF_PROOF = re.compile(r"[∎□■◻]|\bQ\.? ?E\.? ?D\b|(completes|concludes|finishes) the proof")
_LEADS_TO_A_LIST = re.compile(r"(:|\w|\bfollow\w+[^.]*\.)$")
_CONCLUDES = re.compile(r"Then,? (we have:? |for [^.]*)?[§¶]")
_OF_A_PROOF = re.compile(r"\W*proofs? of", re.IGNORECASE)


@dataclass(eq=False)
class Part:
    genre: Genre
    labels: list[str] = field(default_factory=list)
    title: list[str] = field(default_factory=list)  # the labels of what it says that it proves
    content: list[Part | Utterance | None] = field(default_factory=list)  # None ends a paragraph
    is_a_subsection: bool = False
    is_an_analysis: bool = False  # so it is about the method of the subsection before it
    is_typed: bool = False  # it is marked by words alone, so where it ends is a guess
    segment: int = 0  # in which it begins

    def every_label(self) -> list[str]:
        inner = (own for own in self.content if isinstance(own, Part))
        return [*self.labels, *(label for own in inner for label in own.every_label())]

    def utterances(self) -> Iterator[Utterance]:
        for own in self.content:
            if isinstance(own, Part):
                yield from own.utterances()
            elif own is not None:
                yield own


def _genre_of(name: str) -> Genre:
    known = (genre for genre, names in _OF_NAMES.items() if re.search(names, name.lower()))
    return next(known, Genre.ASIDE)


def _part_for(frame: Frame) -> Part:
    if frame.level is None:
        return Part(_genre_of(frame.name), frame.labels)
    if _OF_A_PROOF.match(frame.title):
        return Part(Genre.PROOF, frame.labels, references_in(frame.title))
    genre = Genre.SETTING if _A_SETTING.search(frame.title) else Genre.SECTION
    is_inner, is_an_analysis = frame.level in _SUBSECTIONS, bool(_AN_ANALYSIS.search(frame.title))
    return Part(genre, frame.labels, is_a_subsection=is_inner, is_an_analysis=is_an_analysis)


class _Builder:
    def __init__(self) -> None:
        self.open: list[tuple[Part, Frame | None]] = [(Part(Genre.SECTION), None)]
        self.is_new_paragraph = True

    @property
    def last(self) -> Part:
        return self.open[-1][0]

    def _begin(self, part: Part, frame: Frame | None = None) -> None:
        part.segment = self.last.segment if frame is None else frame.serial // STRIDE
        self.last.content.append(part)
        self.open.append((part, frame))

    def _end_unmarked(self, *genres: Genre) -> None:
        while self.open[1:] and self.open[-1][1] is None and self.last.genre in (genres or Genre):
            self.open.pop()

    def boundary(self, boundary: Boundary) -> None:
        frame, self.is_new_paragraph = boundary.frame, True
        if boundary.kind == "item":
            self._end_unmarked(Genre.ITEM)
            self._begin(Part(Genre.ITEM))
        elif frame is None:
            if self.last.genre is Genre.ITEM and self.open[-2][0].genre is not Genre.LIST:
                self.open.pop()  # Markdown marks no end of a list
            self.last.content.append(None)
        elif boundary.kind == "begin":
            part = _part_for(frame)
            if frame.level is not None or part.genre in (Genre.STATEMENT, Genre.PROOF):
                self._end_unmarked()
            self._begin(part, frame)
        elif any(own is frame for _, own in self.open):
            while self.open.pop()[1] is not frame:
                pass

    def utterance(self, utterance: Utterance) -> None:
        text = utterance.text
        typed = _TYPED.match(text)
        if self.is_new_paragraph and _TYPED_HEADING.fullmatch(text):
            self._end_unmarked()
        is_in_an_environment = self.open[-1][1] is not None and self.open[-1][1].level is None
        if typed and (self.is_new_paragraph or typed[3]) and not is_in_an_environment:
            self._end_unmarked()
            labels = [f"{typed[1].capitalize()} {typed[2]}"] if typed[2] else []
            self._begin(Part(_genre_of(typed[1] or typed[3]), labels, is_typed=True))
        if self.last.genre is Genre.PROOF and not self.last.content and _OF_A_PROOF.match(text):
            self.last.title = [label.capitalize() for label in _numbered(text)]
            self.last.title += utterance.labels[:1]
        self.last.content.append(utterance)
        self.is_new_paragraph = False
        if self.last.is_typed and _END_OF_PROOF.search(text):
            self.open.pop()
            self.is_new_paragraph = True


def _numbered(text: str) -> list[str]:
    return re.findall(r"(?i)\b(?:theorem|lemma|claim|proposition|corollary) [\d.]*\d", text)[:1]


def parts_of(flow: Iterable[Utterance | Boundary]) -> Part:
    builder = _Builder()
    for own in flow:
        if isinstance(own, Boundary):
            builder.boundary(own)
        else:
            builder.utterance(own)
    _settle(builder.open[0][0])
    return builder.open[0][0]


def _settle(part: Part) -> None:
    """What a proof follows is a statement. One marked by words, with no proof, is a paragraph."""
    content: list[Part | Utterance | None] = []
    present = [own for own in part.content if own is not None]
    following = {id(own): after for own, after in pairwise(present)}
    for own in part.content:
        content.append(own)
        if not isinstance(own, Part):
            continue
        after = following.get(id(own))
        is_proved = isinstance(after, Part) and after.genre is Genre.PROOF and not after.title
        if is_proved and own.genre is Genre.ASIDE:
            own.genre = Genre.STATEMENT
        if own.is_typed and own.genre is not Genre.PROOF and not is_proved:
            cut = _end_of_the_first_paragraph(own.content)
            own.content, rest = own.content[:cut], Part(Genre.SECTION, content=own.content[cut:])
            _settle(rest)
            content += rest.content
        _settle(own)
        if own.genre is Genre.FIGURE and any(map(_lists_steps, own.content)):
            own.genre = Genre.ALGORITHM
    part.content = content


def _end_of_the_first_paragraph(content: list[Part | Utterance | None]) -> int:
    """With the list that it leads to, and a conclusion after that."""
    is_led, is_after_a_list, gap = False, False, None
    for place, own in enumerate(content):
        if own is None:
            gap = place if gap is None else gap
            continue
        is_an_item = isinstance(own, Part) and own.genre is Genre.ITEM
        concludes = is_after_a_list and isinstance(own, Utterance) and _CONCLUDES.match(own.text)
        if gap is not None and not ((is_an_item and is_led) or concludes):
            break
        if isinstance(own, Utterance):
            is_led = _LEADS_TO_A_LIST.search(own.text) is not None
        is_after_a_list, gap = is_an_item, None
    return len(content) if gap is None else gap


def _lists_steps(own: Part | Utterance | None) -> bool:
    """A caption does not, and its values are those of one plot."""
    if isinstance(own, Part):
        return own.genre in (Genre.ALGORITHM, Genre.LIST)
    return own is not None and any(isinstance(mark, Display) for mark in own.marks)
