"""Finding a limit together with its proof: by the limit laws, rewriting, squeezing, l'Hôpital."""

from collections.abc import Iterator

from numerics.derivatives import NoFormula, derivative
from numerics.terms import (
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
    product,
    subterms,
    total,
)
from theory.kernel.evidence import Have, Rejected
from theory.kernel.meaning import has_value
from theory.kernel.polynomials import NEGATIVE, NULL, POSITIVE, sign_times, sparse
from theory.kernel.rules.limits import (
    Approach,
    hospital,
    limit_along_integers,
    limit_by_sides,
    limit_is_unique,
    limit_law,
    limit_of_leaf,
    squeeze,
    tends,
)
from theory.kernel.rules.logarithms import logarithm
from theory.search.proof import lemmas, powers
from theory.search.proof.branch import ROUTINE, Branch, at
from theory.search.proof.forms import (
    EXPONENTIALS,
    monomial_term,
    positive_form,
    power_product,
    simplified,
)
from theory.search.proof.preparation import settle_sign

_DEEPEST_REWRITING = 7
_EITHER_INFINITY = [INFINITY, MINUS_INFINITY]


def evaluate_limit(branch: Branch, limit: Term) -> None:
    """Establish a limit's value, or the one-sided limits that show that it has none."""
    value = find_limit(branch, limit)
    if value is None and _is_two_sided(limit):
        for side in (Term(Op.LIMIT, limit.args, side) for side in (-1, 1)):
            if find_limit(branch, side) is not None:
                branch.apply(at(limit_is_unique, side))
        branch.apply(*(at(limit_by_sides, limit, v) for v in (limit, *_EITHER_INFINITY)))
    branch.apply(at(limit_is_unique, limit))


def find_limit(branch: Branch, limit: Term) -> Term | None:
    """The limit's value, which may be infinite; it is then a fact of the branch."""
    branch.terms[limit] = None
    finder = _Finder(branch, limit)
    return finder.derive(branch, finder.way.body, 0)


def _is_two_sided(limit: Term) -> bool:
    return limit.value == 0 and not infinite_sign(limit.args[1])


