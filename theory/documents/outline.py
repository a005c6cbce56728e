"""A document's displays, each with the structure, comments and prose that surround it."""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import groupby
from typing import Literal, NamedTuple

from numerics.terms.errors import InputError
from theory.documents.comments import FOR_THE_NEXT_DISPLAY, REFERENCE, Comment
from theory.documents.prose.cases import confines_definitions, joins_the_cases
from theory.documents.prose.defining import (
    defined_by_display,
    defined_by_sentence,
    limited_afterwards,
)
from theory.documents.prose.history import TextPlace
from theory.documents.prose.mentions import Mentions
from theory.documents.prose.pronouns import Antecedents
from theory.documents.prose.sentences import FORMULA, Reference, Sentence, sentences_in
from theory.documents.scopes import Run
from theory.documents.syntax import vocabulary as words
from theory.documents.syntax.brackets import places_of
from theory.documents.syntax.chains import Layout
from theory.documents.syntax.cleaning import cleaned
from theory.documents.syntax.natures import Said
from theory.documents.syntax.roles import hidden_relation
from theory.documents.syntax.rows import layout_of
from theory.documents.syntax.symbols import prose_of
from theory.documents.syntax.tokens import Kind, Token, Tokens, written

BODY = 7  # the level of the text before the first heading, which any heading ends
LONGEST_DISPLAY = 20_000  # tokens
MOST_SIGNS = 500  # in a display
STRIDE = 1 << 24  # whatever a segment counts starts at its number times this
# What an inline formula with one of these means depends on what the text has said.
_IN_CONTEXT = frozenset({*words.RELATIONS, r"\equiv", r"\sim", r"\Delta"})
_NEARBY = 40  # inline formulas
_RECENT = 4
# A := in any other environment ends with it.
_OPEN = re.compile(
    r"def|notation|convention|assum|setting|setup|subequations|center|small|box|frame"
)
_SUPPOSED = 6
_CONDITION = re.compile(
    r"\b(if|when|whenever|for|let|where|provided|case|suppos\w+|assum\w+|as long as|such that|"
    r"with|put\w*|set\w*|tak\w+|choos\w+|pick\w*|fix\w*|since|because|given|whose|at|on|under|"
    r"once|as soon as|using|note|recall)\b"
    r"( [\w-]+){0,3}( §,?( and)?)*[ (:]*$",
    re.IGNORECASE,
)
_FULL_STOP = re.compile(r"\.(\s|[}]|\\(qedhere|nonumber|notag|\W)|\\(label|tag|end)\{[^}]*\})*$")
_VAGUE = re.compile(r"(?:large|small) enough|sufficiently (?:large|small)")
_HEDGE = re.compile(
    r"\bfor (all |any )?(large|small|some|even|odd|(non-?)?(positive|negative)) §|\beventually\b|"
    r"\b(if|when|assume|suppose)( that)? § (is|are) (even|odd|small|large|at |prime|no|pos|neg)|"
    r"\bthere (is|are|exists?)\b|\bnot (hold|true)|\b(is false|contradiction|unless)\b|"
    r"\bwith (high )?probability|\b(to|at) (first|leading|second)[ -]order|"
    r"(?<!add )(?<!adds )(?<!sum )(?<!sums )\bup to\b|"
    r"\bup to(?= (?!one\b|unity|zero\b)[a-z])|"
    r"\b(about|around|approximately|roughly)$|\bround(ed|ing)\b|\binstead\b(?! of)|"
    r"\b(drop|discard|omit|ignor|neglect|absorb)\w*( [\w§-]+){0,3} (constant|term|factor)s?\b|"
    r"\bare orthogonal\b|\bby orthogonality|^(in|over|modulo) §,?( we have)?$|\bin characteristic|"
    r"equivalent to$|^(holds|is true|is valid|is possible|can hold) only\b|^only holds\b",
    re.IGNORECASE,
)


@dataclass(eq=False)
class Frame:
    """A section or an environment, to whose end its comments hold."""

    name: str
    level: int | None = None  # of a section
    comments: list[Comment] = field(default_factory=list)
    labels: list[str] = field(default_factory=list)
    uses: list[str] = field(default_factory=list)
    proves: Frame | None = None
    title: str = ""  # of a section, as it was typed
    serial: int = 0
    doubt: str = ""  # why one of its comments may not hold


