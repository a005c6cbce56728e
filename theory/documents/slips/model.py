"""What is said of a suspect step. Only a `Correction` has positions, so the rest can be cached."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum, auto

from theory.documents.syntax.drafts import Draft
from theory.documents.syntax.tokens import BLANK, Source, Token, Tokens, tokenize

Piece = str | range  # new LaTeX, or tokens of the same formula


class Part(Enum):
    SHOW = auto()
    DEFINITION = auto()


@dataclass(frozen=True)
class Formula:
    """One of a narrowed draft."""

    part: Part = Part.SHOW
    index: int = 0  # of the definition

    def tokens(self, draft: Draft) -> Tokens:
        return draft.show if self.part is Part.SHOW else draft.scope.definitions[self.index].body


@dataclass(frozen=True)
class Edit:
    """The pieces take the place of some tokens."""

    span: range
    pieces: tuple[Piece, ...]
    formula: Formula = Formula()

    def applied_to(self, tokens: Tokens) -> list[Token]:
        anchor, new = tokens[self.span.start], list[Token]()
        for piece in self.pieces:
            if isinstance(piece, range):
                new += (tokens[i]._replace() for i in piece)
            else:
                typed = (t for t in tokenize(Source("", piece)) if t.kind not in BLANK)
                new += (Token(t.text, t.kind, *anchor[2:5]) for t in typed)
        return [*tokens[: self.span.start], *new, *tokens[self.span.stop :]]


@dataclass(frozen=True)
class Suspicion:
    evidence: str  # in words
    instance: Mapping[str, str] = field(default_factory=dict)  # at which it fails
    sides: tuple[str, str] | None = None  # their values there
    edit: Edit | None = None
    is_proved: bool = False  # after the edit; or else it is only tested
    side: int | None = None  # of the relation, which is blamed: 0 for the left


@dataclass(frozen=True)
class Correction:
    """`old` stands at this line and column of the file, and `new` takes its place."""

    file: str
    line: int
    column: int
    old: str
    new: str
    proved: bool
    before: tuple[str, ...] = field(default=(), compare=False, repr=False)  # the lines, as shown
    after: tuple[str, ...] = field(default=(), compare=False, repr=False)
