"""The equations among an instance's hypotheses, each solved for one parameter."""

from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from numerics.terms import FALSE, TRUE, ZERO, Op, Sort, Term, flatten, number, subterms
from theory.kernel.grounding.points import Grounding
from theory.search.clock import Clock
from theory.search.instances.points import Draws
from theory.search.instances.screen import Screen
from theory.search.isolate import isolate

_PROBES, _LARGEST, _MOST_TRIED = 96, 5000, 8
_PLACES = (0, 1, -1, 2, -2, 3, 4, -3, 5, 6, -4, 7, 8, 9, 10, 11, 12)
_INEXACT = (Op.POW, Op.SQRT, Op.LOG, Op.EXP)


def _equations(condition: Term) -> Iterator[Term]:
    """With those that a statement about all values makes at a few of them."""
    if condition.op is Op.EQ and condition.names:
        yield condition
    elif condition.op is Op.FORALL:
        if any(part.op is Op.EQ for part in subterms(condition, inside_functions=True)):
            cases = (Grounding({})(condition.args[0](number(n))) for n in _PLACES)
            for case in islice((c for c in cases if c not in (TRUE, FALSE)), 3):
                yield from (e for part in flatten(Op.AND, case) for e in _equations(part))


def solved(
    parameters: Sequence[Term], given: Sequence[Term], draws: Draws, clock: Clock, *, shuffle: bool
) -> dict[Term, Term]:
    """A solution may mention the parameters that are solved for after it."""
    solutions: dict[Term, Term] = {}
    probes = dict(zip(parameters, draws.fresh(parameters, _PROBES), strict=True))
    for written in [equation for condition in given for equation in _equations(condition)]:
        clock.check()
        free = {x: values for x, values in probes.items() if x not in solutions}
        screen = Screen(free, solutions)
        margin = screen(written)
        if not np.any(margin < 0):
            continue
        equation = Grounding(solutions)(written)
        if equation.op is not Op.EQ or equation.size > _LARGEST:
            continue
        unknowns = [x for x in reversed(free) if x in equation.names]
        if shuffle:
            unknowns = [unknowns[i] for i in draws.random.permutation(len(unknowns))]
        unknowns.sort(
            key=lambda x: (x.sort is Sort.INTEGER, not shuffle and x not in equation.args)
        )
        choices = ((x, term) for x in unknowns for term in isolate(*equation.args, x))
        best: tuple[float, dict[Term, Term]] = (float(np.mean(margin > 0)) / 4, {})
        for x, term in islice(choices, _MOST_TRIED):
            others = {y: values for y, values in free.items() if y != x}
            trial = Screen(others, {**solutions, x: term})
            is_met = trial(written) > 0
            for condition in (c for c in given if c.names == {x}):
                is_met = is_met & (trial(condition) > 0)
            worth = float(np.mean(is_met)) * _grace(term, trial)
            if shuffle:
                worth *= draws.random.uniform(0.2, 1)
            best = (worth, {x: term}) if worth > best[0] else best
            if worth == 1:
                break
        solutions |= best[1]
    return solutions


def _grace(solution: Term, screen: Screen) -> float:
    """Less for one that is irrational, or that meets the equation by making things vanish."""
    is_null = solution == ZERO or not np.any(np.nan_to_num(screen(solution)))
    is_inexact = any(part.op in _INEXACT for part in subterms(solution))
    return 0.4 if is_null else 0.6 if is_inexact else 1
