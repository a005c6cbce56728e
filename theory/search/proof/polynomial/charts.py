"""Ways to see the region that some facts allow as an orthant, on which a polynomial is homogeneous.

The sides of a simplex are such coordinates, as in Ravi's substitution. A box is a product of
simplices. A constraint such as ab + bc + ca = 3 makes the number 1 a radical in the variables.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, islice

from flint import fmpq, fmpq_mat

from numerics.terms.tree import ONE, ZERO, Op, Term, call, eq, gt, number, product, total
from theory.kernel.algebra import Algebra
from theory.kernel.polynomials import NEGATIVE, NULL, POSITIVE, Sparse, SparseMonomial
from theory.search.proof.forms import monomial_term, polynomial_term
from theory.search.proof.polynomial.facts import (
    UNITY,
    Radical,
    SignFact,
    atoms_in,
    degree,
    linked,
    radicals_among,
    scaled,
)

_MOST_ATOMS = 8
_MOST_RADICALS = 4
_MOST_SUBSETS = 130
_MOST_SIMPLICES = 3
_MOST_EXITS = 6


@dataclass(frozen=True)
class Chart:
    """All but the moves of an instance of `orthant`."""

    signs: tuple[Term, ...]
    definitions: tuple[Term, ...]
    roots: tuple[Term, ...]
    goals: tuple[Term, ...]  # the first is the one to prove; the others deny a fact
    groups: tuple[tuple[Term, ...], ...]  # of the variables in which all is homogeneous
    radicals: tuple[Radical, ...]

    @property
    def arguments(self) -> tuple[Term, Term, Term, Term]:
        signs, definitions, roots = (
            Term(Op.AND, parts) for parts in (self.signs, self.definitions, self.roots)
        )
        return signs, definitions, roots, Term(Op.OR, self.goals)


@dataclass(frozen=True)
class _Piece:
    """Coordinates for some atoms. `unit` is a term for 1 that has the same degree as they."""

    atoms: tuple[int, ...]
    unit: Term
    signs: tuple[Term, ...]
    definitions: tuple[Term, ...]
    implied: frozenset[SignFact]
    unit_root: Term | None = None
    slack: tuple[Term, ...] = ()  # the signs of two more variables, in the unit's equation


def _unit(number: int) -> Term:
    """The kernel tells variables apart by their form, so each piece spells 1 in its own way."""
    return ONE ** (number + 2)


def charts(algebra: Algebra, goal: SignFact, facts: Sequence[SignFact]) -> Iterator[Chart]:
    radicals = radicals_among(algebra, sorted(goal.atoms))
    atoms = set(atoms_in(goal.terms, *(p for r in radicals for p in (r.below, r.above))))
    tied = {radical.atom for radical in radicals}
    plain = [fact for fact in facts if fact.atoms.isdisjoint(tied)]
    for free in dict.fromkeys([frozenset(atoms - tied), linked(frozenset(atoms - tied), plain)]):
        if len(free) <= _MOST_ATOMS and len(radicals) <= _MOST_RADICALS:
            near = [fact for fact in plain if fact.atoms <= free]
            for pieces, solved in _coordinates(algebra, sorted(free), near):
                yield _Homogeniser(algebra, pieces, [*solved, *radicals]).chart(goal, near)


def _coordinates(
    algebra: Algebra, atoms: list[int], facts: list[SignFact]
) -> Iterator[tuple[list[_Piece], list[Radical]]]:
    linear = [fact for fact in facts if fact.degree == 1]
    curved = [fact for fact in facts if fact.degree > 1]
    equations = [fact for fact in curved if fact.op is Op.EQ]
    for equation in equations:
        yield from (([piece], []) for piece in _scaling(algebra, atoms, linear, equation))
    for radical in (r for fact in equations for r in islice(_solutions(algebra, fact), 1)):
        rest = [atom for atom in atoms if atom != radical.atom]
        yield from (([piece], [radical]) for piece in _simplices(algebra, rest, linear, _unit(0)))
    simplices = _simplices(algebra, atoms, linear, _unit(0))
    if not (simplices and simplices[0].implied >= set(linear)):
        yield from ((box, []) for box in _boxes(algebra, atoms, linear))
    yield from (([piece], []) for piece in simplices)
    for bound in (fact for fact in curved if fact.op is not Op.EQ):
        yield from (([piece], []) for piece in _scaling(algebra, atoms, linear, bound))


def _row(fact: SignFact, atoms: Sequence[int]) -> list[fmpq]:
    coefficients = dict(fact.terms)
    return [coefficients.get(m, fmpq(0)) for m in (*(((atom, 1),) for atom in atoms), ())]


def _simplices(
    algebra: Algebra, atoms: list[int], linear: list[SignFact], unit: Term
) -> list[_Piece]:
    """Those that contain the region and have facts for sides; the closest fits come first."""
    free = [fact for fact in linear if fact.atoms <= set(atoms)]
    orders = [UNITY, *(fact for fact in free if fact.op is not Op.EQ)]
    level: list[SignFact] = []
    for equation in (fact for fact in free if fact.op is Op.EQ):
        if fmpq_mat([_row(fact, atoms) for fact in (*level, equation)]).rank() > len(level):
            level.append(equation)
    table, count = fmpq_mat([_row(fact, atoms) for fact in orders]), len(atoms) + 1 - len(level)
    found = []
    for sides in islice(combinations(orders, count), _MOST_SUBSETS if count else 0):
        matrix = fmpq_mat([_row(fact, atoms) for fact in (*sides, *level)])
        if matrix.det():
            inverse = matrix.inv()
            rows = zip(orders, (table * inverse).tolist(), strict=True)
            implied = {fact for fact, row in rows if min(row[:count]) >= 0}
            if UNITY in implied:
                found.append((frozenset({*implied, *level}), sides, inverse))
    found.sort(key=lambda simplex: -len(simplex[0]))
    is_exact = found and found[0][0] >= set(orders)
    pieces = []
    for fitting, sides, inverse in found[: 1 if is_exact else _MOST_SIMPLICES]:
        variables = [_variable(algebra, side, unit) for side in sides]
        terms = [*(algebra.atoms[atom] for atom in atoms), unit]
        definitions = (
            eq(term, total(number(c) * y for c, y in zip(row, variables, strict=False) if c))
            for term, row in zip(terms, inverse.tolist(), strict=True)
            if term not in variables
        )
        signs = (call(side.op, y, 0) for side, y in zip(sides, variables, strict=True))
        pieces.append(_Piece(tuple(atoms), unit, tuple(signs), tuple(definitions), fitting))
    return pieces


def _variable(algebra: Algebra, side: SignFact, unit: Term) -> Term:
    """Adding zero keeps a variable apart from the same polynomial in the goal."""
    term = polynomial_term(algebra, side.terms)
    return unit if side == UNITY else term if term in algebra.atoms else term + ZERO


def _boxes(algebra: Algebra, atoms: list[int], linear: list[SignFact]) -> Iterator[list[_Piece]]:
    """A piece for each atom that is bounded on both sides, and one for all the others."""
    pieces: list[_Piece] = []
    others = []
    for atom in atoms:
        free = _simplices(algebra, [atom], linear, _unit(len(pieces) + 1))
        if free and all(sign.args[0] != free[0].unit for sign in free[0].signs):
            pieces.append(free[0])
        else:
            others.append(atom)
    if pieces:
        yield from ([*pieces, rest] for rest in _simplices(algebra, others, linear, _unit(0))[:1])


def _scaling(
    algebra: Algebra, atoms: list[int], linear: list[SignFact], fact: SignFact
) -> Iterator[_Piece]:
    """Where the fact compares two positive forms, their quotient is a power of the unit."""
    parts: dict[int, list[tuple[SparseMonomial, fmpq]]] = defaultdict(list)
    for monomial, coefficient in fact.terms:
        parts[degree(monomial)].append((monomial, coefficient))
    if len(parts) != 2:
        return
    (low, lower), (high, upper) = sorted(parts.items())
    way = -1 if algebra.sign(polynomial_term(algebra, tuple(lower))) == NEGATIVE else 1
    below, above = (
        polynomial_term(algebra, scaled(tuple(part), sign))
        for part, sign in ((lower, way), (upper, -way))
    )
    if algebra.sign(below) != POSITIVE:
        return
    slack: tuple[Term, ...] = ()
    if fact.op is not Op.EQ:
        smaller = above if way > 0 else below
        y, room = smaller + ZERO + ZERO, polynomial_term(algebra, fact.terms) + ZERO
        if algebra.sign(y) != POSITIVE:
            return
        slack = gt(y, 0), call(fact.op, room, 0)
        below, above = (
            (below * y, above * (y + room)) if way > 0 else (below * (y + room), above * y)
        )
    unit, conical = _unit(0), [f for f in linear if all(monomial for monomial, _ in f.terms)]
    root = eq(below * unit ** (high - low), above)
    for piece in _simplices(algebra, atoms, conical, unit)[:1]:
        yield replace(piece, implied=piece.implied | {fact}, unit_root=root, slack=slack)


def _solutions(algebra: Algebra, equation: SignFact) -> Iterator[Radical]:
    """The atoms that the equation holds at one power only."""
    for atom in sorted(equation.atoms, reverse=True):
        powers = {dict(monomial).get(atom, 0) for monomial, _ in equation.terms} - {0}
        holding = [(m, c) for m, c in equation.terms if atom in dict(m)]
        slope = tuple((tuple(pair for pair in m if pair[0] != atom), c) for m, c in holding)
        rest = tuple(term for term in equation.terms if term not in holding)
        sign = algebra.sign(polynomial_term(algebra, slope))
        if len(powers) == 1 and sign in (NEGATIVE, POSITIVE):
            if not algebra.sign(algebra.atoms[atom]) & NEGATIVE:
                way = 1 if sign == POSITIVE else -1
                yield Radical(atom, min(powers), scaled(slope, way), scaled(rest, -way))


class _Homogeniser:
    """Pads each term with powers of the pieces' units."""

    def __init__(self, algebra: Algebra, pieces: list[_Piece], radicals: list[Radical]) -> None:
        self.algebra, self.pieces, self.radicals = algebra, pieces, radicals
        self.weights: list[dict[int, fmpq]] = []

    def _weigh(self, *, whole: bool) -> None:
        self.weights = [dict.fromkeys(piece.atoms, fmpq(1)) for piece in self.pieces]
        for radical in self.radicals:
            tops = zip(self._top(radical.above), self._top(radical.below), strict=True)
            for weights, (above, below) in zip(self.weights, tops, strict=True):
                weight = (above - below) / radical.index
                weights[radical.atom] = fmpq(weight.ceil()) if whole else weight

    def _degrees(self, monomial: SparseMonomial) -> list[fmpq]:
        return [sum((w[a] * n for a, n in monomial if a in w), fmpq(0)) for w in self.weights]

    def _top(self, terms: Sparse) -> list[fmpq]:
        degrees = [self._degrees(monomial) for monomial, _ in terms] or [self._degrees(())]
        return [max(column) for column in zip(*degrees, strict=True)]

    def _pads(self, terms: Sparse, top: list[fmpq]) -> list[list[fmpq]]:
        return [[a - b for a, b in zip(top, self._degrees(m), strict=True)] for m, _ in terms]

    def _padded(self, terms: Sparse, top: list[fmpq] | None = None) -> Term:
        summands = []
        for term, pads in zip(terms, self._pads(terms, top or self._top(terms)), strict=True):
            units = (p.unit**pad.p for p, pad in zip(self.pieces, pads, strict=True) if pad)
            summands.append(product([monomial_term(self.algebra, *term), *units]))
        return total(summands)

    def _equation(self, radical: Radical) -> Term:
        free = self._degrees(((radical.atom, radical.index),))
        top = [a + b for a, b in zip(self._top(radical.below), free, strict=True)]
        power = self.algebra.atoms[radical.atom] ** radical.index
        return eq(self._padded(radical.below) * power, self._padded(radical.above, top))

    def chart(self, goal: SignFact, facts: Sequence[SignFact]) -> Chart:
        algebra, pieces = self.algebra, self.pieces
        self._weigh(whole=False)
        sums = [goal.terms, *(part for r in self.radicals for part in (r.below, r.above))]
        if any(pad.q != 1 for s in sums for pads in self._pads(s, self._top(s)) for pad in pads):
            self._weigh(whole=True)
        implied = {fact for piece in pieces for fact in piece.implied}
        exits = [f for f in facts if f.op is not Op.EQ and f not in implied and len(f.terms) > 1]
        denials = (
            call(Op.GE if fact.op is Op.GT else Op.GT, -self._padded(fact.terms), 0)
            for fact in exits[:_MOST_EXITS]
        )
        roots = [algebra.atoms[radical.atom] for radical in self.radicals]
        groups = [
            tuple(s.args[0] for s in signs if piece.unit_root is None or s.args[0] != piece.unit)
            for piece in pieces
            for signs in (piece.signs, piece.slack)
        ]
        return Chart(
            signs=(
                *(sign for piece in pieces for sign in (*piece.signs, *piece.slack)),
                *(call(Op.GE if algebra.sign(y) & NULL else Op.GT, y, 0) for y in roots),
            ),
            definitions=tuple(d for piece in pieces for d in piece.definitions),
            roots=(
                *(piece.unit_root for piece in pieces if piece.unit_root is not None),
                *map(self._equation, self.radicals),
            ),
            goals=(call(goal.op, self._padded(goal.terms), 0), *denials),
            groups=tuple(groups),
            radicals=tuple(self.radicals),
        )
