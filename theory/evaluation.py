"""A claim's two sides at a point, in mpmath."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from flint import arb

from numerics.balls import Point, refined
from numerics.certified import to_mpf
from numerics.errors import InputError
from numerics.floats import Comparison, evaluate_formula
from numerics.reals import NoValue, Unknown
from numerics.terms import HOLDS_AT, Op, Sort, Term, free_names, is_structured
from theory.claims import Claim
from theory.kernel.evidence import Rejected
from theory.kernel.meaning import is_integer
from theory.kernel.models import confirm, situate
from theory.readers.numbers import read_number
from theory.witnesses import read_model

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
    comparisons: list[Comparison]


def evaluate(claim: Claim, values: Mapping[Any, object], digits: int = 30) -> Evaluation:
    """Both sides of a claim, in mpmath, to `digits` digits. The hypotheses are not consulted."""
    if not isinstance(digits, int) or not 1 <= digits <= MOST_DIGITS:
        raise InputError(f"digits must be a whole number from 1 to {MOST_DIGITS}, not {digits!r}")
    show = claim.logic.show
    try:
        if is_structured(show):
            holds, comparisons = _in_model(show, values, digits)
        else:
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


def _in_model(
    show: Term, values: Mapping[Any, object], digits: int
) -> tuple[bool, list[Comparison]]:
    """A finite problem's linear algebra is exact, so this uses the certified evaluator."""
    model = read_model(free_names(show), {str(x): value for x, value in values.items()})
    try:
        confirm(model)
    except Rejected as error:
        raise InputError(str(error)) from None
    bits = int(digits * 3.33) + 8
    return refined(lambda: _compared(*situate(model, show), bits), (bits + 64, 4 * bits + 256))


def _compared(point: Point, formula: Term, bits: int) -> tuple[bool, list[Comparison]]:
    if formula.op in (Op.AND, Op.OR):
        made: list[Comparison] = []
        for part in formula.args:
            holds, comparisons = _compared(point, part, bits)
            made += comparisons
            if holds == (formula.op is Op.OR):
                break
        return holds, made
    if formula.op not in HOLDS_AT:
        return point.truth(formula), []
    left, right = (arb(point.value(side)) for side in formula.args)
    if min(left.rel_accuracy_bits(), right.rel_accuracy_bits()) < bits:
        raise Unknown
    try:
        holds = point.truth(formula)
    except Unknown:  # the balls overlap
        holds = 0 in HOLDS_AT[formula.op]
    return holds, [Comparison(formula, to_mpf(left.mid()), to_mpf(right.mid()), holds)]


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
