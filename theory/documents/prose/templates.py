"""The formulas that words stand for, made of the author's own tokens."""

import re
from collections.abc import Iterator
from functools import lru_cache

from theory.documents.syntax import vocabulary as words
from theory.documents.syntax.brackets import split, texts
from theory.documents.syntax.cleaning import cleaned
from theory.documents.syntax.dependence import lone_name, subscript_at
from theory.documents.syntax.tokens import Kind, Source, Token, Tokens, tokenize, written

# No words follow that could qualify a description, as "truncated to [0, 1]" would.
UNQUALIFIED = (
    r"(?= ?$|, ?$|[.;:)]|,? ¶|, §|,? and (§|¶|\w+ §|(let|write|we|that|so|suppose|assume)\b)|"
    r", (so|then|we|let|where|which|both|hence|respectively)\b)"
)
A_SAMPLE = re.compile(r"(?P<x>\\?\w+)_\{?1\}?,((?P=x)_\{?2\}?,)?\\dots,(?P=x)_\{?[a-hj-zA-Z]\}?")
_SIGNS = words.ALL_RELATIONS | {":"}
_NUMBERED = re.compile(r"#(\d)")


def subjects_of(formula: Tokens) -> list[Tokens]:
    """The names that a formula such as `a, b`, `x \\in S` or `f : A \\to B` is about."""
    side = split(formula, _SIGNS)[0]
    parts = split(side, ",")
    are_names = all(texts(part) == [r"\dots"] or lone_name(part) for part in parts)
    return parts if are_names and side else []


def said_of_each(meaning: str, subjects: Tokens, *values: Tokens) -> Iterator[Tokens]:
    """A list may stand on the left of a sign, but not inside a formula."""
    listed = split(subjects, ",")
    if meaning.count("@") == 1 and meaning.startswith("@"):
        yield filled(meaning, subjects[0], subjects, *values)
    elif [r"\dots"] not in map(texts, listed):
        yield from (filled(meaning, subjects[0], own, *values) for own in listed)
    elif A_SAMPLE.fullmatch(written(subjects).replace(" ", "")) and all(
        {*"ij"}.isdisjoint(texts(own)) for own in values
    ):
        term, last = filled("@_i", subjects[0], subjects[:1]), subscript_at(listed[-1], 0)
        each = filled(meaning, subjects[0], term, *values)
        yield filled(r"\forall 1 \le i \le #: @", subjects[0], each, last)


def with_a_property(subject: Tokens, phrase: str, *parameters: Tokens) -> Tokens:
    """As a `given` would say it. Each # of the phrase stands for a parameter."""
    pieces = [_words(subject[0], part) for part in f"is {phrase}".split("#")]
    ends = [*parameters, []]
    return [*subject, *(t for a, b in zip(pieces, ends, strict=True) for t in (*a, *b))]


def _words(anchor: Token, text: str) -> Tokens:
    inner = (anchor.spelt(text, Kind.LETTERS),)
    token = anchor.spelt(rf"\text{{ {text.strip()} }}", Kind.TEXT)._replace(inner=inner)
    return [token] if text.strip() else []


def filled(template: str, anchor: Token, subject: Tokens, *values: Tokens) -> Tokens:
    """A formula of ours, with the author's tokens for @ and each #. #2 is the second value."""
    places = _NUMBERED.findall(template)
    own, left = list[Token](), [values[int(n) - 1] for n in places] if places else list(values)
    for token in _template(_NUMBERED.sub("#", template)):
        if token.text in "@?":
            own += subject if token.text == "@" else left.pop(0)
        else:
            own.append(anchor.spelt(token.text, token.kind))
    return own


@lru_cache(maxsize=1 << 8)
def _template(text: str) -> Tokens:
    return cleaned(list(tokenize(Source("", text.replace("#", "?")))))
