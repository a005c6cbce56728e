"""The bounds on the error as functions of γ, with their minimisers, at Arb's working precision."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Literal

from flint import arb, fmpq

from numerics.balls import Point, refined
from numerics.errors import InputError
from numerics.reals import NoValue, Real, Unknown
from numerics.roots import positive_zero
from numerics.terms import Op, Term, all_of, call, eq, ge, gt, le, lt

Bound = Literal["printed", "corrected", "sharp"]

_C0_PER_SAMPLE = {"printed": fmpq(1, 4), "corrected": fmpq(8)}


@dataclass(frozen=True)
class Problem:
    """The constants of a bound, as exact closed terms. The sharp bound needs no `C_t`."""

    m: Term
    C_t: Term | None
    C_K: Term
    M: Term
    source_norm: Term
    delta: Term
    theta: Term
    t: Term

    def check_ranges(self, bound: Bound) -> None:
        whole = eq(call(Op.FLOOR, self.m), self.m)
        sign, below = ("<=", le) if bound == "sharp" else ("<", lt)
        ranges = {
            "m": ("a whole number, m >= 1", all_of(ge(self.m, 1), whole)),
            "C_K": ("C_K >= 1", ge(self.C_K, 1)),
            "M": ("M >= 1", ge(self.M, 1)),
            "source_norm": ("source_norm > 0", gt(self.source_norm, 0)),
            "delta": ("0 < delta <= 1", all_of(gt(self.delta, 0), le(self.delta, 1))),
            "theta": (f"0 < theta {sign} 1", all_of(gt(self.theta, 0), below(self.theta, 1))),
            "t": ("0 < t < 2", all_of(gt(self.t, 0), lt(self.t, 2))),
        }
        if self.C_t is not None:
            ranges["C_t"] = ("C_t > 0", gt(self.C_t, 0))
        for name, (wording, condition) in ranges.items():
            require(name, getattr(self, name), wording, condition)


def require(name: str, value: Term, wording: str, condition: Term) -> None:
    subject = f"{name} = {value}"
    try:
        inside = refined(lambda: Point().truth(condition))
    except NoValue as error:
        raise InputError(f"{subject} has no value: {error.reason}") from None
    except Unknown:
        raise InputError(f"cannot tell whether {subject} is in its range: {wording}") from None
    if not inside:
        raise InputError(f"{subject} is outside the paper's range: {wording}")


class Bounds(ABC):
    """A bound E, its approximation part A and its sample part S.

    The minimiser is x**power, where x is the positive solution of x**degree = c_1*x + c_2.
    """

    degree: Real
    c_1: arb
    c_2: arb
    power = 1

    def __init__(self, problem: Problem) -> None:
        value = Point().value
        self.m, self.delta, self.theta = map(value, (problem.m, problem.delta, problem.theta))
        self.C_K, self.M = value(problem.C_K), value(problem.M)
        self.source = arb(value(problem.source_norm))

    @abstractmethod
    def parts(self, gamma: arb) -> dict[str, arb]:
        """A, S and E, by name, and v if the bound has one."""

    def minimiser(self) -> arb:
        return _trinomial_zero(self.degree, fmpq(1), self.c_1, self.c_2) ** self.power

    def lemma_7_bound(self, factor: int) -> arb:
        """Below the minimiser for a factor of 1; Lemma 7's upper bound for a factor of 2."""
        first = (factor * self.c_1) ** arb(1 / (self.degree - 1))
        return first.max((factor * self.c_2) ** arb(1 / self.degree)) ** self.power


class PapersBounds(Bounds):
    def __init__(self, problem: Problem, bound: Bound) -> None:
        super().__init__(problem)
        if problem.C_t is None:
            raise InputError(f"C_t is needed for the {bound} bound")
        t, c0 = Point().value(problem.t), _C0_PER_SAMPLE[bound] * self.m
        c1, c2 = arb(4 * self.m / self.delta).log(), arb(Point().value(problem.C_t)) ** arb(t)
        self.v = _trinomial_zero(t + 2, t, c1 / c0, c2 / c0)
        self.degree = self.theta + 2
        self.c_1 = 64 * self.M**2 * self.C_K * self.v / (self.theta * self.source**2)
        self.c_2 = self.c_1 * self.C_K

    def parts(self, gamma: arb) -> dict[str, arb]:
        A = gamma ** arb(self.theta) * self.source**2
        S = 32 * (self.M * (gamma + self.C_K) / gamma) ** 2 * self.v
        return {"v": self.v, "A": A, "S": S, "E": A + S}


class SharpBounds(Bounds):
    """The repaired proof's E_B = (A + S)**2, whose parts bound distances and not their squares."""

    power = 2

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        self.tau = (2 * arb(4 / self.delta).log() / self.m).sqrt()
        scale = self.tau * self.M * self.C_K / (self.theta * self.source)
        self.degree, self.c_1, self.c_2 = (
            self.theta + 3,
            4 * scale,
            3 * scale * arb(self.C_K).sqrt(),
        )

    def parts(self, gamma: arb) -> dict[str, arb]:
        k = (self.C_K / gamma).sqrt()
        A, S = self.source * gamma ** arb(self.theta / 2), self.tau * self.M * k**2 * (2 + k)
        return {"A": A, "S": S, "E": (A + S) ** 2}

    def additive_optimum(self) -> tuple[arb, arb]:
        """The minimiser and least value of the repaired proof's other bound, E_A."""
        scale, root = self.tau * self.M**2, arb(self.C_K).sqrt()
        sample = [(4 * scale * root**2, 2), (3 * scale * root**3, 3), (scale * root**4 / 2, 4)]
        pull = [(-c * n / 2, fmpq(-n, 2)) for c, n in sample]
        gamma = positive_zero([(self.theta * self.source**2, self.theta), *pull])
        least = self.source**2 * gamma ** arb(self.theta)
        return gamma, sum((c / gamma.sqrt() ** n for c, n in sample), least)


def bounds_of(problem: Problem, bound: Bound) -> Bounds:
    return SharpBounds(problem) if bound == "sharp" else PapersBounds(problem, bound)


def _trinomial_zero(s: Real, q: Real, c1: Real, c2: Real) -> arb:
    return positive_zero([(fmpq(1), s), (-c1, q), (-c2, fmpq(0))])
