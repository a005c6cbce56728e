"""Random arguments for each rule, most of them at a boundary.

They include 0 and ±1, equal, reversed and infinite ends, and terms with no value.
"""

from contextlib import suppress
from functools import cache

from flint import fmpq
from judges import MpmathJudge, ProblemJudge

from numerics.exact.reals import NoValue, Unknown
from numerics.terms.sorts import named_sort
from numerics.terms.tree import (
    INFINITY,
    MINUS_INFINITY,
    ONE,
    PI,
    RELATIONS,
    ZERO,
    Op,
    Sort,
    Term,
    all_of,
    any_of,
    call,
    function,
    name,
    number,
    substitute,
)
from theory.claims.witnesses import KERNEL, POINTS, RHO, read_model
from theory.kernel.meaning import holds
from theory.plain.parser import PlainReader, read_statement

x, y, n, t, k = name("x"), name("y"), name("n", Sort.INTEGER), name("t"), name("k", Sort.INTEGER)
_OBJECTS = {"f": "variable", "g": "variable", "u": "vector", "v": "vector", "A": "operator"}
_OBJECTS |= {"p": "point", "z": "sample"}
_SORTS = {"n": Sort.INTEGER, "k": Sort.INTEGER, "w": Sort.POINT}
_SORTS |= {label: named_sort(sort) for label, sort in _OBJECTS.items()}
_UNARY = "exp log sqrt abs floor ceil factorial sin cos tan atan sinh cosh tanh neg".split()
_UNARY += "asin acos erf Gamma".split()
_BINARY = "add mul div pow integer_pow max min binomial Beta".split()

NUMBERS = "0; 0; 1; 1; -1; 2; -2; 1/2; -1/2; 3; x; x; y; n; 1/0; log(0); 1/x; sqrt(x)"
INTEGERS = "0; 0; 1; -1; 2; 3; -2; n; n + 1; floor(x); floor(1/0)"
FINITE_ENDS = "0; 0; 1; 1; -1; 2; n; 1/0"
ENDS = f"{FINITE_ENDS}; oo; oo; -oo"
CURVES = """
    t; -t; t - 1; 1 - t; t**2; -t**2; t**3; t**3 - 1; t**2 - 1; 1; 0*t; 1/t; -1/t; 1/t - 1;
    1/t**2; t/t; exp(t); exp(-t); exp(t) - 1; log(t); sqrt(t); sqrt(t) - 1; abs(t); -abs(t);
    t + abs(t)/2; t + 0/t; atan(t); max(t, 1); min(t, 2*t); floor(t); t - 2*floor(t); t**(1/2);
    t**n; 2**t; asin(t); acos(t); erf(t)
"""
# A scan finds a zero only where the sign changes, and a numerical limit needs exact constants.
CROSSING_CURVES = "t; t - 1; 1 - t; t**3 - 1; t**2 - 1; 1; 0*t; 1/t; 1/t - 1; log(t); sqrt(t) - 1"
RATIONAL_CURVES = """
    t; t**2; t**3; 1; 1/t; t/t; abs(t); t*abs(t); max(t, 1); floor(t); t**n; sqrt(t**2)
"""
PRIMITIVES = """
    1: t; t: t**2/2; 1/t: log(t); 1/t**2: -1/t; exp(-t): -exp(-t); exp(t): exp(t); t: t**2;
    1/(1 + t**2): atan(t); 1/sqrt(t): 2*sqrt(t); 0*t: floor(t); 1: abs(t); 1: t + 0/t
"""
INTEGRANDS = "1; t; exp(-t); 1/(1 + t**2); log(t); 1/0"
SUMMANDS = (
    "1: k; k: k*(k + 1)/2; 2**k: 2**(k + 1); 1/(k*(k + 1)): -1/(k + 1); 1/k: k; k: k**2; 0: 0/k"
)
FALLING = "1/t; 1/t**2; 2/t**2; exp(-t); -exp(-t); 0"
# The change, its slope and that slope's sign; the old ends, and the new
CHANGES = """
    t + 1: 1: 1: 1: 2: 0: 1; 1 - t: -1: -1: 0: 1: 0: 1; t**2: 2*t: 1: 0: 4: 0: 2;
    t**2: 2*t: 1: 1: 4: -1: 2; 2*t: 2: 1: 0: 1: 0: 1; 1/t: -1/t**2: -1: 1/2: 1: 1: 2;
    -t: -1: -1: -1: 2: -2: 1; -1/t: 1/t**2: 1: 1: -1: -1: 1
"""
SERIES = "1/(k*(k + 1)): -1/(k + 1): 0; 1/2**k: 1 - 1/2**k: 1; 1: k: oo; 1/3**k: 1/3**k: 0; 0: 0: 0"
PRODUCTS = "1 - 1/k**2: (k + 1)/(2*k): 1/2; 1: 1: 1; 1: 2: 2; 1 - 1/k**2: (k + 1)/k: 1"
RATIOS = """
    1/2**k: 1/2: 1/2; k/3**k: (k + 1)/(3*k): 1/3; 1: 1: 1; 2**k: 2: 2; 0: 0: 0; 0/0: 0: 0;
    exp(-k): exp(-1): exp(-1); k: 0: 0
"""
VECTORS = """
    u; v; u - v; x*u; v/x; section(p); ridge(x, z); apply(L(z), f); apply(outer(u), v);
    mean(f(w)*section(w), w, z)
"""
VARIABLES = f"{VECTORS}; f; g; f; f*g; f + u; Y(); apply(A, f); apply(Id() - 2*L(rho()), g)"
MEASURES = "rho(); z"
AT_A_POINT = """
    f(w); g(w); f(w)**2; abs(f(w)); f(w)*g(w); f(w)*f(w); 1; 0; x; 1/f(w); f(w)/x; kernel(w, p);
    (f(w) - g(p))**2
"""
EVENTS = """
    mean(f(w), w, z) > 0; mean(f(w), w, z) >= 0; 1/mean(f(w), w, z) > 0; size(z) == 1; 0 == 0;
    0 == 1
"""


