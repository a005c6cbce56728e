"""An inequality from its value at one point and the sign of a derivative on the way from there."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice

from flint import arb, fmpq

from numerics.derivatives import NoFormula, derivative, is_continuous
from numerics.terms import (
    ONE,
    ZERO,
    Op,
    Term,
    call,
    eq,
    fresh_name,
    function,
    gt,
    lt,
    substitute,
    subterms,
)
from theory.kernel.evidence import Proof
from theory.kernel.polynomials import NEGATIVE, POSITIVE, sparse
from theory.kernel.rules.calculus import increasing, nondecreasing
from theory.kernel.rules.logarithms import compare_logs, logarithm
from theory.search.isolate import boundaries, isolate
from theory.search.proof.arithmetic import by_arithmetic
from theory.search.proof.branch import ROUTINE, Branch, Effort, at
from theory.search.proof.cases import split
from theory.search.proof.forms import (
    EXPONENTIALS,
    monomial_term,
    polynomial_term,
    positive_form,
    simplified,
    unsigned_part,
)
from theory.search.witness.sampler import estimate

_TRANSCENDENTAL = (Op.EXP, Op.LOG, Op.POW, Op.INTEGER_POW, Op.SIN, Op.COS, Op.ATAN)
_SHARES = (fmpq(1, 50), fmpq(1, 2), fmpq(1))
_MOST_ROUTES = 3


@dataclass(frozen=True)
class _Route:
    """`fn` at `x` has the sign of the target's gap, and is least at `anchor`."""

    fn: Term
    x: Term
    anchor: Term
    touches: bool
    through_logs: tuple[Term, Term] | None


def by_slope(branch: Branch, target: Term, effort: Effort) -> Proof | None:
    if target.op not in (Op.LT, Op.LE, Op.GT, Op.GE):
        return None
    small, big = target.args if target.op in (Op.LT, Op.LE) else target.args[::-1]
    strict = target.op in (Op.LT, Op.GT)
    inner = replace(effort, depth=effort.depth - 1)
    for route in islice(_routes(branch, small, big), _MOST_ROUTES):
        trial = branch.fork()
        if route.through_logs is not None:
            trial.apply(at(compare_logs, *route.through_logs))
        goal = call(Op.GT if strict else Op.GE, route.fn(route.x), 0)
        if trial.prove(goal, inner, partial(_along, route)):
            if (proof := by_arithmetic(trial, target, ROUTINE)) is not None:
                return proof
    return None


def _along(route: _Route, branch: Branch, target: Term, effort: Effort) -> Proof | None:
    x, anchor = route.x, route.anchor
    branch.prepare(anchor)
    cases = [
        (gt(x, anchor), partial(_one_side, route, 1)),
        (lt(x, anchor), partial(_one_side, route, -1)),
        (eq(x, anchor), None),
    ]
    return split(branch, target, effort, cases)


def _one_side(
    route: _Route, side: int, branch: Branch, target: Term, effort: Effort
) -> Proof | None:
    if (proof := by_arithmetic(branch.fork(), target, replace(ROUTINE, rounds=0))) is not None:
        return proof
    fn, x, anchor = route.fn, route.x, route.anchor
    if not branch.points(x):
        return by_arithmetic(branch, target, ROUTINE)
    needs_strict_slope = target.op is Op.GT and not branch.plausible(gt(fn(anchor), 0))
    needs_strict_slope |= target.op is Op.GT and route.touches
    if not branch.prove(call(Op.GE if needs_strict_slope else target.op, fn(anchor), 0), effort):
        return None
    rule = increasing if needs_strict_slope else nondecreasing
    falling = fn.with_args([-fn.args[0]])
    instance = at(rule, fn, anchor, x) if side > 0 else at(rule, falling, x, anchor)
    if not branch.establish(instance, effort):
        return None
    return by_arithmetic(branch, target, replace(ROUTINE, rounds=0))


def _routes(branch: Branch, small: Term, big: Term) -> Iterator[_Route]:
    """Those on which the function starts at zero come first, and among them the simplest."""
    options = []
    for form, through_logs in _forms(branch, small, big):
        for x in (t for t in subterms(form) if t.op is Op.NAME):
            real = fresh_name()
            body = substitute(form, {x: real})
            try:
                slope = derivative(body, real)[0]
            except NoFormula:
                continue
            if not is_continuous(body, real):
                continue
            fn, slope_fn = function(real, body), function(real, slope)
            # A used claim about a derivative is about the function as it is written.
            as_written = bool(branch.session.lemmas) and form == big - small
            cost = 0 if as_written else _difficulty(branch, slope_fn(x), x)
            options.append((cost, fn, slope_fn, x, through_logs))
    loose = []
    for _, fn, slope_fn, x, through_logs in sorted(options, key=lambda option: option[0]):
        for anchor in _anchors(branch, fn(x), x):
            touches = _suits(branch, fn, slope_fn, x, anchor)
            if touches:
                yield _Route(fn, x, anchor, touches, through_logs)
            elif touches is not None:
                loose.append(_Route(fn, x, anchor, touches, through_logs))
    yield from loose


