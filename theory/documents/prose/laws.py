"""What the name of a law says of a variable that has it, and of its density."""

import re
from collections.abc import Iterator, Sequence

from theory.documents.prose.descriptions import is_the_sole_subject
from theory.documents.prose.templates import UNQUALIFIED, filled, said_of_each, subjects_of
from theory.documents.syntax.brackets import is_enclosed, partners, signs_of, split, texts
from theory.documents.syntax.tokens import Tokens, written

_IS_DRAWN = re.compile(
    r" ((is|be) (drawn|sampled) from|(is|be) distributed (as|according to)|"
    r"(has|have|follows?)( the)? (law|distribution|density)) §"
)
_ENDS = re.compile(rf"{UNQUALIFIED}|,? independently\b")
_IN_SOME_CASE = re.compile(r"\b(given §|condition\w*|with probability|limit|approximately)", re.I)
_NORMAL = re.compile(r"(\\math(cal|rm|sf)\{)?N(ormal)?\}?")
_A_SQUARE = r"\\?\w+(_\w)?\^\{?2\}?(_\w)?"
_A_VARIANCE = re.compile(rf"1|\\Sigma|I(_\w)?|{_A_SQUARE}( ?I(_\w)?)?")
_NAME = re.compile(r"\\(mathrm|text|mathsf)\{ ?(\w+) ?\}")
# Those whose parameters all authors write alike. #1 stands for the first.
_OTHERS = {
    "Ber(n|noulli)?": (r"@ \in \{0, 1\}", r"\mathbb{E}[@] = #1", r"\mathbb{E}[@^2] = #1"),
    "Bin(om|omial)?": (
        r"\mathbb{E}[@] = (#1) \cdot (#2)",
        r"\mathrm{Var}(@) = (#1) \cdot (#2) \cdot (1 - (#2))",
    ),
    "Poi(s|ss|sson)?": (r"\mathbb{E}[@] = #1", r"\mathrm{Var}(@) = #1"),
}
_DENSITIES = re.compile(r" (be|is|are|denotes?) the (densit(y|ies)|pdfs?) of( the| an?)? ")
_OF_THE_NORMAL = r"@(u) = \frac{1}{\sqrt{2 \pi \cdot #}} \exp(-\frac{(u - (#))^2}{2 \cdot #})"


def _parameters(law: Tokens) -> tuple[Tokens, Tokens] | None:
    """Of a normal law, if the second is plainly the variance."""
    if law and _NORMAL.fullmatch(law[0].text) and is_enclosed(law[1:], "("):
        mean, *spread = split(law[2:-1], ",")
        if len(spread) == 1 and _A_VARIANCE.fullmatch(written(spread[0])):
            return mean, spread[0]
    return None


def moments(subject: Tokens, law: Tokens) -> Iterator[Tokens]:
    if not subjects_of(subject) or signs_of(subject):
        return
    if (own := _parameters(law)) is not None:
        yield from said_of_each(r"\mathbb{E}[@] = #", subject, own[0])
        yield from said_of_each(r"\mathrm{Var}(@) = #", subject, own[1])
    elif is_enclosed(law[1:], "(", "[") and (name := _NAME.fullmatch(law[0].text)):
        parameters = split(law[2:-1], ",")
        meanings = next((x for own, x in _OTHERS.items() if re.fullmatch(own, name[2])), ())
        if len(parameters) == len({*re.findall(r"#\d", "".join(meanings))}):
            yield from (x for own in meanings for x in said_of_each(own, subject, *parameters))


def source_of(formulas: Sequence[Tokens], gaps: Sequence[str], place: int) -> Tokens:
    """The A of "X is drawn from A"."""
    if not _IS_DRAWN.fullmatch(f"{gaps[place + 1]}§") or place + 1 == len(formulas):
        return ()
    is_plain = _ends_at(gaps, place + 1) and not _IN_SOME_CASE.search("§".join(gaps[: place + 1]))
    return formulas[place + 1] if is_plain and is_the_sole_subject(formulas, gaps, place) else ()


def _ends_at(gaps: Sequence[str], place: int) -> bool:
    return _ENDS.match("§".join(gaps[place + 1 : place + 3])) is not None


def deviations(formula: Tokens) -> Iterator[Tokens]:
    """The σ of each N(μ, σ²) in it."""
    for start, stop in partners(formula).items():
        if start and (own := _parameters(formula[start - 1 : stop + 1])) is not None:
            if re.fullmatch(r"\\sigma(_\w)?\^\{?2\}?", written(own[1])):
                yield own[1][: texts(own[1]).index("^")]


def density(subject: Tokens, law: Tokens) -> Iterator[Tokens]:
    if len(subject) == 1 and (own := _parameters(law)) is not None:
        mean, variance = own
        is_of_a_number = re.fullmatch(f"1|{_A_SQUARE}", written(variance)) is not None
        if is_of_a_number and all(token.text != "u" for token in law):
            yield filled(_OF_THE_NORMAL, law[0], subject, variance, mean, variance)


def whose_density(formulas: Sequence[Tokens], gaps: Sequence[str], place: int) -> Tokens:
    """The law of p, or of q, in "p and q are the densities of A and B"."""
    is_second = place > 0 and gaps[place] == " and " and len(formulas[place - 1]) == 1
    is_first = gaps[place + 1] == " and "
    verb = place + 1 + is_first
    if verb >= len(formulas) or not (said := _DENSITIES.fullmatch(gaps[verb])):
        return ()
    is_a_pair = said[2].endswith("s")
    last = verb + is_a_pair
    if is_first + is_second != is_a_pair or last >= len(formulas) or not _ends_at(gaps, last):
        return ()
    is_plain = is_the_sole_subject(formulas, gaps, place - is_second)
    is_listed = not is_a_pair or gaps[last] == " and "
    return formulas[verb + is_second] if is_plain and is_listed else ()
