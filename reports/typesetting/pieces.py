"""Numbers and brackets in LaTeX, and what the parts of the typesetter ask of the whole."""

import re
from typing import Protocol

from numerics.terms.plain_text import OR
from numerics.terms.tree import Term

# A notation that has one of these as a key prefers it: to \ln, to \exp, and to a transpose.
HABITS = LOG, POWER_OF_E, ANGLES = r"\log", "e^", r"\langle"
_TALL = re.compile(r"\\(frac|sum|sup|int|lim|binom|left|prod|begin|m(ax|in)_|inf_)")


def number_latex(text: str) -> str:
    """A decimal string, perhaps with an exponent."""
    mantissa, _, exponent = text.lower().partition("e")
    if not exponent:
        return mantissa
    power = f"10^{{{exponent.lstrip('+')}}}"
    return power if mantissa == "1" else rf"{mantissa}\cdot {power}"


def is_tall(latex: str) -> bool:
    return _TALL.search(latex) is not None


def _around(left: str, text: str, right: str) -> str:
    return f"{left} {text}{right}" if left[-1:].isalpha() else left + text + right


def fenced(text: str, left: str = "(", right: str = ")") -> str:
    if is_tall(text):
        left, right = rf"\left{left}", rf"\right{right}"
    return _around(left, text, right)


def filled(template: str, inside: str) -> str:
    """A notation such as `\\| # \\|_K`, around its subject."""
    before, _, after = map(str.strip, template.partition("#"))
    if before == r"\|" and after.startswith(before):
        return fenced(inside, before, after)
    return _around(before, inside, f" {after}" if after[:1].isalpha() else after)


class Setter(Protocol):
    def latex(self, term: Term, at_least: int = OR) -> str: ...

    def small(self, term: Term, at_least: int = OR) -> str:
        """For a script."""

    def name(self, label: str) -> str: ...

    def prefers(self, habit: str) -> bool: ...
