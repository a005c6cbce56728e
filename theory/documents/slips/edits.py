"""The small edits that undo common slips, each of the tokens and of the claim alike."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from functools import partial
from itertools import combinations, pairwise
from math import isqrt

from numerics.terms.definitions import identity, zero
from numerics.terms.operators import ORDERS
from numerics.terms.sorts import NUMBERS, Array
from numerics.terms.tree import ONE, Op, Sort, Term, call, dimension, flatten, number, product
from theory.documents.elaboration.arrays import is_matrix
from theory.documents.slips.changes import Change, Rewrite, Slip, change_at
from theory.documents.slips.extents import extents
from theory.documents.slips.model import Edit, Piece
from theory.documents.slips.positions import (
    ATOMS,
    bracketed,
    in_an_index,
    is_a_factor,
    is_a_term,
    stands_alone,
)
from theory.documents.slips.sites import Site
from theory.documents.syntax import vocabulary as words
from theory.documents.syntax.syntax import Shape
from theory.search.corrections.rewriting import head_of

_MOST_ATOMS = 10
_OPPOSITES = {"<": ">", ">": "<", r"\le": r"\ge", r"\ge": r"\le"}
_FUNCTIONS = (Op.LOG, Op.EXP, Op.SQRT)


def _is_square(term: Term) -> bool:
    return isinstance(term.sort, Array) and term.sort.is_square


def _signs(site: Site) -> Iterator[Change]:
    start, outer = site.span.start, site.outer
    if outer is not None and outer.op is Op.NEG:
        return
    is_later = outer is not None and outer.op is Op.ADD and start > outer.span.start
    if site.op is Op.NEG and is_later:
        edit = Edit(range(start, start + 1), ("+",), site.formula)
        yield Change(Slip.SIGN, edit, ((site, Term.__neg__),))
    elif site.op is Op.NEG:
        yield change_at(Slip.SIGN, site, Term.__neg__, site.span[1:])
    elif is_later and site.before == "+":
        edit = Edit(range(start - 1, start), ("-",), site.formula)
        yield Change(Slip.SIGN, edit, ((site, Term.__neg__),))
    elif site.op is not Op.ADD and outer and outer.op is Op.DIV and outer.children[1:] == [site]:
        return  # the sign goes before the fraction
    elif is_a_term(site) and not in_an_index(site):
        yield change_at(Slip.SIGN, site, Term.__neg__, "-", site.span)
    elif in_an_index(site):
        return
    elif site.op is Op.ADD and len(site.children) == 2 and site.children[1].op is Op.NEG:
        first, second = site.children
        if first.op is not Op.NEG:
            yield change_at(Slip.SIGN, site, Term.__neg__, second.span[1:], "-", first.span)
    elif site.op is Op.ADD:
        yield change_at(Slip.SIGN, site, Term.__neg__, "-(", site.span, ")")


def numeral_as(site: Site, value: int) -> Change:
    slip = Slip.OFF_BY_ONE if in_an_index(site) else Slip.NUMERAL
    outer = site.outer
    if value == 1 and outer is not None and outer.op is Op.POW and outer.children[1:] == [site]:
        return change_at(Slip.POWER, outer, lambda t: t.args[0], outer.children[0].span)
    if value == 1 and outer is not None and outer.op is Op.DIV and outer.children[1:] == [site]:
        top = outer.children[0]
        is_open = top.op in (Op.ADD, Op.NEG) and not stands_alone(outer)
        pieces = ("(", top.span, ")") if is_open else (top.span,)
        if not (top.text_at(top.span.start).isdigit() and outer.outer and outer.outer.op is Op.MUL):
            return change_at(slip, outer, lambda t: t.args[0], *pieces)
    if value == 1 and outer is not None and outer.op is Op.MUL and site.after not in words.TIMES:
        if site.span.start == outer.span.start:
            rest = range(site.span.stop, outer.span.stop)
            return Change(slip, Edit(outer.span, (rest,), site.formula), ((site, lambda _: ONE),))
    return change_at(slip, site, lambda _: number(value), str(value))


def whole_numeral(site: Site) -> int | None:
    is_whole = site.node.shape is Shape.NUMBER and site.node.mark.isdigit()
    return int(site.node.mark) if is_whole and len(site.node.mark) < 7 else None


def _numerals(site: Site) -> Iterator[Change]:
    if (n := whole_numeral(site)) is None:
        return
    is_an_index = in_an_index(site)
    near = [n + 1, n - 1] if is_an_index else [n + 1, n - 1, 2 * n, n // 2, n * n, isqrt(n)]
    for value in dict.fromkeys(near):
        if value != n and value >= (0 if is_an_index else 1):
            yield numeral_as(site, value)


def _factors_of_two(site: Site) -> Iterator[Change]:
    first = site.text_at(site.span.start)
    if is_a_term(site) and site.op not in (Op.NEG, Op.DIV) and not in_an_index(site):
        if not first.isdigit():
            times = r"2\cdot" if first == r"\frac" else "2"
            yield change_at(Slip.FACTOR_TWO, site, lambda t: 2 * t, times, site.span)
        if site.node.shape is not Shape.NUMBER:
            half = r"\frac{1}{2}\cdot" if first.isdigit() else r"\frac{1}{2}"
            yield change_at(Slip.FACTOR_TWO, site, lambda t: t / 2, half, site.span)


def _powers(site: Site) -> Iterator[Change]:
    if site.term.sort in NUMBERS and is_a_factor(site):
        yield change_at(Slip.POWER, site, lambda t: t**2, *bracketed(site), "^2")
        if site.node.shape is Shape.NAME:
            root = (r"\sqrt{", site.span, "}")
            yield change_at(Slip.FUNCTION, site, lambda t: call(Op.SQRT, t), *root)
    if site.op in _FUNCTIONS and len(site.children) == 1 and site.children[0].term.sort in NUMBERS:
        inner = site.children[0]
        is_doubled = inner.node.bare.op is site.op
        single = Slip.POWER if site.op is Op.SQRT else Slip.FUNCTION
        slip = Slip.DOUBLED_FUNCTION if is_doubled else single
        is_open = inner.op is Op.ADD and not stands_alone(site)
        pieces = ("(", inner.span, ")") if is_open else (inner.span,)
        yield change_at(slip, site, lambda t: t.args[0], *pieces)


def _ones(site: Site) -> Iterator[Change]:
    outer = site.outer
    is_an_exponent = outer is not None and outer.op is Op.POW and site.node is outer.node.args[1]
    is_a_count = site.term.sort is Sort.INTEGER or is_an_exponent or in_an_index(site)
    is_shifted = outer is not None and outer.op is Op.ADD and in_an_index(outer)
    if site.term.sort not in NUMBERS or site.node.shape in (Shape.NUMBER, Shape.INFINITY):
        return
    if site.op is Op.ADD and site.node.args[-1].latex in ("1", "-1"):
        if site.children and site.children[-1].node is site.node.args[-1]:
            rest = ((site.children[-1], lambda _: number(0)),)
            yield Change(Slip.OFF_BY_ONE, Edit(site.span, (site.span[:-2],), site.formula), rest)
    elif is_a_count and (stands_alone(site) or (site.node.shape is Shape.NAME and not is_shifted)):
        for text, step in (("+1", 1), ("-1", -1)):
            pieces = (site.span, text) if stands_alone(site) else ("(", site.span, text, ")")
            yield change_at(Slip.OFF_BY_ONE, site, number(step).__radd__, *pieces)


def _exchanged(slip: Slip, one: Site, other: Site) -> Iterator[Change]:
    one, other = sorted((one, other), key=lambda site: site.span.start)
    if one.term != other.term and one.variables == other.variables:
        if one.span.stop <= other.span.start and one.formula == other.formula:
            between = range(one.span.stop, other.span.start)
            pieces = tuple(filter(None, (other.span, between, one.span)))
            edit = Edit(range(one.span.start, other.span.stop), pieces, one.formula)
            yield Change(slip, edit, ((one, lambda _: other.term), (other, lambda _: one.term)))


def _orders(site: Site) -> Iterator[Change]:
    parts = site.children
    if site.op is Op.DIV and len(parts) == 2:
        yield from _exchanged(Slip.UPSIDE_DOWN, *parts)
    elif site.op is Op.MUL:
        for pair in pairwise(part for part in parts if isinstance(part.term.sort, Array)):
            yield from _exchanged(Slip.ORDER, *pair)
    elif site.node.shape is Shape.INTEGRAL and len(parts) == 3:
        yield from _exchanged(Slip.UPSIDE_DOWN, *parts[1:])
    elif len(parts) == 2 and (site.node.shape is Shape.CALL or site.op is Op.BINOMIAL):
        yield from _exchanged(Slip.ORDER, *parts)


def _lost_pluses(site: Site) -> Iterator[Change]:
    terms = [part.term for part in site.children]
    is_whole = len(terms) == len(site.node.args) and all(t.sort in NUMBERS for t in terms)
    if site.op is Op.MUL and is_whole and is_a_term(site) and site.before != "-":
        for cut, part in enumerate(site.children[1:], 1):
            if part.before not in words.TIMES and terms[cut - 1].op is not Op.NUMBER:
                both = product(terms[:cut]) + product(terms[cut:])
                first, second = site.span.start, part.span.start
                pieces = (range(first, second), " + ", range(second, site.span.stop))
                yield change_at(Slip.LOST_PLUS, site, _constant(both), *pieces)


def _times(term: Term, last: Term) -> Term:
    return term @ last


def _constant(term: Term) -> Rewrite:
    return lambda _: term


def _of_matrices(site: Site, mark: str) -> Iterator[Change]:
    if not isinstance(site.term.sort, Array):
        return
    outer, inner = site.outer, site.children[0] if site.children else None
    if site.term.op is Op.TRANSPOSE and inner and inner.span.start == site.span.start:
        yield change_at(Slip.TRANSPOSE, site, lambda t: t.args[0], inner.span)
    elif site.term.op is Op.INVERSE and inner and site.op is Op.POW:
        yield change_at(Slip.INVERSE, site, lambda t: t.args[0], inner.span)
    elif is_a_factor(site) and not (outer and outer.term.op is Op.TRANSPOSE):
        yield change_at(Slip.TRANSPOSE, site, lambda t: t.T, *bracketed(site), mark)
        if _is_square(site.term):
            inverse = (*bracketed(site), "^{-1}")
            yield change_at(Slip.INVERSE, site, lambda t: call(Op.INVERSE, t), *inverse)


def _strays(site: Site) -> Iterator[Change]:
    outer, own = site.outer, site.term.sort
    if outer is None or outer.op not in (Op.MUL, Op.ADD) or site.node not in outer.node.args:
        return
    is_first = site.span.start == outer.span.start
    start = site.span.start - (not is_first and site.before in ("+", *words.TIMES))
    stop = site.span.stop + (is_first and site.after in ("+", *words.TIMES))
    kept = tuple(filter(None, (range(outer.span.start, start), range(stop, outer.span.stop))))
    edit = Edit(outer.span, kept, site.formula)
    if outer.op is Op.ADD:
        yield Change(Slip.STRAY_TERM, edit, ((site, _constant(zero(own))),))
    elif own in NUMBERS or (isinstance(own, Array) and own.is_square):
        one = identity(own) if isinstance(own, Array) else ONE
        yield Change(Slip.STRAY_FACTOR, edit, ((site, _constant(one)),))


def _fits_at(other: Site, site: Site) -> bool:
    """Whether the other's tokens can be written here, and mean the same."""
    reach = other.term.loose
    is_bound_alike = other.variables[:reach] == site.variables[:reach]
    return is_bound_alike and reach <= len(site.binders) and other.formula == site.formula


