"""Equal forms of a term whose limit is indeterminate as it stands."""

from collections.abc import Iterator

from numerics.terms.tree import (
    ONE,
    POWERS,
    Op,
    Term,
    call,
    flatten,
    number,
    product,
    subterms,
    total,
)
from theory.kernel.algebra import Algebra
from theory.kernel.polynomials import NEGATIVE, POSITIVE, sparse
from theory.kernel.rules.logarithms import logarithm
from theory.search.proof.forms import EXPONENTIALS, monomial_term, positive_form, power_product

Factors = list[tuple[Term, int]]


def factors_of(term: Term, exponent: int = 1) -> Factors:
    if term.op is Op.MUL:
        return [pair for arg in term.args for pair in factors_of(arg, exponent)]
    if term.op is Op.DIV:
        return factors_of(term.args[0], exponent) + factors_of(term.args[1], -exponent)
    if term.op is Op.NEG:
        return [(number(-1), 1), *factors_of(term.args[0], exponent)]
    return [] if term == ONE else [(term, exponent)]


def weight(term: Term, x: Term) -> int:
    """How involved a term is in x."""
    if x not in term.names:
        return 0
    own = term.op not in (Op.ADD, Op.NEG, Op.MUL, Op.DIV, Op.INTEGER_POW)
    return own + sum(weight(arg, x) for arg in term.args)


def power_as_exponential(power: Term) -> Term:
    base, exponent = power.args
    if exponent.op is Op.NEG and exponent.args[0].op is Op.NUMBER:
        return 1 / base ** exponent.args[0]
    return call(Op.EXP, exponent * call(Op.LOG, base))


def has_symbolic_power(term: Term, x: Term) -> bool:
    moving = (t for t in subterms(term) if x in t.names and t.op in (Op.EXP, *POWERS))
    return any(t.args[-1].op is not Op.NUMBER for t in moving)


def product_as_exponential(algebra: Algebra, body: Term, x: Term) -> Iterator[Term]:
    """exp(log(body)), with like terms in x collected."""
    sign = algebra.sign(body)
    if sign not in (NEGATIVE, POSITIVE):
        return
    log = algebra.ratio(logarithm(positive_form(algebra, body if sign == POSITIVE else -body))[0])
    bottom = total(monomial_term(algebra, *term) for term in sparse(log.bottom))
    groups: dict[Term, list[Term]] = {}
    for monomial, coefficient in sparse(log.top):
        moving = tuple(p for p in monomial if x in algebra.atoms[p[0]].names)
        fixed = tuple(p for p in monomial if p not in moving)
        key = power_product([(algebra.atoms[atom], n) for atom, n in moving])
        groups.setdefault(key, []).append(monomial_term(algebra, fixed, coefficient))
    exponent = total(product([total(weights), key]) for key, weights in groups.items())
    exponential = call(Op.EXP, exponent if bottom == ONE else exponent / bottom)
    yield exponential if sign == POSITIVE else -exponential


def in_reciprocals(algebra: Algebra, body: Term, x: Term) -> Iterator[Term]:
    """Polynomials in x and their quotients, as a power of x times polynomials in 1/x."""
    own, degree, scaled = algebra.ratio(x).lone_atom, 0, []
    for factor, exponent in factors_of(body):
        ratio = algebra.ratio(factor)
        if any(x in algebra.atoms[atom].names for atom in ratio.atoms - {own}):
            return
        for terms, n in ((sparse(ratio.top), exponent), (sparse(ratio.bottom), -exponent)):
            powers = [sum(e for atom, e in monomial if atom == own) for monomial, _ in terms]
            fixed = (
                monomial_term(algebra, tuple(p for p in m if p[0] != own), c) for m, c in terms
            )
            highest, pairs = max(powers, default=0), zip(fixed, powers, strict=True)
            scaled.append((total(power_product([(c, 1), (x, e - highest)]) for c, e in pairs), n))
            degree += n * highest
    yield product([power_product([(x, degree)]), power_product(scaled)])


def _square(term: Term) -> Term:
    pairs = factors_of(term)
    return power_product([(f.args[0], n) if f.op is Op.SQRT else (f, 2 * n) for f, n in pairs])


def under_one_root(algebra: Algebra, body: Term) -> Iterator[Term]:
    sign = algebra.sign(body)
    if sign in (NEGATIVE, POSITIVE) and any(f.op is Op.SQRT for f, _ in factors_of(body)):
        root = call(Op.SQRT, _square(body))
        yield root if sign == POSITIVE else -root


def distributed(factors: Factors) -> Iterator[Term]:
    """A product with a sum of exponentials or roots in it, multiplied out."""
    for i, (factor, exponent) in enumerate(factors):
        summands = list(flatten(Op.ADD, factor))
        inside = (f for summand in summands for f, _ in factors_of(summand))
        if len(summands) > 1 and any(
            f.op in EXPONENTIALS and f.op is not Op.INTEGER_POW for f in inside
        ):
            others = [(f, n * exponent) for f, n in factors[:i] + factors[i + 1 :]]
            spread = total(power_product([(summand, 1), *others]) for summand in summands)
            yield spread if exponent > 0 else 1 / spread
            return


def without_cancellation(body: Term) -> Iterator[Term]:
    """A difference of logarithms as one logarithm, and of roots by its conjugate."""
    summands = list(flatten(Op.ADD, body))
    signed = [(s.args[0], -1) if s.op is Op.NEG else (s, 1) for s in summands]
    logs = [(s.args[0], n) for s, n in signed if s.op is Op.LOG]
    if len(logs) > 1:
        rest = (s for s, (bare, _) in zip(summands, signed, strict=True) if bare.op is not Op.LOG)
        yield total([call(Op.LOG, power_product(logs)), *rest])
    if len(summands) == 2 and any(f.op is Op.SQRT for s in summands for f, _ in factors_of(s)):
        a, b = summands
        yield (_square(a) - _square(b)) / (a - b)


def quotients(body: Term) -> Iterator[Term]:
    """Ways to write a product as f/g for l'Hôpital's rule, which a logarithm suits best on top."""
    factors = factors_of(body)
    if body.op is Op.DIV:
        yield body
    elif any(n < 0 for _, n in factors):
        yield power_product(factors)
    for i, (factor, exponent) in enumerate(factors):
        if exponent > 0 and len(factors) > 1 and all(t.op is not Op.LOG for t in subterms(factor)):
            yield power_product(factors[:i] + factors[i + 1 :]) / (1 / factor)
