"""An inequality from its value at one point and the sign of a derivative on the way from there."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice

from flint import arb, fmpq

from numerics.exact.derivatives import NoFormula, derivative, is_continuous
from numerics.terms.operators import ORDERS
from numerics.terms.tree import (
    INFINITY,
    MINUS_INFINITY,
    ZERO,
    Op,
    Term,
    all_of,
    call,
    eq,
    fresh_name,
    function,
    ge,
    gt,
    infinite_sign,
    le,
    lt,
    number,
    substitute,
    subterms,
)
from theory.kernel.evidence import Proof
from theory.kernel.polynomials import NEGATIVE, POSITIVE, sparse
from theory.kernel.rules.calculus import concave, from_inside, from_limit, increasing, nondecreasing
from theory.kernel.rules.logarithms import compare_logs, logarithm
from theory.search.isolate import boundaries
from theory.search.proof.anchors import anchors
from theory.search.proof.arithmetic import by_arithmetic
from theory.search.proof.branch import ROUTINE, Branch, Effort, at
from theory.search.proof.cases import split
from theory.search.proof.forms import (
    EXPONENTIALS,
    downwards,
    gains_and_losses,
    monomial_term,
    polynomial_term,
    positive_form,
    simplified,
    small_and_big,
    unsigned_part,
)
from theory.search.proof.limits import find_limit
from theory.search.witness.sampler import estimate

_TRANSCENDENTAL = [Op.EXP, Op.LOG, Op.POW, Op.INTEGER_POW, Op.SIN, Op.COS, Op.ATAN]
_TRANSCENDENTAL += (Op.ASIN, Op.ACOS, Op.ERF)
_SHARES = (fmpq(1, 50), fmpq(1, 2), fmpq(1))
_FAR = number(10**20)

_Logs = tuple[Term, Term] | None  # two products, if the form compares their logarithms
_Form = tuple[Term, _Logs]


@dataclass(frozen=True)
class _Route:
    """`fn` at `x` has the sign of the target's gap, and is least at `anchor`."""

    fn: Term
    x: Term
    anchor: Term
    touches: bool
    through_logs: _Logs
    side: int = 0  # unless 0, the anchor is an end that x stays on this side of, and never reaches


def by_slope(branch: Branch, target: Term, effort: Effort) -> Proof | None:
    if target.op is Op.EQ:
        both = all(branch.prove(call(op, *target.args), effort, by_slope) for op in (Op.LE, Op.GE))
        return branch.by_signs(target) if both else None
    if target.op not in ORDERS:
        return None
    small, big = small_and_big(target)
    strict = target.op in (Op.LT, Op.GT)
    inner = replace(effort, depth=effort.depth - 1)
    for route in islice(_routes(branch, small, big), effort.breadth):
        trial = branch.fork()
        if route.through_logs is not None:
            trial.apply(at(compare_logs, *route.through_logs))
        goal = call(Op.GT if strict else Op.GE, route.fn(route.x), 0)
        if trial.prove(goal, inner, partial(_from_end if route.side else _along, route)):
            if (proof := by_arithmetic(trial, target, ROUTINE)) is not None:
                return proof
    return None


def by_concavity(branch: Branch, target: Term, effort: Effort) -> Proof | None:
    """A concave gap is least at an end of its range."""
    if target.op not in ORDERS:
        return None
    small, big = small_and_big(target)
    inner = replace(effort, depth=effort.depth - 1)
    for x, fn, slope, _ in _functions(branch, small, big, islice(_forms(branch, small, big), 1)):
        ends = boundaries(branch.assumptions, x)
        lower = next((a for a in ends if branch.plausible(le(a, x))), None)
        upper = next((b for b in ends if branch.plausible(le(x, b))), None)
        if lower is None or upper is None or not branch.points(x):
            continue
        if branch.plausible(le(call(Op.DIFF, slope, x), 0)):
            trial = branch.fork()
            at_ends = (call(downwards(target), fn(end), 0) for end in (lower, upper))
            if trial.prove(all_of(*at_ends), inner) and trial.establish(
                at(concave, fn, lower, x, upper), inner
            ):
                return by_arithmetic(trial, target, ROUTINE)
    return None


