"""Relations between products: factor by factor, or by their logarithms."""

from numerics.terms.operators import ORDERS
from numerics.terms.sorts import Sort
from numerics.terms.tree import (
    ONE,
    POWERS,
    ZERO,
    Op,
    Term,
    call,
    flatten,
    function,
    ge,
    open_function,
    product,
    subterms,
    total,
)
from theory.kernel.rules.functionals import exponential_product, termwise
from theory.search.proof.branch import ROUTINE
from theory.search.proof.forms import swapped
from theory.search.proof.typed.averages import SumOrMean, is_average
from theory.search.proof.typed.functions import ratio
from theory.search.proof.typed.state import Found, State
from theory.search.proof.typed.survey import Survey


def _products(term: Term) -> list[Term]:
    return [t for t in subterms(term) if t.op is Op.PRODUCT and t.args[0].value is Sort.INTEGER]


def _logarithm(term: Term) -> Term:
    """A guess, which is right where each factor is positive."""
    op, args = term.op, term.args
    if op is Op.MUL:
        return total(map(_logarithm, args))
    if op is Op.DIV:
        return _logarithm(args[0]) - _logarithm(args[1])
    if op in POWERS or op is Op.SQRT:
        return (args[1] if args[1:] else ONE / 2) * _logarithm(args[0])
    return args[0] if op is Op.EXP else ZERO if term == ONE else call(Op.LOG, term)


def by_logarithms(state: State, target: Term, depth: int) -> Found | None:
    if target.op not in (*ORDERS, Op.EQ, Op.NE) or not (products := _products(target)):
        return None
    rewritten = target
    for whole in products:
        k, factor = open_function(whole.args[0])
        exponent = function(k, _logarithm(factor))
        if not state.establish(exponential_product, whole, exponent, depth=0):
            return None
        rewritten = swapped(rewritten, whole, call(Op.EXP, call(Op.SUM, exponent, *whole.args[1:])))
    if (found := state.close(target, ROUTINE)) is not None:
        return found
    for logarithm in (t for t in subterms(rewritten) if t.op is Op.LOG):
        rewritten = swapped(rewritten, logarithm, _logarithm(logarithm.args[0]))
    if any(t.op is Op.EXP for t in subterms(rewritten)):
        rewritten = rewritten.with_args(map(_logarithm, rewritten.args))
    return state.close(target, ROUTINE) if state.prove(rewritten, depth) else None


def cite_independence(state: State, survey: Survey) -> None:
    """The mean of the exponential of a sum, whose terms a fact says to be independent."""
    stated = subterms(*state.written, inside_functions=True)
    if not any(t.op is Op.INDEPENDENT for t in stated):
        return
    for mean in survey.atoms(Op.MEAN):
        w, body = open_function(mean.args[0])
        sums = [t for t in subterms(body) if t.op is Op.SUM and w in t.names]
        if body.op is Op.EXP and len(sums) == 1 and is_average(whole := sums[0]):
            if (rate := ratio(state, body.args[0], whole)) is not None and w not in rate.names:
                k, term = open_function(whole.args[0])
                terms, over = function(k, function(w, term)), SumOrMean.of(whole)
                if state.cite("independent.sum", 0, x=terms, p=rate, **over.limits):
                    state.written.append(state.facts[-1])


def by_common_factor(state: State, target: Term, depth: int) -> Found | None:
    """Without a typed factor of both sides, what is left is often about numbers alone."""
    if target.op not in (Op.LE, Op.GE, Op.EQ):
        return None
    left, right = (list(flatten(Op.MUL, side)) for side in target.args)
    common = [t for t in left if t in right and t.is_typed and left.count(t) == right.count(t)]
    rest = target.with_args(product(t for t in side if t not in common) for side in (left, right))
    if not common or not state.allows(rest, is_a_guess=True):
        return None
    if target.op is Op.EQ or state.prove(ge(product(common), 0), 0):
        return state.close(target) if state.prove(rest, depth) else None
    return None


def by_factors(state: State, target: Term, depth: int) -> Found | None:
    """A relation between two products."""
    products = _products(target)
    if target.op in (*ORDERS, Op.EQ) and len(products) == 2:
        order = products[:: -1 if target.op in (Op.GE, Op.GT) else 1]
        op = Op.EQ if target.op is Op.EQ else Op.LE
        if state.establish(termwise, call(op, *order), depth=depth - 1):
            return state.close(target, ROUTINE)
    return None
