"""The values in a witness and its working, which arrive as text, in LaTeX."""

import re

from numerics.terms.errors import InputError
from reports.typesetting.pieces import Setter, number_latex
from reports.typesetting.typed import matrix_latex
from theory.plain.parser import read_expression

_WORDS = {"...": r"\dots", "true": r"\text{true}", "false": r"\text{false}"}
_NUMBER = r"-?(?:oo|[0-9./]+(?:e[-+]?[0-9]+)?)"
_LISTS = rf"(?:{_NUMBER}|\.\.\.|true|false|[][(), ])++"


def value_latex(text: str) -> str:
    """A number, or numbers in brackets. A list of lists is a matrix."""

    def matrix(found: re.Match[str]) -> str:
        return matrix_latex([row.split(", ") for row in found[1].split("], [")])

    numbers = re.sub(rf"\.\.\.|true|false|{_NUMBER}", lambda found: _number(found[0]), text)
    return re.sub(r"\[\[(.*?)\]\]", matrix, numbers)


def _number(text: str) -> str:
    return _WORDS.get(text) or number_latex(text).replace("oo", r"\infty")


def told_value(setter: Setter, text: str) -> tuple[str | None, str]:
    """The mathematics, if it can be typeset, and the words that follow it."""
    listed = re.fullmatch(rf"({_LISTS})((?:from index|at every index).*)?", text)
    if listed:
        return value_latex(listed[1].strip()), f" {listed[2]}" if listed[2] else ""
    variables, arrow, body = re.sub(r"\b([uvz]+)(\d+)\b", r"\1_\2", text).rpartition(" -> ")
    try:
        value = setter.latex(read_expression(body))
        points = [setter.latex(read_expression(x)) for x in re.findall(r"[\w']+", variables)]
    except InputError:
        return None, ""
    taken = f"({', '.join(points)})" if points[1:] else "".join(points)
    return rf"\left( {taken} \mapsto {value} \right)" if arrow else value, ""
