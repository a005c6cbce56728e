"""A term multiplied out in one positive variable, whose powers need not be whole.

The results are guesses, since a base is split into factors whatever their signs.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import reduce

from numerics.terms.tree import (
    ONE,
    POWERS,
    ZERO,
    Op,
    Term,
    call,
    is_natural_literal,
    number,
    product,
    total,
)
from theory.kernel.algebra import Algebra
from theory.kernel.evidence import Rejected
from theory.kernel.polynomials import NEGATIVE, NULL, POSITIVE
from theory.search.proof.forms import constant_of, simplified

_MOST_SUMMANDS = 24
_HIGHEST_POWER = 8


@dataclass(frozen=True)
class Summand:
    """weight * x**degree * exp(exponent) * (the other bases to their powers)"""

    weight: Term = ONE
    degree: Term = ZERO
    exponent: Term = ZERO
    others: tuple[tuple[Term, Term], ...] = ()

    @property
    def is_power(self) -> bool:
        return self.exponent == ZERO and not self.others


class SummandExpander:
    def __init__(self, algebra: Algebra, x: Term) -> None:
        self.algebra, self.x = algebra, x

    def tidy(self, term: Term) -> Term:
        value = constant_of(self.algebra, term)
        return simplified(self.algebra, term) if value is None else number(value)

    def summands(self, term: Term) -> list[Summand]:
        """Raises `Rejected` if there are too many."""
        op, args = term.op, term.args
        if self.x not in term.names:
            return [Summand(term)]
        if op is Op.ADD:
            return self._collected(summand for arg in args for summand in self.summands(arg))
        if op is Op.NEG:
            return [replace(summand, weight=-summand.weight) for summand in self.summands(args[0])]
        if op is Op.MUL:
            return reduce(self._times, map(self.summands, args))
        if op is Op.DIV:
            return self._times(self.summands(args[0]), [self._raised(args[1], number(-1))])
        if op in POWERS and is_natural_literal(args[1]) and args[1].value <= _HIGHEST_POWER:
            return reduce(self._times, [self.summands(args[0])] * int(args[1].value), [Summand()])
        return [self._raised(term, ONE)]

    def powers(self, term: Term) -> dict[Term, Term] | None:
        """The weight of each degree, if it is a sum of powers."""
        summands = self.summands(term)
        are_powers = all(summand.is_power for summand in summands)
        return {summand.degree: summand.weight for summand in summands} if are_powers else None

    def _raised(self, base: Term, power: Term) -> Summand:
        op, args, x = base.op, base.args, self.x
        if x not in base.names:
            return Summand(base if power == ONE else base**power)
        if base == x:
            return Summand(degree=power)
        if op is Op.EXP:
            return Summand(exponent=power * args[0])
        if op in POWERS and x not in args[0].names:
            return Summand(exponent=power * args[1] * call(Op.LOG, args[0]))
        if op is Op.SQRT or (op in POWERS and x not in args[1].names):
            return self._raised(args[0], self.tidy(power / 2 if op is Op.SQRT else power * args[1]))
        if op is Op.TAN:
            return self._raised(call(Op.SIN, *args) / call(Op.COS, *args), power)
        if op is Op.ABS and self.algebra.sign(args[0]) in (POSITIVE, NEGATIVE):
            return self._raised(args[0] if self.algebra.sign(args[0]) > NULL else -args[0], power)
        if op is Op.MUL:
            return reduce(self._product, (self._raised(arg, power) for arg in args))
        if op is Op.DIV:
            top, bottom = self._raised(args[0], power), self._raised(args[1], self.tidy(-power))
            return self._product(top, bottom)
        if op in (Op.ADD, Op.NEG) and (powers := self.powers(base)):
            # The lowest power comes out, so that a sum of powers has a constant term.
            least = min(powers, key=lambda degree: constant_of(self.algebra, degree) or 0)
            rest = total(
                c if (d := self.tidy(degree - least)) == ZERO else c * x**d
                for degree, c in powers.items()
            )
            summand = Summand(others=((rest, power),)) if x in rest.names else Summand(rest**power)
            return replace(summand, degree=self.tidy(least * power))
        return Summand(others=((base, power),))

    def _product(self, left: Summand, right: Summand) -> Summand:
        others = dict(left.others)
        for base, power in right.others:
            same = next((seen for seen in others if self.algebra.sign(seen - base) == NULL), base)
            others[same] = self.tidy(others.get(same, ZERO) + power)
        return Summand(
            product([left.weight, right.weight]),
            self.tidy(left.degree + right.degree),
            total([left.exponent, right.exponent]),
            tuple((base, power) for base, power in others.items() if power != ZERO),
        )

    def _times(self, left: list[Summand], right: list[Summand]) -> list[Summand]:
        return self._collected(self._product(a, b) for a in left for b in right)

    def _collected(self, summands: Iterable[Summand]) -> list[Summand]:
        weights: dict[Summand, Term] = {}
        for summand in summands:
            key = replace(summand, weight=ONE)
            weights[key] = (
                self.tidy(weights[key] + summand.weight) if key in weights else summand.weight
            )
        if len(weights) > _MOST_SUMMANDS:
            raise Rejected("the expansion is too long")
        return [replace(key, weight=c) for key, c in weights.items() if self.tidy(c) != ZERO]
