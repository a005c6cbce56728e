"""The constants that a text lets change from line to line."""

import re

from theory.documents.prose.phrases import LIST, descriptions_at
from theory.documents.prose.pronouns import Antecedents
from theory.documents.prose.sentences import Sentence
from theory.documents.syntax import vocabulary as words
from theory.documents.syntax.brackets import split
from theory.documents.syntax.tokens import Kind, Tokens

_CHANGE = re.compile(
    r"from (one )?(line|place|occurrence)[ -]to[ -](the |an)?(line|place|occurrence|next|other)|"
    r"generic (positive )?constant|(chang|var[yi](?!a)|differ|not (\w+ ){0,2}the same)\w* "
    r"((between|across|(at|in|with) (each|every|different)) (line|place|occur|appear)|"
    r"line[ -]by[ -]line)"
)
_STAYS = re.compile(r"(\bnot|n['’]t|\bnever) (change|vary|differ) (from|between|across|line)")
_IS_THE_SUBJECT = re.compile(rf"({LIST} §)* (may|can|will|is allowed to) (change|vary|differ)")
_IS_A_CAUSE = re.compile(rf"\b(on|with|(independent(ly)?|regardless) of)( \w+){{0,2}}( §{LIST})* $")
_USUAL = frozenset("CcK")


def changing_constants(sentence: Sentence, antecedents: Antecedents) -> frozenset[str]:
    """Their letters. The d of "C may depend on d" is none."""
    if not _CHANGE.search(text := sentence.lowered) or _STAYS.search(text):
        return frozenset()
    resolved = antecedents.readings(sentence)
    meant = (
        _called_constants(sentence, is_changing=True)
        or [x for own in antecedents.in_hand() for x in _called_constants(own, is_changing=False)]
        or [own.formulas[place] for own, place in resolved]
        or [
            x for i, x in enumerate(sentence.formulas) if not _IS_A_CAUSE.search(sentence.before(i))
        ]
    )
    names = (x for own in meant for x in split(split(own, words.ALL_RELATIONS)[0], ",") if x)
    return _USUAL.union(name[0].text for name in names if name[0].kind is Kind.LETTER)


def _called_constants(sentence: Sentence, *, is_changing: bool) -> list[Tokens]:
    """In the sentence that lets them change, a name need not be called one."""
    return [
        formula
        for i, formula in enumerate(sentence.formulas)
        if any("constant" in own for own in descriptions_at(sentence, i))
        or (is_changing and _IS_THE_SUBJECT.match(sentence.after(i)))
        or (is_changing and sentence.before(i).lower().endswith(("denote by ", "denoted by ")))
    ]
