"""Where a text uses e or π as a name of its own."""

from __future__ import annotations

import re

from theory.documents.prose.sentences import Sentence
from theory.documents.syntax import vocabulary as words
from theory.documents.syntax.brackets import split
from theory.documents.syntax.dependence import (
    bound_in,
)
from theory.documents.syntax.tokens import Tokens, written

_PLAIN_CONSTANT = re.compile(
    r"euler|\bbase\b|natural log|irrational|transcendental|circle|period|2\.7|3\.14"
)
_AT_A_ROUND = re.compile(r"e\^\{?([kmn]|0)\}?($|:?=)")
_AN_ERROR = re.compile(r"\b(error|residual)s?\b")


def is_an_error_at_a_round(formula: Tokens, sentence: Sentence) -> bool:
    """Then the e of e⁰ is a name."""
    return bool(_AT_A_ROUND.match(written(formula))) and sentence.says(_AN_ERROR)


def is_given_a_meaning(formula: Tokens, sentence: Sentence) -> bool:
    """Of a formula that has the constant for its subject."""
    return not sentence.says(_PLAIN_CONSTANT) and not _is_plain_use(formula)


def _is_plain_use(formula: Tokens) -> bool:
    """As in π ≈ 3.14, e = lim ... and π < x, which leave the constant as it is."""
    sides = split(formula, words.ALL_RELATIONS)
    if not sides[1:] or formula[len(sides[0])].text in (r"\in", r"\sim"):
        return False
    is_value = re.match(r"2\.7|3\.1|\\(lim|sum|exp)|4\\(sum|arctan)", written(sides[1]))
    is_order = formula[len(sides[0])].text not in ("=", ":=")
    return bool(is_value) or (is_order and written(sides[1]) not in ("0", "1"))


def is_a_name(constant: str, formula: Tokens) -> bool:
    """Whether a formula uses e or π as no number could be used."""
    own, text = re.escape(constant), written(formula)
    operators = "|".join(map(re.escape, (*words.EXPECTATIONS, *words.VARIANCES, r"\mathrm{Cov}")))
    uses = (
        rf"({operators}|E)[(\[]?{own}[)\],']|\\(\||lVert|langle) ?{own} ?(\\\||\\rVert|,)",
        rf"(?<![\\A-Za-z_^{{]){own}('|\^\{{?(\\top|\*|\\star)| ?\\(in|sim)\b)",
        rf"^0(<|\\le) ?{own}(<|\\le)1$|^{own}(>|\\ge|\\ne)0$|(^|\()1-{own}($|\))",
        rf"(Ber\w*\}}?\(|Bin\w*\}}?\(\w,|(P\}}?|Pr\}}?)\(.*=.*\)=){own}\)?$|\{{E\}}_\{{?{own}\b",
        r"\\pi\([a-z](\\mid|\||\))|\\pi\(\\theta" if constant != "e" else r"^[^=]+=[^=()]+\+e$",
    )
    return constant in bound_in(formula) or re.search("|".join(uses), text) is not None
