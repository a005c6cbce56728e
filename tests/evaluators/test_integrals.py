"""Certified integrals and series hold the true value, or are not given at all.

Run with FIRST LAST, and PYTHONPATH=tests, it compares any range of random ones with mpmath.
"""

import sys
from collections import Counter
from random import Random

import mpmath
import pytest
from flint import arb, ctx, fmpq

from numerics.exact.asymptotics import Asymptotics
from numerics.exact.balls import Point
from numerics.exact.growth import exponent_of
from numerics.exact.quadrature import Integrand
from numerics.precise.evaluator import Evaluator
from numerics.precise.rounding import Run
from numerics.terms.failures import NoValue, Unknown
from numerics.terms.tree import Op, Sort, call, function, name, number
from support import verdict
from theory.plain.parser import read_expression

x, k = name("x"), name("k", Sort.INTEGER)


def ball(text, bits=96):
    with ctx.workprec(bits):
        return arb(Point().value(read_expression(text)))


# Each is the value of the first, to at least so many bits.
KNOWN = """
    integral(log(x + 1)/(x**2 + 1), x, 0, 1) | pi/8*log(2) | 60
    integral(sqrt(x), x, 1, 4) | 14/3 | 60
    integral(x**0.5, x, 4, 1) | -14/3 | 60
    integral(abs(x), x, -1, 2) | 5/2 | 60
    integral(max(x, 1 - x) + min(x, x**2), x, 0, 2) | 49/12 | 40
    integral(floor(x)*ceil(x), x, 0, 5/2) | 5 | 60
    integral(atan(5*x), x, -1, 3) | 3*atan(15) - atan(5) - log(226/26)/10 | 60
    integral(1/(1 + 10**6*x**2), x, -1, 1) | atan(1000)/500 | 60
    integral(erf(x), x, 0, 1) | erf(1) + (exp(-1) - 1)/sqrt(pi) | 60
    integral(log(Gamma(x)), x, 0, 1) | log(2*pi)/2 | 30
    integral(asin(x), x, 0, 1) | pi/2 - 1 | 30
    integral(acos(x)/sqrt(1 - x**2), x, 0, 1) | pi**2/8 | 30
    integral(sin(x)/x, x, 0, 1) | sum((-1)**k/(2*k + 1)/factorial(2*k + 1), k, 0, 30) | 30
    integral(log(x)/(1 - x), x, 0, 1) | -pi**2/6 | 30
    integral(log(sin(x)), x, 0, pi) | -pi*log(2) | 20
    integral(sqrt(tan(x)), x, 0, pi/2) | pi/sqrt(2) | 30
    integral(x**(-2/3)*(1 - x)**(-1/4), x, 0, 1) | Beta(1/3, 3/4) | 30
    integral(x**2*exp(-x**2/2), x, -oo, oo) | sqrt(2*pi) | 30
    integral(exp(-(x - 1000)**2), x, 0, oo) | sqrt(pi) | 20
    integral(x**3/(exp(x) - 1), x, 0, oo) | pi**4/15 | 30
    integral(1/cosh(x), x, -oo, 0) | pi/2 | 30
    integral(exp(-x)*cos(3*x), x, 0, oo) | 1/10 | 30
    integral(x**(-pi), x, 1000, oo) | 1000**(1 - pi)/(pi - 1) | 30
    integral(log(x)/x**2, x, oo, 1) | -1 | 30
    integral(atan(x)/x**2, x, 1, oo) | pi/4 + log(2)/2 | 30
    integral(1 - erf(x), x, 0, oo) | 1/sqrt(pi) | 30
    integral(sin(x)**2/x**2, x, 0, oo) | pi/2 | 7
    sum(1/k**2, k, 1, oo) | pi**2/6 | 60
    sum(1/(1 + k**2), k, -oo, oo) | pi/tanh(pi) | 30
    sum(3**k, k, -oo, 1) | 9/2 | 60
    sum((-1)**k/k, k, 1, oo) | -log(2) | 30
    sum((-1)**k/(2*k + 1), k, 0, oo) | pi/4 | 30
    sum(1/k - log(1 + 1/k) - 1/(k*(k + 1)) + log((k + 1)/k) - 1/k, k, 1, oo) | -1 | 25
    sum((-30)**k/factorial(k), k, 0, oo) | exp(-30) | 30
    sum(k**2*(9/10)**k, k, 0, oo) | 1710 | 30
    sum(1/binomial(2*k, k), k, 0, oo) | 4/3 + 2*pi/sqrt(243) | 60
    sum(1/(k*(k - 1)), k, 101, oo) | 1/100 | 25
    sum(sin(k)/2**k, k, 1, oo) | 2*sin(1)/(5 - 4*cos(1)) | 50
"""


