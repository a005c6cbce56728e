"""What the text gives a step, and what a result says of that."""

from pathlib import Path

import pytest
from misreadings import cases, decided, meets

import lemmata
from support import AMPLE, run
from theory.running.step_results import verdict_of

DATA = Path(__file__).parents[1] / "data"
FILES = ("context.txt", "notions.txt", "notions_misread.txt")
CASES = [case for name in FILES for case in cases(DATA / name)]


def checked(folder, text, name="paper.tex"):
    (path := folder / name).write_text(text, "utf-8")
    results = lemmata.check(lemmata.load(path), timeout=AMPLE, jobs=1)
    return [result for result in results if result.verdict != "skipped"]


def assumed(result):
    return {fact: Path(origin).name for fact, origin in result.assumes}


@pytest.mark.parametrize(("kind", "expected", "text"), CASES, ids=[case[0] for case in CASES])
def test_a_fact_holds_where_the_text_says(kind, expected, text, tmp_path):
    found = [verdict_of(*pair) for pair in decided(tmp_path, text, AMPLE)]
    assert meets(expected, found), found


@pytest.mark.parametrize(("numeral", "is_a_number"), [("1", True), ("0", False)])
def test_what_is_added_to_a_numeral_is_a_number_unless_that_is_0(numeral, is_a_number, tmp_path):
    (path := tmp_path / "paper.tex").write_text(rf"\[ 2w = {numeral} + u \]")
    (step,) = lemmata.load(path).entries
    assert ("u" in step.draft.scope.usage.scalars) == is_a_number


def test_a_result_names_the_facts_that_it_needs_and_their_places(tmp_path):
    text = "Let $b > 3$.\nFix $x > 0$,\nand put $y = 2x$.\n\\[ \\sqrt{y^2} + b/c = 2x + b/c \\]"
    (result,) = checked(tmp_path, text)
    facts = assumed(result)
    assert (facts["x>0"], facts["y=2x"]) == ("paper.tex:2", "paper.tex:3")
    assert facts["c != 0"] == "the step has a value" and "b>3" not in facts


@pytest.mark.parametrize(
    ("text", "grant"),
    [
        (r"Let $V(t) = t x^2$. Then \[ V'(t) = x^2 \]", "x is a constant"),
        (
            r"Let $A \in \mathbb{R}^{n \times n}$. "
            r"\[ (\phi(A) + \psi(B)) A = \psi(B) A + \phi(A) A \]",
            "phi and psi are real-valued functions",
        ),
        (r"\[ (F(t) + 1)^2 = F(t)^2 + 2F(t) + 1 \]", "F is a real-valued function"),
        (
            r"Let $f : \mathbb{R} \to \mathbb{R}$. \[ \mathbb{E}[f(0)Y] = f(0)\mathbb{E}[Y] \]",
            "f is a non-random function",
        ),
    ],
)
def test_a_result_lists_what_it_takes_of_a_function(text, grant, tmp_path):
    (result,) = checked(tmp_path, text)
    assert result.verdict == "proved" and grant in assumed(result)


@pytest.mark.parametrize(
    "text",
    [
        r"Let $A \in \mathbb{R}^{n \times n}$ be singular. \[ A^{-1} A x = x \]",
        r"Let $f(x) = x^2$. \[ \sup_{x \in \mathbb{R}} f(x) < \sup_{x \in \mathbb{R}} f(x) + 1 \]",
        r"\[ \sup_{x \in [0,1]} \sup_{y \in [0,1]} f(x, y) \le \sup_{x \in [0,1]} f(x, x) \]",
        r"\[ \sup_{x \in [0,1]} (x - a)^2 \le \max(a^2, (1 - a)^2) - 10^{-3} \]",
        r"Let $\gamma \in (0, 1)$. \[ \frac{1}{1 - \gamma} \le 100 \]",
    ],
)
def test_instances_that_say_nothing_of_a_step_are_not_counted(text, tmp_path):
    (result,) = checked(tmp_path, text)
    assert result.verdict != "proved" and not result.tested


LEMMA = r"""\begin{lemma} If $0 < a < 1$, then
\begin{equation} a^3 < a. \label{lemma} \end{equation} \end{lemma}
\begin{proof} We have \[ a^3 < a^2
< a. \] \end{proof}"""


def test_a_theorem_stands_as_its_proof_does(tmp_path):
    text = LEMMA.replace("a^3 <", "g(a) + 1 <")
    theorem, first, second = checked(tmp_path, text)
    assert (first.verdict, second.verdict, theorem.verdict) == ("needs-context", "proved", "proved")
    assert first.id in theorem.uses and theorem.standing == "open"
    theorem, *_ = checked(tmp_path, "Let $g(a) = a^3 - 1$.\n" + text)
    assert theorem.standing == "established"


