"""A draft as claims of the typed language, one for each way to read it."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain, count

from numerics.terms.errors import InputError
from numerics.terms.sorts import Dimension, Fn, Sort
from numerics.terms.tree import (
    TRUE,
    Op,
    Term,
    all_of,
    flatten,
    free_names,
    names_and_dimensions,
    unfold,
)
from theory.documents.elaboration.clauses import needs_types, states_a_type
from theory.documents.elaboration.constancy import check_hypothesis
from theory.documents.elaboration.context import SECOND_MEANING, Elaborator, Record
from theory.documents.elaboration.customs import OfAClaim, looks_like_identity
from theory.documents.elaboration.declarations import Declarations, is_random
from theory.documents.elaboration.dependence import StemGraph
from theory.documents.elaboration.doubts import Doubts, said_of_kin
from theory.documents.elaboration.errors import Conflict, Declined, Misfit
from theory.documents.elaboration.facts import Stated, fact_term, fitting, lets_in
from theory.documents.elaboration.formulas import RULES, attainments, stated
from theory.documents.elaboration.generality import unsure_indices
from theory.documents.elaboration.grants import granted_values
from theory.documents.elaboration.inference import Typing, best_typings, is_open, unified
from theory.documents.elaboration.labels import Grant, label_of, spelt
from theory.documents.elaboration.names import declared
from theory.documents.elaboration.parsing import conventions_of
from theory.documents.elaboration.premises import ParsedDraft
from theory.documents.elaboration.primes import refuse_doubtful_primes
from theory.documents.elaboration.prose import OfADocument
from theory.documents.elaboration.starts import (
    counted_from_one,
    counts_entries_from_zero,
    names_a_start,
    sequences_before_zero,
)
from theory.documents.elaboration.symbols import Symbols, stem_of
from theory.documents.elaboration.trees import Trees
from theory.documents.elaboration.withholding import Withholding
from theory.documents.syntax.binders import relates_differentials
from theory.documents.syntax.conventions import Choice, Conventions, each_reading
from theory.documents.syntax.definitions import Definition
from theory.documents.syntax.drafts import Draft
from theory.documents.syntax.facts import Fact
from theory.documents.syntax.natures import Topic
from theory.documents.syntax.shorthand import repeats_an_index
from theory.documents.syntax.syntax import Node, letters_in
from theory.documents.syntax.tokens import Unreadable
from theory.kernel.statement import Statement
from theory.plain.wellformed import wellformed

_MOST_TYPINGS, _MOST_MISFITS = 4, 12
_SEQUENCE = Fn((Sort.INTEGER,), Sort.REAL)


@dataclass(frozen=True)
class Elaborated:
    show: Term
    given: tuple[Term, ...]
    definitions: tuple[Term, ...] = ()  # of the abbreviations in them
    untied: tuple[str, ...] = ()  # more may be known of these, so a failure is no finding
    notation: Mapping[str, str] = field(default_factory=dict)
    choices: tuple[Choice, ...] = ()
    assumed: tuple[Grant, ...] = ()
    doubts: tuple[Term, ...] = ()  # a failure is a finding only if it survives these
    parts: Sequence[tuple[Node, Term]] = field(default=(), compare=False)  # what each node became
    doubted: Mapping[Node, str] = field(default_factory=dict)  # with a comment that may hold
    misfits: tuple[Misfit, ...] = ()  # parts that are unknown because no guessed types fit them
    unfolded: tuple[Definition, ...] = ()
    granted: tuple[Term, ...] = ()  # that the step has a value
    must_show_a_value: bool = False  # since one is not granted
    is_denied_a_value: bool = False  # by the text
    stated: Mapping[Fact, Stated] = field(default_factory=dict)  # the nearest first
    typed: Mapping[Fact, frozenset[Term]] = field(default_factory=dict)  # the names that each types
    unlinked: tuple[Term, ...] = ()  # hypotheses that only a fact could link to the step

    @cached_property
    def written(self) -> Mapping[Term, Node]:
        """The first node of each term. A bound variable is a name here."""
        nodes: dict[Term, Node] = {}
        for node, term in self.parts:
            nodes.setdefault(term, node)
        return nodes

    @cached_property
    def statement(self) -> Statement:
        return Statement(tuple(map(unfold, self.given)), unfold(self.show))

    @property
    def facts(self) -> list[Term]:
        return [unfold(own.term) for own in self.stated.values()]


def _clash(names: Collection[Term]) -> bool:
    return len({x.label for x in names}) < len(names)


def _without_clashing_facts(claim: Elaborated) -> Elaborated:
    """A fact may have a function n where the step, or a nearer fact, has a dimension n."""
    names, kept = {*claim.statement.names}, {}
    for fact, own in claim.stated.items():
        if not _clash(more := names.union(names_and_dimensions(unfold(own.term)))):
            names, kept[fact] = more, own
    return replace(claim, stated=kept)


def elaborated(draft: Draft) -> list[Elaborated]:
    """The readings that differ. One whose shapes do not fit is no reading."""
    usual, trees, misfits = conventions_of(draft), Trees(draft), list[Misfit]()

    def attempt(plan: Mapping[tuple[str, str], str], met: list[Choice]) -> list[Elaborated]:
        try:
            return _claims(draft, replace(usual, planned=plan, choices=met), trees)
        except Misfit as misfit:
            misfits.append(misfit)
            if draft.scope.usage is not None and not plan:
                raise  # where types are guessed, that may be the author's slip
            return []
        except Unreadable:
            raise
        except (InputError, RecursionError) as error:
            cause = "it is nested too deeply" if isinstance(error, RecursionError) else str(error)
            raise Unreadable(draft.sign, cause) from None

    if draft.scope.usage and "d" not in draft.scope.numbers and relates_differentials(draft.show):
        raise Unreadable(draft.sign, "it may relate differentials; if d is a number, declare it")
    formulas = (draft.show, *(fact.formula for fact in draft.facts))
    if Topic.SILENT_SUMS in draft.said and any(map(repeats_an_index, formulas)):
        raise Unreadable(draft.sign, "the text sums over a repeated index in silence")
    refuse_doubtful_primes(draft)
    _refuse_too_many_readings(draft, usual, trees)
    found: dict[object, Elaborated] = {}
    for claims, choices in each_reading(attempt, draft.sign):
        for claim in claims:
            found.setdefault((claim.show, claim.given), replace(claim, choices=tuple(choices)))
    if not found:
        raise misfits[0]
    return _without_misread_powers(list(found.values()))


def _refuse_too_many_readings(draft: Draft, usual: Conventions, trees: Trees) -> None:
    """To parse them all costs less than to find the types of one."""

    def parsed(plan: Mapping[tuple[str, str], str], met: list[Choice]) -> Node:
        return trees.show(replace(usual, planned=plan, choices=met))

    list(each_reading(parsed, draft.sign))


def _without_misread_powers(readings: list[Elaborated]) -> list[Elaborated]:
    """A T that fits as a power is no transpose that does not fit."""
    powers = [
        own
        for own in readings
        if any((choice.kind, choice.reading) == ("transpose", "power") for choice in own.choices)
    ]
    return [own for own in readings if not (powers and own.misfits)]


def _claims(draft: Draft, conventions: Conventions, trees: Trees) -> list[Elaborated]:
    """A claim that types none of its names is read as a step is, if it cannot be read exactly."""
    premises = ParsedDraft(draft, conventions, trees)
    try:
        return _Reading(draft, conventions, premises).claims()
    except Declined as refusal:
        is_typed = any(map(states_a_type, draft.scope.given)) or needs_types(draft.show)
        if not premises.is_complete or is_typed or isinstance(refusal, Conflict):
            raise
    premises.is_complete, premises.given = False, []
    return _Reading(draft, conventions, premises).claims()


class _Reading:
    def __init__(self, draft: Draft, conventions: Conventions, premises: ParsedDraft) -> None:
        self.draft, self.premises = draft, premises
        self.doubts, self.misfits = Doubts(draft), list[Misfit]()
        self.fitting: dict[Fact, Term] = {}  # those that fit the typing in hand, at open sizes
        scope = draft.scope
        related = [*premises.facts, *premises.equations]
        symbols = Symbols(conventions, [premises.show, *related, *premises.read.values()])
        declarations = Declarations([*premises.facts, *premises.read.values()])
        dependence = StemGraph(
            symbols,
            related,
            premises.links(),
            premises.earlier_links(),
            by_bounds=not premises.is_complete,
        )
        shared = (scope, symbols, declarations, premises.facts)
        custom = (
            OfAClaim(*shared)
            if premises.is_complete
            else OfADocument(*shared, draft.said, dependence)
        )
        self.context = Elaborator(
            RULES, symbols, declarations, dependence, custom, Typing({}, {}), premises.definitions
        )

    def claims(self) -> list[Elaborated]:
        typings = self._typings()
        if typings[1:] and self.premises.is_complete:
            raise Declined(self.premises.show, "its names may have several types; declare them")
        return [self._closed(typing, claim) for typing, claim in typings[:_MOST_TYPINGS]]

    def _typings(self) -> list[tuple[Typing, Elaborated]]:
        """Where guessed types cannot fit the usual reading, an operator is taken to be unknown."""
        context = self.context
        is_usual = not (self.premises.is_complete or context.symbols.conventions.planned)
        while True:
            try:
                return best_typings(self._at)
            except Misfit as misfit:
                is_new = misfit.site is not None and misfit.site not in self.context.blurred
                if not (is_usual and is_new and misfit.blamed) or self.misfits[_MOST_MISFITS:]:
                    raise
                self.misfits.append(misfit)
                self.context = replace(context, blurred={m.site for m in self.misfits if m.site})

    def _closed(self, typing: Typing, claim: Elaborated) -> Elaborated:
        """With each open dimension made that which it must fit, or else given a name."""
        if self.premises.read:
            typing = self._with_facts(typing)
        sizes = unified(claim.show, *claim.given, *self.fitting.values())
        names = self._dimension_names(typing, sizes)
        if sizes or names or self.fitting:
            sizes = {size: names.get(own, own) for size, own in sizes.items()}
            claim = self._at(typing.again({**names, **sizes}))
        labels = "".join(x.label for x in claim.statement.names)
        if _clash(claim.statement.names) or (
            self.premises.is_complete and SECOND_MEANING in labels
        ):
            raise Declined(self.premises.show, "one name stands for two kinds of thing")
        for formula in (claim.show, *claim.given):
            wellformed(unfold(formula), statement=True)
        return _without_clashing_facts(claim)

    def _with_facts(self, typing: Typing) -> Typing:
        """The step and its comments settle their types, and the facts must fit them."""
        settled = {key: place for key, (place, _) in typing.picks.items()}
        wider = Typing({}, {})
        wider.settled = settled
        context = replace(self.context, typing=wider, record=Record())
        stated(context, self.premises.show)
        list(self._assumed(replace(context, is_assumed=True)))
        self.fitting = dict(fitting(context, self.premises.read, settled))
        return wider

    def _dimension_names(
        self, typing: Typing, sizes: Mapping[Dimension, Dimension]
    ) -> dict[Dimension, Dimension]:
        """An identity that touches no array has the claim's only dimension."""
        known = self.context.declarations.dimensions
        taken = {
            *known,
            *(self.context.symbols.label(use.name) for use in self.context.symbols.uses),
        }
        spare = (x for x in chain("dnmpq", (f"d{n}" for n in count(1))) if x not in taken)
        names: dict[Dimension, Dimension] = {}
        for key, size in sorted(typing.opened.items(), key=lambda pair: isinstance(pair[0], Node)):
            if is_open(root := sizes.get(size, size)) and root not in names:
                is_an_identity = isinstance(key, Node) and self.premises.is_complete
                if is_an_identity and len(known) != 1:
                    raise Declined(self.premises.show, "write the size of I as its subscript")
                names[root] = next(iter(known) if is_an_identity else spare)
        return names

    def _at(self, typing: Typing) -> Elaborated:
        context, premises = replace(self.context, typing=typing, record=Record()), self.premises
        show, record = stated(context, premises.show), context.record
        if premises.is_complete and (reached := attainments(context, premises.show)):
            show = all_of(show, *reached)
        given = list(_parts(self._assumed(replace(context, is_assumed=True))))
        given += _parts(record.granted)
        if not names_a_start(premises.facts):
            given = counted_from_one(show, given)
        every = given
        if not (premises.is_complete and any(formula.is_typed for formula in (show, *given))):
            given = connected(given, show)
        untied = [*record.untied, *unsure_indices(context, premises.facts, premises.show)]
        if any(map(counts_entries_from_zero, (show, *given))):
            raise Declined(premises.show, "entries are read as counted from 1, and not from 0")
        general = {x for formula in given if formula.op is Op.FORALL for x in formula.names}
        untied += sorted(x.label for x in sequences_before_zero(show) & general)
        doubts: list[Term] = []
        if not premises.is_complete:
            untied = [*self._untied(context, [show, *given]), *untied]
            doubts, unread = self.doubts.beside(context, [show, *given])
            instances, unsure = said_of_kin(context, every, [show, *given])
            doubts += instances
            untied += [*map(spelt, unread), *unsure]
        is_granted = self.draft.takes_values_for_granted
        granted = granted_values(unfold(show), list(map(unfold, given))) if is_granted else ()
        withholding = Withholding(unfold(show), record, self.draft.said)
        denied, unshown = withholding.denied(granted), withholding.doubted(granted)
        facts = {fact: fact_term(context, premises.read[fact]) for fact in self.fitting}
        return Elaborated(
            show,
            tuple(dict.fromkeys(given)),
            lets_in(record),
            tuple(dict.fromkeys(untied)),
            record.notation,
            assumed=tuple(record.assumed),
            doubts=tuple(doubts),
            parts=record.parts,
            doubted={
                x: w for x, w in record.doubted.items() if context.custom.could_be_declared(x, w)
            },
            misfits=tuple(self.misfits),
            unfolded=tuple(record.unfolded),
            granted=tuple(own for own in granted if own not in (*denied, *unshown)),
            is_denied_a_value=bool(denied),
            must_show_a_value=bool(denied or unshown),
            stated={fact: own for fact, own in facts.items() if own.term != TRUE},
            typed={fact: _declared_by(premises.read[fact], record) for fact in facts},
            unlinked=tuple(own for own in every if own not in given),
        )

    def _assumed(self, context: Elaborator) -> Iterator[Term]:
        for fact in self.premises.facts:
            try:
                check_hypothesis(context, fact, formula := stated(context, fact))
                yield formula
            except Declined as refusal:
                if self.premises.is_complete or isinstance(refusal, Misfit | Conflict):
                    raise
                context.record.untied[spelt(fact.tokens)] = None

    def _untied(self, context: Elaborator, formulas: Sequence[Term]) -> Iterator[str]:
        """The quantities that no comment ties down."""
        symbols, record, premises = context.symbols, context.record, self.premises
        uses = (use for fact in premises.given for use in symbols.uses_in(fact))
        tied = {symbols.key(use.name) for use in uses if use.is_free}
        general = {
            symbols.key(use.name)
            for fact in premises.given
            if fact.variable
            for use in symbols.uses_in(fact)
        }
        for x in free_names(*formulas):
            if (node := record.symbols.get(x)) is None:
                if x.label not in context.declarations.dimensions:
                    yield x.label
                continue
            own = declared(context, node)
            is_plain = not x.is_typed or (x.sort is _SEQUENCE and symbols.key(node) in general)
            is_drawn = context.custom.is_random(node) and not (own and is_random(own))
            is_unsure = is_drawn or (own is None and (looks_like_identity(node) or not is_plain))
            if symbols.key(node) not in tied or is_unsure:
                if x.label not in context.declarations.dimensions:
                    yield x.label
        yield from (label_of(d.head) for d in record.unfolded if not d.declared)
        letters = {x for use in symbols.uses for x in letters_in(use.name.tokens)}
        yield from (
            spelt(formula) for formula in premises.left_out if letters & letters_in(formula)
        )


def _declared_by(fact: Node, record: Record) -> frozenset[Term]:
    own = Declarations([fact])
    stems = {stem_of(clue.name) for clue in own.clues} | own.matrices
    return frozenset(x for x, node in record.symbols.items() if stem_of(node) in stems)


def _parts(formulas: Iterable[Term]) -> Iterator[Term]:
    return (part for formula in formulas for part in flatten(Op.AND, formula) if part != TRUE)


def connected(hypotheses: Sequence[Term], show: Term) -> list[Term]:
    """Those that shared names link to the statement."""
    names = set(names_and_dimensions(show))
    while (
        more := {x for h in hypotheses if names & h.names for x in names_and_dimensions(h)} - names
    ):
        names |= more
    return [h for h in hypotheses if h.names <= names]
