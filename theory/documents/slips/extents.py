"""A power or a root that covers one term of a sum, for one that covers all, or the reverse."""

from collections.abc import Collection, Iterator
from functools import partial

from numerics.terms.tree import Op, Term, total
from theory.documents.slips.changes import Change, Slip, change_at
from theory.documents.slips.model import Piece
from theory.documents.slips.positions import bracketed, stands_alone
from theory.documents.slips.sites import Site
from theory.documents.syntax.syntax import Shape

_RAISING = (Op.POW, Op.SQRT)


def extents(site: Site) -> Iterator[Change]:
    """Never for both terms under a sum or a mean, where the cross terms may vanish."""
    if site.op in _RAISING and site.children:
        inside = site.children[0]
        if inside.node.shape is Shape.GROUP and inside.children:
            inside = inside.children[0]
        if _has_two_terms(inside):
            for places in ((0,), (1,), (0, 1))[: 2 if site.binders else 3]:
                yield _narrowed(site, inside, places)
    elif _has_two_terms(site) and stands_alone(site):
        parts = list(map(_unsigned, site.children))
        raised = tuple(i for i, part in enumerate(parts) if part.op in _RAISING and part.children)
        powers = {(parts[i].term.op, *parts[i].term.args[1:]) for i in raised}
        if len(powers) == 1 and not (site.binders and raised[1:]):
            yield _widened(site, raised)


def _has_two_terms(site: Site) -> bool:
    return site.op is Op.ADD and len(site.children) == len(site.term.args) == 2


def _unsigned(term: Site) -> Site:
    return term.children[0] if term.op is Op.NEG and term.children else term


def _raised_as(model: Site, *base: Piece) -> tuple[Piece, ...]:
    if model.op is Op.SQRT:
        return r"\sqrt{", *base, "}"
    return *base, range(model.children[0].span.stop, model.span.stop)


def _joined(terms: Site, parts: list[tuple[Piece, ...]]) -> tuple[Piece, ...]:
    first, second = (term.op is Op.NEG for term in terms.children)
    return *["-"] * first, *parts[0], " - " if second else " + ", *parts[1]


def _narrowed(power: Site, terms: Site, places: Collection[int]) -> Change:
    parts: list[tuple[Piece, ...]] = []
    for i, part in enumerate(map(_unsigned, terms.children)):
        is_bare = power.op is Op.SQRT or part.node.latex.isdigit()
        base = (part.span,) if is_bare else bracketed(part)
        is_raised = i in places and part.node.latex != "1"
        parts.append(_raised_as(power, *base) if is_raised else (part.span,))
    pieces = _joined(terms, parts)
    pieces = pieces if stands_alone(power) else ("(", *pieces, ")")
    return change_at(Slip.BRACKET, power, partial(_taken_inside, places=places), *pieces)


def _widened(terms: Site, places: tuple[int, ...]) -> Change:
    parts, outer = list(map(_unsigned, terms.children)), terms.outer
    bases = [part.children[0] if i in places else part for i, part in enumerate(parts)]
    pieces, model = _joined(terms, [(base.span,) for base in bases]), parts[places[0]]
    if model.op is Op.POW:
        pieces = ("(", *pieces, ")")
        if outer is not None and outer.node.shape is Shape.GROUP and outer.after != "^":
            terms = outer  # whose brackets will do
    rewrite = partial(_taken_outside, places=places)
    return change_at(Slip.BRACKET, terms, rewrite, *_raised_as(model, *pieces))


def _size_of(term: Term) -> Term:
    return term.args[0] if term.op is Op.NEG else term


def _with_its_sign(term: Term, size: Term) -> Term:
    return -size if term.op is Op.NEG else size


def _taken_inside(power: Term, places: Collection[int]) -> Term:
    return total(
        _with_its_sign(x, power.with_args([_size_of(x), *power.args[1:]])) if i in places else x
        for i, x in enumerate(power.args[0].args)
    )


def _taken_outside(terms: Term, places: tuple[int, ...]) -> Term:
    model = _size_of(terms.args[places[0]])
    base = total(
        _with_its_sign(x, _size_of(x).args[0]) if i in places else x
        for i, x in enumerate(terms.args)
    )
    return model.with_args([base, *model.args[1:]])
