"""Which facts can bear on a statement, judged by the quantities that they share."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations

from numerics.terms.sorts import Array, Fn
from numerics.terms.tree import TRUE, Op, Sort, Term, flatten, unfold
from theory.kernel.meaning import has_value
from theory.kernel.statement import Statement
from theory.search.premises.generals import instances, is_a_property, opened
from theory.search.premises.quantities import (
    Quantity,
    canonical,
    conclusion,
    gap,
    parts_of,
    plainly,
    quantities,
    quantities_in,
    quantity_of,
    says_something,
)

_RINGS, _MOST_PREMISES, _SMALL = 4, 16, 5
_DIRECTIONS = {Op.GE: 1, Op.GT: 1, Op.LE: -1, Op.LT: -1}


@dataclass(frozen=True)
class Premise:
    """A part of a fact, or its instance at some values."""

    index: int  # of the fact
    formula: Term
    general: Term | None = None
    values: tuple[Term, ...] = ()

    @property
    def quantities(self) -> tuple[Quantity, ...]:
        return quantities(self.formula)

    @property
    def is_general(self) -> bool:
        return bool(opened(self.formula).variables)

    @property
    def is_a_range(self) -> bool:
        return len(self.formula.names) == 1 and len(_lone(self.formula)) == 1

    @property
    def is_light(self) -> bool:
        """It costs a proof little, or instances cannot show that it is needed."""
        is_of_values = conclusion(opened(self.formula).body).op is Op.DEFINED
        is_small = not self.formula.is_typed and self.formula.size <= _SMALL
        return self.is_a_range or is_of_values or is_small


@dataclass(frozen=True)
class Selection:
    """Each in the order of the facts."""

    closest: tuple[Premise, ...]  # about the statement's own quantities
    whole: tuple[Premise, ...]  # with the general facts that may say more than their instances


def relevant(statement: Statement, facts: Sequence[Term]) -> list[Term]:
    """The facts, and instances of the general ones, that can bear on the statement."""
    return [premise.formula for premise in selected(statement, facts).whole]


@lru_cache(maxsize=1 << 10)
def _parts(fact: Term) -> tuple[Term, ...]:
    return tuple(part for part in flatten(Op.AND, plainly(unfold(fact))) if says_something(part))


def selected(statement: Statement, facts: Sequence[Term]) -> Selection:
    given = [part for formula in statement.given for part in _parts(formula)]
    parts: dict[Term, Premise] = {}
    for i, fact in enumerate(facts):
        for part in (part for part in _parts(fact) if part not in given):
            parts.setdefault(part, Premise(i, part))
    domain = [
        part for part in flatten(Op.AND, has_value(plainly(statement.show))) if part not in given
    ]
    own = list(dict.fromkeys(q for f in (statement.show, *domain) for q in quantities(f)))
    hypotheses = [Premise(-1, formula) for formula in given if formula != TRUE]
    rings = _rings(statement.show, own, [*hypotheses, *parts.values()])
    kept = _without_idle(list(rings), own)
    ranked = sorted((p for p in kept if p.index >= 0 and not p.is_light), key=rings.__getitem__)
    kept = _without_idle([p for p in kept if p not in ranked[_MOST_PREMISES:]], own)
    names = statement.show.names.union(statement.dimensions, *(p.formula.names for p in kept))
    counts = (p for p in parts.values() if p.formula.names <= names and _is_of_counts(p.formula))
    whole = sorted({*(p for p in kept if p.index >= 0), *counts}, key=lambda p: _place(p, rings))
    closest = [
        p for p in whole if p.is_light or (rings.get(p, ())[:2] == (0, 0) and not p.is_general)
    ]
    return Selection(tuple(closest), tuple(whole))


def _place(premise: Premise, rings: dict[Premise, tuple[int, ...]]) -> tuple[object, ...]:
    return premise.index, rings.get(premise, ()), premise.formula.size, str(premise.formula.op)


def _is_of_counts(formula: Term) -> bool:
    return not formula.is_typed and all(x.sort is Sort.INTEGER for x in formula.names)


def _rings(
    show: Term, own: Sequence[Quantity], parts: Sequence[Premise]
) -> dict[Premise, tuple[int, ...]]:
    """How far each is from the statement, how many quantities it brings in, and its turn."""
    rings: dict[Premise, tuple[int, ...]] = {}
    reached, formulas = dict.fromkeys(own), [show]
    stated = {part.formula for part in parts}
    for ring in range(_RINGS):
        joining = []
        for part in parts:
            if not part.is_general:
                if any(q.is_among(reached) for q in part.quantities):
                    joining.append(part)
                continue
            if _says_more(part, list(reached)):
                joining.append(part)
            if not is_a_property(part.formula) and ring < _RINGS - 1:
                found = instances(part.formula, formulas, reached)
                new = [pair for pair in found if conclusion(pair[1]) not in stated]
                joining += [Premise(part.index, f, part.formula, values) for values, f in new]
        if not (joining := [p for p in joining if p not in rings]):
            break
        for premise in joining:
            strangers = sum(not q.is_among(reached) for q in premise.quantities)
            rings[premise] = ring, strangers, len(rings)
        formulas += [p.formula for p in joining if not p.is_general and rings[p][1] <= 3]
        reached |= dict.fromkeys(q for p in joining for q in p.quantities if _is_fixed(p, q))
    return rings


def _is_fixed(premise: Premise, own: Quantity) -> bool:
    """A general fact leads on to the other functions that it mentions only at the next ring."""
    return not premise.is_general or None not in own.at or _is_of_indices(own)


def _is_of_indices(own: Quantity) -> bool:
    takes = own.head.sort.takes if isinstance(own.head.sort, Fn) else ()
    return all(taken in (Sort.INTEGER, Sort.OUTCOME) for taken in takes)


def _says_more(general: Premise, reached: Sequence[Quantity]) -> bool:
    """Than its instances: under a sum, between distant indices, or of a function's other points."""
    running = [q for q in general.quantities if None in q.at]
    parts = parts_of(general.formula)
    if any(t.op is Op.ENTRY and t.loose and Quantity(t.args[0]) in reached for t in parts):
        return True
    if all(t.args[0].value in (Sort.INTEGER, Sort.OUTCOME) for t in parts if t.op is Op.FORALL):
        running = [q for q in running if _is_of_indices(q)]
    met = [q for q in reached if q.is_among(running)]
    if any(None in q.at or not _is_of_indices(q) for q in met):
        return True
    pairs = (zip(p.at, q.at, strict=True) for p, q in combinations(met, 2) if p.head == q.head)
    steps = (canonical(i - j) for pair in pairs for i, j in pair if i is not None and j is not None)
    return _is_recursive(general.formula) and any(step.names for step in steps)


