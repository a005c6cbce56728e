"""What is not understood blocks a verdict, and no display passes in silence."""

from pathlib import Path

import pytest
from misreadings import cases, decided, meets

from lemmata import InputError
from theory.documents.deciding import StepJob
from theory.documents.reading import read_document
from theory.documents.single import latex_claim
from theory.running.step_results import verdict_of

CASES = cases(Path(__file__).parents[1] / "data/misreadings.txt")


def verdicts(folder, text):
    return [verdict_of(*pair) for pair in decided(folder, text)]


@pytest.mark.parametrize(("kind", "expected", "text"), CASES, ids=[case[0] for case in CASES])
def test_no_wrong_verdict(kind, expected, text, tmp_path):
    found = verdicts(tmp_path, text)
    assert meets(expected, found), found


@pytest.mark.parametrize(
    "display",
    [
        r"\[ {1+1=3} \]",
        r"\[ 1+1＝3 \]",
        r"\[ \boxed{1+1=3} \]",
        r"\[ \fbox{$1+1=3$} \]",
        r"\[ \mbox{\small $1+1=3$.} \]",
        r"\[ \resizebox{.9\linewidth}{!}{$\displaystyle 1+1=3$} \]",
        r"\[ \scalebox{0.8}{\(1+1=3\)} \]",
        r"\[ \colorbox{yellow}{$1+1=3$} \]",
        r"\[ {\small\begin{aligned} 1+1 &= 3 \end{aligned}} \]",
        r"\begin{equation}\begin{small} 1+1=3 \end{small}\end{equation}",
    ],
)
def test_a_box_or_a_group_hides_nothing(display, tmp_path):
    assert verdicts(tmp_path, display) == ["refuted"]


@pytest.mark.parametrize(
    "display",
    [
        r"\[ \unknown{1+1=3} \]",
        r"\[ 1+1 \defeq 3 \]",
        r"\be 1+1=3 \ee",
        r"\[ \begin{unknown} 1+1=3 \end{unknown} \]",
        r"\[ \text{so $1+1=3$ and $2+2=5$} \]",
        r"\[ \Pr(X > 0) \]",
        r"\[ \text{1+1=3} \]",
        r"\[ x \eqno(1) \quad 1+1=3 \]",
        r"\[ 1+1 \lneq 2 \]",
        r"\[ 1+1 ≡ 3 \]",
    ],
)
def test_a_relation_that_gives_no_step_is_reported(display, tmp_path):
    (path := tmp_path / "paper.tex").write_text(display, "utf-8")
    steps = read_document(path).steps
    assert steps and {step.verdict for step in steps} <= {"unread", "skipped"}


@pytest.mark.parametrize(
    "opening",
    ["lemmata given", "lemmata, given", "lemata: given", "Lemmata - let", "lemmatta: skip"],
)
def test_a_comment_that_nearly_matches_is_an_error(opening, tmp_path):
    with pytest.raises(InputError, match="nearly a lemmata comment"):
        verdicts(tmp_path, f"% {opening} x > 0\n\\[ 2x > 0 \\]")


def test_a_remark_about_a_lemma_is_no_comment_of_ours(tmp_path):
    assert verdicts(tmp_path, "% lemma: given in the book\n\\[ 2 > 0 \\]") == ["proved"]


def test_using_a_lemma_with_no_display_costs_only_that_step(tmp_path):
    lemma = "\\begin{lemma}\\label{l} $x > 1$. \\end{lemma}\n% lemmata: given x > 0\n"
    text = lemma + "% lemmata: using l\n\\[ x^2 > x \\] \\[ 2x < x \\]"
    assert verdicts(tmp_path, text) == ["needs-context", "refuted"]


@pytest.mark.parametrize(
    ("show", "given"),
    [
        (r"\mathbf{A}\mathbf{B} = \mathbf{B}\mathbf{A}", [r"\mathbf{A} > 0", r"\mathbf{B} > 0"]),
        ("f * g = fg", []),
        (r"\mathrm{rank}(AB) \le \mathrm{rank}(BA)", []),
        (r"\mathrm{tr}(\rho\sigma\tau) = \mathrm{tr}(\sigma\rho\tau)", []),
        (r"a^\dagger a = a a^\dagger", []),
    ],
)
def test_what_may_not_commute_does_not_in_a_claim_either(show, given):
    step = latex_claim("c", show, given)
    *_, decisions = StepJob(step.draft, True, False, 30)()
    assert verdict_of(step, decisions) == "needs-context"


@pytest.mark.parametrize("given", [r"f(x) \ge 0 \text{ for } x > 0", r"\text{not } x \ge 0"])
def test_words_in_a_hypothesis_are_no_factors(given):
    with pytest.raises(InputError, match="words cannot qualify"):
        latex_claim("c", "2f(x) > 0", [given])


def test_a_complex_value_is_not_offered_as_a_definition(tmp_path):
    (path := tmp_path / "paper.tex").write_text(r"Let $z = x + iy$. \[ |z|^2 = z^2 \]", "utf-8")
    (step,) = read_document(path).steps
    *_, (decision,) = StepJob(step.draft.narrowed(), True, True, 30)()
    assert (decision.verdict, decision.holds_if) == ("needs-context", ())
