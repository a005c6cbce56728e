"""Giving derivatives, integrals and sums their values."""

from collections.abc import Iterator
from functools import partial

from numerics.terms import (
    ONE,
    RELATIONS,
    Op,
    Sort,
    Term,
    call,
    function,
    infinite_sign,
    number,
    substitute,
)
from theory.kernel.evidence import Proof
from theory.kernel.meaning import has_value
from theory.kernel.rules import axiom
from theory.kernel.rules.calculus import (
    antiderivative,
    chain_rule,
    derivative_is_limit,
    difference_quotient,
    from_inside,
    peel,
    sum_has_value,
    telescope,
)
from theory.search.isolate import isolate
from theory.search.proof import powers
from theory.search.proof.arithmetic import by_arithmetic
from theory.search.proof.branch import ROUTINE, Branch, Effort, at
from theory.search.proof.forms import simplified
from theory.search.proof.limits import find_limit

_LONGEST_UNROLLED = 24


def prepare_derivative(branch: Branch, diff: Term) -> None:
    instance = at(chain_rule, diff)
    if branch.establish(instance, ROUTINE):
        branch.prepare(axiom(instance).conclusion)
    else:
        branch.apply(at(derivative_is_limit, diff))
        branch.prepare(has_value(diff.args[0](diff.args[1])), difference_quotient(diff))


def prepare_sum(branch: Branch, term: Term) -> None:
    if not branch.establish(at(sum_has_value, term), ROUTINE):
        return
    count = branch.algebra.ratio(term.args[2] - term.args[1] + 1)
    if count.is_constant and 0 < count.top.leading_coefficient() <= _LONGEST_UNROLLED:
        _peel(branch, term, ONE)


def _peel(branch: Branch, term: Term, side: Term) -> Term | None:
    """The sum that is left."""
    instance = at(peel, term, side)
    if not branch.establish(instance, ROUTINE):
        return None
    conclusion = axiom(instance).conclusion
    branch.prepare(conclusion)
    return conclusion.args[0].args[0]


def prepare_integral(branch: Branch, integral: Term) -> None:
    from theory.search.proof.primitives import sympy_primitive  # SymPy is slow to import

    x = branch.session.new_name()
    fn, a, b = integral.args
    inside = branch.child(
        *(call(Op.LT, *pair) for pair in ((a, x), (x, b)) if not any(map(infinite_sign, pair)))
    )
    inside.prepare(fn(x))
    powers.relate(inside)
    for integrand in dict.fromkeys((fn(x), simplified(inside.algebra, fn(x)))):
        if (primitive := sympy_primitive(integrand, x)) is not None:
            if branch.attempt(partial(_integrate, integral, function(x, primitive))):
                return


def _integrate(integral: Term, primitive: Term, branch: Branch) -> bool:
    _, a, b = integral.args
    start = find_limit(branch, from_inside(primitive, a, 1))
    end = find_limit(branch, from_inside(primitive, b, -1))
    if start is None or end is None:
        return False
    return branch.establish(at(antiderivative, integral, primitive, start, end), ROUTINE)


def by_telescoping(branch: Branch, target: Term, effort: Effort) -> Proof | None:
    """Induction on the upper limit, with the other side of the target as the closed form."""
    if target.op not in RELATIONS or target.op is Op.NE:
        return None
    for term, closed_form, order in _closed_forms(branch, target):
        last = term.args[2]
        k = branch.session.new_name(Sort.INTEGER)
        for n in (name for name in branch.having(Op.NAME) if name in last.names):
            for n_at_k in isolate(last, k, n):
                partial_sum = function(k, substitute(closed_form, {n: n_at_k}))
                # The closed form may have no value before the first summand.
                for peeled in (False, True):
                    trial = branch.fork()
                    rest = _peel(trial, term, number(-1)) if peeled else term
                    if rest is not None and _telescopes(trial, rest, partial_sum, order, effort):
                        if (proof := by_arithmetic(trial, target, effort)) is not None:
                            return proof
    return None


def _telescopes(branch: Branch, term: Term, partial_sum: Term, order: Op, effort: Effort) -> bool:
    instance = at(telescope, term, partial_sum, call(order, 0, 0))
    if not branch.establish(instance, effort):
        return False
    branch.prepare(axiom(instance).conclusion)
    return True


def _closed_forms(branch: Branch, target: Term) -> Iterator[tuple[Term, Term, Op]]:
    for side, (here, there) in enumerate((target.args, target.args[::-1])):
        if here.op is Op.SUM and branch.truth(has_value(here)):
            below = (target.op in (Op.LT, Op.LE)) == (side == 0)
            yield here, there, Op.EQ if target.op is Op.EQ else Op.LE if below else Op.GE
