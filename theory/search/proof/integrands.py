"""A relation between integrals or sums over one range, from the same relation at each point."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import islice

from numerics.exact.derivatives import NoFormula, derivative, is_continuous
from numerics.terms.operators import ORDERS
from numerics.terms.tree import (
    ONE,
    ZERO,
    Op,
    Term,
    call,
    eq,
    free_names,
    function,
    gt,
    infinite_sign,
    is_endless,
    lt,
    number,
    product,
    substitute,
    subterms,
    total,
)
from theory.kernel.evidence import Proof
from theory.kernel.meaning import has_value
from theory.kernel.rules.spans import Span, comparison, linear_combination
from theory.search.isolate import isolate
from theory.search.proof import integrals, majorants, series
from theory.search.proof.arithmetic import by_arithmetic
from theory.search.proof.branch import ROUTINE, Branch, Effort, at
from theory.search.proof.cases import split
from theory.search.proof.forms import simplified, small_and_big, swapped

_MOST_FLOORS = 3

# A function to lie below the combination, and a way to find its integral or sum
_Floor = tuple[Term, Callable[[Branch, Term], bool]]


def by_integrands(branch: Branch, target: Term, effort: Effort) -> Proof | None:
    terms = [t for t in subterms(target) if t.op in (Op.INTEGRAL, Op.SUM)]
    if not terms or target.op not in (*ORDERS, Op.EQ):
        return None
    first = terms[0]
    terms = [t for t in terms if (t.op, t.args[1:]) == (first.op, first.args[1:])]
    if not all(branch.truth(has_value(term)) for term in terms):
        return None
    if len(terms) == 1 and (target.op is Op.EQ or (first.op is Op.SUM and not is_endless(first))):
        return None
    span, inner = Span(first), replace(effort, depth=effort.depth - 1)
    if branch.truth(span.is_proper):
        return _compared(terms, branch, target, inner)
    if span.is_sum:
        return None
    method = partial(_compared, terms)
    cases = [(lt(span.lower, span.upper), method), (eq(span.lower, span.upper), None)]
    return split(branch, target, inner, [*cases, (gt(span.lower, span.upper), None)])


def _compared(terms: list[Term], branch: Branch, target: Term, effort: Effort) -> Proof | None:
    span, (small, big) = Span(terms[0]), small_and_big(target)
    gap, names = big - small, [branch.session.new_name() for _ in terms]
    for term, letter in zip(terms, names, strict=True):
        gap = swapped(gap, term, letter)
    try:
        weights = [simplified(branch.algebra, derivative(gap, letter)[0]) for letter in names]
    except NoFormula:
        return None
    if any(weight.names.intersection(names) for weight in weights):
        return None
    rest = substitute(gap, dict.fromkeys(names, ZERO))
    x = branch.session.new_name(span.sort)
    pairs = list(zip(weights, (term.args[0] for term in terms), strict=True))
    body = total(product([weight, fn(x)]) for weight, fn in pairs)
    whole = span.of(function(x, body))
    branch.terms[whole] = None
    if not branch.establish(at(linear_combination, whole, *(t for p in pairs for t in p)), ROUTINE):
        return None
    order = {Op.GT: Op.LT, Op.GE: Op.LE}.get(target.op, target.op)
    for count in (0, 1) if is_endless(whole) else (0,):
        start = branch.fork()
        if (tail := series.peeled(start, whole, count)) is None:
            break
        inside = start.child(Span(tail).contains(x))
        floors = _floors(start, Span(tail), body, rest, x)
        likely = (f for f in floors if _is_below(inside, order, f[0], body))
        for floor, evaluate in islice(likely, _MOST_FLOORS):
            trial, lower = start.fork(), Span(tail).of(function(x, floor))
            if order is Op.EQ:
                instance = at(linear_combination, tail, ONE, lower.args[0])
            else:
                instance = at(comparison, call(order, lower, tail))
            trial.terms[lower] = None
            if evaluate(trial, lower) and trial.establish(instance, effort):
                if (proof := by_arithmetic(trial, target, ROUTINE)) is not None:
                    return proof
    return None


def _is_below(inside: Branch, order: Op, floor: Term, body: Term) -> bool:
    return inside.plausible(call(Op.DEFINED, floor)) and inside.plausible(call(order, floor, body))


def _floors(branch: Branch, span: Span, body: Term, rest: Term, x: Term) -> Iterator[_Floor]:
    """Functions whose integral or sum may be at least minus the rest of the gap."""
    yield ZERO, lambda trial, term: trial.establish(at(linear_combination, term), ROUTINE)
    if branch.truth(eq(rest, 0)) or (span.is_sum and not is_endless(span.term)):
        return
    totals = list(_totals(span, rest, x))
    if span.is_sum:
        for sums in (*totals, *majorants.by_integral_test(branch, body, x)):
            yield sums(x) - sums(x - 1), partial(series.telescoped, partial_sum=sums)
    else:
        for primitive in (fn for fn in totals if is_continuous(fn(x), x)):
            slope = derivative(primitive(x), x)[0]
            yield slope, partial(integrals.by_antiderivative, primitive=primitive)
    for bound in majorants.with_fewer_parts(body, x):
        yield bound, _by_preparing


def _totals(span: Span, rest: Term, x: Term) -> Iterator[Term]:
    """Antiderivatives or partial sums: the rest as a function of an end, or in equal shares."""
    if any(part.op in (Op.INTEGRAL, Op.SUM) for part in subterms(rest)):
        return
    for end, sign in ((span.lower, ONE), (span.upper, number(-1))):
        for name in (name for name in free_names(end) if name in rest.names):
            for value in isolate(end, x + 1 if span.is_sum else x, name):
                yield function(x, product([sign, substitute(rest, {name: value})]))
    if not infinite_sign(span.lower) and not infinite_sign(span.upper):
        yield function(x, rest * x / (span.lower - span.upper))


def _by_preparing(branch: Branch, term: Term) -> bool:
    del branch.terms[term]
    branch.prepare(term)
    return bool(branch.truth(has_value(term)))
