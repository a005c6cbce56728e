"""Random terms and points for the property tests."""

from fractions import Fraction

from flint import fmpq
from hypothesis import strategies as st

from numerics.terms.tree import Op, call, name, number

NAMES = [name("x"), name("y")]
SMOOTH = (Op.EXP, Op.LOG, Op.SQRT, Op.SIN, Op.COS, Op.ATAN, Op.TANH, Op.SINH, Op.COSH, Op.TAN)
SMOOTH += (Op.ASIN, Op.ACOS, Op.ERF)
ROUGH = (Op.ABS, Op.FLOOR, Op.CEIL, Op.GAMMA)  # the chain rule covers not all of these

rationals = st.one_of(
    st.integers(-3, 3).map(Fraction), st.fractions(-5, 5, max_denominator=12)
).map(lambda value: fmpq(value.numerator, value.denominator))
points = st.fixed_dictionaries(dict.fromkeys(NAMES, rationals))


def terms(functions=SMOOTH + ROUGH, pairs=(Op.MAX, Op.MIN, Op.BETA), leaves=6):
    def grow(parts):
        return st.one_of(
            st.builds(call, st.sampled_from((Op.ADD, Op.MUL, Op.DIV, *pairs)), parts, parts),
            st.builds(call, st.sampled_from((Op.NEG, *functions)), parts),
            st.builds(pow, parts, leaf),
        )

    leaf = st.sampled_from([*NAMES, *NAMES, *map(number, range(4))])
    return st.recursive(leaf, grow, max_leaves=leaves)


def scaled(lowest, highest):
    powers = st.integers(lowest, highest).map(lambda n: Fraction(10) ** n)
    return st.builds(lambda digit, power: digit * power, st.integers(1, 9), powers)


def problems(reach):
    hundredths = st.integers(1, 99).map(lambda n: Fraction(n, 100))
    ranges = {"m": scaled(0, 4 * reach), "delta": scaled(-4 * reach, -1), "theta": hundredths}
    ranges |= {"t": hundredths.map(lambda share: 2 * share)}
    ranges |= dict.fromkeys(("C_K", "M"), scaled(0, reach))
    ranges |= dict.fromkeys(("C_t", "source_norm"), scaled(-reach, reach))
    return st.fixed_dictionaries(ranges)
