"""Instances of the claims that a typed claim itself uses."""

from collections.abc import Iterator
from contextlib import suppress

from numerics.terms.tree import RELATIONS, Op, Term, names_and_dimensions, subterms
from theory.claims.matching import Binding, match
from theory.kernel.evidence import Use
from theory.kernel.known import conjuncts
from theory.kernel.statement import Statement
from theory.library import LIBRARY
from theory.search.proof.typed.state import FAILURES, State

_MOST_MATCHES = 3


def instantiate(state: State, target: Term) -> None:
    """Where its own names are in scope, and where one of its sides matches a term in hand."""
    formulas = [target, *state.written]
    scope = frozenset[Term]().union(*map(names_and_dimensions, formulas))
    terms = [t for t in subterms(*formulas, inside_functions=True) if t.args and not t.loose]
    for claim, lemma in state.session.lemmas.items():
        if claim in LIBRARY or lemma.is_structured:
            continue
        for binding in [{}, *list(_matches(lemma, terms))[:_MOST_MATCHES]]:
            values = {x: x for x in lemma.names if x in scope} | binding
            if len(values) == len(lemma.names):
                _assume(state, lemma, Use(claim, tuple((x, values[x]) for x in lemma.names)))


def _matches(lemma: Statement, terms: list[Term]) -> Iterator[Binding]:
    relations = (t for t in subterms(lemma.show) if t.op in (*RELATIONS, Op.EQUAL))
    patterns = [side for relation in relations for side in (relation, *relation.args) if side.args]
    for pattern in patterns:
        for term in terms:
            binding: Binding = {}
            if match(pattern, term, binding):
                yield binding


def _assume(state: State, lemma: Statement, use: Use) -> None:
    with suppress(*FAILURES):
        instance = lemma.instance(use.substitution)
        if state.first_time(use):
            state.prove(instance.conditions[0], 0)
            state.record(use)
            state.written += conjuncts(instance.conclusion)
