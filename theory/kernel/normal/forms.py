"""The normal form of any term."""

from collections.abc import Sequence

from flint import fmpq

from numerics.terms.sorts import NUMBERS, Array, fits
from numerics.terms.tree import (
    HOLDS_AT,
    ONE,
    POWERS,
    ZERO,
    Op,
    Term,
    call,
    dimension,
    is_endless,
    le,
    number,
    subterms,
)
from theory.kernel.evidence import Rejected
from theory.kernel.meaning import total
from theory.kernel.normal.functionals import Functionals
from theory.kernel.normal.polynomials import Monomial, Polynomial, Powers, letters_of, rank, shape
from theory.kernel.normal.words import is_linear

_HIGHEST_POWER = 8
_AT_A_POINT = (Op.GRADIENT, Op.DIFF)


class Normaliser(Functionals):
    def __init__(self, equations: Sequence[Term] = ()) -> None:
        """Each equation rewrites one of its sides, if that is a lone term, or its longest word."""
        super().__init__()
        self.equations = equations
        self._forms: dict[tuple[Term, bool], Polynomial] = {}
        self.values: dict[Term, Term] = {}
        for equation in equations:
            if equation.op not in (Op.EQ, Op.EQUAL):
                raise Rejected("only an equation can rewrite")
            sides = equation.args
            # Taken first, since the mean of a transpose is a letter of its own.
            turned = [self.canonical(side.T) for side in sides if equation.op is Op.EQUAL]
            self._orient(*sides)
            if turned:
                self._orient(*turned)

    def _orient(self, left: Term, right: Term) -> None:
        gap = self.form(left) - self.form(right)
        lone = [
            m for side in (left, right) if len(self.form(side)) == 1 for m, _ in self.form(side)
        ]
        longest = sorted(gap.terms, key=_length, reverse=True)
        is_array = isinstance(left.sort, Array)
        for monomial in (*lone, *longest[: 1 if is_array else 0]):
            if monomial not in gap.terms:
                continue
            rest = (Polynomial.of(monomial) - gap.scaled(1 / gap.terms[monomial])).term(left.sort)
            subject, parts = monomial.term, subterms(rest, inside_functions=True)
            if is_array and monomial.word and not monomial.powers:
                if not any(_holds_word(part, monomial) for part in parts):
                    self.rewritings[monomial.word] = rest
                    break
            elif not is_array and monomial.factors == [(subject, 1)] and subject not in parts:
                if fits(rest.sort, subject.sort):
                    self.values[subject] = rest
                    break
        self._forms.clear()

    def atom(self, term: Term) -> Polynomial:
        if isinstance(term.sort, Array):
            return self.word((term,))
        if term in self.values:
            self.spend()
            return self.form(self.values[term])
        return Polynomial.atom(term)

    def form(self, term: Term) -> Polynomial:
        key = term, self.may_exchange
        if key not in self._forms:
            with self.counting():
                self._forms[key] = self._form(term)
        return self._forms[key]

    def _form(self, term: Term) -> Polynomial:
        op, args = term.op, term.args
        if not (term.sort in NUMBERS or isinstance(term.sort, Array)) or op is Op.INFINITY:
            raise Rejected(f"{term} is no number or array")
        if is_linear(term):
            return self.linear(term)
        if op in POWERS and (n := self.form(args[1]).constant) is not None:
            if n.q == 1 and abs(n) <= _HIGHEST_POWER:
                base = self.form(args[0] if n >= 0 else ONE / args[0])
                return self.times(*[base] * abs(int(n)))
        match op:
            case Op.NUMBER:
                return Polynomial.of(coefficient=term.value)
            case Op.ZEROS:
                return Polynomial()
            case Op.IDENTITY:
                return Polynomial.of()
            case Op.ADD:
                return Polynomial.sum(map(self.form, args))
            case Op.NEG:
                return self.form(args[0]).scaled(-1)
            case Op.MUL | Op.MATMUL:
                return self.times(*map(self.form, args))
            case Op.DIV:
                return self.times(self.form(args[0]), self._reciprocal(self.form(args[1])))
            case Op.TRANSPOSE:
                return self.transpose(self.form(args[0]))
            case Op.TRACE:
                return self.trace(args[0])
            case Op.ENTRY:
                return self.entry(*args)
            case Op.DET | Op.INVERSE:
                return self._multiplicative(op, args[0])
            case Op.ABS | Op.NORM | Op.OPERATOR_NORM:
                return self._size(op, args[0])
            case Op.CASES:
                chosen, other = map(self.form, args[1:])
                return other + self.times(self.indicator(total(args[0])), chosen - other)
            case Op.PRODUCT | Op.MAXIMUM if not is_endless(term):
                return self.with_canonical_body(term)
        if args and args[0].op is Op.FUNCTION and op not in _AT_A_POINT:
            return self.atom(term)
        return self.atom(self._with_canonical_args(term))

    def _with_canonical_args(self, term: Term) -> Term:
        are_values = [arg.sort in NUMBERS or isinstance(arg.sort, Array) for arg in term.args]
        pairs = zip(term.args, are_values, strict=True)
        return term.with_args(self.canonical(arg) if is_value else arg for arg, is_value in pairs)

    def _reciprocal(self, divisor: Polynomial) -> Polynomial:
        if not divisor:
            return divisor
        content, common, rest = divisor.primitive()
        factors = _factors(common, rest)
        inverted = (self.form(t.args[1]) if t.op is Op.DIV else self.atom(ONE / t) for t in factors)
        return self.times(*inverted).scaled(1 / content)

    def _size(self, op: Op, subject: Term) -> Polynomial:
        """Numbers come out of a norm, and a transpose leaves it as it is."""
        if not (form := self.form(subject)):
            return form
        content, common, rest = form.primitive()
        if op is Op.ABS:
            return self.times(*map(self._absolute, _factors(common, rest))).scaled(abs(content))
        scale = self.form(call(Op.ABS, Monomial(common).term)).scaled(abs(content))
        upright, turned = rest.term(subject.sort), self.transpose(rest)
        options = [(rank(upright), upright, fmpq(1))]
        if turned:
            other = turned.scaled(1 / turned.ordered[0][1]).term(subject.T.sort)
            options.append((rank(other), other, abs(turned.ordered[0][1])))
        _, least, factor = min(options, key=lambda option: option[0])
        if least.op is Op.IDENTITY and op is Op.OPERATOR_NORM:
            return scale.scaled(factor)
        return self.times(scale, self.atom(call(op, least))).scaled(factor)

    def _absolute(self, factor: Term) -> Polynomial:
        if factor.op in (Op.ABS, Op.NORM, Op.OPERATOR_NORM, Op.EXP, Op.CASES):
            return self.form(factor)
        return self.atom(call(Op.ABS, factor))

    def _multiplicative(self, op: Op, matrix: Term) -> Polynomial:
        """A determinant or an inverse goes through a product of square matrices."""
        form = self.form(matrix)
        if not form:
            return form
        content, common, rest = form.primitive()
        scale, word = number(content) * Monomial(common).term, rest.ordered[0][0].word
        scale = scale ** dimension(shape(matrix).dimensions[0]) if op is Op.DET else 1 / scale
        is_product = len(rest) == 1 and all(letter.sort is matrix.sort for letter in word)
        factors = word[::-1] if is_product else (rest.term(matrix.sort),)
        is_unscaled = content == 1 and not common
        parts = (self._of_one(op, factor) for factor in factors)
        return self.times(Polynomial.of() if is_unscaled else self.form(scale), *parts)

    def _of_one(self, op: Op, factor: Term) -> Polynomial:
        if op is Op.DET and factor.op is Op.INVERSE:
            return self.form(1 / call(Op.DET, factor.args[0]))
        if op is Op.DET:
            factor = min(factor, self.canonical(factor.T), key=rank)
        return self.atom(call(op, factor))

    def indicator(self, formula: Term) -> Polynomial:
        """Of a formula that is true or false everywhere."""
        op, args, one = formula.op, formula.args, Polynomial.of()
        if op is Op.NOT:
            return one - self.indicator(args[0])
        if op is Op.AND:
            return self.times(*map(self.indicator, args))
        if op is Op.OR:
            return one - self.times(*(one - self.indicator(arg) for arg in args))
        if op is Op.EQUAL:
            return self.indicator(le(call(Op.NORM, args[0] - args[1]), ZERO))
        if op in HOLDS_AT:
            return self._comparison(HOLDS_AT[op], self.form(args[0]) - self.form(args[1]))
        is_opaque = op in (Op.SOME, Op.DEFINED, Op.DIVERGES)
        return self._whether(formula if is_opaque else self._with_canonical_args(formula))

    def _comparison(self, signs: tuple[int, ...], gap: Polynomial) -> Polynomial:
        if (constant := gap.constant) is not None:
            return Polynomial.of(coefficient=int((constant > 0) - (constant < 0) in signs))
        content = gap.ordered[0][1]
        subject = gap.scaled(1 / content).term()
        below, null = (self._whether(call(op, subject, ZERO)) for op in (Op.LT, Op.EQ))
        cases = {-1: below, 0: null, 1: Polynomial.of() - below - null}
        return Polynomial.sum(cases[sign if content > 0 else -sign] for sign in signs)

    def _whether(self, formula: Term) -> Polynomial:
        return self.atom(call(Op.CASES, formula, ONE, ZERO))


def _factors(common: Powers, rest: Polynomial) -> list[Term]:
    """Of a polynomial that `primitive` has taken apart, but for its rational one."""
    factors = [atom for atom, exponent in common for _ in range(exponent)]
    return [*factors, rest.term()] if rest.constant is None else factors


def _length(monomial: Monomial) -> tuple[object, ...]:
    """The mean of a product counts as longer than any product of means."""
    word = monomial.word
    is_a_moment = len(word) == 1 and word[0].op is Op.MEAN
    return is_a_moment and word[0].args[0].args[0].op is Op.MATMUL, len(word), monomial.place


def _holds_word(term: Term, monomial: Monomial) -> bool:
    word, pattern = letters_of(term), monomial.word
    return any(word[i : i + len(pattern)] == pattern for i in range(len(word)))
