"""A reading under further conditions: names taken as constant numbers, or definitions nearby."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from numerics.terms.errors import InputError
from numerics.terms.tree import RELATIONS, Op, Term, flatten, free_names, subterms
from theory.documents.opaque.forms import Form
from theory.documents.opaque.functionals import Functional
from theory.documents.opaque.goals import Goal
from theory.documents.opaque.quantities import Quantities, Rank, text
from theory.documents.syntax.definitions import Definition, is_usable
from theory.documents.syntax.drafts import Hint
from theory.documents.syntax.lowering import Lowering
from theory.documents.syntax.natures import Nature
from theory.documents.syntax.readings import Reading, is_idle, subject_of
from theory.documents.syntax.syntax import letters_in
from theory.documents.syntax.tokens import written

_MOST_HINTS, _MOST_ALONE = 8, 2


@dataclass(frozen=True)
class Variant:
    goal: Goal
    hints: dict[Term, str]  # relations nearby, with the comment that adopts each
    signable: tuple[Term, ...]  # the names that may be given a sign
    plain: tuple[Term, ...]  # those of them that are not opaque
    orders: tuple[Term, ...]  # that make its integrals run forwards
    arrays: frozenset[Term]
    notation: dict[str, str]
    conditions: tuple[str, ...] = ()
    comments: tuple[str, ...] = ()


def variants_of(reading: Reading) -> Iterator[Variant]:
    """The reading as it stands comes first, and then those that assume least."""
    yield (main := _variant(reading, reading.lowering, reading.goal))
    surroundings, displays = reading.surroundings, reading.draft.displays
    has_arrays = any(not main.arrays.isdisjoint(inner.show.names) for inner in main.goal.walk())
    may_relax = bool(
        surroundings.held or surroundings.counted or (has_arrays and surroundings.doubted)
    )
    nearby = [d for d in reading.draft.nearby if is_usable(d, reading.conventions)]
    nearby = [d for d in nearby if not _may_be_complex(d, reading)]
    plans: list[tuple[Sequence[Definition], Sequence[Hint], bool]] = [((), (), True)] * may_relax
    plans += [([d], (), False) for d in nearby[::-1][:_MOST_ALONE]]
    plans += [((), [display], False) for display in displays]
    plans += [(nearby, (), False)] * (len(nearby) > 1) + [(nearby, (), True)] * bool(
        may_relax and nearby
    )
    plans += [(nearby, [display], False) for display in displays[:2] if nearby]
    plans += [((), displays[:2], False)] * (len(displays) > 1)
    for plan in plans:
        with suppress(InputError):
            yield from _changed(reading, *plan)


def _may_be_complex(definition: Definition, reading: Reading) -> bool:
    """Adopting z = x + iy would make a real number of z."""
    is_said = reading.surroundings.nature(definition.subject.family) is Nature.VECTOR
    return is_said and "i" in letters_in(definition.body) and not definition.head.below


def _changed(
    reading: Reading, nearby: Sequence[Definition], displays: Sequence[Hint], is_relaxed: bool
) -> Iterator[Variant]:
    surroundings = reading.surroundings
    surroundings.relaxed, surroundings.held, surroundings.doubted = is_relaxed, {}, {}
    surroundings.heed([*(tokens for tokens, _ in displays), *(d.body for d in nearby)])
    lowering = reading.new_lowering([*nearby, *reading.definitions])
    supposed = [t for tokens, _ in displays if (t := reading.beside(tokens, lowering)) is not None]
    links = [link for term in supposed for link in flatten(Op.AND, term)]
    goal = reading.goal_in(lowering, links)
    adopted = {d: term for d, (term, _) in lowering.setting.used.items() if d in nearby}
    if (nearby and not adopted) or len(supposed) < len(displays) or goal.show in links:
        return
    if not all(link in goal.given for link in links):
        return
    conditions = [f"{subject_of(d)} == {text(term)}" for d, term in adopted.items()]
    comments = [f"let {d.subject.latex} = {written(d.body)}" for d in adopted]
    conditions += map(text, supposed)
    comments += [comment for _, comment in displays]
    numbers = [name for name in surroundings.doubted if name not in surroundings.held]
    for word, names in (("number", numbers), ("constant", list(surroundings.held))):
        if is_relaxed and names:
            conditions.append(
                ", ".join(names) + (f" are {word}s" if names[1:] else f" is a {word}")
            )
            comments.append(f"{word} {', '.join(names)}")
    for name in surroundings.counted if is_relaxed else ():
        conditions.append(f"{name} is an integer")
        comments.append(rf"given {name} \in \mathbb{{Z}}")
    variant = _variant(reading, lowering, goal)
    yield replace(variant, conditions=tuple(conditions), comments=tuple(comments))


def _variant(reading: Reading, lowering: Lowering, goal: Goal) -> Variant:
    quantities = lowering.quantities
    names = {x for inner in goal.walk() for t in (inner.show, *inner.given) for x in t.names}
    own, hints = _gaps(quantities, goal.show), dict[Term, str]()
    for tokens, comment in reading.draft.hints:
        term = reading.beside(tokens, lowering) if len(hints) < _MOST_HINTS else None
        if term is not None and term.names and term.names <= names and not is_idle(term):
            if own.isdisjoint(_gaps(quantities, term)):  # the step itself is no condition
                hints.setdefault(term, comment)
    arrays = frozenset(x for x, q in quantities.known.items() if q.rank is Rank.ARRAY)
    signable = [x for x in quantities.known if x in names - arrays and x.label in lowering.notation]
    plain = (x for x in signable if quantities.known[x].kind == "name")
    heads = (quantities.known[x].head for x in quantities.known if x in names)
    orders = [
        head.forwards for head in heads if isinstance(head, Functional) and head.forwards.names
    ]
    ends = (x for x in free_names(*orders) if x not in signable and x.label in lowering.notation)
    return Variant(
        goal,
        hints,
        (*signable, *ends),
        tuple(plain),
        tuple(dict.fromkeys(orders)),
        arrays,
        lowering.notation,
    )


def _gaps(quantities: Quantities, formula: Term) -> set[Form]:
    relations = (
        t for part in flatten(Op.AND, formula) for t in subterms(part) if t.op in RELATIONS
    )
    with suppress(InputError):
        gaps = [quantities.form(t.args[0] - t.args[1]) for t in relations]
        return {quantities.primitive(gap)[1] for gap in gaps if gap}
    return set()
