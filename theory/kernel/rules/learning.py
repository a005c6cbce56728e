"""What the symbols of a learning problem mean: linearity, order, and equality of variables.

Theorems about them, such as Cauchy–Schwarz, are no rules. They are cited claims.
"""

from numerics.terms.sorts import fits
from numerics.terms.tree import (
    Op,
    Sort,
    Term,
    all_of,
    call,
    eq,
    fresh_name,
    function,
    ge,
    is_symbol,
    le,
    number,
    symbol,
)
from theory.kernel.linear import expand
from theory.kernel.meaning import for_all, has_value, holds
from theory.kernel.rules.axiom import Axiom, demand

RHO = symbol("rho")
_NORMS = ("norm", "norm_K", "norm_HS", "operator_norm", "deviation")


def linearity(term: Term) -> Axiom:
    """A number equals its multiplied-out form, in which a squared norm is an inner product."""
    return Axiom((has_value(term),), eq(term, expand(term)))


def has_natural_range(term: Term) -> bool:
    if is_symbol(term, "mean", "sup") and term.sort is Sort.REAL:
        body = term.args[0].args[0]
        square = body.op is Op.INTEGER_POW and body.args[1] == number(2)
        return square or body.op is Op.ABS or (body.op is Op.MUL and body.args == body.args[:1] * 2)
    return is_symbol(term, *_NORMS, "probability", "size", "covering")


def natural_range(term: Term) -> Axiom:
    """Sizes are not negative, probabilities lie in [0, 1], and counts are at least 1."""
    demand(has_natural_range(term), "a size, a probability or a count")
    facts = [ge(term, 1 if term.sort is Sort.INTEGER else 0)]
    if is_symbol(term, "probability"):
        facts.append(le(term, 1))
    if is_symbol(term, "norm_HS") and is_symbol(term.args[0], "outer"):
        facts.append(eq(term, symbol("norm_K", term.args[0].args[0]) ** 2))
    return Axiom((has_value(term),), all_of(*facts))


def _everywhere(point: Term, formula: Term) -> Term:
    return for_all(lambda _: all_of(), function(point, formula), Sort.POINT)


def pointwise(small: Term, big: Term) -> Axiom:
    """Means and suprema keep an order that holds at each point; no mean exceeds the supremum."""
    demand(is_symbol(small, "mean", "sup") and is_symbol(big, small.value, "sup"), "means or sups")
    over_all = is_symbol(big, "sup") and big.args[1] == RHO
    demand(over_all or small.args[1] == big.args[1], "one measure, or a supremum over all points")
    point = fresh_name(Sort.POINT)
    below = _everywhere(point, le(small.args[0](point), big.args[0](point)))
    return Axiom((has_value(small), has_value(big), below), le(small, big))


def below_supremum(supremum: Term, point: Term) -> Axiom:
    """A supremum over all points bounds the value at each."""
    demand(is_symbol(supremum, "sup") and supremum.args[1] == RHO, "a supremum over all points")
    demand(point.sort is Sort.POINT, "a point")
    value = supremum.args[0](point)
    return Axiom((has_value(supremum),), all_of(has_value(value), le(value, supremum)))


def inclusion(small: Term, big: Term) -> Axiom:
    """An event that implies another, for every sample of the size, is no more likely."""
    demand(is_symbol(small, "probability") and is_symbol(big, "probability"), "probabilities")
    (first, m), (second, n) = small.args, big.args
    implied = for_all(
        lambda z: all_of(eq(symbol("size", z), m), holds(first(z))),
        lambda z: holds(second(z)),
        Sort.SAMPLE,
    )
    return Axiom((has_value(small), has_value(big), eq(m, n), implied), le(small, big))


def extensionality(equation: Term) -> Axiom:
    """Variables that agree at each point are the same."""
    demand(is_symbol(equation, "same"), "an equation of variables")
    point = fresh_name(Sort.POINT)
    agree = _everywhere(point, eq(*(symbol("at", f, point) for f in equation.args)))
    return Axiom((has_value(equation), agree), equation)


def replacement(equation: Term, context: Term) -> Axiom:
    """A number that depends on a variable is unchanged when the same variable is put for it."""
    demand(is_symbol(equation, "same") and context.op is Op.FUNCTION, "an equation and a function")
    demand(all(fits(f.sort, context.value) for f in equation.args), "variables of its sort")
    left, right = map(context, equation.args)
    conclusion = all_of(has_value(right), eq(left, right))
    return Axiom((has_value(equation), equation, has_value(left)), conclusion)


def inversion(term: Term) -> Axiom:
    """A(A⁻¹f) = f, if the inverse exists."""
    demand(is_symbol(term, "apply") and is_symbol(term.args[0], "inverse"), "an inverse, applied")
    inverse, f = term.args
    return Axiom((has_value(term),), symbol("same", symbol("apply", inverse.args[0], term), f))


def below_deviation(deviation: Term, f: Term) -> Axiom:
    """The deviation over a ball bounds the gap between the two errors of each of its members."""
    demand(is_symbol(deviation, "deviation"), "a deviation")
    (radius, measure), point = deviation.args, fresh_name(Sort.POINT)
    loss = function(point, (symbol("at", f, point) - symbol("at", symbol("Y"), point)) ** 2)
    gap = call(Op.ABS, symbol("mean", loss, RHO) - symbol("mean", loss, measure))
    inside = le(symbol("norm_K", f), radius)
    return Axiom((has_value(deviation), has_value(f), inside), le(gap, deviation))


RULES = (
    linearity,
    natural_range,
    pointwise,
    below_supremum,
    inclusion,
    extensionality,
    replacement,
    inversion,
    below_deviation,
)
