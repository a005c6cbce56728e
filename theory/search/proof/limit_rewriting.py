"""A limit as that of an equal form, and the choice of that form."""

from collections.abc import Iterator

from numerics.terms.tree import (
    BINDERS,
    ONE,
    POWERS,
    Op,
    Term,
    call,
    flatten,
    infinite_sign,
    is_endless,
    substitute,
    subterms,
    total,
)
from theory.kernel.polynomials import NULL
from theory.kernel.rules.calculus import continuity
from theory.search.proof import limit_forms, powers, sums
from theory.search.proof.branch import CALCULUS, ROUTINE, Branch, at
from theory.search.proof.forms import power_product, simplified, swapped
from theory.search.proof.limit_finder import Finder
from theory.search.proof.limit_laws import by_laws


def by_closed_forms(finder: Finder, branch: Branch, body: Term, depth: int) -> Term | None:
    """With its sums, integrals and derivatives worked out."""
    if finder.is_explicit(body) or (depth and body.op not in BINDERS):
        return None
    if not finder.way.direction and (value := _by_continuity(finder, branch, body)) is not None:
        return value
    nearby = None
    for part in subterms(body):
        if part.op in (Op.SUM, Op.INTEGRAL, Op.DIFF) and finder.x in part.names:
            nearby = nearby or finder.near(body)  # costly where the body has a root
            if part.op is Op.SUM and not is_endless(part):
                sums.close(nearby, part)
            form = swapped(body, part, simplified(nearby.algebra, part))
            if finder.is_explicit(form):
                return finder.squeezed(branch, body, depth, [(form, form)], CALCULUS)
    return None


def _by_continuity(finder: Finder, branch: Branch, body: Term) -> Term | None:
    value = substitute(body, {finder.x: finder.way.point})
    if not branch.plausible(call(Op.DEFINED, value)):
        return None
    if not branch.establish(at(continuity, finder.way.of(body)), ROUTINE):
        return None
    branch.prepare(value)
    return simplified(branch.algebra, value)


def by_rewriting(finder: Finder, branch: Branch, body: Term, depth: int) -> Term | None:
    forms = _equal_forms(finder, branch, body, depth)
    return finder.squeezed(branch, body, depth, ((form, form) for form in forms))


def _equal_forms(finder: Finder, branch: Branch, body: Term, depth: int) -> Iterator[Term]:
    if body.op in POWERS and body.args[1].op is not Op.NUMBER:
        yield limit_forms.power_as_exponential(body)
    if body.op is Op.TAN:
        yield call(Op.SIN, *body.args) / call(Op.COS, *body.args)
    if body.op not in (Op.ADD, Op.MUL, Op.DIV) or not finder.is_explicit(body):
        return
    nearby = finder.near(body)
    simple = simplified(nearby.algebra, body)
    if limit_forms.weight(simple, finder.x) < limit_forms.weight(body, finder.x):
        yield simple
    if finder.way.direction:
        yield from limit_forms.in_reciprocals(nearby.algebra, body, finder.x)
    if body.op is Op.ADD:
        yield from limit_forms.without_cancellation(nearby.algebra, body)
        yield from _dominated_sums(finder, branch, body, depth)
        if simple.op is Op.DIV:
            yield simple
        return
    factors = limit_forms.factors_of(body)
    steady = [(f, n) for f, n in factors if _is_steady(finder, branch, f, depth)]
    moving = [pair for pair in factors if pair not in steady]
    if steady:
        yield power_product(steady) * power_product(moving)
        return
    if finder.way.direction and limit_forms.has_symbolic_power(body, finder.x):
        yield from _by_leaders(finder, branch, moving, depth)
    yield from limit_forms.distributed(moving)
    if limit_forms.has_symbolic_power(body, finder.x):
        powers.relate(nearby)
        yield from limit_forms.product_as_exponential(nearby.algebra, body, finder.x)
    yield from limit_forms.under_one_root(nearby.algebra, body)


def _is_steady(finder: Finder, branch: Branch, factor: Term, depth: int) -> bool:
    if finder.x not in factor.names:
        return True
    value = finder.find(branch, factor, depth)
    return value is not None and not infinite_sign(value) and not branch.algebra.sign(value) & NULL


def _by_leaders(
    finder: Finder, branch: Branch, factors: limit_forms.Factors, depth: int
) -> Iterator[Term]:
    """A quotient of sums as that of their largest summands, times what has a finite limit."""
    if not any(n < 0 and factor.op is Op.ADD for factor, n in factors):
        return
    leaders, rests = [], []
    for factor, n in factors:
        forms = _dominated_sums(finder, branch, factor, depth) if factor.op is Op.ADD else ()
        leader, rest = next(iter(forms), factor * ONE).args
        leaders.append((leader, n))
        rests.append((rest, n))
    if leaders != factors:
        yield power_product(leaders) * power_product(rests)


def _dominated_sums(finder: Finder, branch: Branch, body: Term, depth: int) -> Iterator[Term]:
    """g + h as g * (1 + h/g), for an unbounded summand g that the others do not cancel."""
    summands = list(flatten(Op.ADD, body))
    for i, leader in enumerate(summands):
        value = finder.find(branch, leader, depth)
        if value is not None and infinite_sign(value):
            rest = total(ONE if j == i else s / leader for j, s in enumerate(summands))
            share = finder.derive(branch, rest, depth + 1, by_laws)
            if share is not None and not infinite_sign(share):
                yield leader * rest
                return
