"""Typed terms are set as a paper would write them, and every operator has every form."""

import re
from xml.etree import ElementTree

import pytest
from typed_examples import EXAMPLES, OF_NUMBERS, TYPES, example

from lemmata import Claim
from numerics.terms.abbreviations import ABBREVIATIONS
from numerics.terms.operators import OPERATORS
from numerics.terms.plain_text import plain_text
from numerics.terms.tree import Op, subterms
from reports.markup import Html
from reports.mathematics import Typesetter
from reports.typesetting.values import told_value
from theory.papers.model import Paper
from theory.plain.parser import read_statement, read_value


def tight(latex):
    return re.sub(r"\\[,; ]|\s", "", latex)


@pytest.mark.parametrize(
    ("plain", "latex"),
    [
        ("a(t + 1)**2", "a_{t+1}^{2}"),
        ("b(t)[k]", "(b_{t})_{k}"),
        ("(A @ x)[1] + A[1, k]", "(Ax)_{1}+A_{1,k}"),
        ("transpose(A + B) @ transpose(inv(A))", r"(A+B)^{\top}(A^{-1})^{\top}"),
        ("(x @ y)*v", r"(x^{\top}y)v"),
        ("(x @ y)**2", r"(x^{\top}y)^{2}"),
        ("A @ (x - z)", "A(x-z)"),
        ("A @ fit(z + z, d)", "A(z+z)"),
        ("A @ (-x)", "A(-x)"),
        ("norm2(x)**2 + norm2(A)", r"\|x\|_{2}^{2}+\|A\|_{F}"),
        ("E(X**2) - E(X)**2", r"\mathbb{E}[X^{2}]-(\mathbb{E}[X])^{2}"),
        ("Var(Z(k)) + P(X > 0)", r"\operatorname{Var}(Z_{k})+\mathbb{P}(X>0)"),
        ("E(E_given(X, Y))", r"\mathbb{E}[\mathbb{E}[X\midY]]"),
        ("grad(f, b(t))", r"\nablaf(b_{t})"),
        ("diff(g, c)", r"g^{\prime}(c)"),
        ("product(1 + a(i), i, 1, n)", r"\prod_{i=1}^{n}(1+a_{i})"),
        ("maximum(a(i), i, 1, n)*c", r"\left(\max_{1\lei\len}a_{i}\right)c"),
        ("[[1, 0], [c, 1]]", r"\begin{pmatrix}1&0\\c&1\end{pmatrix}"),
    ],
)
def test_a_term_is_set_in_the_usual_notation(plain, latex):
    assert (
        Typesetter({}).latex(read_value(plain, TYPES)).replace(r"\,", "").replace(" ", "") == latex
    )


@pytest.mark.parametrize(
    ("notation", "latex"),
    [
        ("x^*", r"(x^*_{t})^{\top}"),
        (r"x_\star", r"(x_\star)_{t}^{\top}"),
        ("x'", r"(x'_{t})^{\top}"),
    ],
)
def test_an_authors_script_is_never_doubled(notation, latex):
    assert tight(Typesetter({"b": notation}).latex(read_value("transpose(b(t))", TYPES))) == latex


@pytest.mark.parametrize(
    ("text", "latex", "words"),
    [
        ("(1, 2e-9, ...) from index 0", r"(1,2\cdot10^{-9},\dots)", " from index 0"),
        ("[[0, -1/2]]", r"\begin{pmatrix}0&-1/2\end{pmatrix}", ""),
        ("(true, false)", r"(\text{true},\text{false})", ""),
        ("u -> v -> u*v", r"\left((u,v)\mapstouv\right)", ""),
    ],
)
def test_a_witness_is_set_from_its_text(text, latex, words):
    found, rest = told_value(Typesetter({}), text)
    assert (tight(found), rest) == (latex, words)


@pytest.mark.parametrize(
    ("label", "latex"),
    [
        ("x_{t+1}", "x_{t+1}"),
        ("hat(theta)_t∗", r"\hat{\theta}_{t}^{*}"),
        ("w^{(k)}", "w^{(k)}"),
        ("ell_{i,j}'", r"\ell_{i,j}^{\prime}"),
        ("input(x)", r"\mathit{input\mathrm{[U0028]}x\mathrm{[U0029]}}"),
    ],
)
def test_a_label_from_latex_is_set_as_it_was_written(label, latex):
    assert tight(Typesetter({}).name(label)) == latex


def test_a_guard_is_set_as_a_range():
    show = example("forall(k, k < 1 or k > n or a(k) > 0)").show
    assert tight(Typesetter({}).latex(show)) == r"\forallk\in\mathbb{Z},k\ge1,k\len[a_{k}>0]"


def test_the_examples_have_every_operator_and_every_notion():
    shown = [example(text).show for text in (*EXAMPLES, *OF_NUMBERS)]
    parts = subterms(*shown, inside_functions=True)
    assert set(OPERATORS) - {part.op for part in parts} == {
        Op.SOME,
        Op.DIVERGES,
    }  # the kernel's own
    assert {part.value for part in parts if part.op is Op.NAMED} == set(ABBREVIATIONS)


@pytest.mark.parametrize("text", [*EXAMPLES, *OF_NUMBERS])
def test_each_has_a_plain_a_typeset_and_a_sympy_form(text):
    claim = example(text)
    assert read_statement(plain_text(claim.show), claim.sorts) == claim.show
    assert Claim("c", claim.sympy, sorts=claim.sorts).show.names == claim.show.names
    page = ElementTree.fromstring(
        f"<p>{Html(Paper('', ())).math(claim.show)}</p>".replace("<wbr>", "")
    )
    assert page[0].tag == "math"
    assert "\\" not in "".join(page.itertext())  # which an unknown command leaves behind
