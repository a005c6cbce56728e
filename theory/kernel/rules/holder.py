"""Hölder's inequality, as a bound on a sum of k-th roots by a condition that holds no root."""

from numerics.terms.operators import ORDERS
from numerics.terms.tree import Op, Term, call, eq, ge, gt, is_natural_literal, total
from theory.kernel.rules.axiom import Axiom, demand


def holder(order: Term, k: Term, *pairs: Term) -> Axiom:
    """The order compares a sum of terms x with a bound b. Each x has a pair: f = x**k, and w.

    With weights w > 0 that add up to W, (sum x)**k lies between W**(k + 1) / sum(w**(k + 1)/f)
    and W**(k - 1) * sum(f/w**(k - 1)). So it is enough that one of these compares so with b**k.
    """
    demand(order.op in ORDERS, "an inequality")
    demand(is_natural_literal(k) and k.value > 0, "a positive whole exponent")
    (whole, bound), n = order.args, int(k.value)
    demand(whole.op is Op.ADD and len(pairs) == 2 * len(whole.args) > 0, "a pair for each summand")
    powers, weights = pairs[::2], pairs[1::2]
    conditions = [eq(x**n, f) for x, f in zip(whole.args, powers, strict=True)]
    conditions += [gt(w, 0) for w in weights]
    if order.op in (Op.GT, Op.GE):
        conditions += [gt(x, 0) for x in whole.args]
        spread = total(w ** (n + 1) / f for f, w in zip(powers, weights, strict=True))
        enough = call(order.op, total(weights) ** (n + 1), bound**n * spread)
    else:
        conditions += [ge(x, 0) for x in (*whole.args, bound)]
        spread = total(f / w ** (n - 1) for f, w in zip(powers, weights, strict=True))
        enough = call(order.op, total(weights) ** (n - 1) * spread, bound**n)
    return Axiom((*conditions, enough), order)


RULES = (holder,)
