"""The kernel's normal forms and domains, against mpmath on random typed terms.

Run with FIRST LAST, and PYTHONPATH=tests, it runs any range of seeds.
"""

import sys
from collections import Counter
from random import Random

import pytest
from judges import KernelValues, typed_scope
from typed_terms import ARRAYS, COLUMN, NAMES, REAL, SQUARE, TRUTH, TypedTerms

from numerics.precise.matrices import entries
from numerics.terms.definitions import bound, identity, zero
from numerics.terms.failures import NoValue, Unknown
from numerics.terms.sorts import Array, IllSorted
from numerics.terms.tree import Op, call, dimension, ge, name, relation, subterms
from theory.kernel import verdicts
from theory.kernel.evidence import Apply, Instance, Proof, Reduction, Rejected
from theory.kernel.meaning import has_value, is_total, total
from theory.kernel.normal.forms import Normaliser
from theory.kernel.normal.functionals import is_determined
from theory.kernel.normal.reduction import Reducer
from theory.kernel.rules import axiom
from theory.kernel.statement import Statement

POINTS = 2


def are_close(a, b):
    pairs = zip(entries(a), entries(b), strict=True)
    return all(abs(u - v) <= 1e-15 * (1 + abs(u)) for u, v in pairs)


def is_moderate(scope, term):
    return all(abs(entry) < 1e20 for entry in entries(scope.value(term)))


def written_value(point, term):
    try:
        return typed_scope(point).finite(term)
    except NoValue:
        return None


def normal_form(draw):
    own = draw.one(REAL, REAL, REAL, COLUMN, SQUARE, *ARRAYS[:4])
    _keeps_its_value(draw, draw.term(own, draw.one(2, 3, 3, 4)))


def nested_functionals(draw):
    _keeps_its_value(draw, draw.nest(draw.one(REAL, REAL, COLUMN, SQUARE), draw.one(1, 2, 2, 2, 3)))


def _keeps_its_value(draw, term):
    """The kernel's value, which is the written one wherever there is one."""
    canonical = Normaliser().canonical(term)
    for point in (draw.point() for _ in range(POINTS)):
        kernel, written = typed_scope(point, KernelValues), written_value(point, term)
        if is_moderate(kernel, term):
            assert are_close(kernel.value(term), kernel.value(canonical)), (term, canonical, point)
            assert written is None or are_close(written, kernel.value(term)), (term, point)


def domain(draw):
    term, point = draw.term(draw.one(REAL, COLUMN, SQUARE, TRUTH), draw.one(1, 2, 3)), draw.point()
    kernel, written = typed_scope(point, KernelValues), written_value(point, term)
    assert kernel.value(has_value(term)) == (written is not None), (term, point)
    assert written is not None or not is_total(term), (term, point)
    if term.sort is TRUTH and written is not None:
        assert kernel.value(total(term)) == written, (term, point)


def rewriting(draw):
    """Under an equation that holds, because a name in it is given the other side's value."""
    term, point = draw.term(draw.one(REAL, REAL, COLUMN, SQUARE), 3), draw.point()
    names = [x for x in subterms(term, inside_functions=True) if x.op is Op.NAME]
    x = draw.one(*([x for x in names if x.sort in (REAL, *ARRAYS)] or [NAMES["s"]]))
    others = (draw.term(x.sort, draw.one(1, 2)) for _ in range(20))
    other = next((other for other in others if x not in other.names), zero(x.sort))
    kernel = typed_scope(point, KernelValues)
    kernel = kernel.moved(x, kernel.value(other))
    left = draw.term(SQUARE, 0) if x.sort in (COLUMN, SQUARE) and draw.one(True, False) else None
    sides = [side if left is None else left @ side for side in (x, other)]
    equation = relation(Op.EQ, *draw.one(sides, sides[::-1]))
    canonical = Normaliser([equation]).canonical(term)
    if is_moderate(kernel, term):
        assert are_close(kernel.value(term), kernel.value(canonical)), (equation, term, point)


def reduction(draw):
    """With each atom's value for its name, the reduced formula says what the typed one does."""
    formula, point = total(draw.term(TRUTH, draw.one(2, 3))), draw.point()
    reducer, kernel = Reducer(Normaliser()), typed_scope(point, KernelValues)
    reduced, expected = reducer.implication([], formula), kernel.value(formula)
    for atom, x in reducer.names.items():
        kernel = kernel.moved(x, kernel.value(atom))
    assert kernel.value(reduced) == expected, (formula, point)


def attack(check, seeds):
    ends = Counter()
    for seed in seeds:
        try:
            check(TypedTerms(Random(seed)))
            ends["held"] += 1
        except (Rejected, IllSorted, Unknown) as error:
            ends[type(error).__name__] += 1
        except AssertionError as error:
            error.add_note(f"{check.__name__}, seed {seed}")
            raise
    return ends


CHECKS = {normal_form: 300, nested_functionals: 120, domain: 300, rewriting: 200, reduction: 200}


@pytest.mark.parametrize("check", CHECKS)
def test_the_kernel_agrees_with_mpmath(check):
    assert attack(check, range(CHECKS[check]))["held"] > CHECKS[check] / 2


def test_only_a_dimension_of_the_claim_is_taken_to_be_positive():
    """The trace of an identity matrix is its size, and a sum of squares."""
    n, instance = dimension("n"), Instance("square", (identity(Array("n", "n")),))
    reduction = Reduction((axiom(instance).formula,), (), Proof())
    proof = Proof((Apply((instance,)),), reduction=reduction)
    with pytest.raises(Rejected, match="may not be positive"):
        verdicts.proved(Statement((), ge(n, 0)), proof, {})
    sized = Statement((ge(call(Op.NORM, name("x", Array("n"))), 0),), ge(n, 0))
    assert verdicts.proved(sized, proof, {}).verdict == "proved"


def test_a_given_value_does_not_determine_whether_it_is_one():
    """The kernel's log X is 0 both at X = 1 and at X = -1."""
    w = NAMES["omega"]
    given = call(Op.LOG, NAMES["X"](w))
    slope = call(Op.DIFF, bound(REAL, lambda u: u + given), 0)
    assert is_determined(given + 1, w, [given]) and is_determined(slope, w, [NAMES["X"](w)])
    assert not is_determined(slope, w, [given])


if __name__ == "__main__":
    for own in CHECKS:
        print(own.__name__, dict(attack(own, range(*map(int, sys.argv[1:])))), flush=True)
