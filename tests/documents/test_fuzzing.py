"""Whatever a reader is given, it reads it or refuses it with an `InputError`.

For a longer run, set LEMMATA_FUZZ to a multiple of the usual number of examples.
"""

import json
import os
import re
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from strategies import terms
from test_documents import FALSE, OTHERS, PREAMBLE, TRUE

import lemmata
from lemmata import Claim, InputError
from reports.notation import harmless
from theory.documents.advice import echo_of
from theory.documents.elaboration.claims import elaborated
from theory.documents.single import latex_claim
from theory.documents.syntax import vocabulary
from theory.plain.parser import read_expression
from theory.running.certificates import read_certificates

EFFORT = int(os.environ.get("LEMMATA_FUZZ", "1"))
RELEASED = (Path(__file__).parents[1] / "data/certificates-1.json").read_text()

PLAIN = "x y n 0 1 2.5 1e9 ( ) ( ) , + - * / ** ^ < <= == != and or not oo pi '+' -> ≤ γ".split()
PLAIN += "exp log sum diff limit integral root exists max mean norm_K at".split()
LATEX = sorted(vocabulary.KNOWN | vocabulary.BRACED | vocabulary.TEXTS | set(vocabulary.SIZES))
LATEX += (
    r"x y A T e d i n 0 1 2 . , ; : ! ' ^ _ { } | & $ # ~ % \quad \E \norm \overset".split() * 6
)
LATEX += [r"\begin{aligned}", r"\end{aligned}", r"\begin{cases}", r"\end{cases}", r"\text{ for }"]
LATEX += (
    r"\def \let \newcommand \iffalse \fi \input \label \tag \over \mathrm \section \[ \]".split()
)
FORMULAS = [
    cell
    for row in (TRUE + FALSE + OTHERS).splitlines()
    for cell in row.split(" § ")
    if "\\" in cell
]


@st.composite
def damaged_latex(draw):
    tokens = re.findall(r"\\[A-Za-z]+|\\?.", draw(st.sampled_from(FORMULAS)))
    for _ in range(draw(st.integers(0, 3))):
        place = draw(st.integers(0, len(tokens)))
        new = draw(st.lists(st.sampled_from(LATEX + tokens), max_size=3))
        tokens[place : place + draw(st.integers(0, 2))] = [f"{token} " for token in new]
    return "".join(tokens)


latex = st.one_of(damaged_latex(), st.lists(st.sampled_from(LATEX), max_size=12).map(" ".join))


@settings(max_examples=400 * EFFORT)
@given(st.one_of(st.lists(st.sampled_from(PLAIN), max_size=14).map(" ".join), st.text(max_size=8)))
def test_the_plain_reader(text):
    with suppress(InputError):
        claim = Claim("claim", text, integers=["n"])
        assert Claim("claim", str(claim.show), integers=["n"]).statement == claim.statement


@settings(max_examples=100 * EFFORT)
@given(terms(leaves=10))
def test_a_printed_term_is_read_back(term):
    once = read_expression(str(term))
    assert read_expression(str(once)) == once


@settings(max_examples=400 * EFFORT)
@given(latex, st.lists(latex, max_size=1))
def test_the_latex_reader_raises_only_input_errors(show, hypotheses):
    with suppress(InputError):
        latex_claim("claim", show, hypotheses, preamble=PREAMBLE)


@settings(max_examples=300 * EFFORT)
@given(
    st.lists(latex, min_size=1, max_size=3),
    st.sampled_from(["", "given", "let"]),
    latex,
    st.booleans(),
)
def test_the_document_reader_raises_only_input_errors(
    tmp_path_factory, displays, word, comment, is_markdown
):
    path = tmp_path_factory.getbasetemp() / ("fuzz.md" if is_markdown else "fuzz.tex")
    shell = "<!-- lemmata: {} {} -->\n" if is_markdown else "% lemmata: {} {}\n"
    body = "".join(f"Since ${comment}$, $$ {display} $$\n" for display in displays)
    remark = shell.format(word, comment) if word else ""
    path.write_text(f"${PREAMBLE}$\n{remark}{body}", "utf-8")
    with suppress(InputError):
        for step in lemmata.load(path).entries:
            with suppress(InputError):
                for reading in elaborated(step.draft) if step.draft else ():
                    echo_of(reading)


@pytest.mark.parametrize(
    "text",
    [
        r"If it is so, $\,$ and $,$ give \[ 1 < 2 \]",
        "Let $x\u0302 > 0$. \\[ 1 < 2 \\]",
        r"Let $j = ², \dots, n$ and $k = " + "9" * 5000 + r", \dots, n$. \[ j < k \]",
        r"\[ x " + r"\text{ for } y " * 1500 + r"< y \]",
        r"Let $X \in \mathbb{R}^{n \timesd}$. \[ 1 < 2 \]",
    ],
    ids=["empty formulas", "accent", "digits", "remarks", "glued command"],
)
def test_what_longer_runs_have_found(text, tmp_path):
    (path := tmp_path / "a.tex").write_text(text, "utf-8")
    assert lemmata.load(path).entries


def test_a_list_with_no_last_member_is_refused():
    with pytest.raises(InputError, match="a list with dots"):
        latex_claim("claim", "x_1 > 0", [r"x_1, \dots, > 0"])


@settings(max_examples=200 * EFFORT)
@given(latex)
def test_notation_that_reaches_a_report_has_no_active_command(text):
    assert not re.search(r"[$%#&~]|\\(def|let|input|newc|begin|if|over\b)", harmless(text) or "")


values = st.recursive(
    st.one_of(
        st.none(), st.integers(-2, 300), st.sampled_from(["", "add", "real", "1/0", "x", 1.5])
    ),
    lambda inner: st.one_of(
        st.lists(inner, max_size=3),
        st.dictionaries(st.sampled_from(["steps", "point", "model"]), inner, max_size=2),
    ),
    max_leaves=4,
)


@settings(max_examples=200 * EFFORT)
@given(st.lists(st.integers(0, 999), min_size=9, max_size=9), st.integers(1, 9), values)
def test_the_certificate_reader_raises_only_input_errors(tmp_path_factory, turns, depth, value):
    node = document = json.loads(RELEASED)
    for turn in turns[:depth]:
        if not isinstance(node, list | dict) or not node:
            break
        keys = list(node) if isinstance(node, dict) else range(len(node))
        parent, key = node, keys[turn % len(keys)]
        node = parent[key]
    parent[key] = value
    (path := tmp_path_factory.getbasetemp() / "fuzz.json").write_text(json.dumps(document))
    with suppress(InputError):
        read_certificates(path)
