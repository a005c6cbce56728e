"""Markdown and notebooks: which displays are read, where they are, and what holds for them."""

import json
import tomllib
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lemmata
from reports.advice import comments_for
from support import AMPLE

KINDS = tomllib.loads((Path(__file__).parents[1] / "data/markdown.toml").read_text("utf-8"))
CASES = {f"{kind}/{id}": case for kind, cases in KINDS.items() for id, case in cases.items()}


def steps_in(folder, text, suffix=".md"):
    (path := folder / f"notes{suffix}").write_text(text, "utf-8")
    return lemmata.load(path).entries


def notebook(*cells, indent=1):
    typed = [{"cell_type": kind, "source": text.splitlines(keepends=True)} for kind, text in cells]
    return json.dumps({"cells": typed, "nbformat": 4}, indent=indent)


def assert_read_as(steps, expected, file):
    assert len(steps) == len(expected), [step.text or step.reason for step in steps]
    for step, text in zip(steps, expected, strict=True):
        if text.startswith("?"):
            assert step.verdict == "unread" and text[1:] in step.reason
        else:
            assert step.text.replace(" ", "") == text
            assert file.split("\n")[step.line - 1][step.excerpt.column - 1] == "="


@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
def test_each_display_is_read_at_its_place(case, tmp_path):
    steps = steps_in(tmp_path, case["text"], case.get("suffix", ".md"))
    assert_read_as(steps, case["steps"], case["text"])


@pytest.mark.parametrize("indent", [1, None])
@pytest.mark.parametrize("kind", ["blocks", "escapes", "macros"])
def test_a_notebook_is_read_at_the_places_of_its_file(kind, indent, tmp_path):
    for case in KINDS[kind].values():
        cells = [("code", "$$y = z$$"), ("markdown", 'A "γ" 😀'), ("markdown", case["text"])]
        file = notebook(*cells, indent=indent)
        assert_read_as(steps_in(tmp_path, file, ".ipynb"), case["steps"], file)


def test_a_notebooks_excerpt_has_no_escapes(tmp_path):
    file = notebook(("markdown", "So\n$$\\frac{γ}{2} = \\alpha$$\n"))
    ((_, line, first, last),) = steps_in(tmp_path, file, ".ipynb")[0].excerpt.lines
    assert line.replace(" ", "") == r"$$\frac{γ}{2}=\alpha$$"
    assert line[first - 1 : last - 1].replace(" ", "") == r"\frac{γ}{2}=\alpha"


def test_cells_share_macros_but_not_an_unclosed_display(tmp_path):
    cells = [("markdown", r"$\def\n{7}$ $$"), ("code", "%%latex\n\\[ a = \\n \\]")]
    file = notebook(*cells)
    assert_read_as(steps_in(tmp_path, file, ".ipynb"), ["a=7", "?not closed"], file)


@pytest.mark.parametrize(
    ("text", "suffix", "cause"),
    [
        ('{\n"cells": [', ".ipynb", "notes.ipynb:2: this is not JSON"),
        ('{"worksheets": []}', ".ipynb", "format 4"),
        ('{"cells": [{"cell_type": "markdown", "source": [1]}]}', ".ipynb", "format 4"),
        ("[" * 100_000, ".ipynb", "format 4"),
        ("> " * 200 + "$$a = b$$", ".md", "nest more than 60 deep"),
    ],
    ids=range(5),
)
def test_what_cannot_be_read_is_refused(text, suffix, cause, tmp_path):
    with pytest.raises(lemmata.InputError, match=cause):
        steps_in(tmp_path, text, suffix)


GIVEN, STEP = "<!-- lemmata: given x > 0 -->", "$$|x| = x$$"


@pytest.mark.parametrize(
    "block",
    [
        f"```{{prf:theorem}} Title\n{GIVEN}\n{STEP}\n```",
        f":::{{note}}\n% lemmata: given x > 0\n{STEP}\n:::",
        f"::: {{#lem-a}}\n{GIVEN}\n## Title\n{STEP}\n:::",
        f"```{{exercise-start}}\n```\n{GIVEN}\n{STEP}\n```{{exercise-end}}\n```",
        f'!!! note "Title"\n    {GIVEN}\n\n    {STEP}',
        f'<div class="proof">\n{GIVEN}\n<div></div>\n{STEP}\n</div>',
        f"One\n===\n> <!-- lemmata: given x\n> > 0 -->\n\n## Below\n{STEP}\n\n# Two",
        f"##### One\n{GIVEN}\n{STEP}\n##### Two",
    ],
)
def test_a_comment_holds_to_the_end_of_its_block(block, tmp_path):
    inside, outside = steps_in(tmp_path, f"{block}\n\n{STEP}", ".Rmd")
    assert [[t.text for t in h] for h in inside.draft.scope.given] == [["x", ">", "0"]]
    assert not outside.draft.scope.given


