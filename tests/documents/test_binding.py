"""Operators that do not bind the letter that they were meant to."""

import pytest

import lemmata
from support import AMPLE, run
from theory.documents.reading import read_document

SLIPS = [
    (r"\bar X_n = \frac1n \sum_{i=1}^n X_n", "n", "i"),
    (r"S_t := \sup_{0 \le s \le t} B_t", "t", "s"),
    (r"H = \sum_{i=1}^m H_j", "i", "j"),
    (r"u = \sum_{I=1}^n \lambda_i s_i", "I", "i"),
    (r"A \subseteq \bigcup_{j=1}^\infty I_J", "j", "J"),
    (r"\sum_{j \in S} \pi_i = 1", "j", "i"),
    (r"h(s) = \lim_{n \to \infty} h_m(s)", "n", "m"),
    (r"R \le \sum_{k=0}^T \langle g_{t+1}, x_{t+1} \rangle", "k", "t"),
    (r"|b(t)| \le \sum_{s=0}^{t-1} w(t) e(t)", "t) e(t", "s) e(s"),
    (r"R \le \sum_{k=0}^{t-1} \lambda(i) \sum_{k=i+1}^T q^{k-i}", "k", "i"),
    (r"\sum_{i=1}^n a_i b_i \le C \max_{1 \le i \le n} c_j", "i", "j"),
    (r"L = \sum_{i=1}^n \ell(x^{(j)})", "i", "j"),
    (r"S = \sum_{i=1}^n |y_j - x_j|", "i", "j"),
    (r"S = \sum_{i=1}^n \mathbb{E}[Y] X_n", "n", "i"),
    (r"x_1 + x_n + R = \sum_{i=1}^n x_n", "n", "i"),
    (r"\max_{1 \le i \le n} x_n \le C", "n", "i"),
    (r"Q = \sum_{i=i}^n x_i^2", None, None),
    (r"Q = \sum_{m=1}^m z^m", None, None),
]
SOUND = [
    r"S \le \sum_{i=1}^n a_n",
    r"\sum_{t=1}^T \beta_T = B \ge R",
    r"P \ge \prod_{i=m}^n q_m",
    r"\sum_{t=1}^T f(x_t) \ge \sum_{t=1}^T f(x_T) \ge C",
    r"\sum_{i=1}^k a_i \ge \sum_{i=1}^k a_k \ge C",
    r"\sum_{i=1}^m P(A_i) \le \sum_{i=1}^m \delta_n \le C",
    r"S = \sum_{i=1}^n \bar X_n",
    r"S = \sum_{i=1}^n \sigma^2",
    r"\mathbb{E}[S] = \sum_{i=1}^n \mathbb{E}[X_n]",
    r"V = \frac{1}{n^2} \sum_{i=1}^n \mathrm{Var}(X_j)",
    r"p \le \sum_{i=1}^n P(|X_n| > t)",
    r"m = \sum_{i=1}^n \mathbb{E} X_n^2",
    r"S \le \sum_{i=1}^n c_n = n c_n",
    r"S = \sum_{i=1}^n \lambda_{min}",
    r"y_j = \sum_{i=1}^n c_j",
    r"\sum_{j=1}^n c_i \le 1 \quad \text{for all } i",
    r"S = \sum_{j=1}^m \sum_{i=1}^n c_j",
    r"S = \sum_{i=1}^n c_j + a_i",
    r"L = -\sum_{c=1}^{N_c} y_c \log p_c",
    r"E = \sum_{t=1}^{T/\Delta t} u_t",
    r"Z = \sum_{i=1}^{dim(V)} x_i",
    r"S \ge \sum_{t=1}^T \eta_T",
    r"T(n) = \sum_{i=1}^n O(n)",
    r"C \le \sum_{t=1}^T \log(T)",
    r"G = \prod_{i=1}^n F(t)",
    r"A = \sum_{i=1}^n \sigma^2 I_n",
    r"S = \sum_{i=1}^C \sum_{j=1, i \neq j}^C f_i^2 f_j^2",
    r"S = \sum_{i=1}^C \sum_{i < j} f_i g_j",
    r"S = \sum_{i=1}^C \sum_{i \ne j}^C f_i g_j",
    r"S = \sum_{i=1}^n c_j \unknown",
    r"\sup_{t \in [0, 1]} |f_n - f| \le \epsilon",
    r"\sup_{E} |f_n - f| \le \epsilon",
    r"\lim_{n \to \infty} P(\beta_j = 0) = 1",
    r"\lim_{n \to \infty} \hat\theta_j = 0",
    r"S = \lim_{\ell \to 0} \sum_I f(r_i) A_i",
    r"\sum_{x \in X} p_t = 1",
    r"S = \sum_{i \in S_n} w_n",
    r"S = \sum_{t=t_0+1}^{t_0+T} e_t",
    r"S = \prod_{i=0, i \ne k}^n (x - x_i)",
    r"S = \sum_{i=1}^n x_i \Big/ \sum_{i=1}^n y_i",
]


