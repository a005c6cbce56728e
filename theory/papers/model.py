"""A paper: its claims, its notation, and the commentary that no computation supplies."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from functools import cached_property
from typing import Any

from numerics.terms.tree import Term
from theory.claims.claim import Claim, Unread
from theory.documents.model import Step

REPAIRED = "repaired/"  # before a repair's id, where the printed paper beside it has the same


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
    lead: str = "As printed."  # another, where the step tests words and not a printed formula
    part_of: str = ""  # the finding whose error this claim only looks at more closely


@dataclass(frozen=True)
class Note:
    """An editorial point, which no computation shows."""

    place: str
    text: str


@dataclass(frozen=True, eq=False)
class Paper(Mapping[str, Claim]):
    """Maps each id to its claim."""

    title: str
    entries: Sequence[Claim | Step | Unread] = field(repr=False)
    authors: str = ""
    introduction: Sequence[str] = field(default=(), repr=False)
    notation: Mapping[str, str] = field(default_factory=dict, repr=False)  # LaTeX for each name
    remarks: Mapping[str, Remark] = field(default_factory=dict, repr=False)
    main_results: Mapping[str, str] = field(default_factory=dict, repr=False)  # what each says
    headings: Mapping[str, str] = field(default_factory=dict, repr=False)  # by the id they precede
    landmarks: Sequence[str] = field(default=(), repr=False)  # also shown in the graph
    conventions: Sequence[Term] = field(default=(), repr=False)  # hypotheses to print small
    notes: Sequence[Note] = field(default=(), repr=False)
    # Constants, other than m, at which the report works out γ*.
    example: Mapping[str, str] = field(default_factory=dict, repr=False)
    exhibits: Sequence[str] = field(default=(), repr=False)  # the experiments that its report shows
    repair: str = ""  # the built-in paper that its report shows beside it

    @cached_property
    def _claims(self) -> dict[str, Claim]:
        return {entry.id: entry for entry in self.entries if isinstance(entry, Claim)}

    @cached_property
    def _placed(self) -> dict[str, Claim]:
        return {id: claim.among(self.entries) for id, claim in self._claims.items()}

    def __getitem__(self, id: str) -> Claim:
        """Checking it alone brings what it uses."""
        if id not in self._claims and isinstance(id, str):
            if near := get_close_matches(id, self._claims, 1):
                raise KeyError(f"{id}; did you mean {near[0]}?")
        return self._placed[id]

    def __contains__(self, id: object) -> bool:
        return id in self._claims

    def __iter__(self) -> Iterator[str]:
        return iter(self._claims)

    def __len__(self) -> int:
        return len(self._claims)

    def beside(self, repair: "Paper") -> "Paper":
        """Both papers as one, with the claims that they share taken once."""
        printed = {id: _content(claim) for id, claim in self._claims.items()}
        changed = [
            claim for id, claim in repair._claims.items() if printed.get(id) != _content(claim)
        ]
        ids = {claim.id: REPAIRED * (claim.id in self) + claim.id for claim in changed}
        return replace(
            self,
            entries=[*self.entries, *(claim.renamed(ids) for claim in changed)],
            notation={**repair.notation, **self.notation},
            headings={
                **self.headings,
                **{ids[id]: h for id, h in repair.headings.items() if id in ids},
            },
        )


def _content(claim: Claim) -> dict[str, object]:
    """A paper from the cache shares no object with another."""
    return {**vars(claim), "logic": claim.logic, "statement": claim.statement}


def outlined(parts: Mapping[str, Sequence[Claim]]) -> dict[str, Any]:
    """A paper's entries and headings, from the claims under each heading."""
    return {
        "entries": [claim for claims in parts.values() for claim in claims],
        "headings": {claims[0].id: heading for heading, claims in parts.items() if claims},
    }
