"""A paper: its claims, its notation, and the commentary that no computation supplies."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from theory.claims import Claim, Unread


@dataclass(frozen=True)
class Remark:
    """Prose about one claim, shown if the checker makes a finding of it.

    In a paper's prose, text between backticks is a formula in the plain syntax, and text between
    square brackets is a claim's id.
    """

    headline: str
    cause: str
    effect: str
    may_be_conversion: bool = False


@dataclass(frozen=True)
class Note:
    """An editorial point, which no computation shows."""

    place: str
    text: str


@dataclass(frozen=True, eq=False)
class Paper(Mapping[str, Claim]):
    """Maps each id to its claim."""

    title: str
    entries: Sequence[Claim | Unread] = field(repr=False)
    authors: str = ""
    introduction: Sequence[str] = field(default=(), repr=False)
    notation: Mapping[str, str] = field(default_factory=dict, repr=False)  # LaTeX for each name
    remarks: Mapping[str, Remark] = field(default_factory=dict, repr=False)
    main_results: Mapping[str, str] = field(default_factory=dict, repr=False)  # what each says
    headings: Mapping[str, str] = field(default_factory=dict, repr=False)  # by the id they precede
    notes: Sequence[Note] = field(default=(), repr=False)
    # Constants, other than m, at which the report works out γ*.
    example: Mapping[str, str] = field(default_factory=dict, repr=False)

    @property
    def _claims(self) -> dict[str, Claim]:
        return {entry.id: entry for entry in self.entries if isinstance(entry, Claim)}

    def __getitem__(self, id: str) -> Claim:
        return self._claims[id]

    def __iter__(self) -> Iterator[str]:
        return iter(self._claims)

    def __len__(self) -> int:
        return len(self._claims)