@dataclass(eq=False)
class Display:
    number: int  # of its passage
    opening: Token
    layout: Layout
    comments: tuple[Run, ...]  # those in scope
    own: list[Comment]  # those for this display alone
    frames: list[Frame]
    heading: str
    lead: str  # the sentence that introduces it
    nearby: list[Tokens]  # inline formulas, the nearest first
    references: list[str]
    section: int
    supposed: list[Tokens]  # the inline formulas that its paragraph makes conditions
    said: Mapping[str, Said]
    first_sign: Token | None  # of a relation, wherever it stands but in a script
    qualifier: str = ""  # words such as "large enough"
    hedge: str = ""  # words such as "for some", after which it can still be used
    tags: Sequence[str] = ()  # its numbers, if they were given by hand
    cites: Sequence[str] = ()  # the references that stand in it
    recent: Sequence[Tokens] = ()  # the last few inline formulas, with or without a relation
    preface: str = ""  # its lead, and the sentence before that
    ends_a_sentence: bool = False
    is_inline: bool = False


class Prose(NamedTuple):
    sentence: Sentence
    surroundings: Display | None  # with no formula, for its inline relations


class Boundary(NamedTuple):
    kind: Literal["begin", "end", "paragraph", "item"]
    frame: Frame | None = None


Passage = Prose | Display | Boundary


def display_of(passage: Passage) -> Display | None:
    """Of a sentence, the one that stands for its inline relations."""
    if isinstance(passage, Prose):
        return passage.surroundings
    return passage if isinstance(passage, Display) else None


def _excess(formula: Tokens) -> str:
    if len(formula) > LONGEST_DISPLAY:
        return f"more than {LONGEST_DISPLAY} tokens"
    if len(formula) <= MOST_SIGNS:
        return ""
    signs = sum(words.SPELLINGS.get(t.text, t.text) in words.ALL_RELATIONS for t in formula)
    if signs > MOST_SIGNS:
        return f"more than {MOST_SIGNS} relations"
    rows = groupby(formula, lambda token: token.text == "\\\\")
    breaks = max((sum(token.text in (":", "&") for token in row) for _, row in rows), default=0)
    return f"a row with more than {MOST_SIGNS} cells or colons" if breaks > MOST_SIGNS else ""


def references_in(latex: str) -> list[str]:
    return [label.strip() for group in REFERENCE.findall(latex) for label in group.split(",")]


def _qualifier_in(text: str) -> str:
    found = _VAGUE.search(text)
    return found[0] if found else ""


@lru_cache(4096)
def _hedge_in(text: str) -> str:
    found = _HEDGE.search(text.rstrip(" :"))
    return found[0].replace(FORMULA, "...") if found else ""


