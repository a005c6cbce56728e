"""Which measure each mean of a document's step is taken under."""

import re
from functools import cached_property

from numerics.terms.tree import Op
from theory.documents.elaboration.labels import label_of, spelt
from theory.documents.elaboration.properties import PROPERTIES
from theory.documents.elaboration.symbols import Symbols, stem_of
from theory.documents.syntax.syntax import Node, Shape, letters_in

_A_HISTORY = re.compile(r"\\mathcal\{[FGH]\}")


def conditions_of(mean: Node) -> list[Node]:
    """A name may be an event or a quantity, whichever the parser took it for."""
    given = mean.args[2 if mean.mark == "Cov" else 1 :]
    return [x.args[0] if x.shape is Shape.EVENT and x.args else x for x in given]


def measure_of(mean: Node) -> tuple[str, ...]:
    return spelt(mean.below), *(spelt(x.tokens) for x in conditions_of(mean))


class Measures:
    def __init__(self, symbols: Symbols) -> None:
        self._symbols, self._show = symbols, symbols.roots[0]
        self._means = [part for part in self._show.walk() if part.shape is Shape.MOMENT]

    @cached_property
    def are_several(self) -> bool:
        """Its means have different subscripts, or one that moves."""
        bound = {x.variable.mark for x in self._show.walk() if x.variable is not None}
        moves = any(len(x.below) < 4 and bound & letters_in(x.below) for x in self._means)
        return moves or len({spelt(x.below) for x in self._means}) > 1

    @cached_property
    def shared_condition(self) -> tuple[str, ...] | None:
        """Under one condition on quantities, the means are those of one measure.

        What is independent, or centred, need not be so under it.
        """
        measures = set(map(measure_of, self._means))
        given = conditions_of(self._means[0]) if len(measures) == 1 else []
        described = (PROPERTIES.get(x.mark, ()) for x in self._symbols.nodes())
        has_laws = any(own.subject in ("random", "event") for kinds in described for own in kinds)
        is_of_names = bool(given) and all(x.shape is Shape.NAME for x in given)
        return measures.pop() if is_of_names and not (has_laws or self.are_several) else None

    @cached_property
    def known(self) -> set[str]:
        """The labels of what its means hold still: the condition, and the latest iterate.

        Under a subscript or a past, so is the value of a function that stands outside them.
        """
        if not self._means or self.are_several:
            return set()
        given = conditions_of(self._means[0]) if self.shared_condition else []
        is_of_a_past = bool(self._means[0].below) or any(_A_HISTORY.match(x.mark) for x in given)
        uses = self._symbols.uses_in(self._show)
        outside = [use for use in uses if use.is_free and not use.is_averaged]
        in_calls = {label_of(use.name) for use in outside if use.is_applied or use.is_an_argument}
        iterates = {label_of(use.name) for use in outside} & self._iterates
        return {*map(label_of, given), *(iterates | in_calls if is_of_a_past else ())}

    @property
    def _iterates(self) -> set[str]:
        """The terms from which a rule gives the next."""
        found = set[Node]()
        for part in self._symbols.nodes():
            if part.op is Op.EQ and (later := part.args[0]).shape is Shape.NAME:
                names = (x for x in part.args[1].walk() if x.shape is Shape.NAME)
                kin = [x for x in names if stem_of(x) == stem_of(later)]
                found.update(x for x in kin if _precedes(x, later))
        return {label_of(x) for x in found if x.shape is Shape.NAME and (x.below or x.above)}


def _precedes(term: Node, later: Node) -> bool:
    return "+" in label_of(later) or "-" in label_of(term)
