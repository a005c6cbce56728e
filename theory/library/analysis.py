"""Classical integrals, series and bounds. They are about numbers alone."""

from collections.abc import Iterator
from functools import partial

from numerics.terms.tree import (
    INFINITY,
    MINUS_INFINITY,
    PI,
    Op,
    Operand,
    Sort,
    Term,
    all_of,
    call,
    eq,
    function,
    ge,
    gt,
    le,
    lt,
    name,
    number,
)
from theory.library.entry import DLMF, Cited, cited

a, b, c, p, q, r, t, x, y = map(name, "abcpqrtxy")
k, n = (name(label, Sort.INTEGER) for label in "kn")
exp, log, sqrt, sin, cos = (partial(call, op) for op in (Op.EXP, Op.LOG, Op.SQRT, Op.SIN, Op.COS))
gamma, beta = partial(call, Op.GAMMA), partial(call, Op.BETA)
factorial, binomial = partial(call, Op.FACTORIAL), partial(call, Op.BINOMIAL)


def entries() -> Iterator[Cited]:
    yield from _integrals()
    yield from _sums()
    yield from _of_gamma()


def _positive(*terms: Term) -> Iterator[Term]:
    return (gt(term, 0) for term in terms)


def _integrals() -> Iterator[Cited]:
    def over(lower: Operand, upper: Operand, body: Term) -> Term:
        return call(Op.INTEGRAL, function(t, body), lower, upper)

    def theorem(id: str, place: str, integral: Term, value: Term, *given: Term) -> Cited:
        return cited(f"integral.{id}", f"{DLMF}, {place}", eq(integral, value), *given)

    def rescaled(place: str) -> str:
        return f"{place}, with a change of variable"

    decaying = over(0, INFINITY, t ** (p - 1) * exp(-c * t**r))
    yield theorem("gamma", "§5.9", decaying, gamma(p / r) / (r * c ** (p / r)), *_positive(p, c, r))
    logarithmic = over(0, 1, t ** (c - 1) * (-log(t)) ** (p - 1))
    yield theorem("gamma.log", rescaled("§5.9"), logarithmic, gamma(p) / c**p, *_positive(p, c))
    moment = over(MINUS_INFINITY, INFINITY, (t - a) ** n * exp(-c * (t - a) ** 2))
    value = (1 + number(-1) ** n) / 2 * gamma((n + 1) / 2) / c ** ((n + 1) / 2)
    yield theorem("gauss", rescaled("§5.9"), moment, value, gt(c, 0), ge(n, 0))
    wave = over(0, INFINITY, exp(-c * t**2) * cos(b * t))
    yield theorem("gauss.cos", "§7.7", wave, sqrt(PI / c) / 2 * exp(-(b**2) / (4 * c)), gt(c, 0))

    bounded = over(0, b, t ** (p - 1) * (b**r - t**r) ** (q - 1))
    value = b ** (p + r * (q - 1)) * beta(p / r, q) / r
    yield theorem("beta", rescaled("§5.12"), bounded, value, *_positive(p, q, r, b))
    circular = over(0, PI / 2, sin(t) ** (p - 1) * cos(t) ** (q - 1))
    yield theorem("beta.sin", "§5.12", circular, beta(p / 2, q / 2) / 2, *_positive(p, q))
    heavy = over(0, INFINITY, t ** (p - 1) / (c + t**r) ** q)
    value = c ** (p / r - q) * beta(p / r, q - p / r) / r
    yield theorem("beta.tail", rescaled("§5.12"), heavy, value, *_positive(p, r, c, q * r - p))
    yield theorem("sinc", "§6.2", over(0, INFINITY, sin(c * t) / t), PI / 2, gt(c, 0))


def _sums() -> Iterator[Cited]:
    def theorem(id: str, place: str, body: Term, first: int, value: Term, *given: Term) -> Cited:
        series = call(Op.SUM, function(k, body), first, INFINITY)
        return cited(f"series.{id}", f"{DLMF}, {place}", eq(series, value), *given)

    sign, odd, even = number(-1) ** k, 2 * k + 1, 2 * k
    yield theorem("exp", "§4.2", x**k / factorial(k), 0, exp(x))
    yield theorem("sin", "§4.19", sign * x**odd / factorial(odd), 0, sin(x))
    yield theorem("cos", "§4.19", sign * x**even / factorial(even), 0, cos(x))
    yield theorem("sinh", "§4.33", x**odd / factorial(odd), 0, call(Op.SINH, x))
    yield theorem("cosh", "§4.33", x**even / factorial(even), 0, call(Op.COSH, x))
    yield theorem("log", "§4.6", x**k / k, 1, -log(1 - x), le(-1, x), lt(x, 1))
    yield theorem("atan", "§4.24", sign * x**odd / odd, 0, call(Op.ATAN, x), le(-1, x), le(x, 1))
    inside = lt(-1, x), lt(x, 1)
    yield theorem("atanh", "§4.6", x**odd / odd, 0, (log(1 + x) - log(1 - x)) / 2, *inside)
    yield theorem("binomial", "§4.6", binomial(a, k) * x**k, 0, (1 + x) ** a, *inside)
    rising, central = binomial(k + a - 1, k) * x**k, binomial(2 * k, k) * x**k
    yield theorem("binomial.negative", "§4.6", rising, 0, (1 - x) ** -a, *inside)
    yield theorem(
        "binomial.central", "§4.6", central, 0, 1 / sqrt(1 - 4 * x), lt(-1, 4 * x), lt(4 * x, 1)
    )
    for power, divisor in ((2, 6), (4, 90), (6, 945)):
        zeta = PI**power / divisor
        yield theorem(f"zeta-{power}", "§25.6", 1 / k**power, 1, zeta)
        yield theorem(f"odd-zeta-{power}", "§25.2", 1 / odd**power, 0, zeta - zeta / 2**power)
        yield theorem(f"eta-{power}", "§25.2", sign / k**power, 1, 2 * zeta / 2**power - zeta)
    expansion = call(Op.SUM, function(k, binomial(n, k) * x**k * y ** (n - k)), 0, n)
    yield cited("binomial-theorem", f"{DLMF}, §1.2", eq(expansion, (x + y) ** n), ge(n, 0))


def _of_gamma() -> Iterator[Cited]:
    reflected = eq(gamma(x) * gamma(1 - x), PI / sin(PI * x))
    yield cited("gamma.reflection", f"{DLMF}, §5.5", reflected, gt(x, 0), lt(x, 1))
    doubled = 2 * sqrt(PI) * gamma(2 * x) / number(4) ** x
    yield cited(
        "gamma.duplication",
        f"{DLMF}, §5.5",
        eq(gamma(x) * gamma(x + number(1) / 2), doubled),
        gt(x, 0),
    )
    error = log(factorial(n)) - stirling_logarithm(n)
    bounds = all_of(lt(1 / (12 * n + 1), error), lt(error, 1 / (12 * n)))
    robbins = "Robbins, A remark on Stirling's formula, Amer. Math. Monthly 62 (1955)"
    yield cited("stirling", robbins, bounds, ge(n, 1))


def stirling_logarithm(count: Term) -> Term:
    return count * log(count) - count + (log(2) + log(PI) + log(count)) / 2
