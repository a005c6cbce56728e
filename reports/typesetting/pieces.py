"""Numbers and brackets in LaTeX, and what the parts of the typesetter ask of the whole."""

import re
from typing import Protocol

from numerics.terms.plain_text import OR
from numerics.terms.tree import Term

_TALL = re.compile(r"\\(frac|sum|sup|int|lim|binom|left|prod|begin|m(ax|in)_|inf_)")


def number_latex(text: str) -> str:
    """A decimal string, perhaps with an exponent."""
    mantissa, _, exponent = text.lower().partition("e")
    if not exponent:
        return mantissa
    power = f"10^{{{exponent.lstrip('+')}}}"
    return power if mantissa == "1" else rf"{mantissa}\cdot {power}"


def fenced(text: str, left: str = "(", right: str = ")") -> str:
    return rf"\left{left} {text} \right{right}" if _TALL.search(text) else f"{left} {text} {right}"


def filled(template: str, inside: str) -> str:
    """A notation such as `\\| # \\|_K`, around its subject."""
    before, _, after = template.partition("#")
    if before.strip() == r"\|" and _TALL.search(inside):
        return rf"\left\| {inside} \right{after.strip()}"
    return f"{before} {inside} {after}"


class Setter(Protocol):
    def latex(self, term: Term, at_least: int = OR) -> str: ...

    def small(self, term: Term, at_least: int = OR) -> str:
        """For a script."""

    def name(self, label: str) -> str: ...
