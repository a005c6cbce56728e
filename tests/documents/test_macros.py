"""A macro means what TeX makes of it, or else the formula that uses it is not read."""

import pytest
from test_latex import readings, table

from lemmata import InputError


@pytest.mark.parametrize(
    ("preamble", "latex", "plain"),
    table(r"""
\newcommand{\nm}{n-1} § 2\nm § 2*n - 1
\newcommand\rate[1][n]{1/\sqrt{#1}} § \rate + \rate[x] § 1/sqrt(n) + 1/sqrt(x)
\def\sq#1{(#1)^2} § \sq ab § a**2*b
\let\old\log \renewcommand{\log}{\old_2} § \log(x) § log(x)/log(2)
\DeclareMathOperator{\rank}{rank} § \rank(A) § rank(A)
\DeclarePairedDelimiter\abs{\lvert}{\rvert} § \abs*{a}\abs[\big]{b} § abs(a)*abs(b)
\newcommand{\z}{a} \providecommand{\z}{b} § \z § a
\newif\iflong \iflong\def\z{a}\else\def\z{b}\fi § \z § b
"""),
)
def test_macros(preamble, latex, plain):
    assert readings(latex, preamble=preamble) == [plain]


@pytest.mark.parametrize(
    ("preamble", "cause"),
    table(r"""
\def\z{\z} § the limit
\def\z{\z\z} § the limit
\def\z#1.{#1} § . is missing
\newcommand\z{a}\newcommand\z{b} § defined twice
\ifdim\hsize>1pt \def\z{a}\else\def\z{b}\fi § which branch
"""),
)
def test_macros_that_cannot_be_trusted(preamble, cause):
    with pytest.raises(InputError, match=cause):
        readings(r"\z", preamble=preamble)
