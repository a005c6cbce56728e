"""The notions of `definitions` by their labels, for whatever prints them or reads them back."""

from collections.abc import Callable
from enum import Enum, auto
from typing import NamedTuple

from numerics.terms import definitions
from numerics.terms.sorts import IllSorted
from numerics.terms.tree import Op, Term, fresh_name, function


class Parameter(Enum):
    VALUE = auto()
    RANDOM = auto()  # a function of the outcome, or the name of one
    FUNCTION = auto()  # of a number or a column, or the name of one


class Abbreviation(NamedTuple):
    build: Callable[..., Term]
    parameters: tuple[Parameter, ...]
    usage: str
    like: Op | None = None  # the binder that it is written like


_VALUE, _RANDOM, _FUNCTION = Parameter
ABBREVIATIONS = {
    "norm1": Abbreviation(definitions.norm_1, (_VALUE,), "x"),
    "norm_oo": Abbreviation(definitions.norm_infinity, (_VALUE,), "x"),
    "norm_p": Abbreviation(definitions.norm_p, (_VALUE, _VALUE), "x, p"),
    "norm_by": Abbreviation(definitions.weighted_norm, (_VALUE, _VALUE), "x, A"),
    "symmetric": Abbreviation(definitions.symmetric, (_VALUE,), "A"),
    "minimum": Abbreviation(
        definitions.minimum, (_FUNCTION, _VALUE, _VALUE), "f, k, a, b", Op.MAXIMUM
    ),
    "infimum": Abbreviation(definitions.infimum, (_FUNCTION,), "f, condition, x", Op.SUPREMUM),
    "indicator": Abbreviation(definitions.indicator, (_VALUE,), "statement"),
    "P": Abbreviation(definitions.probability, (_RANDOM,), "event"),
    "Cov": Abbreviation(definitions.covariance, (_RANDOM, _RANDOM), "X, Y"),
    "Var": Abbreviation(definitions.variance, (_RANDOM,), "X"),
    "convex": Abbreviation(definitions.convex, (_FUNCTION,), "f"),
    "strongly_convex": Abbreviation(definitions.strongly_convex, (_FUNCTION, _VALUE), "f, mu"),
    "differentiable": Abbreviation(definitions.differentiable, (_FUNCTION,), "f"),
    "lipschitz": Abbreviation(definitions.lipschitz, (_FUNCTION, _VALUE), "f, L"),
    "smooth": Abbreviation(definitions.smooth, (_FUNCTION, _VALUE), "f, L"),
}


def is_standard(term: Term) -> bool:
    """Whether its label and what it shows say all of it. A user's label may be any word."""
    if term.op is not Op.NAMED or term.value not in ABBREVIATIONS or term.loose:
        return False
    try:
        return ABBREVIATIONS[term.value].build(*term.args[1:]) == term
    except (IllSorted, TypeError, ValueError):  # it shows something else than the notion takes
        return False


def body_at(fn: Term, variable: Term) -> Term:
    """As `fn(variable)`, whose cache may answer with an equal term that is spelt otherwise."""

    def put(term: Term, depth: int) -> Term:
        if term.loose <= depth:
            return term
        if term.op is Op.BOUND:
            return variable
        return term.with_args(put(arg, depth + (term.op is Op.FUNCTION)) for arg in term.args)

    return fn.args[0] if fn.loose else put(fn.args[0], 0)


def unfold_labels(term: Term) -> Term:
    """Replace each named expression by its definition, but for the standard notions."""
    if term.op is Op.FUNCTION and not term.loose:
        x = fresh_name(term.value, term.hint)
        return function(x, unfold_labels(body_at(term, x)))
    if is_standard(term):
        return ABBREVIATIONS[term.value].build(*map(unfold_labels, term.args[1:]))
    if term.op is Op.NAMED:
        return unfold_labels(term.args[0])
    return term.with_args(map(unfold_labels, term.args))