@cache
def read(text):
    return PlainReader(text, _SORTS).read()


class Draw:
    def __init__(self, random):
        self.random = random
        self.estimates = MpmathJudge()
        self.new_point()

    def one(self, *options):
        return self.random.choice(options)

    def text(self, pool):
        return self.one(*pool.split(";")).strip()

    def of(self, pool):
        return read(self.text(pool))

    def new_point(self):
        values = {v: self.one(0, 0, 1, -1, 2, fmpq(1, 2), fmpq(-3, 2)) for v in (x, y)}
        self.point = {v: number(value) for v, value in {**values, n: self.one(-1, 0, 1, 2)}.items()}

    def call(self, operators=(*_UNARY, *_BINARY), pool=NUMBERS):
        op = Op(self.one(*operators))
        return call(op, *(self.of(pool) for _ in range(1 + (op in _BINARY))))

    def term(self):
        return self.call() if self.one(True, False) else self.of(NUMBERS)

    def factors(self):
        return self.one(self.term(), self.call(["exp", "sqrt", "pow", "integer_pow", "mul", "div"]))

    def relation(self, left, right):
        return call(self.one(*sorted(RELATIONS)), left, right)

    def curve(self, pool=CURVES):
        return function(t, self.of(pool))

    def diff(self):
        body = self.one(self.of(CURVES), self.call(pool="t; t; 2*t - 1; 1; 2; t**2"))
        inner = call(Op.DIFF, self.curve("t**3; t*abs(t); 1"), self.of("t; sqrt(t)"))
        return call(Op.DIFF, function(t, self.one(*[body] * 9, inner)), self.of(FINITE_ENDS))

    def root(self):
        return call(
            Op.ROOT,
            self.curve(CROSSING_CURVES),
            self.of("0; 0; 1; 1; -1; -2; n; 1/0; -oo"),
            self.of(f"{ENDS}; 2; oo"),
        )

    def integral(self):
        return call(
            Op.INTEGRAL, self.curve(INTEGRANDS), self.of("0; 1; -1; 1/0"), self.of("0; 1; 2; oo")
        )

    def sum(self, summand=None):
        summand = summand or self.text(SUMMANDS).partition(":")[0]
        return call(
            Op.SUM, function(k, read(summand)), *(self.of(f"{INTEGERS}; 1/2") for _ in "ab")
        )

    def limit(self, body=None, side=None):
        point = self.of("0; 0; 1; oo; oo; -oo; 1/0")
        side = 0 if "oo" in str(point) else self.one(-1, 0, 1, 1) if side is None else side
        return Term(Op.LIMIT, (function(t, self.of(CURVES) if body is None else body), point), side)

    def destination(self, limit):
        """Mostly what the limit tends to, since few other values would meet a rule's conditions."""
        if self.random.random() < 0.85:
            with suppress(NoValue, Unknown):
                value = self.estimates.evaluate(substitute(limit, self.point), infinite=True)
                if abs(value) == float("inf"):
                    return INFINITY if value > 0 else MINUS_INFINITY
                return number(round(value)) if abs(value - round(value)) < 1e-6 else limit
        return self.of(ENDS)

    def limit_and_value(self, *args, **options):
        limit = self.limit(*args, **options)
        return limit, self.destination(limit)

    def at_end(self, fn, end, side):
        return self.destination(Term(Op.LIMIT, (fn, end), 0 if "oo" in str(end) else side))

    def form(self, *templates):
        """A term about a learning problem. Each field of the template is drawn anew."""
        pools = {"F": VARIABLES, "U": VECTORS, "M": MEASURES, "B": AT_A_POINT, "E": EVENTS}
        first, *fields = self.one(*templates).split("$")
        return read(first + "".join(f"({self.text(pools[f[0]])}){f[1:]}" for f in fields))

    def problem(self):
        def entries(count):
            return [self.one(0, 1, 1, -1, 2) for _ in range(count)]

        return {
            KERNEL: self.one([[1, 0], [0, 1]], [[1, 1], [1, 1]], [[2, -1], [-1, 1]]),
            POINTS: [[1, 1], [1, 0], [2, self.one(-1, 2)]],
            RHO: ["1/2", "1/3", "1/6"],
            **{label: entries(3) for label in "fg"},
            **{label: entries(2) for label in "uv"},
            "A": [entries(3) for _ in range(3)],
            "p": self.one(1, 2, 3),
            "z": self.one([1], [3], [1, 3], [2, 2, 3]),
        }

    def problem_judge(self, values=None):
        model = read_model([read(label) for label in _OBJECTS], values or self.problem())
        return ProblemJudge(model.problem, dict(model.values))


