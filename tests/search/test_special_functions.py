"""Γ, B, erf, asin and acos, from the readers to the verdicts."""

import pytest
import sympy

import lemmata
from support import run, verdict
from theory.plain.parser import read_statement
from theory.symbolic.from_sympy import read_sympy
from theory.symbolic.to_sympy import to_sympy

ALL = "Gamma(x) + Beta(x, y) + erf(x) < asin(x)*acos(y)"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Gamma(n + 1) == factorial(n); n >= 0", "proved"),
        ("Gamma(n) == factorial(n); n >= 1", "refuted"),
        ("Gamma(x) > 0; x > 0", "proved"),
        ("Gamma(x) > 0; x > -1; x != 0", "refuted"),
        ("Gamma(x + 1) == x*Gamma(x)", "undefined"),
        ("Gamma(1/2)**2 == pi", "proved"),
        ("Gamma(x) > 0.88; x >= 1; x <= 2", "proved"),
        ("Beta(x, y) == Beta(y, x); x > 0; y > 0", "proved"),
        ("Beta(x + 1, y) == x/(x + y)*Beta(x, y); x > 0; y > 0", "proved"),
        ("Beta(x + 1, y) == y/(x + y)*Beta(x, y); x > 0; y > 0", "refuted"),
        ("erf(-x) == -erf(x)", "proved"),
        ("erf(x) <= 2*x/sqrt(pi); x >= 0", "proved"),
        ("erf(x) <= x; x >= 0", "refuted"),
        ("limit(erf(x), x, oo) == 1", "proved"),
        ("integral(exp(-x**2), x, 0, oo) == sqrt(pi)/2", "proved"),
        ("asin(x) + acos(x) == pi/2; abs(x) <= 1", "proved"),
        ("asin(x) + acos(x) == pi/2", "undefined"),
        ("asin(sin(x)) == x", "refuted"),
        ("diff(acos(x), x) == -1/sqrt(1 - x**2); abs(x) < 1", "proved"),
        ("limit(asin(x), x, 1, '-') == pi/2", "proved"),
        ("Gamma*erf > 0; Gamma > 0; erf > 0", "proved"),
    ],
)
def test_a_claim_gets_its_verdict(text, expected):
    show, *given = text.split("; ")
    assert verdict(lemmata.Claim("c", show, given, integers="n")) == expected


def test_they_are_printed_and_read_back():
    statement = read_statement(ALL)
    assert str(statement) == ALL == str(read_sympy(to_sympy(statement)))
    assert to_sympy(statement).has(sympy.gamma, sympy.beta, sympy.erf, sympy.asin, sympy.acos)
    typeset = lemmata.Claim("c", ALL)._repr_latex_()
    assert all(
        word in typeset for word in (r"\Gamma", "{B}", "x, y", "{erf}", r"\arcsin", r"\arccos")
    )


def test_latex_has_the_inverse_sine_and_cosine():
    result = run("prove", "--latex", r"\arcsin x + \arccos x = \pi/2", "--given", r"|x| \le 1")
    assert result.stdout.startswith("proved")
