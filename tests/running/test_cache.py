"""What a second run reuses, and that no state of the cache changes a verdict."""

import os
import shutil
import signal
from functools import partial
from pathlib import Path

import pytest

import lemmata
from lemmata.settings import settings_for
from support import AMPLE
from theory.documents import reading
from theory.documents.model import Decision
from theory.kernel.verdicts import Verdict
from theory.running import checking, planning, storage
from theory.running.cache import StepCache
from theory.running.pool import Ending
from theory.running.readings import storing_later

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


def test_a_message_names_the_lines_as_they_are_now(check):
    sets = (r"\mathbb{R}^n", r"\mathbb{R}")
    body = "".join(f"% lemmata: given x \\in {own}\n" for own in sets) + r"\[ x + x = 2x \]"
    for blank in (0, 5):
        check("\n" * blank + body)
        assert f"a.tex:{blank + 2}:18 and as" in check.results[0].message


@pytest.mark.parametrize(
    "display, old, new",
    [
        (r"\mathbb{P}(X \xrightarrow{a} Y) = \mathbb{P}(X \xrightarrow{%s} Y)", "a", "b"),
        (r"\max(1, 2,%s500) = 500", " ", ""),
    ],
)
def test_no_proof_outlasts_a_small_edit_that_changes_the_reading(display, old, new, check):
    assert check(rf"\[ {display % old} \]") == [("proved", True)]
    assert check(rf"\[ {display % new} \]") == [("needs-context", True)]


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
    StepCache(2, False).put(step, Ending((Decision(Verdict.UNDECIDED),), "", 0.0, True))
    assert [StepCache(t, False).get(step) is not None for t in (1, 2, 3)] == [True, True, False]


def test_advice_that_was_left_out_is_added_once_and_without_a_new_search(check, monkeypatch):
    check(r"\[ a b \le (a + b)^2 - a^2 + c \]", cache=False)
    (fresh,) = check.results
    steps = lemmata.load(fresh.file)
    assert fresh.holds_if and not checking.check(steps, timeout=AMPLE, advice=False)[0].holds_if
    monkeypatch.setattr(planning, "step_job", None)
    later = [checking.check(steps, timeout=AMPLE)[0] for _ in range(2)]
    assert [result.holds_if for result in later] == [fresh.holds_if] * 2
    assert [result.seconds > 0 for result in later] == [True, False]


def undecided_and_then(fate):
    yield (Decision(Verdict.UNDECIDED),)
    if fate == "killed":
        os.kill(os.getpid(), signal.SIGTERM)
    while fate == "stuck":
        pass
    raise MemoryError


@pytest.mark.parametrize("fate", ["killed", "stuck", "out of memory"])
def test_a_time_out_is_kept_for_no_longer_limit_and_a_crash_never(
    check, fate, monkeypatch, tmp_path
):
    check()
    shutil.rmtree(tmp_path / "cache")
    for folder in Path(__file__).parents[:2]:
        monkeypatch.setenv("PYTHONPATH", str(folder), prepend=os.pathsep)
    monkeypatch.setattr(checking, "_ANY_JOBS", __name__)
    monkeypatch.setattr(planning, "step_job", lambda *_: partial(undecided_and_then, fate))
    step = lemmata.load(tmp_path / "paper/a.tex").entries[0]
    assert lemmata.check(step, timeout=0.05)[0].verdict == "undecided"
    kept = [StepCache(t, False).get(step) is not None for t in (0.04, 0.05, 0.06)]
    assert kept == [fate == "stuck", fate == "stuck", False]


