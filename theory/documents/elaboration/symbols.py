"""Binding: where each name occurs, which letters are bound there, and which names are sequences."""

import re
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import NamedTuple

from numerics.terms.operators import ORDERS
from theory.documents.elaboration.labels import joined_label, label_of, spelt
from theory.documents.syntax.brackets import is_enclosed, split, texts
from theory.documents.syntax.conventions import Conventions
from theory.documents.syntax.parser import parse
from theory.documents.syntax.syntax import Node, Shape, letters_in
from theory.documents.syntax.tokens import Kind, Tokens, Unreadable, written

_IN_AN_INDEX = frozenset({*"0123456789+-,_^{}()", r"\cdot", r"\lfloor", r"\rfloor", "/"})
_WITH_ENDS = (Shape.SUM, Shape.INTEGRAL, Shape.LIMIT, Shape.EVALUATION)
_MEASURE = re.compile(r"[a-z]|\\theta|(\\(mu|nu|rho|pi)|[PQ])(_.|_\{\w*\})?\([a-z]\)")
_AT_A_POINT = (Shape.DERIVATIVE, Shape.GRADIENT)


class Occurrence(NamedTuple):
    """An occurrence of a name."""

    name: Node
    bound: frozenset[str] = frozenset()  # the variables of the binders round it
    owner: Node | None = None  # the name or entry whose index it is in
    is_applied: bool = False
    is_an_argument: bool = False
    is_averaged: bool = False
    is_a_limit: bool = False  # of a sum

    @property
    def is_free(self) -> bool:
        return self.name.spelling not in self.bound


def _is_an_index(tokens: Tokens) -> bool:
    is_plain = all(token.kind is Kind.LETTER or token.text in _IN_AN_INDEX for token in tokens)
    return is_plain and any(t.kind is Kind.LETTER or t.text.isdigit() for t in tokens)


@lru_cache(maxsize=1 << 10)
def index_scripts(name: Node) -> tuple[Tokens, Tokens]:
    """Its subscript and its superscript, each if it may be an index."""
    above = name.above[1:-1] if is_enclosed(name.above, "(", "[") else name.above
    return name.below if _is_an_index(name.below) else (), above if _is_an_index(above) else ()


@lru_cache(maxsize=1 << 10)
def base_label(name: Node) -> str:
    """Without its indices."""
    below, above = index_scripts(name)
    return joined_label(name.mark, () if below else name.below, () if above else name.above)


@lru_cache(maxsize=1 << 10)
def stem_of(name: Node) -> str:
    """What x_t shares with x_{t+1}, and not with x or x^{(t)}."""
    below, above = index_scripts(name)
    return base_label(name) + ("_" if below else "") + ("^" if above else "")


def may_hide_chance(node: Node) -> bool:
    """Whether it has letters that are not read as names."""
    is_subscripted = node.shape in (Shape.NORM, Shape.INNER) and bool(letters_in(node.below))
    return node.shape is Shape.OPAQUE or is_subscripted


def is_dots(node: Node) -> bool:
    return texts(node.tokens) == [r"\dots"]


