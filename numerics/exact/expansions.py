"""Arithmetic on asymptotic expansions that hold exactly, from some start on.

An expansion is a sum of coefficients times orders of growth. A ball as a coefficient stands for
some number in it at each t, so a remainder is one more term. Rationals are constants, and cancel.
Each function raises `Unknown` unless it has a value at every t.
"""

from collections.abc import Callable
from functools import cmp_to_key
from math import factorial

from flint import arb, fmpq

from numerics.exact import growth, reals
from numerics.exact.growth import Beyond, GrowthOrder
from numerics.exact.reals import Real, Unknown, checked
from numerics.terms.tree import Op

Expansion = list[tuple[Real, GrowthOrder]]  # the greatest order first, as far as that can be told

_DEGREE = 5  # of a Taylor remainder
_KEPT, _MOST = 6, 24  # terms


def constant(value: Real | int) -> Expansion:
    coefficient = checked(fmpq(value) if isinstance(value, int) else value)
    return [] if coefficient == 0 else [(coefficient, growth.STEADY)]


def scaled(e: Expansion, factor: Real | int) -> Expansion:
    return [] if factor == 0 else [(checked(c * factor), order) for c, order in e]


def parts(e: Expansion) -> tuple[Expansion, Real, Expansion]:
    """What grows, the constant, and the rest."""
    growing = [term for term in e if growth.grows(term[1])]
    rest = [term for term in e if term[1] and not growth.grows(term[1])]
    return growing, sum((c for c, order in e if not order), fmpq(0)), rest


def _comes_first(a: tuple[Real, GrowthOrder], b: tuple[Real, GrowthOrder]) -> int:
    return -1 if growth.grows(growth.quotient(a[1], b[1])) else 1


