"""The displays that are read from a source are those that pdflatex prints."""

import re
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

import pytest

from theory.documents.source.expansion import Expander
from theory.documents.source.files import Project
from theory.documents.source.scanning import Scanner
from theory.latex.tokens import Kind, tokenize, written

MARK = r"90\d"
needs_tex = pytest.mark.skipif(shutil.which("pdflatex") is None, reason="needs pdflatex")


@dataclass(frozen=True)
class Case:
    id: str
    expected: list[str]
    files: dict[str, str]
    needs_all_of_tex: bool


def document(body, preamble=""):
    start = "" if r"\documentclass" in preamble else r"\documentclass{article}\usepackage{amsmath}"
    return f"{start}\n{preamble}\n\\begin{{document}}\n{body}\n\\end{{document}}\n"


def cases():
    lines = (Path(__file__).parent / "data/sources.txt").read_text("utf-8").splitlines()
    for number, line in enumerate(lines, 1):
        if line.startswith("["):
            heading = line.strip("[]")
        elif "§" in line and not line.startswith("#"):
            line = line.replace("«", r"\[1=").replace("»", r"\]").replace("⏎", "\n")
            expected, preamble, body, *others = line.split(" § ")
            files = dict(other.split(": ", 1) for other in others)
            files["main.tex"] = document(body, preamble)
            yield Case(f"{heading}:{number}", expected.split(), files, heading.endswith("!"))


CASES = list(cases())


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return folder


def outline_of(main):
    project = Project(main)
    return Scanner(Expander(project), list(tokenize(project.main))).run()


def marks_in(outline):
    """Each display's marks, or a ? for one that is not read; then a ? for each other fault."""
    marks, faults = [], [*outline.faults, *outline.lost_inputs]
    for display in outline.displays:
        tokens = [token for chain in display.layout.chains for token in chain.tokens]
        own = [token for token in tokens if token.kind is Kind.FAULT]
        faults = [fault for fault in faults if fault not in own]
        marks += ["?"] if own else re.findall(MARK, written(tokens).replace(" ", ""))
    return marks + ["?"] * len(faults)


def printed_by_pdflatex(folder):
    command = [
        "pdflatex",
        "-draftmode",
        "-interaction=batchmode",
        r"\AtBeginDocument{\showoutput\batchmode}\input main",
    ]
    done = subprocess.run(command, cwd=folder, capture_output=True)
    log = (folder / "main.log").read_text("latin-1")
    assert done.returncode == 0, re.findall("^!.*", log, re.MULTILINE)
    return re.findall(MARK, "".join(re.findall(r"^\.+\\\w+/\S+ (.)$", log, re.MULTILINE)))


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.id)
def test_what_is_read(case, tmp_path):
    found = marks_in(outline_of(write(tmp_path, case.files) / "main.tex"))
    assert sorted(found) == sorted(case.expected)


@needs_tex
@pytest.mark.parametrize(
    "case", [case for case in CASES if not case.needs_all_of_tex], ids=lambda case: case.id
)
def test_pdflatex_prints_what_is_expected(case, tmp_path):
    printed = printed_by_pdflatex(write(tmp_path, case.files))
    if "?" in case.expected:
        assert set(case.expected) - {"?"} <= set(printed)
    else:
        assert printed == case.expected
