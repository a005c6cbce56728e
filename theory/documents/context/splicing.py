"""A chain that runs over several displays, made whole."""

import re
from collections.abc import Iterable

from theory.documents.outline import Display, Passage, Prose
from theory.documents.syntax import vocabulary as words
from theory.documents.syntax.brackets import split
from theory.documents.syntax.chains import SIGNS, Chain, Role
from theory.documents.syntax.roles import hidden_relation

_OF_A_PART = re.compile(r"§|\b(terms?|first|second|third|former|sides?|numerator|denominator)\b")
_LONGEST_ASIDE = 120  # characters
_ACROSS_WORDS = "its left side is taken from the display above"
_OF_AN_ARGUMENT = "it may also rest on the premises in the display above"


def splice(passages: Iterable[Passage]) -> None:
    """A display that starts with a relation sign goes on from the last side above it.

    One that starts with ⇒ goes on from the last conclusion.
    """
    above: Chain | None = None
    display_above, between = None, ""
    for passage in passages:
        if isinstance(passage, Prose):
            between += passage.sentence.text
        elif not isinstance(passage, Display):
            is_layout = passage.frame is None or passage.frame.name in ("subequations", "center")
            above = above if is_layout else None
        else:
            chains = [chain for chain in passage.layout.chains if chain.role is Role.MAIN]
            is_near = len(between) <= _LONGEST_ASIDE and not _OF_A_PART.search(between)
            if above is not None and chains and is_near:
                is_across_words = bool(between.strip(" ,"))
                if display_above and not is_across_words and _carries_sign(above, chains[0]):
                    tokens = [x for own in display_above.layout.chains for x in own.tokens]
                    display_above.first_sign = hidden_relation(tokens)
                _continue(above, chains[0], is_across_words=is_across_words)
            is_plain = len(chains) == 1 and not (passage.layout.unknown or passage.layout.caveats)
            above, between = chains[0] if is_plain and not passage.own else None, ""
            display_above = passage


def _carries_sign(above: Chain, chain: Chain) -> bool:
    """One that ends a display belongs to the next, which may repeat it."""
    sign, opening = above.tokens[-1], chain.tokens[0].text
    if sign.text not in words.RELATIONS or above.infers or above.doubt or not all(above.sides[:-1]):
        return False
    if opening != sign.text:
        if opening in SIGNS:
            return False
        chain.tokens[:0], chain.rows[:0] = [sign], chain.rows[:1]
    del above.tokens[-1], above.rows[-1]
    return True


def _continue(above: Chain, chain: Chain, *, is_across_words: bool) -> None:
    last, opening = above.sides[-1], chain.tokens[0].text
    is_continued = opening in words.ALL_RELATIONS and not above.infers
    if opening == r"\implies" and above.infers and not is_across_words:
        last, is_continued = split(above.tokens, words.INFERENCES)[-1], True
    if is_continued and last and not above.doubt:
        chain.tokens[:0], chain.rows[:0] = last, chain.rows[:1] * len(last)
        if is_across_words or above.conditions:
            chain.caveat = chain.caveat or _ACROSS_WORDS
        elif above.infers:
            chain.caveat = chain.caveat or _OF_AN_ARGUMENT
