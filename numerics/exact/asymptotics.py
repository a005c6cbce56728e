"""A term's expansion as one name grows. That it has one shows that it has values from there on."""

from collections.abc import Callable
from functools import reduce

from flint import arb, fmpq

from numerics.exact import growth
from numerics.exact.expansions import Expansion, Expansions, constant, parts, scaled
from numerics.exact.reals import NoValue, Real, Unknown
from numerics.terms.tree import ONE, PI, POWERS, ZERO, Op, Sort, Term, call, subterms


def _exp(u: Term) -> Term:
    return call(Op.EXP, u)


def _gamma(u: Term) -> Term:
    return call(Op.GAMMA, u)


# Wherever a formula here has a value, so has its operator, and they are equal.
_FORMULAS: dict[Op, Callable[..., Term]] = {
    Op.SQRT: lambda u: call(Op.POW, u, fmpq(1, 2)),
    Op.TAN: lambda u: call(Op.SIN, u) / call(Op.COS, u),
    Op.SINH: lambda u: (_exp(u) - _exp(-u)) / 2,
    Op.COSH: lambda u: (_exp(u) + _exp(-u)) / 2,
    Op.TANH: lambda u: 1 - 2 / (_exp(2 * u) + 1),
    Op.MAX: lambda u, v: (u + v + call(Op.ABS, u - v)) / 2,
    Op.MIN: lambda u, v: (u + v - call(Op.ABS, u - v)) / 2,
    Op.ASIN: lambda u: 2 * call(Op.ATAN, u / (1 + call(Op.SQRT, 1 - u**2))),
    Op.ACOS: lambda u: 2 * call(Op.ATAN, call(Op.SQRT, (1 - u) / (1 + u))),
    Op.BETA: lambda u, v: _gamma(u) * _gamma(v) / _gamma(u + v),
}
_FUNCTIONS: dict[Op, Callable[..., Expansion]] = {
    Op.ADD: Expansions.add,
    Op.DIV: Expansions.over,
    Op.EXP: Expansions.exp,
    Op.LOG: Expansions.log,
    Op.ABS: Expansions.absolute,
    Op.ATAN: Expansions.atan,
    Op.ERF: Expansions.erf,
    Op.GAMMA: Expansions.gamma,
}


class Asymptotics(Expansions):
    """`value` gives the parts that are free of t."""

    def __init__(self, value: Callable[[Term], Real], t: Term, start: int) -> None:
        super().__init__(growth.Beyond(start))
        self._value, self._t = value, t
        self._known: dict[Term, Expansion] = {t: [(fmpq(1), growth.of_scale(fmpq(1), fmpq(0)))]}

    def of(self, term: Term) -> Expansion:
        if term not in self._known:
            try:
                is_constant = self._t not in term.names
                self._known[term] = constant(self._value(term)) if is_constant else self._of(term)
            except NoValue:
                raise Unknown from None
        return self._known[term]

    def _of(self, term: Term) -> Expansion:
        op, args = term.op, term.args
        if op in _FORMULAS:
            return self.of(_FORMULAS[op](*args))
        if op in _FUNCTIONS:
            return _FUNCTIONS[op](self, *map(self.of, args))
        if op in POWERS:
            return self._power(*args, whole=op is Op.INTEGER_POW)
        match op:
            case Op.NEG:
                return scaled(self.of(args[0]), -1)
            case Op.MUL:
                return reduce(self.times, map(self.of, args))
            case Op.SIN | Op.COS:
                rest, right_angles = self._angle(args[0])
                return self.sin(rest, right_angles + (op is Op.COS))
            case Op.FLOOR | Op.CEIL:
                rounding = growth.up_to(arb(-1 if op is Op.FLOOR else 1))
                return self.add(self.of(args[0]), constant(rounding))
            case Op.FACTORIAL if self._is_natural(args[0]):
                return self.of(_gamma(args[0] + 1))
            case Op.BINOMIAL if self._is_natural(args[1]):
                a, k = args
                return self.of(_gamma(a + 1) / _gamma(k + 1) / _gamma(a - k + 1))
        raise Unknown

    def _power(self, base: Term, exponent: Term, *, whole: bool) -> Expansion:
        if self._t not in exponent.names:
            return self.power(self.of(base), self._value(exponent), whole=whole)
        size, sign = self.of(base), 1
        if whole and self.sign(size) < 0:
            steady, *varying = self._integer_coefficients(exponent)
            if any(c % 2 for c in varying):
                raise Unknown
            size, sign = scaled(size, -1), -1 if steady % 2 else 1
        return scaled(self.exp(self.times(self.of(exponent), self.log(size))), sign)

    def _integer_coefficients(self, term: Term) -> list[int]:
        """Of a polynomial in an integer t, with the constant first."""
        growing, steady, rest = parts(self.of(term))
        scales = [growth.as_scale(order) for _, order in growing]
        coefficients = [steady, *(c for c, _ in growing)]
        whole = [int(c.p) for c in coefficients if isinstance(c, fmpq) and c.q == 1]
        is_polynomial = not rest and all(p.q == 1 and q == 0 for p, q in scales)
        if not is_polynomial or len(whole) < len(coefficients) or self._t.sort is not Sort.INTEGER:
            raise Unknown
        return whole

    def _is_natural(self, term: Term) -> bool:
        self._integer_coefficients(term)
        return self.sign(self.of(term)) >= 0

    def _angle(self, angle: Term) -> tuple[Expansion, int]:
        """With its exact right angles apart, since no ball shows that sin(pi) is 0."""
        if _degree_in_pi(angle) == 1:
            plain, once = (self.of(_with_pi_as(angle, value)) for value in (ZERO, ONE))
            growing, half_turns, rest = parts(self.add(once, scaled(plain, -1)))
            if isinstance(half_turns, fmpq) and half_turns.q <= 2:
                return self.add(plain, scaled(growing + rest, arb.pi())), int(2 * half_turns)
        return self.of(angle), 0


def _degree_in_pi(term: Term) -> int:
    """At least 2 if it is no polynomial in pi."""
    if term.op is Op.PI or PI not in subterms(term, inside_functions=True):
        return int(term.op is Op.PI)
    degrees = [_degree_in_pi(arg) for arg in term.args]
    if term.op in (Op.ADD, Op.NEG) or (term.op is Op.DIV and not degrees[1]):
        return max(degrees)
    return sum(degrees) if term.op is Op.MUL else 2


def _with_pi_as(term: Term, value: Term) -> Term:
    return value if term.op is Op.PI else term.with_args(_with_pi_as(a, value) for a in term.args)