def _atoms(site: Site, sites: Sequence[Site]) -> list[Site]:
    found = {s.term: s for s in sites if s.node.shape in ATOMS and _fits_at(s, site)}
    return list(found.values())[:_MOST_ATOMS]


def _matrices(site: Site, sites: Sequence[Site]) -> list[Site]:
    """The square ones, and their powers, that the step or its definitions have as factors."""
    named = (s for s in sites if s.node.shape is Shape.NAME or s.op is Op.POW)
    own = (s for s in named if _is_square(s.term) and _fits_at(s, site) and len(s.span) <= 6)
    return list({s.term: s for s in own}.values())[:_MOST_ATOMS]


def _sizes(sites: Sequence[Site]) -> list[Term]:
    """The dimensions of its matrices that no part of it shows."""
    shapes = (site.term.sort for site in sites if site.node.shape is Shape.NAME)
    oblong = (own for own in shapes if isinstance(own, Array) and not own.is_square)
    sizes = (dimension(size) for own in oblong for size in own.dimensions if isinstance(size, str))
    shown = {site.term for site in sites}
    return [size for size in dict.fromkeys(sizes) if size not in shown and len(size.label) == 1]


def _letters(site: Site, sites: Sequence[Site]) -> Iterator[Change]:
    if site.node.shape not in ATOMS and site.node.latex != "1":
        return
    for other in _atoms(site, sites):
        is_alike = other.term.sort is site.term.sort or {other.term.sort, site.term.sort} <= NUMBERS
        if is_alike and other.term != site.term and other not in site.descendants():
            yield change_at(Slip.LETTER, site, _constant(other.term), other.span, other=other)
    if site.term.sort in NUMBERS and site.node.mark.isalnum() and len(site.span) == 1:
        for size in _sizes(sites):
            if size != site.term and site.term.sort is Sort.INTEGER and not in_an_index(site):
                yield change_at(Slip.LETTER, site, _constant(size), size.label)
    if site.term.sort is Sort.INTEGER and site.node.shape is Shape.NAME and in_an_index(site):
        yield change_at(Slip.LETTER, site, _constant(ONE), "1")


