"""A witness worked out: the values that a reader needs in order to see the failure."""

from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache

from flint import arb, fmpq

from numerics.balls import Point, refined
from numerics.decimals import decimal
from numerics.reals import NoValue, Unknown
from numerics.sorts import NUMBERS
from numerics.terms import (
    BINDERS,
    RELATIONS,
    Op,
    Term,
    infinite_sign,
    substitute,
    subterms,
    unfold,
)
from theory.answers import Value, Working
from theory.kernel.evidence import Model, Witness
from theory.kernel.models import situate
from theory.search.clock import Clock
from theory.search.proof.prover import closed_form, new_session

_LONGEST_EXACT = 14  # characters
_DIGITS = (6, 12, 24, 48, 96, 192, 384)


Place = Callable[[Term], tuple[Point, Term]]  # an evaluator for a written term, and its subject


def work_out(show: Term, witness: Witness | Model, clock: Clock, *, has_value: bool) -> Working:
    def place(term: Term) -> tuple[Point, Term]:
        if isinstance(witness, Model):
            return situate(witness, unfold(term))
        return Point({x: Point().value(value) for x, value in witness.point}), unfold(term)

    def closed(term: Term) -> tuple[Point, Term]:
        if isinstance(witness, Model):
            return place(term)
        return Point(), _worked(substitute(unfold(term), dict(witness.point)), clock)

    if not has_value:
        return _missing_part(show, place)
    relation = _deciding(show, place)
    if relation is None:
        return Working()
    parts = [t for t in _written_parts(relation) if t not in relation.args and t.sort in NUMBERS]
    named = [t for t in parts if t.op is Op.NAMED]
    quantities = [(t, shown[0]) for t in named if (shown := _shown(closed, t)) is not None]
    sides = _shown(closed, *relation.args)
    return Working(relation, (sides[0], sides[1]) if sides else None, tuple(quantities))


@lru_cache(maxsize=64)
def _worked(closed: Term, clock: Clock) -> Term:
    """The term, with its limits and integrals worked out if balls cannot evaluate it."""
    with suppress(NoValue, Unknown):
        refined(lambda: Point().value(closed))
        return closed
    return closed if infinite_sign(closed) else closed_form(new_session(clock), closed)


def _written_parts(term: Term) -> list[Term]:
    """The subterms that a reader sees: not those inside a definition or under a binder."""
    if term.op is Op.FUNCTION:
        return []
    inner = [] if term.op is Op.NAMED else [p for arg in term.args for p in _written_parts(arg)]
    return list(dict.fromkeys([*inner, term]))


def _evaluated(term: Term, place: Place) -> object:
    return refined(lambda: Point.evaluate(*place(term)))


def _truth(formula: Term, place: Place) -> object:
    try:
        return _evaluated(formula, place)
    except (NoValue, Unknown):
        return None


def _deciding(formula: Term, place: Place) -> Term | None:
    if formula.op in RELATIONS:
        return formula
    if formula.op not in (Op.AND, Op.OR, Op.NOT):
        return None
    if formula.op is Op.NOT:
        return _deciding(formula.args[0], place)
    passing = formula.op is Op.AND
    open_parts = [arg for arg in formula.args if _truth(arg, place) is not passing]
    settled = [arg for arg in open_parts if _truth(arg, place) is not None]
    return _deciding((settled or open_parts or [formula.args[-1]])[0], place)


def _missing_part(show: Term, place: Place) -> Working:
    try:
        _evaluated(show, place)
    except NoValue as error:
        parts = subterms(show, inside_functions=True)
        written = (t for t in reversed(parts) if unfold(t) == error.term)
        return Working(missing=next(written, error.term), reason=error.reason)
    except Unknown:
        pass
    binders = [t for t in _written_parts(show) if unfold(t).op in BINDERS]
    if len(binders) != 1:
        return Working()
    reasons = {
        Op.ROOT: "the function does not have exactly one zero there",
        Op.LIMIT: "there is no finite limit",
        Op.DIFF: "the function is not differentiable there",
    }
    return Working(missing=binders[0], reason=reasons.get(unfold(binders[0]).op, ""))


def _shown(place: Place, *terms: Term) -> list[Value] | None:
    """With as many digits as it takes to tell the values apart."""
    shown = None
    for digits in _DIGITS:
        try:
            shown = [_value(term, digits, place) for term in terms]
        except (NoValue, Unknown):
            break
        if len({v.text for v in shown}) == len(shown) or all(v.exact for v in shown):
            return shown
    return shown and [_value(term, _DIGITS[0], place) for term in terms]


def _value(term: Term, digits: int, place: Place) -> Value:
    def attempt() -> Value:
        point, subject = place(term)
        if infinite_sign(subject):
            return Value(str(subject), True)
        value = point.value(subject)
        if isinstance(value, fmpq) and len(str(value)) <= _LONGEST_EXACT:
            return Value(str(value), True)
        return Value(decimal(value if isinstance(value, fmpq) else arb(value), digits), False)

    return refined(attempt)
