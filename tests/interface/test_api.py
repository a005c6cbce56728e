"""`import lemmata` in a notebook, a thread and a plain script."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

import lemmata
from support import AMPLE

NOTEBOOK = Path(__file__).parents[2] / "examples/best_gamma.ipynb"


@pytest.fixture(scope="module")
def shown():
    proved = lemmata.prove("log(x) <= x - 1", ["x > 0"], timeout=AMPLE)
    results = lemmata.check([lemmata.Claim("<b>$x$", "gamma**2 >= gamma")], timeout=AMPLE)
    return {"result": proved, "proof": proved.proof, "all": results, "witness": results[0].witness}


@pytest.mark.parametrize(
    ("kind", "latex"),
    [("result", r"\ln"), ("proof", "tangent"), ("all", r"\gamma"), ("witness", r"\frac{1}{2}")],
)
def test_it_is_typeset_and_is_no_boolean(kind, latex, shown):
    html = shown[kind]._repr_html_()
    assert "<math" in html and "<b>" not in html and latex in shown[kind]._repr_latex_()
    with pytest.raises(TypeError, match="not a Boolean"):
        bool(shown[kind])


def test_every_public_name_exists():
    assert all(getattr(lemmata, name).__doc__ for name in lemmata.__all__)


def test_threads_prove_at_once():
    with ThreadPoolExecutor() as threads:
        results = threads.map(lambda show: lemmata.prove(show, timeout=AMPLE), ["1 < 2", "x < 2"])
    assert [result.verdict for result in results] == ["proved", "refuted"]


def test_threads_keep_their_own_precision():
    def digits(n):
        return lemmata.gamma(m=10**6, C_t=1, C_K=1, M=1, source_norm=1, digits=n).decimals["gamma"]

    counts = [20, 3000] * 100
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(digits, counts)) == [digits(20), digits(3000)] * 100


def test_a_script_needs_no_main_guard_under_spawn(tmp_path):
    (tmp_path / "script.py").write_text(
        "import multiprocessing, lemmata\nmultiprocessing.set_start_method('spawn')\n"
        f"print(lemmata.prove('exp(x) > x', timeout={AMPLE}).verdict)"
    )
    assert subprocess.check_output([sys.executable, tmp_path / "script.py"]) == b"proved\n"


def test_the_example_notebook_runs(tmp_path):
    notebook = nbformat.read(NOTEBOOK, 4)
    NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", ())]
    pages = "".join(output.get("data", {}).get("text/html", "") for output in outputs)
    assert all(text in pages for text in ("proved", "refuted", "2.19110014233723884474"))
    assert any("image/png" in output.get("data", {}) for output in outputs)
