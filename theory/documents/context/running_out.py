"""What a step may not use, since it speaks of a term past the last round of a loop."""

from collections.abc import Sequence

from theory.documents.context.entries import Entry
from theory.documents.context.rounds import Ends, ends_through, is_past
from theory.documents.syntax.tokens import Tokens


def run_out(entries: Sequence[Entry], step: Tokens) -> set[Entry]:
    """The rules of the loop, and what was derived from them for any round."""
    derived = [x for x in entries if x.is_inferred and x.is_for_any_index and x.names.indices]
    rules = {x for own in (entries, *(x.under for x in derived)) for x in own if x.last_term}
    if not rules:
        return set()
    values = [x for x in entries[::-1] if x.definition and not x.is_of_an_algorithm]

    def is_passed(ends: Ends) -> bool:
        """Also by a name such as D_t = ‖x_t‖, which is made of those terms."""
        for value in values:
            head = value.names.mentions[0].family
            if all(family != head for family, _ in ends):
                ends = ends | {x for x in ends_through(value.names, ends) if x[0] == head}
        return any(is_past(step, family, last) for family, last in ends)

    found = {x for x in rules if is_passed(_ends_of([x]))}
    for entry in derived:
        if ends := _ends_of([*entry.under, *entries]):
            default = max(last for _, last in ends)
            is_general = default.letter not in entry.names.indices
            if is_general and is_passed(ends_through(entry.names, ends, default)):
                found.add(entry)
    return found


def _ends_of(entries: Sequence[Entry]) -> Ends:
    return {(x.names.mentions[0].family, x.last_term) for x in entries if x.last_term}
