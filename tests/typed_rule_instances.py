"""Random arguments for each rule about typed terms, drawn so that its conditions often hold."""

from typed_terms import ARRAYS, COLUMN, INTEGER, NAMES, OUTCOME, REAL, SQUARE, TRUTH, WIDE

from numerics.terms.definitions import bound, identity, inner, zero
from numerics.terms.sorts import Array
from numerics.terms.tree import ONE, TRUE, ZERO, Op, Term, all_of, call, le, lt, number, relation
from theory.kernel.meaning import for_all, holds

_RANGED = (Op.SUM, Op.SUM, Op.PRODUCT, Op.MAXIMUM)
A, B, C, F, U, X, Y, Z, n, s, x, y = (NAMES[label] for label in "ABCFUXYZnsxy")


def _small(d, own=REAL):
    return d.term(own, d.one(0, 1, 1, 2))


def _ranged(d, operators=_RANGED):
    op = d.one(*operators)
    own = d.one(REAL, REAL, COLUMN) if op is Op.SUM else REAL
    return call(op, d.function(INTEGER, own, 1), *d.limits())


def _integer(d):
    return d.one(d.index(), d.index(), ONE, number(2), call(Op.FLOOR, 1 / s), s)


def _equal(d, term):
    """Mostly another way to write it."""
    if term.op in (Op.FUNCTION, Op.NAME) and term.sort not in (INTEGER, REAL, *ARRAYS):
        return term
    if term.sort is OUTCOME:
        return term
    return d.one(term, term + zero(term.sort), 2 * term - term, _small(d, term.sort))


def _specialise(d):
    own = d.one(INTEGER, INTEGER, OUTCOME, COLUMN)

    def claim(u):
        if own is INTEGER and d.one(True, False):
            return d.one(le(u, u * u), relation(Op.NE, 2 * u, ONE), holds(le(0, 1 / (u * u + 1))))
        value = _small(d)
        return holds(d.one(le(0, value**2), le(-9, value), _small(d, TRUTH)))

    value = d.one(_small(d, own), _small(d, own), number(1) / 2)
    return for_all(lambda _: TRUE, d.binding(own, claim), own), value


def _equal_arguments(d):
    left = d.one(
        NAMES["f"](_small(d)),
        NAMES["v"](d.index()),
        NAMES["W"](d.index(), NAMES["omega"]),
        call(Op.ENTRY, _small(d, COLUMN), d.index()),
        call(Op.GRADIENT, bound(COLUMN, NAMES["g"]), _small(d, COLUMN)),
        call(Op.DIFF, bound(REAL, NAMES["f"]), _small(d)),
        _ranged(d),
    )
    return left, left.with_args(_equal(d, arg) for arg in left.args)


def _termwise(d):
    small = d.one(_ranged(d), _ranged(d), call(Op.MEAN, d.function(OUTCOME, REAL, 1)))
    fn, *ends = small.args

    def above(k):
        own = fn(k)
        if own.sort is COLUMN:
            return _equal(d, own)
        return d.one(own + 0, own + 1, own + _small(d) ** 2, call(Op.ABS, own), _small(d))

    big = small.with_args([d.binding(fn.value, above), *ends])
    return [relation(d.one(Op.EQ, Op.LE, Op.LT) if small.sort is REAL else Op.EQ, small, big)]


def _supremum(d):
    own = d.one(INTEGER, INTEGER, OUTCOME)

    def members(k):
        within = all_of(le(d.one(0, 1, 2), k), d.one(le, lt)(k, n)) if own is INTEGER else F(k)
        return call(Op.TUPLE, d.term(REAL, 1), d.one(within, all_of(within, d.term(TRUTH, 1))))

    member = d.one(_integer(d), ONE, n) if own is INTEGER else NAMES["omega"]
    return call(Op.SUPREMUM, d.binding(own, members)), member


def _least_bound(d):
    supremum, member = _supremum(d)
    return supremum, d.one(number(0), ONE, number(3), number(50), _small(d)), member


def _factorised(d):
    def of(quantity):
        def body(w):
            value = quantity(w)
            own = inner(value, value) if value.sort is COLUMN else value
            options = value, own**2, s * own + 1, call(Op.EXP, own), own * x, Z(w), own * Y(w)
            return d.one(*options, s)

        return bound(OUTCOME, body)

    quantities = d.one((X, Y), (Y, X), (U, Y), (X, Z), (X, Y, bound(OUTCOME, lambda _: s)))
    members = bound(OUTCOME, lambda w: call(Op.TUPLE, *(own(w) for own in quantities)))
    left, right = d.one(quantities[:2], quantities[:2], quantities[:1] * 2)
    return call(Op.INDEPENDENT, members), of(left), of(right)


def _pair_of_arrays(d):
    own = d.one(*ARRAYS)
    return _small(d, own), _small(d, own)


