"""Which assignments of an algorithm hold as equations in the analysis of it."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from theory.documents.context.entries import Entry
from theory.documents.context.names import Mention, Names
from theory.documents.context.parts import Genre, Part
from theory.documents.context.rounds import last_term
from theory.documents.context.utterances import Utterance
from theory.documents.outline import Display
from theory.documents.prose.moods import Mood
from theory.documents.prose.templates import subjects_of
from theory.documents.source.pseudocode import ARROWS
from theory.documents.syntax import vocabulary as words
from theory.documents.syntax.brackets import signs_of, split
from theory.documents.syntax.tokens import Tokens, written

_ASSIGNING = frozenset({"=", r"\sim", *ARROWS, *words.DEFINING})
_BETWEEN_CLAUSES = (",", ";", *words.GAPS)
# Nothing marks the end of a branch that is typed in words.
_BRANCHES = re.compile(r"\b(if|else|otherwise|continue|skip|option|case|with probability)\b")
_STOPS = re.compile(r"\b(stop|return|terminate|halt|break)\b")
_ONLY_AT_TIMES = re.compile(
    r"\b(optional\w*|default|typical\w*|(?<!for )every|(sample|draw)( \w+)? §$)"
)
_ENDS_A_RULE = re.compile(
    r"[ ,;.]*($|\(|//|(and|where|with|then)\b|for( all| each| every)? $)|"
    r"[,;] (?!\w+ed |mod|plus|minus)(\w+ ){1,3}$"
)
_ONLY_READS = re.compile(
    r"(^unless|\b(return|output|play|predict|send|broadcast|query))\b|"
    r"\b(at|from|using|with|to|on|for|of) $"
)
_ALTERS = re.compile(r"\b(normali[sz]e|project|clip|truncate|rescale|round off|reset)\b", re.I)
_PICKS = re.compile(r"\b(pick|choose|select|sample|draw|find|let)\b[^§]*$")
_COUNTS = re.compile(r"(\w)(=|:=|\\gets|\\leftarrow) ?(\d|\1\+1)\b")
_A_DRAW = re.compile(
    r"(?<![a-zA-Z_])[NU]\}?[(\[]|(?i:unif|rand|sampl|noise)|Lap|Ber|Bin|Gauss|Normal|Gumbel|Poi"
)


@dataclass(frozen=True)
class Algorithm:
    rules: list[Entry]
    sequences: frozenset[str]  # to which it gives values, with or without a rule

    def contradicts(self, entry: Entry) -> bool:
        """Whether that gives the terms of one of its sequences in another way."""
        if entry.definition is None or self.sequences.isdisjoint(entry.subjects):
            return False
        return all(rule.spelling != entry.spelling for rule in self.rules)

    def is_a_rival_of(self, other: Algorithm) -> bool:
        return any(map(self.contradicts, other.rules)) or any(map(other.contradicts, self.rules))


class _Formula(NamedTuple):
    tokens: Tokens
    line: int
    before: str  # the words of its sentence
    after: str  # up to the next formula
    is_in_a_branch: bool  # that is typed in words

    @property
    def is_always_run(self) -> bool:
        is_qualified = _ONLY_AT_TIMES.search(f"{self.before}§") or _ONLY_AT_TIMES.search(self.after)
        return not (self.is_in_a_branch or is_qualified) and bool(_ENDS_A_RULE.match(self.after))

    @property
    def changed(self) -> list[Mention]:
        """Also in words, as x is in "project x onto K"."""
        if signs_of(self.tokens) or _ONLY_READS.search(self.before):
            return list(_given_values(self.tokens))
        return list(_heads(self.tokens))

    @property
    def picked(self) -> set[str]:
        """As j is in "pick j" and j ← argmax vᵢ, and a counter is not."""
        if _COUNTS.search(written(self.tokens)):
            return set()
        own = _spoken_of if _PICKS.search(self.before) else _given_values
        return {x.name for x in own(self.tokens)}


def algorithm_in(part: Part, entries: Sequence[Entry]) -> Algorithm:
    """Each rule gives a term of a sequence its only value, from names that are not overwritten."""
    formulas = list(_formulas(part))
    assigned = [own for formula in formulas for own in _given_values(formula.tokens)]
    running = Counter(x.family for x in assigned if x.indices)
    starts = Counter(x.name for x in assigned if not x.indices)
    changing = _changing(part, starts)
    places = {id(token): i for i, formula in enumerate(formulas) for token in formula.tokens}
    last_changes = {key: x.line for x in formulas for own in x.changed for key in _keys_of(own)}
    picked = {name for formula in formulas for name in formula.picked}
    in_words = (
        i for i, x in enumerate(part.utterances()) if _ALTERS.search(x.text) and not x.marks
    )
    last_alteration = max(in_words, default=0)

    def is_steady(entry: Entry) -> bool:
        head, names = entry.names.mentions[0], entry.names
        is_one_value = running[head.family] == 1 and (head.indices or starts[head.name] == 1)
        used = names.standing - head.indices
        wholes = (name.partition("_")[0] for name in used)
        is_closed = names.indices <= head.indices - picked and changing.isdisjoint({*used, *wholes})
        return bool(head.script and is_one_value and is_closed and not entry.under)

    def is_final(entry: Entry) -> bool:
        if (place := places.get(id(entry.formula[0]))) is None or _A_DRAW.search(entry.spelling):
            return False
        head, own = entry.names.mentions[0], formulas[place]
        terms = [(x.family, x.script) for x in entry.names.mentions if x.indices]
        keys = [*terms, (head.family, None)] if head.indices else []
        last = max([last_alteration, *(last_changes.get(key, 0) for key in keys)])
        return own.is_always_run and last <= own.line

    values = [x for x in entries if x.definition is not None and x.mood is not Mood.ASSUMED]
    steady = [x for x in values if is_steady(x) and is_final(x)]
    # A rule must not reach back to a first term that is given some other way.
    told = {x.names.mentions[0].name for x in steady}
    terms = (*assigned, *(x for formula in formulas for x in _spoken_of(formula.tokens)))
    unsure = {x.family for x in terms if x.script and not x.indices and x.name not in told}
    rules = (x for x in steady if _is_shifted(x) or x.names.mentions[0].family not in unsure)
    lasts = ((x, last_term(part, x.names.mentions[0])) for x in rules)
    marked = [replace(x, is_of_an_algorithm=True, last_term=last) for x, last in lasts]
    return Algorithm(marked, frozenset(running))


def _keys_of(term: Mention) -> Iterator[tuple[str, str | None]]:
    yield term.family, term.script
    if not term.indices:  # any one term of its sequence
        yield term.family, None


def _changing(algorithm: Part, starts: Counter[str]) -> set[str]:
    """The names without an index. If no loop is marked, any line may be in one."""
    loops = [part for part in _parts(algorithm) if part.genre in (Genre.LOOP, Genre.ASIDE)]
    inside = (x for loop in loops for own in _formulas(loop) for x in _spoken_of(own.tokens))
    overwritten = {name for name, count in starts.items() if count > 1 or not loops}
    return overwritten | {x.name for x in inside if not x.indices}


def _is_shifted(rule: Entry) -> bool:
    return "+" in rule.names.mentions[0].script


def _parts(part: Part) -> Iterator[Part]:
    for own in part.content:
        if isinstance(own, Part):
            yield own
            yield from _parts(own)


def _formulas(part: Part) -> Iterator[_Formula]:
    is_in_a_branch = False
    for line, utterance in enumerate(part.utterances()):
        is_in_a_branch |= _opens_a_branch(utterance)
        gaps = [gap.lower() for gap in utterance.gaps]
        for place, mark in enumerate(utterance.marks):
            before = "§".join(gaps[: place + 1]).lstrip()
            chains = [x.tokens for x in mark.layout.chains] if isinstance(mark, Display) else [mark]
            for own in chains:
                yield _Formula(own, line, before, gaps[place + 1], is_in_a_branch)


def _opens_a_branch(line: Utterance) -> bool:
    return bool(_BRANCHES.search(line.text.lower())) and not _STOPS.search(line.text.lower())


def _heads(side: Tokens) -> Iterator[Mention]:
    inner = side[1:-1] if side and (side[0].text, side[-1].text) == ("(", ")") else side
    for subject in subjects_of(inner):
        yield from Names.of(subject).mentions[:1]


def _spoken_of(formula: Tokens) -> Iterator[Mention]:
    """As i is in "sample i", and g in "g ← ∇f(x)"."""
    yield from _given_values(formula)
    for clause in (formula, *split(formula, _BETWEEN_CLAUSES)):
        yield from _heads(split(clause, words.ALL_RELATIONS)[0])


def _given_values(formula: Tokens) -> Iterator[Mention]:
    """Both x₀ and v₀ are, in x₀ = v₀ = 0. So is x in x[i] ← 0, and in x += 1."""
    for clause in split(formula, _BETWEEN_CLAUSES) if signs_of(formula)[1:] else [formula]:
        if {*signs_of(clause)[:1]} <= _ASSIGNING:
            for i, side in enumerate(split(clause, words.ALL_RELATIONS)[:-1]):
                yield from list(_heads(side)) or Names.of(side).mentions[: i == 0]
