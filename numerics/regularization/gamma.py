"""The best regularization parameter γ* of Cucker and Smale, with every digit certified."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from math import isqrt
from typing import Any

from flint import fmpq

from numerics.exact import reals
from numerics.exact.balls import Point, refined
from numerics.exact.decimals import decimal, nearest_tie
from numerics.exact.reals import Real, Unknown, sign
from numerics.exact.trinomials import trinomial_root
from numerics.regularization.bounds import Announcer, Bound, Problem, bounds_of, require
from numerics.regularization.certified import Certified, Field, with_digits
from numerics.terms.display import Displayed
from numerics.terms.errors import InputError
from numerics.terms.tree import Term, gt, number

LARGEST_SIZE = 10**1000
_BRACKET_DIGITS = 6


@dataclass(frozen=True, repr=False)
class Optimum(Displayed):
    """γ* and what goes with it.

    The numbers are mpmath's, accurate to more than `digits` digits. `decimals` has each one
    correctly rounded, and `enclosures` a lower and an upper bound that are certain.
    """

    problem: Problem
    bound: Bound
    digits: int
    numbers: Mapping[str, Certified]
    exceeds_trivial: bool  # E(γ*) > M², which predicting zero achieves
    at_edge: tuple[str, ...] = ()  # the tuned exponents that lie at an end of the range searched

    gamma = property(lambda self: self.numbers["gamma"].value)
    v = property(lambda self: self.numbers["v"].value if "v" in self.numbers else None)
    A = property(lambda self: self.numbers["A"].value)
    S = property(lambda self: self.numbers["S"].value)
    E = property(lambda self: self.numbers["E"].value)
    enclosure = property(lambda self: self.numbers["gamma"].enclosure)

    @property
    def decimals(self) -> Mapping[str, str]:
        return Field(self.numbers, lambda x: x.decimal)

    @property
    def enclosures(self) -> Mapping[str, tuple[Any, Any]]:
        return Field(self.numbers, lambda x: x.enclosure)

    @cached_property
    def bracket(self) -> tuple[str, str]:
        """Lemma 7's bounds on γ*, rounded outwards."""

        def attempt() -> tuple[str, str]:
            lower, upper = map(bounds_of(self.problem, self.bound).lemma_7_bound, (1, 2))
            if min(lower.rel_accuracy_bits(), upper.rel_accuracy_bits()) < 64:
                raise Unknown
            return decimal(lower, _BRACKET_DIGITS, "down"), decimal(upper, _BRACKET_DIGITS, "up")

        return with_digits(30, attempt)

    def __repr__(self) -> str:
        numbers = ", ".join(f"{name}={value}" for name, value in self.numbers.items())
        return f"Optimum(bound={self.bound!r}, {numbers})"


def optimum(
    problem: Problem, bound: Bound, digits: int, progress: Announcer = lambda _: None
) -> Optimum:
    problem.check_ranges(bound)

    def attempt() -> Optimum:
        bounds = bounds_of(problem, bound, progress)
        balls = bounds.at_minimiser()
        progress("rounding")
        numbers = {name: Certified.of(ball, digits) for name, ball in balls.items()}
        return Optimum(problem, bound, digits, numbers, sign(balls["E"] - bounds.M**2) > 0)

    return with_digits(digits, attempt)


def lemma_7_root(c1: Term, c2: Term, s: Term, q: Term, digits: int) -> Certified:
    ranges = (
        ("c1", c1, 0, "c1 > 0"),
        ("c2", c2, 0, "c2 > 0"),
        ("q", q, 0, "q > 0"),
        ("s", s, q, "s > q"),
    )
    for name, value, least, wording in ranges:
        require(name, value, wording, gt(value, least))

    def attempt() -> Certified:
        values = [Point().value(term) for term in (s, q, c1, c2)]
        root = trinomial_root(*values)
        try:
            return Certified.of(root, digits)
        except Unknown:  # no ball settles a tie, but exact arithmetic may
            if root.rel_accuracy_bits() > 3.322 * digits + 16:
                if _solves(tie := nearest_tie(root, digits), *values):
                    return Certified.of(tie, digits)
            raise

    return with_digits(digits, attempt)


def _solves(x: fmpq, s: Real, q: Real, c1: Real, c2: Real) -> bool:
    gap = reals.power(x, s) - c1 * reals.power(x, q) - c2
    return isinstance(gap, fmpq) and gap == 0


def smallest_size(problem: Problem, bound: Bound, target: Term) -> int:
    """The least m at which E(γ*) is at most the target.

    E(γ*) falls strictly as m grows, since ln(4m/δ)/m does, so bisection finds it.
    """
    problem.check_ranges(bound)
    require("target", target, "target > 0", gt(target, 0))

    def reaches(m: int) -> bool:
        def attempt() -> bool:
            least = bounds_of(replace(problem, m=number(m)), bound).at_minimiser()["E"]
            return sign(least - Point().value(target)) <= 0

        try:
            return refined(attempt, tuple(m.bit_length() + spare for spare in (64, 256, 4096)))
        except Unknown:
            raise InputError(f"cannot tell whether m = {m} reaches the target") from None

    short, enough = 0, 1
    while not reaches(enough):
        if enough >= LARGEST_SIZE:
            raise InputError("no m up to 10**1000, which is the limit, reaches the target")
        short, enough = enough, min(max(2, enough * enough), LARGEST_SIZE)
    while enough - short > 1:
        middle = isqrt(short * enough) if enough > 4 * short > 0 else (short + enough) // 2
        short, enough = (short, middle) if reaches(middle) else (middle, enough)
    return enough
