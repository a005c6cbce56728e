"""The report's files: what they say, that TeX sets them cleanly, and what they never replace."""

import json
import os
import re
import shutil
from dataclasses import replace
from html import unescape
from itertools import combinations

import pytest
from typed_examples import DECIDED, EXAMPLES
from typed_examples import SORTS as SORTS_OF_TYPES

import lemmata
from lemmata import Claim
from numerics.terms.tree import FALSE, INFINITY, TRUE, Op, call
from reports.dependencies import contracted
from reports.documents import render
from reports.layout import layout
from reports.mathematics import Typesetter
from reports.notation import notation_of, typeset_claim
from reports.pdf import compile_pdf
from support import AMPLE, run
from theory.claims.claim import Unread
from theory.papers.model import Paper
from theory.plain.parser import read_expression

pytestmark = pytest.mark.xdist_group("papers")  # so that their costly fixtures are made once
needs_tex = pytest.mark.skipif(shutil.which("pdflatex") is None, reason="TeX is not installed")
HOSTILE = r"\input{/etc/passwd} <script>alert(1)</script> $&#_^~% `x` [a] é γ 中 " + "w" * 150
SORTS = {"T": "tensor", "u": "vector", "phi": "curve", "f": "variable", "t": "point"}


@pytest.fixture(scope="module")
def results(results_of):
    paper, repair = lemmata.paper(), lemmata.paper("cucker-smale-repaired")
    known = {**results_of("cucker-smale-repaired"), **results_of("cucker-smale")}
    known |= {
        f"repaired/{id}": result for id, result in results_of("cucker-smale-repaired").items()
    }
    both = paper.beside(repair)
    return [replace(known[id], id=id, claim=claim, uses=claim.uses) for id, claim in both.items()]


@pytest.fixture(scope="module")
def of_paper(results):
    repair = lemmata.paper("cucker-smale-repaired")
    return render(lemmata.paper().beside(repair), results, repair)


@pytest.fixture(scope="module")
def of_lecture(results_of):
    return render(lemmata.paper("poggio"), list(results_of("poggio").values()))


@pytest.fixture(scope="module")
def with_proofs():
    paper = lemmata.paper("cucker-smale-repaired")
    return render(paper, lemmata.check(paper, proofs=True))


@pytest.fixture(scope="module")
def of_user():
    claims = [
        Claim(HOSTILE, "α_1 + x_y_z + é > 0", title=HOSTILE, place=HOSTILE),
        Claim("quoted", "exp(x) > 0", cited=HOSTILE, uses=[HOSTILE]),
        Claim("long", " + ".join(f"x**{k}/{k}" for k in range(1, 60)) + " < 10**80"),
        Claim("deep", "1/(1 + " * 30 + "x" + ")" * 30 + " > 0"),
        Claim("wide", "*".join(f"(x + {k})" for k in range(40)) + " > " + "9" * 200),
        Claim("empty", "x > 0", ["x > 1", "x < 0"]),
        Claim("huge", "x < 10**400"),
        Claim("implicit", "x < 1/2", ["x + exp(x) == 3"]),
        Claim("binders", "sum(k, k, 1, 3) + integral(x, x, 0, 1) == limit(x, x, 0, '+')"),
        Claim("none", "exists(x, x**2 < 0)"),
        Claim("model", "norm_K(apply(T, u)) < phi(1) + f(t)", sorts=SORTS),
        Unread("unread", HOSTILE, HOSTILE),
    ]
    return render(Paper(HOSTILE, claims), lemmata.check(claims, timeout=AMPLE))


@pytest.fixture(scope="module")
def of_types():
    """The examples are only typeset. The others have witnesses and proofs to show."""
    decided = [Claim(text, text, sorts=SORTS_OF_TYPES) for text in DECIDED]
    shown = [Claim(f"e{i}", "0 < 1", text, sorts=SORTS_OF_TYPES) for i, text in enumerate(EXAMPLES)]
    *results, last = lemmata.check([*decided, Claim("last", "0 < 1")], timeout=AMPLE, proofs=True)
    results += [replace(last, id=claim.id, claim=claim) for claim in shown]
    return render(Paper("types", [*decided, *shown]), results)


