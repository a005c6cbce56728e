"""A definition such as R(h) = Σ h(x_i), written out at the functions that a step gives it."""

from collections.abc import Iterator

from theory.documents.context.entries import Entry
from theory.documents.prose.templates import subjects_of
from theory.documents.syntax.brackets import arguments_in, partners, texts
from theory.documents.syntax.dependence import bound_in
from theory.documents.syntax.syntax import letters_in
from theory.documents.syntax.tokens import Token, Tokens, written

_MOST_INSTANCES = 4


def takes_a_function(entry: Entry) -> bool:
    parameters = entry.definition.parameters if entry.definition else ()
    return any(own.is_applied and own.name in parameters for own in entry.names.mentions[1:])


def instances_in(step: Tokens, entry: Entry) -> list[Tokens]:
    found = {written(formula): formula for formula in _instances(step, entry)}
    return list(found.values())[:_MOST_INSTANCES]


def _instances(step: Tokens, entry: Entry) -> Iterator[Tokens]:
    if (value := entry.definition) is None:
        return
    head, taken = [*texts(value.head.tokens), "("], bound_in(entry.formula) | bound_in(step)
    for opening, closing in partners(step).items():
        start = opening + 1 - len(head)
        is_a_script = texts(step[start - 1 : start]) in (["_"], ["^"])
        if texts(step[max(start, 0) : opening + 1]) != head or is_a_script:
            continue
        arguments = arguments_in(step[opening + 1 : closing])
        are_names = all(subjects_of(x) and x[-1].text != ")" for x in arguments)
        if are_names and len(arguments) == len(value.parameters):
            if taken.isdisjoint(letters_in(step[opening:closing])):
                body = _with(value.body, dict(zip(value.parameters, arguments, strict=True)))
                if body:
                    yield [*step[start : closing + 1], value.sign, *body]


def _with(body: Tokens, arguments: dict[str, Tokens]) -> list[Token]:
    """Nothing, if a parameter has a script or stands in one, and so is part of another name."""
    found: list[Token] = []
    for before, token, after in zip(["", *texts(body)], body, [*texts(body[1:]), ""], strict=False):
        if token.text in arguments and (before in ("_", "^") or after in ("_", "^", "'")):
            return []
        found += arguments.get(token.text, [token])
    return found
