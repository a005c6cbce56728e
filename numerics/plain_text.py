"""A term in the plain syntax, with the brackets that it needs to be read back as it is."""

import re
from itertools import pairwise

from numerics.terms import (
    FALSE,
    POWERS,
    RELATIONS,
    TRUE,
    Op,
    Term,
    bound_name,
    is_symbol,
)

RELATION_SIGNS = {Op.LT: "<", Op.LE: "<=", Op.GT: ">", Op.GE: ">=", Op.EQ: "==", Op.NE: "!="}
OR, AND, NOT, RELATION, SUM, PRODUCT, SIGN, POWER, ATOM = range(9)
_PRECEDENCE = {
    Op.OR: OR,
    Op.AND: AND,
    Op.NOT: NOT,
    Op.ADD: SUM,
    Op.MUL: PRODUCT,
    Op.DIV: PRODUCT,
    Op.NEG: SIGN,
    **dict.fromkeys(RELATIONS, RELATION),
    **dict.fromkeys(POWERS, POWER),
}


def precedence(term: Term) -> int:
    if term.op is Op.NUMBER and not term.hint:
        return PRODUCT if term.value.q != 1 else SIGN if term.value < 0 else ATOM
    relates = is_chain(term) or is_symbol(term, "same")
    return RELATION if relates else _PRECEDENCE.get(term.op, ATOM)


def is_chain(term: Term) -> bool:
    """Whether a conjunction can be written as `a < b <= c`."""
    return (
        term.op is Op.AND
        and len(term.args) > 1
        and all(link.op in RELATIONS for link in term.args)
        and all(a.args[1] == b.args[0] for a, b in pairwise(term.args))
    )


def plain_text(term: Term, at_least: int = OR) -> str:
    text = _unbracketed(term)
    return f"({text})" if precedence(term) < at_least else text


def _unbracketed(term: Term) -> str:
    op, args = term.op, term.args
    if term in (TRUE, FALSE):
        return "0 == 0" if term == TRUE else "0 != 0"
    if op in RELATIONS or is_chain(term):
        links = args if op is Op.AND else (term,)
        rest = (f" {RELATION_SIGNS[link.op]} {plain_text(link.args[1], SUM)}" for link in links)
        return plain_text(links[0].args[0], SUM) + "".join(rest)
    if args and args[0].op is Op.FUNCTION:
        return _binder(term)
    if is_symbol(term, "same"):
        return " == ".join(plain_text(side, SUM) for side in args)
    if is_symbol(term, "call", "at") and args[0].op is Op.NAME:
        return f"{_spelt(args[0].label)}({plain_text(args[1])})"
    match op:
        case Op.NUMBER:
            return term.hint or str(term.value)
        case Op.NAME:
            return _spelt(term.label)
        case Op.BOUND:
            return f"#{term.value[0]}"
        case Op.PI:
            return "pi"
        case Op.INFINITY:
            return "oo"
        case Op.NAMED:
            shown = ", ".join(map(plain_text, args[1:]))
            return f"{term.value}({shown})" if shown else str(term.value)
        case Op.FUNCTION:
            return f"{term.hint} -> {plain_text(_opened(term)[1])}"
        case Op.AND | Op.OR:
            return f" {op} ".join(plain_text(arg, _PRECEDENCE[op] + 1) for arg in args)
        case Op.NOT:
            return f"not {plain_text(args[0], NOT)}"
        case Op.ADD:
            return plain_text(args[0], SUM) + "".join(map(_summand, args[1:]))
        case Op.NEG:
            return f"-{plain_text(args[0], POWER)}"
        case Op.MUL:
            # A leading quotient is bracketed for the eye: (a/b)*c, never a/b*c.
            first = plain_text(args[0], PRODUCT if args[0].op is Op.MUL else SIGN)
            return "*".join([first, *(plain_text(arg, POWER) for arg in args[1:])])
        case Op.DIV:
            return f"{plain_text(args[0], PRODUCT)}/{plain_text(args[1], POWER)}"
        case Op.POW | Op.INTEGER_POW:
            return f"{plain_text(args[0], ATOM)}**{plain_text(args[1], ATOM)}"
    return f"{_head(term)}({', '.join(map(plain_text, args))})"


def _spelt(label: str) -> str:
    """A SymPy symbol may have any name, and must not pass for a formula."""
    plain = re.fullmatch(r"[^\W\d][\w']*|[$#]\d+", label) and label not in ("pi", "π", "oo")
    return label if plain else f"`{label.replace('`', '``')}`"


def _head(term: Term) -> str:
    return str(term.value if term.op is Op.SYMBOL else term.op)


def _summand(term: Term) -> str:
    if term.op is Op.NEG:
        return f" - {plain_text(term.args[0], PRODUCT)}"
    return f" + {plain_text(term, PRODUCT)}"


def _opened(fn: Term) -> tuple[Term, Term]:
    variable = bound_name(fn)
    return variable, fn.args[0] if fn.loose else fn(variable)


def _binder(term: Term) -> str:
    fn, *rest = term.args
    if term.op is Op.DIFF and rest[0].op is Op.NAME and rest[0] not in fn.names:
        return f"diff({plain_text(fn(rest[0]))}, {_spelt(rest[0].label)})"
    variable, body = _opened(fn)
    parts = [plain_text(part) for part in (body, variable, *rest)]
    if term.op in (Op.EXISTS, Op.FORALL, Op.SOME):
        parts.reverse()
    if term.op is Op.LIMIT and term.value:
        parts.append("'+'" if term.value > 0 else "'-'")
    return f"{_head(term)}({', '.join(parts)})"