def _from_end(route: _Route, branch: Branch, target: Term, effort: Effort) -> Proof | None:
    value = find_limit(branch, from_inside(route.fn, route.anchor, route.side))
    if value is None or infinite_sign(value) or not branch.prove(ge(value, 0), effort):
        return None
    order = call(Op.LT if target.op is Op.GT else Op.LE, route.side, 0)
    if not branch.establish(at(from_limit, route.fn, route.x, route.anchor, value, order), effort):
        return None
    return by_arithmetic(branch, target, replace(ROUTINE, rounds=0))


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


def _functions(
    branch: Branch, small: Term, big: Term, forms: Iterable[_Form]
) -> list[tuple[Term, Term, Term, _Logs]]:
    """Each form as a function of each of its names, with its slope: the simplest slopes first."""
    options = []
    for form, through_logs in forms:
        for x in (t for t in subterms(form) if t.op is Op.NAME):
            real = fresh_name()
            body = substitute(form, {x: real})
            try:
                slope = function(real, derivative(body, real)[0])
            except NoFormula:
                continue
            if is_continuous(body, real):
                # A used claim about a derivative is about the function as it is written.
                as_written = bool(branch.session.lemmas) and form == big - small
                cost = 0 if as_written else _difficulty(branch, slope(x), x)
                options.append((cost, (x, function(real, body), slope, through_logs)))
    return [option for _, option in sorted(options, key=lambda pair: pair[0])]


def _routes(branch: Branch, small: Term, big: Term) -> Iterator[_Route]:
    """Those on which the function starts at zero come first, and among them the simplest."""
    loose: list[_Route] = []
    algebra = branch.algebra.copy()
    seen = {unsigned_part(algebra, big - small)}  # a slope with one of these signs is nothing new
    for x, fn, slope, through_logs in _functions(branch, small, big, _forms(branch, small, big)):
        core = unsigned_part(algebra, slope(x))
        if core in seen or (core == ZERO and len(fn.names) > 0):
            continue
        if core.names:
            seen.add(core)
        before = len(loose)
        for anchor in anchors(branch, fn(x), slope(x), x):
            touches = _suits(branch, fn, slope, x, anchor)
            if touches:
                yield _Route(fn, x, anchor, touches, through_logs)
                break
            if touches is not None:
                loose.append(_Route(fn, x, anchor, touches, through_logs))
        else:
            if len(loose) == before:
                for end, side, touches in _open_ends(branch, fn, slope, x):
                    loose.append(_Route(fn, x, end, touches, through_logs, side))
    yield from sorted(loose, key=lambda route: not route.touches)


def _open_ends(branch: Branch, fn: Term, slope: Term, x: Term) -> Iterator[tuple[Term, int, bool]]:
    """An end from which the function seems to rise all the way, and whether it starts at zero."""
    for side, infinity in ((1, MINUS_INFINITY), (-1, INFINITY)):
        if not branch.points(x) or not branch.plausible(ge(side * slope(x), 0)):
            continue
        ends = [
            e for e in boundaries(branch.assumptions, x) if branch.plausible(gt(side * (x - e), 0))
        ]
        for end in [*ends[:2], infinity]:
            near = -side * _FAR if infinite_sign(end) else end + side / _FAR
            between = (near + x) / 2
            if branch.plausible(
                all_of(ge(fn(near), 0), ge(side * slope(between), 0), ge(side * slope(near), 0))
            ):
                starts = [estimate(point, fn(near)) for point in branch.points(x, end)]
                if any(start is not None for start in starts):
                    yield (
                        end,
                        side,
                        all(start is None or start < fmpq(1, 10**6) for start in starts),
                    )
                    return


def _forms(branch: Branch, small: Term, big: Term) -> Iterator[_Form]:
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

    gains, losses = (polynomial_term(algebra, part) for part in gains_and_losses(terms))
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


def _suits(branch: Branch, fn: Term, slope: Term, x: Term, anchor: Term) -> bool | None:
    """None if a sample rules the anchor out; otherwise whether the function is zero there."""
    touches, seen = True, False
    probe = fresh_name()
    start_term, slope_term = fn(anchor), slope(probe)
    for point in branch.points(fn, x, anchor):
        branch.session.budget.check()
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
