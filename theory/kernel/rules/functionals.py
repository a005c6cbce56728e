"""Order and range, as one schema each for finite sums, products, maxima and means; and suprema.

Linearity, exchange and reindexing are laws of the normal form.
"""

from numerics.terms.definitions import mean, zero
from numerics.terms.operators import RANGED
from numerics.terms.sorts import NUMBERS, Array, Sort
from numerics.terms.tree import (
    ONE,
    TRUE,
    ZERO,
    Op,
    Term,
    all_of,
    call,
    eq,
    ge,
    gt,
    implies,
    le,
    lt,
    may_replace,
    ne,
    negation,
    open_function,
    relation,
)
from theory.kernel.meaning import (
    for_all,
    for_some,
    has_value,
    holds,
    in_range,
    is_universal,
    total,
)
from theory.kernel.normal.functionals import is_determined
from theory.kernel.rules.axiom import Axiom, demand


def _range(term: Term) -> tuple[Term, Term, Term]:
    demand(term.op in RANGED, "a sum, a product or a maximum")
    fn, first, last = term.args
    demand(fn.value is first.sort is last.sort is Sort.INTEGER, "integers as its limits")
    return fn, first, last


def _suits(x: Term, fn: Term) -> Term:
    """That the function can be opened at x."""
    is_whole = fn.value is not Sort.INTEGER or x.sort is Sort.INTEGER
    demand(x.op is not Op.FUNCTION and may_replace(x, fn.value) and is_whole, f"a {fn.value}")
    return has_value(x)


def specialise(universal: Term, x: Term) -> Axiom:
    """What holds of everything holds of a term with a value."""
    demand(is_universal(universal), "a statement about all")
    fn = universal.args[0].args[0]
    return Axiom((universal, _suits(x, fn)), negation(fn(x)))


def equal_arguments(left: Term, right: Term) -> Axiom:
    """One operator has equal values at equal numbers and arrays."""
    is_alike = (left.op, left.value, len(left.args)) == (right.op, right.value, len(right.args))
    demand(is_alike and left.op in (Op.APPLY, Op.ENTRY, Op.GRADIENT, Op.DIFF, *RANGED), "a pair")
    pairs = [(a, b) for a, b in zip(left.args, right.args, strict=True) if a != b]
    are_values = all(a.sort in NUMBERS or isinstance(a.sort, Array) for a, _ in pairs)
    demand(are_values and left.sort is not Sort.TRUTH, "one function, of numbers or arrays")
    if left.op in RANGED:
        _range(left)
        _range(right)
    return Axiom(tuple(relation(Op.EQ, a, b) for a, b in pairs), relation(Op.EQ, left, right))


def termwise(order: Term) -> Axiom:
    """Two sums, products, maxima or means compare as their terms do, by ==, <= or <.

    For an inequality of products, the smaller terms are not negative. A strict one needs a term.
    """
    demand(order.op in (Op.EQ, Op.EQUAL, Op.LE, Op.LT), "==, <= or <")
    small, big = order.args
    is_alike = small.op is big.op and small.args[1:] == big.args[1:]
    demand(is_alike and small.op in (*RANGED, Op.MEAN), "one operator, over one range")
    ends = _range(small)[1:] if small.op in RANGED else ()
    demand(small.args[0].value is big.args[0].value, "one sort of variable")

    def each(k: Term) -> Term:
        low, high = small.args[0](k), big.args[0](k)
        is_signed = small.op is Op.PRODUCT and order.op is not Op.EQ
        return all_of(ge(low, ZERO) if is_signed else TRUE, call(order.op, low, high))

    everywhere = for_all(lambda k: in_range(k, *ends) if ends else TRUE, each, small.args[0].value)
    return Axiom((le(*ends) if ends and order.op is Op.LT else TRUE, everywhere), order)


def last_term(term: Term) -> Axiom:
    """A sum, product or maximum is its last term with the rest. An empty sum is 0, a product 1."""
    fn, first, last = _range(term)
    rest, at_last = term.with_args([fn, first, last - 1]), fn(last)
    if term.op is Op.MAXIMUM:
        more = implies(lt(first, last), eq(term, call(Op.MAX, rest, at_last)))
        return Axiom((has_value(last),), all_of(more, implies(eq(first, last), eq(term, at_last))))
    whole, empty = (rest + at_last, zero(term.sort)) if term.op is Op.SUM else (rest * at_last, ONE)
    return Axiom(
        (has_value(last),),
        all_of(
            implies(le(first, last), relation(Op.EQ, term, whole)),
            implies(gt(first, last), relation(Op.EQ, term, empty)),
        ),
    )


def other_limits(term: Term, start: Term, end: Term) -> Axiom:
    """A sum is that between other limits, with the terms by which the ranges differ."""
    fn, first, last = _range(term)
    _range(other := term.with_args([fn, start, end]))
    demand(term.op is Op.SUM, "a sum")

    def up_to(after: Term, through: Term) -> Term:
        return term.with_args([fn, after + 1, through]) - term.with_args([fn, through + 1, after])

    difference = up_to(end, last) - up_to(start - 1, first - 1)
    return Axiom(
        (ge(last, first - 1), ge(end, start - 1)), relation(Op.EQ, term, other + difference)
    )


