"""Using statements about all values or some value, and proving the latter by an example."""

from collections.abc import Iterator

from flint import fmpq

from numerics.terms.operators import ORDERS
from numerics.terms.sorts import NUMBERS
from numerics.terms.tree import (
    INFINITY,
    MINUS_INFINITY,
    ONE,
    RELATIONS,
    ZERO,
    Op,
    Sort,
    Term,
    call,
    flatten,
    free_names,
    function,
    gt,
    is_structured,
    may_replace,
    number,
    subterms,
    total,
)
from theory.kernel.evidence import Proof
from theory.kernel.polynomials import NULL
from theory.kernel.rules.existence import example
from theory.search.isolate import boundaries, isolate
from theory.search.proof import zeros
from theory.search.proof.arithmetic import by_arithmetic
from theory.search.proof.branch import Branch, Effort, at
from theory.search.proof.forms import small_and_big
from theory.search.witness.sampler import Sampler


def open_existence(branch: Branch, existence: Term) -> None:
    if branch.truth(existence) and branch.first_time(("open", existence)):
        facts = existence.args[0](branch.obtain(existence))
        branch.note_assumptions([facts])
        branch.prepare(facts)


def specialise(branch: Branch) -> None:
    """Apply each known statement about all values to the points that a proof is about."""
    for existence in branch.having(Op.SOME):
        if branch.truth(existence) is False:
            plain = [] if branch.obtained else branch.having(Op.NAME)
            sort = existence.args[0].value
            objects = [t for t in branch.terms if t.op is Op.NAME and t.sort not in NUMBERS]
            candidates = objects + branch.obtained + branch.having(Op.ROOT) + plain
            for x in [x for x in candidates if may_replace(x, sort)][-4:]:
                if x not in existence.names and at(example, existence, x) not in branch.tried:
                    branch.apply(at(example, existence, x))
                    branch.prepare(existence.args[0](x))


def by_example(branch: Branch, target: Term, effort: Effort) -> Proof | None:
    fn = target.args[0]
    x = branch.session.new_name(fn.value)
    parts = list(flatten(Op.AND, fn(x)))
    guesses = _guesses(branch, parts, x) if x.sort in NUMBERS else list(branch.terms)
    for guess in dict.fromkeys(g for g in guesses if may_replace(g, x.sort)):
        if branch.plausible(fn(guess)) and branch.establish(at(example, target, guess), effort):
            return branch.by_signs(target)
    for equation in (p for p in parts if p.op is Op.EQ and x in p.names and x.sort is Sort.REAL):
        trial = branch.fork()
        gap = function(x, equation.args[0] - equation.args[1])
        zero = zeros.find_zero(trial, gap, *_range(parts, x))
        if zero is not None and trial.establish(at(example, target, zero), effort):
            return trial.by_signs(target)
    return _by_several_examples(branch, target, effort) if effort.depth else None


def _by_several_examples(branch: Branch, target: Term, effort: Effort) -> Proof | None:
    """Where the example depends on the case, offer a few at once and let z3 choose."""
    fn, names = target.args[0], free_names(target)
    if len(names) != 1 or is_structured(target):
        return None
    for guess in (names[0] / 2, 2 * names[0], names[0] + 1, names[0] - 1, ONE / 2, ZERO):
        branch.apply(at(example, target, guess))
        branch.prepare(fn(guess))
    return by_arithmetic(branch, target, effort)


def _range(parts: list[Term], x: Term) -> tuple[Term, Term]:
    lower, upper = MINUS_INFINITY, INFINITY
    for part in parts:
        if part.op in ORDERS:
            small, big = small_and_big(part)
            if big == x and x not in small.names:
                lower = small
            if small == x and x not in big.names:
                upper = big
    return lower, upper


def _guesses(branch: Branch, parts: list[Term], x: Term) -> Iterator[Term]:
    equations = [part for part in parts if part.op is Op.EQ and x in part.names]
    for equation in equations:
        yield from isolate(*equation.args, x)
    if equations:
        yield from reversed(branch.obtained)
        yield from branch.having(Op.ROOT)
        if branch.points(*parts):
            yield from (ZERO, ONE)
        return
    if any(t.op is Op.SOME for t in subterms(*parts)):
        yield from _margins(
            branch, [name for name in free_names(*parts) if name != x and name.sort in NUMBERS]
        )
        if parts[0] == gt(x, 0):
            return
    ends = boundaries([part for part in parts if part.op in RELATIONS], x)
    if x.sort is Sort.INTEGER:
        yield from (call(Op.FLOOR, end) + step for end in ends for step in (1, 0, -1))
    else:
        yield from ((a + b) / 2 for i, a in enumerate(ends) for b in ends[:i])
        yield from (end + step for end in ends for step in (1, -1, 0))
    yield from (ZERO, ONE, *reversed(branch.obtained), *branch.having(Op.NAME))
    if free_names(*parts) == [x] and not is_structured(*parts):
        sampler = Sampler([x], parts)
        samples = (sampler.draw() for _ in range(100))
        yield from next(([s.assignment[0][1]] for s in samples if s is not None), [])


def _margins(branch: Branch, names: list[Term]) -> Iterator[Term]:
    """Thresholds for "from some point on" and "close enough"."""
    yield from (ONE, number(fmpq(1, 100)), number(100))
    sizes = [call(Op.ABS, x) for x in names]
    sizes += [1 / call(Op.ABS, x) for x in names if not branch.algebra.sign(x) & NULL]
    if sizes:
        large = 100 * total([ONE, *sizes])
        yield from (large, 1 / large)
