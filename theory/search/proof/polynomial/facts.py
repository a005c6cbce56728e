"""What a context knows about a polynomial's atoms: signs of factors, and radicals' equations."""

from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from flint import fmpq

from numerics.terms.tree import Op, Term, call, number
from theory.kernel.algebra import Algebra
from theory.kernel.evidence import Instance
from theory.kernel.polynomials import NEGATIVE, NULL, POSITIVE, Sparse, SparseMonomial, sparse
from theory.kernel.rules.functions import basics, radical
from theory.search.proof.branch import at
from theory.search.proof.forms import polynomial_term

_RADICALS = (Op.SQRT, Op.ABS, Op.POW)
_LARGEST_INDEX = 6
_ORIENTED = {
    POSITIVE: (Op.GT, 1),
    POSITIVE | NULL: (Op.GE, 1),
    NULL: (Op.EQ, 1),
    NEGATIVE | NULL: (Op.GE, -1),
    NEGATIVE: (Op.GT, -1),
}


def scaled(terms: Sparse, factor: int | fmpq) -> Sparse:
    return tuple((monomial, coefficient * factor) for monomial, coefficient in terms)


def degree(monomial: SparseMonomial) -> int:
    return sum(exponent for _, exponent in monomial)


def atoms_in(*polynomials: Sparse) -> list[int]:
    return sorted({atom for terms in polynomials for monomial, _ in terms for atom, _ in monomial})


@dataclass(frozen=True)
class SignFact:
    """A polynomial is positive, not negative, or zero."""

    terms: Sparse
    op: Op

    @cached_property
    def atoms(self) -> frozenset[int]:
        return frozenset(atoms_in(self.terms))

    @cached_property
    def degree(self) -> int:
        return max((degree(monomial) for monomial, _ in self.terms), default=0)

    @property
    def is_homogeneous(self) -> bool:
        return all(degree(monomial) == self.degree for monomial, _ in self.terms)

    def formula(self, algebra: Algebra) -> Term:
        return call(self.op, polynomial_term(algebra, self.terms), 0)


UNITY = SignFact((((), fmpq(1)),), Op.GT)


def facts_for(algebra: Algebra, goal: SignFact) -> list[SignFact]:
    """The known signs of factors, simplest first, but for the equations of other radicals."""
    in_goal = {radical.atom for radical in radicals_among(algebra, sorted(goal.atoms))}
    facts = []
    for factor, signs in list(algebra.signs.items()):
        terms = {atom: algebra.atoms[atom] for atom in factor.atoms}
        if signs in _ORIENTED and all(algebra.ratio(t).lone_atom == a for a, t in terms.items()):
            op, way = _ORIENTED[signs]
            fact = SignFact(scaled(factor.terms, way), op)
            is_foreign = any(t.op in _RADICALS and a not in in_goal for a, t in terms.items())
            if not (is_foreign and op is Op.EQ and fact.degree > 1):
                facts.append(fact)
    return sorted(facts, key=lambda fact: (fact.degree, len(fact.terms)))


def linked(atoms: frozenset[int], facts: Sequence[SignFact]) -> frozenset[int]:
    """With the atoms that a fact ties to these, directly or through one more."""
    for _ in range(2):
        atoms = atoms.union(*(fact.atoms for fact in facts if not fact.atoms.isdisjoint(atoms)))
    return atoms


@dataclass(frozen=True)
class Radical:
    """below * atom**index == above, and neither the atom nor `below` is negative."""

    atom: int
    index: int
    below: Sparse
    above: Sparse
    law: Instance | None = None  # the rule that says so


def radical_of(algebra: Algebra, atom: int) -> Radical | None:
    term = algebra.atoms[atom]
    if term.op not in _RADICALS:
        return None
    base, law = term.args[0], at(basics, term)
    if term.op is Op.POW:
        if not (power := algebra.ratio(term.args[1])).is_constant:
            return None
        exponent = power.top.leading_coefficient()
        if max(abs(exponent.p), exponent.q) > _LARGEST_INDEX:
            return None
        index, inside, law = int(exponent.q), base**exponent.p, at(radical, term, number(exponent))
    else:
        index, inside = 2, base if term.op is Op.SQRT else base * base
    ratio = algebra.ratio(inside)
    way = algebra.sign(polynomial_term(algebra, sparse(ratio.bottom)))
    if way not in (NEGATIVE, POSITIVE) or (algebra.sign(term) | algebra.sign(inside)) & NEGATIVE:
        return None
    below, above = (scaled(sparse(p), _ORIENTED[way][1]) for p in (ratio.bottom, ratio.top))
    return Radical(atom, index, below, above, law)


def radicals_among(algebra: Algebra, atoms: Iterable[int]) -> list[Radical]:
    """With those inside them, which come first."""
    found: dict[int, Radical] = {}
    for atom in atoms:
        if atom not in found and (in_goal := radical_of(algebra, atom)) is not None:
            inner = radicals_among(algebra, atoms_in(in_goal.below, in_goal.above))
            found.update((r.atom, r) for r in (*inner, in_goal))
    return list(found.values())


def by_radicals(terms: Sparse, radicals: Container[int]) -> dict[SparseMonomial, Sparse]:
    """The terms, grouped by the product of radicals that each holds."""
    groups: dict[SparseMonomial, Sparse] = {}
    for term in terms:
        key = tuple(pair for pair in term[0] if pair[0] in radicals)
        groups[key] = (*groups.get(key, ()), term)
    return groups
