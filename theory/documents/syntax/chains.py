"""Chains of relations, and which of them a later row of their display continues."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property
from itertools import pairwise

from theory.documents.syntax import vocabulary as words
from theory.documents.syntax.brackets import outer_tokens, outermost, places_of, split, texts
from theory.documents.syntax.remarks import Sense
from theory.documents.syntax.spelling import by_spelling
from theory.documents.syntax.tokens import Kind, Token, Tokens, written

SIGNS = words.ALL_RELATIONS | {*words.INFERENCES}
_NEAR = 16  # links on each side of a step


class Role(Enum):
    MAIN = auto()
    CONDITION = auto()  # after "for" or "if": a hypothesis of its row
    PREMISE = auto()  # one of a list that an implication starts with
    REASON = auto()  # after "since": not taken on trust
    ASIDE = auto()  # in brackets or the margin, with no word to say which of these it is


class _Cut:
    """A chain's tokens at one time, cut at its signs."""

    def __init__(self, tokens: list[Token]) -> None:
        self.tokens, self.signs = tokens, places_of(tokens, SIGNS)
        self.sign_texts = {tokens[i].text for i in self.signs}

    @cached_property
    def sides(self) -> list[Tokens]:
        return [self.tokens[a + 1 : b] for a, b in pairwise([-1, *self.signs, len(self.tokens)])]

    @cached_property
    def written_sides(self) -> list[str]:
        return list(map(written, self.sides))


@dataclass(eq=False)
class Chain:
    """Expressions with relation signs between them."""

    tokens: list[Token] = field(default_factory=list)
    rows: list[int] = field(default_factory=list)  # of each token
    column: int = 0  # in which it starts
    role: Role = Role.MAIN
    doubt: Token | None = None  # where it may not have been cut rightly
    listed: bool = False  # commas join other expressions to it
    stopped: bool = False  # punctuation ends it
    lead: Sense | None = None  # of the words just before it
    opens_a_clause: bool = False  # they are "for" or "if", rather than "such that" or "with"
    repeats: bool = False  # they are "and for" or "and if", which may give a second case
    is_quantified: bool = False  # they are "for all"
    may_be_condition: bool = False  # though it is taken for a statement
    caveat: str = ""  # why a failure is no finding
    conditions: list[Chain] = field(default_factory=list)
    quantifiers: list[Chain] = field(default_factory=list)  # the "for all" beside it
    may_rest_on: list[Chain] = field(default_factory=list)
    _last_cut: _Cut | None = None

    @property
    def _cut(self) -> _Cut:
        """The tokens may have changed since."""
        if self._last_cut is None or self._last_cut.tokens != self.tokens:
            self._last_cut = _Cut(self.tokens[:])
        return self._last_cut

    @property
    def infers(self) -> bool:
        return not self._cut.sign_texts.isdisjoint(words.INFERENCES)

    @property
    def is_equivalence(self) -> bool:
        return r"\iff" in self._cut.sign_texts

    @property
    def signs(self) -> list[int]:
        return self._cut.signs

    @property
    def sides(self) -> list[Tokens]:
        return self._cut.sides

    @property
    def written_sides(self) -> list[str]:
        return self._cut.written_sides

    def around(self, sign: Token) -> Tokens:
        """Its links near this sign, so that a step costs no more for the length of its chain."""
        signs = self.signs
        if len(signs) <= _NEAR + 1 or self.infers:
            return self.tokens
        own = next(n for n, i in enumerate(signs) if self.tokens[i] is sign)
        start = signs[own - _NEAR - 1] + 1 if own > _NEAR else 0
        return self.tokens[start : next(iter(signs[own + _NEAR + 1 :]), None)]

    @property
    def is_aside(self) -> bool:
        """Whether, after another formula, it would only be a remark on that."""
        return not self.signs or is_range(self.tokens)


