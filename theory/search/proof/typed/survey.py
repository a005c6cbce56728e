"""The terms that a goal and its facts speak of, from which the methods make their proposals."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property, lru_cache

from numerics.terms.sorts import NUMBERS, Array, Fn, Sort, Type
from numerics.terms.tree import RELATIONS, Op, Term, subterms
from theory.kernel.normal.forms import Normaliser
from theory.kernel.normal.polynomials import joined, letters_of, rank, shape
from theory.search.proof.typed.state import FAILURES, State

_MOST_VECTORS = 10
CALLS = (Op.APPLY, Op.ENTRY, Op.GRADIENT, Op.DIFF)


def normal_parts(state: State, formulas: Iterable[Term]) -> list[Term]:
    """The subterms of their normal forms that have no bound variable, inner ones first."""
    normaliser = state.normaliser
    return list(dict.fromkeys(t for formula in formulas for t in _normal(normaliser, formula)))


@lru_cache(maxsize=1 << 12)
def _normal(normaliser: Normaliser, formula: Term) -> list[Term]:
    forms: list[Term] = []
    for part in subterms(formula):
        with suppress(*FAILURES):
            if part.op in (*RELATIONS, Op.EQUAL, Op.SEMIDEFINITE, Op.DEFINITE) and part.is_typed:
                forms += map(normaliser.canonical, part.args)
    return _closed_parts(*forms)


@lru_cache(maxsize=1 << 12)
def _closed_parts(*terms: Term) -> list[Term]:
    parts = subterms(*terms, inside_functions=True)
    return [part for part in parts if not part.loose and part.op is not Op.FUNCTION]


@lru_cache(maxsize=1 << 12)
def _calls(host: Term) -> list[Term]:
    return [t for t in subterms(host, inside_functions=True) if t.op in (Op.APPLY, Op.ENTRY)]


@lru_cache(maxsize=1 << 12)
def _links(normaliser: Normaliser, formula: Term) -> frozenset[Term]:
    """Its typed quantities, and the functions that are summed or averaged in it."""
    parts = _normal(normaliser, formula)
    binders = (t for t in parts if t.args and t.args[0].op is Op.FUNCTION)
    heads = (x for t in binders for x in t.args[0].names if isinstance(x.sort, Fn))
    own = (t for t in parts if t.is_typed and not isinstance(t.sort, Fn) and t.names)
    return frozenset({*heads, *(t for t in own if t.sort is not Sort.OUTCOME)})


def _linked(state: State, target: Term, formulas: list[Term]) -> list[Term]:
    """Within a subproof, what the outer goal is about is mostly in the way."""
    links = {formula: _links(state.normaliser, formula) for formula in formulas}
    reached = set(_links(state.normaliser, target))
    if not (state.is_focused and reached):
        return [target, *formulas]
    reached = reached.union(*(_links(state.normaliser, formula) for formula in state.local))
    while new := {x for own in links.values() if own & reached for x in own} - reached:
        reached |= new
    return [target, *(f for f in formulas if links[f] & reached or not links[f])]


class Survey:
    def __init__(self, state: State, target: Term, *, is_wide: bool = False) -> None:
        """A wide one takes in the facts that the search has added, and not only those written."""
        self.state, self.target, self.is_wide = state, target, is_wide
        stated = _linked(state, target, state.written)
        formulas = _linked(state, target, state.plain_facts(target)) if is_wide else stated
        self.own = normal_parts(state, [target])
        self.normal = list(dict.fromkeys([*self.own, *normal_parts(state, formulas)]))
        self.written = list(dict.fromkeys(t for formula in stated for t in _closed_parts(formula)))

    def atoms(self, *ops: Op) -> list[Term]:
        return [term for term in self.normal if term.op in ops]

    def either(self, *ops: Op) -> list[Term]:
        """As they are written, and in normal form."""
        return [t for t in dict.fromkeys([*self.written, *self.normal]) if t.op in ops]

    @cached_property
    def uses(self) -> list[Term]:
        """The values of functions and arrays, also those under a sum or a mean."""
        hosts = [t for t in (*self.written, *self.normal) if t.args and t.args[0].op is Op.FUNCTION]
        inside = (t for host in hosts if host.op is not Op.SOME for t in _calls(host))
        return list(dict.fromkeys([*self.either(*CALLS), *inside]))

    def distinct(self, terms: Iterable[Term], *, up_to_scale: bool = False) -> list[Term]:
        found: dict[Term, Term] = {}
        for term in terms:
            with suppress(*FAILURES):
                form = self.state.form(term)
                if form or not up_to_scale:
                    key = (form.primitive()[2] if up_to_scale else form).term(term.sort)
                    found.setdefault(key, key if up_to_scale else term)
        return list(found.values())

    def indices(self) -> list[Term]:
        uses = (t for atom in self.normal for t in _calls(atom))
        own = (i for term in uses for i in term.args[1:] if i.sort is Sort.INTEGER and not i.loose)
        return self.distinct([*self.names(Sort.INTEGER, of_the_proof=True), *own])

    def names(self, sort: Type, *, of_the_proof: bool = False) -> list[Term]:
        written = () if of_the_proof else (t for t in self.written if t.op is Op.NAME)
        names = dict.fromkeys([*reversed(self.state.variables), *written])
        return [x for x in names if x.sort is sort]

    def arrays(self) -> list[Term]:
        """Those whose norms and inner products may matter, as columns or matrices."""
        products = self.either(Op.NORM) + [t for t in self.written if t.op is Op.MATMUL]
        operands = (arg for t in products if t.sort in NUMBERS for arg in t.args)
        halves = (half for atom in self.atoms(Op.MATMUL, Op.TRACE) for half in _halves(atom))
        upright = (x.T if shape(x).rows is None else x for x in (*operands, *halves))
        return self.distinct(upright, up_to_scale=True)[:_MOST_VECTORS]

    def vectors(self, own: Array) -> list[Term]:
        return [x for x in self.arrays() if x.sort is own]


def splittings(atom: Term) -> Iterator[tuple[Term, Term]]:
    """Each way to see an inner product or a trace as that of two arrays, the most even first."""
    word = letters_of(atom.args[0] if atom.op is Op.TRACE else atom)
    if atom.sort in NUMBERS:
        for cut in sorted(range(1, len(word)), key=lambda cut: abs(2 * cut - len(word))):
            yield joined(word[:cut]).T, joined(word[cut:])


def _halves(atom: Term) -> list[Term]:
    return sorted((half for pair in splittings(atom) for half in pair), key=rank)
