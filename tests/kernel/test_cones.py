"""The signs that a cone claims, against values at its points; and forged certificates."""

from itertools import product
from random import Random

import pytest
from flint import fmpq, fmpq_mpoly_ctx

from numerics.terms.tree import Op, Term, call
from theory.kernel.cones import Cone, RootEquation
from theory.kernel.evidence import Instance, Rejected
from theory.kernel.polynomials import NULL, POSITIVE, sign_set
from theory.kernel.rules import axiom
from theory.plain.parser import read_expression, read_statement

RING = fmpq_mpoly_ctx.get(("y", 4), "lex")
x, y, r, s = RING.gens()
ONE = RING.constant(1)
# Each root with its value, which is rational. The second may hold the first.
FIRST = [(2, ONE, (x - y) ** 2, lambda a, b: abs(a - b)), (1, x + 1, y, lambda a, b: b / (a + 1))]
FIRST += [(3, ONE, (x + 2 * y) ** 3, lambda a, b: a + 2 * b), (1, ONE, x - y, lambda a, b: a - b)]
SECOND = [
    (2, ONE, (r - x) ** 2, lambda a, c: abs(c - a)),
    (4, y + 1, x**4 * (y + 1), lambda a, c: a),
]
VALUES = [fmpq(0), fmpq(1), fmpq(2), fmpq(1, 2), fmpq(5)]


def test_a_settled_cone_has_no_point_at_which_the_goal_fails():
    random, confirmed = Random(0), 0
    for _ in range(1000):
        (*first, inner), (*second, outer) = random.choice(FIRST), random.choice(SECOND)
        terms = (random.choice([x, y, r, s, x * y, x * r, r * s, s * s, y * y]) for _ in range(3))
        goal = sum(random.choice((1, 1, 2, -1)) * term for term in terms)
        allowed = random.choice((POSITIVE, POSITIVE | NULL))
        positive = frozenset(i for i in range(4) if random.random() < 0.5)
        cone = Cone(
            ((goal, allowed),), positive, (RootEquation(2, *first), RootEquation(3, *second))
        )
        cuts = [
            (random.randrange(2), random.choice(VALUES[1:4])) for _ in range(random.randrange(3))
        ]
        for a, b in product(VALUES, repeat=2):
            point = [a, b, inner(a, b), outer(a, inner(a, b))]
            if point[2] >= 0 and all(point[i] > 0 for i in positive) and random.random() < 0.2:
                if _holding(cone, point[:2], cuts).is_settled:
                    assert sign_set([goal(*point)]) & allowed, (cone, cuts, point)
                    confirmed += 1
    assert confirmed > 700


def _holding(cone, place, cuts):
    """The part in which the point lies."""
    for i, ratio in cuts:
        above, below = cone.cut(i, 1 - i, ratio)
        if place[i] >= ratio * place[1 - i]:
            cone, place[i] = above, place[i] - ratio * place[1 - i]
        else:
            cone, place[1 - i] = below, place[1 - i] - place[i] / ratio
    return cone


def listed(text, op=Op.AND):
    return Term(op, tuple(read_statement(part) for part in text.split(";") if part))


def square(weight, first, second):
    return call(Op.GE, call(Op.MUL, *map(read_expression, (weight, first, second))), 0)


def orthant(goal, moves="", signs="x >= 0; y >= 0", definitions="", roots=""):
    moves = listed(moves) if isinstance(moves, str) else Term(Op.AND, (moves,))
    lists = map(listed, (signs, definitions, roots))
    return axiom(Instance("orthant", (*lists, listed(goal, Op.OR), moves)))


ROOTED = "x >= 0; y >= 0; r >= 0"


def test_every_premise_is_a_condition():
    found = orthant("t - 2*r >= 0", "x >= 1*y", ROOTED, "t == x + y", "(x + 1)*r**2 == x*y*(x + 1)")
    wanted = f"{ROOTED}; t == x + y; (x + 1)*r**2 == x*y*(x + 1); x + 1 > 0"
    assert found.conditions == listed(wanted).args
    assert orthant("x**2 - 2*x*y + y**2 >= 0", square("1", "x - y", "x - y"))


@pytest.mark.parametrize(
    "forged",
    [
        ("x**2 - 2*x*y + y**2 >= 0",),
        ("x**2 - 2*x*y + y**2 > 0", "x >= 1*y", "x > 0; y > 0"),
        ("x + y > 0",),
        ("x - y >= 0", "x >= 1*y"),
        ("x - y >= 0", "x >= -1*y"),
        ("x - y >= 0", "x >= 0*y"),
        ("x - y >= 0", "x >= y*y"),
        ("x - 1 >= 0", "x >= 1*x"),
        ("x - y >= 0", "x >= 1*z"),
        ("x - y >= 0", "x <= 1*y"),
        ("-x**2 >= 0", square("-1", "x", "x")),
        ("-x**2 >= 0", square("1", "x", "-x")),
        ("-x**3 >= 0", square("y - x", "x", "x")),
        ("x + z >= 0",),
        ("x/y >= 0",),
        ("x**(-1) >= 0",),
        ("x >= 1",),
        ("x <= 0",),
        ("x >= 0", "", "x <= 0"),
        ("x >= 0", "", "x >= -1"),
        ("x > 0", "", "x >= 0; x > 0"),
        ("t >= 0", "", "x >= 0", "t <= x"),
        ("r - x >= 0", "r >= 1*x", ROOTED, "", "1*r**2 == x*y"),
        ("r - x >= 0", "", ROOTED, "", "1*r**2 >= x**2"),
        ("r - x >= 0", "", ROOTED, "", "1*r**0 == x"),
        ("r - x >= 0", "", ROOTED, "", "1*r**2 == r*x"),
        ("x - r > 0", "", ROOTED, "", "1*r**2 == x**2"),
        ("x - r > 0", "", "x > 0; r > 0", "", "1*r**2 == x**2"),
        ("y - x - r >= 0", "", ROOTED, "", "1*r**2 == (x - y)**2"),
        ("-1 >= 0", "", ROOTED, "", "1*r**2 == -x"),
        ("(x + y + 1)**150*(x + y + 2)**150 >= 0",),
        ("x**1000000 >= 0",),
    ],
    ids=str,
)
def test_a_forged_certificate_is_rejected(forged):
    with pytest.raises(Rejected):
        orthant(*forged)


@pytest.mark.parametrize(
    "texts",
    [
        ("x + y == 1", "2", "x**2", "1", "y**2", "1"),
        ("x + y >= 1", "0", "1", "1", "1", "1"),
        ("x + y >= 1", "1/2", "x", "1", "y", "1"),
        ("x + y >= 1", "2", "x**2", "1"),
        ("x*y >= 1", "2", "x**2", "1", "y**2", "1"),
    ],
    ids=str,
)
def test_a_malformed_use_of_holders_inequality_is_rejected(texts):
    with pytest.raises(Rejected):
        axiom(Instance("holder", (read_statement(texts[0]), *map(read_expression, texts[1:]))))