def _entry_of_product(d):
    own = d.one(*ARRAYS)
    size = d.one("d", "p", None) if own.rows and own.columns else "d"
    product = _small(d, Array(own.rows, size)) @ _small(d, Array(size, own.columns))
    return [call(Op.ENTRY, product, *(d.one(ONE, d.index()) for _ in own.dimensions))]


def _definiteness(d):
    """Where one fails, it fails in a direction that is easy to come upon."""
    root = _small(d, d.one(SQUARE, WIDE, COLUMN))
    gram, one = root @ root.T, identity(SQUARE)
    matrix = d.one(gram + one, gram + one, -gram, s * one, one + A - A.T, zero(SQUARE))
    statements = call(Op.DEFINITE, matrix), call(Op.SEMIDEFINITE, d.one(matrix, gram))
    return [d.one(*statements)]


def _written_out(d):
    left, right = (
        Term(Op.ARRAY, tuple(d.one(s, s * s, ONE, ZERO) for _ in range(4)), Array(2, 2))
        for _ in "ab"
    )
    products = call(Op.EQUAL, left @ right, d.one(left, right) @ d.one(left, right))
    return [d.one(products, le(call(Op.DET, left), call(Op.TRACE, right)))]


def _chain_gradient(d):
    def body(u):
        def part():
            left, right = (d.one(u, u, A @ u, u - y, x, s * u) for _ in "ab")
            terms = bound(INTEGER, lambda k: call(Op.EXP, inner(NAMES["v"](k), left) / 8))
            return d.one(inner(left, right), call(Op.NORM, left), call(Op.SUM, terms, 1, n))

        outer = d.one(Op.LOG, Op.SQRT, Op.ABS, Op.SIN)
        return d.one(call(outer, part()), part() / part(), part() * part() - s * part())

    return [call(Op.GRADIENT, bound(COLUMN, body), _small(d, COLUMN))]


def _polynomial_gradient(d):
    def body(u):
        def part():
            left, right = (d.one(u, u, A @ u, u - y, x, B.T @ u + x, s * u) for _ in "ab")
            return d.one(
                *[inner(left, right)] * 4,
                call(Op.NORM, left) ** 2,
                call(Op.NORM, left),
                call(Op.TRACE, A @ (left @ right.T)),
                call(Op.ENTRY, left, 1),
                call(Op.SUM, bound(INTEGER, lambda k: inner(NAMES["v"](k), left)), 1, n),
                inner(C.T @ left, C.T @ right) / s,
            )

        return d.one(part(), part() + part(), part() * part(), part() ** 2 - s * part())

    fn = bound(COLUMN, body)
    formula = d.one(fn, fn, bound(COLUMN, lambda u: 2 * fn(u) - fn(u)), bound(COLUMN, body))
    return call(Op.GRADIENT, fn, _small(d, COLUMN)), formula


def _lone_term(d):
    whole, index = _ranged(d, [Op.SUM]), d.one(_integer(d), ONE, n)
    fn, *ends = whole.args

    def body(k):
        kept = d.one(*[relation(Op.EQ, k, index)] * 3, le(k, index))
        return call(Op.CASES, kept, fn(k), zero(whole.sort))

    return whole.with_args([d.binding(INTEGER, body), *ends]), index


def _exponential_product(d):
    exponent = d.function(INTEGER, REAL, 1)
    factor = d.one(*[lambda k: call(Op.EXP, exponent(k))] * 3, exponent)
    return call(Op.PRODUCT, bound(INTEGER, factor), *d.limits()), exponent


def _below_extremum(d):
    return d.one(_supremum(d), (_ranged(d, [Op.MAXIMUM]), _integer(d)))


OF_TYPED_TERMS = {
    "specialise": _specialise,
    "equal_arguments": _equal_arguments,
    "termwise": _termwise,
    "last_term": lambda d: [_ranged(d)],
    "other_limits": lambda d: [_ranged(d, [Op.SUM]), *d.limits()],
    "lone_term": _lone_term,
    "exponential_product": _exponential_product,
    "inhabited": lambda d: _supremum(d)[:1],
    "diagonal": lambda d: [_small(d, d.one(SQUARE, SQUARE, WIDE))],
    "below_extremum": _below_extremum,
    "attained": lambda d: [_ranged(d, [Op.MAXIMUM])],
    "least_bound": _least_bound,
    "factorised": _factorised,
    "square": lambda d: [_small(d, d.one(*ARRAYS))],
    "coordinates": _pair_of_arrays,
    "entry_of_product": _entry_of_product,
    "inverse_law": lambda d: [_small(d, SQUARE)],
    "quadratic_form": _definiteness,
    "definiteness": _definiteness,
    "written_out": _written_out,
    "chain_gradient": _chain_gradient,
    "polynomial_gradient": _polynomial_gradient,
}
