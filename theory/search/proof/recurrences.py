"""Factorials, binomials and values of Γ, each in terms of its neighbours."""

from flint import fmpq

from numerics.terms.tree import Op, Sort, Term, call, eq, gt, is_natural_literal, le, number
from theory.kernel.meaning import is_natural, is_regular
from theory.kernel.rules.counting import binomial_factorials
from theory.kernel.rules.functions import binomial_step, factorial_step, gamma_step
from theory.search.proof.arithmetic import glance
from theory.search.proof.branch import Branch, at
from theory.search.proof.forms import constant_of

_MOST_STEPS = 6


def relate(branch: Branch, term: Term) -> None:
    if term.op in (Op.FACTORIAL, Op.GAMMA):
        _climb(branch, term)
    elif term.op is Op.BINOMIAL and not is_natural_literal(term.args[1]):
        if term.args[0].sort is Sort.INTEGER:
            _as_factorials(branch, *term.args)
        for other in branch.having(Op.BINOMIAL):
            for low, high in ((term, other), (other, term)):
                if branch.truth(eq(low.args[1] + 1, high.args[1])):
                    branch.apply(at(binomial_step, *low.args))


def _climb(branch: Branch, term: Term) -> None:
    """Relate it to the same function a few whole steps away. Γ of a fraction goes to (0, 1)."""
    (argument,), is_gamma = term.args, term.op is Op.GAMMA
    step, allows = (gamma_step, is_regular) if is_gamma else (factorial_step, is_natural)
    if is_gamma and (value := constant_of(branch.algebra, argument)) is not None:
        if 0 < abs(value.floor()) <= _MOST_STEPS and value.q > 1:
            branch.prepare(call(Op.GAMMA, value - value.floor()))
    for other in branch.having(term.op):
        gap = constant_of(branch.algebra, argument - other.args[0]) or fmpq(0)
        if gap.q == 1 and 0 < abs(gap) <= _MOST_STEPS:
            low = other.args[0] if gap > 0 else argument
            for place in [low, *(low + number(i) for i in range(1, int(abs(gap))))][::-1]:
                if at(step, place) not in branch.tried:
                    if glance(branch, allows(place)) and not is_gamma:
                        glance(branch, gt(place + 1, 0))
                    branch.apply(at(step, place))


def _as_factorials(branch: Branch, n: Term, k: Term) -> None:
    if not (glance(branch, is_natural(k)) and glance(branch, is_natural(n))):
        return
    if glance(branch, le(k, n)):
        branch.apply(at(binomial_factorials, n, k))
        branch.prepare(*(call(Op.FACTORIAL, u) for u in (n, k, n - k)))
    elif glance(branch, le(n + 1, k)):
        branch.apply(at(binomial_factorials, n, k))
