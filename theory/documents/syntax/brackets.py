"""Which bracket closes which, and what lies outside them all."""

from bisect import bisect_right
from collections.abc import Collection, Iterator, Sequence

from theory.documents.syntax.tokens import Kind, Token, Tokens
from theory.documents.syntax.vocabulary import ALL_RELATIONS, BRACKETS, ROUND

_BRACKETS = frozenset({*BRACKETS, *BRACKETS.values()})
_SCRIPTS = ("^", "_")
_BEGIN, _END = Kind.BEGIN, Kind.END  # an enum's member is slow to look up
_ENVIRONMENTS = frozenset({_BEGIN, _END})
_INTERVALS = ROUND[:2]


def _pairs(opening: Token, closing: Token) -> bool:
    if opening.kind is _BEGIN:
        return closing.kind is _END
    if BRACKETS[opening.text] == closing.text:
        return True
    return opening.text in _INTERVALS and closing.text in ")]"


def _pairs_in(tokens: Tokens) -> Iterator[tuple[int, int]]:
    """In the order in which they close."""
    opened: list[int] = []
    for i, token in enumerate(tokens):
        if (text := token.text) not in _BRACKETS and token.kind not in _ENVIRONMENTS:
            continue
        if text in BRACKETS or token.kind is _BEGIN:
            opened.append(i)
        elif opened and _pairs(tokens[opened[-1]], token):
            yield opened.pop(), i
        else:
            for depth in reversed(range(max(0, len(opened) - 8), len(opened))):
                opening = tokens[opened[depth]]
                if _pairs(opening, token):
                    yield opened[depth], i
                    del opened[depth:]
                    break
                if opening.text == "{":
                    break


def partners(tokens: Tokens) -> dict[int, int]:
    """From each opening bracket to its closing one. One with no partner is left out."""
    return dict(_pairs_in(tokens))


def end_of_first(tokens: Tokens) -> int | None:
    """The place of the first token's partner."""
    return next((end for start, end in _pairs_in(tokens) if start == 0), None)


def outermost(tokens: Tokens, start: int = 0) -> Iterator[int]:
    """The places that are in no bracket or script; a bracket counts by its opening."""
    closing, i, end = partners(tokens), start, len(tokens)
    while i < end:
        if i == start or tokens[i - 1].text not in _SCRIPTS:
            yield i
        i = closing.get(i, i) + 1


def places_of(tokens: Tokens, marks: Collection[str]) -> list[int]:
    """The outermost ones. Only the brackets that open before the last need to be paired."""
    places = [
        i
        for i, token in enumerate(tokens)
        if token.text in marks and (i == 0 or tokens[i - 1].text not in _SCRIPTS)
    ]
    if not places:
        return places
    last = places[-1]
    unpaired = sum([token.text in BRACKETS or token.kind is _BEGIN for token in tokens[:last]])
    for start, end in _pairs_in(tokens) if unpaired else ():
        del places[bisect_right(places, start) : bisect_right(places, end)]
        unpaired -= start < last
        if not (places and unpaired):
            break
    return places


def outer_tokens(tokens: Tokens) -> list[Token]:
    return [tokens[i] for i in outermost(tokens)]


def outer_texts(tokens: Tokens) -> list[str]:
    return [tokens[i].text for i in outermost(tokens)]


def signs_of(formula: Tokens) -> list[str]:
    """Those of its outermost relations."""
    return [formula[i].text for i in places_of(formula, ALL_RELATIONS)]


def subject_side(sides: Sequence[Tokens]) -> Tokens:
    """Of a range: the x of `0 < x < 1`, or of `x > 0`."""
    return sides[1] if len(sides) == 3 else sides[0]


def split(tokens: Tokens, separators: Collection[str]) -> list[Tokens]:
    if len(tokens) == 1 and tokens[0].text not in separators:  # as half of a text's formulas are
        return [tokens[:]]
    if not (cuts := places_of(tokens, separators)):
        return [tokens[:]]
    return [tokens[a + 1 : b] for a, b in zip([-1, *cuts], [*cuts, len(tokens)], strict=True)]


def arguments_in(inside: Tokens) -> list[Tokens]:
    """Of a call. One double bar parts two, as in KL(p ‖ q)."""
    parts = split(inside, ",")
    halves = split(inside, (r"\|", r"\parallel"))
    return halves if len(parts) == 1 and len(halves) == 2 and all(halves) else parts


def is_enclosed(tokens: Tokens, *openings: str) -> bool:
    opens = bool(tokens) and tokens[0].text in openings
    return opens and end_of_first(tokens) == len(tokens) - 1


def texts(tokens: Tokens) -> list[str]:
    return [token.text for token in tokens]
