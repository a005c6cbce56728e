"""The statement, hypotheses and definitions of a draft as trees, with what is not parsed."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from contextlib import suppress

from numerics.terms.tree import Op
from theory.documents.elaboration.dependence import Links
from theory.documents.elaboration.facts import parsed_facts
from theory.documents.elaboration.generality import generalised
from theory.documents.elaboration.primes import second_names
from theory.documents.elaboration.statements import Statements
from theory.documents.elaboration.symbols import Symbols, stem_of
from theory.documents.elaboration.trees import Trees
from theory.documents.syntax import vocabulary as words
from theory.documents.syntax.brackets import places_of, split, texts
from theory.documents.syntax.conventions import Conventions
from theory.documents.syntax.definitions import Definition, is_usable
from theory.documents.syntax.dependence import free_families, lone_name, subscript_at
from theory.documents.syntax.drafts import Borrowed, Draft
from theory.documents.syntax.labels import symbol_label
from theory.documents.syntax.natures import Said
from theory.documents.syntax.relations import inference, joined
from theory.documents.syntax.syntax import Node, Shape, letters_in
from theory.documents.syntax.tokens import Kind, Tokens, Unreadable, written


class ParsedDraft:
    """In a document a hypothesis may be left out, after which a failure is no finding."""

    def __init__(self, draft: Draft, conventions: Conventions, trees: Trees) -> None:
        scope, self._draft = draft.scope, draft
        self._parser = Statements(draft.sign, conventions)
        self.is_complete = scope.usage is None
        self.left_out: list[Tokens] = [*scope.withdrawn]
        self.show = trees.show(conventions)
        self.given = [node for h in scope.given for node in self._parsed(h)]
        own = [*self.given, *(node for h in draft.conditions for node in self._parsed(h))]
        own += [node for b in draft.borrowed for node in self._lent(b)]
        unread = {x for formula in (*self.left_out, *draft.doubts) for x in letters_in(formula)}
        self.facts = generalised(Symbols(conventions), own, self.show, unread)
        self.read = parsed_facts(draft, conventions, self.facts, trees)
        self.definitions = {d: self._body(d, conventions) for d in scope.definitions}

    def _parsed(self, formula: Tokens) -> list[Node]:
        try:
            return [self._parser.statement(formula)]
        except Unreadable:
            if self.is_complete:
                raise
            self.left_out.append(formula)
            return []

    def _lent(self, borrowed: Borrowed) -> list[Node]:
        with suppress(Unreadable):
            if not borrowed.definitions:
                show = self._parser.statement(borrowed.show)
                given = list(map(self._parser.statement, borrowed.given))
                if not given:
                    return [show]
                sign = self._draft.sign.spelt(r"\implies")
                return [inference(sign, joined(Op.AND, given, borrowed.show), show)]
        self.left_out.append(borrowed.show)
        return []

    def _body(self, definition: Definition, conventions: Conventions) -> Node | None:
        with suppress(Unreadable):
            is_plain = definition.declared or not any(second_names(definition.body, self._draft))
            if is_plain and is_usable(definition, conventions):
                return self._parser.expression(definition.body)
        return None

    @property
    def equations(self) -> list[Node]:
        """The definitions, each under its own variables, as far as they are parsed."""
        bound = {x.variable.spelling for x in self.show.walk() if x.variable is not None}
        found = []
        for definition, body in self.definitions.items():
            if body is None:
                continue
            node = Node(Shape.OPERATION, definition.body, (definition.subject, body), Op.EQ)
            scripts = [t for t in definition.head.tokens[1:] if t.kind is Kind.LETTER]
            letters = [t for t in scripts if t.text in bound or t.text == definition.index]
            variables = [
                *definition.subject.args[1:],
                *(Node(Shape.NAME, [t], mark=t.text) for t in letters),
            ]
            for variable in variables:
                if bound or variable.mark in definition.parameters:
                    node = Node(
                        Shape.BINDER, node.tokens, (node,), variable=variable, mark="forall"
                    )
            found.append(node)
        return found

    def _said_links(self, sources: Callable[[Said], Iterable[str]]) -> Links:
        links = defaultdict[str, set[str]](set)
        for family, said in self._draft.said.items():
            if family not in self._draft.scope.constants:
                links[_stem(family)] |= set(map(_stem, sources(said)))
        return links

    def earlier_links(self) -> Links:
        """What any section so far has made each stem depend on."""
        return self._said_links(lambda said: said.depends_on)

    def links(self) -> Links:
        """What its own section, and the formulas that are not read, make each stem depend on."""
        draft, links = self._draft, self._said_links(lambda said: said.depends_here_on)
        for definition, body in self.definitions.items():
            if body is None:
                own = _stems(definition.body) - _stems(definition.subject.tokens)
                links[stem_of(definition.head)] |= own
        for formula in (*self.left_out, *draft.doubts):
            followers, sources = _tied_by(formula)
            for stem in followers:
                links[stem] |= sources
        return links


def _tied_by(formula: Tokens) -> tuple[set[str], set[str]]:
    """The stems that may follow others by this relation, and those others."""
    sides, sources = split(formula, words.ALL_RELATIONS), set(map(_stem, free_families(formula)))
    if formula[0].text in "ijkt01" and "(" not in written(formula):  # the range of an index
        return set(), sources
    lone = {_stem(own[0]) for own in map(lone_name, sides) if own is not None}
    signs = {formula[i].text for i in places_of(formula, words.ALL_RELATIONS)}
    is_in_an_interval = signs == {r"\in"} and not letters_in(sides[-1])
    if is_in_an_interval or (signs and signs <= words.ORDERS):
        # A bound on terms is one for all of them.
        indices = {t.text for i in range(len(formula)) for t in subscript_at(formula, i)}
        if not words.MEANS.isdisjoint(texts(formula)):  # a mean is fixed, but for the sample's size
            sources &= {"n"}
        return lone or _stems(formula), sources - {*map(_stem, indices)}
    return lone if lone and signs == {"="} else _stems(formula), sources


def _stem(family: str) -> str:
    mark = family.removesuffix("()")
    return symbol_label(mark.removesuffix("_")) + ("_" if mark.endswith("_") else "")


def _stems(formula: Tokens) -> set[str]:
    following = [*texts(formula[1:]), ""]
    symbols = (
        (t, after)
        for t, after in zip(formula, following, strict=False)
        if t.kind in (Kind.LETTER, Kind.WORD)
    )
    return {symbol_label(t.text) + ("_" if after == "_" else "") for t, after in symbols}
