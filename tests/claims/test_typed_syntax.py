"""The plain syntax of arrays, functions and random quantities."""

import re
from pathlib import Path

import pytest
from typed_examples import EXAMPLES, SORTS, TYPES, example

from lemmata import Claim, InputError
from numerics.terms import definitions
from numerics.terms.abbreviations import ABBREVIATIONS
from numerics.terms.plain_text import plain_text
from numerics.terms.sorts import Array, Fn
from numerics.terms.tree import Op, Sort, Term, call, eq, ge, gt, name, number
from theory.plain.declarations import read_type
from theory.plain.parser import read_statement, read_value
from theory.plain.printed import reads_back


@pytest.mark.parametrize("text", EXAMPLES)
def test_a_formula_prints_as_it_was_written_and_reads_back(text):
    claim = example(text)
    assert plain_text(claim.show) == text
    assert claim.statement.endswith(text)
    assert reads_back(claim.statement, claim.sorts, claim.logic)
    unfolded = Claim("c", claim.logic.show, claim.given)
    assert reads_back(unfolded.statement, unfolded.sorts, claim.logic)


def test_every_notion_has_a_word():
    source = Path(definitions.__file__).read_text(encoding="utf-8")
    assert set(re.findall(r'_named\(\s*"(\w+)"', source)) == set(ABBREVIATIONS)


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("x @ y > 0", "transpose(x) @ y > 0"),
        ("inner(x, y) > norm(x)", "transpose(x) @ y > norm2(x)"),
        ("x != 0", "not x == zeros(d)"),
        ("A**2 == A^-1", "A @ A == inv(A)"),
        ("M @ z == z", "M @ fit(z, d) == z"),
        ("x + z == z", "x + fit(z, d) == fit(z, d)"),
        ("trace(M) > f(z)", "trace(fit(M, n, n)) > f(fit(z, d))"),
        ("E(X(w)*Y(w), w) > Var(w -> X(w))", "E(X*Y) > Var(X)"),
        ("forall(w, X(w) > 0)", "surely(X > 0)"),
        ("grad(f(x), x) == grad(f(y), y, x)", "grad(f, x) == grad(f, x)"),
        ("cases(c > 0, 1, c < 0, 2, 3) > 0", "cases(c > 0, 1, cases(c < 0, 2, 3)) > 0"),
    ],
)
def test_other_ways_to_write_the_same(written, meant):
    assert example(written).show == example(meant).show


def test_the_words_build_the_definitions():
    X, f, x = (name(label, TYPES[label]) for label in "Xfx")
    assert example("Var(X) >= 0").logic == Claim("c", ge(definitions.variance(X), 0)).logic
    assert example("smooth(f, 2)").show == definitions.smooth(f, 2)
    assert example("x[1] > 0").show == gt(call(Op.ENTRY, x, 1), 0)
    assert example("[[1, 2]] == [[1, 2]]").show.args[0].sort is Array(1, 2)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("X > 0", "X is random"),
        ("E_given(X, Y) > 0", "conditional mean is random"),
        ("a > 0", "takes 1 argument"),
        ("a(c) > 0", "declare c as integer"),
        ("a(1/2) > 0", "cannot take"),
        ("x[c] > 0", "declare it as an integer"),
        ("x(1) > 0", r"x\[i\]"),
        ("A <= B", "semidefinite"),
        ("A*B == A", "cannot take"),
        ("c @ x == x", "two arrays"),
        ("x @ A == x", "cannot take"),
        ("A**n == A", "powers"),
        ("x**2 == x", "powers"),
        ("trace(eye(c)) > 0", "declare it as an integer"),
        ("trace(eye(d + 1)) > 0", "a dimension is"),
        ("trace(eye(0)) > 0", "a dimension is"),
        ("forall(d, trace(eye(d)) == d)", "cannot be a bound variable"),
        ("forall(f, 1 > 0)", "range over functions"),
        ("[[1], [2, 3]] == A", "one length"),
        ("[] == x", "not part of the plain syntax"),
        ("convex(c)", "takes a function"),
        ("convex(X)", "takes a function"),
        ("convex(s -> u -> s)", "takes numbers"),
        ("defined(s -> s)", "a function stands"),
        ("s -> s > 0", "a function stands"),
        ("1 -> 2", "x -> body"),
        ("norm1(A) > 0", "takes a vector"),
        ("Var(X, Y) > 0", r"write Var\(X\)"),
        ("independent(X)", "write independent"),
        ("maximum(k, k, 1, oo) > 0", "oo is no number"),
        ("norm2(x) > norm(f_rho(), rho())", "learning problem"),
        ("indicator(" * 40 + "c" + " > 0)" * 40 + " > 0", "limit"),
    ],
)
def test_what_cannot_be_meant_is_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        example(text)


@pytest.mark.parametrize(
    "text",
    ["column(0)", "column(n, d)", "matrix(d)", "truth", "real -> real -> real", "real -> outcome",
     "point -> real", "column(d + 1)", "column(10000000000)", "integer * real", "-> real", 3],
)  # fmt: skip
def test_a_bad_type_is_refused(text):
    with pytest.raises(InputError):
        read_type(text)


def test_a_new_word_is_a_name_unless_a_bracket_follows():
    claim = Claim("c", "E + P*trace > product - det")
    assert {x.label for x in claim.show.names} == {"E", "P", "trace", "product", "det"}
    assert Claim("c", "det(E) > 0", sorts={"E": "matrix(2, 2)"}).show.args[0].op is Op.DET


def test_a_declared_function_outranks_a_word_and_is_printed_apart_from_it():
    sequence = Claim("c", "E(1) > 0", sorts={"E": "integer -> real"}).show.args[0]
    assert sequence.op is Op.APPLY
    claim = Claim("c", gt(sequence, example("E(X) > 0").show.args[0]))
    assert claim.statement.endswith(": `E`(1) > E(X)")
    assert reads_back(claim.statement, claim.sorts, claim.logic)


def test_a_label_cannot_pass_for_a_notion():
    X = name("X", TYPES["X"])
    claim = Claim("c", gt(Term(Op.NAMED, (number(-1), X), "Var"), 0))
    assert claim.statement.endswith(": -1 > 0")


def test_labels_from_latex_go_in_backticks():
    own = Array("n_{1}", "d; e")
    claim = Claim("c", eq(call(Op.NORM, name("x_{t+1}", Fn((Sort.INTEGER,), own))(0)), 0))
    assert "`x_{t+1}` integer -> matrix(`n_{1}`, `d; e`): norm2(`x_{t+1}`(0))" in claim.statement
    assert reads_back(claim.statement, claim.sorts, claim.logic)


def test_a_dimension_is_a_positive_integer_even_if_its_array_is_not_used():
    claim = Claim("c", "d > 0", sorts={"x": "column(d)"})
    assert claim.statement == "given d integer; x column(d); d >= 1: d > 0"
    with pytest.raises(InputError, match="declared as both"):
        Claim("c", "d > 0", sorts={"x": "column(d)", "d": "real"})


def test_a_value_takes_its_variables_from_the_wanted_type():
    text = "i -> w -> table(i, 0, table(w, 1, 2))"
    value = read_value(text, wanted=read_type(SORTS["Z"]))
    assert (value.value, value.args[0].value, plain_text(value)) == (
        Sort.INTEGER,
        Sort.OUTCOME,
        text,
    )
    assert read_value("f", TYPES) == name("f", TYPES["f"])
    with pytest.raises(InputError, match="only an expression"):
        read_statement("f", TYPES)
