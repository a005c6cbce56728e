"""Random well-typed terms, and points for them. A seed gives the same ones every time.

draw = TypedTerms(Random(seed))
term = draw.term(Sort.REAL, depth=3)  # or of Sort.TRUTH, Sort.INTEGER or one of ARRAYS
values, weights = draw.point()  # closed terms for all of NAMES; the outcomes' weights
"""

from itertools import product
from random import Random
from typing import NamedTuple

from flint import fmpq
from hypothesis import strategies as st

from numerics.terms import definitions
from numerics.terms.definitions import bound
from numerics.terms.sorts import Array, Fn, Sort, with_dimensions
from numerics.terms.tree import (
    ONE,
    RELATIONS,
    Op,
    Term,
    call,
    dimension,
    fresh_name,
    function,
    name,
    number,
    unfold,
)

REAL, INTEGER, TRUTH, OUTCOME = Sort.REAL, Sort.INTEGER, Sort.TRUTH, Sort.OUTCOME
COLUMN, SQUARE, WIDE = Array("d"), Array("d", "d"), Array("d", "p")
ARRAYS = [Array(*sizes) for sizes in product(("d", "p", None), repeat=2) if any(sizes)]
DIMENSIONS = [dimension("d"), dimension("p")]
_TYPES = {
    "s t": REAL,
    "m n": INTEGER,
    "x y": COLUMN,
    "z": Array("p"),
    "A B": SQUARE,
    "C": WIDE,
    "D": Array("p", "p"),
    "omega": OUTCOME,
    "a b": Fn((INTEGER,), REAL),
    "c": Fn((INTEGER, INTEGER), REAL),
    "j": Fn((INTEGER,), INTEGER),
    "v": Fn((INTEGER,), COLUMN),
    "M": Fn((INTEGER,), SQUARE),
    "X Y Z": Fn((OUTCOME,), REAL),
    "U V": Fn((OUTCOME,), COLUMN),
    "R": Fn((OUTCOME,), SQUARE),
    "W": Fn((INTEGER, OUTCOME), REAL),
    "F G": Fn((OUTCOME,), TRUTH),
    "f": Fn((REAL,), REAL),
    "g": Fn((COLUMN,), REAL),
}
NAMES = {label: name(label, own) for labels, own in _TYPES.items() for label in labels.split()}


class Point(NamedTuple):
    values: dict  # closed terms with literal dimensions; an outcome's is its index, from 0
    weights: tuple


