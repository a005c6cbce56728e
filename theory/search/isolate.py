"""Solving `left == right` for a name, by undoing one operation at a time. Answers are guesses."""

from collections.abc import Iterable
from functools import lru_cache

from numerics.terms.tree import (
    ONE,
    POWERS,
    RELATIONS,
    ZERO,
    Op,
    Term,
    call,
    infinite_sign,
    is_natural_literal,
    product,
    substitute,
    subterms,
    total,
)


@lru_cache(maxsize=4096)
def isolate(left: Term, right: Term, x: Term) -> tuple[Term, ...]:
    if infinite_sign(left) or infinite_sign(right):
        return ()
    if x in right.names:
        left, right = (left - right, ZERO) if x in left.names else (right, left)
    return tuple(_undo(left, right, x)) if x in left.names else ()


def boundaries(formulas: Iterable[Term], x: Term) -> tuple[Term, ...]:
    """Values of x at which one of the formulas' relations may turn."""
    return _boundaries(x, *formulas)


@lru_cache(maxsize=1024)
def _boundaries(x: Term, *formulas: Term) -> tuple[Term, ...]:
    relations = (term for term in subterms(*formulas) if term.op in RELATIONS)
    return tuple(dict.fromkeys(end for r in relations for end in isolate(*r.args, x)))


def _undo(term: Term, goal: Term, x: Term) -> list[Term]:
    if term == x:
        return [goal]
    holders = [i for i, arg in enumerate(term.args) if x in arg.names]
    if len(holders) == 1:
        i = holders[0]
        return [x0 for inner in _inverse(term, i, goal) for x0 in _undo(term.args[i], inner, x)]
    if _is_linear(term, x):
        at_zero = substitute(term, {x: ZERO})
        return [(goal - at_zero) / (substitute(term, {x: ONE}) - at_zero)]
    if term.op is Op.MUL and goal == ZERO:
        return [x0 for i in holders for x0 in _undo(term.args[i], ZERO, x)]
    return []


def _inverse(term: Term, i: int, goal: Term) -> list[Term]:
    """What argument i must be for the term to equal the goal."""
    others = term.args[:i] + term.args[i + 1 :]
    if term.op in POWERS:
        if i == 1:
            return [call(Op.LOG, goal) / call(Op.LOG, others[0])]
        root = ZERO if goal == ZERO else goal ** (1 / others[0])
        if not is_natural_literal(others[0]) or goal == ZERO:
            return [root]
        return [root, -((-goal) ** (1 / others[0])) if others[0].value.p % 2 else -root]
    match term.op:
        case Op.ADD:
            return [total([goal, *(o.args[0] if o.op is Op.NEG else -o for o in others)])]
        case Op.NEG:
            return [ZERO if goal == ZERO else goal.args[0] if goal.op is Op.NEG else -goal]
        case Op.MUL:
            return [ZERO if goal == ZERO else goal / product(others)]
        case Op.DIV:
            return [others[0] / goal if i else ZERO if goal == ZERO else goal * others[0]]
        case Op.EXP:
            return [call(Op.LOG, goal)]
        case Op.LOG:
            return [ONE if goal == ZERO else call(Op.EXP, goal)]
        case Op.SQRT:
            return [goal**2]
        case Op.ABS:
            return [goal, -goal]
        case Op.ATAN:
            return [call(Op.TAN, goal)]
        case Op.TAN:
            return [call(Op.ATAN, goal)]
        case Op.MAX | Op.MIN | Op.FLOOR | Op.CEIL:
            return [goal]
    return []


def _is_linear(term: Term, x: Term) -> bool:
    holders = [arg for arg in term.args if x in arg.names]
    if term.op in (Op.ADD, Op.NEG) or (term.op is Op.MUL and len(holders) == 1):
        return all(_is_linear(arg, x) for arg in holders)
    if term.op is Op.DIV and x not in term.args[1].names:
        return _is_linear(term.args[0], x)
    return term == x or x not in term.names
