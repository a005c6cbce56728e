"""Answers that depend only on how a formula is spelt, kept for the next that is spelt alike.

A paper repeats its short formulas, and an editor has it read again after each edit.
"""

from collections.abc import Callable
from functools import lru_cache, wraps
from operator import attrgetter
from typing import TypeVar

from theory.documents.syntax.tokens import NOWHERE, Kind, Token, Tokens

Answer = TypeVar("Answer")
_MOST_KEPT, _LONGEST_KEPT = 8192, 200  # formulas, and tokens in one
_spelling, _inner = attrgetter("text", "kind", "spaced"), attrgetter("inner")


def by_spelling(function: Callable[[Tokens], Answer]) -> Callable[[Tokens], Answer]:
    """It may be given copies of the tokens, which stand nowhere. Its answers are shared."""

    @lru_cache(_MOST_KEPT)
    def kept(spelling: tuple[tuple[str, Kind, bool], ...]) -> Answer:
        spelt = enumerate(spelling)
        return function([Token(x, kind, NOWHERE, i, i, spaced) for i, (x, kind, spaced) in spelt])

    @wraps(function)
    def remembering(tokens: Tokens) -> Answer:
        if len(tokens) > _LONGEST_KEPT or any(map(_inner, tokens)):
            return function(tokens)
        return kept(tuple(map(_spelling, tokens)))

    return remembering
