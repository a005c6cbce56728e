"""Terms whose successive ratios are rational in the index, and Gosper's certificates for them."""

from typing import Any, NamedTuple

import sympy
from sympy.concrete.gosper import gosper_normal

from numerics.terms.tree import ZERO, Term
from theory.kernel.algebra import Algebra
from theory.search.proof.guesses import Translator, guessing

_HIGHEST_DEGREE = 12
_SHIFTS = (0, -1, 1, -2, 2)


class Telescoping(NamedTuple):
    """f(k) = weight * g(k) + partial(k) - partial(k - 1)"""

    weight: Term
    partial: Term


class Summands:
    """Questions about terms in one index. The answers are guesses, and None if there is none."""

    def __init__(self, algebra: Algebra, k: Term, *terms: Term) -> None:
        self.translator = Translator(algebra, k, *terms)
        self.k = self.translator.written(k)
        self._letters: dict[Any, Any] = {}
        self._ratios: dict[Term, Any] = {}

    def _letter(self, meaning: Any) -> Any:
        return self._letters.setdefault(meaning, sympy.Dummy())

    def _power(self, base: Any, exponent: Any) -> Any:
        scale, rest = sympy.factor(base).as_coeff_Mul()
        factors = [*rest.as_powers_dict().items()] if rest != 1 else []
        factors += sympy.factorrat(scale).items()
        result = sympy.S.One
        for factor, count in factors:
            for unit, times in sympy.expand(count * exponent).as_coefficients_dict().items():
                whole, part = divmod(times, 1)
                letter = factor if unit == 1 else self._letter(factor**unit)
                result *= letter ** (whole % 2 if factor == -1 else whole)
                if part:
                    result *= self._letter(factor ** (unit * part))
        return result

    def _plain(self, e: Any) -> Any:
        """As a rational function of letters, which stand for the simplest powers and Γs."""
        if e.func is sympy.binomial:
            top, low = e.args
            return self._plain(
                sympy.gamma(top + 1) / sympy.gamma(low + 1) / sympy.gamma(top - low + 1)
            )
        if e.func in (sympy.factorial, sympy.gamma):
            shift, core = sympy.expand(e.args[0] + int(e.func is sympy.factorial)).as_coeff_Add()
            steps = sympy.floor(shift) - 1
            start = core + shift - steps
            return self._letter(sympy.gamma(start)) * sympy.expand_func(sympy.rf(start, steps))
        if e.func is sympy.exp or (e.is_Pow and not e.exp.is_Integer):
            return self._power(*e.as_base_exp())
        if e.is_Add or e.is_Mul or e.is_Pow:
            return e.func(*map(self._plain, e.args))
        return e if e.is_Rational or e.is_Symbol else self._letter(e)

    def _quotient(self, f: Any, g: Any) -> Any:
        quotient = sympy.factor(self._plain(f) / self._plain(g))
        meanings = {letter: meaning for meaning, letter in self._letters.items()}
        if any(meanings[x].has(self.k) for x in quotient.free_symbols & meanings.keys()):
            raise ValueError("the quotient is not rational")
        return quotient.xreplace(meanings)

    def _ratio(self, term: Term) -> Any:
        if term not in self._ratios:
            f = self.translator.written(term)
            self._ratios[term] = self._quotient(f.subs(self.k, self.k + 1), f)
        return self._ratios[term]

    def is_hypergeometric(self, term: Term) -> bool:
        with guessing():
            return self._ratio(term) is not None
        return False

    def growth(self, f: Term, g: Term, root: int) -> Term | None:
        """The x for which f is g times x**(root k), but for a factor that grows more slowly."""
        with guessing():
            parts = sympy.fraction(sympy.together(self._ratio(f) / self._ratio(g)))
            top, bottom = (sympy.Poly(part, self.k) for part in parts)
            if top.degree() == bottom.degree():
                rate = sympy.factor(top.LC() / bottom.LC())
                if root == 1:
                    return self.translator.read(rate)
                if not rate.as_coeff_Mul()[0] < 0:
                    powers = rate.as_powers_dict().items()
                    halves = (base ** (sympy.S(n) / root) for base, n in powers)
                    return self.translator.read(sympy.Mul(*halves))
        return None

    def alignment(self, f: Term, g: Term, offset: Term) -> tuple[Term, Term] | None:
        """A weight and a shift with f(k) = weight * g(k + shift). The offset is a likely shift."""
        k, read, written = self.k, self.translator.read, self.translator.written
        with guessing():
            for shift in dict.fromkeys((written(offset), *_SHIFTS)):
                if sympy.factor(self._ratio(f) / self._ratio(g).subs(k, k + shift)) == 1:
                    weight = self._quotient(written(f), written(g).subs(k, k + shift))
                    return read(sympy.powsimp(weight, combine="exp")), read(sympy.S(shift))
        return None

    def certificate(self, f: Term, g: Term | None = None) -> Telescoping | None:
        """Gosper's algorithm, with the weight as a further unknown, as in Zeilberger's."""
        k, read, written = self.k, self.translator.read, self.translator.written
        with guessing():
            share = sympy.S.Zero if g is None else self._quotient(written(g), written(f))
            if share != 0 and not share.has(k):
                return Telescoping(read(sympy.powsimp(1 / share, combine="exp")), ZERO)
            other, denominator = sympy.fraction(sympy.together(share))
            ratio = sympy.factor(self._ratio(f) * denominator / denominator.subs(k, k + 1))
            a, b, c = (p.as_expr() for p in gosper_normal(*sympy.fraction(ratio), k))
            solution = _solved(a, b.subs(k, k - 1), c * denominator, c * other, k)
            if solution is not None:
                weight, x = solution
                factors = sympy.Mul.make_args(
                    sympy.factor(written(f)) if written(f).is_Add else written(f)
                )
                rational = sympy.Mul(*(e for e in factors if e.is_rational_function(k)))
                rest = (e for e in factors if not e.is_rational_function(k))
                partial = sympy.Mul(
                    sympy.factor(rational * a * x.subs(k, k + 1) / (c * denominator)), *rest
                )
                return Telescoping(
                    *(read(sympy.powsimp(e, combine="exp")) for e in (weight, partial))
                )
        return None

    def partial_product(self, f: Term, first: Term) -> Term | None:
        """Of a rational function whose factors cancel against those of its neighbours."""
        k = self.k
        with guessing():
            top, bottom = sympy.fraction(sympy.cancel(self.translator.written(f)))
            a, b, rising = (p.as_expr() for p in gosper_normal(top, bottom, k))
            b, a, falling = (p.as_expr() for p in gosper_normal(b, a, k))
            if a == b:
                partial = (rising / falling).subs(k, k + 1)
                start = partial.subs(k, self.translator.written(first) - 1)
                return self.translator.read(sympy.factor(partial / start))
        return None


