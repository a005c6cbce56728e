"""What the words round a formula say of its names."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from theory.documents.prose.sentences import FORMULA, Sentence
from theory.documents.syntax.brackets import split, texts
from theory.documents.syntax.dependence import (
    free_families,
)
from theory.documents.syntax.natures import Nature
from theory.documents.syntax.tokens import Tokens, written

_NOUNS = {
    Nature.OBLONG: "row vectors?",
    Nature.MATRIX: "matrix|matrices|operators?|permutations?|quaternions?|tensors?|jacobians?|"
    r"hessians?|projections?|projectors?|\w*morphisms?|observables?|rotations?|\d-forms?|"
    r"(semi-?)?definite|psd|hermitian|unitary|invertible|nonsingular|idempotent",
    Nature.SET: "(sub)?sets?|events?|(sub)?groups?|subspaces?",
    Nature.COMPLEX: r"complex([ -]\w+)?|imaginary( \w+)?|signed measures?",
    Nature.VECTOR: r"(eigen)?vectors?|vector fields?",
    Nature.NUMBER: "numbers?|scalars?|constants?|integers?|reals?",
}
_ENDINGS = {nature: re.compile(rf"\b({nouns})( §)?$") for nature, nouns in _NOUNS.items()}
LIST = r"(?:,? and|,? or|,)"
IS_NEW = re.compile(rf"({LIST} §)* (be|denote) ")  # the words after a name
_DESCRIBED = re.compile(  # the words after a name, up to the last formula in its description
    r" (is|be|denotes) the (?!(mean|variance|number|dimension|size) of)"
    r"((?! and (§ (is|be|the)|let)\b)[^.,;:])*§"
)
_IS_DRAWN = re.compile(  # the words after a name
    rf"({LIST} §)* ((is|are|be) (\w+ ){{0,2}}(at random|§-measurable)|"
    r"(uniformly|independently|randomly) from|at random|"
    r"ha(s|ve) (\w+ )?(mean|variance)|depends? on the (data|sample)|"
    r"([\w §-]{0,30} )?(with|has|have) (?!linearly)([\w.§-]+ )?"
    r"(independent|i\.?i\.?d\.?|[Gg]aussian|normal|random|[Rr]ademacher) ([\w§-]+ ){0,2}"
    r"(rows|columns|entries)|[\w §-]{0,30}whose (rows|columns|entries) are "
    r"(drawn|sampled|independent|i\.?i\.?d|[Gg]aussian|random)|"
    r"(follows?|ha(s|ve)) (an?|the) [\w §-]{0,30}(distribution|law))"
)
_A_METRIC_SPACE = re.compile(
    r"(^|\b(an?|the|any|every|complete|compact|separable|bounded|finite|connected) )metric spaces?$"
)
COMPLEX_WORDS = re.compile(r"\b(complex|hermitian|unitary)\b")
_TO_SET = r"(^|\b(we|and|now|then|to|us|first|next) )set $"
_BEFORE = re.compile(rf"((?:[^\s,.;:]+ ){{1,3}})(?:called |denoted (?:by )?)?(?:§{LIST} )*$")
_AFTER = re.compile(
    rf"(?:{LIST} §)*(?: of(?: \w+){{1,3}}(?= (?:is|are) random))?,? "
    r"(?:be|is|are|denotes?|represents?|(?:stands? )?for(?= the| its| an? )|as|"
    r"to be|being|(?=an? |the ))(.*?)"
    r"(?:[;:()]|\.(?: |$)|, (?:and|so|then|let|we)\b|,? and (?:let|§)|$|"
    r"\b(?:of|for|in|on|with|that|which|whose|to|from|by|than|at|such|then|where|if|satisfying)\b)"
)
_FOR_EACH = re.compile(rf"\b[Ff]or (each|every) (§{LIST} )*$")
_A_NEW_THING = re.compile(rf"({LIST} §)*, an? \w+( §| ¶| ?$)")
_OF_COMPLEX_ENTRIES = re.compile(r"[\w §]* (with|has|have) complex (entries|co\w+)")
_DEPENDS = re.compile(
    rf"(?:{LIST} §)*(?: (?:be|is|denotes?) (?:the|an?)(?: [\w-]+){{1,4}}?(?=,? (?:which|that) ))?"
    r",?(?: (?:which|that|may|can|will|also|now|only))* "
    r"(?:depend\w*|var(?:y|ies|ying)|chang\w+|(?:is |be |as )?a function|"
    r"(?:is|be|denotes?) the(?: \w+){1,3} (?:at|in)(?= (?:time|step|iteration|round|epoch) §))"
    rf"(?: \w+){{1,4}} (§(?:{LIST} §)*)"
)


def descriptions_at(sentence: Sentence, place: int) -> Iterator[str]:
    """The words that may say what the names in a formula are."""
    before = _BEFORE.search(sentence.before(place)[-200:].lower())
    is_valued = not {"=", ":="}.isdisjoint(texts(sentence.formulas[place]))
    verb = r"(?<!the )(?<!\ba )\bset $" if is_valued else _TO_SET
    if before and not re.search(verb, before[1]):
        yield before[1].strip()
    is_a_range = sentence.before(place).lower().endswith("for ")
    starts_the_main_clause = is_a_range and sentence.after(place).lstrip(", ").startswith("the ")
    if r"\in" in texts(sentence.formulas[place]) and _FOR_EACH.search(sentence.before(place)):
        starts_the_main_clause |= _A_NEW_THING.match(sentence.after(place)) is not None
    if (after := _AFTER.match(sentence.after(place).lower())) and not starts_the_main_clause:
        yield after[1].strip(" ,")
    if _OF_COMPLEX_ENTRIES.match(sentence.after(place)):
        yield "complex vector"


def is_drawn(sentence: Sentence, place: int) -> bool:
    before, after = sentence.before(place).lower(), sentence.after(place)
    is_sampled = before.endswith(("draw ", "sample ")) and after.startswith((" from", " according"))
    return is_sampled or _IS_DRAWN.match(after) is not None


def is_a_metric_space(sentence: Sentence, place: int) -> bool:
    """Whether the formula is a pair such as (X, d), and the words call it one."""
    own = texts(sentence.formulas[place])
    if len(own) != 5 or own[::2] != ["(", ",", ")"]:
        return False
    return any(_A_METRIC_SPACE.search(phrase) for phrase in descriptions_at(sentence, place))


def _named_in(found: re.Match[str] | None, sentence: Sentence, place: int) -> Sequence[Tokens]:
    """The formulas among the words that were found after this one."""
    return sentence.formulas[place + 1 : place + 1 + found[0].count(FORMULA)] if found else []


def sources_at(sentence: Sentence, place: int) -> set[str]:
    """The families that the words after a formula say that it depends on."""
    after, is_written = sentence.after(place), sentence.before(place).lower().endswith("write ")
    named_by = "for" if is_written else "be|denote|stand for"
    found = _DEPENDS.match(after) or re.match(rf" ({named_by}) §(?!-)", after)
    return {
        family for formula in _named_in(found, sentence, place) for family in free_families(formula)
    }


def describing_letters(sentence: Sentence, place: int) -> tuple[str, ...]:
    found = _DESCRIBED.match(sentence.after(place))
    return tuple(own[0].text for own in _named_in(found, sentence, place) if len(own) == 1)


def nature_in(phrases: list[str], formulas: list[Tokens]) -> Nature | None:
    if phrases:
        for nature, ending in _ENDINGS.items():
            if any(map(ending.search, phrases)):
                is_shaped = nature is Nature.MATRIX and any("§" in phrase for phrase in phrases)
                shapes = (split(formula, (r"\times",)) for formula in formulas[:40] if is_shaped)
                is_oblong = any(len(s) == 2 and written(s[0]) != written(s[1]) for s in shapes)
                return Nature.OBLONG if is_oblong else nature
    return None