@pytest.mark.parametrize("line", KNOWN.strip().splitlines())
def test_a_known_value_is_enclosed_tightly(line):
    text, value, bits = map(str.strip, line.split("|"))
    enclosure = ball(text)
    assert enclosure.overlaps(ball(value, 200)) and enclosure.rel_accuracy_bits() >= int(bits)


def test_a_proper_integral_gains_digits_with_the_precision():
    assert ball("integral(exp(x)*sqrt(x + 1), x, 0, pi)", 384).rel_accuracy_bits() > 280


@pytest.mark.parametrize(
    "text",
    [
        "integral(1/x**2, x, -1, 1)",
        "integral(1/x, x, -1, 1)",
        "integral(1/x, x, 0, 1)",
        "integral(x/x, x, -1, 2)",
        "integral(sqrt(x), x, -2, -1)",
        "integral(0*log(x), x, -1, 1)",
        "integral(log(x)**0, x, -2, -1)",
        "integral(asin(x), x, 0, 2)",
        "integral(tan(x), x, 0, pi/2)",
        "integral(Gamma(x), x, -1/2, 1/2)",
        "integral(x/(1 + x**2), x, -oo, oo)",
        "integral(1/(x*log(x)), x, 2, oo)",
        "integral(sin(x), x, 0, oo)",
        "integral(exp(-x)*sqrt(10**200 - x), x, 0, oo)",
        "integral(exp(-x + x**2/10**300), x, 0, oo)",
        "integral(exp(-x), x, oo, oo)",
        "sum(1/k, k, 1, oo)",
        "sum(2**k, k, 0, oo)",
        "sum(1/(k - 10**6)**2, k, 1, oo)",
        "sum((-1)**k*(1 + 1/k**2), k, 1, oo)",
        "sum((-1)**k/sqrt(k) + 1/k, k, 1, oo)",
        "sum(factorial(k)/10**(9*k), k, 0, oo)",
        "sum(factorial(k/2)/k**k, k, 1, oo)",
        "sum(k/(1 + k**2), k, -oo, oo)",
        "sum(1/k**2, k, 0, oo)",
        "sum(1/k**2, k, 1/2, oo)",
    ],
)
def test_no_ball_is_given_where_there_is_no_value(text):
    with pytest.raises((Unknown, NoValue)):
        ball(text)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("integral(log(x + 1)/(x**2 + 1), x, 0, 1) == pi/9*log(2)", "refuted"),
        ("integral(exp(-x**2), x, 0, 1) < 0.7468241329", "proved"),
        ("integral(exp(-a**2*x**2 - x**2), x, 0, oo) == sqrt(pi/(a**2 + 1))", "refuted"),
        ("sum(1/k**3, k, 1, oo) < 1.2021", "proved"),
        ("sum(1/k**4, k, 1, oo) == pi**4/91", "refuted"),
        ("sum(x**k/factorial(k), k, 1, oo) == exp(x)", "refuted"),
        ("sum((-1)**k, k, 0, oo) == 1/2", "undefined"),
        ("product(1 - 1/k**2, k, 2, oo) == 0.501", "refuted"),
        ("product(1 - 9/(4*k**2), k, 1, oo) == 2/(3*pi)", "refuted"),
    ],
)
def test_a_value_decides_a_claim(text, expected):
    assert verdict(text) == expected


_FUNCTIONS = "exp log sqrt abs sin cos tan atan sinh cosh tanh erf asin acos Gamma floor neg"