def _solved(a: Any, b: Any, denominator: Any, other: Any, k: Any) -> tuple[Any, Any] | None:
    """A weight and a polynomial x with a x(k + 1) - b x(k) = own - weight * other."""
    first, second = sympy.Poly(a, k), sympy.Poly(b, k)
    lead = max(first.degree(), second.degree())
    degree = max(sympy.degree(denominator, k), sympy.degree(other, k)) - lead
    if (first - second).degree() < lead:
        special = (
            sympy.cancel((second - first).nth(lead - 1) / first.LC()) if lead else sympy.S.Zero
        )
        degree = max(degree + 1, special if special.is_Integer else 0)
    if degree > _HIGHEST_DEGREE:
        return None
    weight, *unknowns = sympy.symbols(f"u:{max(degree, 0) + 2}", cls=sympy.Dummy)
    x = sympy.Add(*(u * k**i for i, u in enumerate(unknowns)))
    equations = sympy.Poly(a * x.subs(k, k + 1) - b * x - denominator + weight * other, k).coeffs()
    for values in sympy.linsolve(equations, *unknowns, weight):
        free = dict.fromkeys((*unknowns, weight), 0)
        *coefficients, found = (
            sympy.factor(value.xreplace(free)) if value not in free else sympy.S.Zero
            for value in values
        )
        return found, x.xreplace(dict(zip(unknowns, coefficients, strict=True)))
    return None
