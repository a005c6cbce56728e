"""LaTeX as typed claims: how each form is read, what is declined, and the verdicts on steps."""

from pathlib import Path

import pytest
from misreadings import cases, decided, meets

import lemmata
from lemmata import Claim, InputError
from support import AMPLE
from theory.documents.elaboration.claims import elaborated
from theory.documents.elaboration.labels import in_words
from theory.documents.model import Step
from theory.documents.single import latex_claim, latex_draft
from theory.running.step_results import verdict_of

DATA = Path(__file__).parents[1] / "data"
# Each case is its hypotheses, a line each; its statement, after ⊢; and its readings, after ⇒.
CLAIMS = [case.splitlines() for case in (DATA / "elaborated.txt").read_text("utf-8").split("\n\n")]
STEPS = cases(DATA / "typed_steps.txt")


def readings(show, given):
    try:
        claims = elaborated(latex_draft(show, given))
    except InputError:
        return ["declined"]
    return [
        Claim("c", c.show, c.given).abbreviated + (" (untied)" if c.untied else "") for c in claims
    ]


def marked(lines, mark):
    return [line[2:] for line in lines if line[0] == mark]


def checked(entry):
    (result,) = lemmata.check(entry, timeout=AMPLE, jobs=1)
    return result


@pytest.mark.parametrize("lines", CLAIMS, ids=lambda lines: marked(lines, "⊢")[0])
def test_a_claim_is_read_exactly_or_declined(lines):
    given = [line for line in lines if line[0] not in "⊢⇒"]
    assert readings(*marked(lines, "⊢"), given) == marked(lines, "⇒")


@pytest.mark.parametrize(("kind", "expected", "text"), STEPS, ids=[case[0] for case in STEPS])
def test_verdicts_on_steps(kind, expected, text, tmp_path):
    seconds = 3 if expected in ("true", "false") else AMPLE
    pairs = list(decided(tmp_path, text, seconds))
    assert meets(expected, [verdict_of(*pair) for pair in pairs])


def test_only_a_claim_with_one_reading_is_a_plain_claim():
    given = [r"A \in \mathbb{R}^{d \times d}"]
    assert isinstance(latex_claim("c", r"\|A\|_2 \le \|A\|_F", given), Claim)
    step = latex_claim("c", r"\|A\|_F \le \|A\|", given)
    assert isinstance(step, Step)
    assert [other.verdict for other in checked(step).notes.alternatives] == ["refuted", "proved"]


def test_a_minimum_must_be_reached():
    reached = latex_claim("c", r"\min_{x > 0} (x + a/x) = 2\sqrt{a}", "a > 0")
    assert checked(reached).verdict == "proved"
    assert checked(latex_claim("c", r"\min_{x > 0} \frac{1}{x} = 0")).verdict == "refuted"


def test_a_conflict_names_both_places(tmp_path):
    comments = [rf"% lemmata: given x \in \mathbb{{R}}^{size}" for size in ("d", r"{d \times d}")]
    (path := tmp_path / "paper.tex").write_text("\n".join([*comments, r"\[ \|x\|_2 \ge 0 \]"]))
    result = checked(lemmata.load(path))
    assert result.verdict == "unread"
    assert "paper.tex:1:" in result.message and "paper.tex:2:" in result.message


def test_the_kernel_is_given_the_step_itself(tmp_path):
    (path := tmp_path / "paper.tex").write_text(r"\[ \mathrm{tr}(AB) = \mathrm{tr}(BA) \]")
    result = checked(lemmata.load(path))
    assert result.verdict == "proved" and "standard rules" not in result.trusts
    assert result.claim.statement.endswith("B matrix(n, d): trace(A @ B) == trace(B @ A)")


def test_an_inverse_that_cancels_keeps_its_domain(tmp_path):
    comment = r"% lemmata: given A \in \mathbb{R}^{d \times d}"
    (path := tmp_path / "paper.tex").write_text(comment + "\n" + r"\[ A^{-1}A = AA^{-1} \]")
    assert checked(lemmata.load(path)).verdict == "undefined"


def test_a_declaration_leaves_open_quantities_as_they_were_written(tmp_path):
    comment = r"% lemmata: given x \in \mathbb{R}^d, X \colon \Omega \to \mathbb{R}"
    (path := tmp_path / "paper.tex").write_text(comment + "\n" + r"\[ \|\nabla f(x)\| \le L \]")
    assert checked(lemmata.load(path)).message == "it fails for free values of ‖∇f(x)‖, L"


@pytest.mark.parametrize(
    ("step", "assumed"),
    [
        (r"\mathbb{E}[\eta X] = \eta \mathbb{E}[X]", "eta is a constant"),
        (r"\int_0^1 (a x + b) dx = a/2 + b", "a and b are constants"),
        (r"xy + 0 \le yx", "x and y are numbers"),
        (r"F(x) + 0 \le G(x)", "F and G are real-valued functions"),
    ],
)
def test_what_is_granted_of_a_name_is_recorded(step, assumed, tmp_path):
    (path := tmp_path / "paper.tex").write_text(rf"\[ {step} \]")
    (reading,) = elaborated(lemmata.load(path).entries[0].draft)
    assert assumed in in_words(reading.assumed)