REPORTS = ["of_paper", "of_lecture", "of_user", "with_proofs", "of_types"]


@needs_tex
@pytest.mark.parametrize("report", REPORTS)
def test_tex_has_no_complaint(report, request):
    pdf, log = compile_pdf(request.getfixturevalue(report))
    assert pdf.startswith(b"%PDF")
    assert not re.findall(r"Overfull.*|.*undefined.*|.*multiply.defined.*|Missing char.*", log)


@pytest.mark.parametrize("report", REPORTS)
def test_the_page_needs_nothing_else_and_its_links_lead_somewhere(report, request):
    page = request.getfixturevalue(report)["report.html"].decode()
    assert "<math" in page and "<script" not in page
    assert not re.findall(r'(?:src="|href="|url\()(?!#|data:)', page)
    assert set(re.findall('href="#([^"]*)"', page)) <= set(re.findall(' id="([^"]*)"', page))


def test_a_typed_finding_shows_its_types_and_its_witness(of_types):
    tex = of_types["report.tex"].decode()
    assert (
        r"A, B \in \mathbb{R}^{d \times d}" in tex and r"X, Y \colon \Omega \to \mathbb{R}" in tex
    )
    assert r"\begin{pmatrix}" in tex and "Let the outcomes have the probabilities" in tex
    assert "Each name below stands for its definition" not in tex


def test_no_words_are_lost_in_a_tex_comment(of_paper):
    assert not re.findall(r".*[^\\\n]%.+", of_paper["report.tex"].decode())


def test_the_report_shows_both_proofs_and_how_good_gamma_is(of_paper):
    page = of_paper["report.html"].decode()
    (row,) = re.findall("<tr><td>Theorem 2:.*", page)
    assert re.findall('verdict (\\w+)"', row) == ["unsupported", "established"]
    assert "over-regularises in practice" in page and page.count("<img") == 7


def test_the_summary_counts_errors_and_not_claims(of_paper):
    summary, _, findings = of_paper["report.html"].decode().partition('<h2 id="findings">')
    assert "16 errors</a>: 12 statements that are false, and 4" in summary
    assert "The squares are dropped" in summary and "Bound (3)" not in summary
    assert findings.count('<h3 id="finding-') == 16 and "<h4>The exponent in (3)" in findings


def test_the_graph_keeps_what_a_step_rests_on_and_drops_what_that_implies(results_of):
    shown = ["lemma-1", "lemma-4", "theorem-2", "theorem-2.middle-term"]
    assert contracted(results_of("cucker-smale"), shown) == {
        "lemma-1": [],
        "lemma-4": ["lemma-1"],
        "theorem-2": ["lemma-4", "theorem-2.middle-term"],
        "theorem-2.middle-term": [],
    }