@pytest.mark.parametrize(
    ("hypothesis", "standing"), [("", "open"), ("Let $a \\le 1$.", "established")]
)
def test_what_a_proof_asserts_in_passing_is_a_gap(hypothesis, standing, tmp_path):
    text = rf"""\begin{{lemma}} {hypothesis} Then \[ a + 1 \le 2. \] \end{{lemma}}
\begin{{proof}} Clearly $a \le 1$. So \[ 2a + 2 \le 4. \] \end{{proof}}"""
    assert [(x.verdict, x.standing) for x in checked(tmp_path, text)] == [("proved", standing)] * 2


def test_a_proof_that_grants_a_value_is_not_reused_once_the_text_denies_it(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    path, verdicts = tmp_path / "paper.tex", []
    for prose in ("", "Let $x = 1$."):
        path.write_text(prose + r"\[ \frac{x^2 - 1}{x - 1} = x + 1 \]", "utf-8")
        verdicts += (
            x.verdict for x in lemmata.check(lemmata.load(path), timeout=AMPLE, cache=True)
        )
    assert verdicts[0] == "proved" != verdicts[1]


def test_an_assumption_is_no_step_and_a_value_that_follows_is_one(tmp_path):
    text = r"""\begin{assumption} The noise obeys \[ a^2 + b^2 \le s. \] \end{assumption}
Let $c = a + b$. Expanding, we get \[ c = b + a. \]"""
    (result,) = checked(tmp_path, text)
    assert (result.verdict, result.line) == ("proved", 2)


def test_a_theorem_in_markdown_has_its_hypotheses_and_is_no_fact_in_its_proof(tmp_path):
    text = """**Lemma 1.** Let $x > 0$. Then
$$ g(x) + 1 \\le x. $$

*Proof.* First,
$$ |x| + g(x) = x + g(x) $$
and
$$ 2g(x) + 2 \\le 2x. $$
"""
    _, first, second = checked(tmp_path, text, "paper.md")
    assert (first.verdict, second.verdict) == ("proved", "needs-context")


def test_a_proof_from_the_text_replays(tmp_path):
    (tmp_path / "paper.tex").write_text(LEMMA.replace("a^3 <", "g(a) + 1 <"), "utf-8")
    run("check", tmp_path / "paper.tex", "--certificates", tmp_path / "proofs.json")
    assert run("recheck", tmp_path / "proofs.json").returncode == 0


def test_asking_for_one_step_brings_those_that_its_proof_uses(tmp_path):
    (path := tmp_path / "paper.tex").write_text(
        "Let $x > 1$ and $y = x^2 + 1$. Then\n"
        "\\[ y \\ge 2x . \\]\n"
        "Suppose that $u^2 + w \\le v^3$. Expanding,\n"
        "\\[ (u + 1)^2 + w \\le v^3 + 2u + 1 . \\]\n"
        "The loss satisfies\n\\[ p^2 + q \\le r^3 . \\]\n"
        "Hence\n\\[ 2p^2 + 2q \\le 2r^3 . \\]\n"
    )
    used, asked = lemmata.check(path, only="paper.tex:8", timeout=AMPLE, jobs=1)
    assert (used.line, asked.verdict, asked.uses) == (6, "proved", (used.id,))


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        ("- It is small, with #.\n- It is large. Then\n\n  @", "needs-context"),
        ("- It is small.\n\n  Here #.\n\n- It is large. Then @", "needs-context"),
        ("- It is large.\n- It is small, with #.\n\n@", "needs-context"),
        ("- It is small, with #.\n- It is large.\n\nIn general\n\n@", "needs-context"),
        ("- It is large.\n- It is small, with #.\n\n  Then\n\n  @", "proved"),
        ("1) We write\n\n$$ s = a + b $$\n\n2) So we have\n\n$$ s - a = b $$", "proved"),
    ],
)
def test_an_item_in_markdown_keeps_its_facts_to_itself(text, verdict, tmp_path):
    text = text.replace("#", r"$0 < \eta \le 1$").replace("@", r"$$ \eta^2 \le \eta $$")
    assert checked(tmp_path, f"There are two cases.\n\n{text}", "a.md")[-1].verdict == verdict


@pytest.mark.parametrize(
    ("text", "is_a_display"),
    [
        (r"\resizebox{5cm}{!}{$@$}", True),
        (r"\centerline{$\displaystyle @$}", True),
        (r"\begin{center} $@$. \end{center}", True),
        (r"An identity: $\begin{aligned} @ \end{aligned}$", True),
        (r"\begin{center} Curves of $@$ \end{center}", False),
        (r"\resizebox{5cm}{!}{\begin{tabular}{c} $@$ \end{tabular}}", False),
    ],
)
def test_an_inline_formula_that_is_set_apart_is_a_display(text, is_a_display, tmp_path):
    results = checked(tmp_path, text.replace("@", "1 + 1 = 3") + r" Next, \[ 1 < 2 \]")
    assert [result.verdict for result in results] == ["refuted"] * is_a_display + ["proved"]


def test_a_function_that_is_an_argument_is_not_said_to_be_a_number(tmp_path):
    (result,) = checked(tmp_path, r"Let $R(g) = g(x) + c$. Then \[ R(g) - c = g(x) \]")
    assert not any(fact.startswith("g") and "number" in fact for fact in assumed(result))
