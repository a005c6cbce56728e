"""A display as chains of relations, with the conditions and remarks that stand beside them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from theory.latex import vocabulary as words
from theory.latex.brackets import is_enclosed, outermost, partners, texts
from theory.latex.chains import SIGNS, Chain, Columns, Role, is_range
from theory.latex.cleaning import cleaned, prose_of
from theory.latex.tokens import Kind, Token, Tokens, written

_CONTINUING = SIGNS | words.OPERATORS - {"-"}
_CONDITIONS = r"for|if|when(ever)?|provided|where|with|such that|s\.? ?t\.?|subject ?to|given|on|as"
_REASONS = r"since|because|by|using|from|due|cf|see"
_JOINERS = r"and|so|hence|thus|therefore|then|i\.e\.?|that is|while|but"
_OTHERS = r"or|vs\.?|versus|otherwise|else|is|are|has|have|in|w\.\w\S*|a\.[se]\.?|almost|uniformly"
_PLAIN_CONDITION = (
    r"(and )?(for( all| any| every| each)?|if|when(ever)?|provided( that)?|where|with|such that|)"
)
_PUNCTUATION = (",", ";", ".", ":")
_NO_COLUMNS = ("eqnarray", "array", "alignat", "alignedat", "IEEEeqnarray")


@dataclass
class Layout:
    chains: list[Chain] = field(default_factory=list)
    labels: dict[int, list[str]] = field(default_factory=dict)  # by row
    caveats: dict[int, Token] = field(default_factory=dict)  # words that may qualify a row
    is_system: bool = False  # rows that one brace gathers


def inline_formulas(tokens: Tokens) -> Iterator[Tokens | str]:
    """The prose and the formulas in a text, in order."""
    cuts: list[int] = []
    depth = 0  # of braces in the open formula, where a text may hold a formula of its own
    for i, token in enumerate(tokens):
        if token.text in ("$", r"\(", r"\)") and depth <= 0:
            cuts.append(i)
        depth = (depth + (token.text == "{") - (token.text == "}")) * (len(cuts) % 2)
    for n, (a, b) in enumerate(pairwise([-1, *cuts, len(tokens)])):
        yield tokens[a + 1 : b] if n % 2 else prose_of(tokens[a + 1 : b])


def _starts(pattern: str, prose: str) -> bool:
    return re.match(rf"[\s,(\[]*({pattern})(?![A-Za-z-])", prose.lower()) is not None


def _is_tag(tokens: Tokens) -> bool:
    """Whether, set apart, it would be a number that was given by hand, as (3.1) or (ii)."""
    pattern = r"([A-Z]\.?)?\d+(\.\d+)*[a-z]?'?|[a-e]|[ivx]{2,4}|i|\*+"
    is_short = len(tokens) < 11 and is_enclosed(tokens, "(", "[")
    return is_short and re.fullmatch(pattern, written(tokens[1:-1])) is not None


def _flattened(tokens: Tokens) -> list[Token]:
    """Without the environments that only arrange rows."""
    closing, dropped = partners(tokens), set()
    for i, j in closing.items():
        whole = i <= 1 and tokens[i].text in ("array", "cases") and len(tokens) - j <= 2
        if tokens[i].kind is Kind.BEGIN and (tokens[i].text in words.ROW_ENVIRONMENTS or whole):
            dropped |= {i, j, *[0] * (whole and tokens[0].text == r"\{")}
    return [token for i, token in enumerate(tokens) if i not in dropped]


class _Cutter:
    def __init__(self, tokens: Tokens, environment: str) -> None:
        inner = {token.text for token in tokens if token.kind is Kind.BEGIN}
        self.tokens = _flattened(tokens)
        self.is_system = bool(tokens) and tokens[0].text in ("cases", r"\{") and bool(inner)
        self.one_formula = bool({"multline", "multlined"} & {environment, *inner})
        self.has_columns = {environment, *inner}.isdisjoint(_NO_COLUMNS)
        self.outer = list(outermost(self.tokens))
        self.layout, self.chain = Layout(), Chain()
        self.main: Chain | None = None  # which a sign after a remark continues
        self.columns = Columns()
        self.row = self.column = 0
        self.role = Role.MAIN

    def run(self) -> Layout:
        self.layout.is_system = self.is_system
        outer = set(self.outer)
        for i, token in enumerate(self.tokens):
            if token.kind is Kind.LABEL:
                self.layout.labels.setdefault(self.row, []).append(token.text)
            elif i in outer and self._cuts(i, token):
                continue
            elif token.text == "\\\\" and not self._in_environment(i):
                self.row += 1
            elif token.kind is not Kind.GAP and (token.text != "&" or self._in_environment(i)):
                self._add(token)
        self._close()
        return self.layout

    def _in_environment(self, place: int) -> bool:
        kinds = [token.kind for token in self.tokens[:place]]
        return kinds.count(Kind.BEGIN) > kinds.count(Kind.END)

    def _add(self, token: Token) -> None:
        if not self.chain.tokens:
            if token.text in _CONTINUING and self.main is not None and self.role is Role.MAIN:
                self.chain = self.main
            else:
                self.chain.role, self.chain.column = self.role, self.column
                self.layout.chains.append(self.chain)
        if self.chain.role is Role.MAIN:
            self.columns.enter(self.chain, self.row, self.column)
            self.chain.stopped = False
        self.chain.tokens.append(token)
        self.chain.rows.append(self.row)

    def _close(self) -> None:
        if self.chain.tokens and self.chain.role is Role.MAIN:
            self.main = self.chain
        self.chain = Chain()

    def _ahead(self, place: int, *ends: str) -> list[Token]:
        """The outermost tokens after this one, in its row, up to one of the ends."""
        found: list[Token] = []
        for token in (self.tokens[i] for i in self.outer if i > place):
            if token.text in ("\\\\", *ends) or (found and token.kind in ends):
                break
            if token.kind not in (Kind.GAP, Kind.LABEL):
                found.append(token)
        return found

    @property
    def _waits(self) -> bool:
        """Whether what has been read cannot end here."""
        return not self.chain.tokens or self.chain.tokens[-1].text in SIGNS | words.OPERATORS

    def _cuts(self, place: int, token: Token) -> bool:
        """Deal with a token that is no part of a formula, if it is one."""
        if token.text == "\\\\":
            self._new_row(place, token)
        elif token.text == "&" or token.kind is Kind.GAP:
            self.column += token.text == "&"
            self._space(place, token)
        elif token.text in _PUNCTUATION and not self._in_numeral(place):
            self._punctuation(place, token)
        elif token.text in (r"\forall", r"\exists"):
            self._close()
            self.role = Role.CONDITION
            if token.text == r"\exists":
                self.layout.caveats[self.row] = token
        elif token.kind in (Kind.TEXT, Kind.WORD) and self._is_remark(place, token):
            self._remark(token)
        else:
            return False
        return True

    def _in_numeral(self, place: int) -> bool:
        following = self.tokens[place + 1 : place + 2]
        digit = any(
            t.text.isdigit() and t.kind is not Kind.LABEL and not t.spaced for t in following
        )
        repeats = any(re.match(r"\\(bar|dot)\{\d?", t.text) or t.text == r"\bar" for t in following)
        after_digit = texts(self.tokens[place - 1 : place]) in map(list, "0123456789")
        return self.tokens[place].text == "." and (digit or (repeats and after_digit))

    def _punctuation(self, place: int, token: Token) -> None:
        ahead = self._ahead(place, ",", ";", Kind.TEXT)
        for i, (own, following) in enumerate(pairwise([*ahead, token])):
            if own.text == "&" and (i == 0 or following.text not in SIGNS):
                ahead = ahead[:i]
                break
        is_prefix = self.role is Role.CONDITION and self.main is None
        related = any(t.text in SIGNS for t in ahead)
        remark = not ahead or ahead[0].kind is Kind.TEXT or ahead[0].text in (r"\forall", "(")
        if (
            token.text in ",:"
            and self.chain.tokens
            and not remark
            and not (related and self.chain.signs)
        ):
            self.chain.listed = True
            self._add(token)
        else:
            self.chain.stopped = True
            self._close()
            self.role = Role.MAIN if is_prefix and not is_range(ahead) else self.role

    def _space(self, place: int, token: Token) -> None:
        ahead = [t for t in self._ahead(place, ",", Kind.TEXT, Kind.GAP) if t.text != "&"]
        if not ahead:
            return
        first = ahead[0].text
        if token.text == "&" != self.tokens[place + 1].text and first in SIGNS | words.OPERATORS:
            self._resume_column()
        if self._waits or first in _CONTINUING or self.chain.rows[-1] < self.row:
            return  # at a row's start, what it continues is settled already
        if token.kind is Kind.GAP and _is_tag(self.chain.tokens):
            self.chain.doubt = token  # before a bracket, it may be a factor
            if first != "(":
                self.layout.chains.remove(self.chain)
                self.chain = Chain()
            return
        related = self._stands_apart(place, ahead)
        if related and first == "-" and token.kind is Kind.GAP:
            self.chain.doubt = token
        parts = token.text == "&" and self.has_columns and self.column % 2 == 0
        if (related and (self.chain.signs or parts)) or (parts and first != "-"):
            is_prefix = self.role is Role.CONDITION and self.main is None
            self._close()
            self.role = Role.MAIN if is_prefix else self.role

    def _resume_column(self) -> None:
        """A later column of this row goes on with the chain above it."""
        above = self.columns.aligned_at(self.column) if self.column > 1 else None
        is_left_side = self.chain.rows[:1] == [self.row] and not self.chain.signs
        if above is not None and above.rows[-1] < self.row and not is_left_side:
            self._close()
            self.chain, self.role = above, Role.MAIN

    def _stands_apart(self, place: int, ahead: list[Token]) -> bool:
        """Whether what follows a space is a relation, remark or tag of its own."""
        if re.fullmatch(r"[a-z]\.[a-z]\.?", written(ahead)) and self.chain.signs:  # such as a.s.
            self.layout.caveats[self.row] = ahead[0].spelt(written(ahead))
            return True
        if ahead[0].text in ("(", "[") and len(ahead) <= 2 and self.chain.signs:
            start = self.tokens.index(ahead[0], place)
            whole = self.tokens[start : partners(self.tokens).get(start, start) + 1]
            ahead = [whole[1 + i] for i in outermost(whole[1:-1])]
            if len(whole) == 3 or _is_tag(whole) or any(t.kind is Kind.TEXT for t in ahead):
                return True
        return any(token.text in SIGNS for token in ahead)

    def _new_row(self, place: int, token: Token) -> None:
        ahead = self._ahead(place)
        content = [t for t in ahead if t.text != "&"]
        self.row, self.column, self.role = self.row + 1, 0, Role.MAIN
        if not content:
            return
        first = content[0].text
        if self.chain.role is Role.MAIN and self.chain.tokens and self._waits:
            if first == self.chain.tokens[-1].text:  # a sign that is repeated after the break
                self.chain.doubt = token if first == "-" else self.chain.doubt
                self.chain.tokens.pop(), self.chain.rows.pop()
            return
        self._close()
        if not (above := self.columns.continued_from(ahead.index(content[0]))):
            return
        self.chain = above[-1]
        if first not in _CONTINUING:
            related = any(t.text in SIGNS for t in content)
            if not self.chain.stopped:
                self._maybe_continued(token, ahead, content)
            elif related or first != "-" or ahead[0].text != "&":
                self._close()
        if len(above) > 1 and (self.chain.tokens or above[-1].doubt):
            for chain in above:
                chain.doubt = token

    def _maybe_continued(self, token: Token, ahead: list[Token], content: list[Token]) -> None:
        """A row that starts with an operand or a minus, after one that could have ended."""
        related = any(t.text in SIGNS for t in content)
        indented, minus = ahead[0].text == "&", content[0].text == "-"
        if self.one_formula and not (related and self.chain.signs and not minus):
            return
        is_aligned = self.columns.aligned_at(ahead.index(content[0])) is self.chain
        if minus and (is_aligned or not (related and self.chain.signs)):
            return
        earlier, start = self.chain, self.tokens.index(content[0])
        self._close()
        if minus and self.tokens[start - 1].kind is Kind.GAP:
            earlier.doubt = self.chain.doubt = token
        if (
            content[0].text == r"\dots"
            or content[0].kind is Kind.TEXT
            or texts(earlier.tokens) == [r"\dots"]
        ):
            return
        if not earlier.signs:
            self.chain.doubt = token
        elif not related and (indented or self.tokens[start - 1].kind is Kind.GAP):
            following = [
                t for t in self.tokens[self.tokens.index(content[-1]) :] if t.text in SIGNS
            ]
            earlier.doubt = None if following and not indented else token

    def _is_remark(self, place: int, token: Token) -> bool:
        prose = token.text.partition("{")[2][:-1]
        if (
            _starts("|".join((_CONDITIONS, _REASONS, _JOINERS, _OTHERS)), prose)
            or prose.strip()[:1] in "(["
        ):
            return token.kind is Kind.TEXT or len(prose) > 2 or prose in ("if", "or")
        if token.kind is Kind.WORD:
            return False
        before = self.tokens[place - 1] if place else token
        following = texts(self.tokens[place + 1 : place + 3])
        operand = any(
            text in SIGNS | words.OPERATORS | {"_", "^", "("}
            for text in following[: 1 + ("&" in following[:1])]
        )
        if self._waits:
            return not self.chain.tokens and not operand
        is_apart = (
            before.kind is Kind.GAP
            or before.text == "&"
            or prose[:1] == " "
            or " " in prose.strip()
        )
        return is_apart and not (operand and following[0] in ("_", "^"))

    def _remark(self, token: Token) -> None:
        self._close()
        parts = (
            list(inline_formulas(token.inner))
            if token.inner
            else [token.text.partition("{")[2][:-1]]
        )
        prose = str(parts[0]).strip().lower()
        if _starts(_CONDITIONS, prose) or _starts(f"and ({_CONDITIONS})", prose):
            self.role = Role.CONDITION
        elif _starts(_REASONS, prose) or prose[:1] in ("(", "[") or r"(a remark)" in token.text:
            self.role = Role.REASON
        elif not _starts("and", prose):
            self.role = Role.MAIN
        said = [part.strip(" ,.()").lower() for part in parts if isinstance(part, str)]
        if self.role is not Role.REASON and not all(
            re.fullmatch(f"{_PLAIN_CONDITION}|{_JOINERS}", s) for s in said
        ):
            self.layout.caveats[self.row] = token
            self.role = Role.REASON if self.role is Role.CONDITION else self.role
        for formula in (part for part in parts if not isinstance(part, str)):
            for chain in layout_of(formula).chains:
                chain.role = Role.REASON if self.role is Role.MAIN else self.role
                chain.rows = [self.row] * len(chain.tokens)
                self.layout.chains.append(chain)


def layout_of(tokens: Tokens, environment: str = "") -> Layout:
    cutter = _Cutter(cleaned(tokens), environment)
    layout, aligned = cutter.run(), cutter.columns.aligned
    main = None  # the last chain that says more than a range
    for chain in layout.chains:
        if chain.role is Role.MAIN and main is not None and chain.rows[0] in main.rows:
            if is_enclosed(chain.tokens, "(", "[") and len(chain.tokens) > 2:
                chain.tokens, chain.rows = chain.tokens[1:-1], chain.rows[1:-1]
                chain.role = Role.ASIDE
            if chain not in aligned and chain.column > 1 and main in aligned:
                chain.role = Role.ASIDE
            if is_range(chain.tokens) and (chain not in aligned or chain.rows[0] == chain.rows[-1]):
                chain.role = Role.CONDITION
        if chain.role is Role.MAIN and chain.signs and (chain in aligned or not chain.is_aside):
            main = chain
    return layout