class Outline:
    """Of one segment. It is told each thing that the reader of the document sees, in order."""

    def __init__(
        self, number: int, frames: list[Frame], mentions: Mentions, defined: set[str]
    ) -> None:
        """It goes on with the last three, which are all that earlier segments leave it."""
        self._start, self.frames, self.mentions = number * STRIDE, frames, mentions
        self._defined = defined  # the first symbol of each name that has had a definition
        self.displays: list[Display] = []
        self.passages: list[Passage] = []
        self.inline: list[Tokens] = []
        self.faults: list[Token] = []  # each is reported as unread
        self._pending: list[Comment] = []
        self.labels: set[str] = set()
        self._words = ""
        self._unread: list[str | Reference | Tokens] = []  # since the last break
        self._interrupted: list[tuple[list[str | Reference | Tokens], str]] = []  # by footnotes
        self._lead = Sentence()  # the last one
        self._antecedents = Antecedents()
        self._is_new_paragraph = False
        self._is_one_case = False  # the paragraph is about one of several
        self._of_case: list[Comment] = []  # the definitions that end with that case
        self._of_display: list[Comment] = []  # those of the last display
        self._nearby: deque[Tokens] = deque(maxlen=_NEARBY)
        self._supposed: deque[Tokens] = deque(maxlen=_SUPPOSED)
        self._references: list[str] = []
        self._trailing: Display | None = None  # whose paragraph has not ended
        self._is_after_display = False  # so the next words may go on with its sentence
        self._closed: Frame | None = None
        self._is_just_closed = False
        self._heading, self._section = "", self._start

    def finish(self) -> None:
        self._read_prose()
        self._end_case()
        for comment in self._pending:
            raise InputError(f"{comment.token.place}: no display follows this comment")

    def keep(self, is_wanted: Callable[[Token], bool]) -> None:
        """Only the formulas that open with such a token."""
        self.displays = [own for own in self.displays if is_wanted(own.opening)]
        shown = ((own, display_of(own)) for own in self.passages)
        self.passages = [own for own, display in shown if not display or is_wanted(display.opening)]

    def words(self, prose: str) -> None:
        self._words += prose.lstrip(" ") if self._words.endswith(" ") else prose

    def formula(self, tokens: Tokens) -> None:
        """An inline one."""
        formula = [] if _excess(tokens) else cleaned(tokens)
        self.inline.append(formula)
        stop = formula[-1].text if formula and formula[-1].text in (".", ",", ";") else ""
        self._unread += [self._words, formula[: len(formula) - len(stop)]]
        self._words = stop

    def paragraph(self) -> None:
        self._read_prose()
        self._is_new_paragraph = True
        self.passages.append(Boundary("paragraph"))

    def begin_footnote(self) -> None:
        self._interrupted.append((self._unread, self._words))
        self._unread, self._words = [], ""

    def end_footnote(self) -> None:
        """What it says of names is heard, but it gives no fact and ends no sentence."""
        for sentence in sentences_in([*self._unread, self._words]):
            self.mentions.note_sentence(sentence, self._antecedents, self._next, self._next)
        self._unread, self._words = self._interrupted.pop()

    def item(self) -> None:
        """Of a list, whose items are often cases."""
        self._read_prose()
        self._end_case()
        self._is_one_case = True
        self.passages.append(Boundary("item"))

    def label(self, command: str, labels: list[str]) -> None:
        """The command is \\label, \\uses or a reference."""
        frame = self.frames[-1]
        if command == r"\label":
            self.labels.update(labels)
            frame.labels += labels
        elif command == r"\uses":
            frame.uses += labels
        else:
            self._unread += [self._words, *map(Reference, labels)]
            self._words = ""
            self._references += labels

    def comment(self, comment: Comment, doubt: str) -> None:
        if comment.word in FOR_THE_NEXT_DISPLAY:
            self._pending.append(comment)
            return
        self._read_prose()
        self.frames[-1].comments.append(comment)
        self.frames[-1].doubt = self.frames[-1].doubt or doubt
        self._defined |= {d.head.tokens[0].text for d in comment.definitions}
        for hypothesis in comment.given:
            self.mentions.note_range(hypothesis, self._next)

    def section(self, level: int, title: Tokens, serial: int) -> None:
        """A part is at level 0, and a subparagraph at 6."""
        self._read_prose()
        self._end_case()
        while (own := self.frames[-1].level) is not None and own >= level:
            self.passages.append(Boundary("end", self.frames.pop()))
        self._open(Frame("section", level, title=written(title), serial=serial))
        self._heading, self._section = prose_of(title).replace("$", "").strip(), self._section + 1
        self._trailing, self._lead, self._references = None, Sentence(), []
        self._antecedents = Antecedents()
        self._nearby.clear()
        self._supposed.clear()

    def end_preamble(self) -> None:
        self._words, self._unread, self._lead = "", [], Sentence()

    def begin_body(self, serial: int) -> None:
        self._open(Frame("section", BODY, serial=serial))

    def begin(self, name: str, serial: int) -> None:
        """An environment that is no display."""
        self._read_prose()
        frame = Frame(name, proves=self._closed if name == "proof" else None, serial=serial)
        if frame.proves is not None and self._is_just_closed:  # it goes on with the same names
            frame.comments += [c for c in frame.proves.comments if c.is_from_the_text]
        self._open(frame)

    def _open(self, frame: Frame) -> None:
        self.frames.append(frame)
        self.passages.append(Boundary("begin", frame))

    def end(self, name: str) -> None:
        self._read_prose()
        self._end_case()
        for depth in reversed(range(len(self.frames))):
            if self.frames[depth].name == name and self.frames[depth].level is None:
                self._closed, self._is_just_closed = self.frames[depth], True
                self._trailing = self._trailing if _OPEN.search(name) else None
                if self._closed.proves is not None:
                    self._closed.proves.uses += self._closed.uses
                self.passages += (Boundary("end", own) for own in self.frames[depth:][::-1])
                del self.frames[depth:]
                return

    def begin_display(self, serial: int) -> None:
        """The comments from here on are the display's own."""
        self._read_prose()
        self.frames.append(Frame("display", serial=serial))

    def end_display(self, opening: Token, tokens: Tokens, environment: str) -> None:
        """The environment has no star, and is empty for \\[ and $$."""
        if doubt := next(filter(None, (frame.doubt for frame in self.frames)), ""):
            tokens = [opening.spelt(doubt, Kind.FAULT)]
        if excess := _excess(tokens):
            self.faults.append(opening.spelt(f"the display has {excess}, the limit", Kind.FAULT))
            tokens = []
        layout = layout_of(tokens, environment)
        self.labels.update(label for labels in layout.labels.values() for label in labels)
        for chain in layout.chains:
            self.mentions.note_display(chain.tokens, self._antecedents, self._next)
        typed, lead = written(tokens), self._lead.text[-400:]
        self._trailing = replace(
            self._surroundings(opening, "" if lead.endswith((".", "!", "?")) else lead),
            layout=layout,
            own=self._pending,
            references=[*self._references, *references_in(typed)],
            first_sign=hidden_relation(tokens),
            qualifier=_qualifier_in(lead),
            cites=references_in(typed),
            preface=self._antecedents.last_words,
            recent=self.inline[-_RECENT:],
            tags=re.findall(r"\\tag\*? ?\{([^}]*)\}", typed),
            ends_a_sentence=_FULL_STOP.search(typed[-80:]) is not None,
        )
        self.passages.append(self._trailing)
        self.displays.append(self._trailing)
        self._antecedents.note_display([chain.tokens for chain in layout.chains])
        self.frames.pop()
        is_skipped = any(comment.word == "skip" for comment in self._pending)
        self._of_display = [] if is_skipped else list(defined_by_display(layout, self._lead))
        self._define(self._of_display)
        self._pending, self._lead, self._references = [], Sentence(), []
        self._is_after_display, self._is_just_closed = True, False

    def _surroundings(self, opening: Token, lead: str) -> Display:
        return Display(
            number=self._start + len(self.passages),
            opening=opening,
            layout=Layout(),
            comments=tuple(
                Run(own.comments, len(own.comments)) for own in self.frames if own.comments
            ),
            own=[],
            frames=[frame for frame in self.frames if frame.level is None],
            heading=self._heading,
            lead=lead,
            nearby=list(self._nearby),
            references=[],
            section=self._section,
            supposed=list(self._supposed),
            said=self.mentions.history.at(self._next),
            first_sign=None,
            qualifier=_qualifier_in(lead),
            hedge=_hedge_in(lead),
            preface=lead,
        )

    @property
    def _next(self) -> TextPlace:
        return TextPlace(self._start + len(self.displays), self._section)

    def _read_prose(self) -> None:
        parts, self._unread, self._words = [*self._unread, self._words], [], ""
        for sentence in sentences_in(parts):
            if sentence.text:
                self._read_sentence(sentence)
            is_of_angles = "ortho" in sentence.text  # which depend on the inner product in hand
            related = [
                f for f in sentence.formulas if f and (is_of_angles or places_of(f, _IN_CONTEXT))
            ]
            here = self._surroundings(related[0][0], sentence.text[-400:]) if related else None
            self.passages.append(Prose(sentence, here))

    def _read_sentence(self, sentence: Sentence) -> None:
        text = sentence.text
        # Markdown sets a display apart by blank lines, even in the middle of a sentence.
        continued = self._trailing if self._is_after_display and not text[0].isupper() else None
        if self._is_new_paragraph and continued is None:
            self._trailing = self._trailing if self._is_after_display else None
            self._supposed.clear()
            self._end_case()
        if joins_the_cases(text):
            self._end_case()
        self._is_one_case |= confines_definitions(text)
        self._lead, self._is_new_paragraph = sentence, False
        self._is_after_display = self._is_just_closed = False
        place = self._next._replace(display=self._next.display - (self._trailing is not None))
        self.mentions.note_sentence(sentence, self._antecedents, place, self._next)
        self._antecedents.note(sentence)
        for i, formula in enumerate(sentence.formulas):
            if any(token.text in words.ALL_RELATIONS for token in formula):
                self._note_relation(formula, sentence.before(i)[-120:], continued)
        made = list(defined_by_sentence(sentence, self._defined))
        if continued is not None:
            # After "where c := 3" the display did not mean the c of an earlier definition.
            ends = (replace(c, word="overrule") if c.word == "let" else c for c in made)
            if ended := list(filter(self._redefines, ends)):
                continued.comments += (Run(ended, len(ended)),)
            continued.qualifier = continued.qualifier or _qualifier_in(text)
            continued.hedge = continued.hedge or _hedge_in(text)
            self._define(limited_afterwards(self._of_display, sentence))
        self._define(made)

    def _redefines(self, comment: Comment) -> bool:
        return any(d.head.tokens[0].text in self._defined for d in comment.definitions)

    def _note_relation(self, formula: Tokens, before: str, continued: Display | None) -> None:
        self._nearby.appendleft(formula)
        if _CONDITION.search(before):
            self._supposed.append(formula)
            if continued is not None and len(continued.supposed) < 2 * _SUPPOSED:
                continued.supposed.append(formula)
        if self._trailing is not None and len(self._trailing.nearby) < 2 * _NEARBY:
            self._trailing.nearby.insert(0, formula)

    def _define(self, comments: Iterable[Comment]) -> None:
        """A := holds to the end of its case, environment or section."""
        for comment in comments:
            marks = [d.head.tokens[0].text for d in comment.definitions]
            if comment.word == "let":
                self._defined.update(marks)
                if self._is_one_case:
                    self._of_case.append(comment)
            elif comment.definitions and self._defined.isdisjoint(marks):
                continue
            frames = (f for f in reversed(self.frames) if not _OPEN.search(f.name.lower()))
            next(f for f in frames if f.name != "display").comments.append(comment)

    def _end_case(self) -> None:
        ended, self._of_case, self._is_one_case = self._of_case, [], False
        for comment in ended:
            spellings = [d.head.spelling for d in comment.definitions]
            self._define([Comment("end", comment.token, names=spellings)])
