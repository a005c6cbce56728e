"""A claim's two sides at a point, in mpmath."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from numerics.balls import Point, refined
from numerics.errors import InputError
from numerics.floats import Comparison, evaluate_formula
from numerics.gamma import MOST_DIGITS
from numerics.reals import NoValue, Unknown
from numerics.terms import Sort, Term, free_names
from theory.claims import Claim
from theory.kernel.meaning import is_integer
from theory.readers.numbers import read_number


class _Sides(NamedTuple):
    lhs: Any
    rhs: Any


class Evaluation(_Sides):
    """The pair `(lhs, rhs)`, which also says whether the statement `holds` there.

    Of a statement with several relations, the pair is of the one that decides it, or the longest.
    `comparisons` has each relation that was reached.
    """

    holds: bool
    comparisons: list[Comparison]


def evaluate(claim: Claim, values: Mapping[Any, object], digits: int = 30) -> Evaluation:
    """Both sides of a claim, in mpmath, to `digits` digits. The hypotheses are not consulted."""
    if not isinstance(digits, int) or not 1 <= digits <= MOST_DIGITS:
        raise InputError(f"digits must be a whole number from 1 to {MOST_DIGITS}, not {digits!r}")
    show = claim.logic.show
    try:
        holds, comparisons = evaluate_formula(show, _point(show, values), digits)
    except NoValue as error:
        part = "" if error.term is None else f", since {error.term} has none"
        raise InputError(f"{claim.id} has no value at this point{part}: {error.reason}") from None
    except Unknown:
        raise InputError(f"mpmath cannot settle {digits} digits of {claim.id} here") from None
    main = max(comparisons, key=lambda c: (c.holds == holds, c.relation.size), default=None)
    evaluation = Evaluation(None, None) if main is None else Evaluation(main.lhs, main.rhs)
    evaluation.holds, evaluation.comparisons = holds, comparisons
    return evaluation


def _point(show: Term, values: Mapping[Any, object]) -> dict[Term, Term]:
    spelt = {str(x): value for x, value in values.items()}
    names = free_names(show)
    if missing := [x.label for x in names if x.label not in spelt]:
        raise InputError(f"no value is given for {', '.join(missing)}")
    point = {x: read_number(spelt[x.label], x.label) for x in names}
    for x, term in point.items():
        if x.sort is Sort.INTEGER and not _is_whole(term):
            raise InputError(f"{x.label} is an integer, so it cannot be {term}")
    return point


def _is_whole(term: Term) -> bool:
    return refined(lambda: Point().truth(is_integer(term)))
