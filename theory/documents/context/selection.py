"""The entries that bear on a step, the nearest first."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from theory.documents.context import formulas
from theory.documents.context.entries import Entry
from theory.documents.context.lending import InHand, Lender
from theory.documents.context.names import Mention, families_of
from theory.documents.context.running_out import run_out
from theory.documents.prose.moods import Mood
from theory.documents.relations import Relation
from theory.documents.syntax import vocabulary as words
from theory.documents.syntax.brackets import split
from theory.documents.syntax.facts import Fact
from theory.documents.syntax.scope import Scope
from theory.documents.syntax.tokens import Token, Tokens, written

_RELATIONS = (5, 2)  # about the step's own names, and then about those of these
_NEW_NAMES, _CITED, _INNER = 1.6, 0.7, 0.5  # what each does to a distance
_MOST_RANGES, _MOST_DEFINITIONS, _LONGEST_FACT = 24, 8, 400


class FactSource(NamedTuple):
    origin: Token
    claims: tuple[int, ...]
    is_unchecked: bool


class Selected(NamedTuple):
    facts: list[Fact]
    sources: list[FactSource]
    unheeded: frozenset[str]  # names of which the text says what was not understood
    may_lack_a_fact: bool  # a step on its own names is withheld, since it may not hold here


def selected(
    relation: Relation,
    scope: Scope,
    entries: Sequence[Entry],
    carried: Callable[[int], list[Tokens] | None],
    changing: frozenset[str],
) -> Selected:
    """`carried` gives the comments that another step rests on, if it can be used here."""
    if scope.forgotten:
        entries = [x for x in entries if scope.forgotten.isdisjoint(t.text for t in x.formula)]
    hand = InHand(relation.tokens)
    subject = formulas.valued_by(relation.tokens)
    # A mean among the facts would make the names of a step that has none random.
    may_have_means = bool(subject) or formulas.has_a_mean(relation.tokens)
    ended, own = run_out(entries, relation.tokens), frozenset(hand.families)
    said = [x for x in _usable(relation, entries, subject, may_have_means) if x not in ended]
    lender = Lender(entries, scope, hand, carried)
    selection = _Selection(scope, said, hand, lender, may_have_means, changing)
    selection.choose()
    pairs = [(fact, x) for x in said for fact in selection.chosen.get(x, ())]
    confined = (x for x in said if x.is_of_a_case and not selection.chosen.get(x))
    return Selected(
        [fact for fact, _ in pairs],
        [FactSource(entry.origin, entry.claims, entry.is_unchecked) for _, entry in pairs],
        frozenset[str]().union(*(x.subjects & hand.free for x in entries if not x.is_understood)),
        any(x.claims and x.names.families <= own for x in (*ended, *confined)),
    )


def _usable(
    relation: Relation, entries: Sequence[Entry], subject: str, may_have_means: bool
) -> list[Entry]:
    """`subject` is what the step gives a value to, if anything."""
    first: dict[str, Entry] = {}
    for entry in (x for x in entries if 0 < len(x.formula) <= _LONGEST_FACT):
        first.setdefault(entry.spelling, entry)
    may_be_imaginary = not any(x.is_a_range and "i" in x.subjects for x in entries)
    in_its_chain = set(map(id, relation.chain.tokens))
    start, *later = relation.chain.written_sides
    own = written(relation.tokens)

    def restates(entry: Entry) -> bool:
        """A chain must not rest on what it sets out to show, nor a step on a mention of it."""
        if not entry.claims:
            is_supposed = entry.mood.is_supposed or entry.mood.is_conditional or entry.definition
            return entry.spelling == own and not is_supposed
        if id(entry.formula[-1]) in in_its_chain:  # it can only say what a name stands for
            return not (entry.is_an_equation and formulas.value_in(entry.formula))
        if not entry.spelling.startswith(start):
            return False
        sides = split(entry.formula, words.ALL_RELATIONS)
        return written(sides[0]) == start and written(sides[-1]) in later[1:]

    # A name that has had several values has changed its meaning, or some were approximations.
    values = [x for x in first.values() if subject and x.valued == subject]
    superseded = values[1:] if len(values) > 2 else []
    return [
        entry
        for entry in first.values()
        if entry not in superseded
        if not (may_be_imaginary and "i" in entry.names.standing - entry.names.indices)
        if (may_have_means or not entry.has_a_mean) and not restates(entry)
        if r"\int" in own or r"\int" not in entry.spelling or entry.definition
    ]


def _rests_on_a_mean(fact: Fact) -> bool:
    return any(map(formulas.has_a_mean, fact.conditions))


class _Selection:
    def __init__(
        self,
        scope: Scope,
        said: Sequence[Entry],
        hand: InHand,
        lender: Lender,
        may_have_means: bool,
        changing: frozenset[str],
    ) -> None:
        self.hand, self.lender, self.may_have_means = hand, lender, may_have_means
        self.changing = changing
        self.spent: set[str] = set()  # the changing constants that a chosen fact has
        # A comment outranks the text, and a := that holds only in part is no definition.
        overruled = {
            own.head.family for own in scope.definitions if own.declared or own.is_unusable
        }
        declared = {own.head.family for own in scope.definitions if own.declared}
        self.values = [
            x
            for x in said
            if x.definition
            and x.definition.head.family not in (declared if x.claims else overruled)
        ]
        self.ranges = [x for x in said if x.is_a_range]
        self.relations = [x for x in said if x.definition is None and not x.is_a_range]
        self.chosen: dict[Entry, list[Fact]] = {}

    def choose(self) -> None:
        self._follow_definitions()
        for count in _RELATIONS:
            distances = {x: self._distance(x) for x in self.relations if x not in self.chosen}
            near = sorted((x for x in distances if distances[x] < 1), key=distances.__getitem__)
            for entry in near[:count]:
                self._take(entry)
            self._follow_definitions()
        for _ in range(2):
            names = self.hand.families | self.hand.free
            wanted = [x for x in self.ranges if not names.isdisjoint(families_of(x.subjects))]
            wholes = {name.removesuffix("_") for name in names}  # of which it may have entries
            wanted += [x for x in self.ranges if x.subjects & wholes and "]^" in x.spelling]
            wanted += [x for x in self.ranges if x.is_a_declaration and x.names.free & names][:2]
            for entry in wanted[:_MOST_RANGES]:
                self._take(entry)

    def _distance(self, entry: Entry) -> float:
        """The share of its names that are new. A fact about none of the step's is out of reach."""
        own = entry.names.families - entry.variables
        shared = len(own & self.hand.families)
        if not shared:
            is_offered = entry.is_cited or (entry.mood is Mood.REASON and bool(entry.variables))
            return 0.5 if is_offered and not own else 1
        distance = _NEW_NAMES * (1 - shared / len(own)) - 0.02 * min(shared, 5)
        if entry.is_cited:
            distance -= _CITED
        return distance + _INNER if entry.is_an_inner_link else distance

    def _follow_definitions(self) -> None:
        """Those of the names in hand, and of the names in those."""
        for _ in range(_MOST_DEFINITIONS):
            wanted = (x for x in self.values if x not in self.chosen and self._is_in_hand(x))
            if (entry := next(wanted, None)) is None:
                return
            self._take(entry)

    def _is_in_hand(self, value: Entry) -> bool:
        head = value.names.mentions[0]
        return head.family in self.hand.families if head.indices else head.name in self.hand.free

    def _take(self, entry: Entry) -> None:
        if entry not in self.chosen:
            constants = self._changing_in(entry)
            # A second mention may be of another value.
            is_once = len({*constants} - self.spent) == len(constants)
            lent = self.lender.facts(entry) if is_once else ()
            self.chosen[entry] = [x for x in lent if self.may_have_means or not _rests_on_a_mean(x)]
            for fact in self.chosen[entry]:
                self.hand.add(entry.names, fact)
                self.spent.update(constants)

    def _changing_in(self, entry: Entry) -> list[str]:
        """A range such as C > 0 holds of every value."""
        if not self.changing or (entry.is_a_range and entry.names.standing == entry.subjects):
            return []
        own = (x for x in entry.names.mentions if x.letter.text in self.changing)
        return [x.name for x in own if not (x.is_an_index or self._has_a_formula(x))]

    def _has_a_formula(self, name: Mention) -> bool:
        """As a kernel K(x, y) may, and the constant C(d) does not."""
        rules = (x.definition for x in self.values if name.name in x.subjects)
        return name.is_applied and any(own and own.parameters for own in rules)
