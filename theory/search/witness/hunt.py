"""The hunt for a point where a statement fails or has no value, and for a small such point."""

from collections.abc import Callable, Iterable, Iterator
from enum import Enum, auto
from itertools import islice, product

from flint import arb, fmpq

from numerics.exact.balls import Point
from numerics.exact.precision import arb_precision
from numerics.exact.reals import NoValue, Real, Unknown, rational
from numerics.terms.tree import RELATIONS, Op, Sort, Term, subterms
from theory.kernel.meaning import own_domain
from theory.kernel.statement import Statement
from theory.search.budget import Budget
from theory.search.witness.landmarks import FAR_BITS, Equations, corners, extremes
from theory.search.witness.sampler import Coordinates, Plan, Sample, Sampler, rounded

_SMALL = [fmpq(*pair) for pair in ((1, 1), (0, 1), (2, 1), (-1, 1), (1, 2), (3, 1), (-2, 1))]
_ROUND = [fmpq(*pair) for pair in ((4, 1), (5, 1), (10, 1), (1, 4), (1, 10), (-1, 2), (100, 1))]
_KEPT = 12


class Sighting(Enum):
    HOLDS = auto()
    FAILS = auto()
    NO_VALUE = auto()
    UNCLEAR = auto()


def sighting(point: Point, formula: Term) -> Sighting:
    try:
        return Sighting.HOLDS if point.truth(formula) else Sighting.FAILS
    except NoValue:
        return Sighting.NO_VALUE
    except Unknown:
        return Sighting.UNCLEAR


def slack(point: Point, formula: Term, relative: bool = True) -> arb:
    """Roughly, by how much a formula holds."""
    op, args = formula.op, formula.args
    if op is Op.NOT:
        return -slack(point, args[0], relative)
    if op in (Op.AND, Op.OR):
        return (min if op is Op.AND else max)(slack(point, arg, relative) for arg in args)
    if op not in RELATIONS:
        raise Unknown
    left, right = (arb(point.value(arg)) for arg in args)
    scale = abs(left) + abs(right)
    gap = ((right - left) / scale if relative and scale > 0 else right - left).mid()
    if op in (Op.EQ, Op.NE):
        return abs(gap) if op is Op.NE else -abs(gap)
    return gap if op in (Op.LT, Op.LE) else -gap


def complexity(value: fmpq) -> tuple[int, int]:
    """Lower is easier to check by hand: the small numbers in order, then by written length."""
    if value in _SMALL:
        return 0, _SMALL.index(value)
    digits = sum(len(str(abs(part)).rstrip("0")) for part in (value.p, value.q))
    return digits, int(value.height_bits())


