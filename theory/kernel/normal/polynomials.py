"""Sums of a rational, powers of numbers, and a word of arrays that do not commute."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import lru_cache, reduce
from operator import matmul
from typing import Any, NamedTuple

from flint import fmpq

from numerics.terms.definitions import identity, zero
from numerics.terms.sorts import Array, Sort, Type
from numerics.terms.tree import Op, Term, flatten, number, product, total
from theory.kernel.evidence import Rejected

_MOST_MONOMIALS = 600

Word = tuple[Term, ...]  # the empty one is 1, or the identity
Powers = frozenset[tuple[Term, int]]


@lru_cache(maxsize=1 << 16)
def rank(term: Term) -> tuple[Any, ...]:
    """An order on terms that no spelling of a bound variable affects."""
    value = (term.label, str(term.sort)) if term.op is Op.NAME else str(term.value)
    return term.size, str(term.op), value, *map(rank, term.args)


class Monomial(NamedTuple):
    powers: Powers = frozenset()
    word: Word = ()

    @property
    def factors(self) -> list[tuple[Term, int]]:
        powers = list(self.powers)
        return sorted(powers, key=lambda power: rank(power[0])) if powers[1:] else powers

    @property
    def place(self) -> tuple[Any, ...]:
        """In the order of a sum."""
        return [*map(rank, self.word)], [(rank(atom), n) for atom, n in self.factors]

    @property
    def term(self) -> Term:
        """Without the identity that an empty word may stand for."""
        numbers = [atom if n == 1 else atom**n for atom, n in self.factors]
        return product([*numbers, joined(self.word)] if self.word else numbers)

    def without(self, atom: Term) -> Monomial:
        """With one factor less."""
        lowered = ((factor, n - (factor == atom)) for factor, n in self.powers)
        return self._replace(powers=frozenset(power for power in lowered if power[1]))


UNIT = Monomial()


def joined(word: Word) -> Term:
    return reduce(matmul, word)


def letters_of(term: Term) -> Word:
    return tuple(flatten(Op.MATMUL, term))


def shape(letter: Term) -> Array:
    if not isinstance(letter.sort, Array):
        raise Rejected(f"{letter} is no array")
    return letter.sort


class Polynomial:
    def __init__(self, terms: Iterable[tuple[Monomial, fmpq]] = ()) -> None:
        collected: dict[Monomial, fmpq] = {}
        for monomial, coefficient in terms:
            earlier = collected.get(monomial)
            collected[monomial] = coefficient if earlier is None else earlier + coefficient
        is_whole = all(collected.values())
        self.terms = collected if is_whole else {m: c for m, c in collected.items() if c}
        self._written: dict[Type, Term] = {}
        if len(self.terms) > _MOST_MONOMIALS:
            raise Rejected("a normal form has too many terms")

    @classmethod
    def of(cls, monomial: Monomial = UNIT, coefficient: fmpq | int = 1) -> Polynomial:
        return cls([(monomial, fmpq(coefficient))])

    @classmethod
    def atom(cls, term: Term) -> Polynomial:
        if isinstance(term.sort, Array):
            return cls.of(Monomial(word=(term,)))
        return cls.of(Monomial(frozenset({(term, 1)})))

    @classmethod
    def sum(cls, parts: Iterable[Polynomial]) -> Polynomial:
        return cls([pair for part in parts for pair in part.terms.items()])

    def __iter__(self) -> Iterator[tuple[Monomial, fmpq]]:
        return iter(self.terms.items())

    def __len__(self) -> int:
        return len(self.terms)

    def __add__(self, other: Polynomial) -> Polynomial:
        return Polynomial([*self.terms.items(), *other.terms.items()])

    def __sub__(self, other: Polynomial) -> Polynomial:
        return self + other.scaled(-1)

    def scaled(self, factor: fmpq | int) -> Polynomial:
        return Polynomial([(monomial, c * factor) for monomial, c in self.terms.items()])

    @property
    def ordered(self) -> list[tuple[Monomial, fmpq]]:
        pairs = list(self.terms.items())
        return sorted(pairs, key=lambda pair: pair[0].place, reverse=True) if pairs[1:] else pairs

    @property
    def constant(self) -> fmpq | None:
        """Its value, if it is a rational."""
        return self.terms.get(UNIT, fmpq(0)) if self.terms.keys() <= {UNIT} else None

    def primitive(self) -> tuple[fmpq, Powers, Polynomial]:
        """Its first coefficient, the powers in all its terms, and the rest. It is not zero."""
        content = self.ordered[0][1]
        common = frozenset.intersection(*(m.powers for m in self.terms))
        rest = ((m._replace(powers=m.powers - common), c / content) for m, c in self)
        return content, common, Polynomial(rest)

    def term(self, sort: Type = Sort.REAL) -> Term:
        if sort not in self._written:
            self._written[sort] = self._term(sort)
        return self._written[sort]

    def _term(self, sort: Type) -> Term:
        summands = []
        for monomial, coefficient in self.ordered:
            unit = [identity(sort)] if isinstance(sort, Array) and not monomial.word else []
            size = product([number(abs(coefficient)), monomial.term, *unit])
            summands.append(size if coefficient > 0 else -size)
        return total(summands) if summands else zero(sort)
