"""Limits between bounds: those of the used claims, of a floor, and of a wave."""

from numerics.terms.tree import Op, Term, call, infinite_sign, subterms
from theory.search.proof import lemmas, limit_forms
from theory.search.proof.branch import CALCULUS, Branch
from theory.search.proof.forms import power_product, swapped
from theory.search.proof.limit_finder import Finder


def by_lemmas(finder: Finder, branch: Branch, body: Term, depth: int) -> Term | None:
    bounds = lemmas.bounds_on(branch, body)
    moving = (pair for pair in bounds if any(b is not None and finder.x in b.names for b in pair))
    return finder.squeezed(branch, body, depth, moving)


def by_steps(finder: Finder, branch: Branch, body: Term, depth: int) -> Term | None:
    """A floor or a ceiling is constant beside a jump, and within 1 of what it rounds."""
    steps = [t for t in subterms(body) if t.op in (Op.FLOOR, Op.CEIL) and finder.x in t.names]
    if len(steps) != 1:
        return None
    (inside,), way = steps[0].args, -1 if steps[0].op is Op.FLOOR else 1
    if body != steps[0]:
        near, far = (swapped(body, steps[0], bound) for bound in (inside, inside + way))
        value = finder.find(branch, inside, depth)
        is_unbounded = value is not None and infinite_sign(value)
        return (
            finder.squeezed(branch, body, depth, [(near, far), (far, near)])
            if is_unbounded
            else None
        )
    if (value := finder.find(branch, inside, depth)) is None or infinite_sign(value):
        return None
    levels = [body.with_args([value]), body.with_args([value]) + way]
    branch.prepare(*levels)
    return finder.squeezed(branch, body, depth, ((level, level) for level in levels), CALCULUS)


def by_envelope(finder: Finder, branch: Branch, body: Term, depth: int) -> Term | None:
    factors = limit_forms.factors_of(body)
    calm = [(f, n) for f, n in factors if not (limit_forms.is_wave(f) and n > 0)]
    if not 0 < len(calm) < len(factors):
        return None
    envelope = call(Op.ABS, power_product(calm))
    return finder.squeezed(branch, body, depth, [(-envelope, envelope)])
