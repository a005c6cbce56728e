"""A reading under further conditions: names taken as constant numbers, or definitions nearby."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from numerics.errors import InputError
from numerics.terms import RELATIONS, Op, Term, flatten, subterms
from theory.latex.definitions import Definition, is_usable
from theory.latex.lowering import Lowering
from theory.latex.readings import Reading, is_idle, subject_of
from theory.latex.tokens import written
from theory.opaque.forms import Form
from theory.opaque.goals import Goal
from theory.opaque.quantities import Quantities, Rank, text

_MOST_HINTS = 8


@dataclass(frozen=True)
class Variant:
    goal: Goal
    hints: dict[Term, str]  # relations nearby, with the comment that adopts each
    signable: tuple[Term, ...]  # the names that may be given a sign
    plain: tuple[Term, ...]  # those of them that are not opaque
    arrays: frozenset[Term]
    notation: dict[str, str]
    conditions: tuple[str, ...] = ()
    comments: tuple[str, ...] = ()


def variants_of(reading: Reading) -> Iterator[Variant]:
    """The reading as it stands comes first."""
    yield (main := _variant(reading, reading.lowering, reading.goal))
    surroundings = reading.surroundings
    has_arrays = any(not main.arrays.isdisjoint(inner.show.names) for inner in main.goal.walk())
    may_relax = bool(surroundings.held or (has_arrays and surroundings.doubted))
    nearby = [d for d in reading.draft.nearby if is_usable(d, reading.conventions)]
    for is_relaxed in (False, True)[: 1 + may_relax]:
        for definitions in [nearby[:0]] * is_relaxed + [nearby] * bool(nearby):
            with suppress(InputError):
                yield from _changed(reading, definitions, is_relaxed)


def _changed(reading: Reading, nearby: Sequence[Definition], is_relaxed: bool) -> Iterator[Variant]:
    surroundings = reading.surroundings
    surroundings.relaxed, surroundings.held, surroundings.doubted = is_relaxed, {}, {}
    lowering = reading.new_lowering([*nearby, *reading.definitions])
    goal = reading.goal_in(lowering)
    adopted = {d: term for d, (term, _) in lowering.setting.used.items() if d in nearby}
    if nearby and not adopted:
        return
    conditions = [f"{subject_of(d)} == {text(term)}" for d, term in adopted.items()]
    comments = [f"let {d.subject.latex} = {written(d.body)}" for d in adopted]
    numbers = [name for name in surroundings.doubted if name not in surroundings.held]
    for word, names in (("number", numbers), ("constant", list(surroundings.held))):
        if is_relaxed and names:
            conditions.append(
                ", ".join(names) + (f" are {word}s" if names[1:] else f" is a {word}")
            )
            comments.append(f"{word} {', '.join(names)}")
    variant = _variant(reading, lowering, goal)
    yield replace(variant, conditions=tuple(conditions), comments=tuple(comments))


def _variant(reading: Reading, lowering: Lowering, goal: Goal) -> Variant:
    quantities = lowering.quantities
    names = {x for inner in goal.walk() for x in inner.show.names}
    own, hints = _gaps(quantities, goal.show), dict[Term, str]()
    for tokens, comment in reading.draft.hints:
        term = reading.beside(tokens, lowering) if len(hints) < _MOST_HINTS else None
        if term is not None and term.names and term.names <= names and not is_idle(term):
            if own.isdisjoint(_gaps(quantities, term)):  # the step itself is no condition
                hints.setdefault(term, comment)
    arrays = frozenset(x for x, q in quantities.known.items() if q.rank is Rank.ARRAY)
    signable = [x for x in quantities.known if x in names - arrays and x.label in lowering.notation]
    plain = (x for x in signable if quantities.known[x].kind == "name")
    return Variant(goal, hints, tuple(signable), tuple(plain), arrays, lowering.notation)


def _gaps(quantities: Quantities, formula: Term) -> set[Form]:
    relations = (
        t for part in flatten(Op.AND, formula) for t in subterms(part) if t.op in RELATIONS
    )
    with suppress(InputError):
        gaps = [quantities.form(t.args[0] - t.args[1]) for t in relations]
        return {quantities.primitive(gap)[1] for gap in gaps if gap}
    return set()
