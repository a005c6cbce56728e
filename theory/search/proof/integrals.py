"""Giving integrals their values, piece by piece: from the library, or from an antiderivative."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import islice

from flint import fmpq

from numerics.exact.derivatives import NoFormula, is_continuous
from numerics.terms.tree import (
    ONE,
    PI,
    ZERO,
    Op,
    Term,
    all_of,
    call,
    eq,
    fresh_name,
    function,
    gt,
    implies,
    infinite_sign,
    lt,
    number,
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
from theory.kernel.rules.spans import linear_combination
from theory.search.isolate import isolate
from theory.search.proof import angles, changes, euler_integrals, powers, symmetry
from theory.search.proof.branch import GLANCE, ROUTINE, Branch, Effort, at
from theory.search.proof.convergence import converges
from theory.search.proof.forms import polynomial_term, simplified, swapped
from theory.search.proof.limits import find_limit
from theory.search.witness.sampler import estimate

_MOST_CHANGES = 3
_MOST_JUMPS = 12
_HIGHEST_DEGREE = 3


def prepare_integral(branch: Branch, integral: Term) -> None:
    _, a, b = integral.args
    branch.prepare(*(end for end in (a, b) if not infinite_sign(end)))
    if branch.prove(compare(Op.LT, a, b), GLANCE):
        _forwards(branch, integral)
    else:
        _either_way(branch, integral)


def _forwards(branch: Branch, integral: Term) -> None:
    branch.terms[integral] = None
    for cut in _breaks(branch, integral):
        if _in_two(integral, cut, branch):
            return
    if not _evaluate(integral, branch):
        branch.attempt(lambda trial: converges(trial, integral))


def _in_two(integral: Term, cut: Term, branch: Branch) -> bool:
    fn, a, b = integral.args
    if not branch.establish(at(integral_parts, integral, cut), ROUTINE):
        return False
    branch.prepare(integral.with_args([fn, a, cut]), integral.with_args([fn, cut, b]))
    return True


def _either_way(branch: Branch, integral: Term) -> None:
    """Where the ends may come in either order, prove one formula for all three cases."""
    fn, a, b = integral.args
    back, x = integral.with_args([fn, b, a]), branch.session.new_name()
    branch.apply(at(integral_ends, integral))
    if branch.prove(compare(Op.LT, b, a), GLANCE):
        branch.prepare(back)
    elif not (infinite_sign(a) or infinite_sign(b)):
        primitive = _primitive(branch, fn(x), x)
        for subject, sign, (lower, upper) in ((integral, ONE, (a, b)), (back, -ONE, (b, a))):
            goal = has_value(subject)
            if primitive is not None:
                change = function(x, primitive)(b) - function(x, primitive)(a)
                goal = all_of(goal, eq(subject, sign * change))
                branch.prepare(change)
            branch.prove(implies(lt(lower, upper), goal), ROUTINE, partial(_afresh, subject))


def _afresh(integral: Term, branch: Branch, target: Term, effort: Effort) -> Proof | None:
    branch.terms[integral] = None
    if target.op is not Op.DEFINED or not converges(branch, integral):
        _forwards(branch, integral)
    return branch.by_signs(target) if branch.prove(target, effort) else None


def _breaks(branch: Branch, integral: Term) -> Iterator[Term]:
    """Corners, jumps and poles that are strictly inside the range."""
    (fn, a, b), x = integral.args, fresh_name()
    for part in (part for part in subterms(fn(x)) if x in part.names):
        for inner, level in _turns(branch, part, x, a, b):
            for zero in isolate(inner, level, x):
                cut = simplified(branch.algebra, zero)
                inside = all_of(call(Op.DEFINED, cut), between(a, cut, b))
                if branch.plausible(inside) and not _is_end(branch, cut, a, b):
                    yield cut


def _is_end(branch: Branch, cut: Term, *ends: Term) -> bool:
    return any(not infinite_sign(end) and branch.truth(eq(cut, end)) for end in ends)


def _turns(branch: Branch, part: Term, x: Term, *ends: Term) -> Iterator[tuple[Term, Term]]:
    """Equations for where the part is not smooth."""
    if part.op in (Op.FLOOR, Op.CEIL) and not any(map(infinite_sign, ends)):
        points = branch.points(*ends)[:1]
        values = [estimate(p, function(x, part)(end)) for p in points for end in ends]
        levels = sorted(value for value in values if isinstance(value, fmpq))
        if len(levels) == 2 and levels[1] - levels[0] <= _MOST_JUMPS:
            yield from (
                (part.args[0], number(n)) for n in range(int(levels[0]), int(levels[1]) + 1)
            )
    if part.op not in (Op.ABS, Op.DIV, Op.MAX, Op.MIN):
        return
    gap = part.args[0] - part.args[1] if part.op in (Op.MAX, Op.MIN) else part.args[-1]
    yield gap, ZERO
    algebra = branch.algebra.copy()
    if x in gap.names:
        for factor, _ in algebra.product(gap).factors:
            vanishing = polynomial_term(algebra, factor.terms)
            if vanishing.op in (Op.SIN, Op.COS):
                offset = fmpq(vanishing.op is Op.COS, 2)
                yield from ((vanishing.args[0], (n + offset) * PI) for n in range(-4, _MOST_JUMPS))
            else:
                yield vanishing, ZERO


def _evaluate(integral: Term, branch: Branch, *, may_change: bool = True) -> bool:
    """Whether its value, or its lack of one, is now known."""
    branch.terms[integral] = None
    x = fresh_name()
    body = integral.args[0](x)
    methods: list[Callable[[Term, Branch], bool]] = [_by_simpler_form]
    if _is_simple_fraction(body, x):
        methods = [_by_primitive, _by_library, *([_by_change] if may_change else [])]
    elif is_continuous(body, x):
        methods = [_by_library, _by_simpler_form, _by_symmetry, _by_primitive]
        if may_change:
            methods += [_by_halves, _by_change, partial(_by_primitive, by_rules=True)]
    with suppress(NoFormula):
        return any(branch.attempt(partial(method, integral)) for method in methods)
    return False


def _is_simple_fraction(body: Term, x: Term) -> bool:
    """Its antiderivative is quick to find, and then no theorem is cited."""

    def is_simple(part: Term) -> bool:
        if part.op is Op.INTEGER_POW:
            return part.args[1].op is Op.NUMBER and abs(part.args[1].value) <= _HIGHEST_DEGREE
        return part.op in (Op.NAME, Op.ADD, Op.NEG, Op.MUL, Op.DIV)

    return all(is_simple(part) for part in subterms(body) if x in part.names)


def _by_library(integral: Term, branch: Branch) -> bool:
    if not branch.session.library:
        return False
    if (pieces := euler_integrals.pieces_of(branch, integral)) is not None:
        return euler_integrals.by_pieces(branch, integral, pieces)
    for change in changes.shifts(branch, integral):
        if (pieces := euler_integrals.pieces_of(branch, change.integral)) is not None:
            branch.terms[change.integral] = None
            is_known = euler_integrals.by_pieces(branch, change.integral, pieces)
            return is_known and branch.establish(change.instance, ROUTINE)
    return False


def _by_halves(integral: Term, branch: Branch) -> bool:
    """The library's integrals are over half of the line."""
    fn, a, b = integral.args
    halves = integral.with_args([fn, a, ZERO]), integral.with_args([fn, ZERO, b])
    if not (infinite_sign(a) and infinite_sign(b)):
        return False
    branch.terms.update(dict.fromkeys(halves))
    is_known = all(_by_library(half, branch) for half in halves)
    return is_known and branch.establish(at(integral_parts, integral, ZERO), ROUTINE)


