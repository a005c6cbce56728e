"""The sums, extrema and limits of a formula as it is written, and the letters that they bind."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from theory.documents.syntax import vocabulary as words
from theory.documents.syntax.brackets import outermost, partners, signs_of, split, texts
from theory.documents.syntax.cursor import Cursor
from theory.documents.syntax.dependence import binds
from theory.documents.syntax.syntax import ANY_LETTER, is_capital, letters_in
from theory.documents.syntax.tokens import Kind, Token, Tokens, Unreadable, written

INDICES = frozenset({*"ijkl", r"\ell"})
AVERAGED = (r"\bar{", r"\overline{")
HEADS = words.BINDERS - {r"\int", r"\iint", r"\oint"}
_RATES = ("O", "o", r"\mathcal{O}", r"\tilde{O}", r"\Theta", r"\Omega")
_TUNED = words.commands("delta epsilon varepsilon eta gamma lambda alpha rho") | {"h", "I"}
_SIZES = frozenset("nNT")
_MOST_OPERATORS = 24


@dataclass(frozen=True)
class Operator:
    """With places in its formula."""

    head: str
    place: int
    letters: frozenset[str]  # that it may bind
    index: int | None  # of the one that it plainly does
    counts: bool  # it runs from one value to another, and not over a set
    body: range  # its first term
    reach: range  # as far as any reading takes it

    @property
    def scripts(self) -> range:
        return range(self.place + 1, self.body.start)


class Bindings:
    """Of one side of a relation. It may be `Unreadable`."""

    def __init__(self, tokens: Tokens) -> None:
        self.tokens, self._closing = tokens, partners(tokens)
        places = [i for i, token in enumerate(tokens) if token.text in HEADS]
        if len(places) > _MOST_OPERATORS:  # the work grows with their square
            raise Unreadable(tokens[0], f"it has more than {_MOST_OPERATORS} operators")
        self.operators = list(map(self._at, places))

    def _at(self, place: int) -> Operator:
        tokens, cursor = self.tokens, Cursor(self.tokens, self.tokens[place])
        cursor.partners, cursor.at = self._closing, place + 1
        scripts, start = cursor.scripts(), cursor.at
        stop = min((j for i, j in self._closing.items() if i < place < j), default=len(tokens))
        outer = [start + i for i in outermost(tokens[start:stop])]
        bars = [i for i in outer if tokens[i].text in ("|", r"\|")]
        least = bars[1] if bars[1:] and bars[0] == start else start
        end = next((i for i in outer if i > least and tokens[i].text in words.SIGNS), stop)
        index = _index_in(scripts.below)
        return Operator(
            tokens[place].text,
            place,
            frozenset(binds(tokens, place)),
            next((i for i in range(place, start) if index and tokens[i] is index[0]), None),
            bool(scripts.above) or len(signs_of(scripts.below)) == 2,
            range(start, end),
            range(start, stop),
        )

    def part(self, places: range) -> Tokens:
        return self.tokens[places.start : places.stop]

    def binder_of(self, place: int) -> Operator | None:
        """The innermost one that may bind the letter there."""
        own = (x for x in self.operators[::-1] if self.tokens[place].text in x.letters)
        return next((x for x in own if x.place < place < x.reach.stop), None)

    @cached_property
    def idle(self) -> list[Operator]:
        """Those under which nothing can be their index."""
        return [own for own in self.operators if own.body and self._is_idle(own)]

    def _is_idle(self, operator: Operator) -> bool:
        if operator.index is None:
            return False
        marks = letters_in([self.tokens[operator.index]]) | {ANY_LETTER}
        uses = (i for i in operator.reach if marks & letters_in([self.tokens[i]]))
        return all(self._is_hidden(i, operator) for i in uses)

    def _is_hidden(self, place: int, outer: Operator) -> bool:
        """By an inner operator that plainly binds it. The i of ∑ over j ≠ i may be the outer."""
        inner = self.binder_of(place)
        if inner is None or inner is outer or inner.index is None:
            return False
        signs = words.ALL_RELATIONS.intersection(texts(self.part(inner.scripts)))
        is_sure = signs <= {"=", r"\in"}  # i < j may bind either
        return is_sure and self.tokens[inner.index].text == self.tokens[place].text

    @cached_property
    def free_letters(self) -> set[str]:
        """Outside the idle operators, which may all have the same slip."""
        spared = {i for own in self.idle for i in own.body}
        letters = (i for i, token in enumerate(self.tokens) if token.kind is Kind.LETTER)
        return {self.tokens[i].text for i in letters if not (i in spared or self.binder_of(i))}

    def free_indices(self, operator: Operator) -> list[int]:
        """The letters of its body that stand where an index does, and that nothing binds."""
        found = (i for place in operator.body[1:] for i in self._indices_at(place))
        return sorted({i for i in found if self.binder_of(i) is None})

    def term_with(self, place: int) -> Tokens:
        """The cₙ whose subscript has the letter there, or else that letter."""
        for i in range(place - 1, 0, -1):
            if self.tokens[i].text == "_" and (end := self._closing.get(i + 1, i + 1)) >= place:
                return self.tokens[i - 1 : end + 1]
        return self.tokens[place : place + 1]

    @cached_property
    def outer_terms(self) -> set[str]:
        """The letters and the terms of sequences that stand under no operator."""
        inside = {i for own in self.operators for i in range(own.place, own.body.stop)}
        letters = (i for i, token in enumerate(self.tokens) if token.kind is Kind.LETTER)
        return {written(self.term_with(i)) for i in letters if i not in inside}

    def is_averaged(self, place: int, operator: Operator) -> bool:
        """Whether it may stand under a mean, a variance or a probability in that body."""
        tokens = self.tokens
        for i in range(operator.body.start, place):
            is_bare = tokens[i].text in ("E", "P") and tokens[i + 1].text in words.ROUND
            if tokens[i].text in words.MEANS or is_bare:
                if (
                    tokens[i + 1].text not in words.ROUND
                    or self._closing.get(i + 1, place) >= place
                ):
                    return True
        return False

    def _indices_at(self, place: int) -> Iterator[int]:
        """Of xₜ, x⁽ᵗ⁾ and x(t). The n of x̄ₙ, of δₙ and of O(n) is a size."""
        tokens, closing = self.tokens, self._closing
        last, mark = tokens[place - 1], tokens[place].text
        if mark == "_" and last.kind is Kind.LETTER and not last.text.startswith(AVERAGED):
            inside = range(place + 1, min(closing.get(place + 1, place + 1) + 1, len(tokens)))
        elif mark == "(" and closing.get(place) == place + 2 and _may_be_a_sequence(last):
            inside = range(place + 1, place + 2)
        else:
            return
        sizes = _SIZES if last.text in _TUNED or last.text.startswith(r"\mathfrak") else ()
        letters = [i for i in inside if tokens[i].kind is Kind.LETTER]
        letters = [i for i in letters if tokens[i].text not in sizes]
        if not self._may_be_a_word(letters):
            yield from letters

    def _may_be_a_word(self, letters: Sequence[int]) -> bool:
        """As "min" and "tr" are, and "ij" is not."""
        runs = (own for own in pairwise(letters) if own[1] == own[0] + 1)
        return any(self.tokens[i].text not in INDICES for run in runs for i in run)


def _may_be_a_sequence(name: Token) -> bool:
    return name.text not in _RATES and name.kind is not Kind.COMMAND


def _index_in(below: Tokens) -> Tokens:
    """The i of i = 1, of i ∈ S, of 1 ≤ i ≤ n, or alone."""
    sides = split(below, words.ALL_RELATIONS)
    index = sides[len(sides) == 3]
    if len(sides) > 3 or len(index) != 1 or index[0].kind is not Kind.LETTER:
        return ()
    is_a_set = len(sides) == 1 and is_capital(index[0].text)
    return () if is_a_set or len(split(below, (",", ";", ":"))) > 1 else index
