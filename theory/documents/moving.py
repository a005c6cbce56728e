"""A copy of something that holds tokens, with each where an edit has moved it."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable
from itertools import pairwise
from typing import TypeVar

from theory.documents.stowing import stowed, unstowed
from theory.documents.syntax.tokens import Source, Token
from theory.documents.transcript import Span

Value = TypeVar("Value")


class Lost(Exception):
    """It is not known where a token has gone."""


class Moves:
    def __init__(self, pairs: Iterable[tuple[Span, Span | None]]) -> None:
        """Each stretch of the old text, with that of the new if it has not changed."""
        self._starts = defaultdict[Source, list[int]](list)
        self._moves = defaultdict[Source, list[tuple[int, int, Source] | None]](list)
        spans = defaultdict[Source, list[Span]](list)
        for old, new in sorted(pairs, key=lambda pair: pair[0].start):
            spans[old.source].append(old)
            self._starts[old.source].append(old.start)
            self._moves[old.source].append(new and (old.end, new.start - old.start, new.source))
        if any(a.end > b.start for own in spans.values() for a, b in pairwise(own)):
            raise Lost  # a macro has printed its arguments in another order

    def _token(self, token: Token) -> Token:
        text, kind, source, start, end, spaced, inner = token
        if not source.name:  # it stands nowhere
            return token
        place = bisect_right(self._starts[source], start)
        if not place or (move := self._moves[source][place - 1]) is None or start > move[0]:
            raise Lost
        _, shift, source = move
        inner = inner and tuple(map(self._token, inner))
        return Token(text, kind, source, start + shift, end + shift, spaced, inner)

    def applied_to(self, value: Value) -> Value:
        content, tokens = stowed(value, Token)
        copy: Value = unstowed(content, list(map(self._token, tokens)))
        return copy
