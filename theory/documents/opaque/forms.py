"""Normal forms: sums of a rational, powers of numbers that commute, and a word that does not."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from flint import fmpq

from numerics.terms.errors import InputError
from numerics.terms.tree import Term

MOST_TERMS = 1000


class Letter(NamedTuple):
    atom: Term
    transposed: bool = False


Word = tuple[Letter, ...]
Powers = frozenset[tuple[Term, int]]


class OpaqueMonomial(NamedTuple):
    powers: Powers = frozenset()
    word: Word = ()

    def times(self, other: OpaqueMonomial) -> OpaqueMonomial:
        powers = dict(self.powers)
        for atom, exponent in other.powers:
            powers[atom] = powers.get(atom, 0) + exponent
        return OpaqueMonomial(frozenset(p for p in powers.items() if p[1]), self.word + other.word)

    def inverse(self) -> OpaqueMonomial:
        return OpaqueMonomial(frozenset((atom, -exponent) for atom, exponent in self.powers))


UNIT = OpaqueMonomial()


def power(atom: Term, exponent: int = 1) -> OpaqueMonomial:
    return OpaqueMonomial(frozenset({(atom, exponent)}))


def transposed(word: Word) -> Word:
    return tuple(Letter(atom, not flipped) for atom, flipped in reversed(word))


class Form:
    def __init__(self, terms: Iterable[tuple[OpaqueMonomial, fmpq]] = ()) -> None:
        collected: dict[OpaqueMonomial, fmpq] = {}
        for monomial, coefficient in terms:
            collected[monomial] = collected.get(monomial, 0) + coefficient
        self.terms = {monomial: c for monomial, c in collected.items() if c}

    @classmethod
    def of(cls, monomial: OpaqueMonomial = UNIT, coefficient: fmpq | int = 1) -> Form:
        return cls([(monomial, fmpq(coefficient))])

    def __iter__(self) -> Iterator[tuple[OpaqueMonomial, fmpq]]:
        return iter(self.terms.items())

    def __len__(self) -> int:
        return len(self.terms)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Form) and self.terms == other.terms

    def __hash__(self) -> int:
        return hash(frozenset(self.terms))

    def __add__(self, other: Form) -> Form:
        return Form([*self, *other])

    def __neg__(self) -> Form:
        return Form((monomial, -c) for monomial, c in self)

    def __sub__(self, other: Form) -> Form:
        return self + -other

    def __mul__(self, other: Form) -> Form:
        if len(self) * len(other) > MOST_TERMS:
            raise InputError(f"it multiplies out to more than {MOST_TERMS} terms, the limit")
        return Form((m.times(n), a * b) for m, a in self for n, b in other)
