"""Derivatives by the chain rule, with the conditions under which the formula is right."""

from numerics.terms.sorts import NUMBERS
from numerics.terms.tree import (
    BINDERS,
    ONE,
    PI,
    RELATIONS,
    TRUE,
    ZERO,
    Op,
    Sort,
    Term,
    all_of,
    any_of,
    call,
    fresh_name,
    function,
    ge,
    gt,
    implies,
    is_endless,
    is_natural_literal,
    le,
    ne,
    number,
    product,
    substitute,
    subterms,
    total,
)

_JUMPS = BINDERS | {Op.SYMBOL, Op.FLOOR, Op.CEIL, Op.FACTORIAL, Op.BINOMIAL}


class NoFormula(Exception):
    """The chain rule does not cover this term."""


def is_continuous(term: Term, x: Term) -> bool:
    """True only if the term is continuous in x on any interval where it has a value."""
    return all(_keeps_continuity(part, x) for part in subterms(term) if x in part.names)


def _keeps_continuity(term: Term, x: Term) -> bool:
    if _is_fixed_sum(term, x):
        return is_continuous(term.args[0](fresh_name(Sort.INTEGER)), x)
    return term.op not in _JUMPS and not (term.op is Op.INTEGER_POW and x in term.args[1].names)


def _is_fixed_sum(term: Term, x: Term) -> bool:
    """A finite sum of numbers, whose limits do not move with x."""
    if term.op is not Op.SUM or is_endless(term) or term.sort not in NUMBERS:
        return False
    return all(x not in end.names for end in term.args[1:])


def _is_beyond_numbers(term: Term) -> bool:
    return any(part.sort not in NUMBERS for part in (term, *term.args))


def derivative(term: Term, x: Term) -> tuple[Term, Term]:
    """The derivative in the real name x, and a condition.

    Where the term has a value and the condition holds, the term is differentiable
    throughout a neighbourhood, with this derivative.
    """
    rule = _ChainRule(x)
    slope = rule.slope(term)
    return slope, all_of(*rule.conditions)


def _times(*factors: Term) -> Term:
    return ZERO if ZERO in factors else product(factors)


