"""Normal forms of terms as quotients of polynomials in atoms, and what is known of their signs.

An atom is a name, or any term that is not arithmetic. The invariants, under the facts assumed:
a normal form equals its term, its denominator is not zero, and each recorded sign is right.
"""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from math import comb

from flint import fmpq_mpoly

from numerics.terms import work
from numerics.terms.sorts import NUMBERS
from numerics.terms.tree import BINDERS, ONE, POWERS, Op, Sort, Term
from theory.kernel.evidence import Rejected
from theory.kernel.polynomials import (
    ANY_SIGN,
    MOST_ATOMS,
    NEGATIVE,
    NULL,
    POSITIVE,
    RING,
    Factor,
    Product,
    Sparse,
    SparseMonomial,
    atom_factor,
    factorise,
    printed,
    sign_plus,
    sign_power,
    sign_times,
    sparse,
)

# A power past these stays an atom; a product past the last is refused.
_LARGEST_DEGREE = 64
_LARGEST_EXPANSION = 400
_LARGEST_CONSTANT_BITS = 1 << 16
_LARGEST_PRODUCT = 40_000
_SHARED = 1 << 13

_UNIT = RING.constant(1)


@dataclass(frozen=True, eq=False)
class Ratio:
    """Context after context needs the same ones, so they are shared, with what is known of them."""

    top: fmpq_mpoly
    bottom: fmpq_mpoly
    atoms: frozenset[int]  # all that it was computed from, even inside other atoms

    @cached_property
    def product(self) -> Product:
        if self.bottom.is_one():
            return factorise(self.top)
        top, bottom = factorise(self.top), factorise(self.bottom)
        below = tuple((factor, -exponent) for factor, exponent in bottom.factors)
        return Product(top.constant / bottom.constant, top.factors + below)

    @cached_property
    def text(self) -> str:
        return f"{printed(self.top)}|{printed(self.bottom)}"

    @cached_property
    def negative(self) -> Ratio:
        return Ratio(-self.top, self.bottom, self.atoms)

    @cached_property
    def inverse(self) -> Ratio:
        return _lowest_terms(self.bottom, self.top, self.atoms)

    @cached_property
    def lone_atom(self) -> int | None:
        if not (self.bottom.is_one() and len(self.top) == 1 and self.top.total_degree() == 1):
            return None
        ((monomial, coefficient),) = sparse(self.top)
        return monomial[0][0] if coefficient == 1 else None

    @cached_property
    def is_constant(self) -> bool:
        return bool(self.bottom.is_one() and len(self.top) < 2 and self.top.is_constant())


def _lowest_terms(top: fmpq_mpoly, bottom: fmpq_mpoly, atoms: frozenset[int]) -> Ratio:
    work.MONOMIALS.count += len(top) + len(bottom)
    if not bottom.is_one():
        common = top.gcd(bottom) * bottom.leading_coefficient()
        top, bottom = top / common, bottom / common
    return Ratio(top, bottom, atoms)


@lru_cache(maxsize=_SHARED)
def _combine(op: Op, a: Ratio, b: Ratio) -> Ratio:
    if (len(a.top) + len(a.bottom)) * (len(b.top) + len(b.bottom)) > _LARGEST_PRODUCT:
        raise Rejected("a polynomial is too large")
    if op is Op.ADD and a.bottom == b.bottom:
        return _lowest_terms(a.top + b.top, a.bottom, a.atoms | b.atoms)
    top = a.top * b.top if op is Op.MUL else a.top * b.bottom + b.top * a.bottom
    return _lowest_terms(top, a.bottom * b.bottom, a.atoms | b.atoms)


@lru_cache(maxsize=_SHARED)
def _constant(number: Term) -> Ratio:
    return Ratio(RING.constant(number.value), _UNIT, frozenset())


@lru_cache(maxsize=_SHARED)
def _generator(atom: int, inside: frozenset[int]) -> Ratio:
    return Ratio(RING.gen(atom), _UNIT, inside | {atom})


@lru_cache(maxsize=_SHARED)
def _raised(ratio: Ratio, n: int, beside: frozenset[int]) -> Ratio | None:
    if n > 1 and not all(_expandable(p, n) for p in (ratio.top, ratio.bottom)):
        return None
    return Ratio(ratio.top**n, ratio.bottom**n, ratio.atoms | beside)


