"""A term written out at a point keeps its value and its domain, and no forged witness passes."""

from itertools import product
from random import Random

import numpy as np
import pytest
from flint import arb, fmpq
from typed_terms import COLUMN, REAL, SQUARE, TRUTH, TypedTerms

from lemmata import Claim
from numerics.balls import Point, refined
from numerics.operators import OPERATORS
from numerics.precise.evaluator import evaluate_formula
from numerics.precise.scope import World
from numerics.reals import FUNCTIONS, NoValue, Unknown
from numerics.sorts import with_dimensions
from numerics.terms import TRUE, Op, Sort, call, fresh_name, number, relation
from theory.kernel import verdicts
from theory.kernel.evidence import Proof, Rejected, Witness
from theory.kernel.grounding.points import WEIGHTS, Grounding
from theory.kernel.grounding.recursions import beginning
from theory.readers.plain import read_value
from theory.search.clock import Clock
from theory.search.instances.goals import proof_at_a_point
from theory.search.instances.screen import Screen

SORTS = {
    **dict.fromkeys("dpnk", "integer"),
    **dict.fromkeys("xy", "column(d)"),
    **dict.fromkeys("AB", "matrix(d, d)"),
    **dict.fromkeys("ab", "integer -> real"),
    **dict.fromkeys("XY", "outcome -> real"),
    "f": "real -> real",
    "g": "column(d) -> real",
    "w": "outcome",
}


def by_mpmath(term, values, weights):
    formula = term if term.sort is TRUTH else relation(Op.EQ, term, term)
    try:
        holds, comparisons = evaluate_formula(formula, values, 15, World(weights))
    except NoValue:
        return None
    if term.sort is TRUTH:
        return [float(holds)]
    value = comparisons[-1].lhs
    return [float(entry) for entry in value] if hasattr(value, "rows") else [float(value)]


def by_balls(entries):
    try:
        values = [refined(lambda e=e: Point().evaluate(e)) for e in entries]
    except NoValue:
        return None
    return [float(value if isinstance(value, bool) else arb(value).mid()) for value in values]


def by_the_screen(term, point):
    """With a parameter for each of the point's real numbers, so that nothing is worked out."""
    values = {}

    def loosened(part):
        if part.op is Op.NUMBER:
            values[x := fresh_name()] = np.array([float(part.value)])
            return x
        return part.with_args(map(loosened, part.args)) if part.op is Op.ARRAY else part

    loose = {
        x: t if x.sort in (Sort.INTEGER, Sort.OUTCOME) else loosened(t) for x, t in point.items()
    }
    margins = [Screen(values, {})(entry).item() for entry in Grounding(loose).entries(term)]
    if np.isnan(margins).any():
        return None
    return [float(margins[0] > 0)] if term.sort is TRUTH else margins


def disagreement(seed):
    """None if the certified evaluator cannot tell."""
    draw = TypedTerms(Random(seed))
    term = draw.term(draw.one(REAL, REAL, COLUMN, SQUARE, TRUTH), draw.random.randint(1, 3))
    values, weights = draw.point()
    point = {**values, WEIGHTS: call(Op.TUPLE, *weights)}
    try:
        certain, second = by_balls(Grounding(point).entries(term)), by_mpmath(term, values, weights)
        screened = by_the_screen(term, point)
    except (Unknown, Rejected):
        return None
    expected = None if certain is None else pytest.approx(certain, rel=1e-7, abs=1e-9)
    return (
        ""
        if second == expected and screened == expected
        else f"{term}: {certain} {second} {screened}"
    )


def test_balls_mpmath_and_the_screen_agree_on_random_terms():
    found = [disagreement(seed) for seed in range(400)]
    assert not any(found)
    assert found.count("") > 360