class TypedTerms:
    """`without` names operators to leave out. Abbreviations stay `NAMED` only if `named`."""

    def __init__(self, random, without=(), named=False):
        self.random, self.without, self.named = random, frozenset(without), named
        self.variables = []

    def one(self, *options):
        return self.random.choice(options)

    def term(self, own=REAL, depth=3):
        while True:
            term = self._term(own, depth)
            if not self._is_barred(term):
                return term if self.named else unfold(term)

    def _is_barred(self, term):
        return term.op in self.without or any(map(self._is_barred, term.args))

    def function(self, takes, gives=REAL, depth=2):
        return self.binding(takes, lambda _: self.term(gives, depth))

    def binding(self, takes, body):
        """A function whose variable the terms drawn by `body` are likely to use."""
        x = fresh_name(takes, {INTEGER: "k", OUTCOME: "w"}.get(takes, "u"))
        self.variables.append(x)
        try:
            return function(x, body(x))
        finally:
            self.variables.pop()

    def limits(self):
        m, n, d = NAMES["m"], NAMES["n"], DIMENSIONS[0]
        first = self.one(ONE, ONE, ONE, number(0), number(2), m, self.term(INTEGER, 0))
        return first, self.one(n, n, n, n - 1, n + 1, m, d, number(2), first + 1, self.index())

    def index(self):
        k = self._leaf(INTEGER)
        return self.one(k, k, k, k, k + 1, k - 1, NAMES["n"] - k, k + self._leaf(INTEGER), 2 * k)

    def _term(self, own, depth):
        if depth <= 0 or own is OUTCOME or self.random.random() < 0.08:
            return self._leaf(own)
        forms = {REAL: self._reals, INTEGER: self._integers, TRUTH: self._truths}
        return self.one(*forms.get(own, self._arrays)(own, depth - 1))()

    def _leaf(self, own):
        variables = [x for x in self.variables if x.sort is own]
        if variables and self.random.random() < (0.95 if own is OUTCOME else 0.75):
            return self.one(*variables, variables[-1])
        plain = [x for x in NAMES.values() if x.sort is own]
        if own in (REAL, INTEGER):
            plain.append(number(self.one(0, 1, 2, -1, fmpq(1, 2) if own is REAL else 3)))
        if own in (INTEGER, OUTCOME):
            return self.one(*plain)
        functions = [f for f in NAMES.values() if isinstance(f.sort, Fn) and f.sort.gives is own]
        varying = [f for f in functions if any(x.sort in f.sort.takes for x in self.variables)]
        if varying and self.random.random() < 0.7:
            return self._applied(self.one(*varying))
        if plain or functions:
            head = self.one(*plain, *plain, *plain, *functions)
            return self._applied(head) if head in functions else head
        return self._leaf(Array(own.columns, own.rows)).T

    def _applied(self, f):
        return f(*(self.index() if own is INTEGER else self._leaf(own) for own in f.sort.takes))

    def _linear(self, own, depth):
        """The forms that numbers and arrays share."""

        def part(sort=own):
            return self.term(sort, depth)

        def conditional():
            def members(_):
                given = [self.observed() for _ in range(self.one(1, 1, 2))]
                value = part()
                known = [y for y in given if y.sort is REAL]
                return call(Op.TUPLE, self.one(value, *(y * value for y in known)), *given)

            return call(Op.CONDITIONAL, self.binding(OUTCOME, members), self._leaf(OUTCOME))

        return [
            *[lambda: part() + part(), lambda: part() - part(), lambda: part(REAL) * part()] * 2,
            *[lambda: call(Op.SUM, self.function(INTEGER, own, depth), *self.limits())] * 3,
            *[lambda: call(Op.MEAN, self.function(OUTCOME, own, depth))] * 3,
            conditional,
            lambda: -part(),
            lambda: part() / part(REAL),
            lambda: call(Op.CASES, part(TRUTH), part(), part()),
        ]

    def observed(self):
        """What may be given, or be independent."""
        return self.term(self.one(REAL, REAL, REAL, TRUTH, COLUMN), self.one(0, 0, 0, 1))

    def _reals(self, own, depth):
        def part(sort=REAL):
            return self.term(sort, depth)

        def array():
            return part(self.one(COLUMN, COLUMN, SQUARE, *ARRAYS))

        def entry():
            subject = array()
            indices = (self.one(ONE, ONE, self.index()) for _ in subject.sort.dimensions)
            return call(Op.ENTRY, subject, *indices)

        def ranged(op):
            return call(op, self.function(INTEGER, REAL, depth), *self.limits())

        def supremum():
            def members(k):
                first, last = (self.one(ONE, NAMES[label]) for label in "mn")
                within = call(Op.AND, call(Op.LE, first, k), call(Op.LE, k, last))
                return call(Op.TUPLE, part(), within)

            return call(Op.SUPREMUM, self.binding(INTEGER, members))

        def random(gives=REAL):
            return self.function(OUTCOME, gives, depth)

        functions = (Op.ABS, Op.ABS, Op.EXP, Op.EXP, Op.SQRT, Op.LOG, Op.SIN)
        return [
            *self._linear(own, depth),
            *[lambda: part() * part(), lambda: part(COLUMN).T @ part(COLUMN)] * 2,
            *[lambda: call(self.one(*functions), part())] * 2,
            lambda: part() ** self.one(2, 2, 3, -1, -2, 0, NAMES["m"]),
            lambda: call(self.one(Op.MAX, Op.MIN), part(), part()),
            lambda: NAMES["f"](part()),
            lambda: NAMES["g"](part(COLUMN)),
            lambda: call(self.one(Op.TRACE, Op.TRACE, Op.DET), part(SQUARE)),
            lambda: call(self.one(Op.NORM, Op.NORM, Op.OPERATOR_NORM), array()),
            lambda: call(Op.NORM, array()) ** 2,
            entry,
            lambda: ranged(self.one(Op.PRODUCT, Op.MAXIMUM)),
            lambda: self.one(supremum, lambda: part(INTEGER))(),
            lambda: definitions.indicator(part(TRUTH)) * part(),
            lambda: self.one(definitions.norm_1, definitions.norm_infinity)(part(COLUMN)),
            lambda: definitions.variance(random()),
            lambda: definitions.probability(random(TRUTH)),
        ]

    def _integers(self, own, depth):
        return [
            self.index,
            lambda: self.term(own, depth) + self.term(own, depth),
            lambda: self.term(own, depth) * self.term(own, 0),
            lambda: NAMES["j"](self.index()),
            lambda: call(Op.FLOOR, self.term(REAL, 0)),
        ]

    def _arrays(self, own, depth):
        def part(sort=own):
            return self.term(sort, depth)

        def composed():
            sizes = ["d", "d", "p", *([None] if own.rows and own.columns else [])]
            size = self.one(*sizes)
            return part(Array(own.rows, size)) @ part(Array(size, own.columns))

        def fitted():
            other = Array(*(size and self.one("d", "p") for size in (own.rows, own.columns)))
            return Term(Op.FIT, (part(other),), own)

        forms = [*self._linear(own, depth), *[composed] * 7]
        forms += [lambda: part(Array(own.columns, own.rows)).T] * 2
        forms += [lambda: self.one(fitted, lambda: definitions.zero(own), part)()]
        if own.is_square:
            forms += [lambda: call(Op.INVERSE, part())] * 3
            forms += [lambda: part() + self.term(REAL, 0) * definitions.identity(own)]
        return forms

    def _truths(self, own, depth):
        def part(sort=TRUTH):
            return self.term(sort, depth)

        def independence():
            members = self.binding(OUTCOME, lambda _: call(Op.TUPLE, *map(observed, "ab")))
            return call(Op.INDEPENDENT, members)

        def observed(_):
            return self.observed()

        return [
            *[lambda: call(self.one(*sorted(RELATIONS)), part(REAL), self.term(REAL, 0))] * 6,
            lambda: call(self.one(Op.AND, Op.OR), part(), part()),
            lambda: call(Op.NOT, part()),
            lambda: call(Op.EQUAL, part(COLUMN), self.term(COLUMN, 0)),
            lambda: call(self.one(Op.SEMIDEFINITE, Op.DEFINITE), part(SQUARE)),
            lambda: call(self.one(Op.FORALL, Op.EXISTS), self.function(OUTCOME, TRUTH, depth)),
            independence,
        ]

    def nest(self, own=REAL, depth=3):
        """Sums and means within each other, of products that a normal form takes apart."""
        X, Y, U, omega = (NAMES[label] for label in ("X", "Y", "U", "omega"))

        def factor():
            a, b, u, v = (self._leaf(sort) for sort in (REAL, REAL, COLUMN, COLUMN))
            matrix = self._leaf(SQUARE)
            forms = a, a, a + b, call(Op.EXP, a + b), call(Op.EXP, a * b - 1), u.T @ v
            return self.one(*forms, u.T @ matrix @ v, call(Op.ABS, a * b), a / b)

        def body(_=None):
            inner = self.nest(self.one(own, own, REAL, COLUMN), depth - 1)
            other = self._leaf(COLUMN)
            if inner.sort is REAL:
                inner = inner if own is REAL else inner * self._leaf(own)
            elif own is not inner.sort:
                inner = other.T @ inner if own is REAL else inner @ other.T
            elif own is COLUMN:
                inner = self.one(inner, self._leaf(SQUARE) @ inner, other @ inner.T @ other)
            return self.one(inner, factor() * inner, factor() * inner + self._leaf(own))

        def members(w):
            given = self.one([X(w)], [Y(w)], [X(w), Y(w)], [U(w)], [X(w) * Y(w)])
            return call(Op.TUPLE, body(), *given)

        if not depth:
            return factor() * self._leaf(own)
        outcome = next((x for x in reversed(self.variables) if x.sort is OUTCOME), None)
        op = self.one(Op.SUM, Op.SUM, Op.MEAN, *[Op.CONDITIONAL] * (1 if outcome is None else 5))
        if op is Op.SUM:
            return call(op, self.binding(INTEGER, body), *self.limits())
        if op is Op.MEAN:
            return call(op, self.binding(OUTCOME, body))
        return call(op, self.binding(OUTCOME, members), omega if outcome is None else outcome)

    def point(self):
        """On four outcomes that are two coins, X and U depend on the one, and Y on the other."""
        sizes = {"d": self.one(1, 2, 2, 2, 3), "p": self.one(1, 2, 2)}
        p, q = (self.one(fmpq(1, 2), fmpq(1, 3), fmpq(3, 4)) for _ in "pq")
        coins = (p * q, p * (1 - q), (1 - p) * q, (1 - p) * (1 - q))
        weights = self.one((p, 1 - p), (p * q, p * (1 - q), 1 - p), coins, coins)
        values = {dimension(label): number(size) for label, size in sizes.items()}
        for x in NAMES.values():
            values[x] = self._value(with_dimensions(x.sort, sizes), len(weights))
        values[NAMES["n"]] = number(self.one(0, 1, 2, 2, 3, 3))
        for label, places in {"X": (0, 0, 1, 1), "U": (0, 0, 1, 1), "Y": (0, 1, 0, 1)}.items():
            if weights is coins:
                w, default, *row = values[NAMES[label]](NAMES["omega"]).args
                table = call(Op.TABLE, w, default, *(row[place] for place in places))
                values[NAMES[label]] = function(w, table)
        return Point(values, weights)

    def _value(self, own, outcomes):
        if isinstance(own, Fn):
            takes, *rest = own.takes
            if rest:  # rows of a table share the later variable
                rows = [self._value(Fn(tuple(rest), own.gives), outcomes) for _ in range(4)]
                k, i = fresh_name(takes, "k"), fresh_name(rest[0], "i")
                return function(k, function(i, call(Op.TABLE, k, *(row(i) for row in rows))))
            if takes in (INTEGER, OUTCOME):
                count = 1 + (outcomes if takes is OUTCOME else 5)
                row = [self._value(own.gives, outcomes) for _ in range(count)]
                return bound(takes, lambda k: call(Op.TABLE, k, *row), "k")
            slope, curvature = self._value(takes, outcomes), self._value(REAL, outcomes)
            inner = definitions.inner
            return bound(takes, lambda u: curvature * inner(u, u) + inner(slope, u) + 1, "u")
        if isinstance(own, Array):
            count = (own.rows or 1) * (own.columns or 1)
            return Term(Op.ARRAY, tuple(self._value(REAL, outcomes) for _ in range(count)), own)
        if own is TRUTH:
            return Term(self.one(Op.AND, Op.OR))
        if own is OUTCOME:
            return number(self.random.randrange(outcomes))
        fractions = (fmpq(1, 2), fmpq(-3, 2), fmpq(2, 3)) if own is REAL else ()
        return number(self.one(0, 1, 1, -1, 2, 3, -2, *fractions))


def typed_cases(types=(REAL, REAL, COLUMN, SQUARE, TRUTH), depth=3, **options):
    """For Hypothesis: a term, and a point."""

    def case(seed):
        draw = TypedTerms(Random(seed), **options)
        return draw.term(draw.one(*types), draw.random.randint(1, depth)), draw.point()

    return st.integers(0, 1 << 32).map(case)
