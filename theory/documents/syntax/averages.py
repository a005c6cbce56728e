"""Lowering what binds a variable: sums, integrals, limits, derivatives, extrema, expectations."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from itertools import dropwhile, takewhile
from typing import TYPE_CHECKING

from numerics.terms.tree import ONE, Op, Sort, Term, infinite_sign
from theory.documents.opaque.functionals import Functional, linear, supremum
from theory.documents.opaque.quantities import Rank, Written, text
from theory.documents.syntax import vocabulary as words
from theory.documents.syntax.binders import bound_letters
from theory.documents.syntax.brackets import split, texts
from theory.documents.syntax.dependence import binds
from theory.documents.syntax.extended import side_of_domain
from theory.documents.syntax.natures import Nature, Said
from theory.documents.syntax.spelling import Speller, Values
from theory.documents.syntax.survey import sketches
from theory.documents.syntax.syntax import (
    ANY_LETTER,
    Node,
    Shape,
    is_decorated,
    letters_in,
    root_letter,
)
from theory.documents.syntax.tokens import Kind, Unreadable
from theory.documents.syntax.tokens import written as as_written

if TYPE_CHECKING:
    from theory.documents.syntax.lowering import Lowering

_KINDS = {
    Shape.SUM: ("sum", Op.SUM),
    Shape.INTEGRAL: ("integral", Op.INTEGRAL),
    Shape.LIMIT: ("limit", Op.LIMIT),
    Shape.DERIVATIVE: ("derivative", Op.DIFF),
}
SHAPES = (*_KINDS, Shape.EXTREMUM, Shape.EXPECTATION, Shape.VARIANCE)
_MOST_PIECES = 8
_CONTOURS = ("C", r"\gamma", r"\Gamma", r"\mathcal{C}")
_COMPLEX = ("z", "w", r"\zeta")
# Random variables and σ-algebras. A, B or y after the bar may be an event.
_VARIABLES = re.compile(
    r"\\mid ?((\\mathbf\{|\\sigma\()?[T-Z]|\\mathcal\{[FGH]\}|\\dots|[,})]|[_^](\w|\{[^{}=<>]*\}))+"
)


def lower(lowering: Lowering, node: Node, values: Values) -> Term:
    if node.shape is Shape.INTEGRAL and _is_along_a_path(lowering, node):
        return _as_spelt(lowering, node, values)
    if node.variable is not None:
        return _over_variable(lowering, node, node.variable, values)
    quantities = lowering.quantities
    functional, inner, bound = _over_subscript(lowering, node, values)
    with _deeper(lowering, bound | _whole_names(node)), lowering.watching() as hidden:
        body = lowering.term(node.args[0], inner)
    if functional.kind != "mean" and _is_tied_to(lowering, bound, body, hidden):
        functional = replace(functional, varies=lambda _: True)
    label, kind = functional.label(body), functional.kind
    if infinite_sign(body) or (
        quantities.rank(body) is Rank.ARRAY and node.shape is Shape.VARIANCE
    ):
        return lowering.verbatim(node, values, Rank.ARRAY)
    if node.shape is Shape.EXTREMUM:
        way = 1 if node.mark in ("max", "sup") else -1
        term = (
            supremum(quantities, functional, body)
            if way > 0
            else -supremum(quantities, functional, -body)
        )
        label = node.mark + label.removeprefix("sup")
    elif node.shape is Shape.VARIANCE:
        term = linear(quantities, functional, body**2) - linear(quantities, functional, body) ** 2
        label, kind = "Var" + label[1:], "variance"
    else:
        term = linear(quantities, functional, body)
    shown = lowering.shown(node, values, label, term)
    if node.shape is Shape.EXTREMUM:  # a greatest value is compared only with another
        functional = replace(functional, key=(functional.key, node.mark in ("max", "sup")))
    quantities.written[shown] = Written(
        kind, shown, None if kind == "variance" else functional, (body,)
    )
    return shown


def _is_along_a_path(lowering: Lowering, integral: Node) -> bool:
    """Such as a Brownian motion or a contour, where a positive integrand proves nothing."""
    measure = integral.variable.tokens if integral.variable else integral.above
    is_contour = as_written(integral.below) in _CONTOURS and as_written(measure) in _COMPLEX
    return is_contour or lowering.setting.said.get(measure[0].text, Said()).is_function


def _whole_names(node: Node) -> set[str]:
    """The variables of a subscript as they are spelt, such as x_0 or x'."""
    if node.shape in (Shape.EXPECTATION, Shape.VARIANCE) and not binds(node.tokens, 0):
        return set()
    sides = split(node.below, words.ALL_RELATIONS)
    names = sketches(sides[len(sides) == 3]) if node.shape is not Shape.INTEGRAL else ()
    return {name.spelling for name in names if name.shape is Shape.NAME}


