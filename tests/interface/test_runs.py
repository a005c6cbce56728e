"""A run checks what it was asked to, with the preamble that it was given, or fails."""

import json
import re
import shlex
from pathlib import Path

import pytest

import lemmata
from support import AMPLE, run

TRUE, FALSE = r"\[ 1 + 1 = 2 \]", r"\[ 1 + 1 = 3 \]"


def document(body, preamble=""):
    return f"\\documentclass{{article}}\n{preamble}\n\\begin{{document}}\n{body}\n\\end{{document}}"


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text, "utf-8")


def check(folder, *arguments):
    return run("check", *arguments, "--timeout", AMPLE, cwd=folder)


MACRO, BASE = r"\newcommand{\n}{3}", "lemmata: convention base = 2"
PREAMBLES = {
    "macros.tex": f"{MACRO}\n% {BASE}\n{FALSE}",
    "macros.sty": f"\\ProvidesPackage{{macros}}\n{MACRO}\n% {BASE}\n\\endinput\n\\def\\n{{4}}",
    "whole.tex": document(r"\renewcommand{\n}{4}" + FALSE, f"\\input{{inner}}\n% {BASE}"),
    "macros.md": f"# Macros\n$$ {MACRO} 1 = 3 $$\n<!-- {BASE} -->\n# More\n$$ 1 = 3",
}


@pytest.mark.parametrize("target", ["notes.md", "chapter.tex"])
@pytest.mark.parametrize("name", PREAMBLES)
def test_a_preamble_gives_macros_and_comments_but_no_steps(name, target, tmp_path):
    write(tmp_path, {f"else/{name}": PREAMBLES[name], "else/inner.tex": MACRO})
    write(tmp_path, {target: "\\section{A}\n\n# A\n\n\\[ \\log 8 = \\n \\]"})
    paper = lemmata.load(tmp_path / target, preamble=tmp_path / "else" / name)
    assert [result.verdict for result in lemmata.check(paper, timeout=AMPLE)] == ["proved"]


def test_a_preamble_inputs_from_its_own_project_and_the_document_does_not(tmp_path):
    write(tmp_path, {"main.tex": document("", r"\input{macros}"), "macros.tex": MACRO})
    write(tmp_path, {"other.tex": FALSE, "parts/one.tex": r"\[ a = \n \] \input{../other}"})
    chapter, preamble = tmp_path / "parts/one.tex", tmp_path / "main.tex"
    step, lost = lemmata.load(chapter, preamble=preamble).entries
    assert step.text.replace(" ", "") == "a=3" and "outside the project" in lost.reason
    confined = lemmata.load(chapter, tmp_path / "parts", preamble).entries
    assert sum(step.is_lost_input for step in confined) == 2


def test_preambles_add_up_in_their_order(tmp_path):
    write(tmp_path, {"a.tex": r"\def\n{1}\def\m{2}", "b.tex": r"\def\n{3}"})
    write(tmp_path, {"notes.md": r"$$\m + 1 = \n$$"})
    done = check(tmp_path, "notes.md", "--preamble", "a.tex", "--preamble", "b.tex", "--strict")
    assert done.returncode == 0 and "1 proved" in done.stdout
    done = check(tmp_path, "notes.md", "--preamble", "c.tex")
    assert done.returncode == 2 and "no file c.tex" in done.stderr


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.tex", "", "it is empty"),
        ("a.tex", MACRO, "name the main file"),
        ("a.tex", document("$1 = 2$"), "asserts no inline relation"),
        ("a.tex", document(r"\[ x + 1 \]"), "none of its displays holds a relation"),
        ("a.md", "`$$1 = 2$$`", "code is not checked"),
    ],
)
def test_a_document_with_no_step_is_an_error(name, text, cause, tmp_path):
    write(tmp_path, {name: text})
    with pytest.raises(lemmata.InputError, match=cause):
        lemmata.check(tmp_path / name)
    with pytest.raises(lemmata.InputError, match=cause):
        lemmata.report(lemmata.load(tmp_path / name), tmp_path / "report")
    assert not (tmp_path / "report").exists()


@pytest.mark.parametrize(
    ("targets", "status", "printed"),
    [
        (["empty/letter.tex"], 2, ""),
        (["empty"], 2, ""),
        (["."], 0, "1 proved"),
        (["paper.tex", "empty"], 0, "1 proved"),
        (["empty/letter.tex", "paper.tex"], 2, "1 proved"),
        (["skipped.md"], 0, "1 skipped"),
    ],
)
def test_the_run_and_each_named_file_must_have_a_step(targets, status, printed, tmp_path):
    write(tmp_path, {"empty/letter.tex": document("Dear"), "paper.tex": document(TRUE)})
    write(tmp_path, {"skipped.md": f"<!-- lemmata: skip -->\n{FALSE}"})
    done = check(tmp_path, *targets)
    assert done.returncode == status and printed in done.stdout
    assert ("no step to check in empty/letter.tex" in done.stderr) == (status == 2)


@pytest.fixture
def incomplete(tmp_path):
    write(tmp_path, {"paper.tex": document(r"\input{absent}" + FALSE)})
    return tmp_path


@pytest.mark.parametrize("format", ["text", "json", "concise", "github", "sarif"])
def test_a_lost_input_is_an_error_after_the_rest_is_printed(format, incomplete):
    done = check(incomplete, "paper.tex", "--format", format)
    assert done.returncode == 2 and "refuted" in done.stdout
    assert re.search(r"error: paper.tex:4: .*absent", done.stderr)


def test_a_lost_input_raises_with_the_other_results(incomplete):
    with pytest.raises(lemmata.Incomplete, match="absent") as raised:
        lemmata.check(incomplete / "paper.tex", timeout=AMPLE)
    assert [result.verdict for result in raised.value.results] == ["refuted", "unread"]
    assert isinstance(raised.value, lemmata.InputError)


def test_a_report_is_written_despite_a_lost_input(incomplete):
    done = run("report", "paper.tex", "--timeout", AMPLE, cwd=incomplete)
    assert done.returncode == 2 and "absent" in done.stderr and "Wrote" in done.stdout
    assert len(json.loads((incomplete / "report/results.json").read_text())["claims"]) == 2


@pytest.mark.parametrize(
    ("args", "status", "tally"),
    [
        ([], 1, "2 claims"),
        (["--strict"], 1, "2 claims"),
        (["paper/main.tex"], 0, "1 claim:"),
        (["--strict", "notes.md"], 0, "1 claim:"),
    ],
)
def test_the_hook_checks_the_users_files_whatever_its_args(args, status, tally, tmp_path):
    hook = (Path(__file__).parents[2] / ".pre-commit-hooks.yaml").read_text()
    files = {"paper/main.tex": document(TRUE), "old.tex": document(FALSE), "notes.md": TRUE}
    write(tmp_path, files)
    entry = shlex.split(re.search("entry: lemmata (.*)", hook)[1])
    done = run(*entry, *args, "--timeout", AMPLE, cwd=tmp_path)
    assert done.returncode == status and tally in done.stdout
    assert all(re.search(re.search("files: (.*)", hook)[1], name) for name in files)


def test_a_folder_with_no_latex_stands_for_its_markdown(tmp_path):
    write(tmp_path, {"README.md": "Words", "parts/one.qmd": FALSE, ".old/two.md": TRUE})
    done = check(tmp_path, "--default-target", ".", "--strict")
    assert done.returncode == 1 and "1 claim: 1 refuted" in done.stdout
    (tmp_path / "none").mkdir()
    done = check(tmp_path, "none")
    assert done.returncode == 2 and "no .tex file in none, and no Markdown" in done.stderr
