"""Each way to read a statement in its scope, as a goal about numbers."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from numerics.errors import InputError
from numerics.terms import (
    POWERS,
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
from theory.kernel.meaning import has_value
from theory.latex.conventions import Choice, Conventions, each_reading
from theory.latex.definitions import Definition, is_usable
from theory.latex.drafts import Draft
from theory.latex.lowering import Lowering
from theory.latex.parser import parse
from theory.latex.relations import statement
from theory.latex.settings import Surroundings
from theory.latex.spelling import Speller
from theory.latex.survey import sketches
from theory.latex.syntax import Node, Shape, letters_in
from theory.latex.tokens import Tokens, Unreadable
from theory.opaque.goals import Goal, connected, goal_of
from theory.opaque.quantities import Quantities, Rank
from theory.readers.wellformed import wellformed


class NoNumber(Unreadable):
    """It was read, but says of an opaque quantity what no finite value can show."""


@dataclass(frozen=True)
class Echo:
    """What a result says of one reading."""

    show: Term
    given: tuple[Term, ...]  # with the definitions, and without the standard facts
    untied: tuple[str, ...]
    is_opaque: bool
    resembles_a_slip: bool
    choices: tuple[Choice, ...]
    notation: Mapping[str, str]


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
        self.definitions = [d for d in draft.scope.definitions if d.declared or is_usable(d, usual)]
        self._parsed: dict[int, Node] = {}
        self._show = self._statement(draft.show)
        self._given = list(map(self._statement, draft.scope.given))
        self._conditions = list(map(self._statement, draft.conditions))
        self._borrowed = [
            (self._statement(b.show), list(map(self._statement, b.given)), b.definitions)
            for b in draft.borrowed
        ]
        outright = (node for node, own, _ in self._borrowed if not own)
        others = [side for d in self.definitions for side in sketches(d.body)]
        others += [node for node, _, _ in self._borrowed]
        hypotheses = [*self._given, *self._conditions, *outright]
        self.surroundings = Surroundings(draft.scope, self._show, hypotheses, others)
        self.lowering = self.new_lowering(self.definitions)
        self.goal = self.goal_in(self.lowering)
        self.echo = self._echo()
        doubts = (self.beside(tokens, self.lowering) for tokens in draft.doubts)
        self.doubts = connected(
            [term for term in doubts if term is not None], self.goal.show, *self.goal.given
        )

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
            with suppress(NoNumber):  # opaque quantities are taken to be finite anyway
                terms += flatten(Op.AND, self._term(lowering, node))
        return [term for term in terms if not is_idle(term)]

    def goal_in(self, lowering: Lowering, supposed: Sequence[Term] = ()) -> Goal:
        show = self._term(lowering, self._show)
        self._used_in_show = set(lowering.setting.used)
        own = self._assumed(lowering, [*self._given, *self._conditions])
        others = []
        for node, given, definitions in self._borrowed:
            apart = self.new_lowering(
                [*lowering.setting.definitions, *definitions], lowering.quantities
            )
            apart.notation, apart.indices = lowering.notation, lowering.indices
            for conclusion in self._assumed(apart, [node]):
                needed = connected(self._assumed(apart, given), conclusion)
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
            bool(opaque) or is_expanded,
            _resembles_a_slip(quantities, goal.show),
            tuple(self.conventions.choices),
            self.lowering.notation,
        )

    def _untied(self, names: list[Term]) -> list[Term]:
        known = self.lowering.quantities.known
        hypotheses = (self.lowering.term(node, {}) for node in self._given)
        members = (p.args[0] for n in self._given for p in n.walk() if p.shape is Shape.MEMBER)
        subjects = (self.lowering.term(node, {}) for node in members)
        tied = {x for term in (*hypotheses, *subjects) for x in term.names}
        untied = [x for x in names if self.draft.scope.usage is not None and x not in tied]
        # x_i and x_j are not free of each other where an equation may say that i is j.
        defined = (letters_in(d.head.tokens) for d in self.definitions if not d.head.below)
        fixed = frozenset[str]().union(*self.surroundings.equated_alone, *defined)
        stems = [known[x].letters - known[x].scripts for x in names if "_" in x.label]
        indexed = (x for x in names if known[x].scripts & fixed)
        return untied + [x for x in indexed if stems.count(known[x].letters - known[x].scripts) > 1]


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


def _resembles_a_slip(quantities: Quantities, show: Term) -> bool:
    """Whether the sides have the same quantities, and differ by a sign, a factor or an exponent."""
    if show.op not in RELATIONS or not show.args[0].names == show.args[1].names != frozenset():
        return False
    with suppress(InputError):
        forms = [quantities.form(side) for side in show.args]
        left, right = (_skeleton(quantities, side) for side in show.args)
        return forms[0] != forms[1] and (
            left == right or (show.op is Op.EQ and (left < right or right < left))
        )
    return False


def _skeleton(quantities: Quantities, term: Term) -> frozenset[frozenset[object]]:
    """The sums of products, with no numerals, signs or exponents."""

    def factors(atom: Term) -> Iterable[object]:
        if atom.op is Op.NAME or any(arg.op is Op.FUNCTION for arg in atom.args):
            return [atom]
        is_power = atom.op is Op.SQRT or (atom.op in POWERS and not atom.args[1].names)
        if atom.op is Op.ADD or is_power:
            inner = _skeleton(quantities, atom.args[0] if is_power else atom)
            return next(iter(inner)) if len(inner) == 1 else [inner]
        return [(atom.op, *(_skeleton(quantities, arg) for arg in atom.args))]

    return frozenset(
        frozenset(
            [*m.word, *(part for atom, _ in m.powers if atom.names for part in factors(atom))]
        )
        for m, _ in quantities.form(term)
    )
