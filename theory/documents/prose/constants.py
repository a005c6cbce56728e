"""The constants that a text lets change from line to line."""

import re

from theory.documents.prose.phrases import LIST, descriptions_at
from theory.documents.prose.sentences import Sentence
from theory.documents.syntax import vocabulary as words
from theory.documents.syntax.brackets import split
from theory.documents.syntax.tokens import Kind

_CHANGE = re.compile(
    r"from (one )?(line|place|occurrence) to (the |an)?(line|place|occurrence|next|other)|"
    r"generic (positive )?constant|(chang|var|differ)\w* (between|across) (lines|occurrences)|"
    r"(chang|var|differ)\w* (at|in|with) (each|every) (occur|appear)"
)
_IS_THE_SUBJECT = re.compile(rf"({LIST} §)* (may|can|will|is allowed to) (change|vary|differ)")
_USUAL = frozenset("CcK")


def changing_constants(sentence: Sentence) -> frozenset[str]:
    """Their letters. The d of "C may depend on d" is none."""
    if not _CHANGE.search(sentence.text.lower()):
        return frozenset()
    called = (
        formula
        for i, formula in enumerate(sentence.formulas)
        if any("constant" in own for own in descriptions_at(sentence, i))
        or _IS_THE_SUBJECT.match(sentence.after(i))
        or sentence.before(i).lower().endswith(("denote by ", "denoted by "))
    )
    names = (x for own in called for x in split(split(own, words.ALL_RELATIONS)[0], ",") if x)
    return _USUAL.union(name[0].text for name in names if name[0].kind is Kind.LETTER)
