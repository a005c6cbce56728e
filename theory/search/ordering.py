"""A statement's hypotheses and disjuncts in one order, whatever order and names it was given with.

Samples, z3 and time limits all make a search depend on order, so it is run on this one.
"""

from collections import defaultdict
from collections.abc import Callable, Mapping

from numerics.terms.tree import Op, Term, flatten, free_names
from theory.kernel.meaning import is_total
from theory.kernel.statement import Statement

_ROUNDS = 3

Colours = Mapping[Term, int]


def _spelling(term: Term, colours: Colours) -> str:
    if term.op is Op.NAME:
        return f"{colours[term]:03}{term.sort}"
    parts = [_spelling(arg, colours) for arg in term.args]
    return f"{term.op}{term.value}({','.join(sorted(parts) if term.op is Op.OR else parts)})"


def _key(colours: Colours) -> Callable[[Term], tuple[int, str]]:
    return lambda term: (term.size, _spelling(term, colours))


def _coloured(show: Term, given: list[Term]) -> Colours:
    """Tell the names apart by where they stand, and then by what stands beside them."""
    colours = dict.fromkeys(free_names(show, *given), 0)
    for _ in range(_ROUNDS):
        places: dict[Term, list[tuple[bool, str, str, int]]] = defaultdict(list)
        for formula in (show, *given):
            whole = _spelling(formula, colours)
            for part in flatten(Op.OR, formula):
                spelling = _spelling(part, colours)
                for place, x in enumerate(free_names(part)):
                    places[x].append((formula is not show, whole, spelling, place))
        ranks = sorted({tuple(sorted(occurrences)) for occurrences in places.values()})
        colours = {x: ranks.index(tuple(sorted(places[x]))) for x in colours}
    return colours


def _disjuncts(formula: Term, colours: Colours) -> list[Term]:
    return sorted(flatten(Op.OR, formula), key=_key(colours))


def _sorted(formula: Term, colours: Colours) -> Term:
    """An earlier disjunct may guard a later one's value, so only total ones can move."""
    if formula.op is not Op.OR or not is_total(formula):
        return formula
    return Term(Op.OR, tuple(_disjuncts(formula, colours)))


class Ordered:
    def __init__(self, statement: Statement) -> None:
        show = statement.show
        given = list(dict.fromkeys(flatten(Op.AND, *statement.given)))
        colours = _coloured(show, given)
        first = [*_disjuncts(show, colours), *sorted(given, key=_key(colours))]
        # Names that are still alike are symmetric, so any order of them will do if it is kept.
        names = free_names(*(part for f in first for part in _disjuncts(f, colours)))
        colours = {x: place for place, x in enumerate(names)}
        hypotheses = sorted((_sorted(h, colours) for h in given), key=_key(colours))
        self.statement = Statement(tuple(hypotheses), _sorted(show, colours))
        self.disjuncts = _disjuncts(show, colours)
