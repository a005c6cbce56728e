"""How a part of a formula stands among its neighbours, and so what may be written beside it."""

from numerics.terms.tree import Op, Sort
from theory.documents.slips.model import Piece
from theory.documents.slips.sites import Site
from theory.documents.syntax import vocabulary as words
from theory.documents.syntax.cleaning import TAKERS
from theory.documents.syntax.syntax import Shape

ATOMS = (Shape.NAME, Shape.CALL)
_CLOSED = (*ATOMS, Shape.GROUP, Shape.NORM, Shape.INNER, Shape.ENTRY, Shape.MOMENT)


def is_a_bare_argument(site: Site) -> bool:
    outer = site.outer
    is_second = outer is not None and outer.text_at(outer.span.start) in (r"\frac", r"\binom")
    return len(site.span) == 1 and (site.before in TAKERS or (is_second and site.before != "{"))


def is_a_term(site: Site) -> bool:
    """Whether a sign or a factor may be put before it, and then covers just it."""
    outer = site.outer
    if site.term.sort is Sort.TRUTH or site.node.shape is Shape.INFINITY or site.op is Op.ADD:
        return False
    return (
        outer is None
        or outer.op in (Op.ADD, Op.NEG)
        or outer.term.sort is Sort.TRUTH
        or (outer.op is not Op.MUL and stands_alone(site))
    )


def stands_alone(site: Site) -> bool:
    """Whether it fills a bracket, a script or a side, so that a sum may take its place."""
    opens = site.before in ("", ",", "|", r"\|", *words.BRACKETS, *words.ALL_RELATIONS)
    closes = site.after in ("", ",", "|", r"\|", *words.BRACKETS.values(), *words.ALL_RELATIONS)
    return (opens and closes) or is_a_bare_argument(site)


def in_an_index(site: Site) -> bool:
    outer = site.outer
    if outer is not None and outer.op in (Op.ADD, Op.NEG):
        return in_an_index(outer)
    is_ranged = outer is not None and outer.node.shape in (Shape.SUM, Shape.BINDER)
    is_a_limit = is_ranged and outer is not None and site.node is not outer.node.args[0]
    return is_a_limit or (outer is not None and outer.node.shape in (Shape.NAME, Shape.ENTRY))


def bracketed(site: Site) -> tuple[Piece, ...]:
    """As the base of a power."""
    is_closed = site.node.shape in _CLOSED or site.op is Op.ABS
    return (site.span,) if is_closed and not site.node.above else ("(", site.span, ")")


def is_a_factor(site: Site) -> bool:
    """Whether an exponent may follow it."""
    outer = site.outer
    is_a_base = outer is not None and outer.op is Op.POW and site.node is outer.node.args[0]
    is_closed = site.node.shape in _CLOSED or site.op is Op.ABS
    return is_closed and not is_a_base and not in_an_index(site) and site.after not in ("^", "'")