@pytest.fixture
def read(tmp_path, monkeypatch):
    """Gives the steps' texts or faults, and whether the document had to be read for them."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    (tmp_path / "paper/parts").mkdir(parents=True)
    monkeypatch.chdir(tmp_path / "paper")
    readings, read_document = [], reading.read_document
    monkeypatch.setattr(
        reading, "read_document", lambda *a: readings.append(a) or read_document(*a)
    )

    def read(target="a.tex", **options):
        readings.clear()
        steps = lemmata.load(target, **options).entries
        return [step.text or step.verdict for step in steps], bool(readings)

    return read


def test_a_document_is_read_again_only_when_an_input_changes(read):
    Path("a.tex").write_text(r"\input{parts/b}")
    (part := Path("parts/b.tex")).write_text(r"\[ 1<2 \]")
    assert [read(), read(), read(cache=False)] == [(["1<2"], x) for x in (True, False, True)]
    before = part.stat()
    part.write_text(r"\[ 3<2 \]")
    os.utime(part, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert read() == (["3<2"], True)
    part.write_bytes(b"\xff")
    assert [read(), read()] == [(["unread"], True), (["unread"], False)]
    part.write_text(r"\[ 4<2 \]")
    assert read() == (["4<2"], True)
    part.unlink()
    assert read() == (["unread"], True)


def test_a_reading_that_waits_is_stored_by_the_next_or_at_the_end(read):
    for name in ("a.tex", "b.tex"):
        Path(name).write_text(r"\[ 1<2 \]")
    with storing_later():
        assert [read(name)[1] for name in ("a.tex", "b.tex", "a.tex")] == [True, True, False]
        assert len(list(Path("../cache/lemmata/readings").iterdir())) == 1
    assert read("b.tex") == (["1<2"], False)


def test_a_file_that_was_only_looked_for_counts_too(read):
    Path("a.tex").write_text(r"\def\n{1} \usepackage{own} \IfFileExists{c}{\def\n{3}}{} \[\n<2\]")
    assert read() == (["1<2"], True)
    Path("own.sty").write_text(r"\def\n{2}")
    assert read() == (["2<2"], True)
    Path("c.tex").touch()
    assert read() == (["3<2"], True)


def test_so_do_the_project_its_links_and_the_preambles(read):
    Path("parts/a.tex").write_text(r"\input{../b}")
    Path("c.tex").write_text(r"\[ \n<2 \]")
    Path("b.tex").symlink_to("c.tex")
    assert read("parts/a.tex")[0] == ["unread"]
    Path(".git").mkdir()
    assert read("parts/a.tex")[0] == [r"\n<2"]
    assert read("parts/a.tex", root="parts")[0] == ["unread"]
    for n in "12":
        Path("p.tex").write_text(rf"\def\n{{{n}}}")
        assert read("parts/a.tex", preamble="p.tex")[0] == [f"{n}<2"]
    Path("../outside.tex").write_text(r"\[ \n<2 \]")
    Path("b.tex").unlink()
    Path("b.tex").symlink_to("../outside.tex")
    assert read("parts/a.tex")[0] == ["unread"]


def test_so_do_the_conventions_of_the_settings(read):
    Path("a.md").write_text("$$ 1/2x < 1 $$")
    for slash in ("wide", "wide", "narrow"):
        Path("lemmata.toml").write_text(f'conventions = {{ slash = "{slash}" }}')
        (paper,) = settings_for(["a.md"]).load(["a.md"])
        assert paper.entries[0].draft.scope.settled == {"slash": slash}


def test_a_damaged_reading_or_one_of_another_version_is_made_again(read, tmp_path, monkeypatch):
    Path("a.ipynb").write_text('{"cells": [{"cell_type": "markdown", "source": "$$ 1<2 $$"}]}')
    assert [read("a.ipynb"), read("a.ipynb")] == [(["1<2"], True), (["1<2"], False)]
    (kept,) = (tmp_path / "cache/lemmata/readings").iterdir()
    kept.write_bytes(kept.read_bytes().replace(b"1<2", b"3<2"))
    assert read("a.ipynb") == (["1<2"], True)
    monkeypatch.setattr(storage, "_version", lambda: b"another")
    assert read("a.ipynb") == (["1<2"], True)
    assert list(kept.parent.iterdir()) == [kept]
