"""A limit from those of its parts: by the limit laws, and by l'Hôpital's rule."""

from numerics.exact.derivatives import derivative
from numerics.terms.tree import (
    BINDERS,
    INFINITY,
    MINUS_INFINITY,
    ONE,
    PI,
    POWERS,
    ZERO,
    Op,
    Sort,
    Term,
    call,
    eq,
    infinite_sign,
    is_natural_literal,
    subterms,
)
from theory.kernel.polynomials import NEGATIVE, NULL, POSITIVE, sign_times
from theory.kernel.rules.limits import hospital, limit_law, limit_of_leaf
from theory.search.proof import limit_forms
from theory.search.proof.branch import ROUTINE, Branch, at
from theory.search.proof.forms import simplified
from theory.search.proof.limit_finder import DEEPEST_REWRITING, EITHER_INFINITY, Finder
from theory.search.proof.preparation import settle_sign

_ENTIRE = {Op.ADD, Op.NEG, Op.MUL, Op.EXP, Op.SIN, Op.COS, Op.ERF, Op.NAME, Op.INTEGRAL}


def by_laws(finder: Finder, branch: Branch, body: Term, depth: int) -> Term | None:
    limit = finder.way.of(body)
    if body == finder.x or finder.x not in body.names:
        value = finder.way.point if body == finder.x else body
        return value if branch.establish(at(limit_of_leaf, limit), ROUTINE) else None
    if body.op in BINDERS:
        return None
    parts = []
    for arg in body.args:
        if (part := finder.find(branch, arg, depth)) is None:
            return None
        parts.append(part)
    for value in _possible_values(branch, body, parts):
        if branch.establish(at(limit_law, limit, value, *parts), ROUTINE):
            return value
    return None


def by_entire_quotient(finder: Finder, branch: Branch, body: Term, depth: int) -> Term | None:
    """L'Hôpital's rule is sure to end on these, so it comes before any rewriting."""
    if finder.way.direction or body.op is not Op.DIV:
        return None
    parts = (t for t in subterms(*body.args) if finder.x in t.names)
    if all(t.op in _ENTIRE or (t.op in POWERS and is_natural_literal(t.args[1])) for t in parts):
        return _by_hospital(finder, branch, body, depth) if depth <= DEEPEST_REWRITING else None
    return None


def by_quotients(finder: Finder, branch: Branch, body: Term, depth: int) -> Term | None:
    if body.op not in (Op.MUL, Op.DIV) or finder.x.sort is not Sort.REAL:
        return None
    if depth <= DEEPEST_REWRITING:
        for quotient in limit_forms.quotients(body):
            value = finder.derive(branch, quotient, depth, _by_hospital)
            if value is not None:
                return value if quotient == body else finder.same(branch, body, quotient, depth)
    return None


def _by_hospital(finder: Finder, branch: Branch, body: Term, depth: int) -> Term | None:
    top, bottom = (finder.find(branch, part, depth) for part in body.args)
    if top is None or bottom is None:
        return None
    vanishes = all(not infinite_sign(v) and branch.algebra.sign(v) == NULL for v in (top, bottom))
    if not vanishes and not infinite_sign(bottom):
        return None
    top_slope, bottom_slope = (derivative(part, finder.x)[0] for part in body.args)
    slopes = top_slope / bottom_slope
    simple = simplified(finder.near(slopes).algebra, slopes)
    if limit_forms.weight(simple, finder.x) > 2 * limit_forms.weight(body, finder.x):
        return None
    if simple == slopes:
        value = finder.find(branch, slopes, depth + 1)
    else:
        value = finder.same(branch, slopes, simple, depth)
    if value is not None and branch.establish(at(hospital, finder.way.of(body), value), ROUTINE):
        return value
    return None


def _possible_values(branch: Branch, body: Term, parts: list[Term]) -> list[Term]:
    """Guesses at a limit from those of its parts; the kernel's law says which is right."""
    finite = [part for part in parts if not infinite_sign(part)]
    if body.op not in (Op.ADD, Op.NEG):
        for part in finite:
            settle_sign(branch, part)
    if len(finite) == len(parts):
        if body.op is Op.DIV and branch.algebra.sign(parts[1]) == NULL:
            return [] if branch.algebra.sign(parts[0]) & NULL else EITHER_INFINITY
        if body.op is Op.LOG and branch.algebra.sign(parts[0]) == NULL:
            return [MINUS_INFINITY]
        if body.op in POWERS and [branch.algebra.sign(part) for part in parts] == [NULL, NEGATIVE]:
            return [INFINITY]
        branch.prepare(body.with_args(parts))
        if body.op is Op.TAN and branch.truth(eq(call(Op.COS, *parts), 0)):
            return []
        return [simplified(branch.algebra, body.with_args(parts))]
    if body.op in (Op.MUL, Op.DIV):
        if body.op is Op.DIV and infinite_sign(parts[1]):
            return [] if infinite_sign(parts[0]) else [ZERO]
        sign = POSITIVE
        for part in parts:
            part_sign = {1: POSITIVE, -1: NEGATIVE}.get(infinite_sign(part)) or branch.algebra.sign(
                part
            )
            sign = sign_times(sign, part_sign)
        if sign == NULL:
            return EITHER_INFINITY if body.op is Op.DIV else []
        return {POSITIVE: [INFINITY], NEGATIVE: [MINUS_INFINITY]}.get(sign, [])
    horizontal = {Op.ATAN: [PI / 2, -PI / 2], Op.TANH: [ONE, -ONE], Op.ERF: [ONE, -ONE]}
    return horizontal.get(body.op, [*EITHER_INFINITY, ZERO, *finite[:1]])