def _forms(
    branch: Branch, small: Term, big: Term
) -> Iterator[tuple[Term, tuple[Term, Term] | None]]:
    """Terms with the sign of `big - small`, whose derivatives may be simpler."""
    algebra = branch.algebra
    core = unsigned_part(algebra, big - small)
    forms = [big - small, core]
    terms = sparse(algebra.ratio(core).top)
    present = dict.fromkeys(atom for monomial, _ in terms for atom, _ in monomial)
    special = [atom for atom in present if algebra.atoms[atom].op in _TRANSCENDENTAL]
    if not special:
        return
    for atom in special:
        # Freed of its coefficient, a logarithm vanishes from the derivative.
        beside = tuple(
            (tuple(p for p in m if p[0] != atom), c) for m, c in terms if atom in dict(m)
        )
        divisors = [polynomial_term(algebra, beside)]
        if algebra.atoms[atom].op in EXPONENTIALS:
            divisors.append(algebra.atoms[atom])
        for divisor in divisors:
            if algebra.sign(divisor) in (NEGATIVE, POSITIVE) and divisor.names:
                forms.append(core / (divisor if algebra.sign(divisor) == POSITIVE else -divisor))
    distinct: dict[Term, Term] = {}
    for form in forms:
        distinct.setdefault(simplified(algebra, form), form)
    yield from ((form, None) for form in distinct.values())

    gains = polynomial_term(algebra, tuple((m, c) for m, c in terms if c > 0))
    losses = polynomial_term(algebra, tuple((m, -c) for m, c in terms if c < 0))
    splits = [(big, small), (gains, losses)]
    splits += [
        (core - monomial_term(algebra, m, c), monomial_term(algebra, m, -c)) for m, c in terms[:3]
    ]
    if any(algebra.atoms[atom].op in EXPONENTIALS for atom in special):
        pairs = [
            (positive_form(algebra, a), positive_form(algebra, b))
            for a, b in splits
            if algebra.sign(a) == algebra.sign(b) == POSITIVE
        ]
        for a, b in dict.fromkeys(pairs):
            yield logarithm(a)[0] - logarithm(b)[0], (a, b)


def _difficulty(branch: Branch, slope: Term, x: Term) -> int:
    """How many transcendental quantities in x decide the slope's sign, then its size."""
    algebra = branch.algebra.copy()
    core = unsigned_part(algebra, slope)
    special = [t for t in subterms(core) if x in t.names and t.op in _TRANSCENDENTAL]
    return 1000 * sum(t.args[-1].op is not Op.NUMBER for t in special) + min(core.size, 999)


def _anchors(branch: Branch, form: Term, x: Term) -> list[Term]:
    parts = subterms(form)
    others = [t for t in parts if t.op in (Op.NAME, Op.ROOT)]
    neutral = [
        x0
        for t in parts
        if t.op in (Op.LOG, Op.EXP, Op.POW)
        for x0 in isolate(t.args[0], ZERO if t.op is Op.EXP else ONE, x)
    ]
    found = [*boundaries(branch.assumptions, x), ZERO, ONE, *others, *neutral]
    free_of_x = [anchor for anchor in found if x not in anchor.names]
    algebra = branch.algebra.copy()
    distinct = {simplified(algebra, anchor): anchor for anchor in reversed(free_of_x)}
    return list(reversed(distinct.values()))


def _suits(branch: Branch, fn: Term, slope: Term, x: Term, anchor: Term) -> bool | None:
    """None if a sample rules the anchor out; otherwise whether the function is zero there."""
    touches, seen = True, False
    probe = fresh_name()
    start_term, slope_term = fn(anchor), slope(probe)
    for point in branch.points(fn, x, anchor):
        branch.session.clock.check()
        origin, here = estimate(point, anchor), point.value(x)
        start = estimate(point, start_term)
        if origin is None or start is None:
            if estimate(point, fn(x)) is None:
                continue
            return None
        if start < 0:
            return None
        touches &= not start > 0
        for share in _SHARES:
            way = arb(here - origin)
            rate = estimate(point.moved(probe, origin + (here - origin) * share), slope_term)
            if rate is not None and rate * way < 0:
                return None
        seen = True
    return touches if seen else None
