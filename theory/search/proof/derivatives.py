"""Giving derivatives their values: by the chain rule, from a closed form, or by the definition."""

from numerics.terms.tree import (
    BINDERS,
    INFINITY,
    MINUS_INFINITY,
    Op,
    Term,
    call,
    eq,
    function,
    lt,
    subterms,
)
from theory.kernel.evidence import Proof
from theory.kernel.meaning import has_value
from theory.kernel.rules import axiom
from theory.kernel.rules.calculus import (
    chain_rule,
    derivative_is_limit,
    difference_quotient,
    local_formula,
)
from theory.kernel.rules.existence import between
from theory.search.isolate import boundaries
from theory.search.proof.branch import ROUTINE, Branch, Effort, at, is_laborious
from theory.search.proof.cases import split
from theory.search.proof.forms import simplified, swapped


def prepare_derivative(branch: Branch, diff: Term) -> None:
    instance = at(chain_rule, diff)
    if branch.establish(instance, ROUTINE):
        branch.prepare(axiom(instance).conclusion)
    elif not branch.attempt(lambda trial: _by_closed_form(trial, diff)):
        branch.apply(at(derivative_is_limit, diff))
        branch.prepare(has_value(diff.args[0](diff.args[1])), difference_quotient(diff))


def _by_closed_form(branch: Branch, diff: Term) -> bool:
    """Of integrals and series with a parameter, on the range that the hypotheses give the point."""
    (fn, point), x = diff.args, branch.session.new_name()
    parts = [t for t in subterms(fn(x)) if is_laborious(t) and t.op in BINDERS and x in t.names]
    if not parts:
        return False
    ends = boundaries(branch.assumptions, point) if point.op is Op.NAME else [point - 1, point + 1]
    lower = next((end for end in ends if branch.plausible(lt(end, point))), MINUS_INFINITY)
    upper = next((end for end in ends if branch.plausible(lt(point, end))), INFINITY)
    inside, formula = branch.child(between(lower, x, upper)), fn(x)
    inside.prepare(formula)
    for part in parts:
        formula = swapped(formula, part, simplified(inside.algebra, part))
    if is_laborious(formula):
        return False
    instance = at(local_formula, diff, function(x, formula), lower, upper)
    if not branch.establish(instance, ROUTINE):
        return False
    branch.prepare(axiom(instance).conclusion)
    return True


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
