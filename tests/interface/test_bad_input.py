"""Files as people save them give one result, and input past a limit is refused by name."""

import json
import resource
import subprocess
import sys
from functools import reduce

import pytest

import lemmata
from lemmata import InputError
from support import AMPLE, run
from theory.documents.single import latex_claim
from theory.documents.source import transcribing
from theory.documents.syntax.tokens import written

PAPER = r"""\documentclass{article}
\newcommand{\half}{\frac12}
\begin{document}
% lemmata: given \gamma \ge 0
Text.
\[ \gamma - \half \le \gamma^2 \]
\[ \gamma - 1 \le \half \]
\end{document}
"""
CLAIMS = (
    '{"id": "a", "show": "gamma - 1/2 <= gamma**2"}\n'
    '{"id": "b", "show": "gamma - 1 <= 1/2", "given": ["gamma >= 0"]}\n'
)
SAVINGS = {
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "BOM": lambda text: "\ufeff" + text,
    "accents": lambda text: text.replace("Text", "Théorème de Hölder"),
    "blank lines": lambda text: "\n \n" + text.replace("}\n{", "}\n\n{") + "\n\n",
    "no last newline": str.rstrip,
    "no-break spaces": lambda text: text.replace(" - ", "\u00a0-\u00a0"),
    "symbols": lambda text: (
        (text.replace(r"\gamma", "γ").replace("gamma", "γ").replace(" - ", " − "))
        .replace(r"\le", "≤")
        .replace("<=", "≤")
    ),
}


def document(body, preamble=""):
    return f"{preamble}\\begin{{document}}\n{body}\n\\end{{document}}"


def loaded(folder, content, suffix=".tex"):
    path = folder / f"my paper{suffix}"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return lemmata.load(path)


@pytest.mark.parametrize("saving", SAVINGS)
@pytest.mark.parametrize(("text", "suffix"), [(PAPER, ".tex"), (CLAIMS, ".jsonl")], ids=["t", "j"])
def test_a_file_as_people_save_it(saving, text, suffix, tmp_path):
    paper = loaded(tmp_path, SAVINGS[saving](text), suffix)
    true, false = lemmata.check(paper, timeout=AMPLE, jobs=1)
    assert (true.verdict, false.verdict) == ("proved", "refuted")
    assert false.statement.replace("γ", "gamma") == "given gamma >= 0: gamma - 1 <= 1/2"


@pytest.mark.parametrize(("encoding", "line"), [("latin-1", 5), ("utf-16", 1), ("utf-16-le", 1)])
def test_unreadable_bytes_are_named_with_their_line(encoding, line, tmp_path):
    text = PAPER if encoding == "utf-16-le" else PAPER.replace("Text", "Café")
    with pytest.raises(InputError, match=f"my paper.tex:{line}: this is not UTF-8"):
        loaded(tmp_path, text.encode(encoding))


