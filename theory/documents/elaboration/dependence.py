"""The variables that a symbol depends on without showing it."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from numerics.terms.tree import RELATIONS, Op
from theory.claims.reach import reached
from theory.documents.elaboration.symbols import Symbols, stem_of
from theory.documents.syntax.syntax import Node, Shape

Links = dict[str, set[str]]  # the stems that each follows


class StemGraph:
    """Its nodes are stems. A relation makes a name that stands alone follow the other side."""

    def __init__(
        self,
        symbols: Symbols,
        facts: Iterable[Node],
        said: Links,
        said_earlier: Links,
        *,
        by_bounds: bool,
    ) -> None:
        self._symbols = symbols
        self._follows = defaultdict[str, set[str]](set, {x: {*own} for x, own in said.items()})
        self._fixed_by = defaultdict[str, set[str]](set)
        for fact in facts:
            self._note(fact, frozenset(), by_bounds)
        self._ever_follows = {
            x: self._follows.get(x, set()) | said_earlier.get(x, set())
            for x in (*self._follows, *said_earlier)
        }
        self._plain_follows = {x: own for x, own in self._ever_follows.items() if x[-1] != "_"}
        self._followed: dict[tuple[str, bool], set[str]] = {}

    def _note(self, fact: Node, bound: frozenset[str], by_bounds: bool) -> None:
        if fact.variable is not None:
            self._note(fact.args[0], bound | {fact.variable.spelling}, by_bounds)
        elif fact.op is Op.EQ or fact.mark == "optimal":
            self._note_relation(fact, bound, is_equation=True)
        elif fact.op in RELATIONS and by_bounds:
            self._note_relation(fact, bound, is_equation=False)
        elif fact.op in (Op.AND, Op.OR, Op.NOT):
            for arg in fact.args:
                self._note(arg, bound, by_bounds)

    def _note_relation(self, fact: Node, bound: frozenset[str], *, is_equation: bool) -> None:
        def stems(side: Node, *, are_standing: bool) -> set[str]:
            return {
                stem_of(use.name)
                for use in self._symbols.uses_in(side)
                if use.is_free and use.name.spelling not in bound
                if not (are_standing and (use.owner or use.is_an_argument))
            }

        sides = [side.bare for side in fact.args]
        heads = [side.args[0] if side.shape is Shape.CALL else side for side in sides]
        is_a_range = all(side.shape in (Shape.NAME, Shape.NUMBER) for side in sides)
        for head, side, other in zip(heads, sides, sides[::-1], strict=True):
            if head.shape is not Shape.NAME or head.spelling in bound:
                continue
            others = stems(other, are_standing=not is_equation) - stems(side, are_standing=False)
            if is_equation:
                self._fixed_by[stem_of(head)] |= others
            if is_equation or not (is_a_range and head.mark in "nmNTK"):
                self._follows[stem_of(head)] |= others
        if all(head.shape is not Shape.NAME for head in heads):
            standing = stems(fact, are_standing=True)
            for stem in standing:
                self._follows[stem] |= standing

    def ties(self, stem: str, variable: str, *, is_discrete: bool) -> bool:
        """Whether the symbol may change when the variable does.

        A long text reuses its letters, so a chain of links from earlier sections ties nearly all
        of them. Under a sum or an extremum only those from names with no index count.
        """
        if (followed := self._followed.get((stem, is_discrete))) is None:
            near = _led_to(self._follows if is_discrete else self._ever_follows, stem) | {stem}
            followed = near.union(*(_led_to(self._plain_follows, x) for x in near))
            self._followed[stem, is_discrete] = followed
        return variable in followed - {stem} or not followed.isdisjoint(
            _led_to(self._fixed_by, variable) - {variable}
        )

    def sources(self, stem: str) -> set[str]:
        return _led_to(self._ever_follows, stem)

    def is_fixed(self, stem: str) -> bool:
        return stem in self._fixed_by or any(stem in own for own in self._fixed_by.values())


def _led_to(edges: Mapping[str, set[str]], start: str) -> set[str]:
    return reached(edges, edges.get(start, ()))
