"""Linear and Positivstellensatz certificates, which the kernel's own arithmetic then checks."""

from numerics.terms.tree import (
    RELATIONS,
    Op,
    Term,
    all_of,
    any_of,
    flatten,
    ge,
    gt,
    implies,
    product,
    total,
)
from theory.kernel.rules.axiom import Axiom, demand


def surplus(relation: Term) -> Term:
    """What the relation says is not negative."""
    demand(relation.op in RELATIONS - {Op.NE}, "inequalities and equations")
    left, right = relation.args
    return right - left if relation.op in (Op.LT, Op.LE) else left - right


def combination(*parts: Term) -> Axiom:
    """A sum of products of facts, each with a multiplier that is not negative, is not negative.

    The parts alternate: a multiplier, then a conjunction of facts. Beside an equation a multiplier
    may have any sign. The sum is positive if one of its products is.
    """
    demand(len(parts) % 2 == 0, "a multiplier for each conjunction")
    conditions, summands, strict = [], [], []
    for multiplier, conjunction in zip(parts[::2], parts[1::2], strict=True):
        facts = list(flatten(Op.AND, conjunction))
        summands.append(product([multiplier, *map(surplus, facts)]))
        conditions += facts if any(f.op is Op.EQ for f in facts) else [*facts, ge(multiplier, 0)]
        if all(fact.op in (Op.LT, Op.GT) for fact in facts):
            strict.append(gt(multiplier, 0))
    whole = total(summands)
    return Axiom(tuple(conditions), all_of(ge(whole, 0), implies(any_of(*strict), gt(whole, 0))))


RULES = (combination,)
