"""A statement in parts that share nothing but counts, and each part at its small shapes."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from itertools import islice, product

from numerics.exact.derivatives import NoFormula
from numerics.terms.sorts import Fn
from numerics.terms.tree import (
    FALSE,
    QUANTIFIERS,
    TRUE,
    Op,
    Sort,
    Term,
    all_of,
    any_of,
    call,
    flatten,
    free_names,
    function,
    le,
    lt,
    names_and_dimensions,
    negation,
    number,
    open_function,
    subterms,
)
from theory.kernel.evidence import Assignment, Rejected
from theory.kernel.grounding.folding import NO_VALUE, built, surely
from theory.kernel.grounding.matrices import Entries
from theory.kernel.grounding.points import WEIGHTS, BoundValues, Grounding
from theory.kernel.grounding.recursions import beginning, recursions_in, unwound
from theory.kernel.meaning import own_domain
from theory.kernel.statement import Statement
from theory.search.instances.counts import Counts, all_parts, counts_in
from theory.search.instances.families import (
    CurveShape,
    Family,
    FamilyVariant,
    IndicesRead,
    Tail,
    nothing,
)

_EXCUSED, _WIDEST_WINDOW = 2, 8


@dataclass(frozen=True)
class WrittenOut:
    """A part written out: formulas about the parameters, and the point that they stand for."""

    point: Mapping[Term, Term]
    parameters: list[Term]
    given: list[Term]
    show: Term


class Cluster:
    """Hypotheses that hang together, and perhaps the conclusion."""

    def __init__(self, given: list[Term], show: Term, counts: list[Term]) -> None:
        self.given, self.show = list(map(_without_loopholes, given)), _from_index_zero(show)
        self.stated = tuple(given)
        names = Statement(self.stated, show).names
        self.counts = [x for x in names if x in counts]
        self.names = [x for x in names if x not in counts]
        self.is_random = any(map(_is_random, (*given, show)))

    def own(self, counts: Counts) -> Counts:
        return tuple((x, n) for x, n in counts if x in self.counts)

    @cached_property
    def variants(self) -> list[tuple[int, FamilyVariant]]:
        """Each with its rank."""
        takes = {x: x.sort.takes for x in self.names if isinstance(x.sort, Fn)}
        free = [x for x in takes if x not in self._definitions]
        is_endless = any(x in self._endless and Sort.INTEGER in takes[x] for x in free)
        is_curved = any(t not in (Sort.INTEGER, Sort.OUTCOME) for x in free for t in takes[x])
        spaces = [(2, False), (3, False), (4, False)] if self.is_random else [(2, False)]
        if any(formula.has(Op.INDEPENDENT) for formula in self.given):
            spaces = [(2, True), (3, True), (4, False), (2, False)]
        elif self.is_random and self.given:  # for such as uncorrelated quantities
            spaces.insert(2, (2, True))
        tails = list(Tail)[: 3 if self.is_random else -1] if is_endless else [Tail.CONSTANT]
        if is_endless and not self._recursive:
            tails.remove(Tail.RECURSIVE)
        curves = tuple(CurveShape) if is_curved else (CurveShape.QUADRATIC,)
        return _ranked(tuple(tails), curves, tuple(spaces))

    @cached_property
    def local_variants(self) -> list[FamilyVariant]:
        """For a glance, where a failure need not be a witness."""
        return list(dict.fromkeys(own._replace(tail=Tail.NONE) for _, own in self.variants))

    @property
    def sure_variant(self) -> FamilyVariant:
        """With one outcome, which makes hypotheses easiest to meet."""
        return self.variants[0][1]._replace(outcomes=1, is_product=False)

    def instance(self, counts: Counts, variant: FamilyVariant) -> WrittenOut:
        """Raises `Rejected` if it cannot be written out, or reads a sequence before its start."""
        reads = any(map(_reads_sequences, (self.show, *self.given)))
        linear = variant._replace(tail=Tail.LINEAR)
        probe = _Writer(self._family(counts, linear, {}, {}).point if reads else {})
        if _reads_sequences(self.show):
            probe(self.show)
        shown = {key: sorted(own) for key, own in probe.reach.items()}
        hypotheses = self._in_use(probe) if variant.tail is Tail.NONE else self.given
        for formula in filter(_reads_sequences, hypotheses):
            probe(formula)
        reach = {
            (head, place): sorted(i for i in own if i >= 0 or (head, number(i)) in self._written)
            for (head, place), own in probe.reach.items()
        }
        last = max((i for own in reach.values() for i in own), default=0)
        begun = self._recursive if variant.tail is Tail.RECURSIVE else []
        for key in ((x, 0) for x in begun):
            reach[key] = list(range(min([0, *reach.get(key, ())]), last + 1))
        family = self._family(counts, variant, reach, shown)
        family.point |= {x: beginning(family.point[x], last) for x in begun}
        written, _ = unwound(hypotheses, family.point)
        ground = _Writer(family.point)
        show = ground(self.show)
        given = [ground(c) for c in written if c.op not in QUANTIFIERS]
        known = set(family.parameters)
        for head, index in ground.indices:
            if index.names <= known and (head, index) not in self._written:
                given.append(built(Op.GE, index, 0))
        given += [ground(c) for c in written if c.op in QUANTIFIERS]
        given = [c for formula in (*family.conditions, *given) for c in flatten(Op.AND, formula)]
        if FALSE in given:
            raise Rejected("the hypotheses fail at this shape")
        return WrittenOut(family.point, family.parameters, list(dict.fromkeys(given)), show)

    def _in_use(self, probe: "_Writer") -> list[Term]:
        """The hypotheses, at the indices that the conclusion and the particular ones reach."""
        for formula in self.given:
            if _reads_sequences(formula) and not _is_of_all_indices(formula):
                probe(formula)
        last = max((i for own in probe.reach.values() for i in own), default=1)
        if last > _WIDEST_WINDOW:
            raise Rejected("the instance is too large")
        open_ones = [c for c in self.given if c not in self._defining.values()]
        return [own for formula in open_ones for own in _at_indices(formula, range(last + 1))]

    def _family(
        self, counts: Counts, variant: FamilyVariant, reach: IndicesRead, shown: IndicesRead
    ) -> Family:
        endless = frozenset[Term]() if variant.tail is Tail.NONE else self._endless
        family = Family(dict(counts), variant, reach, shown, endless, self._factors)
        if self.is_random:
            family.add_space()
        for x in self.names:
            if x not in self._definitions:
                family.add(x)
        for x, definition in self._definitions.items():
            values = tuple((y, term) for y, term in family.point.items() if y != WEIGHTS)
            family.point[x] = Statement((), definition).shown_at(values)
        return family

    @cached_property
    def _written(self) -> set[tuple[Term, Term]]:
        """The sequences' literal indices."""
        calls = (t for t in all_parts(*self.given, self.show) if t.op is Op.APPLY)
        pairs = ((t.args[0], arg) for t in calls for arg in t.args[1:] if arg.sort is Sort.INTEGER)
        return {(head, Grounding({})(i)) for head, i in pairs if not i.names and not i.loose}

    @cached_property
    def _endless(self) -> frozenset[Term]:
        """The names of which a hypothesis speaks at all indices."""
        return frozenset[Term]().union(*map(_at_all_indices, self.given))

    @cached_property
    def _recursive(self) -> list[Term]:
        """The sequences that a hypothesis defines from earlier terms of such sequences."""
        found = (own for formula in self.given for own in islice(recursions_in(formula), 1))
        steps = {own.head: own.step for own in found}
        while explicit := [x for x, step in steps.items() if step.names.isdisjoint(steps)]:
            del steps[explicit[0]]
        return list(steps)

    @cached_property
    def _factors(self) -> dict[Term, Term]:
        factors: dict[Term, Term] = {}
        for part in all_parts(*(own for own in self.given if own.has(Op.INDEPENDENT))):
            if part.op is Op.INDEPENDENT:
                for member in part.args[0].args[0].args:
                    names = [x for x in free_names(member) if _is_random(x)]
                    if names:
                        factors = dict.fromkeys(names, names[0]) | factors
        return factors or {x: x for x in self.names if _is_random(x)}

    @cached_property
    def _defining(self) -> dict[Term, Term]:
        """The hypothesis that gives each defined function."""
        pairs = ((x, c) for c in reversed(self.given) for x in _defined_by(c))
        return {x: formula for x, formula in pairs if x in self._definitions}

    @cached_property
    def _definitions(self) -> dict[Term, Term]:
        """Functions that a hypothesis defines, each after those that it mentions."""
        waiting: dict[Term, Term] = {}
        for formula in self.given:
            for x, definition in _defined_by(formula).items():
                if x not in self._recursive:
                    waiting.setdefault(x, definition)
        ordered: dict[Term, Term] = {}
        while waiting:
            ready = [x for x, term in waiting.items() if term.names.isdisjoint(waiting)]
            ordered |= {x: waiting.pop(x) for x in ready}
            if not ready:
                waiting.popitem()
        return ordered


