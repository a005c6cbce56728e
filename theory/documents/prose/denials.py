"""Words that take away what a step is otherwise granted: an inverse, a bound, a mass, a mean."""

import re
from collections.abc import Iterator

from theory.documents.prose.inverses import factors_of, not_invertible
from theory.documents.prose.pronouns import Antecedents
from theory.documents.prose.sentences import Sentence
from theory.documents.syntax import vocabulary as words
from theory.documents.syntax.brackets import end_of_first, split, texts
from theory.documents.syntax.dependence import subscript_at
from theory.documents.syntax.natures import Lack
from theory.documents.syntax.tokens import Kind, Tokens, written

_NOT = r"(not|n['’]t|never|no longer|fails? to)( (necessarily|always|assumed|to|be|have|of|an?))*"
_A_MOMENT = r"\b(means?|variances?|expectations?|expected value|(\w+ )?moments?)\b"
_IS_MISSING = r"((is|are|may be) (infinite|undefined|not finite)|\w+ not (exist|be finite))"
_NO_MOMENTS = (
    r"\b(cauchy|pareto)(?=[ -](random|distrib|density|law|variable|noise|with))|"
    r"\bcauchy(?=$|[.,;)])|"
    r"(heavy|fat)[ -]tail|"
    rf"\b(infinite|undefined|no( finite)?|without( an?| finite)*) {_A_MOMENT}|"
    rf"(\bnon-?|{_NOT} )(square[ -])?integrable|{_NOT} finite {_A_MOMENT}|"
    rf"{_A_MOMENT}( of §)? {_IS_MISSING}"
)
_THE_MOMENT_IS_MISSING = re.compile(rf"\bthe {_A_MOMENT} {_IS_MISSING}|\bno {_A_MOMENT} exists?")
_WORDS = {  # that say it is lacking, and that say it is not
    Lack.BOUND: (rf"\bunbounded|{_NOT} bounded|without bound", r"\bbounded|compact"),
    Lack.CEILING: (
        r"\b(tends?|go(es)?|grows?|increases?|diverges?) to infinity|\bblows? up|\bcoercive",
        r"\bbounded(?! (from )?below)",
    ),
    Lack.MASS: (
        rf"\b(un|non)-?normali[sz]ed|improper|{_NOT} (normali[sz]ed|(sum|integrate) to)",
        r"\bnormali[sz]ed|probability",
    ),
    Lack.MOMENTS: (_NO_MOMENTS, rf"\bfinite {_A_MOMENT}|\bintegrable"),
}
_PATTERNS = {lack: tuple(map(re.compile, own)) for lack, own in _WORDS.items()}
_INVERTIBLE = re.compile(
    r"invertible|non-?singular|not singular|full[ -]((column|row)[ -])?rank|positive[ -]definite"
)
_ANY = re.compile("|".join([_INVERTIBLE.pattern, *(x for own in _WORDS.values() for x in own)]))
_ATTRIBUTE = re.compile(r"(?:(?!(?:of|for|to|in|on|with|is|are|and|then|so)\b)[\w§()-]+,? ){0,4}$")
_PREDICATE = re.compile(
    r"(?:(?:,? and|,) §)*,? (?:which |that )?(?:is|are|be|ha(?:s|ve)|with|of|may|can|might|need|"
    r"do(?:es)?|will|must|becomes?|grows?|fails?|denotes?|tends?|go(?:es)?|increases?|diverges?|"
    r"blows?|follows?)"
    r"(?:(?!,? (?:and|but|while) (?:§|let|the))"
    r"(?! (?:when|if|since|because|so|then|where|unless)\b)[^;:])*"
)
# "We want § to be invertible" gives nothing, so these words can only take away.
_LOOSE_PREDICATE = re.compile(
    r"(?:['’](?:s|re)|(?: \w+){0,2} to (?:be|have))(?: [\w-]+){1,3}|"
    r"(?: \w+){1,2} that(?: [\w-]+){1,6}"
)
_MAY_BE_INFINITE = re.compile(
    r"\b(be|is|possibly|equals?) (infinite(?![ -]\w)|infinity)|not be finite"
)
_IN_A_CONDITION = re.compile(r"\b(if|when|whenever|unless|whether)\b[^,]*$")
_NOT_SUPPOSED = re.compile(r"(\bnot|n['’]t|without) (assum|requir|suppos)\w+( that)? $")
_OF_A_PART = re.compile(r"\b(of|to|on|in|at|by|from) $")
_IS_NEW = re.compile(r" (be|denote) ")
_SIGNS_OF_HEAVY_TAILS = frozenset({r"\sim", r"\infty"})
_HEAVY_TAILS = re.compile(
    r".*\\sim.*(Cauchy|Pareto|L\S{1,4}vy).*|(\\\w+\{)?(E|Var)\b[^=]*=(.*=)?\+?\\infty"
)
_DIVERGES = re.compile(r"(\\(lim(sup|inf)?|sup|inf).*=|.*\\to) ?([-+]|\\pm)?\\infty")


