"""A chain that runs over several displays, made whole."""

import re
from collections.abc import Iterable

from theory.documents.outline import Display, Passage, Prose
from theory.documents.syntax import vocabulary as words
from theory.documents.syntax.brackets import split, texts
from theory.documents.syntax.chains import Chain, Role
from theory.documents.syntax.roles import hidden_relation

_OF_A_PART = re.compile(r"§|\b(terms?|first|second|third|former|sides?|numerator|denominator)\b")
_IF = re.compile(r"\b(if|when|whenever|unless|provided)\b[^,]*$", re.IGNORECASE)
_LONGEST_ASIDE = 120  # characters
_ACROSS_WORDS = "its left side is taken from the display above"
_OF_ONE_SUM = "a sum may run on from one display to the next"
_OF_AN_ARGUMENT = "it may also rest on the premises in the display above"


def splice(passages: Iterable[Passage]) -> None:
    """A display that starts with a relation sign goes on from the last side above it.

    One that starts with ⇒ goes on from the last conclusion.
    """
    above, between = None, ""
    for passage in passages:
        if isinstance(passage, Prose):
            between += passage.sentence.text
        elif not isinstance(passage, Display):
            is_layout = passage.frame is None or passage.frame.name in ("subequations", "center")
            above = above if is_layout else None
        else:
            if above is not None and _main(above) and _main(passage):
                _join(above, _main(passage)[0], between)
            above, between = passage, ""


def _main(display: Display) -> list[Chain]:
    return [chain for chain in display.layout.chains if chain.role is Role.MAIN]


def _join(above: Display, chain: Chain, between: str) -> None:
    *others, last = _main(above)
    if not (is_across_words := bool(between.strip(" ,"))):
        _doubt_a_broken_sum(last, chain)
    if others or above.layout.unknown or above.layout.caveats or above.own:
        return
    if not is_across_words and _repeats_its_sign(last, chain) and not _IF.search(above.lead):
        del last.tokens[-1], last.rows[-1]
        above.first_sign = hidden_relation([x for own in above.layout.chains for x in own.tokens])
    if len(between) <= _LONGEST_ASIDE and not _OF_A_PART.search(between):
        _continue(last, chain, is_across_words=is_across_words)


def _doubt_a_broken_sum(above: Chain, chain: Chain) -> None:
    """Each display then has only a part of a side."""
    last, opening = above.tokens[-1], chain.tokens[0]
    is_a_rest = opening.text in words.OPERATORS and not (opening.text == "-" and chain.signs)
    if last.text in words.OPERATORS and texts(above.tokens[-2:-1]) not in (["^"], ["_"]):
        above.doubt, chain.doubt = last, opening
    elif is_a_rest and not above.stopped:
        above.doubt = chain.doubt = opening
    elif opening.text == "-" and not above.stopped:
        above.caveat, chain.caveat = (own.caveat or _OF_ONE_SUM for own in (above, chain))


def _repeats_its_sign(above: Chain, chain: Chain) -> bool:
    """One that is not repeated may be followed by a blank, as in an exercise."""
    sign = above.tokens[-1].text
    is_whole = all(above.sides[:-1]) and not (above.infers or above.doubt)
    return is_whole and sign in words.RELATIONS and sign == chain.tokens[0].text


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
