"""The definition that a name such as "the digamma function" or "the sample mean" stands for."""

import re
from collections.abc import Iterable, Sequence

from theory.documents.elaboration.phrases import verb_in
from theory.documents.prose.descriptions import is_the_sole_subject
from theory.documents.prose.templates import A_SAMPLE, UNQUALIFIED, filled, subjects_of
from theory.documents.syntax import vocabulary as words
from theory.documents.syntax.brackets import signs_of, split, texts
from theory.documents.syntax.syntax import root_letter
from theory.documents.syntax.tokens import Tokens, written

_STANDARD = r"(the |an? )?standard (normal|gaussian)( distribution| law| random variable)?"
_DISTRIBUTION = r"(c\.?d\.?f\.?|(cumulative )?distribution function)"
_DENSITY = r"(p\.?d\.?f\.?|(probability )?density( function)?)"
_FUNCTIONS = {
    r"digamma function": r"@(u) = \frac{d}{du} \log \Gamma(u)",
    r"(logistic )?sigmoid( function)?|logistic function": r"@(u) = \frac{1}{1 + \exp(-u)}",
    r"logit function": r"@(u) = \log \frac{u}{1 - u}",
    r"softplus( function)?": r"@(u) = \log(1 + \exp(u))",
    r"relu( activation)?( function)?": r"@(u) = \max(u, 0)",
    rf"{_STANDARD} {_DISTRIBUTION}|{_DISTRIBUTION} of {_STANDARD}": (
        r"@(u) = \frac{1}{2} (1 + \mathrm{erf}(\frac{u}{\sqrt{2}}))"
    ),
    rf"{_STANDARD} {_DENSITY}|{_DENSITY} of {_STANDARD}": (
        r"@(u) = \frac{1}{\sqrt{2 \pi}} \exp(-\frac{u^2}{2})"
    ),
}
_IS = r",? (?:(?:is|be|denotes?|being|for|stands for) )?the "
_QUALIFIED = re.compile(r",? (of|with|over|on|at|in) ")
_ONE_OF_SEVERAL = re.compile(r"\b(includ\w+|examples?|e\.g|instance|among|popular|common)\b", re.I)
_IS_AN_EXAMPLE = re.compile(
    r",? (is|as|being) (\w+ )?(an?|one) (\w+ )?(example|instance|choice|option)"
)
_OF_VECTORS = re.compile(r"\\mathbb\{R\}\^|multivariate|dimension")
_A_DECOMPOSITION = re.compile(
    r"[^=]+=(?P<left>[PQUV]) ?(\\Sigma|\\Lambda|[DS]) ?(?P<right>[PQUVW])\^\{?(\\top|T)\}?"
)
_DECOMPOSES = re.compile(r"\b(singular value |spectral |eigen(value)?[ -]?)decomposition|\bSVD\b")
_ANOTHER_KIND = re.compile(r"generali[sz]ed|weighted|[Uu]nlike|similar|analog")
_A_MEAN = re.compile(r"\\(bar|overline)\{")


def _is_called(phrase: str, formulas: Sequence[Tokens], gaps: Sequence[str], place: int) -> bool:
    after = "§".join(gaps[place + 1 : place + 3]).lower()
    if "the " not in f"{gaps[place].lower()} {after}":
        return False
    if re.search(rf"(?<!\bof )\bthe ({phrase}),? $", gaps[place].lower()):
        return not _QUALIFIED.match(after)
    is_said = re.match(rf"{_IS}({phrase}){UNQUALIFIED}", after) is not None
    return is_said and is_the_sole_subject(formulas, gaps, place)


def named(
    formulas: Sequence[Tokens], gaps: Sequence[str], place: int, earlier: Iterable[Tokens]
) -> list[Tokens]:
    """The gaps are the words round the formulas of a sentence, and `earlier` those in force."""
    if factors := _A_DECOMPOSITION.fullmatch(written(formulas[place])):
        return _of_a_decomposition(formulas[place], factors, "§".join(gaps[place : place + 2]))
    if signs_of(formulas[place]) or len(subjects := subjects_of(formulas[place])) != 1:
        return []
    (subject,) = subjects
    head = subject[: texts(subject).index("(")] if "(" in texts(subject) else subject
    if len(head) > 1 or "," in texts(subject):  # a script may be a parameter
        return []
    if _ONE_OF_SEVERAL.search("§".join(gaps[: place + 1])) or _IS_AN_EXAMPLE.match(gaps[place + 1]):
        return []
    for phrase, meaning in _FUNCTIONS.items():
        if _is_called(phrase, formulas, gaps, place):
            has_vectors = _OF_VECTORS.search(" ".join([*gaps, *map(written, formulas)]))
            return [] if has_vectors and _STANDARD in phrase else [filled(meaning, head[0], head)]
    if len(subject) == 1 and _A_MEAN.match(subject[0].text):
        if _is_called(r"(sample|empirical) (mean|average)", formulas, gaps, place):
            return _mean_of_a_sample(subject, earlier)
    return []


def _of_a_decomposition(formula: Tokens, factors: re.Match[str], words: str) -> list[Tokens]:
    """The outer factors have orthonormal columns, whether it is the full one or the thin one."""
    if not (named := _DECOMPOSES.search(words)) or _ANOTHER_KIND.search(words):
        return []
    if named[0].startswith(("spectral", "eigen")) and factors["left"] != factors["right"]:
        return []
    outer = (x for x in formula if x.text in (factors["left"], factors["right"]))
    return [filled(r"@^\top @ = I", x, [x]) for x in {own.text: own for own in outer}.values()]


def _mean_of_a_sample(mean: Tokens, earlier: Iterable[Tokens]) -> list[Tokens]:
    """x̄ is that of the latest list x₁, …, xₙ."""
    for formula in earlier:
        listed = split(formula[: verb_in(formula)], words.ALL_RELATIONS)[0]
        if r"\dots" in texts(listed) and listed[0].text == root_letter(mean[0].text):
            if not A_SAMPLE.fullmatch(written(listed).replace(" ", "")):
                return []
            size = next(token for token in listed[::-1] if token.text != "}")
            meaning = r"@ = \frac{1}{#} \sum_{i=1}^{#} #_i"
            return [filled(meaning, mean[0], mean, [size], [size], listed[:1])]
    return []