def _indices(site: Site) -> Iterator[Change]:
    """A variable of a sum round it, in place of another letter."""
    if site.node.shape is not Shape.NAME or len(site.span) > 1 or site.term.sort not in NUMBERS:
        return
    binder = site.outer
    while binder is not None:
        variable = binder.node.variable
        if variable is not None and variable.mark != site.node.mark and len(variable.tokens) == 1:
            places = (i for i in binder.span if site.tokens[i] is variable.tokens[0])
            depth = len(site.binders) - len(binder.binders) - 1
            if depth >= 0:
                for place in places:
                    bound = Term(Op.BOUND, (), (depth, site.binders[depth].value))
                    yield change_at(Slip.INDEX, site, _constant(bound), range(place, place + 1))
        binder = binder.outer


def _losses(site: Site, sites: Sequence[Site]) -> Iterator[Change]:
    if not is_a_term(site) or site.op is Op.NEG or in_an_index(site):
        return
    for other in _atoms(site, sites):
        if other.term.sort in NUMBERS:
            times = (other.span,) if site.node.latex == "1" else (site.span, other.span)
            if site.text_at(site.span.start).isdigit() and site.op is not Op.DIV:
                yield change_at(Slip.LOST_FACTOR, site, other.term.__rmul__, *times, other=other)
            else:
                yield change_at(
                    Slip.LOST_FACTOR, site, other.term.__mul__, *times[::-1], other=other
                )
            over = (r"\frac{", site.span, "}{", other.span, "}")
            if other.term not in flatten(Op.MUL, site.term):  # that would only cancel
                yield change_at(Slip.LOST_FACTOR, site, other.term.__rtruediv__, *over, other=other)
    if site.op is Op.MUL and is_matrix(site.term):
        for other in _matrices(site, sites):
            after, before = (site.span, other.span), (other.span, site.span)
            yield change_at(
                Slip.LOST_FACTOR, site, partial(_times, last=other.term), *after, other=other
            )
            yield change_at(Slip.LOST_FACTOR, site, other.term.__matmul__, *before, other=other)
    if site.term.sort in NUMBERS and site.node.shape in ATOMS:
        yield change_at(Slip.FUNCTION, site, lambda t: call(Op.LOG, t), r"\log ", site.span)