def _congruence(d):
    left = d.call()
    return left, left.with_args(d.one(arg + 0, arg * 1, d.of(NUMBERS)) for arg in left.args)


def _equal_logs(d):
    a = d.factors()
    return a, d.one(a * 1, call(Op.SQRT, a**2), call(Op.ABS, a), d.factors())


def _compute(d):
    root = call(
        Op.ROOT, d.curve("t - 1; t**3 - 1; 1/t - 1; t - 2"), d.of("0; 1; 2"), d.of("1; 2; oo")
    )
    closed = "0; 0; 1; -1; 2; 1/2; -1/2; 1/0"
    subject = d.one(
        d.call(["pow", "integer_pow"], closed), d.call(pool=closed), d.sum(), d.diff(), root
    )
    return (d.one(call(Op.DEFINED, subject), d.relation(subject, d.of("0; 1; -1"))),)


def _subdivision(d):
    def relation():
        side = d.call(pool="x; x; -x; x - 1; 1/x; 0; 2")
        return call(d.one(Op.LT, Op.LE, Op.GT, Op.GE), side, d.of("0; 1; -1; 3; -3"))

    formula = d.one(relation(), relation(), any_of(relation(), relation()))
    return (
        formula,
        x,
        *(d.one(ZERO, ONE, number(-1), number(2), end) for end in (MINUS_INFINITY, INFINITY)),
    )


def _combination(d):
    def facts():
        relations = (
            call(d.one(Op.LT, Op.LE, Op.GE, Op.EQ), d.of("x; 0; 1"), d.of("y; 0; 1"))
            for _ in range(d.one(0, 1, 1, 2))
        )
        return all_of(*relations)

    return [part for _ in range(d.one(1, 2)) for part in (d.of(NUMBERS), facts())]


