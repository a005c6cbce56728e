"""A formula is read as it is meant, or refused with the cause."""

import json

import pytest
import sympy as sp

from lemmata import Claim, Exists, InputError, Root
from support import verdict
from theory.claims.claim import Unread
from theory.claims.readers.python_file import read_python
from theory.documents.jsonl import read_jsonl

x, y = sp.symbols("x y")


@pytest.mark.parametrize(
    ("typed", "clean"),
    [
        ("x^2*3 >= 0", "(x**2)*3 >= 0"),
        ("-x^2 <= 2^-x", "-(x**2) <= 2**(-x)"),
        ("2^3^x > 0", "2**(3**x) > 0"),
        ("γ − 1 ≤ 2·γ", "γ - 1 <= 2*γ"),
        ("x – 1 < x", "x - 1 < x"),
        ("1e6 == 0.10", "1000000 == 0.1"),
        ("  x\u00a0>\t007 ", "x > 7"),
        ("a < b <= c", "a < b and b <= c"),
        ("limit(1/lambda, lambda, ∞) < π", "limit(1/t, t, oo) < pi"),
    ],
)
def test_spellings(typed, clean):
    assert Claim("a", typed).logic == Claim("b", clean).logic


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        ("x = 1", "write =="),
        ("2x > 1", r"\* is missing"),
        ("f(x) > 1", "not a known function"),
        ("ln(x) > 1", "natural logarithm"),
        ("log(x, 2) > 1", r"write log\(x\)"),
        ("x > 1 # or not", "cannot read '#'"),
        ("x² > 1", "cannot read '²'"),
        ("|x| > 1", "write abs"),
        ("x + 1", "a statement such as"),
        ("(x > 1) + 1 > 0", "where a number is needed"),
        ("x > 0, x < 1", "with `and`"),
        ("x < 1,000", "with `and`"),
        ("x // 2 > 0", "column"),
        ("oo - oo == 0", "oo is no number"),
        ("(x > 1", "never closed"),
        ("__import__('os') > 0", "cannot read"),
        ("1e999999999 > 0", "past the limit"),
        ("x+" * 20_000 + "x > 0", "longer than the limit"),
        ("exp(" * 150 + "x" + ")" * 150 + " > 0", "nested more than 100"),
    ],
    ids=lambda text: text[:20],
)
def test_refusals_name_the_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        Claim("a", text)


def test_the_statement_is_echoed_unsimplified():
    claim = Claim("a", "x/x + 0*log(n) == 1", ["0 < x < 1"], ["n"])
    assert claim.statement == "given n integer; 0 < x < 1: x/x + 0*log(n) == 1"


def test_one_string_is_one_hypothesis():
    assert Claim("a", "x > 0", "x > 1").logic == Claim("a", "x > 0", ["x > 1"]).logic


@pytest.mark.parametrize(
    ("show", "expected"),
    [
        (sp.log(sp.Symbol("p", positive=True)) < sp.Symbol("p", positive=True), "proved"),
        (sp.log(x) < x, "undefined"),
        (sp.Symbol("n", integer=True) ** 2 >= sp.Symbol("n", integer=True), "proved"),
        (x**2 >= x, "refuted"),
        (sp.Eq(0.1 * x, x / 10, evaluate=False), "proved"),
        (sp.Eq(sp.Limit(sp.Abs(x) / x, x, 0), 1, evaluate=False), "proved"),
        (sp.Eq(sp.Limit(sp.Abs(x) / x, x, 0, "+-"), 1, evaluate=False), "undefined"),
        (sp.Eq(sp.Derivative(x**3, x, 2), 6 * x), "proved"),
        (sp.Eq(sp.Sum(x, (x, 1, 4)), 10), "proved"),
        (sp.Implies(x > 1, x**2 > 1), "proved"),
        (Exists(y, y > x), "proved"),
        (Root(x**2 - 2, x, 0, sp.oo) < sp.Rational(7, 5), "refuted"),
    ],
    ids=str,
)
def test_sympy_objects(show, expected):
    assert verdict(Claim("a", show)) == expected


@pytest.mark.parametrize(
    ("show", "cause"),
    [
        (sp.Eq(x, x), "bare True"),
        (x == y, "bare False"),
        (x + sp.Float(0.1 + 0.2) > 0, "not a short decimal"),
        (sp.zeta(x) > 0, "cannot read SymPy's zeta"),
        (sp.Eq(x, sp.I), "cannot read"),
        (sp.Symbol("k", even=True) > 0, "assumption that lemmata cannot use"),
        (x > sp.Symbol("x", positive=True), "both called x"),
    ],
    ids=str,
)
def test_sympy_refusals(show, cause):
    with pytest.raises(InputError, match=cause):
        Claim("a", show)


def test_a_claim_goes_to_sympy_unevaluated():
    relation = Claim("a", "x/x == 1").sympy
    assert isinstance(relation, sp.Eq) and verdict(Claim("b", relation)) == "undefined"


LINES = [{"id": "é", "show": "γ ≥ 0", "given": ["γ > 1"]}, {"id": "b", "show": "1 < 2", "mine": 1}]


@pytest.mark.parametrize(("start", "separator"), [("", "\n"), ("\ufeff", "\r\n"), ("\n", "\n \n")])
def test_jsonl_as_editors_save_it(tmp_path, start, separator):
    path = tmp_path / "my claims.jsonl"
    text = start + separator.join(json.dumps(line, ensure_ascii=False) for line in LINES)
    path.write_bytes(text.encode())
    read = [(claim.id, claim.statement) for claim in read_jsonl(path)]
    assert read == [("é", "given γ > 1: γ >= 0"), ("b", "1 < 2")]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"id": "a", "show": "x > 0", "givens": ["x > 1"]}', 'write "given"'),
        ('{"id": "a", "show": "x > 0", "assume": ["x > 1"]}', 'write "given"'),
        ('{"id": "a", "show": "x > 0", "given": ["x > 1"], "given": []}', "appears twice"),
        ('{"id": "a"}', 'no "show"'),
        ('{"id": "a", "show": 1}', "must be a string"),
        ("[1]", "must be one object"),
        ("{", "not JSON"),
    ],
)
def test_a_bad_line_costs_only_itself(tmp_path, line, cause):
    path = tmp_path / "claims.jsonl"
    path.write_text(f'{{"id": "good", "show": "1 < 2"}}\n{line}\n')
    good, bad = read_jsonl(path)
    assert isinstance(good, Claim) and isinstance(bad, Unread)
    assert bad.line == 2 and cause in bad.message


def test_other_encodings_are_named(tmp_path):
    path = tmp_path / "claims.jsonl"
    path.write_bytes('\n{"id": "é", "show": "1 < 2"}'.encode("latin-1"))
    with pytest.raises(InputError, match=r"claims.jsonl:2: this is not UTF-8"):
        read_jsonl(path)


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("x = 1", "must set CLAIMS"),
        ("\n1/0", r"claims.py:2: ZeroDivisionError"),
        ("import lemmata\nCLAIMS = [lemmata.Claim('a', 'x =')]", r"claims.py:2: cannot read"),
    ],
)
def test_a_faulty_python_target_is_located(tmp_path, source, cause):
    (tmp_path / "claims.py").write_text(source)
    with pytest.raises(InputError, match=cause):
        read_python(tmp_path / "claims.py")
