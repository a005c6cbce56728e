"""The minimiser of a sum of powers whose positive coefficients have free names.

In log x such a sum is strictly convex. With one power of each sign its minimiser has a formula.
With more, as one name n grows, it tends to that of the terms that balance at the greatest order.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import reduce
from itertools import product
from typing import Any, NamedTuple

import sympy
from flint import arb

from numerics.exact.balls import Point, refined
from numerics.exact.reals import NoValue, Unknown, sign
from numerics.regularization.minima.curve import KINKS, SMOOTH, Uncertified
from numerics.terms.errors import InputError
from numerics.terms.tree import POWERS, Op, Term, free_names, gt
from theory.symbolic.from_sympy import read_sympy
from theory.symbolic.to_sympy import to_sympy

_OPERATORS = SMOOTH | KINKS | {Op.NUMBER, Op.PI}
_MOST_TERMS = 32
_HIGHEST_POWER = 10_000  # SymPy multiplies numbers out

Expression = Any
PowersByBase = dict[Expression, Expression]  # each exponent's coefficient
OrderPair = tuple[Expression, Expression]  # the exponents of n and of log(n)


@dataclass(frozen=True, repr=False)
class Rate:
    """Formulas in the other names, where the conditions `assumes` hold.

    If `is_exact`, `argmin` and `minimum` are equal to the truth. Otherwise their ratios to it tend
    to 1 as `large` grows. They are None if only the orders are known.
    """

    term: Term
    over: Term
    large: Term | None
    is_exact: bool
    argmin: Term | None
    minimum: Term | None
    argmin_order: Term | None  # None if no name is large
    minimum_order: Term | None
    assumes: tuple[Term, ...]

    def __repr__(self) -> str:
        if self.argmin is None:
            return f"Rate(argmin_order={self.argmin_order}, minimum_order={self.minimum_order})"
        sign = "=" if self.is_exact else "~"
        return f"Rate(argmin {sign} {self.argmin}, minimum {sign} {self.minimum})"


class _Leading(NamedTuple):
    constant: Expression
    order: OrderPair


def rate_of(term: Term, x: Term, large: Term | None) -> Rate:
    _nested_power(term)
    others = [name for name in free_names(term) if name != x]
    algebra = _Algebra(x, others, large)
    powers = {e: c for e, c in algebra.powers(term).items() if c != 0}
    rest = powers.pop(0, sympy.S.Zero)
    ways = {e: algebra.sign(e) for e in powers}
    for coefficient in powers.values():
        algebra.require_positive(coefficient)
    if set(ways.values()) != {-1, 1}:
        raise InputError(
            f"there is no minimum on (0, oo): it needs a positive and a negative power of {x}"
        )
    is_exact = len(powers) == 2
    if large is None and not is_exact:
        raise InputError(
            f"say which of {', '.join(map(str, others))} is large, or give the others values"
        )
    formulas, orders = None, None
    if large is not None:
        formulas, orders = algebra.asymptotics(powers, rest)
    if is_exact:
        argmin, least = algebra.balance(powers)
        formulas = argmin, least + rest
    first, second = map(_term, formulas) if formulas else (None, None)
    third, fourth = map(_term, orders) if orders else (None, None)
    assumes = (*(gt(name, 0) for name in others), *(gt(_term(c), 0) for c in algebra.assumed))
    return Rate(term, x, large, is_exact, first, second, third, fourth, assumes)


def _term(expression: Expression) -> Term:
    return read_sympy(expression)


def _nested_power(term: Term) -> float:
    """The greatest product of constant exponents along a path. Each constant must have a value."""
    if term.op not in _OPERATORS:
        raise Uncertified(f"cannot give a rate for a formula with {term}")
    power = max(map(_nested_power, term.args), default=1.0)
    try:
        if not term.names:
            refined(lambda: Point().value(term))
        if term.op in POWERS and not term.args[1].names:
            power *= max(1.0, abs(refined(lambda: float(arb(Point().value(term.args[1]))))))
    except NoValue as error:
        raise InputError(f"{error.term} has no value: {error.reason}") from None
    except Unknown:
        raise Uncertified(f"cannot give a rate: the value of {term} could not be told") from None
    if power > _HIGHEST_POWER:
        raise Uncertified(f"cannot give a rate for a formula with {term}")
    return power


class _Algebra:
    def __init__(self, x: Term, others: Iterable[Term], large: Term | None) -> None:
        self._x = x
        self._names = {to_sympy(y): sympy.Symbol(y.label, positive=True) for y in others}
        self._n = sympy.Dummy() if large is None else self._names[to_sympy(large)]
        self.assumed: dict[Expression, None] = {}

    def _free(self, term: Term) -> Expression:
        value = to_sympy(term).xreplace(self._names).doit()
        if value.has(sympy.nan, sympy.zoo, sympy.I):
            raise InputError(f"{term} has no value where its names are positive")
        return value

    def powers(self, term: Term) -> PowersByBase:
        op, args = term.op, term.args
        if self._x not in term.names:
            return {sympy.S.Zero: self._free(term)}
        if op is Op.NAME:
            return {sympy.S.One: sympy.S.One}
        if op is Op.NEG:
            return {e: -c for e, c in self.powers(args[0]).items()}
        if op is Op.ADD:
            return _collected(pair for arg in args for pair in self.powers(arg).items())
        if op is Op.MUL:
            return reduce(_times, map(self.powers, args))
        if op is Op.DIV:
            return _times(self.powers(args[0]), self._raised(args[1], -sympy.S.One))
        if op is Op.SQRT:
            return self._raised(args[0], sympy.S.Half)
        if op in POWERS and self._x not in args[1].names:
            return self._raised(args[0], self._free(args[1]))
        raise self._no_sum(term)

    def _raised(self, term: Term, exponent: Expression) -> PowersByBase:
        base = self.powers(term)
        if len(base) == 1:
            ((e, c),) = base.items()
            self.require_positive(c)
            return {sympy.cancel(e * exponent): c**exponent}
        if exponent.is_Integer and 0 < exponent < _MOST_TERMS:
            return reduce(_times, [base] * int(exponent))
        raise self._no_sum(term)

    def _no_sum(self, term: Term) -> Uncertified:
        return Uncertified(
            f"a rate needs a sum of powers of {self._x}, which {term} prevents; "
            "give the other names values"
        )

    def _known_sign(self, value: Expression) -> int | None:
        """Arb gives the sign of the numerical factor, as SymPy's may be wrong."""
        factor, rest = sympy.factor_terms(value).as_independent(*value.free_symbols, as_Add=False)
        if not value.free_symbols:
            factor, rest = value, sympy.S.One
        try:
            way = refined(lambda: sign(Point().value(_term(factor))))
        except (NoValue, Unknown):
            raise Uncertified(f"cannot give a rate: the sign of {factor} is not known") from None
        return way if rest.is_positive else -way if rest.is_negative else None

    def sign(self, exponent: Expression) -> int:
        if exponent.has(self._n):
            raise Uncertified(f"cannot give a rate where {self._n} stands in an exponent")
        if (way := self._known_sign(sympy.cancel(exponent))) is None:
            raise Uncertified(
                f"cannot give a rate, since it depends on the sign of {_term(exponent)}; "
                "give those names values"
            )
        return way

    def require_positive(self, coefficient: Expression) -> None:
        if (way := self._known_sign(coefficient)) is None:
            doubtful = (f for f in sympy.Mul.make_args(coefficient) if not f.is_positive)
            self.assumed[sympy.Mul(*doubtful)] = None
        elif way <= 0:
            raise Uncertified(
                f"a rate needs positive coefficients, and {_term(coefficient)} is not"
            )

    def _leading(self, value: Expression) -> _Leading:
        """The ratio of the value to constant * n**a * log(n)**b tends to 1."""
        zero, one = sympy.S.Zero, sympy.S.One
        if not value.has(self._n):
            return _Leading(value, (zero, zero))
        if value == self._n:
            return _Leading(one, (one, zero))
        if value.is_Mul:
            constants, orders = zip(*map(self._leading, value.args), strict=True)
            return _Leading(sympy.Mul(*constants), (_sum(orders, 0), _sum(orders, 1)))
        if value.is_Add:
            parts = list(map(self._leading, value.args))
            top = self._greatest(part.order for part in parts)
            constant = sum(p.constant for p in parts if self._compare(p.order, top) == 0)
            self.require_positive(constant)
            return _Leading(constant, top)
        if value.is_Pow and not value.exp.has(self._n):
            constant, (a, b) = self._leading(value.base)
            self.require_positive(constant)
            return _Leading(constant**value.exp, (a * value.exp, b * value.exp))
        if isinstance(value, sympy.log):
            constant, (a, _) = self._leading(value.args[0])
            self.require_positive(constant)
            if self.sign(a):
                return _Leading(a, (zero, one))
        raise Uncertified(f"cannot give a rate: {_term(value)} is no power of {self._n} or its log")

    def _compare(self, first: OrderPair, second: OrderPair) -> int:
        return self.sign(first[0] - second[0]) or self.sign(first[1] - second[1])

    def _greatest(self, orders: Iterable[OrderPair]) -> OrderPair:
        return reduce(lambda a, b: a if self._compare(a, b) >= 0 else b, orders)

    def _size(self, order: OrderPair) -> Expression:
        return self._n ** sympy.factor(order[0]) * sympy.log(self._n) ** sympy.factor(order[1])

    def balance(self, two: PowersByBase) -> tuple[Expression, Expression]:
        """The minimiser and minimum of p*x**a + q*x**-b."""
        (a, p), (minus_b, q) = sorted(two.items(), key=lambda pair: -self.sign(pair[0]))
        b = -minus_b
        share, whole = sympy.cancel(a / (a + b)), sympy.cancel(a + b)
        least = whole / b * (b / a) ** share * p ** sympy.cancel(1 - share) * q**share
        return (b * q / (a * p)) ** (1 / whole), sympy.powsimp(least)

    def asymptotics(
        self, powers: PowersByBase, rest: Expression
    ) -> tuple[tuple[Expression, Expression] | None, tuple[Expression, Expression]]:
        """The leading terms of minimiser and minimum, if two terms settle them, and the orders."""
        terms = {e: self._leading(c) for e, c in powers.items()}
        for leading in terms.values():
            self.require_positive(leading.constant)
        rising, falling = ([e for e in terms if self.sign(e) == way] for way in (1, -1))
        crossings = {}
        for a, b in product(rising, falling):
            u, v = terms[a].order, terms[b].order
            place = (v[0] - u[0]) / (a - b), (v[1] - u[1]) / (a - b)
            crossings[_shifted(u, a, place)] = place
        height = self._greatest(crossings)
        place = crossings[height]
        dominant = {
            e: leading.constant
            for e, leading in terms.items()
            if self._compare(_shifted(leading.order, e, place), height) == 0
        }
        argmin, least = self.balance(dominant) if len(dominant) == 2 else (None, None)
        if rest != 0:
            constant, order = self._leading(rest)
            self.require_positive(constant)
            if (way := self._compare(order, height)) >= 0 and least is not None:
                least = constant + (least if way == 0 else 0)
            height = self._greatest([height, order])
        orders = self._size(place), self._size(height)
        return None if argmin is None else (argmin * orders[0], least * orders[1]), orders


def _sum(orders: Iterable[OrderPair], index: int) -> Expression:
    return sympy.Add(*(order[index] for order in orders))


def _shifted(order: OrderPair, exponent: Expression, place: OrderPair) -> OrderPair:
    """The order of a term, where x has the order `place`."""
    return order[0] + exponent * place[0], order[1] + exponent * place[1]


def _times(left: PowersByBase, right: PowersByBase) -> PowersByBase:
    return _collected((e + f, c * d) for e, c in left.items() for f, d in right.items())


def _collected(pairs: Iterable[tuple[Expression, Expression]]) -> PowersByBase:
    powers: PowersByBase = {}
    for exponent, coefficient in pairs:
        key = sympy.cancel(exponent)
        powers[key] = powers.get(key, 0) + coefficient
    if len(powers) > _MOST_TERMS:
        raise Uncertified(f"a rate is given for at most {_MOST_TERMS} powers")
    return powers
