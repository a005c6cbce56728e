"""Seeded points that meet some conditions: over many magnitudes, and on their boundaries."""

from __future__ import annotations

from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import groupby, islice, pairwise, repeat
from random import Random

from flint import arb, fmpq

from numerics.exact.balls import Point
from numerics.exact.reals import NoValue, Real, Unknown, rational, sign
from numerics.terms import work
from numerics.terms.tree import (
    BINDERS,
    RELATIONS,
    Op,
    Sort,
    Term,
    call,
    flatten,
    function,
    number,
    substitute,
    subterms,
)
from theory.kernel.evidence import Assignment
from theory.search.isolate import boundaries, isolate

SEARCH_BITS = 256

# How many powers of ten a point's coordinates may span, and how often.
_SPREADS, _SPREAD_WEIGHTS = (0.5, 1.2, 3, 12, 100, 5000), (25, 30, 22, 14, 6, 3)
_TRIES_PER_NAME = 14
_MOST_PLANS = 6
_SCAN = sorted(
    {s * fmpq(k) * fmpq(10) ** e for s in (-1, 1) for k in (0, 1, 2, 5) for e in range(-3, 4)}
)

Coordinates = Mapping[Term, fmpq]


def observe(point: Point, formula: Term) -> bool | None:
    """A formula's truth at a point: false where it has no value, None where balls cannot tell."""
    try:
        return point.truth(formula)
    except NoValue:
        return False
    except Unknown:
        return None


def may_meet(point: Point, condition: Term) -> bool:
    """Balls can never confirm an equation or a limit, so those get the benefit of the doubt."""
    truth = observe(point, condition)
    if truth is not None or condition.op not in RELATIONS:
        return truth is not False
    if all(estimate(point, side) is not None for side in condition.args):
        return condition.op in (Op.EQ, Op.LE, Op.GE)
    return any(part.op in (*BINDERS, Op.SYMBOL) for part in subterms(condition))


def may_meet_all(point: Point, conditions: Iterable[Term]) -> bool:
    return all(map(may_meet, repeat(point), conditions))


def estimate(point: Point, term: Term) -> Real | None:
    try:
        return point.value(term)
    except (NoValue, Unknown):
        return None


def rounded(value: Real, digits: int) -> fmpq:
    size = abs(arb(value))
    if not size > 0:
        return fmpq(0)
    place = int(rational(size.log_base(10)).floor()) + 1 - digits
    if abs(place) > 20_000:
        raise Unknown
    unit = fmpq(10) ** place
    return (rational(arb(value) / unit) + fmpq(1, 2)).floor() * unit


@dataclass(frozen=True, eq=False)
class Plan:
    """Which names are chosen freely, and how the equations then fix the rest."""

    free: tuple[Term, ...]
    solved: Assignment  # in terms of the free names and the implicit one
    implicit: tuple[Term, Term] | None  # a name, and a term whose zero it is
    conditions: tuple[Term, ...]


@dataclass(frozen=True)
class Sample:
    plan: Plan
    coordinates: Coordinates
    point: Point
    bracketed: Assignment = ()

    @property
    def assignment(self) -> Assignment:
        """An exact closed term for each name."""
        terms = {name: number(value) for name, value in self.coordinates.items()}
        terms.update(self.bracketed)
        for name, solution in self.plan.solved:
            value = self.point.values[name]
            terms[name] = number(value) if isinstance(value, fmpq) else substitute(solution, terms)
        return tuple(terms.items())


def _plans(plan: Plan) -> Iterator[Plan]:
    equation = next((c for c in plan.conditions if c.op is Op.EQ and c.names), None)
    if equation is None:
        yield plan
        return
    rest = tuple(c for c in plan.conditions if c is not equation)
    unknowns = sorted(
        (x for x in plan.free if x in equation.names),
        key=lambda x: (x not in equation.args, x.sort is Sort.INTEGER),
    )
    choices = [(x, solution) for x in unknowns for solution in isolate(*equation.args, x)]
    for x, solution in choices:
        put = {x: solution}
        solved = (*((name, substitute(term, put)) for name, term in plan.solved), (x, solution))
        implicit = plan.implicit and (plan.implicit[0], substitute(plan.implicit[1], put))
        free = tuple(name for name in plan.free if name != x)
        yield from _plans(Plan(free, solved, implicit, tuple(substitute(c, put) for c in rest)))
    reals = [x for x in unknowns if x.sort is Sort.REAL]
    if not choices and reals and plan.implicit is None:
        free = tuple(name for name in plan.free if name != reals[0])
        gap = equation.args[0] - equation.args[1]
        yield from _plans(Plan(free, plan.solved, (reals[0], gap), rest))


@lru_cache(maxsize=256)
def _about(plan: Plan, x: Term) -> list[Term]:
    return [condition for condition in plan.conditions if x in condition.names]


