"""A finite model as text, and back.

The problem is under three keys that no name can have. Inputs and points are numbered from 1.
"""

import json
import re
from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from flint import fmpq, fmpq_mat

from numerics.exact.problems import FiniteProblem, Linear, Measure
from numerics.terms.errors import InputError
from numerics.terms.sorts import FUNCTION_SORTS, LINEAR, NUMBERS, Type
from numerics.terms.tree import Sort, Term
from theory.claims.readers.numbers import read_number
from theory.kernel.evidence import Model
from theory.plain.parser import read_value

KERNEL, POINTS, RHO = "problem.kernel", "problem.points", "problem.rho"


def _listed(items: Any) -> str:
    nested = isinstance(items, list | tuple)
    return f"[{', '.join(map(_listed, items))}]" if nested else str(items)


def members(sample: Measure) -> list[int]:
    counts = (int((weight * (sample.size or 0)).p) for weight in sample.weights)
    return [i for i, count in enumerate(counts, 1) for _ in range(count)]


def _text(value: Any) -> str:
    if isinstance(value, Linear):
        return _listed(value.matrix.tolist() if _is_square(value.sort) else value.matrix.entries())
    if isinstance(value, Measure):
        return _listed(value.weights if value.size is None else members(value))
    return str(value + 1 if isinstance(value, int) else value)


def _is_square(sort: Type) -> bool:
    return sort in (Sort.OPERATOR, Sort.TENSOR)


def model_texts(model: Model) -> dict[str, str]:
    problem = model.problem
    return {
        KERNEL: _listed(problem.kernel),
        POINTS: _listed([(x + 1, y) for x, y in problem.points]),
        RHO: _listed(problem.probabilities),
        **{x.label: _text(value) for x, value in model.values},
    }


def _rationals(value: Any) -> Any:
    if isinstance(value, str) and "[" in value:
        value = json.loads(re.sub(r"[^][,\s]+", r'"\g<0>"', value))
    return (
        tuple(map(_rationals, value))
        if isinstance(value, list | tuple)
        else fmpq(str(Fraction(str(value))))
    )


def _member(problem: FiniteProblem, x: Term, value: Any) -> Any:
    if x.sort in NUMBERS:
        return read_number(value, x.label)
    if x.sort in FUNCTION_SORTS:
        return read_value(value, {value.partition("->")[0].strip(): FUNCTION_SORTS[x.sort][0]})
    numbers = _rationals(value)
    if x.sort in LINEAR:
        rows = numbers if _is_square(x.sort) else [(entry,) for entry in numbers]
        return Linear(x.sort, fmpq_mat([list(row) for row in rows]))
    if x.sort is Sort.SAMPLE:
        counts = tuple(numbers.count(i + 1) for i in range(len(problem.points)))
        return Measure.of_counts(counts) if sum(counts) == len(numbers) else None
    return _index(numbers) if x.sort is Sort.POINT else Measure(numbers)


def _index(number: fmpq) -> int:
    return int(number.p) - 1 if number.q == 1 else -1


def read_model(names: list[Term], values: Mapping[str, Any]) -> Model:
    """From a witness's strings, or from the same lists as Python objects."""
    label = KERNEL
    try:
        kernel, points, rho = (_rationals(values[label := key]) for key in (KERNEL, POINTS, RHO))
        problem = FiniteProblem(kernel, tuple((_index(x), y) for x, y in points), rho)
        return Model(
            problem, tuple((x, _member(problem, x, values[label := x.label])) for x in names)
        )
    except KeyError:
        raise InputError(f"no value is given for {label}") from None
    except InputError:
        raise
    except (ValueError, TypeError, AttributeError, ZeroDivisionError):
        raise InputError(f"{label} does not have the form that a witness gives it") from None