@cache
def _ranked(
    tails: tuple[Tail, ...], curves: tuple[CurveShape, ...], spaces: tuple[tuple[int, bool], ...]
) -> list[tuple[int, FamilyVariant]]:
    ranked = [
        ((i + 1) // 2 + j + k, FamilyVariant(tail, curve, *space))
        for (i, tail), (j, curve), (k, space) in product(
            enumerate(tails), enumerate(curves), enumerate(spaces)
        )
    ]
    return sorted(ranked, key=lambda pair: pair[0])


def parts_of(statement: Statement) -> list[Cluster]:
    """The first has the conclusion. The others need only be met."""
    counts = counts_in(statement)

    def links(formula: Term) -> set[Term]:
        return (set(formula.names) - set(counts)) | ({WEIGHTS} if _is_random(formula) else set())

    waiting = [part for formula in statement.given for part in flatten(Op.AND, formula)]
    parts: list[Cluster] = []
    while waiting or not parts:
        reached = links(waiting[0] if parts else statement.show)
        own = waiting[:1] if parts else []
        while joining := [c for c in waiting if c not in own and links(c) & reached]:
            own += joining
            reached = reached.union(*map(links, joining))
        parts.append(Cluster(own, FALSE if parts else statement.show, counts))
        waiting = [c for c in waiting if c not in own]
    return parts


def _reads_sequences(formula: Term) -> bool:
    return any(isinstance(x.sort, Fn) and Sort.INTEGER in x.sort.takes for x in formula.names)


def _is_of_all_indices(formula: Term) -> bool:
    if formula.op is Op.OR and formula.args:
        return _is_of_all_indices(formula.args[-1])
    return formula.op is Op.FORALL and formula.args[0].value is Sort.INTEGER


def _at_indices(formula: Term, indices: range) -> Iterator[Term]:
    if not _is_of_all_indices(formula):
        yield from flatten(Op.AND, formula)
    elif formula.op is Op.OR:
        *guards, last = formula.args
        yield from (any_of(*guards, own) for own in _at_indices(last, indices))
    else:
        yield from (own for k in indices for own in _at_indices(formula.args[0](k), indices))


@lru_cache(maxsize=1 << 10)
def _at_all_indices(formula: Term) -> set[Term]:
    quantified = (t for t in all_parts(formula) if t.op in QUANTIFIERS)
    return {x for t in quantified if t.args[0].value is Sort.INTEGER for x in t.names}


@lru_cache(maxsize=1 << 10)
def _is_random(term: Term) -> bool:
    return any(
        Sort.OUTCOME in (t.sort.takes if isinstance(t.sort, Fn) else (t.value,))
        for t in all_parts(term)
        if t.op in (Op.NAME, Op.FUNCTION)
    )


@lru_cache(maxsize=1 << 10)
def _defined_by(formula: Term) -> dict[Term, Term]:
    """The function that it defines, if there is one."""
    if not formula.has(Op.EQ, Op.EQUAL):
        return {}
    variables, guards = [], []
    while formula.op is Op.FORALL or (formula.op is Op.OR and formula.args):
        if formula.op is Op.FORALL:
            x, formula = open_function(formula.args[0])
            variables.append(x)
        else:
            *others, formula = formula.args
            guards += others
    if formula.op not in (Op.EQ, Op.EQUAL) or all(x.sort is Sort.OUTCOME for x in variables):
        return {}
    for side, body in (formula.args, formula.args[::-1]):
        if side.op is Op.APPLY and len(side.args) == len(variables) + 1:
            head, *arguments = side.args
            if set(arguments) == set(variables) and head not in body.names:
                for guard in reversed(guards):
                    body = call(Op.CASES, guard, nothing(body.sort), body)
                for x in reversed(arguments):
                    body = function(x, body)
                return {head: body}
    return {}


@lru_cache(maxsize=1 << 10)
def _without_loopholes(formula: Term) -> Term:
    """What is said wherever it has a value is excused at a first index, as 1/k is at 0.

    A witness is not to escape it by making a parameter 0.
    """
    if formula.op is Op.OR:
        return formula.with_args(map(_without_loopholes, formula.args))
    if formula.op is not Op.FORALL:
        return formula
    k, body = open_function(formula.args[0])
    parts = list(flatten(Op.OR, body))
    if parts[1:] and parts[-2] == negation(call(Op.DEFINED, parts[-1])):
        domains = (own_domain(part) for part in subterms(parts[-1]))
        excuses = (negation(surely(domain)) for domain in domains if domain.names == {k})
        parts[-2:-1] = [all_of(le(k, _EXCUSED), own) for own in excuses if k.sort is Sort.INTEGER]
    return call(Op.FORALL, function(k, any_of(*parts[:-1], *map(_without_loopholes, parts[-1:]))))


@lru_cache(maxsize=1 << 10)
def _from_index_zero(show: Term) -> Term:
    """A conclusion about all indices is not to fail at a negative one."""
    if show.op in (Op.AND, Op.OR):
        return show.with_args(map(_from_index_zero, show.args))
    if show.op is not Op.FORALL:
        return show
    x, body = open_function(show.args[0])
    indices = (arg for t in all_parts(body) if t.op is Op.APPLY for arg in t.args[1:])
    early = [lt(i, 0) for i in indices if i.sort is Sort.INTEGER and x in i.names and not i.loose]
    return call(Op.FORALL, function(x, any_of(*early, _from_index_zero(body))))


class Lenient(Grounding):
    """Notes where sequences are read, and leaves it to the screen where a function is smooth."""

    def __init__(self, point: Mapping[Term, Term]) -> None:
        super().__init__(point)
        self.reads: dict[tuple[Term, int, Term], None] = {}  # a name, an argument and its value

    def applied(self, head: Term, arguments: BoundValues) -> Entries:
        for place, taken in enumerate(head.sort.takes if isinstance(head.sort, Fn) else ()):
            if taken is Sort.INTEGER:
                (index,) = arguments[place]
                self.reads[head, place, index] = None
        return super().applied(head, arguments)

    def where_smooth(self, condition: Term, slope: Term) -> Term:
        if condition == FALSE:
            raise NoFormula
        return slope if condition == TRUE else call(Op.CASES, condition, slope, NO_VALUE)


class _Writer:
    """Of the formulas of one instance. Most were written out for an earlier one."""

    def __init__(self, point: Mapping[Term, Term]) -> None:
        self._point = point
        self.indices: dict[tuple[Term, Term], None] = {}
        self.reach: dict[tuple[Term, int], set[int]] = {}

    def __call__(self, formula: Term) -> Term:
        own = {WEIGHTS, *names_and_dimensions(formula)}
        point = tuple(pair for pair in self._point.items() if pair[0] in own)
        written, reads = _written_out(formula, point)
        for head, place, index in reads:
            self.indices[head, index] = None
            if index.op is Op.NUMBER:
                self.reach.setdefault((head, place), set()).add(int(index.value))
        return written


@lru_cache(maxsize=1 << 10)
def _written_out(formula: Term, point: Assignment) -> tuple[Term, list[tuple[Term, int, Term]]]:
    ground = Lenient(dict(point))
    return ground(formula), list(ground.reads)