class Sampler:
    def __init__(
        self, names: Sequence[Term], conditions: Sequence[Term], landmarks: Sequence[Term] = ()
    ) -> None:
        """Points also fall on the boundaries of the `landmarks`, which they need not meet."""
        self.random = Random(0)
        self.conditions = tuple(flatten(Op.AND, *conditions))
        self.unsolved = Plan(tuple(names), (), None, self.conditions)
        self.plans = list(islice(_plans(self.unsolved), _MOST_PLANS)) or [self.unsolved]
        self._landmarks = list(dict.fromkeys(landmarks))
        self._boundaries: dict[tuple[Plan, Term], tuple[Term, ...]] = {}

    def plans_with(self, equations: Sequence[Term]) -> list[Plan]:
        """For points that also meet these equations."""
        stricter = replace(self.unsolved, conditions=(*equations, *self.conditions))
        return list(islice(_plans(stricter), 2))

    def at(self, plan: Plan, coordinates: Coordinates, met: Container[Term] = ()) -> Sample | None:
        """The point with these free coordinates, unless it fails a condition that is not `met`."""
        if any(x.sort is Sort.INTEGER and value.q != 1 for x, value in coordinates.items()):
            return None
        point = Point(coordinates)
        if plan.implicit is None:
            return self._completed(Sample(plan, coordinates, point), met)
        x, gap = plan.implicit
        for zero in _zeros(point, x, gap):
            closed = substitute(zero, {name: number(v) for name, v in coordinates.items()})
            if (value := estimate(point, zero)) is not None:
                sample = Sample(plan, coordinates, point.moved(x, value), ((x, closed),))
                if (completed := self._completed(sample, met)) is not None:
                    return completed
        return None

    def _completed(self, sample: Sample, met: Container[Term]) -> Sample | None:
        point = sample.point
        for name, solution in sample.plan.solved:
            value = estimate(point, solution)
            whole = solution.sort is Sort.INTEGER or (isinstance(value, fmpq) and value.q == 1)
            if value is None or (name.sort is Sort.INTEGER and not whole):
                return None
            point = point.moved(name, value)
        if not may_meet_all(point, [c for c in self.conditions if c not in met]):
            return None
        return sample if point is sample.point else replace(sample, point=point)

    def draw(
        self, fixed: Coordinates | None = None, *, moderate: bool = False, plan: Plan | None = None
    ) -> Sample | None:
        random = self.random
        plan = plan or random.choice(self.plans)
        spread = 1.5 if moderate else random.choices(_SPREADS, _SPREAD_WEIGHTS)[0]
        chosen = {x: value for x, value in (fixed or {}).items() if x in plan.free}
        order = [x for x in plan.free if x not in chosen]
        if random.random() < 0.4:
            random.shuffle(order)
        point, known = Point(chosen), set(chosen)
        met: set[Term] = set()
        for x in order:
            known.add(x)
            checks = [c for c in _about(plan, x) if c.names <= known]
            met.update(checks)
            ends = self.ends(plan, x, point)
            for _ in range(_TRIES_PER_NAME):
                chosen[x] = self._guess(ends, list(chosen.values()), spread)
                if x.sort is Sort.INTEGER:
                    chosen[x] = fmpq(random.choice((chosen[x].floor(), chosen[x].ceil())))
                point = Point(chosen)
                if may_meet_all(point, checks):
                    break
            else:
                return None
        return self.at(plan, chosen, met)

    def ends(self, plan: Plan, x: Term, point: Point) -> list[fmpq]:
        """The boundaries for x that the other coordinates of the point already fix."""
        ends = []
        if (plan, x) not in self._boundaries:
            self._boundaries[plan, x] = boundaries((*plan.conditions, *self._landmarks), x)
        for end in self._boundaries[plan, x]:
            if end.names <= point.values.keys():
                try:
                    value = point.value(end)
                    digits = 70 if self.random.random() < 0.15 else 8
                    ends.append(value if isinstance(value, fmpq) else rounded(value, digits))
                except (NoValue, Unknown):
                    continue
        if len(ends) < 2:
            return ends
        return [end for end, _ in groupby(sorted(ends))]  # a rational is slow to hash

    def _guess(self, ends: list[fmpq], others: list[fmpq], spread: float) -> fmpq:
        random = self.random
        work.COORDINATES.count += 1
        power = random.uniform(-spread, spread)
        size = round(10 ** (power % 1 + 2)) * fmpq(10) ** (int(power // 1) - 2)
        step = size if random.random() < 0.6 else -size
        mode = random.random()
        if len(ends) > 1 and mode < 0.45:
            a, b = random.choice(list(pairwise(ends)))
            share = fmpq(random.randint(1, 99), 100) if mode < 0.25 else size / (1 + size)
            return a + (b - a) * share
        if ends and mode < 0.75:
            end = random.choice(ends)
            return end + (step * end if end and random.random() < 0.4 else step)
        if ends and mode < 0.83:
            return random.choice(ends)
        if random.random() < 0.2:
            return random.choice([fmpq(0), fmpq(1), fmpq(-1), fmpq(2), *others])
        return step


def _zeros(point: Point, x: Term, gap: Term) -> Iterator[Term]:
    """Closed terms for zeros of `gap`: exact ones, or roots in brackets where it is monotone."""

    def sign_at(value: fmpq) -> int | None:
        try:
            return sign(point.moved(x, value).value(gap))
        except (NoValue, Unknown):
            return None

    signs = [(value, sign_at(value)) for value in _SCAN]
    yield from (number(value) for value, there in signs if there == 0)
    for (a, at_a), (b, at_b) in pairwise(signs):
        if not (at_a and at_b and at_a != at_b):
            continue
        for _ in range(12):
            root = call(Op.ROOT, function(x, gap), a, b)
            if estimate(point, root) is not None:
                yield root
                break
            middle = (a + b) / 2
            if sign_at(middle) == 0:
                yield number(middle)
                break
            a, b = (middle, b) if sign_at(middle) == at_a else (a, middle)
