"""What a gradient is: the linear part of a polynomial, and the chain rule round that."""

from numerics.exact.derivatives import derivative
from numerics.terms.definitions import bound, inner, zero
from numerics.terms.sorts import NUMBERS, Array, Sort
from numerics.terms.tree import (
    TRUE,
    Op,
    Term,
    all_of,
    call,
    eq,
    fresh_name,
    function,
    number,
    open_function,
    substitute,
    total,
)
from theory.kernel.meaning import for_all, has_value, holds, in_range
from theory.kernel.normal.forms import Normaliser
from theory.kernel.normal.polynomials import Polynomial, joined, letters_of
from theory.kernel.rules.axiom import Axiom, demand

_MULTILINEAR = (Op.NAME, Op.ADD, Op.NEG, Op.MUL, Op.MATMUL, Op.TRANSPOSE, Op.TRACE)


def _linear_part(fn: Term, point: Term) -> Term:
    step, slope = fresh_name(point.sort), zero(point.sort)
    for monomial, coefficient in Normaliser().form(fn(point + step)):
        moving = [(atom, n) for atom, n in monomial.factors if step in atom.names]
        words = [letters_of(atom) for atom, n in moving for _ in range(n)]
        letters = [letter for word in words for letter in word if step in letter.names]
        demand(all(letter in (step, step.T) for letter in letters), "a polynomial")
        if len(letters) == 1:
            (word,), rest = words, monomial.without(moving[0][0])
            vector = joined(word[1:]) if word[0] == step.T else joined(word[:-1]).T
            slope += Polynomial.of(rest, coefficient).term() * vector
    return slope


def polynomial_gradient(gradient: Term, formula: Term) -> Axiom:
    """A function that is a polynomial in inner products has its linear part as its gradient."""
    demand(gradient.op is Op.GRADIENT and formula.op is Op.FUNCTION, "a gradient and a function")
    fn, point = gradient.args
    demand(formula.value is fn.value, "functions of one type")
    same = for_all(lambda _: TRUE, lambda u: holds(eq(fn(u), formula(u))), fn.value)
    value = call(Op.EQUAL, gradient, _linear_part(formula, point))
    return Axiom((has_value(point), same), all_of(has_value(gradient), value))


def chain_gradient(gradient: Term) -> Axiom:
    """A gradient is the chain rule's formula, where each part is differentiable."""
    demand(gradient.op is Op.GRADIENT, "a gradient")
    fn, point = gradient.args
    x, body = open_function(fn)
    slope, smooth = (function(x, own)(point) for own in _chained(body, x))
    conditions = has_value(point), has_value(fn(point)), smooth
    return Axiom(conditions, all_of(has_value(gradient), call(Op.EQUAL, gradient, slope)))


def _is_polynomial(term: Term, x: Term) -> bool:
    """As it is written, so that it has a value at every x if it has one at any."""
    if x not in term.names:
        return True
    if term.op is Op.DIV:
        return x not in term.args[1].names and _is_polynomial(term.args[0], x)
    if term.op is Op.INTEGER_POW and term.args[0].op is Op.NORM and term.args[1] == number(2):
        return _is_polynomial(term.args[0].args[0], x)
    return term.op in _MULTILINEAR and all(_is_polynomial(arg, x) for arg in term.args)


def _chained(term: Term, x: Term) -> tuple[Term, Term]:
    """The gradient of a number, and a condition under which it is right if that has a value."""
    if _is_polynomial(term, x):
        return _linear_part(function(x, term), x), TRUE
    if term.op is Op.NORM:
        return _chained(call(Op.SQRT, inner(term.args[0], term.args[0])), x)
    moving = list(dict.fromkeys(arg for arg in term.args if x in arg.names))
    if term.op is Op.SUM:
        return _termwise(term, x)
    if term.op is Op.APPLY and len(moving) == 1 and isinstance(moving[0].sort, Array):
        return _of_a_function(term, moving[0], x)
    demand(all(arg.sort in NUMBERS for arg in moving), "a function of numbers")
    demand(term.op is not Op.APPLY or len(moving) == 1, "one argument that moves")
    return _of_numbers(term, moving, x)


def _termwise(whole: Term, x: Term) -> tuple[Term, Term]:
    fn, first, last = whole.args
    demand(fn.value is first.sort is last.sort is Sort.INTEGER, "integers as its limits")
    demand(x not in first.names | last.names, "limits that do not move")
    k, body = open_function(fn)
    slope, smooth = (function(k, own) for own in _chained(body, x))
    each = for_all(lambda i: in_range(i, first, last), smooth, Sort.INTEGER)
    return call(Op.SUM, slope, first, last), each


def _of_a_function(value: Term, argument: Term, x: Term) -> tuple[Term, Term]:
    demand(_is_polynomial(argument, x), "a polynomial as the argument")
    outer = bound(argument.sort, lambda u: _with(value, {argument: u}), "u")
    slope, covector = call(Op.GRADIENT, outer, argument), fresh_name(argument.sort)
    pulled = _linear_part(function(x, inner(covector, argument)), x)
    return substitute(pulled, {covector: slope}), has_value(slope)


def _of_numbers(term: Term, operands: list[Term], x: Term) -> tuple[Term, Term]:
    places = {operand: fresh_name() for operand in operands}
    outer, back = _with(term, places), {place: operand for operand, place in places.items()}
    slopes, conditions = list[Term](), list[Term]()
    for operand, place in places.items():
        factor, smooth = (substitute(own, back) for own in derivative(outer, place))
        slope, is_smooth = _chained(operand, x)
        slopes.append(factor * slope)
        conditions += smooth, is_smooth
    return total(slopes), all_of(*conditions)


def _with(term: Term, places: dict[Term, Term]) -> Term:
    return term.with_args(places.get(arg, arg) for arg in term.args)


RULES = (polynomial_gradient, chain_gradient)
