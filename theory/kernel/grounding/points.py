"""Writing a term out at a point: an array by its entries, a mean by its outcomes, and so on."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial, reduce
from itertools import product
from math import prod

from numerics.exact.derivatives import NoFormula, derivative
from numerics.terms.operators import RANGED
from numerics.terms.sorts import NUMBERS, Array, IllSorted, Type
from numerics.terms.tree import (
    FALSE,
    ONE,
    RELATIONS,
    TRUE,
    ZERO,
    Op,
    Sort,
    Term,
    call,
    dimension,
    fresh_name,
    function,
    infinite_sign,
    name,
    number,
    substitute,
)
from theory.kernel.evidence import Rejected
from theory.kernel.grounding import matrices
from theory.kernel.grounding.folding import (
    NO_VALUE,
    added,
    as_number,
    built,
    connected,
    keeping,
    minus,
    multiplied,
    surely,
    surely_has_value,
)
from theory.kernel.grounding.matrices import Entries, TermMatrix, entries_of
from theory.kernel.grounding.tails import Tails, window

# A point may give this name a column, with the probability of each outcome. They count from 0.
WEIGHTS = name("problem.weights")

BoundValues = tuple[Entries, ...]  # what the bound variables stand for, innermost first
GroundBody = Callable[[Entries], Entries]

_LONGEST_RANGE, _MOST_ENTRIES, _MOST_NODES, _LARGEST_TERM = 200, 1000, 100_000, 2_000_000
_FIRST_FACTORS = 16  # of an infinite product, which may have any sign
_TWO = number(2)
_MAY_BE_ENDLESS = frozenset({Op.LIMIT, Op.INFINITY, Op.NEG})
_ARITHMETIC = frozenset({Op.ADD, Op.MUL, Op.NEG, Op.DIV, Op.INTEGER_POW})


class Grounding:
    """A number or a formula has one entry. A number's name that the point leaves out stays."""

    def __init__(self, point: Mapping[Term, Term]) -> None:
        self.point = point
        self._done: dict[Term | tuple[Term, BoundValues], Entries] = {}
        self._shapes: dict[Array, tuple[int, int]] = {}
        self._tails = Tails()

    @property
    def weights(self) -> Entries:
        weights = self.entries(self.point.get(WEIGHTS, ONE))
        if not all(weight.sort in NUMBERS for weight in weights):
            raise Rejected("the outcomes' weights must be numbers")
        return weights

    def __call__(self, term: Term) -> Term:
        (entry,) = self.entries(term)
        return entry

    def entries(self, term: Term, scope: BoundValues = ()) -> Entries:
        if term.op is Op.NUMBER:
            return (term,)
        scope = scope[: term.loose]
        key = (term, scope) if scope else term
        if (entries := self._done.get(key)) is not None:
            return entries
        try:
            entries = self._written_out(term, scope)
        except IllSorted as error:
            raise Rejected(str(error)) from None
        for entry in entries:
            if entry.size > _LARGEST_TERM or len(self._done) > _MOST_NODES:
                raise Rejected("the instance is too large to be written out")
            # Only what is written as an infinity, or as a limit, may be compared with one.
            if entry.op in _MAY_BE_ENDLESS and _is_endless(entry):
                if not (term.op is Op.NAMED or _is_endless(term)):
                    entries = tuple(e + 0 if _is_endless(e) else e for e in entries)
        self._done[key] = entries
        return entries

    def shape(self, sort: Type) -> tuple[int, int]:
        if not isinstance(sort, Array):
            return 1, 1
        if sort not in self._shapes:
            rows, columns = (self(dimension(size or 1)) for size in (sort.rows, sort.columns))
            m, n = _literal(rows) or 0, _literal(columns) or 0
            if min(m, n) < 1 or m * n > _MOST_ENTRIES:
                raise Rejected("a dimension must be a small positive integer")
            self._shapes[sort] = m, n
        return self._shapes[sort]

    def applied(self, head: Term, arguments: BoundValues) -> Entries:
        if head not in self.point:
            raise Rejected(f"{head} is given no function")
        body = self.point[head]
        for _ in arguments:
            if body.op is not Op.FUNCTION:
                raise Rejected(f"{head} is given no function")
            body = body.args[0]
        values = self.entries(body, arguments[::-1])
        return tuple(keeping(value, entries_of(arguments)) for value in values)

    def where_smooth(self, condition: Term, slope: Term) -> Term:
        if condition != TRUE:
            raise NoFormula
        return slope

    def _written_out(self, term: Term, scope: BoundValues) -> Entries:
        op, args = term.op, term.args
        if op in _ARITHMETIC and term.sort in NUMBERS and args[0].op is not Op.NORM:  # as most are
            return (self.scalar(op, *[self.entries(arg, scope)[0] for arg in args]),)
        if op is Op.BOUND:
            return scope[term.value[0]]
        if op is Op.NAME and term in self.point:
            return self.entries(self.point[term])
        if op in (Op.PI, Op.INFINITY) or (op is Op.NAME and term.sort in NUMBERS):
            return (term,)
        if op in (Op.NAME, Op.FUNCTION, Op.SYMBOL, Op.SOME, Op.DIVERGES):
            raise Rejected(f"{term} cannot be written out")
        if op is Op.NAMED:
            return self.entries(args[0], scope)
        if op is Op.APPLY:
            return self.applied(args[0], tuple(self.entries(arg, scope) for arg in args[1:]))
        if op in (Op.AND, Op.OR):
            return (connected(op, (self.entries(arg, scope)[0] for arg in args)),)
        if args and args[0].op is Op.FUNCTION:
            return self._binder(term, scope)
        if op is Op.INTEGER_POW and args[0].op is Op.NORM and args[1] == _TWO:
            return (matrices.squared_norm(self.entries(args[0].args[0], scope)),)
        return self._operation(term, [self.entries(arg, scope) for arg in args])

    def _operation(self, term: Term, args: list[Entries]) -> Entries:
        def matrix(place: int) -> TermMatrix:
            rows, columns = self.shape(term.args[place].sort)
            return [args[place][i * columns : (i + 1) * columns] for i in range(rows)]

        op, (rows, columns) = term.op, self.shape(term.sort)
        match op:
            case Op.ARRAY | Op.TUPLE:
                return entries_of(args)
            case Op.ZEROS:
                return (ZERO,) * (rows * columns)
            case Op.IDENTITY:
                return tuple(ONE if i == j else ZERO for i in range(rows) for j in range(rows))
            case Op.FIT:
                fits = self.shape(term.args[0].sort) == (rows, columns)
                return args[0] if fits else (NO_VALUE,) * (rows * columns)
            case Op.ENTRY:
                return (self._entry(matrix(0), entries_of(args[1:])),)
            case Op.TRANSPOSE:
                return entries_of(matrices.transposed(matrix(0)))
            case Op.MATMUL:
                return entries_of(matrices.product(matrix(0), matrix(1)))
            case Op.INVERSE:
                return entries_of(matrices.inverse(matrix(0)))
            case Op.TRACE:
                return (matrices.trace(matrix(0)),)
            case Op.DET:
                return (matrices.determinant(matrix(0)),)
            case Op.NORM:
                return (matrices.norm(args[0]),)
            case Op.OPERATOR_NORM:
                return (matrices.operator_norm(matrix(0)),)
            case Op.EQUAL:
                return (matrices.equal(*args),)
            case Op.SEMIDEFINITE | Op.DEFINITE:
                return (matrices.positive(matrix(0), strictly=op is Op.DEFINITE),)
            case Op.DEFINED:
                return (connected(Op.AND, (built(op, entry) for entry in args[0])),)
        # The rest act entry by entry, and a number goes with each entry of an array.
        size = max(map(len, args))
        spread = [arg * size if len(arg) == 1 else arg for arg in args]
        return tuple([self.scalar(op, *operands) for operands in zip(*spread, strict=True)])

    def scalar(self, op: Op, *args: Term) -> Term:
        if op is Op.TABLE:
            index, default, *values = args
            if (place := _literal(index)) is not None:
                return keeping(values[place] if 0 <= place < len(values) else default, args)
            is_outside = self._tails.reach(index) and (
                self._tails.sign(index) < 0 or self._tails.sign(index - len(values) + 1) > 0
            )
            if is_outside or set(values) <= {default}:
                return keeping(default, args)
        elif op in RELATIONS and any(map(self._tails.reach, args)):
            if sign := self._tails.sign(args[0] - args[1]):
                return built(op, sign, 0)
        elif op is Op.INTEGER_POW and args[0].op is Op.SQRT and args[1] == _TWO:
            return keeping(args[0].args[0], args)
        return built(op, *args)

    def _entry(self, matrix: TermMatrix, indices: Entries) -> Term:
        entries = entries_of(matrix)
        rows = matrix if indices[1:] else [entries]
        i, j = indices if indices[1:] else (ONE, *indices)
        m, n = _literal(i) or 0, _literal(j) or 0
        if 1 <= m <= len(rows) and 1 <= n <= len(rows[0]):  # as is usual
            return keeping(rows[m - 1][n - 1], entries)
        ends = (ONE, i), (i, number(len(rows))), (ONE, j), (j, number(len(rows[0])))
        is_inside = connected(Op.AND, (self.scalar(Op.LE, *pair) for pair in ends))
        in_rows = (self.scalar(Op.TABLE, minus(j, ONE), ZERO, *row) for row in rows)
        chosen = self.scalar(Op.TABLE, minus(i, ONE), ZERO, *in_rows)
        return built(Op.CASES, is_inside, chosen, NO_VALUE)

    def _binder(self, term: Term, scope: BoundValues) -> Entries:
        op, fn = term.op, term.args[0]
        rest = entries_of([self.entries(arg, scope) for arg in term.args[1:]])

        def body(x: Entries, part: Term = fn.args[0]) -> Entries:
            return self.entries(part, (x, *scope))

        if op in (Op.FORALL, Op.EXISTS):
            return (self._quantified(op, fn.value, body),)
        if op is Op.MEAN:
            return self._mean(body)
        if op in (Op.CONDITIONAL, Op.INDEPENDENT):
            if fn.args[0].op is not Op.TUPLE:
                raise Rejected("the random quantities must be listed")
            members: list[GroundBody] = [partial(body, part=member) for member in fn.args[0].args]
            return self._conditional(members, rest) if rest else (self._independent(members),)
        if op is Op.SUPREMUM:
            return (self._supremum(fn.value, body),)
        if op in RANGED:
            first, last = map(_literal, rest)
            if first is not None and last is not None and last - first < _LONGEST_RANGE:
                values = [body((number(k),)) for k in range(first, last + 1)]
                places = range(prod(self.shape(term.sort)))
                return tuple(_combined(op, [value[i] for value in values]) for i in places)
        if op is Op.GRADIENT or (op is Op.DIFF and fn.value is Sort.REAL):
            try:
                return self._gradient(body, rest)
            except NoFormula:
                if op is Op.GRADIENT:
                    raise Rejected("the gradient has no formula there") from None
        x = fresh_name(fn.value, fn.hint)
        if op is Op.PRODUCT and infinite_sign(rest[1]) > 0:
            if (first := _literal(rest[0])) is not None:
                head = range(first, first + _FIRST_FACTORS)
                k = self._tails.new(head.stop, 1)
                logarithms = function(k, call(Op.LOG, *body((k,))))
                tail = call(Op.EXP, call(Op.SUM, logarithms, head.stop, rest[1]))
                if surely_has_value(tail):  # if not, the product may still have one
                    return (multiplied([*(body((number(i),))[0] for i in head), tail]),)
        if op is Op.SUM and fn.value is Sort.INTEGER and infinite_sign(rest[1]) > 0:
            if (first := _literal(rest[0])) is not None and (near := window(body((x,)), x)):
                return self._series(body, range(first, max(first, near.stop)), rest[1])
        return tuple(Term(op, (function(x, entry), *rest), term.value) for entry in body((x,)))

    def _series(self, body: GroundBody, head: range, end: Term) -> Entries:
        if len(head) > _LONGEST_RANGE:
            raise Rejected("the instance is too large to be written out")
        k = self._tails.new(head.stop, 1)
        rest = [
            e if e == ZERO else call(Op.SUM, function(k, e), head.stop, end) for e in body((k,))
        ]
        return tuple(map(added, zip(*(body((number(i),)) for i in head), rest, strict=True)))

    def _variables(self, ranging: Type) -> Entries:
        if ranging not in NUMBERS and not isinstance(ranging, Array):
            raise Rejected(f"a variable of the type {ranging} cannot be written out")
        sort = Sort.REAL if isinstance(ranging, Array) else ranging
        return tuple(fresh_name(sort) for _ in range(prod(self.shape(ranging))))

    def _pieces(self, sort: Type, body: GroundBody) -> list[tuple[Entries, Term, Entries]]:
        """The type in parts: each part's variables, the condition on them, and the body there."""
        if sort is Sort.OUTCOME:
            return [((), TRUE, body(outcome)) for outcome in self._outcomes()]
        variables = self._variables(sort)
        anywhere = body(variables)
        if sort is not Sort.INTEGER or (near := window(anywhere, variables[0])) is None:
            return [(variables, TRUE, anywhere)]
        above, below = self._tails.new(near.stop, 1), self._tails.new(near.start - 1, -1)
        return [
            *(((), TRUE, body((number(k),))) for k in near),
            ((above,), call(Op.GE, above, near.stop), body((above,))),
            ((below,), call(Op.LT, below, near.start), body((below,))),
        ]

    def _quantified(self, op: Op, sort: Type, body: GroundBody) -> Term:
        parts = []
        for variables, where, (formula,) in self._pieces(sort, body):
            if formula.names.isdisjoint(variables):  # no piece is empty
                parts.append(surely(formula))
                continue
            if op is Op.FORALL:
                formula = connected(Op.OR, [built(Op.NOT, where), formula])
            else:
                formula = connected(Op.AND, [where, formula])
            for x in reversed(variables):
                formula = call(op, function(x, formula)) if x in formula.names else formula
            parts.append(formula)
        return connected(Op.AND if op is Op.FORALL else Op.OR, parts)

    def _supremum(self, sort: Type, body: GroundBody) -> Term:
        pieces = [piece for piece in self._pieces(sort, body) if piece[2][1] != FALSE]
        if all(cond == TRUE and value.names.isdisjoint(xs) for xs, _, (value, cond) in pieces):
            return _combined(Op.MAXIMUM, [value for _, _, (value, _) in pieces])
        x, *others = entries = self._variables(sort)
        if others:
            rows, columns = self.shape(sort)
            x = fresh_name(Array(rows * columns))
            entries = tuple(call(Op.ENTRY, x, i + 1) for i in range(len(entries)))
        return call(Op.SUPREMUM, function(x, call(Op.TUPLE, *body(tuple(entries)))))

    def _gradient(self, body: GroundBody, point: Entries) -> Entries:
        """The chain rule's conditions are open ones, so the partial derivatives are continuous."""
        variables = tuple(fresh_name() for _ in point)
        (value,) = body(variables)
        slopes, conditions = zip(*(derivative(value, x) for x in variables), strict=True)
        places = dict(zip(variables, point, strict=True))

        def there(term: Term) -> Term:
            return Grounding({})(substitute(term, places))

        smooth = there(connected(Op.AND, conditions))
        needed = (there(value), *point)
        return tuple(keeping(self.where_smooth(smooth, there(s)), needed) for s in slopes)

    def _outcomes(self) -> list[Entries]:
        return [(number(i),) for i in range(len(self.weights))]

    def _mean(self, body: GroundBody) -> Entries:
        values = matrices.transposed([body(outcome) for outcome in self._outcomes()])
        return entries_of(matrices.product(values, matrices.transposed([self.weights])))

    def _conditional(self, members: list[GroundBody], outcome: Entries) -> Entries:
        value, *given = members

        def is_alike(other: Entries) -> Term:
            return _takes(given, [member(outcome) for member in given], other)

        (mass,) = self._mean(lambda w: (is_alike(w),))
        sums = self._mean(lambda w: tuple(multiplied([is_alike(w), e]) for e in value(w)))
        return tuple(built(Op.DIV, weighted, mass) for weighted in sums)

    def _independent(self, members: list[GroundBody]) -> Term:
        def chance(some: list[GroundBody], values: Iterable[Entries]) -> Term:
            return self._mean(lambda w: (_takes(some, values, w),))[0]

        taken = [list(dict.fromkeys(map(member, self._outcomes()))) for member in members]
        if prod(map(len, taken)) > _MOST_ENTRIES:
            raise Rejected("the instance is too large to be written out")
        equations = []
        for values in product(*taken):
            apart = (chance([m], [value]) for m, value in zip(members, values, strict=True))
            equations.append(built(Op.EQ, chance(members, values), multiplied(apart)))
        return keeping(
            connected(Op.AND, equations), (e for values in taken for e in entries_of(values))
        )


def _is_endless(term: Term) -> bool:
    return term.op is Op.LIMIT or infinite_sign(term) != 0


def _literal(term: Term) -> int | None:
    return int(term.value) if term.op is Op.NUMBER and term.sort is Sort.INTEGER else None


def _combined(op: Op, values: list[Term]) -> Term:
    if op is Op.MAXIMUM:
        return reduce(partial(built, Op.MAX), values) if values else NO_VALUE
    return (added if op is Op.SUM else multiplied)(values)


def _takes(members: list[GroundBody], values: Iterable[Entries], outcome: Entries) -> Term:
    """1 if the random quantities have these values at the outcome, and otherwise 0."""
    there = entries_of([member(outcome) for member in members])
    left, right = (tuple(map(as_number, side)) for side in (there, entries_of(list(values))))
    return as_number(matrices.equal(left, right))
