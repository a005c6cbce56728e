"""An operator that does not bind the letter that it was meant to, as in Σᵢ xₖ.

That shows in how a formula is written, so it needs no context, and a definition can have it too.
"""

import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import pairwise
from typing import NamedTuple

from theory.documents.slips.model import Edit, Piece
from theory.documents.slips.operators import AVERAGED, HEADS, INDICES, Bindings, Operator
from theory.documents.syntax import vocabulary as words
from theory.documents.syntax.brackets import split, texts
from theory.documents.syntax.chains import SIGNS
from theory.documents.syntax.tokens import Kind, Tokens, Unreadable, written

_COUNTS = frozenset("mn")
_COUNTERS = INDICES | _COUNTS | frozenset("rst")
_LIMITS = (r"\lim", r"\limsup", r"\liminf")
_ESTIMATED = (r"\hat{", r"\tilde{", *AVERAGED)  # they depend on a sample's size in silence
_ALIKE = re.compile(
    r"\b(not? (\w+ )?depend(s|ence)? on|independent of) (§|the index)|"
    r"\b(each|every|all|last|largest|smallest|constant|equal)( \S+){0,3} "
    r"(terms?|factors?)\b(?! of)|"
    r"\b(terms?|factors?|§) (\w+ ){0,3}(is|are) (all )?(constant|equal(?! to)|the same)|"
    r"\b(summands?|coincide|identical(?!ly)|alike|all (the same|equal|agree)|"
    r"constant in §|copies of)(?!\w)",
    re.IGNORECASE,
)
_MOST_QUOTED = 40  # tokens


class Misbinding(NamedTuple):
    evidence: str
    side: Tokens
    edit: Edit | None = None  # of that side


def misbinding(
    sides: Sequence[Tokens],
    beside: Sequence[Tokens],
    inline: Sequence[Tokens],
    lead: str,
    *,
    is_a_bound: bool,
) -> Misbinding | None:
    """In one of these sides. Beside them are their chain and its conditions, after inline ones."""
    # "Fix an epoch s" and "let m = 2n" give a letter a meaning of its own.
    named = [own[:1] for own in inline if _introduces_a_letter(own)]
    for tokens in (own for own in sides if not HEADS.isdisjoint(texts(own))):
        with suppress(Unreadable):
            side = Bindings(tokens)
            found = next(filter(None, (_in_its_own_limits(side, x) for x in side.operators)), None)
            if found is None and side.idle and not _ALIKE.search(lead):
                found = _in_an_idle_operator(side, [*beside, *named], inline, is_a_bound)
            if found is not None:
                return found
    return None


def _introduces_a_letter(formula: Tokens) -> bool:
    marks = texts(formula)
    return len(marks) == 1 or (marks[1:2] in (["="], [":="]) and {",", r"\dots"}.isdisjoint(marks))


def _in_an_idle_operator(
    side: Bindings, beside: Sequence[Tokens], inline: Sequence[Tokens], is_a_bound: bool
) -> Misbinding | None:
    # One mean stands for all those of variables that have the same law.
    doubtful = [
        own
        for own in side.idle
        if not all(side.is_averaged(i, own) for i in side.free_indices(own))
        if not (is_a_bound and _is_at_its_end(side, own))
    ]
    if not doubtful:
        return None
    chain = [Bindings(own) for formula in beside for own in split(formula, SIGNS)]
    doubtful = [own for own in doubtful if not _is_constant_on_purpose(side, own, chain, inline)]
    return next(filter(None, (_for_another_letter(side, own, chain) for own in doubtful)), None)


def _is_at_its_end(side: Bindings, operator: Operator) -> bool:
    """As Σᵢ₌₁ⁿ aₙ is, which bounds a sum of terms that rise or fall."""
    if operator.head not in (r"\sum", r"\prod"):
        return False
    letters = {side.tokens[i].text for i in side.free_indices(operator)}
    scripts = written(side.part(operator.scripts))
    return any(re.search(rf"(=|\^\{{?|\\le ?){re.escape(x)}(\}}|$)", scripts) for x in letters)


def _is_constant_on_purpose(
    side: Bindings, operator: Operator, chain: Sequence[Bindings], inline: Sequence[Tokens]
) -> bool:
    """The text has just brought in that term and none of its kin, or the chain has it n times."""
    terms = {written(side.term_with(i)) for i in side.free_indices(operator)}
    stems = {own.partition("_")[0] for own in terms}
    spoken = (own for own in inline if not stems.isdisjoint(texts(own)))
    subjects = {written(split(own, ("=", ":="))[0]) for own in spoken}
    known = subjects if subjects <= terms else set()
    limits = {x.text for x in side.part(operator.scripts) if x.kind is Kind.LETTER}
    counted = (own.outer_terms for own in chain if not limits.isdisjoint(own.outer_terms))
    return all("_" in own for own in terms) and terms <= known.union(*counted)


