"""Sums whose index is out of place."""

from collections.abc import Iterator, Sequence

from numerics.terms.tree import Op
from theory.documents.slips.sites import Site
from theory.documents.syntax.syntax import Node, Shape
from theory.documents.syntax.tokens import Kind


def _sums(sites: Sequence[Site]) -> Iterator[tuple[Site, str, Node]]:
    """Each with its index and its body. A product counts too."""
    for site in sites:
        node = site.node
        is_ranged = node.shape is Shape.SUM or (node.shape, node.mark) in (
            (Shape.BINDER, "sum"),
            (Shape.BINDER, "prod"),
        )
        if is_ranged and node.variable is not None and len(node.variable.tokens) == 1:
            yield site, node.variable.mark, node.args[0]


def _subscripts(node: Node) -> set[str]:
    names = (part for part in node.walk() if part.shape in (Shape.NAME, Shape.ENTRY))
    return {token.text for name in names for token in name.below if token.kind is Kind.LETTER}


def _is_idle(index: str, body: Node) -> bool:
    return all(token.text != index for token in body.tokens)


def _unsummed(index: str, body: Node, equation: Node, total: Node) -> str:
    """The other index of a term with two, if the equation's other side has only the summed one."""
    other = next(side for side in equation.args if side is not total)
    indices = _subscripts(body)
    if len(indices) != 2 or index not in indices or any(x.variable for x in other.walk()):
        return ""
    (free,), shown = indices - {index}, {token.text for token in other.tokens}
    is_plain = any(x.shape is Shape.NAME and _subscripts(x) == indices for x in body.walk())
    return free if is_plain and free in "ijk" and index in shown and free not in shown else ""


def misplaced_index(sites: Sequence[Site]) -> tuple[Site, str] | None:
    """The sum, and what is amiss in words."""
    for site, index, body in _sums(sites):
        outer = site.outer
        if outer is None or not site.formula.is_the_step:
            continue
        if outer.op is Op.DIV and site.node is outer.node.args[1] and _is_idle(index, body):
            top = outer.node.args[0]
            is_summed = any(
                part.variable is not None or part.shape is Shape.SUM for part in top.walk()
            )
            if body.latex in top.latex and _subscripts(body) and not is_summed:
                return site, f"{index} is not used in its sum, which cancels the term above it"
        if outer.op is Op.MUL and index not in site.variables:
            for factor in (f for f in outer.node.args if f.shape is Shape.NAME):
                is_summed = any(factor.latex in own.latex for _, _, own in _sums(sites))
                if index in _subscripts(factor) and is_summed:
                    return site, f"{factor.latex} stands outside the sum over {index}"
        if outer.op is Op.EQ and (free := _unsummed(index, body, outer.node, site.node)):
            return site, f"the other side has {index} and no {free}, so the sum may be over {free}"
    return None
