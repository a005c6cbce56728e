"""The equations among an instance's hypotheses, each solved for one parameter."""

from collections.abc import Iterator, Mapping, Sequence
from enum import Enum, auto
from functools import reduce
from itertools import compress, islice

import numpy as np
from numpy.typing import NDArray

from numerics.terms.operators import ORDERS
from numerics.terms.tree import (
    FALSE,
    TRUE,
    ZERO,
    Op,
    Sort,
    Term,
    eq,
    flatten,
    fresh_name,
    number,
)
from theory.kernel.grounding.points import Grounding
from theory.search.budget import Budget
from theory.search.instances.points import Draws
from theory.search.instances.screen import Screen
from theory.search.isolate import isolate

_PROBES, _LARGEST, _MOST_TRIED = 96, 5000, 8
_MOST_EDGES = 3
_MOST_EQUATIONS = 27  # from one hypothesis, in which each variable triples them
_PLACES = (0, 1, -1, 2, -2, 3, 4, -3, 5, 6, -4, 7, 8, 9, 10, 11, 12)
_INEXACT = (Op.POW, Op.SQRT, Op.LOG, Op.EXP)


class Solving(Enum):
    """Which hypotheses are solved. The rest are left to chance, which is good at 0 and 1."""

    EQUATIONS = auto()
    LINEAR = auto()  # only where the solution is a sum of multiples
    SHUFFLED = auto()  # each for a parameter drawn at random
    TIGHT = auto()  # the inequalities too, since a failure is often on their boundaries
    SLACK = auto()  # each inequality at a random distance from its boundary, where they are many


def _equations(condition: Term) -> Iterator[Term]:
    """With those that a statement about all values makes at a few of them."""
    if condition.op is Op.EQ and condition.names:
        yield condition
    elif condition.op is Op.FORALL:
        if condition.has(Op.EQ):
            cases = (Grounding({})(condition.args[0](number(n))) for n in _PLACES)
            for case in islice((c for c in cases if c not in (TRUE, FALSE)), 3):
                yield from (e for part in flatten(Op.AND, case) for e in _equations(part))


def solved(
    parameters: Sequence[Term], given: Sequence[Term], draws: Draws, plan: Solving, budget: Budget
) -> dict[Term, Term]:
    """A solution may mention the parameters that are solved for after it."""
    solutions: dict[Term, Term] = {}
    points = draws.fresh(parameters, _PROBES)
    varying = list(compress(parameters, np.ptp(points, axis=1)))
    equations = [own for c in given for own in islice(_equations(c), _MOST_EQUATIONS)]
    bounds = [c for c in given if c.op in (Op.LE, Op.GE) and len(c.names) > 1]
    screen = Screen(dict(zip(parameters, points, strict=True)), {})
    for written in equations + [eq(*c.args) for c in bounds if plan is Solving.TIGHT]:
        budget.check()
        margin = screen(written)
        if not np.any(margin < 0):
            continue
        equation = Grounding(solutions)(written)
        if equation.op is not Op.EQ or equation.size > _LARGEST:
            continue
        unknowns = [x for x in reversed(varying) if x in equation.names]
        unknowns.sort(key=lambda x: (x.sort is Sort.INTEGER, x not in equation.args))
        if plan is Solving.SHUFFLED:
            unknowns = [unknowns[i] for i in draws.random.permutation(len(unknowns))]
        choices = ((x, term) for x in unknowns for term in isolate(*equation.args, x))
        best = _share(margin > 0) / 4, dict[Term, Term](), screen
        for x, term in islice(choices, _MOST_TRIED):
            if plan is Solving.LINEAR and not _is_linear(term):
                continue
            trial = screen.solving(x, term)
            is_met = trial(written) > 0
            for condition in (c for c in given if c.names == {x}):
                is_met = is_met & (trial(condition) > 0)
            worth = _share(is_met) * _grace(term, trial)
            if plan is Solving.SHUFFLED:
                worth *= draws.random.uniform(0.2, 1)
            if worth > best[0]:
                best = worth, {x: term}, trial
            if worth == 1:
                break
        solutions, screen = solutions | best[1], best[2]
    return solutions


def _share(is_met: NDArray[np.bool_]) -> float:
    return int(np.count_nonzero(is_met)) / is_met.size


def slacks_for(given: Sequence[Term]) -> dict[Term, Term]:
    """A new parameter for each inequality between several."""
    bounds = (own for condition in given for own in flatten(Op.AND, _at_one_place(condition)))
    return {c: fresh_name() for c in bounds if c.op in ORDERS and len(c.names) > 1}


def _at_one_place(condition: Term, place: int = 0) -> Term:
    """Of what is said of all reals. Of a quadratic in one variable, that often says it all."""
    if condition.op is not Op.FORALL or condition.args[0].value is not Sort.REAL:
        return Grounding({})(condition) if place else condition
    is_a_weight = place > 1 and condition.args[0].args[0].op is Op.OR
    value = number(1) / 2 if is_a_weight else number(0 if place else 1)
    return _at_one_place(condition.args[0](value), place + 1)


def loosened(
    solutions: dict[Term, Term],
    parameters: Sequence[Term],
    given: Sequence[Term],
    slacks: Mapping[Term, Term],
    draws: Draws,
) -> dict[Term, Term]:
    """Each inequality is met by a parameter that none of the earlier ones mentions."""
    screen = Screen(dict(zip(parameters, draws.fresh(parameters, _PROBES), strict=True)), {})
    solutions, taken = dict(solutions), set[Term]()
    for written, slack in slacks.items():
        bound = Grounding(solutions)(written)
        if bound.op not in ORDERS or bound.size > _LARGEST:
            continue
        free = bound.names - taken
        unknowns = [x for x in parameters if x in free and x.sort is Sort.REAL]
        unknowns.sort(key=lambda x: (x not in bound.args, sum(x in c.names for c in given)))
        edges = islice(((x, e) for x in unknowns for e in isolate(*bound.args, x)), _MOST_EDGES)
        best: tuple[float, dict[Term, Term]] = (1.2 * _share(screen(bound) > 0), {})
        for x, edge in edges:
            if best[0] >= 0.9:
                break
            for term in (edge + slack, edge - slack, edge / (1 + slack)):
                if best[0] >= 1:
                    break
                trial = screen.solving(x, term)
                checks = (trial(c) > 0 for c in (bound, *given) if c is bound or c.names == {x})
                if (worth := _share(reduce(np.logical_and, checks))) > best[0]:
                    best = worth, {x: term}
        solutions |= best[1]
        taken |= {*bound.names, slack}
    return solutions


def _is_linear(term: Term) -> bool:
    holders = [arg for arg in term.args if arg.names]
    is_scaled = len(holders) == 1 and (term.op is Op.MUL or holders[0] is term.args[0])
    is_sum = term.op in (Op.ADD, Op.NEG) or (term.op in (Op.MUL, Op.DIV) and is_scaled)
    return not holders or (is_sum and all(map(_is_linear, holders)))


def _grace(solution: Term, screen: Screen) -> float:
    """Less for one that is irrational, or that meets the equation by making things vanish."""
    is_null = solution == ZERO or not np.any(np.nan_to_num(screen(solution)))
    return 0.4 if is_null else 0.6 if solution.has(*_INEXACT) else 1
