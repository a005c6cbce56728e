"""What "it" may stand for. Which name is meant is never sure, so this only withholds verdicts."""

import re
from collections import deque
from collections.abc import Iterator
from itertools import chain, islice
from typing import NamedTuple

from theory.documents.prose.sentences import Sentence
from theory.documents.syntax import vocabulary as words
from theory.documents.syntax.brackets import split
from theory.documents.syntax.tokens import Tokens

_VERB = (
    r"(?=,? (?:(?:also|however|then|thus|now|still|clearly),? )?"
    r"(?:is|are|be|ha(?:s|ve)|may|can|cannot|might|need|do(?:es)?|will|must|becomes?|grows?|"
    r"fails?|vanish(?:es)?|depends?|changes?|var(?:y|ies)|differs?|tends?|diverges?|blows?)(?:n['’]t)?\b)"
)
_A_SUBJECT = re.compile(
    r"\b(?:it|they|them|the (?:latter|former))\b|\b(?:(?:both|each|all|one|some) of these|"
    r"(?:its|their)(?P<part>(?: [\w-]+){1,2}?)|(?:this|these|such an?)(?: [\w-]+){0,2}?|"
    r"the(?: [\w-]+)?? (?P<noun>[\w-]+))" + _VERB,
    re.IGNORECASE,
)
_AN_OPENING = re.compile(
    r" ?(?:\w+, |\w+ that )?(?:[Ii]t|[Tt]hey|[Tt]h(?:is|ese)(?: [\w-]+){1,2}?"
    + _VERB
    + r")(?P<part>)\b"
)
_TAKES_UP = re.compile(r"\b(its?|they|their|them|this|these)\b")
_IN_PASSING = re.compile(r"\b(of|on|in|at|for|with|over|from|than)( (?!the )\w+)? $")
_TO_A_NAME = re.compile(r"( (?!and|for|if|in|so|when)[\w-]+){1,3} ")
_OF_ANY_NAME = re.compile("matri|operator|function|sequence|constant|value|inverse|rank|column")
_MOST_SENTENCES, _MOST_NAMES = 4, 8


class Reading(NamedTuple):
    """A sentence with a name put for a pronoun."""

    sentence: Sentence
    place: int  # of that name


def _after(subject: re.Match[str]) -> str:
    """ "Its rank is low" is read as "§ has rank is low"."""
    rest = subject.string[subject.end() :]
    return f" has{subject['part']}{rest}" if subject["part"] else rest


class Antecedents:
    """The last few sentences of a section."""

    def __init__(self) -> None:
        self._sentences: deque[Sentence] = deque(maxlen=_MOST_SENTENCES)

    def note(self, sentence: Sentence) -> None:
        self._sentences.appendleft(sentence)

    def note_display(self, chains: list[Tokens]) -> None:
        """It is part of the sentence that leads to it."""
        lead = self._sentences.popleft() if self._sentences else Sentence()
        own = chains[:_MOST_NAMES]
        self.note(Sentence([*lead.gaps, *[" "] * len(own)], [*lead.formulas, *own]))

    @property
    def last_words(self) -> str:
        return " ".join(own.text[-400:] for own in [*self._sentences][1::-1])

    @property
    def formulas(self) -> list[Tokens]:
        return [x for own in self._sentences for x in own.formulas[-_MOST_NAMES:]]

    def in_hand(self) -> Iterator[Sentence]:
        """The latest first, back to one that has names and takes up none from before."""
        for sentence in self._sentences:
            yield sentence
            if sentence.formulas and not sentence.says(_TAKES_UP):
                return

    def names_before(self, sentence: Sentence, place: int) -> Iterator[list[Tokens]]:
        """The formulas that a pronoun there may stand for, and then those of each last sentence."""
        yield self._meant(sentence, place)
        yield from (own.formulas[-_MOST_NAMES:] for own in self._sentences)

    def meant_by(self, cue: re.Pattern[str], sentence: Sentence, most: int = 1) -> Iterator[Tokens]:
        """The names that such words are most likely of: the last before them, or else the next."""
        for place, gap in enumerate(sentence.gaps if sentence.says(cue) else ()):
            if found := cue.search(gap.lower()):
                is_an_attribute = place < len(sentence.formulas) and _TO_A_NAME.fullmatch(
                    gap, found.end()
                )
                near = [sentence.formulas[place]] if is_an_attribute else []
                for formula in (near or self._meant(sentence, place))[:most]:
                    yield split(formula, {*words.ALL_RELATIONS, ":"})[0]

    def _meant(self, sentence: Sentence, place: int) -> list[Tokens]:
        earlier = (x for own in self.in_hand() for x in _spoken_of(own, len(own.formulas)))
        return list(islice(chain(_spoken_of(sentence, place), earlier), _MOST_NAMES))

    def readings(self, sentence: Sentence) -> Iterator[Reading]:
        """What is said of "its columns" or of "the matrix" is said of the name too."""
        for place, gap in enumerate(sentence.gaps):
            for found in _A_SUBJECT.finditer(gap):
                if self._may_be_meant(found["noun"]):
                    yield from self._resolved(sentence, place, found)

    def readings_of_its_opening(self, sentence: Sentence) -> Iterator[Reading]:
        """For descriptions, which are too common to be given to every name that may be meant."""
        if (found := _AN_OPENING.match(sentence.gaps[0])) and _A_SUBJECT.search(sentence.gaps[0]):
            yield from self._resolved(sentence, 0, found)

    def _resolved(self, sentence: Sentence, place: int, found: re.Match[str]) -> Iterator[Reading]:
        meant = self._meant(sentence, place)
        near, place = sentence.around(place)
        gaps, formulas = list(near.gaps), near.formulas
        gaps[place : place + 1] = gaps[place][: found.start()], _after(found)
        for formula in meant:
            if name := split(formula, {*words.ALL_RELATIONS, ":"})[0]:
                yield Reading(Sentence(gaps, [*formulas[:place], name, *formulas[place:]]), place)

    def _may_be_meant(self, noun: str | None) -> bool:
        if noun is None or _OF_ANY_NAME.match(noun := noun.lower()):
            return True
        return any(noun in own.lowered for own in self.in_hand())


def _spoken_of(sentence: Sentence, stop: int) -> list[Tokens]:
    """The latest first. The n of "a matrix of size n" is meant only if no other name can be."""
    places = range(stop)[::-1][:_MOST_NAMES]
    main = [i for i in places if not _IN_PASSING.search(sentence.gaps[i][-40:])]
    return [sentence.formulas[i] for i in main or places]
