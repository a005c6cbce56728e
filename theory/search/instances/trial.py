"""One instance under test: drawn at random, walked downhill, and shrunk where it goes wrong."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from numerics.exact.balls import Point
from numerics.exact.reals import NoValue, Unknown
from numerics.terms.sorts import IllSorted
from numerics.terms.tree import Op, Term, ge, number, substitute
from theory.kernel.evidence import Rejected
from theory.kernel.grounding.points import Grounding
from theory.search.budget import Budget
from theory.search.instances.equations import Solving, loosened, slacks_for, solved
from theory.search.instances.points import Draws, complexity, rational
from theory.search.instances.screen import (
    COARSE,
    FINE,
    TIE,
    Floats,
    Screen,
    Unscreenable,
    clear_failure,
    sees,
)
from theory.search.instances.shapes import Lenient, WrittenOut
from theory.search.witness.hunt import Sighting
from theory.search.witness.sampler import observe

_WALKERS, _KEPT, _CHECKED = 192, 24, 12
_SAMPLED, _MODERATE, _EXAMINED = 48, 20, 3
_BATCH, _FEW, _RARELY = 400, 40, 10
# For points under binders, each of which multiplies them. A supremum does so the most.
_Room = tuple[int | None, int, int]
_ROOM, _SUPREMA_ROOM = (None, _BATCH, _KEPT), (None, 64, 12)


class InstanceTrial:
    def __init__(self, instance: WrittenOut, plan: Solving, seed: int, budget: Budget) -> None:
        self._instance = instance
        given = instance.given
        mentioned = instance.show.names.union(*(condition.names for condition in given))
        parameters = [x for x in instance.parameters if x in mentioned]
        slacks = slacks_for(given[:: -1 if seed % 2 else 1]) if plan is Solving.SLACK else {}
        signs = [ge(slack, 0) for slack in slacks.values()]
        self._draws = Draws([*parameters, *slacks.values()], [*given, *signs], seed)
        self.solved = solved(parameters, given, self._draws, plan, budget)
        if slacks:
            parameters += slacks.values()
            self.solved = loosened(self.solved, parameters, given, slacks, self._draws)
            mentioned = mentioned.union(*(term.names for term in self.solved.values()))
        self._free = [x for x in parameters if x in mentioned and x not in self.solved]
        self._plain = [c for c in given if not _nesting(c)]
        self._bound = sorted((c for c in given if _nesting(c)), key=_nesting)
        self._depth = max(map(_nesting, (instance.show, *given)))
        has_a_grid = any(own.has(Op.FORALL, Op.EXISTS, Op.SOME) for own in (instance.show, *given))
        self._has_suprema = any(own.has(Op.SUPREMUM) for own in (instance.show, *given))
        self._can_look_closer = has_a_grid and self._depth == 1
        self._is_seen = all(map(sees, (instance.show, *given)))
        self._held: set[bytes] = set()
        self._failures = 0
        self._found: dict[Sighting, list[Floats]] = {Sighting.FAILS: [], Sighting.NO_VALUE: []}
        self._examples: Floats | None = None  # the first points at which the conclusion holds

    @property
    def held(self) -> int:
        return len(self._held) if self._is_seen else 0

    @property
    def is_contested(self) -> bool:
        """Whether it often seems to fail, though by less than a grid can miss a peak."""
        return self._instance.show.has(Op.SUPREMUM) and _RARELY * self._failures > self.held

    @property
    def is_exact(self) -> bool:
        """Whether balls bear out all that it shows, as they do where no binder is left."""
        return not self._depth

    @property
    def has_nested_suprema(self) -> bool:
        return self._has_suprema and self._depth > 1

    @property
    def may_have_missed_a_peak(self) -> bool:
        """Whether its failures are as rare as those that a grid makes of a supremum."""
        failures = sum(points.shape[1] for points in self._found[Sighting.FAILS])
        return self._has_suprema and _RARELY * failures <= self.held

    @property
    def is_met(self) -> bool:
        return self._examples is not None

    @property
    def example(self) -> Floats | None:
        return None if self._examples is None else self._by_simplicity(self._examples)[:, 0]

    def scatter(self, count: int) -> None:
        self._note(self._fresh(count))

    def fails_among(self, count: int) -> bool:
        """Under a binder each point costs much, so it pauses after the first few."""
        is_solved_slowly = any(own.has(Op.SUPREMUM) for own in self.solved.values())
        points = self._fresh(count // 8 if is_solved_slowly else count)
        for some in (points[:, :_FEW], points) if self._depth == 1 and self._free else (points,):
            self._note(some, _SUPREMA_ROOM if self._has_suprema else _ROOM)
            if self.shows(Sighting.FAILS):
                return True
        return False

    def goes_wrong_where(self, conditions: Iterable[Term]) -> bool:
        """Whether they seem to hold at a point that has failed, or has given no value."""
        with suppress(Rejected, IllSorted, Unscreenable):
            written = list(map(Lenient(self._instance.point), conditions))
            if all(own.names <= {*self._free, *self.solved} for own in written):
                points = np.concatenate([*chain(*self._found.values())], axis=1)[:, :_BATCH]
                return bool(self._meets(written, self._screen(points), points.shape[1]).any())
        return False

    def _fresh(self, count: int) -> Floats:
        return self._draws.fresh(self._free, count if self._free else 1)

    def sample(self, count: int) -> Screen | None:
        """A few points of moderate size that meet the hypotheses, if it comes upon any."""
        points = self._fresh(count)
        points = points[:, (np.abs(points) <= _MODERATE).all(axis=0)]
        points = points[:, self._margins(points)[0]]
        points = points[:, np.argsort((points == 0).sum(axis=0), kind="stable")[:_SAMPLED]]
        if self._bound and points.shape[1]:
            points = points[
                :, self._meets(self._bound, self._screen(points, FINE), points.shape[1])
            ]
        if not points.shape[1] or not all(map(sees, self._instance.given)):
            return None
        values = {
            x: self._draws.random.integers(1, 4, points.shape[1]).astype(float)
            for x in self._instance.parameters
            if x not in self.solved
        }
        return Screen(values | dict(zip(self._free, points, strict=True)), self.solved)

    def descend(self, steps: int, budget: Budget) -> None:
        """Each walker first mends the hypotheses, and then narrows the conclusion's margin."""
        if not self._free:
            return
        walkers = _WALKERS // (1, 3, 24)[self._depth]
        points = self._draws.fresh(self._free, 6 * walkers)
        points = points[:, np.argsort(self._cost(points), kind="stable")[:walkers]]
        cost = self._cost(points)
        for step in range(steps):
            if budget.left <= 0 or cost.min() < 0:
                break
            moved = self._draws.moved(self._free, points)
            new = self._cost(moved)
            points, cost = np.where(new <= cost, moved, points), np.minimum(new, cost)
            if step % 8 == 7:
                order = np.argsort(cost, kind="stable")
                best, worst = order[: walkers // 4], order[-(walkers // 4) :]
                points[:, worst], cost[worst] = points[:, best], cost[best]
        self._note(points)

    def findings(self, outcome: Sighting, budget: Budget) -> Iterator[dict[Term, Term]]:
        """The simplest points with this outcome, shrunk; and then one as it was found."""
        found, self._found[outcome] = self._found[outcome], []
        if not found:
            return
        points = self._by_simplicity(np.concatenate(found, axis=1))[:, :_KEPT]
        points = self._confirmed(outcome, points)
        if not self._depth and points.shape[1] and np.abs(points[:, 0]).max(initial=0) > _MODERATE:
            if not any(self._is_borne_out(outcome, point) for point in points.T[:_EXAMINED]):
                return  # floats overflowed
        for point in points.T[:2]:
            yield self.closed(self._shrunk(point, outcome, budget))
        yield from map(self.closed, points.T[-1:])

    def shows(self, outcome: Sighting) -> bool:
        """Whether one of the points has it, and not through rounding as far as balls can tell."""
        if not (self._found[outcome] and self._is_seen):
            return False
        points = self._by_simplicity(np.concatenate(self._found[outcome], axis=1)[:, :_BATCH])
        points = self._confirmed(outcome, points[:, :_CHECKED])
        return any(self._is_borne_out(outcome, point) for point in points.T[:_EXAMINED])

    def _is_borne_out(self, outcome: Sighting, point: Floats) -> bool:
        """Where balls cannot tell, the sides are tied."""
        show = self._instance.show
        if _nesting(show):  # balls would be slow, or of no use
            return bool(self._screen(point[:, None])(show) < clear_failure(show))
        try:
            ground = Grounding(self._exact(point))
            if any(observe(Point(), ground(condition)) is False for condition in self._plain):
                return False
            truth = Point().truth(ground(show))
        except NoValue:
            return outcome is Sighting.NO_VALUE
        except (Unknown, Rejected):
            return False
        return not truth and outcome is Sighting.FAILS

    def closed(self, point: Floats) -> dict[Term, Term]:
        """An exact term for each of the part's names."""
        values = self._exact(point)
        return {x: substitute(term, values) for x, term in self._instance.point.items()}

    def _exact(self, point: Floats) -> dict[Term, Term]:
        values = dict.fromkeys(self._instance.parameters, number(0))
        values |= {x: rational(value) for x, value in zip(self._free, point, strict=True)}
        ground = Grounding(values | self.solved)
        return values | {x: ground(x) for x in self.solved}

    def _screen(self, points: Floats, places: int = COARSE) -> Screen:
        return Screen(dict(zip(self._free, points, strict=True)), self.solved, places)

    def _meets(self, conditions: list[Term], screen: Screen, count: int) -> NDArray[np.bool_]:
        is_met = np.ones(count, bool)
        for condition in conditions:
            is_met &= screen(condition) > 0
        return is_met

    def _margins(
        self, points: Floats, places: int = COARSE, room: _Room = _ROOM
    ) -> tuple[NDArray[np.intp], Floats]:
        """Which of the points meet the hypotheses, and the conclusion's margin at those."""
        screen = self._screen(points, places)
        whole = self._with_solutions(points, screen)
        is_finite = np.isfinite(whole[len(points) :]).all(axis=0)
        met = np.flatnonzero(is_finite & self._meets(self._plain, screen, points.shape[1]))

        def there(term: Term) -> Floats:
            if not self._depth and 2 * len(met) > points.shape[1]:  # then much is known already
                return np.broadcast_to(screen(term), points.shape[1:])[met]
            values = dict(zip((*self._free, *self.solved), whole[:, met], strict=True))
            return np.broadcast_to(Screen(values, {}, places)(term), met.shape)

        for condition in self._bound:
            if len(met := met[: room[_nesting(condition)]]):
                met = met[there(condition) > 0]
        met = met[: room[_nesting(self._instance.show)]]
        return met, there(self._instance.show) if len(met) else np.empty(0)

    def _with_solutions(self, points: Floats, screen: Screen) -> Floats:
        whole = np.empty((len(points) + len(self.solved), points.shape[1]))
        whole[: len(points)] = points
        for row, x in enumerate(self.solved, len(points)):
            whole[row] = screen(x)
        return whole

    def _has(self, outcome: Sighting, points: Floats, places: int = COARSE) -> NDArray[np.intp]:
        met, margins = self._margins(points, places)
        return met[margins < 0 if outcome is Sighting.FAILS else np.isnan(margins)]

    def _confirmed(self, outcome: Sighting, points: Floats) -> Floats:
        """Of points that have it on the coarse grid, those that have it on the fine one."""
        return points[:, self._has(outcome, points, FINE)] if self._can_look_closer else points

    def _note(self, points: Floats, room: _Room = _ROOM) -> None:
        met, margins = self._margins(points, room=room)
        points = points[:, met]
        for outcome, has_it in (
            (Sighting.FAILS, margins < 0),
            (Sighting.NO_VALUE, np.isnan(margins)),
        ):
            if has_it.any():
                self._found[outcome].append(points[:, has_it])
        self._failures += int((margins < 0).sum())
        holding = points[:, margins > 0] + 0.0
        self._held.update(_as_bytes(holding))
        if self._examples is None and holding.shape[1]:
            self._examples = holding[:, :_KEPT]

    def _cost(self, points: Floats) -> Floats:
        """Below 0 at a failure. A tie costs much, or all would walk to a trivial one."""
        screen = self._screen(points)
        margin = np.nan_to_num(screen(self._instance.show), nan=1.0)
        cost = np.where(margin == TIE, 1.0, margin) + np.zeros(points.shape[1])
        for condition in self._instance.given:
            margin = np.nan_to_num(screen(condition), nan=-1.0)
            cost += np.where(margin < 0, 3 - 3 * margin, 0)
        return cost

    def _complexity(self, points: Floats) -> Floats:
        whole = self._with_solutions(points, self._screen(points))
        return np.asarray(complexity(whole).sum(axis=0))

    def _by_simplicity(self, points: Floats) -> Floats:
        return points[:, np.argsort(self._complexity(points), kind="stable")]

    def _shrunk(self, point: Floats, outcome: Sighting, budget: Budget) -> Floats:
        while self._free and budget.left > 0:
            near = self._draws.simpler(self._free, point)
            costs = self._complexity(near)
            order = np.argsort(costs, kind="stable")
            near = near[:, order[costs[order] < costs[0] - 1e-9]]
            near = self._confirmed(outcome, near[:, self._has(outcome, near)[:_CHECKED]])
            if not near.shape[1]:
                break
            point = near[:, 0]
        return point


def _as_bytes(points: Floats) -> list[bytes]:
    if not len(points):
        return [b""] * points.shape[1]
    rows = np.ascontiguousarray(points.T)
    return list(rows.view(f"V{rows.itemsize * len(points)}").ravel().tolist())


@lru_cache(maxsize=1 << 10)
def _nesting(term: Term) -> int:
    """How deeply the screen must nest its grids for it, up to 2."""
    if not term.has(Op.FUNCTION):
        return 0
    is_joined = term.op in (Op.FORALL, Op.EXISTS) and term.args[0].args[0].op is term.op
    is_deeper = term.args[0].op is Op.FUNCTION and not is_joined
    return min(max(map(_nesting, term.args)) + is_deeper, 2)
