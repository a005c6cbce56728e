"""Finding a limit together with its proof, and the order in which the strategies are tried."""

from numerics.exact.balls import Point
from numerics.terms.tree import (
    Op,
    Sort,
    Term,
    call,
    eq,
    function,
    infinite_sign,
    number,
    substitute,
    subterms,
)
from theory.kernel.meaning import has_value
from theory.kernel.rules import axiom
from theory.kernel.rules.existence import example
from theory.kernel.rules.limits import (
    Approach,
    limit_along_integers,
    limit_by_sides,
    limit_is_unique,
    limit_needs_values,
)
from theory.search.proof.branch import ROUTINE, Branch, at
from theory.search.proof.limit_bounds import by_envelope, by_lemmas, by_steps
from theory.search.proof.limit_finder import EITHER_INFINITY, Finder, Strategy
from theory.search.proof.limit_laws import by_entire_quotient, by_laws, by_quotients
from theory.search.proof.limit_rewriting import by_closed_forms, by_rewriting
from theory.search.proof.limit_sequences import by_ratios, by_series, by_stirling
from theory.search.witness.sampler import observe

_CLOSE = number(10) ** -30


def evaluate_limit(branch: Branch, limit: Term) -> None:
    """Establish a limit's value, or the one-sided limits that show that it has none."""
    value = find_limit(branch, limit)
    if value is None and _is_two_sided(limit):
        for side in (Term(Op.LIMIT, limit.args, side) for side in (-1, 1)):
            if find_limit(branch, side) is not None:
                branch.apply(at(limit_is_unique, side))
        branch.apply(*(at(limit_by_sides, limit, v) for v in (limit, *EITHER_INFINITY)))
    branch.apply(at(limit_is_unique, limit))
    if value is None and branch.truth(has_value(limit)):
        _probe_domain(branch, limit)


def _probe_domain(branch: Branch, limit: Term) -> None:
    """A limit that is assumed to exist gives its function a value at points close by."""
    way, instance = Approach(limit), at(limit_needs_values, limit)
    branch.apply(instance)
    margin = branch.obtain(axiom(instance).conclusion)
    gap = axiom(instance).conclusion.args[0](margin).args[-1].args[0]
    points = [way.point - margin / 2, way.point + margin / 2]
    for point in [way.direction * (margin + 1)] if way.direction else points:
        branch.apply(at(example, gap, point))
        branch.prepare(gap.args[0](point))


def find_limit(branch: Branch, limit: Term) -> Term | None:
    """The limit's value, which may be infinite; it is then a fact of the branch."""
    branch.terms[limit] = None
    if _leaves_domain(limit):
        return None
    finder = Finder(branch, limit, _strategies)
    return finder.derive(branch, finder.way.body, 0)


def _leaves_domain(limit: Term) -> bool:
    """Whether a function with no parameter lacks a value at a point very close by."""
    fn, point = limit.args
    if limit.names or infinite_sign(point):
        return False
    probes = (point + side * _CLOSE for side in ((limit.value,) if limit.value else (-1, 1)))
    return any(observe(Point(), call(Op.DEFINED, fn(x))) is False for x in probes)


def _is_two_sided(limit: Term) -> bool:
    return limit.value == 0 and not infinite_sign(limit.args[1])


def _strategies(finder: Finder, branch: Branch, body: Term) -> tuple[Strategy, ...]:
    if body == finder.way.body and _is_at_a_corner(finder, branch):
        return by_lemmas, _by_sides, by_steps
    discrete = (by_ratios, by_stirling, by_series, by_closed_forms)
    later = (by_rewriting, by_quotients, by_envelope, _by_sides)
    return by_lemmas, *discrete, by_laws, by_entire_quotient, by_steps, *later


def _is_at_a_corner(finder: Finder, branch: Branch) -> bool:
    """Then each side has a formula of its own."""
    if not _is_two_sided(finder.way.limit):
        return False
    parts = [t for t in subterms(finder.way.body) if finder.x in t.names]
    gaps = [t.args[0] for t in parts if t.op is Op.ABS]
    gaps += [t.args[0] - t.args[1] for t in parts if t.op in (Op.MAX, Op.MIN)]
    return any(branch.truth(eq(substitute(g, {finder.x: finder.way.point}), 0)) for g in gaps)


def _by_sides(finder: Finder, branch: Branch, body: Term, depth: int) -> Term | None:
    """Pass to a real variable, or to the two one-sided limits."""
    limit = finder.way.of(body)
    if finder.x.sort is Sort.INTEGER and body.op in (Op.MUL, Op.DIV) and finder.is_explicit(body):
        real = branch.session.new_name()
        value = find_limit(
            branch, limit.with_args([function(real, limit.args[0](real)), finder.way.point])
        )
        if value is not None and branch.establish(at(limit_along_integers, limit, value), ROUTINE):
            return value
    if _is_two_sided(limit) and body == finder.way.body:
        left, right = (find_limit(branch, Term(Op.LIMIT, limit.args, s)) for s in (-1, 1))
        if left is not None and right is not None:
            branch.apply(at(limit_by_sides, limit, right))
            return right
    return None
