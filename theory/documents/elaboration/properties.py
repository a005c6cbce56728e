"""The words that may follow "is" or "are", with what each means. A # stands for a formula."""

from collections.abc import Callable
from itertools import combinations
from typing import NamedTuple

from numerics.terms import definitions as notions
from numerics.terms.sorts import NUMBERS, Array, IllSorted, Sort
from numerics.terms.tree import (
    ONE,
    Op,
    Term,
    all_of,
    any_of,
    call,
    eq,
    ge,
    gt,
    le,
    lt,
    ne,
    negation,
    relation,
)


class Property(NamedTuple):
    """`meaning` takes one subject and the parameters, or all subjects if `is_joint`."""

    subject: str  # "function", "value", "random" or "event"; the last two as functions of outcomes
    meaning: Callable[..., Term]
    is_joint: bool = False


def _opposite(f: Term) -> Term:
    return notions.bound(notions.argument_type(f), lambda u: -f(u), "u")


def _everywhere(holds: Callable[[Term], Term]) -> Property:
    return Property(
        "function",
        lambda f: notions.for_every(notions.argument_type(f), lambda u: holds(f(u)), "u"),
    )


def _monotone(excused: Callable[[Term, Term], Term], op: Op) -> Property:
    def meaning(f: Term) -> Term:
        def from_(u: Term) -> Term:
            return notions.for_every(
                u.sort, lambda v: any_of(excused(u, v), call(op, f(u), f(v))), "v"
            )

        return notions.for_every(notions.argument_type(f), from_, "u")

    return Property("function", meaning)


def _square(matrix: Term) -> Array:
    if not isinstance(matrix.sort, Array) or not matrix.sort.is_square:
        raise IllSorted("this property is one of square matrices")
    return matrix.sort


def _orthogonal(matrix: Term) -> Term:
    one = notions.identity(_square(matrix))
    return all_of(call(Op.EQUAL, matrix.T @ matrix, one), call(Op.EQUAL, matrix @ matrix.T, one))


def _idempotent(matrix: Term) -> Term:
    return call(Op.EQUAL, matrix @ matrix, matrix)


def _unit(x: Term) -> Term:
    if not isinstance(x.sort, Array) or not x.sort.is_column:
        raise IllSorted("this property is one of vectors")
    return eq(notions.norm(x), ONE)


def _centred(x: Term) -> Term:
    mean = notions.mean(x)
    return relation(Op.EQ, mean, notions.zero(mean.sort))


def _pairwise(holds: Callable[[Term, Term], Term]) -> Callable[..., Term]:
    return lambda *all_: all_of(*(holds(x, y) for x, y in combinations(all_, 2)))


def _disjoint(a: Term, b: Term) -> Term:
    return notions.for_every(Sort.OUTCOME, lambda w: any_of(negation(a(w)), negation(b(w))), "w")


def _uncorrelated(x: Term, y: Term) -> Term:
    covariance = notions.covariance(x, y)
    return relation(Op.EQ, covariance, notions.zero(covariance.sort))


def _perpendicular(x: Term, y: Term) -> Term:
    if x.sort in NUMBERS:
        raise IllSorted("numbers are not orthogonal")
    return eq(notions.inner(x, y), 0)


def _of_functions(meaning: Callable[..., Term]) -> Property:
    return Property("function", meaning)


def _of_values(meaning: Callable[..., Term]) -> Property:
    return Property("value", meaning)


_SYNONYMS: dict[str, list[Property]] = {
    "convex": [_of_functions(notions.convex)],
    "concave": [_of_functions(lambda f: notions.convex(_opposite(f)))],
    "differentiable": [_of_functions(notions.differentiable)],
    "# smooth": [_of_functions(notions.smooth)],
    "# strongly convex": [_of_functions(notions.strongly_convex)],
    "# strongly concave": [_of_functions(lambda f, mu: notions.strongly_convex(_opposite(f), mu))],
    "# lipschitz|# lipschitz continuous|lipschitz with constant #": [
        _of_functions(notions.lipschitz)
    ],
    "nonexpansive": [_of_functions(lambda f: notions.lipschitz(f, 1))],
    "nondecreasing|increasing": [_monotone(gt, Op.LE)],
    "nonincreasing|decreasing": [_monotone(gt, Op.GE)],
    "strictly increasing": [_monotone(ge, Op.LT)],
    "strictly decreasing": [_monotone(ge, Op.GT)],
    "nonnegative": [_everywhere(lambda y: ge(y, 0)), _of_values(lambda x: ge(x, 0))],
    "positive": [_everywhere(lambda y: gt(y, 0)), _of_values(lambda x: gt(x, 0))],
    "nonpositive": [_everywhere(lambda y: le(y, 0)), _of_values(lambda x: le(x, 0))],
    "negative": [_everywhere(lambda y: lt(y, 0)), _of_values(lambda x: lt(x, 0))],
    "symmetric": [_of_values(notions.symmetric)],
    "skew symmetric|antisymmetric": [_of_values(lambda a: call(Op.EQUAL, a.T, -a))],
    "invertible|nonsingular": [_of_values(lambda a: ne(call(Op.DET, a), 0))],
    "singular": [_of_values(lambda a: eq(call(Op.DET, a), 0))],
    "orthogonal": [_of_values(_orthogonal)],
    "idempotent": [_of_values(_idempotent)],
    "orthogonal projection|orthogonal projector": [
        _of_values(lambda a: all_of(notions.symmetric(a), _idempotent(a)))
    ],
    "positive semidefinite|symmetric positive semidefinite|psd": [
        _of_values(lambda a: call(Op.SEMIDEFINITE, a))
    ],
    "positive definite|symmetric positive definite|spd": [
        _of_values(lambda a: call(Op.DEFINITE, a))
    ],
    "negative semidefinite": [_of_values(lambda a: call(Op.SEMIDEFINITE, -a))],
    "negative definite": [_of_values(lambda a: call(Op.DEFINITE, -a))],
    "mutually orthogonal|pairwise orthogonal": [
        Property("value", _pairwise(_perpendicular), is_joint=True)
    ],
    "unit": [_of_values(_unit)],
    "centred|centered|zero mean|mean zero": [Property("random", _centred)],
    "independent|mutually independent": [Property("random", notions.independent, is_joint=True)],
    "pairwise independent": [Property("random", _pairwise(notions.independent), is_joint=True)],
    "uncorrelated": [Property("random", _pairwise(_uncorrelated), is_joint=True)],
    "disjoint|mutually exclusive": [Property("event", _pairwise(_disjoint), is_joint=True)],
    r"\perp": [
        Property("random", notions.independent, is_joint=True),
        Property("value", _perpendicular, is_joint=True),
    ],
}
# The first whose kind of subject fits gives the meaning.
PROPERTIES = {phrase: own for phrases, own in _SYNONYMS.items() for phrase in phrases.split("|")}
