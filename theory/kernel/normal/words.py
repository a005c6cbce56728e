"""Multiplying, transposing and contracting words, under the equations that rewrite them."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import reduce

from numerics.terms.definitions import bound, inner
from numerics.terms.tree import Op, Sort, Term, call, dimension, number
from theory.kernel.evidence import Rejected
from theory.kernel.normal.polynomials import Monomial, Polynomial, Word, joined, rank, shape

_MOST_REWRITINGS = 4000
_LINEAR = (Op.SUM, Op.MEAN, Op.CONDITIONAL)


def through(functional: Term, linear_map: Callable[[Term], Term]) -> Term:
    """A sum or a mean, with a linear map applied to its body instead."""
    fn, *rest = functional.args

    def body(x: Term) -> Term:
        if functional.op is not Op.CONDITIONAL:
            return linear_map(fn(x))
        value, *given = fn(x).args
        return call(Op.TUPLE, linear_map(value), *given)

    return functional.with_args([bound(fn.value, body, fn.hint), *rest])


def is_linear(term: Term) -> bool:
    """Whether it is a finite sum or a mean, which commutes with linear maps."""
    ranges = (term.args[0].value, *(end.sort for end in term.args[1:])) if term.op is Op.SUM else ()
    return term.op in _LINEAR and all(sort is Sort.INTEGER for sort in ranges)


class Words(ABC):
    def __init__(self) -> None:
        self.rewritings: dict[Word, Term] = {}
        self._rewritten, self._nesting = 0, 0

    @abstractmethod
    def form(self, term: Term) -> Polynomial: ...

    @abstractmethod
    def atom(self, term: Term) -> Polynomial:
        """For a term whose arguments are in normal form."""

    def canonical(self, term: Term) -> Term:
        return self.form(term).term(term.sort)

    @contextmanager
    def counting(self) -> Iterator[None]:
        """Each outermost term has the same number of rewritings, whatever came before."""
        if self._nesting == 0:
            self._rewritten = 0
        self._nesting += 1
        try:
            yield
        finally:
            self._nesting -= 1

    def spend(self) -> None:
        self._rewritten += 1
        if self._rewritten > _MOST_REWRITINGS:
            raise Rejected("the equations do not stop rewriting")

    def times(self, *factors: Polynomial) -> Polynomial:
        return reduce(self._times, factors, Polynomial.of())

    def _times(self, left: Polynomial, right: Polynomial) -> Polynomial:
        terms = []
        for m, a in left:
            for n, b in right:
                if isinstance(product := self._product(m, n), Monomial):
                    terms.append((product, a * b))
                else:
                    terms += [(monomial, c * a * b) for monomial, c in product]
        return Polynomial(terms)

    def _product(self, left: Monomial, right: Monomial) -> Monomial | Polynomial:
        powers = dict(left.powers)
        for atom, exponent in right.powers:
            powers[atom] = powers.get(atom, 0) + exponent
        squares = []
        for atom, exponent in powers.items():
            if exponent == 1:
                continue
            if atom.op is Op.CASES:  # an indicator
                powers[atom] = 1
            elif atom.op in (Op.NORM, Op.ABS) and exponent > 1:
                powers[atom] = exponent % 2
                squares += [self.form(inner(atom.args[0], atom.args[0]))] * (exponent // 2)
        numbers = frozenset([power for power in powers.items() if power[1]])
        if not (left.word and right.word):
            plain = Monomial(numbers, left.word + right.word)
            return self.times(Polynomial.of(plain), *squares) if squares else plain
        return self.times(
            Polynomial.of(Monomial(numbers)), self.word(left.word + right.word), *squares
        )

    def word(self, word: Word) -> Polynomial:
        """A row, any matrices and a column make a number."""
        if (rewritten := self._rewriting(word)) is not None:
            return rewritten
        start = None
        for i, letter in enumerate(word):
            start = i if shape(letter).rows is None else start
            if start is not None and shape(letter).is_column:
                rest = word[:start] + word[i + 1 :]
                return self.times(self._number(word[start : i + 1]), self.word(rest))
        return Polynomial.of(Monomial(word=word))

    def _rewriting(self, word: Word) -> Polynomial | None:
        for pattern, value in self.rewritings.items():
            for i in range(len(word) - len(pattern) + 1):
                if word[i : i + len(pattern)] == pattern:
                    self.spend()
                    before, after = self.word(word[:i]), self.word(word[i + len(pattern) :])
                    return self.times(before, self.form(value), after)
        return None

    def _turned(self, word: Word) -> Word | None:
        """The transposed word, unless that is rewritten to something else."""
        letters = [self.transposed(letter) for letter in reversed(word)]
        monomials = [m for letter in letters for m, c in letter if c == 1 and len(letter) == 1]
        if len(monomials) < len(word) or any(m.powers or len(m.word) != 1 for m in monomials):
            return None
        turned = tuple(m.word[0] for m in monomials)
        return turned if self._rewriting(turned) is None else None

    def _number(self, word: Word) -> Polynomial:
        turned = self._turned(word)
        return self.atom(min(map(joined, filter(None, (word, turned))), key=rank))

    def transposed(self, letter: Term) -> Polynomial:
        if letter.op is Op.TRANSPOSE:
            return self.word(letter.args)
        if letter.op is Op.INVERSE:
            return self.form(call(Op.INVERSE, letter.args[0].T))
        if is_linear(letter):
            return self.form(through(letter, lambda body: body.T))
        return self.word((letter.T,))

    def on_words(self, form: Polynomial, linear_map: Callable[[Word], Polynomial]) -> Polynomial:
        return Polynomial.sum(
            self.times(Polynomial.of(Monomial(m.powers), c), linear_map(m.word)) for m, c in form
        )

    def transpose(self, form: Polynomial) -> Polynomial:
        return self.on_words(form, lambda word: self.times(*map(self.transposed, reversed(word))))

    def trace(self, matrix: Term) -> Polynomial:
        def of_word(word: Word) -> Polynomial:
            if not word:
                return self.form(dimension(shape(matrix).dimensions[0]))
            if (inside := _inside(word, lambda matrix: call(Op.TRACE, matrix))) is not None:
                return self.form(inside)
            for turn in _turns(word):
                if shape(turn[0]).rows is None:
                    return self.word(turn)
                if self._rewriting(turn) is not None:
                    return self.form(call(Op.TRACE, joined(turn)))
            turns = [*_turns(word), *_turns(self._turned(word) or ())]
            return self.atom(call(Op.TRACE, min(map(joined, turns), key=rank)))

        return self.on_words(self.form(matrix), of_word)

    def entry(self, array: Term, *indices: Term) -> Polynomial:
        places = [self.canonical(index) for index in indices]
        if array.op is Op.ARRAY:
            for i, element in enumerate(array.args, 1):
                if places == [number(i)]:
                    return self.form(element)

        def of_word(word: Word) -> Polynomial:
            if (
                inside := _inside(word, lambda matrix: call(Op.ENTRY, matrix, *places))
            ) is not None:
                return self.form(inside)
            entries = [call(Op.ENTRY, Polynomial.of(Monomial(word=word)).term(array.sort), *places)]
            if turned := self._turned(word):
                entries.append(call(Op.ENTRY, joined(turned), *places[::-1]))
            return self.atom(min(entries, key=rank))

        return self.on_words(self.form(array), of_word)


def _turns(word: Word) -> Iterable[Word]:
    return (word[i:] + word[:i] for i in range(len(word)))


def _inside(word: Word, linear_map: Callable[[Term], Term]) -> Term | None:
    """The map of the word, taken under the first sum or mean among its letters."""
    place = next((i for i, letter in enumerate(word) if is_linear(letter)), None)
    if place is None:
        return None
    before, after = word[:place], word[place + 1 :]
    return through(word[place], lambda body: linear_map(joined((*before, body, *after))))
