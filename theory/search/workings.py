"""A witness worked out: the values that a reader needs in order to see the failure."""

from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from math import isfinite

from flint import arb, fmpq

from numerics.exact.balls import Point, refined
from numerics.exact.decimals import decimal
from numerics.exact.reals import NoValue, Unknown
from numerics.terms.sorts import NUMBERS, Fn
from numerics.terms.tree import (
    BINDERS,
    RELATIONS,
    Op,
    Sort,
    Term,
    infinite_sign,
    substitute,
    subterms,
    unfold,
)
from theory.claims.answers import Value, Working
from theory.claims.instance_texts import array_text
from theory.kernel.evidence import Model, Rejected, Witness
from theory.kernel.grounding.points import Grounding
from theory.kernel.models import situate
from theory.search.budget import Budget
from theory.search.instances.screen import Screen, Unscreenable, sees
from theory.search.proof.prover import closed_form, new_session

_LONGEST_EXACT = 14  # characters
_DIGITS = (6, 12, 24, 48, 96, 192, 384)
_INDICES_TRIED = 30
_OF_ARRAYS = (Op.EQUAL, Op.SEMIDEFINITE, Op.DEFINITE)
_TYPED_REASONS = {
    Op.FIT: "the dimensions do not fit",
    Op.INVERSE: "the matrix is singular",
    Op.ENTRY: "there is no such entry",
    Op.MAXIMUM: "its range is empty, or a term has no value",
}


Locator = Callable[[Term], tuple[Point, Term]]  # an evaluator for a written term, and its subject


def work_out(show: Term, witness: Witness | Model, budget: Budget, *, has_value: bool) -> Working:
    if isinstance(witness, Witness) and (
        show.is_typed or any(x.is_typed or value.is_typed for x, value in witness.point)
    ):
        instance = _Instance(Grounding(dict(witness.point)), budget)
        with suppress(Rejected):
            return instance.failure(show) if has_value else instance.missing_part(show)
        return Working()

    def place(term: Term) -> tuple[Point, Term]:
        if isinstance(witness, Model):
            return situate(witness, unfold(term))
        return Point({x: Point().value(value) for x, value in witness.point}), unfold(term)

    def closed(term: Term) -> tuple[Point, Term]:
        if isinstance(witness, Model):
            return place(term)
        return Point(), _worked(substitute(unfold(term), dict(witness.point)), budget)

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


class _Instance:
    """The working at a typed witness."""

    def __init__(self, ground: Grounding, budget: Budget) -> None:
        self.ground, self.budget = ground, budget

    def place(self, term: Term) -> tuple[Point, Term]:
        return Point(), self.ground(term)

    def closed(self, term: Term) -> tuple[Point, Term]:
        grounded = self.ground(term)
        return Point(), grounded if grounded.is_typed else _worked(grounded, self.budget)

    def failure(self, show: Term) -> Working:
        relation = _deciding(self._at_an_index(show), self.place)
        if relation is None:
            return Working()
        parts = [t for t in _written_parts(relation) if t not in relation.args]
        named = [t for t in parts if t.op in (Op.NAMED, Op.MEAN) and t.sort in NUMBERS]
        quantities = tuple((t, shown[0]) for t in named if (shown := _shown(self.closed, t)))
        if relation.op in RELATIONS:
            sides = _shown(self.closed, *relation.args) or self._estimated(relation.args)
        else:
            sides = self._arrays(relation.args)
        if sides and len(sides) == 1:
            return Working(relation, None, quantities, matrix=sides[0])
        return Working(relation, (sides[0], sides[1]) if sides else None, quantities)

    def missing_part(self, term: Term) -> Working:
        """From the top down, to the first part whose own parts all have values."""
        parts = term.args[1:] if term.op in (Op.NAMED, Op.APPLY) else term.args
        if term.op is Op.CASES and isinstance(truth := _truth(parts[0], self.place), bool):
            parts = parts[1:2] if truth else parts[2:]
        for part in parts:
            if part.op is not Op.FUNCTION and not isinstance(part.sort, Fn) and self._lack(part):
                return self.missing_part(part)
        if not (reason := self._lack(term)) or term.sort is Sort.TRUTH:
            return Working()
        return Working(missing=term, reason=_typed_reason(term, reason))

    def _lack(self, term: Term) -> str:
        """Why it has no value, or nothing."""
        for entry in self.ground.entries(term):
            try:
                _evaluated(entry, self.place)
            except NoValue as error:
                return error.reason
            except Unknown:
                continue
        return ""

    def _at_an_index(self, show: Term) -> Term:
        if show.op is Op.FORALL and show.args[0].value is Sort.INTEGER:
            for case in map(show.args[0], range(_INDICES_TRIED)):
                if _truth(case, self.place) is False:
                    return self._at_an_index(case)
        return show

    def _estimated(self, sides: tuple[Term, ...]) -> list[Value] | None:
        """A supremum has no certified value, only the bounds that the proof needed."""
        shown = []
        for side in map(self.ground, sides):
            with suppress(Unscreenable):
                if side.is_typed and sees(side) and isfinite(value := Screen({}, {})(side).item()):
                    shown.append(Value(f"{round(value, 5) + 0:.4g}", False))
                elif not side.is_typed:
                    shown += _shown(self.closed, side) or ()
        return shown if len({value.text for value in shown}) == len(sides) else None

    def _arrays(self, arrays: tuple[Term, ...]) -> list[Value] | None:
        shown = []
        for array in arrays:
            each = [_shown(self.closed, entry) for entry in self.ground.entries(array)]
            values = [shown[0] for shown in each if shown]
            if len(values) < len(each):
                return None
            columns = self.ground.shape(array.sort)[1]
            text = array_text([value.text for value in values], array.sort, columns)
            shown.append(Value(text, all(value.exact for value in values)))
        return shown


