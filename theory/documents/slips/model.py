"""What is said of a suspect step. Only a `Correction` has positions, so the rest can be cached."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Self

from theory.documents.syntax.definitions import Definition
from theory.documents.syntax.drafts import Draft
from theory.documents.syntax.tokens import BLANK, Kind, Source, Token, Tokens, tokenize, written

Piece = str | range  # new LaTeX, or tokens of the same formula


@dataclass(frozen=True)
class EditedFormula:
    """The step itself, or the definition that is written so."""

    definition: tuple[str, str] | None = None

    @classmethod
    def of(cls, definition: Definition) -> Self:
        return cls((definition.subject.latex, written(definition.body)))

    @property
    def is_the_step(self) -> bool:
        return self.definition is None

    def definition_in(self, draft: Draft) -> Definition:
        read = (fact.definition for fact in draft.facts if fact.definition is not None)
        return next(d for d in (*read, *draft.scope.definitions[::-1]) if self.of(d) == self)

    def tokens(self, draft: Draft) -> Tokens:
        return draft.show if self.is_the_step else self.definition_in(draft).body


@dataclass(frozen=True)
class Edit:
    """The pieces take the place of some tokens."""

    span: range
    pieces: tuple[Piece, ...]
    formula: EditedFormula = EditedFormula()

    def applied_to(self, tokens: Tokens) -> list[Token]:
        anchor, new = tokens[self.span.start], list[Token]()
        for piece in self.pieces:
            if isinstance(piece, range):
                new += (tokens[i]._replace() for i in piece)
            else:
                typed = (t for t in tokenize(Source("", piece)) if t.kind not in BLANK)
                kinds = ((t, Kind.LETTER if t.kind is Kind.LETTERS else t.kind) for t in typed)
                new += (Token(t.text, kind, *anchor[2:5]) for t, kind in kinds)
        return [*tokens[: self.span.start], *new, *tokens[self.span.stop :]]


@dataclass(frozen=True)
class Suspicion:
    evidence: str  # in words
    instance: Mapping[str, str] = field(default_factory=dict)  # at which it fails
    sides: tuple[str, str] | None = None  # their values there
    edit: Edit | None = None
    is_proved: bool = False  # after the edit; or else it is only tested
    facts: tuple[int, ...] = ()  # the places in the draft of those that the evidence takes
    side: int | None = None  # of the relation, which is blamed: 0 for the left
    is_of_the_inside: bool = False  # the sides are those under an operator that both have
    is_whole: bool = True  # the edit makes the step hold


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
    is_whole: bool = field(default=True, compare=False, repr=False)  # it makes the step hold

    @property
    def outcome(self) -> str:
        return "proved" if self.proved else "tested" if self.is_whole else "not checked"
