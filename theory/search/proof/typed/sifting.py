"""Leaving out the facts that cannot help a goal, once all are about numbers."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import lru_cache

from numerics.terms.sorts import IllSorted
from numerics.terms.tree import FALSE, RELATIONS, TRUE, Op, Sort, Term, negation
from theory.kernel.evidence import Rejected
from theory.kernel.known import conjuncts
from theory.kernel.normal.forms import Normaliser
from theory.kernel.normal.reduction import Reducer

# How a name can always meet a formula: by rising, by falling, by one value, or not at all.
_RISING, _FALLING, _SOLVED, _TIED = 1, -1, 0, 2
_DIRECTIONS = {Op.GE: _RISING, Op.GT: _RISING, Op.LE: _FALLING, Op.LT: _FALLING, Op.EQ: _SOLVED}
Roles = dict[Term, int]

_reducer = lru_cache(maxsize=64)(Reducer)


@lru_cache(maxsize=1 << 12)
def _roles(formula: Term) -> Roles:
    roles = dict.fromkeys(formula.names, _TIED)
    if formula.op is Op.OR:
        for case in formula.args:
            elsewhere = frozenset[Term]().union(*(c.names for c in formula.args if c is not case))
            roles |= {x: role for x, role in _roles(case).items() if x not in elsewhere}
    elif formula.op is Op.NOT and formula.args[0].op in _DIRECTIONS:
        opposite = {_RISING: _FALLING, _FALLING: _RISING}
        roles = {x: opposite.get(role, _TIED) for x, role in _roles(formula.args[0]).items()}
    elif formula.op in RELATIONS:
        with suppress(Rejected, IllSorted):
            gap = Normaliser().form(formula.args[0] - formula.args[1])
            if gap.constant == 0 and formula.op in (Op.EQ, Op.LE, Op.GE):
                return {}
            if formula.op in _DIRECTIONS:
                for monomial, coefficient in gap:
                    x = monomial.term
                    if x.op is Op.NAME and (x.sort is Sort.REAL or formula.op is not Op.EQ):
                        if all(m == monomial or x not in m.term.names for m, _ in gap):
                            roles[x] = _DIRECTIONS[formula.op] * (1 if coefficient > 0 else -1)
    return roles


@lru_cache(maxsize=1 << 12)
def _reduced_roles(normaliser: Normaliser, fact: Term) -> Roles:
    """A norm or an indicator is tied to the atoms in its definition."""
    reducer = _reducer(normaliser)
    reduced = reducer.formula(fact)
    roles = dict(_roles(reduced))
    waiting = list(roles)
    while waiting:
        for meaning in reducer.meanings.get(waiting.pop(), ()):
            waiting += meaning.names - roles.keys()
            roles |= dict.fromkeys(meaning.names, _TIED)
    return roles


def sifted(
    normaliser: Normaliser, facts: Sequence[Term], target: Term, local: Iterable[Term] = ()
) -> list[Term] | None:
    """None if the target has a quantity that the facts leave free to break it."""
    denial = negation(target)
    roles = {fact: _reduced_roles(normaliser, fact) for fact in (*facts, denial)}
    while idle := _idle(roles):
        if denial in idle:
            return None
        roles = {fact: own for fact, own in roles.items() if fact not in idle}
    if target != FALSE:
        cases = (part for formula in local for part in conjuncts(formula))
        names = {*roles[denial], *(x for case in cases for x in roles.get(case, ()))}
        while new := {x for own in roles.values() if names & own.keys() for x in own} - names:
            names |= new
        roles = {fact: own for fact, own in roles.items() if names & own.keys() or not own}
    reducer = _reducer(normaliser)
    distinct = {reducer.formula(f): f for f in reversed(facts) if f in roles and _says(reducer, f)}
    return list(distinct.values())[::-1]


def _says(reducer: Reducer, fact: Term) -> bool:
    reduced = reducer.formula(fact)
    is_trivial = reduced.op in (Op.EQ, Op.LE, Op.GE) and reduced.args[0] == reduced.args[1]
    return not (is_trivial or reduced == TRUE)


def _idle(roles: dict[Term, Roles]) -> set[Term]:
    uses: dict[Term, list[tuple[int, Term]]] = defaultdict(list)
    for fact, own in roles.items():
        for x, role in own.items():
            uses[x].append((role, fact))
    idle: set[Term] = set()
    for pairs in uses.values():
        kinds = {role for role, _ in pairs}
        if kinds in ({_RISING}, {_FALLING}) or (kinds == {_SOLVED} and not pairs[1:]):
            idle.update(fact for _, fact in pairs)
    return idle


def near(normaliser: Normaliser, facts: Sequence[Term], target: Term) -> list[Term]:
    """Those about the target's own atoms alone, which a nonlinear solver may manage."""
    own = _reduced_roles(normaliser, negation(target)).keys()
    others = _reducer(normaliser).meanings.keys() - own
    return [fact for fact in facts if others.isdisjoint(_reduced_roles(normaliser, fact))]