class Hunt:
    def __init__(self, statement: Statement) -> None:
        self.show = statement.show
        domains = [own_domain(term) for term in subterms(self.show)]
        equations = [term for term in subterms(self.show) if term.op is Op.NE]
        self.sampler = Sampler(statement.names, statement.given, domains + equations)
        self.found: dict[Sighting, list[Sample]] = {outcome: [] for outcome in Sighting}
        self.tried = 0
        self._seen: set[object] = set()

    def outcome(self, sample: Sample) -> Sighting:
        return sighting(sample.point, self.show)

    def visit(self, sample: Sample | None) -> None:
        if sample is None:
            return
        # A rational is slow to hash, and its two parts are not.
        key = sample.plan, *((x, value.p, value.q) for x, value in sample.coordinates.items())
        if key not in self._seen:
            self._seen.add(key)
            self.tried += 1
            self.found[self.outcome(sample)].append(sample)

    def visit_near(self, coordinates: Coordinates) -> None:
        for plan in dict.fromkeys((*self.sampler.plans, self.sampler.unsolved)):
            self.visit(self.sampler.at(plan, {x: coordinates.get(x, fmpq(1)) for x in plan.free}))

    def small_points(self, budget: Budget) -> None:
        names = self.sampler.unsolved.free
        choices = _SMALL[: {0: 1, 1: 7, 2: 7, 3: 4}.get(len(names), 2)]
        grid = islice(product(choices, repeat=len(names)), 64)
        points = [dict(zip(names, values, strict=True)) for values in grid]
        points += [{x: value} for x in names[:12] for value in _SMALL if value not in choices]
        for coordinates in points:
            budget.check()
            self.visit_near(coordinates)

    def scatter(self, draws: int, budget: Budget) -> None:
        for _ in range(draws if self.sampler.unsolved.free else 0):
            if len(self.found[Sighting.FAILS]) >= 3:
                return
            budget.check()
            self.visit(self.sampler.draw())

    @property
    def has_a_finding(self) -> bool:
        return bool(self.found[Sighting.FAILS] or self.found[Sighting.NO_VALUE])

    def landmarks(self, budget: Budget) -> None:
        self._visit_each(corners(self.show), budget)

    def far_out(self, budget: Budget) -> None:
        """A last resort, since nobody can check such a point by hand."""
        with arb_precision(FAR_BITS):
            self._visit_each(extremes(self.show, self.sampler.conditions), budget)

    def _visit_each(self, places: Iterable[Equations], budget: Budget) -> None:
        sampler = self.sampler
        for plan in (plan for equations in places for plan in sampler.plans_with(equations)):
            if self.found[Sighting.FAILS]:
                return
            budget.check()
            samples = [sampler.at(plan, dict.fromkeys(plan.free, fmpq(1)))]
            samples += [
                sampler.draw(moderate=True, plan=plan) for _ in range(3 if plan.free else 0)
            ]
            for sample in filter(None, samples):
                if self.outcome(sample) is not Sighting.HOLDS:
                    self.visit(sample)

    def _slack(self, sample: Sample, relative: bool = True) -> arb:
        try:
            return slack(sample.point, self.show, relative)
        except (NoValue, Unknown):
            return arb("inf")

    def tightest(self) -> str:
        """The point at which the statement holds most narrowly, to a few digits."""
        sample = min(self.found[Sighting.HOLDS], key=self._slack, default=None)
        values = {} if sample is None else sample.point.values
        return ", ".join(f"{x.label} = {_brief(value)}" for x, value in values.items())

    def descend(self, starts: int, budget: Budget) -> None:
        """Walk downhill in slack from tight points, and from ordinary ones."""
        holding = [s for s in self.found[Sighting.HOLDS] if s.coordinates]
        ranked = sorted((s for s in holding if self._slack(s) > 0), key=self._slack)
        for i in range(starts if ranked else 0):
            if self.found[Sighting.FAILS]:
                return
            start = (
                ranked[i // 3 % len(ranked)] if i % 3 == 0 else self.sampler.random.choice(ranked)
            )
            self.visit(self._walk(start, relative=i % 2 == 0, budget=budget))

    def _walk(self, best: Sample, relative: bool, budget: Budget) -> Sample:
        random, names = self.sampler.random, list(best.coordinates)
        lowest, steps = self._slack(best, relative), dict.fromkeys(names, 0.5)
        trail = [best]
        for _ in range(min(150 + 60 * len(names), 450)):
            budget.check()
            mode = random.random()
            moving = [random.choice(names)] if mode < 0.6 else names
            try:
                if mode < 0.05 and (ends := self.sampler.ends(best.plan, moving[0], best.point)):
                    moved, moving = {moving[0]: random.choice(ends)}, []
                elif mode > 0.8 and len(trail) > 3:
                    moved, moving = _onwards(random.choice(trail[-9:-2]), best), []
                else:
                    amounts = {x: random.gauss(0, steps[x]) for x in moving}
                    moved = {x: _nudged(x, best.coordinates[x], amounts[x]) for x in moving}
            except Unknown:
                break
            trial = self.sampler.at(best.plan, {**best.coordinates, **moved})
            self.tried += trial is not None
            if trial is not None and self.outcome(trial) is Sighting.FAILS:
                return trial
            # Where the sides meet there is no slope to follow.
            better = trial is not None and 0 < self._slack(trial, relative) < lowest
            if trial is not None and better:
                best, lowest = trial, self._slack(trial, relative)
                trail.append(best)
            for x in moving:
                steps[x] = min(steps[x] * (2 if better else 0.62 if len(moving) == 1 else 0.9), 300)
        return best

    def candidates(self, outcome: Sighting, budget: Budget) -> Iterator[Sample]:
        """The simplest points with this outcome, each shrunk and then as it was found."""
        simplest = self.simplest(outcome)
        self.found[outcome] = []
        for sample in simplest:
            small = self._shrunk(sample, lambda s: self.outcome(s) is outcome, budget)
            yield from [sample] if small is sample else [small, sample]

    def simplest(self, outcome: Sighting) -> list[Sample]:
        return sorted(self.found[outcome], key=_size)[:_KEPT]

    def _shrunk(self, best: Sample, keeps: Callable[[Sample], bool], budget: Budget) -> Sample:
        improved = True
        while improved and budget.left > 0:
            improved = False
            for coordinates in _simplifications(best.plan, best.coordinates):
                trial = self.sampler.at(best.plan, coordinates)
                if trial is not None and keeps(trial):
                    best, improved = trial, True
                    break
        return best


def _brief(value: Real) -> str:
    return str(value) if len(str(value)) < 8 else arb(value).str(6, radius=False)


def _size(sample: Sample) -> tuple[int, ...]:
    inexact = sum(isinstance(value, arb) for value in sample.point.values.values())
    sizes = [complexity(value) for value in sample.coordinates.values()]
    return inexact, sum(digits for digits, _ in sizes), sum(rank for _, rank in sizes)


def _nudged(x: Term, value: fmpq, amount: float) -> fmpq:
    digits = 3 - min(0, int(rational(arb(abs(amount) + 1e-70).log_base(10))))
    moved = rounded(value * arb(amount).exp() if value else arb(amount), digits)
    if x.sort is Sort.INTEGER:
        return fmpq(moved.ceil() if moved > value else moved.floor())
    return moved


def _onwards(earlier: Sample, later: Sample) -> dict[Term, fmpq]:
    """The same move again, which follows a narrow valley where single steps zigzag."""
    moved = {}
    for x, value in later.coordinates.items():
        if (before := earlier.coordinates[x]) != value and before * value > 0:
            moved[x] = _nudged(x, value, float(arb(value / before).log()))
    return moved


def _simplifications(plan: Plan, coordinates: Coordinates) -> Iterator[Coordinates]:
    for x in plan.free:
        value = coordinates[x]
        for simpler in _simpler(value):
            if complexity(simpler) < complexity(value):
                yield {**coordinates, x: simpler}
                twins = [y for y in plan.free if coordinates[y] == value]
                if len(twins) > 1:
                    yield {**coordinates, **dict.fromkeys(twins, simpler)}


def _simpler(value: fmpq) -> Iterator[fmpq]:
    yield from _SMALL + _ROUND
    try:
        if value:
            power = int(rational(arb(abs(value)).log_base(10)))
            for smaller in (
                power // 2,
                power - power // 8,
                power - (power > 0) + (power < 0),
                power,
            ):
                yield fmpq(10) ** smaller * (1 if value > 0 else -1)
        for digits in (1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64):
            yield rounded(value, digits)
    except Unknown:
        return
