"""What a second run reuses, and that no state of the cache changes a verdict."""

import os
import shutil
import signal
from functools import partial
from pathlib import Path

import pytest

import lemmata
from support import AMPLE
from theory.documents.model import Decision
from theory.kernel.verdicts import Verdict
from theory.running import checking
from theory.running.cache import Cache

BODY = "% lemmata: given x > 0\n\\[ \\half x < x \\]\n\\[ 2y \\le y^2 + 1 \\]"


@pytest.fixture
def check(tmp_path, monkeypatch):
    """Gives each step's verdict, and whether a worker was needed for it."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    (paper := tmp_path / "paper").mkdir()

    def check(body=BODY, half=r"\frac12", **options):
        (paper / "a.tex").write_text(f"\\def\\half{{{half}}}\n{body}")
        check.results = lemmata.check(paper / "a.tex", timeout=AMPLE, jobs=1, **options)
        assert [path.name for path in paper.iterdir()] == ["a.tex"]
        return [(result.verdict, result.seconds > 0) for result in check.results]

    return check


def test_only_what_changed_is_checked_again(check):
    assert check() == [("proved", True)] * 2
    assert check("\n\nProse.\n" + BODY.replace(" < ", "<")) == [("proved", False)] * 2
    assert [result.line for result in check.results] == [6, 7]
    assert check(half="2") == [("refuted", True), ("proved", False)]
    assert check(BODY.replace("x > 0", "x < 0")) == [("refuted", True), ("proved", False)]
    assert check(cache=False) == [("proved", True)] * 2


def test_a_change_to_a_used_display_reaches_its_user(check):
    body = "\\[ 2a \\le %s \\label{u} \\]\n%% lemmata: using u\n\\[ 4a \\le 2b \\]"
    assert check(body % "b")[1] == ("proved", True)
    assert check(body % "3b")[1] == ("needs-context", True)


def test_a_damaged_or_unwritable_cache_loses_nothing(check, tmp_path):
    check()
    first, second = (tmp_path / "cache/lemmata/steps").iterdir()
    second.write_bytes(first.read_bytes())
    first.write_bytes(first.read_bytes()[:-9])
    assert check() == [("proved", True)] * 2
    shutil.rmtree(tmp_path / "cache")
    (tmp_path / "cache").write_text("a file, where the folder should be")
    assert check() == [("proved", True)] * 2


def test_an_open_result_serves_no_longer_timeout(check, tmp_path):
    check()
    shutil.rmtree(tmp_path / "cache")
    step = lemmata.load(tmp_path / "paper/a.tex").entries[0]
    Cache(2, False).put(step, (Decision(Verdict.UNDECIDED),), "")
    assert [Cache(t, False).get(step) is not None for t in (1, 2, 3)] == [True, True, False]


def undecided_and_then(fate):
    yield (Decision(Verdict.UNDECIDED),)
    if fate == "killed":
        os.kill(os.getpid(), signal.SIGTERM)
    while fate == "stuck":
        pass
    raise MemoryError


@pytest.mark.parametrize("fate", ["killed", "stuck", "out of memory"])
def test_what_a_worker_left_unfinished_is_never_kept(check, fate, monkeypatch, tmp_path):
    check()
    shutil.rmtree(tmp_path / "cache")
    for folder in Path(__file__).parents[:2]:
        monkeypatch.setenv("PYTHONPATH", str(folder), prepend=os.pathsep)
    monkeypatch.setattr(checking, "_JOBS", __name__)
    monkeypatch.setattr(checking, "_job", lambda *_: partial(undecided_and_then, fate))
    step = lemmata.load(tmp_path / "paper/a.tex").entries[0]
    assert lemmata.check(step, timeout=0.05)[0].verdict == "undecided"
    assert Cache(0.05, False).get(step) is None