def _in_its_own_limits(side: Bindings, operator: Operator) -> Misbinding | None:
    if operator.index is None or not operator.counts or operator.head not in (r"\sum", r"\prod"):
        return None
    tokens, index = side.tokens, side.tokens[operator.index].text
    # It must be all of a limit, but for a shift: the c of N_c and the t of Δt are only labels.
    own = rf"{re.escape(index)} ?([-+]\d+)?"
    limit = rf"={own}\}}(\^.*)?$|\}}\^\{{?{own}\}}?$|^\^\{{?{own}\}}?_"
    scripts = written(side.part(operator.scripts))
    if not (scripts.count("=") == 1 == len(operator.letters) and re.search(limit, scripts)):
        return None
    return Misbinding(f"an index stands in its own limits, at {_headed(side, operator)}", tokens)


def _for_another_letter(
    side: Bindings, operator: Operator, chain: Sequence[Bindings]
) -> Misbinding | None:
    """It has exactly one letter that may have been meant for the index."""
    if (place := operator.index) is None:
        return None
    tokens, index, found = side.tokens, side.tokens[place].text, side.free_indices(operator)
    limits = {tokens[i].text for i in operator.scripts} if _has_ends(side, operator) else set()
    may_be_a_bound = any(_uses_its_index(own, operator) for own in chain)
    letters = [
        letter
        for letter in dict.fromkeys(tokens[i].text for i in found)
        if not may_be_a_bound or letter in INDICES - limits
        if letter in limits or _is_a_stray(letter, side, operator, chain)
    ]
    if len(letters) != 1:
        return None
    if letters[0] in limits:
        edit = _respelt([i for i in found if tokens[i].text == letters[0]], index)
    else:
        edit = _respelt([place], letters[0])
    new = edit.applied_to(tokens)
    head, body = (
        new[operator.place : operator.body.start],
        new[operator.body.start : operator.body.stop],
    )
    meant = f"{written(head)} {_quoted(body)}"
    outcome = "the operator uses its index. As written nothing under it does"
    return Misbinding(f"did you mean {meant} here? With that, {outcome}", tokens, edit)


def _has_ends(side: Bindings, operator: Operator) -> bool:
    """As t is one in s ≤ t. The n of i ∈ Sₙ is none."""
    return operator.counts or not words.ORDERS.isdisjoint(texts(side.part(operator.scripts)))


def _uses_its_index(side: Bindings, operator: Operator) -> bool:
    """Whether one that is like it does. Then its own terms may be a bound on those."""
    alike = (x for x in side.operators if (x.head, x.letters) == (operator.head, operator.letters))
    return any(own not in side.idle for own in alike)


def _is_a_stray(letter: str, side: Bindings, operator: Operator, chain: Sequence[Bindings]) -> bool:
    """It is of the index's kind, and the chain has it nowhere else."""
    if letter in texts(side.part(operator.scripts)):
        return False
    places = (i for i in side.free_indices(operator) if side.tokens[i].text == letter)
    if letter not in INDICES and all(side.tokens[i - 1].text == "(" for i in places):
        return False  # as in ∏ᵢ F(t)
    is_unexplained = not any(letter in own.free_letters for own in chain)
    return is_unexplained and _may_stand_for_the_index(letter, side, operator)


def _may_stand_for_the_index(letter: str, side: Bindings, operator: Operator) -> bool:
    """Over a set, or under a limit, a quantity may depend on the variable in silence."""
    both = {letter, *operator.letters}
    if len({own.lower() for own in both}) == 1:
        return operator.counts
    if operator.head in _LIMITS:
        body = texts(side.part(operator.body))
        is_of_a_sample = any(x in words.MEANS or x.startswith(_ESTIMATED) for x in body)
        scripts = texts(side.part(operator.scripts))
        grows = r"\infty" in scripts or r"\to" not in scripts
        return (
            grows and both <= INDICES | _COUNTS and not is_of_a_sample and not {"P", "E"} & {*body}
        )
    return letter in _COUNTERS if operator.counts else both <= INDICES


def _respelt(places: Sequence[int], letter: str) -> Edit:
    pieces: list[Piece] = [letter]
    for last, place in pairwise(places):
        pieces += (*filter(None, [range(last + 1, place)]), letter)
    return Edit(range(places[0], places[-1] + 1), tuple(pieces))


def _headed(side: Bindings, operator: Operator) -> str:
    return written(side.part(range(operator.place, operator.body.start)))


def _quoted(tokens: Tokens) -> str:
    """Without a last bar, if that was opened before them."""
    marks = texts(tokens)
    tokens = tokens[:-1] if marks[-1] in ("|", r"\|") and marks.count(marks[-1]) % 2 else tokens
    return written(tokens[:_MOST_QUOTED]) + " …" * (len(tokens) > _MOST_QUOTED)
