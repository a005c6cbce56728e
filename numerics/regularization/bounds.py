"""The bounds on the error as functions of γ, with their minimisers, at Arb's working precision."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Literal, NamedTuple, get_args

from flint import arb, fmpq

from numerics.exact.balls import Point, refined
from numerics.exact.logarithms import log
from numerics.exact.reals import NoValue, Real, Unknown
from numerics.exact.roots import positive_zero
from numerics.exact.trinomials import trinomial_root
from numerics.terms.errors import InputError
from numerics.terms.tree import Op, Term, all_of, call, eq, ge, gt, le, lt

Bound = Literal["printed", "corrected", "sharp"]

Announcer = Callable[[str], object]  # is told what comes next

C0_PER_SAMPLE = {"printed": fmpq(1, 4), "corrected": fmpq(8)}


class Range(NamedTuple):
    wording: str
    low: int
    has_low: bool
    high: int = 0  # for none
    has_high: bool = False
    is_whole: bool = False

    def has(self, x: fmpq) -> bool:
        above = x >= self.low if self.has_low else x > self.low
        below = not self.high or (x <= self.high if self.has_high else x < self.high)
        return above and below and (x.q == 1 or not self.is_whole)

    def condition(self, x: Term) -> Term:
        parts = [(ge if self.has_low else gt)(x, self.low)]
        if self.high:
            parts.append((le if self.has_high else lt)(x, self.high))
        if self.is_whole:
            parts.append(eq(call(Op.FLOOR, x), x))
        return all_of(*parts)


@cache
def ranges_of(bound: Bound) -> dict[str, Range]:
    if bound not in get_args(Bound):
        raise InputError(f"bound must be printed, corrected or sharp, not {bound!r}")
    is_sharp = bound == "sharp"
    return {
        "m": Range("a whole number, m >= 1", 1, True, is_whole=True),
        "C_K": Range("C_K >= 1", 1, True),
        "M": Range("M >= 1", 1, True),
        "source_norm": Range("source_norm > 0", 0, False),
        "delta": Range("0 < delta <= 1", 0, False, 1, True),
        "theta": Range(f"0 < theta {'<=' if is_sharp else '<'} 1", 0, False, 1, is_sharp),
        "t": Range("0 < t < 2", 0, False, 2),
        "C_t": Range("C_t > 0", 0, False),
    }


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
        for name, range_ in ranges_of(bound).items():
            value = getattr(self, name)
            if value is not None and not (value.op is Op.NUMBER and range_.has(value.value)):
                require(name, value, range_.wording, range_.condition(value))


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

    def __init__(self, problem: Problem, progress: Announcer) -> None:
        self._value, self._progress = Point().value, progress
        self.m, self.delta, self.theta = map(self._value, (problem.m, problem.delta, problem.theta))
        self.C_K, self.M = self._value(problem.C_K), self._value(problem.M)
        self.source = self._value(problem.source_norm)
        progress("the logarithm")

    @abstractmethod
    def _parts(self, x: arb, x_to_theta: arb) -> dict[str, arb]: ...

    def parts(self, gamma: arb) -> dict[str, arb]:
        """A, S and E, by name, and v if the bound has one."""
        x = gamma if self.power == 1 else gamma.sqrt()
        return self._parts(x, x ** arb(self.theta))

    def at_minimiser(self) -> dict[str, arb]:
        """The minimiser as gamma, with the parts there."""
        self._progress("gamma*")
        x = trinomial_root(self.degree, fmpq(1), self.c_1, self.c_2)
        self._progress("the bound")
        # The equation gives x**theta without a power.
        x_to_theta = (self.c_1 * x + self.c_2) / x ** (self.power + 1)
        return {"gamma": x if self.power == 1 else x * x, **self._parts(x, x_to_theta)}

    def lemma_7_bound(self, factor: int) -> arb:
        """Below the minimiser for a factor of 1; Lemma 7's upper bound for a factor of 2."""
        first = (factor * self.c_1) ** arb(1 / (self.degree - 1))
        return first.max((factor * self.c_2) ** arb(1 / self.degree)) ** self.power


class PapersBounds(Bounds):
    def __init__(self, problem: Problem, bound: Bound, progress: Announcer) -> None:
        super().__init__(problem, progress)
        if problem.C_t is None:
            raise InputError(f"C_t is needed for the {bound} bound")
        t, C_t, confidence = (
            self._value(problem.t),
            self._value(problem.C_t),
            log(4 * self.m / self.delta),
        )
        progress("v*")
        # In v/C_t the equation needs no power of C_t.
        scale = 1 / (C0_PER_SAMPLE[bound] * self.m * C_t**2)
        self.v = trinomial_root(t + 2, t, confidence * scale, scale) * C_t
        self.degree = self.theta + 2
        self.c_1 = self.v * (64 * self.M**2 * self.C_K / (self.theta * self.source**2))
        self.c_2 = self.c_1 * self.C_K

    def _parts(self, x: arb, x_to_theta: arb) -> dict[str, arb]:
        A, ratio = x_to_theta * self.source**2, 1 + self.C_K / x
        S = ratio * ratio * self.v * (32 * self.M**2)
        return {"v": self.v, "A": A, "S": S, "E": A + S}


class SharpBounds(Bounds):
    """The repaired proof's E_B = (A + S)**2, whose parts bound distances and not their squares."""

    power = 2

    def __init__(self, problem: Problem, progress: Announcer = lambda _: None) -> None:
        super().__init__(problem, progress)
        self.tau = (2 * log(4 / self.delta) / self.m).sqrt()
        self._root = arb(self.C_K).sqrt()
        scale = self.tau * (self.M * self.C_K / (self.theta * self.source))
        self.degree, self.c_1, self.c_2 = self.theta + 3, 4 * scale, 3 * scale * self._root

    def _parts(self, x: arb, x_to_theta: arb) -> dict[str, arb]:
        k = self._root / x
        A, S = x_to_theta * self.source, self.tau * self.M * k * k * (2 + k)
        return {"A": A, "S": S, "E": (A + S) ** 2}

    def additive_optimum(self) -> tuple[arb, arb]:
        """The minimiser and least value of the repaired proof's other bound, E_A."""
        scale, root = self.tau * self.M**2, arb(self.C_K).sqrt()
        sample = [(4 * scale * root**2, 2), (3 * scale * root**3, 3), (scale * root**4 / 2, 4)]
        pull = [(-c * n / 2, fmpq(-n, 2)) for c, n in sample]
        gamma = positive_zero([(self.theta * self.source**2, self.theta), *pull])
        least = gamma ** arb(self.theta) * self.source**2
        return gamma, sum((c / gamma.sqrt() ** n for c, n in sample), least)


def bounds_of(problem: Problem, bound: Bound, progress: Announcer = lambda _: None) -> Bounds:
    return (
        SharpBounds(problem, progress)
        if bound == "sharp"
        else PapersBounds(problem, bound, progress)
    )
