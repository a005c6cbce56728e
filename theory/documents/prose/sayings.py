"""What a whole clause says of its subject, as "f attains its minimum at x" does."""

import re
from collections.abc import Iterator, Sequence

from theory.documents.prose.sentences import FORMULA
from theory.documents.prose.templates import UNQUALIFIED, filled, subjects_of, with_a_property
from theory.documents.syntax.brackets import signs_of, texts
from theory.documents.syntax.tokens import Tokens, written

_IS, _HAS = r" (is|be)", r" (has|have|with)"
_NAMES = r" (is|be|for|(to )?denotes?|stands? for)"
# Before a further verb. After "of" or "whose", that may have another subject.
_WORDS = r"((?! (of|for|to|on|in|by|whose|than|below|above|times)\b| §(?!-| matri))[\w ,§-])+?"
_DESCRIBED = rf"(,? (which|that)|{_IS} {_WORDS}( and| that| which)?)?"
_A_POINT, _BEST = r"((a|the|some) point )?§", r"(an? |the |its )?(unique |global )*"
_A_FUNCTION = r"(the ((convex|concave|smooth) )*(function|objective) )?§"
_A_SET = r"((an?|the) )?(\w+,? ){0,3}(set|domain|body)"
# In a meaning, @ is the subject, and #1 the first formula of the words after those of `_DESCRIBED`.
_MEANINGS = {
    **{
        words: meaning.replace("best", end)
        for end in ("min", "max")
        for words, meaning in {
            rf"{_DESCRIBED} (attains|achieves) {_BEST}{end}imum( value)? at (?P<own>{_A_POINT})": (
                r"#1 \in \argbest_u @(u)"
            ),
            rf"{_DESCRIBED}{_HAS} {_BEST}{end}imi[sz]er (?P<own>§)": r"#1 \in \argbest_u @(u)",
            rf"({_NAMES} (any |{_BEST}){end}imi[sz]er of| {end}imi[sz]es?) "
            rf"(?P<own>{_A_FUNCTION})": r"@ \in \argbest_u #1(u)",
            rf"({_NAMES} (any |{_BEST}){end}imi[sz]er of| {end}imi[sz]es?) "
            rf"(?P<own>{_A_FUNCTION} (over|on) §)": r"@ \in \argbest_{u \in #2} #1(u)",
        }.items()
    },
    rf"{_IS} (an?|any) sub-?gradient of (?P<own>§ at §)": r"@ \in \partial #1(#2)",
    rf"{_IS} (an?|the) (unit )?eigenvector of (?P<own>§ (with|for|corresponding to|associated "
    r"(with|to))( the)? eigenvalue §)": "(#1) @ = (#2) @",
    rf"{_DESCRIBED}{_HAS} orthonormal columns(?P<own>)": r"@^\top @ = I",
    rf"{_DESCRIBED}{_HAS} orthonormal rows(?P<own>)": r"@ @^\top = I",
    rf"({_IS} {_A_SET} (of|with)|{_DESCRIBED} has) (a )?diameter (at most )?(?P<own>§)": (
        r"\forall u, v \in @: \|u - v\| \le #1"
    ),
    rf"{_IS} the diameter of (the (set|domain) )?(?P<own>§)": (
        r"\forall u, v \in #1: \|u - v\| \le @"
    ),
}
_PATTERNS = {re.compile(words + UNQUALIFIED): meaning for words, meaning in _MEANINGS.items()}
_KEYWORDS = re.compile(r"imum|imi[sz]|gradient|eigenvector|orthonormal|diameter")
_IN_A_SET = re.compile(r"\\in(?![a-z]|\\mathbb\{R\}(\^\w)?$)")
_IS_INDEPENDENT = re.compile(rf"{_IS} independent (of|from) §{UNQUALIFIED}")


def sayings(
    subject: Tokens, formulas: Sequence[Tokens], after: str
) -> Iterator[tuple[str, Tokens]]:
    """Each with the words that say it. The formulas are those of the words after the subject."""
    if (said := _IS_INDEPENDENT.match(after)) and len(subjects_of(formulas[0])) == 1:
        pair = filled("@, #", subject[0], subject, _value(formulas[0]))
        yield said[0], with_a_property(pair, "independent")
    for pattern, meaning in _PATTERNS.items() if _KEYWORDS.search(after) else ():
        if said := pattern.match(after):
            first = after[: said.start("own")].count(FORMULA)
            named = formulas[first:][: said["own"].count(FORMULA)]
            if r"\arg" in meaning and any(_IN_A_SET.search(written(own)) for own in named):
                continue  # it may be the best of that set only
            values = [_value(own) for own in named]
            letters = {*texts(subject), *(text for own in values for text in texts(own))}
            if all(values) and letters.isdisjoint(re.findall(r"\b[uv]\b", meaning)):
                yield said[0], filled(meaning, subject[0], subject, *values)


def _value(formula: Tokens) -> Tokens:
    """The D of "D > 0", and the x of "x ∈ K"."""
    if not signs_of(formula):
        return formula
    return names[0] if len(names := subjects_of(formula)) == 1 else ()
