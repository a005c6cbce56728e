"""Integrals that are combinations of the library's: Gaussian, Gamma and Beta integrals."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from math import comb

from numerics.terms.tree import (
    INFINITY,
    MINUS_INFINITY,
    ONE,
    PI,
    ZERO,
    Op,
    Sort,
    Term,
    call,
    eq,
    is_natural_literal,
    number,
    total,
)
from theory.kernel.rules.existence import between
from theory.kernel.rules.spans import linear_combination
from theory.search.proof.branch import ROUTINE, Branch, at
from theory.search.proof.expansions import Summand, SummandExpander

_TWO = number(2)


@dataclass(frozen=True)
class IntegralPiece:
    """A multiple of the integral in a theorem, at these values of its names."""

    weight: Term
    theorem: str
    values: dict[str, Term]


class _NoMatch(Exception):
    pass


def pieces_of(branch: Branch, integral: Term) -> list[IntegralPiece] | None:
    (fn, a, b), x = integral.args, branch.session.new_name()
    if a != ZERO and (a, b) != (MINUS_INFINITY, INFINITY):
        return None
    expander = SummandExpander(branch.child(between(a, x, b)).algebra, x)
    try:
        summands = expander.summands(fn(x))
        if all(summand.is_power for summand in summands):
            return None  # an antiderivative needs no theorem
        matcher = _Matcher(branch, expander, a, b)
        return [piece for summand in summands for piece in matcher.pieces(summand)]
    except _NoMatch:
        return None


def by_pieces(branch: Branch, integral: Term, pieces: list[IntegralPiece]) -> bool:
    parts, values = [], []
    for piece in pieces:
        branch.prepare(piece.weight)
        if (known := branch.cite(piece.theorem, ROUTINE, **piece.values)) is None:
            return False
        evaluated, value = known.args
        branch.terms[evaluated] = None
        parts += [piece.weight, evaluated.args[0]]
        values.append(value)
    if not branch.establish(at(linear_combination, integral, *parts), ROUTINE):
        return False
    branch.prepare(*values)
    return True


class _Matcher:
    def __init__(self, branch: Branch, expander: SummandExpander, lower: Term, upper: Term) -> None:
        self.branch, self.expander, self.lower, self.upper = branch, expander, lower, upper
        self.x, self.tidy = expander.x, expander.tidy

    def pieces(self, summand: Summand) -> Iterator[IntegralPiece]:
        rates = self._powers(summand.exponent)
        if (offset := rates.pop(ZERO, ZERO)) != ZERO:
            summand = replace(summand, weight=summand.weight * call(Op.EXP, offset))
        if self.lower == MINUS_INFINITY:
            found = list(self._gaussian(summand, rates))
        elif rates:
            found = [self._decaying(summand, rates)]
        else:
            found = [self._algebraic(summand)]
        for piece in found:
            values = {k: v if v is self.upper else self.tidy(v) for k, v in piece.values.items()}
            yield replace(piece, values=values)

    def _powers(self, term: Term) -> dict[Term, Term]:
        if (powers := self.expander.powers(term)) is None:
            raise _NoMatch
        return {d: c for d, c in powers.items() if self.tidy(c) != ZERO}

    def _gaussian(self, summand: Summand, rates: dict[Term, Term]) -> Iterator[IntegralPiece]:
        if summand.others or not {_TWO} <= rates.keys() <= {ONE, _TWO}:
            raise _NoMatch
        c, n = -rates[_TWO], summand.degree
        centre = self.tidy(rates.get(ONE, ZERO) / (2 * c))
        if centre == ZERO and n.sort is Sort.INTEGER:
            yield IntegralPiece(summand.weight, "integral.gauss", {"a": ZERO, "c": c, "n": n})
            return
        if not is_natural_literal(n):
            raise _NoMatch
        height = summand.weight * call(Op.EXP, self.tidy(c * centre**2))
        for i in range(int(n.value) + 1):
            weight = height * comb(int(n.value), i) * centre ** (int(n.value) - i)
            yield IntegralPiece(weight, "integral.gauss", {"a": centre, "c": c, "n": number(i)})

    def _decaying(self, summand: Summand, rates: dict[Term, Term]) -> IntegralPiece:
        if self.upper != INFINITY or len(rates) != 1:
            raise _NoMatch
        ((r, rate),) = rates.items()
        if not summand.others:
            return IntegralPiece(
                summand.weight, "integral.gamma", {"p": summand.degree + 1, "c": -rate, "r": r}
            )
        if (r, summand.degree) != (_TWO, ZERO):
            raise _NoMatch
        values = {"c": -rate, "b": self._frequency(summand, Op.COS)}
        return IntegralPiece(summand.weight, "integral.gauss.cos", values)

    def _frequency(self, summand: Summand, op: Op) -> Term:
        (wave, power), *rest = summand.others
        if rest or wave.op is not op or power != ONE or self._powers(*wave.args).keys() != {ONE}:
            raise _NoMatch
        return self._powers(*wave.args)[ONE]

    def _algebraic(self, summand: Summand) -> IntegralPiece:
        x, p, others = self.x, summand.degree + 1, dict(summand.others)
        sin, cos = call(Op.SIN, x), call(Op.COS, x)
        if others.keys() <= {sin, cos} and self.upper == PI / 2 and summand.degree == ZERO:
            values = {"p": others.get(sin, ZERO) + 1, "q": others.get(cos, ZERO) + 1}
            return IntegralPiece(summand.weight, "integral.beta.sin", values)
        if len(others) > 1:
            raise _NoMatch
        if not others:
            if self.upper == INFINITY:
                raise _NoMatch
            return IntegralPiece(
                summand.weight, "integral.beta", {"p": p, "q": ONE, "r": ONE, "b": self.upper}
            )
        ((base, power),) = summand.others
        if base.op is Op.SIN and self.upper == INFINITY and summand.degree == number(-1):
            return IntegralPiece(
                summand.weight, "integral.sinc", {"c": self._frequency(summand, Op.SIN)}
            )
        if self.upper == ONE and (scale := self._multiple_of_log(base)) is not None:
            values = {"c": p, "p": power + 1}
            return IntegralPiece(
                summand.weight * _raised(scale, power), "integral.gamma.log", values
            )
        terms = self._powers(base)
        if len(terms) != 2 or ZERO not in terms:
            raise _NoMatch
        fixed, ((r, slope),) = terms.pop(ZERO), terms.items()
        if self.upper == INFINITY:
            values = {"p": p, "q": -power, "r": r, "c": fixed / slope}
            return IntegralPiece(
                summand.weight * _raised(slope, power), "integral.beta.tail", values
            )
        if not self.branch.plausible(eq(self.tidy(fixed + slope * self.upper**r), 0)):
            raise _NoMatch
        values = {"p": p, "q": power + 1, "r": r, "b": self.upper}
        return IntegralPiece(
            summand.weight * _raised(self.tidy(-slope), power), "integral.beta", values
        )

    def _multiple_of_log(self, base: Term) -> Term | None:
        """The c for which it is -c log(x)."""
        sign, log = (1, base.args[0]) if base.op is Op.NEG else (-1, base)
        powers = self.expander.powers(log.args[0]) if log.op is Op.LOG else None
        if not powers or [self.tidy(c) for c in powers.values()] != [ONE]:
            return None
        return self.tidy(sign * total(powers))


def _raised(base: Term, power: Term) -> Term:
    return ONE if base == ONE else base**power
