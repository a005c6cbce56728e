"""lemmata among a researcher's tools: output formats, acceptances, pre-commit and pytest."""

import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import attrs
import pytest
import sarif_om

import lemmata
from reports.annotations import github, sarif
from reports.folder import OutputFolder
from support import AMPLE, run
from theory.claims.claim import Unread

PAPER = r"""\documentclass{article}\begin{document}
% lemmata: given x > 0
\[ 2x < x \]
% lemmata: accept 100% known, see the erratum
\[ 3x < x \]
% lemmata: accept mended since
\[ 2x > x \]
\[ (a + b)^2 = a^2 + ab + b^2 \]
\end{document}
"""
NAME = "my, paper.tex"
[UNREAD] = lemmata.check(Unread("a", r"\frac{1}{0", "a { is open"))


@pytest.fixture
def check(tmp_path):
    def check(*options, text=PAPER):
        (tmp_path / NAME).write_text(text)
        return run("check", NAME, "--timeout", AMPLE, *options, cwd=tmp_path)

    return check


def test_text_shows_the_source_the_reading_and_the_witness(check):
    done = check()
    assert done.returncode == 1
    assert f"--> {NAME}:3:7\n3 | \\[ 2x < x \\]\n  |    ^^^^^^\n" in done.stdout
    assert "read as: 2x < x\n  = given x > 0" in done.stdout and "fails at x = 1" in done.stdout
    assert done.stdout.endswith("4 claims: 1 proved, 2 refuted, 1 suspect\n")


def test_concise_is_one_line_for_each(check):
    assert re.findall(
        rf"^{NAME}:(\d+):\d+: (\w+): ([\w-]+): ", check("--format", "concise").stdout, re.M
    ) == [
        ("3", "error", "refuted"),
        ("5", "note", "refuted"),
        ("8", "warning", "suspect"),
        ("7", "warning", "needless-acceptance"),
    ]


def test_github_escapes_a_users_text(check):
    first, second, *_ = check("--format", "github").stdout.splitlines()
    assert first.startswith("::error file=my%2C paper.tex,line=3,col=7,title=refuted%3A ")
    assert second.startswith("::notice ") and "100%25 known" in second


def test_sarif_fits_the_model_that_its_schema_generates(check):
    kinds = {"runs": "Run", "tool": "Tool", "driver": "ToolComponent", "results": "Result"}
    kinds |= {"fixes": "Fix", "deletedRegion": "Region", "insertedContent": "ArtifactContent"}
    kinds |= {"rules": "ReportingDescriptor", "shortDescription": "MultiformatMessageString"}

    def built(value, key):
        if not isinstance(value, dict):
            return [built(item, key) for item in value] if isinstance(value, list) else value
        kind = getattr(sarif_om, kinds.get(key, key[0].upper() + key[1:].removesuffix("s")))
        names = {field.metadata["schema_property_name"]: field.name for field in attrs.fields(kind)}
        return kind(**{names[key]: built(item, key) for key, item in value.items()})

    log = built(json.loads(check("--format", "sarif").stdout), "sarifLog")
    first, second, *_ = results = log.runs[0].results
    place = first.locations[0].physical_location
    assert (log.version, first.level, first.rule_id) == ("2.1.0", "error", "refuted")
    assert (place.artifact_location.uri, place.region.start_line) == ("my%2C%20paper.tex", 3)
    assert second.suppressions[0].justification == "100% known, see the erratum"
    assert {r.rule_id for r in results} <= {rule.id for rule in log.runs[0].tool.driver.rules}


def test_sarif_doubles_braces_and_gives_every_result_its_suppressions(check):
    text = PAPER.replace("% lemmata: accept mended since", r"\[ \frac{x}{2} > x^{1} \]")
    results = json.loads(check("--format", "sarif", text=text).stdout)["runs"][0]["results"]
    assert sorted(len(result["suppressions"]) for result in results) == [0, 0, 0, 1]
    [braced] = json.loads(sarif([UNREAD], False))["runs"][0]["results"]
    assert braced["message"]["text"] == r"\frac{{1}}{{0: a {{ is open"


