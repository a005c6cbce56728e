"""The lecture's five losses, of a prediction p where the output is y."""

from sympy import Abs, And, Eq, Expr, Integer, Le, Min, Or, evaluate, floor, symbols

from theory.papers.cucker_smale.definitions import maximum
from theory.papers.steps import Steps
from theory.symbolic.sympy_extras import Exists, Forall, Named

p, q, y, epsilon, s, gamma = symbols("p q y epsilon s gamma")
_REGRESSION, _CLASSIFICATION = (
    f"Common Loss Functions For {kind}" for kind in ("Regression", "Classification")
)
_TIKHONOV = "Tikhonov Regularization"
NOTATION = {
    "square": "V_2",
    "absolute": "V_1",
    "insensitive": r"V_\varepsilon",
    "zero_one": r"V_{0\text{-}1}",
    "hinge": r"V_{\mathrm{hinge}}",
}


def square(p: Expr, y: Expr) -> Expr:
    return Named("square", (p - y) ** 2, p, y)


def absolute(p: Expr, y: Expr) -> Expr:
    return Named("absolute", Abs(p - y), p, y)


def insensitive(p: Expr, y: Expr) -> Expr:
    return Named("insensitive", maximum(Abs(p - y) - epsilon, Integer(0)), p, y)


def zero_one(p: Expr, y: Expr) -> Expr:
    """The step function is 1 at 0, where the lecture leaves it open."""
    return Named("zero_one", floor(Min(1, maximum(1 - y * p, Integer(0)))), p, y)


def hinge(p: Expr, y: Expr) -> Expr:
    return Named("hinge", maximum(1 - y * p, Integer(0)), p, y)


with evaluate(False):
    step = Steps({epsilon: (epsilon >= 0,), s: (Le(0, s), s <= 1), gamma: (gamma > 0,)})
    _label = [Or(Eq(y, 1), Eq(y, -1))]
    _mixture = s * p + (1 - s) * q
    _one = Integer(1)

    CLAIMS = [
        step(
            "losses.nonnegative",
            "Loss Functions",
            "No loss is negative",
            And(*(loss(p, y) >= 0 for loss in (square, absolute, insensitive, zero_one, hinge))),
        ),
        step(
            "losses.square",
            _REGRESSION,
            "The square loss is the absolute loss, squared",
            Eq(square(p, y), absolute(p, y) ** 2),
        ),
        step(
            "losses.insensitive",
            _REGRESSION,
            "The insensitive loss is the more general",
            Eq(insensitive(p, y), absolute(p, y)),
            ranges={epsilon: (Eq(epsilon, 0),)},
        ),
        step(
            "losses.tube",
            _REGRESSION,
            "It is never far below the absolute loss",
            And(insensitive(p, y) <= absolute(p, y), absolute(p, y) <= insensitive(p, y) + epsilon),
        ),
        step(
            "losses.step",
            _CLASSIFICATION,
            "The 0-1 loss counts the predictions that do not have the right sign",
            Or(And(y * p > 0, Eq(zero_one(p, y), 0)), And(y * p <= 0, Eq(zero_one(p, y), 1))),
        ),
        step(
            "losses.surrogate",
            _CLASSIFICATION,
            "The hinge loss bounds it",
            zero_one(p, y) <= hinge(p, y),
        ),
        step(
            "losses.square-surrogate",
            _CLASSIFICATION,
            "So does the square loss",
            zero_one(p, y) <= square(p, y),
            _label,
            uses=["losses.step"],
        ),
        step(
            "losses.hinge",
            _CLASSIFICATION,
            "The absolute loss bounds the hinge loss",
            hinge(p, y) <= absolute(p, y),
            _label,
        ),
        step(
            "losses.convex",
            _CLASSIFICATION,
            "The hinge loss is convex, which makes it tractable",
            hinge(_mixture, y) <= s * hinge(p, y) + (1 - s) * hinge(q, y),
        ),
        step(
            "tikhonov.existence",
            _TIKHONOV,
            "Regularization ensures that a minimiser exists; here for the 0-1 loss, one point and "
            "a constant kernel",
            Exists(p, Forall(q, zero_one(p, _one) + p**2 <= zero_one(q, _one) + q**2)),
        ),
        step(
            "tikhonov.existence.repaired",
            _TIKHONOV,
            "For a convex loss there is one",
            Or(Eq(q, _one / 2), hinge(_one / 2, _one) + (_one / 2) ** 2 < hinge(q, _one) + q**2),
            repairs=["tikhonov.existence"],
        ),
    ]
