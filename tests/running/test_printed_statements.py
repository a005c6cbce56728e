"""A certificate's statement reads back to the terms that the kernel checks."""

import json
from random import Random

import pytest
import sympy
from flint import fmpq

from lemmata import Claim, Exists, InputError, Named
from numerics.terms.tree import (
    FALSE,
    INFINITY,
    PI,
    RELATIONS,
    TRUE,
    ZERO,
    Op,
    Sort,
    Term,
    call,
    eq,
    function,
    gt,
    name,
    number,
    symbol,
)
from support import claim
from theory.plain.parser import read_decimal
from theory.plain.printed import read_printed, reads_back
from theory.running.certificates import _Writer, read_certificates

x, n, whole_n = name("x"), name("n"), name("n", Sort.INTEGER)
LABELS = ["x", "x_", "n", "n_", "k", "pi", "oo", "not", "sum", "given", "integer", "measure", "x'"]
LABELS += ["k_{i-1}", "‖a; b: c‖", "a` > 0 and `b", "`", "2", "½", "x²", "#0", "x y", "γ", "x + 1"]


def opened(tmp_path, statement, show, given=(), **changes):
    """The claim that `recheck` would take from a file with this entry."""
    writer = _Writer()
    entry = {"id": "c", "statement": statement, "sorts": {}, "uses": [], "cited": "", "trusts": []}
    entry |= {"show": writer.term(show), "given": list(map(writer.term, given))}
    entry |= {"verdict": "undecided", "evidence": None, "consistency": None, **changes}
    document = {"certificates": "lemmata", "format": 1, "targets": [[entry]], "terms": writer.rows}
    (path := tmp_path / "certificates.json").write_text(json.dumps(document))
    return read_certificates(path)[0][0].claim


class RandomClaim:
    """Its free and bound names share a few spellings, at clashing sorts."""

    def __init__(self, random):
        self.random, self.labels = random, random.sample(LABELS, 3)
        self.free = [name(x, self.one(Sort.REAL, Sort.INTEGER)) for x in self.labels[:2]]

    def one(self, *options):
        return self.random.choice(options)

    def function(self, body, names, depth, *sorts):
        variable = name("the variable" + "_" * depth, self.one(*sorts))
        fn = function(variable, body([*names, variable, variable], depth - 1))
        return Term(Op.FUNCTION, fn.args, fn.value, self.one(*self.labels))

    def term(self, names, depth):
        if depth <= 0:
            numbers = [
                number(fmpq(self.one(-3, -1, 1, 2), self.one(1, 1, 2))),
                read_decimal("5e-1"),
            ]
            return self.one(*(v for v in names if v.sort is not Sort.POINT), *numbers, PI)

        def part():
            return self.term(names, self.one(0, depth - 1))

        def fn(*sorts):
            return self.function(self.term, names, depth, *sorts)

        builders = [
            lambda: call(self.one(Op.ADD, Op.MUL), *(part() for _ in range(self.one(2, 3)))),
            lambda: call(self.one(Op.DIV, Op.MAX, Op.BINOMIAL), part(), part()),
            lambda: call(self.one(Op.NEG, Op.NEG, Op.FLOOR, Op.EXP), part()),
            lambda: part() ** part(),
            lambda: call(Op.DIFF, fn(Sort.REAL), part()),
            lambda: call(Op.SUM, fn(Sort.INTEGER), part(), part()),
            lambda: call(self.one(Op.INTEGRAL, Op.ROOT), fn(Sort.REAL), part(), INFINITY),
            lambda: Term(Op.LIMIT, (fn(Sort.REAL), part()), self.one(-1, 0, 1)),
            lambda: Term(Op.LIMIT, (fn(Sort.REAL, Sort.INTEGER), -INFINITY), 0),
            lambda: symbol("mean", fn(Sort.POINT), symbol("rho")),
        ]
        return self.one(*builders)()

    def formula(self, names, depth):
        def part():
            return self.formula(names, depth - 1)

        def relation(left):
            return call(self.one(*sorted(RELATIONS)), left, self.term(names, depth))

        first = relation(self.term(names, depth))
        builders = [
            lambda: first,
            lambda: call(Op.AND, first, relation(first.args[1])),
            lambda: call(self.one(Op.AND, Op.OR), part(), self.one(part(), part(), TRUE, FALSE)),
            lambda: call(self.one(Op.NOT, Op.DEFINED), part()),
            lambda: call(
                self.one(Op.EXISTS, Op.FORALL),
                self.function(self.formula, names, depth, Sort.REAL, Sort.INTEGER, Sort.POINT),
            ),
        ]
        return self.one(*builders)() if depth > 0 else first

    def claim(self):
        show, *given = (self.formula(self.free, 2) for _ in range(self.one(1, 2)))
        return Claim("c", show, given)