def _lost_terms(side: Site, sites: Sequence[Site]) -> Iterator[Change]:
    """A term of the other side, at the end of this one."""
    for other in sites:
        if other.outer and other.outer.op is Op.ADD and other not in side.descendants():
            if _fits_at(other, side) and not other.term.loose:
                sign = " " if other.op is Op.NEG else " + "
                pieces = (side.span, sign, other.span)
                yield change_at(Slip.LOST_TERM, side, other.term.__radd__, *pieces, other=other)


def _lost_constants(side: Site) -> Iterator[Change]:
    if side.op is Op.ADD and side.term.sort in NUMBERS:
        for text, value in (("1", ONE), (r"\frac{1}{2}", ONE / 2)):
            yield change_at(Slip.LOST_CONSTANT, side, value.__radd__, side.span, " + ", text)
            yield change_at(Slip.LOST_CONSTANT, side, value.__rsub__, side.span, " - ", text)


def _directions(site: Site) -> Iterator[Change]:
    if site.op in ORDERS and len(site.children) == 2:
        place = site.children[0].span.stop
        if opposite := _OPPOSITES.get(site.text_at(place)):
            edit = Edit(range(place, place + 1), (opposite,), site.formula)
            yield Change(Slip.DIRECTION, edit, ((site, lambda t: t.with_args(t.args[::-1])),))


