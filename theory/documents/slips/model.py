"""What is said of a suspect step. Only a `Correction` has positions, so the rest can be cached."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum, auto

from theory.documents.syntax.drafts import Draft
from theory.documents.syntax.tokens import Tokens

Piece = str | range  # new LaTeX, or tokens of the same formula


class Part(Enum):
    SHOW = auto()
    DEFINITION = auto()


@dataclass(frozen=True)
class Edit:
    """The pieces take the place of some tokens of a formula of the narrowed draft."""

    span: range
    pieces: tuple[Piece, ...]
    part: Part = Part.SHOW
    index: int = 0  # of the definition

    def formula(self, draft: Draft) -> Tokens:
        return draft.show if self.part is Part.SHOW else draft.scope.definitions[self.index].body


@dataclass(frozen=True)
class Suspicion:
    evidence: str  # in words
    instance: Mapping[str, str] = field(default_factory=dict)  # at which it fails
    sides: tuple[str, str] | None = None  # their values there
    edit: Edit | None = None
    is_proved: bool = False  # after the edit; or else it is only tested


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