def _is_recursive(fact: Term) -> bool:
    variables, body = opened(fact)
    indexed = (q for q in quantities_in(body) if any(i is not None for i in q.at))
    heads = [q.head for q in indexed if any(i is not None and i.names & {*variables} for i in q.at)]
    return len(set(heads)) < len(heads)


@lru_cache(maxsize=1 << 12)
def _lone(formula: Term) -> dict[Quantity, int]:
    """Those that can meet it by rising (1), by falling (-1) or by one value (0), whatever else."""
    form = gap(formula := conclusion(formula))
    lone = {}
    for monomial, coefficient in form or ():
        own = quantity_of(monomial.term)
        others = quantities_in(*(m.term for m, _ in form or () if m != monomial))
        if own is not None and monomial.term.op in (Op.NAME, Op.APPLY) and not own.is_among(others):
            if monomial.term.sort is not Sort.INTEGER or formula.op is not Op.EQ:
                lone[own] = _DIRECTIONS.get(formula.op, 0) * (1 if coefficient > 0 else -1)
    return lone


def _without_idle(premises: list[Premise], own: Sequence[Quantity]) -> list[Premise]:
    """Without those that a quantity of no concern to the rest could always be chosen to meet."""
    while idle := set(_idle(premises, own)):
        premises = [p for p in premises if p not in idle]
    reached, linked = set(own), set[Premise]()
    while new := {
        p for p in premises if p not in linked and any(q.is_among(reached) for q in p.quantities)
    }:
        linked |= new
        reached.update(q for p in new for q in p.quantities)
    return [p for p in premises if p in linked]


def _idle(premises: Sequence[Premise], own: Sequence[Quantity]) -> Iterator[Premise]:
    by_head: dict[Term, list[tuple[Quantity, Premise]]] = {}
    for premise in premises:
        for q in premise.quantities:
            by_head.setdefault(q.head, []).append((q, premise))
    shared = [*own, *(q for p in premises if not p.is_a_range for q in p.quantities)]
    for premise in premises:
        if premise.is_a_range:
            if not any(q in shared for q in premise.quantities):
                yield premise
            continue
        for q in (q for q in premise.quantities if not q.is_among(own)):
            sharing = list(dict.fromkeys(p for other, p in by_head[q.head] if other.meets(q)))
            sharing = [p for p in sharing if p.formula != premise.general]
            directions = {_lone(p.formula).get(q) for p in sharing}
            if directions in ({1}, {-1}) or (directions == {0} and not sharing[1:]):
                yield premise
            elif all(p is premise or p.is_a_range for p in sharing) and _is_open(premise, q):
                is_unbounded = not sharing[1:] or _is_far(premise, own)
                if is_unbounded and not _may_give_a_sign(premise, q, own):
                    yield premise


def _is_open(premise: Premise, own: Quantity) -> bool:
    """Whether it can be chosen at will: one value, or a whole function in one equation."""
    return None not in own.at or (premise.formula.op is Op.EQ and not _is_of_indices(own))


def _is_far(premise: Premise, own: Sequence[Quantity]) -> bool:
    return not any(q.is_among(own) for q in premise.quantities)


def _may_give_a_sign(premise: Premise, private: Quantity, own: Sequence[Quantity]) -> bool:
    """As a bound on a norm does to the bound, or a definition does with its terms."""
    is_matrix = any(isinstance(q.head.sort, Array) for q in _lone(premise.formula))
    is_defining = premise.formula.op in (Op.EQ, Op.EQUAL) or is_matrix
    others = [q for q in premise.quantities if q != private]
    if is_defining and any(q.is_among(own) for q in _lone(premise.formula)):
        return True
    return not premise.is_general and all(q.is_among(own) for q in others) and len(others) <= 2
