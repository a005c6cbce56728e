"""The names in a formula, by their spelling alone: enough to tell which facts bear on which."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from theory.documents.syntax import vocabulary as words
from theory.documents.syntax.brackets import partners, texts
from theory.documents.syntax.dependence import bound_in
from theory.documents.syntax.tokens import Kind, Token, Tokens, written

_OPERATORS = frozenset(
    {*words.EXPECTATIONS, *words.PROBABILITIES, *words.INDICATORS, *words.TRACES, *words.VARIANCES}
    | {*words.TRANSPOSES, r"\mathrm{d}", "e", r"\pi", *(rf"\mathbb{{{x}}}" for x in "NZQRCS")}
)
_SYMBOLS = (Kind.LETTER, Kind.WORD)
_COUNTED = re.compile(r"[tk]([-+]\d)?")
_MARKED = re.compile(r"\*|\\star|\\dagger|\\prime")


class Mention(NamedTuple):
    letter: Token
    name: str  # the same for x_t and x_{t+1}, and not for x, x_0 or x^*
    family: str  # the same for x_t and x_0
    script: str  # its subscript, or a superscript in brackets
    indices: frozenset[str]  # the letters of that
    is_an_index: bool
    is_applied: bool
    is_an_argument: bool  # and all of one


def _mentions_in(formula: Tokens) -> Iterator[Mention]:
    spelt, indexed_until = [*texts(formula), "", ""], -1
    closing = partners(formula) if "_" in spelt or "^" in spelt else {}
    for i, token in enumerate(formula):
        if token.kind not in _SYMBOLS or token.text in _OPERATORS:
            continue
        stem, script, raised, at = token.text, formula[:0], formula[:0], i + 1
        while spelt[at] in ("_", "^") and at + 1 < len(formula):
            end = closing.get(at + 1, at + 1) if spelt[at + 1] == "{" else at + 1
            own = formula[at + 2 : end] if end > at + 1 else formula[end : end + 1]
            if spelt[at] == "_":
                script = own
            elif own and (own[0].text, own[-1].text) == ("(", ")"):
                script = own[1:-1]
            elif _MARKED.fullmatch(written(own)):
                stem += "*"
            elif _COUNTED.fullmatch(written(own)):
                raised = own
            at = end + 1
        indices = frozenset(t.text for t in script if t.kind is Kind.LETTER)
        family, subscript = (f"{stem}_", written(script)) if script else (stem, "")
        name = family if indices else family + subscript
        if raised and not indices:  # a power, or else an index
            indices, subscript = frozenset({raised[0].text}), written(raised)
        is_alone = i > 1 and spelt[i - 1] in ("(", ",") and spelt[i + 1] in (")", ",")
        yield Mention(
            token, name, family, subscript, indices, i < indexed_until, spelt[at] == "(", is_alone
        )
        indexed_until = max(indexed_until, at if script or raised else -1)


def name_of(subject: Tokens) -> frozenset[str]:
    """Of a formula's first name, if it has any."""
    return frozenset(own.name for own, _ in zip(_mentions_in(subject), range(1), strict=False))


def families_of(names: Iterable[str]) -> frozenset[str]:
    return frozenset("".join(name.partition("_")[:2]) for name in names)


class Names(NamedTuple):
    mentions: tuple[Mention, ...]  # bound ones too
    standing: frozenset[str]  # the free ones, but for indices
    indices: frozenset[str]
    free: frozenset[str]
    families: frozenset[str]  # of those that stand

    @classmethod
    def of(cls, formula: Tokens, also: frozenset[str] = frozenset()) -> Names:
        mentions = tuple(_mentions_in(formula))
        bound = bound_in(formula) if mentions[1:] else ()
        free = [own for own in mentions if own.name not in bound]
        standing = also.union(own.name for own in free if not own.is_an_index)
        indices = frozenset(own.name for own in free if own.is_an_index)
        return cls(mentions, standing, indices, standing | indices, families_of(standing))
