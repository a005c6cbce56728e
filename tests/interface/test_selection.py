"""Asking about one claim, varying it, and a project's settings."""

import json
from fractions import Fraction

import pytest
import sympy

import lemmata
from lemmata import Claim, InputError, Named, selection
from lemmata.settings import settings_for
from numerics.terms.tree import name
from support import AMPLE, run
from theory.claims.explanations import explain
from theory.kernel.evidence import Proof, Use

PAPER = lemmata.paper()
TEX = r"""\documentclass{article}\begin{document}
\section{Sums}
% lemmata: given x > 0
\begin{equation}\label{eq:first} x + 1 > 1 \end{equation}
% lemmata: using eq:first
\begin{align}
  x + 2 &> 2 \\
        &> 3
\end{align}
\input{more}
\end{document}
"""


@pytest.fixture
def project(tmp_path, monkeypatch):
    (tmp_path / ".git").mkdir()
    (tmp_path / "main.tex").write_text(TEX)
    (tmp_path / "more.tex").write_text("\\section{More}\n\\[ 1/2(2) = \\half \\]")
    (tmp_path / "macros.tex").write_text(r"\newcommand{\half}{0.25}")
    monkeypatch.chdir(tmp_path)
    return tmp_path


def ids(papers):
    return [entry.id for paper in papers for entry in paper.entries]


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        ("eq:first", "eq:first"),
        ("main.tex:4", "eq:first"),
        ("./main.tex:8:9", "eq:first main.tex:8"),
        ("main.tex:6", "eq:first main.tex:7 main.tex:8"),
        ("more.*", "more.tex:2"),
        ("MORE", "more.tex:2"),
        ("main.tex", "eq:first main.tex:7 main.tex:8"),
        ("./more.tex", "more.tex:2"),
    ],
)
def test_a_pattern_brings_what_its_claims_rest_on(project, pattern, expected):
    assert ids(selection.only([pattern], [lemmata.load("main.tex")])) == expected.split()


def test_a_family_is_not_a_prefix():
    found = [entry.id for entry in selection.matching("eq-2", PAPER.entries)]
    assert found and all(id == "eq-2" or id.startswith("eq-2.") for id in found)
    assert selection.matching("lemma-", PAPER.entries) == []


@pytest.mark.parametrize(
    ("pattern", "offer"), [("eq:frist", "mean eq:first"), ("main.tex:99", "mean main.tex:8 or")]
)
def test_a_near_match_is_offered(project, pattern, offer):
    with pytest.raises(InputError, match=offer):
        selection.only([pattern], [lemmata.load("main.tex")])


def test_an_acceptance_is_judged_on_its_whole_display(project):
    (project / "a.tex").write_text(
        "% lemmata: accept known\n\\begin{align} 1 &< 2 \\\\\n&< 1 \\end{align}"
    )
    assert not any(r.fails(strict=True) for r in lemmata.check("a.tex", only="a.tex:2:99"))


def test_the_commands(project):
    done = run("check", "main.tex", "--only", "main.tex:7", "--json")
    claims = json.loads(done.stdout)["claims"]
    assert done.returncode == 0 and [c["id"] for c in claims] == ["eq:first", "main.tex:7"]
    done = run("show", "main.tex:4")
    assert "x>0  (main.tex:3)" in done.stdout and "Used by\n  main.tex:7" in done.stdout
    done = run("show", "main.tex:8", "main.tex", "--json")
    assert done.returncode == 1 and json.loads(done.stdout)["claims"][0]["used_by"] == []
    done = run("show", "main.tex:6")
    assert done.returncode == 2 and "matches 2 claims" in done.stderr


def test_a_claim_of_a_paper_brings_what_it_uses(tmp_path):
    lines = [{"id": "a", "show": "1 > 2"}, {"id": "b", "show": "2 > 1", "uses": ["a"]}]
    (tmp_path / "c.jsonl").write_text("\n".join(map(json.dumps, lines)))
    paper = lemmata.load(tmp_path / "c.jsonl")
    (result,) = lemmata.check(paper["b"].subs(2, 3))
    assert (result.statement, result.standing, result.rests_on) == ("3 > 1", "unsupported", ("a",))
    assert lemmata.check([paper["b"], Claim("a", "1 < 2")])[0].standing == "established"
    with pytest.raises(KeyError, match=r"did you mean lemma-7\.bound"):
        PAPER["lemma7.bound"]


