"""A typed witness as a reader is told it: arrays by entries, sequences by their first values."""

from collections.abc import Sequence
from math import prod

from numerics.terms.sorts import Array, Fn, Type
from numerics.terms.tree import FALSE, TRUE, Op, Sort, Term, name, number, subterms
from theory.claims.tidying import tidied
from theory.kernel.evidence import Assignment
from theory.kernel.grounding.points import WEIGHTS, BoundValues, Grounding
from theory.kernel.grounding.recursions import last_index
from theory.kernel.grounding.tails import window

_FIRST_VALUES = 3


def _listed(items: Sequence[str], brackets: str = "()") -> str:
    return f"{brackets[0]}{', '.join(items)}{brackets[1]}"


def array_text(entries: Sequence[str], sort: Type, columns: int) -> str:
    """A column is (1, 0), and a matrix or a row is a list of its rows."""
    if not isinstance(sort, Array) or sort.is_column:
        return _listed(entries) if isinstance(sort, Array) else entries[0]
    starts = range(0, len(entries), columns)
    return _listed([_listed(entries[i : i + columns], "[]") for i in starts], "[]")


def instance_texts(point: Assignment) -> dict[str, str]:
    ground = Grounding(dict(point))
    texts = {}
    for x, _ in point:
        if x == WEIGHTS:
            texts[x.label] = _listed([_entry_text(weight) for weight in ground.weights])
        elif isinstance(x.sort, Fn):
            texts[x.label] = _function_text(ground, x, x.sort, ())
        else:
            texts[x.label] = _value_text(ground, ground.entries(x), x.sort)
    return texts


def _entry_text(entry: Term) -> str:
    if entry in (TRUE, FALSE):
        return "true" if entry == TRUE else "false"
    return str(entry if entry.op is Op.NUMBER else tidied(entry))


def _value_text(ground: Grounding, entries: Sequence[Term], sort: Type) -> str:
    return array_text(list(map(_entry_text, entries)), sort, ground.shape(sort)[1])


def _function_text(ground: Grounding, x: Term, sort: Fn, given: BoundValues) -> str:
    """With these first arguments."""
    if len(given) == len(sort.takes):
        return _value_text(ground, ground.applied(x, given), sort.gives)

    def at(*entries: Term) -> str:
        return _function_text(ground, x, sort, (*given, entries))

    taken = sort.takes[len(given)]
    if taken is Sort.OUTCOME:
        return _listed([at(number(i)) for i in range(len(ground.weights))])
    variables = _variables(ground, taken, len(given))
    formula = f"{_listed(list(map(str, variables))) if variables[1:] else variables[0]} -> "
    if taken is not Sort.INTEGER:
        return formula + at(*variables)
    if (last := last_index(ground.point[x])) is not None:
        first = [at(number(k)) for k in range(int(last.value) + 1)]
        return f"{_listed([*first, '...'])} from index 0, by its recursion"
    later = (_variables(ground, t, i) for i, t in enumerate(sort.takes) if i > len(given))
    anywhere = ground.applied(x, (*given, variables, *later))
    if variables[0] not in frozenset().union(*(entry.names for entry in anywhere)):
        return f"{at(number(0))} at every index"
    near = window(anywhere, variables[0]) or range(0)
    indices = range(min(near.start, 0), max(near.stop + 2, _FIRST_VALUES))
    while indices.start < 0 and at(number(indices[0])) == at(number(indices[1])):
        indices = indices[1:]
    values = [at(number(k)) for k in indices]
    if not any(t.op in (Op.TABLE, Op.CASES) for t in subterms(*anywhere, inside_functions=True)):
        return (
            f"{_listed([*values, '...'])} from index {indices.start}, by {formula}{at(*variables)}"
        )
    while len(values) > _FIRST_VALUES and len(set(values[-3:])) == 1:
        values.pop()
    start = f" from index {indices.start}"
    if all(value.endswith(start) for value in values):  # of sequences
        values, start = [value.removesuffix(start) for value in values], f"{start} in each place"
    return _listed([*values, "..."]) + start


def _variables(ground: Grounding, sort: Type, place: int) -> tuple[Term, ...]:
    if sort is Sort.OUTCOME:
        return (name("w" + "'" * place, Sort.INTEGER),)
    if sort is Sort.INTEGER:
        return (name("k" + "'" * place, sort),)
    size, letter = prod(ground.shape(sort)), "uvz"[place % 3] * (1 + place // 3)
    return tuple(name(f"{letter}{i + 1}" if size > 1 else letter) for i in range(size))
