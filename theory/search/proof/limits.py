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
    flatten,
    function,
    infinite_sign,
    number,
    subterms,
    total,
)
from theory.kernel.evidence import Have, Rejected
from theory.kernel.meaning import has_value
from theory.kernel.polynomials import NEGATIVE, NULL, POSITIVE, sign_times
from theory.kernel.rules import axiom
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
from theory.search.proof import lemmas, limit_forms, powers
from theory.search.proof.branch import ROUTINE, Branch, at
from theory.search.proof.forms import (
    power_product,
    simplified,
)
from theory.search.proof.preparation import settle_sign
from theory.search.witness.sampler import observe

_CLOSE = number(10) ** -30
_DEEPEST_REWRITING = 7
_MOST_FAILURES = 40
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
        usual = (self._by_lemmas, self._by_laws, self._by_rewriting, self._by_quotients)
        for strategy in only or (*usual, self._by_envelope, self._by_sides):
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

    def _by_rewriting(self, branch: Branch, body: Term, depth: int) -> Term | None:
        forms = self._equal_forms(branch, body, depth)
        return self._squeezed(branch, body, depth, ((form, form) for form in forms))

    def _by_envelope(self, branch: Branch, body: Term, depth: int) -> Term | None:
        factors = limit_forms.factors_of(body)
        calm = [(f, n) for f, n in factors if not (f.op in (Op.SIN, Op.COS) and n > 0)]
        if not 0 < len(calm) < len(factors):
            return None
        envelope = call(Op.ABS, power_product(calm))
        return self._squeezed(branch, body, depth, [(-envelope, envelope)])

    def _squeezed(
        self, branch: Branch, body: Term, depth: int, candidates: Iterable[lemmas.Bounds]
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
                if trial.establish(at(squeeze, self.way.of(body), value, *functions), ROUTINE):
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
        if body.op not in (Op.ADD, Op.MUL, Op.DIV) or not self._is_explicit(body):
            return
        nearby = self._near(body)
        simple = simplified(nearby.algebra, body)
        if limit_forms.weight(simple, self.x) < limit_forms.weight(body, self.x):
            yield simple
        if self.way.direction:
            yield from limit_forms.in_reciprocals(nearby.algebra, body, self.x)
        if body.op is Op.ADD:
            yield from limit_forms.without_cancellation(body)
            yield from self._dominated_sums(branch, body, depth)
            yield from [simple] * (simple.op is Op.DIV)
            return
        factors = limit_forms.factors_of(body)
        steady = [(f, n) for f, n in factors if self._is_steady(branch, f, depth)]
        moving = [pair for pair in factors if pair not in steady]
        if steady:
            yield power_product(steady) * power_product(moving)
            return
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
