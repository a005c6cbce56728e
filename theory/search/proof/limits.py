"""Finding a limit together with its proof: by the limit laws, rewriting, squeezing, l'Hôpital."""

from collections.abc import Callable, Iterable, Iterator

from numerics.exact.balls import Point
from numerics.exact.derivatives import NoFormula, derivative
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
    flatten,
    function,
    infinite_sign,
    is_endless,
    is_natural_literal,
    lt,
    number,
    substitute,
    subterms,
    total,
)
from theory.kernel.evidence import Have, Rejected
from theory.kernel.meaning import compare, has_value
from theory.kernel.polynomials import NEGATIVE, NULL, POSITIVE, sign_times
from theory.kernel.rules import axiom
from theory.kernel.rules.calculus import continuity
from theory.kernel.rules.existence import example
from theory.kernel.rules.limits import (
    Approach,
    hospital,
    limit_along_integers,
    limit_by_sides,
    limit_is_unique,
    limit_law,
    limit_needs_values,
    limit_of_leaf,
    squeeze,
    tends,
)
from theory.kernel.rules.spans import ratio_test, series_is_limit
from theory.search.proof import gammas, lemmas, limit_forms, majorants, powers, sums
from theory.search.proof.branch import CALCULUS, ROUTINE, Branch, Effort, at
from theory.search.proof.forms import (
    power_product,
    simplified,
    swapped,
)
from theory.search.proof.preparation import settle_sign
from theory.search.witness.sampler import observe

_CLOSE = number(10) ** -30
_DEEPEST_REWRITING = 7
_MOST_FAILURES = 40
_ENTIRE = {Op.ADD, Op.NEG, Op.MUL, Op.EXP, Op.SIN, Op.COS, Op.ERF, Op.NAME, Op.INTEGRAL}
_EITHER_INFINITY = [INFINITY, MINUS_INFINITY]

_Strategy = Callable[[Branch, Term, int], Term | None]


def evaluate_limit(branch: Branch, limit: Term) -> None:
    """Establish a limit's value, or the one-sided limits that show that it has none."""
    value = find_limit(branch, limit)
    if value is None and _is_two_sided(limit):
        for side in (Term(Op.LIMIT, limit.args, side) for side in (-1, 1)):
            if find_limit(branch, side) is not None:
                branch.apply(at(limit_is_unique, side))
        branch.apply(*(at(limit_by_sides, limit, v) for v in (limit, *_EITHER_INFINITY)))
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
    finder = _Finder(branch, limit)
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


