"""Each way to read a statement in its scope, as a goal about numbers."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from numerics.terms.errors import InputError
from numerics.terms.tree import (
    RELATIONS,
    TRUE,
    Op,
    Term,
    all_of,
    call,
    eq,
    flatten,
    free_names,
    implies,
    infinite_sign,
    subterms,
    unfold,
)
from theory.documents.opaque.constraints import Constraints
from theory.documents.opaque.goals import Goal, connected, goal_of
from theory.documents.opaque.quantities import Quantities, Rank
from theory.documents.syntax.conventions import Choice, Conventions, each_reading
from theory.documents.syntax.definitions import Definition, is_usable
from theory.documents.syntax.dependence import Dependence
from theory.documents.syntax.drafts import Draft
from theory.documents.syntax.extended import may_have_a_value_by_custom
from theory.documents.syntax.lowering import Lowering
from theory.documents.syntax.parser import parse
from theory.documents.syntax.relations import statement
from theory.documents.syntax.settings import Surroundings
from theory.documents.syntax.spelling import Speller
from theory.documents.syntax.survey import sketches
from theory.documents.syntax.syntax import Node, Shape, letters_in
from theory.documents.syntax.tokens import Tokens, Unreadable, written
from theory.kernel.meaning import has_value
from theory.plain.wellformed import wellformed

# An orthant, of which only the shape is read, and a multiple of the identity, read as a number
_SAYS_MORE = re.compile(r"\\in\\mathbb\{R\}(\^.*_|_.*\^).*(\+|>|\\ge|[nd]\}?$)|[A-Za-z] ?I\b")


class NoNumber(Unreadable):
    """It was read, but says of an opaque quantity what no finite value can show."""


@dataclass(frozen=True)
class Echo:
    """What a result says of one reading."""

    show: Term
    given: tuple[Term, ...]  # with the definitions, and without the standard facts
    untied: tuple[str, ...]
    is_opaque: bool
    choices: tuple[Choice, ...]
    notation: Mapping[str, str]
    may_have_a_value: bool = False  # by custom, where the kernel sees none


def readings_of(draft: Draft) -> list[Reading]:
    """Those that differ."""
    draft = draft.narrowed()
    usual = draft.conventions()

    def attempt(plan: Mapping[tuple[str, str], str], met: list[Choice]) -> Reading:
        try:
            return Reading(draft, usual, replace(usual, planned=plan, choices=met))
        except Unreadable:
            raise
        except (InputError, RecursionError) as error:
            cause = "it is nested too deeply" if isinstance(error, RecursionError) else str(error)
            raise Unreadable(draft.sign, cause) from None

    found: dict[object, Reading] = {}
    for reading, _ in each_reading(attempt, draft.sign):
        found.setdefault((reading.goal.show, reading.goal.given), reading)
    return list(found.values())


class Reading:
    def __init__(self, draft: Draft, usual: Conventions, conventions: Conventions) -> None:
        self.draft, self.conventions = draft, conventions
        self.definitions = _vetted(draft.scope.definitions, usual)
        self._parsed: dict[int, Node] = {}
        self._dropped: list[Tokens] = []  # hypotheses that the goal cannot hold
        self._show = self._statement(draft.show)
        for node in (node for node in self._show.walk() if node.shape is Shape.MEMBER):
            if node.mark == "array":
                raise Unreadable(draft.sign, "the shape of an array is not checked")
        self._given = list(map(self._statement, draft.scope.given))
        self._conditions = list(map(self._statement, draft.conditions))
        self._borrowed = [
            (
                self._statement(b.show),
                list(map(self._statement, b.given)),
                _vetted(b.definitions, usual),
            )
            for b in draft.borrowed
        ]
        outright = (node for node, own, _ in self._borrowed if not own)
        others = [side for d in self.definitions for side in sketches(d.body)]
        others += [node for node, _, _ in self._borrowed]
        hypotheses = [*self._given, *self._conditions, *outright]
        scope = draft.scope
        stated = [*scope.given, *scope.withdrawn, *draft.conditions, *draft.doubts]
        dependence = Dependence(
            [*scope.definitions, *(d for b in draft.borrowed for d in b.definitions)],
            [*stated, *(b.show for b in draft.borrowed)],
            None if scope.usage is None else draft.said,
            scope.constants,
        )
        self.surroundings = Surroundings(
            scope, draft.said, dependence, self._show, hypotheses, others
        )
        self.lowering = self.new_lowering(self.definitions)
        self.goal = self.goal_in(self.lowering)
        self.echo = self._echo()
        doubts = [self.beside(tokens, self.lowering) for tokens in draft.doubts]
        beside = [term for term in doubts if term is not None]
        self.doubts = connected(beside, self.goal.show, *self.goal.given)
        names = free_names(self.goal.show, *self.goal.given, *self.doubts)
        unread = [tokens for tokens, term in zip(draft.doubts, doubts, strict=True) if term is None]
        constraints = Constraints(
            self.lowering.quantities, names, [*self._stated, *beside], scope.usage is not None
        )
        self.doubts += constraints.instances
        partly_read = [h for h in scope.given if _SAYS_MORE.search(written(h))]
        held = (*unread, *scope.withdrawn, *self._dropped, *partly_read)
        letters = {x for formula in held for x in letters_in(formula)}
        if unheeded := constraints.unheeded(letters):
            untied = (*self.echo.untied, *(x.label for x in unheeded))
            self.echo = replace(self.echo, untied=tuple(dict.fromkeys(untied)))

    def _statement(self, tokens: Tokens) -> Node:
        return statement(tokens, self.draft.sign, self.conventions)

    def _parse(self, tokens: Tokens) -> Node:
        if id(tokens) not in self._parsed:
            self._parsed[id(tokens)] = parse(tokens, self.draft.sign, self.conventions)
        return self._parsed[id(tokens)]

    def new_lowering(
        self, definitions: Sequence[Definition], quantities: Quantities | None = None
    ) -> Lowering:
        return Lowering(self.surroundings.setting(self._parse, definitions), quantities)

    def _term(self, lowering: Lowering, node: Node) -> Term:
        term = lowering.term(node, {})
        wellformed(unfold(term), statement=True)
        for part in subterms(term):
            if part.op in RELATIONS and any(map(infinite_sign, part.args)):
                if any(lowering.quantities.known[x].kind != "name" for x in part.names):
                    raise NoNumber(self.draft.sign, "it says whether an opaque quantity is finite")
        return term

    def beside(self, tokens: Tokens, lowering: Lowering) -> Term | None:
        """A formula near the step, if the step's own choices settle its reading."""
        apart = replace(self.conventions, choices=[])
        with suppress(InputError):
            term = self._term(lowering, statement(tokens, self.draft.sign, apart))
            return term if set(apart.choices) <= set(self.conventions.choices) else None
        return None

    def _assumed(self, lowering: Lowering, nodes: Iterable[Node]) -> list[Term]:
        terms: list[Term] = []
        for node in nodes:
            try:
                terms += flatten(Op.AND, self._term(lowering, node))
            except NoNumber:  # opaque quantities are taken to be finite anyway
                self._dropped.append(node.tokens)
        # An array stands for any one of its entries, and only some entry of it is not 0.
        arrays = (t for t in terms if t.op is Op.NE and lowering.quantities.rank(t) is Rank.ARRAY)
        unequal = set(arrays) if self._show.op is not Op.NE else set()
        return [term for term in terms if not is_idle(term) and term not in unequal]

    def goal_in(self, lowering: Lowering, supposed: Sequence[Term] = ()) -> Goal:
        show = self._term(lowering, self._show)
        self._used_in_show = set(lowering.setting.used)
        # They may have cancelled, as a matrix does with its inverse.
        self._had_arrays = any(q.rank is Rank.ARRAY for q in lowering.quantities.known.values())
        own = self._assumed(lowering, [*self._given, *self._conditions])
        others = []
        for node, given, definitions in self._borrowed:
            apart = self.new_lowering(
                [*lowering.setting.definitions, *definitions], lowering.quantities
            )
            apart.notation, apart.indices = lowering.notation, lowering.indices
            defined = {x for d in definitions for x in letters_in(d.head.tokens[:1])}
            for conclusion in self._assumed(apart, [node]):
                if not defined.isdisjoint(lowering.quantities.letters(conclusion)):
                    continue  # here the name lacks the definition that it had there
                needed = _bearing_on(lowering.quantities, self._assumed(apart, given), conclusion)
                premises = [h for h in needed if h not in own]
                others.append(implies(all_of(*premises), conclusion) if premises else conclusion)
        values = (term for term, as_it_stands in lowering.setting.used.values() if as_it_stands)
        domains = [call(Op.DEFINED, term) for term in values if has_value(unfold(term)) != TRUE]
        self._stated = [*own, *others]
        return goal_of(lowering.quantities, [*self._stated, *domains, *supposed], show)

    def _echo(self) -> Echo:
        goal, quantities, used = (
            self.goal,
            self.lowering.quantities,
            dict(self.lowering.setting.used),
        )
        reached = {h for inner in goal.walk() for h in inner.given}
        hypotheses = [h for h in self._stated if h in reached]
        parts = subterms(goal.show, *hypotheses, inside_functions=True)
        labels = {t.value for t in parts if t.op is Op.NAMED}
        used = {
            d: value
            for d, value in used.items()
            if d in self._used_in_show or subject_of(d) in labels or not value[1]
        }
        lets = [eq(quantities.shown(subject_of(d), term), term) for d, (term, _) in used.items()]
        names = free_names(goal.show, *goal.given)
        opaque = [
            x
            for x in names
            if quantities.known[x].kind != "name" or quantities.known[x].rank is Rank.ARRAY
        ]
        free, defined = {*opaque, *self._untied(names)}, set(map(subject_of, used))
        untied = list(_written_with(free, goal.show, defined)) or [
            x.label for x in names if x in free
        ]
        untied += [subject_of(d) for d, (term, _) in used.items() if not (d.declared or term.names)]
        is_expanded = any(w.kind != "square" for w in quantities.written.values())
        return Echo(
            goal.show,
            tuple(dict.fromkeys([*hypotheses, *lets])),
            tuple(dict.fromkeys(untied)),
            bool(opaque) or is_expanded or self._had_arrays,
            tuple(self.conventions.choices),
            self.lowering.notation,
            may_have_a_value_by_custom(goal.show),
        )

    def _untied(self, names: list[Term]) -> list[Term]:
        known = self.lowering.quantities.known
        hypotheses = (self.lowering.term(node, {}) for node in self._given)
        members = (p.args[0] for n in self._given for p in n.walk() if p.shape is Shape.MEMBER)
        subjects = (self.lowering.term(node, {}) for node in members)
        tied = {x for term in (*hypotheses, *subjects) for x in term.names}
        untied = [x for x in names if self.draft.scope.usage is not None and x not in tied]
        # Letters that were taken for a word may be a product.
        untied += [x for x in names if known[x].spelling.startswith(r"\mathit") and x not in tied]
        untied += [x for x in names if known[x].spelling in self.lowering.unfolding.left]
        # x_i and x_j are not free of each other where an equation may say that i is j.
        defined = (letters_in(d.head.tokens) for d in self.definitions if not d.head.below)
        fixed = frozenset[str]().union(*self.surroundings.equated_alone, *defined)
        stems = [known[x].letters - known[x].scripts for x in names if "_" in x.label]
        indexed = (x for x in names if known[x].scripts & fixed)
        return untied + [x for x in indexed if stems.count(known[x].letters - known[x].scripts) > 1]


