"""A claim's two sides at a point, in mpmath."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from flint import fmpq

from numerics.exact.balls import Point, refined
from numerics.exact.problems import Linear, Measure
from numerics.exact.reals import NoValue, Unknown
from numerics.precise.evaluator import evaluate_formula
from numerics.precise.rounding import Sides
from numerics.precise.scope import World
from numerics.terms.errors import InputError
from numerics.terms.tree import Sort, Term, dimension_names, free_names, is_structured
from theory.claims.claim import Claim
from theory.claims.readers.numbers import read_number
from theory.claims.readers.points import PointReader, items_of
from theory.claims.witnesses import members, read_model
from theory.kernel.evidence import Rejected
from theory.kernel.grounding.points import WEIGHTS
from theory.kernel.meaning import is_integer
from theory.kernel.models import confirm

MOST_DIGITS = 1_000_000


class _Sides(NamedTuple):
    lhs: Any
    rhs: Any


class Evaluation(_Sides):
    """The pair `(lhs, rhs)`, which also says whether the statement `holds` there.

    Of a statement with several relations, the pair is of the one that decides it, or the longest.
    `comparisons` has each relation that was reached.
    """

    holds: bool
    comparisons: list[Sides]


def evaluate(claim: Claim, values: Mapping[Any, object], digits: int = 30) -> Evaluation:
    """Both sides of a claim, in mpmath, to `digits` digits. The hypotheses are not consulted."""
    if not isinstance(digits, int) or not 1 <= digits <= MOST_DIGITS:
        raise InputError(f"digits must be a whole number from 1 to {MOST_DIGITS}, not {digits!r}")
    show = claim.logic.show
    try:
        read = _on_a_problem if is_structured(show) else _typed if show.is_typed else _point
        point, world = read(show, values)
        holds, comparisons = evaluate_formula(show, point, digits, world)
    except NoValue as error:
        part = "" if error.term is None else f", since {error.term} has none"
        raise InputError(f"{claim.id} has no value at this point{part}: {error.reason}") from None
    except Unknown:
        raise InputError(f"mpmath cannot settle {digits} digits of {claim.id} here") from None
    main = max(comparisons, key=lambda c: (c.holds == holds, c.relation.size), default=None)
    evaluation = Evaluation(None, None) if main is None else Evaluation(main.lhs, main.rhs)
    evaluation.holds, evaluation.comparisons = holds, comparisons
    return evaluation


def _on_a_problem(show: Term, values: Mapping[Any, object]) -> tuple[dict[Term, Any], World]:
    model = read_model(free_names(show), {str(x): value for x, value in values.items()})
    try:
        confirm(model)
    except Rejected as error:
        raise InputError(str(error)) from None
    problem = model.problem
    world = World(problem.probabilities, problem.kernel, problem.points)
    return {x: _as_data(value) for x, value in model.values}, world


def _as_data(value: object) -> object:
    if isinstance(value, Measure):
        return value.weights if value.size is None else [i - 1 for i in members(value)]
    return value.matrix.tolist() if isinstance(value, Linear) else value


def _typed(show: Term, values: Mapping[Any, object]) -> tuple[dict[Term, Any], World]:
    spelt = {str(x): value for x, value in values.items()}
    weights = [_weight(item) for item in items_of(spelt.get(WEIGHTS.label, [1]))]
    if min(weights) <= 0 or sum(weights) != 1:
        raise InputError(f"{WEIGHTS.label} must be positive, and add up to 1")
    point = PointReader(len(weights)).read(free_names(show), dimension_names(show), spelt)
    return _with_whole_integers(point), World(weights)


def _weight(given: object) -> fmpq:
    term = read_number(given, WEIGHTS.label)
    if not isinstance(weight := refined(lambda: Point().value(term)), fmpq):
        raise InputError(f"{WEIGHTS.label} must be rational, and {term} is not")
    return weight


def _point(show: Term, values: Mapping[Any, object]) -> tuple[dict[Term, Any], World]:
    spelt = {str(x): value for x, value in values.items()}
    names = free_names(show)
    if missing := [x.label for x in names if x.label not in spelt]:
        raise InputError(f"no value is given for {', '.join(missing)}")
    point = {x: read_number(spelt[x.label], x.label) for x in names}
    return _with_whole_integers(point), World()


def _with_whole_integers(point: dict[Term, Term]) -> dict[Term, Term]:
    for x, term in point.items():
        if x.sort is Sort.INTEGER and not _is_whole(term):
            raise InputError(f"{x.label} is an integer, so it cannot be {term}")
    return point


def _is_whole(term: Term) -> bool:
    return refined(lambda: Point().truth(is_integer(term)))
