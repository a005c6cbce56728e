"""A display as chains of relations, with the conditions and remarks that stand beside them."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise

from theory.documents.syntax import vocabulary as words
from theory.documents.syntax.brackets import outermost, partners, texts
from theory.documents.syntax.chains import (
    SIGNS,
    Chain,
    Columns,
    Layout,
    Role,
    is_range,
    may_share_range,
)
from theory.documents.syntax.cleaning import cleaned
from theory.documents.syntax.remarks import (
    Sense,
    is_tag,
    is_whole,
    opens_a_remark,
    parts_of,
    sense_of_text,
    words_in,
)
from theory.documents.syntax.roles import assign_roles
from theory.documents.syntax.tokens import Kind, Token, Tokens, written

_CONTINUING = SIGNS | words.OPERATORS - {"-"}
_PUNCTUATION = (",", ";", ".", ":")
_WORDS = (Kind.TEXT, Kind.WORD)
_NO_FACTORS = (*_PUNCTUATION, r"\forall", r"\exists", r"\dots")
_NO_COLUMNS = ("eqnarray", "array", "alignat", "alignedat", "IEEEeqnarray")


def _is_a_symbol(token: Token) -> bool:
    return token.kind in (Kind.LETTER, Kind.WORD) or token.text.isdigit()


def _flattened(tokens: Tokens) -> list[Token]:
    """Without the environments that only arrange rows."""
    closing, dropped = partners(tokens), set()
    for i, j in closing.items():
        is_first = i == 0 or (i == 1 and not _is_a_symbol(tokens[0]))  # each row goes on from one
        whole = is_first and tokens[i].text in ("array", "cases") and len(tokens) - j <= 2
        if tokens[i].kind is Kind.BEGIN and (tokens[i].text in words.ROW_ENVIRONMENTS or whole):
            dropped |= {i, j}
            if whole and tokens[0].text == r"\{":
                dropped.add(0)
    return [token for i, token in enumerate(tokens) if i not in dropped]


def _may_be_listed(ahead: Tokens) -> bool:
    """Whether, after "for all x,", it may start with one more variable."""
    rest = [token for token in ahead[1:] if token.text not in ("_", "'")]
    is_apart = bool(rest) and rest[0].spaced and rest[0].text not in SIGNS | words.OPERATORS
    return is_range(ahead) or is_apart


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
        self.lead: tuple[Sense, str] | None = None  # the words since the last chain

    def run(self) -> Layout:
        self.layout.is_system = self.is_system
        outer = set(self.outer)
        for i, token in enumerate(self.tokens):
            if token.kind is Kind.LABEL:
                self.layout.labels.setdefault(self.row, []).append(token.text)
            elif i in outer and self._cuts(i, token):
                continue
            elif token.text == "\\\\" and not self._in_environment[i]:
                self.row += 1
            elif token.kind is not Kind.GAP and (token.text != "&" or self._in_environment[i]):
                self._add(token)
        self._close()
        return self.layout

    @cached_property
    def _in_environment(self) -> list[bool]:
        """For each place. A \\substack counts as one."""
        found, depth, stacked_until = [], 0, 0
        for i, token in enumerate(self.tokens):
            found.append(depth > 0 or i < stacked_until)
            depth += (token.kind is Kind.BEGIN) - (token.kind is Kind.END)
            if token.text == r"\substack":
                stacked_until = max(stacked_until, self._partners.get(i + 1, 0))
        return found

    @cached_property
    def _partners(self) -> dict[int, int]:
        return partners(self.tokens)

    def _outer_after(self, place: int) -> Iterator[int]:
        return (self.outer[k] for k in range(bisect_right(self.outer, place), len(self.outer)))

    def _add(self, token: Token) -> None:
        if not self.chain.tokens:
            if token.text in _CONTINUING and self.main is not None and self.role is Role.MAIN:
                self.chain, self.lead = self.main, None
            else:
                self.chain.column = self.column
                self._enter(self.chain, self.role)
        if self.chain.role is Role.MAIN:
            self.columns.enter(self.chain, self.row, self.column)
            self.chain.stopped = False
        self.chain.tokens.append(token)
        self.chain.rows.append(self.row)

    def _enter(self, chain: Chain, role: Role) -> None:
        chain.role, (chain.lead, said) = role, self.lead or (None, "")
        chain.opens_a_clause = re.search(r"\b(for|if|when|whenever|provided)\b", said) is not None
        chain.repeats = chain.opens_a_clause and re.search(r"\band\b", said) is not None
        chain.is_quantified = re.search(r"for (all|any|every|each)", said) is not None
        self.layout.chains.append(chain)
        self.lead = None

    def _close(self) -> None:
        if self.chain.tokens and self.chain.role is Role.MAIN:
            self.main = self.chain
        self.chain = Chain()

    def _ahead(self, place: int, *ends: str) -> list[Token]:
        """The outermost tokens after this one, in its row, up to one of the ends."""
        found: list[Token] = []
        for token in (self.tokens[i] for i in self._outer_after(place)):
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
            self.role, self.lead = Role.CONDITION, (Sense.CONDITION, "for all")
            if token.text == r"\exists":
                self.layout.note(self.row, Sense.WEAKENING, token)
        elif token.kind in _WORDS and self._is_remark(place, token):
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
        after_digit = place > 0 and self.tokens[place - 1].text in tuple("0123456789")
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
        is_quantifier = is_prefix and self.chain.is_quantified and not _may_be_listed(ahead)
        is_cut = related and bool(self.chain.signs or is_quantifier) and not self._binds(place)
        if token.text in ",:" and self.chain.tokens and not remark and not is_cut:
            self.chain.listed = True
            self._add(token)
        else:
            self.chain.stopped = True
            self._close()
            self.role = Role.MAIN if is_prefix and not is_range(ahead) else self.role

    def _binds(self, place: int) -> bool:
        """Whether a comma may stand inside a numeral, or between names that share a range."""
        before, after = self.tokens[place - 1], self.tokens[place + 1]
        if before.text.isdigit() and after.text.isdigit() and not after.spaced:
            return texts(self.tokens[place - 2 : place - 1]) not in (["^"], ["_"])
        ends = (i for i in self._outer_after(place) if self._ends_a_range(place, i))
        second = self.tokens[place + 1 : next(ends, None)]
        whole = [*self.chain.tokens, self.tokens[place], *second]
        is_condition = self.role is not Role.MAIN or is_range(whole)
        return is_condition and may_share_range(self.chain.tokens, second)

    def _ends_a_range(self, start: int, place: int) -> bool:
        token = self.tokens[place]
        if token.text in _PUNCTUATION and not self._in_numeral(place):
            return not SIGNS.isdisjoint(texts(self.tokens[start:place]))
        is_apart = token.kind in (Kind.GAP, Kind.TEXT, Kind.LABEL)
        return is_apart or token.text in ("\\\\", "&", *words.INFERENCES)

    def _space(self, place: int, token: Token) -> None:
        ahead = [t for t in self._ahead(place, ",", Kind.TEXT, Kind.GAP) if t.text != "&"]
        if not ahead:
            return
        first = ahead[0].text
        opens_a_cell = token.text == "&" and self.tokens[place + 1].text != "&"
        if opens_a_cell and first in SIGNS | words.OPERATORS:
            self._resume_column()
        if self._waits or first in _CONTINUING or self.chain.rows[-1] < self.row:
            return  # at a row's start, what it continues is settled already
        if token.kind is Kind.GAP and is_tag(self.chain.tokens):
            self.chain.doubt = token  # before a bracket, it may be a factor
            if first != "(":
                self.layout.chains.remove(self.chain)
                self.chain = Chain()
            return
        related = self._stands_apart(place, ahead)
        if related and first == "-" and token.kind is Kind.GAP:
            self.chain.doubt = token
        parts = token.text == "&" and self.has_columns and self.column % 2 == 0
        is_prefix = self.role is Role.CONDITION and self.main is None
        is_quantifier = is_prefix and self.chain.is_quantified
        if (related and (self.chain.signs or parts or is_quantifier)) or (parts and first != "-"):
            self._close()
            self.role = Role.MAIN if is_prefix else self.role
        elif token.text in (r"\quad", r"\qquad") and first != "-" and self._may_end(ahead):
            self.chain.doubt = token

    def _may_end(self, ahead: list[Token]) -> bool:
        """Whether what follows a wide space may be a remark as well as a factor."""
        is_open = not words.BINDERS.isdisjoint(texts(self.chain.sides[-1]))
        is_formula = ahead[0].kind not in _WORDS and ahead[0].text not in _NO_FACTORS
        return bool(self.chain.signs) and is_formula and not is_open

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
            word = ahead[0].spelt(rf"\text{{{written(ahead)}}}", Kind.TEXT)
            self.layout.note(self.row, sense_of_text(word), word)
            self.role = Role.REASON
            return True
        if ahead[0].text in ("(", "[") and len(ahead) <= 2 and self.chain.signs:
            start = self.tokens.index(ahead[0], place)
            whole = self.tokens[start : self._partners.get(start, start) + 1]
            ahead = [whole[1 + i] for i in outermost(whole[1:-1])]
            if len(whole) == 3 or is_tag(whole) or any(t.kind in _WORDS for t in ahead):
                return True
        return any(token.text in SIGNS for token in ahead)

    def _new_row(self, place: int, token: Token) -> None:
        ahead = self._ahead(place)
        content = [t for t in ahead if t.text != "&"]
        self.row, self.column, self.role = self.row + 1, 0, Role.MAIN
        self.lead = self.lead if self.lead and self.lead[0] is Sense.SO else None
        if not content:
            return
        first = content[0].text
        if self.chain.role is Role.MAIN and self.chain.tokens and self._waits:
            if first == self.chain.tokens[-1].text:  # a sign that is repeated after the break
                self.chain.doubt = token if first == "-" else self.chain.doubt
                self.chain.tokens.pop()
                self.chain.rows.pop()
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
        prose, before = words_in([token]), self.tokens[place - 1] if place else token
        if opens_a_remark(prose) or token.text.endswith("{}"):
            return token.kind is Kind.TEXT or len(prose) > 2 or prose in ("if", "or")
        if token.kind is Kind.WORD and (before.kind is not Kind.GAP or self._waits):
            return False
        following = texts(self.tokens[place + 1 : place + 3])
        next_ = following[1:] if following[:1] == ["&"] else following[:1]
        operand = any(text in SIGNS | words.OPERATORS | {"_", "^", "("} for text in next_)
        if self._waits:
            is_applied = next_ == ["["] and prose.isalpha() and prose.isupper()  # as MSE[·] is
            return not self.chain.tokens and not operand and not is_applied
        is_apart = (
            before.kind is Kind.GAP
            or before.text == "&"
            or prose[:1] == " "
            or " " in prose.strip()
        )
        return is_apart and not (operand and following[0] in ("_", "^"))

    def _remark(self, token: Token) -> None:
        self._close()
        sense = sense_of_text(token)
        self.layout.note(self.row, sense, token)
        if sense is Sense.CONDITION:
            self.role = Role.REASON if self.role is Role.REASON else Role.CONDITION
        elif sense is Sense.REASON or (sense is Sense.WEAKENING and not is_whole(token)):
            self.role = Role.REASON
        elif sense is Sense.UNKNOWN and (prose := words_in([token])).count("(") > prose.count(")"):
            self.role = Role.REASON  # the formulas after it are inside its bracket
        elif sense is Sense.OR:
            self.role = Role.MAIN if self.role is Role.MAIN else Role.REASON
        elif sense is not Sense.AND:
            self.role = Role.MAIN
        self.lead = sense, words_in([token]).lower()
        for formula in (part for part in parts_of(token) if not isinstance(part, str)):
            inner = layout_of(formula)
            for remark in inner.caveats.values():
                self.layout.note(self.row, Sense.WEAKENING, remark)
            for chain in inner.chains:
                chain.rows, chain.conditions = [self.row] * len(chain.tokens), []
                self._enter(chain, Role.REASON if self.role is Role.MAIN else self.role)


def layout_of(tokens: Tokens, environment: str = "") -> Layout:
    cutter = _Cutter(cleaned(tokens), environment)
    layout = cutter.run()
    assign_roles(layout, cutter.columns.aligned)
    return layout