def _by_simpler_form(integral: Term, branch: Branch) -> bool:
    """With a constant for each floor, or with the squares taken out of its roots."""
    (fn, a, b), x = integral.args, branch.session.new_name()
    body, inside = fn(x), branch.child(between(a, x, b))
    for step in (t for t in subterms(body) if t.op in (Op.FLOOR, Op.CEIL) and x in t.names):
        values = {estimate(point, step) for point in inside.points(step)}
        if len(values) == 1 and isinstance(value := values.pop(), fmpq):
            body = swapped(body, step, number(value))
    if any(t.op in (Op.SQRT, Op.POW) and t.args[0].op is Op.ADD for t in subterms(body)):
        from theory.search.proof.guesses import sympy_without_squares  # SymPy is slow to import

        plain = sympy_without_squares(inside.algebra, body, x)
        body = plain if plain is not None and _radicands(plain, x) < _radicands(body, x) else body
    if body == fn(x):
        return False
    simpler = integral.with_args([function(x, body), a, b])
    branch.prepare(simpler)
    if not branch.truth(has_value(simpler)):
        return False
    return branch.establish(at(linear_combination, integral, ONE, simpler.args[0]), ROUTINE)


def _radicands(term: Term, x: Term) -> int:
    """How often x stands under a root."""

    def count(part: Term) -> int:
        return int(part == x) + sum(map(count, part.args))

    roots = (t.args[0] for t in subterms(term) if t.op in (Op.SQRT, Op.POW))
    return sum(count(root) for root in roots if root.op is not Op.NAME)


