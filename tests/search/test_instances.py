"""False typed claims are refuted, at witnesses that a reader can check. True ones never are."""

import json
from contextlib import suppress

import pytest
from typed_claims import PAIRS, statement

from lemmata import Claim, check
from numerics.exact.reals import Unknown
from numerics.precise.evaluator import evaluate_formula
from numerics.precise.scope import World
from reports.json_format import results_json
from support import AMPLE, run
from theory.kernel import verdicts
from theory.kernel.grounding.points import WEIGHTS, Grounding
from theory.search.budget import Budget
from theory.search.decide import decide
from theory.search.instances.goals import proof_at_a_point
from theory.search.instances.hunt import InstanceHunt, Pass
from theory.search.task import Task

SORTS = {
    **dict.fromkeys("dnmtk", "integer"),
    **dict.fromkeys("xy", "column(d)"),
    **dict.fromkeys("AB", "matrix(d, d)"),
    **dict.fromkeys("ab", "integer -> real"),
    "z": "column(n)",
    "X": "outcome -> real",
    "f": "real -> real",
}


def claim(text):
    show, *given = text.split(";")
    return Claim("c", show, given, sorts=SORTS)


def checked(text, timeout=AMPLE):
    (result,) = check(claim(text), timeout=timeout, jobs=1)
    return result


def seeming_failures(subject):
    hunt = InstanceHunt(subject)
    return list(hunt.failures(Pass(6, 500, 4), Budget(AMPLE))), hunt.tested


@pytest.mark.parametrize("pair", PAIRS)
def test_the_false_one_of_a_pair_is_refuted(pair):
    given, _, false = PAIRS[pair]
    subject = statement(false, *given)
    *_, last = decide(Task(subject, AMPLE))
    assert last.judgement.verdict == "refuted"
    point = dict(last.judgement.evidence.point)
    world = World(tuple(weight.value for weight in Grounding(point).weights))
    point.pop(WEIGHTS, None)
    with suppress(Unknown):  # mpmath takes no supremum over arrays
        assert not evaluate_formula(subject.show, point, 10, world)[0]


def test_a_failure_that_is_one_denial_replays():
    show = "exists(u, -1 < u and u < 1 and cases(u > 0, 1, -1) == 0)"
    assert checked(show).verdict == "refuted"


@pytest.mark.parametrize("pair", PAIRS)
def test_the_true_one_of_a_pair_is_tested_and_holds(pair):
    given, true, _ = PAIRS[pair]
    failures, tested = seeming_failures(subject := statement(true, *given))
    goals = [verdicts.failure(subject, point) for point in failures]  # rounding makes a few
    assert tested > 0 and not any(proof_at_a_point(goal, Budget(AMPLE)) for goal in goals)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            "norm2(x) <= -1",
            "at x = (0), d = 1: in norm2(x) <= -1 the left side is 0 and the right side is -1",
        ),
        (
            "A == transpose(A)",
            "the left side is [[0, 1], [0, 0]] and the right side is [[0, 0], [1, 0]]",
        ),
        ("semidefinite(A)", "A = [[-1]], d = 1: in semidefinite(A) the matrix is [[-1]]"),
        ("a(t) <= a(t + 1); t >= 0", "a = (0, 1, 0, 0, ...) from index 0"),
        (
            "a(1) < 1; forall(k, a(k + 1) > a(k) > 0)",
            "a = (1, 2, 4, ...) from index 0, by k -> 2**k",
        ),
        (
            "a(2) < 2; a(0) == 1; forall(k, k < 0 or a(k + 1) == a(k)**2 + 1)",
            "a = (1, 2, 5, ...) from index 0, by its recursion",
        ),
        ("infimum(u + 1/u, u > 0, u) == 1", "the left side is about 2 and the right side is 1"),
        ("f(1) <= f(0); f(0) == 0; f(-1) == 1", "f = u -> u**2"),
        ("Var(X) == 0", "on outcomes with the probabilities (1/2, 1/2): in Var(X) == 0 the left"),
    ],
)
def test_a_witness_is_told_plainly(text, message):
    result = checked(text)
    assert result.verdict == "refuted" and message in result.message


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("A @ inv(A) == eye(d)", "the matrix is singular"),
        ("norm2(A @ fit(z, d)) >= 0", "the dimensions do not fit"),
        ("x[2]**2 >= 0", "there is no such entry"),
        ("maximum(a(k)**2, k, 1, m) >= 0; m >= 0", "its range is empty"),
        ("minimum(a(k)**2, k, 1, m) >= 0; m >= 0", "its range is empty"),
        ("sum(x[k]**2, k, 0, d) >= 0", "there is no such entry"),
    ],
)
def test_what_has_no_value_is_named(text, reason):
    result = checked(text)
    assert result.verdict == "undefined" and reason in result.message