def _orthant(d):
    def listed(pool, most, op=Op.AND):
        return Term(op, tuple(d.of(pool) for _ in range(d.random.randint(op is Op.OR, most))))

    signs = [call(d.one(Op.GE, Op.GT), v, 0) for v in (x, y, read("abs(x - y)"))]
    gaps = "x - y; y - x; (x - y)**2; x + y; x*y; x**2 - x*y + y**2; x + y - abs(x - y); n"
    gaps += "; abs(x - y) - x + y; abs(x - y) - x; x - abs(x - y); abs(x - y)"
    goals = (call(d.one(Op.GE, Op.GT), d.of(gaps), 0) for _ in range(d.one(1, 1, 2)))
    roots = "1*abs(x - y)**2 == (x - y)**2; (x - y)*abs(x - y)**2 == (x - y)**3; 1*x**1 == y"
    moves = [d.of("x >= 1*y; y >= 1*x; x >= 2*y; x >= 0*y; x >= 1*x") for _ in range(3)]
    square = call(Op.MUL, d.of("1; x; -1; x - y"), *[d.of("x - y; x")] * 2)
    return (
        Term(Op.AND, tuple(signs)),
        listed("n == x + y; n == x - y; x == 2*y", 1),
        listed(roots, 1),
        Term(Op.OR, tuple(goals)),
        Term(Op.AND, tuple(d.one(moves, moves, [call(Op.GE, square, 0), *moves]))),
    )


def _holder(d):
    power, terms = d.one(1, 2, 2, 3), [d.of("1; 2; 1/2; x; y; 0; -1") for _ in range(d.one(1, 2))]
    op = d.one(Op.LT, Op.LE, Op.GT, Op.GE)
    order = call(op, Term(Op.ADD, tuple(terms)), d.of("1; 2; 3; 4; -2; 0; x; x + y; 5/2"))
    pairs = ((d.one(u**power, u**power, ONE), d.one(u, ONE, d.of("2; 0; -1; y"))) for u in terms)
    return [order, number(power), *(part for pair in pairs for part in pair)]


def _radical(d):
    exponent = d.one(fmpq(1, 2), fmpq(-1, 2), fmpq(2, 3), fmpq(3), fmpq(0))
    return call(Op.POW, d.of(NUMBERS), d.one(exponent, exponent, x)), number(exponent)


def _example(d):
    variable = d.one(t, k)
    body = (
        d.relation(d.of(CURVES), d.of("0; 1"))
        if variable is t
        else d.of("2*k == 1; k > 0; 1/k < 1")
    )
    return call(Op.SOME, function(variable, holds(body))), d.of("0; 1; -1; 2; 1/2; n; 1/0")


def _from_limit(d):
    fn, end, side = d.curve(), d.of(ENDS), d.one(1, -1)
    order = call(d.one(Op.LT, Op.LE), side, 0)
    return fn, d.of(FINITE_ENDS), end, d.at_end(fn, end, side), order


def _crossing(d):
    fn, a, b = d.curve(), d.of("0; -1; -1; -oo; 1"), d.of("0; 1; 2; 2; oo")
    return fn, a, b, d.at_end(fn, a, 1), d.at_end(fn, b, -1)


def _antiderivative(d):
    fn, primitive = (function(t, read(text)) for text in d.text(PRIMITIVES).split(":"))
    a, b = d.of("0; 1; -1; -oo; 1/0"), d.of("0; 1; 2; oo")
    return (
        call(Op.INTEGRAL, fn, a, b),
        primitive,
        d.at_end(primitive, a, 1),
        d.at_end(primitive, b, -1),
    )


def _roots_of_unity(d):
    """Identities, their near misses, and places where they have no value."""
    a, b = (f"({d.one(*range(-9, 10))}*pi/{d.one(1, 2, 3, 4, 5, 7, 9)})" for _ in "ab")
    sign, wave = d.one("+", "-"), d.one("sin", "cos")
    forms = (
        f"{wave}({a} + {b}) == cos{a}*cos{b} {sign} sin{a}*sin{b}",
        f"tan{a}*cos{a} == {wave}{a}",
        f"1/cos{a}**2 == 1 {sign} tan{a}**2",
        f"sin(2*{a})/{wave}{a} == 2*cos{a}",
        f"{wave}({a} + 1) == sin{a}",
    )
    return [read_statement(d.one(*forms))]


def _telescope(d):
    summand, partial = d.text(SUMMANDS).split(":")
    return d.sum(summand), function(k, read(partial)), call(d.one(Op.LE, Op.GE, Op.EQ), 0, 0)


