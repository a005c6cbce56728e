"""Where notation has several readings: what settles each, and trying all that stay open."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

from theory.documents.syntax.tokens import Token, Unreadable

CONSTANTS = ("e", r"\pi")
BASE = re.compile("[2-9]|[1-9][0-9]{1,3}")  # that a convention may give to log
ITERATION = re.compile(r"(\\ell ?|[a-zA-Z])([-+]\d)?")  # a superscript that may count iterates
MOST_READINGS = 16
_MOST_ATTEMPTS = 200

# The two readings of each construct. The first is the more usual.
READINGS = {
    "slash": ("wide", "narrow"),  # 1/2m
    "log": ("wide", "narrow"),  # \log 2m
    "argument": ("bracket", "product"),  # \sin(n + 1)x
    "power": ("outside", "inside"),  # \log(n)^2
    "sum": ("narrow", "wide"),  # \sum_i x_i + 1
    "operator": ("wide", "narrow"),  # \max_x f(x) + x
    "lattice": ("wide", "narrow"),  # 1 \vee a + b
    "bars": ("apart", "nested"),  # |a|b|c|
    "braces": ("unseen", "brackets"),  # {a + b}c
    "bracket": ("function", "factor"),  # f(a + b)
    "delta": ("name", "factor"),  # \Delta x
    "superscript": ("label", "power"),  # x_i^t
    "transpose": ("transpose", "power"),  # x^T
    "prime": ("label", "transpose"),  # X'
    "plus": ("label", "part"),  # x_+
    "fraction": ("mixed", "product"),  # 2\frac12
    "limit": ("reals", "integers"),  # \lim_{t \to \infty} r^t
    "half-line": ("closed", "open"),  # \mathbb{R}_+
    "d": ("differential", "factor"),  # \frac{dy}{dx}
    "range": ("shared", "apart"),  # a \le x, y \le b
    "comma": ("thousands", "decimal"),  # 1{,}250
    "norm": ("operator", "frobenius"),  # \|A\| of a matrix
    "lesssim": ("constants", "logarithms"),  # what it hides
    "e": ("constant", "name"),
    "pi": ("constant", "name"),
}


class Choice(NamedTuple):
    kind: str
    subject: str  # the same text is read the same way throughout a step
    reading: str


@dataclass(frozen=True)
class Usage:
    """How a whole document uses each family of names."""

    functions: Collection[str] = ()
    factors: Collection[str] = ()
    scalars: Collection[str] = ()
    arrays: Collection[str] = ()
    iterates: Collection[str] = ()  # numbers, of which an update shows that xᵏ may be no power
    brackets_its_summands: bool = False
    transposes_by_primes: bool = False


@dataclass
class Conventions:
    numbers: Collection[str] = ()  # names that have a hypothesis
    standing: Collection[str] = ()  # names that stand as numbers in the formula
    functions: Collection[str] = ()  # declared
    settled: Mapping[str, str] = field(default_factory=dict)
    usage: Usage | None = None  # None for a formula on its own
    planned: Mapping[tuple[str, str], str] = field(default_factory=dict)
    choices: list[Choice] = field(default_factory=list)
    reals: Collection[str] = ()  # names that are declared to be numbers
    repurposed: Mapping[str, bool] = field(default_factory=dict)  # see `Said`; true if surely
    has_entropies: bool = False  # the text has spoken of them
    surveying: bool = False  # a first pass, to learn how the names are used
    parser: type | None = None  # one that gives more forms a structure

    def is_number(self, spelling: str) -> bool:
        return spelling in self.numbers or spelling in self.standing

    def is_constant(self, spelling: str, *, is_raised: bool = False) -> bool:
        """Whether it is Euler's number or π. Raised to a letter, an e seldom is anything else."""
        kind = spelling.lstrip("\\")
        if spelling not in CONSTANTS:
            return False
        if kind not in self.settled and spelling not in self.repurposed:
            return True
        if kind not in self.settled and self.repurposed[spelling] != is_raised:
            return is_raised
        return self.reads(kind, spelling, "constant")

    def reads(self, kind: str, subject: str, reading: str) -> bool:
        if kind in self.settled:
            return self.settled[kind] == reading
        choice = Choice(kind, subject, self.planned.get((kind, subject), READINGS[kind][0]))
        if choice not in self.choices:
            self.choices.append(choice)
        return choice.reading == reading


Reading = TypeVar("Reading")


def each_reading(
    attempt: Callable[[Mapping[tuple[str, str], str], list[Choice]], Reading], where: Token
) -> Iterator[tuple[Reading, list[Choice]]]:
    """`attempt` follows a plan, and lists the choices that it met. Only bars may fail to pair."""
    plans: list[dict[tuple[str, str], str]] = [{}]
    errors, found = [], 0
    for _ in range(_MOST_ATTEMPTS):
        plan, met = plans.pop(), list[Choice]()
        try:
            yield attempt(plan, met), met
            found += 1
        except Unreadable as error:
            if all(choice.kind != "bars" for choice in met):
                raise
            errors.append(error)
        for i, choice in enumerate(met):
            if choice[:2] not in plan:
                before = {earlier[:2]: earlier.reading for earlier in met[:i]}
                plans.append({**plan, **before, choice[:2]: READINGS[choice.kind][1]})
        if not plans and not found:
            raise errors[0]
        if not plans:
            return
        if found >= MOST_READINGS:
            break
    if not found:
        raise errors[0]
    advice = "declare its functions, or add brackets"
    raise Unreadable(where, f"it has more than {MOST_READINGS} readings; {advice}")
