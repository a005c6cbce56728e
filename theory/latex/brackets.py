"""Which bracket closes which, and what lies outside them all."""

from collections.abc import Collection, Iterator

from theory.latex.tokens import Kind, Token, Tokens
from theory.latex.vocabulary import BRACKETS, ROUND

_BRACKETS = frozenset({*BRACKETS, *BRACKETS.values()})
_ENVIRONMENTS = frozenset({Kind.BEGIN, Kind.END})


def _pairs(opening: Token, closing: Token) -> bool:
    if opening.kind is Kind.BEGIN:
        return closing.kind is Kind.END
    interval = opening.text in ROUND[:2] and closing.text in ")]"
    return interval or BRACKETS[opening.text] == closing.text


def partners(tokens: Tokens) -> dict[int, int]:
    """From each opening bracket to its closing one. One with no partner is left out."""
    found: dict[int, int] = {}
    opened: list[int] = []
    for i, token in enumerate(tokens):
        if token.text not in _BRACKETS and token.kind not in _ENVIRONMENTS:
            continue
        if token.text in BRACKETS or token.kind is Kind.BEGIN:
            opened.append(i)
        else:
            for depth in reversed(range(max(0, len(opened) - 8), len(opened))):
                opening = tokens[opened[depth]]
                if _pairs(opening, token):
                    found[opened[depth]] = i
                    del opened[depth:]
                    break
                if opening.text == "{":
                    break
    return found


def outermost(tokens: Tokens, start: int = 0) -> Iterator[int]:
    """The places that are in no bracket or script; a bracket counts by its opening."""
    closing, i = partners(tokens), start
    while i < len(tokens):
        if i == start or tokens[i - 1].text not in ("^", "_"):
            yield i
        i = closing.get(i, i) + 1


def split(tokens: Tokens, separators: Collection[str]) -> list[Tokens]:
    cuts = [i for i in outermost(tokens) if tokens[i].text in separators]
    return [tokens[a + 1 : b] for a, b in zip([-1, *cuts], [*cuts, len(tokens)], strict=True)]


def is_enclosed(tokens: Tokens, *openings: str) -> bool:
    whole = bool(tokens) and partners(tokens).get(0) == len(tokens) - 1
    return whole and tokens[0].text in openings


def texts(tokens: Tokens) -> list[str]:
    return [token.text for token in tokens]
