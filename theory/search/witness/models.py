"""Finite learning problems that meet a claim's hypotheses, built from a few small choices.

Choice 0 is always the simplest, so lowering choices shrinks a counterexample.
"""

from collections.abc import Hashable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import chain
from math import prod
from random import Random
from typing import Any, NamedTuple, TypeVar

from flint import fmpq, fmpq_mat

from numerics.exact.finite import FinitePoint
from numerics.exact.problems import FiniteProblem, Linear, Measure
from numerics.exact.reals import NoValue, Unknown
from numerics.terms import work
from numerics.terms.sorts import FUNCTION_SORTS, LINEAR, NUMBERS, Type
from numerics.terms.tree import Op, Sort, Term, flatten, is_symbol, number
from theory.kernel.evidence import Model
from theory.kernel.models import with_functions
from theory.kernel.statement import Statement
from theory.plain.parser import read_value
from theory.search.isolate import boundaries
from theory.search.witness.sampler import estimate, may_meet_all, rounded

Option = TypeVar("Option")

_FEATURES = [1, 0, 2, -1, 3]
_VALUES = [1, 0, -1, 2, -2, 4, -4, 10, -10]
_NUMBERS = [fmpq(n) for n in ("1", "2", "1/2", "3", "0", "4", "1/4", "10", "1/10", "-1", "1/100")]
_FUNCTIONS: dict[Type, list[str]] = {
    Sort.CURVE: ["s -> 1", "s -> s", "s -> 1/(1 + s)", "s -> s**2", "s -> 1/s"],
    Sort.EVENT: [f"z -> mean(at(Y(), w), w, z) {test}" for test in ("> 0", "<= 1", "< -1", "!= 0")],
    Sort.RANDOM_VECTOR: ["w -> section(w)", "w -> at(Y(), w)*section(w)"],
    Sort.RANDOM_TENSOR: ["w -> outer(section(w))", "w -> at(Y(), w)*outer(section(w))"],
}


@dataclass
class Choices:
    """Each is drawn when it is first needed, from the first `reach` options; 0 with no `random`."""

    made: dict[Hashable, int] = field(default_factory=dict)
    random: Random | None = None
    reach: int = 99
    used: dict[Hashable, int] = field(default_factory=dict)

    def pick(self, key: Hashable, options: Sequence[Option]) -> Option:
        work.CHOICES.count += 1
        if (made := self.made.get(key)) is None:
            limit = min(len(options), self.reach)
            made = self.made[key] = self.random.randrange(limit) if self.random else 0
        index = self.used[key] = made % len(options)
        return options[index]

    def simpler(self) -> Iterator["Choices"]:
        for key, index in self.used.items():
            yield from (Choices({**self.made, key: lower}) for lower in range(index))

    def mutated(self, random: Random) -> "Choices":
        """With a few choices drawn again."""
        again = random.sample(list(self.used), random.randint(1, 3))
        kept = {key: index for key, index in self.made.items() if key not in again}
        return Choices(kept, random)


@lru_cache(maxsize=64)
def _function(text: str) -> Term:
    return read_value(text, {"z": Sort.SAMPLE, "w": Sort.POINT})


class _Outline(NamedTuple):
    """A problem in integers, which are quick to hash."""

    features: tuple[tuple[int, ...], ...]
    points: tuple[tuple[int, int], ...]
    weights: tuple[int, ...]


def _outline(choices: Choices, most_inputs: int) -> _Outline | None:
    inputs = range(choices.pick("inputs", range(1, most_inputs + 1)))
    ranks = range(min(choices.pick("rank", [1, 2, 3, 3]), len(inputs)))
    features = [tuple([choices.pick(("K", x, j), _FEATURES) for j in ranks]) for x in inputs]
    if not all(map(any, features)):
        return None
    weights = {
        (x, choices.pick(("y", x, j), _VALUES)): choices.pick(("p", x, j), [1, 2, 3])
        for x in inputs
        for j in range(choices.pick(("outputs", x), [1, 2]))
    }
    return _Outline(tuple(features), tuple(weights), tuple(weights.values()))


@lru_cache(maxsize=256)
def _problem(outline: _Outline) -> FiniteProblem:
    """A walk comes back to the same problem, which keeps the matrices that it has worked out."""
    features, points, weights = outline
    rows, whole = fmpq_mat(list(map(list, features))), sum(weights)
    return FiniteProblem(
        tuple(map(tuple, (rows * rows.transpose()).tolist())),
        tuple((x, fmpq(y)) for x, y in points),
        tuple(fmpq(weight, whole) for weight in weights),
    )


def _picks(outline: _Outline, x: Term, choices: Choices) -> Hashable:
    """All that is chosen about a name."""
    points = range(len(outline.points))
    if x.sort in NUMBERS:
        return choices.pick(x, range(len(_NUMBERS))), choices.pick((x, "edge"), (False, True))
    if x.sort in FUNCTION_SORTS:
        return _function(choices.pick(x, _FUNCTIONS[x.sort]))
    if x.sort is Sort.POINT:
        return choices.pick(x, points)
    if x.sort in LINEAR:
        entries = range(prod(_problem(outline).shape(x.sort)))
        return tuple([choices.pick((x, i), _VALUES) for i in entries])
    drawn = [choices.pick((x, i), points) for i in range(choices.pick(x, (1, 2, 3, 4, 5)))]
    return tuple(map(drawn.count, points))