def test_every_honest_statement_is_accepted_and_no_other(tmp_path):
    random, previous = Random(0), claim("0 < 0")
    for _ in range(300):
        subject = RandomClaim(random).claim()
        again = opened(tmp_path, subject.statement, subject.show, subject.given)
        assert again.logic == subject.logic
        assert not reads_back(previous.statement, {}, subject.logic)
        previous = subject


def test_a_statement_with_one_character_changed_is_refused():
    """The changes are to the marks and relations, each of which carries meaning."""
    random, swaps = Random(1), {"<": ">", ">": "<", "+": "-", "/": "*", "!": "=", "`": ""}
    refused = 0
    for _ in range(300):
        subject = RandomClaim(random).claim()
        text = subject.statement
        outside = [i for i, c in enumerate(text) if c in swaps and text[:i].count("`") % 2 == 0]
        if outside:
            i = random.choice(outside)
            assert not reads_back(text[:i] + swaps[text[i]] + text[i + 1 :], {}, subject.logic), (
                text
            )
            refused += 1
    assert refused > 250


def exists(variable, hint, body):
    fn = function(variable, body)
    return call(Op.EXISTS, Term(Op.FUNCTION, fn.args, fn.value, hint))


HALVES = exists(n, "n", eq(2 * n, 1))
FORGERIES = {
    "a real variable declared an integer": ("given n integer: exists(n, 2*n == 1)", HALVES),
    "a real variable beside a free integer": (
        "given n integer: n == n and exists(n, 2*n == 1)",
        call(Op.AND, eq(whole_n, whole_n), HALVES),
    ),
    "a free real beside an integer variable": (
        "given n integer: exists(n, n == 1) and floor(n) == n",
        call(Op.AND, exists(whole_n, "n", eq(whole_n, 1)), eq(call(Op.FLOOR, n), n)),
    ),
    "an integer variable that is renamed": (
        "given x integer: exists(x_, x_ == x)",
        exists(whole_n, "x", eq(whole_n, x)),
    ),
    "a sum over a real variable": (
        "sum(1/n, n, 1, 1) > 0",
        gt(call(Op.SUM, function(n, 1 / n), 1, 1), 0),
    ),
    "a real variable inside a sum's": (
        "sum(integral(n, n, 0, 1), n, 1, 1) > 0",
        gt(call(Op.SUM, function(whole_n, call(Op.INTEGRAL, function(n, n), 0, 1)), 1, 1), 0),
    ),
    "a signed spelling": ("-1**2 == 1", eq(Term(Op.NUMBER, (), fmpq(-1), "-1") ** 2, 1)),
    "a spelling of another number": ("1 > 0", gt(Term(Op.NUMBER, (), fmpq(2), "1"), 0)),
    "a real power": ("x**2 > 0", gt(call(Op.POW, x, 2), 0)),
    "an integer power": ("x**x > 0", gt(call(Op.INTEGER_POW, x, x), 0)),
    "a sum of one": (
        "limit(x, x, oo) == oo",
        eq(call(Op.ADD, Term(Op.LIMIT, (function(x, x), INFINITY), 0)), INFINITY),
    ),
    "a keyword as a name": ("not - 1 > 0", gt(name("not") - 1, 0)),
    "a fraction as a name": ("½ > 0", gt(name("½"), 0)),
    "a square as a name": ("x² > 0", gt(name("x²"), 0)),
    "an unseen character": ("`x\u200b` > 0", gt(name("x\u200b"), 0)),
    "a hypothesis in a declaration": (
        "given x > 0; y integer: x > `x > 0; y`",
        gt(x, name("x > 0; y", Sort.INTEGER)),
    ),
    "a function in a declaration": (
        "given sqrt(x) integer: x > `sqrt(x)`",
        gt(x, name("sqrt(x)", Sort.INTEGER)),
    ),
    "two declarations": ("given x integer; x real: x > 0", gt(x, 0)),
    "the kernel's own operator": ("diverges(x, 0)", call(Op.DIVERGES, x, ZERO)),
    "a hypothesis too many": ("given x > 1: x > 0", gt(x, 0)),
}


