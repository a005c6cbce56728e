"""Which relations are rates, and each as an exact relation with a letter for every O."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from theory.documents.syntax import vocabulary as words
from theory.documents.syntax.brackets import partners, places_of, split, texts
from theory.documents.syntax.relations import asymptotic_part
from theory.documents.syntax.tokens import Kind, Token, Tokens, written

SIGNS = {r"\lesssim": r"\le", r"\gtrsim": r"\ge", r"\asymp": r"\le"}
_BESIDE_AN_ORDER = ("=", "<", r"\le", ">", r"\ge")
_ORDER = re.compile(r"(?:\\(?:tilde|mathcal|mathrm|text)\{)*(O|o|\\Omega|\\Theta)\}*")
_STARTS_A_FACTOR = frozenset({"+", "-", "(", "[", "{", r"\{", r"\cdot", r"\times", "/", "}"})
_SPARE = [rf"\mathfrak{{{letter}}}" for letter in "abcgpq"]
_POINT = re.compile(r"\+?\\infty|(\d{1,6})(?:\^\{?([-+])\}?)?")
_ARROWS = {r"\to": 0, r"\downarrow": 1, r"\searrow": 1, r"\uparrow": -1, r"\nearrow": -1}


class OrderSymbol(NamedTuple):
    letter: Token  # that stands for the factor which it hides
    kind: str  # O, o, \Omega or \Theta
    is_soft: bool


class Spelt(NamedTuple):
    tokens: Tokens
    sign: str  # as it was written
    orders: Sequence[OrderSymbol]


class Varying(NamedTuple):
    """A name, with its limit if it has one."""

    name: str
    has_a_limit: bool = False
    point: int | None = None  # None for infinity
    side: int = 0


def is_a_rate(tokens: Tokens) -> bool:
    may_be = asymptotic_part(tokens) or not SIGNS.keys().isdisjoint(texts(tokens))
    return bool(may_be) and spelt_exactly(tokens) is not None


def spelt_exactly(tokens: Tokens) -> Spelt | None:
    """`O(g)` becomes `(a (g))`. None if it is no rate, or one in a notation that is not read."""
    places = places_of(tokens, {*words.ALL_RELATIONS, *words.INFERENCES})
    if len(places) != 1 or not all(split(tokens, words.ALL_RELATIONS)):
        return None
    sign = tokens[places[0]]
    if sign.text in SIGNS:
        exact = [sign.spelt(SIGNS[sign.text]) if token is sign else token for token in tokens]
        return None if asymptotic_part(tokens) else Spelt(exact, sign.text, ())
    if sign.text not in _BESIDE_AN_ORDER or asymptotic_part(tokens) is None:
        return None
    exact, orders, closing, ends = list[Token](), list[OrderSymbol](), partners(tokens), set()
    for i, token in enumerate(tokens):
        found = _ORDER.fullmatch(token.text)
        if found and i + 1 in closing and tokens[i + 1].text in words.ROUND:
            inside = tokens[i + 2 : closing[i + 1]]
            is_a_call = not inside or places_of(inside, (",", ";", r"\mid"))
            if is_a_call or len(orders) == len(_SPARE) or texts(exact[-1:]) in (["_"], ["^"]):
                return None
            letter = token.spelt(_SPARE[len(orders)], Kind.LETTER)
            orders.append(OrderSymbol(letter, found[1], "tilde" in token.text))
            if exact and exact[-1].text == r"\pm" and sign.text == "=":
                exact[-1] = exact[-1].spelt("+")
            elif exact and exact[-1] is not sign and exact[-1].text not in _STARTS_A_FACTOR:
                exact.append(token.spelt(r"\cdot"))
            exact += [token.spelt("("), letter, token.spelt(r"\cdot")]
            ends.add(closing[i + 1])
        else:
            exact.append(token)
            if i in ends:
                exact.append(token.spelt(")"))
    is_clear = asymptotic_part(exact) is None and {*_SPARE}.isdisjoint(texts(tokens))
    is_on_the_right = any(_ORDER.fullmatch(token.text) for token in tokens[places[0] :])
    return Spelt(exact, sign.text, orders) if is_clear and is_on_the_right else None


def varying(formula: Tokens) -> Varying | None:
    """Of `n \\to \\infty`, `x \\to 0^+` or a name alone."""
    subject, *rest = split(formula, _ARROWS)
    if not subject or subject[0].kind is not Kind.LETTER or texts(subject[1:2]) not in ([], ["_"]):
        return None
    if not rest:
        return None if places_of(formula, words.ALL_RELATIONS) else Varying(written(subject))
    if rest[1:] or (found := _POINT.fullmatch(written(rest[0]))) is None:
        return None
    if found[1] is None:
        return Varying(written(subject), True)
    side = {"+": 1, "-": -1}.get(found[2], _ARROWS[formula[len(subject)].text])
    return Varying(written(subject), True, int(found[1]), side)


def is_a_limit(formula: Tokens) -> bool:
    return (own := varying(formula)) is not None and own.has_a_limit