class Symbols:
    def __init__(self, conventions: Conventions, roots: Iterable[Node] = ()) -> None:
        self.conventions, self.roots = conventions, list(roots)
        self._indices: dict[tuple[Node, bool], list[Node] | None] = {}
        self._uses: dict[Node, list[Occurrence]] = {}

    def indices(self, name: Node, *, are_two: bool = False) -> list[Node] | None:
        """None if its scripts are no indices. Whether `12` or `2j` is two depends on the name."""
        if not (name.below or name.above):
            return None
        if (name, are_two) not in self._indices:
            self._indices[name, are_two] = None
            apart = replace(self.conventions, choices=[], planned={})
            below, above = index_scripts(name)
            parts = [*_parts(below, are_two and not above), *_parts(above, False)]
            with suppress(Unreadable):
                nodes = [parse(part, name.tokens[0], apart) for part in parts]
                self._indices[name, are_two] = nodes if nodes and not apart.choices else None
        return self._indices[name, are_two]

    def uses_in(self, node: Node) -> list[Occurrence]:
        if node not in self._uses:
            self._uses[node] = list(self._uses_at(node, Occurrence(node)))
        return self._uses[node]

    def _uses_at(self, node: Node, at: Occurrence) -> Iterator[Occurrence]:
        if node.shape is Shape.NAME:
            yield Occurrence(node, *at[1:])
        inner = at._replace(is_applied=False) if at.is_applied else at
        if node.shape in (Shape.NAME, Shape.ENTRY):
            for index in self.indices(node) or ():
                yield from self._uses_at(index, inner._replace(owner=node))
        if node.variable is not None and node.shape in _AT_A_POINT:
            yield from self._uses_at(node.variable, inner)
        for place, arg in enumerate(node.args):
            yield from self._uses_at(arg, _entering(node, place, inner))

    @cached_property
    def uses(self) -> list[Occurrence]:
        return [use for root in self.roots for use in self.uses_in(root)]

    @cached_property
    def sequences(self) -> dict[str, int]:
        """The stems that have a bound index somewhere, each with the number of its indices."""
        indexed = [use.owner for use in self.uses if use.owner and not use.is_free]
        for dots in self.nodes():
            if dots.shape is Shape.DOTS:
                indexed += self._running_in(dots)
        found: dict[str, int] = {}
        for name in (name for name in indexed if name.shape is Shape.NAME):
            count = len(self.indices(name) or ())
            if count:
                found.setdefault(stem_of(name), count)
        return found

    def _running_in(self, dots: Node) -> list[Node]:
        """The names that are not the same on both sides of the dots."""
        place = next((i for i, arg in enumerate(dots.args) if any(map(is_dots, arg.walk()))), 0)
        sides = [self.uses_in(arg) for arg in dots.args[max(place - 1, 0) : place + 2]]
        before, after = ({label_of(use.name) for use in side} for side in (sides[0], sides[-1]))
        return [use.name for use in sides[0] if label_of(use.name) in before - after]

    def key(self, name: Node) -> str:
        """The same for all names that are one symbol."""
        return stem if (stem := stem_of(name)) in self.sequences else label_of(name)

    def label(self, name: Node) -> str:
        """Of its symbol. A sequence goes by its letter, unless another name does."""
        if (key := self.key(name)) not in self.sequences:
            return key
        return key if self._bases.count(base := base_label(name)) > 1 else base

    @cached_property
    def _bases(self) -> list[str]:
        names = {self.key(use.name): use.name for use in self.uses if use.is_free}
        return [base_label(x) if key in self.sequences else key for key, x in names.items()]

    @cached_property
    def applied(self) -> set[Node]:
        return {use.name for use in self.uses if use.is_applied}

    @cached_property
    def calls(self) -> list[Node]:
        """Of the first root."""
        return [node for node in self.roots[0].walk() if node.shape is Shape.CALL]

    @cached_property
    def limits(self) -> dict[Node, set[str]]:
        """By the variable of each operator: the names that bound it, and so do not follow it."""
        parts = self.nodes()
        return {
            variable: {x.spelling for end in _ends(part) for x in end.walk() if x.mark}
            for part in parts
            for variable in _possible_variables(part)
        }

    @cached_property
    def measure(self) -> str:
        """The subscript of the first mean."""
        parts = self.nodes()
        return next((spelt(part.below) for part in parts if part.shape is Shape.MOMENT), "")

    @cached_property
    def has_a_mean(self) -> bool:
        return any(part.shape is Shape.MOMENT for part in self.nodes())

    @cached_property
    def free(self) -> set[str]:
        return {use.name.spelling for use in self.uses if use.is_free}

    def nodes(self) -> Iterator[Node]:
        """Of all the roots."""
        return iter(self._nodes)

    @cached_property
    def _nodes(self) -> list[Node]:
        return [node for root in self.roots for node in root.walk()]

    def counts(self, letter: str, binder: Node) -> bool:
        """Whether the binder's variable is an index, or a limit of a sum."""
        uses = (use for arg in binder.args for use in self.uses_in(arg) if use.is_free)
        return any(use.name.spelling == letter and (use.owner or use.is_a_limit) for use in uses)


def listed_variables(node: Node, bound: Collection[str]) -> list[Node]:
    """Of a sum or an integral with no limits. A bare sum must have only one index."""
    if node.shape is Shape.INTEGRAL:
        point = _MEASURE.fullmatch(written(node.above))
        letter = node.above[-2 if node.above[1:] else 0]
        return [Node(Shape.NAME, [letter], mark=letter.text)] if point else []
    subject, *others = split(node.below, [r"\in"])
    letters = [token for token in subject if token.text not in "(,)"]
    if not node.below:
        scripts = (token for x in node.args[0].walk() for token in index_scripts(x)[0])
        own = {t.text: t for t in scripts if t.kind is Kind.LETTER and t.text not in bound}
        letters = list(own.values())
    is_plain = all(token.kind is Kind.LETTER for token in letters) and not node.above
    if not is_plain or (letters[1:] and len(others) != 1):
        return []
    return [Node(Shape.NAME, [token], mark=token.text) for token in letters]


def _possible_variables(operator: Node) -> list[Node]:
    """That of [F]_a^b is one of the names of F."""
    if operator.variable is None and operator.shape is Shape.EVALUATION:
        return [x for x in operator.args[0].walk() if x.shape is Shape.NAME]
    return [] if operator.variable is None else [operator.variable]


def _ends(binder: Node) -> Iterator[Node]:
    own = (binder.variable or binder).spelling
    for limit in binder.args[1:]:
        if binder.shape in _WITH_ENDS:
            yield limit
        elif limit.op in ORDERS:
            others = [x for x in limit.args if all(y.spelling != own for y in x.walk())]
            if len(others) == 1:
                yield from others


def _entering(node: Node, place: int, at: Occurrence) -> Occurrence:
    if node.shape is Shape.CALL:
        return at._replace(is_an_argument=True) if place else at._replace(is_applied=True)
    if node.shape is Shape.MOMENT:
        return at._replace(is_averaged=True)
    if node.shape in (Shape.SUM, Shape.INTEGRAL) and node.variable is None:
        return at._replace(bound=at.bound | {x.mark for x in listed_variables(node, at.bound)})
    if node.variable is None:
        return at
    if place and node.shape in _WITH_ENDS:
        return at._replace(is_a_limit=node.shape is Shape.SUM)
    return at._replace(bound=at.bound | {node.variable.spelling})


def _parts(script: Tokens, are_two: bool) -> list[Tokens]:
    pattern = "".join("x" if token.kind is Kind.LETTER else token.text for token in script)
    is_pair = re.fullmatch(r"xx+|x\d|[01]x", pattern) or (are_two and written(script).isalnum())
    if is_pair and len(script) in (2, 3):
        return [[token] for token in script]
    return split(script, ",") if script else []
