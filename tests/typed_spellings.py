"""Random typed terms of every form, whose names and variables clash with each other and words."""

from flint import fmpq

from numerics.terms import definitions
from numerics.terms.sorts import Array, Fn
from numerics.terms.tree import (
    RELATIONS,
    TRUE,
    Op,
    Sort,
    Term,
    call,
    fresh_name,
    function,
    name,
    number,
)

LABELS = "x w k i u E P Var trace sum row surely real column not x_{t+1} x∗ a;b `".split()
REAL, INTEGER, OUTCOME, TRUTH = Sort.REAL, Sort.INTEGER, Sort.OUTCOME, Sort.TRUTH


class Spellings:
    """With `computable`, only what an evaluator can work out at a small point."""

    def __init__(self, random, *, computable=False):
        self.random, self.computable = random, computable
        labels = iter(random.sample(LABELS, 14))
        d, n = next(labels), self.one(next(labels), 2)
        self.sizes = [d, n]
        self.column, self.square = Array(d), Array(d, d)
        self.arrays = [self.column, self.square, Array(None, d), Array(n), Array(n, d)]
        own = [REAL, INTEGER, self.column, self.square, Array(n), Array(n, d)]
        own += [Fn((INTEGER,), REAL), Fn((OUTCOME,), REAL), Fn((self.column,), REAL)]
        own += [Fn((INTEGER, OUTCOME), self.column), Fn((OUTCOME,), TRUTH), Fn((REAL,), REAL)]
        self.free = list(map(name, labels, own))

    def one(self, *options):
        return self.random.choice(options)

    def function(self, own, body, names):
        x = fresh_name(own, self.one(*LABELS[:6], *LABELS))
        return function(x, body([*names, x, x]))

    def leaves(self, own, names):
        def points(taken):
            named = [x for x in names if x.sort is taken]
            return [*named, number(1)] if taken in (INTEGER, REAL) else named

        applied = [
            f(*(self.one(*points(taken)) for taken in f.sort.takes))
            for f in names
            if isinstance(f.sort, Fn) and f.sort.gives is own and all(map(points, f.sort.takes))
        ]
        found = [*(x for x in names if x.sort is own), *applied, *applied]
        if isinstance(own, Array):
            return [*found, *found, definitions.zero(own)]
        if own is TRUTH:
            return [*found, call(Op.GT, self.one(*self.leaves(REAL, names)), 0)]
        return [*found, number(self.one(-1, 1, 2) if own is INTEGER else fmpq(self.one(-1, 3), 2))]

    def term(self, own, names, depth):
        if depth <= 0:
            return self.one(*self.leaves(own, names))
        parts = Parts(self, names, depth - 1)
        if own is INTEGER:
            return self.one(lambda: parts(own) + parts(own), lambda: parts(own) - 1)()
        builders = parts.truths() if own is TRUTH else parts.linear(own)
        if own is REAL:
            builders += parts.numbers()
        elif isinstance(own, Array):
            builders += parts.arrays(own)
        return self.one(*builders)()


