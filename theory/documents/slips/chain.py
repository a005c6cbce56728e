"""A step among its neighbours, and the drafts that an edit makes of them."""

from dataclasses import replace

from theory.documents.slips.model import Edit
from theory.documents.syntax import vocabulary as words
from theory.documents.syntax.brackets import places_of, split
from theory.documents.syntax.drafts import Draft
from theory.documents.syntax.syntax import letters_in
from theory.documents.syntax.tokens import Tokens, written

LEFT, RIGHT = 0, 1
_MOST_NEW_LETTERS = 2


def sides_of(draft: Draft) -> tuple[Tokens, Tokens] | None:
    places = places_of(draft.show, words.ALL_RELATIONS)
    return (draft.show[: places[0]], draft.show[places[0] + 1 :]) if len(places) == 1 else None


def side_at(draft: Draft, span: range) -> int | None:
    if (sides := sides_of(draft)) is None:
        return None
    cut = len(sides[LEFT])
    return LEFT if span.stop <= cut else RIGHT if span.start > cut else None


def side_of(draft: Draft, edit: Edit) -> int | None:
    return side_at(draft, edit.span) if edit.formula.is_the_step else None


def edited(draft: Draft, edit: Edit) -> Draft:
    tokens = edit.applied_to(edit.formula.tokens(draft))
    if edit.formula.is_the_step:
        return replace(draft, show=tokens)
    old = edit.formula.definition_in(draft)
    new = replace(old, body=tokens)
    definitions = tuple(new if own is old else own for own in draft.scope.definitions)
    formula = [*old.subject.tokens, old.sign, *tokens]
    facts = [
        replace(x, formula=formula, definition=new) if x.definition is old else x
        for x in draft.facts
    ]
    return replace(draft, scope=replace(draft.scope, definitions=definitions), facts=facts)


def without_its_chain(draft: Draft) -> Draft:
    """A row that is false would leave only degenerate instances for the others."""
    own = set(draft.chain)
    facts = [x for x in draft.facts if not x.is_a_claim or own.isdisjoint(x.formula)]
    return replace(draft, facts=facts)


def signs_beside(draft: Draft) -> list[str]:
    """The other signs of its chain."""
    signs = (draft.chain[i] for i in places_of(draft.chain, words.ALL_RELATIONS))
    return [sign.text for sign in signs if sign != draft.sign]


def is_recursive(draft: Draft) -> bool:
    """Whether a later step of a chain holds its start, for which the author may put a value."""
    start, *_ = split(draft.chain, words.ALL_RELATIONS)
    return draft.show[0] not in start and written(start) in written(draft.show)


def likeness(draft: Draft, side: int) -> int:
    """How many short runs of tokens this side shares with the others of its chain."""
    if (sides := sides_of(draft)) is None:
        return 0
    beside = (sides_of(other) if (other := neighbour(draft, s)) else None for s in (LEFT, RIGHT))
    others = [sides[1 - side], *(own[s] for s, own in enumerate(beside) if own)]
    return sum(len(_runs(sides[side]) & _runs(other)) for other in others)


def _runs(tokens: Tokens) -> set[tuple[str, ...]]:
    marks = [token.text for token in tokens if token.text not in "{}"]
    return set(zip(marks, marks[1:], marks[2:], strict=False))


def neighbour(draft: Draft, side: int) -> Draft | None:
    """The step of the chain that shares this side, as that stands in the draft."""
    chain, sides = draft.chain, sides_of(draft)
    places = places_of(chain, {*words.ALL_RELATIONS, *words.INFERENCES})
    own = [i for i, place in enumerate(places) if chain[place] == draft.sign]
    if sides is None or len(own) != 1 or any(chain[i].text in words.INFERENCES for i in places):
        return None
    if not 0 <= (next_ := own[0] + (1 if side == RIGHT else -1)) < len(places):
        return None
    ends, place = [-1, *places, len(chain)], places[next_]
    if chain[place].text not in words.RELATIONS:
        return None
    if side == RIGHT:
        show = [*sides[RIGHT], *chain[place : ends[next_ + 2]]]
    else:
        show = [*chain[ends[next_] + 1 : place + 1], *sides[LEFT]]
    return replace(draft, show=show, sign=chain[place])


def bridged(draft: Draft, side: int) -> Draft | None:
    """The equation that leaves this side out of two in a row, if its sides look alike."""
    other = neighbour(draft, side)
    if other is None or (draft.sign.text, other.sign.text) != ("=", "="):
        return None
    own, beyond = sides_of(draft), sides_of(other)
    if own is None or beyond is None:
        return None
    first, last = (own, beyond) if side == RIGHT else (beyond, own)
    start, end = letters_in(first[LEFT]), letters_in(last[RIGHT])
    if len(end) > 1 and len(start ^ end) > _MOST_NEW_LETTERS:  # all may cancel, and leave 1 or I
        return None
    return replace(draft, show=[*first[LEFT], draft.sign, *last[RIGHT]])
