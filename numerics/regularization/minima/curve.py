"""A formula in one real name, with its derivatives and its values."""

from flint import arb, fmpq

from numerics.exact import logarithms
from numerics.exact.balls import Point, RaisedFactors
from numerics.exact.derivatives import derivative
from numerics.exact.reals import NoValue, Real, Unknown, sign
from numerics.terms.errors import InputError
from numerics.terms.tree import POWERS, Op, Term, subterms

KINKS = frozenset({Op.ABS, Op.MAX, Op.MIN})
SMOOTH = POWERS | {
    *(Op.NAME, Op.ADD, Op.NEG, Op.MUL, Op.DIV, Op.EXP, Op.LOG, Op.SQRT, Op.ERF),
    *(Op.SIN, Op.COS, Op.TAN, Op.ASIN, Op.ACOS, Op.ATAN, Op.SINH, Op.COSH, Op.TANH),
}
_HIGHEST_ROOT = 1 << 20


class Uncertified(InputError):
    """No answer could be certified. The message says where the search stopped."""


class QuickPoint(Point):
    """Takes roots and short logarithms by the methods that are fastest at many digits."""

    def _compute(self, term: Term) -> Real:
        if term.op is Op.LOG and isinstance(u := self.value(term.args[0]), fmpq) and u > 0:
            return logarithms.log(u)
        if term.op is Op.POW:
            base, exponent = map(self.value, term.args)
            if isinstance(base, arb) and base > 0 and isinstance(exponent, fmpq):
                if exponent.q < _HIGHEST_ROOT:
                    return base.root(int(exponent.q)) ** int(exponent.p)
        return super()._compute(term)

    def slope_as_powers(self, term: Term, x: Term) -> RaisedFactors:
        """The derivative of a sum of c * x**e, for x > 0."""
        return [(c * e, e - 1) for c, e in self._powers(term, x) if sign(c) and sign(e)]


class Curve:
    """It is continuous wherever it has a value, since no other operator is let in."""

    def __init__(self, term: Term, x: Term) -> None:
        varying = [part for part in subterms(term) if x in part.names]
        for part in varying:
            if part.op not in SMOOTH | KINKS:
                raise Uncertified(f"cannot certify a minimum where {x} stands in {part}")
        self.term, self.x = term, x
        self._constants = [a for part in varying for a in part.args if x not in a.names]
        self._slopes: dict[Term, Term] = {}

    def constants(self) -> dict[Term, Real]:
        """The values of its greatest parts that are free of the name."""
        point = QuickPoint()
        return {part: point.value(part) for part in self._constants}

    def slope(self, term: Term) -> Term:
        """Right where the term is smooth."""
        if term not in self._slopes:
            self._slopes[term] = derivative(term, self.x)[0]
        return self._slopes[term]

    def at(self, place: Real, constants: dict[Term, Real]) -> Point:
        """`constants` may be of a higher precision than the working one."""
        rounded = {part: +value for part, value in constants.items()}
        return QuickPoint({**rounded, self.x: place})

    def is_delicate(self, point: Point) -> bool:
        """Whether it certainly has no value, a corner or a level tangent there."""
        slope, is_smooth = derivative(self.term, self.x)
        try:
            point.value(self.term)
            return not point.truth(is_smooth) or bool(point.value(slope) == 0)
        except NoValue:
            return True
        except Unknown:
            return False
