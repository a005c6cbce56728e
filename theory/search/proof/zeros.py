"""Zeros of a function: that there is one, that there is no other, and on which side a point is."""

from collections.abc import Iterator
from functools import partial
from itertools import pairwise

from flint import fmpq

from numerics.exact.balls import Point
from numerics.terms.tree import (
    ONE,
    RELATIONS,
    Op,
    Sort,
    Term,
    eq,
    flatten,
    function,
    implies,
    infinite_sign,
    lt,
    number,
    product,
    subterms,
)
from theory.kernel.evidence import Proof
from theory.kernel.meaning import compare, has_value
from theory.kernel.rules import axiom
from theory.kernel.rules.calculus import crossing, from_inside, increasing
from theory.kernel.rules.existence import (
    between,
    is_zero_of,
    root_has_value,
    root_is_only_zero,
    root_is_zero,
)
from theory.search.isolate import isolate
from theory.search.proof.arithmetic import by_arithmetic
from theory.search.proof.branch import BRIEF, GLANCE, ROUTINE, Branch, Effort, at
from theory.search.proof.limits import find_limit
from theory.search.witness.sampler import estimate, observe

_UNIQUENESS = Effort(rounds=2, patience=1, depth=1)
_GRID = [number(fmpq(k, 2)) for k in (-2000, -200, -20, *range(-8, 9), 20, 200, 2000)]


def find_zero(branch: Branch, fn: Term, lower: Term, upper: Term) -> Term | None:
    """A name for a zero between the ends, by the intermediate value theorem."""
    for a, b in [(lower, upper), *_sign_changes(fn, lower, upper)]:
        if branch.attempt(partial(_cross, fn, a, b)):
            return branch.obtained[-1]
    return None


def _cross(fn: Term, a: Term, b: Term, branch: Branch) -> bool:
    start = find_limit(branch, from_inside(fn, a, 1))
    end = None if start is None else find_limit(branch, from_inside(fn, b, -1))
    if start is None or end is None:
        return False
    instance = at(crossing, fn, a, b, start, end)
    if not branch.establish(instance, ROUTINE):
        return False
    branch.prepare(axiom(instance).conclusion)
    return True


def _grid(lower: Term, upper: Term) -> list[Term]:
    return [x for x in _GRID if observe(Point(), between(lower, x, upper))]


def _sign_changes(fn: Term, lower: Term, upper: Term) -> Iterator[tuple[Term, Term]]:
    ends = [[] if infinite_sign(end) else [end] for end in (lower, upper)]
    for a, b in pairwise([*ends[0], *_grid(lower, upper), *ends[1]]):
        if observe(Point(), lt(fn(a) * fn(b), 0)):
            yield a, b


def prepare_root(branch: Branch, root: Term) -> None:
    if branch.truth(has_value(root)) is None:
        branch.attempt(partial(_define, root))
    if branch.truth(has_value(root)):
        branch.apply(at(root_is_zero, root))
        facts = axiom(at(root_is_zero, root)).conclusion
        branch.stated += flatten(Op.AND, facts)
        branch.prepare(facts)
        fn, lower, upper = root.args
        for other in branch.having(Op.ROOT):
            if other != root and branch.truth(is_zero_of(fn, lower, upper, other)):
                branch.apply(at(root_is_only_zero, root, other))


def _define(root: Term, branch: Branch) -> bool:
    fn, lower, upper = root.args
    x = branch.session.new_name()
    branch.prepare(*(t for t in subterms(fn(x)) if t.op is Op.ROOT and x not in t.names))
    guesses = [*reversed(branch.obtained), *isolate(fn(x), number(0), x)]
    known = (g for g in guesses if branch.plausible(is_zero_of(fn, lower, upper, g)))
    if any(branch.establish(at(root_has_value, root, guess), _UNIQUENESS) for guess in known):
        return True
    zero = find_zero(branch, fn, lower, upper)
    return zero is not None and branch.establish(at(root_has_value, root, zero), _UNIQUENESS)


