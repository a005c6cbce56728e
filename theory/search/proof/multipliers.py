"""Multipliers that combine the known facts into 0 < 0. z3 finds them; the kernel checks them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, combinations_with_replacement

import z3
from flint import fmpq, fmpq_mpoly

from numerics.terms.tree import ONE, TRUE, Op, Term, call, number
from theory.kernel import oracle
from theory.kernel.algebra import Algebra
from theory.kernel.context import Comparison, Context
from theory.kernel.evidence import Instance
from theory.kernel.polynomials import (
    NEGATIVE,
    NULL,
    POSITIVE,
    RING,
    Sparse,
    SparseMonomial,
    printed,
    sparse,
)
from theory.kernel.rules.multipliers import combination, surplus
from theory.kernel.smtlib import literal
from theory.kernel.z3_engines import state, steps_so_far
from theory.search.proof.branch import at
from theory.search.proof.forms import (
    downwards,
    monomial_term,
    polynomial_term,
    simplified,
    unsigned_part,
)

RELATION_OF = {
    POSITIVE: Op.GT,
    POSITIVE | NULL: Op.GE,
    NULL: Op.EQ,
    NEGATIVE | NULL: Op.LE,
    NEGATIVE: Op.LT,
    NEGATIVE | POSITIVE: Op.NE,
}
_MOST_COLUMNS = 250
_LONGEST_FACTOR = 24  # terms
_WORK = 100_000


@dataclass(frozen=True)
class Column:
    """`polynomial` is the multiplier times the facts' surpluses, and so is not negative."""

    polynomial: fmpq_mpoly
    multiplier: Term
    facts: Term
    op: Op  # GT, GE or EQ

    @cached_property
    def terms(self) -> Sparse:
        return sparse(self.polynomial)

    def __mul__(self, other: "Column") -> "Column":
        ops = {self.op, other.op}
        op = Op.EQ if Op.EQ in ops else Op.GE if Op.GE in ops else Op.GT
        facts = call(Op.AND, self.facts, other.facts)
        return Column(
            self.polynomial * other.polynomial, self.multiplier * other.multiplier, facts, op
        )


def formula_of(comparison: Comparison) -> Term:
    return call(RELATION_OF[comparison.signs], *comparison.sides)


def known_columns(context: Context) -> list[Column]:
    algebra = context.algebra
    relations = [formula_of(c) for c in context.comparisons.values() if c.signs in RELATION_OF]
    for factor, signs in list(algebra.signs.items()):
        if signs in RELATION_OF:
            relation = call(RELATION_OF[signs], polynomial_term(algebra, factor.terms), 0)
            if context.truth(relation) is True:
                relations.append(relation)
    columns = {}
    for relation in (r for r in relations if r.op is not Op.NE):
        gap = surplus(relation)
        factors = algebra.product(gap).factors
        core = polynomial_term(algebra, factors[0][0].terms) if len(factors) == 1 else None
        core = unsigned_part(algebra, gap) if core is None else gap if factors[0][1] == 1 else ONE
        if (algebra.sign(gap) == NULL and not factors) or algebra.ratio(core).is_constant:
            continue
        multiplier = ONE if core is gap else _quotient(algebra, gap)
        if multiplier is not None:
            op = downwards(relation)
            polynomial = algebra.ratio(multiplier * gap).top
            columns[printed(polynomial), op] = Column(polynomial, multiplier, relation, op)
    return list(columns.values())


def _quotient(algebra: Algebra, gap: Term) -> Term | None:
    """A positive multiplier that clears the gap's denominator and its factors of known sign."""
    parts = []
    for factor, exponent in algebra.product(gap).factors:
        term, sign = polynomial_term(algebra, factor.terms), algebra.factor_sign(factor)
        if sign in (NEGATIVE, POSITIVE):
            parts.append((term if sign == POSITIVE else -term) ** -exponent)
        elif exponent < 0:
            parts.append(term ** (exponent % 2 - exponent))
    multiplier = simplified(algebra, call(Op.MUL, ONE, *parts))
    return multiplier if algebra.ratio(multiplier * gap).bottom.is_one() else None


def _of_term(algebra: Algebra, term: Term) -> Iterator[Column]:
    """A term whose sign the kernel sees by itself."""
    sign, ratio = algebra.sign(term), algebra.ratio(term)
    if (
        ratio.bottom.is_one()
        and not ratio.is_constant
        and sign & (NEGATIVE | POSITIVE) != NEGATIVE | POSITIVE
    ):
        way = -1 if sign & NEGATIVE else 1
        yield Column(ratio.top * way, term * way, TRUE, Op.GE if sign & NULL else Op.GT)


def _monomials(columns: Iterable[Column]) -> list[SparseMonomial]:
    return list(dict.fromkeys(m for column in columns for m, _ in column.terms))


