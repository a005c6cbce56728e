"""Names, numbers and brackets in LaTeX, and what the parts of the typesetter ask of the whole."""

import re
import unicodedata
from typing import Protocol

from numerics.plain_text import OR
from numerics.terms import Term

_GREEK = {
    *"alpha beta gamma delta epsilon varepsilon zeta eta theta iota kappa lambda mu nu xi".split(),
    *"pi rho sigma tau upsilon phi varphi chi psi omega".split(),
    *"Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega".split(),
}
_TALL = re.compile(r"\\(frac|sum|sup|int|lim|binom|left|prod|begin|m(ax|in)_|inf_)")


def greek_command(character: str) -> str | None:
    words = unicodedata.name(character, "").replace("LAMDA", "LAMBDA").split()
    if len(words) != 4 or words[0] != "GREEK" or words[2] != "LETTER":
        return None
    name = words[3].lower() if words[1] == "SMALL" else words[3].capitalize()
    return f"\\{name}" if name in _GREEK else None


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


def word(text: str) -> str:
    if text in _GREEK:
        return f"\\{text}"
    letters = [
        c if c.isascii() and c.isalnum() else r"\_" if c == "_" else _foreign(c) for c in text
    ]
    return (
        letters[0]
        if len(letters) == 1
        else text
        if text.isascii() and text.isdigit()
        else rf"\mathit{{{''.join(letters)}}}"
    )


def _foreign(character: str) -> str:
    command = greek_command(character)
    if "À" <= character <= "ÿ":
        return rf"\textit{{{character}}}"
    return f"{{{command}}}" if command else rf"\mathrm{{[U{ord(character):04X}]}}"


class Setter(Protocol):
    def latex(self, term: Term, at_least: int = OR) -> str: ...

    def small(self, term: Term, at_least: int = OR) -> str:
        """For a script."""

    def name(self, label: str) -> str: ...
