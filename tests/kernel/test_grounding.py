"""No forged witness passes. `test_typed_layers` checks that grounding keeps values and domains."""

import numpy as np
import pytest
from flint import fmpq

from lemmata import Claim
from numerics.exact.balls import Point
from numerics.terms.sorts import with_dimensions
from numerics.terms.tree import TRUE, Op, call, number
from theory.kernel import verdicts
from theory.kernel.evidence import Proof, Rejected, Witness
from theory.kernel.grounding import matrices
from theory.kernel.grounding.points import WEIGHTS
from theory.kernel.grounding.recursions import beginning
from theory.plain.parser import read_value
from theory.search.budget import Budget
from theory.search.instances.goals import proof_at_a_point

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
        proof = proof_at_a_point(goal_at(claim.logic, point), Budget(30))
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


def test_an_operator_norm_of_three_rows_is_the_largest_singular_value():
    """Small entries often give repeated singular values, where the formula is at its edges."""
    random = np.random.default_rng(0)
    special = [np.zeros((3, 3)), np.eye(3), np.diag([2, 1, 1]), np.diag([2, 2, 1])]
    for matrix in (*special, *(random.integers(-1, 2, (3, 3 + i % 2)) for i in range(40))):
        written = matrices.operator_norm([[number(int(e)) for e in row] for row in matrix])
        assert float(Point().value(written)) == pytest.approx(np.linalg.norm(matrix, 2))
