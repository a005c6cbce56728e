"""Putting statements about all values, and the definitions of extrema, to the terms in hand."""

from collections.abc import Iterator
from itertools import combinations, islice

from numerics.terms.sorts import NUMBERS, Array, Sort
from numerics.terms.tree import Op, Term, name, negation, open_function, substitute, subterms
from theory.kernel.known import conjuncts
from theory.kernel.meaning import is_universal
from theory.kernel.rules.existence import example
from theory.kernel.rules.functionals import attained, below_extremum, equal_arguments, specialise
from theory.search.proof.typed.state import Found, State, normaliser_for
from theory.search.proof.typed.survey import CALLS, Survey

_ANY_OUTCOME = name("$w", Sort.OUTCOME)
_MOST_VALUES, _MOST_PAIRS = 8, 12


def open_existences(state: State, survey: Survey) -> None:
    for maximum in survey.atoms(Op.MAXIMUM):
        state.apply(attained, maximum)
    for fact in state.facts:
        if fact.op is Op.SOME and fact.is_typed and state.first_time("obtain", fact):
            state.obtain(fact)


def by_example(state: State, target: Term, depth: int) -> Found | None:
    """That an index exists, from those in hand."""
    if target.op is Op.SOME and target.args[0].value is Sort.INTEGER:
        for index in Survey(state, target).indices()[:_MOST_VALUES]:
            if state.establish(example, target, index, depth=depth - 1):
                return state.close(target)
    return None


def bound_by_maxima(state: State, survey: Survey) -> None:
    for maximum in survey.atoms(Op.MAXIMUM):
        for index in survey.indices()[:_MOST_VALUES]:
            state.apply(below_extremum, maximum, index)


def instantiate(state: State, survey: Survey, extra: tuple[Term, ...] = ()) -> None:
    """Inner quantifiers are reached in turn. The `extra` vectors go to quadratic forms."""
    done: set[Term] = set()
    while waiting := [f for f in state.facts if is_universal(f) and f not in done]:
        for universal in waiting:
            done.add(universal)
            for value in _values(survey, universal.args[0].args[0], extra):
                state.apply(specialise, universal, value)


def _values(survey: Survey, fn: Term, extra: tuple[Term, ...]) -> list[Term]:
    x, body = open_function(fn)
    if x.sort is Sort.OUTCOME:
        is_partly_sure = any(x not in part.names for part in conjuncts(negation(body)))
        return survey.names(Sort.OUTCOME) or ([_ANY_OUTCOME] if is_partly_sure else [])
    inner = [t.args[0] for t in subterms(body, inside_functions=True) if t.op is Op.SOME]
    if x.sort is not Sort.INTEGER and inner[1:] and any(own.value is Sort.REAL for own in inner):
        return []  # as convexity is: `functions` knows where it is of use
    parts = subterms(body, inside_functions=True)
    triggers = [t for t in parts if t.op in CALLS and x in t.names]
    if triggers:
        # Whether a gradient has a value is a fact about the point as it is written.
        matched = list(dict.fromkeys(v for t in triggers for v in _matches(survey, t, x)))
        if negation(body).op is Op.DEFINED:
            return matched
        values = survey.distinct(matched)
        return _closest(survey, x, triggers, values)[:_MOST_VALUES]
    if isinstance(x.sort, Array):
        return [*survey.vectors(x.sort), *(v for v in extra if v.sort is x.sort)]
    return survey.names(x.sort)[:_MOST_VALUES]


def _closest(survey: Survey, x: Term, triggers: list[Term], values: list[Term]) -> list[Term]:
    """Of a recursion, the indices at which all its terms are in hand. Others would never end."""
    uses = [t for t in triggers if t.op is Op.APPLY and x.sort is Sort.INTEGER]
    heads = [t.args[0] for t in uses]
    places = [(t.args[0], i) for t in uses if heads.count(t.args[0]) > 1 for i in t.args[1:]]
    places = [(head, i) for head, i in places if x in i.names and i.sort is x.sort and not i.loose]
    canonical = normaliser_for(()).canonical
    reads = ((t.args[0], i) for t in (survey.uses if places else ()) for i in t.args[1:])
    present = {(head, canonical(i)) for head, i in reads if i.sort is x.sort and not i.loose}
    closest = [
        value
        for value in values
        if all((head, canonical(substitute(i, {x: value}))) in present for head, i in places)
    ]
    pairs = ((i, j) for (f, i), (g, j) in combinations(present, 2) if f == g == places[0][0])
    is_near = survey.is_wide or any(not canonical(i - j).names for i, j in pairs)
    return closest or (values if is_near else [])


def _matches(survey: Survey, trigger: Term, x: Term) -> Iterator[Term]:
    heads = [t for t in survey.uses if t.op is trigger.op]
    if trigger.op in (Op.GRADIENT, Op.DIFF):
        points = (t.args[1] for t in heads if t.args[0] == trigger.args[0])
        if trigger.args[1] == x:
            yield from points
        return
    if trigger.op is Op.ENTRY and trigger.args[0] == x:
        yield from (t.args[0] for t in heads if t.args[0].sort is x.sort and not t.args[0].loose)
    for term in (t for t in heads if t.args[0] == trigger.args[0] or trigger.op is Op.ENTRY):
        for pattern, value in zip(trigger.args[1:], term.args[1:], strict=False):
            if value.loose:
                continue
            if pattern == x:
                yield value
            elif {x.sort, pattern.sort} <= NUMBERS and x in pattern.names and not pattern.loose:
                if x not in (offset := survey.state.canonical(pattern - x)).names:
                    yield survey.state.canonical(value - offset)


def equate_arguments(state: State, survey: Survey) -> None:
    """For values of one function whose arguments may be equal."""
    terms = survey.atoms(*CALLS)
    pairs = (
        (a, b)
        for a, b in combinations(terms, 2)
        if (a.op, a.args[0]) == (b.op, b.args[0]) and a.sort is not Sort.TRUTH
        if all(_may_be_equal(state, s, t) for s, t in zip(a.args[1:], b.args[1:], strict=True))
    )
    for pair in islice(pairs, _MOST_PAIRS):
        state.apply(equal_arguments, *pair)


def _may_be_equal(state: State, left: Term, right: Term) -> bool:
    if left.sort is Sort.OUTCOME:
        return left == right
    gap = state.form(left - right)
    if left.sort in NUMBERS:
        return not gap.constant
    return all(monomial.powers for monomial, _ in gap) or len(gap) > len({m.word for m, _ in gap})