def test_no_two_nodes_of_a_graph_overlap():
    uses = {f"n{i}": [f"n{j}" for j in (i // 2, i // 3) if j < i] for i in range(30)}
    placed = layout(uses, dict.fromkeys(uses, 0.15)).positions
    assert all(placed[used][1] < placed[user][1] for user in uses for used in uses[user])
    assert all(a[1] != b[1] or abs(a[0] - b[0]) > 0.15 for a, b in combinations(placed.values(), 2))


def test_a_users_text_stays_text(of_user):
    assert HOSTILE in unescape(of_user["report.html"].decode())
    assert r"\input" not in of_user["report.tex"].decode()


def test_findings_come_first_and_every_step_follows(of_paper, results):
    findings, steps = of_paper["report.html"].decode().split('<h2 id="steps">')
    for id, result in ((result.id, result) for result in results):
        assert f"<code>{id}</code>" in steps
        assert f"<code>{id}</code>" in findings or not result.verdict.is_finding
    assert "may be the conversion" in findings
    assert len(json.loads(of_paper["results.json"])["claims"]) == len(results)


@pytest.mark.parametrize(
    ("plain", "latex"),
    [
        ("(a + b)*c", r"(a+b)\,c"),
        ("a - (b - c)", "a-(b-c)"),
        ("a*(-b)", r"a\,(-b)"),
        ("(-a)**2", "(-a)^{2}"),
        ("(a**b)**c", "(a^{b})^{c}"),
        ("2*3", r"2\cdot3"),
        ("2*(1/3)", r"2\cdot\frac{1}{3}"),
        ("x**(1/(2*t))", r"x^{1/(2\,t)}"),
        ("log(x)**2", r"(\ln(x))^{2}"),
        ("sum(k, k, 1, n)*2", r"\left(\sum_{k=1}^{n}k\right)\cdot2"),
    ],
)
def test_typesetting_keeps_the_grouping(plain, latex):
    assert Typesetter({}).latex(read_expression(plain)).replace(" ", "") == latex


@pytest.mark.parametrize(
    ("term", "latex"),
    [
        (TRUE, r"\text{true}"),
        (FALSE, r"\text{false}"),
        (call(Op.SOME, Claim("c", "exists(x, x > 0)").show.args[0]), r"\exists\,x\;[x>0]"),
        (
            call(Op.DIVERGES, read_expression("limit(x, x, oo)"), INFINITY),
            r"\lim_{x\to\infty}x=\infty",
        ),
        (
            call(Op.DIFF, read_expression("diff(x**2, x)").args[0], 3),
            r"\left.\frac{d}{dx}(x^{2})\right|_{x=3}",
        ),
    ],
)
def test_what_only_a_proof_says_is_typeset(term, latex):
    assert Typesetter({}).latex(term).replace(" ", "") == latex


@pytest.fixture
def without_tex(tmp_path):
    (tmp_path / "c.jsonl").write_text('{"id": "a", "show": "x > 0"}')
    return lambda: run("report", "c.jsonl", cwd=tmp_path, env={**os.environ, "PATH": ""})


def test_without_tex_one_line_says_how_to_get_it(without_tex, tmp_path):
    for _ in range(2):
        done = without_tex()
        assert done.returncode == 0 and done.stderr.count("\n") == 1 and "TeX Live" in done.stderr
    written = {path.name for path in (tmp_path / "report").glob("[!.]*")}
    assert written == {"report.tex", "report.html", "results.json", "fragments.tex", "lemmata.sty"}


def test_an_edited_file_is_never_replaced(without_tex, tmp_path):
    without_tex()
    (tmp_path / "report/report.tex").write_text("mine")
    done = without_tex()
    assert done.returncode == 2 and "not written by lemmata" in done.stderr
    assert (tmp_path / "report/report.tex").read_text() == "mine"


@pytest.mark.parametrize(
    ("step", "part"),
    [
        (r"\sum_{(i,j) \in E} p(x \mid y_i) \le 1", r"\sum_{(i,j)\in E}p(x\mid y_i)"),
        (r"2\sum_{i \in S} a_i \le |S|", r"\lvert S\rvert"),
        (r"2\|\nabla^2 f(x)\| \le 1", r"\nabla^2f(x)"),
        (r"\sum_{j=1}^n x_{n_j} \le \sum_{i=1}^n \Delta x_i", r"x_{n_j}"),
    ],
)
def test_an_unknown_part_is_typeset_as_it_was_written(step, part, tmp_path):
    (path := tmp_path / "paper.tex").write_text(rf"\[ {step} \]")
    (result,) = lemmata.check(lemmata.load(path), timeout=AMPLE, jobs=1)
    claim, setter = typeset_claim(result), Typesetter(notation_of([result]))
    assert part in " ".join(map(setter.latex, (*claim.given, claim.show)))