def _is_tied_to(lowering: Lowering, bound: frozenset[str], body: Term, hidden: set[str]) -> bool:
    """Whether the body depends on its variables through a definition or a hypothesis."""
    sources = {x for letter in bound for x in lowering.setting.dependence.sources(letter)}
    return bool(hidden & bound or sources & (hidden | lowering.quantities.letters(body)))


@contextmanager
def _deeper(lowering: Lowering, letters: frozenset[str]) -> Iterator[None]:
    outer = lowering.depth, lowering.bound
    lowering.depth, lowering.bound = outer[0] + 1, outer[1] | letters
    try:
        yield
    finally:
        lowering.depth, lowering.bound = outer


def _over_subscript(
    lowering: Lowering, node: Node, values: Values
) -> tuple[Functional, Values, frozenset[str]]:
    """Over a set, a measure or a distribution, of which only the tokens are known.

    With the values that hold inside it, and the letters that it may bind.
    """
    quantities, setting = lowering.quantities, lowering.setting
    over = [*node.below, *node.above]
    is_mean = node.shape in (Shape.EXPECTATION, Shape.VARIANCE)
    kind = (
        "mean" if is_mean else "supremum" if node.shape is Shape.EXTREMUM else _KINDS[node.shape][0]
    )
    named = bound_letters(node.above if kind == "integral" else node.below)
    parts = split(node.below, words.ALL_RELATIONS)
    is_clear = (
        not is_mean
        and kind != "integral"
        and (
            len(node.below) == 1
            or (len(parts) == 2 and texts(node.below)[len(parts[0])] in (r"\in", "="))
        )
    )
    inner = {x: value for x, value in values.items() if not (is_clear and x in named)}
    speller = Speller(quantities, inner)
    lowering.note_hidden([token for token in over if token.text not in named], inner)
    mentioned = (v for x, v in inner.items() if x in texts(node.tokens) and x not in named)
    if not quantities.letters(*mentioned).isdisjoint(named):
        lowering.hidden |= {*inner}  # a value would be captured
    bound = speller.letters([token for token in over if token.text in named])
    hidden = bound.isdisjoint(speller.letters(node.args[0].tokens)) and not (
        is_clear and kind == "sum" and len(parts) == 2
    )
    hidden |= re.search("cyc|sym", as_written(node.below)) is not None  # it permutes every name
    head = speller.spelt(node.below) + f"; {speller.spelt(node.above)}" * bool(node.above)

    def varies(x: Term) -> bool:
        quantity = quantities.known[x]
        if quantity.head == functional and quantity.kind == kind == "mean":
            return False
        if ANY_LETTER in quantity.letters or (not is_mean and (hidden or bound & quantity.letters)):
            return True
        if is_mean and x in inner.values() and x.sort is Sort.INTEGER:
            return False
        if is_mean and bound & quantity.letters and r"\mid" not in texts(over):
            return True
        return kind in ("mean", "integral") and not setting.is_constant(quantity, kind, bound)

    sign = {"mean": "E", "supremum": "sup", "sum": "Σ", "integral": "∫"}[kind]
    template = sign + f"_{{{head}}}" * bool(head) + "[#]"
    letters = speller.letters(over)
    own = bound if is_clear else frozenset()
    outer = (
        speller.letters([t for part in parts[1:] for t in part] + [*node.above])
        if is_clear
        else letters
    )
    dummies = _averaged_over(node) if is_mean else bound
    is_given_variables = is_mean and _VARIABLES.fullmatch(as_written(over)) is not None
    is_given_variables &= re.search(r"\^\{?c", as_written(over)) is None and not any(
        setting.nature(text + end) is Nature.SET for text in texts(over) for end in ("", "_")
    )
    functional = Functional(
        kind, head, template, varies, outer, own, dummies, is_given_variables=is_given_variables
    )
    return functional, inner, dummies