def random_term(random, variable, depth):
    def part():
        return random_term(random, variable, random.randrange(depth))

    if not depth:
        constants = [number(fmpq(n, 2)) for n in (-3, -2, 1, 2, 2, 4, 6)] + [call(Op.PI)]
        return random.choice([variable, variable, 1 / variable, random.choice(constants)])
    forms = [
        *[lambda: call(Op(random.choice(_FUNCTIONS.split())), part())] * 5,
        *[lambda: call(random.choice([Op.ADD, Op.MUL, Op.DIV]), part(), part())] * 4,
        lambda: part() - part(),
        lambda: part() ** part(),
        lambda: part() ** random.choice([2, -1, -2, fmpq(1, 3), fmpq(-3, 2)]),
        lambda: call(random.choice([Op.MAX, Op.MIN, Op.BETA]), part(), part()),
    ]
    whole = [
        lambda: number(-2) ** (2 * variable + 1) * part(),
        lambda: part() / call(Op.FACTORIAL, variable - 1),
        lambda: call(Op.BINOMIAL, 2 * variable, variable),
    ]
    return random.choice(forms + whole if variable is k else forms)()


def in_mpmath(term, values, bits):
    mp = mpmath.MPContext()
    mp.prec = 4 * bits
    value = Evaluator.at(Run(mp, bits, estimated=True), values).finite(term)
    with ctx.workprec(4 * bits):
        return arb(value.man_exp) * (-1 if value < 0 else 1) * (1 + arb(0, arb(2) ** -bits))


def expansion(random):
    """It holds the term's value at its start and beyond."""
    t, start = random.choice([x, k]), random.choice([16, 64])
    term = random_term(random, t, random.choice([2, 3, 4]))
    terms = Asymptotics(Point().value, t, start).of(term)
    for place in (start, start + 1, 5 * start, 1001):
        log, total = arb(place).log(), arb(0)
        for c, order in terms:
            parts = exponent_of(order)
            scales = (
                d * (place ** arb(p) * log**q if p or q else log.log()) for (p, q), d in parts
            )
            total += c * sum(scales, arb(0)).exp()
        noise = arb(0, 1e-100)
        assert total.overlaps(in_mpmath(term, {t: number(place)}, 150) + noise), (term, place)


def tail(random):
    """From one start, it is the tail from a later one, and what lies between."""
    t = random.choice([x, k])
    weight = random.choice([t**-2, t**-3, call(Op.EXP, -t), t ** fmpq(-3, 2), t / t])
    term, tails = random_term(random, t, random.choice([1, 2, 3])) * weight, []
    for start in (16, 300):
        own = Asymptotics(Point().value, t, start)
        over = own.beyond.sum if t is k else own.beyond.integral
        tails.append(sum((c * over(order) for c, order in own.of(term)), arb(0)))
    if t is k:
        between = Point().value(call(Op.SUM, function(k, term), 16, 299))
    else:
        between = Integrand(Point().value, x, term).integral(fmpq(16), fmpq(300), 40)
    assert tails[0].overlaps(between + tails[1]), term


def quadrature(random):
    """Unless a part jumps or has a corner, which would mislead mpmath."""
    term = random_term(random, x, random.choice([1, 2, 3]))
    ends = random.choice([(0, 1), (1, 3), (-2, -1), (fmpq(1, 2), 0), (-1, 1)])
    if any(word in str(term) for word in ("floor", "abs", "max", "min")):
        raise Unknown
    integral = call(Op.INTEGRAL, function(x, term), *ends)
    enclosure = arb(Point().value(integral))
    assert enclosure.overlaps(in_mpmath(integral, {}, 24) + arb(0, 1e-5)), integral


def attack(check, seeds):
    ends = Counter()
    for seed in seeds:
        try:
            with ctx.workprec(96):
                check(Random(seed))
            ends["held"] += 1
        except Unknown:
            ends["unknown"] += 1
    return ends


CHECKS = {expansion: 400, tail: 150, quadrature: 60}


@pytest.mark.parametrize("check", CHECKS)
def test_a_random_enclosure_holds_the_value(check):
    assert attack(check, range(CHECKS[check]))["held"] > CHECKS[check] / 4


if __name__ == "__main__":
    for own in CHECKS:
        print(own.__name__, dict(attack(own, range(*map(int, sys.argv[1:])))), flush=True)