class _Finder:
    def __init__(self, branch: Branch, limit: Term) -> None:
        self.way = Approach(limit, branch.session.new_name(limit.args[0].value))
        self.x = self.way.x
        # The depth from which each attempt is given up; -1 while it is under way.
        self.blocked: dict[tuple[Term, tuple[_Strategy, ...]], int] = {}
        self.outer = branch.fork()
        self._nearby: Branch | None = None

    def find(self, branch: Branch, body: Term, depth: int) -> Term | None:
        limit = self.way.of(body)
        for end in _EITHER_INFINITY:
            if branch.truth(tends(limit, end)):
                return end
        # The limit in hand may be assumed to exist, but is no answer to itself.
        if branch.truth(has_value(limit)) and limit != self.way.limit:
            return simplified(branch.algebra, limit)
        return self.derive(branch, body, depth)

    def derive(self, branch: Branch, body: Term, depth: int, *only: _Strategy) -> Term | None:
        """Work in a subproof, so that only the result stays in the branch."""
        limit = self.way.of(body)
        if self.blocked.get((body, only), depth + 1) <= depth or len(self.blocked) > _MOST_FAILURES:
            return None
        self.blocked[body, only] = -1
        discrete = (self._by_ratios, self._by_stirling, self._by_series, self._by_closed_forms)
        usual: tuple[_Strategy, ...] = (
            self._by_lemmas,
            *discrete,
            self._by_laws,
            self._by_entire_quotient,
        )
        later: tuple[_Strategy, ...] = (
            self._by_rewriting,
            self._by_quotients,
            self._by_envelope,
            self._by_sides,
        )
        if not only and body == self.way.body and self._is_at_a_corner(branch):
            usual, later = (self._by_lemmas, self._by_sides), ()
        for strategy in only or (*usual, self._by_steps, *later):
            child = branch.child()
            try:
                value = strategy(child, body, depth)
            except (Rejected, NoFormula):
                continue
            if value is not None and (proof := child.by_signs(tends(limit, value))) is not None:
                del self.blocked[body, only]
                branch.terms[limit] = None
                branch.record(Have(tends(limit, value), proof))
                if not infinite_sign(value):
                    branch.prepare(value)
                return value
        self.blocked[body, only] = depth
        return None

    def _by_laws(self, branch: Branch, body: Term, depth: int) -> Term | None:
        limit = self.way.of(body)
        if body == self.x or self.x not in body.names:
            value = self.way.point if body == self.x else body
            return value if branch.establish(at(limit_of_leaf, limit), ROUTINE) else None
        if body.op in BINDERS:
            return None
        parts = []
        for arg in body.args:
            if (part := self.find(branch, arg, depth)) is None:
                return None
            parts.append(part)
        for value in _possible_values(branch, body, parts):
            if branch.establish(at(limit_law, limit, value, *parts), ROUTINE):
                return value
        return None

    def _by_lemmas(self, branch: Branch, body: Term, depth: int) -> Term | None:
        bounds = lemmas.bounds_on(branch, body)
        moving = (pair for pair in bounds if any(b is not None and self.x in b.names for b in pair))
        return self._squeezed(branch, body, depth, moving)

    @property
    def _is_sequence(self) -> bool:
        return self.x.sort is Sort.INTEGER and self.way.direction > 0

    def _by_ratios(self, branch: Branch, body: Term, depth: int) -> Term | None:
        """For a product with a factorial or a geometric factor."""
        factors = [f for f, _ in limit_forms.factors_of(body) if self.x in f.names]
        is_geometric = any(f.op in POWERS and self.x not in f.args[0].names for f in factors)
        if not (self._is_sequence and (is_geometric or self._factorials(body))) or depth > 2:
            return None
        algebra = self._near(self.x).algebra
        ratio = limit_forms.successive_ratio(algebra, body, self.x)
        if self._factorials(ratio) or limit_forms.has_symbolic_power(ratio, self.x):
            return None
        if (value := self.find(branch, ratio := simplified(algebra, ratio), depth + 1)) is None:
            return None
        if not infinite_sign(value) and branch.plausible(lt(call(Op.ABS, value), 1)):
            instance = at(ratio_test, self.way.of(body), function(self.x, ratio), value)
            return ZERO if branch.establish(instance, ROUTINE) else None
        if self._factorials(body) and branch.plausible(compare(Op.GT, value, 1)):
            inverse = power_product(limit_forms.factors_of(body, -1))
            if self.derive(branch, inverse, depth + 1, self._by_ratios) is not None:
                if self.derive(branch, 1 / inverse, depth + 1, self._by_laws) is not None:
                    return self._same(branch, body, 1 / inverse, depth)
        return None

    def _factorials(self, body: Term) -> list[Term]:
        parts = (t for t in subterms(body) if self.x in t.names)
        return [
            t for t in parts if t.op in (Op.FACTORIAL, Op.BINOMIAL) and self.x in t.args[-1].names
        ]

    def _by_stirling(self, branch: Branch, body: Term, depth: int) -> Term | None:
        """With each n! as Stirling's formula times exp(e), where e is between 0 and 1/(12 n)."""
        factorials = self._factorials(body)
        if not (self._is_sequence and factorials and branch.session.library):
            return None
        errors = {gammas.stirling_error(t): t.args[0] for t in factorials if t.op is Op.FACTORIAL}
        if body in errors:
            branch.first_time("induction")  # it would only be a slow way to fail
            return self._squeezed(branch, body, depth, [(ZERO, 1 / (12 * errors[body]))], CALCULUS)
        if depth or body != self.way.body or body.op is Op.FACTORIAL:
            return None
        form = gammas.with_errors_apart(self._near(body), body, self.x)
        return None if form is None else self._squeezed(branch, body, depth, [(form, form)])

    def _by_series(self, branch: Branch, body: Term, depth: int) -> Term | None:
        """The limit of partial sums."""
        if not (self._is_sequence and body.op is Op.SUM and body.args[2] == self.x):
            return None
        series = body.with_args([*body.args[:2], INFINITY])
        if self.x in series.names:
            return None
        branch.prepare(series)
        branch.apply(at(series_is_limit, series))
        if branch.truth(has_value(series)):
            return simplified(branch.algebra, series)
        (fn, first, _), k = body.args, branch.session.new_name(Sort.INTEGER)
        *_, lower = None, *majorants.by_integral_test(branch, fn(k), k)
        if lower is None or self.find(branch, lower(self.x), depth + 1) != INFINITY:
            return None
        bounds = [(lower(self.x) - lower(first - 1), None)]
        return self._squeezed(branch, body, depth, bounds, CALCULUS)

    def _by_closed_forms(self, branch: Branch, body: Term, depth: int) -> Term | None:
        """With its sums, integrals and derivatives worked out."""
        if self._is_explicit(body) or (depth and body.op not in BINDERS):
            return None
        if not self.way.direction and (value := self._by_continuity(branch, body)) is not None:
            return value
        nearby = None
        for part in subterms(body):
            if part.op in (Op.SUM, Op.INTEGRAL, Op.DIFF) and self.x in part.names:
                nearby = nearby or self._near(body)  # costly where the body has a root
                if part.op is Op.SUM and not is_endless(part):
                    sums.close(nearby, part)
                form = swapped(body, part, simplified(nearby.algebra, part))
                if self._is_explicit(form):
                    return self._squeezed(branch, body, depth, [(form, form)], CALCULUS)
        return None

    def _by_continuity(self, branch: Branch, body: Term) -> Term | None:
        value = substitute(body, {self.x: self.way.point})
        if not branch.plausible(call(Op.DEFINED, value)):
            return None
        if not branch.establish(at(continuity, self.way.of(body)), ROUTINE):
            return None
        branch.prepare(value)
        return simplified(branch.algebra, value)

    def _by_entire_quotient(self, branch: Branch, body: Term, depth: int) -> Term | None:
        """L'Hôpital's rule is sure to end on these, so it comes before any rewriting."""
        if self.way.direction or body.op is not Op.DIV:
            return None
        parts = (t for t in subterms(*body.args) if self.x in t.names)
        if all(
            t.op in _ENTIRE or (t.op in POWERS and is_natural_literal(t.args[1])) for t in parts
        ):
            return self._by_hospital(branch, body, depth) if depth <= _DEEPEST_REWRITING else None
        return None

    def _by_rewriting(self, branch: Branch, body: Term, depth: int) -> Term | None:
        forms = self._equal_forms(branch, body, depth)
        return self._squeezed(branch, body, depth, ((form, form) for form in forms))

    def _is_at_a_corner(self, branch: Branch) -> bool:
        """Then each side has a formula of its own."""
        if not _is_two_sided(self.way.limit):
            return False
        parts = [t for t in subterms(self.way.body) if self.x in t.names]
        gaps = [t.args[0] for t in parts if t.op is Op.ABS]
        gaps += [t.args[0] - t.args[1] for t in parts if t.op in (Op.MAX, Op.MIN)]
        return any(branch.truth(eq(substitute(g, {self.x: self.way.point}), 0)) for g in gaps)

    def _by_steps(self, branch: Branch, body: Term, depth: int) -> Term | None:
        """A floor or a ceiling is constant beside a jump, and within 1 of what it rounds."""
        steps = [t for t in subterms(body) if t.op in (Op.FLOOR, Op.CEIL) and self.x in t.names]
        if len(steps) != 1:
            return None
        (inside,), way = steps[0].args, -1 if steps[0].op is Op.FLOOR else 1
        if body != steps[0]:
            near, far = (swapped(body, steps[0], bound) for bound in (inside, inside + way))
            value = self.find(branch, inside, depth)
            is_unbounded = value is not None and infinite_sign(value)
            return (
                self._squeezed(branch, body, depth, [(near, far), (far, near)])
                if is_unbounded
                else None
            )
        if (value := self.find(branch, inside, depth)) is None or infinite_sign(value):
            return None
        levels = [body.with_args([value]), body.with_args([value]) + way]
        branch.prepare(*levels)
        return self._squeezed(branch, body, depth, ((level, level) for level in levels), CALCULUS)

    def _by_envelope(self, branch: Branch, body: Term, depth: int) -> Term | None:
        factors = limit_forms.factors_of(body)
        calm = [(f, n) for f, n in factors if not (limit_forms.is_wave(f) and n > 0)]
        if not 0 < len(calm) < len(factors):
            return None
        envelope = call(Op.ABS, power_product(calm))
        return self._squeezed(branch, body, depth, [(-envelope, envelope)])

    def _squeezed(
        self,
        branch: Branch,
        body: Term,
        depth: int,
        candidates: Iterable[lemmas.Bounds],
        effort: Effort = ROUTINE,
    ) -> Term | None:
        if depth > _DEEPEST_REWRITING or self.x not in body.names:
            return None
        for below, above in candidates:
            if body in (below, above):
                continue
            trial = branch.fork()
            known = above if above is not None else below
            value = None if known is None else self.find(trial, known, depth + 1)
            if known is None or value is None:
                continue
            # A bound on one side only must be met by the limit itself on the other.
            stand_in = known if infinite_sign(value) else value
            bounds = [stand_in if bound is None else bound for bound in (below, above)]
            if all(self.find(trial, bound, depth + 1) is not None for bound in bounds):
                functions = (function(self.x, bound) for bound in bounds)
                if trial.establish(at(squeeze, self.way.of(body), value, *functions), effort):
                    branch.adopt(trial)
                    return value
        return None

    def _near(self, term: Term) -> Branch:
        """A scratch branch in which x is close to its point, for learning signs."""
        if self._nearby is None:
            margin = number(100) if self.way.direction else 1 / number(100)
            self._nearby = self.outer.child(self.way.near(self.x, margin))
        nearby = self._nearby.fork()
        nearby.prepare(term)
        return nearby

    def _is_explicit(self, body: Term) -> bool:
        return not any(t.op in BINDERS and self.x in t.names for t in subterms(body))

    def _equal_forms(self, branch: Branch, body: Term, depth: int) -> Iterator[Term]:
        if body.op in POWERS and body.args[1].op is not Op.NUMBER:
            yield limit_forms.power_as_exponential(body)
        if body.op is Op.TAN:
            yield call(Op.SIN, *body.args) / call(Op.COS, *body.args)
        if body.op not in (Op.ADD, Op.MUL, Op.DIV) or not self._is_explicit(body):
            return
        nearby = self._near(body)
        simple = simplified(nearby.algebra, body)
        if limit_forms.weight(simple, self.x) < limit_forms.weight(body, self.x):
            yield simple
        if self.way.direction:
            yield from limit_forms.in_reciprocals(nearby.algebra, body, self.x)
        if body.op is Op.ADD:
            yield from limit_forms.without_cancellation(nearby.algebra, body)
            yield from self._dominated_sums(branch, body, depth)
            yield from [simple] * (simple.op is Op.DIV)
            return
        factors = limit_forms.factors_of(body)
        steady = [(f, n) for f, n in factors if self._is_steady(branch, f, depth)]
        moving = [pair for pair in factors if pair not in steady]
        if steady:
            yield power_product(steady) * power_product(moving)
            return
        if self.way.direction and limit_forms.has_symbolic_power(body, self.x):
            yield from self._by_leaders(branch, moving, depth)
        yield from limit_forms.distributed(moving)
        if limit_forms.has_symbolic_power(body, self.x):
            powers.relate(nearby)
            yield from limit_forms.product_as_exponential(nearby.algebra, body, self.x)
        yield from limit_forms.under_one_root(nearby.algebra, body)

    def _is_steady(self, branch: Branch, factor: Term, depth: int) -> bool:
        if self.x not in factor.names:
            return True
        value = self.find(branch, factor, depth)
        return (
            value is not None and not infinite_sign(value) and not branch.algebra.sign(value) & NULL
        )

    def _by_leaders(
        self, branch: Branch, factors: limit_forms.Factors, depth: int
    ) -> Iterator[Term]:
        """A quotient of sums as that of their largest summands, times what has a finite limit."""
        if not any(n < 0 and factor.op is Op.ADD for factor, n in factors):
            return
        leaders, rests = [], []
        for factor, n in factors:
            forms = self._dominated_sums(branch, factor, depth) if factor.op is Op.ADD else ()
            leader, rest = next(iter(forms), factor * ONE).args
            leaders.append((leader, n))
            rests.append((rest, n))
        if leaders != factors:
            yield power_product(leaders) * power_product(rests)

    def _dominated_sums(self, branch: Branch, body: Term, depth: int) -> Iterator[Term]:
        """g + h as g * (1 + h/g), for an unbounded summand g that the others do not cancel."""
        summands = list(flatten(Op.ADD, body))
        for i, leader in enumerate(summands):
            value = self.find(branch, leader, depth)
            if value is not None and infinite_sign(value):
                rest = total(ONE if j == i else s / leader for j, s in enumerate(summands))
                share = self.derive(branch, rest, depth + 1, self._by_laws)
                if share is not None and not infinite_sign(share):
                    yield leader * rest
                    return

    def _by_quotients(self, branch: Branch, body: Term, depth: int) -> Term | None:
        if body.op not in (Op.MUL, Op.DIV) or self.x.sort is not Sort.REAL:
            return None
        for quotient in limit_forms.quotients(body) if depth <= _DEEPEST_REWRITING else ():
            value = self.derive(branch, quotient, depth, self._by_hospital)
            if value is not None:
                return value if quotient == body else self._same(branch, body, quotient, depth)
        return None

    def _same(self, branch: Branch, body: Term, form: Term, depth: int) -> Term | None:
        return self._squeezed(branch, body, depth, [(form, form)])

    def _by_hospital(self, branch: Branch, body: Term, depth: int) -> Term | None:
        top, bottom = (self.find(branch, part, depth) for part in body.args)
        if top is None or bottom is None:
            return None
        vanishes = all(
            not infinite_sign(v) and branch.algebra.sign(v) == NULL for v in (top, bottom)
        )
        if not vanishes and not infinite_sign(bottom):
            return None
        top_slope, bottom_slope = (derivative(part, self.x)[0] for part in body.args)
        slopes = top_slope / bottom_slope
        simple = simplified(self._near(slopes).algebra, slopes)
        if limit_forms.weight(simple, self.x) > 2 * limit_forms.weight(body, self.x):
            return None
        if simple == slopes:
            value = self.find(branch, slopes, depth + 1)
        else:
            value = self._same(branch, slopes, simple, depth)
        if value is not None and branch.establish(at(hospital, self.way.of(body), value), ROUTINE):
            return value
        return None

    def _by_sides(self, branch: Branch, body: Term, depth: int) -> Term | None:
        """Pass to a real variable, or to the two one-sided limits."""
        limit = self.way.of(body)
        if self.x.sort is Sort.INTEGER and body.op in (Op.MUL, Op.DIV) and self._is_explicit(body):
            real = branch.session.new_name()
            value = find_limit(
                branch, limit.with_args([function(real, limit.args[0](real)), self.way.point])
            )
            if value is not None and branch.establish(
                at(limit_along_integers, limit, value), ROUTINE
            ):
                return value
        if _is_two_sided(limit) and body == self.way.body:
            left, right = (find_limit(branch, Term(Op.LIMIT, limit.args, s)) for s in (-1, 1))
            if left is not None and right is not None:
                branch.apply(at(limit_by_sides, limit, right))
                return right
        return None


def _possible_values(branch: Branch, body: Term, parts: list[Term]) -> list[Term]:
    """Guesses at a limit from those of its parts; the kernel's law says which is right."""
    finite = [part for part in parts if not infinite_sign(part)]
    if body.op not in (Op.ADD, Op.NEG):
        for part in finite:
            settle_sign(branch, part)
    if len(finite) == len(parts):
        if body.op is Op.DIV and branch.algebra.sign(parts[1]) == NULL:
            return [] if branch.algebra.sign(parts[0]) & NULL else _EITHER_INFINITY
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
            own = {1: POSITIVE, -1: NEGATIVE}.get(infinite_sign(part)) or branch.algebra.sign(part)
            sign = sign_times(sign, own)
        if sign == NULL:
            return _EITHER_INFINITY if body.op is Op.DIV else []
        return {POSITIVE: [INFINITY], NEGATIVE: [MINUS_INFINITY]}.get(sign, [])
    horizontal = {Op.ATAN: [PI / 2, -PI / 2], Op.TANH: [ONE, -ONE], Op.ERF: [ONE, -ONE]}
    return horizontal.get(body.op, [*_EITHER_INFINITY, ZERO, *finite[:1]])
