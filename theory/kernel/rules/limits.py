"""Rules for limits. A function that has a limit has values all round the point, on its side."""

from collections.abc import Callable

from numerics.exact.derivatives import derivative
from numerics.terms.tree import (
    FALSE,
    INFINITY,
    MINUS_INFINITY,
    ONE,
    PI,
    POWERS,
    TRUE,
    ZERO,
    Op,
    Sort,
    Term,
    all_of,
    any_of,
    call,
    eq,
    fresh_name,
    function,
    ge,
    gt,
    infinite_sign,
    is_natural_literal,
    le,
    lt,
    ne,
    negation,
    number,
    product,
    substitute,
)
from theory.kernel.meaning import (
    finite_ones_have_values,
    for_all,
    for_some,
    has_value,
    own_domain,
    total,
)
from theory.kernel.rules.axiom import Axiom, demand, demand_real_function

_CONTINUOUS = {Op.ADD, Op.NEG, Op.MUL, Op.DIV, Op.EXP, Op.LOG, Op.ABS, Op.MAX, Op.MIN}
_CONTINUOUS |= {Op.SIN, Op.COS, Op.TAN, Op.ATAN, Op.SINH, Op.COSH, Op.TANH}
_CONTINUOUS |= {Op.ERF, Op.GAMMA, Op.BETA}  # each of these has an open domain
_AT_INFINITY = {  # the limits of a function of one argument at -oo and at +oo
    Op.NEG: (INFINITY, MINUS_INFINITY),
    Op.EXP: (ZERO, INFINITY),
    Op.LOG: (None, INFINITY),
    Op.SQRT: (None, INFINITY),
    Op.ABS: (INFINITY, INFINITY),
    Op.FLOOR: (MINUS_INFINITY, INFINITY),
    Op.CEIL: (MINUS_INFINITY, INFINITY),
    Op.ATAN: (-PI / 2, PI / 2),
    Op.SINH: (MINUS_INFINITY, INFINITY),
    Op.COSH: (INFINITY, INFINITY),
    Op.TANH: (-ONE, ONE),
    Op.ERF: (-ONE, ONE),
    Op.GAMMA: (None, INFINITY),
}


def tends(limit: Term, value: Term) -> Term:
    if infinite_sign(value):
        return call(Op.DIVERGES, limit, value)
    return all_of(has_value(limit), eq(limit, value))


class Approach:
    """A limit taken apart: `body` is in terms of the name `x`."""

    def __init__(self, limit: Term, x: Term | None = None) -> None:
        demand(limit.op is Op.LIMIT, "a limit")
        self.limit = limit
        fn, self.point = limit.args
        self.direction = infinite_sign(self.point)
        demand(fn.value is Sort.REAL or self.direction != 0, "a sequence to go to infinity")
        self.x = fresh_name(fn.value) if x is None else x
        self.body = fn(self.x)

    def of(self, body: Term) -> Term:
        """The limit of another term, taken in the same way."""
        return self.limit.with_args([function(self.x, body), self.point])

    def near(self, x: Term, margin: Term) -> Term:
        if self.direction:
            return gt(x, margin) if self.direction > 0 else lt(x, -margin)
        side = self.limit.value
        lower = self.point if side > 0 else self.point - margin
        upper = self.point if side < 0 else self.point + margin
        return all_of(lt(lower, x), lt(x, upper), *([] if side else [ne(x, self.point)]))

    def eventually(self, formula: Term) -> Term:
        def within(margin: Term) -> Term:
            throughout = for_all(
                lambda x: self.near(x, margin),
                lambda x: substitute(formula, {self.x: x}),
                self.x.sort,
            )
            return all_of(gt(margin, 0), throughout)

        return for_some(within)


def limit_of_leaf(limit: Term) -> Axiom:
    """A constant tends to itself, and the variable to its point."""
    way = Approach(limit)
    demand(way.body == way.x or way.x not in way.body.names, "a constant or the variable")
    value = way.point if way.body == way.x else way.body
    demand(way.body == way.x or not infinite_sign(value), "a finite constant")
    return Axiom((finite_ones_have_values(way.point, value),), tends(limit, value))


def limit_law(limit: Term, value: Term, *parts: Term) -> Axiom:
    """f(g, h) tends to `value` if g and h tend to `parts` and the form is determinate."""
    way = Approach(limit)
    args = way.body.args
    demand(len(args) == len(parts) > 0 and args[0].op is not Op.FUNCTION, "a limit for each part")
    law = _infinite_law if any(map(infinite_sign, (value, *parts))) else _finite_law
    premises = [tends(way.of(arg), part) for arg, part in zip(args, parts, strict=True)]
    return Axiom((*premises, law(way.body, value, parts, way.eventually)), tends(limit, value))


Eventually = Callable[[Term], Term]


def _finite_law(body: Term, value: Term, parts: tuple[Term, ...], eventually: Eventually) -> Term:
    at_limit, first, last = body.with_args(parts), parts[0], parts[-1]
    if body.op in _CONTINUOUS or (body.op is Op.INTEGER_POW and is_natural_literal(body.args[1])):
        inside = own_domain(at_limit) if body.op in _CONTINUOUS else TRUE
    elif body.op is Op.SQRT or body.op in POWERS:
        rising = TRUE if body.op is Op.SQRT else gt(last, 0)
        at_edge = all_of(eq(first, 0), rising, eventually(ge(body.args[0], 0)))
        inside = any_of(gt(first, 0), at_edge)
    elif body.op in (Op.ASIN, Op.ACOS):
        inside = any_of(all_of(lt(-1, first), lt(first, 1)), eventually(own_domain(body)))
    elif body.op in (Op.FLOOR, Op.CEIL):
        inside = ne(at_limit, first)
    else:
        inside = FALSE
    return all_of(inside, eq(value, at_limit))


