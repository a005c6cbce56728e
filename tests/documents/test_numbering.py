"""A step has the numbers that TeX prints, or none."""

import re
import shutil
import subprocess

import pytest

import lemmata

PREAMBLE = r"""\usepackage{amsmath,amsthm}
\newtheorem{theorem}{Theorem}[section] \newtheorem{lemma}[theorem]{Lemma}
\newtheorem{cor}{Corollary} \newtheorem*{prop}{Proposition}
"""
ONE = r"\begin{equation} a \le b \label{LABEL} \end{equation}"
ROWS = r"""\section{One} \begin{lemma}\label{lem:a} ONE \end{lemma}
\begin{align} a &\le b \notag \\ c &\le \sum_{\substack{i \\ j}} d \label{LABEL} \\
  \intertext{and} e &\le f \tag{T} \label{LABEL}
  \intertext{so} a &\le f \label{LABEL} \\ \end{align}
\[ a \le b \] \begin{align*} a &\le b \\ c &\le d \end{align*}
\begin{equation}\label{LABEL} \begin{split} a &\le b \\ &\le c \end{split} \end{equation}
\begin{equation} a \le b \nonumber \end{equation}
\section*{None} \begin{prop} ONE \end{prop} \section{Two} \subsection{Below}
\begin{theorem}\label{thm:b} \begin{multline} a \le b \\ + c \label{LABEL} \end{multline}
\end{theorem}
\begin{subequations} \begin{gather} a \le b \label{LABEL} \\ c \le d \label{LABEL} \end{gather}
\end{subequations}
\begin{eqnarray} a &\le& b \nonumber \\ c &\le& d \label{LABEL} \end{eqnarray}
\begin{cor}\label{cor:c} ONE \end{cor} \stepcounter{section} \addtocounter{equation}{2} ONE
"""
FOLLOWED = {
    "article": (
        "article",
        "",
        ROWS + r"\appendix \section{A} \begin{lemma}\label{lem:d}ONE\end{lemma}",
    ),
    "within": ("amsart", r"\numberwithin{equation}{section}", ROWS + r"\appendix\section{A} ONE"),
    "book": ("book", "", rf"\chapter{{C}} {ROWS} \appendix \chapter{{A}} ONE"),
    "format": (
        "report",
        r"\counterwithout{equation}{chapter} \renewcommand{\thesection}{\Roman{section}}",
        r"\chapter{C}" + ROWS + r"\setcounter{equation}{0} \def\theequation{S\arabic{equation}}ONE",
    ),
}


def steps(folder, kind, preamble, body):
    labels = iter(range(100))
    body = re.sub("LABEL", lambda _: f"eq:{next(labels)}", body.replace("ONE", ONE))
    text = rf"\documentclass{{{kind}}}{PREAMBLE}{preamble}\begin{{document}}{body}\end{{document}}"
    (folder / "main.tex").write_text(text)
    return lemmata.load(folder / "main.tex").entries


@pytest.mark.skipif(shutil.which("pdflatex") is None, reason="TeX is not installed")
@pytest.mark.parametrize("name", FOLLOWED)
def test_the_numbers_are_those_of_tex(name, tmp_path):
    found = steps(tmp_path, *FOLLOWED[name])
    command = ["pdflatex", "-draftmode", "-interaction=batchmode", "-halt-on-error", "main.tex"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    pairs = re.findall(r"newlabel\{(.*?)\}\{\{+(.*?)\}", (tmp_path / "main.aux").read_text())
    equations = {label: f"({number})" for label, number in pairs if label.startswith("eq:")}
    assert {s.id: s.equation_number for s in found if s.id in equations} == equations
    assert {step.equation_number for step in found} == {"", *equations.values()}
    theorems = {step.theorem.split()[1] for step in found if step.theorem}
    assert theorems - {"(main.tex:11)"} == {n for label, n in pairs if label not in equations}


@pytest.mark.parametrize(
    ("kind", "preamble", "before"),
    [
        ("llncs", "", ""),
        ("article", r"\usepackage{autonum}", ""),
        ("article", r"\usepackage[showonlyrefs]{mathtools}", ""),
        ("article", r"\usepackage{mathtools}\mathtoolsset{showonlyrefs}", ""),
        ("article", r"\makeatletter\let\c@equation\c@figure", ""),
        ("article", r"\makeatletter\let\c@figure\c@equation", ""),
        ("article", r"\usepackage{thmtools}\declaretheorem[sibling=equation]{claim}", ""),
        ("article", r"\includeonly{other}", ""),
        ("article", r"\renewcommand{\theequation}{\thepage.\arabic{equation}}", ""),
        ("article", r"\AtBeginEnvironment{lemma}{\stepcounter{equation}}", ""),
        ("article", r"\AddToHook{cmd/section/before}{\stepcounter{equation}}", ""),
        ("article", r"\usepackage{cases}", r"\begin{numcases}{x=} 1 & a \\ 2 & b \end{numcases}"),
        ("article", "", r"\setcounter{equation}{\value{page}}"),
        ("article", "", r"\input{missing}"),
        ("article", "", r"\ifdim\textwidth>1pt \begin{equation} x \end{equation} \fi"),
    ],
)
def test_a_number_that_is_not_certain_is_left_out(kind, preamble, before, tmp_path):
    found = steps(tmp_path, kind, preamble, f"{before} ONE")
    assert [step.equation_number for step in found if step.id == "eq:0"] == [""]


def test_a_later_proof_belongs_to_the_theorem_that_its_title_names(tmp_path):
    body = r"""\section{S} \begin{theorem}\label{main} It holds. \end{theorem}
    \section{T} \begin{lemma} So does this. \end{lemma}
    \begin{proof}[Proof of Theorem~\ref{main}] ONE \end{proof}
    \begin{lemma} And this. \end{lemma} \begin{proof}[Proof of the main result] ONE \end{proof}"""
    first, second = steps(tmp_path, "article", "", body)
    assert (first.theorem, first.section_number) == ("Theorem 1.1 (main.tex:4)", "2")
    assert second.theorem == "Proof (main.tex:7)"
