"""The manual's examples run, and print what it shows."""

import doctest
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from support import AMPLE, run
from theory.documents.syntax.conventions import READINGS
from theory.kernel.rules import RULES

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(language):
    return [
        pytest.param(block, id=page.name)
        for page in PAGES
        for block in re.findall(f"```{language}\n(.*?)```", page.read_text("utf-8"), re.DOTALL)
    ]


@pytest.mark.parametrize("block", blocks("console"))
def test_commands_print_what_is_shown(block):
    for command, output in re.findall(r"\$ lemmata (.*)\n([^$]*)", block):
        words = shlex.split(command)
        patience = ["--timeout", AMPLE] if words[0] in ("check", "prove", "show") else []
        printed = run(*words, *patience, cwd=ROOT).stdout
        assert doctest.OutputChecker().check_output(output, printed, doctest.ELLIPSIS), printed


@pytest.mark.parametrize("block", blocks("pycon"))
def test_python_prompts_print_what_is_shown(block):
    examples = doctest.DocTestParser().get_doctest(block, {}, "manual", None, 0)
    failed, attempted = doctest.DocTestRunner().run(examples)
    assert attempted and not failed


@pytest.mark.parametrize("block", blocks("python") + blocks("json"))
def test_examples_run_and_their_claims_are_proved(block, tmp_path):
    path = tmp_path / ("example.jsonl" if block.startswith("{") else "example.py")
    path.write_text(block, "utf-8")
    if "CLAIMS" in block or path.suffix == ".jsonl":
        assert run("check", path, "--strict", "--timeout", AMPLE).returncode == 0
    else:
        assert subprocess.run([sys.executable, path], cwd=tmp_path).returncode == 0


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, heading in re.findall(r"\]\(([^):#]*)#?([^):]*)\)", page.read_text("utf-8")):
        target = page.parent / file if file else page
        assert target.exists()
        if heading:
            titles = re.findall("^#+ (.*)", target.read_text("utf-8").lower(), re.MULTILINE)
            assert heading in [re.sub(r"[^\w -]", "", title).replace(" ", "-") for title in titles]


def test_every_convention_is_documented():
    rows = (ROOT / "docs/your-paper.md").read_text("utf-8").splitlines()
    for kind, readings in READINGS.items():
        assert any(all(f"| `{word}`" in row for word in (kind, *readings)) for row in rows)


def test_every_rule_is_documented():
    page = (ROOT / "docs/rules.md").read_text("utf-8")
    assert [rule for rule in RULES if f"`{rule}`" not in page] == []
