"""From the kernel's normal forms back to terms."""

from collections.abc import Iterator, Mapping, Sequence

from flint import fmpq, fmpz

from numerics.terms.operators import MIRRORED
from numerics.terms.tree import (
    ONE,
    POWERS,
    ZERO,
    Op,
    Term,
    flatten,
    number,
    product,
    subterms,
    total,
)
from theory.kernel.algebra import Algebra
from theory.kernel.polynomials import NEGATIVE, POSITIVE, Factor, Sparse, SparseMonomial

_ALGEBRAIC = {Op.NAME, Op.NUMBER, Op.ADD, Op.NEG, Op.MUL, Op.DIV, Op.SQRT, Op.ABS, *POWERS}
EXPONENTIALS = (Op.EXP, Op.SQRT, *sorted(POWERS))


def is_algebraic(term: Term) -> bool:
    parts = subterms(term)
    return all(t.op in _ALGEBRAIC and not (t.op in POWERS and t.args[1].names) for t in parts)


def summands(term: Term) -> Iterator[Term]:
    for part in flatten(Op.ADD, term):
        if part.op is Op.NEG:
            yield from (t.args[0] if t.op is Op.NEG else -t for t in summands(part.args[0]))
        else:
            yield part


def small_and_big(order: Term) -> tuple[Term, Term]:
    left, right = order.args
    return (left, right) if order.op in (Op.LT, Op.LE) else (right, left)


def downwards(relation: Term) -> Op:
    """Its operator, once the bigger side is put first."""
    return MIRRORED[relation.op] if relation.op in (Op.LT, Op.LE) else relation.op


def swapped(term: Term, old: Term, new: Term) -> Term:
    return all_swapped(term, {old: new})


def all_swapped(term: Term, new: Mapping[Term, Term]) -> Term:
    return new[term] if term in new else term.with_args(all_swapped(arg, new) for arg in term.args)


def power_product(factors: list[tuple[Term, int]]) -> Term:
    def side(direction: int) -> Term:
        powers = ((term, exponent * direction) for term, exponent in factors)
        return product(term if n == 1 else term**n for term, n in powers if n > 0)

    above, below = side(1), side(-1)
    return above if below == ONE else above / below


def monomial_term(algebra: Algebra, monomial: SparseMonomial, coefficient: fmpq) -> Term:
    return polynomial_term(algebra, ((monomial, coefficient),))


def polynomial_term(algebra: Algebra, terms: Sparse) -> Term:
    return sparse_term(algebra.atoms, terms)


def gains_and_losses(terms: Sparse) -> tuple[Sparse, Sparse]:
    """Two polynomials with positive coefficients, whose difference this is."""
    return tuple((m, c) for m, c in terms if c > 0), tuple((m, -c) for m, c in terms if c < 0)


def sparse_term(atoms: Sequence[Term], terms: Sparse) -> Term:
    return total(
        product(
            [number(coefficient), *[atoms[i] if n == 1 else atoms[i] ** n for i, n in monomial]]
        )
        for monomial, coefficient in terms
    )


def simplified(algebra: Algebra, term: Term) -> Term:
    """Cancelled and factored."""
    form = algebra.product(term)
    factors = [(polynomial_term(algebra, f.terms), exponent) for f, exponent in form.factors]
    return power_product([(number(form.constant), 1), *factors]) if form.constant else ZERO


def unsigned_part(algebra: Algebra, term: Term) -> Term:
    """A term with the same sign: the factors whose sign is not yet known."""
    form = algebra.product(term)
    flips = form.constant < 0
    kept = []
    for factor, exponent in form.factors:
        sign = algebra.factor_sign(factor)
        if sign in (NEGATIVE, POSITIVE):
            flips ^= sign == NEGATIVE and exponent % 2 == 1
        else:
            kept.append((polynomial_term(algebra, factor.terms), 2 - exponent % 2))
    rest = power_product(kept) if form.constant else ZERO
    return -rest if flips else rest


def positive_form(algebra: Algebra, term: Term) -> Term:
    """A positive term as a product that the kernel's `logarithm` takes wholly apart."""
    form = algebra.product(term)
    factors = [(number(p), e) for p, e in _primes(abs(form.constant.p))]
    factors += [(number(p), -e) for p, e in _primes(form.constant.q)]
    flips, unsigned = form.constant < 0, []
    for factor, exponent in form.factors:
        sign = algebra.factor_sign(factor)
        if sign in (NEGATIVE, POSITIVE):
            flips ^= sign == NEGATIVE and exponent % 2 == 1
            factors.append((_oriented(algebra, factor, sign), exponent))
        else:
            unsigned.append((polynomial_term(algebra, factor.terms), exponent))
    if unsigned:
        rest = power_product(unsigned)
        factors.append((-rest if flips else rest + ZERO, 1))  # adding zero keeps it in one piece
    return power_product(factors)


def exponential_form(algebra: Algebra, term: Term) -> Term | None:
    """An exp, root or power with its base in positive form, if the base is positive."""
    if term.op is Op.EXP:
        return term
    if algebra.sign(term.args[0]) != POSITIVE:
        return None
    return term.with_args([positive_form(algebra, term.args[0]), *term.args[1:]])


def _oriented(algebra: Algebra, factor: Factor, sign: int) -> Term:
    term = polynomial_term(algebra, factor.terms)
    if sign == NEGATIVE:
        return -term
    if term.op in EXPONENTIALS:
        form = exponential_form(algebra, term)
        return term + ZERO if form is None else form
    return term + ZERO if term.op is Op.DIV else term


def _primes(n: fmpz) -> list[tuple[fmpz, int]]:
    return [(p, int(e)) for p, e in n.factor_smooth(20)]


def constant_of(algebra: Algebra, term: Term) -> fmpq | None:
    ratio = algebra.ratio(term)
    return ratio.top.leading_coefficient() if ratio.is_constant else None
