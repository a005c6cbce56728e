"""Giving integrals their values, piece by piece, from antiderivatives that SymPy guesses."""

from collections.abc import Iterator
from functools import partial

from numerics.terms.tree import (
    ONE,
    ZERO,
    Op,
    Term,
    all_of,
    call,
    eq,
    fresh_name,
    function,
    implies,
    infinite_sign,
    lt,
    subterms,
)
from theory.kernel.evidence import Proof
from theory.kernel.meaning import compare, has_value
from theory.kernel.rules.calculus import (
    antiderivative,
    from_inside,
    integral_ends,
    integral_parts,
)
from theory.kernel.rules.existence import between
from theory.search.isolate import isolate
from theory.search.proof import powers
from theory.search.proof.branch import GLANCE, ROUTINE, Branch, Effort, at
from theory.search.proof.forms import simplified
from theory.search.proof.limits import find_limit


def prepare_integral(branch: Branch, integral: Term) -> None:
    fn, a, b = integral.args
    branch.prepare(*(end for end in (a, b) if not infinite_sign(end)))
    if not branch.prove(compare(Op.LT, a, b), GLANCE):
        _either_way(branch, integral)
        return
    for cut in _breaks(branch, integral):
        if branch.establish(at(integral_parts, integral, cut), ROUTINE):
            branch.prepare(integral.with_args([fn, a, cut]), integral.with_args([fn, cut, b]))
            return
    _by_primitive(branch, integral)


def _either_way(branch: Branch, integral: Term) -> None:
    """Where the ends may come in either order, prove one formula for all three cases."""
    fn, a, b = integral.args
    back, x = integral.with_args([fn, b, a]), branch.session.new_name()
    branch.apply(at(integral_ends, integral))
    if branch.prove(compare(Op.LT, b, a), GLANCE):
        branch.prepare(back)
    elif (
        not (infinite_sign(a) or infinite_sign(b))
        and (primitive := _primitive(fn(x), x)) is not None
    ):
        change = function(x, primitive)(b) - function(x, primitive)(a)
        for subject, sign, (lower, upper) in ((integral, ONE, (a, b)), (back, -ONE, (b, a))):
            goal = all_of(has_value(subject), eq(subject, sign * change))
            branch.prove(implies(lt(lower, upper), goal), ROUTINE, partial(_afresh, subject))
        branch.prepare(change)


def _afresh(integral: Term, branch: Branch, target: Term, effort: Effort) -> Proof | None:
    branch.terms[integral] = None
    _by_primitive(branch, integral)
    return branch.by_signs(target) if branch.prove(target, effort) else None


def _breaks(branch: Branch, integral: Term) -> Iterator[Term]:
    """Corners and poles that are strictly inside the range."""
    (fn, a, b), x = integral.args, fresh_name()
    for part in subterms(fn(x)):
        if part.op in (Op.ABS, Op.DIV) and x in part.args[-1].names:
            for zero in isolate(part.args[-1], ZERO, x):
                if branch.plausible(between(a, cut := simplified(branch.algebra, zero), b)):
                    yield cut


def _primitive(integrand: Term, x: Term) -> Term | None:
    from theory.search.proof.guesses import sympy_primitive  # SymPy is slow to import

    return sympy_primitive(integrand, x)


def _by_primitive(branch: Branch, integral: Term) -> None:
    (fn, a, b), x = integral.args, branch.session.new_name()
    inside = branch.child(between(a, x, b))
    inside.prepare(fn(x))
    powers.relate(inside)
    for integrand in dict.fromkeys((simplified(inside.algebra, fn(x)), fn(x))):
        if (primitive := _primitive(integrand, x)) is not None:
            for guess in dict.fromkeys((primitive, _with_sizes(primitive))):
                if branch.attempt(partial(_integrate, integral, function(x, guess))):
                    return


def _with_sizes(term: Term) -> Term:
    """SymPy's log(u) stands for log|u|."""
    args = [_with_sizes(arg) for arg in term.args]
    return term.with_args([call(Op.ABS, args[0])] if term.op is Op.LOG else args)


def _integrate(integral: Term, primitive: Term, branch: Branch) -> bool:
    _, a, b = integral.args
    start = find_limit(branch, from_inside(primitive, a, 1))
    end = find_limit(branch, from_inside(primitive, b, -1))
    if start is None or end is None:
        return False
    return branch.establish(at(antiderivative, integral, primitive, start, end), ROUTINE)
