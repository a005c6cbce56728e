"""What stays of an example's value: a text seldom says where it stops being meant."""

from collections.abc import Sequence
from dataclasses import replace

from theory.documents.context.entries import Entry, Life
from theory.documents.context.names import Names
from theory.documents.prose.moods import Mood
from theory.documents.syntax.tokens import Tokens

STILL_MEANT = "it may be meant for the example before it"


def trace_of(value: Entry, earlier: Sequence[Entry]) -> Entry:
    """If the name had another value, that one does not come back when the example ends."""
    is_a_change = value.renews and any(_contradicts(value, x) for x in earlier)
    life = Life.PART if is_a_change else Life.PARAGRAPH
    trace = Entry((), value.origin, Mood.CHOSEN, value.sentence, life, value.subjects)
    return replace(trace, renews=is_a_change, example=value)


def _contradicts(value: Entry, older: Entry) -> bool:
    """A numeral may be an instance of a formula, as in "let c = a/b, e.g. c = 2"."""
    is_an_instance = len(value.names.mentions) == 1 < len(older.names.mentions)
    return bool(older.definition and older.subjects & value.subjects) and not is_an_instance


def may_be_of_an_example(step: Tokens, entries: Sequence[Entry]) -> bool:
    """Whether it has a name whose value in an example has ended."""
    ended = [x.subjects for x in entries if x.example is not None and x.example not in entries]
    return bool(ended) and not Names.of(step).free.isdisjoint(frozenset[str]().union(*ended))
