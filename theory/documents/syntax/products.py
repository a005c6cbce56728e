"""Products that are not those of numbers or matrices: cross, dot, wedge and convolution."""

from __future__ import annotations

import re
from functools import reduce
from operator import add
from typing import TYPE_CHECKING

from numerics.terms.tree import Op, Term, product
from theory.documents.opaque.forms import Form, OpaqueMonomial
from theory.documents.opaque.quantities import Quantities, Rank, text
from theory.documents.syntax import vocabulary as words
from theory.documents.syntax.brackets import outermost
from theory.documents.syntax.natures import Said
from theory.documents.syntax.spelling import Values, symbol_label
from theory.documents.syntax.syntax import Node, Shape
from theory.documents.syntax.tokens import written

if TYPE_CHECKING:
    from theory.documents.syntax.lowering import Lowering

_FUNCTION_SPACES = re.compile(r"[LHCWK]|\\infty|\\sup|\\mu|\\rho")
_FUNCTIONS = ("f", r"\phi", r"\varphi", r"\psi")
_POINTS = frozenset({*"xyzst", r"\xi", r"\omega"})


def unusual(lowering: Lowering, node: Node, args: list[Term], values: Values) -> Term | None:
    """The term, if the operation may not be the one for numbers."""
    quantities = lowering.quantities
    ranks = [quantities.rank(arg) for arg in args]
    if node.op in (Op.MIN, Op.MAX) and _is_wedge(lowering, node, ranks):
        return lowering.verbatim(node, values, Rank.ARRAY)
    cuts = [
        i for i, sign in enumerate(node.signs, 1) if _joins_arrays(lowering, node, ranks, i, sign)
    ]
    if not cuts:
        return None
    sides = args[: cuts[0]], args[cuts[0] :]
    if cuts[1:] or any(sum(quantities.rank(x) is not Rank.SCALAR for x in s) > 1 for s in sides):
        return lowering.verbatim(node, values, Rank.ARRAY)
    sign, (left, right) = symbol_label(node.signs[cuts[0] - 1]), map(product, sides)
    label = f"(({text(left)}) {sign} ({text(right)}))"
    return lowering.shown(node, values, label, _bilinear(quantities, sign, left, right))


def _is_wedge(lowering: Lowering, node: Node, ranks: list[Rank]) -> bool:
    """Rather than a minimum: ω ∧ η and dx ∧ dy change sign when they are exchanged."""
    if not any(node.tokens[i].text in words.LATTICE for i in outermost(node.tokens)):
        return False
    if all(re.match(r"(d|\\mathrm\{d\}) ?[\\A-Za-z]", arg.latex) for arg in node.args):
        return True
    setting, parts = lowering.setting, [arg.bare for arg in node.args]
    are_free = all(x.shape is Shape.NAME and x.spelling not in setting.numbers for x in parts)
    is_unknown = (are_free or Rank.SCALAR not in ranks) and setting.in_document
    return Rank.ARRAY in ranks or (is_unknown and not setting.is_ordered)


def _joins_arrays(lowering: Lowering, node: Node, ranks: list[Rank], place: int, sign: str) -> bool:
    left, right = max(ranks[:place]), max(ranks[place:])
    if not sign or Rank.SCALAR in (left, right):
        return False
    if sign == "*" and any(arg.latex in _FUNCTIONS for arg in node.args[place - 1 : place + 1]):
        return True
    if sign == r"\cdot" or not lowering.setting.in_document:
        return left is right is Rank.ARRAY or (sign != r"\cdot" and Rank.ARRAY in (left, right))
    around = (part for arg in node.args[place - 1 : place + 1] for part in arg.walk())
    are_plain = all(
        part.shape in (Shape.NAME, Shape.GROUP) or part.op in (Op.ADD, Op.NEG, Op.MUL)
        for part in around
    )
    return sign == "*" or are_plain or Rank.ARRAY in (left, right)


def _bilinear(quantities: Quantities, sign: str, left: Term, right: Term) -> Term:
    def pairing(m: OpaqueMonomial, n: OpaqueMonomial) -> Form:
        a, b = (quantities.term(Form.of(OpaqueMonomial(word=own.word))) for own in (m, n))
        label = f"({text(a)} {sign} {text(b)})"
        atom = quantities.opaque(label, "product", sign, a, b, rank=Rank.ARRAY)
        return Form.of(OpaqueMonomial(m.powers).times(OpaqueMonomial(n.powers))) * quantities.form(
            atom
        )

    forms = (
        pairing(m, n) * Form.of(coefficient=a * b)
        for m, a in quantities.vectors(left)
        for n, b in quantities.vectors(right)
    )
    return quantities.term(reduce(add, forms, Form()))


def as_functions(lowering: Lowering, node: Node, args: list[Term]) -> list[Term]:
    """In a norm of functions a factor may depend on the point, so only constants come out."""
    quantities, setting = lowering.quantities, lowering.setting
    names = {part.spelling for part in node.walk() if part.shape is Shape.NAME}
    is_function = _FUNCTION_SPACES.search(written(node.below)) or not names.isdisjoint(_FUNCTIONS)
    is_function = is_function or any(setting.said.get(x, Said()).is_function for x in names)
    calls = (part for part in node.walk() if part.shape is Shape.CALL)
    points = {arg.latex for part in calls for arg in part.args[1:]} & _POINTS
    if not is_function and not points:
        return args

    def is_steady(x: Term) -> bool:
        quantity = quantities.known[x]
        if not is_function:
            return points.isdisjoint(quantity.letters - quantity.scripts)
        is_declared = quantity.spelling in setting.numbers and quantity.kind == "name"
        is_point = quantity.spelling in (*_POINTS, *_FUNCTIONS)
        return quantity.kind in ("norm", "dot") or (is_declared and not is_point)

    def whole(monomial: OpaqueMonomial) -> Form:
        steady = frozenset(p for p in monomial.powers if all(map(is_steady, p[0].names)))
        if steady == monomial.powers:
            return Form.of(monomial)
        inside = quantities.term(Form.of(monomial._replace(powers=monomial.powers - steady)))
        atom = quantities.opaque(f"({text(inside)})", "vector", None, inside, rank=Rank.ARRAY)
        return Form.of(OpaqueMonomial(steady)) * quantities.form(atom)

    return [
        quantities.term(
            reduce(
                add, (whole(m) * Form.of(coefficient=c) for m, c in quantities.words(arg)), Form()
            )
        )
        for arg in args
    ]
