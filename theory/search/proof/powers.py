"""Exact relations among the exps, logs, roots and powers that occur, found by linear algebra."""

from dataclasses import dataclass
from functools import reduce

from flint import fmpq, fmpq_mat, fmpq_mpoly, fmpz

from numerics.terms.tree import ONE, Op, Term, call, eq, number, product, subterms, total
from theory.kernel.algebra import Algebra
from theory.kernel.polynomials import POSITIVE, Sparse, sparse
from theory.kernel.rules.functions import congruence
from theory.kernel.rules.logarithms import equal_logs, logarithm, split_log
from theory.search.proof.branch import GLANCE, Branch, at
from theory.search.proof.forms import (
    EXPONENTIALS,
    exponential_form,
    positive_form,
    power_product,
)

_EULER = call(Op.EXP, 1)
_LARGEST_EXPONENT = 12


@dataclass(frozen=True)
class PositiveProduct:
    """A positive product, and its logarithm taken apart."""

    term: Term
    log: Term

    @staticmethod
    def of(term: Term) -> "PositiveProduct":
        return PositiveProduct(term, logarithm(term)[0])


def exponentials(branch: Branch) -> list[PositiveProduct]:
    algebra = branch.algebra
    found: dict[tuple[str, ...], PositiveProduct] = {}
    for term in branch.having(*EXPONENTIALS):
        if term.op is Op.INTEGER_POW and term.args[1].op is Op.NUMBER:
            if algebra.ratio(term).lone_atom is None or term.args[1].value < 2:
                continue
        if (form := exponential_form(algebra, term)) is not None:
            quantity = PositiveProduct.of(form)
            found.setdefault(fingerprint(algebra, quantity), quantity)
    return list(found.values())


def fingerprint(algebra: Algebra, quantity: PositiveProduct) -> tuple[str, ...]:
    ratios = map(algebra.ratio, (quantity.term, quantity.log))
    return tuple(ratio.text for ratio in ratios)


def bases(branch: Branch, quantities: list[PositiveProduct]) -> list[PositiveProduct]:
    """The positive factors whose logarithms occur, in the quantities or in the branch."""
    algebra = branch.algebra
    logs = [t for t in subterms(*(q.log for q in quantities)) if t.op is Op.LOG]
    found: dict[tuple[str, ...], PositiveProduct] = {}
    for log in branch.having(Op.LOG) + logs:
        if algebra.sign(log.args[0]) == POSITIVE:
            for condition in logarithm(positive_form(algebra, log.args[0]))[1]:
                base = PositiveProduct.of(condition.args[0])
                found.setdefault(fingerprint(algebra, base), base)
    return list(found.values())


def _common_multiple(a: fmpq_mpoly, b: fmpq_mpoly) -> fmpq_mpoly:
    return a if b.is_one() or a == b else a * b / a.gcd(b)


def dependencies(algebra: Algebra, terms: list[Term]) -> dict[int, dict[int, fmpq]]:
    """Each term that is a rational combination of earlier ones, with that combination."""
    ratios = [algebra.ratio(term) for term in terms]
    common = reduce(_common_multiple, (ratio.bottom for ratio in ratios))
    tops = (r.top if r.bottom == common else r.top * (common / r.bottom) for r in ratios)
    columns = [sparse(top) for top in tops]
    monomials = dict.fromkeys([monomial for column in columns for monomial, _ in column])
    rows = {monomial: i for i, monomial in enumerate(monomials)}
    matrix = fmpq_mat(len(rows), len(terms))
    for j, column in enumerate(columns):
        for monomial, coefficient in column:
            matrix[rows[monomial], j] = coefficient
    reduced, rank = matrix.rref()
    pivots = [next(j for j in range(i, len(terms)) if reduced[i, j]) for i in range(rank)]
    return {
        j: {pivot: reduced[i, j] for i, pivot in enumerate(pivots) if reduced[i, j]}
        for j in range(len(terms))
        if j not in pivots
    }


def whole_exponents(combination: dict[int, fmpq]) -> dict[int, int] | None:
    scale = reduce(fmpz.lcm, (c.q for c in combination.values()), fmpz(1))
    exponents = {i: int((c * scale).p) for i, c in combination.items()}
    return None if any(abs(n) > _LARGEST_EXPONENT for n in exponents.values()) else exponents


def relate(branch: Branch) -> None:
    """State the relations, each as a definition where it can be one, until none is new."""
    for _ in range(4):
        if not branch.first_time(("relate", len(branch.terms), branch.context.algebra.changes)):
            return
        before = len(branch.steps)
        _square_roots_in_arguments(branch)
        _split_logs(branch)
        _merge_exponentials(branch)
        if len(branch.steps) == before:
            return


def _split_logs(branch: Branch) -> None:
    for log in branch.having(Op.LOG):
        if branch.algebra.sign(log.args[0]) == POSITIVE:
            form = PositiveProduct.of(positive_form(branch.algebra, log.args[0]))
            if not branch.truth(eq(log, form.log)):
                branch.apply(at(split_log, form.term))
                branch.prepare(form.log)


def _merge_exponentials(branch: Branch) -> None:
    powers = exponentials(branch)
    if not powers:
        return
    plain = [PositiveProduct.of(_EULER), *bases(branch, powers)]
    quantities = plain + powers
    for j, combination in dependencies(branch.algebra, [q.log for q in quantities]).items():
        exponents = whole_exponents({**{i: -c for i, c in combination.items()}, j: fmpq(1)})
        if j < len(plain) or exponents is None:
            continue
        definable = [i for i, n in exponents.items() if abs(n) == 1 and i >= len(plain)]
        # A definition with nothing below the line keeps polynomials small.
        alone = [i for i in definable if sum(n * exponents[i] > 0 for n in exponents.values()) == 1]
        lead = max(alone or definable, default=j)
        direction = -1 if exponents[lead] > 0 else 1
        left = power_product([(quantities[lead].term, abs(exponents.pop(lead)))])
        right = power_product([(quantities[i].term, n * direction) for i, n in exponents.items()])
        if not branch.truth(eq(left, right)):
            if 0 in exponents:
                branch.prepare(_EULER)
            branch.apply(at(equal_logs, left, right))


def _square_roots_in_arguments(branch: Branch) -> None:
    """Rewrite f(sqrt(u)**2) to f(u), which normal forms do not see."""
    if not branch.having(Op.SQRT):
        return
    for term in branch.having(Op.LOG, *EXPONENTIALS):
        args = [_without_squared_roots(branch, arg) for arg in term.args]
        rewritten = term.with_args(args)
        if rewritten is not term and branch.first_time(("roots", term)):
            if branch.establish(at(congruence, term, rewritten), GLANCE):
                branch.prepare(rewritten)


def _without_squared_roots(branch: Branch, term: Term) -> Term:
    algebra = branch.algebra
    ratio = algebra.ratio(term)
    top, bottom = sparse(ratio.top), sparse(ratio.bottom)
    roots = {atom for atom in ratio.atoms if algebra.atoms[atom].op is Op.SQRT}
    if not any(atom in roots and n > 1 for monomial, _ in top + bottom for atom, n in monomial):
        return term

    def power(atom: int, n: int) -> Term:
        base = algebra.atoms[atom]
        return base.args[0] ** (n // 2) * (base if n % 2 else ONE) if atom in roots else base**n

    def rebuilt(terms: Sparse) -> Term:
        return total(product([number(c), *(power(*pair) for pair in m)]) for m, c in terms)

    return rebuilt(top) / rebuilt(bottom)
