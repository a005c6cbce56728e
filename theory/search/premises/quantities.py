"""What a formula is about, once its sides are in normal form and have cancelled."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from numerics.terms.sorts import Fn
from numerics.terms.tree import (
    HOLDS_AT,
    RELATIONS,
    TRUE,
    Op,
    Sort,
    Term,
    call,
    flatten,
    fresh_name,
    function,
    open_function,
    subterms,
)
from theory.kernel.normal.polynomials import Polynomial
from theory.search.proof.typed.state import FAILURES, normaliser_for

_OUTCOME = fresh_name(Sort.OUTCOME, "w")
_UNFIT = (RecursionError, *FAILURES)


class Quantity(NamedTuple):
    """A name, or a function at some arguments. None is any argument, and outcomes are left out."""

    head: Term
    at: tuple[Term | None, ...] = ()

    def meets(self, other: "Quantity") -> bool:
        if self.head != other.head:
            return False
        pairs = zip(self.at, other.at, strict=True)
        return all(a is None or b is None or a == b for a, b in pairs)

    def is_among(self, others: Iterable["Quantity"]) -> bool:
        head = hash(self.head)  # it tells most apart, with no call into Python
        return any(self.meets(own) for own in others if hash(own.head) == head)


@lru_cache(maxsize=1 << 12)
def canonical(term: Term) -> Term:
    if term.args and not term.loose:
        with suppress(*_UNFIT):
            return normaliser_for(()).canonical(term)
    return term


@lru_cache(maxsize=1 << 12)
def gap(relation: Term) -> Polynomial | None:
    """The left side less the right."""
    if relation.op in (*RELATIONS, Op.EQUAL):
        with suppress(*_UNFIT):
            return normaliser_for(()).form(relation.args[0] - relation.args[1])
    return None


@lru_cache(maxsize=1 << 12)
def plainly(formula: Term) -> Term:
    """What is said of every outcome, where it depends on none, is simply said."""
    if formula.op in (Op.AND, Op.OR):
        return formula.with_args(map(plainly, formula.args))
    if formula.op is not Op.FORALL:
        return formula
    x, body = open_function(formula.args[0])
    if x.sort is Sort.OUTCOME and x not in body.names:
        return plainly(body)
    return formula if plainly(body) is body else call(Op.FORALL, function(x, plainly(body)))


def conclusion(formula: Term) -> Term:
    """Without its guards, and at one outcome if it is about all."""
    if formula.op is Op.FORALL and formula.args[0].value is Sort.OUTCOME:
        return conclusion(formula.args[0](_OUTCOME))
    return conclusion(formula.args[-1]) if formula.op is Op.OR and formula.args else formula


def says_something(formula: Term) -> bool:
    """Not if its sides cancel, or if its guard excuses it outright."""
    return not any(map(_is_evident, flatten(Op.OR, formula)))


def _is_evident(formula: Term) -> bool:
    if (form := gap(formula)) is None or (constant := form.constant) is None:
        return formula == TRUE
    sign = (constant > 0) - (constant < 0)
    return not form if formula.op is Op.EQUAL else sign in HOLDS_AT[formula.op]


def _cancelled(formula: Term) -> Iterator[Term]:
    if formula.op is Op.NOT and formula.args[0].op is Op.DEFINED:
        return  # a guard that excuses the rest
    if formula.op in (Op.AND, Op.OR, Op.NOT):
        yield from (term for part in formula.args for term in _cancelled(part))
    elif formula.op is Op.FORALL and formula.args[0].value is Sort.OUTCOME:
        yield from _cancelled(open_function(formula.args[0])[1])
    elif (form := gap(formula)) is None:
        yield formula
    else:
        for monomial, _ in form:
            yield from (*(atom for atom, _ in monomial.factors), *monomial.word)


def called(term: Term) -> tuple[Term, ...]:
    """The name and the arguments, of a function's value or of its gradient."""
    if term.op in (Op.GRADIENT, Op.DIFF):
        body = term.args[0].args[0]
        if body.op is Op.APPLY and body.args[-1].op is Op.BOUND and body.args[-1].loose == 1:
            if all(index.sort is Sort.INTEGER for index in body.args[1:-1]):
                return *body.args[:-1], term.args[1]
    if term.op is Op.APPLY:
        return tuple(arg for arg in term.args if arg.sort is not Sort.OUTCOME)
    return ()


def quantity_of(term: Term) -> Quantity | None:
    if term.op is Op.NAME and term.sort is not Sort.OUTCOME and not isinstance(term.sort, Fn):
        return Quantity(term)
    if own := called(term):
        return Quantity(own[0], tuple(None if _varies(x) else canonical(x) for x in own[1:]))
    return None


def _varies(argument: Term) -> bool:
    return bool(argument.loose) or any(x.sort is Sort.OUTCOME for x in argument.names)


def quantities_in(*terms: Term) -> tuple[Quantity, ...]:
    """An index is none, or it would tie together all that is said of one round."""
    found: dict[Quantity, None] = {}
    seen: set[Term] = set()
    waiting = list(reversed(terms))
    while waiting:
        if (term := waiting.pop()).names and term not in seen:
            seen.add(term)
            if (own := quantity_of(term)) is not None:
                found[own] = None
            if arguments := called(term):
                waiting += (x for x in arguments[:0:-1] if x.sort is not Sort.INTEGER or x.is_typed)
            else:
                waiting += reversed(term.args)
    return tuple(found)


@lru_cache(maxsize=1 << 12)
def quantities(formula: Term) -> tuple[Quantity, ...]:
    return quantities_in(*_cancelled(formula))


@lru_cache(maxsize=1 << 12)
def parts_of(formula: Term) -> tuple[Term, ...]:
    return tuple(t for t in subterms(formula, inside_functions=True) if t.op is not Op.FUNCTION)