@dataclass
class Layout:
    """The dictionaries are by row."""

    chains: list[Chain] = field(default_factory=list)
    labels: dict[int, list[str]] = field(default_factory=dict)
    caveats: dict[int, Token] = field(default_factory=dict)  # words that may qualify a row
    unknown: dict[int, Token] = field(default_factory=dict)  # those that are not understood
    reasons: list[Token] = field(default_factory=list)
    is_system: bool = False  # rows that one brace gathers

    def note(self, row: int, sense: Sense, remark: Token) -> None:
        if sense is Sense.REASON and remark.text not in SIGNS:
            self.reasons.append(remark)
        if sense in (Sense.OR, Sense.WEAKENING, Sense.UNKNOWN):
            self.caveats.setdefault(row, remark)
        if sense is Sense.UNKNOWN:
            self.unknown.setdefault(row, remark)


def _class_of(token: Token) -> str:
    if token.text in SIGNS:
        return "="
    if token.text.isdigit() or token.text in (".", "/", "-", r"\infty", words.NUMERAL_COMMA):
        return "0"
    return "x" if token.kind is Kind.LETTER else {"_": "", ",": ","}.get(token.text, "?")


@by_spelling
def is_range(tokens: Tokens) -> bool:
    """Such as `0 < x < 1`, `x \\in S` or `i = 1, ..., n`."""
    outer = outer_tokens(tokens)
    pattern, side = "".join(map(_class_of, outer)), r"(x(,x)*|0+x?)"
    if re.match(r"x(,x)*=", pattern) and (
        r"\in" in texts(outer) or "=" in pattern[: pattern.rfind(",") + 1]
    ):
        return True
    return re.fullmatch(f"{side}(={side})+", pattern) is not None


def _is_a_name(tokens: Tokens) -> bool:
    is_starred = re.search(r"\^\{?(\*|\\star|\\prime)\}?$", written(tokens)) is not None
    marks = ("'", "^") if is_starred else ("'",)
    outer = (tokens[i] for i in outermost(tokens))
    return "".join(_class_of(token) for token in outer if token.text not in marks) == "x"


def may_share_range(first: Tokens, second: Tokens) -> bool:
    """Whether, as in `a <= x, y <= b`, the names on each side of a comma may have both bounds."""
    a, b = split(first, SIGNS), split(second, SIGNS)
    if len(a) != 2 or len(b) not in ((2, 3) if written(a[0]).isdigit() else (2,)):
        return False
    signs = {first[len(a[0])].text, second[len(b[0])].text}
    names = [*split(a[1], ","), *split(b[0], ",")]
    are_barred = all(texts(x[:1]) == texts(x[-1:]) == ["|"] for x in names)
    are_names = all(_is_a_name(x[1:-1] if are_barred else x) for x in names)
    are_new = len({tuple(texts(part)) for part in (a[0], *names, b[1])}) == len(names) + 2
    return (signs <= {"<", r"\le"} or signs <= {">", r"\ge"}) and are_names and are_new


@dataclass
class _Cell:
    row: int
    is_aligned: bool  # its first chain runs on into it, as at `&=`
    chains: list[Chain]


class Columns:
    """The chains that each column last held."""

    def __init__(self) -> None:
        self._cells: dict[int, _Cell] = {}
        self.aligned: set[Chain] = set()

    def enter(self, chain: Chain, row: int, column: int) -> None:
        """Before the chain gains a token there."""
        cell = self._cells.get(column)
        if cell is None or cell.row < row:
            if cell is not None and chain not in cell.chains:
                above = cell.chains[0]
                self._cells = {k: c for k, c in self._cells.items() if c.chains[0] is not above}
            self._cells[column] = _Cell(row, bool(chain.tokens), [chain])
            if chain.tokens:
                self.aligned.add(chain)
        elif chain not in cell.chains:
            cell.chains.append(chain)

    def aligned_at(self, column: int) -> Chain | None:
        cell = self._cells.get(column)
        return cell.chains[0] if cell and cell.is_aligned else None

    def continued_from(self, column: int) -> list[Chain]:
        """What a row that starts in this column may continue. More than one is a doubt."""
        cells = self._cells
        if not cells:
            return []

        def nearness(k: int) -> tuple[bool, int, bool, int]:
            return k == column and cells[k].is_aligned, cells[k].row, cells[k].is_aligned, k

        cell = cells[max([k for k in cells if k <= column] or [min(cells)], key=nearness)]
        chains = [cell.chains[0], *(chain for chain in cell.chains[1:] if not chain.is_aside)]
        return chains if cell.is_aligned else chains[-1:]
