"""Suspect steps: which are flagged, what is offered, and how it is reported."""

import json
from pathlib import Path

import pytest

import lemmata
from reports.annotations import sarif
from reports.json_format import results_json
from support import AMPLE, run
from theory.documents.elaboration.claims import elaborated
from theory.documents.reading import read_document
from theory.documents.slips.placing import correction_of
from theory.documents.slips.suspicion import suspicion
from theory.documents.slips.trials import holding, trials_of
from theory.search.budget import Budget

PREAMBLE = r"""\newcommand{\E}{\mathbb{E}}\newcommand{\norm}[1]{\lVert #1\rVert}
\newcommand{\ip}[2]{\langle #1, #2\rangle}\DeclareMathOperator{\Var}{Var}
\DeclareMathOperator{\Cov}{Cov}
"""
CHAIN = r"""\begin{align}
\norm{x - \eta g}^2 &= \norm{x}^2 + 2\eta\ip{g}{x} + \eta^2\norm{g}^2 \label{a} \\
&= \norm{x}^2 - \eta\bigl(2\ip{g}{x} - \eta\norm{g}^2\bigr)
\end{align}
"""
LINES = (Path(__file__).parents[1] / "data/slips.txt").read_text("utf-8").splitlines()


def written(folder, body):
    (path := folder / "paper.tex").write_text(
        f"{PREAMBLE}\\begin{{document}}\n{body}\n\\end{{document}}", "utf-8"
    )
    return path


def drafts(path):
    return [step.draft for step in read_document(path).steps if step.draft]


def suspected(draft, budget):
    draft = draft.narrowed()
    plain = [trial.reading for trial in trials_of(draft.without_context(), budget)]
    return suspicion(draft, elaborated(draft), plain, budget, fails_in_context=True)


def corrected(path, fix):
    lines = path.read_text("utf-8").split("\n")
    start = sum(len(line) + 1 for line in lines[: fix.line - 1]) + fix.column - 1
    text = "\n".join(lines)
    assert text[start:].startswith(fix.old)
    path.write_text(text[:start] + fix.new + text[start + len(fix.old) :], "utf-8")
    return path


@pytest.mark.parametrize("line", [line for line in LINES if " § " in line])
def test_a_slip_is_told_from_a_lack_of_context(tmp_path, line):
    expected, body = line.split(" § ")
    path, budget = written(tmp_path, body), Budget(AMPLE)
    for place, draft in enumerate(drafts(path)):
        if found := suspected(draft, budget):
            fix = correction_of(found, draft)
            assert ("suspect" if fix is None else f"{fix.old} → {fix.new}") == expected
            if fix is not None and "the same on both sides" not in found.evidence:
                assert holding(drafts(corrected(path, fix))[place], budget)
            return
    assert expected == "-" and drafts(path) and budget.left > 0


@pytest.mark.parametrize(
    "body",
    [
        "\\[ 1 + x \\ge \\]\n\\[ \\geq e^x \\]",
        "\\begin{equation} 1 + x \\ge \\label{a} \\end{equation}\n$$ \\ge e^x $$",
        "\\begin{align} 1 + x \\ge \\nonumber \\\\[2pt] % more\n &\\ge e^x \\end{align}",
        "\\begin{align} (a-b)^2 &= a^2 + {} \\\\\n &\\quad + 2ab + b^2 \\end{align}",
        "\\begin{align} (a-b)^2 &= a^2 \\\\\n &\\quad + 2ab + b^2 \\end{align}",
    ],
)
def test_a_sign_is_corrected_on_both_sides_of_a_break(tmp_path, body):
    [draft] = drafts(path := written(tmp_path, body))
    fix = correction_of(suspected(draft, Budget(AMPLE)), draft)
    results = lemmata.check(corrected(path, fix), timeout=AMPLE, jobs=1)
    assert [result.verdict for result in results] == ["proved"]
    assert "\\ge" not in fix.new and "+" not in fix.new


def test_a_slip_is_found_under_a_supremum_that_both_sides_share(tmp_path):
    body = r"\[ \sup_x (g(x) - (x - a)^2) = \sup_x (g(x) - (x^2 - 3ax + a^2)) \]"
    [draft] = drafts(written(tmp_path, body))
    fix = correction_of(suspected(draft, Budget(AMPLE)), draft)
    assert (fix.old, fix.new, fix.proved) == ("3", "2", False)


