"""What is said of a whole function, such as f ≥ 0 or F = f + g, as a fact about its values."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from dataclasses import replace

from theory.documents.context import formulas
from theory.documents.prose.templates import filled
from theory.documents.syntax import vocabulary as words
from theory.documents.syntax.brackets import partners, signs_of, split, texts
from theory.documents.syntax.dependence import subscript_at
from theory.documents.syntax.facts import Fact
from theory.documents.syntax.tokens import Kind, Token, Tokens, written

_FUNCTIONS = frozenset({*"fghFG", r"\ell", r"\phi", r"\varphi", r"\psi"})
_GREEK = "alpha beta gamma delta epsilon varepsilon eta lambda mu tau"
_ARITHMETIC = frozenset({*"0123456789+-_{}^,[]()|.", r"\frac", r"\sum", r"\in", *words.RELATIONS})
# Another letter may be a function too, or an operator.
_COEFFICIENTS = frozenset({*"abcijkmntN", *(rf"\{x}" for x in _GREEK.split())})
_BOUNDS = frozenset("BCKLMR")
_OFTEN_NUMBERS = ("h", r"\ell")  # a step, a layer
_OF_A_LOSS = re.compile(r"^\||\\ge ?0$|\\in ?\[|^0\\le")
_AN_INTERVAL = re.compile(r"\[[^][]+,[^][]+\]")
_VARIABLES = "uvw"


def arities_in(step: Tokens) -> dict[str, int]:
    """Of the usual letters for functions that it applies, each time to so many arguments."""
    closing, counts = partners(step), dict[str, set[int]]()
    for i in _places_of_functions(step):
        start = _end_of_name(step, i)
        is_applied = texts(step[start : start + 1]) == ["("] and start in closing
        count = len(split(step[start + 1 : closing[start]], ",")) if is_applied else 0
        counts.setdefault(step[i].text, set()).add(count)
    return {x: min(own) for x, own in counts.items() if len(own) == 1 and 0 < min(own) < 4}


def pointwise(fact: Fact, arities: dict[str, int], functions: Collection[str]) -> Fact:
    """`functions` has the families that the whole document applies."""
    formula = _without_its_domain(fact.formula)
    places = list(_places_of_functions(formula))
    counts = {arities[formula[i].text] for i in places if formula[i].text in arities}
    are_functions = all(_family(formula, i) in functions for i in places)
    if len(counts) != 1 or not are_functions or not _is_of_whole_functions(formula, places):
        return fact
    letters = [formula[0].spelt(x, Kind.LETTER) for x in _VARIABLES[: counts.pop()]]
    point = filled(f"({', '.join('#' * len(letters))})", formula[0], (), *([x] for x in letters))
    ends = {_end_of_name(formula, i) - 1 for i in places}
    lifted = [x for i, token in enumerate(formula) for x in (token, *(point if i in ends else ()))]
    if fact.definition is None:
        return replace(fact, formula=lifted, variables=[*fact.variables, *letters])
    value = formulas.value_in(lifted)
    return replace(fact, formula=lifted, definition=value and replace(value, is_read=True))


def _without_its_domain(formula: Tokens) -> Tokens:
    """f ∈ [0, 1], for f: X → [0, 1] where X is no space that is read."""
    subject, *types = split(formula, ":")
    if len(types) != 1 or signs_of(types[0]) != [r"\to"] or r"\mathbb{R}" in texts(types[0]):
        return formula
    values = split(types[0], (r"\to",))[1]
    is_a_range = _AN_INTERVAL.fullmatch(written(values)) is not None
    return filled(r"@ \in #", formula[0], subject, values) if is_a_range else formula


def _is_of_whole_functions(formula: Tokens, places: list[int]) -> bool:
    """Each term of an equation must have one. f ≠ 0 says nothing of a single value."""
    is_an_equation = "=" in signs_of(formula)
    usual = (
        _ARITHMETIC | _FUNCTIONS | _COEFFICIENTS | ({"T"} if r"\sum" in texts(formula) else set())
    )
    is_plain = {*texts(formula)} <= (usual if is_an_equation else usual | _BOUNDS) - {r"\ne"}
    following = (formula[_end_of_name(formula, i) :][:1] for i in places)
    are_bare = all({*texts(own)} <= {"|", *words.SIGNS, *words.ALL_RELATIONS} for own in following)
    if not (is_plain and are_bare):
        return False
    if not is_an_equation:
        may_be_a_number = any(formula[i].text in _OFTEN_NUMBERS for i in places)
        return len(places) == 1 and (
            not may_be_a_number or bool(_OF_A_LOSS.search(written(formula)))
        )
    terms = (own for side in split(formula, "=") for own in split(side, words.SIGNS) if own)
    return all(len(list(_places_of_functions(own))) == 1 for own in terms)


def _places_of_functions(formula: Tokens) -> Iterator[int]:
    places = [i for i, x in enumerate(formula) if x.text in _FUNCTIONS]
    bases = [i for i, x in enumerate(formula[1:]) if x.text == "_"] if places else []
    scripts = {id(x) for i in bases for x in subscript_at(formula, i)}
    return (i for i in places if id(formula[i]) not in scripts)


def _end_of_name(formula: Tokens, place: int) -> int:
    script: list[Token] = [*subscript_at(formula, place)]
    is_braced = texts(formula[place + 2 : place + 3]) == ["{"]
    return place + 1 + (1 + len(script) + 2 * is_braced if script else 0)


def _family(formula: Tokens, place: int) -> str:
    return formula[place].text + ("_()" if subscript_at(formula, place) else "()")
