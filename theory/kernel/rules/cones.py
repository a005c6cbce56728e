"""Inequalities between polynomials and radicals, by cutting an orthant into cones."""

from flint import fmpq_mpoly, fmpq_mpoly_ctx

from numerics.terms.tree import ZERO, Op, Term, gt, is_natural_literal
from theory.kernel.cones import Cone, RootEquation, expanded
from theory.kernel.evidence import Rejected
from theory.kernel.polynomials import NULL, POSITIVE
from theory.kernel.rules.axiom import Axiom, demand

_SIGNS = {Op.GT: POSITIVE, Op.GE: POSITIVE | NULL}


class Orthant:
    """The arguments of `orthant`, read as polynomials in one variable for each of the signs."""

    def __init__(self, signs: Term, definitions: Term, roots: Term, goals: Term) -> None:
        lists = all(part.op is Op.AND for part in (signs, definitions, roots)) and goals.op is Op.OR
        demand(lists and bool(signs.args and goals.args), "three conjunctions and a disjunction")
        for order in (*signs.args, *goals.args):
            demand(order.op in _SIGNS and order.args[1] == ZERO, "comparisons with 0")
        demand(all(part.op is Op.EQ for part in (*definitions.args, *roots.args)), "equations")
        self.variables = [sign.args[0] for sign in signs.args]
        demand(len(set(self.variables)) == len(self.variables), "distinct variables")
        self.ring = fmpq_mpoly_ctx.get(("y", len(self.variables)), "lex")
        self._known = dict(zip(self.variables, self.ring.gens(), strict=True))
        for term, value in (definition.args for definition in definitions.args):
            self._known[term] = self._polynomial(value)
        self._roots = tuple(self._root(*equation.args) for equation in roots.args)
        self.whole = Cone(
            tuple((self._reduced(goal.args[0]), _SIGNS[goal.op]) for goal in goals.args),
            frozenset(i for i, sign in enumerate(signs.args) if sign.op is Op.GT),
            self._roots,
        )

    def _reduced(self, term: Term) -> fmpq_mpoly:
        polynomial = self._polynomial(term)
        for root in reversed(self._roots):
            polynomial = root.reduced(polynomial)
        return polynomial

    def _polynomial(self, term: Term) -> fmpq_mpoly:
        return expanded(term, self._known, self.ring)

    def _place(self, variable: Term) -> int:
        demand(variable in self.variables, "one of the variables")
        return self.variables.index(variable)

    def _root(self, left: Term, right: Term) -> RootEquation:
        is_product = left.op is Op.MUL and len(left.args) == 2
        demand(is_product and left.args[1].op is Op.INTEGER_POW, "d*y**k on the left")
        variable, degree = left.args[1].args
        demand(is_natural_literal(degree) and degree != ZERO, "a positive whole exponent")
        i, below, above = self._place(variable), *map(self._polynomial, (left.args[0], right))
        demand(max(below.degrees()[i], above.degrees()[i]) <= 0, "a root that occurs once")
        return RootEquation(i, int(degree.value), below, above)

    def after(self, move: Term, cone: Cone) -> tuple[Cone, ...]:
        demand(move.op is Op.GE, "a cut or a square")
        left, right = move.args
        if right == ZERO:
            is_square = left.op is Op.MUL and len(left.args) == 3 and left.args[1] == left.args[2]
            demand(is_square, "a weight and a square")
            weight, base = map(self._polynomial, left.args[:2])
            demand(all(c > 0 for c in weight.coeffs()), "a weight with no negative term")
            return (cone.less(weight * base * base),)
        demand(right.op is Op.MUL and len(right.args) == 2, "a multiple of a variable")
        ratio, i, j = right.args[0], self._place(left), self._place(right.args[1])
        demand(ratio.op is Op.NUMBER and ratio.value > 0, "a positive ratio")
        roots = {root.variable for root in cone.roots}
        demand(i != j and roots.isdisjoint((i, j)), "two variables that are no roots")
        return cone.cut(i, j, ratio.value)


def orthant(signs: Term, definitions: Term, roots: Term, goals: Term, moves: Term) -> Axiom:
    """One of the goals holds, each `p >= 0` or `p > 0` for a polynomial p in some variables.

    The variables are any terms, with the signs `y >= 0` or `y > 0`. The definitions `t == p` make
    polynomials of other terms, and the roots `d*y**k == p` tie some variables to the rest.
    All these are conditions, as is d > 0. The moves are read depth first, wherever coefficients do
    not yet show a goal: `y >= r*z` cuts the cone in two, and `w*q*q >= 0` takes a square from the
    first goal. It fails if they run out.
    """
    problem = Orthant(signs, definitions, roots, goals)
    demand(moves.op is Op.AND, "a conjunction of moves")
    waiting, unused = [problem.whole], iter(moves.args)
    while waiting:
        if not (cone := waiting.pop()).is_settled:
            if (move := next(unused, None)) is None:
                raise Rejected("the moves leave a cone on which no goal is shown")
            waiting += reversed(problem.after(move, cone))
    divisors = (gt(root.args[0].args[0], 0) for root in roots.args)
    return Axiom((*signs.args, *definitions.args, *roots.args, *divisors), goals)


RULES = (orthant,)