def test_one_slip_is_reported_once_and_the_correction_proves_both_steps(tmp_path):
    path = written(tmp_path, CHAIN)
    first, second = results = lemmata.check(path, timeout=AMPLE, jobs=1)
    assert (first.verdict, first.standing) == ("suspect", "unsupported") and first.fails()
    assert "With that, this step and the next are proved" in first.message
    assert not second.fails() and second.standing == "unsupported" and "a" in second.rests_on
    claim = json.loads(results_json(results))["claims"][0]
    fix = {"file": str(path), "line": 6, "column": 35, "old": "+", "new": "-", "proved": True}
    assert claim["correction"] == fix and {"x", "g", "eta"} <= {*claim["witness"]}
    flagged = json.loads(sarif(results, False))["runs"][0]["results"][0]
    [replacement] = flagged["fixes"][0]["artifactChanges"][0]["replacements"]
    assert flagged["level"] == "warning" and replacement["deletedRegion"]["endColumn"] == 36

    path.write_text("\n" + path.read_text("utf-8"), "utf-8")  # the cache knows no positions
    moved = lemmata.check(path, timeout=AMPLE, jobs=1)[0]
    assert (moved.seconds, moved.correction.line) == (0, 7)
    again = lemmata.check(corrected(path, moved.correction), timeout=AMPLE, jobs=1)
    assert [result.verdict for result in again] == ["proved", "proved"]


def test_a_suspect_fails_the_run_unless_it_is_accepted_or_ignored(tmp_path):
    path = written(tmp_path, CHAIN)
    done = run("check", path, "--timeout", AMPLE, "--jobs", 1)
    assert done.returncode == 1 and "warning[suspect]" in done.stdout
    assert r"6 + \norm{x - \eta g}^2 &= \norm{x}^2 - 2\eta\ip{g}{x}" in done.stdout
    assert run("check", path, "--timeout", AMPLE, "--ignore", "suspect").returncode == 0
    path = written(tmp_path, "% lemmata: accept a known slip\n" + CHAIN)
    assert not any(result.fails() for result in lemmata.check(path, timeout=AMPLE, jobs=1))


def test_a_notebook_is_corrected_as_json(tmp_path):
    cell = {"cell_type": "markdown", "source": [r"$$(a + \mu)^2 = a^2 + \mu a + \mu^2$$"]}
    (path := tmp_path / "notes.ipynb").write_text(json.dumps({"cells": [cell]}))
    [draft] = drafts(path)
    fix = correction_of(suspected(draft, Budget(AMPLE)), draft)
    [source] = json.loads(corrected(path, fix).read_text())["cells"][0]["source"]
    assert r"a^2 + 2\mu a + \mu^2" in source


def test_a_refuted_step_has_a_correction_too(tmp_path):
    path = written(tmp_path, "% lemmata: given x > 0\n" + r"\[ (x + 1)^2 = x^2 - 2x + 1 \]")
    [result] = lemmata.check(path, timeout=AMPLE, jobs=1)
    assert result.verdict == "refuted"
    assert (result.correction.old, result.correction.new, result.correction.proved) == (
        "-",
        "+",
        True,
    )


def test_the_reports_show_the_correction_as_text(tmp_path):
    path = written(tmp_path, r"\[ (a + b)^2 = a^2 + ab + b^2 \] % <b>")
    lemmata.report(path, tmp_path / "report", timeout=AMPLE, jobs=1)
    html = (tmp_path / "report/report.html").read_text("utf-8")
    assert "looks like a slip" in html and r"a^2 + 2ab + b^2 \] % &lt;b&gt;" in html


def test_a_claim_states_all_its_context_and_so_is_no_suspect():
    show = r"(\frac{\operatorname{Var}(X)}{t})^{2} = \operatorname{Var}(X)/t^2"
    result = lemmata.prove(show, [r"\operatorname{Var}(X) > 0", "t > 0"], latex=True)
    assert result.verdict in ("refuted", "needs-context")


@pytest.mark.parametrize(
    ("body", "is_hedged"),
    [
        ("The iterates satisfy $$ x + 1 = 3x $$", False),
        ("A fixed point satisfies $$ x + 1 = 3x $$", True),
        ("The loss is, up to a constant, $$ L := a = b $$", False),
        ("Up to a constant, $$ L := a = b $$", True),
    ],
)
def test_a_step_that_the_text_does_not_assert_is_no_suspect(tmp_path, body, is_hedged):
    assert drafts(written(tmp_path, body))[-1].is_hedged == is_hedged


def test_a_slip_that_shows_later_is_reported_at_the_step_that_has_it(tmp_path):
    body = r"""\[ R(c) := \E[(cZ - t)^2] = c^2 v + (1 - c^2) t^2 . \]
    Hence \[ R(3) + R(2) = 13 v + 5 t^2 . \]"""
    *_, source, later = lemmata.check(written(tmp_path, body), timeout=AMPLE, jobs=1)
    assert (source.verdict, source.correction.new) == ("suspect", "(1 - c)^2")
    assert later.verdict == "needs-context" and source.id in later.rests_on
    lemmata.report(tmp_path / "paper.tex", tmp_path / "report", timeout=AMPLE, jobs=1)
    assert "uses it, and fails" in (tmp_path / "report/report.html").read_text("utf-8")
