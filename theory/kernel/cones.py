"""The signs of polynomials where no variable is negative, by successive difference substitution."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property, reduce
from operator import add, or_

from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx

from numerics.terms import work
from numerics.terms.tree import Op, Term, is_natural_literal
from theory.kernel.evidence import Rejected
from theory.kernel.polynomials import ANY_SIGN, NEGATIVE, NULL, POSITIVE, sign_plus, sign_times

_LARGEST_PRODUCT = 3_000_000  # pairs of terms
_LARGEST_EXPONENT = 200


def _times(a: fmpq_mpoly, b: fmpq_mpoly) -> fmpq_mpoly:
    if len(a) * len(b) > _LARGEST_PRODUCT:
        raise Rejected("a polynomial is too large")
    work.CONE_PRODUCTS.count += len(a) * len(b)
    return a * b


def _power(base: fmpq_mpoly, n: int) -> fmpq_mpoly:
    if n * max(base.total_degree(), 1) > _LARGEST_EXPONENT:
        raise Rejected("a degree is too large")
    result = base.context().constant(1)
    for _ in range(n):
        result = _times(result, base)
    return result


def expanded(term: Term, known: dict[Term, fmpq_mpoly], ring: fmpq_mpoly_ctx) -> fmpq_mpoly:
    """The term as a polynomial, given those of some terms. Its parts become known too."""
    if term not in known:
        op, args = term.op, term.args
        if op is Op.NUMBER:
            value = ring.constant(term.value)
        elif op is Op.INTEGER_POW and is_natural_literal(args[1]):
            value = _power(expanded(args[0], known, ring), int(args[1].value))
        elif op is Op.NEG:
            value = -expanded(args[0], known, ring)
        elif op in (Op.ADD, Op.MUL):
            parts = (expanded(arg, known, ring) for arg in args)
            value = reduce(add if op is Op.ADD else _times, parts)
        else:
            raise Rejected(f"{term} is no polynomial in the variables")
        known[term] = value
    return known[term]


@dataclass(frozen=True)
class RootEquation:
    """below * y**degree == above, where `below` is positive and neither side holds that y."""

    variable: int
    degree: int
    below: fmpq_mpoly
    above: fmpq_mpoly

    def reduced(self, polynomial: fmpq_mpoly) -> fmpq_mpoly:
        """A positive multiple of the polynomial, with only lower powers of the root."""
        power = polynomial.context().gen(self.variable) ** self.degree
        while polynomial.degrees()[self.variable] >= self.degree:
            quotient, rest = divmod(polynomial, power)
            polynomial = _times(quotient, self.above) + _times(rest, self.below)
        return polynomial


@dataclass(frozen=True)
class Cone:
    """No variable is negative, and the roots' equations hold. One goal is to be shown there."""

    goals: tuple[tuple[fmpq_mpoly, int], ...]  # each with the signs that it may have
    positive: frozenset[int]
    roots: tuple[RootEquation, ...] = ()

    def cut(self, i: int, j: int, ratio: fmpq) -> tuple[Cone, Cone]:
        """Where y_i >= ratio*y_j, and where not. The difference replaces the larger variable."""
        y = self.goals[0][0].context().gens()
        return (
            self._at([*y[:i], y[i] + ratio * y[j], *y[i + 1 :]], self.positive - {i}),
            self._at([*y[:j], y[j] + y[i] / ratio, *y[j + 1 :]], self.positive | {j}),
        )

    def _at(self, y: list[fmpq_mpoly], positive: frozenset[int]) -> Cone:
        goals = tuple((goal.compose(*y), signs) for goal, signs in self.goals)
        work.CONE_MONOMIALS.count += sum(len(goal) for goal, _ in goals)
        roots = (
            replace(root, below=root.below.compose(*y), above=root.above.compose(*y))
            for root in self.roots
        )
        return Cone(goals, positive, tuple(roots))

    def less(self, polynomial: fmpq_mpoly) -> Cone:
        """With this taken from the first goal."""
        (goal, signs), *others = self.goals
        return replace(self, goals=((goal - polynomial, signs), *others))

    @cached_property
    def is_settled(self) -> bool:
        is_empty = any(self._evident_sign(root.above) == NEGATIVE for root in self.roots)
        return is_empty or any(not self._sign(goal, self.roots) & ~s for goal, s in self.goals)

    def _evident_sign(self, polynomial: fmpq_mpoly) -> int:
        if polynomial.is_zero():
            return NULL
        sign = POSITIVE if polynomial.leading_coefficient() > 0 else NEGATIVE
        if any((c > 0) != (sign == POSITIVE) for c in polynomial.coeffs()):
            return ANY_SIGN
        doubtful = set(range(polynomial.context().nvars())) - self.positive
        return sign | NULL if polynomial.subs(dict.fromkeys(doubtful, 0)).is_zero() else sign

    def _sign(self, polynomial: fmpq_mpoly, roots: tuple[RootEquation, ...]) -> int:
        """The last root is removed by raising the terms with it, and those without, to a power."""
        if not roots:
            return self._evident_sign(polynomial)
        *others, root = roots
        inner, y = tuple(others), polynomial.context().gen(root.variable)
        polynomial = root.reduced(polynomial)
        slope, plain = divmod(polynomial, y)
        first = self._sign(plain, inner)
        if slope.is_zero():
            return first
        variable_sign = POSITIVE if root.variable in self.positive else POSITIVE | NULL
        second = sign_times(variable_sign, self._sign(slope, roots))
        either = sign_plus(first, second)
        if either != ANY_SIGN or ANY_SIGN == first == second:
            return either
        lead = root.reduced(_power(plain, root.degree) - _power(-slope * y, root.degree))
        larger = self._sign(lead, inner)
        if root.degree % 2:
            return larger
        tie = NULL | first & second
        cases = ((POSITIVE, first), (NEGATIVE, second), (NULL, tie))
        return reduce(or_, (signs for case, signs in cases if larger & case))
