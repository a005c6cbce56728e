"""One thing that a document says, and which of them are in force at a place."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cached_property
from itertools import islice

from theory.documents.context import formulas
from theory.documents.context.names import Names, families_of
from theory.documents.context.rounds import Round
from theory.documents.prose.moods import Mood
from theory.documents.syntax.brackets import signs_of
from theory.documents.syntax.definitions import Definition
from theory.documents.syntax.tokens import Token, Tokens, written

MOST_SEEN = 200  # entries, the latest; so a step's cost does not grow with its place
_MOST_CLAIMS = 40
_SUPPOSING = (Mood.ASSUMED, Mood.CONDITION)
_OF_A_BOUND = frozenset({"<", r"\le", ">", r"\ge", "(", "["})


class Life(Enum):
    SENTENCE = auto()
    PARAGRAPH = auto()
    PART = auto()


@dataclass(eq=False)
class Entry:
    formula: Tokens  # none, if it only brings in names, or is a condition in words
    origin: Token
    mood: Mood
    sentence: int
    life: Life = Life.PART
    subjects: frozenset[str] = frozenset()  # the names that it gives a range, a type or a value
    renews: bool = False  # what was said of them before is about something else
    frees: bool = False  # or at least their definitions are
    definition: Definition | None = None
    claims: tuple[int, ...] = ()  # the steps that assert it
    under: Sequence[Entry] = ()  # what it was said to rest on
    is_understood: bool = True
    is_for_any_index: bool = False
    is_a_hypothesis: bool = False  # of the theorem in hand
    is_cited: bool = False
    is_an_inner_link: bool = False  # of a chain that another entry sums up
    adds: bool = False  # to the bounds on its subjects, as after "suppose also"
    is_unchecked: bool = False  # a proof asserts it, but it says too little to be a step
    parameters: frozenset[str] = frozenset()  # of the function whose value it works out
    is_of_an_algorithm: bool = False  # a rule of one, or the end of such rules
    last_term: Round | None = None  # that such a rule gives
    law: Tokens = ()  # whose density it defines
    is_concluded: bool = False  # by a theorem, so that its proof may not assume it
    example: Entry | None = None  # a value that it outlasts, and that the text may yet mean
    ends_a_value: bool = False  # and gives no other, since the text may or may not keep to one

    @classmethod
    def in_words(cls, origin: Token, sentence: int) -> Entry:
        """A condition that is not understood."""
        return cls((), origin, Mood.CONDITION, sentence, is_understood=False)

    def end_of_a_value(self) -> Entry:
        """Of the one that its subjects had before it."""
        end = Entry((), self.origin, Mood.CHOSEN, self.sentence, subjects=self.subjects)
        return replace(end, renews=True, ends_a_value=True)

    @property
    def is_a_numeral(self) -> bool:
        """Its value has no name in it."""
        return len(self.names.mentions) == 1

    @property
    def is_of_a_case(self) -> bool:
        """It rests on a condition that no formula states."""
        return any(x.mood is Mood.CONDITION and not x.formula for x in self.under)

    @cached_property
    def names(self) -> Names:
        return Names.of(self.formula, self.subjects)

    @cached_property
    def spelling(self) -> str:
        return written(self.formula)

    @cached_property
    def is_an_equation(self) -> bool:
        return "=" in signs_of(self.formula)

    @cached_property
    def valued(self) -> str:
        return formulas.valued_by(self.formula)

    @cached_property
    def has_a_mean(self) -> bool:
        return formulas.has_a_mean(self.formula)

    @cached_property
    def is_a_declaration(self) -> bool:
        return bool(self.subjects) and formulas.is_a_declaration(self.formula)

    @property
    def is_a_range(self) -> bool:
        """It gives its subjects a type, a property or bounds."""
        return bool(self.subjects) and self.definition is None and not self.claims

    @property
    def is_inferred(self) -> bool:
        """It is said to follow from what was supposed."""
        is_asserted = self.mood in (Mood.ASSERTED, Mood.REASON) and self.definition is None
        return is_asserted or bool(self.claims)

    @cached_property
    def picks_a_case(self) -> bool:
        """As "suppose x = y" and "let n = 1" do, and an abbreviation does not."""
        if self.definition is None:
            return False
        return self.mood is Mood.ASSUMED or self.is_a_numeral

    @cached_property
    def variables(self) -> frozenset[str]:
        """The names that it is said to hold for all values of."""
        own = (x for x in self.under if x.sentence == self.sentence and x.mood is Mood.GENERAL)
        parameters = self.definition.parameters if self.definition else ()
        return frozenset(parameters).union(*(x.subjects for x in own))

    @cached_property
    def about(self) -> frozenset[str]:
        """The names whose present values it speaks of."""
        return (self.names.standing if self.is_for_any_index else self.names.free) - self.variables

    @cached_property
    def ties(self) -> frozenset[str]:
        """The names that it links. A declaration says nothing of its dimensions."""
        own = self.subjects if self.is_a_declaration else self.names.free
        return own | families_of(own)

    @cached_property
    def bounded(self) -> frozenset[str]:
        """The names that it bounds by numerals."""
        is_a_bound = self.is_a_range and any(token.text in _OF_A_BOUND for token in self.formula)
        return self.subjects if is_a_bound and self.names.standing == self.subjects else frozenset()


def in_force(latest_first: Iterable[Entry]) -> list[Entry]:
    """Without those that speak of a name in a meaning, or a range, that it has since lost."""
    found: list[Entry] = []
    renewed: dict[str, Entry] = {}
    bounded: dict[str, int] = {}  # the sentence that last did so
    freed: dict[str, int] = {}  # likewise
    reopened: dict[str, int] = {}  # likewise, by "now suppose x > 1"
    claims = 0
    for entry in islice(latest_first, MOST_SEEN):
        is_stale = not entry.about.isdisjoint(renewed) and _is_outdated(entry, renewed)
        is_stale |= entry.definition is not None and any(
            freed.get(x, 0) > entry.sentence for x in entry.subjects
        )
        is_stale |= entry.picks_a_case and any(
            reopened.get(x, 0) > entry.sentence for x in entry.subjects
        )
        if entry.mood in _SUPPOSING and entry.is_a_range and entry.formula:
            reopened |= dict.fromkeys((x for x in entry.subjects if "_" not in x), entry.sentence)
        if entry.frees:
            freed |= dict.fromkeys((x for x in entry.subjects if "_" not in x), entry.sentence)
        if not entry.is_a_hypothesis:
            for name in entry.bounded:
                is_stale |= bounded.get(name, entry.sentence) != entry.sentence
        if is_stale and entry.definition is not None:
            for name in renewed.keys() & entry.subjects:  # what was said of its old value goes too
                change = renewed[name].sentence
                found = [x for x in found if x.sentence >= change or name not in x.about]
        if entry.renews:
            renewed |= dict.fromkeys(entry.subjects, entry)
        if not entry.adds:
            is_widened = entry.frees and entry.is_a_declaration  # "now suppose x ∈ R"
            bounded |= dict.fromkeys(
                entry.subjects if is_widened else entry.bounded, entry.sentence
            )
        claims += bool(entry.claims)
        if not is_stale and (claims <= _MOST_CLAIMS or not entry.claims):
            found.append(entry)
    return found


def _is_outdated(entry: Entry, renewed: dict[str, Entry]) -> bool:
    for name in entry.about:
        if (new := renewed.get(name)) and new.sentence != entry.sentence and _outdates(new, entry):
            return True
    return False


def _outdates(new: Entry, old: Entry) -> bool:
    if old.definition is not None:
        return not new.subjects.isdisjoint(old.subjects)
    if new.definition is not None:  # what holds of an arbitrary value holds of the one chosen
        return new.mood is Mood.INTRODUCED
    if old.is_a_hypothesis:
        return new.mood is Mood.GENERAL and new.spelling != old.spelling and old.is_a_range
    return True
