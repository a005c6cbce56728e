"""No verdict depends on the order of hypotheses or disjuncts, or on names."""

from dataclasses import replace
from random import Random

import pytest
from mutants import CASES

from lemmata import Claim
from numerics.terms.tree import Op, Term, flatten, name, substitute
from support import AMPLE, claim, judgement
from theory.kernel import verdicts
from theory.kernel.evidence import Proof, Rejected
from theory.kernel.statement import Statement
from theory.search.decide import decide
from theory.search.ordering import Ordered
from theory.search.task import Task

ALIKE = [
    "x*y < 1 | u > 0; v > 0; u < 1; v < 1; x < u; y < v; 0 < x",
    "x < 2 | u > 0; v > 0; w > 0; u < 1; v < 1; w < 1",
    "a < b or b < c or c <= a or a*b > c | a > 0 or b > 1; c > 0",
]


def shuffled(statement, random):
    def mixed(formula):
        parts = list(flatten(Op.OR, formula))
        return Term(Op.OR, tuple(random.sample(parts, len(parts)))) if len(parts) > 1 else formula

    labels = random.sample("abcdkmnpqstuvwxyz", len(statement.names))
    names = {x: name(label, x.sort) for x, label in zip(statement.names, labels, strict=True)}
    given = [substitute(mixed(h), names) for f in statement.given for h in flatten(Op.AND, f)]
    return Statement(
        tuple(random.sample(given, len(given))), substitute(mixed(statement.show), names)
    )


def nameless(statement):
    names = {x: name(f"x{i}", x.sort) for i, x in enumerate(statement.names)}
    return [substitute(formula, names) for formula in (*statement.given, statement.show)]


def test_the_search_sees_one_statement_however_it_is_written():
    written = [Claim("c", c["show"], c.get("given", ()), c.get("integers", ())) for c in CASES]
    plain = [c.logic for c in written if " or " not in c.statement]
    random = Random(0)
    for statement in [*plain, *(claim(text).logic for text in ALIKE)]:
        wanted = nameless(Ordered(statement).statement)
        for _ in range(4):
            assert nameless(Ordered(shuffled(statement, random)).statement) == wanted


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("n**2 <= factorial(n) | n >= 0; n >= 4; n > -3 | n", "proved"),
        ("n**2 <= factorial(n) | n >= 0; n >= 3 | n", "refuted"),
        ("exp(x) >= 1 + x + x**2/2 or x*y**2*(1 + y**2) < 0 or y == 0", "proved"),
        ("log(1 + x) >= x - x**2/2 or y > 1 | x > 0; y > 0", "proved"),
        ("x > 1 or y > 1 or x*y <= 1 | x > 0; y > 0", "proved"),
        ("x > y | x > 1; y > x; y < 1", "vacuous"),
    ],
)
def test_shuffles_and_renamings_have_one_verdict(text, expected):
    random = Random(text)
    for _ in range(5):
        *_, last = decide(Task(shuffled(claim(text).logic, random), AMPLE))
        assert last.judgement.verdict == expected


def test_a_disjunct_that_guards_another_stays_first():
    assert judgement("x <= 0 or log(x) < x").verdict == "proved"
    assert judgement("log(x) < x or x <= 0").verdict == "undefined"


@pytest.mark.parametrize(
    "other",
    ["x > 0 | x > 1; y > 0; x > y", "x > 0 or y > 0 | y > 0", "y > 0 | y > 0", "y > 0 | x > 0"],
)
def test_a_proof_may_restate_its_goal_in_another_order_only(other):
    false = claim("x > 0 | y > 0").logic
    with pytest.raises(Rejected, match="another order"):
        verdicts.proved(false, replace(Proof(), restated=verdicts.validity(claim(other).logic)), {})
