"""Equations whose free indices do not mean "for all", so that they are not what they seem."""

import re
from collections import Counter

from theory.documents.syntax import vocabulary as words
from theory.documents.syntax.brackets import end_of_first, split, texts
from theory.documents.syntax.dependence import subscript_at
from theory.documents.syntax.tokens import Kind, Tokens, written

_AN_ENTRY = re.compile(r"[^_]+_(\{[a-z](,?[a-z])*\}|[a-z])")
_SEVERAL_INDICES = re.compile(r"[a-z\d](,?[a-z\d])+")


def lists_entries(name: Tokens, body: Tokens) -> bool:
    """As A = (a_{ij}) does."""
    end = end_of_first(body) if texts(body[:1]) in (["("], ["["]) else None
    if end is None or texts(body[end + 1 : end + 2]) not in ([], ["_"]):
        return False
    indices = {token.text for token in subscript_at(body, 1) if token.kind is Kind.LETTER}
    return bool(_AN_ENTRY.fullmatch(written(body[1:end])) and indices - {*texts(name)})


def sums_implicitly(formula: Tokens) -> bool:
    """As yᵢ = Aᵢⱼxⱼ does, by Einstein's convention."""
    marks = texts(formula)
    if marks.count("_") < 2 or "=" not in marks or not words.BINDERS.isdisjoint(marks):
        return False
    sides = split(formula, "=")
    shared = set(marks).intersection(*map(texts, sides))
    terms = (term for side in sides for term in split(side, words.SIGNS))
    return any(_repeated_in(term) - shared for term in terms)


def repeats_an_index(formula: Tokens) -> bool:
    """In one term, where no operator binds it."""
    if not words.BINDERS.isdisjoint(texts(formula)):
        return False
    for term in split(formula, {*words.ALL_RELATIONS, *words.SIGNS}):
        scripts = (
            subscript_at(term, i) for i, token in enumerate(term) if token.kind is Kind.LETTER
        )
        indices = [token.text for own in scripts for token in own if token.kind is Kind.LETTER]
        if len(indices) > len({*indices}):
            return True
    return False


def _repeated_in(term: Tokens) -> set[str]:
    """The letters of its names with several indices that stand in two subscripts."""
    names = (i for i, token in enumerate(term) if token.kind is Kind.LETTER)
    scripts = [own for i in names if (own := subscript_at(term, i))]
    counts = Counter(token.text for own in scripts for token in own if token.kind is Kind.LETTER)
    several = (own for own in scripts if _SEVERAL_INDICES.fullmatch(written(own)))
    return {token.text for own in several for token in own if counts[token.text] == 2}


def is_shorthand(formula: Tokens) -> bool:
    sides = split(formula, ("=", *words.DEFINING))
    return bool(sides[1:]) and (lists_entries(*sides[:2]) or sums_implicitly(formula))
