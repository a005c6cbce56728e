"""A prime as a transpose, as statisticians write it."""

import re
from collections.abc import Iterator
from itertools import pairwise

from theory.documents.syntax import vocabulary as words
from theory.documents.syntax.brackets import partners, texts
from theory.documents.syntax.syntax import is_capital
from theory.documents.syntax.tokens import Kind, Token, Tokens, written

_FUNCTIONS = frozenset({*"fghFG", r"\phi", r"\varphi", r"\psi", r"\ell", r"\sigma"})
_BARS = frozenset({"|", r"\|", r"\lVert", r"\rVert", r"\lvert", r"\rvert"})
_BEFORE_A_NAME = frozenset({"", ",", "(", "{", "|", r"\mid"})
_AFTER_A_NAME = frozenset({"", ",", ")", "}", "|", r"\mid", r"\in", r"\sim", r"\ne"})
_BESIDE_A_TERM = frozenset({"", ",", r"\mid", *_BARS, *words.SIGNS, *words.ALL_RELATIONS})
_BEFORE_A_TERM = _BESIDE_A_TERM | {"(", "[", r"\langle"}
_AFTER_A_TERM = _BESIDE_A_TERM | {")", "]", r"\rangle"}
_GRAM = re.compile(r"(?<![\\A-Za-z])((?:\\mathbf\{)?(?![EFG])[A-Z]\}?)(?:'\1(?![('])|\1'(?!\())")
_A_FORM = re.compile(
    r"(?<![\\A-Za-z_^])([b-z]|\\[a-z]+|\\mathbf\{[a-z]\})(?<![fgh])'"
    r"([A-EH-Z]|\\(Sigma|Omega)|\\mathbf\{[A-Z]\})(\^\{-1\})? ?\1(?![('a-z])"
)


def bare_primes(formula: Tokens) -> Iterator[tuple[str, Token]]:
    """Those after a small plain letter that no matrix follows, as in u'u. Each with its family."""
    own, closing = [*texts(formula), "", "", ""], partners(formula)
    for i in (i for i, token in enumerate(formula) if token.kind is Kind.LETTER):
        if is_capital(own[i]) or "{" in own[i] or (i and own[i - 1] in ("_", "^")):
            continue
        prime = closing.get(i + 2, i + 2) + 1 if own[i + 1] == "_" else i + 1
        if own[prime] == "'" and not is_capital(own[prime + 1 + (own[prime + 1] == "(")] or " "):
            yield own[i] + "_" * (prime > i + 1), formula[prime]


def shows_a_transpose(formula: Tokens) -> bool:
    """Nobody writes X'X, XX' or x'Ax of a derivative, or of two different things."""
    text = written(formula)
    is_a_form = _A_FORM.search(text) is not None and "''" not in text  # as y'' + y'Py has
    return is_a_form or _GRAM.search(text) is not None


def listed_with_its_prime(formula: Tokens) -> list[str]:
    """In `x, x' > 0` the prime makes another name."""
    own = texts(formula)
    primes = (i for i, text in enumerate(own) if text == "'" and i >= 3)
    alone = (i for i in primes if {*own[i + 1 : i + 2]} <= {",", *words.ALL_RELATIONS})
    return [own[i - 1] for i in alone if own[i - 3 : i - 1] == [own[i - 1], ","]]


def named_with_a_prime(formula: Tokens) -> list[str]:
    """The s of a lone s', of s' ∈ S, of (s, a, s') and of a sum over s'."""
    own = ["", *texts(formula), ""]
    return [
        own[i - 1]
        for i, text in enumerate(own)
        if text == "'" and formula[i - 2].kind is Kind.LETTER and i > 1
        if own[i - 2] in _BEFORE_A_NAME and own[i + 1] in _AFTER_A_NAME
    ]


def idle_primes(formula: Tokens) -> Iterator[tuple[str, Token]]:
    """Those on a small letter that is no factor, as in ‖s'‖ and s' - s. Each with its letter.

    A transpose would do nothing there, unless whole rows are compared, as in (Ax)' = y'.
    """
    own, closing = ["", *texts(formula), "", ""], partners(formula)
    has_rows = any(
        text == "'" and (last == ")" or is_capital(last)) for last, text in pairwise(own)
    )
    for i in (i for i, token in enumerate(formula, 1) if token.kind is Kind.LETTER):
        prime = closing.get(i + 1, i + 1) + 2 if own[i + 1] == "_" else i + 1
        if own[prime : prime + 1] == ["'"] and not is_capital(own[i]):
            before, after = own[i - 1], own[prime + 1]
            is_measured = before in _BARS and after in _BARS
            is_a_term = before in _BEFORE_A_TERM and after in _AFTER_A_TERM
            if is_measured or (is_a_term and not has_rows):
                yield own[i], formula[prime - 1]


def with_transposes(tokens: Tokens) -> Tokens:
    """Each prime is written as a transpose, unless it may be a derivative."""
    closing, result = partners(tokens), list[Token]()
    for i, token in enumerate(tokens):
        before, after = (tokens[k].text if 0 <= k < len(tokens) else "" for k in (i - 1, i + 1))
        is_single = token.text == "'" and not {before, after} & {"'", "^"}
        inside = tokens[i + 2 : closing.get(i + 1, 0)] if after == "(" else ()
        has_an_array = any(t.kind is Kind.LETTER and is_capital(t.text) for t in inside)
        is_applied = after == "(" and before != ")" and not has_an_array
        if is_single and not is_applied and before not in _FUNCTIONS:
            result += token.spelt("^"), token.spelt(r"\top")
        else:
            result.append(token)
    return result
