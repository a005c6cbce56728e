"""A bound on F(k) - F(k - 1), from the same bound on F' between the two places."""

from dataclasses import replace

from numerics.exact.derivatives import derivative, is_continuous
from numerics.terms.operators import ORDERS
from numerics.terms.tree import ZERO, Op, Sort, Term, free_names, function, ge, substitute, subterms
from theory.kernel.evidence import Proof
from theory.kernel.rules.calculus import increasing, nondecreasing
from theory.kernel.rules.existence import between
from theory.search.proof.arithmetic import by_arithmetic
from theory.search.proof.branch import BRIEF, Branch, Effort, at
from theory.search.proof.forms import small_and_big, swapped


def by_mean_value(branch: Branch, target: Term, effort: Effort) -> Proof | None:
    if target.op not in ORDERS or (found := _difference(target)) is None:
        return None
    (difference, k), (small, big) = found, small_and_big(target)
    t, letter = branch.session.new_name(), branch.session.new_name()
    gap, at_t = swapped(big - small, difference, letter), substitute(difference.args[0], {k: t})
    weight, rest = derivative(gap, letter)[0], substitute(gap, {letter: ZERO})
    body = weight * at_t + rest * t
    if letter in weight.names or not is_continuous(body, t):
        return None
    if not branch.child(between(k - 1, t, k)).plausible(ge(derivative(body, t)[0], 0)):
        return None
    rule = increasing if target.op in (Op.LT, Op.GT) else nondecreasing
    inner = replace(effort, depth=effort.depth - 1)
    if not branch.establish(at(rule, function(t, body), k - 1, k), inner):
        return None
    return by_arithmetic(branch, target, BRIEF)


def _difference(target: Term) -> tuple[Term, Term] | None:
    for part in subterms(target)[::-1]:
        if part.op is Op.ADD and len(part.args) == 2 and part.args[1].op is Op.NEG:
            here, before = part.args[0], part.args[1].args[0]
            if here.size < before.size:
                for k in free_names(here):
                    if k.sort is Sort.INTEGER and substitute(here, {k: k - 1}) == before:
                        return part, k
    return None
