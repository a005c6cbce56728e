"""Equal forms of a term whose limit is indeterminate as it stands."""

from collections.abc import Iterator
from functools import reduce

from flint import fmpz

from numerics.terms.tree import (
    ONE,
    POWERS,
    Op,
    Term,
    call,
    flatten,
    number,
    product,
    substitute,
    subterms,
    total,
)
from theory.kernel.algebra import Algebra
from theory.kernel.polynomials import NEGATIVE, POSITIVE, sparse
from theory.kernel.rules.logarithms import logarithm
from theory.search.proof.forms import (
    EXPONENTIALS,
    constant_of,
    monomial_term,
    positive_form,
    power_product,
    simplified,
)

Factors = list[tuple[Term, int]]

_MOST_FACTORS = 8


def factors_of(term: Term, exponent: int = 1) -> Factors:
    if term.op is Op.MUL:
        return [pair for arg in term.args for pair in factors_of(arg, exponent)]
    if term.op is Op.DIV:
        return factors_of(term.args[0], exponent) + factors_of(term.args[1], -exponent)
    if term.op is Op.NEG:
        return [(number(-1), 1), *factors_of(term.args[0], exponent)]
    return [] if term == ONE else [(term, exponent)]


def is_wave(term: Term) -> bool:
    is_sign = term.op is Op.INTEGER_POW and term.args[0] in (-ONE, number(-1))
    return is_sign or term.op in (Op.SIN, Op.COS)


def weight(term: Term, x: Term) -> int:
    """How involved a term is in x."""
    if x not in term.names:
        return 0
    is_function = term.op not in (Op.ADD, Op.NEG, Op.MUL, Op.DIV, Op.INTEGER_POW)
    return is_function + sum(weight(arg, x) for arg in term.args)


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
    atom_of_x, degree, scaled = algebra.ratio(x).lone_atom, 0, []
    for factor, exponent in factors_of(body):
        ratio = algebra.ratio(factor)
        if any(x in algebra.atoms[atom].names for atom in ratio.atoms - {atom_of_x}):
            return
        for terms, n in ((sparse(ratio.top), exponent), (sparse(ratio.bottom), -exponent)):
            powers = [sum(e for atom, e in monomial if atom == atom_of_x) for monomial, _ in terms]
            fixed = (
                monomial_term(algebra, tuple(p for p in m if p[0] != atom_of_x), c)
                for m, c in terms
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


def _multiple_of_log(term: Term) -> tuple[Term, Term] | None:
    """The c and the u of c log(u)."""
    factors = factors_of(term)
    logs = [pair for pair in factors if pair[0].op is Op.LOG and pair[1] == 1]
    if not logs:
        return None
    factors.remove(log := max(logs, key=lambda pair: len(pair[0].names)))
    return power_product(factors), log[0].args[0]


def without_cancellation(algebra: Algebra, body: Term) -> Iterator[Term]:
    """A difference of logarithms as one logarithm, and of roots by its conjugate."""
    summands = list(flatten(Op.ADD, body))
    logs = {s: multiple for s in summands if (multiple := _multiple_of_log(s)) is not None}
    scale = next(iter(logs.values()))[0] if logs else ONE
    shares = {s: constant_of(algebra, c / scale) for s, (c, _) in logs.items()}
    alike = {s: share for s, share in shares.items() if share is not None}
    if len(alike) > 1:
        unit = reduce(fmpz.lcm, (share.q for share in alike.values()))
        joined = call(
            Op.LOG, power_product([(logs[s][1], int(q * unit)) for s, q in alike.items()])
        )
        weight = simplified(algebra, scale / unit)
        yield total([product([weight, joined]), *(s for s in summands if s not in alike)])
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


def successive_ratio(algebra: Algebra, term: Term, n: Term) -> Term:
    """term(n + 1)/term(n), with its powers and factorials cancelled."""
    op, args = term.op, term.args

    def step(part: Term) -> Term:
        return simplified(algebra, substitute(part, {n: n + 1}) - part)

    def of(part: Term) -> Term:
        return successive_ratio(algebra, part, n)

    if n not in term.names:
        return ONE
    if op in (Op.MUL, Op.NEG):
        return product(map(of, args))
    if op is Op.DIV:
        return of(args[0]) / of(args[1])
    if op is Op.EXP:
        return call(Op.EXP, step(args[0]))
    if op in POWERS and n not in args[0].names:
        return args[0] ** step(args[1])
    if op in POWERS and n not in args[1].names:
        return of(args[0]) ** args[1]
    if op is Op.BINOMIAL:
        whole, *parts = (call(Op.FACTORIAL, u) for u in (*args, args[0] - args[1]))
        return of(whole / product(parts))
    if op is Op.FACTORIAL and (gap := constant_of(algebra, step(args[0]))) is not None:
        rising = product(args[0] + i for i in range(1, min(int(gap), _MOST_FACTORS) + 1))
        return rising / product(args[0] - i for i in range(min(-int(gap), _MOST_FACTORS)))
    return substitute(term, {n: n + 1}) / term
