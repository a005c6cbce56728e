"""The constants that a text lets change from line to line."""

import re

from theory.documents.prose.phrases import LIST, descriptions_at
from theory.documents.prose.sentences import Sentence
from theory.documents.syntax import vocabulary as words
from theory.documents.syntax.brackets import split
from theory.documents.syntax.tokens import Kind

_CHANGE = re.compile(
    r"from (one )?(line|place|occurrence)[ -]to[ -](the |an)?(line|place|occurrence|next|other)|"
    r"generic (positive )?constant|(chang|var[yi](?!a)|differ|not (\w+ ){0,2}the same)\w* "
    r"((between|across|(at|in|with) (each|every|different)) (line|place|occur|appear)|"
    r"line[ -]by[ -]line)"
)
_STAYS = re.compile(r"(\bnot|n['’]t|\bnever) (change|vary|differ) (from|between|across|line)")
_IS_THE_SUBJECT = re.compile(rf"({LIST} §)* (may|can|will|is allowed to) (change|vary|differ)")
_USUAL = frozenset("CcK")


def changing_constants(sentence: Sentence) -> frozenset[str]:
    """Their letters. The d of "C may depend on d" is none."""
    if not _CHANGE.search(text := sentence.text.lower()) or _STAYS.search(text):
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
