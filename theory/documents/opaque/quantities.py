"""A name for each opaque quantity of a step, the same for those that are plainly equal.

A vector or matrix is also a name, which stands for any one of its entries. That is sound because
such names are only ever added and scaled: each product of them is a quantity of its own.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field
from enum import IntEnum
from functools import reduce
from itertools import groupby
from operator import add, mul

from flint import fmpq

from numerics.terms.tree import Op, Sort, Term, name, number, product, total, unfold
from theory.documents.opaque.forms import (
    UNIT,
    Form,
    Letter,
    OpaqueMonomial,
    Word,
    power,
    transposed,
)

_MOST_CANCELLINGS = 60
_HIGHEST_POWER = 6  # that is multiplied out


class Rank(IntEnum):
    SCALAR = 0
    LOOSE = 1  # a number or a vector: it commutes unless an array is beside it
    ARRAY = 2


@dataclass(frozen=True)
class Quantity:
    kind: str  # "name" for a plain name
    rank: Rank
    letters: frozenset[str]  # all that it may depend on
    head: Hashable = None
    parts: tuple[Term, ...] = ()
    word: Word = ()
    spelling: str = ""  # in LaTeX
    scripts: frozenset[str] = frozenset()  # of a name: the letters in its scripts
    is_column: bool = False


@dataclass(frozen=True)
class Written:
    """A quantity as the author wrote it, before linearity took it apart."""

    kind: str
    term: Term
    head: Hashable
    parts: tuple[Term, ...]
    at: Callable[[Term], list[Term]] | None = field(default=None, compare=False)


def text(term: Term) -> str:
    return str(term).replace("`", "")


class Quantities:
    def __init__(self) -> None:
        self.known: dict[Term, Quantity] = {}
        self.written: dict[Term, Written] = {}
        self._names: dict[Hashable, Term] = {}
        self._labels: set[str] = set()
        self._forms: dict[Term, Form] = {}
        self._texts: dict[Term, str] = {}

    def atom(self, label: str, quantity: Quantity, sort: Sort = Sort.REAL) -> Term:
        key = (
            quantity.kind,
            quantity.head,
            tuple(map(self.form, quantity.parts)),
            quantity.word,
            sort,
        )
        if key not in self._names:
            while label in self._labels and quantity.kind != "name":
                label += "'"
            self._labels.add(label)
            self._names[key] = name(label, sort)
            self.known[self._names[key]] = quantity
        return self._names[key]

    def opaque(self, label: str, kind: str, head: Hashable, *parts: Term, rank: Rank) -> Term:
        return self.atom(label, Quantity(kind, rank, self.letters(*parts), head, parts))

    def rank(self, term: Term) -> Rank:
        return max((self.known[x].rank for x in term.names), default=Rank.SCALAR)

    def letters(self, *terms: Term) -> frozenset[str]:
        return frozenset(c for term in terms for x in term.names for c in self.known[x].letters)

    def shown(self, label: str, term: Term) -> Term:
        """The term under the label that it was written with."""
        return Term(Op.NAMED, (term,), label)

    # Normal forms

    def form(self, term: Term) -> Form:
        if term not in self._forms:
            self._forms[term] = self._form(term)
        return self._forms[term]

    def _form(self, term: Term) -> Form:
        op, args = term.op, term.args
        if op is Op.NUMBER:
            return Form.of(UNIT, term.value)
        if op is Op.NAME and self.known[term].rank is Rank.ARRAY:
            return Form.of(OpaqueMonomial(word=self.known[term].word or (Letter(term),)))
        if op in (Op.NAMED, Op.NEG):
            return self.form(args[0]) if op is Op.NAMED else -self.form(args[0])
        if op in (Op.ADD, Op.MUL):
            return reduce(add if op is Op.ADD else mul, map(self.form, args))
        if op is Op.DIV:
            return self.form(args[0]) * self._reciprocal(self.form(args[1]))
        if op is Op.INTEGER_POW and not args[1].names and set(self.form(args[1]).terms) == {UNIT}:
            n = self.form(args[1]).terms[UNIT]
            if n.q == 1 and abs(n) <= _HIGHEST_POWER:
                base = self.form(args[0]) if n > 0 else self._reciprocal(self.form(args[0]))
                return reduce(mul, [base] * abs(int(n.p)))
        if op is Op.ABS and self.form(args[0]):
            content, rest = self.primitive(self.form(args[0]))
            inside = (
                Form.of(power(term.with_args([self.term(rest)]))) if rest != Form.of() else rest
            )
            return Form.of(UNIT, abs(content)) * inside
        if any(arg.op in (Op.FUNCTION, Op.INFINITY) for arg in args) or op is Op.INFINITY:
            return Form.of(power(unfold(term)))
        return Form.of(power(term.with_args(map(self.canonical, args))))

    def _reciprocal(self, form: Form) -> Form:
        if len(form) == 1:
            ((monomial, coefficient),) = form
            return Form.of(monomial.inverse(), 1 / coefficient)
        return Form.of(power(self.term(form), -1))

    def _text(self, term: Term) -> str:
        if term not in self._texts:
            self._texts[term] = text(term)
        return self._texts[term]

    def _order(self, monomial: OpaqueMonomial) -> tuple[object, ...]:
        powers = sorted((self._text(atom), exponent) for atom, exponent in monomial.powers)
        return monomial == UNIT, self._spelt(monomial.word), powers

    def _spelt(self, word: Word) -> str:
        return "·".join(self._text(atom) + "ᵀ" * flipped for atom, flipped in word)

    def primitive(self, form: Form) -> tuple[fmpq, Form]:
        """A rational, and the rest, whose first coefficient is 1."""
        content = form.terms[min(form.terms, key=self._order)]
        return content, form * Form.of(UNIT, 1 / content)

    def canonical(self, term: Term) -> Term:
        return self.term(self.form(term))

    def term(self, form: Form) -> Term:
        summands = []
        for monomial in sorted(form.terms, key=self._order):
            coefficient = form.terms[monomial]
            powers = sorted(monomial.powers, key=lambda pair: self._text(pair[0]))
            top = [number(abs(coefficient).p), *(x if n == 1 else x**n for x, n in powers if n > 0)]
            bottom = [number(coefficient.q), *(x if n == -1 else x**-n for x, n in powers if n < 0)]
            size = product([*top, *([self._word(monomial.word)] if monomial.word else [])])
            size = size if bottom == [number(1)] else size / product(bottom)
            summands.append(size if coefficient > 0 else -size)
        return total(summands)

    # Products that do not commute

    def _word(self, word: Word) -> Term:
        if len(word) == 1 and not word[0].transposed:
            return word[0].atom
        letters = self.letters(*(letter.atom for letter in word))
        return self.atom(f"({self._spelt(word)})", Quantity("word", Rank.ARRAY, letters, word=word))

    def words(self, term: Term) -> Form:
        """The form, with whatever may be a vector among the letters."""
        moved = []
        for monomial, coefficient in self.form(term):
            loose = {(x, n) for x, n in monomial.powers if n == 1 and x.op is Op.NAME}
            loose = {(x, n) for x, n in loose if self.known[x].rank is Rank.LOOSE}
            letters = sorted(
                (Letter(x) for x, _ in loose), key=lambda letter: self._text(letter.atom)
            )
            moved.append(
                (OpaqueMonomial(monomial.powers - loose, (*letters, *monomial.word)), coefficient)
            )
        return Form(moved)

    def times(self, factors: Iterable[Term]) -> Term:
        whole = self._cancelled(reduce(mul, map(self.words, factors)))
        return self.term(Form((self._contracted(monomial), c) for monomial, c in whole))

    def is_associative(self, term: Term) -> bool:
        """Three columns in a row are dot or cross products, where the brackets matter."""
        for monomial, _ in self.form(term):
            columns = (self.known[x].is_column and not flipped for x, flipped in monomial.word)
            if any(is_column and len(list(run)) > 2 for is_column, run in groupby(columns)):
                return False
        return True

    def inverse(self, matrix: Term) -> Term:
        form = self.words(matrix)
        content, form = self.primitive(form) if form else (fmpq(1), form)
        inside = self.term(form)
        atom = self.opaque(f"({text(inside)})⁻¹", "inverse", None, inside, rank=Rank.ARRAY)
        return self.term(self.form(atom) * Form.of(UNIT, 1 / content))

    def _cancelled(self, form: Form) -> Form:
        """A matrix's longest word, beside its inverse, is the identity less its other words."""
        for _ in range(_MOST_CANCELLINGS):
            found = ((m, c, new) for m, c in form if (new := self._cancelling(m)) is not None)
            if (first := next(found, None)) is None:
                break
            form += (first[2] - Form.of(first[0])) * Form.of(UNIT, first[1])
        return form

    def _cancelling(self, monomial: OpaqueMonomial) -> Form | None:
        word = monomial.word
        for i, letter in enumerate(word):
            if self.known[letter.atom].kind != "inverse" or letter.transposed:
                continue
            matrix, alone = (
                self.words(self.known[letter.atom].parts[0]),
                Form.of(OpaqueMonomial(word=(letter,))),
            )
            longest = max(matrix.terms, key=lambda m: (len(m.word), self._order(m)), default=UNIT)
            size = len(longest.word)
            for start, end, product_ in (
                (i - size, i + 1, matrix * alone),
                (i, i + size + 1, alone * matrix),
            ):
                own = OpaqueMonomial(word=word[max(start, 0) : end])
                if (
                    size
                    and not longest.powers
                    and len(own.word) == size + 1
                    and own in product_.terms
                ):
                    rest = (Form.of() - product_) * Form.of(
                        UNIT, 1 / product_.terms[own]
                    ) + Form.of(own)
                    before, after = (
                        OpaqueMonomial(monomial.powers, word[:start]),
                        OpaqueMonomial(word=word[end:]),
                    )
                    return Form.of(before) * rest * Form.of(after)
        return None

    def transpose(self, term: Term) -> Term:
        return self.term(
            Form((m._replace(word=transposed(m.word)), c) for m, c in self.words(term))
        )

    def _contracted(self, monomial: OpaqueMonomial) -> OpaqueMonomial:
        """A row, any matrices and a column make a number."""
        word, row = monomial.word, None
        for i, (atom, flipped) in enumerate(word):
            quantity = self.known[atom]
            if quantity.is_column and flipped:
                row = i
            elif quantity.is_column and row is not None:
                rest = OpaqueMonomial(monomial.powers, word[:row] + word[i + 1 :])
                return self._contracted(rest.times(power(self.dot(word[row : i + 1]))))
            elif quantity.is_column or quantity.rank is not Rank.ARRAY:
                row = None
        return monomial

    def dot(self, word: Word, weight: str = "") -> Term:
        """The number that a word is, or its trace; an inner product may have a subscript."""
        word = min(word, transposed(word), key=self._spelt)
        letters = self.letters(*(letter.atom for letter in word))
        quantity = Quantity("dot", Rank.SCALAR, letters, weight, word=word)
        return self.atom(f"⟨{self._spelt(word)}⟩" + f"_{weight}" * bool(weight), quantity)

    def inner(self, left: Term, right: Term, weight: str) -> Term:
        def pairing(a: Word, b: Word) -> Term:
            if weight or not (a and b):  # where a matrix cannot be moved to the other side
                a, b = ((Letter(self._word(w) if w else self._one()),) for w in (a, b))
            return self.dot(transposed(a) + b, weight)

        pairs = (
            (
                OpaqueMonomial(m.powers)
                .times(OpaqueMonomial(n.powers))
                .times(power(pairing(m.word, n.word))),
                a * b,
            )
            for m, a in self.vectors(left)
            for n, b in self.vectors(right)
        )
        return self.term(Form(pairs))

    def _one(self) -> Term:
        return self.opaque("𝟙", "unit", None, rank=Rank.ARRAY)

    def vectors(self, term: Term) -> Form:
        """As `words`, but a summand that looks like a number is a vector whole: a function, say."""
        summands = []
        for monomial, coefficient in self.words(term):
            if not monomial.word and monomial.powers:
                inside = self.term(Form.of(monomial))
                whole = self.opaque(f"({text(inside)})", "vector", None, inside, rank=Rank.ARRAY)
                monomial = OpaqueMonomial(word=(Letter(whole),))
            summands.append((monomial, coefficient))
        return Form(summands)

    def trace(self, term: Term) -> Term:
        def cyclic(word: Word) -> Term:
            turns = [w[i:] + w[:i] for w in (word, transposed(word)) for i in range(len(word))]
            for turn in turns:
                if not (number_ := self._contracted(OpaqueMonomial(word=turn))).word:
                    return self.term(Form.of(number_))
            return self.dot(min(turns, key=self._spelt) if turns else (Letter(self._one()),))

        forms = (
            Form.of(OpaqueMonomial(m.powers), c) * self.form(cyclic(m.word))
            for m, c in self.words(term)
        )
        return self.term(reduce(add, forms, Form()))

    # Norms

    def norm(self, vector: Term, subscript: str, is_proper: bool) -> Term:
        """A proper norm is known to be one, and so lets its common factors out."""
        form, factor = self.vectors(vector), number(1)
        if is_proper and form:
            common = frozenset.intersection(*(monomial.powers for monomial in form.terms))
            content, form = self.primitive(form * Form.of(OpaqueMonomial(common).inverse()))
            scale = self.term(Form.of(OpaqueMonomial(common)))
            factor = product([number(abs(content)), *[Term(Op.ABS, (scale,))] * bool(common)])
        elif is_proper:
            return number(0)
        inside = self.term(form)
        label = f"‖{text(inside)}‖" + f"_{subscript}" * bool(subscript)
        return product(
            [factor, self.opaque(label, "norm", (subscript, is_proper), inside, rank=Rank.SCALAR)]
        )
