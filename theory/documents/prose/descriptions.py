"""What words such as "convex" or "a positive integer" say of a name, as a `given` would say it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from theory.documents.elaboration.properties import PROPERTIES
from theory.documents.prose.phrases import COMPLEX_WORDS
from theory.documents.prose.sayings import sayings
from theory.documents.prose.sentences import FORMULA
from theory.documents.prose.templates import (
    UNQUALIFIED,
    filled,
    said_of_each,
    subjects_of,
    with_a_property,
)
from theory.documents.syntax import vocabulary as words
from theory.documents.syntax.brackets import signs_of, split, texts
from theory.documents.syntax.syntax import is_capital
from theory.documents.syntax.tokens import Tokens, written

# In a meaning, @ is the subject and each # the next formula of the phrase.
_OF_NUMBERS = {
    r"(strictly )?positive": "@ > 0",
    r"non-?negative": r"@ \ge 0",
    r"(strictly )?negative(?=$|,| (and|real|number|constant|integer|scalar|value))": "@ < 0",
    r"non-?positive": r"@ \le 0",
    r"non-?zero": r"@ \ne 0",
    r"integers?|whole numbers?": r"@ \in \mathbb{Z}",
    r"natural numbers?|(the )?number of \w+|sample size": r"@ \in \mathbb{N}",
}
_NOUNS = {
    r"§ matri(x|ces)": r"@ \in \mathbb{R}^{#}",
    r"step[ -]?sizes?$|learning rates?$|bandwidth$|radius$|standard deviations?$|"
    r"(regulari[sz]ation|smoothness|strong convexity|scale) (parameter|constant)$|"
    r"lipschitz constant$|temperature$|tolerance$": "@ > 0",
}
_COUNTS = re.compile(
    r" (\w+ )?(samples|observations|(data )?points|examples|iterations|steps|rounds|epochs|trials|"
    r"experts|arms|classes|layers|features|dimensions|variables|copies|draws|terms|elements)\b|"
    r" independent \w+s\b"
)
_A_MODULUS = re.compile(r"-(strongly[ -]con|smooth|lipschitz|sub-?gaussian)")
_A_COUNT = (r"@ \in \mathbb{N}", r"@ \ge 1")
_PREDICATES = {
    r"(at least|no less than) §": r"@ \ge #",
    r"(at most|no (more|larger|greater) than) §": r"@ \le #",
    r"((strictly )?(less|smaller) than|below) §": "@ < #",
    r"((strictly )?(greater|larger) than|above) §": "@ > #",
    r"(equal to|equals) §": "@ = #",
    r"(values )?in §": r"@ \in #",
}
_OF_A_SIZE = re.compile(r"((of|has|have) (size|dimensions?|order) )?§($| with )")
_NAMES_NO_MATRIX = re.compile(
    r"\bthe ((?!matri|design|data|jacobian|hessian|covariance)[\w-]+ ){1,3}$"
)
_A_SIZE = re.compile(r"[dk-rKNT]\\times ?[dk-rKNT]")
_MOMENTS = {
    r"(mean|expectation|expected value) (of )?§": r"\mathbb{E}[@] = #",
    r"(mean|expectation) zero|zero mean": r"\mathbb{E}[@] = 0",
    r"variance (of )?§": r"\mathrm{Var}(@) = #",
    r"unit variance|variance one": r"\mathrm{Var}(@) = 1",
}
_OF_ANOTHER_THING = re.compile(
    r"\b(sample|empirical|total|average|asymptotic|limiting|pooled|conditional) (mean|var|exp)|"
    r"\bha(s|ve) an? (sum|product|average|maximum|minimum)\b"
)
_RESPECTIVELY = re.compile(r"(,? and §|, §)+,? resp")
_ONE_FOR_EACH = re.compile(  # words that may be shared out among the names of a list
    r"\brespective|(,| and) (an?|the|its) |"
    r"(posi|nega)tive,? and (non-?)?(posi|nega)tive|(convex|concave),? and \S*con(vex|cave)|"
    r"creasing,? and \S*creasing"
)
_RADEMACHER = re.compile(r"(an? )?(independent )?rademacher( random)?( variables?)?")
_A_SIGN = (r"@ \in \{-1, 1\}", r"\mathbb{E}[@] = 0", r"\mathbb{E}[@^2] = 1")
_NO_NUMBERS = re.compile(
    r"matri|operator|function|measure|vector|sets?\b|definite|kernel|form|map|sequence|series|"
    r"part\b|root|direction|orient|cone|example|label|class|correl|side|axis|pair|"
    r"samples?$|(false|true) (posi|nega)tive|(half|gaussian|algebraic)[ -]integer|"
    r"(expected|average|mean|effective|condition) (number|sample)"
)
_NO_PROPERTY = ("positive", "negative", "nonnegative", "nonpositive", r"\perp")
_PROPERTIES = sorted((own for own in PROPERTIES if own not in _NO_PROPERTY), key=len, reverse=True)
_SUBJECT_NOUNS = {
    "function": r"functions?|loss(es)?|objectives?|maps?",
    "value": r"matri(x|ces)|vectors?|covariances?",
    "random": r"(random )?(variables?|vectors?)|noise",
    "event": r"events?",
}
_LIST = r"(?:,? and|,)"
_IN_A_LIST = re.compile(f"{_LIST} ")
_BEFORE = re.compile(rf"((?:(?:§-| *§ )?[\w-]+,? ){{1,6}})(?:§{_LIST} )*$")
_AFTER_ANOTHER = re.compile(f"§{_LIST} $")
_PLURAL = re.compile(
    r"\b(numbers|reals|constants|integers|scalars|parameters|functions|matrices) $"
)
_A_SINGLE_NAME = re.compile(r"(\\?[a-zA-Z]+|\\\w+\{\w\})(_\d|_\{\d\})?'?")
_ENDS_A_LIST = re.compile(r"[.:;]|,? ?$|,? (we|such that|so that|satisfying|it|there|then|the)\b")
_A_SINGULAR_VERB = re.compile(r" (is|has|denotes|satisfies|stands|lies|equals|can|may)\b")
_NO_ATTRIBUTE = re.compile(
    r"\b(?:of|for|with|in|on|to|by|is|are|be|being|than|from|let|suppose|assume|that|if|then|so|"
    r"where|when|since|as|at|an?|the|any|some|every|each|all|we|it|gives?|has|have) |, (?=and )|"
    r"(?:,|\band|\bbut) $|\band (?=\w+[^su]s $)|(?<=[^su]s) and "
)
_ANOTHER_NAME = re.compile(r"(?<=\w) §(?:,|,? and) (?=.)")  # which the words before it describe
_COPULA = re.compile(
    rf"(?:{_LIST} §)*(?:,? (?:which|that))?"
    r"(?: (?!is|has)\w+s [\w §]{0,40}? and(?= has ))?,? (?:(?:each|all|both|also|now) )?"
    r"(?:be|is|are|denotes?|being|stays?|lies?|takes?|taking|for(?= the)|(?=an? )|(?=ha(?:s|ve) ))"
    r"(.*?)(?:[;:()]|\.(?: |$)|,? (?:and )?(?:then|so|let|we|where|if|such|that|which)\b|"
    r",? and §(?!-)|, §(?!-)|$)"
)
_HAS_A_SMOOTH_GRADIENT = re.compile(
    r"(?: (?:is|be) (?:an? )?(?:(?:convex|differentiable|continuously|twice|function|and),? )+"
    rf"(?:with|has)| has) (?:an? )?§-lipschitz(?:[ -]continuous)? gradients?(?:{UNQUALIFIED}|"
    r",? and (?:is|has)\b)"
)
_WITH_A_CONSTANT = re.compile(
    r"(?P<lead>(\b(is|are|be|and|an?|has|have|with|globally|uniformly|convex|differentiable)|,) )"
    r"(?P<word>lipschitz(?:[ -]continuous)?(?: gradients?)?|smooth|strongly convex),? with "
    r"(?:an? |the )?(?:lipschitz )?(?:constant|parameter|modulus) §"
)
_ANOTHER_CLAUSE = r",? and (?:attains|achieves|admits|reaches|satisfies|its|their) "
_ORTHOGONAL = re.compile(
    r"(?P<lead>\b(be|is|are|an|the|any|of|consider|take|choose|fix) )ortho(gonal|(?P<unit>normal))"
    r"(?= (eigen)?vectors| (basis|set|system|family)|[,.;]| ?$| §| and)"
)
_LEADS_PLAINLY = re.compile(
    r"(^|[(:]|\b(let|suppose|assume|since|because|as|if|when|where|that|then|so|and|hence|thus|"
    r"consider|take|choose|fix|\w*vectors|variables|events|directions|basis|system|family),? )$",
    re.IGNORECASE,
)
_OPENS_WITH_A_PHRASE = re.compile(r"\W*(in|on|at|after|under|upon|with|up to)\b", re.IGNORECASE)
_NOT_INVERTIBLE = re.compile(r"(an? matrix (that|which) is )?\b(not |non-?)invertible")
_NOT_ALWAYS = re.compile(r"\b(general(ly)?|usually|typically|often|sometimes|in practice)\b")
# Any other word may change what these mean, as in "rapidly decreasing" and "orthogonal design".
_DELICATE = re.compile(r"(in|de)creasing$|orthogonal$")
_HARMLESS = re.compile(
    r"#+|non|monoton\w+|be|is|are|two|three|(eigen)?vectors?|matri(x|ces)|functions?|maps?|sequences?|"
    r"basis|set|system|family|positive|nonnegative|bounded|measurable|smooth|right|left"
)
# Any other word just before a property may weaken it, as in "star-convex" and "mean independent".
_KEEPS_A_PROPERTY = re.compile(
    r"(^|,|\b(zero mean|mean zero|unit variance|closed|proper|coercive|semicontinuous|dimensional|"
    r"globally|uniformly|everywhere|mutually|statistically|stochastically|strongly|gaussian|normal|"
    r"distributed|random|deterministic|diagonal|lipschitz|definite|semidefinite|full rank|"
    r"nonsmooth|nondifferentiable|general|unknown|integrable|sparse|separable|quadratic|linear|"
    r"clearly|indeed|thus|therefore|hence|always|still|itself|now|again|necessarily)) ?$"
)
# "k-independent" is spelt "k wise independent", so that a word qualifies the property.
_OF_A_PARAMETER = re.compile(r"§-(?!smooth|strongly|lipschitz)")
_IN_A_NORM = re.compile(r"respect to (?:the )?(?:usual |standard |norm )?(euclidean|§)?")
_EUCLIDEAN = re.compile(r"(\\ell|\\\|\\cdot ?\\\|)_\{?2\}?")
_OF_ITS_PARTS = re.compile(r"independent (\w+ )?(entries|components|coordinates|rows|columns|incr)")
_AN_OBJECT = re.compile(  # "the square of x is": the verb has another subject
    r"(?<!each )(?<!all )(?<!both )(?<!value )(?<!values )\b(of|at|to|between|in|on|by|from|over) "
    r"(?P<others>§(, §)*( and|,) )?$"
)
_CONDITIONED = re.compile(
    r"\b(given|under) §|\bcondition(ed|al|ally|ing) on|\bgiven (the|all|everything)\b"
)
# Before a name, they may make it the best of a few only, or no subject at all.
_NARROWS = re.compile(
    r"constrain|feasible|admissible|restricted|sparse|\bunit |\b(below|above|for|than|under) $"
)
_HEDGED = re.compile(
    r"\b(not?|never|or|either|neither|almost|nearly|locally|weakly|quasi|log|eventually|"
    r"asymptotically|approximately|"
    r"conditionally|linearly|possibly|perhaps|may|usually|typically|often|piecewise|jointly)\b"
)
_CONFINED = re.compile(r" (on|over|in|near|at|with respect|w\.r\.t|for|only|given|of|from|to)\b")
_EVERYWHERE = re.compile(r" (on|over) ((the|its|a) (\w+ )?domain( §)?|§)$")
_OF_A_PART = re.compile(  # a function need not be what its gradient is
    r"\bha(s|ve) (?!.*\b(and (is|are)|entries|values|components|coordinates|elements|rank)\b).*|"
    r"lipschitz(?=([ -]continuous(ly)?)?[ -](smooth|differentiable|gradient))"
)
_A_SPACE = re.compile(r"\\mathbb\{R\}(\^\w)?")
_FILLER = re.compile(
    r"(an?|the|any|some|fixed|given|arbitrary|real|valued|real-valued|finite|continuous(ly)?|"
    r"twice|small|large|universal|absolute|also|both|all|and|strictly|square|known|,)$"
)


class Description(NamedTuple):
    formulas: list[Tokens]
    is_whole: bool  # no words that describe the name are left over


def described(formulas: Sequence[Tokens], gaps: Sequence[str], place: int) -> Description:
    """The gaps are the words round the formulas of a sentence."""
    subjects = _described_in(formulas[place])
    if not subjects:
        return Description(_of_a_singular_product(formulas, gaps, place), True)
    before = _words_before(gaps, place)
    after = _plainly(gaps[place + 1 : place + 8])[:200]
    if not any(is_capital(own[0].text) for own in subjects):  # or they may be matrices
        if _is_plainly_led(formulas, gaps, place):
            before, after = (_ORTHOGONAL.sub(_to_each_other, x) for x in (before, after))
    elif not _NOT_ALWAYS.search(before):
        after = _NOT_INVERTIBLE.sub("singular", after)
    listed = [] if _CONDITIONED.search(before) else _listed(formulas, gaps, place)
    found: list[Tokens] = []
    if len(formulas[place]) == 1 and _COUNTS.match(after):
        found += (filled(meaning, formulas[place][0], formulas[place]) for meaning in _A_COUNT)
    if len(formulas[place]) == 1 and (modulus := _A_MODULUS.match(after)):
        sign = ">" if modulus[1].startswith(("strongly", "smooth")) else r"\ge"
        found.append(filled(f"@ {sign} 0", formulas[place][0], formulas[place]))
    stands_alone = _A_SINGULAR_VERB.match(after) or signs_of(formulas[place])
    is_a_new_subject = _AFTER_ANOTHER.search(before) and stands_alone
    head = _head_of_a_plural(formulas, gaps, place)
    lead = before if head == place else _words_before(gaps, head)
    if (attribute := _BEFORE.search(lead)) and not (_CONFINED.match(after) or is_a_new_subject):
        first = head - lead[attribute.start() :].count(FORMULA)
        phrase = _NO_ATTRIBUTE.split(attribute[1])[-1]
        phrase = phrase if _HEDGED.search(phrase) else _ANOTHER_NAME.split(phrase)[-1]
        first += attribute[1].count(FORMULA) - phrase.count(FORMULA)
        if not (_is_one_of_several(formulas, gaps, place) and _ONE_FOR_EACH.search(phrase)):
            found += _Phrase(phrase.strip(), formulas[first:], subjects, listed).as_attribute()
    is_the_subject = len(subjects) == 1 and is_the_sole_subject(formulas, gaps, place)
    is_the_subject &= not (_NARROWS.search(before) or r"\mathbb{C}" in texts(formulas[place]))
    said = sayings(subjects[0], formulas[place + 1 :], after) if is_the_subject else ()
    meant = [own for clause, own in said if not _HEDGED.search(clause)]
    found += meant if not _CONDITIONED.search(before) else ()
    if (predicate := _COPULA.match(after)) is None:
        return Description(found, True)
    if (object_ := _AN_OBJECT.search(before)) and not _starts_a_clause(object_, after):
        return Description(found, False)
    if _RESPECTIVELY.match(after, predicate.end(1)) or (
        _is_one_of_several(formulas, gaps, place) and _ONE_FOR_EACH.search(predicate[1])
    ):
        return Description(found, False)
    if _HAS_A_SMOOTH_GRADIENT.match(after):
        found += _Phrase("§-smooth", formulas[place + 1 :], subjects, listed).as_predicate()
    first = place + 1 + after[: predicate.start(1)].count(FORMULA)
    phrase = _Phrase(predicate[1].strip(" ,"), formulas[first:], subjects, listed)
    found += phrase.as_predicate(before)
    return Description(found, phrase.is_whole or bool(meant))


def _is_one_of_several(formulas: Sequence[Tokens], gaps: Sequence[str], place: int) -> bool:
    before = place > 0 and _IN_A_LIST.fullmatch(gaps[place]) and subjects_of(formulas[place - 1])
    after = place + 1 < len(formulas) and _IN_A_LIST.fullmatch(gaps[place + 1])
    return bool(before or after or _described_in(formulas[place])[1:])


def _to_each_other(found: re.Match[str]) -> str:
    return f"{found['lead']}{'unit ' if found['unit'] else ''}mutually orthogonal"


def _words_before(gaps: Sequence[str], place: int) -> str:
    return _plainly(gaps[max(0, place - 4) : place + 1])[-120:]


def _head_of_a_plural(formulas: Sequence[Tokens], gaps: Sequence[str], place: int) -> int:
    """The a of "positive numbers a, b and c", for each of them. Any other name is its own head."""
    first = last = place
    while first and _IN_A_LIST.fullmatch(gaps[first]):
        first -= 1
    while last + 1 < len(formulas) and _IN_A_LIST.fullmatch(gaps[last + 1]):
        last += 1
    is_a_list = " and " in gaps[last] and all(own == ", " for own in gaps[first + 1 : last])
    are_single = all(_A_SINGLE_NAME.fullmatch(written(x)) for x in formulas[first : last + 1])
    is_whole = _PLURAL.search(gaps[first]) and _ENDS_A_LIST.match(gaps[last + 1])
    return first if is_a_list and are_single and is_whole else place


def _of_a_singular_product(
    formulas: Sequence[Tokens], gaps: Sequence[str], place: int
) -> list[Tokens]:
    """Or a later step would be granted the inverse of XᵀX."""
    formula, after = formulas[place], _NOT_INVERTIBLE.sub("singular", gaps[place + 1])
    if not re.match(r" (is|be) singular($|[,.;]| and)", after) or signs_of(formula):
        return []
    is_a_matrix = is_capital(formula[0].text) or formula[0].text == r"\nabla"
    is_meant = is_a_matrix and is_the_sole_subject(formulas, gaps, place)
    is_meant &= not _NOT_ALWAYS.search(gaps[place].lower())
    return [filled(r"\det(@) = 0", formula[0], formula)] if is_meant else []


def _described_in(formula: Tokens) -> list[Tokens]:
    """Also ∇f, and the σ of σ(·)."""
    if texts(formula[-3:]) == ["(", r"\cdot", ")"]:
        return subjects_of(formula[:-3])
    is_a_gradient = texts(formula[:1]) == [r"\nabla"] and len(subjects_of(formula[1:])) == 1
    return [formula] if is_a_gradient and "(" not in texts(formula) else subjects_of(formula)


def _plainly(gaps: Sequence[str]) -> str:
    """With no stop that ends no sentence, and with the words that the tables have."""
    text = FORMULA.join(gaps).lower()
    text = re.sub(r"\bi\.? ?i\.? ?d\b(\.(?= ))?", "independent", text)
    text = re.sub(r"\bsingular[ -](?=val|vec)", "singular_", text)  # which is no property
    text = text.replace("independent and identically distributed", "independent")
    return _WITH_A_CONSTANT.sub(r"\g<lead>§-\g<word>", text)


def is_the_sole_subject(formulas: Sequence[Tokens], gaps: Sequence[str], place: int) -> bool:
    """Of the words after it. g is not in "the inverse of g is", nor in "f and g are"."""
    is_listed = place > 0 and _IN_A_LIST.fullmatch(gaps[place]) is not None
    if is_listed and not signs_of(formulas[place - 1]) and not gaps[place + 1].startswith(" is "):
        return False
    return not _AN_OBJECT.search(gaps[place].lower())


def _starts_a_clause(object_: re.Match[str], after: str) -> bool:
    """As y does in "let x be a zero of f and y be positive"."""
    is_beside_it = re.match(r",? (an?|which|that) ", after) is not None
    is_second = object_["others"] and re.search(r"\b(let|be|is|are|where)\b", object_.string)
    return is_beside_it or bool(is_second)


def _start_of_a_list(formulas: Sequence[Tokens], gaps: Sequence[str], place: int) -> int:
    while place and _IN_A_LIST.fullmatch(gaps[place]) and subjects_of(formulas[place - 1]):
        place -= 1
    return place


def _is_plainly_led(formulas: Sequence[Tokens], gaps: Sequence[str], place: int) -> bool:
    """Its list is the whole subject, and no phrase says where or how the sentence is meant."""
    lead = gaps[_start_of_a_list(formulas, gaps, place)]
    return bool(_LEADS_PLAINLY.search(lead)) and not _OPENS_WITH_A_PHRASE.match(gaps[0])


def _listed(formulas: Sequence[Tokens], gaps: Sequence[str], place: int) -> list[Tokens]:
    """All the subjects of a list that this formula ends, for words such as "independent"."""
    if place + 1 < len(formulas) and _IN_A_LIST.fullmatch(gaps[place + 1]):
        return []
    first = _start_of_a_list(formulas, gaps, place)
    if place - first > 1 and not _LEADS_PLAINLY.search(gaps[first]):
        first += gaps[first + 1] == ", "  # as in "at time t, X and Y are"
    groups = [subjects_of(own) for own in formulas[first : place + 1]]
    are_pairs = sum(len(own) > 1 for own in groups) > 1  # as in "u, v and w, z"
    return [] if are_pairs else [x for own in groups for x in own]


class _Phrase:
    def __init__(
        self, text: str, formulas: Sequence[Tokens], subjects: list[Tokens], listed: list[Tokens]
    ) -> None:
        self.text, self.formulas, self.listed = text, formulas, listed
        self.subject, self.anchor = _joined(subjects), subjects[0][0]
        self.may_be_complex = COMPLEX_WORDS.search(text) is not None
        self.is_whole = False

    def as_attribute(self) -> Iterator[Tokens]:
        """Of the words before a name, such as "a convex function"."""
        if _HEDGED.search(self.text):
            return
        self.text = _OF_A_PART.sub("", self.text)
        yield from self._of_numbers()
        for kind, nouns in _SUBJECT_NOUNS.items():
            if re.search(rf"\b({nouns})$", self.text):
                yield from self._properties(kind)
        if re.search(r"\b(convex|smooth|lipschitz|definite)$", self.text):
            yield from self._properties(None)

    def as_predicate(self, before: str = "") -> Iterator[Tokens]:
        """`before` has the words before its subject."""
        for phrase, meaning in _PREDICATES.items():
            if re.fullmatch(phrase, self.text):
                self.is_whole = True
                yield from self._meant(meaning, 0)
                return
        if _OF_A_SIZE.match(self.text) and _A_SIZE.fullmatch(written(self.formulas[0])):
            if self.text == FORMULA and _NAMES_NO_MATRIX.search(before):
                return  # a product, as in "the torque T is r × p"
            self.is_whole = self.text.endswith(FORMULA)
            yield from self._meant(r"@ \in \mathbb{R}^{#}", 0)
            return
        if _RADEMACHER.fullmatch(self.text):
            yield from (own for meaning in _A_SIGN for own in self._meant(meaning, 0))
        if re.search(r"\b(has|have|with)\b", self.text) and not _HEDGED.search(self.text):
            yield from () if _OF_ANOTHER_THING.search(self.text) else self._matches(_MOMENTS)
        self.text, _, rest = re.split(
            rf"(,? with |,? that |,? whose |, each |, \w+ing |{_ANOTHER_CLAUSE}|$)",
            self.text,
            maxsplit=1,
        )
        if _HEDGED.search(self.text):
            return
        if self._is_in_another_norm(rest):  # convexity alone needs none
            self.text = "convex" if re.match("(an? )?convex(,| and) ", self.text) else ""
        self.text, parts = _OF_A_PART.subn("", self.text)
        if (whole := _EVERYWHERE.search(self.text)) and self._is_everywhere(whole):
            self.text = self.text[: whole.start()]
        cut = _CONFINED.search(re.sub(r"number of", "number-of", self.text))
        said, self.text = self.text, self.text[: cut.start() if cut else None]
        found = list(self._of_numbers()) if cut is None or cut[1] == "in" else []
        if cut is None and not re.search(r"\b(sets?|hull|cone|combination|part)\b", said):
            found += self._properties(None)
        left = [word for word in self.text.split() if not _FILLER.match(word)]
        self.is_whole = not (rest or cut or parts) and len(left) <= len(found) + 1 and bool(found)
        yield from found

    def _is_in_another_norm(self, rest: str) -> bool:
        if (found := _IN_A_NORM.match(rest)) and found[1] == FORMULA:
            return not _EUCLIDEAN.fullmatch(written(self.formulas[self.text.count(FORMULA)]))
        return found is not None and found[1] is None

    def _is_everywhere(self, place: re.Match[str]) -> bool:
        """Whether it is said of all the points at which a function has a value."""
        named = self.formulas[self.text[: place.start()].count(FORMULA) :][:1]
        return "domain" in place[0] or any(_A_SPACE.fullmatch(written(x)) for x in named)

    def _of_numbers(self) -> Iterator[Tokens]:
        yield from self._matches(_NOUNS)
        if not _NO_NUMBERS.search(self.text):
            yield from self._matches(_OF_NUMBERS)

    def _matches(self, table: dict[str, str]) -> Iterator[Tokens]:
        for phrase, meaning in table.items():
            if found := re.search(rf"(?<![\w-])(?<!non )({phrase})(?![\w-])", self.text):
                yield from self._meant(meaning, found.start())

    def _properties(self, kind: str | None) -> Iterator[Tokens]:
        text = _OF_A_PARAMETER.sub("§ wise ", self.text)
        text = re.sub(r"\b(non|semi|anti|skew)\s*-?\s*", r"\1", text).replace("-", " ")
        text = " ".join(_OF_ITS_PARTS.sub("", text).replace("§", " # ").split())
        is_plain = _has_only_known_words(text.replace("# wise ", "# "))
        for phrase in (phrase for phrase in _PROPERTIES if phrase in text):
            own = PROPERTIES[phrase]
            found = re.search(rf"(?<![\w])(?<!strongly )(?<!non ){re.escape(phrase)}(?!\w)", text)
            if found is None or (kind is not None and all(one.subject != kind for one in own)):
                continue
            if (_DELICATE.search(phrase) and not is_plain) or _qualifies(text[: found.start()]):
                continue
            text = text.replace(phrase, "#" * phrase.count("#"), 1)
            parameters = self.formulas[text[: found.start()].count("#") :][: phrase.count("#")]
            parameters = [_subject_or_all(formula) for formula in parameters]
            subject = _joined(self.listed) if own[0].is_joint else self.subject
            if subject and len(parameters) == phrase.count("#"):
                yield with_a_property(subject, phrase, *parameters)

    def _meant(self, meaning: str, start: int) -> Iterator[Tokens]:
        if self.may_be_complex and r"\mathbb{R}^" in meaning:
            self.is_whole = False
            return
        own = self.formulas[self.text[:start].count(FORMULA) :][: meaning.count("#")]
        are_values = "= #" in meaning or not any(split(x, words.ALL_RELATIONS)[1:] for x in own)
        if len(own) == meaning.count("#") and all(own) and are_values:
            values = (split(x, words.ALL_RELATIONS)[0] for x in own)
            yield from said_of_each(meaning, self.subject, *values)


def _qualifies(before: str) -> bool:
    return not (_KEEPS_A_PROPERTY.search(before) or _has_only_known_words(before.split()[-1]))


def _has_only_known_words(text: str) -> bool:
    """A symmetric decreasing function falls away from 0 on both sides."""
    if "symmetric decreasing" in text:
        return False
    for phrase in (phrase for phrase in _PROPERTIES if phrase in text):
        text = re.sub(rf"(?<!\w){re.escape(phrase)}(?!\w)", "", text)
    left = text.replace(",", " ").split()
    return all(_FILLER.match(word) or _HARMLESS.fullmatch(word) for word in left)


def _subject_or_all(formula: Tokens) -> Tokens:
    """The μ of "μ > 0"."""
    return next(iter(subjects_of(formula)), formula) if signs_of(formula) else formula


def _joined(subjects: Sequence[Tokens]) -> Tokens:
    return [token for own in subjects for token in (own[0].spelt(","), *own)][1:]
