"""An edit of a step's tokens, with the same edit of its claim."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto

from numerics.terms.tree import Term
from theory.documents.slips.model import Edit, Piece
from theory.documents.slips.positions import is_a_bare_argument
from theory.documents.slips.sites import Site
from theory.search.corrections.rewriting import rewritten

Rewrite = Callable[[Term], Term]


class Slip(Enum):
    """The likelier ones come first."""

    SIGN = auto()
    NUMERAL = auto()
    POWER = auto()
    OFF_BY_ONE = auto()
    DIRECTION = auto()
    BRACKET = auto()
    FACTOR_TWO = auto()
    UPSIDE_DOWN = auto()
    LOST_PLUS = auto()
    DOUBLED_FUNCTION = auto()
    INDEX = auto()
    TRANSPOSE = auto()
    INVERSE = auto()
    ORDER = auto()
    LETTER = auto()
    FUNCTION = auto()
    LOST_FACTOR = auto()
    STRAY_FACTOR = auto()
    LOST_TERM = auto()
    STRAY_TERM = auto()
    LOST_CONSTANT = auto()

    @property
    def is_weak(self) -> bool:
        """Such an edit more often undoes a substitution, or a fact, that the author has used."""
        return self.value >= Slip.ORDER.value


@dataclass(frozen=True)
class Change:
    slip: Slip
    edit: Edit
    rewrites: tuple[tuple[Site, Rewrite], ...]
    other: Site | None = None  # what it copies

    @property
    def site(self) -> Site:
        return self.rewrites[0][0]

    def applied_to(self, show: Term) -> Term:
        for site, rewrite in self.rewrites:
            for path in site.paths:
                show = rewritten(show, path, rewrite)
        return show


def change_at(
    slip: Slip, site: Site, rewrite: Rewrite, *pieces: Piece, other: Site | None = None
) -> Change:
    """The pieces take the place of the whole site."""
    is_long = len(pieces) > 1 or len(pieces[0]) > 1 if pieces else False
    if is_long and is_a_bare_argument(site):
        pieces = ("{", *pieces, "}")
    return Change(slip, Edit(site.span, pieces, site.formula), ((site, rewrite),), other)
