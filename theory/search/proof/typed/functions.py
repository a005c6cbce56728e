"""Proposals about convex and smooth functions, and about those that a hypothesis defines."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import permutations, product

from numerics.terms import definitions
from numerics.terms.definitions import inner
from numerics.terms.sorts import Array, Fn, Sort, Type
from numerics.terms.tree import (
    Op,
    Term,
    flatten,
    fresh_name,
    function,
    le,
    name,
    negation,
    open_function,
    subterms,
    unfold,
)
from theory.claims.matching import match
from theory.kernel.meaning import holds, is_universal
from theory.kernel.normal.forms import Normaliser
from theory.kernel.normal.polynomials import Monomial, Polynomial
from theory.kernel.rules.functionals import specialise, termwise
from theory.kernel.rules.gradients import chain_gradient, polynomial_gradient
from theory.search.proof.typed.averages import SumOrMean, ranges_in, said_of_each, spread
from theory.search.proof.typed.state import FAILURES, State
from theory.search.proof.typed.survey import Survey

_MOST_POINTS = 5
_CONSTANT = name("#constant")


def _constants(state: State, f: Term, notion: Callable[[Term, Term], Term]) -> Iterator[Term]:
    """Those with which the function is known to be smooth, or strongly convex, or the like."""
    *_, pattern = flatten(Op.AND, holds(unfold(notion(f, _CONSTANT))))
    for fact in state.facts:
        binding = {x: x for x in f.names}
        if match(pattern, fact, binding):
            yield binding[_CONSTANT]


def _functions(survey: Survey) -> list[Term]:
    """Of one number or column. A sequence of them gives one for each index in hand."""
    written = [t for t in survey.written if t.op is Op.NAME and _is_objective(t)]
    bodies = (t.args[0].args[0] for t in survey.either(Op.GRADIENT, Op.DIFF))
    calls = (t for t in (*survey.either(Op.APPLY), *bodies) if t.op is Op.APPLY)
    heads = dict.fromkeys(t.args[:-1] for t in calls if t.args[0] in written and t.args[2:])
    members = (_member(*own) for own in heads if not any(index.loose for index in own))
    return [*(f for f in written if len(_takes(f)) == 1), *members]


def _member(sequence: Term, *indices: Term) -> Term:
    return definitions.bound(_takes(sequence)[-1], lambda u: sequence(*indices, u), "u")


def _takes(f: Term) -> tuple[Type, ...]:
    return f.sort.takes if isinstance(f.sort, Fn) else ()


def _is_objective(f: Term) -> bool:
    if not isinstance(f.sort, Fn) or f.sort.gives is not Sort.REAL:
        return False
    *indices, point = f.sort.takes
    is_of_a_point = point is Sort.REAL or (isinstance(point, Array) and point.is_column)
    return is_of_a_point and all(index is Sort.INTEGER for index in indices)


def _points(survey: Survey, f: Term, *ops: Op) -> list[Term]:
    def is_of_it(use: Term) -> bool:
        if use.op is Op.APPLY:
            shown = (t for t in subterms(f, inside_functions=True) if t.op is Op.APPLY)
            return use.args[:-1] == next((t.args[:-1] for t in shown), (f,))
        return use.args[0].names == f.names and (f.op is Op.NAME or use.args[0] == f)

    return survey.distinct(t.args[-1] for t in survey.either(*ops) if is_of_it(t))[:_MOST_POINTS]


def cite_properties(state: State, survey: Survey, *, is_wide: bool = False) -> None:
    """Between the points in hand. A wide search also takes a gradient step from each."""
    for f in _functions(survey):
        if points := _points(survey, f, Op.APPLY, Op.GRADIENT, Op.DIFF):
            _cite_for(state, survey, f, points, is_wide=is_wide)
            _cite_concavity(state, survey, f, points)


def descend_in_the_mean(state: State, survey: Survey) -> None:
    """The descent lemma, from a point that is not random to one that is."""
    w, over = fresh_name(Sort.OUTCOME, "w"), SumOrMean(Op.MEAN)
    values = [t.args[0](w) for t in survey.either(Op.MEAN) if t.args[0].args[0].op is Op.APPLY]
    rules = [own for own in said_of_each(state, w) if own.op is Op.EQUAL] if values else []
    for f in _functions(survey) if values else ():
        ends = (value.args[-1] for value in values if value == f(value.args[-1]))
        starts, constants = (
            _points(survey, f, Op.GRADIENT),
            _constants(state, f, definitions.smooth),
        )
        for y, x, big in product(ends, starts, constants):
            with suppress(*FAILURES):
                step = Normaliser([own for own in rules if own.args[0] == y]).canonical(y - x)
                rise = inner(definitions.gradient(f, x), step) + big / 2 * inner(step, step)
                order = le(over(function(w, f(y))), over(function(w, f(x) + rise)))
                if state.first_time("descent", order):
                    state.establish(termwise, order, depth=0)


def _cite_concavity(state: State, survey: Survey, f: Term, points: list[Term]) -> None:
    opposite = definitions.bound(definitions.argument_type(f), lambda u: -f(u), "u")
    if state.known.has(concavity := holds(unfold(definitions.convex(opposite)))):
        kind = _kind(points[0])
        _cite_jensen(state, survey, opposite, kind)
        _below_chords(state, concavity, _points(survey, f, Op.APPLY))
        for x in _points(survey, f, Op.GRADIENT, Op.DIFF):
            for y in (y for y in points if y != x):
                state.cite(f"concave-tangent.{kind}", f=f, x=x, y=y)


def _kind(point: Term) -> str:
    return "vector" if isinstance(point.sort, Array) else "number"


def _cite_for(state: State, survey: Survey, f: Term, points: list[Term], *, is_wide: bool) -> None:
    kind = _kind(points[0])
    moduli = list(_constants(state, f, definitions.strongly_convex))
    smoothness = list(_constants(state, f, definitions.smooth))
    for mu in moduli:
        state.cite(f"strongly-convex.{kind}", 0, f=f, mu=mu)
    convexity = holds(unfold(definitions.convex(f)))
    is_convex = state.known.has(convexity)
    if is_convex:
        _cite_jensen(state, survey, f, kind)
        _below_chords(state, convexity, _points(survey, f, Op.APPLY))
    for mu in moduli:
        chords = holds(unfold(definitions.strongly_convex(f, mu)))
        _below_chords(state, chords, _points(survey, f, Op.APPLY))
    is_differentiable = state.known.has(holds(unfold(definitions.differentiable(f))))
    bases = points if is_wide and is_differentiable else _points(survey, f, Op.GRADIENT, Op.DIFF)
    for x in points if is_differentiable else bases:
        if any(_is_least(fact, f, x) for fact in state.facts):
            state.cite(f"fermat.{kind}", 0, f=f, x=x)
    for x in bases:
        for constant in _constants(state, f, definitions.lipschitz):
            state.cite(f"bounded-gradient.{kind}", f=f, x=x, L=constant)
        if is_wide:
            for big in smoothness:
                step = x - definitions.gradient(f, x) / big
                if state.cite(f"descent.{kind}", 0, f=f, x=x, y=step, L=big):
                    state.written.append(le(f(step), f(x)))
    for x, y in ((x, y) for x in bases for y in points if x != y):
        at = {"f": f, "x": x, "y": y}
        for mu in moduli:
            state.cite(f"strong-tangent.{kind}", mu=mu, **at)
        if is_convex and not moduli:
            state.cite(f"tangent.{kind}", **at)
        for big in smoothness:
            state.cite(f"descent.{kind}", L=big, **at)
            if is_convex and y in bases:
                state.cite(f"cocoercivity.{kind}", L=big, **at)
            if y in bases:
                for mu in moduli:
                    state.cite(f"strong-cocoercivity.{kind}", L=big, mu=mu, **at)


def _is_least(fact: Term, f: Term, x: Term) -> bool:
    if not is_universal(fact) or fact.args[0].args[0].value is not x.sort:
        return False
    u, denial = open_function(fact.args[0].args[0])
    *_, order = flatten(Op.AND, negation(denial))
    return order.op in (Op.LE, Op.GE) and {*order.args} == {f(u), f(x)}


def _cite_jensen(state: State, survey: Survey, f: Term, kind: str) -> None:
    for point in _points(survey, f, Op.APPLY):
        for over in ranges_in(state, point):
            if (body := spread(state, point, over)) is None:
                continue
            if over.op is Op.MEAN:
                state.cite(f"jensen.mean.{kind}", f=f, x=body)
                continue
            k, inside = open_function(body)
            for value in _summed_arguments(survey, f, k):
                if (weight := ratio(state, inside, value)) is not None:
                    families = {"x": function(k, value), "w": function(k, weight)}
                    state.cite(f"jensen.sum.{kind}", 0, f=f, **families, **over.limits)


def _summed_arguments(survey: Survey, f: Term, k: Term) -> Iterator[Term]:
    for own in survey.atoms(Op.SUM):
        for monomial, _ in survey.state.form(own.args[0](k)):
            uses = (atom for atom, _ in monomial.factors if atom.op is Op.APPLY)
            yield from (use.args[1] for use in uses if use.args[0] in f.names)


def ratio(state: State, multiple: Term, base: Term) -> Term | None:
    """The coefficient in the first of the second, if that is a lone word or number."""
    form = state.form(base)
    if len(form) != 1:
        return None
    ((unit, size),) = form
    parts = (
        (Monomial(m.powers - unit.powers), c / size)
        for m, c in state.form(multiple)
        if m.word == unit.word and unit.powers <= m.powers
    )
    weight = Polynomial(parts)
    return weight.term() if weight else None


def _below_chords(state: State, chords: Term, points: list[Term]) -> None:
    """A point that mixes the others is on a chord from one of them to the mixture of the rest."""
    for mixture in points:
        ends = [x for x in points if x != mixture and ratio(state, mixture, x) is not None]
        for u, v in permutations([x for x in points if x != mixture], 2):
            if (t := ratio(state, mixture - v, u)) is not None:
                if not state.form(mixture - t * u - (1 - t) * v):
                    _at_chord(state, chords, u, v, t)
        if ends[2:]:
            for u in ends[:-1]:
                t = ratio(state, mixture, u)
                if t is not None and state.form(t).constant not in (None, 1):
                    mixture = state.canonical((mixture - t * u) / (1 - t))
                    _at_chord(state, chords, u, mixture, t)


def _at_chord(state: State, universal: Term, *values: Term) -> None:
    for value in values:
        state.apply(specialise, universal, value)
        inner = universal.args[0].args[0](value).args[0]
        universal = next(filter(is_universal, flatten(Op.AND, inner)), universal)


def differentiate(state: State, survey: Survey) -> None:
    """The gradients of functions that are written out, or that a hypothesis defines."""
    for gradient in (t for t in survey.written if t.op is Op.GRADIENT):
        formulas = (gradient.args[0], *_formulas(state, gradient.args[0]))
        new = [own for own in formulas if state.first_time("gradient", gradient, own)]
        if new and not any(_as_a_polynomial(state, gradient, own) for own in new):
            body = gradient.args[0].args[0]
            if body.op is not Op.APPLY or body.args[-1].op is not Op.BOUND:
                state.establish(chain_gradient, gradient)


def _as_a_polynomial(state: State, gradient: Term, formula: Term) -> bool:
    with suppress(*FAILURES):
        polynomial_gradient(gradient, formula)
        return state.establish(polynomial_gradient, gradient, formula)
    return False


def _formulas(state: State, fn: Term) -> Iterator[Term]:
    for fact in filter(is_universal, state.facts):
        if fact.args[0].args[0].value is fn.value:
            x, denial = open_function(fact.args[0].args[0])
            if denial.op is Op.NOT:
                for part in flatten(Op.AND, denial.args[0]):
                    if part.op is Op.EQ and part.args[0] == fn(x):
                        yield function(x, part.args[1])
