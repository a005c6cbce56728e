"""The best regularization parameter γ* of Cucker and Smale, with every digit certified."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, get_args

from flint import arb
from mpmath import mp
from mpmath.libmp import from_man_exp

from numerics.balls import refined
from numerics.bounds import Bound, Problem, bounds_of
from numerics.decimals import decimal
from numerics.errors import InputError
from numerics.reals import Unknown, sign

MOST_DIGITS = 1_000_000
_BRACKET_DIGITS = 6


@dataclass(frozen=True)
class Optimum:
    """γ* and what goes with it.

    The numbers are mpmath's, accurate to more than `digits` digits. `decimals` has each one
    correctly rounded, and `enclosures` a lower and an upper bound that are certain.
    """

    problem: Problem
    bound: Bound
    digits: int
    decimals: Mapping[str, str]
    enclosures: Mapping[str, tuple[Any, Any]] = field(repr=False)
    bracket: tuple[str, str]  # Lemma 7's bounds on γ*, rounded outwards
    exceeds_trivial: bool  # E(γ*) > M², which predicting zero achieves

    def _middle(self, name: str) -> Any:
        return mp.ldexp(mp.fadd(*self.enclosures[name], exact=True), -1)

    gamma = property(lambda self: self._middle("gamma"))
    v = property(lambda self: self._middle("v") if "v" in self.enclosures else None)
    A = property(lambda self: self._middle("A"))
    S = property(lambda self: self._middle("S"))
    E = property(lambda self: self._middle("E"))
    enclosure = property(lambda self: self.enclosures["gamma"])


def optimum(problem: Problem, bound: Bound, digits: int) -> Optimum:
    if bound not in get_args(Bound):
        raise InputError(f"bound must be printed, corrected or sharp, not {bound!r}")
    if not isinstance(digits, int) or not 1 <= digits <= MOST_DIGITS:
        raise InputError(f"digits must be a whole number from 1 to {MOST_DIGITS}, not {digits!r}")

    problem.check_ranges(bound)

    def attempt() -> Optimum:
        bounds = bounds_of(problem, bound)
        gamma = bounds.minimiser()
        balls = {"gamma": gamma, **bounds.parts(gamma)}
        if any(ball.rel_accuracy_bits() < 3.33 * digits + 16 for ball in balls.values()):
            raise Unknown
        return Optimum(
            problem,
            bound,
            digits,
            decimals={name: decimal(ball, digits) for name, ball in balls.items()},
            enclosures={name: (to_mpf(b.lower()), to_mpf(b.upper())) for name, b in balls.items()},
            bracket=(
                decimal(bounds.lemma_7_bound(1), _BRACKET_DIGITS, "down"),
                decimal(bounds.lemma_7_bound(2), _BRACKET_DIGITS, "up"),
            ),
            exceeds_trivial=sign(balls["E"] - bounds.M**2) > 0,
        )

    # Spare bits rise until no digit is in doubt, which only a near tie in the rounding delays.
    needed = int(3.33 * digits)
    try:
        return refined(attempt, tuple(needed + (96 << 2 * i) for i in range(8)))
    except Unknown:
        raise InputError(f"cannot certify the rounding to {digits} digits; try another") from None


def to_mpf(exact: arb) -> Any:
    mantissa, exponent = exact.man_exp()
    return mp.make_mpf(from_man_exp(int(mantissa), int(exponent)))
