"""Rules for whole powers of a base of any sign, and for binomials of natural numbers."""

from numerics.terms.tree import Op, Term, all_of, any_of, call, eq, ge, gt, implies, le, ne
from theory.kernel.meaning import is_integer, is_natural
from theory.kernel.rules.axiom import Axiom


def whole_power(base: Term, exponent: Term) -> Term:
    return call(Op.INTEGER_POW, base, exponent)


def _are_exponents_of(a: Term, m: Term, n: Term) -> tuple[Term, ...]:
    return is_integer(m), is_integer(n), any_of(ne(a, 0), all_of(ge(m, 0), ge(n, 0)))


def power_of_sum(a: Term, m: Term, n: Term) -> Axiom:
    """a**(m + n) = a**m a**n for integers, which are natural if a is 0."""
    law = eq(whole_power(a, m + n), whole_power(a, m) * whole_power(a, n))
    return Axiom(_are_exponents_of(a, m, n), law)


def power_of_power(a: Term, m: Term, n: Term) -> Axiom:
    """(a**m)**n = a**(m n) for integers, which are natural if a is 0."""
    law = eq(whole_power(whole_power(a, m), n), whole_power(a, m * n))
    return Axiom(_are_exponents_of(a, m, n), law)


def power_of_product(a: Term, b: Term, n: Term) -> Axiom:
    """(a b)**n = a**n b**n for an integer n."""
    return Axiom((is_integer(n),), eq(whole_power(a * b, n), whole_power(a, n) * whole_power(b, n)))


def binomial_factorials(n: Term, k: Term) -> Axiom:
    """For natural numbers, binomial(n, k) is n!/(k! (n - k)!), or 0 if k > n."""
    y, (whole, part, rest) = call(Op.BINOMIAL, n, k), (call(Op.FACTORIAL, u) for u in (n, k, n - k))
    cases = implies(le(k, n), eq(y, whole / (part * rest))), implies(gt(k, n), eq(y, 0))
    return Axiom((is_natural(n), is_natural(k)), all_of(*cases))


RULES = (power_of_sum, power_of_power, power_of_product, binomial_factorials)