def lone_term(term: Term, index: Term) -> Axiom:
    """A sum is one of its terms, if all the others are zero."""
    fn, first, last = _range(term)
    demand(term.op is Op.SUM, "a sum")
    within = all_of(_suits(index, fn), in_range(index, first, last))
    others = for_all(
        lambda k: all_of(in_range(k, first, last), ne(k, index)),
        lambda k: relation(Op.EQ, fn(k), zero(term.sort)),
        Sort.INTEGER,
    )
    return Axiom((within, others), relation(Op.EQ, term, fn(index)))


def exponential_product(term: Term, exponent: Term) -> Axiom:
    """A product of exponentials is the exponential of the sum."""
    fn, first, last = _range(term)
    demand(term.op is Op.PRODUCT, "a product")
    _range(exponents := call(Op.SUM, exponent, first, last))
    each = for_all(
        lambda k: in_range(k, first, last),
        lambda k: eq(fn(k), call(Op.EXP, exponent(k))),
        Sort.INTEGER,
    )
    return Axiom((each,), eq(term, call(Op.EXP, exponents)))


def below_extremum(extremum: Term, x: Term) -> Axiom:
    """No member exceeds a maximum, or a supremum that has a value."""
    if extremum.op is Op.SUPREMUM:
        suits = _suits(x, extremum.args[0])
        value, condition = extremum.args[0](x).args
        bounded = all_of(has_value(value), le(value, extremum))
        return Axiom((has_value(extremum), suits, holds(condition)), bounded)
    fn, first, last = _range(extremum)
    demand(extremum.op is Op.MAXIMUM, "a maximum or a supremum")
    return Axiom((_suits(x, fn), in_range(x, first, last)), le(fn(x), extremum))


def attained(maximum: Term) -> Axiom:
    """The maximum of one or more terms is one of them."""
    fn, first, last = _range(maximum)
    demand(maximum.op is Op.MAXIMUM, "a maximum")
    some = for_some(lambda k: all_of(in_range(k, first, last), eq(maximum, fn(k))), Sort.INTEGER)
    return Axiom((le(first, last),), some)


def inhabited(supremum: Term) -> Axiom:
    """A set that has a supremum has a member."""
    demand(supremum.op is Op.SUPREMUM, "a supremum")
    fn = supremum.args[0]
    return Axiom((has_value(supremum),), for_some(lambda x: holds(fn(x).args[1]), fn.value))


def least_bound(supremum: Term, upper: Term, member: Term) -> Axiom:
    """A set with a member and an upper bound has a supremum, which is at most that bound."""
    demand(supremum.op is Op.SUPREMUM and upper.sort in NUMBERS, "a supremum and a number")
    fn = supremum.args[0]

    def below(x: Term) -> Term:
        value, condition = fn(x).args
        bounded = all_of(has_value(value), le(value, upper))
        return all_of(has_value(condition), implies(total(condition), bounded))

    inhabited = all_of(_suits(member, fn), holds(fn(member).args[1]))
    everywhere = for_all(lambda _: TRUE, below, fn.value)
    return Axiom((inhabited, everywhere), all_of(has_value(supremum), le(supremum, upper)))


def factorised(independence: Term, left: Term, right: Term) -> Axiom:
    """The mean of a product of functions of different independent quantities is that of each."""
    demand(independence.op is Op.INDEPENDENT, "a statement of independence")
    are_random = all(f.op is Op.FUNCTION and f.value is Sort.OUTCOME for f in (left, right))
    demand(are_random, "two functions of the outcome")
    outcome, members = open_function(independence.args[0])
    observed = [call(Op.CASES, y, ONE, ZERO) if y.sort is Sort.TRUTH else y for y in members.args]
    needed = list(range(len(observed)))
    for place in range(len(observed)):
        fewer = [i for i in needed if i != place]
        if is_determined(left(outcome), outcome, [observed[i] for i in fewer]):
            needed = fewer
    for body, is_left in ((left(outcome), True), (right(outcome), False)):
        given = [y for i, y in enumerate(observed) if (i in needed) == is_left]
        demand(is_determined(body, outcome, given), "functions of different members")

    def times(a: Term, b: Term) -> Term:
        return a @ b if isinstance(a.sort, Array) and isinstance(b.sort, Array) else a * b

    joint = mean(lambda w: times(left(w), right(w)))
    return Axiom((independence,), relation(Op.EQ, joint, times(mean(left), mean(right))))


RULES = (
    specialise,
    equal_arguments,
    termwise,
    last_term,
    other_limits,
    lone_term,
    exponential_product,
    below_extremum,
    attained,
    inhabited,
    least_bound,
    factorised,
)
