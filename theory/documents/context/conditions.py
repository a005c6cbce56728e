"""Which of a sentence's conditions each of its formulas is said under."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import cached_property
from itertools import groupby

from theory.documents.context.entries import Entry
from theory.documents.context.utterances import Utterance
from theory.documents.prose.moods import Mood
from theory.documents.syntax.brackets import signs_of
from theory.documents.syntax.tokens import written

_IN_WORDS = re.compile(
    r"\b(if|when|whenever|provided|unless|otherwise|else|case|on the event|eventually|"
    r"for (all |any |every |each )?(large|small|sufficiently|even|odd|prime|almost|most)|"
    r"for (ir)?rational|as (long|soon) as|once (the|we)|^as §(?=,)|"
    r"infinitely many|(large|small) enough)(?!\w)",
    re.IGNORECASE,
)
# "At equilibrium," confines its sentence, and "For the second term," only points at something.
_A_CIRCUMSTANCE = re.compile(
    r"(At|Under|For|Near|On) (?![\w -]*\b(this|that|these|our|same|above|first|second|third|last|"
    r"other|next|former|latter|terms?|parts?|sides?|hand|bounds?|(in)?equalit\w+|proof|claim|"
    r"[Aa]ssumptions?|conditions|simplicity|brevity|convenience|clarity|completeness|now|"
    r"example|instance|contrary)\b)"
    r"[\w -]{1,40},"
)
_ALMOST_SURE = re.compile(r"1($|-)|\\ge|>")
_OTHERWISE = re.compile(r"\b(otherwise|else)\b", re.IGNORECASE)
_A_NEW_CLAUSE = re.compile(
    r"\b((and|but|while|whereas|so)\b(?=( \S+){3})|which(?! follows)(?=( \S+){2}))"
    r"(?!.*\b(holds?|valid|true|the case)\b)|"
    r"(^ *|[,;] |\b(with|and|but|where) )(strict in|strict )?equality|\bwith inequality|"
    r"\b(revers\w+|converse|opposite|attained|achieved)\b"
)
_OF_AN_EXTREME = re.compile(r"equality|attain|achiev|(max|min|opt)im|(small|larg|great)est|tight")
_REPEATED = re.compile(r"§,? (and|or) (for|if|when) §")


def _is_by_chance(utterance: Utterance) -> bool:
    """A proof goes on within an event of probability 1 - δ, but not within one of 1/2."""
    marks = zip(utterance.gaps, utterance.inline, strict=False)
    chances = (own for gap, own in marks if gap.lower().endswith("with probability "))
    return any(not _ALMOST_SURE.match(written(own)) for own in chances)


class SentenceConditions:
    """A place is the number of a mark in the sentence."""

    def __init__(self, utterance: Utterance, moods: Sequence[Mood], number: int) -> None:
        self.utterance, self.moods, self.number = utterance, moods, number
        self.are_in_words = bool(
            _IN_WORDS.search(utterance.text)
            or _A_CIRCUMSTANCE.match(utterance.text)
            or _is_by_chance(utterance)
        )
        self._stated: dict[int, list[Entry]] = {}
        self._served: dict[int, list[Entry]] = {}

    def add(self, place: int, entries: list[Entry]) -> None:
        if entries:
            self._stated[place], self._served = entries, {}

    def generalise(self, place: int, ranges: list[Entry]) -> None:
        for entry in self._stated.get(place, ()):
            entry.under = ranges

    def not_understood(self, place: int) -> Entry:
        return Entry.in_words(self.utterance.anchor(place), self.number)

    @property
    def throughout(self) -> list[Entry]:
        first, last = self.of(0), self.of(len(self.moods) - 1)
        return [entry for entry in first if entry in last]

    def of(self, place: int) -> list[Entry]:
        if place not in self._served:
            self._served[place] = self._found_for(place)
        return self._served[place]

    def _found_for(self, place: int) -> list[Entry]:
        """In "A if x > 0, and B if x < 0" each has its own."""
        said, text = self._statements_in_reach(place), self.utterance.text
        groups = groupby(said, lambda i: self.moods[i].is_conditional)
        runs = [list(run) for is_conditional, run in groups if is_conditional]
        entries = [self._made_by(run, place) for run in runs]
        names = [frozenset[str]().union(*(x.names.free for x in run)) for run in entries]
        if sum(map(len, names)) > len(frozenset[str]().union(*names)):
            is_leading = runs[0][0] == said[0]
            before = sum(run[0] <= place for run in runs)
            entries = entries[before - 1 : before] if is_leading else entries[before : before + 1]
        own = [entry for run in entries for entry in run]
        is_repeated = _REPEATED.search(text) and len(runs) == 1 and len(names[0]) < len(own)
        if is_repeated or _OTHERWISE.search(text):
            return [self.not_understood(place)]
        is_told = any(x.mood is Mood.CONDITION and x.formula for x in own)
        if is_told or not self.are_in_words:
            return own
        return [*own, self.not_understood(place) if _IN_WORDS.search(text) else self._circumstance]

    def _made_by(self, run: Sequence[int], place: int) -> list[Entry]:
        """In "A, which is largest at x = 1" the condition is that of another clause."""
        entries = [x for i in run for x in self._stated.get(i, ())]
        if place < run[0] and self.moods[run[0]] is Mood.CONDITION and entries:
            last = max(i for i in range(place, run[0]) if i == place or self._say_something[i])
            between = "§".join(self.utterance.gaps[last + 1 : run[0] + 1])
            if _A_NEW_CLAUSE.search(between):
                return [] if _OF_AN_EXTREME.search(between) else [self.not_understood(place)]
        return entries

    @cached_property
    def _circumstance(self) -> Entry:
        """It is one for the whole sentence."""
        return self.not_understood(0)

    def _statements_in_reach(self, place: int) -> list[int]:
        """The places that say something, up to the next semicolon."""
        stop = next((i for i in self._semicolons if i > place), None)
        return [i for i, says in enumerate(self._say_something[:stop]) if says or i in self._stated]

    @cached_property
    def _semicolons(self) -> list[int]:
        return [i for i, gap in enumerate(self.utterance.gaps) if ";" in gap]

    @cached_property
    def _say_something(self) -> list[bool]:
        return [not formula or bool(signs_of(formula)) for formula in self.utterance.inline]
