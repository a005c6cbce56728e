"""A witness worked out: the values that a reader needs in order to see the failure."""

from contextlib import suppress
from dataclasses import dataclass

from flint import arb, fmpq

from numerics.balls import Point, refined
from numerics.decimals import decimal
from numerics.reals import NoValue, Real, Unknown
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
from theory.kernel.evidence import Assignment
from theory.search.clock import Clock
from theory.search.proof.prover import closed_form, new_session

_LONGEST_EXACT = 14  # characters
_DIGITS = (6, 12, 24, 48, 96, 192, 384)


@dataclass(frozen=True)
class Value:
    text: str
    exact: bool

    def __str__(self) -> str:
        return self.text if self.exact else f"about {self.text}"


@dataclass(frozen=True)
class Working:
    relation: Term | None = None  # as written
    sides: tuple[Value, Value] | None = None
    quantities: tuple[tuple[Term, Value], ...] = ()  # the named ones
    missing: Term | None = None  # a part that has no value
    reason: str = ""


def work_out(show: Term, point: Assignment, clock: Clock, *, has_value: bool) -> Working:
    def there(term: Term) -> Term:
        return substitute(unfold(term), dict(point))

    def value(term: Term) -> Term:
        closed = there(term)
        with suppress(NoValue, Unknown):
            refined(lambda: Point().value(closed))
            return closed
        return closed if infinite_sign(closed) else closed_form(new_session(clock), closed)

    if not has_value:
        return _missing_part(show, point)
    relation = _deciding(show, point)
    if relation is None:
        return Working()
    named = [t for t in _written_parts(relation) if t.op is Op.NAMED and t not in relation.args]
    quantities = [(t, shown[0]) for t in named if (shown := _shown(value(t))) is not None]
    sides = _shown(*map(value, relation.args))
    return Working(relation, (sides[0], sides[1]) if sides else None, tuple(quantities))


def _written_parts(term: Term) -> list[Term]:
    """The subterms that a reader sees: not those inside a definition or under a binder."""
    if term.op is Op.FUNCTION:
        return []
    inner = [] if term.op is Op.NAMED else [p for arg in term.args for p in _written_parts(arg)]
    return list(dict.fromkeys([*inner, term]))


def _truth(formula: Term, point: Assignment) -> bool | None:
    try:
        return refined(lambda: Point().truth(substitute(unfold(formula), dict(point))))
    except (NoValue, Unknown):
        return None


def _deciding(formula: Term, point: Assignment) -> Term | None:
    if formula.op in RELATIONS:
        return formula
    if formula.op is Op.EXISTS:
        return None
    if formula.op is Op.NOT:
        return _deciding(formula.args[0], point)
    passing = formula.op is Op.AND
    open_parts = [arg for arg in formula.args if _truth(arg, point) is not passing]
    settled = [arg for arg in open_parts if _truth(arg, point) is not None]
    return _deciding((settled or open_parts or [formula.args[-1]])[0], point)


def _missing_part(show: Term, point: Assignment) -> Working:
    try:
        refined(lambda: Point({x: Point().value(v) for x, v in point}).truth(unfold(show)))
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


def _shown(*terms: Term) -> list[Value] | None:
    """With as many digits as it takes to tell the values apart."""
    shown = None
    for digits in _DIGITS:
        try:
            shown = [_value(term, digits) for term in terms]
        except (NoValue, Unknown):
            break
        if len({v.text for v in shown}) == len(shown) or all(v.exact for v in shown):
            return shown
    return shown and [_value(term, _DIGITS[0]) for term in terms]


def _value(term: Term, digits: int) -> Value:
    def attempt() -> Value:
        value: Real = Point().value(term)
        if isinstance(value, fmpq) and len(str(value)) <= _LONGEST_EXACT:
            return Value(str(value), True)
        return Value(decimal(value if isinstance(value, fmpq) else arb(value), digits), False)

    return Value(str(term), True) if infinite_sign(term) else refined(attempt)