REFUSED = {
    "larger than 4 MiB": " " * (5 << 20),
    "over 20000 displays": r"\[x\]" * 20_001,
    "inputs itself": r"\input{my paper}",
    "environments nest more than 255": r"\begin{a}" * 300,
    "grows past 4000000 tokens": r"\def\a#1{#1}" + r"\a{ " * 5000,
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_document_past_a_limit_is_refused(cause, tmp_path):
    with pytest.raises(InputError, match=cause):
        loaded(tmp_path, document(REFUSED[cause]))


def test_too_many_claims_or_inputs_are_refused(tmp_path):
    with pytest.raises(InputError, match="more than 50000 claims"):
        loaded(tmp_path, "{}\n" * 50_001, ".jsonl")
    for n in range(40):
        (tmp_path / f"{n}.tex").write_text(rf"\input{{{n + 1}}}")
    with pytest.raises(InputError, match="inputs nest more than 30 deep"):
        lemmata.load(tmp_path / "0.tex")


UNREAD = {
    "recursive macro": r"\def\a{\a\a} \[ \a = 1 \]",
    "doubling argument": r"\def\a#1{\a{#1#1}} \[ \a{x} = 1 \]",
    "long display": r"\[" + "x + " * 6000 + r"1 = 1\]",
    "wide row": r"\[" + "x & " * 600 + r"1 = 1\]",
    "long chain": r"\[" + "x=" * 600 + r"1\]",
    **{
        f"deep {part}": rf"\[ 2 + {part * 1500} x > 1 \]"
        for part in (r"\sqrt", r"\hat", r"\log", r"\bf", "x/")
    },
}


@pytest.mark.parametrize("kind", UNREAD)
def test_a_formula_past_a_limit_costs_only_itself(kind, tmp_path):
    paper = loaded(tmp_path, document(UNREAD[kind] + r"\[ 1 + 1 = 2 \]"))
    results = {r.verdict.value: r for r in lemmata.check(paper, timeout=AMPLE, jobs=1)}
    assert results.keys() == {"proved", "unread"} and "the limit" in results["unread"].message


def nested(form, depth):
    return reduce(lambda inner, _: form.replace("@", inner), range(depth), "y")


@pytest.mark.parametrize("form", ["(@)", r"\frac{1}{1+@}", r"\log @", "f(@)", r"\left|1+@\right|"])
def test_a_level_of_nesting_is_one_bracket_or_argument(form):
    latex_claim("a", f"1 + {nested(form, 45)} > 0")
    with pytest.raises(InputError, match="nested more than 45 deep"):
        latex_claim("a", f"1 + {nested(form, 46)} > 0")


def test_a_flat_formula_is_not_nested():
    script = "import lemmata; print(len(lemmata.Claim('a', '+x' * 9000 + '> 0').show.args[0].args))"
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.stdout == "9000\n"  # in a new process, which has Python's own recursion limit


def test_inputs_may_nest_to_the_limit(tmp_path):
    for n in range(30):
        (tmp_path / f"{n}.tex").write_text(rf"\input{{{n + 1}}}")
    (tmp_path / "30.tex").write_text(r"\[ 1 < 2 \]")
    assert [step.text for step in lemmata.load(tmp_path / "0.tex").entries] == ["1<2"]


def test_too_many_inline_formulas_are_refused_in_any_file(tmp_path, monkeypatch):
    monkeypatch.setattr(transcribing, "MOST_INLINE", 3)
    (tmp_path / "part.tex").write_text("$x$ $y$ $z$")
    assert loaded(tmp_path, r"\input{part} \[ 1 < 2 \]").entries
    with pytest.raises(InputError, match="over 3 inline formulas"):
        loaded(tmp_path, r"\input{part} $w$")


def test_a_step_holds_only_the_nearer_links_of_a_long_chain(tmp_path):
    steps = loaded(tmp_path, r"\[" + "<".join(map(str, range(61))) + r"\]").entries
    ends = [written(steps[i].draft.chain).split("<") for i in (0, 30, 59)]
    assert [(own[0], own[-1]) for own in ends] == [("0", "17"), ("14", "47"), ("43", "60")]


def crowded(tmp_path, comments, *displays):
    many = [f"given x_{{{n}}} > {n}" for n in range(150)]
    lines = [f"% lemmata: {own}\n" for own in (*comments[:1], *many, *comments[1:])]
    return loaded(tmp_path, "".join([*lines, *(rf"\[ {own} \]" for own in displays)]))


def test_of_many_hypotheses_a_step_holds_those_that_are_linked_to_it(tmp_path):
    comments = ["given w > 1", "let w = x_3 - 10", "given x_7 > y", "given y > 20"]
    paper = crowded(tmp_path, comments, "2 x_7 > 38", "2 x_9 > 20", "2 x_3 > 22")
    assert [sorted(map(written, step.draft.scope.given)) for step in paper.entries] == [
        ["x_7>y", "x_{7}>7", "y>20"],
        ["x_{9}>9"],
        ["w>1", "x_{3}>3"],
    ]
    assert [own.verdict for own in lemmata.check(paper)] == ["proved", "refuted", "proved"]


@pytest.mark.parametrize(
    "comments, display, verdict",
    [
        ([r"given y_1, \dots, y_5 > 0", "given y_3 < 4"], "|y_3| = y_3", "proved"),
        ([r"given y_1 \in \mathbb{R}^{n \times n}"], "y_2 y_3 = y_3 y_2", "needs-context"),
        (
            ["given y > 0", "given w < 4"],
            r"w > y. \] Suppose $w > y$. Then \[ |w| = w",
            "needs-context",
        ),
    ],
)
def test_no_verdict_comes_of_a_hypothesis_that_is_left_out(comments, display, verdict, tmp_path):
    assert lemmata.check(crowded(tmp_path, comments, display))[-1].verdict == verdict


def test_a_step_that_cannot_hold_all_its_hypotheses_is_not_read(tmp_path):
    given = [r"z \in \mathbb{C}", *(f"|z| > {n}" for n in range(100))]
    lines = "".join(f"% lemmata: given {own}\n" for own in given)
    for result in lemmata.check(loaded(tmp_path, lines + r"\[ |z|^2 = z^2 \] \[ |z| > 400 \]")):
        assert result.verdict == "unread" and "more than 100 hypotheses" in result.message


def test_input_stays_inside_the_project(tmp_path):
    (project := tmp_path / "project").mkdir()
    for secret in (tmp_path / "secret.tex", project / ".hidden.tex"):
        secret.write_text(r"\[ 1 + 1 = 2 \]")
    (project / "link.tex").symlink_to(tmp_path / "secret.tex")
    names = ("../secret", tmp_path / "secret.tex", "link", ".hidden")
    paper = loaded(project, document("\n".join(rf"\input{{{name}}}" for name in names)))
    with pytest.raises(lemmata.Incomplete) as narrow:
        lemmata.check(paper)
    assert ["outside the project" in r.message for r in narrow.value.results] == [True] * 4
    with pytest.raises(lemmata.Incomplete) as widened:
        lemmata.check(lemmata.load(project / "my paper.tex", root=tmp_path), timeout=AMPLE)
    assert [r.verdict for r in widened.value.results] == ["proved"] * 3 + ["unread"]


def test_no_formula_runs_code(tmp_path):
    claim = {"id": "a", "show": "__import__('pathlib').Path('ran').touch() == 0"}
    (tmp_path / "a.jsonl").write_text(json.dumps(claim))
    (tmp_path / "a.tex").write_text(document(r"\immediate\write18{touch ran} \input{|touch ran}"))
    assert run("check", "a.jsonl", "a.tex", cwd=tmp_path).returncode == 2
    assert not (tmp_path / "ran").exists()


@pytest.mark.skipif(sys.platform != "linux", reason="limits the address space")
@pytest.mark.parametrize(
    ("show", "answer"),
    [("9**9**9**9 > 0", "proved"), ("9**9**9**9 < 9", "refuted"), ("1e999999999 > 0", "limit")],
)
def test_huge_numbers_are_answered_in_2_gib(show, answer):
    done = subprocess.run(
        [sys.executable, "-m", "lemmata", "prove", show, "--timeout", str(AMPLE)],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30)),
        capture_output=True,
        text=True,
    )
    assert answer in done.stdout + done.stderr


def test_a_lack_of_memory_is_no_internal_error():
    script = "import lemmata.cli as cli; cli._run = lambda: bytes(1 << 60); cli.main()"
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (
        2,
        "error: there is not enough memory for this input\n",
    )
