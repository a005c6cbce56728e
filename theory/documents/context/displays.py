"""What a display says besides its relations: reasons, conditions, hedges, and a chain's upshot."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from theory.documents.context import formulas
from theory.documents.context.entries import Entry
from theory.documents.outline import Display
from theory.documents.prose.moods import Mood
from theory.documents.relations import Relation
from theory.documents.syntax import vocabulary as words
from theory.documents.syntax.brackets import signs_of, split, texts
from theory.documents.syntax.chains import Chain, Role, is_range
from theory.documents.syntax.syntax import letters_in
from theory.documents.syntax.tokens import Tokens, written

_USABLE_HEDGE = re.compile(
    r"|there .*|with .*probability|for some.*|instead|.* orthogonal.*", re.IGNORECASE
)
_DROPS = re.compile("drop|discard|omit|ignor|neglect|absorb", re.IGNORECASE)
_IS_UP_TO = re.compile(r"\b(is|are|equals?),? up to\b")
_A_CHOICE = re.compile(
    r"\bchoice of\b|\bby (the )?(choice|construction)|\bw(as|ere) chosen",
    re.IGNORECASE,
)
_A_FIRST_TERM = re.compile(r"\S+_\{?[01]\}?")
_RISING, _FALLING = ("<", r"\le"), (">", r"\ge")


def reasons_on(display: Display, row: int, sentence: int) -> Iterator[Entry]:
    for chain in display.layout.chains:
        formula = chain.tokens
        if chain.role is Role.REASON and row in chain.rows and formulas.is_exact(formula):
            subjects = formulas.subject_names(formula) if is_range(formula) else frozenset()
            yield Entry(formula, formula[0], Mood.REASON, sentence, subjects=subjects)


def conditions_beside(display: Display, chain: Chain, sentence: int) -> Iterator[Entry]:
    """All that may be one."""
    others = (c for c in display.layout.chains if c.role not in (Role.MAIN, Role.REASON))
    premises = (c for c in chain.may_rest_on if not _starts_the_rule(c, chain))
    for other in (c for c in (*others, *premises) if c.tokens):
        if other.signs or other.is_quantified:
            formula = other.tokens if formulas.is_exact(other.tokens) else ()
            is_general = other.is_quantified or is_range(other.tokens)
            is_valued = formulas.value_in(other.tokens) is not None
            yield Entry(
                formula,
                display.opening,
                Mood.GENERAL if is_general and not is_valued else Mood.CONDITION,
                sentence,
                subjects=formulas.subject_names(other.tokens),
                is_understood=bool(formula or not other.signs),
            )


def _starts_the_rule(start: Chain, rule: Chain) -> bool:
    """As x_0 = y_0 does beside x_{t+1} = …, which holds whatever the first terms are."""
    are_first = all(_A_FIRST_TERM.fullmatch(written(side)) for side in start.sides[:-1])
    is_a_rule = (value := formulas.value_in(rule.tokens)) and letters_in(value.head.below)
    is_recursive = any(token.text in words.SIGNS for token in rule.tokens) and len(rule.signs) == 1
    return are_first and {*signs_of(start.tokens)} == {"="} and bool(is_a_rule) and is_recursive


def is_plain(display: Display, relation: Relation) -> bool:
    is_doubted = relation.unknown or relation.chain.doubt or relation.chain.caveat
    return not (is_doubted or display.layout.is_system or display.layout.caveats)


def is_unhedged(display: Display) -> bool:
    return not display.qualifier and _USABLE_HEDGE.fullmatch(hedge_of(display)) is not None


def hedge_of(display: Display) -> str:
    """In "the log-likelihood is, up to a constant, ℓ := …" the words are not about the signs."""
    signs = [sign for chain in display.layout.chains[:1] for sign in signs_of(chain.tokens)]
    if _DROPS.match(display.hedge) and not words.ORDERS.isdisjoint(signs):
        return ""  # a term may be dropped from a bound
    is_of_a_name = _IS_UP_TO.search(display.lead) and signs[:1] == [":="]
    return "" if is_of_a_name and display.hedge == "up to" else display.hedge


def choice_in(display: Display) -> str:
    """Words that give as its reason how a name was picked."""
    found = _A_CHOICE.search(" ".join([display.lead, *texts(display.layout.reasons)]))
    return found[0] if found else ""


def _has_an_operator(side: Tokens) -> bool:
    return formulas.has_a_mean(side) or r"\int" in texts(side)


def end_to_end(links: Sequence[Entry]) -> Entry | None:
    """What a chain comes to, without the sides between."""
    signs = {sign for link in links for sign in signs_of(link.formula)} - {"="}
    if len(links) < 2 or not any(link.claims for link in links):
        return None
    way = next((own for own in (_RISING, _FALLING) if signs <= {*own}), None)
    if way is None:
        return None
    first, last = (split(x.formula, words.ALL_RELATIONS) for x in (links[0], links[-1]))
    strict, weak = way
    sign = links[0].origin.spelt(strict if strict in signs else weak if signs else "=")
    claims = tuple(i for link in links for i in link.claims)
    claimed = next(link for link in links if link.claims)
    whole = replace(claimed, formula=[*first[0], sign, *last[-1]], claims=claims)
    if (rule := links[0].definition) is None or not rule.parameters:
        return whole
    # Only its last side may show the arguments, or be a closed form.
    is_simpler = rule.is_unusable or (
        _has_an_operator(rule.body) and not _has_an_operator(last[-1])
    )
    supposed = (x for x in whole.under if x.definition is None and not x.is_a_range)
    is_simpler &= rule.is_unusable or all(x.about.isdisjoint(rule.parameters) for x in supposed)
    value = formulas.value_in(whole.formula) if is_simpler and not signs else None
    if value is not None and not value.is_unusable:
        return replace(whole, definition=value, subjects=links[0].subjects)
    return replace(whole, parameters=frozenset(rule.parameters))
