"""From formulas as written, which may have no value, to formulas that are true or false.

Inside the kernel every term has a value: 0 where it would have none, except that a power
with a whole exponent is always the repeated product, and that finite sums, products, maxima and
means are taken of these values. These functions say exactly where the
written formula has a value, so that nothing depends on that convention.
"""

from collections.abc import Callable
from functools import lru_cache

from numerics.terms.operators import OPERATORS, Need
from numerics.terms.sorts import Type, dimensions_in
from numerics.terms.tree import (
    BINDERS,
    FALSE,
    HOLDS_AT,
    ONE,
    QUANTIFIERS,
    RELATIONS,
    TRUE,
    ZERO,
    Op,
    Operand,
    Sort,
    Term,
    all_of,
    any_of,
    as_term,
    call,
    dimension,
    fresh_name,
    function,
    implies,
    infinite_sign,
    is_endless,
    is_natural_literal,
    is_symbol,
    negation,
    number,
    open_function,
    symbol,
)

_TAME = {Op.NAME, Op.ADD, Op.NEG, Op.MUL, Op.ABS, Op.MAX, Op.MIN, Op.FLOOR, Op.CEIL, Op.EXP}
_TAME_SYMBOLS = "at kernel section outer norm inner norm_K inner_K norm_HS".split()


def _truth(value: bool) -> Term:
    return TRUE if value else FALSE


def compare(op: Op, left: Operand, right: Operand) -> Term:
    """`left op right`, settled at once for two literals or an infinite side."""
    a, b = as_term(left), as_term(right)
    if infinite_sign(a) or infinite_sign(b):
        gap = infinite_sign(a) - infinite_sign(b)
    elif a.op is Op.NUMBER and b.op is Op.NUMBER:
        gap = a.value - b.value
    else:
        return call(op, a, b)
    return _truth((gap > 0) - (gap < 0) in HOLDS_AT[op])


def is_integer(term: Term) -> Term:
    return TRUE if term.sort is Sort.INTEGER else call(Op.EQ, call(Op.FLOOR, term), term)


def is_natural(term: Term) -> Term:
    return all_of(is_integer(term), compare(Op.GE, term, 0))


def is_regular(term: Term) -> Term:
    """It is no pole of Γ."""
    return any_of(compare(Op.GT, term, 0), negation(is_integer(term)))


def own_domain(term: Term) -> Term:
    """Where the term has a value, given that its arguments have."""
    if term.op is Op.SYMBOL:
        return _symbol_domain(term)
    needs = OPERATORS[term.op].needs if term.op in OPERATORS else ()
    return all_of(*(_met(need, term.args[place], term) for place, need in needs))


def _met(need: Need, arg: Term, term: Term) -> Term:
    match need:
        case Need.NONZERO:
            return compare(Op.NE, arg, 0)
        case Need.POSITIVE:
            return compare(Op.GT, arg, 0)
        case Need.NONNEGATIVE:
            return compare(Op.GE, arg, 0)
        case Need.NATURAL:
            return is_natural(arg)
        case Need.NO_POLE:
            return compare(Op.NE, call(Op.COS, arg), 0)
        case Need.A_SINE:
            return in_range(arg, number(-1), ONE)
        case Need.REGULAR:
            return is_regular(arg)
        case Need.INVERTIBLE:
            return compare(Op.NE, call(Op.DET, arg), 0)
        case Need.AN_INDEX:
            pairs = zip(term.args[1:], dimensions_in(arg.sort), strict=True)
            return all_of(*(in_range(index, ONE, dimension(size)) for index, size in pairs))
        case Need.FITTING:
            sizes = zip(dimensions_in(arg.sort), dimensions_in(term.sort), strict=True)
            return all_of(*(compare(Op.EQ, dimension(m), dimension(n)) for m, n in sizes if m != n))
        case Need.A_BASE:
            return _power_domain(term)
        case Need.EACH_TERM | Need.SOME_TERM if not _is_of_the_calculus(term):
            is_empty_allowed = need is Need.EACH_TERM
            ends = term.args[1:] if arg.value is Sort.INTEGER else ()
            each = for_all_values(arg, lambda k: in_range(k, *ends) if ends else TRUE)
            order = TRUE if is_empty_allowed else compare(Op.LE, *ends)
            return all_of(*map(is_integer, ends), order, each)
    return call(Op.DEFINED, term)