@pytest.mark.parametrize("op", FUNCTIONS)
def test_the_screen_knows_each_function_of_numbers(op):
    variables = [fresh_name() for _ in range(OPERATORS[op].arity)]
    for numbers in product((-2, fmpq(-1, 2), 0, fmpq(1, 3), 3), repeat=len(variables)):
        if op is Op.BINOMIAL and numbers[0] == -2:  # SciPy has none of a negative integer
            continue
        screen = Screen(
            {x: np.array(float(n)) for x, n in zip(variables, numbers, strict=True)}, {}
        )
        (certain,) = by_balls([call(op, *numbers)]) or [np.nan]
        assert screen(call(op, *variables)) == pytest.approx(certain, nan_ok=True), numbers


def witness(claim, values):
    """Each value is in the plain syntax; a pair also gives the last index of a beginning."""
    sizes = {x: int(text) for x, text in values.items() if x in ("d", "p")}
    point = []
    for x in claim.logic.names:
        text, *last = values[x.label] if isinstance(values[x.label], tuple) else [values[x.label]]
        term = read_value(text, wanted=with_dimensions(x.sort, sizes))
        point.append((x, beginning(term, *last) if last else term))
    if "weights" in values:
        point.append(
            (WEIGHTS, call(Op.TUPLE, *(number(fmpq(p)) for p in values["weights"].split())))
        )
    return tuple(point)


def is_accepted(text, values, goal_at=verdicts.failure, judge=verdicts.refuted):
    show, *given = text.split(";")
    claim = Claim("c", show, given, sorts=SORTS)
    point = witness(claim, values)
    try:
        proof = proof_at_a_point(goal_at(claim.logic, point), Clock(30))
        judge(claim.logic, Witness(point, proof or Proof()))
    except Rejected:
        return False
    return True


DOUBLING = "forall(k, k < 0 or a(k + 1) == 2*a(k))"
COINS = {"X": "w -> table(w, 0, 0, 0, 1, 1)", "Y": "w -> table(w, 0, 0, 1, 0, 1)"}

