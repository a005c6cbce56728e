"""Finite sums: unrolled if short, and otherwise compared with a telescoping one."""

from collections.abc import Iterator
from functools import partial

from numerics.terms.tree import (
    ONE,
    RELATIONS,
    ZERO,
    Op,
    Sort,
    Term,
    call,
    eq,
    free_names,
    function,
    infinite_sign,
    is_endless,
    number,
    product,
    substitute,
    subterms,
)
from theory.kernel.evidence import Proof
from theory.kernel.meaning import has_value
from theory.kernel.rules import axiom
from theory.kernel.rules.spans import Span, linear_combination, reindexing
from theory.kernel.rules.sums import peel, sum_has_value, telescope
from theory.search.isolate import isolate
from theory.search.proof.arithmetic import by_arithmetic
from theory.search.proof.branch import ROUTINE, Branch, Effort, at
from theory.search.proof.forms import constant_of, simplified
from theory.search.proof.majorants import by_integral_test

_LONGEST_UNROLLED = 24
_MOST_PEELED = 3


def prepare_sum(branch: Branch, term: Term) -> None:
    if not branch.establish(at(sum_has_value, term), ROUTINE):
        return
    count = branch.algebra.ratio(term.args[2] - term.args[1] + 1)
    if count.is_constant and 0 < count.top.leading_coefficient() <= _LONGEST_UNROLLED:
        _peel(branch, term, ONE)


def _peel(branch: Branch, term: Term, side: Term) -> Term | None:
    """The sum that is left."""
    instance = at(peel, term, side)
    if not branch.establish(instance, ROUTINE):
        return None
    conclusion = axiom(instance).conclusion
    branch.prepare(conclusion)
    return conclusion.args[0].args[0]


def by_telescoping(branch: Branch, target: Term, effort: Effort) -> Proof | None:
    if target.op not in RELATIONS or target.op is Op.NE:
        return None
    if not branch.having(Op.SUM):
        return None
    algebra = branch.algebra
    sides = [side for side in target.args if not infinite_sign(side)]
    atoms = sorted({atom for side in sides for atom in algebra.ratio(side).atoms})
    sums = [term for term in (algebra.atoms[atom] for atom in atoms) if _is_open(branch, term)]
    if not sums or not branch.first_time(("telescope", target)):
        return None
    if target.op is Op.EQ:
        for term, other in _pairs(branch, sums):
            trial = branch.fork()
            if _in_terms_of(trial, term, other) and (proof := by_arithmetic(trial, target, effort)):
                return proof
    k = branch.session.new_name(Sort.INTEGER)
    for term, guess, order in _bounds(branch, target, k):
        trial = branch.fork()
        if _telescoped(trial, term, function(k, guess), order, effort):
            if (proof := branch.session.attack(trial, target, effort)) is not None:
                return proof
    closed = [close(branch, term, effort) for term in sums]
    return branch.session.attack(branch, target, effort) if any(closed) else None


def _is_open(branch: Branch, term: Term) -> bool:
    """A finite sum that has a value, and no formula for it."""
    if term.op is not Op.SUM or is_endless(term) or not branch.truth(has_value(term)):
        return False
    atom = branch.algebra.ratio(term).lone_atom
    return atom is not None and branch.algebra.atoms[atom].op is Op.SUM


def close(branch: Branch, term: Term, effort: Effort = ROUTINE) -> bool:
    """Give a finite sum a closed form: by Gosper, the binomial theorem, or SymPy's guess."""
    from theory.search.proof.guesses import sympy_partial_sum  # SymPy is slow to import
    from theory.search.proof.hypergeometric import Summands

    fn, k = term.args[0], branch.session.new_name(Sort.INTEGER)
    inside, summands = branch.child(Span(term).contains(k)), Summands(branch.algebra, k, term)
    if inside.points(fn(k)) and inside.plausible(eq(fn(k), 0)):
        return branch.establish(at(linear_combination, term), ROUTINE)
    if not summands.is_hypergeometric(fn(k)):
        guess = sympy_partial_sum(branch.algebra, fn(k), k)
    elif (certificate := summands.certificate(fn(k))) is not None:
        guess = certificate.partial
    else:
        return branch.attempt(partial(_by_binomial_theorem, term))
    return guess is not None and _telescoped(branch, term, function(k, guess), Op.EQ, effort)


