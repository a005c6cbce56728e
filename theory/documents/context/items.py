"""Whether the items of a list are cases, whose claims hold in no other item and not after it."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from theory.documents.context.names import name_of
from theory.documents.context.parts import Genre, Part
from theory.documents.context.utterances import Utterance
from theory.documents.outline import Display
from theory.documents.prose.cases import opens_a_case
from theory.documents.prose.sentences import DISPLAY, FORMULA
from theory.documents.syntax.brackets import signs_of

_CASES_FOLLOW = re.compile(
    r"\b(?<!both )(?<!all )(cases|possibilities|alternatives|regimes|scenarios|situations|"
    r"options|types|kinds)\b|"
    r"\b(either|depending|depends on|distinguish\w*|[dt]r?ichotomy)\b(?! case)",
    re.IGNORECASE,
)
_A_CHOICE = re.compile(r"\b(or|whether|according (to|as))\b")
_LOOKS_BACK = re.compile(
    r"\W*(\w+,? )?in (both|either|all|each|the (first|second|last|former|latter)) (\w+ )?cases?\b",
    re.IGNORECASE,
)
_A_COUNTER = re.compile(
    r"[\[(]+ ?((step|part|claim) )?(\d+|[ivx]+|[a-z]\d?|[^\w§]?)[.:)]* ?[\])]+[.:]? ?|"
    r"(step|part|claim) \w{1,3}[.:] ?",
    re.IGNORECASE,
)
_A_HEADING = re.compile(
    rf"[\[(]|{FORMULA}( (is |are )?\w+( \w+)?)?[.:]|"
    r"(For|In|With|Under) the (first|second|third|former|latter|other|last) "
    r"(case|method|algorithm|model|scheme|choice|option|setting|regime|approach|estimator)"
)
_A_PHRASE = re.compile(rf"([\w{FORMULA}'’-]+ ){{0,4}}[\w{FORMULA}'’-]+(:| ?(--|[–—]))")
_ARGUES = re.compile(
    r"(we|let|so|then|hence|thus|therefore|by|since|using|note|recall|first|second|next|now|"
    r"finally|moreover|similarly|also|this|it follows|for the \w+ (term|summand|factor))"
    r"\b(?! (case|order))",
    re.IGNORECASE,
)
_REACH = 4  # sentences before a list


def lists_cases(part: Part, outer: Part, last_words: str) -> bool:
    """By the words round a list. In Markdown the part is an item, beside the others."""
    place = outer.content.index(part)
    before = [*islice(_beside(outer.content[:place][::-1]), _REACH)]
    after = next(_beside(outer.content[place + 1 :]), "")
    openings = (_opening(own) for own in part.content if isinstance(own, Part))
    return (
        any(map(_CASES_FOLLOW.search, [last_words, *before]))
        or any(map(_A_CHOICE.search, before[:1]))
        or _LOOKS_BACK.match(after) is not None
        or any(own is not None and opens_a_case(own.text) for own in openings)
    )


def may_be_a_case(item: Part, outer: Part) -> bool:
    """Unless it opens with a relation or as a step of an argument, its opening may name a case."""
    for first in item.utterances():
        counter = _A_COUNTER.match(first.text)
        if text := first.text[counter.end() if counter else 0 :].strip():
            if _A_HEADING.match(text):
                return True
            has_a_relation = DISPLAY in text or any(map(signs_of, first.inline))
            is_a_claim = has_a_relation and not _A_PHRASE.match(text)
            return not _ARGUES.match(text) and (not is_a_claim or _has_a_rival(item, outer))
    return False


def _has_a_rival(item: Part, outer: Part) -> bool:
    """An item beside it opens with a display on the same name."""
    place, subject = outer.content.index(item), _subject_of(item)
    near = outer.content[max(0, place - _REACH) : place + _REACH]
    others = (x for x in near if isinstance(x, Part) and x is not item)
    return bool(subject) and subject in map(_subject_of, others)


def _subject_of(item: Part) -> frozenset[str]:
    first = _opening(item)
    shown = (x for x in (first.marks if first else ()) if isinstance(x, Display))
    chains = (chain for display in shown for chain in display.layout.chains)
    return next((name_of(chain.tokens) for chain in chains), frozenset())


def _opening(item: Part) -> Utterance | None:
    return next(item.utterances(), None)


def _beside(content: Iterable[Part | Utterance | None]) -> Iterator[str]:
    """The sentences up to the next part that is no item."""
    for own in content:
        if isinstance(own, Utterance):
            yield own.text
        elif own is not None and own.genre is not Genre.ITEM:
            return
