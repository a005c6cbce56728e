"""Proposals about sums and means: their limits, their signs, and the theorems on them."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import combinations, combinations_with_replacement
from typing import NamedTuple

from flint import fmpq

from numerics.terms.definitions import Body, bound
from numerics.terms.operators import RANGED
from numerics.terms.sorts import NUMBERS, Array, Sort
from numerics.terms.tree import (
    ONE,
    POWERS,
    ZERO,
    Op,
    Term,
    call,
    flatten,
    fresh_name,
    function,
    le,
    lt,
    negation,
    open_function,
    product,
    subterms,
    total,
)
from theory.kernel.known import conjuncts
from theory.kernel.meaning import is_universal
from theory.kernel.normal.functionals import is_determined, linear_places
from theory.kernel.normal.polynomials import joined, letters_of
from theory.kernel.normal.words import is_linear
from theory.kernel.rules.functionals import factorised, last_term, other_limits, termwise
from theory.search.proof.forms import small_and_big
from theory.search.proof.typed.state import FAILURES, State
from theory.search.proof.typed.survey import Survey, normal_parts

_MOST_ATOMS, _MOST_TRIPLES = 8, 4
_READS = (Op.APPLY, Op.ENTRY, Op.MEAN, Op.SUM)


class SumOrMean(NamedTuple):
    """A sum between two limits, or the mean."""

    op: Op
    ends: tuple[Term, ...] = ()

    @classmethod
    def of(cls, term: Term) -> "SumOrMean":
        return cls(term.op, term.args[1:])

    @property
    def variable(self) -> Sort:
        return Sort.OUTCOME if self.op is Op.MEAN else Sort.INTEGER

    @property
    def kind(self) -> str:
        return "mean" if self.op is Op.MEAN else "sum"

    @property
    def limits(self) -> dict[str, Term]:
        return dict(zip(("first", "last"), self.ends, strict=False))

    @property
    def mass(self) -> Term:
        return self.ends[1] - self.ends[0] + 1 if self.ends else ONE

    def __call__(self, body: Body) -> Term:
        return call(self.op, bound(self.variable, body, "k" if self.ends else "w"), *self.ends)


def is_average(term: Term) -> bool:
    return is_linear(term) and term.op is not Op.CONDITIONAL


def ranges_in(state: State, term: Term) -> list[SumOrMean]:
    places = (inner for m, _ in state.form(term) for inner, _ in linear_places(m))
    return list(dict.fromkeys(SumOrMean.of(inner) for inner in places if is_average(inner)))


def spread(state: State, term: Term, over: SumOrMean) -> Term | None:
    """The function of which the term is the sum or the mean."""
    x, parts = fresh_name(over.variable, "k"), []
    for monomial, coefficient in state.form(term):
        places = (
            p for p in linear_places(monomial) if is_average(p[0]) and SumOrMean.of(p[0]) == over
        )
        inner, put = next(places, (None, None))
        if inner is None or put is None:
            if isinstance(term.sort, Array) and not monomial.word:
                return None
            parts.append(coefficient * monomial.term / over.mass)
        else:
            parts.append(coefficient * put(inner.args[0](x)))
    return function(x, state.canonical(total(parts))) if parts else None


def relate_limits(state: State, survey: Survey) -> None:
    """Between sums, products or maxima of the same terms."""
    for first, other in combinations(survey.atoms(*RANGED), 2):
        if (first.op, first.args[0]) != (other.op, other.args[0]):
            continue
        if first.op is Op.SUM and state.first_time("limits", other):
            state.apply(other_limits, other, *first.args[1:])
        if first.op is not Op.SUM:
            for short, long in ((first, other), (other, first)):
                if state.form(long.args[2] - short.args[2]).constant == 1:
                    state.apply(last_term, long)


def factorise(state: State, survey: Survey) -> None:
    for fact in (fact for fact in state.facts if fact.op is Op.INDEPENDENT):
        for mean in survey.atoms(Op.MEAN):
            w, body = open_function(mean.args[0])
            for member in fact.args[0](w).args:
                seen = call(Op.CASES, member, ONE, ZERO) if member.sort is Sort.TRUTH else member
                with suppress(*FAILURES):
                    for left, right in separated(state, body, w, seen):
                        state.apply(factorised, fact, function(w, left), function(w, right))


def separated(state: State, body: Term, w: Term, seen: Term) -> Iterator[tuple[Term, Term]]:
    """A monomial as what one random quantity determines, times the rest."""
    for monomial, _ in state.form(body):
        factors = list[Term]()
        for atom, n in monomial.factors:
            summands = (
                (c * m.term for m, c in state.form(atom.args[0])) if atom.op is Op.EXP else ()
            )
            factors += [call(Op.EXP, s) for s in summands] or [atom**n]
        word = monomial.word
        if not word and len(factors) == 1 and monomial.factors[0][0].op is Op.MATMUL:
            word, factors = letters_of(monomial.term), []
        own = [t for t in factors if is_determined(t, w, [seen])]
        others = [t for t in factors if t not in own]
        cut = next((i for i, x in enumerate(word) if not is_determined(x, w, [seen])), len(word))
        if cut:
            own.append(joined(word[:cut]))
        if word[cut:]:
            others.append(joined(word[cut:]))
        if own and others:
            yield product(own), product(others)


def state_signs(state: State, survey: Survey) -> None:
    """Of those whose terms plainly have one."""
    for atom in _numbers(survey):
        over, fn = SumOrMean.of(atom), atom.args[0]
        sign = le(over(lambda _: ZERO), atom)
        if state.first_time("sign", atom) and _may_have_a_sign(state, atom):
            is_exponential = fn.args[0].op is Op.EXP and not over.ends
            state.establish(termwise, lt(*sign.args) if is_exponential else sign, depth=-1)
            if fn.args[0].op is Op.CASES:
                state.establish(termwise, le(atom, over(lambda _: ONE)), depth=-1)
        if over.ends and state.known.has(sign):
            for index in survey.indices()[:4]:
                reads = (t for t in normal_parts(state, [le(ZERO, fn(index))]) if t.op in _READS)
                if any(t in survey.normal for t in reads if index.names <= t.names):
                    state.cite("term-of-a-sum", -1, a=fn, j=index, **over.limits)


def _may_have_a_sign(state: State, average: Term) -> bool:
    """Not if its one term has a factor whose sign no fact speaks of."""
    x = fresh_name(SumOrMean.of(average).variable, "k")
    form = state.form(average.args[0](x))
    odd = (atom for m, _ in form for atom, n in m.powers if n % 2 and atom.op is Op.APPLY)
    bounded = [order for order in said_of_each(state, x) if order.op is not Op.EQUAL]
    return len(form) > 1 or all(any(atom in subterms(own) for own in bounded) for atom in odd)


def cite_positive_sums(state: State, survey: Survey) -> None:
    """Of positive terms, with weights that may be 0 but are known to add up to more."""
    sums = [t for t in survey.either(Op.SUM) if is_average(t) and t.sort in NUMBERS]
    totals = [f.args[0] for f in state.facts if f.op in (Op.EQ, Op.GT) and f.args[0] in sums]
    for whole, weights in ((a, b) for a in sums for b in totals if a.args[1:] == b.args[1:]):
        k, body = open_function(whole.args[0])
        factors, weight = list(flatten(Op.MUL, body)), weights.args[0](k)
        if whole.args[0] != weights.args[0] and weight in factors:
            factors.remove(weight)
            at = {"a": function(k, product(factors)), "w": weights.args[0]}
            state.cite("weighted-sum.positive", -1, **at, **SumOrMean.of(whole).limits)


def _numbers(survey: Survey) -> list[Term]:
    """As they are written, since a square may not look like one once it is multiplied out."""
    atoms = (t for t in survey.either(Op.SUM, Op.MEAN) if is_average(t) and t.sort in NUMBERS)
    return survey.distinct(atoms)[:_MOST_ATOMS]


def state_variances(state: State, survey: Survey) -> None:
    """Of each conditional mean, and of what it leaves unexplained."""
    over = SumOrMean(Op.MEAN)
    for atom in survey.atoms(Op.MEAN):
        w, body = open_function(atom.args[0])
        for part in subterms(body):
            if part.op is Op.CONDITIONAL and part.sort in NUMBERS and w not in part.args[0].names:
                for centre in (part.args[0](w).args[0], over(function(w, part))):
                    square = over(function(w, (part - centre) ** 2))
                    state.establish(termwise, le(over(lambda _: ZERO), square), depth=-1)


def sum_hypotheses(state: State, survey: Survey) -> None:
    """What is given of each term, over each range in hand."""
    ranges = dict.fromkeys(SumOrMean.of(t) for t in survey.atoms(Op.SUM, Op.MEAN) if is_average(t))
    for over in ranges:
        x = fresh_name(over.variable, "k")
        orders = said_of_each(state, x)
        gaps = [order.args[1] - order.args[0] for order in orders if order.op is Op.LE][:3]
        present = {atom.args[0] for atom in survey.atoms(over.op)}
        for order in (*orders, *(le(ZERO, a * b) for a, b in combinations(gaps, 2))):
            summed = order.with_args(over(function(x, side)) for side in order.args)
            own = {t.args[0] for t in normal_parts(state, [summed]) if is_average(t)}
            is_relevant = own & present if order in orders else own and own <= present
            if is_relevant and state.first_time("summed", summed):
                if state.establish(termwise, summed, depth=-1):
                    state.written.append(summed)


def said_of_each(state: State, x: Term) -> list[Term]:
    """The relations that the facts about all values conclude of this one."""
    universals = (f.args[0].args[0] for f in state.facts if is_universal(f))
    bodies = (negation(fn(x)) for fn in universals if fn.value is x.sort)
    return [_upright(order) for body in bodies for order in _conclusions(body)]


def _upright(order: Term) -> Term:
    """As an equation, or with <=."""
    if order.op in (Op.EQ, Op.EQUAL):
        return order
    return le(*small_and_big(order))


def _conclusions(formula: Term) -> Iterator[Term]:
    for part in conjuncts(formula):
        if part.op is Op.OR and part.args:
            yield from _conclusions(part.args[-1])
        elif part.op in (Op.LE, Op.LT, Op.GE, Op.GT, Op.EQ, Op.EQUAL) and part.is_typed:
            yield part


def cite_triangles(state: State, survey: Survey) -> None:
    for size in survey.atoms(Op.ABS, Op.NORM, Op.OPERATOR_NORM):
        subject = size.args[0]
        kind = "operator" if size.op is Op.OPERATOR_NORM else "number"
        if size.op is Op.NORM and isinstance(subject.sort, Array):
            kind = "vector" if subject.sort.is_column else "matrix"
        for over in ranges_in(state, subject):
            if (body := spread(state, subject, over)) is not None:
                if state.cite(f"triangle.{over.kind}.{kind}", x=body, **over.limits):
                    sizes = over(_sizes(size.op, body))
                    state.written.append(le(size, sizes))


def _sizes(op: Op, body: Body) -> Body:
    return lambda k: call(op, body(k))


def cite_schwarz(state: State, survey: Survey) -> bool:
    """Where the degrees of one body are halfway between those of two others, if anywhere."""
    is_cited = False
    for over in dict.fromkeys(map(SumOrMean.of, _numbers(survey))):
        k = fresh_name(over.variable, "k")
        bodies = [t.args[0](k) for t in _numbers(survey) if SumOrMean.of(t) == over]
        bodies += [body.args[0] for body in bodies if body.op is Op.SQRT]
        degrees = {body: _degrees(state, body) for body in (*bodies, ONE)}
        triples = [
            (p, q, r)
            for p, q in combinations_with_replacement(degrees, 2)
            for r in degrees
            if r not in (p, q) and (degrees[p] or degrees[q])
            if _is_halfway(degrees[p], degrees[q], degrees[r])
        ]
        for triple in triples[:_MOST_TRIPLES]:
            families = {x: function(k, body) for x, body in zip("pqr", triple, strict=True)}
            is_cited |= state.cite(f"cauchy-schwarz.{over.kind}", -1, **families, **over.limits)
    return is_cited


def _is_halfway(low: dict[Term, fmpq], high: dict[Term, fmpq], middle: dict[Term, fmpq]) -> bool:
    bases = {*low, *high, *middle}
    return all(low.get(x, 0) + high.get(x, 0) == 2 * middle.get(x, 0) for x in bases)


def _degrees(state: State, term: Term) -> dict[Term, fmpq]:
    degrees: dict[Term, fmpq] = {}
    for base, degree in _factors(state, term):
        degrees[base] = degrees.get(base, 0) + degree
    return degrees


def _factors(state: State, term: Term) -> Iterator[tuple[Term, fmpq]]:
    """Each base with its exponent. An indicator is any power of itself, and so is left out."""
    op, args = term.op, term.args
    exponents = {Op.ABS: fmpq(1), Op.NORM: fmpq(1), Op.TRANSPOSE: fmpq(1), Op.SQRT: fmpq(1, 2)}
    exponent = state.form(args[1]).constant if op in POWERS else exponents.get(op)
    if exponent is not None:
        yield from ((base, exponent * n) for base, n in _factors(state, args[0]))
    elif op in (Op.MUL, Op.MATMUL, Op.NEG):
        yield from (pair for arg in args for pair in _factors(state, arg))
    elif op is Op.DIV:
        yield from _factors(state, args[0])
        yield from ((base, -n) for base, n in _factors(state, args[1]))
    elif op is Op.EXP:
        yield from ((call(Op.EXP, m.term), c) for m, c in state.form(args[0]))
    elif op not in (Op.NUMBER, Op.CASES):
        yield state.canonical(term), fmpq(1)
