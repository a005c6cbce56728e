"""Witnesses for claims about learning problems, which are evaluated and need no proof."""

from functools import lru_cache
from typing import Any

from numerics.exact.balls import Point, refined
from numerics.exact.finite import FinitePoint
from numerics.exact.problems import FiniteProblem, Linear, Measure
from numerics.exact.reals import NoValue, Unknown
from numerics.terms.sorts import FUNCTION_SORTS, NUMBERS, Type
from numerics.terms.tree import Op, Sort, Term, all_of, may_replace, substitute_functions
from theory.kernel.evidence import Assignment, Model, Rejected
from theory.kernel.meaning import is_integer


def _is_member(problem: FiniteProblem, sort: Type, value: Any) -> bool:
    if sort in NUMBERS or sort in FUNCTION_SORTS:
        closed = isinstance(value, Term) and not value.names and not value.loose
        return closed and may_replace(value, sort) and (sort in NUMBERS or value.op is Op.FUNCTION)
    if sort is Sort.POINT:
        return value in range(len(problem.points))
    if isinstance(value, Linear):
        shape = value.matrix.nrows(), value.matrix.ncols()
        return value.sort is sort and shape == problem.shape(sort) and value.rest is None
    sized = isinstance(value, Measure) and (value.size is not None) == (sort is Sort.SAMPLE)
    return sized and sort in (Sort.MEASURE, Sort.SAMPLE) and problem.has_measure(value)


@lru_cache(maxsize=1024)
def with_functions(term: Term, functions: Assignment) -> Term:
    return substitute_functions(term, dict(functions))


def situate(model: Model, term: Term) -> tuple[FinitePoint, Term]:
    """The evaluator at a model, and the term with the model's functions put in."""
    values = dict(model.values)
    functions = tuple((x, values.pop(x)) for x, _ in model.values if x.sort in FUNCTION_SORTS)
    empty = FinitePoint(model.problem, {})
    numbers = {x: empty.value(value) for x, value in values.items() if x.sort in NUMBERS}
    return FinitePoint(model.problem, values | numbers), with_functions(term, functions)


def confirm(model: Model, *formulas: Term) -> None:
    """Each formula has a value, and is true, in the model."""
    values = dict(model.values)
    if not all(_is_member(model.problem, x.sort, value) for x, value in values.items()):
        raise Rejected("a model must give each name a value of its sort")
    if not all(formula.names <= values.keys() for formula in formulas):
        raise Rejected("a model must give every name a value")
    whole = (is_integer(value) for x, value in values.items() if x.sort is Sort.INTEGER)
    everything = all_of(*whole, *formulas)
    try:
        if not refined(lambda: _truth(*situate(model, everything))):
            raise Rejected("the model does not bear this out")
    except (NoValue, Unknown):
        raise Rejected("the model cannot be evaluated") from None


def _truth(point: Point, formula: Term) -> bool:
    return point.truth(formula)
