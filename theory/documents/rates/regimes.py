"""What a rate may be taken to vary, and what its constant may depend on."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property

from flint import fmpq

from numerics.terms.sorts import NUMBERS
from numerics.terms.tree import POWERS, Op, Term, flatten, free_names, gt, name, subterms, unfold
from theory.documents.model import text
from theory.documents.rates.notation import varying
from theory.documents.rates.reading import RateReading
from theory.documents.syntax.drafts import Draft
from theory.documents.syntax.labels import label_as_typed
from theory.documents.syntax.syntax import Shape, letters_in
from theory.search.rates.bounds import LARGE, SMALL, Regime, Tendency
from theory.search.rates.terrain import Terrain


def _letters(spelt: str) -> frozenset[str]:
    return frozenset(x if len(x) == 1 else "\\" + x for x in spelt.split())


_FIRM = _letters("n N T epsilon varepsilon")  # nobody sends these the other way
_LEADING = _FIRM | _letters("m t")
_CUSTOM = {
    **dict.fromkeys(_letters("n N T m k K d"), LARGE),
    **dict.fromkeys(_letters("epsilon varepsilon delta eta h"), SMALL),
}
_TUNED = _letters("t p s lambda gamma") | {*_CUSTOM}  # a constant is not meant to hide these
_VARIABLES = _letters("u x y z")
_PARAMETERS = _letters("a b c q r B C D G L M R alpha beta kappa mu nu rho sigma tau theta")
_ELEMENTARY = frozenset(
    {*POWERS, Op.NUMBER, Op.PI, Op.ADD, Op.NEG, Op.MUL, Op.DIV, Op.EXP, Op.LOG, Op.SQRT, Op.ABS}
    | {Op.MAX, Op.MIN, Op.FLOOR, Op.CEIL, Op.SIN, Op.COS, Op.TAN, Op.ATAN, Op.ASIN, Op.ACOS}
    | {Op.SINH, Op.COSH, Op.TANH, Op.LT, Op.LE, Op.GT, Op.GE, Op.EQ, Op.NE, Op.AND, Op.OR, Op.NOT}
)
_NORMS = (Op.NORM, Op.OPERATOR_NORM)


class NamedRate:
    """A rate in which each quantity that is no elementary formula has a name of its own."""

    def __init__(self, rate: RateReading, draft: Draft) -> None:
        self.rate, self.draft, reading = rate, draft, rate.reading
        self.atoms: dict[Term, Term] = {}  # each one's name
        self.bounds = [
            replace(own, small=self._abstract(own.small), large=self._abstract(own.large))
            for own in rate.bounds
        ]
        self.gauge = self._abstract(rate.gauge)
        self.sides = [side for own in self.bounds for side in (own.small, own.large)]
        self.names = free_names(*self.sides)
        self.meanings = {own: atom for atom, own in self.atoms.items()}
        self.stated = [
            part
            for fact in (*reading.statement.given, *reading.facts)
            for part in flatten(Op.AND, fact)
        ]
        known = [own for fact in self.stated if (own := self._in_its_names(fact)) is not None]
        known += [own for x in reading.granted if (own := self._in_its_names(x)) is not None]
        doubts = [own for own in map(unfold, reading.doubts) if own not in self.stated]
        self.is_doubted = any(map(self._may_confine, doubts))  # by a condition beside it
        known += [gt(own, 0) for atom, own in self.atoms.items() if atom.op in _NORMS]
        bare = Terrain(self.names, known)
        self.positive = [x for x in self.names if self._is_taken_as_positive(x, bare)]
        self.terrain = Terrain(self.names, [*known, *(gt(x, 0) for x in self.positive)])

    def _may_confine(self, doubt: Term) -> bool:
        """A definition that has been unfolded does not."""
        is_idle = doubt.op is Op.EQ and doubt.args[0] == doubt.args[1]
        return not (is_idle or doubt.names.isdisjoint(self.names))

    def _abstract(self, term: Term) -> Term:
        if term.op in _ELEMENTARY and all(arg.sort in NUMBERS for arg in term.args):
            return term.with_args(map(self._abstract, term.args))
        if term.op is Op.NAME:
            return term
        return self.atoms.setdefault(term, name(f"quantity {len(self.atoms)}"))

    def _in_its_names(self, term: Term) -> Term | None:
        if term in self.atoms or term in self.names:
            return self.atoms.get(term, term)
        args = [self._in_its_names(arg) for arg in term.args] if term.op in _ELEMENTARY else [None]
        own = [arg for arg in args if arg is not None]
        return term.with_args(own) if len(own) == len(args) else None

    # Names

    @cached_property
    def shown(self) -> Mapping[Term, Term]:
        """The meanings, by their abbreviations if they have some."""
        named = {unfold(x): x for x in subterms(self.rate.reading.show) if x.op is Op.NAMED}
        return {x: named.get(atom, atom) for x, atom in self.meanings.items()}

    def spelling(self, x: Term) -> str:
        term = self.shown.get(x, x)
        node = self.rate.reading.written.get(term)
        return label_as_typed(text(term)) if node is None else node.latex

    def _letter(self, x: Term) -> str:
        """Of a name, or an abbreviation, that has no index."""
        node = self.rate.reading.written.get(x)
        if node is None or node.shape is not Shape.NAME or letters_in(node.below) - _letters("K"):
            return ""
        return node.mark

    @cached_property
    def said(self) -> Mapping[Term, Tendency | None]:
        """The names that a comment, or the text beside the step, says vary."""
        by_spelling = {self.spelling(x): x for x in self.names}
        found: dict[Term, Tendency | None] = {}
        for own in filter(None, map(varying, (*self.draft.limits, *self.draft.scope.varying))):
            if own.name in by_spelling:
                end = Tendency(None if own.point is None else fmpq(own.point), own.side)
                found[by_spelling[own.name]] = end if own.has_a_limit else None
        return found

    @cached_property
    def is_settled(self) -> bool:
        """By a comment, so that whatever it does not name is fixed."""
        named = {own.name for own in filter(None, map(varying, self.draft.scope.varying))}
        return any(self.spelling(x) in named for x in self.said)

    def _is_taken_as_positive(self, x: Term, bare: Terrain) -> bool:
        if x in self.meanings or not any(own > 0 for own in bare.wide[x]):
            return False
        if (end := self.said.get(x)) is not None:
            return end in (LARGE, SMALL) or self._letter(x) in _CUSTOM
        if self.draft.scope.usage is None or self.rate.is_of_sizes:
            return self._letter(x) in _TUNED - {"t"} or x not in self.in_bases
        return True

    @cached_property
    def in_bases(self) -> list[Term]:
        """The names that are not only in exponents."""
        return list(dict.fromkeys(x for side in self.sides for x in self._bases(side)))

    def _bases(self, term: Term) -> Iterator[Term]:
        if term.op is Op.NAME:
            yield term
        elif term.op in POWERS and term.args[0].names:
            yield from self._bases(term.args[0])
            is_scaled = any(self._letter(x) in _CUSTOM for x in term.args[0].names)
            counters = _letters("n N T t") | (frozenset() if is_scaled else _letters("k K m"))
            yield from (x for x in free_names(term.args[1]) if self._letter(x) in counters)
        else:
            yield from (x for arg in term.args for x in self._bases(arg))

    def is_declared_constant(self, x: Term) -> bool:
        if any(x == constant for _, constant in self.rate.supposed):
            return True
        node = self.rate.reading.written.get(x)
        return node is not None and node.spelling in self.draft.scope.constants

    def may_be_fixed(self, x: Term) -> bool:
        """Not what may be the very quantity that is bounded, as R is in R = O(n)."""
        if x in self.said:
            return False
        if self.is_declared_constant(x):
            return True
        if not self.is_settled and self._may_depend(x):
            return False
        if x not in self.in_bases:
            return x not in self.meanings
        if x in self._subjects:
            return False
        if x in self.meanings:
            return self._is_in_a_parameter(self.meanings[x]) and not self._stands_alone(x)
        if not (letter := self._letter(x)):
            return False
        if self.is_settled or self.draft.scope.usage is None:
            return self.is_settled or letter in _PARAMETERS | _TUNED
        return letter in _PARAMETERS | _TUNED and not self._stands_alone(x)

    def _may_depend(self, x: Term) -> bool:
        """On other names or on chance, by what the text says and no fact holds."""
        node = self.rate.reading.written.get(x)
        heard = None if node is None else self.draft.said.get(node.family)
        is_heard = heard is not None and bool(heard.is_random or heard.depends_on)
        return is_heard or self.spelling(x) in self.draft.unheeded

    def _is_in_a_parameter(self, atom: Term) -> bool:
        """As a norm is in D = ‖x₀ - x*‖."""
        named = (own for own in subterms(self.rate.reading.show) if own.op is Op.NAMED)
        holders = (own for own in named if atom in subterms(unfold(own)))
        is_still = atom.names.isdisjoint(self.names) and "hat" not in text(atom)
        return is_still and any(self._letter(own) in _PARAMETERS for own in holders)

    def _stands_alone(self, x: Term) -> bool:
        """In a summand that has nothing which is known to vary."""
        if self._letter(x) in _TUNED or x in self.gauge.names:
            return False
        moving = {y for y in self.names if self._letter(y) in _TUNED} | self.gauge.names
        return any(x in own.names and moving.isdisjoint(own.names) for own in self._summands)

    @cached_property
    def _summands(self) -> list[Term]:
        waiting, found = list(self.sides), []
        while waiting:
            if (term := waiting.pop()).op in (Op.ADD, Op.NEG, Op.ABS, Op.MAX):
                waiting += term.args
            else:
                found.append(term)
        return found

    # Regimes

    def ends(self, x: Term) -> list[Tendency]:
        """Those that it may be meant to tend to."""
        if x in self.said:
            end = self.said[x]
            return [] if end is None else self._reached(x, end)
        usual = _CUSTOM.get(self._letter(x))
        return self._reached(x, usual) if usual and self._reached(x, usual) else self.all_ends(x)

    def all_ends(self, x: Term) -> list[Tendency]:
        points = [own for own in self.terrain.marks(x) if not self.terrain.allows(x, own)]
        for part in (part for part in subterms(self.gauge) if part.op is Op.ADD):
            numerals = [own.value for own in subterms(part) if own.op is Op.NUMBER]
            if part.names == {x} and part.size == 4 and numerals:  # as in O(x - 1)
                points += numerals
        ends = [LARGE, *(Tendency(point) for point in dict.fromkeys([fmpq(0), *points]))]
        return [own for end in ends for own in self._reached(x, end)]

    def _reached(self, x: Term, end: Tendency) -> list[Tendency]:
        sides = [own for own in end.one_sided if self.terrain.reaches(x, own)]
        return [end] if len(sides) == 2 else sides

    def is_firm(self, x: Term) -> bool:
        """Whether `ends` has every one that a reader might think of."""
        return x in self.said or self._letter(x) in _FIRM or self.ends(x) == self.all_ends(x)

    @cached_property
    def _moving(self) -> list[Term]:
        """What is likely to vary."""
        if self.is_settled:
            return list(self.said)
        shown = {*self._bases(self.gauge)} or {*self.in_bases}
        shown = {x for x in shown if x in self.gauge.names or self._letter(x) in _VARIABLES}
        own = (x for x in self.in_bases if x in shown or self._letter(x) in _TUNED)
        own = (x for x in own if x not in self._subjects)
        return [x for x in dict.fromkeys([*self.said, *own]) if not self.is_declared_constant(x)]

    @cached_property
    def _subjects(self) -> set[Term]:
        """Names that it is about, as h = o(1) is about h."""
        sides = (side.args[0] if side.op is Op.ABS else side for side in self.sides)
        return {x for x in sides if x.op is Op.NAME and x not in self.gauge.names}

    @property
    def quantities(self) -> list[Term]:
        """What is neither a variable nor a parameter, so that more must be known of it."""
        variables = {*self._moving} - {*self.meanings}
        return [x for x in self.names if x not in variables and not self.may_be_fixed(x)]

    @cached_property
    def widest(self) -> Regime:
        """All that is likely to vary does, with whatever a fact ties to it."""
        known = [x for x in self._moving if x in self.said or self._letter(x) in _CUSTOM]
        limits = {x: ends[0] for x in known if len(ends := self.ends(x)) == 1}
        limits = {
            x: end for x, end in limits.items() if x in self.said or end == _CUSTOM[self._letter(x)]
        }
        facts = [] if self.is_settled else self.terrain.facts
        tied = {x for fact in facts if not fact.names.isdisjoint(self._moving) for x in fact.names}
        fixed = (x for x in self.names if self.may_be_fixed(x))
        varied = {*self._moving, *(x for x in tied if x in self.in_bases)}
        return Regime(limits, tuple(x for x in fixed if x not in varied))

    @cached_property
    def narrowest(self) -> Sequence[Regime]:
        """One name tends to one end, and all that may be fixed is."""
        if self.is_settled:
            return []
        own = [x for x in self._moving if x not in self.meanings]
        tiers = (
            [x for x in own if x in self.said],
            [x for x in own if self._letter(x) in _LEADING],
            [x for x in own if self._letter(x) in _TUNED],
            own,
        )
        return [
            Regime({x: end}, tuple(y for y in self.names if y != x and self.may_be_fixed(y)))
            for x in next(filter(None, tiers), [])
            for end in self.ends(x)
        ]
