"""Equations between sines and cosines of rational multiples of π, in a cyclotomic field."""

from functools import reduce
from math import lcm

from flint import fmpq, fmpq_poly, fmpz_poly

from numerics.terms.tree import PI, Op, Term, is_natural_literal, subterms
from theory.kernel.algebra import Algebra
from theory.kernel.evidence import Rejected
from theory.kernel.rules.axiom import Axiom, demand

WAVES = (Op.SIN, Op.COS, Op.TAN)
_LARGEST_ORDER = 720
_LARGEST_BITS = 2000  # of a coefficient


def _share(angle: Term) -> fmpq:
    """The angle over π."""
    algebra = Algebra()
    share, rest = divmod(algebra.ratio(angle).top, algebra.ratio(PI).top)
    is_exact = rest.is_zero() and share.is_constant() and algebra.ratio(angle).bottom.is_one()
    demand(is_exact, "angles that are rational multiples of pi")
    return fmpq(share.leading_coefficient())


class _Field:
    """Polynomials in ζ = exp(2πi/n), modulo its minimal polynomial. Four divides n."""

    def __init__(self, n: int) -> None:
        self.n, self.modulus = n, fmpq_poly(fmpz_poly.cyclotomic(n))

    def _turned(self, share: fmpq) -> fmpq_poly:
        """exp(iπ·share)."""
        return fmpq_poly([0] * (int(share * self.n / 2) % self.n) + [1]) % self.modulus

    def _cosine(self, share: fmpq) -> fmpq_poly:
        return (self._turned(share) + self._turned(-share)) / 2

    def _times(self, a: fmpq_poly, b: fmpq_poly) -> fmpq_poly:
        bits = (p.numer().height_bits() + p.denom().height_bits() for p in (a, b))
        demand(sum(bits) <= _LARGEST_BITS, "smaller numbers")
        return a * b % self.modulus

    def _over(self, a: fmpq_poly, b: fmpq_poly) -> fmpq_poly:
        demand(not b.is_zero(), "divisors that are not zero")
        _, inverse, _ = b.xgcd(self.modulus)
        return self._times(a, inverse)

    def value(self, term: Term) -> fmpq_poly:
        op, args = term.op, term.args
        if op is Op.NUMBER:
            return fmpq_poly([term.value])
        if op in WAVES:
            sine, cosine = (self._cosine(_share(args[0]) - q) for q in (fmpq(1, 2), 0))
            return self._over(sine, cosine) if op is Op.TAN else sine if op is Op.SIN else cosine
        if op is Op.INTEGER_POW and is_natural_literal(args[1]) and 0 < args[1].value <= 100:
            return reduce(self._times, [self.value(args[0])] * int(args[1].value))
        if op is Op.NEG:
            return -self.value(args[0])
        if op is Op.ADD:
            return sum(map(self.value, args), fmpq_poly())
        if op in (Op.MUL, Op.DIV):
            return reduce(self._times if op is Op.MUL else self._over, map(self.value, args))
        raise Rejected(f"{term} is not rational in sines and cosines")


def roots_of_unity(equation: Term) -> Axiom:
    """An equation that is rational in sines, cosines and tangents of rational multiples of π.

    It is rejected unless no divisor is zero, and its sides are the same member of the field.
    """
    demand(equation.op is Op.EQ and not equation.names, "an equation with no names")
    shares = [_share(part.args[0]) for part in subterms(equation) if part.op in WAVES]
    n = lcm(4, *(2 * int(share.q) for share in shares))
    demand(n <= _LARGEST_ORDER, "smaller denominators")
    left, right = map(_Field(n).value, equation.args)
    demand(left == right, "equal sides")
    return Axiom((), equation)


RULES = (roots_of_unity,)
