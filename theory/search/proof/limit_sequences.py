"""Limits of sequences: by the ratio test, by Stirling's formula, and as series."""

from numerics.terms.tree import (
    INFINITY,
    POWERS,
    ZERO,
    Op,
    Sort,
    Term,
    call,
    function,
    infinite_sign,
    lt,
    subterms,
)
from theory.kernel.meaning import compare, has_value
from theory.kernel.rules.spans import ratio_test, series_is_limit
from theory.search.proof import gammas, limit_forms, majorants
from theory.search.proof.branch import CALCULUS, ROUTINE, Branch, at
from theory.search.proof.forms import power_product, simplified
from theory.search.proof.limit_finder import Finder
from theory.search.proof.limit_laws import by_laws


def by_ratios(finder: Finder, branch: Branch, body: Term, depth: int) -> Term | None:
    """For a product with a factorial or a geometric factor."""
    factors = [f for f, _ in limit_forms.factors_of(body) if finder.x in f.names]
    is_geometric = any(f.op in POWERS and finder.x not in f.args[0].names for f in factors)
    if not (finder.is_sequence and (is_geometric or _factorials(finder, body))) or depth > 2:
        return None
    algebra = finder.near(finder.x).algebra
    ratio = limit_forms.successive_ratio(algebra, body, finder.x)
    if _factorials(finder, ratio) or limit_forms.has_symbolic_power(ratio, finder.x):
        return None
    if (value := finder.find(branch, ratio := simplified(algebra, ratio), depth + 1)) is None:
        return None
    if not infinite_sign(value) and branch.plausible(lt(call(Op.ABS, value), 1)):
        instance = at(ratio_test, finder.way.of(body), function(finder.x, ratio), value)
        return ZERO if branch.establish(instance, ROUTINE) else None
    if _factorials(finder, body) and branch.plausible(compare(Op.GT, value, 1)):
        inverse = power_product(limit_forms.factors_of(body, -1))
        if finder.derive(branch, inverse, depth + 1, by_ratios) is not None:
            if finder.derive(branch, 1 / inverse, depth + 1, by_laws) is not None:
                return finder.same(branch, body, 1 / inverse, depth)
    return None


def by_stirling(finder: Finder, branch: Branch, body: Term, depth: int) -> Term | None:
    """With each n! as Stirling's formula times exp(e), where e is between 0 and 1/(12 n)."""
    factorials = _factorials(finder, body)
    if not (finder.is_sequence and factorials and branch.session.library):
        return None
    errors = {gammas.stirling_error(t): t.args[0] for t in factorials if t.op is Op.FACTORIAL}
    if body in errors:
        branch.first_time("induction")  # it would only be a slow way to fail
        return finder.squeezed(branch, body, depth, [(ZERO, 1 / (12 * errors[body]))], CALCULUS)
    if depth or body != finder.way.body or body.op is Op.FACTORIAL:
        return None
    form = gammas.with_errors_apart(finder.near(body), body, finder.x)
    return None if form is None else finder.squeezed(branch, body, depth, [(form, form)])


def by_series(finder: Finder, branch: Branch, body: Term, depth: int) -> Term | None:
    """The limit of partial sums."""
    if not (finder.is_sequence and body.op is Op.SUM and body.args[2] == finder.x):
        return None
    series = body.with_args([*body.args[:2], INFINITY])
    if finder.x in series.names:
        return None
    branch.prepare(series)
    branch.apply(at(series_is_limit, series))
    if branch.truth(has_value(series)):
        return simplified(branch.algebra, series)
    (fn, first, _), k = body.args, branch.session.new_name(Sort.INTEGER)
    *_, lower = None, *majorants.by_integral_test(branch, fn(k), k)
    if lower is None or finder.find(branch, lower(finder.x), depth + 1) != INFINITY:
        return None
    bounds = [(lower(finder.x) - lower(first - 1), None)]
    return finder.squeezed(branch, body, depth, bounds, CALCULUS)


def _factorials(finder: Finder, body: Term) -> list[Term]:
    parts = (t for t in subterms(body) if finder.x in t.names)
    return [
        t for t in parts if t.op in (Op.FACTORIAL, Op.BINOMIAL) and finder.x in t.args[-1].names
    ]
