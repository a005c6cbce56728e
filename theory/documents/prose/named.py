"""The definition that a name such as "the digamma function" or "the sample mean" stands for."""

import re
from collections.abc import Iterable, Sequence

from theory.documents.prose.descriptions import filled, subjects_of
from theory.documents.syntax.brackets import signs_of, texts
from theory.documents.syntax.syntax import root_letter
from theory.documents.syntax.tokens import Tokens, written

_STANDARD = r"(the |an? )?standard (normal|gaussian)( distribution| law| random variable)?"
_DISTRIBUTION = r"(c\.?d\.?f\.?|(cumulative )?distribution function)"
_DENSITY = r"(p\.?d\.?f\.?|(probability )?density( function)?)"
_FUNCTIONS = {
    r"digamma function": r"@(u) = \frac{d}{du} \log \Gamma(u)",
    r"(logistic sigmoid|sigmoid|logistic)( function)?": r"@(u) = \frac{1}{1 + \exp(-u)}",
    r"logit( function)?": r"@(u) = \log \frac{u}{1 - u}",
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
_ENDS = r"(?=$|[,.;:)]| and\b| ¶)"
_A_SAMPLE = re.compile(r"(?P<x>\\?\w+)_\{?1\}?,((?P=x)_\{?2\}?,)?\\dots,(?P=x)_\{?[a-zA-Z]\}?")


def _is_called(phrase: str, before: str, after: str) -> bool:
    if "the " not in f"{before} {after}".lower():
        return False
    is_before = re.search(rf"\bthe ({phrase}),? $", before.lower())
    return bool(is_before or re.match(rf"{_IS}({phrase}){_ENDS}", after.lower()))


def named(formula: Tokens, before: str, after: str, earlier: Iterable[Tokens]) -> list[Tokens]:
    """The words are those round the formula, and `earlier` the formulas in force."""
    if signs_of(formula) or len(subjects := subjects_of(formula)) != 1:
        return []
    (subject,) = subjects
    head = subject[: texts(subject).index("(")] if "(" in texts(subject) else subject
    for phrase, meaning in _FUNCTIONS.items():
        if _is_called(phrase, before, after) and "," not in texts(subject):
            return [filled(meaning, head[0], head)]
    if len(subject) == 1 and _is_called(r"(sample|empirical) (mean|average)", before, after):
        return _mean_of_a_sample(subject, earlier)
    return []


def _mean_of_a_sample(mean: Tokens, earlier: Iterable[Tokens]) -> list[Tokens]:
    """x̄ is that of the latest list x₁, …, xₙ."""
    for formula in earlier:
        found = _A_SAMPLE.match(written(formula).replace(" ", ""))
        if found and found["x"] == root_letter(mean[0].text) != mean[0].text:
            last: Sequence[str] = texts(formula)
            size = next(t for t in formula[last.index(r"\dots") + 3 :] if t.text.isalpha())
            meaning = r"@ = \frac{1}{#} \sum_{i=1}^{#} #_i"
            return (
                []
                if size.text == "i"
                else [filled(meaning, mean[0], mean, [size], [size], formula[:1])]
            )
    return []
