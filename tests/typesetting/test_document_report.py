"""The report on a user's document, and the parts of it that their own LaTeX can input."""

import re
import shutil

import pytest

import lemmata
from reports.documents import render
from reports.pdf import compile_pdf
from reports.typesetting.quotations import pieces_of
from support import AMPLE, run

needs_tex = pytest.mark.skipif(shutil.which("pdflatex") is None, reason="TeX is not installed")
PAPER = r"""\documentclass{article}
\begin{document}
\section{Squares \& 100\% of norms}
\begin{lemma}\label{lem:sum_of_squares}
Let $a, b \in \mathbb{R}$. Then $2ab \le a^2 + b^2$.
\end{lemma}
\begin{proof}
\begin{align}
  a^2 + b^2 &= (a - b)^2 + 2ab \label{eq:a_b} \\
  &\ge 2ab .
\end{align}
\end{proof}
\section{A slip}
Let $x, g \in \mathbb{R}^d$ and $\eta > 0$. Expanding the square,
\[ \lVert x - \eta g \rVert^2 = \|x\|^2 + 2\eta \langle g, x \rangle + \eta^2 \|g\|^2 . \]
The loss satisfies
\[ u^2 + w \le \sqrt{v} + 3 . \]
\end{document}
"""
ARTICLE = r"""\documentclass{article}
\usepackage{lemmata}
\input{fragments}
\newcommand{\fit}{an author's own command}
MACROS
\begin{document}
\lemmatatable \lemmatafinding{1} \lemmataproof{eq:a_b} \fit, and \bestgamma.
\end{document}
"""


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    (path := tmp_path_factory.mktemp("paper") / "main.tex").write_text(PAPER)
    paper = lemmata.load(path)
    return render(paper, lemmata.check(paper, timeout=AMPLE, jobs=1, proofs=True))


@pytest.fixture(scope="module")
def page(files):
    return " ".join(files["report.html"].decode().split())


def test_the_summary_does_not_pass_open_steps_off_as_checked(page):
    summary = page.partition('<h2 id="findings">')[0]
    assert re.search(r"Of 5 steps, 3 are proved and .*1 is flagged.*The other 1 may be", summary)
    assert "Lemma lem:sum_of_squares" in summary and "pytest" not in page


def test_a_slip_shows_its_source_and_its_correction(page):
    findings = page.partition('<h2 id="findings">')[2].partition('<h2 id="steps">')[0]
    assert r"<code>15 | \[ \lVert x" in findings
    assert re.search(r"<code>\+ [^<]*\^2 - 2\\eta \\langle", findings)


def test_the_number_of_a_finding_stands_apart_from_that_of_its_section(page):
    assert '<h3 id="finding-1">1. Section 2. A slip</h3>' in page


def test_a_chain_is_shown_whole_with_a_mark_on_each_relation(page):
    (chain,) = (own for own in page.split('class="group chain"') if "formula continued" in own)
    assert chain.count('<details class="link is-proved"') == 2
    assert set(re.findall('href="#([^"]*)"', page)) <= set(re.findall(' id="([^"]*)"', page))


def test_the_report_has_the_numbers_of_the_paper(page):
    assert "<h3>2. A slip</h3>" in page and "<span>(1)</span>" in page and "<span>(2)<" in page


def test_a_slip_is_worked_out_in_the_authors_notation(page):
    findings = page.partition('<h2 id="findings">')[2].partition("<strong>Source.")[0]
    assert "Did you mean <math" in findings and "Then the left side is <math" in findings
    assert "<code>" not in findings


@pytest.mark.parametrize(
    ("latex", "pieces"),
    [
        (r"a-b\le-c+f(x-y)", ["a", "-b", r"\le-c", "+f(x-y)"]),
        (r"(\frac12)^{n-1}=x^-", [r"\left(\frac12\right)^{n-1}", "=x^-"]),
        (r"x\in[0,\frac12)", [r"x\in[0,\frac12)"]),
    ],
)
def test_a_typed_relation_breaks_only_outside_its_brackets(latex, pieces):
    assert pieces_of(latex) == pieces


def test_the_bars_of_a_norm_keep_one_height(page):
    assert "&#x02016;" in page and "<mo>&#x02016;" not in page


@needs_tex
def test_tex_sets_the_report(files):
    assert not re.findall(r"Overfull.*|.*undefined.*|.*multiply.defined.*", compile_pdf(files)[1])


@needs_tex
def test_the_parts_compile_in_a_plain_article(files):
    macros = run("gamma", "--m", "1e6", "--problem", "circle", "--digits", "5", "--latex").stdout
    article = ARTICLE.replace("MACROS", macros).encode()
    assert not re.findall(
        r"Overfull.*|.*undefined.*", compile_pdf(files | {"report.tex": article})[1]
    )
