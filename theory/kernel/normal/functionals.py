"""Linearity, exchange and reindexing, as one schema for finite sums and for means."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial, reduce

from numerics.terms.definitions import bound
from numerics.terms.sorts import Sort, Type
from numerics.terms.tree import (
    BINDERS,
    ONE,
    QUANTIFIERS,
    ZERO,
    Op,
    Term,
    call,
    fresh_name,
    function,
    is_endless,
    product,
    substitute,
    subterms,
    total,
)
from theory.kernel.meaning import is_total
from theory.kernel.normal.polynomials import (
    UNIT,
    Monomial,
    Polynomial,
    Word,
    joined,
    letters_of,
    rank,
    shape,
)
from theory.kernel.normal.words import Words, is_linear, through

_LONGEST_UNROLLED = 8
_SEEING_DOMAINS = {Op.DEFINED, Op.DIVERGES, Op.SUPREMUM, Op.GRADIENT, *QUANTIFIERS, *BINDERS}
Steady = Callable[[Term], bool]


def is_determined(term: Term, outcome: Term, given: Sequence[Term]) -> bool:
    """Whether it depends on the outcome only through the given terms."""
    if outcome not in term.names or term in given:
        return True
    if is_endless(term) or (term.op in _SEEING_DOMAINS and not is_linear(term)):
        # A given 0 does not say whether it stands for no value.
        given = [y for y in given if is_total(y)]
    if term.op is Op.CONDITIONAL and not term.args[0].loose and term.args[1] == outcome:
        parameters = term.args[0](outcome).args[1:]
        is_closed = outcome not in term.args[0].names
        return is_closed and all(is_determined(y, outcome, given) for y in parameters)
    return term != outcome and all(is_determined(arg, outcome, given) for arg in term.args)


def _is_steady(x: Term, given: Sequence[Term], term: Term) -> bool:
    return is_determined(term, x, given) if given else x not in term.names


def linear_places(monomial: Monomial) -> Iterator[tuple[Term, Callable[[Term], Term]]]:
    """Each factor or letter, with the monomial as a linear function of it."""

    def among(word: Word, rest: Term) -> Iterator[tuple[Term, Callable[[Term], Term]]]:
        for i, letter in enumerate(word):

            def put(new: Term, i: int = i) -> Term:
                return product([joined((*word[:i], new, *word[i + 1 :])), rest])

            yield letter, put

    yield from among(monomial.word, Monomial(monomial.powers).term)
    for atom, _ in monomial.factors:
        yield from among(letters_of(atom), monomial.without(atom).term)


class Functionals(Words):
    def __init__(self) -> None:
        super().__init__()
        self._variables: dict[tuple[int, Type], Term] = {}
        self._depth = 0
        self.may_exchange = True

    @contextmanager
    def _variable(self, sort: Type) -> Iterator[Term]:
        """One for each depth, so that equal bodies are sorted alike."""
        key = self._depth, sort
        self._depth += 1
        try:
            yield self._variables.setdefault(key, fresh_name(sort, f"#{self._depth}"))
        finally:
            self._depth -= 1

    def with_canonical_body(self, term: Term) -> Polynomial:
        """A product or a maximum."""
        fn, *ends = term.args
        if (parts := self._unrolled(term)) and term.op is Op.MAXIMUM:
            return self.form(reduce(lambda a, b: call(Op.MAX, a, b), parts))
        if parts is not None and term.op is Op.PRODUCT:
            return self.form(product(parts))
        with self._variable(fn.value) as x:
            body = function(x, self.canonical(fn(x)))
        return self.atom(term.with_args([body, *map(self.canonical, ends)]))

    def _unrolled(self, term: Term) -> list[Term] | None:
        fn, first, last = term.args
        count = self.form(last - first + 1).constant
        is_plain = first.sort is last.sort is Sort.INTEGER and is_total(first)
        if count is None or count > _LONGEST_UNROLLED or not is_plain:
            return None
        return [fn(first + k) for k in range(int(count))]

    def linear(self, term: Term) -> Polynomial:
        """A sum or a mean, with all that does not vary taken out of it."""
        if term.op is Op.SUM and (parts := self._unrolled(term)) is not None:
            return Polynomial.sum(map(self.form, parts))
        fn, *rest = term.args
        ends = [end if end.sort is Sort.OUTCOME else self.canonical(end) for end in rest]
        pieces = []
        with self._variable(fn.value) as x:
            body, *given = fn(x).args if term.op is Op.CONDITIONAL else (fn(x),)
            given = sorted({self._observed(y) for y in given}, key=rank)
            for monomial, coefficient in self.form(body):
                before, moving, after = self._split(monomial, partial(_is_steady, x, given))
                inside = call(Op.TUPLE, moving.term, *given) if given else moving.term
                piece = term.with_args([function(x, inside), *ends])
                if given:
                    before, after = (
                        [substitute(t, {x: ends[0]}) for t in s] for s in (before, after)
                    )
                pieces.append((coefficient, before, piece, moving == UNIT, after))
        return Polynomial.sum(
            self.times(
                *map(self.form, before),
                self._mass(piece) if is_unit else self._piece(piece),
                *map(self.form, after),
            ).scaled(coefficient)
            for coefficient, before, piece, is_unit, after in pieces
        )

    def _observed(self, given: Term) -> Term:
        if given.sort is not Sort.TRUTH:
            return self.canonical(given)
        return self.canonical(call(Op.CASES, given, ONE, ZERO))

    def _mass(self, piece: Term) -> Polynomial:
        if piece.op is not Op.SUM:
            return Polynomial.of()
        return self.form(call(Op.MAX, piece.args[2] - piece.args[1] + 1, ZERO))

    def _split(self, monomial: Monomial, steady: Steady) -> tuple[list[Term], Monomial, list[Term]]:
        """The factors that stand before what varies, that, and those after it."""
        before = [atom**n for atom, n in monomial.factors if steady(atom)]
        powers = {atom: n for atom, n in monomial.factors if not steady(atom)}
        exponents = [powers.pop(atom) * atom.args[0] for atom in list(powers) if atom.op is Op.EXP]
        if exponent := self.form(total(exponents)):
            for stays in (True, False):
                part = Polynomial((m, c) for m, c in exponent if steady(m.term) != stays)
                if part and stays:
                    powers[call(Op.EXP, part.term())] = 1
                elif part:
                    before.append(call(Op.EXP, part.term()))
        moving = Monomial(frozenset(powers.items()), monomial.word)
        moving = self._opened(self._opened(moving, steady, at_end=True), steady, at_end=False)
        places = [i for i, letter in enumerate(moving.word) if not steady(letter)]
        start, end = (places[0], places[-1] + 1) if places else (0, 0)
        word = moving.word
        return [*before, *word[:start]], moving._replace(word=word[start:end]), [*word[end:]]

    def _opened(self, monomial: Monomial, steady: Steady, *, at_end: bool) -> Monomial:
        """With an inner product joined to the word, so that its steady vector can be taken out."""
        word = monomial.word
        if word:
            edge = word[-1] if at_end else word[0]
            if steady(edge) or (shape(edge).columns if at_end else shape(edge).rows) is not None:
                return monomial
        for atom in (atom for atom, _ in monomial.factors if atom.op is Op.MATMUL):
            for letters in (letters_of(atom), self._turned(letters_of(atom))):
                if letters and steady(letters[-1] if at_end else letters[0]):
                    return monomial.without(atom)._replace(
                        word=word + letters if at_end else letters + word
                    )
        return monomial

    def _piece(self, piece: Term) -> Polynomial:
        """Of a functional of one monomial, in which all varies."""
        fn = piece.args[0]
        if piece.op is Op.CONDITIONAL:
            return self.atom(piece)
        with self._variable(fn.value) as x:
            body = fn(x)
            other = self._reindexed(piece, x) if piece.op is Op.SUM else None
            places = [place for m, _ in self.form(body) for place in linear_places(m)]
            is_one = [c for _, c in self.form(body)] == [1]
            exchanged = None
            if is_one and other is None:
                for inner, put in places:
                    if inner.op is Op.CONDITIONAL and piece.op is Op.MEAN:
                        if other is None:
                            other = _towered(piece, x, inner, put)
                    elif inner.op is Op.SUM and is_linear(inner) and exchanged is None:
                        if all(x not in end.names for end in inner.args[1:]):
                            exchanged = _exchanged(piece, x, inner, put)
        if other is None and exchanged is not None and piece.op is Op.MEAN:
            other = exchanged
        if other is not None:
            self.spend()
            return self.form(other)
        as_given = self.atom(piece)
        return as_given if exchanged is None else self._lesser(as_given, exchanged)

    def _lesser(self, as_given: Polynomial, exchanged: Term) -> Polynomial:
        """Of the two orders of a double sum."""
        if not self.may_exchange:
            return as_given
        self.may_exchange = False
        try:
            other = self.form(exchanged)
        finally:
            self.may_exchange = True
        return min(as_given, other, key=lambda form: rank(form.term(exchanged.sort)))

    def _reindexed(self, piece: Term, k: Term) -> Term | None:
        """So that its lowest index is the variable itself."""
        fn, first, last = piece.args
        uses = (t for t in subterms(fn(k), inside_functions=True) if t.op in (Op.APPLY, Op.ENTRY))
        indices = (i for t in uses for i in t.args[1:] if i.sort is Sort.INTEGER and not i.loose)
        shifts = [
            (sign, offset)
            for index in sorted({i for i in indices if k in i.names}, key=rank)
            for sign in (1, -1)
            if k not in (offset := self.canonical(index - sign * k)).names and is_total(offset)
        ]
        literal = [c for s, o in shifts if s > 0 and (c := self.form(o).constant) is not None]
        if not shifts or (literal and min(literal) == 0):
            return None
        sign, offset = (1, ZERO + min(literal)) if literal else shifts[0]
        ends = [sign * end + offset for end in (first, last)][::sign]
        return piece.with_args([bound(Sort.INTEGER, lambda j: fn(sign * (j - offset))), *ends])


def _exchanged(outer: Term, x: Term, inner: Term, put: Callable[[Term], Term]) -> Term:
    return through(inner, lambda body: outer.with_args([function(x, put(body)), *outer.args[1:]]))


def _towered(mean: Term, outcome: Term, inner: Term, put: Callable[[Term], Term]) -> Term | None:
    """E[Z E[X | Y]] is E[Z X], if Y determines Z."""
    if inner.args[1] != outcome or outcome in inner.args[0].names:
        return None
    value, *given = inner.args[0](outcome).args
    if not is_determined(put(inner), outcome, given):
        return None
    return mean.with_args([function(outcome, put(value))])
