"""The dimensions, limits and indices of a statement, and small values for them."""

from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import islice, product

from numerics.terms.operators import RANGED
from numerics.terms.tree import (
    FALSE,
    Op,
    Sort,
    Term,
    flatten,
    free_names,
    ge,
    names_and_dimensions,
    number,
    subterms,
)
from theory.kernel.evidence import Rejected
from theory.kernel.grounding.points import Grounding
from theory.kernel.statement import Statement

Counts = tuple[tuple[Term, int], ...]

_SIZES = (1, 2, 3, 0, 4, *range(5, 25), *range(-1, -5, -1))
RANKS, _EVEN_RANKS, _MOST_COUNTS = 5, 3, 4000


def all_parts(*terms: Term) -> list[Term]:
    return subterms(*terms, inside_functions=True)


def counts_in(statement: Statement) -> list[Term]:
    """The integer names that are dimensions, limits or indices. Any other is a parameter."""
    fixed = set(statement.dimensions)
    fixed.update(*map(_placing, (*statement.given, statement.show)))
    return [x for x in statement.names if x in fixed and x.sort is Sort.INTEGER]


@lru_cache(maxsize=1 << 10)
def _placing(formula: Term) -> set[Term]:
    """The names in its limits and its indices."""
    found = set[Term]()
    for part in all_parts(formula):
        if part.op in (*RANGED, Op.APPLY, Op.ENTRY):
            found.update(x for arg in part.args[1:] if not arg.is_typed for x in arg.names)
        elif part.op is Op.FUNCTION and part.value is Sort.INTEGER:
            guards = (t for t in all_parts(part) if t.sort is Sort.TRUTH and not t.is_typed)
            found.update(x for guard in guards if guard.loose for x in guard.names)
    return found


def allows(conditions: list[Term], counts: Mapping[Term, int]) -> bool:
    return all(
        _may_hold(condition, tuple(pair for pair in counts.items() if pair[0] in names))
        for condition in conditions
        if (names := _sizes_in(condition)) <= counts.keys()
    )


@lru_cache(maxsize=1 << 10)
def _sizes_in(condition: Term) -> frozenset[Term]:
    return frozenset(names_and_dimensions(condition))


@lru_cache(maxsize=1 << 12)
def _may_hold(condition: Term, counts: Counts) -> bool:
    try:
        return Grounding({x: number(n) for x, n in counts})(condition) != FALSE
    except Rejected:
        return False


def _choices(statement: Statement) -> tuple[list[Term], list[list[int]], list[Term]]:
    """The counts, the first values that each may take, and the conditions on them."""
    names = counts_in(statement)
    given = [part for formula in statement.given for part in flatten(Op.AND, formula)]
    conditions = [c for c in given if not c.is_typed and c.names <= set(names)]
    conditions += [ge(d, 1) for d in statement.dimensions]
    written = [int(t.value) for t in all_parts(*conditions) if t.op is Op.NUMBER and t.value.q == 1]
    sizes = list(dict.fromkeys([*_SIZES, *(n + step for n in written for step in (0, 1))]))
    alone = {x: [c for c in conditions if _sizes_in(c) <= {x}] for x in names}
    choices = [list(islice((n for n in sizes if allows(alone[x], {x: n})), RANKS)) for x in names]
    return names, choices, conditions


def even_counts(statement: Statement) -> Iterator[Counts]:
    """Each count at its first value, then at its second and its third, or as near as is allowed.

    After the first, every other index is a place ahead, so that x_m is not always x_n.
    """
    names, choices, conditions = _choices(statement)
    reads = (t for t in all_parts(statement.show) if t.op in (Op.APPLY, Op.ENTRY))
    indices = free_names(*(i for t in reads for i in t.args[1:] if i.sort is Sort.INTEGER))
    for rank in range(_EVEN_RANKS):
        starts = [rank + (rank > 0 and x in indices[1::2]) for x in names]
        orders = [[*own[i:], *reversed(own[:i])] for own, i in zip(choices, starts, strict=True)]
        if (counts := next(_allowed(names, orders, conditions, {}), None)) is not None:
            yield counts


def _allowed(
    names: list[Term], orders: list[list[int]], conditions: list[Term], chosen: dict[Term, int]
) -> Iterator[Counts]:
    if len(chosen) == len(names):
        yield tuple(chosen.items())
        return
    x = names[len(chosen)]
    for n in orders[len(chosen)]:
        if allows([c for c in conditions if x in c.names], chosen | {x: n}):
            yield from _allowed(names, orders, conditions, chosen | {x: n})


def small_counts(statement: Statement) -> Iterator[tuple[int, Counts]]:
    """Values for the counts that the hypotheses may allow, in rising order, each with its rank."""
    names, choices, conditions = _choices(statement)
    conditions = [c for c in conditions if len(_sizes_in(c)) != 1]  # the choices meet the others
    for rank in range(RANKS):
        ranks = islice(product(*(range(min(rank + 1, len(own))) for own in choices)), _MOST_COUNTS)
        for chosen in sorted((own for own in ranks if max(own, default=0) == rank), key=sum):
            counts = {x: own[i] for x, own, i in zip(names, choices, chosen, strict=True)}
            if allows(conditions, counts):
                yield rank, tuple(counts.items())