def _expandable(polynomial: fmpq_mpoly, n: int) -> bool:
    bits = max((c.height_bits() for c in polynomial.coeffs()), default=0)
    return bool(
        n * bits <= _LARGEST_CONSTANT_BITS
        and n * polynomial.total_degree() <= _LARGEST_DEGREE
        and comb(n + max(len(polynomial), 1) - 1, n) <= _LARGEST_EXPANSION
    )


class Algebra:
    def __init__(self) -> None:
        self.atoms: list[Term] = []  # a term for each
        self.signs: dict[Factor, int] = {}
        self._changed: list[Factor | None] = []  # whose signs each changed; None for the forms
        self._numbers: dict[Hashable, int] = {}
        self._definitions: dict[int, Term] = {}
        self._expanding: frozenset[int] = frozenset()
        self._doubtful_divisors: dict[int, Term] = {}
        self._ratios: dict[Term, Ratio] = {}
        # These follow from the signs alone, so copies share them until one learns a sign.
        self._evident: dict[Factor, int] = {}
        self._product_signs: dict[Product, int] = {}

    def copy(self) -> Algebra:
        twin = Algebra.__new__(Algebra)
        twin.atoms = self.atoms.copy()
        twin.signs = self.signs.copy()
        twin._changed = self._changed.copy()
        twin._numbers = self._numbers.copy()
        twin._definitions = self._definitions.copy()
        twin._expanding = self._expanding
        twin._doubtful_divisors = self._doubtful_divisors.copy()
        twin._ratios = self._ratios.copy()
        twin._evident, twin._product_signs = self._evident, self._product_signs
        work.CONTEXTS.count += 1
        return twin

    def ratio(self, term: Term) -> Ratio:
        known = self._ratios.get(term)
        if known is None:
            known = self._ratios[term] = self._normalise(term)
            work.RATIOS.count += 1
        return known

    def _normalise(self, term: Term) -> Ratio:
        op, args = term.op, term.args
        if term.sort not in NUMBERS or term.loose or op is Op.INFINITY:
            raise Rejected(f"{term} is not a number")
        if op is Op.NUMBER:
            return _constant(term)
        if op is Op.NEG:
            return self.ratio(args[0]).negative
        if op in (Op.ADD, Op.MUL):
            result = self.ratio(args[0])
            for arg in args[1:]:
                result = _combine(op, result, self.ratio(arg))
            return result
        if op is Op.DIV:
            return _combine(Op.MUL, self.ratio(args[0]), self._inverse(args[1]))
        if op in POWERS and (power := self._whole_power(*args)) is not None:
            return power
        return self._atom(term)

    def _inverse(self, divisor: Term) -> Ratio:
        ratio = self.ratio(divisor)
        if not self.sign(divisor) & NULL:
            return ratio.inverse
        opaque = self._atom(ONE / divisor)
        if (atom := opaque.lone_atom) is not None:
            self._doubtful_divisors.setdefault(atom, divisor)
        return opaque

    def _whole_power(self, base: Term, exponent: Term) -> Ratio | None:
        times = self.ratio(exponent)
        if not times.is_constant or times.top.leading_coefficient().q != 1:
            return None
        n = int(times.top.leading_coefficient().p)
        ratio = self.ratio(base) if n >= 0 else self._inverse(base)
        return _raised(ratio, abs(n), times.atoms)

    def _atom(self, term: Term) -> Ratio:
        key: Hashable = term
        inside: frozenset[int] = frozenset()
        if term.args and term.op not in BINDERS:
            parts = [self.ratio(arg) for arg in term.args if arg.sort in NUMBERS]
            others = (arg for arg in term.args if arg.sort not in NUMBERS)
            op = Op.POW if term.op in POWERS else term.op
            key = (op, term.value, *others, *(part.text for part in parts))
            inside = inside.union(*(part.atoms for part in parts))
        atom = self._numbers.setdefault(key, len(self.atoms))
        if atom >= MOST_ATOMS:
            raise Rejected("there are too many distinct quantities")
        if atom == len(self.atoms):
            self.atoms.append(term)
        if atom not in self._definitions or atom in self._expanding:
            return _generator(atom, inside)
        outer, self._expanding = self._expanding, self._expanding | {atom}
        try:
            value = self.ratio(self._definitions[atom])
        finally:
            self._expanding = outer
        return (
            value if inside <= value.atoms else Ratio(value.top, value.bottom, value.atoms | inside)
        )

    def define(self, left: Term, right: Term) -> bool:
        """Given that the two are equal, rewrite the left to the right if it is a lone atom."""
        atom = self.ratio(left).lone_atom
        if atom is None or atom in self._definitions or atom in self.ratio(right).atoms:
            return False
        forgets_integer = self.atoms[atom].sort is Sort.INTEGER and right.sort is not Sort.INTEGER
        if forgets_integer and not self.ratio(right).is_constant:
            return False
        self._definitions[atom] = right
        self._forget(atom)
        return True

    def retry_divisions(self) -> None:
        """Cancel by the divisors that have since been shown not to be zero."""
        for atom, divisor in list(self._doubtful_divisors.items()):
            if not self.sign(divisor) & NULL:
                del self._doubtful_divisors[atom]
                self._forget(atom)

    def _forget(self, atom: int) -> None:
        self._ratios = {t: r for t, r in self._ratios.items() if atom not in r.atoms}
        self._changed.append(None)

    @property
    def changes(self) -> int:
        return len(self._changed)

    def changed(self, since: int) -> list[Factor | None]:
        """After the first so many changes, the factors with new signs. None is for new forms."""
        return self._changed[since:]

    def has_changed(self, term: Term, since: int) -> bool:
        """Whether a later change than the first so many may bear on its form or its signs."""
        later = self._changed[since:]
        return None in later or not self.ratio(term).product.parts.isdisjoint(later)

    def product(self, term: Term) -> Product:
        """The term as a product of irreducible factors; those below the line are not zero."""
        return self.ratio(term).product

    def sign(self, term: Term) -> int:
        """The signs that the term may have."""
        return self.sign_of((self._ratios.get(term) or self.ratio(term)).product)

    def sign_of(self, product: Product) -> int:
        work.SIGNS.count += 1
        if (signs := self._product_signs.get(product)) is None:
            signs = product.sign
            for factor, exponent in product.factors:
                if (factor_sign := self.factor_sign(factor)) != POSITIVE:
                    signs = sign_times(signs, sign_power(factor_sign, exponent))
            self._product_signs[product] = signs
        return signs

    def factor_sign(self, factor: Factor) -> int:
        if (evident := self._evident.get(factor)) is None:
            evident = self._evident[factor] = self._sum_sign(factor.terms)
        return evident & self.signs.get(factor, ANY_SIGN)

    def monomial_sign(self, monomial: SparseMonomial) -> int:
        signs = POSITIVE
        for atom, exponent in monomial:
            if (atom_sign := self.signs.get(atom_factor(atom), ANY_SIGN)) != POSITIVE:
                signs = sign_times(signs, sign_power(atom_sign, exponent))
        return signs

    def _sum_sign(self, terms: Sparse) -> int:
        signs = NULL
        for monomial, coefficient in terms:
            scale = POSITIVE if coefficient.p > 0 else NEGATIVE
            signs = sign_plus(signs, sign_times(scale, self.monomial_sign(monomial)))
            if signs == ANY_SIGN:
                break
        return signs

    def restrict(self, factor: Factor, signs: int) -> None:
        """Record a factor's signs, and what follows for its atoms: x - 1 > 0 gives x > 0."""
        old = self.signs.get(factor, ANY_SIGN)
        if old & ~signs:
            self.signs[factor] = old & signs
            self._changed.append(factor)
            self._product_signs = {}
            if len(factor.terms) == 1:
                evident, is_apart = self._evident.items(), factor.atoms.isdisjoint
                self._evident = {other: sign for other, sign in evident if is_apart(other.atoms)}
        if not 1 < len(factor.terms) <= 4:
            return
        for i, (monomial, coefficient) in enumerate(factor.terms):
            if len(monomial) == 1 and monomial[0][1] == 1:
                rest = self._sum_sign(factor.terms[:i] + factor.terms[i + 1 :])
                isolated = sign_plus(old & signs, sign_times(NEGATIVE, rest))
                scale = POSITIVE if coefficient.p > 0 else NEGATIVE
                self.restrict(atom_factor(monomial[0][0]), sign_times(scale, isolated))
