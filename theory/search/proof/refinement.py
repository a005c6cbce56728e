"""Order and tangent facts between the quantities that occur, chosen where z3's model breaks one."""

from contextlib import suppress
from itertools import combinations

from flint import arb, fmpq

from numerics.exact.reals import Unknown, rational
from numerics.terms.tree import ONE, POWERS, RELATIONS, Op, Term, number, subterms
from theory.kernel.algebra import Algebra
from theory.kernel.evidence import Instance
from theory.kernel.polynomials import NEGATIVE, NULL, POSITIVE, Factor, Sparse, sparse
from theory.kernel.rules.logarithms import compare_logs, tangent
from theory.search.proof.branch import Branch, at
from theory.search.proof.forms import (
    EXPONENTIALS,
    gains_and_losses,
    monomial_term,
    polynomial_term,
    positive_form,
    power_product,
    unsigned_part,
)
from theory.search.proof.powers import (
    PositiveProduct,
    bases,
    dependencies,
    exponentials,
    fingerprint,
    whole_exponents,
)
from theory.search.witness.sampler import rounded

_MOST_QUANTITIES = 28
_MOST_SUGGESTED = 30
_ORDERS_A_ROUND = 5
_TANGENTS_A_ROUND = 3
_TOLERANCE = fmpq(1, 10**50)  # irrational model values arrive rounded

ProductPair = tuple[PositiveProduct, PositiveProduct]


class Refiner:
    def __init__(self, branch: Branch, target: Term, view: frozenset[int] | None) -> None:
        """Only quantities made of the atoms in `view` are considered, if there is one."""
        algebra = branch.algebra

        def visible(quantity: PositiveProduct) -> bool:
            return view is None or algebra.ratio(quantity.term).atoms <= view

        powers = list(filter(visible, exponentials(branch)))
        self.basis = list(filter(visible, bases(branch, powers))) + powers
        self.pairs: list[ProductPair] = []
        self.quantities = [
            PositiveProduct.of(ONE),
            *(q for q in self.basis if q.term.op is not Op.NUMBER),
        ]
        if not self.basis:
            return
        self.pairs += _like_powers(algebra, powers)
        relations = [t for t in subterms(target, *reversed(branch.stated)) if t.op in RELATIONS]
        for left, right in (relation.args for relation in relations):
            for pair in self._suggested_by(algebra, left, right):
                if all(map(visible, pair)):
                    self.pairs.append(pair)
        by_gap = {frozenset(_gaps(algebra, pair)): pair for pair in reversed(self.pairs)}
        self.pairs = list(reversed(by_gap.values()))
        everything = self.quantities + [quantity for pair in self.pairs for quantity in pair]
        distinct = {fingerprint(algebra, quantity): quantity for quantity in reversed(everything)}
        kept = [q for q in dict.fromkeys(everything) if distinct[fingerprint(algebra, q)] == q]
        constants = [q for q in self.basis if q.term.op is Op.NUMBER and q not in kept]
        self.quantities = kept[:_MOST_QUANTITIES] + constants

    def _suggested_by(self, algebra: Algebra, left: Term, right: Term) -> list[ProductPair]:
        """Products worth comparing: a relation's sides, its monomials, and its exponential."""
        pairs = []
        if _has_exponential(algebra, left - right):
            terms = sparse(algebra.ratio(unsigned_part(algebra, left - right)).top)
            gains, losses = gains_and_losses(terms)
            sides = [
                (left, right),
                (polynomial_term(algebra, gains), polynomial_term(algebra, losses)),
            ]
            if len(terms) <= 4:
                sides += [
                    (monomial_term(algebra, *gain), monomial_term(algebra, *loss))
                    for gain in gains
                    for loss in losses
                ]
            for a, b in sides:
                if algebra.sign(a) == algebra.sign(b) in (NEGATIVE, POSITIVE):
                    a, b = (a, b) if algebra.sign(a) == POSITIVE else (-a, -b)
                    pairs.append((_quantity(algebra, a), _quantity(algebra, b)))
        gaps = [left - right, *(a.log - b.log for a, b in pairs)]
        return pairs + [pair for gap in gaps for pair in self._exponentiated(algebra, gap)]

    def _exponentiated(self, algebra: Algebra, gap: Term) -> list[ProductPair]:
        """Two products whose logarithms differ by a multiple of the gap."""
        logs = [quantity.log for quantity in self.basis]
        combination = dependencies(algebra, [*logs, unsigned_part(algebra, gap)]).get(len(logs))
        exponents = whole_exponents(combination) if combination else None
        if exponents is None or len(exponents) < 2:
            return []
        above, below = (
            power_product([(self.basis[i].term, n * s) for i, n in exponents.items() if n * s > 0])
            for s in (1, -1)
        )
        return [(PositiveProduct.of(above), PositiveProduct.of(below))]

    def suggested(self, branch: Branch) -> list[Instance]:
        """The comparisons that the formulas' own shapes call for."""
        orders = (at(compare_logs, a.term, b.term) for a, b in self.pairs[:_MOST_SUGGESTED])
        return [instance for instance in orders if instance not in branch.tried]

    def obvious(self, branch: Branch) -> list[Instance]:
        """What to add when z3 offers no model."""
        one = self.quantities[0]
        orders = self.suggested(branch)[:_ORDERS_A_ROUND]
        orders = orders or [at(compare_logs, q.term, one.term) for q in self.basis]
        tangents = [
            at(tangent, *pair) for q in self.basis for pair in ((q.term, ONE), (ONE, q.term))
        ]
        new = [i for i in orders if i not in branch.tried]
        return new or [i for i in tangents if i not in branch.tried]

    def broken_by(self, branch: Branch, model: dict[int, fmpq]) -> list[Instance]:
        valuation = _Valuation(branch.algebra, model)
        orders, tangents = [], []
        for a, b in self.pairs + list(combinations(self.quantities, 2)):
            try:
                x, y, log_x, log_y = map(valuation.of, (a.term, b.term, a.log, b.log))
            except (Unknown, ZeroDivisionError):
                continue
            if _sign(x - y) != _sign(log_x - log_y):
                orders.append(at(compare_logs, a.term, b.term))
            if _sign(x - y - y * (log_x - log_y)) < (1 if _sign(x - y) else 0):
                tangents.append(at(tangent, a.term, b.term))
            if _sign(y - x - x * (log_y - log_x)) < (1 if _sign(x - y) else 0):
                tangents.append(at(tangent, b.term, a.term))
        orders, tangents = (
            [i for i in dict.fromkeys(found) if i not in branch.tried]
            for found in (orders, tangents)
        )
        tangents.sort(key=lambda i: (ONE not in i.args, i.args[0].size + i.args[1].size))
        if orders:
            return orders[:_ORDERS_A_ROUND] + [i for i in tangents[:2] if i.args[1] == ONE]
        return tangents[:_TANGENTS_A_ROUND] or self._chosen_tangents(branch, valuation)

    def _chosen_tangents(self, branch: Branch, valuation: "_Valuation") -> list[Instance]:
        """Tangents at twice another quantity, and at the model's own value."""
        found = []
        plain = [q for q in self.basis if q.term.op is not Op.NUMBER]
        for a in plain:
            with suppress(Unknown, ZeroDivisionError):
                x, log_x = valuation.of(a.term), valuation.of(a.log)
                near = [number(rounded(x, 2))] if x > 0 else []
                for point in [*(2 * b.term for b in plain if b != a), *near]:
                    b = _quantity(branch.algebra, point)
                    y, log_y = valuation.of(b.term), valuation.of(b.log)
                    if _sign(x - y - y * (log_x - log_y)) < 0:
                        found.append(at(tangent, a.term, b.term))
        return [instance for instance in found if instance not in branch.tried][:_TANGENTS_A_ROUND]