class Parts:
    """The ways to build a term from smaller ones."""

    def __init__(self, spellings, names, depth):
        self.all, self.names, self.depth, self.one = spellings, names, depth, spellings.one

    def __call__(self, own, names=None):
        return self.all.term(own, names or self.names, self.one(0, self.depth, self.depth))

    def fn(self, takes, *gives):
        def body(names):
            bodies = [TRUE if own is None else self(own, names) for own in gives]
            return call(Op.TUPLE, *bodies) if gives[1:] else bodies[0]

        return self.all.function(takes, body, self.names)

    def range(self, own):
        return self.fn(INTEGER, own), self(INTEGER), self(INTEGER)

    def linear(self, own):
        outcomes = [x for x in self.names if x.sort is OUTCOME]
        given = self.one(REAL, TRUTH, self.all.column)
        return [
            lambda: self(own) + self(own),
            lambda: self(own) - self(own),
            lambda: -self(own),
            lambda: self(REAL) * self(own),
            lambda: self(own) / self(REAL),
            lambda: call(Op.CASES, self(TRUTH), self(own), self(own)),
            lambda: call(Op.TABLE, self(INTEGER), self(own), self(own)),
            lambda: call(Op.SUM, *self.range(own)),
            lambda: call(Op.MEAN, self.fn(OUTCOME, own)),
            *(lambda w=w: call(Op.CONDITIONAL, self.fn(OUTCOME, own, given), w) for w in outcomes),
        ]

    def numbers(self):
        column, square, array = self.all.column, self.all.square, self.one(*self.all.arrays)
        domain, condition = self.one(REAL, INTEGER, column), self.one(TRUTH, None)
        functions = [f for f in self.names if isinstance(f.sort, Fn) and f.sort.gives is REAL]
        f = self.one(*(f for f in functions if f.sort.takes != (OUTCOME,)))
        analytic = [
            lambda: call(Op.SUPREMUM, self.fn(domain, REAL, condition)),
            lambda: definitions.infimum(self.fn(domain, REAL, condition)),
            lambda: call(Op.DIFF, self.fn(REAL, REAL), self(REAL)),
            lambda: call(Op.INTEGRAL, self.fn(REAL, REAL), 0, 1),
        ]
        return [
            *(() if self.all.computable else analytic),
            lambda: f(*map(self, f.sort.takes)),
            lambda: self(REAL) ** 2,
            lambda: self(column).T @ self(column),
            lambda: call(Op.ENTRY, self(array), *(self(INTEGER) for _ in array.dimensions)),
            lambda: call(self.one(Op.TRACE, Op.DET), self(square)),
            lambda: call(self.one(Op.NORM, Op.OPERATOR_NORM), self(array)),
            lambda: call(self.one(Op.PRODUCT, Op.MAXIMUM), *self.range(REAL)),
            lambda: definitions.minimum(*self.range(REAL)),
            lambda: self.one(definitions.norm_1, definitions.norm_infinity)(self(column)),
            lambda: definitions.norm_p(self(column), self(self.one(REAL, INTEGER))),
            lambda: definitions.weighted_norm(self(column), self(square)),
            lambda: definitions.indicator(self(TRUTH)),
            lambda: definitions.probability(self.fn(OUTCOME, TRUTH)),
            lambda: definitions.variance(self.fn(OUTCOME, REAL)),
            lambda: definitions.covariance(self.fn(OUTCOME, REAL), self.fn(OUTCOME, REAL)),
        ]

    def arrays(self, own):
        inner = self.one(*self.all.sizes)
        other = Array(own.rows and inner, own.columns and self.one(*self.all.sizes))
        literal = Array(own.rows and 2, own.columns and 2)

        def listed():
            entries = tuple(self(REAL) for _ in range(2 ** len(own.dimensions)))
            return Term(Op.FIT, (Term(Op.ARRAY, entries, literal),), own)

        builders = [
            listed,
            lambda: Term(Op.FIT, (self(other),), own),
            lambda: self(Array(own.columns, own.rows)).T,
            lambda: self(Array(own.rows, inner)) @ self(Array(inner, own.columns)),
        ]
        if own.is_square:
            builders += [
                lambda: call(Op.INVERSE, self(own)),
                lambda: definitions.identity(own),
                lambda: definitions.variance(self.fn(OUTCOME, Array(own.rows))),
            ]
        if own.is_column and not self.all.computable:
            builders.append(lambda: call(Op.GRADIENT, self.fn(own, REAL), self(own)))
        return builders

    def truths(self):
        array, square = self.one(*self.all.arrays), self.all.square
        quantifier = self.one(Op.FORALL, Op.EXISTS)

        def f():
            named = [f for f in self.names if f.sort in (Fn((REAL,), REAL), Fn((array,), REAL))]
            return self.one(*named, self.fn(self.one(REAL, self.all.column), REAL))

        analytic = [
            lambda: call(quantifier, self.fn(self.one(REAL, INTEGER, array), TRUTH)),
            lambda: self.one(definitions.convex, definitions.differentiable)(f()),
            lambda: self.one(definitions.smooth, definitions.lipschitz)(f(), self(REAL)),
            lambda: definitions.strongly_convex(f(), self(REAL)),
        ]
        return [
            *(() if self.all.computable else analytic),
            *[lambda: call(self.one(*sorted(RELATIONS)), self(REAL), self(REAL))] * 4,
            lambda: call(self.one(Op.AND, Op.OR), self(TRUTH), self(TRUTH)),
            lambda: call(Op.NOT, self(TRUTH)),
            lambda: call(Op.DEFINED, self(array)),
            lambda: call(Op.EQUAL, self(array), self(array)),
            lambda: call(self.one(Op.SEMIDEFINITE, Op.DEFINITE), self(square)),
            lambda: definitions.symmetric(self(square)),
            lambda: call(Op.INDEPENDENT, self.fn(OUTCOME, REAL, self.one(TRUTH, array))),
            lambda: call(quantifier, self.fn(OUTCOME, TRUTH)),
        ]
