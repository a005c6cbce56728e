"""Paths along which a rate fails: samples suggest one, and the kernel proves the limit."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice, pairwise, product
from math import ceil, lcm, log

from flint import arb, fmpq

from numerics.exact.balls import Point
from numerics.exact.reals import NoValue, Unknown
from numerics.terms.tree import (
    INFINITY,
    ONE,
    POWERS,
    Op,
    Sort,
    Term,
    eq,
    gt,
    name,
    number,
    substitute,
    subterms,
)
from theory.kernel import verdicts
from theory.kernel.evidence import Rejected
from theory.kernel.statement import Statement
from theory.library import STATEMENTS
from theory.search.budget import Budget, OutOfBudget
from theory.search.proof.prover import QUICK, find_proof, new_session
from theory.search.rates.bounds import LARGE, SMALL, RateBound, Regime, Tendency
from theory.search.rates.terrain import RationalPoint, Terrain, drawn, place, value

_STATIONS = (10**8, 10**16, 10**32)
_GROWTH, _STEADY = 1.3, 1e-2  # from one station to the next
_STARTS, _DRAWS, _MOST_COURSES, _FASTER = 10, 60, 60, 5
_FASTEST = 60


@dataclass(frozen=True)
class RatePath:
    """As t grows, each moving name is 1/t**power from its end."""

    moving: Mapping[Term, tuple[Tendency, int]]
    still: RationalPoint

    def at(self, t: int) -> RationalPoint:
        return {**self.still, **{x: place(end, t**k) for x, (end, k) in self.moving.items()}}

    def terms(self, t: Term) -> dict[Term, Term]:
        moved = {x: end.at(t if k == 1 else t**k) for x, (end, k) in self.moving.items()}
        return {**moved, **{x: number(held) for x, held in self.still.items()}}

    def ratios(self, bound: RateBound) -> list[arb]:
        """At the stations, if the ratio of the sides is positive at each."""
        found = []
        for point in map(self.at, _STATIONS):
            small, large = value(bound.small, point), value(bound.large, point)
            if small is None or large is None or not (small > 0 and large > 0):
                return []
            found.append(small / large)
        return found

    def breaks(self, bound: RateBound, *, is_soft: bool = False) -> bool:
        if not (bound.is_needed and (ratios := self.ratios(bound))):
            return False
        if bound.is_soft or (is_soft and not bound.is_little):
            # Logarithms grow by the same factor each time, and a power by its square.
            first, second = ((b / a).log() for a, b in pairwise(ratios))
            large = value(bound.large, self.at(_STATIONS[0]))
            is_tame = large is not None and abs(large.log()) < 1000  # or its logarithm is a power
            return bool(is_tame and first > 0.4 and second > 1.5 * first)
        grows = all(b > _GROWTH * a for a, b in pairwise(ratios))
        return grows or (bound.is_little and self.is_level(bound))

    def is_level(self, bound: RateBound) -> bool:
        ratios = self.ratios(bound)
        return bool(ratios and abs(ratios[-1] / ratios[-2] - 1) < _STEADY)


def paths_of_one(regime: Regime, terrain: Terrain) -> list[RatePath]:
    """The names that have a limit go there at one pace, and the others have ordinary values."""
    courses = product(*([(side, 1) for side in end.one_sided] for end in regime.limits.values()))
    moves = (dict(zip(regime.limits, course, strict=True)) for course in courses)
    return [path for moving in moves for path in islice(_along(moving, terrain), _STARTS)]


def paths_of_all(regime: Regime, terrain: Terrain) -> Iterator[RatePath]:
    """All that may vary does, at several paces."""
    options: dict[Term, list[tuple[Tendency, int] | None]] = {}
    for x in (x for x in terrain.names if x not in regime.fixed):
        ends = regime.limits[x].one_sided if x in regime.limits else (LARGE, SMALL)
        paces = [(end, k) for k in (1, _FASTER) for end in ends if terrain.reaches(x, end)]
        options[x] = [*paces] if x in regime.limits else [None, *paces]
    courses = islice(product(*options.values()), _MOST_COURSES**2)
    for course in sorted(courses, key=lambda choice: sum(x[1] for x in choice if x))[
        :_MOST_COURSES
    ]:
        if moving := {x: motion for x, motion in zip(options, course, strict=True) if motion}:
            yield from islice(_along(moving, terrain), 2)


def _along(moving: Mapping[Term, tuple[Tendency, int]], terrain: Terrain) -> Iterator[RatePath]:
    for still in drawn(
        {x: choices for x, choices in terrain.ordinary.items() if x not in moving}, _DRAWS
    ):
        path = RatePath(moving, still)
        if all(terrain.admits(path.at(t)) for t in _STATIONS):
            yield path


def _folded(term: Term, t: Term) -> Term:
    """With each rational part worked out, and each power of a power of t > 0 made one."""
    if not term.names:
        with suppress(NoValue, Unknown):
            if isinstance(constant := Point().value(term), fmpq):
                return number(constant)
    term = term.with_args(_folded(arg, t) for arg in term.args)
    if term.op is Op.SQRT and t in (term.args[0], *term.args[0].args[:1]):
        term = term.args[0] ** fmpq(1, 2)
    if term.op in POWERS and (base := term.args[0]).op in POWERS and base.args[0] == t:
        return _folded(t ** (base.args[1] * term.args[1]), t)
    return term.args[0] if term.op in POWERS and term.args[1] == ONE else term


def _without_bars(side: Term, path: RatePath) -> Term:
    """It has the same size."""
    if side.op is not Op.ABS:
        return side
    inside = value(side.args[0], path.at(_STATIONS[-1]))
    return -side.args[0] if inside is not None and inside < 0 else side.args[0]


def _limits(bound: RateBound, path: RatePath, *, is_soft: bool) -> Iterator[Term]:
    """Forms of the ratio's limit. A soft one is divided by a small power."""
    t = name("t", Sort.INTEGER if any(x.sort is Sort.INTEGER for x in path.moving) else Sort.REAL)
    ratio = _without_bars(bound.small, path) / _without_bars(bound.large, path)
    plain = substitute(ratio, path.terms(t))
    if is_soft:
        *_, before, last = path.ratios(bound)
        slope = float((last / before).log()) / log(_STATIONS[-1] / _STATIONS[-2])
        plain = plain / t ** fmpq(1, 2 * ceil(0.9 / slope))
    (x, (end, _)), *others = path.moving.items()
    if not (others or is_soft) and end.point is not None:
        still = {y: number(held) for y, held in path.still.items()}
        yield end.limit(x, _folded(substitute(ratio, still), t))
    folded = _folded(plain, t)
    powers = (part.args[1] for part in subterms(folded) if part.op in POWERS and part.args[0] == t)
    pace = lcm(*(int(power.value.q) for power in powers if power.op is Op.NUMBER))
    paced = [_folded(substitute(folded, {t: t**pace}), t)] if 1 < pace <= _FASTEST else []
    yield from (LARGE.limit(t, form) for form in dict.fromkeys([*paced, folded, plain]))


def is_shown(bound: RateBound, path: RatePath, budget: Budget, *, is_soft: bool = False) -> bool:
    """Whether the kernel proves that the ratio diverges, or for an o that it does not vanish."""
    for limit in _limits(bound, path, is_soft=bound.is_soft or (is_soft and not bound.is_little)):
        show = gt(limit, 0) if bound.is_little and path.is_level(bound) else eq(limit, INFINITY)
        statement = Statement((), show)
        with suppress(OutOfBudget, Rejected):
            session = new_session(budget.share(0.6))
            if (proof := find_proof(session, verdicts.validity(statement), QUICK)) is not None:
                verdicts.proved(statement, proof, STATEMENTS)
                return True
    return False