@pytest.mark.parametrize(
    ("repositories", "folder", "file", "expected"),
    [
        (["repo"], "repo/build", "../paper/./a.tex", "paper/a.tex"),
        (["repo"], "repo/paper", "a.tex", "paper/a.tex"),
        (["repo"], ".", "{top}/repo/paper/a.tex", "paper/a.tex"),
        (["repo", "repo/paper"], "repo", "paper/a.tex", "paper/a.tex"),
        ([], "repo", "{top}/repo/build/../paper/a.tex", "paper/a.tex"),
    ],
)
def test_paths_are_relative_to_the_repository(
    repositories, folder, file, expected, tmp_path, monkeypatch
):
    for each in ("repo/build", "repo/paper", *(f"{root}/.git" for root in repositories)):
        (tmp_path / each).mkdir(parents=True)
    monkeypatch.chdir(tmp_path / folder)
    results = [replace(UNREAD, file=file.format(top=tmp_path), line=1)]
    assert f" file={expected}," in github(results, False)
    assert f'"uri": "{expected}"' in sarif(results, False)


@pytest.mark.skipif(sys.platform == "win32", reason="has no SIGPIPE")
@pytest.mark.parametrize(
    "command",
    [
        "--help",
        "root --c1 1 --c2 1 --s 2 --q 1",
        "root --c1 1 --c2 1 --s 2 --q 1 --digits 100000",
        "prove 1<0",
    ],
)
def test_a_closed_pipe_is_no_finding(command):
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer) as closed:
        command = [sys.executable, "-P", "-m", "lemmata", *command.split()]
        done = subprocess.run(command, stdout=closed, stderr=subprocess.PIPE)
    assert (done.returncode, done.stderr) == (141, b"")


def test_an_accepted_finding_passes_and_a_needless_acceptance_is_reported(check):
    text = PAPER.replace(r"\[ 2x < x \]", "").replace("+ ab", "+ 2ab")
    done = check(text=text)
    assert done.returncode == 0 and "no longer needed: mended since" in done.stdout
    assert check("--strict", text=text).returncode == 1
    accepted = json.loads(check("--json", text=text).stdout)["claims"][0]
    assert (accepted["verdict"], accepted["standing"]) == ("refuted", "unsupported")


def test_the_hook_checks_a_chapter_with_its_preamble(tmp_path):
    hook = (Path(__file__).parents[2] / ".pre-commit-hooks.yaml").read_text()
    entry, args = re.search(r"entry: lemmata (.*)", hook)[1], re.search(r"args: \[(.*)]", hook)[1]
    main = "\\documentclass{article}\n% lemmata: convention base = 2\n\\input{chapter}"
    (tmp_path / "main.tex").write_text(main)
    for value, status in ((3, 0), (4, 1)):
        (tmp_path / "chapter.tex").write_text(rf"\[ \log 8 = {value} \]")
        done = run(*shlex.split(entry), args, "--timeout", AMPLE, cwd=tmp_path)
        assert done.returncode == status and "1 claim:" in done.stdout


@pytest.fixture
def crowded(tmp_path):
    """A folder whose files have the names of lemmata's packages."""
    claims = "[lemmata.Claim('true', 'x**2 >= 0'), lemmata.Claim('false', 'x > 0')]"
    (tmp_path / "theory.py").write_text(f"import lemmata\nCLAIMS = {claims}")
    (tmp_path / "numerics.py").write_text("raise SystemExit('the wrong numerics')")
    (tmp_path / "reports").mkdir()
    (tmp_path / "reports/__init__.py").touch()

    def python(*arguments):
        command = [sys.executable, *arguments]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)

    return python


def test_the_command_works_beside_clashing_files(crowded):
    assert "2 claims: 1 proved, 1 refuted" in crowded("-m", "lemmata", "check", "theory.py").stdout


