"""Many ways to say, or not to say, one thing."""

from pathlib import Path

import pytest

import lemmata
from support import AMPLE

FLAGS = {"refuted", "undefined", "vacuous", "suspect"}
STAND_INS = {"RANGE": r"$0 < \eta \le 1$", "STEP": r"$$ \eta^2 \le \eta $$", "⏎": "\n"}


def wordings():
    _, *kinds = (Path(__file__).parents[1] / "data/wordings.txt").read_text("utf-8").split("\n== ")
    for kind, *lines in map(str.splitlines, kinds):
        yield from (pytest.param(kind, *line.split(": ", 1), id=kind) for line in lines)


@pytest.mark.parametrize(("kind", "expected", "text"), list(wordings()))
def test_a_wording_gives_what_it_says_and_no_more(kind, expected, text, tmp_path):
    for stand_in, meaning in STAND_INS.items():
        text = text.replace(stand_in, meaning)
    (path := tmp_path / ("a.md" if kind == "markdown" else "a.tex")).write_text(text, "utf-8")
    results = lemmata.check(lemmata.load(path), timeout=AMPLE, jobs=1)
    verdicts = [x.verdict for x in sorted(results, key=lambda x: x.line)]
    assert FLAGS.isdisjoint(verdicts) == (expected != "flagged"), (text, verdicts)
    if expected in ("proved", "unproved"):
        assert (verdicts[-1] == "proved") == (expected == "proved"), (text, verdicts)