def paper(folder, formula, before=""):
    path = folder / "paper.tex"
    path.write_text(f"\\begin{{document}}\n{before}\\[ {formula} \\]\n\\end{{document}}", "utf-8")
    return path


def flawed(path):
    return [step for step in read_document(path).steps if step.flaw]


@pytest.mark.parametrize(("formula", "old", "new"), SLIPS)
def test_the_slip_is_named_once_and_its_correction_ends_it(tmp_path, formula, old, new):
    [step] = flawed(path := paper(tmp_path, formula))
    fix = step.correction
    assert (fix and fix.old, fix and fix.new) == (old, new)
    if fix:
        path.write_text(path.read_text().replace(*fix.before, *fix.after))
        assert not flawed(path)


@pytest.mark.parametrize("formula", SOUND)
def test_an_index_may_be_unused_on_purpose(tmp_path, formula):
    path = paper(tmp_path, formula)
    assert read_document(path).steps and not flawed(path)


@pytest.mark.parametrize(
    ("before", "is_flagged"),
    [("Let $m = 2n$. Then", False), ("Fix a size $m$.", False), ("Let $S_m > 0$. Then", True)],
)
def test_the_text_may_give_a_letter_a_meaning(tmp_path, before, is_flagged):
    assert bool(flawed(paper(tmp_path, r"\lim_{n \to \infty} S_m = S", before))) == is_flagged


@pytest.mark.parametrize(
    ("before", "is_flagged"),
    [
        ("Let $p_n = 1/n$. Then", False),
        ("Each trial succeeds with probability $p_n$. Then", False),
        ("Since the summand does not depend on $i$,", False),
        ("All the terms are equal, so", False),
        ("All summands coincide, and therefore", False),
        ("Replacing each term by the last one,", False),
        ("The probabilities are all the same. Hence", False),
        ("In terms of the probabilities, the sum is equal to", True),
        (r"Let $p_1, \dots, p_n$ be given. Then", True),
        ("Let $p_i = 1/i$. Then", True),
        (r"We write $p_n = o(1)$. If $p_1, p_2, \dots$ are given, then", True),
    ],
)
def test_a_term_may_be_constant_on_purpose(tmp_path, before, is_flagged):
    assert bool(flawed(paper(tmp_path, r"S = \sum_{i=1}^n p_n", before))) == is_flagged


def test_a_side_that_two_steps_share_is_blamed_on_the_first(tmp_path):
    path = paper(tmp_path, r"R + 1 \le \sum_{i=1}^n a_k \le 2C")
    assert [result.verdict for result in lemmata.check(path)] == ["suspect", "needs-context"]


def test_a_step_that_holds_as_it_is_written_is_no_suspect(tmp_path):
    [result] = lemmata.check(paper(tmp_path, r"\sum_{i=1}^n a_n = n a_n"), timeout=AMPLE)
    assert result.verdict == "proved"


def test_a_definition_fails_the_run_until_a_comment_accepts_or_skips_it(tmp_path):
    formula = r"S := \sum_{i=1}^n X_n"
    outcome = run("check", str(paper(tmp_path, formula)))
    assert outcome.returncode == 1 and r"+ \[ S := \sum_{i=1}^n X_i \]" in outcome.stdout
    for comment in ("accept all the terms are equal", "skip"):
        assert (
            run("check", str(paper(tmp_path, formula, f"% lemmata: {comment}\n"))).returncode == 0
        )


def test_no_output_calls_the_correction_tested(tmp_path):
    path = paper(tmp_path, r"S := \sum_{i=1}^n X_n")
    lemmata.report(path, tmp_path / "report")
    html = (tmp_path / "report/report.html").read_text("utf-8")
    assert "This may be meant" in html and "that was tested" not in html
    assert "not checked)" in run("show", f"{path}:2").stdout
