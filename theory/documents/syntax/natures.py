"""What a document says that a name is, where that keeps a step from taking it for a number."""

from __future__ import annotations

import re
from dataclasses import dataclass
from enum import StrEnum, auto
from functools import cache

from theory.documents.syntax.brackets import is_enclosed
from theory.documents.syntax.tokens import Tokens, written


class Nature(StrEnum):
    NUMBER = auto()
    VECTOR = auto()
    COMPLEX = auto()  # read as a vector is, so that nothing of the reals is taken to hold of it
    MATRIX = auto()  # or anything else that need not commute
    OBLONG = auto()  # a matrix that need not be square
    SET = auto()


class Lack(StrEnum):
    """What a text may say that a name does not have."""

    INVERSE = auto()
    BOUND = auto()
    CEILING = auto()  # a bound from above
    MASS = auto()  # of 1
    MOMENTS = auto()


class Topic(StrEnum):
    """What a text has spoken of so far, where that settles what some notation means."""

    INNER_PRODUCTS = auto()
    OTHER_NORMS = auto()
    OWN_NORM = auto()  # a meaning for the bare norm, and not the Euclidean one
    OWN_PRODUCT = auto()  # likewise for the inner product
    SILENT_SUMS = auto()
    CONSTRAINTS = auto()
    ENTROPY = auto()
    KRONECKER = auto()
    CONGRUENCES = auto()
    CHANCES = auto()
    OTHER_CHANCES = auto()  # a P that is no probability
    OTHER_DELTAS = auto()
    OTHER_DIVERGENCES = auto()
    OTHER_DUALS = auto()
    OTHER_EIGENVALUES = auto()
    OTHER_ENTROPIES = auto()
    OTHER_MEANS = auto()
    OTHER_ORDERS = auto()
    OTHER_PRODUCTS = auto()
    OTHER_PROJECTIONS = auto()
    OTHER_ROOTS = auto()
    OTHER_SIMPLICES = auto()


_NORMS, _ENTROPIES = r"\\(\||lVert)", r"(\\math\w+\{)?[HI]\}?"
_NOTATION = {  # that each bears on, as a pattern for one token
    Topic.INNER_PRODUCTS: _NORMS,
    Topic.OTHER_NORMS: _NORMS,
    Topic.OWN_NORM: _NORMS,
    Topic.OWN_PRODUCT: r"\\langle",
    Topic.SILENT_SUMS: "_",
    Topic.CONSTRAINTS: r"\\(arg)?(min|max|inf|sup)",
    Topic.ENTROPY: _ENTROPIES,
    Topic.OTHER_ENTROPIES: _ENTROPIES,
    Topic.CHANCES: "P",
    Topic.OTHER_CHANCES: "P",
    Topic.KRONECKER: r"\\delta",
    Topic.OTHER_DELTAS: r"\\delta",
    Topic.OTHER_MEANS: r"(\\\w+\{)?E\}?",
    Topic.OTHER_ROOTS: r"\^",
}


@cache
def topics_bearing_on(mark: str) -> list[Topic]:
    return [topic for topic, notation in _NOTATION.items() if re.fullmatch(notation, mark)]


@dataclass(frozen=True)
class Said:
    """What the text has said of a family of names, of a kind of bracket, or of a topic."""

    nature: Nature | None = None
    is_recent: bool = False  # the nature was given in the step's own section
    has_complex_entries: bool = False  # of a matrix
    is_random: bool = False
    is_fixed: bool = False  # it is said not to be random
    is_function: bool = False  # or a path, or a signed measure, though it has no argument
    gives_numbers: bool = False  # as a loss does, and what has a gradient
    keeps_a_shape: bool = False  # as a polynomial or an activation does, of a matrix
    is_nonlinear: bool = False  # an operator, though it may be written as a factor
    is_searched: bool = False  # anew in each round, though it has no index
    is_convex: bool = False
    is_a_metric: bool = False
    is_spoken_of: bool = False  # of a topic
    singular: tuple[tuple[str, ...], ...] = ()  # products that start with it, such as X'X
    is_unbounded: bool = False
    tends_to_infinity: bool = False  # so it may still have an infimum
    extremum_of: tuple[str, ...] = ()  # its own family and others, if it may name one
    may_be_infinite: bool = False
    is_unnormalised: bool = False
    may_lack_moments: bool = False
    depends_on: tuple[str, ...] = ()  # families
    depends_here_on: tuple[str, ...] = ()  # those that the step's own section has named
    described_by: tuple[str, ...] = ()  # letters, as p is in "q is the demand at price p"
    is_repurposed: bool = False  # an e or π is a name, or a bracket is a function
    is_repurposed_here: bool = False  # in the step's own section


NOTHING_SAID = Said()
MATRIX_NATURES = (Nature.MATRIX, Nature.OBLONG)
ALL_BARS, BARS_HERE = r"|\cdot|", "||"  # keys, as "|f|" is, for bars that are no absolute value

_FIELD = r"\\(?:mathbb|mathbf|boldsymbol)\{([A-Z])\}"
_GROUPS = (
    r"(\\math(rm|sf|frak|cal|bf)\{)?(G ?L|S ?L|S ?O|S ?U|Sym|Mat|Aut|End|Perm)\}?([_(^].*)?"
    r"|(\\math(frak|cal)\{)?[SM]\}?_\{?[nd\d].*|[OU]\(.*|G|\\mathcal\{[BL]\}\(.*"
)


def nature_of_members(members: Tokens) -> Nature | None:
    """Of the members of a set, if it is a well-known one."""
    text = written(members)
    if (field := re.match(_FIELD, text)) is not None:
        script = re.sub(r"[{} ]|_(\{[^{}]*\}|\\?\w+|\+)", "", text[field.end() :])
        if shape := re.fullmatch(r"\^(.+?)\\(?:times|cdot)(.+)", script):
            return Nature.MATRIX if shape[1] == shape[2] else Nature.OBLONG
        if field[1] in "SHM":
            return Nature.VECTOR if script.endswith("-1") else Nature.MATRIX
        is_line = re.fullmatch(r"(\^1|\^(\+|\*|>|\\ge).*|\\setminus.*)?", script) is not None
        if field[1] == "C":
            return Nature.COMPLEX
        return Nature.NUMBER if is_line and field[1] in "NZQR" else Nature.VECTOR
    if shape := re.fullmatch(r"[^^]+\^\{([^{}]+?) ?\\times ?([^{}]+)\}", text):
        return Nature.MATRIX if shape[1] == shape[2] else Nature.OBLONG
    if re.match(r"(\\Re|R|\\math(rm|cal)\{R\}) ?\^\{?[dmnpDN2-9]\}?$", text):
        return Nature.VECTOR
    if is_enclosed(members, "(", "["):
        return Nature.NUMBER
    if re.fullmatch(r"(\[|\(|\\\{)[^^]*(\]|\)|\\\})\^.*|\\mathcal\{H\}", text):
        return Nature.VECTOR
    if is_enclosed(members, r"\{") and re.match(r"\\\{(-|\\pm ?)?\d", text):
        return Nature.NUMBER
    return Nature.MATRIX if re.fullmatch(_GROUPS, text) else None
