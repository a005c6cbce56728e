"""A context as SMT-LIB text: polynomial arithmetic alone, with no partial operation in it."""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from flint import fmpq

from numerics.terms.tree import Sort, Term
from theory.kernel.context import Comparison, Context, Junction, NormalFact, Proposition
from theory.kernel.polynomials import (
    ANY_SIGN,
    NEGATIVE,
    NONZERO,
    NULL,
    POSITIVE,
    Factor,
    SparseMonomial,
    atom_factor,
    sign_power,
    sign_times,
)

_RELATIONS = {
    NEGATIVE: "<",
    NEGATIVE | NULL: "<=",
    NULL: "=",
    NONZERO: "distinct",
    NULL | POSITIVE: ">=",
    POSITIVE: ">",
}


class SolverAnswer(NamedTuple):
    absurd: bool
    model: dict[int, fmpq] | None = None  # by atom; a hint for search, never evidence
    steps: int = 0  # by z3's own count


def smtlib(context: Context, about: tuple[Term, ...], *, linear: bool, integers: bool) -> str:
    """Consequences of the facts. Atom i is `ai`; with `linear`, each monomial is an unknown."""
    writer = _Writer(context.copy(), about, linear)
    facts: list[NormalFact] = [*context.comparisons.values(), *context.clauses]
    asserted = [writer.fact(fact) for fact in facts]
    asserted += writer.known_signs()
    whole = {
        f"a{a}" for a in writer.atoms if integers and writer.algebra.atoms[a].sort is Sort.INTEGER
    }
    sorts = {name: "Int" if name in whole else sort for name, sort in writer.unknowns.items()}
    declared = [f"(declare-const {name} {sort})" for name, sort in sorts.items()]
    lines = (f"(assert {text})" for text in dict.fromkeys(asserted) if text != "true")
    return "\n".join([*declared, *lines])


def _applied(operator: str, operands: Iterable[str], empty: str) -> str:
    kept = [operand for operand in operands if operand != empty]
    return f"({operator} {' '.join(kept)})" if len(kept) > 1 else kept[0] if kept else empty


def literal(value: fmpq) -> str:
    size = f"{abs(value.p)}.0" if value.q == 1 else f"(/ {abs(value.p)}.0 {value.q}.0)"
    return f"(- {size})" if value < 0 else size


def _has_sign(text: str, signs: int) -> str:
    if signs in (0, ANY_SIGN):
        return "true" if signs else "false"
    return f"({_RELATIONS[signs]} {text} 0.0)"


class _Written(NamedTuple):
    """A polynomial, and what it mentions, in order."""

    text: str
    atoms: dict[int, None]
    monomials: dict[SparseMonomial, str]  # those that are unknowns of their own
    unknowns: dict[str, str]


@lru_cache(maxsize=1 << 12)
def _written(factor: Factor, linear: bool) -> _Written:
    summands, written = [], _Written("", {}, {}, {})
    for monomial, coefficient in factor.terms:
        names = [f"a{atom}" for atom, exponent in monomial for _ in range(exponent)]
        written.atoms.update((atom, None) for atom, _ in monomial)
        written.unknowns.update(dict.fromkeys(names, "Real"))
        product = _applied("*", names, "1.0")
        if linear and len(names) > 1:
            product = written.monomials[monomial] = f"m{''.join(names)}"
            written.unknowns[product] = "Real"
        summands.append(_applied("*", [literal(coefficient), product], "1.0"))
    return written._replace(text=_applied("+", summands, "0.0"))


class _Writer:
    def __init__(self, context: Context, about: tuple[Term, ...], linear: bool) -> None:
        self.algebra = context.algebra
        self.linear = linear
        self.wanted = {a for term in about for a in self.algebra.ratio(term).atoms}
        self.unknowns: dict[str, str] = {}
        self.atoms: dict[int, None] = {}
        self.monomials: dict[SparseMonomial, str] = {}
        self.factors: dict[Factor, None] = {}
        self.propositions: dict[Term, str] = {}

    def _in_view(self, factor: Factor) -> bool:
        return not self.wanted or factor.atoms <= self.wanted

    def fact(self, fact: NormalFact) -> str:
        """Facts hold no negation, so writing `true` for a part only weakens them."""
        if isinstance(fact, Comparison):
            return self._comparison(fact)
        if isinstance(fact, Proposition):
            name = self.propositions.setdefault(fact.formula, f"p{len(self.propositions)}")
            self.unknowns[name] = "Bool"
            return name if fact.truth else f"(not {name})"
        if isinstance(fact, Junction):
            parts = [self.fact(part) for part in fact.parts]
            if fact.needs_all:
                return _applied("and", parts, "true")
            return "true" if "true" in parts else _applied("or", parts, "false")
        return "true" if fact else "false"

    def _comparison(self, fact: Comparison) -> str:
        product = self.algebra.product(fact.gap)
        settled, unsettled = product.sign, []
        for factor, exponent in product.factors:
            self.factors[factor] = None
            signs = sign_power(self.algebra.factor_sign(factor), exponent)
            if signs in (NEGATIVE, POSITIVE):
                settled = sign_times(settled, signs)
            else:
                unsettled.append((factor, exponent))
        if not all(self._in_view(factor) for factor, _ in unsettled):
            return "true"
        if not unsettled:
            return "true" if settled & fact.signs else "false"
        signs = sign_times(settled, fact.signs)
        texts = [(self._polynomial(factor), exponent % 2) for factor, exponent in unsettled]
        if len(texts) == 1 and texts[0][1]:
            return _has_sign(texts[0][0], signs)
        null = _applied("or", (_has_sign(text, NULL) for text, _ in texts), "false")
        negative = _applied("xor", (_has_sign(t, NEGATIVE) for t, odd in texts if odd), "false")
        cases = {
            NULL: null,
            NEGATIVE: f"(and (not {null}) {negative})",
            POSITIVE: f"(not (or {null} {negative}))",
        }
        return _applied("or", (text for sign, text in cases.items() if sign & signs), "false")

    def _polynomial(self, factor: Factor) -> str:
        written = _written(factor, self.linear)
        self.atoms |= written.atoms
        self.monomials |= written.monomials
        self.unknowns |= written.unknowns
        return written.text

    def known_signs(self) -> list[str]:
        signs = self.algebra.signs
        recorded = [factor for factor in self.factors if factor in signs and self._in_view(factor)]
        texts = [_has_sign(self._polynomial(factor), signs[factor]) for factor in recorded]
        texts += [_has_sign(f"a{a}", signs.get(atom_factor(a), ANY_SIGN)) for a in self.atoms]
        texts += [_has_sign(n, self.algebra.monomial_sign(m)) for m, n in self.monomials.items()]
        return texts
