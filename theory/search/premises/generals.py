"""Instances of a fact about all values, at the terms in hand."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import dropwhile, islice, product
from typing import NamedTuple

from numerics.terms.sorts import Array, Fn, IllSorted, fits
from numerics.terms.tree import Op, Sort, Term, any_of, flatten, open_function, substitute
from theory.claims.matching import match
from theory.search.isolate import isolate
from theory.search.premises.quantities import (
    Quantity,
    called,
    canonical,
    parts_of,
    quantities,
    says_something,
)

_MOST_VALUES, _MOST_TRIED, _MOST_KEPT = 5, 25, 6
_SOLVED = (Op.EXP, Op.LOG, Op.SQRT, Op.ABS, Op.SIN, Op.COS)
_MATCHED = (Op.NORM, Op.MATMUL, Op.POW, Op.INTEGER_POW, Op.MEAN, Op.SUM, Op.CASES, Op.ENTRY)


class General(NamedTuple):
    variables: tuple[Term, ...]
    body: Term  # with its guards, and still about all outcomes if the fact is


@lru_cache(maxsize=1 << 10)
def opened(fact: Term) -> General:
    *guards, last = flatten(Op.OR, fact) if fact.args else (fact,)
    if last.op is not Op.FORALL or last.args[0].value is Sort.OUTCOME:
        return General((), fact)
    x, body = open_function(last.args[0])
    inner = opened(body)
    return General((x, *inner.variables), any_of(*guards, inner.body))


def is_a_property(fact: Term) -> bool:
    """Such as convexity or smoothness, which the library's theorems take whole."""
    everything, body = opened(fact)
    variables = tuple(dropwhile(lambda x: x.sort is Sort.INTEGER, everything))
    is_of_chords = len(variables) == 3 and variables[2].sort is Sort.REAL and body.op is Op.OR
    is_of_slopes = len(variables) == 2 and body.op is Op.LE and _is_a_change_of_slope(body.args[0])
    is_of_values = body.op is Op.DEFINED and bool(variables)
    return is_of_chords or is_of_slopes or is_of_values


def _is_a_change_of_slope(term: Term) -> bool:
    is_a_size = term.op in (Op.NORM, Op.ABS) and term.args[0].op is Op.ADD
    return is_a_size and term.args[0].args[0].op in (Op.GRADIENT, Op.DIFF)


def instances(
    fact: Term, formulas: Sequence[Term], reached: Collection[Quantity]
) -> list[tuple[tuple[Term, ...], Term]]:
    """Each with its values. They are those that bring in fewest new terms of the same functions."""
    variables, body = opened(fact)
    terms = list(dict.fromkeys(part for formula in formulas for part in parts_of(formula)))
    choices = [_values(x, variables, body, terms) for x in variables]
    heads = {own.head for own in reached}
    found = []
    for values in islice(product(*choices), _MOST_TRIED):
        with suppress(IllSorted):
            instance = substitute(body, dict(zip(variables, values, strict=True)))
            own = [q for q in quantities(instance) if q.head in heads]
            known = [q for q in own if q.is_among(reached)]
            if not says_something(instance):
                continue
            if known and (any(q.at for q in known) or not any(q.at for q in own)):
                found.append((len(own) - len(known), values, instance))
    fewest = min((new for new, *_ in found), default=0)
    return [(values, instance) for new, values, instance in found if new == fewest][:_MOST_KEPT]


def _values(x: Term, variables: Sequence[Term], body: Term, terms: Sequence[Term]) -> list[Term]:
    patterns = [part for part in parts_of(body) if x in part.names]
    namesakes = [t for t in terms if t.op is Op.NAME and t.label == x.label]
    found = [value for own in patterns for value in _arguments(x, variables, own, terms)]
    if not any(called(own) for own in patterns) or x.sort is not Sort.INTEGER:
        found += namesakes
        found += [value for own in patterns for value in _matches(x, variables, own, terms)]
    if not found and isinstance(x.sort, Array):
        found = [t for t in terms if t.op in (Op.NAME, Op.APPLY)]
    fitting = (v for v in found if fits(v.sort, x.sort) and not v.loose and not _has_outcome(v))
    distinct: dict[Term, Term] = {}
    for value in fitting:
        distinct.setdefault(canonical(value), value)
    return list(distinct.values())[:_MOST_VALUES]


def _has_outcome(term: Term) -> bool:
    return any(x.sort is Sort.OUTCOME for x in term.names)


def _solutions(x: Term, variables: Sequence[Term], pattern: Term, value: Term) -> Iterator[Term]:
    if pattern == x:
        yield value
    elif x in pattern.names and not (pattern.loose or value.loose or pattern.is_typed):
        if pattern.names.intersection(variables) == {x}:
            yield from map(canonical, isolate(pattern, value, x)[:1])


def _arguments(
    x: Term, variables: Sequence[Term], pattern: Term, terms: Sequence[Term]
) -> Iterator[Term]:
    wanted = called(pattern)
    if wanted:
        for own in map(called, terms):
            if own[:1] == wanted[:1]:
                for place, value in zip(wanted[1:], own[1:], strict=True):
                    yield from _solutions(x, variables, place, value)


def _matches(
    x: Term, variables: Sequence[Term], pattern: Term, terms: Sequence[Term]
) -> Iterator[Term]:
    for term in (t for t in terms if t.op is pattern.op and t.op in (*_SOLVED, *_MATCHED)):
        binding = {y: y for y in pattern.names if y not in variables}
        if match(pattern, term, binding):
            yield binding[x]
        elif term.op in _SOLVED and not any(isinstance(y.sort, Fn) for y in pattern.names):
            yield from _solutions(x, variables, pattern.args[0], term.args[0])