@pytest.mark.parametrize(
    ("display", "reference", "label"),
    [
        ("$$a = b$$ (one)", "{eq}`one`", "one"),
        ("```{math}\n:label: one\na = b\n```", r"\eqref{one}", "one"),
        ("$$\na = b\n$$ {#eq-a}", "@eq-a", "eq-a"),
        ("$$\\begin{align} a &= b \\end{align}$$ {#eq-a}", "@eq-a", "eq-a"),
        (r"\begin{equation} a = b (\#eq:a) \end{equation}", r"\@ref(eq:a)", "eq:a"),
        ("$$a = b$$\n:eqlabel:`eq_a`", ":eqref:`eq_a`", "eq_a"),
    ],
)
def test_labels_name_steps(display, reference, label, tmp_path):
    first, second = steps_in(tmp_path, f"{display}\n\nBy {reference},\n\n$$a - b = 0$$")
    assert (first.id, first.text, second.refers_to) == (label, "a=b", (label,))


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        ("If $x > 2$, then\n\n$$x^2 > 4$$", "proved"),
        ("$$x^2 > 4$$\n\nwhenever $x > 2$.", "proved"),
        ("If $x > 2$, stop.\n\nNow\n\n$$x^2 > 4$$", "refuted"),
    ],
)
def test_the_blank_lines_round_a_display_do_not_end_its_sentence(text, verdict, tmp_path):
    steps = steps_in(tmp_path, f"{GIVEN}\n\n{text}")
    assert [result.verdict for result in lemmata.check(steps, timeout=AMPLE)] == [verdict]


def test_a_comment_before_an_unread_display_does_not_reach_the_next(tmp_path):
    step, _ = steps_in(tmp_path, "<!-- lemmata: accept it -->\n\n    $$a = b$$\n\n$$c = d$$")
    assert (step.text, step.accept) == ("c=d", "")


PIECES = [
    *r"$ $$ \[ \] \( \) { } \begin{align} \end{align} \begin{x} \def\a \iffalse \a % ` = a".split(),
    *[
        "\n",
        "\n\n",
        "> ",
        "- ",
        "a. ",
        "    ",
        "# ",
        "---",
        "!!! note",
        "\\\\",
        "<div>",
        " so it is ",
    ],
    *["```{note}\n", "\n```\n", "\n:::\n", ":::{math}\n", "<!--", "{% math %}", "\t", "[^1]: "],
]


@settings(max_examples=400)
@given(st.lists(st.sampled_from(PIECES), max_size=14))
def test_no_text_before_a_display_hides_it_in_silence(tmp_path_factory, pieces):
    with suppress(lemmata.InputError):
        steps = steps_in(tmp_path_factory.getbasetemp(), "".join(pieces) + "\n\n$$\nu = 901\n$$\n")
        assert any("901" in step.text or step.verdict == "unread" for step in steps)


@pytest.mark.parametrize("suffix", [".md", ".markdown", ".qmd", ".Rmd", ".ipynb"])
def test_advice_is_a_comment_that_the_file_can_hold(suffix, tmp_path):
    def checked(text):
        steps = steps_in(
            tmp_path, notebook(("markdown", text)) if suffix == ".ipynb" else text, suffix
        )
        return lemmata.check(steps, timeout=AMPLE)[0]

    comments = comments_for(checked(STEP).notes)
    assert comments and all(comment.startswith("<!-- lemmata: ") for comment in comments)
    assert checked("\n".join([*comments, STEP])).verdict == "proved"


def test_a_sign_may_be_an_entity(tmp_path):
    steps = steps_in(tmp_path, "$$ 1 &le; 0 $$\n\n$$ 1 &#60; 0 $$\n\nSo $$ 1 &ne; 1 $$ holds.")
    assert [step.text or step.verdict for step in steps] == [r"1\le0", "1<0", "unread"]
