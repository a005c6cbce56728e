"""One pass over a document, for its displays and all that surrounds each."""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field

from numerics.errors import InputError
from theory.documents.comments import FOR_THE_NEXT_DISPLAY, Comment, read_comment
from theory.latex import vocabulary as words
from theory.latex.chains import Chain
from theory.latex.cleaning import cleaned, prose_of
from theory.latex.definitions import definition
from theory.latex.expansion import Expander
from theory.latex.rows import Layout, layout_of
from theory.latex.tokens import Kind, Token, Tokens, Unreadable, written

DISPLAYS = "equation align gather multline eqnarray flalign alignat displaymath dmath IEEEeqnarray"
_LEVELS = {
    f"\\{name}": level
    for level, name in enumerate(
        "part chapter section subsection subsubsection paragraph subparagraph".split()
    )
}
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
_UNPRINTED = ("tikzpicture", "pgfpicture", "axis")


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


class Scanner:
    def __init__(self, expander: Expander, tokens: Tokens) -> None:
        self.expander, self.tokens = expander, expander.expand(tokens)
        self.displays: list[Display] = []
        self.inline: list[Tokens] = []
        self.faults: list[Token] = []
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

    def run(self) -> None:
        for token in self.tokens:
            if token.kind is Kind.END and token.text == "document":
                break
            self._visit(token)
        for comment in self._pending:
            raise InputError(f"{comment.token.place}: no display follows this comment")

    def _visit(self, token: Token) -> None:
        text, kind = token.text, token.kind
        if kind is Kind.COMMENT:
            self._comment(token)
        elif kind is Kind.FAULT:
            self.faults += [token] * bool(re.search("file|project|limit", text))
        elif kind is Kind.BEGIN:
            self._begin(token)
        elif kind is Kind.END:
            self._end(text)
        elif text == "$":
            self._dollar(token)
        elif kind is Kind.COMMAND:
            self._command(token)
        elif kind is Kind.PARAGRAPH:
            self._trailing = None
            self._supposed.clear()
        else:
            self._prose.append(token)
            if self._trailing is not None and text in ("enough", "large", "small"):
                if vague := _VAGUE.search(self._rest_of_sentence()):
                    self._trailing.qualifier = vague[0]

    def _command(self, token: Token) -> None:
        text = token.text
        if text == r"\[":
            self._display(token, "", r"\]")
        elif text == r"\(":
            self._formula(list(self._until(r"\)", inline=True)))
        elif text in _LEVELS:
            self._start_section(_LEVELS[text], self._argument())
        elif text in (r"\label", r"\uses", *words.REFERENCES):
            labels = [label.strip() for label in written(self._argument()).split(",")]
            frame = self.frames[-1]
            {r"\label": frame.labels, r"\uses": frame.uses}.get(text, self._references).extend(
                labels
            )

    def _argument(self) -> list[Token]:
        for token in self.tokens:
            if token.text == "{":
                return list(self._until("}"))
            if token.text == "[":
                list(self._until("]"))
            elif token.text != "*" and token.kind is not Kind.SPACE:
                self._visit(token)
                break
        return []

    def _until(self, closing: str, *, inline: bool = False) -> Iterator[Token]:
        """A formula cannot run past its paragraph, which bounds the harm of an unclosed one."""
        depth, last = 0, None
        for token in self.tokens:
            if (
                depth <= 0
                and token.text == closing
                and (token.kind is Kind.END) == closing[0].isalpha()
            ):
                return
            if token.kind is Kind.END and token.text == "document":
                break
            if (
                token.kind is Kind.PARAGRAPH
                and not closing[0].isalpha()
                and (inline or closing != "}")
            ):
                if inline or token.source.path is None or token.source.path.suffix != ".md":
                    break
            if token.kind is Kind.COMMENT:
                self._comment(token)
            depth += (token.text == "{") - (token.text == "}")
            if depth > 0 and token.text == closing and closing not in ("$", "}", "]", r"\)"):
                return
            yield (last := token)
        if not inline and last is not None:
            yield last.spelt(f"{closing} is missing", Kind.FAULT)

    def _comment(self, token: Token) -> None:
        def expand(tokens: Tokens) -> Tokens:
            apart = Expander()
            apart.macros = self.expander.macros.new_child()
            return list(apart.expand(tokens))

        try:
            comment = read_comment(token, expand)
        except Unreadable as error:
            raise InputError(f"{error.token.place}: {error}") from None
        if comment is not None and comment.word in FOR_THE_NEXT_DISPLAY:
            self._pending.append(comment)
        elif comment is not None:
            self.frames[-1].comments.append(comment)
            self._in_scope = None

    def _start_section(self, level: int, title: Tokens) -> None:
        if level >= _LEVELS[r"\paragraph"] and not (title and title[0].source.name.endswith(".md")):
            return
        while (own := self.frames[-1].level) is not None and own >= level:
            self.frames.pop()
        self.frames.append(Frame("section", level))
        self._heading, self._section = prose_of(title).replace("$", "").strip(), self._section + 1
        self._in_scope, self._trailing, self._prose, self._references = None, None, [], []
        self._nearby.clear()
        self._supposed.clear()

    def _begin(self, token: Token) -> None:
        name = token.text
        if len(self.frames) > DEEPEST_ENVIRONMENT:
            raise InputError(
                f"{token.place}: environments nest more than {DEEPEST_ENVIRONMENT} deep, the limit"
            )
        if name.rstrip("*") in DISPLAYS.split():
            self._display(token, name.rstrip("*"), name)
        elif name in _UNPRINTED:
            list(self._until(name))
        elif name == "document":
            self.frames.append(Frame("section", len(_LEVELS)))
            self._prose = []
        else:
            self.frames.append(Frame(name, proves=self._closed if name == "proof" else None))

    def _end(self, name: str) -> None:
        for depth in reversed(range(len(self.frames))):
            if self.frames[depth].name == name and self.frames[depth].level is None:
                self._closed, self._trailing = self.frames[depth], None
                if self._closed.proves is not None:
                    self._closed.proves.uses += self._closed.uses
                if any(frame.comments for frame in self.frames[depth:]):
                    self._in_scope = None
                del self.frames[depth:]
                return

    def _dollar(self, token: Token) -> None:
        formula = list(self._until("$", inline=True))
        if formula:
            self._formula(formula)
        else:
            self._display(token, "", "$")

    def _formula(self, tokens: Tokens) -> None:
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

    def _display(self, opening: Token, environment: str, closing: str) -> None:
        if len(self.displays) >= MOST_DISPLAYS:
            raise InputError(f"{opening.place}: there are over {MOST_DISPLAYS} displays, the limit")
        self.frames.append(Frame("display"))
        if environment in ("alignat", "IEEEeqnarray"):
            self._argument()
        tokens = list(self._until(closing))
        if closing == "$":
            next(self.tokens, None)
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
