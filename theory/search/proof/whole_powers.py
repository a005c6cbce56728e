"""Whole powers of a base that may not be positive, as products of the simplest such powers."""

from numerics.terms.tree import ONE, Op, Sort, Term, eq, ge, ne, number, product, total
from theory.kernel.polynomials import NEGATIVE, NULL, POSITIVE, sparse
from theory.kernel.rules import axiom
from theory.kernel.rules.counting import (
    power_of_power,
    power_of_product,
    power_of_sum,
    whole_power,
)
from theory.search.proof.arithmetic import glance
from theory.search.proof.branch import Branch, at
from theory.search.proof.forms import constant_of, monomial_term, polynomial_term, power_product

_MOST_STEPS = 6


def split(branch: Branch, power: Term) -> bool:
    """Whether it is now known in terms of others. Positive bases are left to `powers`."""
    (base, exponent), algebra = power.args, branch.algebra
    if algebra.sign(base) in (POSITIVE, NULL) or exponent.sort is not Sort.INTEGER:
        return False
    if algebra.ratio(exponent).is_constant:
        return False
    if algebra.ratio(power).lone_atom is None:
        return True
    return _by_factors(branch, base, exponent) or _by_summands(branch, base, exponent)


def _by_factors(branch: Branch, base: Term, exponent: Term) -> bool:
    algebra = branch.algebra
    form = algebra.product(base)
    scale, factors = form.constant, []
    for factor, count in form.factors:
        term, sign = polynomial_term(algebra, factor.terms), algebra.factor_sign(factor)
        if not sign & POSITIVE or (sign & NEGATIVE and factor.terms[-1][1] < 0):
            term, scale = -term, scale * (-1) ** (count % 2)
        factors.append((term, count))
    if scale != 1 and (factors or scale != -1):
        first = -ONE if scale < 0 else number(scale)
        rest = power_product([(number(-scale if scale < 0 else 1), 1), *factors])
    elif len(factors) > 1:
        first, rest = (product(t**n for t, n in part) for part in (factors[:1], factors[1:]))
    elif factors and factors[0][1] != 1:
        term, count = factors[0]
        if not (glance(branch, ne(term, 0)) or (count > 0 and glance(branch, ge(exponent, 0)))):
            return False
        branch.apply(at(power_of_power, term, number(count), exponent))
        branch.prepare(whole_power(term, count * exponent))
        return True
    else:
        return False
    branch.apply(at(power_of_product, first, rest, exponent))
    branch.prepare(whole_power(first, exponent), whole_power(rest, exponent))
    return True


def _by_summands(branch: Branch, base: Term, exponent: Term) -> bool:
    algebra = branch.algebra
    terms, may_vanish = sparse(algebra.ratio(exponent).top), algebra.sign(base) & NULL
    parts = [monomial_term(algebra, *term) for term in terms]
    if any(part.sort is not Sort.INTEGER for part in parts):
        return False
    if len(parts) > 1:
        rest, last = total(parts[:-1]), parts[-1]
        if not may_vanish or (glance(branch, ge(last, 0)) and glance(branch, ge(rest, 0))):
            branch.apply(at(power_of_sum, base, rest, last))
            branch.prepare(whole_power(base, rest), whole_power(base, last))
            return True
    elif (count := terms[0][1]) != 1:
        unit = monomial_term(algebra, terms[0][0], count / count)
        if constant_of(algebra, base) == -1:
            branch.apply(at(power_of_power, base, number(count), unit))
            return _then_prepare(branch, whole_power(base ** number(count), unit))
        if not may_vanish or whole_power(base, unit) in branch.terms:
            if count < 0:
                branch.apply(at(power_of_sum, base, unit, -unit))
                glance(branch, ne(whole_power(base, unit), 0))
            branch.apply(instance := at(power_of_power, base, unit, number(count)))
            if all(map(branch.truth, axiom(instance).conditions)):
                return _then_prepare(branch, whole_power(base, unit))
    elif constant_of(algebra, base) == -1:
        branch.prepare(whole_power(base, exponent * 2))
        branch.apply(at(power_of_power, base, exponent, number(2)))
    return bool(may_vanish) and _by_neighbours(branch, base, exponent)


def _then_prepare(branch: Branch, term: Term) -> bool:
    branch.prepare(term)
    return True


def _by_neighbours(branch: Branch, base: Term, exponent: Term) -> bool:
    """No power can be divided by a base that may be 0, so each is taken to the lowest in hand."""
    for other in branch.having(Op.INTEGER_POW):
        gap = constant_of(branch.algebra, exponent - other.args[1])
        if gap and abs(gap) <= _MOST_STEPS and branch.truth(eq(base, other.args[0])):
            low = other.args[1] if gap > 0 else exponent
            if branch.algebra.ratio(other).lone_atom is not None and glance(branch, ge(low, 0)):
                branch.apply(at(power_of_sum, base, low, number(abs(gap))))
                return bool(gap > 0)
    return False