def _like_powers(algebra: Algebra, powers: list[PositiveProduct]) -> list[ProductPair]:
    """Powers that share a base or an exponent, and for the latter their bases."""
    pairs = []
    for a, b in combinations((q for q in powers if q.term.op in POWERS), 2):
        same_base, same_exponent = (
            algebra.sign(p - q) == NULL for p, q in zip(a.term.args, b.term.args, strict=True)
        )
        if same_exponent:
            pairs += [
                (a, b),
                (PositiveProduct.of(a.term.args[0]), PositiveProduct.of(b.term.args[0])),
            ]
        elif same_base and not algebra.ratio(a.term.args[1] - b.term.args[1]).is_constant:
            pairs += [(a, b), (PositiveProduct.of(a.term.args[0]), PositiveProduct.of(ONE))]
    return pairs


def _gaps(algebra: Algebra, pair: ProductPair) -> list[Factor]:
    """What a comparison is about, whatever known factors both of its sides carry."""
    a, b = pair
    factors = (
        f for gap in (a.term - b.term, a.log - b.log) for f, _ in algebra.product(gap).factors
    )
    return [factor for factor in factors if algebra.factor_sign(factor) not in (NEGATIVE, POSITIVE)]


def _quantity(algebra: Algebra, term: Term) -> PositiveProduct:
    return PositiveProduct.of(positive_form(algebra, term))


def _has_exponential(algebra: Algebra, term: Term) -> bool:
    factors = algebra.product(term).factors
    return any(algebra.atoms[a].op in EXPONENTIALS for factor, _ in factors for a in factor.atoms)


def _sign(value: fmpq) -> int:
    return 0 if abs(value) < _TOLERANCE else 1 if value > 0 else -1


class _Valuation:
    """Terms' values in a model. A logarithm that z3 was not asked about gets its true value."""

    def __init__(self, algebra: Algebra, model: dict[int, fmpq]) -> None:
        self.algebra = algebra
        self.atoms = dict(model)
        self.values: dict[Term, fmpq] = {}

    def of(self, term: Term) -> fmpq:
        if term not in self.values:
            ratio = self.algebra.ratio(term)
            top, bottom = (self._polynomial(sparse(p)) for p in (ratio.top, ratio.bottom))
            self.values[term] = top / bottom
        return self.values[term]

    def _polynomial(self, terms: Sparse) -> fmpq:
        value = fmpq(0)
        for monomial, coefficient in terms:
            for atom, exponent in monomial:
                coefficient = coefficient * self._atom(atom) ** exponent
            value += coefficient
        return value

    def _atom(self, atom: int) -> fmpq:
        if atom not in self.atoms:
            self.atoms[atom] = fmpq(1)
            term = self.algebra.atoms[atom]
            if term.op is Op.LOG and (inside := self.of(term.args[0])) > 0:
                self.atoms[atom] = rational(arb(inside).log())
        return self.atoms[atom]