def _is_of_the_calculus(term: Term) -> bool:
    """Then only the rules say where it has a value."""
    if is_endless(term):
        return True
    is_spelt_out = term.op is Op.SUM and term.is_typed and term.args[0].value is Sort.INTEGER
    return term.op in BINDERS and not is_spelt_out


@lru_cache(maxsize=1 << 14)
def is_total(term: Term) -> bool:
    """Whether its form alone shows that it has a value everywhere."""
    op, args = term.op, term.args
    is_safe = (
        op is Op.MEAN
        or (op is Op.SUM and all(end.sort is Sort.INTEGER for end in args[1:]))
        or (op is Op.DIV and args[1].op is Op.NUMBER and args[1] != ZERO)
        or (op is Op.INTEGER_POW and is_natural_literal(args[1]))
    )
    is_partial = op in (Op.SYMBOL, Op.INFINITY) or (op in OPERATORS and OPERATORS[op].needs)
    return (is_safe or not is_partial) and all(map(is_total, args))


def in_range(k: Term, first: Term, last: Term) -> Term:
    return all_of(compare(Op.LE, first, k), compare(Op.LE, k, last))


def for_all_values(fn: Term, where: Callable[[Term], Term] = lambda _: TRUE) -> Term:
    """A function, of one variable or of several, has a value wherever the first meets `where`."""
    x, body = open_function(fn)
    inside = for_all_values(body) if body.op is Op.FUNCTION else has_value(body)
    return TRUE if inside == TRUE else for_all(where, function(x, inside), fn.value)


def _power_domain(term: Term) -> Term:
    base, exponent = term.args
    nonzero_or_natural = any_of(compare(Op.GE, exponent, 0), compare(Op.NE, base, 0))
    if term.op is Op.INTEGER_POW and exponent.sort is Sort.INTEGER:
        return nonzero_or_natural
    at_zero = all_of(compare(Op.GE, base, 0), compare(Op.GT, exponent, 0))
    whole = [all_of(is_integer(exponent), nonzero_or_natural)] if term.op is Op.INTEGER_POW else []
    return any_of(compare(Op.GT, base, 0), at_zero, *whole)


def _symbol_domain(term: Term) -> Term:
    args = term.args
    match term.value:
        case "ridge":
            return compare(Op.GT, args[0], 0)
        case "deviation":
            return compare(Op.GE, args[0], 0)
        case "covering":
            return all_of(compare(Op.GE, args[0], 0), compare(Op.GT, args[1], 0))
        case "probability":
            return all_of(is_integer(args[1]), compare(Op.GE, args[1], 1))
        case "mean" | "sup" if (domain := tame_domain(args[0])) is not None:
            return domain
        case "operator_norm" if args[0] == symbol("L", args[1]):
            return TRUE
        case "mean" | "sup" | "operator_norm" | "inverse" | "spectral_sum" | "expectation" | "call":
            return call(Op.DEFINED, term)
    return TRUE


@lru_cache(maxsize=1 << 12)
def tame_domain(fn: Term) -> Term | None:
    """Where a function of a point has values, if its form shows it bounded and measurable."""
    point, body = open_function(fn)
    parts = _tame_parts(body, frozenset({point}))
    return None if parts is None else all_of(*parts)


def _tame_parts(term: Term, points: frozenset[Term]) -> list[Term] | None:
    op, args = term.op, term.args
    if term.names.isdisjoint(points):
        return [has_value(term)]
    if is_symbol(term, "mean", "sup"):
        point, body = open_function(args[0])
        return _tame_parts(body, points | {point})
    steady = op is Op.DIV and args[1].names.isdisjoint(points)
    natural = op is Op.INTEGER_POW and is_natural_literal(args[1])
    smoothing = is_symbol(term, "apply") and term.sort is Sort.VECTOR
    if not (op in _TAME or steady or natural or smoothing or is_symbol(term, *_TAME_SYMBOLS)):
        return None
    inner = [_tame_parts(arg, points) for arg in args]
    if any(parts is None for parts in inner):
        return None
    return [*(part for parts in inner for part in parts or ()), own_domain(term)]


def _limit_against_infinity(formula: Term) -> tuple[Term, Term] | None:
    if formula.op in RELATIONS:
        for limit, end in (formula.args, formula.args[::-1]):
            if limit.op is Op.LIMIT and infinite_sign(end):
                return limit, end
    return None