def _object(problem: FiniteProblem, x: Term, picks: Any) -> Any:
    if x.sort in LINEAR:
        return Linear(x.sort, fmpq_mat(*problem.shape(x.sort), list(picks)))
    return picks if x.sort is Sort.POINT else Measure.of_counts(picks, sample=x.sort is Sort.SAMPLE)


class Builder:
    def __init__(self, statement: Statement, *further: Term) -> None:
        """The further formulas' names get values too."""
        self.given = flatten(Op.AND, *statement.given)
        self.names = Statement((*statement.given, *further), statement.show).names
        self.solving: dict[Term, Term] = {}  # a name, and the equation of variables that fixes it
        self._built: dict[Hashable, Model | None] = {}
        for equation in (h for h in self.given if is_symbol(h, "same")):
            taken = {x for earlier in self.solving.values() for x in earlier.names}
            free = [x for x in self.names if x in equation.names - taken and x.sort in LINEAR]
            if free:
                self.solving[min(free, key=lambda x: (x not in equation.args, x.sort))] = equation

    def build(self, choices: Choices, most_inputs: int = 3) -> Model | None:
        """The same choices give the same object, since a walk often comes back to them."""
        if (outline := _outline(choices, most_inputs)) is None:
            return None
        picks = {x: _picks(outline, x, choices) for x in self.names if x not in self.solving}
        key = outline, *picks.values()
        if key not in self._built:
            self._built[key] = self._model(_problem(outline), picks)
        return self._built[key]

    def _model(self, problem: FiniteProblem, picks: dict[Term, Any]) -> Model | None:
        functions = {x: pick for x, pick in picks.items() if x.sort in FUNCTION_SORTS}
        given = self.given
        if functions:
            given = [with_functions(hypothesis, tuple(functions.items())) for hypothesis in given]
        free = [x for x in picks if x not in functions]
        objects = {x: _object(problem, x, picks[x]) for x in free if x.sort not in NUMBERS}
        point = FinitePoint(problem, objects)
        waiting = [*self.solving, *(x for x in free if x.sort in NUMBERS)]
        while waiting:
            x = next(x for x in waiting if self._is_ready(x, point))
            waiting.remove(x)
            if x in self.solving:
                further = _solved(point, x, self.solving[x])
            else:
                further = _with_number(point, x, given, *picks[x])
            if further is None:
                return None
            point = further
        if not may_meet_all(point, given):
            return None
        values = {x: number(v) if isinstance(v, fmpq) else v for x, v in point.values.items()}
        values |= functions
        return Model(problem, tuple((x, values[x]) for x in self.names))

    def _is_ready(self, x: Term, point: FinitePoint) -> bool:
        return x not in self.solving or self.solving[x].names <= {x, *point.values}


def _with_number(
    point: FinitePoint, x: Term, given: list[Term], start: int, is_at_an_edge: bool
) -> FinitePoint | None:
    """A small number, or one at the edge of what the hypotheses allow."""
    named = {x, *point.values}
    checks = [h for h in given if x in h.names and h.names <= named]
    small, edges = _NUMBERS[start:] + _NUMBERS[:start], _edges(point, x, checks)
    for value in chain(edges, small) if is_at_an_edge else chain(small, edges):
        if x.sort is Sort.REAL or value.q == 1:
            if may_meet_all(there := point.moved(x, value), checks):
                return there
    return None


def _edges(point: FinitePoint, x: Term, checks: list[Term]) -> Iterator[fmpq]:
    for edge in (estimate(point, end) for end in boundaries(checks, x)):
        if edge is not None:
            with suppress(Unknown):
                exact = edge if isinstance(edge, fmpq) else rounded(edge * fmpq(101, 100), 3)
                yield from (exact, exact / 2, fmpq(exact.ceil()), 2 * exact)


def _solved(point: FinitePoint, x: Term, equation: Term) -> FinitePoint | None:
    """With a value of x that meets the equation, if that is linear in x."""
    rows, columns = point.problem.shape(x.sort)
    unknowns = range(rows * columns)

    def member(entries: list[Any]) -> Linear:
        return Linear(x.sort, fmpq_mat(rows, columns, entries))

    def gap(unit: int) -> fmpq_mat:
        there = point.moved(x, member([int(i == unit) for i in unknowns]))
        return point.problem.values(there.evaluate(equation.args[0] - equation.args[1]))

    try:
        offset = gap(-1)
        system = [(gap(i) - offset).entries() for i in unknowns] + [(-offset).entries()]
    except (NoValue, Unknown):
        return None
    reduced, rank = fmpq_mat(system).transpose().rref()
    solved = {next(j for j, c in enumerate(row) if c): row[-1] for row in reduced.tolist()[:rank]}
    return point.moved(x, member([solved.get(i, 0) for i in unknowns]))