def _averaged_over(mean: Node) -> frozenset[str]:
    """The x of E_x[x^2] or of E_{p(x)} may be bound, as that of E_{x ~ P} is."""
    listed = set(map(as_written, split(mean.below, ",")))
    unconditioned = list(takewhile(lambda text: text not in ("|", r"\mid"), texts(mean.below)))
    listed |= {*dropwhile(lambda text: text != "(", unconditioned)}
    inside = {part.latex for part in mean.args[0].walk() if part.shape is Shape.NAME}
    return frozenset(binds(mean.tokens, 0) | (listed & inside))


def _variable(lowering: Lowering, node: Node, written: Node, values: Values, sort: Sort) -> Term:
    """Spelt as the first variable at this depth was, so that equal sums look the same."""
    if len(written.tokens) > 1 or node.shape is Shape.DERIVATIVE:
        return lowering.name(written, {}, sort)
    quantities, own = lowering.quantities, written.mark
    others = {x: value for x, value in values.items() if x != own}
    taken = Speller(quantities, others).letters([t for t in node.tokens if t.text != own])
    taken |= quantities.letters(*others.values()) | letters_in(
        [t for end in node.args[1:] for t in end.tokens]
    )
    taken |= lowering.setting.dependence.behind(node.tokens, [own]) - {own}
    first = lowering.indices.setdefault((node.shape, lowering.depth), own)
    clashing = own in quantities.letters(*others.values())
    if any(t.text == own and is_decorated(node.tokens, i) for i, t in enumerate(node.tokens)):
        first = first if node.shape is Shape.SUM else own  # x_1 may be part of x
    spare = (
        c
        for c in (first, *[own] * (not clashing), *"jklmpqrsuvw")
        if (c == own and not clashing) or root_letter(c) not in taken
    )
    letter = next(spare, None)
    if letter is None:
        raise Unreadable(written.tokens[0], "no letter is left for this variable")
    token = written.tokens[0].spelt(letter, Kind.LETTER)
    return lowering.name(Node(Shape.NAME, [token], mark=letter), {}, sort)


