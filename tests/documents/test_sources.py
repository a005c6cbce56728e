"""The displays that are read from a source are those that pdflatex prints."""

import re
import shutil
import subprocess
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import pytest
from test_latex import readings, table

import lemmata
from lemmata.targets import load_all
from support import run
from theory.documents.outline import Frame, Outline
from theory.documents.prose.mentions import Mentions
from theory.documents.source.files import Project
from theory.documents.source.scanning import scan
from theory.documents.syntax.tokens import Kind, tokenize, written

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
    lines = (Path(__file__).parents[1] / "data/sources.txt").read_text("utf-8").splitlines()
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
    transcript = scan(project, list(tokenize(project.main))).transcript
    outline = Outline(0, [Frame("preamble")], Mentions(), set())
    for segment in transcript.segments:
        segment.tell(outline)
    outline.faults += [*transcript.faults, *transcript.lost_inputs]
    return outline


def marks_in(outline):
    """Each display's marks, or a ? for one that is not read; then a ? for each other fault."""
    marks, faults = [], [*outline.faults]
    for display in outline.displays:
        tokens = [token for chain in display.layout.chains for token in chain.tokens]
        own = [token for token in tokens if token.kind is Kind.FAULT]
        faults = [fault for fault in faults if fault not in own]
        marks += ["?"] if own else re.findall(MARK, written(tokens).replace(" ", ""))
    return marks + ["?"] * len(faults)


def printed_by_pdflatex(folder, *, needs_all_of_tex=False):
    command = [
        "pdflatex",
        "-draftmode",
        "-interaction=batchmode",
        r"\AtBeginDocument{\showoutput\batchmode}\input main",
    ]
    done = subprocess.run(command, cwd=folder, capture_output=True)
    log = (folder / "main.log").read_text("latin-1")
    if needs_all_of_tex and re.search("File `.*' not found|can't find file", log):
        pytest.skip("needs a full TeX Live")
    assert done.returncode == 0, re.findall("^!.*", log, re.MULTILINE)
    return re.findall(MARK, "".join(re.findall(r"^\.+\\\w+/\S+ (.)$", log, re.MULTILINE)))


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.id)
def test_what_is_read(case, tmp_path):
    found = marks_in(outline_of(write(tmp_path, case.files) / "main.tex"))
    assert sorted(found) == sorted(case.expected)


@needs_tex
@pytest.mark.parametrize("case", CASES, ids=lambda case: case.id)
def test_pdflatex_prints_what_is_expected(case, tmp_path):
    printed = printed_by_pdflatex(
        write(tmp_path, case.files), needs_all_of_tex=case.needs_all_of_tex
    )
    if "?" in case.expected:
        assert set(case.expected) - {"?"} <= set(printed)
    else:
        assert printed == case.expected


@pytest.mark.parametrize(
    "body, expected",
    [
        (r"\input{plots/a.pgf} \input{b.tikz} \[1=901\]", ["901"]),
        (r"\input{plots/a} \[1=901\]", ["901", "?"]),
        (r"\[1=901+\input{a.tikz}\]", ["?"]),
    ],
)
def test_a_missing_picture_loses_nothing_unless_it_is_in_a_formula(body, expected, tmp_path):
    assert marks_in(outline_of(write(tmp_path, {"a.tex": document(body)}) / "a.tex")) == expected


PHYSICS = r"\usepackage{physics}"
DRAWN = r"\makeatletter\newcommand*\T{{\mathpalette\@T{}}}\newcommand*\@T[2]"


@pytest.mark.parametrize(
    ("latex", "same"),
    table(r"""
\sin[2](x) + \cosh[n](x + (1)) § \sin^2(x) + \cosh^n(x + (1))
\ln[2] (x) § \ln^2(x)
\sin[x + 1] § \sin(x + 1)
\exp{x}\abs*{y}\qty(a + b)^2 § \exp(x)|y|(a + b)^2
\norm\big{x} § \|x\|
\int_0^1 x \dd{x} § \int_0^1 x \, dx
\dv{x}(x^2) § \frac{d}{dx}(x^2)
\vb{a} - \vb*{b} § \mathbf{a} - \boldsymbol{b}
"""),
)
def test_physics_package(latex, same):
    assert readings(latex, preamble=PHYSICS) == readings(same)


@pytest.mark.parametrize(
    ("preamble", "latex"),
    [
        ("", r"\sin[2](x)"),
        ("", r"\log[n]\left(x\right)"),
        (r"\usepackage[notrig]{physics}", r"\sin[2](x)"),
        (PHYSICS, r"\cos[2]{x}"),
        (PHYSICS, r"\cos[2]\qty(x)"),
    ],
)
def test_what_may_be_a_power_is_no_factor(preamble, latex):
    with pytest.raises(lemmata.InputError, match="may hold a power"):
        readings(latex, preamble=preamble)


