"""Standard facts about a step's opaque quantities. They join its hypotheses, and are trusted."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, permutations
from typing import NamedTuple

from flint import fmpq, fmpq_mat

from numerics.terms.tree import (
    ONE,
    Op,
    Term,
    all_of,
    any_of,
    call,
    eq,
    ge,
    gt,
    implies,
    is_natural_literal,
    le,
    number,
    subterms,
    total,
)
from theory.documents.opaque.forms import UNIT, Form, OpaqueMonomial
from theory.documents.opaque.functionals import Functional, linear, mass, supremum
from theory.documents.opaque.quantities import Quantities, Quantity, Rank, Written

_MOST_OF_A_KIND = 8
_DUALS = {("", ""), ("2", "2"), ("F", "F"), ("1", "infty"), ("infty", "1"), ("", "∗"), ("∗", "")}


class Fact(NamedTuple):
    rule: str
    formula: Term


class Rules:
    """The facts about the quantities in some formulas."""

    def __init__(self, quantities: Quantities, formulas: Sequence[Term]) -> None:
        self.quantities = quantities
        self.names = {x for formula in formulas for x in formula.names}
        heads = (quantities.known[x].head for x in self.names)
        ends = (end for head in heads if isinstance(head, Functional) for end in head.ends)
        self._limits = {x for end in ends for x in end.names}
        parts = set(subterms(*formulas))
        self.written = [
            w
            for w in quantities.written.values()
            if w.term in parts or (w.term.names and w.term.names <= self.names)
        ]

    def facts(self) -> list[Fact]:
        found: dict[Term, str] = {}
        for rule, source in (
            ("the triangle inequality", self._triangles),
            ("the bound by an operator norm", self._operator_norms),
            ("Cauchy–Schwarz", self._cauchy_schwarz),
            ("a norm's square", self._squares),
            ("Jensen's inequality", self._jensen),
            ("splitting a sum", self._splittings),
            ("the rules for a supremum", self._suprema),
            ("equal arguments", self._congruences),
            ("", self._ranges),
        ):
            for formula in list(source()):
                found.setdefault(formula, rule)
                self.names |= formula.names
        return [Fact(rule, formula) for formula, rule in found.items()]

    def _of_kind(self, *kinds: str) -> list[tuple[Term, Quantity]]:
        known = self.quantities.known.items()
        return [(x, q) for x, q in known if x in self.names and q.kind in kinds]

    def _present(self, *terms: Term) -> bool:
        """Whether they bring in no new quantity but a limit of a sum or an integral."""
        return all(term.names <= self.names | self._limits for term in terms)

    def _grouped(self, *kinds: str) -> list[list[tuple[Term, Quantity]]]:
        groups: dict[object, list[tuple[Term, Quantity]]] = {}
        for x, quantity in self._of_kind(*kinds):
            groups.setdefault((quantity.kind, quantity.head), []).append((x, quantity))
        return [group[:_MOST_OF_A_KIND] for group in groups.values()]

    # Signs

    def _ranges(self) -> Iterator[Term]:
        yield from (ge(x, 0) for x, _ in self._of_kind("norm"))
        yield from (all_of(le(0, x), le(x, 1)) for x, _ in self._of_kind("probability"))
        yield from (any_of(eq(x, 0), eq(x, 1)) for x, _ in self._of_kind("indicator"))
        atoms = self._of_kind("sum", "mean", "integral", "limit", "supremum")
        for w in (*self.written, *(Written(q.kind, x, q.head, q.parts) for x, q in atoms)):
            if w.kind == "variance" or (w.kind == "inner" and w.parts[0] == w.parts[1]):
                yield from [ge(w.term, 0)] * (self.quantities.rank(w.term) is not Rank.ARRAY)
            elif (
                isinstance(w.head, Functional)
                and w.head.is_monotone
                and self.is_positive(w.parts[0])
            ):
                yield implies(w.head.forwards, ge(w.term, 0))

    def is_positive(self, term: Term) -> bool:
        """By its form alone, and with 0 allowed."""
        op, args = term.op, term.args
        if op is Op.NAME:
            quantity = self.quantities.known[term]
            if isinstance(head := quantity.head, Functional):
                plain = head.is_monotone and head.op is not Op.INTEGRAL
                return plain and self.is_positive(quantity.parts[0])
            return quantity.kind in ("norm", "probability", "indicator")
        if op is Op.INTEGER_POW and is_natural_literal(args[1]) and args[1].value.p % 2 == 0:
            return True
        if op in (Op.ADD, Op.MUL, Op.DIV, Op.MIN, Op.NAMED, Op.INTEGER_POW):
            return all(map(self.is_positive, args[: 1 if op is Op.INTEGER_POW else None]))
        if op is Op.MAX:
            return any(map(self.is_positive, args))
        return op in (Op.ABS, Op.EXP, Op.SQRT, Op.POW) or (op is Op.NUMBER and term.value >= 0)

    # Norms and inner products

    def _triangles(self) -> Iterator[Term]:
        quantities = self.quantities
        for group in self._grouped("norm"):
            subscript, is_proper = _norm_head(group[0][1])
            vectors = [quantities.words(quantity.parts[0]) for _, quantity in group]
            for i, (x, _) in enumerate(group if is_proper else ()):
                others = [
                    (y, v)
                    for k, ((y, _), v) in enumerate(zip(group, vectors, strict=True))
                    if k != i
                ]
                for parts in _decompositions(vectors[i], others):
                    yield le(x, total(self._size(scale) * y for scale, y in parts))
                by_word: dict[OpaqueMonomial, Form] = {}
                for monomial, c in vectors[i]:
                    word = OpaqueMonomial(word=monomial.word)
                    by_word[word] = by_word.get(word, Form()) + Form.of(
                        OpaqueMonomial(monomial.powers), c
                    )
                norms = [
                    quantities.norm(quantities.term(Form.of(w)), subscript, True) for w in by_word
                ]
                if self._present(*norms) and norms != [x]:
                    bound = total(
                        self._size(c) * y for c, y in zip(by_word.values(), norms, strict=True)
                    )
                    yield eq(x, bound) if len(norms) == 1 else le(x, bound)

    def _size(self, scale: Form) -> Term:
        term = self.quantities.term(scale)
        return number(abs(scale.terms[UNIT])) if set(scale.terms) == {UNIT} else call(Op.ABS, term)

    def _operator_norms(self) -> Iterator[Term]:
        quantities, norms = self.quantities, self._of_kind("norm")[:_MOST_OF_A_KIND]
        for (a, left), (b, right) in permutations(norms, 2):
            if _norm_head(left)[0] == "op" and (subscript := _norm_head(right)[0]) in (
                "",
                "2",
                "op",
                "F",
            ):
                image = quantities.norm(
                    quantities.times([*left.parts, *right.parts]), subscript, True
                )
                yield from [le(image, a * b)] * self._present(image)

    def _is_vector(self, norm: Quantity) -> bool:
        """Of a matrix, the 1-, 2- and ∞-norms are operator norms."""
        ends = (m.word[-1] for m in self.quantities.words(norm.parts[0]).terms if m.word)
        return any(self.quantities.known[x].is_column and not flipped for x, flipped in ends)

    def _weights(self) -> list[str]:
        return list(dict.fromkeys(str(quantity.head) for _, quantity in self._of_kind("dot")))

    def _cauchy_schwarz(self) -> Iterator[Term]:
        quantities, norms = self.quantities, self._of_kind("norm")[:_MOST_OF_A_KIND]
        has_dual = any(_norm_head(quantity)[0] == "∗" for _, quantity in norms)
        for (a, left), (b, right) in combinations(norms, 2):
            pair = (_norm_head(left)[0], _norm_head(right)[0])
            fits = pair in _DUALS and not (has_dual and pair == ("", ""))
            fits &= pair[0] in ("", "F", "∗") or self._is_vector(left) or self._is_vector(right)
            for weight in self._weights():
                if pair == (weight, weight) if weight else fits:
                    inner = quantities.inner(left.parts[0], right.parts[0], weight)
                    yield from [le(call(Op.ABS, inner), a * b)] * self._present(inner)
        for functional, roots in self._roots().items():
            for u, v in combinations(roots[:_MOST_OF_A_KIND], 2):
                uv, uu, vv = (linear(quantities, functional, t) for t in (u * v, u * u, v * v))
                if self._present(uu, vv) and not uv.names.isdisjoint(self.names):
                    yield le(uv**2, uu * vv)

    def _roots(self) -> dict[Functional, list[Term]]:
        """What each functional has the square of, and 1."""
        found: dict[Functional, dict[Term, None]] = {}
        atoms = [(q.head, q.parts[0]) for _, q in self._of_kind("sum", "mean", "integral")]
        for head, body in (*atoms, *((w.head, w.parts[0]) for w in self.written if w.parts)):
            if isinstance(head, Functional) and head.kind in ("sum", "mean", "integral"):
                finite = head.kind == "mean" or all(end.op is not Op.INFINITY for end in head.ends)
                roots = found.setdefault(head, dict.fromkeys([ONE] * finite))
                while body.op is Op.NAMED:
                    body = body.args[0]
                if body.op is Op.INTEGER_POW and body.args[1] in (number(2), number(4)):
                    base = body.args[0] if body.args[1] == number(2) else body.args[0] ** 2
                    signless = base.args[0] if base.op is Op.ABS else call(Op.ABS, base)
                    roots |= dict.fromkeys([base, signless] if base.op is not Op.ABS else [base])
        return {head: list(roots) for head, roots in found.items()}

    def _squares(self) -> Iterator[Term]:
        norms, weights = self._of_kind("norm")[:_MOST_OF_A_KIND], self._weights()
        subscripts = [_norm_head(quantity)[0] for _, quantity in norms]
        sums = any(len(self.quantities.form(quantity.parts[0])) > 1 for _, quantity in norms)
        squared = {w.parts[0] for w in self.written if w.kind == "square"}
        for (x, quantity), subscript in zip(norms, subscripts, strict=True):
            euclidean = subscript == "F" or (subscript == "2" and self._is_vector(quantity))
            paired = subscript in weights and "∗" not in subscripts
            is_needed = "" in weights or (sums and len(norms) > 1)
            if (paired or (euclidean and is_needed)) and any(x in term.names for term in squared):
                weight = subscript if paired else ""
                yield eq(x**2, self.quantities.inner(quantity.parts[0], quantity.parts[0], weight))

    # Sums and expectations

    def _jensen(self) -> Iterator[Term]:
        quantities = self.quantities
        for x, quantity in self._of_kind("sum", "mean", "integral"):
            head, body = quantity.head, quantity.parts[0]
            inner = quantities.known.get(body)
            if not isinstance(head, Functional):
                continue
            if inner is not None and inner.kind == "norm" and _norm_head(inner)[1]:
                outer = quantities.norm(
                    linear(quantities, head, inner.parts[0]), *_norm_head(inner)
                )
                yield from [implies(head.forwards, le(outer, x))] * self._present(outer)
            elif body.op in (Op.ABS, Op.EXP, Op.LOG, Op.SQRT):
                first, weight = linear(quantities, head, body.args[0]), mass(quantities, head)
                if not self._present(first, weight if head.kind == "mean" or head.ends else first):
                    continue
                value = (
                    weight * call(body.op, first / weight)
                    if weight != ONE
                    else call(body.op, first)
                )
                inside = {Op.LOG: [gt(first, 0)], Op.SQRT: [ge(first, 0)]}.get(body.op, [])
                if body.op is Op.ABS:
                    yield implies(head.forwards, le(call(Op.ABS, first), x))
                else:
                    order = le(x, value) if inside else le(value, x)
                    yield implies(all_of(*[gt(weight, 0)] * (weight != ONE), *inside), order)

    def _splittings(self) -> Iterator[Term]:
        quantities = self.quantities
        sums = [
            (w, w.head)
            for w in self.written
            if isinstance(w.head, Functional) and w.head.is_finite_sum
        ]
        for w, head in sums[:_MOST_OF_A_KIND]:
            (first, last), at, index = head.ends, w.at, head.variable
            if at is None or index is None:
                continue
            for _, other in sums:
                gaps = [quantities.form(a - b) for a, b in zip(head.ends, other.ends, strict=True)]
                for end, wanted in ((last, [Form(), Form.of()]), (first, [-Form.of(), Form()])):
                    if gaps == wanted and other.variable == index:
                        rest = linear(quantities, other, w.parts[0])
                        yield implies(le(first, last), eq(w.term, rest + at(end)[0]))
            here, next_ = at(index), at(index + 1)
            for i, j in permutations(range(1, len(here)), 2):
                if (
                    quantities.form(next_[i])
                    == quantities.form(here[j])
                    != quantities.form(here[i])
                ):
                    gap = linear(quantities, head, here[j] - here[i])
                    yield implies(le(first, last + 1), eq(gap, at(last)[j] - at(first)[i]))

    def _suprema(self) -> Iterator[Term]:
        quantities = self.quantities
        for group in self._grouped("supremum"):
            for x, quantity in group:
                others = [(y, quantities.form(q.parts[0])) for y, q in group if y != x]
                head, body = quantity.head, quantities.form(quantity.parts[0])
                for parts in _decompositions(body, others):
                    scales = [quantities.term(scale) for scale, _ in parts]
                    if isinstance(head, Functional) and not any(map(head.depends, scales)):
                        bound = total(s * y for s, (_, y) in zip(scales, parts, strict=True))
                        order = eq(x, bound) if len(parts) == 1 else le(x, bound)
                        yield implies(all_of(*(ge(scale, 0) for scale in scales)), order)
                if isinstance(head, Functional):
                    opposite = supremum(quantities, head, -quantity.parts[0])
                    yield from [ge(x + opposite, 0)] * self._present(opposite)

    def _congruences(self) -> Iterator[Term]:
        for group in self._grouped("call"):
            for (x, a), (y, b) in combinations(group, 2):
                equal = [eq(s, t) for s, t in zip(a.parts, b.parts, strict=True) if s != t]
                if all(self._present(*pair.args) for pair in equal):
                    yield implies(all_of(*equal), eq(x, y))


def _norm_head(quantity: Quantity) -> tuple[str, bool]:
    assert isinstance(quantity.head, tuple)
    return quantity.head[0], quantity.head[1]


def _decompositions(
    target: Form, others: Sequence[tuple[Term, Form]]
) -> Iterable[list[tuple[Form, Term]]]:
    """Ways to write the target as a sum of the others, each times a monomial in numbers."""
    columns = {}
    for y, form in others:
        scales = (
            OpaqueMonomial(m.powers).times(n.inverse())
            for m in target.terms
            for n in form.terms
            if m.word == n.word
        )
        for scale in dict.fromkeys([UNIT, *scales]):
            scaled = form * Form.of(scale)
            if scale == UNIT or scaled.terms.keys() <= target.terms.keys():
                columns[scale, y] = scaled
    keys, found = sorted(columns, key=lambda key: key[0] != UNIT), {}
    rows = list(dict.fromkeys(m for form in (target, *columns.values()) for m in form.terms))
    for turn in range(len(keys)):
        order = keys[turn:] + keys[:turn]
        forms = [*(columns[key] for key in order), target]
        reduced, rank = fmpq_mat(
            [[form.terms.get(m, fmpq(0)) for form in forms] for m in rows]
        ).rref()
        table = reduced.tolist()[:rank]
        pivots = [next(i for i, entry in enumerate(row) if entry) for row in table]
        if len(order) not in pivots:
            used = {order[i]: row[-1] for i, row in zip(pivots, table, strict=True) if row[-1]}
            found[frozenset(used)] = [(Form.of(scale, c), y) for (scale, y), c in used.items()]
    return found.values()
