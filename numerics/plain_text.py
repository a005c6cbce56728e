"""A term in the plain syntax, with the brackets that it needs to be read back as it is."""

import re
from collections.abc import Mapping
from itertools import pairwise

from numerics.sorts import Type
from numerics.terms import (
    FALSE,
    POWERS,
    RELATIONS,
    TRUE,
    Op,
    Term,
    bound_name,
    function,
    is_symbol,
)

# Any other name is printed in backticks. Raised digits and fractions would pass for numbers.
BARE_NAME = r"(?!\d)[^\W²³¹¼-¾⁰-⁹⅐-⅟](?:[^\W²³¹¼-¾⁰-⁹⅐-⅟]|')*|[$#]\d+"
_RESERVED = ("pi", "π", "oo", "and", "or", "not")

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
        return f"{spelt_name(args[0].label)}({plain_text(args[1])})"
    match op:
        case Op.NUMBER:
            return term.hint or str(term.value)
        case Op.NAME:
            return spelt_name(term.label)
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
            variable = bound_name(term)
            return f"{plain_text(variable)} -> {plain_text(_body(term, variable))}"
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


def spelt_name(label: str) -> str:
    """A SymPy symbol may have any name, and must not pass for a formula."""
    plain = re.fullmatch(BARE_NAME, label) and label not in _RESERVED
    return label if plain else f"`{label.replace('`', '``')}`"


def _head(term: Term) -> str:
    return str(term.value if term.op is Op.SYMBOL else term.op)


def _summand(term: Term) -> str:
    if term.op is Op.NEG:
        return f" - {plain_text(term.args[0], PRODUCT)}"
    return f" + {plain_text(term, PRODUCT)}"


def _body(fn: Term, variable: Term) -> Term:
    """As `fn(variable)`, whose cache may answer with an equal term that is spelt otherwise."""

    def put(term: Term, depth: int) -> Term:
        if term.loose <= depth:
            return term
        if term.op is Op.BOUND:
            return variable
        return term.with_args(put(arg, depth + (term.op is Op.FUNCTION)) for arg in term.args)

    return fn.args[0] if fn.loose else put(fn.args[0], 0)


def _is_derivative_in_a_name(term: Term) -> bool:
    """Whether `diff(f, x)` says it all, with no point apart from the variable."""
    fn, point = term.args[0], term.args[-1]
    at_a_name = point.op is Op.NAME and point.sort is fn.value
    return term.op is Op.DIFF and at_a_name and point not in fn.names


def _binder(term: Term) -> str:
    fn, *rest = term.args
    variable = rest.pop() if _is_derivative_in_a_name(term) else bound_name(fn)
    parts = [plain_text(part) for part in (_body(fn, variable), variable, *rest)]
    if term.op in (Op.EXISTS, Op.FORALL, Op.SOME):
        parts.reverse()
    if term.op is Op.LIMIT and term.value:
        parts.append("'+'" if term.value > 0 else "'-'")
    return f"{_head(term)}({', '.join(parts)})"


def with_declared_variables(term: Term, declared: dict[str, Type]) -> Term:
    """The same term, with each bound variable spelt so that it is read at its own sort.

    A reader takes that sort from the spelling's declaration, unless a sum or a symbol such as
    `mean` fixes it. `declared` has the free names, and gains the other spellings.
    """

    def visit(node: Term, fixed: Mapping[str, Type]) -> Term:
        if not node.args or node.args[0].op is not Op.FUNCTION:
            return node.with_args(visit(arg, fixed) for arg in node.args)
        fn, *rest = node.args
        inside = fixed
        if _is_derivative_in_a_name(node):
            variable = rest[0]
        elif node.op in (Op.SUM, Op.SYMBOL):
            variable = bound_name(fn)
            inside = {**fixed, variable.label: variable.sort}
        else:
            sorts = {**declared, **fixed}
            variable = bound_name(fn, (x for x, sort in sorts.items() if sort is not fn.value))
            if variable.label not in fixed:
                declared[variable.label] = variable.sort
        respelt = function(variable, visit(_body(fn, variable), inside))
        return node.with_args([respelt, *(visit(arg, fixed) for arg in rest)])

    return visit(term, {})
