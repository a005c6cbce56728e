"""Names for a supremum that may be infinite, of which no step may take it that they are numbers."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from theory.documents.context.names import Names
from theory.documents.prose.extrema import is_endless
from theory.documents.syntax.definitions import Definition
from theory.documents.syntax.dependence import binds, subscript_at
from theory.documents.syntax.facts import Fact
from theory.documents.syntax.natures import NOTHING_SAID, Said
from theory.documents.syntax.scope import Scope
from theory.documents.syntax.tokens import Tokens


def with_suprema_in_sight(
    facts: Sequence[Fact], scope: Scope, said: Mapping[str, Said]
) -> Sequence[Fact]:
    """A step is first tried without the text's definitions, but it must not be without these."""
    values = [*scope.definitions, *(x.definition for x in facts if x.definition is not None)]
    needed = {x for own in values for x in _behind_a_doubtful_supremum(own, values, said)}
    while needed and (more := {x for x in values if _is_made_of(x, needed)} - needed):
        needed |= more
    return [
        replace(x, definition=replace(x.definition, is_read=False))
        if x.definition is not None and x.definition in needed
        else x
        for x in facts
    ]


def _is_made_of(value: Definition, others: set[Definition]) -> bool:
    doubtful = (own for own in others if not own.parameters or any(_suprema(own.body)))
    return not {own.head.mark for own in doubtful}.isdisjoint(x.text for x in value.body)


def _suprema(body: Tokens) -> Iterator[Tokens]:
    """Each with all that follows it."""
    return (body[i:] for i, token in enumerate(body) if token.text in (r"\sup", r"\inf"))


def _behind_a_doubtful_supremum(
    value: Definition, values: Sequence[Definition], said: Mapping[str, Said]
) -> Iterator[Definition]:
    """Itself and the functions in it, if one is called unbounded or all are written out."""
    for supremum in _suprema(value.body):
        variables, mentions = binds(supremum, 0), Names.of(supremum).mentions
        moving = [x for x in mentions if x.is_applied or x.indices & variables]
        heard = (said.get(x.family, NOTHING_SAID) for x in moving)
        families = {x.family for x in moving}
        functions = [x for x in values if x.head.family in families]
        is_written_out = families == {x.head.family for x in functions}
        if any(x.is_unbounded or x.tends_to_infinity for x in heard) or (
            is_written_out and is_endless(subscript_at(supremum, 0))
        ):
            yield from (value, *functions)
