"""Which assignments of an algorithm hold as equations in the analysis of it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence

from theory.documents.context.entries import Entry
from theory.documents.context.names import Mention, Names
from theory.documents.context.parts import Genre, Part
from theory.documents.outline import Display
from theory.documents.prose.descriptions import subjects_of
from theory.documents.prose.moods import Mood
from theory.documents.syntax import vocabulary as words
from theory.documents.syntax.brackets import signs_of, split
from theory.documents.syntax.tokens import Tokens


def rules_of(algorithm: Part, entries: Sequence[Entry]) -> list[Entry]:
    """Each gives a term of a sequence its only value, from names that are never overwritten."""
    written = [own for formula in _formulas(algorithm) for own in _given_values(formula)]
    running = Counter(x.family for x in written if x.indices)
    starts = Counter(x.name for x in written if not x.indices)
    loops = (part for part in _parts(algorithm) if part.genre in (Genre.LOOP, Genre.ASIDE))
    inside = (formula for loop in loops for formula in _formulas(loop))
    changing = {x.name for formula in inside for x in _spoken_of(formula) if not x.indices}
    changing |= {name for name, count in starts.items() if count > 1}

    def is_steady(entry: Entry) -> bool:
        head, names = entry.names.mentions[0], entry.names
        is_one_value = running[head.family] == 1 and (head.indices or starts[head.name] == 1)
        is_closed = names.indices <= head.indices and changing.isdisjoint(names.standing)
        return bool(head.script and is_one_value and is_closed and not entry.under)

    values = [x for x in entries if x.definition is not None and x.mood is not Mood.ASSUMED]
    steady = list(filter(is_steady, values))
    # A rule must not reach back to a first term that is given some other way.
    told = {x.names.mentions[0].name for x in steady}
    unsure = {x.family for x in written if x.script and not x.indices and x.name not in told}
    return [x for x in steady if _is_shifted(x) or x.names.mentions[0].family not in unsure]


def _is_shifted(rule: Entry) -> bool:
    return "+" in rule.names.mentions[0].script


def _parts(part: Part) -> Iterator[Part]:
    for own in part.content:
        if isinstance(own, Part):
            yield own
            yield from _parts(own)


def _formulas(part: Part) -> Iterator[Tokens]:
    for mark in (mark for utterance in part.utterances() for mark in utterance.marks):
        if isinstance(mark, Display):
            yield from (chain.tokens for chain in mark.layout.chains)
        else:
            yield mark


def _heads(side: Tokens) -> Iterator[Mention]:
    inner = side[1:-1] if side and (side[0].text, side[-1].text) == ("(", ")") else side
    for subject in subjects_of(inner):
        yield from Names.of(subject).mentions[:1]


def _spoken_of(formula: Tokens) -> Iterator[Mention]:
    """As i is in "sample i", and g in "g ← ∇f(x)"."""
    for clause in (formula, *split(formula, (",", ";", r"\quad"))):
        yield from _heads(split(clause, words.ALL_RELATIONS)[0])


def _given_values(formula: Tokens) -> Iterator[Mention]:
    """Both x₀ and v₀ are, in x₀ = v₀ = 0."""
    clauses = split(formula, (",", ";")) if signs_of(formula)[1:] else [formula]
    for clause in clauses:
        sides = split(clause, words.ALL_RELATIONS)
        if {*signs_of(clause)[:1]} <= {"=", r"\gets", r"\leftarrow", r"\sim", *words.DEFINING}:
            yield from (head for side in sides[:-1] for head in _heads(side))