def _over_a_range(d, *bodies):
    """An integral or a sum of the first body, and the others as functions."""
    if d.one(True, False, False):
        op, v, ends = Op.INTEGRAL, t, (d.of("0; 1; 1; 2; 1/0"), d.of("1; 2; 2"))
    else:
        op, v, ends = Op.SUM, k, (d.of("0; 1; 1; 2; 1/2"), d.of("0; 1; 3; 3; oo"))
    first, *others = (function(v, substitute(body, {t: v})) for body in bodies)
    return call(op, first, *ends), *others


def _linear_combination(d):
    f, g, c = d.of(FALLING), d.of(FALLING), d.of("2; -1; 0; 1/0")
    term, *functions = _over_a_range(d, d.one(c * f + g, c * f + g, f - f), f, g)
    return term, c, functions[0], ONE, functions[1]


def _comparison(d):
    small, big = _over_a_range(d, d.of(FALLING), d.of(FALLING))
    return (call(d.one(Op.LE, Op.LT), small, small.with_args([big, *small.args[1:]])),)


def _substitution(d):
    change, slope, sign, *ends = map(read, d.text(CHANGES).split(":"))
    fn = d.curve("1; t; 1/(1 + t**2)")
    other = call(Op.INTEGRAL, function(t, sign * slope * fn(change)), *ends[2:])
    return call(Op.INTEGRAL, fn, *ends[:2]), other, function(t, change), number(int(str(sign)))


def _series(d, body=None):
    body = substitute(d.of(FALLING), {t: k}) if body is None else body
    return call(Op.SUM, function(k, body), d.of("0; 1; 1; 2; 1/2; 1/0"), INFINITY)


def _reindexing(d):
    term, shift = d.one(d.sum(), d.sum(), _series(d)), d.of("1; -1; 2; 1/2")
    fn, first, last = term.args
    end = last if last == INFINITY else last + d.one(shift, shift, 0)
    return term, call(Op.SUM, function(k, fn(k - shift)), first + shift, end)


def _telescoping(op, pool):
    def arguments(d):
        body, partial, value = map(read, d.text(pool).split(":"))
        return call(op, *_series(d, body).args), function(k, partial), d.one(value, value, ONE)

    return arguments


def _ratio_test(d):
    body, ratio, value = map(read, d.text(RATIOS).split(":"))
    return Term(Op.LIMIT, (function(k, body), INFINITY), 0), function(k, ratio), value


def _local_formula(d):
    fn = d.curve("abs(t); t/t; max(t, 1); t**2; floor(t)")
    formula = d.curve("t; -t; 1; 0; t**2")
    return call(Op.DIFF, fn, d.of("0; 1/2; 1; -1")), formula, d.of("0; -2; -oo"), d.of("0; 1; oo")


def _induction(d):
    claim = d.of("k >= 0; k < 2; 2**k > k; 1/k != 0; k**2 >= k; k != 1; floor(k) == k; 2*k != 3")
    return function(k, claim), d.of(f"{INTEGERS}; 1/2"), d.of(f"{INTEGERS}; 3/2")


def _limit_law(d):
    operators = [op for op in (*_UNARY, *_BINARY * 2) if op not in ("sin", "cos", "tan")]
    limit = d.limit(d.call(operators, "t; t; -t; 1/t; -1/t; t**2; 0; 1; -1; 2; 1/2"))
    fn, point = limit.args
    parts = [d.destination(limit.with_args([function(t, arg), point])) for arg in fn(t).args]
    finite = all("oo" not in str(part) for part in parts)
    guess = fn(t).with_args(parts) if finite else d.of("0; oo; -oo")
    return limit, d.one(guess, d.destination(limit)), *parts


def _alike(d):
    """Two series, integrals or limits, and a way to make more over their range."""
    ends = d.of("0; 1; 1; 2; 1/0"), d.of("0; 1; 2; oo")
    model, variable, pool = d.one(
        (call(Op.SUM, function(k, k), d.of("0; 1"), INFINITY), k, "2**-k; -3**-k; 0; 2**-k/k"),
        (call(Op.INTEGRAL, function(t, t), *ends), t, INTEGRANDS),
        *[(d.limit(), t, RATIONAL_CURVES)] * 2,
    )
    return (
        d.of(pool),
        d.of(pool),
        lambda f: model.with_args([function(variable, f), *model.args[1:]]),
    )


