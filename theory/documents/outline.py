"""A document's displays, each with the structure, comments and prose that surround it."""

from __future__ import annotations

import re
from collections import deque
from contextlib import suppress
from dataclasses import dataclass, field

from numerics.errors import InputError
from theory.documents.comments import FOR_THE_NEXT_DISPLAY, Comment
from theory.latex import vocabulary as words
from theory.latex.chains import Chain
from theory.latex.cleaning import cleaned, prose_of
from theory.latex.definitions import definition
from theory.latex.rows import Layout, layout_of
from theory.latex.tokens import Kind, Token, Tokens, Unreadable, written

_BODY = 7  # the level of the text before the first heading, which any heading ends
LONGEST_DISPLAY = 20_000  # tokens
MOST_SIGNS = 500  # in a display
MOST_DISPLAYS = 20_000
DEEPEST_ENVIRONMENT = 255  # as in TeX
_NEARBY = 40  # inline formulas
_CLOSED = re.compile("preamble|proof|^ex|example|remark|problem|solution|figure")
_SUPPOSED = 6
_CONDITION = re.compile(
    r"\b(if|when|whenever|for|let|where|provided|case|suppos\w+|assum\w+|as long as|such that)\b"
    r"( \w+){0,3}( X,?( and)?)* X$",
    re.IGNORECASE,
)
_VAGUE = re.compile(r"(?:large|small) enough|sufficiently (?:large|small)")


@dataclass
class Frame:
    """A section or an environment, to whose end its comments hold."""

    name: str
    level: int | None = None  # of a section
    comments: list[Comment] = field(default_factory=list)
    labels: list[str] = field(default_factory=list)
    uses: list[str] = field(default_factory=list)
    proves: Frame | None = None


@dataclass
class Display:
    opening: Token
    layout: Layout
    comments: tuple[Comment, ...]  # those in scope
    own: list[Comment]  # those for this display alone
    frames: list[Frame]
    heading: str
    lead: str  # the sentence that introduces it
    nearby: list[Tokens]  # inline formulas, the nearest first
    references: list[str]
    section: int
    supposed: list[Tokens]  # the inline formulas that its paragraph makes conditions
    qualifier: str = ""  # words such as "large enough"


def _excess(formula: Tokens) -> str:
    if len(formula) > LONGEST_DISPLAY:
        return f"more than {LONGEST_DISPLAY} tokens"
    signs = sum(words.SPELLINGS.get(t.text, t.text) in words.ALL_RELATIONS for t in formula)
    return f"more than {MOST_SIGNS} relations" * (signs > MOST_SIGNS)


