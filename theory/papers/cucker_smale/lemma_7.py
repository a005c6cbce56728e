"""Lemma 7 and the steps of its proof, for all real exponents s > q > 0."""

from sympy import And, Derivative, Eq, Integer, Limit, Lt, Ne, Not, Or, evaluate, oo

from theory.papers.cucker_smale.definitions import c_1, phi, q, root_bound, s, step, x, x_star, y
from theory.symbolic.sympy_extras import Exists, Named, Root

_PROOF = "Section 4, proof of Lemma 7"

with evaluate(False):
    _slope = Derivative(phi(x), x)
    _critical = Eq(x ** (s - q), q * c_1 / s)
    _x_0 = Named("x_0", (q * c_1 / s) ** (1 / (s - q)))
    _no_other = Not(Exists(y, And(y > 0, Ne(y, x), Eq(phi(y), 0))))

    CLAIMS = [
        step(
            "lemma-7.derivative",
            _PROOF,
            "The derivative of the trinomial",
            Eq(_slope, s * x ** (s - 1) - q * c_1 * x ** (q - 1)),
        ),
        step(
            "lemma-7.derivative-factored",
            _PROOF,
            "The derivative, factored",
            Eq(_slope, x ** (q - 1) * (s * x ** (s - q) - q * c_1)),
            uses=["lemma-7.derivative"],
        ),
        step(
            "lemma-7.critical-point",
            _PROOF,
            "Where the derivative vanishes",
            _critical,
            given=[Eq(_slope, 0)],
            uses=["lemma-7.derivative-factored"],
        ),
        step(
            "lemma-7.critical-point-converse",
            _PROOF,
            "The derivative does vanish there",
            Eq(_slope, 0),
            given=[_critical],
            uses=["lemma-7.derivative-factored"],
        ),
        step(
            "lemma-7.one-critical-point",
            _PROOF,
            "There is exactly one such point",
            Eq(Root(_critical.lhs - _critical.rhs, x, 0, oo), _x_0),
        ),
        step("lemma-7.at-zero", _PROOF, "The trinomial starts below zero", phi(Integer(0)) < 0),
        step(
            "lemma-7.falls",
            _PROOF,
            "It falls up to the critical point",
            _slope < 0,
            given=[x < _x_0],
            uses=["lemma-7.derivative-factored"],
        ),
        step(
            "lemma-7.rises",
            _PROOF,
            "It rises beyond the critical point",
            _slope > 0,
            given=[x > _x_0],
            uses=["lemma-7.derivative-factored"],
        ),
        step("lemma-7.at-infinity", _PROOF, "It grows without bound", Eq(Limit(phi(x), x, oo), oo)),
        step(
            "lemma-7.no-early-zero",
            _PROOF,
            "It has no zero up to the critical point",
            phi(x) < 0,
            given=[x <= _x_0],
            uses=["lemma-7.at-zero", "lemma-7.falls"],
        ),
        step(
            "lemma-7.increasing",
            _PROOF,
            "It is strictly increasing from there on",
            phi(x) < phi(y),
            given=[_x_0 <= x, Lt(x, y)],
            uses=["lemma-7.rises"],
        ),
        step(
            "lemma-7.one-crossing",
            _PROOF,
            "Once it has reached zero it is positive",
            Or(phi(x) < 0, phi(y) > 0),
            given=[x < y],
            uses=["lemma-7.no-early-zero", "lemma-7.increasing"],
        ),
        step(
            "lemma-7.unique-root",
            "Section 4, Lemma 7",
            "There is a positive zero, and no other",
            Exists(x, And(x > 0, Eq(phi(x), 0), _no_other)),
            uses=["lemma-7.at-infinity", "lemma-7.one-crossing"],
        ),
        step(
            "lemma-7.past-the-bound",
            _PROOF,
            "Past the bound, the leading term outweighs the other two (the paper cites this)",
            phi(x) > 0,
            given=[x > root_bound(2)],
        ),
        step(
            "lemma-7.bound",
            "Section 4, Lemma 7",
            "The bound on the zero",
            x_star <= root_bound(2),
            uses=["lemma-7.unique-root", ("lemma-7.past-the-bound", {x: x_star})],
        ),
        step(
            "lemma-7.lower-bound",
            "Section 4, added to Lemma 7",
            "A lower bound, which makes the lemma's bound a bracket",
            x_star > root_bound(1),
            uses=["lemma-7.unique-root"],
        ),
    ]