def _typed_reason(term: Term, reason: str) -> str:
    """Grounding writes each lack of a value as a division by zero, so the operator must tell."""
    if term.op in _TYPED_REASONS or not any(t.op is Op.FUNCTION for t in term.args):
        return _TYPED_REASONS.get(term.op, reason)
    used = {t.op for t in subterms(unfold(term), inside_functions=True)}
    reasons = [_TYPED_REASONS[op] for op in used if op in _TYPED_REASONS]
    if not reasons:
        return reason
    return reasons[0] if len(reasons) == 1 and Op.DIV not in used else ""


@lru_cache(maxsize=64)
def _worked(closed: Term, budget: Budget) -> Term:
    """The term, with its limits and integrals worked out if balls cannot evaluate it."""
    with suppress(NoValue, Unknown):
        refined(lambda: Point().value(closed))
        return closed
    return closed if infinite_sign(closed) else closed_form(new_session(budget), closed)


def _written_parts(term: Term) -> list[Term]:
    """The subterms that a reader sees: not those inside a definition or under a binder."""
    if term.op is Op.FUNCTION:
        return []
    inner = [] if term.op is Op.NAMED else [p for arg in term.args for p in _written_parts(arg)]
    return list(dict.fromkeys([*inner, term]))


def _evaluated(term: Term, place: Locator) -> object:
    return refined(lambda: Point.evaluate(*place(term)))


def _truth(formula: Term, place: Locator) -> object:
    try:
        return _evaluated(formula, place)
    except (NoValue, Unknown):
        return None


def _deciding(formula: Term, place: Locator) -> Term | None:
    if formula.op in RELATIONS or formula.op in _OF_ARRAYS:
        return formula
    if formula.op not in (Op.AND, Op.OR, Op.NOT):
        return None
    if formula.op is Op.NOT:
        return _deciding(formula.args[0], place)
    passing = formula.op is Op.AND
    open_parts = [arg for arg in formula.args if _truth(arg, place) is not passing]
    settled = [arg for arg in open_parts if _truth(arg, place) is not None]
    return _deciding((settled or open_parts or [formula.args[-1]])[0], place)


def _missing_part(show: Term, place: Locator) -> Working:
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


def _shown(place: Locator, *terms: Term) -> list[Value] | None:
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


def _value(term: Term, digits: int, place: Locator) -> Value:
    def attempt() -> Value:
        point, subject = place(term)
        if infinite_sign(subject):
            return Value(str(subject), True)
        value = point.value(subject)
        if isinstance(value, fmpq) and len(str(value)) <= _LONGEST_EXACT:
            return Value(str(value), True)
        return Value(decimal(value if isinstance(value, fmpq) else arb(value), digits), False)

    return refined(attempt)