def with_signs(algebra: Algebra, columns: list[Column]) -> list[Column]:
    terms = (monomial_term(algebra, m, fmpq(1)) for m in _monomials(columns))
    return columns + [column for term in terms for column in _of_term(algebra, term)]


def _completed_squares(polynomial: fmpq_mpoly) -> Iterator[fmpq_mpoly]:
    """Guesses at squares that add up to the polynomial, one leading term at a time."""
    for _ in range(6):
        if len(polynomial) > _LONGEST_FACTOR:
            return
        terms = sparse(polynomial)
        square = next(
            ((m, c) for m, c in terms if m and c > 0 and all(e % 2 == 0 for _, e in m)), None
        )
        if square is None:
            return
        root = RING.constant(1)
        for atom, exponent in square[0]:
            root *= RING.gen(atom) ** (exponent // 2)
        base = (divmod(polynomial, root)[0] / square[1] + root) / 2
        yield base
        polynomial -= square[1] * base**2


def with_products(algebra: Algebra, columns: list[Column]) -> list[Column]:
    monomials = _monomials(columns)
    degree = max((sum(e for _, e in m) for m in monomials), default=0)
    atoms = list(dict.fromkeys(atom for m in monomials for atom, _ in m))
    bases = [b for c in columns for way in (1, -1) for b in _completed_squares(c.polynomial * way)]
    gens = [RING.gen(atom) for atom in atoms]
    bases += [a + way * b for a, b in combinations([*gens, RING.constant(1)], 2) for way in (1, -1)]
    extra = [c for b in bases for c in _of_term(algebra, polynomial_term(algebra, sparse(b)) ** 2)]
    for equation in (column for column in columns if column.op is Op.EQ):
        extra += [equation * Column(RING.gen(a), algebra.atoms[a], TRUE, Op.GE) for a in atoms]
    short = [column for column in columns if len(column.polynomial) <= _LONGEST_FACTOR]
    products = (a * b for a, b in combinations_with_replacement(short, 2))
    extra += [p for p in products if p.polynomial.total_degree() <= max(degree, 2)]
    return with_signs(algebra, (columns + extra)[:_MOST_COLUMNS])


def _solved(declared: int, assertions: list[str]) -> list[fmpq] | None:
    solver = z3.SolverFor("QF_LRA", state(oracle.session_number()))
    solver.set(rlimit=_WORK)
    declarations = (f"(declare-const x{i} Real)" for i in range(declared))
    problem = "".join([*declarations, *(f"(assert {text})" for text in assertions)])
    solver.from_string(problem)
    before, outcome = steps_so_far(solver), solver.check()
    oracle.count_question(problem, steps_so_far(solver) - before)
    if outcome != z3.sat:
        return None
    model = solver.model()
    values = {unknown.name(): fmpq(model[unknown].as_string()) for unknown in model.decls()}
    return [values.get(f"x{i}", fmpq(0)) for i in range(declared)]


def _sum(weights: Iterable[tuple[int, fmpq]]) -> str:
    return f"(+ 0.0 0.0 {' '.join(f'(* {literal(c)} x{i})' for i, c in weights)})"


def linear_model(columns: list[Column]) -> dict[SparseMonomial, fmpq] | None:
    """Values for the monomials, as if they were unrelated, that meet the facts."""
    index = {m: i for i, m in enumerate(dict.fromkeys([(), *_monomials(columns)]))}
    signs = {Op.GT: ">", Op.GE: ">=", Op.EQ: "="}
    rows = [f"({signs[c.op]} {_sum((index[m], k) for m, k in c.terms)} 0.0)" for c in columns]
    values = _solved(len(index), ["(= x0 1.0)", *rows])
    return None if values is None else dict(zip(index, values, strict=True))


def refuting(columns: list[Column]) -> Instance | None:
    """A combination that is zero although it must be positive."""
    columns = [Column(RING.constant(1), ONE, TRUE, Op.GT), *columns]
    rows: dict[SparseMonomial, list[tuple[int, fmpq]]] = {}
    for i, column in enumerate(columns):
        for monomial, coefficient in column.terms:
            rows.setdefault(monomial, []).append((i, coefficient))
    assertions = [f"(= {_sum(row)} 0.0)" for row in rows.values()]
    assertions += [f"(>= x{i} 0.0)" for i, column in enumerate(columns) if column.op is not Op.EQ]
    strict = ((i, fmpq(1)) for i, column in enumerate(columns) if column.op is Op.GT)
    if (weights := _solved(len(columns), [*assertions, f"(= {_sum(strict)} 1.0)"])) is None:
        return None
    used = ((number(w) * c.multiplier, c.facts) for w, c in zip(weights, columns, strict=True) if w)
    return at(combination, *(part for pair in used for part in pair))