def _combined_limits(d):
    (g, h, over), (b, c) = _alike(d), (d.of("0; 0; 1; -2; x; 1/x") for _ in "bc")
    return over(d.one(*[b + c * g - h] * 3, g * h)), b, c, over(g), number(-1), over(h)


def _ordered_limits(d):
    g, h, over = _alike(d)
    return over(g), over(d.one(h, g + h**2, g + h**2))


def _squeeze(d):
    below, body, above = map(
        read,
        d.text(
            "-t**2: t**3: t**2; 0: 1/(1 + t**2): 1/t**2; t - 1: floor(t): t; -abs(t): t: abs(t);"
            "0: 0*sqrt(t): 0; 0: 1: 0; 0: 1: 1; t: -t: t; 0: abs(t)/t: 1"
        ).split(":"),
    )
    limit = d.limit(body)
    bound = limit.with_args([function(t, below), limit.args[1]])
    return limit, d.destination(bound), function(t, below), function(t, above)


def _hospital(d):
    pool = "t; t; t**2; t - 1; exp(t) - 1; log(t); 1/t; t + 1"
    return d.limit_and_value(d.of(pool) / d.of(pool))


def _limit_along_integers(d):
    limit = Term(
        Op.LIMIT,
        (function(k, d.curve("1/t; t; t**2; exp(-t); atan(t); log(t)")(k)), d.of("oo; -oo")),
        0,
    )
    return limit, d.destination(limit)


def _replacement(d):
    f = d.form("$F")
    context = function(read("g"), d.form("g(p)", "norm(g, $M)", "1/g(p)", "inner(g, $F, $M)"))
    return Term(Op.SYMBOL, (f, d.one(1 * f, f + f - f, x * f / x, d.form("$F"))), "same"), context


def _extensionality(d):
    f = d.form("$F")
    return (Term(Op.SYMBOL, (f, d.one(f + f - f, x * f, f * f, d.form("$F"))), "same"),)


_AVERAGES = ("mean($B, w, $M)", "sup($B, w, $M)")

