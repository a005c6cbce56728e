"""Cutting a list of hypotheses, and a quantified one into its variables and its body."""

import re
from typing import NamedTuple

from theory.documents.elaboration.phrases import verb_in, words_of
from theory.documents.syntax import vocabulary as words
from theory.documents.syntax.brackets import outer_texts, outermost, split, texts
from theory.documents.syntax.relations import hypotheses_in
from theory.documents.syntax.tokens import Kind, Token, Tokens, written

_FOR_ALL = re.compile(r"for (all|any|every|each)")
_SURELY = re.compile(r"\(?(a\. ?s\.?|almost surely)\)?")


class Quantified(NamedTuple):
    sign: Token
    head: Tokens
    body: Tokens


def is_quantifier(token: Token) -> bool:
    return token.text in (r"\forall", r"\exists") or bool(_FOR_ALL.fullmatch(words_of(token)))


def is_related(tokens: Tokens) -> bool:
    return len(split(tokens, words.ALL_RELATIONS)) > 1


def trimmed(tokens: Tokens) -> Tokens:
    """Without the punctuation at its ends, or an "almost surely", which every statement is."""
    while tokens and (_is_pause(tokens[-1]) or _SURELY.fullmatch(words_of(tokens[-1]))):
        tokens = tokens[:-1]
    while tokens and _is_pause(tokens[0]) and tokens[0].text != ".":
        tokens = tokens[1:]
    return tokens


def _is_pause(token: Token) -> bool:
    return token.kind is Kind.GAP or token.text in (",", ";", ".")


def quantified(tokens: Tokens) -> Quantified | None:
    """The quantifier may stand before its body or after it."""
    outer = list(outermost(tokens))
    place = next((i for i in outer if is_quantifier(tokens[i])), None)
    if place is None:
        return None
    if place:
        rest = [t.spelt(",") if is_quantifier(t) else t for t in tokens[place + 1 :]]
        is_last = ":" not in outer_texts(rest) and tokens[place].text != r"\exists"
        return (
            Quantified(tokens[place], trimmed(rest), trimmed(tokens[:place])) if is_last else None
        )
    inner = [i for i in outer[1:] if is_quantifier(tokens[i])][:1]
    cuts = sorted([*(i for i in outer if tokens[i].text == ":"), *inner])
    cuts = cuts or [i for i in outer if tokens[i].kind is Kind.GAP]
    cuts = cuts or [i for i in outer if tokens[i].text == "," and _ends_a_head(tokens, i)]
    if not cuts:
        return None
    body = tokens[cuts[0] + (cuts[0] not in inner) :]
    return Quantified(tokens[0], trimmed(tokens[1 : cuts[0]]), trimmed(body))


def _ends_a_head(tokens: Tokens, comma: int) -> bool:
    """Only if one relation is all that follows: with more, where the body starts is not known."""
    return len(split(tokens[comma + 1 :], ",")) == 1 and is_related(tokens[comma + 1 :])


def clauses(tokens: Tokens) -> list[Tokens]:
    """As `hypotheses_in`, with the hypotheses that have words, colons or quantifiers kept whole."""
    if not _is_special(tokens):
        return hypotheses_in(tokens)
    cuts = [i for i in outermost(tokens) if tokens[i].text in (",", ";")]
    found, start = list[Tokens](), 0
    for cut, after in zip(cuts, [*cuts[1:], None], strict=False):
        if _is_whole(tokens[start:cut]) and _starts_anew(
            tokens[start:cut], tokens[cut + 1 : after]
        ):
            found.append(tokens[start:cut])
            start = cut + 1
    parts = filter(None, map(trimmed, [*found, tokens[start:]]))
    return [own for part in parts for own in ([part] if _is_special(part) else hypotheses_in(part))]


def needs_types(hypothesis: Tokens) -> bool:
    """Whether it has a form that says nothing in the language of numbers."""
    is_optimal = not {r"\argmin", r"\argmax"}.isdisjoint(outer_texts(hypothesis))
    signs = words.OTHER_RELATIONS.intersection(outer_texts(hypothesis))
    is_listed = r"\dots" in outer_texts(
        split(hypothesis, words.ALL_RELATIONS)[0]
    ) and "," in outer_texts(hypothesis)
    is_a_cone = r"\in" in signs and r"\mathbb{S}" in outer_texts(hypothesis)
    is_membership = signs == {r"\in"} and not (is_a_cone or is_optimal or _is_a_cube(hypothesis))
    return _is_special(hypothesis) or is_listed or bool(signs and not is_membership)


def states_a_type(hypothesis: Tokens) -> bool:
    return needs_types(hypothesis) or r"\mathbb{R}^" in written(hypothesis)


def _is_a_cube(hypothesis: Tokens) -> bool:
    return outer_texts(hypothesis)[-2:] in ([opening, "^"] for opening in words.ROUND)


def _is_special(tokens: Tokens) -> bool:
    is_bound = any(is_quantifier(tokens[i]) for i in outermost(tokens))
    return is_bound or ":" in outer_texts(tokens) or verb_in(tokens) is not None


def _is_whole(tokens: Tokens) -> bool:
    """What follows a quantified hypothesis is part of it as long as it shares a letter."""
    tokens = trimmed(tokens)
    if any(is_quantifier(tokens[i]) for i in outermost(tokens)):
        return is_quantifier(tokens[0]) and ":" in outer_texts(tokens)
    return (is_related(tokens) or verb_in(tokens) is not None) and r"\dots" not in outer_texts(
        tokens
    )


def _starts_anew(before: Tokens, following: Tokens) -> bool:
    following = trimmed(following)
    if not following or r"\dots" in texts(following[:1]):
        return False
    if is_quantifier(following[0]):
        return ":" in outer_texts(following) or not _letters(following).intersection(texts(before))
    if (own := quantified(trimmed(before))) is not None:
        variables = _letters(split(own.head, [r"\in", "="])[0])
        return variables.isdisjoint(texts(following))
    has_words = any(token.kind is Kind.TEXT for token in following)
    return not (verb_in(before) is not None and has_words and verb_in(following) is None)


def _letters(tokens: Tokens) -> set[str]:
    return {token.text for token in tokens if token.kind is Kind.LETTER}
