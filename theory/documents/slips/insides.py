"""The equation under an operator that is not sampled, such as a supremum or an integral."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from theory.documents.slips.chain import LEFT, sides_of
from theory.documents.slips.model import Edit
from theory.documents.syntax import vocabulary as words
from theory.documents.syntax.brackets import outermost, partners, texts
from theory.documents.syntax.drafts import Draft
from theory.documents.syntax.tokens import Tokens

_NOT_SAMPLED = frozenset({*words.EXTREMA, *words.EXPECTATIONS, r"\lim", r"\int", r"\langle"})
_OPERATORS = frozenset({*words.BINDERS, *words.EXPECTATIONS})
_LISTING = frozenset({",", ";", ":", r"\mid", *words.ALL_RELATIONS})

SideSpans = tuple[range, range]  # of a step's tokens, on its left side and on its right


@dataclass(frozen=True)
class Inside:
    draft: Draft
    places: Sequence[int]  # of its tokens, among the step's

    def in_the_step(self, edit: Edit) -> Edit:
        def moved(span: range) -> range:
            return range(self.places[span.start], self.places[span.stop - 1] + 1)

        if not edit.formula.is_the_step:
            return edit
        pieces = (own if isinstance(own, str) else moved(own) for own in edit.pieces if own)
        return Edit(moved(edit.span), tuple(pieces))


def inside_of(draft: Draft) -> Inside | None:
    """If the step is an equation with the same such operator on both sides."""
    if draft.sign.text != "=" or (sides := sides_of(draft)) is None or not all(sides):
        return None
    cut, show = len(sides[LEFT]), draft.show
    left, right = _unwrapped(show, (range(cut), range(cut + 1, len(show))))
    if _NOT_SAMPLED.isdisjoint(texts(show[: left.start])):
        return None
    places = [*left, cut, *right]
    inner = [show[i] for i in places]
    return Inside(replace(draft, show=inner, chain=inner), places)


def _at(show: Tokens, span: range) -> Tokens:
    return show[span.start : span.stop]


def _shared_start(left: Sequence[str], right: Sequence[str]) -> int:
    differing = (i for i, (a, b) in enumerate(zip(left, right, strict=False)) if a != b)
    return next(differing, min(len(left), len(right)))


def _unwrapped(show: Tokens, spans: SideSpans) -> SideSpans:
    """What is left inside the brackets and operators that both sides have round them."""
    left, right = (_at(show, span) for span in spans)
    before = _shared_start(texts(left), texts(right))
    after = _shared_start(texts(left)[::-1], texts(right)[::-1])
    margins = _in_brackets(left, right, before, after) or _after_an_operator(left, right, before)
    if margins is None:
        return spans
    one, other = (range(own.start + margins[0], own.stop - margins[1]) for own in spans)
    return _unwrapped(show, (one, other)) if one and other else spans


def _in_brackets(left: Tokens, right: Tokens, before: int, after: int) -> tuple[int, int] | None:
    others = partners(right)
    for start, stop in sorted(partners(left).items()):
        margin = len(left) - stop
        is_shared = start < before and margin <= after and others.get(start) == len(right) - margin
        is_a_script = start > 0 and left[start - 1].text in ("_", "^")
        if is_shared and not is_a_script:
            insides = (own[start + 1 : len(own) - margin] for own in (left, right))
            if all(own[i].text not in _LISTING for own in insides for i in outermost(own)):
                return start + 1, margin
    return None


def _after_an_operator(left: Tokens, right: Tokens, before: int) -> tuple[int, int] | None:
    """Such as sup_x, with the factors before it, or an integral sign with its differential."""
    for place in (i for i in outermost(left) if i < before):
        if left[place].text in words.SIGNS and place:
            return None
        if left[place].text in _OPERATORS and (end := _past_scripts(left, place + 1)) <= before:
            if left[place].text != r"\int":
                return end, 0
            ends = texts(left[-2:])
            return (end, 2) if ends == texts(right[-2:]) and ends[0].endswith(("d", "d}")) else None
    return None


def _past_scripts(tokens: Tokens, place: int) -> int:
    while texts(tokens[place : place + 1]) in (["_"], ["^"]):
        place = partners(tokens).get(place + 1, place + 1) + 1
    return place