@pytest.mark.parametrize("kind", FORGERIES)
def test_a_statement_that_says_something_else_is_refused(kind, tmp_path):
    with pytest.raises(InputError, match=r"not what its terms say|ill-formed number"):
        opened(tmp_path, *FORGERIES[kind])


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"sorts": {"n": "integer"}}, "not what its terms say"),
        ({"cited": None}, "a string is needed"),
        ({"uses": "ab"}, "a list is needed"),
        ({"verdict": "true"}, "no verdict 'true'"),
        ({"evidence": {"steps": [{"use": "a", "have": 0}], "solver": None}}, "must be one of"),
    ],
)
def test_the_other_keys_mean_what_they_seem_to(changes, cause, tmp_path):
    opened(tmp_path, "exists(n, 2*n == 1)", HALVES)
    with pytest.raises(InputError, match=cause):
        opened(tmp_path, "exists(n, 2*n == 1)", HALVES, **changes)


def test_an_entry_has_one_statement(tmp_path):
    opened(tmp_path, "x > 0", gt(x, 0))
    path = tmp_path / "certificates.json"
    path.write_text(path.read_text().replace('"id"', '"statement": "x < 0", "id"'))
    with pytest.raises(InputError, match="appears twice"):
        read_certificates(path)


@pytest.mark.parametrize("label", ["k_{i-1}", "n∗", "hat(n)", "hat(n)_t", "n^{(k)}", "n_{i,j}'"])
def test_format_1_may_declare_a_name_from_latex_with_no_backticks(label, tmp_path):
    k = name(label, Sort.INTEGER)
    found = opened(tmp_path, f"given {label} integer: `{label}` > 0", gt(k, 0))
    assert found.integers == (label,)


def test_a_hypothesis_may_end_in_the_name_of_a_sort():
    sorts, statement = read_printed("given n integer; x < measure: x < 1")
    assert (sorts, statement.given) == ({"n": Sort.INTEGER}, (call(Op.LT, x, name("measure")),))


def test_a_variable_is_spelt_apart_from_a_name_of_another_sort():
    real, whole = sympy.Symbol("n"), sympy.Symbol("n", integer=True)
    subject = Claim("c", Exists(whole, whole > 0), [real > 0])
    assert subject.statement == "given n_ integer; n > 0: exists(n_, n_ > 0)"


def test_a_statement_shows_definitions_and_not_their_labels():
    assert Claim("c", Named("1", sympy.Symbol("x")) > 0).statement == "x > 0"


def test_a_term_whose_exponent_is_declared_an_integer_means_what_it_prints():
    retyped = Claim("c", claim("x**n > 0").show, integers=["n"])
    assert retyped.logic == claim("x**n > 0 | | n").logic
