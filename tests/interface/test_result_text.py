"""What is said of LaTeX is said in its author's notation."""

import re

import pytest

import lemmata
from reports.annotations import concise
from reports.diagnostics import print_results
from reports.dossier import dossier_of
from reports.result_text import ResultText
from support import AMPLE
from theory.documents.syntax.labels import label_as_typed

PAPER = r"""\documentclass{article} \newtheorem{lemma}{Lemma}
\begin{document}
\begin{lemma} Let $x, g \in \mathbb{R}^d$, $\eta > 0$ and $\hat\mu > \eta$. Then
\begin{equation} \|x - \eta g\|^2 = \|x\|^2 + 2\eta \langle g, x \rangle + \eta^2 \|g\|^2 .
\end{equation} \end{lemma}
\section{Others} We have
\begin{equation} \bar c_K \log \hat\theta \le \frac1n e^{x^\star} . \end{equation}
% lemmata: given \hat\theta \ge 1
Also \[ \hat\theta^2 \le \hat\theta \] and \[ \frac{\hat\theta}{\gamma} \gamma = \hat\theta . \]
\end{document}
"""
PLAIN = re.compile(r"\*\*|==|[<>!]=|(?<![\\a-z])(eta|gamma|hat|bf|frac|norm2|column)\b|⋆")


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    (path := tmp_path_factory.mktemp("paper") / "main.tex").write_text(PAPER)
    return path


@pytest.fixture(scope="module")
def results(path):
    return lemmata.check(path, timeout=AMPLE, jobs=1, proofs=True)


def test_no_view_has_the_plain_syntax(results, capsys):
    assert [r.verdict for r in results] == ["suspect", "needs-context", "refuted", "proved"]
    print_results(results, is_brief=False)
    hovers = [text for r in results for rows in dossier_of(r).values() for text, _ in rows]
    assert not PLAIN.findall("\n".join([capsys.readouterr().out, concise(results, False), *hovers]))
    assert PLAIN.search(results[0].statement)


def test_a_reading_keeps_the_authors_names_and_habits(results):
    slip, unknown, false, _ = map(ResultText, results)
    assert r"2\eta\langle g, x\rangle" in slip.show and slip.types == [r"x, g \in \mathbb{R}^d"]
    assert unknown.show == r"\bar{c}_K\log(\hat{\theta}) \le \frac{1}{n} e^{x^\star}"
    assert false.messages()[0].startswith(r"fails at \hat{\theta} = 2: in \hat{\theta}^2 \le")


def test_an_instance_has_only_the_names_of_its_step(results):
    assert set(ResultText(results[0]).instance) == {"d", "eta", "x", "g"}


def test_a_latex_claim_is_answered_in_latex():
    wording = ResultText(
        lemmata.prove(r"\mathbf{C}_K^2 \le \mathbf{C}_K", latex=True, timeout=AMPLE)
    )
    assert not PLAIN.findall(" ".join([wording.statement, *wording.outcome()]))


@pytest.mark.parametrize(
    ("label", "latex"),
    [
        ("hat(bf(x))_{t+1} <= eta y⋆", r"\hat{\mathbf{x}}_{t+1} \le \eta y^\star"),
        ("bb(P)(frac 1nΣ_{i = 1}^nZ_i)", r"\mathbb{P}(\frac 1n \sum_{i = 1}^nZ_i)"),
        ("‖∇f(x)‖", r"\|\nabla f(x)\|"),
    ],
)
def test_a_label_is_latex_again(label, latex):
    assert label_as_typed(label) == latex


@pytest.mark.parametrize(("pattern", "line"), [("Lemma 1", 4), ("(2)", 7)])
def test_a_step_is_found_by_its_printed_number(path, pattern, line):
    assert [r.line for r in lemmata.check(path, only=pattern, timeout=AMPLE, jobs=1)] == [line]


def test_a_proof_names_a_theorem_of_the_library():
    given = [r"x, y \in \mathbb{R}^d"]
    result = lemmata.prove(
        r"\langle x, y \rangle \le \|x\| \|y\|", given, latex=True, timeout=AMPLE
    )
    assert ResultText(result).proof[0].startswith(r"By the Cauchy–Schwarz inequality, |\langle ")