def lacks_in(sentence: Sentence, antecedents: Antecedents) -> Iterator[tuple[Tokens, Lack, bool]]:
    """Each subject, with whether it lacks that. A pronoun can only take away."""
    has_a_cue = sentence.says(_ANY)
    places = range(len(sentence.formulas))
    named = [x for i in places for x in _lacks_at(sentence, i, has_a_cue=has_a_cue)]
    singular = list(not_invertible(sentence, antecedents))
    doubted = {(factors_of(x), Lack.INVERSE) for x in singular}
    yield from (own for own in named if (factors_of(own[0]), own[1]) not in doubted)
    yield from ((x, Lack.INVERSE, True) for x in singular)
    if has_a_cue:
        # In "it is known that A is singular" the pronoun stands for no name.
        taken = {lack for _, lack, lacks in named if lacks} if " that " in sentence.text else ()
        for reading in antecedents.readings(sentence):
            found = _lacks_at(*reading, has_a_cue=True)
            yield from ((x, lack, True) for x, lack, lacks in found if lacks and lack not in taken)


def _lacks_at(
    sentence: Sentence, i: int, *, has_a_cue: bool
) -> Iterator[tuple[Tokens, Lack, bool]]:
    """A name that starts anew lacks nothing. The f* or f′ that is new is not f."""
    is_new = _IS_NEW.match(sentence.gaps[i + 1]) is not None
    subject = split(sentence.formulas[i], {*words.ALL_RELATIONS, ":"})[0]
    is_new = is_new and {"^", "'"}.isdisjoint(texts(subject))
    if not (has_a_cue or is_new):
        return
    before = sentence.before(i).lower()
    if _IN_A_CONDITION.search(before):
        return
    said = _words_about(sentence, i, before) if has_a_cue else ""
    loose = has_a_cue and _LOOSE_PREDICATE.match(sentence.after(i).lower())
    doubted = f"{said}; {loose[0]}" if loose else said
    subjects = [own for own in split(subject, ",") if own and "mathbb" not in own[0].text]
    if is_new or _INVERTIBLE.search(said):
        yield from ((own, Lack.INVERSE, False) for own in subjects)
    for lack, (denies, affirms) in _PATTERNS.items():
        is_affirmed = affirms.search(said) is not None
        is_denied = bool(denies.search(doubted) or (is_affirmed and _NOT_SUPPOSED.search(before)))
        if is_denied or is_new or is_affirmed:
            yield from ((own, lack, is_denied) for own in subjects)


def divergent_in(formula: Tokens) -> Iterator[tuple[Tokens, Lack]]:
    """The f(x) of f(x) → ∞ or of sup f(x) = ∞. The x of x → ∞ is only a variable."""
    if texts(formula[-1:]) != [r"\infty"] or not _DIVERGES.fullmatch(written(formula)):
        return
    left, right = (split(formula, words.ALL_RELATIONS)[i] for i in (0, -1))
    if left and left[0].text in words.BINDERS:
        left = left[3 + (end_of_first(left[2:]) or 0) :] if subscript_at(left, 0) else left[1:]
    is_a_size = texts(left[:1]) in (["|"], [r"\|"], [r"\lvert"], [r"\lVert"])
    if {"(", "_"} & {*texts(subject := left[1:-1] if is_a_size else left)}:
        yield (
            subject,
            Lack.BOUND if is_a_size or (right[1:] and right[0].text != "+") else Lack.CEILING,
        )


def without_moments(sentence: Sentence, antecedents: Antecedents) -> Iterator[Tokens]:
    """The X of "the mean (of X) is infinite", of E[X] = ∞ and of X ~ Cauchy."""
    yield from antecedents.meant_by(_THE_MOMENT_IS_MISSING, sentence)
    is_denied = sentence.says(_PATTERNS[Lack.MOMENTS][0])
    for gap, formula in zip(sentence.gaps, sentence.formulas, strict=False):
        if is_denied and gap.endswith(" of "):
            yield formula
        elif not _SIGNS_OF_HEAVY_TAILS.isdisjoint(texts(formula)):
            if _HEAVY_TAILS.fullmatch(written(formula)):
                subject = split(formula, words.ALL_RELATIONS)[0]
                yield from ([token] for token in subject if token.kind is Kind.LETTER)


def under_an_infinite_supremum(sentence: Sentence, antecedents: Antecedents) -> Iterator[str]:
    """The functions and sequences under one that "may be infinite", or lies in [0, ∞]."""
    if _MAY_BE_INFINITE.search(sentence.text):
        formulas = [x for own in (sentence, *antecedents.in_hand()) for x in own.formulas]
    else:
        formulas = [x for x in sentence.formulas if texts(x[-2:]) == [r"\infty", "]"]]
    for formula in formulas:
        marks = texts(formula)
        start = next((i for i, x in enumerate(marks) if x in (r"\sup", r"\inf")), len(marks))
        for i in range(start, len(marks) - 1):
            if formula[i].kind is Kind.LETTER and marks[i + 1] in ("(", "_"):
                yield marks[i] + marks[i + 1].strip("(")


def _words_about(sentence: Sentence, place: int, before: str) -> str:
    attribute = _ATTRIBUTE.search(before[-80:])
    predicate = _PREDICATE.match(sentence.after(place).lower())
    is_its_subject = not _OF_A_PART.search(before) or re.search(r"(columns|rows) of $", before)
    said = predicate[0] if predicate and is_its_subject else ""
    return f"{attribute[0] if attribute else ''}; {said}"