def test_mathjax_can_require_physics(tmp_path):
    write(tmp_path, {"a.md": "$\\require{physics}$\n\n$$\\cos[2](0) = 1$$\n"})
    assert [result.verdict for result in lemmata.check(tmp_path / "a.md", jobs=1)] == ["proved"]


@pytest.mark.parametrize(
    "drawing",
    [
        r"\raisebox{\depth}{$\m@th#1\intercal$}",
        r"\raisebox{\depth}{$\m@th#1\mathsf{T}$}",
        r"\raisebox{0.2ex}{\scalebox{0.8}{$#1\mkern-1mu\top$}}",
        r"\setbox0=\hbox{\m@th$#1\intercal$}\raise\dp0\box0",
    ],
)
def test_a_drawn_transpose(drawing):
    drawn = readings(r"x^\T A^{\T} y", preamble=f"{DRAWN}{{{drawing}}}")
    assert drawn == readings(r"x^\top A^\top y")


@pytest.mark.parametrize("sign", [r"-\intercal", "2", r"\dagger"])
def test_another_raised_sign_is_no_transpose(sign):
    with suppress(lemmata.InputError):
        drawn = readings(r"A^\T", preamble=rf"{DRAWN}{{\raisebox{{\depth}}{{$#1{sign}$}}}}")
        assert drawn != readings(r"A^\top")


def test_brackets_that_are_respaced_are_still_brackets():
    preamble = (
        r"\let\l\left\let\r\right\renewcommand\left{\mathopen{}\mathclose\bgroup\l}"
        r"\renewcommand\right{\aftergroup\egroup\r}"
    )
    assert readings(r"\left(a + b\right)^2", preamble=preamble) == ["(a + b)**2"]


@needs_tex
@pytest.mark.parametrize(
    "name",
    "amsart.cls beamer.cls scrartcl.cls revtex4-2.cls IEEEtran.cls aastex631.cls amsmath.sty "
    "amsopn.sty cleveref.sty enumitem.sty hyperref.sty lineno.sty mathtools.sty natbib.sty".split(),
)
def test_a_copy_of_a_known_style_changes_nothing(name, tmp_path):
    found = subprocess.run(["kpsewhich", name], capture_output=True, text=True).stdout.strip()
    if not found:
        pytest.skip("needs a full TeX Live")
    stem, suffix = name.split(".")
    body = (
        r"\title{T}\begin{abstract}\[1=901\]\end{abstract}\maketitle\section{A}"
        r"\begin{equation}\frac12=902\end{equation}\begin{align*}1&\le903\end{align*}"
        r"\begin{proof}$$\sqrt2=904$$\end{proof}"
    )
    loading = rf"\documentclass{{{stem}}}" if suffix == "cls" else rf"\usepackage{{{stem}}}"
    content = b"% Andr\xe9 \x00\x81\n" + Path(found).read_bytes()
    write(tmp_path, {name: content, "main.tex": document(body, loading)})
    assert marks_in(outline_of(tmp_path / "main.tex")) == ["901", "902", "903", "904"]


@pytest.mark.parametrize(
    ("command", "files"),
    [
        (r"\input{gone}", {}),
        (r"\input{random}", {}),
        (r"\input{styles/gone.sty}", {}),
        (r"\include{gone}", {}),
        (r"\subimport{d/}{gone}", {}),
        (r"\input{old}", {"old.tex": b"Andr\xe9"}),
    ],
)
def test_a_lost_input_is_an_error_that_costs_no_other_step(command, files, tmp_path):
    write(tmp_path, files | {"main.tex": document(command + r"\[1 + 1 = 2\]")})
    with pytest.raises(lemmata.Incomplete) as raised:
        lemmata.check(tmp_path / "main.tex", jobs=1)
    assert sorted(result.verdict.value for result in raised.value.results) == ["proved", "unread"]


@pytest.mark.parametrize(
    ("style", "is_lost"),
    [
        (r"\input{gone}", True),
        (r"\AtBeginDocument{\input gone }", True),
        (r"\RequirePackage{styles/gone}", True),
        (r"\input{xy}\RequirePackage{gone}\InputIfFileExists{gone}{}{}", False),
        (r"\DeclareOption{a}{\input{gone}}\ProcessOptions", False),
        ("% Copyright 2001 A Publisher\n" r"\input{gone}\RequirePackage{q}", False),
    ],
)
def test_only_the_authors_style_can_lose_an_input(style, is_lost, tmp_path):
    files = {"p.sty": style, "q.sty": r"\input{gone}"}
    write(tmp_path, files | {"main.tex": document(r"\[1=901\]", r"\usepackage{p}")})
    steps = lemmata.load(tmp_path / "main.tex").entries
    assert [step.is_lost_input for step in steps] == [False, True][: 1 + is_lost]