class _Finder:
    def __init__(self, branch: Branch, limit: Term) -> None:
        self.way = Approach(limit, branch.session.new_name(limit.args[0].value))
        self.x = self.way.x
        self.blocked: set[Term] = set()  # being worked on, or given up
        self.outer = branch.fork()
        self._nearby: Branch | None = None

    def find(self, branch: Branch, body: Term, depth: int) -> Term | None:
        limit = self.way.of(body)
        for end in _EITHER_INFINITY:
            if branch.truth(tends(limit, end)):
                return end
        if branch.truth(has_value(limit)):
            return simplified(branch.algebra, limit)
        return self.derive(branch, body, depth)

    def derive(self, branch: Branch, body: Term, depth: int) -> Term | None:
        """Work in a subproof, so that only the result stays in the branch."""
        limit = self.way.of(body)
        if body in self.blocked:
            return None
        self.blocked.add(body)
        strategies = (self._by_lemmas, self._by_laws, self._by_rewriting, self._by_hospital)
        for strategy in (*strategies, self._by_sides):
            child = branch.child()
            try:
                value = strategy(child, body, depth)
            except (Rejected, NoFormula):
                continue
            if value is not None and (proof := child.by_signs(tends(limit, value))) is not None:
                self.blocked.remove(body)
                branch.terms[limit] = None
                branch.record(Have(tends(limit, value), proof))
                if not infinite_sign(value):
                    branch.prepare(value)
                return value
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
        return self._squeezed(branch, body, depth, self._bounds(branch, body, depth))

    def _squeezed(
        self, branch: Branch, body: Term, depth: int, candidates: Iterator[lemmas.Bounds]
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

    def _bounds(self, branch: Branch, body: Term, depth: int) -> Iterator[lemmas.Bounds]:
        if any(t.op is Op.ROOT and self.x in t.names for t in subterms(body)):
            return
        for equal in self._equal_forms(branch, body, depth):
            yield equal, equal
        factors = _factors(body)
        calm = [(f, n) for f, n in factors if not (f.op in (Op.SIN, Op.COS) and n > 0)]
        if len(calm) < len(factors) and calm:
            envelope = call(Op.ABS, power_product(calm))
            yield -envelope, envelope

    def _near(self, *terms: Term) -> Branch:
        """A scratch branch in which x is close to its point, for learning signs."""
        if self._nearby is None:
            margin = number(100) if self.way.direction else 1 / number(100)
            self._nearby = self.outer.child(self.way.near(self.x, margin))
        nearby = self._nearby.fork()
        nearby.prepare(*terms)
        powers.relate(nearby)
        return nearby

    def _equal_forms(self, branch: Branch, body: Term, depth: int) -> Iterator[Term]:
        if body.op in POWERS and body.args[1].op is not Op.NUMBER:
            base, exponent = body.args
            if exponent.op is Op.NEG and exponent.args[0].op is Op.NUMBER:
                yield 1 / base ** exponent.args[0]
            else:
                yield call(Op.EXP, exponent * call(Op.LOG, base))
        if body.op not in (Op.ADD, Op.MUL, Op.DIV):
            return
        nearby = self._near(body)
        simple = simplified(nearby.algebra, body)
        if self._weight(simple) < self._weight(body):
            yield simple
        if body.op is Op.ADD:
            yield from self._dominated_sums(branch, body, depth)
            if simple.op is Op.DIV:
                yield simple
            return
        factors = _factors(body)
        steady = [(f, n) for f, n in factors if self._is_steady(branch, f, depth)]
        moving = [pair for pair in factors if pair not in steady]
        if steady and moving and body != power_product(steady) * power_product(moving):
            yield power_product(steady) * power_product(moving)
            return
        if not steady:
            yield from self._indeterminate_products(nearby, body, moving)

    def _weight(self, term: Term) -> int:
        return (term == self.x) + sum(map(self._weight, term.args)) if self.x in term.names else 0

    def _is_steady(self, branch: Branch, factor: Term, depth: int) -> bool:
        if self.x not in factor.names:
            return True
        value = self.find(branch, factor, depth)
        return (
            value is not None and not infinite_sign(value) and not branch.algebra.sign(value) & NULL
        )

    def _dominated_sums(self, branch: Branch, body: Term, depth: int) -> Iterator[Term]:
        """g + h as g * (1 + h/g), for each unbounded summand g."""
        summands = list(flatten(Op.ADD, body))
        for i, leader in enumerate(summands):
            value = self.find(branch, leader, depth)
            if value is not None and infinite_sign(value):
                rest = [ONE if j == i else s / leader for j, s in enumerate(summands)]
                limits = (self.find(branch, share, depth + 1) for share in rest)
                if all(v is not None and not infinite_sign(v) for v in limits):
                    yield leader * total(rest)
                    return

    def _indeterminate_products(
        self, nearby: Branch, body: Term, factors: list[tuple[Term, int]]
    ) -> Iterator[Term]:
        sums = [f for f, n in factors if f.op is Op.ADD and n == 1]
        symbolic = any(
            t.op in EXPONENTIALS and t.args[-1].op is not Op.NUMBER and self.x in t.names
            for t in subterms(body)
        )
        if symbolic and nearby.algebra.sign(body) in (NEGATIVE, POSITIVE) and not sums:
            yield self._as_exponential(nearby, body)
        if symbolic and sums:
            others = [pair for pair in factors if pair[0] is not sums[0]]
            yield total(power_product([(s, 1), *others]) for s in flatten(Op.ADD, sums[0]))
        if all(n > 0 for _, n in factors) and len(factors) > 1:
            for i in sorted(range(len(factors)), key=lambda i: factors[i][0].op is Op.LOG):
                others = factors[:i] + factors[i + 1 :]
                yield power_product(others) / (1 / power_product([factors[i]]))
        elif body != power_product(factors):
            yield power_product(factors)

    def _as_exponential(self, nearby: Branch, body: Term) -> Term:
        """exp(log(body)), with like terms in x collected."""
        algebra = nearby.algebra
        negative = algebra.sign(body) == NEGATIVE
        log = algebra.ratio(logarithm(positive_form(algebra, -body if negative else body))[0])
        bottom = total(monomial_term(algebra, *term) for term in sparse(log.bottom))
        groups: dict[Term, list[Term]] = {}
        for monomial, coefficient in sparse(log.top):
            moving = tuple(p for p in monomial if self.x in algebra.atoms[p[0]].names)
            fixed = tuple(p for p in monomial if p not in moving)
            key = power_product([(algebra.atoms[atom], n) for atom, n in moving])
            groups.setdefault(key, []).append(monomial_term(algebra, fixed, coefficient))
        exponent = total(product([total(weights), key]) for key, weights in groups.items())
        exponential = call(Op.EXP, exponent if bottom == ONE else exponent / bottom)
        return -exponential if negative else exponential

    def _by_hospital(self, branch: Branch, body: Term, depth: int) -> Term | None:
        if body.op is not Op.DIV or depth > _DEEPEST_REWRITING or self.x.sort is not Sort.REAL:
            return None
        top, bottom = (self.find(branch, part, depth) for part in body.args)
        if top is None or bottom is None:
            return None
        vanishes = all(
            not infinite_sign(v) and branch.algebra.sign(v) == NULL for v in (top, bottom)
        )
        if not vanishes and not infinite_sign(bottom):
            return None
        top_slope, bottom_slope = (derivative(part, self.x)[0] for part in body.args)
        value = self.find(branch, top_slope / bottom_slope, depth + 1)
        if value is not None and branch.establish(at(hospital, self.way.of(body), value), ROUTINE):
            return value
        return None

    def _by_sides(self, branch: Branch, body: Term, depth: int) -> Term | None:
        """Pass to a real variable, or to the two one-sided limits."""
        limit = self.way.of(body)
        if self.x.sort is Sort.INTEGER and body.op is Op.DIV:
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


def _factors(term: Term, exponent: int = 1) -> list[tuple[Term, int]]:
    if term.op is Op.MUL:
        return [pair for arg in term.args for pair in _factors(arg, exponent)]
    if term.op is Op.DIV:
        return _factors(term.args[0], exponent) + _factors(term.args[1], -exponent)
    if term.op is Op.NEG:
        return [(number(-1), 1), *_factors(term.args[0], exponent)]
    return [] if term == ONE else [(term, exponent)]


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
    horizontal = {Op.ATAN: [PI / 2, -PI / 2], Op.TANH: [ONE, -ONE]}
    return horizontal.get(body.op, [*_EITHER_INFINITY, ZERO, *finite[:1]])
