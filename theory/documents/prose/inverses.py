"""The matrices that may have no inverse: a clause on that topic is not understood of them."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from theory.documents.prose.pronouns import Antecedents
from theory.documents.prose.sentences import FORMULA, Sentence
from theory.documents.syntax import vocabulary as words
from theory.documents.syntax.brackets import is_enclosed, split, texts
from theory.documents.syntax.syntax import is_capital, letters_in
from theory.documents.syntax.tokens import Kind, Tokens, written

# In these a formula is "0" if it is zero, "1" if it is another numeral, and "#" if it is a size.
_TOPIC = re.compile(
    r"\b(ranks?\b|determinants?\b|null ?(spaces?|ity|vectors?)\b|null-space|kernels?\b|nilpoten|"
    r"(non-?)?(singular|degenera|invertib)|(multi-?)?coll?inear|(in|sur|bi)jecti|one-to-one|"
    r"linear(ly)? (in)?dependen|annihilat|(pseudo[ -]?|generali[sz]ed )inver|laplacian\b)"
)
_A_ZERO = r"(?<![\w-])(zero\w*|0|vanish\w*|null)\b"
_IN_PAIRS = [  # words that are of the topic only beside each other
    (re.compile(first), re.compile(second))
    for first, second in {
        r"\b(eigen|spectr(um|a)\b|singular[ -]val|pivot)": _A_ZERO,
        r"\b(row|column)s?\b": rf"{_A_ZERO}|\b(equal|identical|same|repeated|duplicat|proportional|"
        r"multiples? of|parallel|dependen|redundan|combination|coincid)",
    }.items()
]
_AFFIRMS = re.compile(
    r"\b(invertib\w+|(non-?|not )(singular|degenera)\w*|(full|maximal)[ -]((column|row)[ -])?rank|"
    r"rank( of [§#])?( is| equals| equal to)? #|linear(ly)? independen\w+|(in|bi)jecti\w+|"
    r"(non-?zero|positive|negative|unit) determinant|"
    r"determinant( of [§#])?( is| equals)? (1|one|non-?zero|positive|negative|not (zero|0))|"
    r"trivial (kernel|null ?space)|(kernel|null ?space)( of [§#])? is trivial|"
    r"(zero|0) is not an eigenvalue|no (zero eigenvalues?|(multi-?)?coll?inearity))(?!\w)"
)
_OTHER_SENSES = re.compile(
    r"singular(?=[ -]vec)|singular[ -]values?(?!.*\b(zero|0|vanish))|"
    r"degenerate (solution|case)|rank(?=(.\S+)? (perturbation|update|correction)s? (of|to))|"
    r"kernels? (?!(of|is|has|contains|consists|includes|and|that|which)\b)[\w§#]+|"
    r"(mean zero|zero[ -]mean)"
)
_INVERTS = re.compile(r"\binver(t(ed|ing|s)?|ses?|sion)\b|§⁻")
_HEDGES = re.compile(
    r"\b(not?|cannot|never|neither|nor|none|nothing|without|un(like|able|defined|clear|known)\w*|"
    r"impossible|false|fail\w*|lack\w*|los(e|es|t|s of)|ceases?|far from|rarely|seldom|hardly|"
    r"barely|almost(?! sure)|nearly|whether|may|might|except|prevent\w*|ill|breaks?)\b|n['’]t\b|"
    r"\bnon-?(?=invert|trivial|inject|biject|exist)"
)
_SUPPOSES = r"if|when|whenever|unless"
_A_BREAK = re.compile(
    r"[;:]|,(?= (and|the|we|it|its|one|there|this|let) )|(?<!§),(?= §)|"
    rf"\b(?=({_SUPPOSES}|but|while|whereas|(al)?though|because|since|so|then|hence|where|unlike)\b)|"
    r"(?<!§ )\b(?=and (let |the \w+ )?§ (is|are|be|has|have|an?)\b)|\b(?=and (let|we)\b)"
)
_A_CONDITION = re.compile(rf"\W*({_SUPPOSES})\b")
_ELLIPTIC = re.compile(  # "and so is B", "but A is not"
    r"(\W|\b(and|but|so|as|while|whereas|(al)?though|unlike|then|hence|also|too|is|are|has|does|"
    r"need|may|be|not|isn['’]t|the|matrix|same|holds|true|for|of)\b)*"
)
_A_PRONOUN = re.compile(r"\b(it(?!( \w+){1,3} that\b)|its|they|their|them|which|whose)\b")
_BEFORE_A_VALUE = re.compile(r"\b(is|equals?( to)?|rank|than|most|by|dimension|exactly|only)[ -]$")
_A_SIZE = re.compile(r"[dmnpN]|\\min.*")
_A_NUMERAL = re.compile(r"(-|\\pm ?)?[\d.]*[1-9][\d.]*")
_TRANSPOSES = frozenset({*words.TRANSPOSES, "T", "'"})
_MEASURES = re.compile(  # of a matrix
    r"(?P<rank>\\\w+\{([rR]ank|rk)\}|\\rank)|(?P<kernel>\\ker|\\\w+\{([kK]er|[nN]ull\w*)\})|"
    r"\\det|\\\w+\{det\}|\\(lambda|sigma)_\{?(\\min|\\\w+\{min\})\}?"
)
_NOT_ZERO = re.compile(r"\\ne ?(\\math\w+\{)?0|non-?(zero|trivial)")
_A_VECTOR = r"([a-z]|\\math\w+\{[a-z1]\}|\\[a-z]+)(_\w|_\{\w\})?"
_AN_OUTER_PRODUCT = re.compile(
    rf"\w(_\w|_\{{\w\}})?:?=(?!\\sum){_A_VECTOR} ?{_A_VECTOR}(\^\{{?(\\top|T)\}}?|')"
)
_KILLS = re.compile(r"\S+? ?(?P<vector>[a-z]|\\math\w+\{[a-z1]\}|\^\w)=(0|\\math\w+\{0\})")


class _Clause(NamedTuple):
    text: str
    first: int  # the place of its first formula
    gaps: list[str]
    formulas: list[Tokens]


def not_invertible(sentence: Sentence, antecedents: Antecedents) -> Iterator[Tokens]:
    """A condition counts only if its sentence goes on into a display, or comes from one."""
    formulas, text = sentence.formulas, sentence.text
    is_closed = text.endswith(".") and not text[0].islower()
    has_a_vector = bool(_NOT_ZERO.search(" ".join([text, *map(written, formulas[:8])])))
    was_doubted = was_of_the_topic = False
    for clause in _clauses(sentence):
        if is_closed and _A_CONDITION.match(clause.text):
            continue
        yield from (x for f in clause.formulas for x in singular_by(f, has_a_vector=has_a_vector))
        if was_of_the_topic and _ELLIPTIC.fullmatch(clause.text):
            was_doubted |= _HEDGES.search(clause.text) is not None
        else:
            was_doubted, was_of_the_topic = _casts_doubt(clause.text), _is_of_the_topic(clause.text)
        if was_doubted:
            yield from _matrices_of(clause, sentence, antecedents)


def _clauses(sentence: Sentence) -> Iterator[_Clause]:
    plain, start = FORMULA.join(gap.lower() for gap in sentence.gaps), 0
    ends = [found.start() for found in _A_BREAK.finditer(plain)]
    for left, right in pairwise([0, *ends, len(plain)]):
        gaps = plain[left:right].split(FORMULA)
        own = sentence.formulas[start : start + len(gaps) - 1]
        yield _Clause("".join(map(str.__add__, gaps, [*map(_mark_of, own), ""])), start, gaps, own)
        start += len(own)


def _mark_of(formula: Tokens) -> str:
    latex = written(formula)
    if latex == "0" or (latex.startswith((r"\lambda", r"\sigma")) and latex.endswith("=0")):
        return "0"
    if latex.endswith("^{-1}"):
        return "§⁻"
    return "1" if _A_NUMERAL.fullmatch(latex) else "#" if _A_SIZE.fullmatch(latex) else FORMULA


def _is_of_the_topic(text: str) -> bool:
    return bool(_TOPIC.search(text)) or any(a.search(text) and b.search(text) for a, b in _IN_PAIRS)


def _casts_doubt(text: str) -> bool:
    """To speak of its inverse is to take that for granted, unless a word hedges."""
    rest, affirmations = _AFFIRMS.subn("", text := _OTHER_SENSES.sub("", text))
    is_granted = bool(affirmations or _INVERTS.search(rest))
    return _is_of_the_topic(rest) or (is_granted and _HEDGES.search(rest) is not None)


def _matrices_of(clause: _Clause, sentence: Sentence, antecedents: Antecedents) -> list[Tokens]:
    """Those that it names, and those in hand if it has a pronoun or names nothing."""
    own = zip(clause.gaps[:-1], clause.formulas, strict=True)
    named = [x for gap, x in own if letters_in(x) and not _BEFORE_A_VALUE.search(gap)]
    found = [matrix for formula in named for matrix in _matrices_in(formula)]
    if named and not _A_PRONOUN.search(clause.text):
        return found
    for names in antecedents.names_before(sentence, clause.first):
        if earlier := [matrix for formula in names for matrix in _matrices_in(formula)]:
            return [*found, *earlier]
    return found


def _matrices_in(formula: Tokens) -> Iterator[Tokens]:
    subject = split(formula, {*words.ALL_RELATIONS, ":"})[0]
    for own in split(subject, ",") if r"\times" not in texts(subject) else ():
        if written(own).endswith("^{-1}"):
            own = own[1:-6] if is_enclosed(own[:-5], "(") else own[:-5]
        if factors_of(own) and "mathbb" not in own[0].text:
            yield own


def singular_by(formula: Tokens, *, has_a_vector: bool = False) -> Iterator[Tokens]:
    """The A of det A = 0, of rank A = r, of ker A ≠ 0, of A = uvᵀ, and of Av = 0 beside v ≠ 0."""
    sides = split(formula, words.ALL_RELATIONS)
    if not sides[1:]:
        return
    if is_capital(formula[0].text) and _AN_OUTER_PRODUCT.fullmatch(written(formula)):
        yield from _matrices_in(sides[0])
    signs = {*texts(formula)} & words.ALL_RELATIONS
    for side in sides:
        others = [written(own) for own in sides if own is not side]
        if (found := _MEASURES.match(written(side))) is None:
            is_barred = texts(side[:1]) == texts(side[-1:]) == ["|"]
            yield from _matrices_in(side[1:-1]) if is_barred and others == ["0"] else ()
            continue
        if found["rank"]:
            is_full = signs <= {"=", r"\ge"} and any(map(_A_SIZE.fullmatch, others))
        elif found["kernel"]:
            is_full = signs == {"="} and not {"0", r"\{0\}"}.isdisjoint(others)
        else:
            is_full = "=" not in signs or "0" not in others
        start = next(i for i in range(len(side) + 1) if len(written(side[:i])) >= found.end())
        operand = side[start + 1 : -1] if is_enclosed(side[start:], "(", "[") else side[start:]
        yield from () if is_full else _matrices_in(operand)
    if len(sides[0]) <= 3 and (kills := _KILLS.fullmatch(written(formula))):
        if has_a_vector or re.search(r"[1^]", kills["vector"]):
            yield from _matrices_in(formula[:1]) if "_" not in texts(formula) else ()


def factors_of(matrix: Tokens) -> tuple[str, ...]:
    """The families of a product, each with a prime if it is transposed. A sum has none."""
    factors: list[str] = []
    if not {*words.SIGNS, "("}.isdisjoint(texts(matrix)):
        return ()
    for last, token, after in zip(
        ["", *texts(matrix)], matrix, [*texts(matrix[1:]), ""], strict=False
    ):
        is_raised = last in ("^", "{") or token.text == "'"
        if factors and is_raised and token.text in _TRANSPOSES:
            factors[-1] += "'"
        elif token.kind is Kind.LETTER and is_capital(token.text) and last not in ("_", "^", "{"):
            factors.append(token.text + "_" * (after == "_"))
    return tuple(factors)