def by_other_zeros(branch: Branch, target: Term, effort: Effort) -> Proof | None:
    """A root equals any other zero in its range, which is absurd if there are two."""
    before = len(branch.steps)
    for root in branch.having(Op.ROOT):
        if not branch.truth(has_value(root)):
            continue
        fn, lower, upper = root.args
        others = [t for t in _compared_with(root, target) + branch.having(Op.ROOT) if t != root]
        others += [x for x in branch.having(Op.NAME) if branch.truth(eq(fn(x), 0))]
        if not root.names and estimate(Point(), root) is None:
            others += [x for x in _grid(lower, upper) if observe(Point(), eq(fn(x), 0))]
            for a, b in list(_sign_changes(fn, lower, upper))[:2]:
                if branch.attempt(partial(_cross, fn, a, b)):
                    others.append(branch.obtained[-1])
        for other in dict.fromkeys(others):
            if branch.plausible(eq(fn(other), 0)):
                branch.establish(at(root_is_only_zero, root, other), ROUTINE)
    return by_arithmetic(branch, target, effort) if len(branch.steps) > before else None


def _compared_with(point: Term, formula: Term) -> list[Term]:
    pairs = (t.args for t in subterms(formula) if t.op in RELATIONS and point in t.args)
    sides = [side for pair in pairs for side in pair if side != point]
    return [
        part for side in sides for part in flatten(Op.MAX if side.op is Op.MAX else Op.MIN, side)
    ]


def by_monotone_quotient(branch: Branch, target: Term, effort: Effort) -> Proof | None:
    """Compare a zero of f with another point, where f or f/g is monotone for a summand g."""
    before = len(branch.steps)
    for fn, zero, others in _known_zeros(branch, target):
        for other in others:
            if branch.first_time(("quotient", fn, frozenset({zero, other}))):
                branch.prepare(fn(other))
                for quotient in _quotients(branch, fn):
                    if branch.attempt(partial(_separate, quotient, zero, other)):
                        break
    return by_arithmetic(branch, target, effort) if len(branch.steps) > before else None


def _known_zeros(branch: Branch, target: Term) -> Iterator[tuple[Term, Term, list[Term]]]:
    for root in branch.having(Op.ROOT):
        if branch.truth(has_value(root)):
            yield root.args[0], root, _compared_with(root, target)
    names = [x for x in branch.having(Op.NAME) if x.sort is Sort.REAL]
    for equation in (a for a in branch.assumptions if a.op is Op.EQ):
        for x in names:
            if x in equation.names and x not in equation.args:
                fn = function(x, equation.args[0] - equation.args[1])
                twins = [y for y in names if y not in equation.names and branch.truth(eq(fn(y), 0))]
                yield fn, x, list(dict.fromkeys(twins + _compared_with(x, target)))


def _quotients(branch: Branch, fn: Term) -> Iterator[Term]:
    x = branch.session.new_name()
    divisors = [ONE]
    for summand in flatten(Op.ADD, fn(x)):
        factors = flatten(Op.MUL, summand.args[0] if summand.op is Op.NEG else summand)
        divisors.append(product(factor for factor in factors if x in factor.names))
    for divisor in dict.fromkeys(divisors):
        yield function(x, fn(x) / divisor)
        yield function(x, -fn(x) / divisor)


def _separate(fn: Term, p: Term, q: Term, branch: Branch) -> bool:
    def rising(a: Term, b: Term, child: Branch, target: Term, effort: Effort) -> Proof | None:
        if (proof := by_arithmetic(child.fork(), target, GLANCE)) is not None:
            return proof
        return child.by_signs(target) if child.establish(at(increasing, fn, a, b), effort) else None

    return all(
        branch.prove(implies(compare(Op.LT, a, b), lt(fn(a), fn(b))), BRIEF, partial(rising, a, b))
        for a, b in ((p, q), (q, p))
    )