@pytest.mark.parametrize(
    "formula",
    [
        r"\begin{adjustbox}{max width=5cm}$1+1=3$\end{adjustbox}",
        r"\adjustbox{max width=5cm}{$1+1=3$}",
        r"\mathlarger{1+1=3}",
        r"\medmath{1+1=3}",
        r"\begin{medsize}1+1=3\end{medsize}",
        r"\tcboxmath{1+1=3}",
        r"\tcbhighmath[colback=red]{1+1=3}",
    ],
)
def test_a_box_round_a_formula_changes_nothing(formula, tmp_path):
    write(tmp_path, {"main.tex": document(rf"\[{formula}\]", r"\usepackage{adjustbox}")})
    (step,) = lemmata.load(tmp_path / "main.tex").entries
    assert step.text == "1+1=3" and step.draft is not None


@pytest.mark.parametrize("start", [r"\xymatrix@C=1em", r"\xymatrix @R=1em", r"\Qcircuit @C=1em"])
def test_the_sizes_of_a_diagram_are_no_steps(start, tmp_path):
    write(tmp_path, {"main.tex": document(rf"\[{start}{{A \ar@{{=>}}[r] & B}}\]")})
    assert not lemmata.load(tmp_path / "main.tex").entries


def test_a_folders_unreadable_document_costs_no_other(tmp_path):
    write(tmp_path, {"a.tex": document(r"\[1=2\]"), "b.tex": document("é").encode("latin-1")})
    done = run("check", ".", cwd=tmp_path)
    assert done.returncode == 2 and "UTF-8" in done.stderr and "refuted" in done.stdout


def test_a_program_in_the_text_is_no_formula(tmp_path):
    body = "\\begin{asy}\npair A = (1, 2^3); // $$\n\\end{asy}\n" r"\[1=901\]"
    assert marks_in(outline_of(write(tmp_path, {"main.tex": document(body)}) / "main.tex")) == [
        "901"
    ]


def test_a_lost_input_gives_status_2(tmp_path):
    write(tmp_path, {"main.tex": document(r"\input{gone}\[1 + 1 = 3\]")})
    done = run("check", "main.tex", cwd=tmp_path)
    assert done.returncode == 2 and "gone" in done.stderr and "refuted" in done.stdout


def test_a_style_that_never_ends_costs_no_other(tmp_path):
    files = {"a.sty": r"\relax\def\b#1{\b{#1}}\b x" * 200, "b.sty": r"\def\n{901}"}
    write(tmp_path, files | {"main.tex": document(r"\[1=\n\]", r"\usepackage{a,b}")})
    assert marks_in(outline_of(tmp_path / "main.tex")) == ["901"]


STEP = r"\[1 + 1 = 2\]"
BODY = rf"\begin{{document}}{STEP}\end{{document}}"
REPORT = "\n% Written by lemmata. Compile with pdflatex, twice.\n" + document(STEP)


@pytest.mark.parametrize(
    ("files", "chosen"),
    [
        ({"header.tex": r"\documentclass{article}", "a.tex": r"\input{header}" + BODY}, ["a.tex"]),
        ({"t/h.tex": r"\documentclass{article}", "a/a.tex": r"\input ../t/h " + BODY}, ["a/a.tex"]),
        ({"report/report.tex": REPORT, "a.tex": document(STEP)}, ["a.tex"]),
        ({"report/report.tex": REPORT, "a.tex": STEP}, ["a.tex"]),
        ({"a.tex": document(r"\input{b}"), "b.tex": STEP, "draft.tex": STEP}, ["a.tex"]),
        ({"a.tex": document(r"\input{b}"), "b.tex": document(STEP)}, ["a.tex"]),
        ({"a.tex": document("%\\input{b}\n" + STEP), "b.tex": document(STEP)}, ["a.tex", "b.tex"]),
        (
            {"a.tex": document(r"\subfile{b}"), "b.tex": r"\documentclass[a]{subfiles}" + BODY},
            ["a.tex"],
        ),
    ],
)
def test_a_folder_stands_for_its_main_files(files, chosen, tmp_path):
    papers = load_all([str(write(tmp_path, files))], tmp_path)
    assert [paper.title for paper in papers] == [Path(name).name for name in chosen]