def _by_symmetry(integral: Term, branch: Branch) -> bool:
    whole = symmetry.doubled(branch, integral)
    if whole is None:
        return False
    branch.terms[whole] = None
    if whole.args[0].args[0] == ZERO:
        return branch.establish(at(linear_combination, whole), ROUTINE)
    return _by_primitive(whole, branch)


def _by_change(integral: Term, branch: Branch) -> bool:
    def through(change: changes.ChangeOfIntegral, trial: Branch) -> bool:
        is_known = _evaluate(change.integral, trial, may_change=False)
        return is_known and trial.establish(change.instance, ROUTINE)

    candidates = changes.simplifications(branch, integral)
    if any(t.op is Op.ABS for t in subterms(integral, inside_functions=True)):
        candidates = changes.shifts(branch, integral)  # signs of waves are known near 0
    return any(
        branch.attempt(partial(through, change)) for change in islice(candidates, _MOST_CHANGES)
    )


def _primitive(branch: Branch, integrand: Term, x: Term, *, by_rules: bool = False) -> Term | None:
    from theory.search.proof.guesses import sympy_primitive  # SymPy is slow to import

    branch.session.budget.check()
    return sympy_primitive(branch.algebra, integrand, x, by_rules=by_rules)


def _by_primitive(integral: Term, branch: Branch, *, by_rules: bool = False) -> bool:
    (fn, a, b), x = integral.args, branch.session.new_name()
    inside, integrand = branch.child(between(a, x, b)), fn(x)
    if any(t.op in (Op.ABS, Op.MAX, Op.MIN) for t in subterms(integrand)):
        inside.prepare(integrand)
        angles.relate_angles(inside)
        powers.relate(inside)
        integrand = simplified(inside.algebra, integrand)
        if any(t.op is Op.ABS and x in t.names for t in subterms(integrand)):
            return False
    if (primitive := _primitive(inside, integrand, x, by_rules=by_rules)) is None:
        return False
    for guess in dict.fromkeys(_variants(inside, _real(inside, primitive), x, a)):
        if inside.plausible(call(Op.DEFINED, guess)):
            if branch.attempt(
                partial(by_antiderivative, integral=integral, primitive=function(x, guess))
            ):
                return True
    return False


def _variants(inside: Branch, primitive: Term, x: Term, start: Term) -> Iterator[Term]:
    """A constant of integration may have a pole at some value of a parameter."""
    yield primitive
    if primitive.names - {x} and not infinite_sign(start):
        from theory.search.proof.guesses import sympy_tidied

        anchored = primitive - function(x, primitive)(start)
        if (tidy := sympy_tidied(inside.algebra, anchored, x)) is not None:
            yield tidy


def _real(inside: Branch, term: Term) -> Term:
    """SymPy's log(u) stands for log|u|."""
    args = [_real(inside, arg) for arg in term.args]
    if term.op is Op.LOG and not inside.plausible(gt(args[0], 0)):
        args = [-args[0] if inside.plausible(lt(args[0], 0)) else call(Op.ABS, args[0])]
    return term.with_args(args)


def by_antiderivative(branch: Branch, integral: Term, primitive: Term) -> bool:
    _, a, b = integral.args
    if (start := find_limit(branch, from_inside(primitive, a, 1))) is None:
        return False
    if (end := find_limit(branch, from_inside(primitive, b, -1))) is None:
        return False
    return branch.establish(at(antiderivative, integral, primitive, start, end), ROUTINE)
