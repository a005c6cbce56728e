"""A defined name as its definition, where that can be put for it without changing its meaning."""

from __future__ import annotations

from typing import TYPE_CHECKING

from numerics.terms.tree import Op, Sort, Term, call, function
from theory.documents.syntax.brackets import texts
from theory.documents.syntax.definitions import Definition
from theory.documents.syntax.dependence import free_families
from theory.documents.syntax.spelling import Values
from theory.documents.syntax.syntax import Node, Shape, is_decorated
from theory.documents.syntax.tokens import Unreadable, written

if TYPE_CHECKING:
    from theory.documents.syntax.lowering import Lowering

_MOST_UNFOLDINGS = 400


class Unfolding:
    def __init__(self, lowering: Lowering) -> None:
        self.lowering, self.setting = lowering, lowering.setting
        self.left: set[str] = set()  # the labels of defined names that stand as they are
        self._open: list[Definition] = []
        self._parameters: frozenset[str] = frozenset()  # of the open ones, with other values
        self._count = 0

    def value(self, head: Node, args: list[Term], values: Values) -> Term | None:
        covering = [d for d in self.setting.definitions if d.covers(head, len(args), values)]
        if not covering:
            return self._derivative(head, args, values)
        exact = [d for d in covering if d.head.spelling == head.spelling]
        definition = (exact or covering)[-1]
        term = None
        if self._applies(definition, head):
            term = self._unfolded(definition, head, args, values)
        if term is None:
            self.left.add(head.spelling)
        return term

    def _applies(self, definition: Definition, head: Node) -> bool:
        free = free_families(definition.body) - {*definition.parameters, definition.index}
        defined = {d.head.spelling for d in self.setting.definitions}
        # Such a name may mean its outer value as well as the parameter or the bound variable.
        if definition.is_unusable or free & (self._parameters | (self.lowering.bound & defined)):
            return False
        special = (
            d.head
            for d in self.setting.definitions
            if d.index is None
            and (d.head.family, d.parameters) == (head.family, definition.parameters)
        )
        return definition.index is None or all(
            written(own.below).isdigit() and written(head.below).isdigit()
            for own in special
            if texts(own.above) == texts(head.above)
        )

    def _derivative(self, head: Node, args: list[Term], values: Values) -> Term | None:
        """Of f'(x), where a comment defines f."""
        primes = len(head.above) if len(args) == 1 and set(written(head.above)) == {"'"} else 0
        plain = Node(Shape.NAME, head.tokens, below=head.below, mark=head.mark)
        covering = (d for d in self.setting.definitions if primes and d.covers(plain, 1, values))
        definition = next(reversed([*covering]), None)
        if definition is None or not definition.declared or not self._applies(definition, plain):
            return None
        quantities = self.lowering.quantities
        x = self.lowering.name(definition.subject.args[1], {}, Sort.REAL)
        with self.lowering.watching() as hidden:
            body = self._unfolded(definition, plain, [x], values)
        letters = quantities.letters(x)
        if body is None or hidden & letters:
            return None
        for y in (quantities.known[y] for y in body.names - {x}):
            is_name = y.kind == "name" and not y.scripts
            if not is_name or not self.setting.is_constant(y, "derivative", letters):
                return None
        for point in [x] * (primes - 1) + args:
            body = call(Op.DIFF, function(x, body), point)
        return body

    def _unfolded(
        self, definition: Definition, head: Node, args: list[Term], values: Values
    ) -> Term | None:
        lowering, used = self.lowering, self.setting.used
        self._count += 1
        if definition in self._open or self._count > _MOST_UNFOLDINGS:
            cause = "in terms of itself" if definition in self._open else "through too many others"
            raise Unreadable(head.tokens[0], f"{head.latex} is defined {cause}")
        own = dict(zip(definition.parameters, args, strict=True))
        if definition.index is not None and head.spelling != definition.head.spelling:
            own[definition.index] = lowering.term(self.setting.parse(head.below), values)
        changed = {x for x, value in own.items() if not lowering.stands_for_itself(x, value)}
        if any(_has_parts(definition, x) for x in changed & {*definition.parameters}):
            return None
        inner, outer = {**values, **own}, self._parameters
        self._open.append(definition)
        self._parameters = (outer - own.keys()) | changed
        try:
            body = self.setting.parse(definition.body)
            with lowering.watching() as hidden:
                term = lowering.term(body, inner)
            if hidden & changed:
                return None
            if not inner or definition not in used:
                as_it_stood, seen = dict(used), set(lowering.hidden)
                self._parameters = frozenset()
                general = lowering.term(body, {}) if inner else term
                lowering.hidden.intersection_update(seen)
                used |= as_it_stood | {definition: (general, not inner)}
        finally:
            self._open.pop()
            self._parameters = outer
        return term


def _has_parts(definition: Definition, parameter: str) -> bool:
    """In f(x) = x_1 + x_2 they belong to x; in x - x_0 and x - x^* they are other names."""
    body = definition.body
    places = [i for i, token in enumerate(body) if token.text == parameter]
    marks = [written(body[i + 1 : i + 4]).replace("{", "") for i in places if is_decorated(body, i)]
    is_labelled = any(written(body[i + 1 : i + 4]).startswith("^{(") for i in places)
    are_others = len(marks) < len(places) and all(
        m.startswith(("_0", "^*", r"^\star")) for m in marks
    )
    return is_labelled or (bool(marks) and not are_others)