def _by_binomial_theorem(term: Term, branch: Branch) -> bool:
    from theory.search.proof.hypergeometric import Summands

    fn, k = term.args[0], branch.session.new_name(Sort.INTEGER)
    parts = subterms(fn(k))
    tops = [t.args[0] for t in parts if t.op is Op.BINOMIAL and k not in t.args[0].names]
    if len(tops) != 1 or tops[0].sort is not Sort.INTEGER:
        return False
    n, powers = tops[0], (t.args for t in parts if t.op is Op.INTEGER_POW)
    y = product(base for base, e in powers if k not in simplified(branch.algebra, e + k).names)
    model = call(Op.BINOMIAL, n, k) * y ** (n - k)
    if (x := Summands(branch.algebra, k, term).growth(fn(k), model, 1)) is None:
        return False
    if (known := branch.cite("binomial-theorem", ROUTINE, n=n, x=x, y=y)) is None:
        return False
    branch.terms[known.args[0]] = None
    branch.prepare(known.args[1])
    return _in_terms_of(branch, term, known.args[0])


def _pairs(branch: Branch, sums: list[Term]) -> list[tuple[Term, Term]]:
    """Two sums of the goal; or, in a step of an induction, the sum at n + 1 and that at n."""
    stated = subterms(*(h for h in branch.assumptions if h.op is Op.EQ))
    earlier = [t for t in stated if t.op is Op.SUM and t not in sums and not is_endless(t)]
    return [(sums[0], other) for other in (*sums[1:2], *earlier[-1:])]


def _in_terms_of(branch: Branch, term: Term, other: Term) -> bool:
    """On the range that they share, it is a multiple of the other and a telescoping sum."""
    from theory.search.proof.hypergeometric import Summands

    k = branch.session.new_name(Sort.INTEGER)
    f, g = term.args[0](k), other.args[0](k)
    gaps = [
        constant_of(branch.algebra, a - b)
        for a, b in zip(term.args[1:], other.args[1:], strict=True)
    ]
    if any(gap is None or abs(gap) > _MOST_PEELED for gap in gaps):
        return False
    if (certificate := Summands(branch.algebra, k, term, other).certificate(f, g)) is None:
        return False
    pair: list[Term | None] = [term, other]
    for side, gap in zip((-1, 1), gaps, strict=True):
        longer = int(side * (gap or 0) < 0)
        for _ in range(abs(int(gap or 0))):
            if (ours := pair[longer]) is not None:
                pair[longer] = _peel(branch, ours, number(side))
    ours, model = pair
    if ours is None or model is None:
        return False
    aligned = ours.with_args([model.args[0], *ours.args[1:]])
    if aligned != model and not branch.establish(at(reindexing, aligned, model), ROUTINE):
        return False
    weight, parts = certificate.weight, [certificate.weight, model.args[0]]
    branch.prepare(weight)
    if certificate.partial != ZERO:
        rest = ours.with_args([function(k, f - weight * g), *ours.args[1:]])
        branch.prepare(rest)
        if not _telescoped(branch, rest, function(k, certificate.partial), Op.EQ, ROUTINE):
            return False
        parts += [ONE, rest.args[0]]
    return branch.establish(at(linear_combination, ours, *parts), ROUTINE)


def _telescoped(branch: Branch, term: Term, partial_sum: Term, order: Op, effort: Effort) -> bool:
    """A closed form may have no value before the first summand."""

    def action(is_peeled: bool, trial: Branch) -> bool:
        if not trial.plausible(call(Op.DEFINED, partial_sum(term.args[1] - int(not is_peeled)))):
            return False
        rest = _peel(trial, term, number(-1)) if is_peeled else term
        return rest is not None and _telescopes(trial, rest, partial_sum, order, effort)

    return any(branch.attempt(partial(action, is_peeled)) for is_peeled in (False, True))


def _telescopes(branch: Branch, term: Term, partial_sum: Term, order: Op, effort: Effort) -> bool:
    instance = at(telescope, term, partial_sum, call(order, 0, 0))
    if not branch.establish(instance, effort):
        return False
    branch.prepare(axiom(instance).conclusion)
    return True


def _bounds(branch: Branch, target: Term, k: Term) -> Iterator[tuple[Term, Term, Op]]:
    """Guesses at the partial sums up to k: the other side, equal shares of it, or an integral."""
    for side, (here, there) in enumerate((target.args, target.args[::-1])):
        if not _is_open(branch, here) or any(t.op is Op.SUM for t in subterms(there)):
            continue
        below = (target.op in (Op.LT, Op.LE)) == (side == 0)
        order, (fn, first, last) = (
            Op.EQ if target.op is Op.EQ else Op.LE if below else Op.GE,
            here.args,
        )
        for n in (x for x in free_names(last) if x in there.names and x not in fn.names):
            for n_at_k in isolate(last, k, n):
                yield here, substitute(there, {n: n_at_k}), order
        if order is not Op.EQ:
            yield here, there * k / (last - first + 1), order
            yield from ((here, bound(k), order) for bound in by_integral_test(branch, fn(k), k))
