"""Sums, expectations, integrals and their like, taken apart by linearity; and suprema."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from functools import reduce
from operator import add

from numerics.terms.tree import ONE, TRUE, ZERO, Op, Term, call, function, infinite_sign, le
from theory.documents.opaque.forms import (
    UNIT,
    Form,
    Letter,
    OpaqueMonomial,
    Word,
    power,
    transposed,
)
from theory.documents.opaque.quantities import Quantities, Quantity, Rank, text


@dataclass(frozen=True)
class Functional:
    """What is applied to a body. `op` is the kernel's own operator, where there is one."""

    kind: str  # sum, mean, integral, limit, derivative or supremum
    key: Hashable
    template: str = field(compare=False)  # of a label, with # for the body
    varies: Callable[[Term], bool] = field(compare=False)  # whether a name may vary under it
    letters: frozenset[str] = field(compare=False, default=frozenset())
    binds: frozenset[str] = field(compare=False, default=frozenset())
    dummies: frozenset[str] = field(compare=False, default=frozenset())  # all that it may bind
    op: Op | None = None
    variable: Term | None = None
    ends: tuple[Term, ...] = field(compare=False, default=())
    side: int = 0
    is_given_variables: bool = False  # a mean that is conditioned on variables, and on no event

    @property
    def is_monotone(self) -> bool:
        return self.kind != "derivative"

    @property
    def is_finite_sum(self) -> bool:
        return self.op is Op.SUM and not any(map(infinite_sign, self.ends))

    @property
    def forwards(self) -> Term:
        """An integral keeps order only if it runs from left to right."""
        finite = self.op is Op.INTEGRAL and not any(map(infinite_sign, self.ends))
        backwards = self.op is Op.INTEGRAL and infinite_sign(self.ends[0]) > infinite_sign(
            self.ends[1]
        )
        return le(*self.ends) if finite else le(1, 0) if backwards else TRUE

    def label(self, body: Term) -> str:
        return self.template.replace("#", text(body), 1)

    def depends(self, term: Term) -> bool:
        return any(map(self.varies, term.names))

    def explicit(self, body: Term) -> Term | None:
        """The kernel's own term, if the body varies only through the variable itself."""
        if self.op is None or self.variable is None:
            return None
        if any(self.varies(x) for x in body.names if x != self.variable):
            return None
        side = self.side if self.op is Op.LIMIT else None
        return Term(self.op, (function(self.variable, body), *self.ends), side)


def mass(quantities: Quantities, functional: Functional) -> Term:
    """What it makes of the constant 1."""
    if functional.kind in ("mean", "limit", "derivative"):
        return ZERO if functional.kind == "derivative" else ONE
    if not functional.ends or any(map(infinite_sign, functional.ends)):
        return _atom(quantities, functional, ONE)
    width = functional.ends[1] - functional.ends[0]
    return (
        width if functional.kind == "integral" else call(Op.MAX, quantities.canonical(width + 1), 0)
    )


def _atom(quantities: Quantities, functional: Functional, body: Term) -> Term:
    letters = (quantities.letters(body) - functional.binds) | functional.letters
    word = next(iter(quantities.form(body).terms), UNIT).word
    is_column = bool(word) and not word[-1].transposed and quantities.known[word[-1].atom].is_column
    quantity = Quantity(
        functional.kind, quantities.rank(body), letters, functional, (body,), is_column=is_column
    )
    return quantities.atom(functional.label(body), quantity)


def linear(quantities: Quantities, functional: Functional, body: Term) -> Term:
    forms = (
        _of_monomial(quantities, functional, m) * Form.of(UNIT, c) for m, c in quantities.form(body)
    )
    return quantities.term(reduce(add, forms, Form()))


def _of_monomial(quantities: Quantities, functional: Functional, monomial: OpaqueMonomial) -> Form:
    varying = frozenset(pair for pair in monomial.powers if functional.depends(pair[0]))
    steady = Form.of(OpaqueMonomial(monomial.powers - varying))
    if monomial.word:
        before, middle, after = _around(functional, monomial.word, bool(varying))
        inner = _of_varying(quantities, functional, OpaqueMonomial(varying, middle))
        ends = [quantities.term(Form.of(OpaqueMonomial(word=word))) for word in (before, after)]
        return steady * quantities.form(quantities.times([ends[0], inner, ends[1]]))
    dots = [
        x for x, n in varying if n == 1 and x.op is Op.NAME and quantities.known[x].kind == "dot"
    ]
    if len(dots) == 1 and not quantities.known[dots[0]].head:
        word = quantities.known[dots[0]].word
        for turn in (word, transposed(word)):
            if (
                len(turn) > 1
                and not turn[-1].transposed
                and not any(functional.depends(x) for x, _ in turn[:-1])
            ):
                fixed = quantities.term(Form.of(OpaqueMonomial(word=transposed(turn[:-1]))))
                inner = _of_varying(
                    quantities, functional, OpaqueMonomial(varying - {(dots[0], 1)}, turn[-1:])
                )
                return steady * quantities.form(quantities.inner(fixed, inner, ""))
    return steady * quantities.form(_of_varying(quantities, functional, OpaqueMonomial(varying)))


def _around(functional: Functional, word: Word, is_scaled: bool) -> tuple[Word, Word, Word]:
    """The steady letters at each end of a word, and the letters between them."""
    moving = [i for i, letter in enumerate(word) if functional.depends(letter.atom)]
    if not moving:
        return ((), (), word) if not is_scaled else (word, (), ())
    return word[: moving[0]], word[moving[0] : moving[-1] + 1], word[moving[-1] + 1 :]


def _of_varying(quantities: Quantities, functional: Functional, monomial: OpaqueMonomial) -> Term:
    if monomial == UNIT:
        return mass(quantities, functional)
    if len(monomial.word) == 1 and monomial.word[0].transposed:
        upright = monomial._replace(word=(Letter(monomial.word[0].atom),))
        return quantities.transpose(_of_varying(quantities, functional, upright))
    body = quantities.term(Form.of(monomial))
    inner = quantities.known.get(body)
    if inner and isinstance(inner.head, Functional) and functional.kind != "sum":
        over = inner.head
        if functional.kind == "mean" and not functional.key and over.is_given_variables:
            return linear(quantities, functional, inner.parts[0])  # the tower rule
        if over.is_finite_sum and not any(map(functional.depends, over.ends)):
            if not over.binds & functional.letters:
                return linear(quantities, over, linear(quantities, functional, inner.parts[0]))
    explicit = functional.explicit(body)
    return _atom(quantities, functional, body) if explicit is None else explicit


def supremum(quantities: Quantities, functional: Functional, body: Term) -> Term:
    """Steady summands and positive rationals come out of it."""
    form = quantities.form(body)
    varying = Form(pair for pair in form if functional.depends(quantities.term(Form.of(pair[0]))))
    if not varying:
        return quantities.term(form)
    size = abs(quantities.primitive(varying)[0])
    inside = quantities.term(varying * Form.of(UNIT, 1 / size))
    letters = (quantities.letters(inside) - functional.binds) | functional.letters
    quantity = Quantity("supremum", Rank.SCALAR, letters, functional, (inside,))
    atom = quantities.atom(functional.label(inside), quantity)
    return quantities.term(form - varying + Form.of(power(atom), size))