OF_NUMBERS = {
    "basics": lambda d: [d.one(*[d.call()] * 30, PI)],
    "against_extremum": lambda d: [d.call(["max", "min"]), d.of(NUMBERS)],
    "congruence": _congruence,
    "angle_sum": lambda d: [d.of(f"{NUMBERS}; pi"), d.of(f"{NUMBERS}; pi/2; pi")],
    "arctangent_sum": lambda d: [d.of(NUMBERS), d.of(NUMBERS)],
    "negative_base": lambda d: [d.call(["integer_pow"])],
    "factorial_step": lambda d: [d.term()],
    "gamma_step": lambda d: [d.term()],
    "binomial_step": lambda d: [d.of(NUMBERS), d.of(NUMBERS)],
    "integer_gap": lambda d: [d.of(f"{INTEGERS}; x"), d.of(INTEGERS)],
    "compute": _compute,
    "split_log": lambda d: [d.factors()],
    "equal_logs": _equal_logs,
    "compare_logs": lambda d: [d.factors(), d.factors()],
    "tangent": lambda d: [d.factors(), d.factors()],
    "example": _example,
    "root_is_zero": lambda d: [d.root()],
    "root_is_only_zero": lambda d: [d.root(), d.of("0; 1; 1; -1; 1/0")],
    "root_has_value": lambda d: [d.root(), d.of("0; 1; 1; -1; 1/0")],
    "chain_rule": lambda d: [d.diff()],
    "derivative_is_limit": lambda d: [call(Op.DIFF, d.curve(RATIONAL_CURVES), d.of(FINITE_ENDS))],
    "increasing": lambda d: [d.curve(), d.of(FINITE_ENDS), d.of(FINITE_ENDS)],
    "nondecreasing": lambda d: [d.curve(), d.of(FINITE_ENDS), d.of(FINITE_ENDS)],
    "from_limit": _from_limit,
    "concave": lambda d: [d.curve(), d.of("-1; 0; 1"), d.of("0; 1/2; 1; 1/0"), d.of("0; 1; 2")],
    "crossing": _crossing,
    "antiderivative": _antiderivative,
    "integral_ends": lambda d: [d.integral()],
    "integral_parts": lambda d: [d.integral(), d.of("0; 1/2; 1; 1/0")],
    "sum_has_value": lambda d: [d.sum()],
    "peel": lambda d: [d.sum(), number(d.one(-1, 0, 1))],
    "telescope": _telescope,
    "induction": _induction,
    "roots_of_unity": _roots_of_unity,
    "special_angle": lambda d: [d.of(f"{INTEGERS}; 1/2"), number(fmpq(d.one(*range(-7, 8)), 12))],
    "power_of_sum": lambda d: [d.of("0; 0; -2; x"), *(d.of(f"{INTEGERS}; 1/2") for _ in "mn")],
    "power_of_power": lambda d: [d.of("0; -1; -2; x"), *(d.of(f"{INTEGERS}; 1/2") for _ in "mn")],
    "power_of_product": lambda d: [d.of(NUMBERS), d.of(NUMBERS), d.of(f"{INTEGERS}; 1/2")],
    "binomial_factorials": lambda d: [d.of(NUMBERS), d.of(NUMBERS)],
    "continuity": lambda d: [d.limit(d.of(f"{RATIONAL_CURVES}; sum(t**k, k, -1, 2)"))],
    "local_formula": _local_formula,
    "linear_combination": _linear_combination,
    "comparison": _comparison,
    "dominated": lambda d: _over_a_range(d, d.of(FALLING), d.of(FALLING)),
    "proper_integral": lambda d: [call(Op.INTEGRAL, d.curve(FALLING), d.of(ENDS), d.of(ENDS))],
    "substitution": _substitution,
    "reindexing": _reindexing,
    "first_term": lambda d: [_series(d)],
    "series_is_limit": lambda d: [_series(d, d.of("0; 1/0; log(0*k)"))],
    "telescoping_series": _telescoping(Op.SUM, SERIES),
    "telescoping_product": _telescoping(Op.PRODUCT, PRODUCTS),
    "ratio_test": _ratio_test,
    "limit_of_leaf": lambda d: [d.limit(d.of(f"t; t; t; t; {NUMBERS}"))],
    "limit_law": _limit_law,
    "combined_limits": _combined_limits,
    "ordered_limits": _ordered_limits,
    "squeeze": _squeeze,
    "hospital": _hospital,
    "limit_along_integers": _limit_along_integers,
    "limit_by_sides": lambda d: d.limit_and_value(side=0),
    "limit_is_unique": lambda d: [d.limit()],
    "limit_needs_values": lambda d: [d.limit()],
    "subdivision": _subdivision,
    "combination": _combination,
    "orthant": _orthant,
    "holder": _holder,
    "radical": _radical,
    "absolute": lambda d: [d.term()],
}
OF_PROBLEMS = {
    "linearity": lambda d: [
        d.form(
            "at($F, p)",
            "inner($F, $F, $M)",
            "norm($F, $M)**2",
            "inner_K($U, $U)",
            "norm_K($U)**2",
            "mean($B*$B - $B, w, $M)",
            *_AVERAGES,
        )
    ],
    "natural_range": lambda d: [
        d.form(
            "norm($F, $M)",
            "norm_K($U)",
            "norm_HS(outer($U))",
            "operator_norm(L(z), z)",
            "size(z)",
            "probability($E, z, n)",
            "covering(x, y)",
            "deviation(x, $M)",
            *_AVERAGES,
        )
    ],
    "pointwise": lambda d: [d.form(*_AVERAGES), d.form(*_AVERAGES)],
    "below_supremum": lambda d: [d.form("sup($B, w, $M)"), read("p")],
    "inclusion": lambda d: [d.form("probability($E, z, n)", "probability($E, z, 1)") for _ in "ab"],
    "extensionality": _extensionality,
    "replacement": _replacement,
    "inversion": lambda d: [d.form("apply(inverse(A), $F)", "apply(inverse(x*Id() + L($M)), $F)")],
    "below_deviation": lambda d: [
        d.form("deviation(x, $M)", "deviation(0, $M)"),
        d.form("$U", "0*$U"),
    ],
}
