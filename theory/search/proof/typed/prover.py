"""The order in which facts are gathered and methods are tried: cheap ones first."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import partial

from numerics.terms.operators import DEFINITENESS, RANGED
from numerics.terms.tree import (
    RELATIONS,
    Op,
    Term,
)
from theory.kernel.evidence import Proof
from theory.kernel.known import conjuncts
from theory.kernel.statement import Statement
from theory.search.budget import Budget, OutOfBudget
from theory.search.proof.branch import BRIEF, ROUTINE
from theory.search.proof.prover import QUICK
from theory.search.proof.typed import (
    arrays,
    averages,
    calculus,
    convergent,
    events,
    functions,
    moments,
    norms,
    products,
    recursions,
    sparse,
    suprema,
    terms,
    universals,
    used,
)
from theory.search.proof.typed.state import FAILURES, Found, Instances, State, TypedSession
from theory.search.proof.typed.survey import Survey

_AMPLE_WORK = 400
_DEPTH = 2
_MOST_SINGLY, _MOST_TOGETHER = 4, 6

_Method = Callable[[State, Term, int], Found | None]


def new_state(budget: Budget, lemmas: Mapping[str, Statement] | None = None) -> State:
    return State(TypedSession(_attack, budget, lemmas or {}, _AMPLE_WORK))


def find_typed_proof(
    goal: Term,
    budget: Budget,
    lemmas: Mapping[str, Statement] | None = None,
    *,
    guide: Instances | None = None,
    work: float = _AMPLE_WORK,
) -> Proof | None:
    """Of any formula of the kernel. It cites the library only if that is among the lemmas."""
    state = State(TypedSession(_attack, budget, lemmas or {}, work, guide))
    with suppress(OutOfBudget, RecursionError, *FAILURES):
        if (found := state.subproof(goal, _DEPTH)) is not None:
            return found.proof
    return None


def _attack(state: State, target: Term, depth: int) -> Found | None:
    """At depth 0 it only gathers facts, and below that only those of the definitions."""
    state.written = [part for formula in state.written for part in conjuncts(formula)]
    if not state.known.has(target):
        arrays.unfold_definiteness(state)
    if depth > 0:
        if (found := arrays.by_entries(state, target, depth)) is not None:
            return found
        state.lift_guards()
        used.instantiate(state, target)
        calculus.evaluate(state, target)
        suprema.settle(state, target, depth)
        suprema.attain(state, target, depth)
        convergent.settle(state, target)
        arrays.cite_right_inverses(state, target)
    if target.op is Op.AND or state.known.has(target):
        return state.close(target) if state.prove(target, depth) else None
    if target.op in DEFINITENESS:
        return arrays.by_vectors(state, target, depth)
    for attempt in _attempts(state, target, depth):
        with suppress(*FAILURES):
            if (found := attempt()) is not None:
                return found
    return None


def _attempts(state: State, target: Term, depth: int) -> Iterator[Callable[[], Found | None]]:
    def after(*gatherers: Callable[[State, Survey], None], is_wide: bool = False) -> Found | None:
        before = state.known
        for gather in gatherers:
            gather(state, Survey(state, target, is_wide=is_wide))
        if gatherers and state.known is before:
            return None
        _unfold(state, target)
        return state.close(target)

    def by(method: _Method, *, keeps_its_facts: bool = False) -> Found | None:
        with state.session.sharing(0.5):
            return method(state if keeps_its_facts else state.fork(), target, depth)
        return None

    if not target.is_typed:
        yield partial(state.close, target, only_numbers=True)

    yield after
    if target.op is Op.DEFINED:
        return
    if depth > 0:
        yield partial(by, products.by_common_factor)
        yield from (partial(by, m) for m in (convergent.by_equal_terms, convergent.by_order))
    yield partial(state.close, target, BRIEF)
    if depth < 0:
        return
    yield partial(_by_numbers, state, target)
    yield partial(by, universals.by_example)
    yield partial(after, moments.substitute_within, moments.condition, moments.take_traces)
    yield partial(after, recursions.cite_unrollings)
    yield partial(after, functions.cite_properties, events.cite_union_bounds)
    yield partial(after, functions.descend_in_the_mean, events.state_tail_bounds)
    yield partial(after, norms.cite_hoelder, norms.cite_triangles, products.cite_independence)
    yield partial(after, sparse.drop_zero_terms, sparse.keep_diagonals, sparse.cite_exchanges)
    yield partial(after, moments.expand_entries)
    if depth > 0:
        yield from (partial(by, m) for m in (arrays.by_cancelling, arrays.by_rayleigh))
    yield partial(after, arrays.cite_triangles, averages.cite_triangles, averages.sum_hypotheses)
    yield partial(after, arrays.cite_operator_norms, arrays.cite_traces)
    if depth > 0:
        yield partial(by, products.by_logarithms)
        yield partial(by, recursions.by_potential)
        yield partial(by, partial(terms.by_terms, is_hasty=True), keeps_its_facts=True)
        if recursions.is_unrolled(target):
            yield partial(state.close, target, ROUTINE)
            yield partial(by, recursions.by_induction)
    yield partial(
        after,
        averages.state_signs,
        averages.cite_positive_sums,
        averages.state_variances,
        is_wide=True,
    )
    yield partial(state.close, target, ROUTINE)
    yield partial(by, _by_schwarz)
    if depth > 0 and any(fact.op in DEFINITENESS for fact in state.facts):
        yield partial(by, _by_wider_instances)
    if depth > 0:
        yield partial(by, _by_schwarz_for_averages)
        yield partial(by, terms.by_terms, keeps_its_facts=True)
        yield partial(by, products.by_factors)
        if not recursions.is_unrolled(target):
            yield partial(by, recursions.by_induction)
    yield partial(by, _by_wider_instances)
    yield partial(state.close, target, QUICK)


def _by_numbers(state: State, target: Term) -> Found | None:
    """If all that is typed cancels."""
    if target.op in RELATIONS and not state.canonical(terms.surplus(target)).is_typed:
        return state.close(target, QUICK)
    return None


def _unfold(state: State, target: Term) -> None:
    """What the definitions and the hypotheses say of the terms in hand."""
    for gather in (
        universals.open_existences,
        functions.differentiate,
        arrays.invert,
        arrays.solve_for_words,
    ):
        gather(state, Survey(state, target))
    survey = Survey(state, target)
    for gather in (arrays.state_entries, universals.bound_by_maxima):
        gather(state, survey)
    suprema.bound_members(state, survey)
    if survey.atoms(*RANGED):
        for _ in range(2):
            averages.relate_limits(state, survey := Survey(state, target, is_wide=True))
    universals.instantiate(state, survey)
    averages.factorise(state, survey)
    arrays.unfold_definiteness(state)
    arrays.state_squares(state, Survey(state, target, is_wide=True))


def _by_schwarz(state: State, target: Term, _: int) -> Found | None:
    pairs = arrays.schwarz_pairs(state, Survey(state, target, is_wide=True))
    groups = [[pair] for pair in pairs[:_MOST_SINGLY]]
    for group in [*groups, pairs[:_MOST_TOGETHER]] if pairs[1:] else groups:
        trial = state.fork()
        for pair in group:
            arrays.cite_schwarz(trial, *pair)
        if (found := trial.close(target)) is not None:
            return found
    return None


def _by_schwarz_for_averages(state: State, target: Term, _: int) -> Found | None:
    if not averages.cite_schwarz(state, Survey(state, target, is_wide=True)):
        return None
    return state.close(target, ROUTINE)


def _by_wider_instances(state: State, target: Term, depth: int) -> Found | None:
    """At the terms that earlier instances brought in, and at sums and differences of vectors."""
    state.is_focused = False
    functions.cite_properties(state, Survey(state, target), is_wide=True)
    survey = Survey(state, target, is_wide=True)
    universals.instantiate(state, survey, arrays.further_vectors(state, Survey(state, target)))
    suprema.bound_members(state, Survey(state, target))
    arrays.cite_weighted_schwarz(state, Survey(state, target))
    universals.equate_arguments(state, Survey(state, target))
    return state.close(target, BRIEF)
