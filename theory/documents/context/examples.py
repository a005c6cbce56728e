"""What stays of an example's value: a text seldom says where it stops being meant."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from theory.documents.context.entries import Entry, Life
from theory.documents.context.formulas import subject_names, value_in
from theory.documents.context.names import Names
from theory.documents.prose.moods import Mood
from theory.documents.syntax.brackets import texts
from theory.documents.syntax.tokens import Tokens

STILL_MEANT = "it may be meant for the example before it"
_COUNTERS = frozenset("ijkmnt")  # whose values are only tried


def trace_of(value: Entry, earlier: Sequence[Entry], beside: Sequence[Tokens]) -> Entry:
    """If the name had another value, that one does not come back when the example ends."""
    is_a_change = value.renews and any(contradicts(value, x, beside) for x in earlier)
    life = Life.PART if is_a_change else Life.PARAGRAPH
    trace = Entry((), value.origin, Mood.CHOSEN, value.sentence, life, value.subjects)
    return replace(trace, renews=is_a_change, example=value)


def contradicts(value: Entry, older: Entry, beside: Sequence[Tokens]) -> bool:
    """A numeral is an instance of c = a/b only if its sentence gives a and b values too."""
    if not (older.definition and older.subjects & value.subjects):
        return False
    valued = frozenset[str]().union(*(subject_names(x) for x in beside if value_in(x)))
    is_a_numeral = value.is_a_numeral and not older.is_a_numeral
    return not (is_a_numeral and older.names.standing <= valued | value.subjects)


def values_given(made: Sequence[Entry]) -> Iterator[tuple[str, Entry | None]]:
    """Each name with the value that may yet be meant for it, or with none if it starts anew."""
    for entry in (x for x in made if x.example is None and not x.mood.is_conditional):
        value = entry.definition
        if value and len(value.subject.tokens) == 1 and not entry.subjects <= _COUNTERS:
            yield from ((name, entry) for name in entry.subjects if not entry.under)
        elif entry.renews:
            yield from ((name, None) for name in entry.subjects)


def former_values(
    step: Tokens, values: Mapping[str, Entry | None], entries: Sequence[Entry]
) -> list[Tokens]:
    """Those of its names that are no longer in force."""
    names = {x for x in {*texts(step)}.intersection(values) if values[x]}
    names &= Names.of(step).standing if names else names
    names.difference_update(*(x.subjects for x in entries if names and x.definition))
    return [own.formula for name in sorted(names) if (own := values[name])]


def may_be_of_an_example(step: Tokens, entries: Sequence[Entry]) -> bool:
    """Whether it has a name whose value in an example has ended."""
    ended = [x.subjects for x in entries if x.example is not None and x.example not in entries]
    return bool(ended) and not Names.of(step).free.isdisjoint(frozenset[str]().union(*ended))
