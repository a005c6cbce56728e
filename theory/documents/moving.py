"""A copy of something that holds tokens, with each where an edit has moved it."""

import pickle
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable
from io import BytesIO
from itertools import pairwise
from typing import Any, TypeVar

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
        """A pickler walks it, as that is far quicker than any walk in Python."""
        tokens, stream = list[Token](), BytesIO()

        def reduced(token: Token) -> tuple[object, tuple[int]]:
            tokens.append(self._token(token))
            return _moved, (len(tokens) - 1,)

        class Unpickler(pickle.Unpickler):
            def find_class(self, module: str, name: str) -> Any:
                is_ours = (module, name) == (__name__, _moved.__name__)
                return tokens.__getitem__ if is_ours else super().find_class(module, name)

        pickler = pickle.Pickler(stream)
        pickler.dispatch_table = {Token: reduced}  # type: ignore[dict-item]
        pickler.dump(value)
        copy: Value = Unpickler(BytesIO(stream.getvalue())).load()
        return copy


def _moved(_: int) -> None:
    """Its name stands in the pickle for the look-up of a moved token."""
