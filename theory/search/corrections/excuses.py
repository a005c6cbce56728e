"""What authors often leave unsaid, and whether it would make a failing relation true."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from numerics.terms.definitions import identity, indicator
from numerics.terms.sorts import Array, Fn, IllSorted
from numerics.terms.tree import ONE, Op, Sort, Term, call, free_names, gt, substitute, subterms
from theory.search.corrections.bench import Bench
from theory.search.corrections.rewriting import head_of, with_logarithms_to, with_values

_FAR = 10_000


def _gives(x: Term) -> object:
    return x.sort.gives if isinstance(x.sort, Fn) else x.sort


def _is_random(x: Term) -> bool:
    return isinstance(x.sort, Fn) and Sort.OUTCOME in x.sort.takes


def _transposed(side: Term) -> set[Term | None]:
    parts = subterms(side, inside_functions=True)
    return {head_of(part.args[0]) for part in parts if part.op is Op.TRANSPOSE}


def _special_cases(show: Term, sides: Sequence[Term]) -> Iterator[Term]:
    names = free_names(show)
    yield from (with_logarithms_to(base, show) for base in (2, 10))
    yield with_values(show, [x for x in names if x.sort is Sort.REAL], lambda x: call(Op.CEIL, x))
    random = [x for x in names if _is_random(x) and _gives(x) is Sort.REAL]
    yield with_values(show, random, lambda x: indicator(gt(x, 1)))
    # Who writes a transpose on both sides does not take the matrix to be symmetric.
    kept = set.intersection(*map(_transposed, sides))
    squares = (x for x in names if isinstance(own := _gives(x), Array) and own.is_square)
    yield with_values(show, [x for x in squares if x not in kept], lambda x: x + x.T)
    named = {x.label: x for x in names}
    if (unit := named.get("I")) is not None and unit.sort is Sort.REAL:
        yield substitute(show, {unit: ONE})
    elif unit is not None and isinstance(unit.sort, Array) and unit.sort.is_square:
        yield substitute(show, {unit: identity(unit.sort)})
    if "p" in named and "q" in named and named["p"].sort is named["q"].sort is Sort.REAL:
        chance = named["p"] / (named["p"] + named["q"])
        yield substitute(show, {named["p"]: chance, named["q"]: 1 - chance})


def holds_in_a_special_case(show: Term, sides: Sequence[Term], bench: Bench) -> bool:
    """Such as with another base, whole numbers, symmetric matrices, or q = 1 - p."""
    return any(case != show and bench.holds(case) for case in _special_cases(show, sides))


def holds_in_a_limit(show: Term, names: Sequence[Term], bench: Bench) -> bool:
    """If one of these quantities, or each, is large enough or small enough."""
    names = [x for x in names if _gives(x) is not Sort.TRUTH]
    for some in (*([x] for x in names), names):
        for change in (lambda x: _FAR * x, lambda x: x / _FAR):
            with suppress(IllSorted):
                if some and bench.has_slack(with_values(show, some, change)):
                    return True
    return False
