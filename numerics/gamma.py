"""The best regularization parameter γ* of Cucker and Smale, with every digit certified."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, get_args

from flint import arb, fmpq
from mpmath import mp
from mpmath.libmp import from_man_exp

from numerics.balls import Point, refined
from numerics.decimals import decimal
from numerics.errors import InputError
from numerics.reals import NoValue, Real, Unknown, sign
from numerics.roots import positive_zero
from numerics.terms import Op, Term, all_of, call, eq, ge, gt, le, lt

Bound = Literal["printed", "corrected"]

MOST_DIGITS = 1_000_000
_C0_PER_SAMPLE = {"printed": fmpq(1, 4), "corrected": fmpq(8)}
_BRACKET_DIGITS = 6


@dataclass(frozen=True)
class Problem:
    """The constants of the bound E, as exact closed terms."""

    m: Term
    C_t: Term
    C_K: Term
    M: Term
    source_norm: Term
    delta: Term
    theta: Term
    t: Term

    def __post_init__(self) -> None:
        ranges = {
            "m": (
                "a whole number, m >= 1",
                all_of(ge(self.m, 1), eq(call(Op.FLOOR, self.m), self.m)),
            ),
            "C_t": ("C_t > 0", gt(self.C_t, 0)),
            "C_K": ("C_K >= 1", ge(self.C_K, 1)),
            "M": ("M >= 1", ge(self.M, 1)),
            "source_norm": ("source_norm > 0", gt(self.source_norm, 0)),
            "delta": ("0 < delta <= 1", all_of(gt(self.delta, 0), le(self.delta, 1))),
            "theta": ("0 < theta < 1", all_of(gt(self.theta, 0), lt(self.theta, 1))),
            "t": ("0 < t < 2", all_of(gt(self.t, 0), lt(self.t, 2))),
        }
        for name, (wording, condition) in ranges.items():
            _require(f"{name} = {getattr(self, name)}", wording, condition)


def _require(subject: str, wording: str, condition: Term) -> None:
    try:
        inside = refined(lambda: Point().truth(condition))
    except NoValue as error:
        raise InputError(f"{subject} has no value: {error.reason}") from None
    except Unknown:
        raise InputError(f"cannot tell whether {subject} is in its range: {wording}") from None
    if not inside:
        raise InputError(f"{subject} is outside the paper's range: {wording}")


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
    v = property(lambda self: self._middle("v"))
    A = property(lambda self: self._middle("A"))
    S = property(lambda self: self._middle("S"))
    E = property(lambda self: self._middle("E"))
    enclosure = property(lambda self: self.enclosures["gamma"])


class Bounds:
    """The approximation bound A and the sample bound S, at Arb's working precision."""

    def __init__(self, problem: Problem, bound: Bound) -> None:
        value = Point().value
        m, t = value(problem.m), value(problem.t)
        self.theta, self.C_K, self.M = map(value, (problem.theta, problem.C_K, problem.M))
        self.source = arb(value(problem.source_norm)) ** 2
        c0 = _C0_PER_SAMPLE[bound] * m
        c1 = arb(4 * m / value(problem.delta)).log()
        c2 = arb(value(problem.C_t)) ** arb(t)
        self.v = _trinomial_zero(t + 2, t, c1 / c0, c2 / c0)
        # Equation (6) is γ**(θ + 2) - slope*γ - slope*C_K = 0.
        self.slope = 64 * self.M**2 * self.C_K * self.v / (self.theta * self.source)

    def A(self, gamma: arb) -> arb:
        return gamma ** arb(self.theta) * self.source

    def S(self, gamma: arb) -> arb:
        return 32 * (self.M * (gamma + self.C_K) / gamma) ** 2 * self.v

    def minimiser(self) -> arb:
        return _trinomial_zero(self.theta + 2, fmpq(1), self.slope, self.slope * self.C_K)

    def lemma_7_bound(self, factor: int) -> arb:
        """Below γ* for a factor of 1; Lemma 7's upper bound for a factor of 2."""
        first = (factor * self.slope) ** arb(1 / (self.theta + 1))
        return first.max((factor * self.slope * self.C_K) ** arb(1 / (self.theta + 2)))


def _trinomial_zero(s: Real, q: Real, c1: Real, c2: Real) -> arb:
    return positive_zero([(fmpq(1), s), (-c1, q), (-c2, fmpq(0))])


def optimum(problem: Problem, bound: Bound, digits: int) -> Optimum:
    if bound not in get_args(Bound):
        raise InputError(f"bound must be printed or corrected, not {bound!r}")
    if not isinstance(digits, int) or not 1 <= digits <= MOST_DIGITS:
        raise InputError(f"digits must be a whole number from 1 to {MOST_DIGITS}, not {digits!r}")

    def attempt() -> Optimum:
        bounds = Bounds(problem, bound)
        gamma = bounds.minimiser()
        A, S = bounds.A(gamma), bounds.S(gamma)
        balls = {"gamma": gamma, "v": bounds.v, "A": A, "S": S, "E": A + S}
        if any(ball.rel_accuracy_bits() < 3.33 * digits + 16 for ball in balls.values()):
            raise Unknown
        return Optimum(
            problem,
            bound,
            digits,
            decimals={name: decimal(ball, digits) for name, ball in balls.items()},
            enclosures={name: (_mpf(b.lower()), _mpf(b.upper())) for name, b in balls.items()},
            bracket=(
                decimal(bounds.lemma_7_bound(1), _BRACKET_DIGITS, "down"),
                decimal(bounds.lemma_7_bound(2), _BRACKET_DIGITS, "up"),
            ),
            exceeds_trivial=sign(A + S - bounds.M**2) > 0,
        )

    # Spare bits rise until no digit is in doubt, which only a near tie in the rounding delays.
    needed = int(3.33 * digits)
    try:
        return refined(attempt, tuple(needed + (96 << 2 * i) for i in range(8)))
    except Unknown:
        raise InputError(f"cannot certify the rounding to {digits} digits; try another") from None


def _mpf(exact: arb) -> Any:
    mantissa, exponent = exact.man_exp()
    return mp.make_mpf(from_man_exp(int(mantissa), int(exponent)))