def _infinite_law(body: Term, value: Term, parts: tuple[Term, ...], eventually: Eventually) -> Term:
    def sign_of(term: Term) -> Term:
        return number(infinite_sign(term)) if infinite_sign(term) else term

    def gives(result: Term | None) -> Term:
        if result is None or infinite_sign(result) != infinite_sign(value):
            return FALSE
        return TRUE if infinite_sign(value) else eq(value, result)

    op, first, last = body.op, parts[0], parts[-1]
    ends = [infinite_sign(part) for part in parts]
    from_above = [] if ends[0] else [eq(first, 0), eventually(gt(body.args[0], 0))]
    if op in _AT_INFINITY and ends[0]:
        return gives(_AT_INFINITY[op][ends[0] > 0])
    if op is Op.LOG:
        return all_of(gives(MINUS_INFINITY), *from_above)
    if op is Op.ADD and len(set(ends) - {0}) == 1:
        return gives(INFINITY if sum(ends) > 0 else MINUS_INFINITY)
    if op is Op.MUL and any(ends) and infinite_sign(value):
        return gt(product(map(sign_of, (value, *parts))), 0)
    if op is Op.DIV and ends[1]:
        return FALSE if ends[0] else gives(ZERO)
    if op is Op.DIV and infinite_sign(value):
        scale = sign_of(value) * sign_of(first)
        pole = all_of(eq(last, 0), eventually(gt(scale * body.args[1], 0)))
        return any_of(gt(scale * last, 0), pole) if ends[0] else pole
    if op in (Op.MAX, Op.MIN) and any(ends):
        ordered = sorted(parts, key=infinite_sign)
        return gives(ordered[-1] if op is Op.MAX else ordered[0])
    if op in POWERS and ends == [1, 0]:
        return any_of(all_of(gives(INFINITY), gt(last, 0)), all_of(gives(ZERO), lt(last, 0)))
    if op in POWERS and ends == [0, 0]:
        return all_of(gives(INFINITY), lt(last, 0), *from_above)
    if op is Op.INTEGER_POW and ends[0] and is_natural_literal(n := body.args[1]) and n != ZERO:
        return gives(first if n.value.p % 2 else INFINITY)
    return FALSE


def squeeze(limit: Term, value: Term, below: Term, above: Term) -> Axiom:
    """A function that is eventually between two others with one limit has that limit.

    For an infinite limit only the bound on the finite side counts.
    """
    way = Approach(limit)
    demand(below.op is above.op is Op.FUNCTION, "two functions")
    lower, upper = below(way.x), above(way.x)
    premises, order = [], [has_value(way.body)]
    if value != MINUS_INFINITY:
        premises.append(tends(way.of(lower), value))
        order.append(le(lower, way.body))
    if value != INFINITY:
        premises.append(tends(way.of(upper), value))
        order.append(le(way.body, upper))
    return Axiom((*premises, way.eventually(all_of(*order))), tends(limit, value))


def hospital(limit: Term, value: Term) -> Axiom:
    """L'Hôpital: f/g tends to the limit of f'/g', if both tend to 0 or g to an infinity."""
    way = Approach(limit)
    demand_real_function(limit.args[0])
    demand(way.body.op is Op.DIV, "a quotient")
    f, g = way.body.args
    (df, f_smooth), (dg, g_smooth) = derivative(f, way.x), derivative(g, way.x)
    vanish = all_of(tends(way.of(f), ZERO), tends(way.of(g), ZERO))
    form = any_of(vanish, tends(way.of(g), INFINITY), tends(way.of(g), MINUS_INFINITY))
    smooth = way.eventually(all_of(has_value(f), has_value(g), total(f_smooth), total(g_smooth)))
    return Axiom((form, smooth, tends(way.of(df / dg), value)), tends(limit, value))


def limit_along_integers(limit: Term, value: Term) -> Axiom:
    """A sequence has the limit that the same formula has for a real variable."""
    way, x = Approach(limit), fresh_name()
    real = limit.with_args([function(x, limit.args[0](x)), way.point])
    return Axiom((tends(real, value),), tends(limit, value))


def limit_by_sides(limit: Term, value: Term) -> Axiom:
    """A two-sided limit is a value exactly if both one-sided limits are."""
    demand(not Approach(limit).direction and limit.value == 0, "a two-sided limit")
    sides = all_of(*(tends(Term(Op.LIMIT, limit.args, side), value) for side in (-1, 1)))
    whole = tends(limit, value)
    return Axiom((), all_of(any_of(negation(sides), whole), any_of(negation(whole), sides)))


def limit_is_unique(limit: Term) -> Axiom:
    """A limit is at most one of finite, +oo and -oo."""
    finite = has_value(Approach(limit).limit)
    up, down = tends(limit, INFINITY), tends(limit, MINUS_INFINITY)
    pairs = [(finite, up), (finite, down), (up, down)]
    return Axiom((), all_of(*(negation(all_of(*pair)) for pair in pairs)))


def limit_needs_values(limit: Term) -> Axiom:
    """A function that has a limit eventually has values."""
    way = Approach(limit)
    return Axiom((has_value(limit),), way.eventually(has_value(way.body)))


RULES = (
    limit_of_leaf,
    limit_law,
    squeeze,
    hospital,
    limit_along_integers,
    limit_by_sides,
    limit_is_unique,
    limit_needs_values,
)
