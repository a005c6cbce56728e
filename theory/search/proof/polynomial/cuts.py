"""The moves that settle an orthant: difference substitution, and squares where it stalls."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import combinations
from math import comb, prod
from random import Random

from flint import arb, fmpq, fmpq_mpoly

from numerics.terms.tree import ONE, Op, Term, call, ge
from theory.kernel.cones import Cone
from theory.kernel.polynomials import NULL, sparse
from theory.search.budget import Budget
from theory.search.proof.forms import sparse_term
from theory.search.proof.polynomial.squares import Block, decomposed, monomials

_MOST_ROUNDS = 14
_MOST_STALLED = 6  # distinct cones in which squares are sought
_PROBES = 24
_CUT_COST = 60  # whatever the size


class Counterexample(Exception):
    """No goal holds at some point of the cone."""


@dataclass
class _Node:
    cone: Cone
    moves: list[Term] = field(default_factory=list)
    parts: list["_Node"] = field(default_factory=list)

    def all_moves(self) -> Iterator[Term]:
        yield from self.moves
        for part in self.parts:
            yield from part.all_moves()


class Cutter:
    """Only variables of one group are compared, since the goals are homogeneous in each group."""

    def __init__(
        self,
        whole: Cone,
        variables: Sequence[Term],
        groups: Sequence[Sequence[int]],
        budget: Budget,
    ) -> None:
        self.whole, self.variables, self.groups, self.budget = whole, variables, groups, budget
        self.work = 0
        self._is_squared = False
        self._spent = 0  # the most work with which differences have failed

    def is_plausible(self) -> bool:
        random = Random(0)
        for probe in range(_PROBES):
            reach = (2, 6, 60, 3000)[probe % 4]
            point = [
                fmpq(random.randint(1, reach), random.randint(1, reach)) for _ in self.variables
            ]
            if _fails_at(self.whole, point):
                return False
        return True

    def by_differences(self, work: int) -> list[Term] | None:
        """Raises `Counterexample` if it meets one."""
        if work <= max(self._spent, _cost(self.whole)):
            return None
        top, self.work, self._spent = _Node(self.whole), work, work
        unsettled = [] if self.whole.is_settled else [top]
        for _ in range(_MOST_ROUNDS):
            unsettled = [part for node in unsettled for part in self._round(node)]
            if self.work < 0:
                return None
        return None if unsettled else list(top.all_moves())

    def by_squares(self, work: int) -> list[Term] | None:
        """In the whole orthant, or else in each cone that one round leaves unsettled."""
        goal = self.whole.goals[0][0]
        used = [i for i, degree in enumerate(goal.degrees()) if degree > 0]
        size = comb(int(goal.total_degree()) + len(used) - 1, len(used) - 1) if used else 0
        if self._is_squared or size**2 > work or any(r.variable in used for r in self.whole.roots):
            return None
        self._is_squared = True
        if (moves := self._squares(self.whole)) is not None:
            return moves
        top, self.work = _Node(self.whole), work
        stalled = self._round(top)
        if self.work < 0 or len(stalled) > _MOST_STALLED:
            return None
        for node in stalled:
            if (moves := self._squares(node.cone)) is None:
                return None
            node.moves = moves
        return list(top.all_moves())

    def _round(self, start: _Node) -> list[_Node]:
        """Sort each group, by inserting one variable after another. Each becomes a difference."""
        nodes, involved = [start], _involved(start.cone)
        for group in self.groups:
            chains: list[tuple[_Node, list[int]]] = [(node, []) for node in nodes]
            for new in (i for i in group if i in involved):
                chains = [pair for node, chain in chains for pair in self._insert(node, chain, new)]
            nodes = [node for node, _ in chains]
        return nodes

    def _insert(self, node: _Node, chain: list[int], new: int) -> Iterator[tuple[_Node, list[int]]]:
        for place, old in enumerate(chain):
            if self.work < 0:
                return
            node, below = self._cut(node, new, old)
            if not below.cone.is_settled:
                yield below, [*chain[:place], new, *chain[place:]]
            if node.cone.is_settled:
                return
        yield node, [*chain, new]

    def _cut(self, node: _Node, i: int, j: int) -> list[_Node]:
        self.budget.check()
        cone = node.cone
        self.work -= _cost(cone)
        node.moves = [ge(self.variables[i], ONE * self.variables[j])]
        node.parts = [_Node(part) for part in cone.cut(i, j, fmpq(1))]
        centre = [fmpq(1)] * len(self.variables)
        if any(not n.cone.is_settled and _fails_at(n.cone, centre) for n in node.parts):
            raise Counterexample
        return node.parts

    def _squares(self, cone: Cone) -> list[Term] | None:
        goal = cone.goals[0][0]
        goal, common = goal / goal.term_content(), goal.term_content()
        ring, degree = goal.context(), int(goal.total_degree())
        used = [i for i, degree in enumerate(goal.degrees()) if degree > 0]
        blocks = []
        for count in range(degree % 2, min(degree, len(used)) + 1, 2):
            for odd in combinations(used, count):
                weight = ring.term(1, tuple(int(i in odd) for i in range(ring.nvars())))
                basis = monomials(ring, used, (degree - count) // 2)
                blocks.append(Block(weight, [b for b in basis if _fits(weight * b * b, goal)]))
        if (squares := decomposed(goal, blocks, self.budget)) is None:
            return None
        moves = []
        for square in (square for square in squares if len(square.base) > 1):
            if cone.is_settled:
                break
            weight = square.coefficient * blocks[square.block].weight * common
            base = self._term(square.base)
            moves.append(ge(call(Op.MUL, self._term(weight), base, base), 0))
            cone = cone.less(weight * square.base**2)
        return moves if cone.is_settled else None

    def _term(self, polynomial: fmpq_mpoly) -> Term:
        return sparse_term(self.variables, sparse(polynomial))


def _fits(monomial: fmpq_mpoly, goal: fmpq_mpoly) -> bool:
    return all(a <= b for a, b in zip(monomial.degrees(), goal.degrees(), strict=True))


def _cost(cone: Cone) -> int:
    """Of one cut, in a unit of about two microseconds. Removing a root raises the degree."""
    goal = cone.goals[0][0]
    terms = sum(len(degree) * max(int(degree.total_degree()) // 4, 1) for degree, _ in cone.goals)
    roots = [root for root in cone.roots if goal.degrees()[root.variable] > 0]
    if not roots:
        return _CUT_COST + terms
    products = {tuple(m[root.variable] for root in roots) for m in goal.monoms()}
    degrees = sorted((root.degree for root in roots), reverse=True)
    growth = prod(degrees[: max(len(products) - 1, 1)])
    insides = (int(max(r.above.total_degree(), r.below.total_degree())) / r.degree for r in roots)
    degree = (int(goal.total_degree()) + sum(max(inside - 1, 0) for inside in insides)) * growth / 2
    free = max(len(_involved(cone)) - len(cone.roots) - 1, 1)
    bits = growth * max(c.height_bits() for c in goal.coeffs())
    pairs = comb(int(degree) + free, free) ** 2 * (1 + bits // 200)
    return int(2 * _CUT_COST * 3 ** len(roots) + terms + pairs // 8)


def _involved(cone: Cone) -> set[int]:
    """The variables that are worth a cut: for a lone polynomial, those of its negative terms."""
    goal = cone.goals[0][0]
    polynomials = [p for p, _ in cone.goals] + [p for r in cone.roots for p in (r.above, r.below)]
    if len(polynomials) == 1:
        negative = goal.context().from_dict({m: c for m, c in goal.terms() if c < 0})
        polynomials = [negative or goal]
    return {i for p in polynomials for i, degree in enumerate(p.degrees()) if degree > 0}


def _fails_at(cone: Cone, point: Sequence[fmpq]) -> bool:
    roots: dict[int, arb] = {}
    tied = {root.variable for root in cone.roots}
    free: dict[str | int, fmpq] = {i: value for i, value in enumerate(point) if i not in tied}

    def value(polynomial: fmpq_mpoly) -> arb:
        result = arb(0)
        for monomial, coefficient in polynomial.subs(free).terms():
            part = arb(coefficient)
            for i, root in roots.items():
                part *= root ** monomial[i]
            result += part
        return result

    for root in cone.roots:
        if not (power := value(root.above) / value(root.below)) > 0:
            return False
        roots[root.variable] = power.root(root.degree)
    values = ((value(goal), signs) for goal, signs in cone.goals)
    return all(there < 0 or (there == 0 and not signs & NULL) for there, signs in values)
