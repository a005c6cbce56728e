"""Each part of a step as it is written, with the places of the claim that it stands for."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache

from numerics.terms.tree import Op, Term
from theory.documents.elaboration.claims import Elaborated
from theory.documents.slips.model import EditedFormula
from theory.documents.syntax.drafts import Draft
from theory.documents.syntax.syntax import Node, Shape
from theory.documents.syntax.tokens import Tokens
from theory.search.corrections.rewriting import TermPath


@dataclass(eq=False)
class Site:
    node: Node
    formula: EditedFormula
    tokens: Tokens  # of the whole formula
    span: range
    term: Term
    parent: Site | None = None
    binders: tuple[Term, ...] = ()  # the functions round it, innermost first
    paths: list[TermPath] = field(default_factory=list)  # several, as in a definition used twice
    children: list[Site] = field(default_factory=list)

    def text_at(self, place: int) -> str:
        return self.tokens[place].text if 0 <= place < len(self.tokens) else ""

    @property
    def before(self) -> str:
        return self.text_at(self.span.start - 1)

    @property
    def after(self) -> str:
        return self.text_at(self.span.stop)

    @property
    def op(self) -> Op | None:
        return self.node.op if self.node.shape is Shape.OPERATION else None

    @property
    def outer(self) -> Site | None:
        """Its parent, if that is in the same formula."""
        return self.parent if self.parent and self.parent.formula == self.formula else None

    @property
    def variables(self) -> list[str]:
        return [fn.hint for fn in self.binders]

    def descendants(self) -> Iterator[Site]:
        for child in self.children:
            yield child
            yield from child.descendants()


def sites_of(draft: Draft, reading: Elaborated) -> list[Site]:
    """Outer ones first. What the claim does not show as it was written has none."""
    return _Matcher(draft, reading).sites


class _Matcher:
    """A part of the claim is found among the nodes by its form, within the node of its parent."""

    def __init__(self, draft: Draft, reading: Elaborated) -> None:
        self._draft, self._outline = draft, cache(self._outline_of)
        formulas = [EditedFormula(), *map(EditedFormula.of, draft.scope.definitions)]
        places = {
            id(token): (formula, i)
            for formula in reversed(formulas)
            for i, token in enumerate(formula.tokens(draft))
        }
        # The parser retypes some tokens, such as a prime as a transpose, in their places.
        by_position = {
            (token.source, token.start): (formula, i)
            for formula in reversed(formulas)
            for i, token in enumerate(formula.tokens(draft))
        }
        self._candidates = defaultdict[Hashable, list[Site]](list)
        found: dict[Hashable, Site] = {}
        for node, term in reading.parts:
            outer = (*node.tokens[:1], *node.tokens[-1:])
            ends = [places.get(id(t)) or by_position.get((t.source, t.start)) for t in outer]
            if (
                ends
                and ends[0]
                and ends[1]
                and ends[0][0] == ends[1][0]
                and ends[0][1] <= ends[1][1]
            ):
                formula, span = ends[0][0], range(ends[0][1], ends[1][1] + 1)
                site = Site(node, formula, formula.tokens(draft), span, term)
                site = found.setdefault((formula, span, node.shape, node.op), site)
                if site not in (alike := self._candidates[self._outline(term)]):
                    alike.append(site)
        self.sites: list[Site] = []
        self._visit(reading.show, (), None, ())

    def _outline_of(self, term: Term) -> int:
        """The same whether its variables are bound already or not."""
        if term.op is Op.BOUND or (term.op is Op.NAME and not isinstance(term.value[0], str)):
            return hash(term.sort)
        return hash((term.op, term.value, *map(self._outline, term.args)))

    def _visit(
        self, term: Term, path: TermPath, parent: Site | None, binders: tuple[Term, ...]
    ) -> None:
        taken: list[Site] = []
        while (site := self._match(term, parent, taken)) is not None:
            if not site.paths:
                site.term, site.parent, site.binders = term, parent, binders
                self.sites.append(site)
                if parent is not None:
                    parent.children.append(site)
            site.paths.append(path)
            taken.append(parent := site)
        binders = (term, *binders) if term.op is Op.FUNCTION else binders
        for i, arg in enumerate(term.args[:1] if term.op is Op.NAMED else term.args):
            self._visit(arg, (*path, i), parent, binders)

    def _match(self, term: Term, parent: Site | None, taken: Sequence[Site]) -> Site | None:
        args = parent.node.args if parent else ()

        def rank(site: Site) -> tuple[int, ...]:
            place = args.index(site.node) if site.node in args else len(args)
            return place == len(args), len(site.paths), place, site.span.start, -len(site.span)

        alike = self._candidates.get(self._outline(term), ())
        inside = (s for s in alike if s not in taken and self._is_within(s, parent))
        return min(inside, key=rank, default=None)

    def _is_within(self, site: Site, parent: Site | None) -> bool:
        if parent is None:
            return site.formula.is_the_step
        if site.formula == parent.formula:
            is_inside = parent.span.start <= site.span.start and site.span.stop <= parent.span.stop
            return is_inside and site is not parent and parent.node not in site.node.args
        if site.formula.is_the_step or len(site.span) < len(site.tokens):
            return False
        head = parent.node.args[0] if parent.node.shape is Shape.CALL else parent.node
        return site.formula.definition_in(self._draft).head.mark == head.mark
