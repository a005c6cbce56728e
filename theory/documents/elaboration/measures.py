"""Which measure each mean of a document's step is taken under."""

import re
from functools import cached_property

from numerics.terms.tree import Op
from theory.documents.elaboration.labels import label_of, spelt
from theory.documents.elaboration.properties import PROPERTIES
from theory.documents.elaboration.symbols import Symbols, stem_of
from theory.documents.syntax.brackets import split, texts
from theory.documents.syntax.dependence import subscript_at
from theory.documents.syntax.syntax import Node, Shape, is_capital, letters_in
from theory.documents.syntax.tokens import Tokens, written

_A_HISTORY = re.compile(r"\\mathcal\{[FGH]\}")
_A_POINT = re.compile(r"(\\(mathbf|boldsymbol|bar|tilde)\{)?([suwxyz]|\\theta)\}?")
_A_TIME = re.compile(r"\(?[a-z]([-+]\d)?\)?")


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
        self._bound = {x.variable.mark for x in self._show.walk() if x.variable is not None}

    @cached_property
    def are_several(self) -> bool:
        """Its means have different subscripts, or one that moves."""
        moves = any(len(x.below) < 4 and self._bound & letters_in(x.below) for x in self._means)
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
        moves = self.are_several or any(self._bound & letters_in(x.tokens) for x in given)
        return measures.pop() if is_of_names and not (has_laws or moves) else None

    @cached_property
    def known(self) -> set[str]:
        """The labels of what its means hold still: the condition, and the latest iterate.

        Under a subscript or a past, so is the value of a function that stands outside them.
        """
        if not self._means or self.are_several:
            return set()
        given = conditions_of(self._means[0]) if self.shared_condition else []
        known, below = {*map(label_of, given)}, self._means[0].below
        histories = [x for x in given if _A_HISTORY.match(x.mark)]
        if not (below or histories):
            return known
        now = _time_of(histories[0].below) if histories else _time_of_a_draw(below)
        uses = self._symbols.uses_in(self._show)
        outside = [use for use in uses if use.is_free and not use.is_averaged]
        known |= {label_of(x.name) for x in outside if x.is_applied and _is_plain(x.name)}
        points = (x.name for x in outside if x.is_an_argument and _A_POINT.fullmatch(x.name.mark))
        iterates = (x.name for x in outside if label_of(x.name) in self._iterates)
        return known | {label_of(x) for x in (*points, *iterates) if _is_known_by(x, now)}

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


def _is_plain(name: Node) -> bool:
    """With an index or a hat, it may be drawn."""
    return not (name.below or name.mark.startswith((r"\hat", r"\tilde", r"\bar")))


def _time_of(script: Tokens) -> int | None:
    """The 1 of t + 1."""
    found = _A_TIME.fullmatch(written(script))
    return int(found[1] or 0) if found else None


def _time_of_a_draw(below: Tokens) -> int | None:
    """One letter is the present draw. A list of them, or a capital, may be all there were."""
    drawn = split(below, (r"\sim",))[0]
    if "," in texts(drawn) or not drawn or is_capital(drawn[0].text):
        return None
    return _time_of(subscript_at(drawn, 0) or drawn) if drawn[1:] else 0


def _is_known_by(point: Node, now: int | None) -> bool:
    """The past up to t - 1 may settle the iterate x_t too."""
    scripts = [own for own in (point.below, point.above) if letters_in(own)]
    if not scripts:
        return True
    time = _time_of(scripts[0])
    return time is not None and now is not None and time <= max(now, min(now + 1, 0))


def _precedes(term: Node, later: Node) -> bool:
    return "+" in label_of(later) or "-" in label_of(term)