class _ChainRule:
    def __init__(self, x: Term) -> None:
        self.x = x
        self.conditions: list[Term] = []
        self.slopes: dict[Term, Term] = {x: ONE}

    def slope(self, term: Term) -> Term:
        if self.x not in term.names:
            return ZERO
        if term not in self.slopes:
            self.slopes[term] = self._compound(term)
        return self.slopes[term]

    def _compound(self, term: Term) -> Term:
        if term.op is Op.DIFF:
            return self._second_derivative(*term.args)
        if term.op is Op.CASES and term.sort in NUMBERS:
            return self._by_cases(*term.args)
        if _is_fixed_sum(term, self.x):
            return self._termwise(term)
        if term.op is Op.INTEGRAL and self.x not in term.args[0].names and not term.is_typed:
            fn, lower, upper = term.args
            return self._at_an_end(fn, upper) - self._at_an_end(fn, lower)
        if term.op in BINDERS or term.op is Op.SYMBOL or _is_beyond_numbers(term):
            raise NoFormula(term)
        args = term.args
        slopes = [self.slope(arg) for arg in args]
        match term.op:
            case Op.ADD:
                return total(slopes)
            case Op.NEG:
                return -slopes[0]
            case Op.MUL:
                return total(_times(*args[:i], d, *args[i + 1 :]) for i, d in enumerate(slopes))
            case Op.DIV:
                top, bottom = args
                if slopes[1] == ZERO:
                    return slopes[0] / bottom
                return (_times(slopes[0], bottom) - _times(top, slopes[1])) / bottom**2
            case Op.POW | Op.INTEGER_POW:
                return self._power(term, *slopes)
            case Op.MAX | Op.MIN:
                gap = args[0] - args[1]
                self.conditions.append(ne(gap, 0))
                spread = gap / call(Op.ABS, gap) * (slopes[0] - slopes[1])
                return (total(slopes) + (spread if term.op is Op.MAX else -spread)) / 2
        return _times(self._outer(term), slopes[0])

    def _termwise(self, term: Term) -> Term:
        (fn, first, last), k = term.args, fresh_name(Sort.INTEGER, term.args[0].hint)
        slope, condition = derivative(fn(k), self.x)
        if condition != TRUE:
            inside = all_of(le(first, k), le(k, last))
            self.conditions.append(call(Op.FORALL, function(k, implies(inside, condition))))
        return term.with_args([function(k, slope), first, last])

    def _at_an_end(self, fn: Term, end: Term) -> Term:
        """The fundamental theorem, where the integrand is smooth all round a moving end."""
        if self.x not in end.names:
            return ZERO
        if fn.value is not Sort.REAL:
            raise NoFormula(fn)
        t = fresh_name()
        smooth = substitute(derivative(fn(t), t)[1], {t: end})
        self.conditions += [call(Op.DEFINED, fn(end)), smooth]
        return _times(fn(end), self.slope(end))

    def _by_cases(self, condition: Term, *branches: Term) -> Term:
        """Away from where the condition turns, one branch is taken throughout a neighbourhood."""
        self._steady(condition)
        (chosen, if_chosen), (other, if_other) = (derivative(branch, self.x) for branch in branches)
        self.conditions += [implies(condition, if_chosen), any_of(condition, if_other)]
        return call(Op.CASES, condition, chosen, other)

    def _steady(self, condition: Term) -> None:
        if self.x not in condition.names:
            return
        if condition.op in RELATIONS:
            self.slope(gap := condition.args[0] - condition.args[1])
            self.conditions.append(ne(gap, 0))
        elif condition.op in (Op.AND, Op.OR, Op.NOT):
            for part in condition.args:
                self._steady(part)
        else:
            raise NoFormula(condition)

    def _power(self, term: Term, base_slope: Term, exponent_slope: Term) -> Term:
        base, exponent = term.args
        if term.op is Op.INTEGER_POW and self.x not in exponent.names:
            if is_natural_literal(exponent):
                lowered = number(max(exponent.value - 1, 0))
                return _times(exponent, base**lowered, base_slope)
            whole = [ge(exponent, 1)] if exponent.sort is Sort.INTEGER else []
            self.conditions.append(any_of(ne(base, 0), *whole))
            return _times(exponent, Term(Op.INTEGER_POW, (base, exponent - 1)), base_slope)
        self.conditions.append(gt(base, 0))
        from_base = _times(exponent, base_slope, 1 / base)
        return term * total([from_base, _times(exponent_slope, call(Op.LOG, base))])

    def _outer(self, term: Term) -> Term:
        """The derivative of a function of one argument, at that argument."""
        u = term.args[0]
        match term.op:
            case Op.EXP:
                return term
            case Op.LOG:
                return 1 / u
            case Op.SQRT:
                self.conditions.append(gt(u, 0))
                return 1 / (2 * term)
            case Op.ABS:
                self.conditions.append(ne(u, 0))
                return u / term
            case Op.FLOOR | Op.CEIL:
                self.conditions.append(ne(term, u))
                return ZERO
            case Op.SIN:
                return call(Op.COS, u)
            case Op.COS:
                return -call(Op.SIN, u)
            case Op.TAN:
                return 1 + term**2
            case Op.ATAN:
                return 1 / (1 + u**2)
            case Op.SINH:
                return call(Op.COSH, u)
            case Op.COSH:
                return call(Op.SINH, u)
            case Op.TANH:
                return 1 - term**2
            case Op.ASIN | Op.ACOS:
                self.conditions.append(gt(1 - u**2, 0))
                return (1 if term.op is Op.ASIN else -1) / call(Op.SQRT, 1 - u**2)
            case Op.ERF:
                return 2 / call(Op.SQRT, PI) * call(Op.EXP, -(u**2))
        raise NoFormula(term)

    def _second_derivative(self, fn: Term, point: Term) -> Term:
        # Smoothness of fn(point) in x keeps the inner conditions true in a neighbourhood.
        # The point must keep its value there too, even if fn ignores it.
        self.slope(point)
        self.slope(fn(point))
        inner = fresh_name()
        slope, condition = derivative(fn(inner), inner)
        self.conditions.append(substitute(condition, {inner: point}))
        return self.slope(substitute(slope, {inner: point}))
