"""Proof by cases, where a base, a divisor or the inside of an `abs` has an unknown sign."""

from collections.abc import Sequence

from numerics.terms.tree import POWERS, Op, Term, call, implies, is_natural_literal
from theory.kernel.evidence import Proof
from theory.kernel.polynomials import NEGATIVE, NULL, POSITIVE
from theory.search.proof.arithmetic import by_arithmetic
from theory.search.proof.branch import GLANCE, Branch, Effort, Method
from theory.search.proof.forms import polynomial_term

_RELATION_OF = {NULL: Op.EQ, POSITIVE: Op.GT, NEGATIVE: Op.LT}


def split(
    branch: Branch, target: Term, effort: Effort, cases: Sequence[tuple[Term, Method | None]]
) -> Proof | None:
    """Prove the target under each of some exhaustive conditions."""
    for condition, method in cases:
        if not branch.prove(implies(condition, target), effort, method):
            return None
    return by_arithmetic(branch, target, GLANCE)


def by_zero_bases(branch: Branch, target: Term, effort: Effort) -> Proof | None:
    """The rules for powers need positive bases, and cancelling needs divisors that are not zero."""
    powers = [t.args[0] for t in branch.having(*POWERS) if not is_natural_literal(t.args[1])]
    return _by_sign(
        branch, target, effort, powers + [t.args[1] for t in branch.having(Op.DIV)], NULL
    )


def by_corners(branch: Branch, target: Term, effort: Effort) -> Proof | None:
    insides = [t.args[0] for t in branch.having(Op.ABS)]
    insides += [t.args[0] - t.args[1] for t in branch.having(Op.MAX, Op.MIN)]
    return _by_sign(branch, target, effort, insides, NEGATIVE | POSITIVE)


def _by_sign(
    branch: Branch, target: Term, effort: Effort, terms: list[Term], doubt: int
) -> Proof | None:
    algebra = branch.algebra
    for term in terms:
        if algebra.sign(term) & doubt != doubt or algebra.sign(term) == NULL:
            continue
        for factor, _ in algebra.product(term).factors:
            signs, part = algebra.factor_sign(factor), polynomial_term(algebra, factor.terms)
            if signs & doubt == doubt and branch.first_time(("split", part)):
                conditions = [
                    call(op, part, 0) for sign, op in _RELATION_OF.items() if signs & sign
                ]
                return split(branch, target, effort, [(c, None) for c in conditions])
    return None