class Expansions:
    def __init__(self, beyond: Beyond) -> None:
        self.beyond = beyond

    def add(self, *summands: Expansion) -> Expansion:
        collected: dict[GrowthOrder, Real] = {}
        for c, order in (term for summand in summands for term in summand):
            collected[order] = collected.get(order, fmpq(0)) + c
        terms = [(checked(c), order) for order, c in collected.items() if constant(c)]
        terms.sort(key=cmp_to_key(_comes_first))
        return self._shortened(terms) if len(terms) > _KEPT else terms

    def _shortened(self, terms: Expansion) -> Expansion:
        """The last term that is kept takes in those that it bounds."""
        (c, last), others = terms[_KEPT - 1], []
        for d, order in terms[_KEPT:]:
            try:
                c = checked(c + d * self.beyond.values(growth.quotient(order, last)))
            except Unknown:
                others.append((d, order))
        if len(others) > _MOST:
            raise Unknown
        return [*terms[: _KEPT - 1], (c, last), *others]

    def times(self, left: Expansion, right: Expansion) -> Expansion:
        return self.add([(c * d, growth.product(m, n)) for c, m in left for d, n in right])

    def over(self, top: Expansion, bottom: Expansion) -> Expansion:
        return self.times(top, self.power(bottom, fmpq(-1), whole=True))

    def values(self, e: Expansion) -> arb:
        return arb(checked(sum((c * self.beyond.values(order) for c, order in e), arb(0))))

    def factored(self, e: Expansion) -> tuple[Real, GrowthOrder, Expansion]:
        """As c·order·(1 + h), where c has a sign and 1 + h is positive."""
        if not e or reals.sign(e[0][0]) == 0:
            raise Unknown
        (c, first), *others = e
        h = self.add([(d / c, growth.quotient(order, first)) for d, order in others])
        if not self._between(h) > -1:
            raise Unknown
        return c, first, h

    def sign(self, e: Expansion) -> int:
        return reals.sign(self.factored(e)[0]) if e else 0

    def _between(self, h: Expansion) -> arb:
        """Where the derivative in a Taylor remainder is taken."""
        return self.values(h).union(arb(0))

    def _taylor(self, h: Expansion, coefficient: Callable[[int], Real], last: Real) -> Expansion:
        result = constant(last)
        for n in reversed(range(_DEGREE)):
            result = self.add(self.times(result, h), constant(coefficient(n)))
        return result

    def power(self, base: Expansion, exponent: Real, *, whole: bool = False) -> Expansion:
        if whole and isinstance(exponent, fmpq) and exponent.q == 1 and 0 <= exponent <= _DEGREE:
            result = constant(1)
            for _ in range(int(exponent)):
                result = self.times(result, base)
            return result
        c, first, h = self.factored(base)
        size = checked((reals.integer_power if whole else reals.power)(c, exponent))

        def choose(n: int) -> Real:
            return reals.FUNCTIONS[Op.BINOMIAL](exponent, fmpq(n))

        last = choose(_DEGREE) * (1 + self._between(h)) ** arb(exponent - _DEGREE)
        return self.times([(size, growth.raised(first, exponent))], self._taylor(h, choose, last))

    def exp(self, e: Expansion) -> Expansion:
        growing, c, h = parts(e)
        order = growth.order([(growth.as_scale(scale), d) for d, scale in growing])
        last = self._between(h).exp() / factorial(_DEGREE)
        series = self._taylor(h, lambda n: fmpq(1, factorial(n)), last)
        return self.times([(checked(reals.FUNCTIONS[Op.EXP](c)), order)], series)

    def log(self, e: Expansion) -> Expansion:
        c, first, h = self.factored(e)
        scales = [
            (d * growth.up_to(arb(1.5)), growth.of_scale(fmpq(0), fmpq(1, 4)))  # log L <= 1.5 L**¼
            if scale == growth.LOG_LOG
            else (d, growth.of_scale(*scale))
            for scale, d in growth.exponent_of(first)
        ]

        def coefficient(n: int) -> Real:
            return fmpq((-1) ** (n + 1), n) if n else reals.FUNCTIONS[Op.LOG](c)

        last = coefficient(_DEGREE) / (1 + self._between(h)) ** _DEGREE
        return self.add(scales, self._taylor(h, coefficient, last))

    def sin(self, e: Expansion, right_angles: int = 0) -> Expansion:
        """Of the expansion plus so many right angles."""
        growing, c, h = parts(e)
        if growing:
            return constant(arb(0, 1))
        sin, cos = (reals.FUNCTIONS[op](c) for op in (Op.SIN, Op.COS))
        slopes = (sin, cos, -sin, -cos)
        last = arb(0, 1) / factorial(_DEGREE)
        return self._taylor(h, lambda n: slopes[(n + right_angles) % 4] / factorial(n), last)

    def atan(self, e: Expansion) -> Expansion:
        growing, c, h = parts(e)
        if growing:
            if parts(inverted := self.over(constant(1), e))[0]:
                raise Unknown
            return self.add(constant(self.sign(e) * arb.pi() / 2), scaled(self.atan(inverted), -1))
        # The law for a difference of arctangents needs a positive divisor.
        if self.sign(divisor := self.add(constant(1), scaled(e, c))) <= 0:
            raise Unknown
        series = self._taylor(
            self.over(h, divisor),
            lambda n: fmpq((-1) ** (n // 2), n) if n % 2 else fmpq(0),
            arb(0, 1) / _DEGREE,
        )
        return self.add(constant(reals.FUNCTIONS[Op.ATAN](c)), series)

    def absolute(self, e: Expansion) -> Expansion:
        try:
            return scaled(e, self.sign(e))
        except Unknown:
            return [(c * arb(0, 1), order) for c, order in e]

    def erf(self, e: Expansion) -> Expansion:
        growing, c, h = parts(e)
        if growing:  # 0 < 1 - erf(u) <= exp(-u²), for u >= 0
            gap = scaled(self.exp(scaled(self.times(e, e), -1)), growth.up_to(arb(-1)))
            return scaled(self.add(constant(1), gap), self.sign(e))
        passed = c + self._between(h)
        slope = 2 / arb.pi().sqrt() * (-passed * passed).exp()
        return self.add(constant(reals.FUNCTIONS[Op.ERF](c)), scaled(h, slope))

    def gamma(self, z: Expansion) -> Expansion:
        growing, c, h = parts(z)
        if not growing:
            shift = 1 if c == 0 else 0  # Γ(z) = Γ(z + 1)/z
            value = constant(reals.FUNCTIONS[Op.GAMMA](c + shift + self._between(h)))
            return self.over(value, z) if shift else value
        # Stirling's series errs by less than its next term, with that term's sign.
        logarithm = self.add(
            self.times(self.add(z, constant(fmpq(-1, 2))), self.log(z)),
            scaled(z, -1),
            constant((2 * arb.pi()).log() / 2),
            scaled(self.power(z, fmpq(-1)), fmpq(1, 12)),
            scaled(self.power(z, fmpq(-3)), growth.up_to(arb(-1) / 360)),
        )
        return self.exp(logarithm)
