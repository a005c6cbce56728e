"""A polynomial as a sum of squares times products of facts, plus multiples of equations."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from math import comb, prod

from flint import fmpq_mpoly, fmpq_mpoly_ctx

from numerics.terms.tree import ONE, Op, Term, number
from theory.kernel.algebra import Algebra
from theory.kernel.polynomials import Sparse, sparse
from theory.search.budget import Budget
from theory.search.proof.forms import sparse_term
from theory.search.proof.polynomial.facts import SignFact, atoms_in
from theory.search.proof.polynomial.squares import Block, decomposed, monomials

_MOST_FACTORS = 3
_MOST_PRODUCTS = 60
_LARGEST_BASIS = 70
_LONGEST_POWER = 27  # the kernel multiplies out no longer square

WeightedFacts = tuple[Term, tuple[SignFact, ...]]  # a multiplier, and the facts beside it


class Constrained:
    def __init__(self, algebra: Algebra, goal: SignFact, facts: Sequence[SignFact]) -> None:
        # Later atoms lead, so that an equation rewrites a radical's power and not its inside.
        self.atoms = atoms_in(goal.terms, *(fact.terms for fact in facts))[::-1]
        self.terms = [algebra.atoms[atom] for atom in self.atoms]
        self.ring = fmpq_mpoly_ctx.get(("x", len(self.atoms)), "degrevlex")
        self.goal, self.target = goal, self._polynomial(goal.terms)
        self.orders = {f: self._polynomial(f.terms) for f in facts if f.op is not Op.EQ}
        self.equations = {f: self._polynomial(f.terms) for f in facts if f.op is Op.EQ}
        self.is_homogeneous = all(fact.is_homogeneous for fact in (goal, *facts))

    def _polynomial(self, terms: Sparse) -> fmpq_mpoly:
        dense = {tuple(dict(m).get(atom, 0) for atom in self.atoms): c for m, c in terms}
        return self.ring.from_dict(dense)

    def _term(self, polynomial: fmpq_mpoly) -> Term:
        return sparse_term(self.terms, sparse(polynomial))

    def _divided(self, polynomial: fmpq_mpoly) -> tuple[list[fmpq_mpoly], fmpq_mpoly]:
        """A quotient for each equation, and the remainder."""
        quotients = [self.ring.constant(0) for _ in self.equations]
        for _ in self.equations:
            for i, equation in enumerate(self.equations.values()):
                quotient, polynomial = divmod(polynomial, equation)
                quotients[i] += quotient
        return quotients, polynomial

    def _normal(self, polynomial: fmpq_mpoly) -> fmpq_mpoly:
        return self._divided(polynomial)[1]

    def _products(self, degree: int) -> Iterator[tuple[SignFact, ...]]:
        for count in range(_MOST_FACTORS + 1):
            of_this_count = [
                c for c in combinations(self.orders, count) if sum(f.degree for f in c) <= degree
            ]
            if count > 1 and len(of_this_count) > _MOST_PRODUCTS:
                return
            yield from of_this_count

    def _basis(self, room: int) -> list[fmpq_mpoly]:
        exact = [] if room % 2 else [room // 2]
        degrees = exact if self.is_homogeneous else range(room // 2 + 1)
        every = (m for d in degrees for m in monomials(self.ring, range(len(self.atoms)), d))
        return [monomial for monomial in every if self._normal(monomial) == monomial]

    def summands(self, degree: int, budget: Budget) -> list[WeightedFacts] | None:
        """Of at most this degree. If the goal is strict, so is one of them."""
        count = len(self.atoms) - self.is_homogeneous
        if count < 0 or comb(count + degree // 2, count) > _LARGEST_BASIS:
            return None
        one, beside, blocks = self.ring.constant(1), [], []
        for facts in self._products(degree):
            weight = prod((self.orders[fact] for fact in facts), start=one)
            bases = [self._basis(degree - int(weight.total_degree()))]
            if self.goal.op is Op.GT and all(fact.op is Op.GT for fact in facts):
                bases.append([one])
            beside += [facts] * len(bases)
            blocks += [Block(weight, basis) for basis in bases]
        if (squares := decomposed(self.target, blocks, budget, self._normal)) is None:
            return None
        found, rest = [], self.target
        for square in squares:
            rest -= square.coefficient * blocks[square.block].weight * square.base**2
            base = self._term(square.base)
            power = base**2 if len(square.base) <= _LONGEST_POWER else base * base
            multiplier = number(square.coefficient) * (ONE if base == ONE else power)
            found.append((multiplier, beside[square.block]))
        return found + self._multiples(self._divided(rest)[0])

    def reduced(self) -> tuple[list[WeightedFacts], Term]:
        """The goal as multiples of the equations, and a remainder."""
        quotients, rest = self._divided(self.target)
        return self._multiples(quotients), self._term(rest)

    def _multiples(self, quotients: list[fmpq_mpoly]) -> list[WeightedFacts]:
        pairs = zip(quotients, self.equations, strict=True)
        return [(self._term(q), (fact,)) for q, fact in pairs if not q.is_zero()]
