"""A relation between sums or means, from one between their terms.

The goal is made linear at the values that it is about, so the same method gives Markov's
inequality, Jensen's for a function that is written out, and completing a square of vectors.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice, permutations

from numerics.exact.derivatives import NoFormula, derivative
from numerics.terms.definitions import Body
from numerics.terms.operators import ORDERS
from numerics.terms.sorts import NUMBERS
from numerics.terms.tree import (
    ONE,
    ZERO,
    Op,
    Term,
    call,
    dimension,
    fresh_name,
    le,
    ne,
    open_function,
    substitute,
    subterms,
    total,
)
from theory.kernel.normal.functionals import linear_places
from theory.kernel.normal.polynomials import Monomial, Polynomial, shape
from theory.kernel.rules.arrays import coordinates
from theory.kernel.rules.convergent import is_a_limit
from theory.kernel.rules.functionals import last_term, termwise
from theory.search.isolate import isolate
from theory.search.proof.branch import ROUTINE
from theory.search.proof.typed.averages import SumOrMean, is_average, ranges_in, spread
from theory.search.proof.typed.state import FAILURES, Found, State
from theory.search.proof.typed.survey import Survey, splittings

_DEEP = (Op.SUPREMUM, Op.PRODUCT, Op.MAXIMUM)
_FIRST_PLANS, _MOST_PLANS, _MOST_ATTEMPTS = 2, 24, 8


def surplus(relation: Term) -> Term:
    left, right = relation.args
    return left - right if relation.op in (Op.GE, Op.GT) else right - left


def _atoms(term: Term) -> list[Term]:
    """The outermost parts that are no function of numbers."""
    if (
        term.op is Op.NAME
        or not all(arg.sort in NUMBERS for arg in term.args)
        or term.op is Op.CASES
    ):
        return [term]
    return list(dict.fromkeys(atom for arg in term.args for atom in _atoms(arg)))


def _with(term: Term, atom: Term, new: Term) -> Term:
    if term == atom or term.op is Op.NAME or not all(arg.sort in NUMBERS for arg in term.args):
        return new if term == atom else term
    return term.with_args(_with(arg, atom, new) for arg in term.args)


def _slope(term: Term, atom: Term) -> Term:
    x = fresh_name()
    return substitute(derivative(_with(term, atom, x), x)[0], {x: atom})


def _bodies(atom: Term, over: SumOrMean) -> list[Body]:
    """One for each place at which the atom is a sum or a mean over this range."""

    def body(inner: Term, put: Callable[[Term], Term]) -> Body:
        return lambda k: put(inner.args[0](k))

    (monomial,) = Polynomial.atom(atom).terms
    places = ((t, put) for t, put in linear_places(monomial) if is_average(t))
    return [body(inner, put) for inner, put in places if SumOrMean.of(inner) == over]


def _halves(atom: Term) -> tuple[Term, Term] | None:
    return next(splittings(atom), None) if atom.op is Op.MATMUL else None


def _linearised(
    state: State, gap: Term
) -> Iterator[tuple[SumOrMean, Body, list[tuple[Term, Term]]]]:
    """Each with the pairs of vectors whose inner products it takes for sums."""
    atoms = _atoms(gap)
    ranges = dict.fromkeys(over for atom in atoms for over in ranges_in(state, atom))
    pairs = {atom: pair for atom in atoms if (pair := _halves(atom)) is not None}
    sizes = (dimension(shape(x).dimensions[0]) for x, _ in pairs.values())
    for over in ranges | dict.fromkeys(SumOrMean(Op.SUM, (ONE, size)) for size in sizes):
        parts = {atom: own for atom in atoms if (own := _bodies(atom, over))}
        own_pairs = {
            atom: pair
            for atom, pair in pairs.items()
            if over.ends == (ONE, dimension(shape(pair[0]).dimensions[0]))
        }
        parts |= {atom: [_entrywise(*pair)] for atom, pair in own_pairs.items()}
        form, weights = state.form(gap), list(_weights(state, gap, over))
        for weight in weights:
            yield over, _tangent(gap, parts, weight), list(own_pairs.values())
        if any(sum(n for atom, n in m.powers if atom in parts) > 1 for m, _ in form):
            yield over, _secant(form, parts, weights[0]), list(own_pairs.values())


def _secant(gap: Polynomial, parts: dict[Term, list[Body]], weight: Body) -> Body:
    """With one factor of each product opened, and the others kept whole."""

    def term(monomial: Monomial, k: Term) -> Term:
        atom = next((atom for atom, _ in monomial.factors if atom in parts), None)
        if atom is None:
            return monomial.term * weight(k)
        return monomial.without(atom).term * parts[atom][0](k)

    return lambda k: total(c * term(monomial, k) for monomial, c in gap)


def _entrywise(left: Term, right: Term) -> Body:
    return lambda i: call(Op.ENTRY, left, i) * call(Op.ENTRY, right, i)


def _weights(state: State, gap: Term, over: SumOrMean) -> Iterator[Body]:
    """Functions whose sum or mean is 1."""
    for atom in _atoms(gap):
        if is_average(atom) and SumOrMean.of(atom) == over and ONE / atom in subterms(gap):
            yield _scaled(atom.args[0], 1 / atom)
    for fact in state.facts:
        if fact.op is Op.EQ and is_average(fact.args[0]) and SumOrMean.of(fact.args[0]) == over:
            if state.form(fact.args[1]).constant and over.ends:
                yield _scaled(fact.args[0].args[0], 1 / fact.args[1])
    yield _uniform(over)


def _uniform(over: SumOrMean) -> Body:
    return lambda _: 1 / over.mass


def _scaled(body: Body, factor: Term) -> Body:
    return lambda k: factor * body(k)


def _tidied(state: State, body: Body) -> Body:
    return lambda k: state.canonical(body(k))


def _tangent(gap: Term, parts: dict[Term, list[Body]], weight: Body) -> Body:
    def body(k: Term) -> Term:
        moves = (_slope(gap, a) * (own(k) - a * weight(k)) for a in parts for own in parts[a])
        return total([gap * weight(k), *moves])

    return body


def _gaps(state: State, target: Term) -> Iterator[Term]:
    """Terms whose sign may give the target's: its own surplus, less multiples of the facts'."""
    gap = state.canonical(surplus(target))
    yield gap
    if target.op is Op.EQ:
        return
    if any(atom.op in (Op.NORM, Op.SQRT) for m, _ in state.form(gap) for atom, _ in m.powers):
        yield state.canonical(surplus(target.with_args(map(_squared, target.args))))
    orders = [f for f in state.plain_facts(target) if f.op in (*ORDERS, Op.EQ) and f.is_typed]
    facts = [own for f in orders if _is_averaged(state, own := state.canonical(surplus(f)))]
    written = [state.canonical(surplus(f)) for f in orders if f in state.written]
    lessened = [gap - total(written)] if written[1:] else []
    for fact in facts:
        for atom in (a for a in _atoms(fact) if a in _atoms(gap) and not _is_averaged(state, a)):
            with suppress(NoFormula):
                lessened.append(gap - _slope(gap, atom) / _slope(fact, atom) * fact)
    yield from sorted(map(state.canonical, lessened), key=lambda term: term.size)
    sums = [state.canonical(surplus(f)) for f in orders if f.op is Op.EQ and f in state.written]
    for one, other in permutations([*(own for own in sums if own in facts), ZERO][-3:], 2):
        yield state.canonical(gap + one - other)
    averaged = [atom for atom in _atoms(gap) if _is_averaged(state, atom)]
    if len(averaged) == 1:
        x = fresh_name()
        for value in isolate(*(_with(state.canonical(s), averaged[0], x) for s in target.args), x):
            yield from (state.canonical(sign * (value - averaged[0])) for sign in (1, -1))


def _squared(term: Term) -> Term:
    if term.op is Op.MUL:
        return term.with_args(map(_squared, term.args))
    return term.args[0] if term.op is Op.SQRT else term**2


def _is_averaged(state: State, term: Term) -> bool:
    return any(atom.op is Op.MATMUL or ranges_in(state, atom) for atom in _atoms(term))


def by_terms(state: State, target: Term, depth: int, *, is_hasty: bool = False) -> Found | None:
    """What it shows of the terms stays known, since a later fact may finish the proof."""
    if target.op is Op.EQUAL:
        return _by_equal_terms(state, target, depth)
    if target.op not in (*ORDERS, Op.EQ, Op.NE):
        return None
    op = {Op.EQ: Op.EQ, Op.LT: Op.LT, Op.GT: Op.LT, Op.NE: Op.LT}.get(target.op, Op.LE)
    plans = (plan for gap in _distinct(_gaps(state, target)) for plan in _linearised(state, gap))
    attempts = 0
    for over, body, pairs in islice(plans, _FIRST_PLANS if is_hasty else _MOST_PLANS):
        with suppress(NoFormula, *FAILURES):
            order = call(op, over(lambda _: ZERO), over(_tidied(state, body)))
            if (is_hasty and pairs) or attempts == _MOST_ATTEMPTS:
                break
            if not (state.first_time("terms", order) and _is_promising(state, target, order)):
                continue
            attempts += 1
            inner = depth - 1 if _is_nested(state, order.args[1].args[0]) else 0
            if state.establish(termwise, order, depth=inner):
                trial = state.fork()
                if over.ends and not trial.glance(le(*over.ends)):
                    _allow_for_no_terms(trial, target, over)
                for pair in pairs:
                    trial.apply(coordinates, *pair)
                if (found := trial.close(target, ROUTINE)) is not None:
                    return found
    return None


def _allow_for_no_terms(state: State, target: Term, over: SumOrMean) -> None:
    for whole in Survey(state, target).atoms(Op.SUM):
        if SumOrMean.of(whole) == over:
            state.apply(last_term, whole)


def _is_promising(state: State, target: Term, order: Term) -> bool:
    """It divides by nothing new that may be 0, and no instance speaks against it."""
    own = set(subterms(state.canonical(surplus(target)), inside_functions=True))
    parts = subterms(order, inside_functions=True)
    divisors = (t.args[1] for t in parts if t.op is Op.DIV and t not in own and not t.loose)
    if not all(state.glance(ne(divisor, 0)) for divisor in divisors if divisor.op is Op.SQRT):
        return False
    return state.allows(termwise(order).conditions[1], is_a_guess=True)


def _is_nested(state: State, fn: Term) -> bool:
    """Whether its body has sums, means or inner products that vary."""
    k, body = open_function(fn)
    varying = (atom for atom in _atoms(body) if k in atom.names)
    return any(
        atom.op in _DEEP or is_a_limit(atom) or _is_averaged(state, atom) for atom in varying
    )


def _distinct(gaps: Iterator[Term]) -> Iterator[Term]:
    seen = set()
    for gap in gaps:
        if gap not in seen:
            seen.add(gap)
            yield gap


def _by_equal_terms(state: State, target: Term, depth: int) -> Found | None:
    gap = target.args[0] - target.args[1]
    for over in ranges_in(state, gap):
        if (body := spread(state, gap, over)) is not None:
            trial, nothing = state.fork(), over(_scaled(body, ZERO))
            if trial.establish(termwise, call(Op.EQUAL, over(body), nothing), depth=depth - 1):
                return trial.close(target)
    return None
