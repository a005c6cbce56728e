"""Limits, integrals and sums as authors use them, which is more freely than the kernel does."""

from contextlib import suppress

from flint import fmpq

from numerics.exact.balls import Point, refined
from numerics.exact.reals import NoValue, Unknown
from numerics.terms.tree import (
    INFINITY,
    RELATIONS,
    Op,
    Sort,
    Term,
    eq,
    function,
    infinite_sign,
    is_natural_literal,
    lt,
    name,
    number,
    open_function,
    substitute,
    subterms,
    unfold,
)
from theory.kernel.meaning import has_value

_NEAR = (fmpq(1, 10**6), fmpq(1, 10**12))
_PARTIAL = (Op.LOG, Op.SQRT, Op.POW)


def _is_certain(formula: Term) -> bool:
    with suppress(NoValue, Unknown):
        return not formula.names and refined(lambda: Point().truth(unfold(formula)))
    return False


def side_of_domain(x: Term, body: Term, point: Term) -> int:
    """+1 or -1 if the body has values on that side of the point alone, as x log x has at 0."""
    for subject in (t.args[0] for t in subterms(unfold(body)) if t.op in _PARTIAL):
        if x in subject.names and _is_certain(eq(substitute(subject, {x: point}), 0)):
            for side in (1, -1):
                beyond = (substitute(subject, {x: point - number(side * h)}) for h in _NEAR)
                if all(_is_certain(lt(value, 0)) for value in beyond):
                    return side
    return 0


def as_limit(term: Term) -> Term:
    """An integral with one improper end, or a series, as the limit that may be infinite."""
    if term.op not in (Op.INTEGRAL, Op.SUM):
        return term
    fn, *ends = term.args
    improper = [
        i
        for i, end in enumerate(ends)
        if infinite_sign(end) or (term.op is Op.INTEGRAL and _has_no_value(fn(end)))
    ]
    if len(improper) != 1 or (term.op is Op.SUM and ends[1] != INFINITY):
        return term
    taken = {fn.hint, *(x.label for x in term.names)}
    label = next(c for c in (*"tsub", f"{fn.hint}_end") if c not in taken)
    t, (place,) = name(label, fn.value), improper
    point, side = ends[place], 0
    if not infinite_sign(point):
        is_forwards = infinite_sign(ends[1]) > 0 or _is_certain(lt(*ends))
        if not is_forwards:
            return term
        side = 1 if place == 0 else -1
    ends[place] = t
    return Term(Op.LIMIT, (function(t, Term(term.op, (fn, *ends))), point), side)


def _has_no_value(term: Term) -> bool:
    return _is_certain(Term(Op.NOT, (has_value(unfold(term)),)))


def may_have_a_value_by_custom(formula: Term) -> bool:
    """Whether a usual convention, such as 0 log 0 = 0, gives a value where the kernel sees none."""
    return any(map(_is_customary, subterms(unfold(formula), inside_functions=True)))


def _is_customary(term: Term) -> bool:
    op, args = term.op, term.args
    if op in RELATIONS:
        return any(map(infinite_sign, args)) and not any(map(_is_one_sided, args))
    if op is Op.BINOMIAL:
        return not is_natural_literal(args[1])
    if op is Op.FACTORIAL:
        return args[0].sort is not Sort.INTEGER and not args[0].names
    if op is Op.POW:  # an odd root of a negative number, or x^x at 0
        is_odd = any(is_natural_literal(n) and n.value.p % 2 for n in args[1].args[1:])
        return (args[1].op is Op.DIV and is_odd) or args[0] == args[1]
    if op is Op.MUL:
        factors = (arg.args[0] if arg.op is Op.DIV else arg for arg in args)  # for another base
        logarithms = (factor.args[0] for factor in factors if factor.op is Op.LOG)
        inside = [part for t in logarithms for part in ((t, *t.args) if t.op is Op.DIV else (t,))]
        return any(arg in inside and arg.op is not Op.NUMBER for arg in args) or (
            number(0) in args and number(0) in inside
        )
    if op is Op.LIMIT and not term.value and not infinite_sign(args[1]) and not term.loose:
        x, body = open_function(args[0])
        return any(t.op in _PARTIAL and x in t.args[0].names for t in subterms(body))
    return False


def _is_one_sided(term: Term) -> bool:
    return term.op is Op.LIMIT and bool(term.value or infinite_sign(term.args[1]))