def test_an_import_names_the_clashing_file(crowded):
    last = crowded("-c", "import lemmata; lemmata.check").stderr.splitlines()[-1]
    assert "numerics.py hides lemmata's own package numerics" in last


def test_the_plugin_makes_a_test_of_each_claim(crowded, tmp_path):
    (tmp_path / NAME).write_text(PAPER)
    settings = f"[pytest]\nlemmata_files = theory.py *.tex\nlemmata_timeout = {AMPLE}"
    (tmp_path / "pytest.ini").write_text(settings)
    output = crowded("-m", "pytest").stdout
    assert "FAILED theory.py::false" in output and "fails at x = 1" in output
    assert "3 failed, 2 passed, 1 xfailed, 1 warning" in output
    assert "4 failed" in crowded("-m", "pytest", "-o", "lemmata_strict=true").stdout


@pytest.fixture
def project(tmp_path):
    """Runs pytest on a project whose paper lies outside its `testpaths`."""
    for folder in ("tests", "build"):
        (tmp_path / folder).mkdir()
    (tmp_path / "tests/test_code.py").write_text("def test(): pass")
    settings = f"testpaths = tests\nlemmata_files = build/*.tex\nlemmata_timeout = {AMPLE}"
    (tmp_path / "pytest.ini").write_text(f"[pytest]\n{settings}")

    def pytest_on(text, *options):
        (tmp_path / "build/a.tex").write_text(text)
        command = [sys.executable, "-m", "pytest", *options]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout

    return pytest_on


@pytest.mark.parametrize(
    ("options", "count"),
    [
        ("", 2),
        ("-o testpaths=", 2),
        ("-o testpaths=. -o norecursedirs=", 2),
        ("tests", 1),
        ("--ignore build", 1),
        ("-k a.tex", "1/2"),
    ],
)
def test_the_plugin_collects_each_named_file_once(options, count, project):
    assert re.search(
        rf"^{count} tests? collected", project("$$1 < 2$$", "--co", "-q", *options.split()), re.M
    )


def test_the_plugin_fails_a_document_with_no_step(project):
    output = project("Only prose.")
    assert "there is no step to check" in output and "1 failed, 1 passed" in output


def test_the_plugin_fails_a_lost_input_and_checks_the_rest(project):
    output = project("\\[ 1 < 2 \\]\n\\input{lost}")
    assert "a.tex:2: " in output and "1 failed, 2 passed" in output


def test_the_plugin_loads_nothing_in_another_project(tmp_path):
    heavy = {"theory", "numerics", "reports", "sympy", "flint"}
    (tmp_path / "test_other.py").write_text(
        "import sys\ndef test():\n"
        f"    assert 'lemmata.pytest_plugin' in sys.modules and not {heavy} & sys.modules.keys()"
    )
    assert subprocess.run([sys.executable, "-m", "pytest"], cwd=tmp_path).returncode == 0


def test_two_runs_at_once_do_not_mix_their_files(tmp_path):
    def write(content):
        for _ in range(30):
            OutputFolder(tmp_path, "report", ("a", "b")).write({"a": content, "b": content})

    with ThreadPoolExecutor() as threads:
        list(threads.map(write, (b"one", b"other")))
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()


def test_a_full_disk_leaves_the_earlier_files(tmp_path, monkeypatch):
    def full(path, content):
        if path.name == "b":
            raise OSError("No space left on device")
        write_bytes(path, content)

    folder, write_bytes = OutputFolder(tmp_path, "report", ("a", "b")), Path.write_bytes
    folder.write({"a": b"old", "b": b"old"})
    monkeypatch.setattr(Path, "write_bytes", full)
    with pytest.raises(OSError, match="No space"):
        folder.write({"a": b"new", "b": b"new"})
    assert [(tmp_path / name).read_bytes() for name in folder.own_files()] == [b"old"] * 2