# A claim, a genuine witness, and changes each of which makes it a forgery
WITNESSES = [
    (
        "trace(A) <= 0; semidefinite(A)",
        {"d": "2", "A": "[[1, 1], [1, 1]]"},
        [{"A": "[[1, 2], [2, 1]]"}, {"A": "[[1, 1], [0, 1]]"}, {"A": "[[1, 0], [0, log(0)]]"}],
    ),
    (
        "A[1, 1] > 0; semidefinite(A)",
        {"d": "2", "A": "[[0, 0], [0, 1]]"},
        [{"A": "[[0, 0], [0, -1]]"}],
    ),
    ("trace(inv(A)) > 0", {"d": "1", "A": "[[-1]]"}, [{"A": "[[0]]"}]),
    ("x[n] > 0", {"d": "2", "n": "2", "x": "[0, 0]"}, [{"n": "3"}, {"n": "0"}, {"n": "3/2"}]),
    ("(log(c)*x)[1] > 0", {"d": "2", "c": "2", "x": "[0, 0]"}, [{"c": "0"}]),
    ("f(log(c)) > 0", {"f": "u -> 0", "c": "1"}, [{"c": "-1"}, {"f": "u -> 0*log(u + 1)"}]),
    ("f(1) < 0", {"f": "u -> u"}, [{"f": "u -> 1/u"}, {"f": "u -> u + c"}]),
    (
        "f(0) <= 0; convex(f)",
        {"f": "u -> 1 + u**2"},
        [{"f": "u -> 1 - u**2/1000"}, {"f": "u -> 1 + u**3"}],
    ),
    (
        "g(x) < 0; smooth(g, 2)",
        {"d": "2", "x": "[0, 0]", "g": "u -> u[1]**2"},
        [{"g": "u -> (u[1] + u[2])**2"}, {"g": "u -> abs(u[1])"}],
    ),
    (
        "a(1) < 0; forall(k, a(k + 1) <= a(k))",
        {"a": "k -> table(k, 0, 0, 0)"},
        [{"a": "k -> table(k, 0, 1, 1)"}, {"a": "k -> table(k, 2, 2, 1)"}, {"a": "k -> k**2"}],
    ),
    (
        "a(0) < 0; forall(k, k < 50 or a(k) > 0)",
        {"a": "k -> table(k, 1, 0)"},
        [{"a": "k -> table(k, 0, 1)"}, {"a": "k -> 60 - k"}],
    ),
    (
        f"a(2) < 3; {DOUBLING}",
        {"a": ("k -> table(k, 0, 1, 2, 4)", 2)},
        [
            {"a": ("k -> table(k, 0, 1, 2, 5)", 2)},
            {"a": ("k -> table(k, 0, 0, 0, 5)", 1)},
            {"a": "k -> table(k, 0, 1, 2, 4)"},
        ],
    ),
    (
        f"a(1) < 1; {DOUBLING}; forall(k, a(k) <= 9)",
        None,
        [{"a": ("k -> table(k, 0, 1, 2)", 1)}],
    ),
    (f"forall(k, k < 0 or a(k) > 0); {DOUBLING}", None, [{"a": ("k -> table(k, 0, 1, 2)", 1)}]),
    (
        f"a(1) < 1; {DOUBLING}; {DOUBLING.replace('2*a(k)', 'a(k) + 1')}",
        None,
        [{"a": ("k -> k + 1", 1)}],
    ),
    ("a(0) < 1; forall(k, k < 0 or a(k + 1) == log(a(k)))", None, [{"a": ("k -> 1", 0)}]),
    ("a(0) < 1; forall(k, k < 0 or a(k + 1) == a(k + 1) + 1)", None, [{"a": ("k -> 1", 0)}]),
    (
        "a(0) < 1; forall(k, k < 1 or a(k) == b(k) + 1); forall(k, k < 1 or b(k) == a(k))",
        None,
        [{"a": ("k -> 1", 0), "b": ("k -> 1", 0)}],
    ),
    ("a(0) < 1", None, [{"a": ("k -> 1", 0)}]),
    (
        "E(X) <= 0",
        {"X": "w -> table(w, 0, 0, 1)", "weights": "1/2 1/2"},
        [{"weights": "1 1"}, {"weights": "-1 2"}, {"weights": "0 1"}],
    ),
    (
        "E(X*Y) <= 0; independent(X, Y)",
        {**COINS, "weights": "1/6 1/6 1/3 1/3"},
        [{"weights": "1/3 1/6 1/6 1/3"}, {"Y": COINS["X"]}],
    ),
    ("f(0) < oo", None, [{"f": "u -> limit(1/v**2, v, 0)"}]),
]


@pytest.mark.parametrize(("text", "genuine", "forgeries"), WITNESSES)
def test_only_a_genuine_witness_is_accepted(text, genuine, forgeries):
    assert genuine is None or is_accepted(text, genuine)
    for change in forgeries:
        assert not is_accepted(text, (genuine or {}) | change), change


@pytest.mark.parametrize(
    ("text", "lacking", "having"),
    [
        ("trace(inv(A)) > 0", {"d": "2", "A": "[[1, 2], [2, 4]]"}, {"A": "[[1, 2], [2, 3]]"}),
        ("x[1] > 0 or log(x[2]) > 0", {"d": "2", "x": "[0, 0]"}, {"x": "[1, 0]"}),
        ("maximum(a(k), k, 1, n) > 0", {"a": "k -> 0", "n": "0"}, {"n": "1"}),
        ("cases(a(0) > 0, 1, 1/a(0)) > 0", {"a": "k -> 0"}, {"a": "k -> 1"}),
    ],
)
def test_a_lack_of_value_is_the_written_one(text, lacking, having):
    judges = verdicts.lack_of_value, verdicts.undefined
    assert is_accepted(text, lacking, *judges)
    assert not is_accepted(text, lacking | having, *judges)


def test_an_array_of_the_wrong_size_is_rejected():
    claim = Claim("c", "norm2(x) < 0", sorts=SORTS)
    x, d = claim.logic.names
    point = ((x, read_value("[1, 1]")), (d, number(2)))
    assert verdicts.failure(claim.logic, point) == TRUE
    with pytest.raises(Rejected):
        verdicts.failure(claim.logic, ((x, read_value("[1, 1]")), (d, number(1))))