@pytest.mark.parametrize(
    ("statement", "changes", "expected"),
    [
        ("given x > y: x + 1 > y", {"x": "y", "y": "x"}, "given y > x: y + 1 > x"),
        (
            "given c > 0: c*x**2 >= 0",
            {sympy.Symbol("c"): Fraction(1, 2)},
            "given 1/2 > 0: (1/2)*x**2 >= 0",
        ),
        ("sum(k*a, k, 1, 3) == 6*a", {"a": "k"}, "sum(k_*k, k_, 1, 3) == 6*k"),
        ("2*x*y <= x**2 + y**2", {"2*x*y": "3*x*y"}, "3*x*y <= x**2 + y**2"),
        (
            "given d integer; x column(d): norm2(x) >= 0",
            {"d": 2},
            "given x column(2): norm2(x) >= 0",
        ),
        ("given f real -> real: f(0) <= f(1)", {"f": "t -> t**2"}, "0**2 <= 1**2"),
    ],
)
def test_subs(statement, changes, expected):
    assert Claim("c", statement).subs(changes).statement == expected


def test_subs_gives_a_whole_exponent_its_domain_and_drops_a_citation():
    variant = Claim("c", "x**a >= 0", cited="a book").subs(a=2)
    assert variant.logic == Claim("c", "x**2 >= 0").logic and not variant.cited


def test_subs_redefines_a_named_constant_everywhere():
    claim = PAPER["v-star"]
    variant = claim.subs(c_0="8*m")
    assert variant.statement == claim.statement.replace("m/4", "8*m") != claim.statement


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ([{"y": 1}], "y is not in the claim, which has n"),
        (["n", 0.5], "declared as integer"),
        ([1], "subs takes"),
    ],
)
def test_subs_refuses(changes, cause):
    with pytest.raises(InputError, match=cause):
        Claim("c", "n**2 >= n", integers="n").subs(*changes)


def test_each_statement_of_the_paper_reads_back():
    for claim in PAPER.values():
        again = Claim(claim.id, str(claim))
        assert (again.statement, again.sorts) == (claim.statement, claim.sorts)


def test_a_proof_keeps_the_papers_names():
    x, y = sympy.symbols("x y")
    lemma = Claim("lemma", Named("f", sympy.exp(x) - x, x) > 0)
    step = Claim("step", sympy.exp(y**2) > y**2, uses=[("lemma", {x: y**2})])
    at = ((name("x"), name("y") ** 2),)
    lines = explain(
        step.logic, Proof((Use("lemma", at),)), {"lemma": lemma.logic}, (), [lemma.show]
    )
    assert list(map(str, lines[:2])) == ["Write f(x) for -x + exp(x).", "By lemma, f(y**2) > 0."]


def test_a_proof_states_only_orders_that_hold():
    proof = lemmata.prove("x**s > y**s", ["x > y", "y > 0", "s > 0"], timeout=AMPLE).proof
    assert str(proof[0]) == "Taking logarithms, x**s > y**s."


def test_settings_give_targets_a_preamble_and_conventions(project):
    settings = 'targets = "main.tex"\npreamble = ["macros.tex"]\nconventions.slash = "wide"'
    (project / "lemmata.toml").write_text(settings)
    (project / "below").mkdir()
    done = run("check", "--only", "more.tex:2", "--json", cwd=project / "below")
    assert [claim["verdict"] for claim in json.loads(done.stdout)["claims"]] == ["proved"]


def test_settings_exclude_files_and_ignore_verdicts(project):
    (project / "lemmata.toml").write_text('exclude = ["mo*"]\nignore = ["needs-context"]')
    settings = settings_for([])
    assert ids(settings.load(["."])) == ["eq:first", "main.tex:7", "main.tex:8"]
    assert ids(settings.load(["more.tex"])) == ["more.tex:2"]
    (project / "open.tex").write_text(r"\[ a \le b \]")
    assert run("check", "open.tex", "--strict").returncode == 0


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("target = []", "did you mean targets"),
        ("targets = [", "lemmata.toml: "),
        ("targets = [1]", "a list of them"),
        ('targets = ["claims.py"]', "would be run"),
        ('preamble = ["../other.tex"]', "outside its folder"),
        ('targets = ["absent.tex"]', "no file absent.tex"),
        ('ignore = ["refuted"]', "no verdict to ignore"),
        ('conventions.slash = "broad"', "wide, narrow"),
        ("conventions.base = 1", "base of log"),
    ],
)
def test_bad_settings(project, text, cause):
    (project / "lemmata.toml").write_text(text)
    with pytest.raises(InputError, match=cause):
        settings_for([])