def _over_variable(lowering: Lowering, node: Node, written: Node, values: Values) -> Term:
    quantities, setting = lowering.quantities, lowering.setting
    kind, op = _KINDS[node.shape]
    ends = [lowering.term(end, values) for end in ([written] if op is Op.DIFF else node.args[1:])]
    if op is Op.SUM and not all(map(_is_whole, ends)):
        return _as_spelt(lowering, node, values)  # it may end at the integer part of its limit
    along_integers = op is Op.LIMIT and infinite_sign(ends[0]) != 0
    along_integers &= node.mark == "integers" or written.spelling in setting.integers
    x = _variable(
        lowering,
        node,
        written,
        values,
        Sort.INTEGER if op is Op.SUM or along_integers else Sort.REAL,
    )
    own = quantities.known[x]
    captures = any(x in value.names for letter, value in values.items() if letter != written.latex)
    if op is Op.DIFF and (setting.rank(written) is Rank.ARRAY or captures or not ends[0].names):
        return lowering.verbatim(node, values, Rank.ARRAY)

    def at(value: Term, part: Node) -> Term:
        with _deeper(lowering, letters_in(written.tokens)):
            return lowering.term(part, {**values, written.latex: value})

    def varies(y: Term) -> bool:
        quantity = quantities.known[y]
        if quantity.kind != "name":
            mentions = bool(quantity.letters & {ANY_LETTER, *(own.letters - own.scripts)})
        else:
            kin = bool(own.scripts or quantity.scripts) and bool(
                own.letters - own.scripts <= quantity.letters
            )
            mentions = (
                y == x
                or bool(quantity.scripts & {ANY_LETTER, *(own.letters - own.scripts)})
                or (kin and op is not Op.SUM)
            )
        return (
            mentions
            or is_tied
            or (op is not Op.SUM and not setting.is_constant(quantity, kind, own.letters))
        )

    with lowering.watching() as hidden:
        body = at(x, node.args[0])
    letters = letters_in(written.tokens[:1])
    is_tied = _is_tied_to(lowering, letters, body, hidden)
    is_implicit = is_tied or any(
        varies(y) for y in body.names if own.letters.isdisjoint(quantities.known[y].letters)
    )
    if is_implicit and not letters <= own.letters:  # so its variable cannot take another letter
        return _as_spelt(lowering, node, values)
    if node.mark == "of" and own.letters.isdisjoint(quantities.letters(body)):
        return lowering.verbatim(node, values)  # dy/dx says that y varies
    side = (
        0 if op is not Op.LIMIT or infinite_sign(ends[0]) else {"+": 1, "-": -1, "": 0}[node.mark]
    )
    if op is Op.LIMIT and not side and not infinite_sign(ends[0]):
        side = side_of_domain(x, body, ends[0])
    shown_ends = [text(end) + " +-"[side].strip() for end in ends if op is not Op.DIFF or end != x]
    template = f"{op}(#, {', '.join([text(x), *shown_ends])})"
    key = (x, *map(quantities.form, ends))
    closed = frozenset() if op is Op.DIFF else own.letters - own.scripts
    functional = Functional(
        kind,
        key,
        template,
        varies,
        quantities.letters(*ends),
        closed,
        own.letters,
        op,
        x,
        tuple(ends),
        side,
    )
    if infinite_sign(body):
        raise Unreadable(node.tokens[0], "∞ is no number")
    if (
        quantities.rank(body) is not Rank.ARRAY
        and (explicit := functional.explicit(body)) is not None
    ):
        return explicit
    shown = lowering.shown(
        node, values, functional.label(body), linear(quantities, functional, body)
    )
    pieces = None if is_tied else _pieces(node.args[0], at)
    quantities.written[shown] = Written(kind, shown, functional, (body,), pieces)
    return shown


def _is_whole(end: Term) -> bool:
    """An integer, infinite, or such as 2^k."""
    return bool(infinite_sign(end)) or (ONE**end).op is Op.INTEGER_POW


def _as_spelt(lowering: Lowering, node: Node, values: Values) -> Term:
    names = (part for part in node.args[0].walk() if part.shape in (Shape.NAME, Shape.CALL))
    rank = max(map(lowering.setting.rank, names), default=Rank.SCALAR)
    return lowering.verbatim(node, values, rank)


def _pieces(body: Node, at: Callable[[Term, Node], Term]) -> Callable[[Term], list[Term]]:
    """The body at a value, then the summands within it, which may telescope."""

    def summands(node: Node) -> Iterator[Node]:
        if node.op in (Op.ADD, Op.NEG, Op.MUL, Op.DIV) or node.shape is Shape.GROUP:
            for arg in node.args:
                yield from [arg.args[0] if arg.op is Op.NEG else arg] * (node.op is Op.ADD)
                yield from summands(arg)

    parts = [body, *list(summands(body))[:_MOST_PIECES]]
    return cache(lambda value: [at(value, part) for part in parts])
