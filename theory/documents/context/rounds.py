"""The last round of a loop, and whether a step speaks of a term that only a later one makes."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from theory.documents.context.names import Mention, Names
from theory.documents.context.parts import Genre, Part
from theory.documents.syntax.tokens import Tokens, written

_SHIFTED = r"(?P<letter>\\?[A-Za-z]+)(?P<shift>[-+]\d)?"
_COUNTER = r"(?P<counter>\\?[A-Za-z]+)"
_STOPS = re.compile(rf"{_COUNTER}>{_SHIFTED}")
_SUMS = re.compile(
    rf"\\(sum|prod)_\{{(\d\\le ?)?{_COUNTER}(=[^{{}}]*\}}\^\{{?|\\in ?\[|\\le ?){_SHIFTED}"
)


class Round(NamedTuple):
    """Such as T - 1."""

    letter: str
    shift: int

    @classmethod
    def of(cls, found: re.Match[str]) -> "Round":
        return cls(found["letter"], int(found["shift"] or 0))


Ends = set[tuple[str, Round]]  # families, each with the subscript of its last term


def last_term(algorithm: Part, head: Mention) -> Round | None:
    """The subscript of the last one that this rule gives. A loop says "unless t > T"."""
    ends = [(own["counter"], Round.of(own)) for own in _stops(algorithm)]
    reached = {*_subscripts(head, ends)}
    return reached.pop() if len(reached) == 1 else None


def is_past(step: Tokens, family: str, last: Round) -> bool:
    ends = [(own["counter"], Round.of(own)) for own in _SUMS.finditer(written(step))]
    ends.append((last.letter, Round(last.letter, 0)))
    terms = (x for x in Names.of(step).mentions if x.family == family)
    reached = (own for term in terms for own in _subscripts(term, ends))
    return any(own.letter == last.letter and own.shift > last.shift for own in reached)


def ends_through(names: Names, ends: Ends, default: Round | None = None) -> Ends:
    """Those of the other sequences in a formula that holds only up to these.

    If it has none of them, its furthest term is taken to end at the `default`.
    """
    furthest: dict[str, int] = {}
    for term in names.mentions:
        if (found := re.fullmatch(_SHIFTED, term.script)) and found["letter"] in names.indices:
            shift = Round.of(found).shift
            furthest[term.family] = max(furthest.get(term.family, shift), shift)
    lasts = {Round(end.letter, end.shift - furthest[x]) for x, end in ends if x in furthest}
    if furthest and default and not lasts:
        lasts = {Round(default.letter, default.shift - max(furthest.values()))}
    return {
        (family, Round(last.letter, last.shift + shift))
        for family, shift in furthest.items()
        for last in lasts
    }


def _stops(part: Part) -> Iterator[re.Match[str]]:
    for own in part.content:
        if isinstance(own, Part):
            yield from _stops(own)
        elif own is not None and part.genre is Genre.LOOP and own.text == "Unless §":
            yield from filter(None, [_STOPS.fullmatch(written(own.inline[0]))])


def _subscripts(term: Mention, ends: list[tuple[str, Round]]) -> Iterator[Round]:
    """With its counter at each of these ends."""
    if found := re.fullmatch(_SHIFTED, term.script):
        letter, shift = Round.of(found)
        yield from (Round(end.letter, end.shift + shift) for own, end in ends if own == letter)