@lru_cache(maxsize=1 << 14)
def has_value(term: Term) -> Term:
    """Where a term or formula has a value. `and` and `or` are read left to right."""
    op, args = term.op, term.args
    if op in (*QUANTIFIERS, Op.DEFINED, Op.FUNCTION, Op.INFINITY):
        return _truth(op is not Op.INFINITY)
    if _is_of_the_calculus(term):
        return own_domain(term)
    if op is Op.CASES:
        condition, chosen, other = total(args[0]), *map(has_value, args[1:])
        return all_of(has_value(args[0]), implies(condition, chosen), any_of(condition, other))
    if op in (Op.AND, Op.OR) and args:
        first, rest = args[0], Term(op, args[1:])
        settles = total(first) if op is Op.OR else negation(total(first))
        return all_of(has_value(first), any_of(settles, has_value(rest)))
    if (pair := _limit_against_infinity(term)) is not None:
        limit, end = pair
        opposite = end.args[0] if end.op is Op.NEG else -end
        return any_of(has_value(limit), *(call(Op.DIVERGES, limit, e) for e in (end, opposite)))
    if op in RELATIONS:
        return finite_ones_have_values(*args)
    return all_of(*map(has_value, args), own_domain(term))


def finite_ones_have_values(*terms: Term) -> Term:
    return all_of(*(has_value(term) for term in terms if not infinite_sign(term)))


def total(formula: Term) -> Term:
    """A formula that agrees with this one wherever this one has a value."""
    op, args = formula.op, formula.args
    if op in QUANTIFIERS:
        x, body = open_function(args[0])
        if x.sort is Sort.OUTCOME and x not in body.names:  # there is an outcome
            return holds(body)
        if op is Op.EXISTS:
            return call(Op.SOME, function(x, holds(body)))
        return negation(call(Op.SOME, function(x, Term(Op.NOT, (holds(body),)))))
    if op is Op.DEFINED:
        return has_value(args[0])
    if op not in (Op.AND, Op.OR, Op.NOT, *RELATIONS):
        return formula
    if op not in RELATIONS:
        return formula.with_args(map(total, args))
    if (pair := _limit_against_infinity(formula)) is not None:
        reached = call(Op.DIVERGES, *pair)
        if_reached, otherwise = _truth(0 in HOLDS_AT[op]), compare(op, *args)
        return if_reached if if_reached == otherwise else _same_truth(reached, if_reached)
    return compare(op, *args) if any(map(infinite_sign, args)) else formula


def _same_truth(formula: Term, truth: Term) -> Term:
    return formula if truth == TRUE else negation(formula)


def _has_truth(formula: Term, wanted: bool) -> Term:
    op, args = formula.op, formula.args
    if op is Op.NOT:
        return _has_truth(args[0], not wanted)
    if op is (Op.AND if wanted else Op.OR):
        return all_of(*(_has_truth(arg, wanted) for arg in args))
    if op in (Op.AND, Op.OR) and len(args) > 1:
        rest = _has_truth(Term(op, args[1:]) if len(args) > 2 else args[1], wanted)
        return all_of(has_value(args[0]), any_of(_same_truth(total(args[0]), _truth(wanted)), rest))
    return all_of(has_value(formula), _same_truth(total(formula), _truth(wanted)))


def holds(formula: Term) -> Term:
    """The formula has a value, and it is true."""
    return _has_truth(formula, True)


def fails(formula: Term) -> Term:
    """The formula has a value, and it is false."""
    return _has_truth(formula, False)


def for_some(body: Callable[[Term], Term], sort: Type = Sort.REAL) -> Term:
    x = fresh_name(sort)
    return call(Op.SOME, function(x, body(x)))


def for_all(
    where: Callable[[Term], Term], body: Callable[[Term], Term], sort: Type = Sort.REAL
) -> Term:
    return negation(for_some(lambda x: Term(Op.NOT, (implies(where(x), body(x)),)), sort))


def is_universal(formula: Term) -> bool:
    """Whether it has the form that `for_all` gives."""
    return formula.op is Op.NOT and formula.args[0].op is Op.SOME


def split_goal(goal: Term) -> tuple[tuple[Term, ...], Term]:
    """What a proof of the goal may assume, and what it must then show."""
    if goal.op is Op.NOT:
        return goal.args, FALSE
    if goal.op is Op.OR and goal.args:
        assumptions, target = split_goal(goal.args[-1])
        return (*map(negation, goal.args[:-1]), *assumptions), target
    return (), goal
