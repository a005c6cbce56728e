"""Inequalities with room to spare, by subdivision; and cutting a range where there is none."""

from contextlib import suppress
from itertools import pairwise

from flint import arb, fmpq

from numerics.exact.balls import Point
from numerics.exact.derivatives import NoFormula, derivative
from numerics.exact.intervals import EVERYTHING, Box, Interval
from numerics.exact.reals import Unknown, rational
from numerics.terms.operators import ORDERS
from numerics.terms.tree import (
    BINDERS,
    INFINITY,
    MINUS_INFINITY,
    ZERO,
    Op,
    Term,
    all_of,
    free_names,
    implies,
    le,
    number,
    subterms,
)
from theory.kernel.evidence import Proof
from theory.kernel.rules.subdivision import subdivision
from theory.search.proof.branch import ROUTINE, Branch, Effort, at
from theory.search.proof.cases import split
from theory.search.proof.forms import small_and_big
from theory.search.witness.sampler import estimate, rounded

_MOST_NAMES = 3
_GRID = 60
_MOST_CUTS = 5


def ranges_of(branch: Branch) -> dict[Term, Interval]:
    """Bounds on the names, passed along the assumed inequalities."""
    ranges: dict[Term, Interval] = {}
    orders = [small_and_big(a) for a in branch.assumptions if a.op in ORDERS]
    orders += [(-big, small.args[0]) for small, big in orders if small.op is Op.ABS]
    orders += [(small.args[0], big) for small, big in orders if small.op is Op.ABS]
    for small, big in orders * 3:
        lower, upper = Box(ranges).enclosure(small).lower, Box(ranges).enclosure(big).upper
        if small.op is Op.NAME:
            old = ranges.get(small, EVERYTHING)
            ranges[small] = Interval(old.lower, min(old.upper, upper))
        if big.op is Op.NAME:
            old = ranges.get(big, EVERYTHING)
            ranges[big] = Interval(max(old.lower, lower), old.upper)
    return ranges


def _literal(end: arb, outwards: int) -> Term:
    with suppress(Unknown):
        if end.is_finite():
            short = rounded(end, 6)
            exact = abs(end - short) <= abs(end) * 1e-40
            return number(short if exact else short + outwards * abs(short) / 10**5)
    return INFINITY if outwards > 0 else MINUS_INFINITY


def _is_explicit(term: Term) -> bool:
    return not any(
        part.op in (*BINDERS, Op.FACTORIAL, Op.BINOMIAL, Op.BETA) for part in subterms(term)
    )


def by_subdivision(branch: Branch, target: Term, effort: Effort) -> Proof | None:
    names = free_names(target)
    if target.op not in ORDERS or not 0 < len(names) <= _MOST_NAMES or not _is_explicit(target):
        return None
    ranges = ranges_of(branch)
    if len(names) > 1 and not all(ranges.get(x, EVERYTHING).is_bounded for x in names[1:]):
        return None
    if any(
        ranges.get(x, EVERYTHING).lower < 0 < ranges.get(x, EVERYTHING).upper
        and branch.touches(target, x, ZERO)
        for x in names
    ):
        return None  # no box around a place where the sides meet has room to spare
    box = [part for x in names for part in (x, *map(_literal, ranges.get(x, EVERYTHING), (-1, 1)))]
    others = [
        a
        for a in branch.assumptions
        if a.op in ORDERS and a.names <= set(names) and _is_explicit(a)
        if not any(side.op is Op.NAME and not other.names for side, other in (a.args, a.args[::-1]))
    ]
    found = branch.establish(at(subdivision, implies(all_of(*others), target), *box), ROUTINE)
    return branch.by_signs(target) if found else None


def _grid(ends: Interval) -> list[fmpq]:
    if ends.is_bounded:
        lower, upper = map(rational, ends)
        return [rounded(lower + (upper - lower) * fmpq(i, _GRID), 4) for i in range(1, _GRID)]
    steps = [rounded(arb(1.5) ** k, 3) for k in range(-12, _GRID // 2)]
    if ends.lower.is_finite() or ends.upper.is_finite():
        start, way = (ends.lower, 1) if ends.lower.is_finite() else (ends.upper, -1)
        return sorted({rounded(start + way * step, 4) for step in steps})
    return sorted([*steps, *(-step for step in steps)])


def by_pieces(branch: Branch, target: Term, effort: Effort) -> Proof | None:
    """Cut the range of a lone name on both sides of each local maximum of the gap, and past the
    last turn. Each piece then has one low point, or is bounded and has room to spare.
    """
    if target.op not in ORDERS or len(target.names) != 1 or not _is_explicit(target):
        return None
    (x,), (small, big) = target.names, small_and_big(target)
    if not branch.first_time(("pieces", target)):
        return None
    ends = ranges_of(branch).get(x, EVERYTHING)
    try:
        slope, grid = derivative(big - small, x)[0], _grid(ends)
    except (NoFormula, Unknown):
        return None
    rates = ((point, estimate(Point({x: point}), slope)) for point in grid)
    signs = [
        (point, rate > 0) for point, rate in rates if rate is not None and (rate > 0 or rate < 0)
    ]
    turns = [i for i, (a, b) in enumerate(pairwise(signs)) if a[1] != b[1]]
    cuts = {signs[j][0] for i in turns if signs[i][1] for j in (i, i + 1)}
    if turns and not ends.upper.is_finite():
        cuts.add(signs[min(turns[-1] + 2, len(signs) - 1)][0])
    if turns and not ends.lower.is_finite():
        cuts.add(signs[max(turns[0] - 1, 0)][0])
    if not 0 < len(cuts) <= _MOST_CUTS:
        return None
    marks = sorted(cuts)
    pieces = [
        le(x, marks[0]),
        *(all_of(le(a, x), le(x, b)) for a, b in pairwise(marks)),
        le(marks[-1], x),
    ]
    return split(branch, target, effort, [(piece, None) for piece in pieces])