def _vetted(definitions: Sequence[Definition], conventions: Conventions) -> list[Definition]:
    return [d if is_usable(d, conventions) else replace(d, is_unusable=True) for d in definitions]


def _bearing_on(quantities: Quantities, hypotheses: list[Term], formula: Term) -> list[Term]:
    """Those that shared letters link to it, as t >= 100 is linked to a bound on e_t."""
    letters = quantities.letters(formula)
    for _ in hypotheses:
        linked = [h for h in hypotheses if not letters.isdisjoint(quantities.letters(h))]
        letters |= quantities.letters(*linked)
    return [h for h in hypotheses if quantities.letters(h) <= letters]


def _written_with(names: set[Term], term: Term, defined: set[str]) -> Iterator[str]:
    """The labels of the quantities, as the author wrote them, that involve these names."""
    if names.isdisjoint(term.names):
        return
    if term.op is Op.NAME or (term.op is Op.NAMED and term.value not in defined):
        yield term.label if term.op is Op.NAME else term.value
    else:
        for arg in term.args:
            yield from _written_with(names, arg, defined)


def subject_of(definition: Definition) -> str:
    head, speller = definition.head, Speller(Quantities(), {})
    arguments = ", ".join(map(speller.symbol, definition.parameters))
    return speller.label(head) + f"({arguments})" * bool(arguments)


def is_idle(hypothesis: Term) -> bool:
    """All that `x \\in \\mathbb{R}` says."""
    is_reflexive = hypothesis.op is Op.EQ and hypothesis.args[0] == hypothesis.args[1]
    return hypothesis == TRUE or (is_reflexive and hypothesis.args[0].op is Op.NAME)