def transposed_name(site: Site) -> Term | None:
    """The name that the site is, or whose transpose it is."""
    term = site.term.args[0] if site.term.op is Op.TRANSPOSE else site.term
    return head_of(term)


def _kin_of(change: Change) -> Hashable | None:
    """What it shares with the edits that one slip of the mind would call for with it."""
    site, written = change.site, tuple(x for x in change.edit.pieces if isinstance(x, str))
    if change.slip is Slip.TRANSPOSE:
        return transposed_name(site)
    if change.slip is Slip.POWER:  # squares that were dropped, or added, side by side
        base = site.children[0] if site.op is Op.POW and site.children else site
        return (written, site.op, base.node.shape) if len(base.span) > 2 else None
    is_one_token = len(change.edit.span) == len(change.edit.pieces) == 1
    if change.slip in (Slip.SIGN, Slip.NUMERAL, Slip.OFF_BY_ONE) and is_one_token and site.outer:
        return change.slip, written, site.node.latex, site.outer.node.latex  # a part was copied
    return None


def _throughout(found: Sequence[Change], side: Site) -> Iterator[Change]:
    """The same edit at each parallel place of one side."""
    inside, alike = set(side.descendants()), defaultdict[Hashable, list[Change]](list)
    for change in found:
        is_own = change.site in inside and change.site.formula == side.formula
        if is_own and (kin := _kin_of(change)) is not None:
            alike[kin].append(change)
    for group in (own for own in alike.values() if own[1:]):
        group.sort(key=lambda change: change.edit.span.start)
        if any(a.edit.span.stop > b.edit.span.start for a, b in pairwise(group)):
            continue
        start = done = group[0].edit.span.start
        pieces: list[Piece] = []
        for change in group:
            pieces += (range(done, change.edit.span.start), *change.edit.pieces)
            done = change.edit.span.stop
        edit = Edit(range(start, done), tuple(filter(None, pieces)), side.formula)
        yield Change(group[0].slip, edit, tuple(r for change in group for r in change.rewrites))


def changes(sites: Sequence[Site]) -> list[Change]:
    """The likelier kinds first, and of each kind the later places."""
    found: list[Change] = []
    ends = {site.text_at(site.span[-1]) for site in sites if site.term.op is Op.TRANSPOSE}
    mark = "'" if "'" in ends else r"^\top"
    for site in sites:
        if site.term.sort is Sort.TRUTH:
            found += _directions(site)
            continue
        for kind in (_signs, _numerals, _factors_of_two, _powers, _ones, _orders, _lost_pluses):
            found += kind(site)
        found += extents(site)
        found += (*_of_matrices(site, mark), *_strays(site), *_indices(site))
        found += (*_letters(site, sites), *_losses(site, sites))
        if site.outer is sites[0]:
            found += (*_lost_terms(site, sites), *_lost_constants(site))
    found += [
        own for root in sites[:1] for side in root.children for own in _throughout(found, side)
    ]
    names = [site for site in sites if site.node.shape is Shape.NAME and site.outer]
    for one, other in combinations(names, 2):
        if one.node.mark == other.node.mark and one.term.sort is other.term.sort:
            found += _exchanged(Slip.ORDER, one, other)
    return sorted(found, key=lambda change: (change.slip.value, -change.edit.span.start))
