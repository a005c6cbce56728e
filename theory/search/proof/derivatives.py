"""Giving derivatives their values: by the chain rule, or at a kink by the definition."""

from numerics.terms.tree import (
    Op,
    Term,
    call,
    eq,
    subterms,
)
from theory.kernel.evidence import Proof
from theory.kernel.meaning import has_value
from theory.kernel.rules import axiom
from theory.kernel.rules.calculus import (
    chain_rule,
    derivative_is_limit,
    difference_quotient,
)
from theory.search.proof.branch import ROUTINE, Branch, Effort, at
from theory.search.proof.cases import split


def prepare_derivative(branch: Branch, diff: Term) -> None:
    instance = at(chain_rule, diff)
    if branch.establish(instance, ROUTINE):
        branch.prepare(axiom(instance).conclusion)
    else:
        branch.apply(at(derivative_is_limit, diff))
        branch.prepare(has_value(diff.args[0](diff.args[1])), difference_quotient(diff))


def by_kinks(branch: Branch, target: Term, effort: Effort) -> Proof | None:
    """Take the points where the chain rule may fail apart from the rest."""
    for diff in (t for t in subterms(target) if t.op is Op.DIFF and t not in branch.terms):
        insides = [t.args[0] for t in subterms(diff.args[0](diff.args[1])) if t.op is Op.ABS]
        if (
            insides
            and branch.first_time(("kink", diff))
            and branch.truth(eq(insides[0], 0)) is None
        ):
            cases = [(call(op, insides[0], 0), None) for op in (Op.GT, Op.LT, Op.EQ)]
            return split(branch.fork(), target, effort, cases)
    return None