@pytest.mark.parametrize(
    "text",
    [
        "trace(A) <= 1; A @ A == A; symmetric(A)",
        "a(m) <= 1/(2*m); m >= 1; forall(k, k < 0 or 0 <= a(k + 1) <= a(k) - a(k)**2)",
        "convex(u -> u*f(u)); convex(f)",
        "f(1) <= f(0); forall(u, f(u) > 0 and diff(f, u) > 0)",
    ],
)
def test_a_failure_that_chance_would_miss_is_found(text):
    assert checked(text).verdict == "refuted"


def test_a_failure_outranks_a_lack_of_value():
    assert checked("trace(inv(A)) > 0").verdict == "refuted"


def test_contradictory_hypotheses_are_vacuous():
    assert checked("norm2(x) == 5; norm2(x) < 0").verdict == "vacuous"


@pytest.mark.parametrize(
    "text",
    [
        "norm2(x) + limit(sin(c*u)/u, u, 0) <= limit(sin(c*u)/u, u, 0)",
        "norm2(x) <= c; norm2(y) == 3; det(A) == 7; convex(f); f(0) > 5; m == 1000; Var(X) == 4",
        "norm2(x) <= m**2 - 999*m; m > 998",
    ],
)
def test_what_does_not_bear_on_a_step_costs_no_refutation(text):
    assert checked(text).verdict == "refuted"


@pytest.mark.parametrize(
    "text",
    [
        "a(t - 1) >= 0; t >= 0; forall(k, k < 0 or a(k) >= 0)",
        "forall(k, a(k) >= 0); forall(k, k < 0 or a(k) >= 0)",
    ],
)
def test_no_witness_rests_on_a_negative_index(text):
    failures, tested = seeming_failures(claim(text).logic)
    assert not failures and tested > 0


def test_a_negative_index_that_is_written_counts():
    result = checked("a(-1) >= 0; forall(k, k < 0 or a(k) >= 0)")
    assert result.verdict == "refuted" and "a = (-1, 0, 0, ...) from index -1" in result.message


@pytest.mark.parametrize("text", ["det(A @ transpose(A)) >= 0", "c**2 >= 0"])
def test_an_open_result_counts_its_instances(text):
    (result,) = check(Claim("c", text, sorts=SORTS, cited="a book"), timeout=2, jobs=1)
    (entry,) = json.loads(results_json([result]))["claims"]
    assert entry["tested"] == result.tested > 0
    assert f"tested on {result.tested} instances" in result.message


def test_typed_witnesses_are_replayed(tmp_path):
    texts = [
        "A @ B == B @ A",
        "semidefinite(A)",
        "Var(X) == 0",
        "f(1) <= f(0); convex(f)",
        "a(2) < 2; forall(k, k < 0 or a(k + 1) == a(k)**2 + 1)",
        "A @ inv(A) == eye(d)",
    ]
    claims = (
        {"id": f"c{i}", "show": text.split(";")[0], "given": text.split(";")[1:], "sorts": SORTS}
        for i, text in enumerate(texts)
    )
    (tmp_path / "claims.jsonl").write_text("\n".join(map(json.dumps, claims)))
    options = "--timeout", AMPLE, "--certificates", "evidence.json"
    assert "5 refuted, 1 undefined" in run("check", "claims.jsonl", *options, cwd=tmp_path).stdout
    assert run("recheck", "evidence.json", cwd=tmp_path).returncode == 0
