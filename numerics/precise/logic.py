"""Relations, connectives and quantifiers."""

from numerics.precise import trials
from numerics.precise.rounding import Sides
from numerics.precise.scope import Evaluators, Valuation, opened
from numerics.terms.failures import NoValue
from numerics.terms.tree import HOLDS_AT, Op, Term, infinite_sign


def _compared(scope: Valuation, formula: Term) -> bool:
    """An infinite limit may be compared with oo, and with nothing else."""
    is_against_infinity = any(map(infinite_sign, formula.args))
    lhs, rhs = map(scope.value if is_against_infinity else scope.finite, formula.args)
    holds = scope.run.order(lhs, rhs) in HOLDS_AT[formula.op]
    scope.run.comparisons.append(Sides(formula, lhs, rhs, holds))
    return holds


def _defined(scope: Valuation, formula: Term) -> bool:
    try:
        scope.finite(formula.args[0])
    except NoValue:
        return False
    return True


def _quantified(scope: Valuation, formula: Term) -> bool:
    """Only the comparisons at a value that settles it are recorded."""
    (x, body), settling = opened(formula.args[0]), formula.op is not Op.FORALL
    points, start = trials.values(scope, x, body), len(scope.run.comparisons)
    for point in points:
        if scope.moved(x, point).holds(body) == settling:
            return settling
        del scope.run.comparisons[start:]
    return not settling


EVALUATORS: Evaluators = {
    **dict.fromkeys(HOLDS_AT, _compared),
    Op.AND: lambda scope, formula: all(map(scope.truth, formula.args)),
    Op.OR: lambda scope, formula: any(map(scope.truth, formula.args)),
    Op.NOT: lambda scope, formula: not scope.truth(formula.args[0]),
    Op.DEFINED: _defined,
    **dict.fromkeys((Op.EXISTS, Op.FORALL, Op.SOME), _quantified),
}
