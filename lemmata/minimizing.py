"""The minimum of a user's own bound."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

from lemmata.best_parameter import DEFAULT_DIGITS
from numerics.regularization.minima.minimum import Minimum, global_minimum
from numerics.terms.errors import InputError
from numerics.terms.sorts import NUMBERS
from numerics.terms.tree import (
    INFINITY,
    MINUS_INFINITY,
    POWERS,
    Op,
    Sort,
    Term,
    free_names,
    is_structured,
    substitute,
    subterms,
    unfold,
)
from theory.claims.readers.numbers import read_number
from theory.plain.parser import read_expression
from theory.plain.wellformed import wellformed

if TYPE_CHECKING:
    from theory.symbolic.rates import Rate

_INFINITIES = {"oo": INFINITY, "inf": INFINITY, "∞": INFINITY, r"\infty": INFINITY}
_INFINITIES |= {f"-{word}": MINUS_INFINITY for word in _INFINITIES}


def minimize(
    expression: object,
    over: object,
    lower: object = None,
    upper: object = None,
    *,
    digits: int = DEFAULT_DIGITS,
    latex: bool = False,
    let: Mapping[object, object] | None = None,
    large: object = None,
) -> Minimum | Rate:
    """The certified global minimum over one name, on (0, oo) unless an end is given.

    The expression is plain text, LaTeX or SymPy. `let` gives values to other names. If some stay
    free, the answer is a `Rate`: as `large` grows, or the only free name does.
    It raises `Uncertified` rather than give an answer that may be wrong.
    """
    term = _formula(expression, latex)
    x = _name(over, term)
    if x.sort is not Sort.REAL:
        raise InputError(f"{x} is an integer, and a minimum is taken only over real numbers")
    values = {_name(y, term): read_number(value, str(y)) for y, value in (let or {}).items()}
    if x in values:
        raise InputError(f"{x} cannot both vary and have a value")
    term = substitute(term, values)
    others = [y for y in free_names(term) if y != x]
    if not others and large is None:
        low = None if lower is None else _end(lower, "the lower end")
        high = INFINITY if upper is None else _end(upper, "the upper end")
        return global_minimum(term, x, low, high, digits)
    growing = _name(large, term) if large is not None else _only_size(others, term)
    if growing == x:
        raise InputError(f"{x} cannot both vary and be large")
    if lower is not None or upper is not None:
        raise InputError(f"a rate is on (0, oo); for another range, give {others[0]} a value")
    from theory.symbolic.rates import rate_of  # SymPy is slow to import

    return rate_of(term, x, growing)


def _only_size(names: list[Term], term: Term) -> Term | None:
    """The one free name, unless it is an exponent."""
    exponents = (part.args[1] for part in subterms(term) if part.op in POWERS)
    return None if names[1:] or any(names[0] in e.names for e in exponents) else names[0]


def _formula(expression: object, latex: bool) -> Term:
    if not isinstance(expression, str):
        from theory.symbolic.from_sympy import read_sympy

        term = unfold(wellformed(read_sympy(expression), statement=False))
    elif latex or "\\" in expression:
        term = _latex_formula(expression)
    else:
        term = read_expression(expression)
    if term.sort not in NUMBERS or term.is_typed or is_structured(term):
        raise InputError("only a formula about real numbers can be minimised")
    return term


def _latex_formula(text: str) -> Term:
    from theory.claims.claim import Claim
    from theory.documents.single import latex_claim

    claim = latex_claim("bound", text.strip().strip("$") + r" \ge 0")
    if not isinstance(claim, Claim):
        raise InputError(
            "the formula has more than one reading, or a part that is not understood; "
            "add brackets, or use the plain syntax"
        )
    if claim.show.op is not Op.GE or claim.given:
        raise InputError("an expression is needed, with no relation or condition")
    return unfold(claim.show.args[0])


def _name(spelt: object, term: Term) -> Term:
    """As the formula spells it, or as LaTeX or the plain syntax would."""
    names, text = {y.label: y for y in free_names(term)}, str(spelt).strip()
    for label in (text, text.translate(dict.fromkeys(map(ord, "\\{}")))):
        if label in names:
            return names[label]
    listed = f"whose names are {', '.join(names)}" if names else "which has no names"
    raise InputError(f"{text} is not in the formula, {listed}")


def _end(value: object, role: str) -> Term:
    if not isinstance(value, int) and (word := str(value).strip().lstrip("+")) in _INFINITIES:
        return _INFINITIES[word]
    return read_number(value, role)
