"""The letters that a formula binds, the names that it depends on, and what an equation gives."""

from __future__ import annotations

from collections.abc import Iterator

from theory.documents.syntax import vocabulary as words
from theory.documents.syntax.binders import DIFFERENTIALS, bound_letters
from theory.documents.syntax.brackets import (
    end_of_first,
    outermost,
    partners,
    split,
    subject_side,
    texts,
)
from theory.documents.syntax.spelling import by_spelling
from theory.documents.syntax.syntax import is_capital, letters_in
from theory.documents.syntax.tokens import Kind, Tokens

_FIELDS = frozenset(rf"\mathbb{{{letter}}}" for letter in "NZQRC")
_DRAWS = frozenset({r"\sim", r"\gets", r"\leftarrow", r"\in"})
_GIVING = frozenset({"=", *words.DEFINING, *words.INEXACT, r"\equiv", r"\gets", r"\leftarrow"})
_GIVING |= {r"\sim"}
_GIVING -= {r"\ll", r"\gg", r"\lesssim", r"\gtrsim", r"\lessapprox", r"\gtrapprox"}
_MAY_BIND = frozenset({*DIFFERENTIALS, *words.BINDERS, *words.MEANS, r"\forall"})
_SUCH_THAT = (":", r"\mid")
_COUNTERS = [[letter] for letter in "ijklmnst"]
_SYMBOLS = (Kind.LETTER, Kind.WORD)


def subscript_at(tokens: Tokens, place: int) -> Tokens:
    if not _has_a_subscript(tokens, place):
        return ()
    rest = tokens[place + 2 :]
    return rest[1 : end_of_first(rest) or 1] if rest and rest[0].text == "{" else rest[:1]


def _has_a_subscript(tokens: Tokens, place: int) -> bool:
    return place + 1 < len(tokens) and tokens[place + 1].text == "_"


def _family_at(tokens: Tokens, place: int) -> str:
    letter = tokens[place].text
    return f"{letter}_" if _has_a_subscript(tokens, place) else letter


def binds(tokens: Tokens, place: int) -> set[str]:
    """The letters that an operator or a differential here binds."""
    text, below = tokens[place].text, subscript_at(tokens, place)
    if text in DIFFERENTIALS and r"\int" in texts(tokens[:place]):
        return set(texts(tokens[place + 1 : place + 2]))
    if text == r"\forall":
        head = split(tokens[place + 1 :], (":", *words.GAPS))[0]
        subjects = split(subject_side(split(head, words.ALL_RELATIONS)), ",")
        return {own[0].text for own in subjects if len(own) == 1 and own[0].kind is Kind.LETTER}
    if (text in words.BINDERS and text != r"\int") or (
        text in words.MEANS and _DRAWS & {*texts(below)}
    ):
        sides = split(below, words.ALL_RELATIONS)
        return bound_letters(subject_side(sides) if len(sides) > 1 else below)
    return set()


def bound_in(tokens: Tokens) -> set[str]:
    places = [i for i, token in enumerate(tokens) if token.text in _MAY_BIND]
    return {letter for i in places for letter in binds(tokens, i)}


def _bound_by_brackets(tokens: Tokens) -> Iterator[str]:
    """The w of {w : |w| ≤ 1} and of {f(w) : w ∈ S}, and the i of (a_i)_{i=1}^n."""
    if {r"\{", ")"}.isdisjoint(texts(tokens)):
        return
    for start, stop in partners(tokens).items():
        if tokens[start].text in ("(", r"\{"):
            index, *limits = split(subscript_at(tokens, stop), words.ALL_RELATIONS)
            if limits and texts(index) in _COUNTERS:
                yield index[0].text
        if tokens[start].text == r"\{":
            member, *conditions = split(tokens[start + 1 : stop], _SUCH_THAT)
            ranged = (split(x, (r"\in",)) for own in conditions for x in split(own, ","))
            subjects = [split(member, (r"\in",))[0], *(own[0] for own in ranged if own[1:])]
            letters = (own[0].text for own in subjects if len(own) == 1)
            yield from (x for x in letters if conditions and x in texts(member))


def free_families(tokens: Tokens) -> set[str]:
    """Of the names that its value depends on."""
    bound = {
        x
        for i, t in enumerate(tokens)
        if t.text in _MAY_BIND and "d" in t.text
        for x in binds(tokens, i)
    }
    bound.update(_bound_by_brackets(tokens))
    found, is_averaged = set[str](), False
    is_conditional = not {r"\mid", "|"}.isdisjoint(texts(tokens))
    for i, token in enumerate(tokens):
        if token.text in words.BINDERS or token.text in words.MEANS:
            bound |= binds(tokens, i)
            is_averaged |= token.text in words.MEANS and not is_conditional
        elif token.kind is Kind.TEXT:
            found |= letters_in([token]) - bound
        elif token.text in _FIELDS:
            continue
        elif token.kind in _SYMBOLS and (family := _family_at(tokens, i)) not in bound:
            if not (is_averaged and is_capital(family)):
                found.add(family)
    return found


def lone_name(side: Tokens) -> tuple[str, set[str]] | None:
    """Its family, and the letters of its scripts and arguments, if a side is a name or a call."""
    if not side or side[0].kind not in _SYMBOLS or side[0].text in words.MEANS:
        return None
    if len(side) == 1:
        return side[0].text, set()
    outer = list(outermost(side))
    rest = "".join([side[i].text for i in outer[1:]])
    power = next((side[i + 1 : i + 3] for i in outer if side[i].text == "^"), ())
    if rest.strip("_^'") not in ("", "(") or (
        power and {"*", r"\star", "("}.isdisjoint(texts(power))
    ):
        return None
    return _family_at(side, 0), free_families(side[1:])


@by_spelling
def equated(formula: Tokens) -> tuple[str, set[str]] | None:
    """The name that an equation gives a value, and the families in that value."""
    left, *others = split(formula, words.ALL_RELATIONS)
    sign = formula[len(left)].text if others else ""
    if sign not in _GIVING:
        return None
    subject, body = (others[0], left) if sign == "=:" else (left, others[0])
    name = lone_name(subject)
    return name and (name[0], free_families(body) - name[1] - {name[0]})