class Outline:
    """A scanner tells it each thing that the reader of the document sees, in order."""

    def __init__(self) -> None:
        self.displays: list[Display] = []
        self.inline: list[Tokens] = []
        self.faults: list[Token] = []  # each is reported as unread
        self.lost_inputs: list[Token] = []  # likewise, and each makes the run an error
        self.frames = [Frame("preamble")]
        self._pending: list[Comment] = []
        self._prose: list[Token] = []
        self._nearby: deque[Tokens] = deque(maxlen=_NEARBY)
        self._supposed: deque[Tokens] = deque(maxlen=_SUPPOSED)
        self._references: list[str] = []
        self._trailing: Display | None = None  # whose sentence may not have ended
        self._closed: Frame | None = None
        self._heading, self._section = "", 0
        self._in_scope: tuple[Comment, ...] | None = None

    def finish(self) -> None:
        for comment in self._pending:
            raise InputError(f"{comment.token.place}: no display follows this comment")

    def word(self, token: Token) -> None:
        """Letters, a space or a mark of the prose."""
        self._prose.append(token)
        if self._trailing is not None and token.text in ("enough", "large", "small"):
            if vague := _VAGUE.search(self._rest_of_sentence()):
                self._trailing.qualifier = vague[0]

    def paragraph(self) -> None:
        self._trailing = None
        self._supposed.clear()

    def item(self) -> None:
        """Of a list."""

    def label(self, command: str, labels: list[str]) -> None:
        """The command is \\label, \\uses or a reference."""
        frame = self.frames[-1]
        {r"\label": frame.labels, r"\uses": frame.uses}.get(command, self._references).extend(
            labels
        )

    def comment(self, comment: Comment) -> None:
        if comment.word in FOR_THE_NEXT_DISPLAY:
            self._pending.append(comment)
        else:
            self.frames[-1].comments.append(comment)
            self._in_scope = None

    def section(self, level: int, title: Tokens) -> None:
        """A part is at level 0, and a subparagraph at 6."""
        while (own := self.frames[-1].level) is not None and own >= level:
            self.frames.pop()
        self.frames.append(Frame("section", level))
        self._heading, self._section = prose_of(title).replace("$", "").strip(), self._section + 1
        self._in_scope, self._trailing, self._prose, self._references = None, None, [], []
        self._nearby.clear()
        self._supposed.clear()

    def begin_body(self) -> None:
        self.frames.append(Frame("section", _BODY))
        self._prose = []

    def begin(self, token: Token) -> None:
        """An environment that is no display. The token's text is its name."""
        name = token.text
        if len(self.frames) > DEEPEST_ENVIRONMENT:
            raise InputError(
                f"{token.place}: environments nest more than {DEEPEST_ENVIRONMENT} deep, the limit"
            )
        self.frames.append(Frame(name, proves=self._closed if name == "proof" else None))

    def end(self, name: str) -> None:
        for depth in reversed(range(len(self.frames))):
            if self.frames[depth].name == name and self.frames[depth].level is None:
                self._closed, self._trailing = self.frames[depth], None
                if self._closed.proves is not None:
                    self._closed.proves.uses += self._closed.uses
                if any(frame.comments for frame in self.frames[depth:]):
                    self._in_scope = None
                del self.frames[depth:]
                return

    def formula(self, tokens: Tokens) -> None:
        """An inline one."""
        formula = [] if _excess(tokens) else cleaned(tokens)
        self.inline.append(formula)
        self._prose += [tokens[0].spelt("X", Kind.LETTERS)] if tokens else []
        if any(token.text in words.ALL_RELATIONS for token in formula):
            self._nearby.appendleft(formula)
            if _CONDITION.search(prose_of(self._prose[-24:])):
                self._supposed.append(formula)
                if self._trailing is not None and self._rest_of_sentence():
                    self._trailing.supposed.append(formula)
            if self._trailing is not None and len(self._trailing.nearby) < 2 * _NEARBY:
                self._trailing.nearby.insert(0, formula)
            self._define(Chain(list(formula)))

    def _rest_of_sentence(self) -> str:
        """The words since the last display, while they are still in its sentence."""
        prose = prose_of(self._prose) if len(self._prose) < 60 else ""
        return "" if re.match(r"\s*[A-WYZ]|.*[.!?]", prose) else prose

    def begin_display(self, opening: Token) -> None:
        """The comments from here on are the display's own."""
        if len(self.displays) >= MOST_DISPLAYS:
            raise InputError(f"{opening.place}: there are over {MOST_DISPLAYS} displays, the limit")
        self.frames.append(Frame("display"))

    def end_display(self, opening: Token, tokens: Tokens, environment: str) -> None:
        """The environment has no star, and is empty for \\[ and $$."""
        if excess := _excess(tokens):
            self.faults.append(opening.spelt(f"the display has {excess}, the limit", Kind.FAULT))
            tokens = []
        frame = self.frames[-1]
        if self._in_scope is None:
            self._in_scope = tuple(comment for frame in self.frames for comment in frame.comments)
        layout = layout_of(tokens, environment)
        for chain in (chain for chain in layout.chains if not chain.signs):
            # A fault may have swallowed a relation.
            self.faults += [token for token in chain.tokens if token.kind is Kind.FAULT][:1]
        cited = re.findall(r"\\(?:eq|c|C|auto)?ref ?\{([^}]*)\}", written(tokens))
        references = [
            *self._references,
            *(label.strip() for group in cited for label in group.split(",")),
        ]
        lead = re.split(r"[.!?]\s", prose_of(self._prose[-120:]))[-1]
        frames = [frame for frame in self.frames if frame.level is None]
        self._trailing = Display(
            opening,
            layout,
            self._in_scope,
            self._pending,
            frames,
            self._heading,
            lead,
            list(self._nearby),
            references,
            self._section,
            list(self._supposed),
            "".join(_VAGUE.findall(lead)[:1]),
        )
        self.displays.append(self._trailing)
        self.frames.pop()
        self._in_scope = None if frame.comments else self._in_scope
        if all(comment.word != "skip" for comment in self._pending):
            for chain in layout.chains:
                self._define(chain)
        self._pending, self._prose, self._references = [], [], []

    def _define(self, chain: Chain) -> None:
        """A := holds to the end of its proof, example or section."""
        signs, sides = [chain.tokens[i] for i in chain.signs], chain.sides
        for sign, left, right in zip(signs, sides, sides[1:], strict=False):
            if sign.text not in words.DEFINING or chain.doubt:
                continue
            subject, body = (left, right) if sign.text == ":=" else (right, left)
            with suppress(Unreadable):
                new = definition(subject, sign, body, declared=False)
                comment = Comment("let", sign, definitions=[new])
                frames = (
                    f
                    for f in reversed(self.frames)
                    if f.level is not None or _CLOSED.search(f.name.lower())
                )
                next(frames).comments.append(comment)
                self._in_scope = None
