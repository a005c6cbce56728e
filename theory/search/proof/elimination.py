"""A contradiction among polynomial facts, by Fourier and Motzkin's elimination of one atom after
another. The multipliers are polynomials whose signs the kernel sees.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import combinations

from flint import fmpq_mpoly

from numerics.terms.tree import Op, Term, product
from theory.kernel.algebra import Algebra
from theory.kernel.evidence import Instance
from theory.kernel.polynomials import (
    NEGATIVE,
    NULL,
    POSITIVE,
    RING,
    factorise,
    printed,
    sign_times,
    sparse,
)
from theory.kernel.rules.multipliers import combination
from theory.search.budget import Budget
from theory.search.proof.branch import at
from theory.search.proof.forms import polynomial_term
from theory.search.proof.multipliers import Column

_MOST_RESOLVENTS = 400
_MOST_TERMS = 80
_LARGEST_DEGREE = 6  # of the atom that is eliminated
_ALLOWED = {Op.GT: POSITIVE, Op.GE: POSITIVE | NULL, Op.EQ: NULL}
_UNIT = RING.constant(1)


@dataclass(frozen=True, eq=False)
class _Row:
    """A known fact, or else its `parents` times their multipliers, divided by `divisor`."""

    polynomial: fmpq_mpoly
    op: Op
    column: Column | None = None
    parents: tuple[tuple[fmpq_mpoly, _Row], ...] = ()
    divisor: fmpq_mpoly = field(default_factory=lambda: _UNIT)

    @cached_property
    def powers(self) -> dict[int, set[int]]:
        found: dict[int, set[int]] = {}
        for monomial, _ in sparse(self.polynomial):
            for atom, exponent in monomial:
                found.setdefault(atom, set()).add(exponent)
        return found


class _Contradiction(Exception):
    def __init__(self, row: _Row) -> None:
        self.row = row


class Eliminator:
    def __init__(self, algebra: Algebra, budget: Budget) -> None:
        self.algebra, self.budget = algebra, budget
        self.near_misses: list[Term] = []  # if one were positive, a tie might be a contradiction
        self._made = 0
        self._signs: dict[str, int] = {}
        self._trends: dict[tuple[_Row, int], int] = {}
        self._slopes: dict[tuple[_Row, int], fmpq_mpoly | None] = {}

    def refuting(self, columns: Iterable[Column]) -> Instance | None:
        rows = [_Row(column.polynomial, column.op, column) for column in columns]
        try:
            while rows:
                self.budget.check()
                rows = self._without(self._cheapest(rows), rows)
        except _Contradiction as found:
            return at(combination, *(part for pair in self._summands(found.row) for part in pair))
        return None

    def _summands(self, row: _Row) -> Iterator[tuple[Term, Term]]:
        if row.column is not None:
            yield row.column.multiplier, row.column.facts
        for multiplier, parent in row.parents:
            scale = self._term(multiplier) / self._term(row.divisor)
            yield from (
                (product([scale, summand]), facts) for summand, facts in self._summands(parent)
            )

    def _weak_atoms(self, row: _Row) -> Iterator[Term]:
        """Those in the multipliers of strict rows, which would keep them strict if not zero."""
        for multiplier, parent in row.parents:
            if parent.op is Op.GT:
                atoms = (atom for monomial, _ in sparse(multiplier) for atom, _ in monomial)
                terms = (self.algebra.atoms[atom] for atom in atoms)
                yield from (term for term in terms if self.algebra.sign(term) == POSITIVE | NULL)
            yield from self._weak_atoms(parent)

    def _term(self, polynomial: fmpq_mpoly) -> Term:
        return polynomial_term(self.algebra, sparse(polynomial))

    def _sign(self, polynomial: fmpq_mpoly) -> int:
        if (key := printed(polynomial)) not in self._signs:
            self._signs[key] = self.algebra.sign_of(factorise(polynomial))
        return self._signs[key]

    def _trend(self, row: _Row, atom: int) -> int:
        """1 if the polynomial plainly rises with the atom, -1 if it falls, and otherwise 0."""
        if (row, atom) not in self._trends:
            signs = self._sign(row.polynomial.derivative(atom))
            self._trends[row, atom] = bool(signs & POSITIVE) - bool(signs & NEGATIVE)
        return self._trends[row, atom]

    def _slope(self, row: _Row, atom: int) -> fmpq_mpoly | None:
        """The coefficient of the atom's only power, if its sign is known. A pivot has one."""
        if len(row.powers[atom]) > 1:
            return None
        if (row, atom) not in self._slopes:
            slope = divmod(row.polynomial, RING.gen(atom) ** min(row.powers[atom]))[0]
            self._slopes[row, atom] = slope if self._sign(slope) in (NEGATIVE, POSITIVE) else None
        return self._slopes[row, atom]

    def _definition(self, atom: int, rows: list[_Row]) -> _Row | None:
        equations = [row for row in rows if row.op is Op.EQ and row.powers.get(atom) == {1}]
        equations.sort(key=lambda row: len(row.polynomial))
        return next((row for row in equations if self._slope(row, atom) is not None), None)

    def _cheapest(self, rows: list[_Row]) -> int:
        holding: dict[int, list[_Row]] = {}
        for row in rows:
            for atom in row.powers:
                holding.setdefault(atom, []).append(row)
        return min(holding, key=lambda atom: self._cost(atom, holding[atom], len(rows)))

    def _cost(self, atom: int, containing: list[_Row], count: int) -> tuple[int, ...]:
        """Of the atom's own rows, among so many. First lose no row, and then make few."""
        if self._definition(atom, containing) is not None:
            return 0, -count, len(containing)
        trends = [self._trend(row, atom) if row.op is not Op.EQ else 0 for row in containing]
        highest = max(max(row.powers[atom]) for row in containing)
        others = sum(
            len(row.polynomial) > 1 and self._slope(row, atom) is None for row in containing
        )
        return (
            trends.count(0),
            others > 1,
            trends.count(1) * trends.count(-1) - len(containing),
            highest,
        )

    def _without(self, atom: int, rows: list[_Row]) -> list[_Row]:
        containing = [row for row in rows if atom in row.powers]
        if (definition := self._definition(atom, containing)) is not None:
            pairs = [(definition, row) for row in containing if row is not definition]
        else:
            containing.sort(key=lambda row: max(row.powers[atom]))
            pairs = [pair for pair in combinations(containing, 2) if self._may_cancel(atom, *pair)]
        self._made += len(pairs)
        if self._made > _MOST_RESOLVENTS:
            return []
        new = (self._resolvent(atom, a, b) or self._resolvent(atom, b, a) for a, b in pairs)
        kept = [row for row in (*rows, *new) if row and row.powers and atom not in row.powers]
        kept.sort(key=lambda row: row.op is Op.GT)  # of two rows alike, the stricter stays
        return list({(printed(row.polynomial), row.op is Op.EQ): row for row in kept}.values())

    def _may_cancel(self, atom: int, a: _Row, b: _Row) -> bool:
        return Op.EQ in (a.op, b.op) or self._trend(a, atom) * self._trend(b, atom) <= 0

    def _resolvent(self, atom: int, pivot: _Row, row: _Row) -> _Row | None:
        """The row's remainder on division by the pivot, if the quotient has the right sign."""
        slope, step = self._slope(pivot, atom), min(pivot.powers[atom])
        times = max(row.powers[atom]) // step
        if slope is None or not 0 < times <= _LARGEST_DEGREE:
            return None
        way = 1 if self._sign(slope) == POSITIVE else -1
        power, scale, weight, rest = RING.gen(atom) ** step, _UNIT, 0 * _UNIT, row.polynomial
        for _ in range(times):
            above = divmod(rest, power)[0]
            common = above.gcd(slope)
            if self._sign(common) != POSITIVE:
                common = -common
            factor, share = way * slope / common, -way * above / common
            scale, weight = scale * factor, weight * factor + share
            rest = rest * factor + share * pivot.polynomial
        if len(rest) > _MOST_TERMS or self._sign(scale) != POSITIVE:
            return None
        signs = self._sign(weight)
        if pivot.op is not Op.EQ and signs & NEGATIVE:
            if row.op is not Op.EQ or signs & POSITIVE:
                return None
            scale, weight, rest, signs = -scale, -weight, -rest, sign_times(NEGATIVE, signs)
        is_strict = row.op is Op.GT or (pivot.op is Op.GT and signs == POSITIVE)
        op = Op.GT if is_strict else Op.EQ if row.op is pivot.op is Op.EQ else Op.GE
        return self._simplified(_Row(rest, op, None, ((scale, row), (weight, pivot))))

    def _simplified(self, row: _Row) -> _Row | None:
        """Without its positive factors; None if it says nothing new."""
        signs = self._sign(row.polynomial)
        if row.op is Op.EQ and signs == POSITIVE:
            raise _Contradiction(_Row(-row.polynomial, row.op, None, ((-_UNIT, row),)))
        if not signs & (POSITIVE if row.op is Op.GT else POSITIVE | NULL):
            raise _Contradiction(row)
        if row.polynomial.is_zero():
            self.near_misses += self._weak_atoms(row)
        if not signs & ~_ALLOWED[row.op]:
            return None
        form = factorise(row.polynomial)
        divisor = RING.constant(abs(form.constant))
        for factor, exponent in form.factors:
            if (factor_sign := self.algebra.factor_sign(factor)) in (NEGATIVE, POSITIVE):
                term = polynomial_term(self.algebra, factor.terms)
                divisor *= (
                    self.algebra.ratio(term if factor_sign == POSITIVE else -term).top ** exponent
                )
        return _Row(row.polynomial / divisor, row.op, None, row.parents, divisor)
