"""A term that a machine built, as a reader would write it."""

from contextlib import suppress
from math import prod

from flint import fmpq

from numerics.exact.balls import Point
from numerics.exact.reals import NoValue, Unknown
from numerics.terms.sorts import NUMBERS
from numerics.terms.tree import (
    HOLDS_AT,
    ONE,
    POWERS,
    ZERO,
    Op,
    Sort,
    Term,
    all_of,
    call,
    eq,
    flatten,
    fresh_name,
    function,
    ge,
    le,
    number,
    product,
    total,
)

_RELATION_AT = {signs: op for op, signs in HOLDS_AT.items()}


def tidied(term: Term) -> Term:
    """The same term for a reader: with no zero summand, unit factor or doubled sign."""
    if term.op is Op.FUNCTION:
        usual = "k" if term.value is Sort.INTEGER else "x"
        x = fresh_name(term.value, term.hint if term.hint.isidentifier() else usual)
        return function(x, tidied(term(x)))
    if term.op is Op.MUL:
        term = Term(Op.MUL, tuple(flatten(Op.MUL, term)))
    args = [tidied(arg) for arg in term.args]
    if term.op is Op.NUMBER and term.value < 0:
        return -number(-term.value)
    if term.op in (Op.ADD, Op.NEG, Op.MUL, Op.DIV, Op.INTEGER_POW, Op.EXP, Op.LOG) and args:
        if all((arg.args[0] if arg.op is Op.NEG else arg).op is Op.NUMBER for arg in args):
            with suppress(NoValue, Unknown):
                value = Point().value(term.with_args(args))
                if isinstance(value, fmpq) and value.height_bits() < 30:
                    return tidied(number(value))
    if term.op is Op.AND:
        return all_of(*args)  # which drops what is plainly true
    plain = _tidied_arithmetic(whole := term.with_args(args))
    return whole if plain.sort in NUMBERS and whole.sort not in NUMBERS else plain  # as for 0*f


def tidied_formula(term: Term) -> Term:
    """Also with each relation as one would state it: not denied, and no side negated."""
    return _restated(_as_written(tidied(term)))


def _as_written(term: Term) -> Term:
    """A sum opens with no minus, a fraction has no factor twice, and a sum of zeros is 0."""
    if term.op is Op.FUNCTION:
        x = fresh_name(term.value, term.hint)
        return function(x, _as_written(term(x)))
    if term.op is Op.NAMED or not term.args:
        return term
    term = term.with_args(map(_as_written, term.args))
    op, args = term.op, term.args
    if op in (Op.SUM, Op.MEAN) and args[0].args[0] == ZERO:
        return ZERO
    if op is Op.ADD and (first := next((t for t in args if t.op is not Op.NEG), None)) is not None:
        place = args.index(first)
        return term.with_args([first, *args[:place], *args[place + 1 :]])
    if op is Op.DIV and args[0].op is Op.DIV and term.sort in NUMBERS:
        return _as_written(args[0].args[0] / product([args[0].args[1], args[1]]))
    if op is Op.DIV and term.sort in NUMBERS:
        above, below = (list(flatten(Op.MUL, arg)) for arg in args)
        for factor in [factor for factor in below if factor in above and factor.op is Op.NAME]:
            if factor in above:
                above.remove(factor)
                below.remove(factor)
        return product(above) / product(below) if below else product(above)
    return term


def _restated(term: Term) -> Term:
    op, args = term.op, term.args
    if op is Op.DIVERGES:
        return eq(*args)
    if op is Op.NOT and args[0].op in HOLDS_AT:
        signs = tuple(way for way in (-1, 0, 1) if way not in HOLDS_AT[args[0].op])
        return _restated(Term(_RELATION_AT[signs], args[0].args))
    if op is Op.AND and len(args) == 2 and args[0].op is Op.LE:
        inside, bound = args[0].args
        if args[1] in (le(-bound, inside), ge(inside, -bound)):
            return le(call(Op.ABS, inside), bound)
    if op in (Op.AND, Op.OR):
        return term.with_args(map(_restated, args))
    if op in HOLDS_AT and args[0].op is args[1].op is Op.NEG:
        return _restated(Term(op, (args[1].args[0], args[0].args[0])))
    if op in HOLDS_AT and args[0].op is args[1].op is Op.ADD:
        (*left, last), (*right, other) = (side.args for side in args)
        if last == other:
            return Term(op, (total(left), total(right)))
    if op in HOLDS_AT and args[0] == ZERO and args[1].op is Op.ADD:
        taken = [t.args[0] for t in args[1].args if t.op is Op.NEG]
        if taken and (kept := [t for t in args[1].args if t.op is not Op.NEG]):
            return Term(op, (total(taken), total(kept)))
    if op in HOLDS_AT and ZERO in args and (side := args[1 if args[0] == ZERO else 0]).op is Op.NEG:
        way = -1 if args[0] == side else 1
        signs = tuple(sorted(way * sign for sign in HOLDS_AT[op]))
        return Term(_RELATION_AT[signs], (side.args[0], ZERO))
    return term


def _tidied_arithmetic(term: Term) -> Term:
    op, args = term.op, term.args
    if op is Op.NEG and (args[0] == ZERO or args[0].op is Op.NEG):
        return ZERO if args[0] == ZERO else args[0].args[0]
    if op is Op.ADD:
        return _with_one_constant(list(flatten(Op.ADD, term)))
    if op in (Op.MUL, Op.DIV) and any(arg.op is Op.NEG for arg in args):
        bare = _tidied_arithmetic(term.with_args(a.args[0] if a.op is Op.NEG else a for a in args))
        return _tidied_arithmetic(-bare) if sum(a.op is Op.NEG for a in args) % 2 else bare
    if op is Op.MUL:
        factors = list(flatten(Op.MUL, term))
        if below := [t.args[1] for t in factors if _is_reciprocal(t)]:
            above = product(t for t in factors if not _is_reciprocal(t))
            return _with_one_coefficient(above, fmpq(1)) / product(below)
        return _with_one_coefficient(term, fmpq(1))
    if _is_reciprocal(term) and _is_reciprocal(args[1]):
        return args[1].args[1]
    if op is Op.DIV and args[1].op is Op.NUMBER and args[1] != ZERO:
        return _with_one_coefficient(args[0], 1 / args[1].value)
    return args[0] if op in POWERS and ONE in args else term


def _is_reciprocal(term: Term) -> bool:
    return term.op is Op.DIV and term.args[0] == ONE


def _with_one_constant(summands: list[Term]) -> Term:
    constants = [t for t in summands if (t.args[0] if t.op is Op.NEG else t).op is Op.NUMBER]
    if len(constants) < 2:
        return total(summands)
    whole = sum((-t.args[0].value if t.op is Op.NEG else t.value for t in constants), fmpq(0))
    return total([*(t for t in summands if t not in constants), tidied(number(whole))])


def _with_one_coefficient(term: Term, scale: fmpq) -> Term:
    factors = list(flatten(Op.MUL, term))
    scale = prod((factor.value for factor in factors if factor.op is Op.NUMBER), start=scale)
    top = product([number(scale.p), *(factor for factor in factors if factor.op is not Op.NUMBER)])
    return ZERO if scale == 0 else top if scale.q == 1 else top / scale.q
