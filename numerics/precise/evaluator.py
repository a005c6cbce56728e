"""Any term at a point, and a formula's truth at rising precision."""

from collections.abc import Mapping
from functools import lru_cache
from threading import get_ident
from typing import Any, Self

import mpmath

from numerics.precise import (
    arrays,
    calculus,
    extrema,
    learning,
    logic,
    numbers,
    probability,
    sequences,
)
from numerics.precise.estimates import Number
from numerics.precise.matrices import entries
from numerics.precise.rounding import GUARD_BITS, Run, Sides
from numerics.precise.scope import Valuation, World
from numerics.terms.failures import NoValue, Unknown
from numerics.terms.sorts import NUMBERS, Array
from numerics.terms.tree import QUANTIFIERS, Op, Sort, Term, is_endless, is_symbol, subterms

_CAREFUL_BITS = 4096  # a result that cancels to nothing is not believed below this precision
_ARITHMETIC = (Op.ADD, Op.NEG, Op.MUL, Op.DIV)
_CERTAINTY = World()

EVALUATORS = {
    op: evaluator
    for module in (numbers, arrays, sequences, probability, extrema, calculus, logic, learning)
    for op, evaluator in module.EVALUATORS.items()
}


class Evaluator(Valuation):
    @classmethod
    def at(cls, run: Run, values: Mapping[Term, Any], world: World = _CERTAINTY) -> Self:
        """The values are closed terms, and an outcome's is its index as a number.

        What lives on a learning problem is given as `learning.member` takes it.
        """
        empty = cls(run, world, {})
        return cls(run, world, {x: empty._given(x, value) for x, value in values.items()})

    def _given(self, x: Term, value: Any) -> Any:
        if not isinstance(value, Term):
            return learning.member(self.run, x.sort, value, len(self.world.weights))
        return int(self.value(value)) if x.sort is Sort.OUTCOME else self.finite(value)

    def compute(self, term: Term) -> Any:
        if term.op in _ARITHMETIC and term.sort not in NUMBERS:
            return (arrays if isinstance(term.sort, Array) else learning).arithmetic(self, term)
        return EVALUATORS[term.op](self, term)


@lru_cache(maxsize=8)
def _context(thread: int) -> Any:
    """One for each thread, so that a precision set here changes nobody else's."""
    return mpmath.MPContext()


def _is_estimated(term: Term) -> bool:
    if term.op in (*QUANTIFIERS, Op.SUPREMUM):
        return term.args[0].value in NUMBERS
    is_numerical = term.op in calculus.EVALUATORS or is_symbol(term, "deviation")
    return is_numerical or is_endless(term)


def evaluate_formula(
    formula: Term, values: Mapping[Term, Any], digits: int, world: World = _CERTAINTY
) -> tuple[bool, list[Sides]]:
    """A formula's truth and the comparisons made on the way, at rising precision until stable.

    Sides count as equal if they agree to half the careful precision or, where a numerical method
    takes part, to `digits` digits.
    """
    terms = (value for value in values.values() if isinstance(value, Term))
    estimated = any(map(_is_estimated, subterms(formula, *terms, inside_functions=True)))
    bits = int(digits * 3.33) + 4
    precision, previous = bits + GUARD_BITS, None
    while True:
        last = precision >= max(_CAREFUL_BITS, 4 * bits)
        run = Run(_context(get_ident()), bits, estimated)
        run.mp.prec = precision
        try:
            truth = Evaluator.at(run, values, world).truth(formula)
        except NoValue:
            if last or not run.cancelled:
                raise
        else:
            sides = [n for c in run.comparisons for side in (c.lhs, c.rhs) for n in entries(side)]
            if _agree(run, sides, previous) and (last or not run.cancelled):
                exported = (c._replace(lhs=_own(c.lhs), rhs=_own(c.rhs)) for c in run.comparisons)
                return truth, list(exported)
            previous = sides
        if precision >= max(8 * _CAREFUL_BITS, 16 * bits):
            raise Unknown
        precision = max(2 * precision, _CAREFUL_BITS if run.cancelled else 0)


def _agree(run: Run, sides: list[Number], previous: list[Number] | None) -> bool:
    if previous is None or len(previous) != len(sides):
        return False
    return all(run.tied(a, run.mp.convert(b)) for a, b in zip(sides, previous, strict=True))


def _own(side: Any) -> Any:
    """In mpmath's own context, with all its digits."""
    if isinstance(side, list):
        return mpmath.matrix([[_own(entry) for entry in row] for row in side])
    return mpmath.mp.make_mpf(side._mpf_)
