"""A term in the plain syntax, with the brackets that it needs to be read back as it is."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import pairwise

from numerics.terms.abbreviations import ABBREVIATIONS, Parameter, body_at, is_standard
from numerics.terms.operators import OPERATORS
from numerics.terms.outcomes import members, without_outcome, written
from numerics.terms.sorts import Array, Dimension, Fn, Type
from numerics.terms.tree import (
    FALSE,
    POWERS,
    RELATIONS,
    TRUE,
    Op,
    Term,
    bound_name,
    dimension_names,
    is_symbol,
)

# Any other name is printed in backticks. Raised digits and fractions would pass for numbers.
BARE_NAME = r"(?!\d)[^\W²³¹¼-¾⁰-⁹⅐-⅟](?:[^\W²³¹¼-¾⁰-⁹⅐-⅟]|')*|[$#]\d+"
_RESERVED = ("pi", "π", "oo", "and", "or", "not")
QUOTED_NAME = "`(?:[^`]|``)++`"

_UNSPELT = {
    *(Op.PI, Op.INFINITY, Op.ADD, Op.NEG, Op.MUL, Op.DIV, *POWERS, *RELATIONS),
    *(Op.APPLY, Op.TUPLE, Op.ARRAY, Op.ENTRY, Op.MATMUL, Op.EQUAL),
    *(Op.AND, Op.OR, Op.NOT, Op.SOME, Op.DIVERGES),
}
OPERATOR_WORDS = {op.value: op for op in OPERATORS if op not in _UNSPELT}
WORDS = frozenset({*OPERATOR_WORDS, *ABBREVIATIONS, "row", "surely"})
# These fix the type of their variable. Any other takes it from the variable's declaration.
FIXING = frozenset({Op.SUM, Op.PRODUCT, Op.MAXIMUM, Op.MEAN, Op.SYMBOL})

RELATION_SIGNS = {Op.LT: "<", Op.LE: "<=", Op.GT: ">", Op.GE: ">=", Op.EQ: "==", Op.NE: "!="}
OR, AND, NOT, RELATION, SUM, PRODUCT, SIGN, POWER, ATOM = range(9)
_PRECEDENCE = {
    Op.OR: OR,
    Op.AND: AND,
    Op.NOT: NOT,
    Op.ADD: SUM,
    Op.MUL: PRODUCT,
    Op.DIV: PRODUCT,
    Op.MATMUL: PRODUCT,
    Op.NEG: SIGN,
    Op.EQUAL: RELATION,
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


def plain_text(term: Term) -> str:
    return Printer().text(term, OR)


def spelt_name(label: str) -> str:
    """A SymPy symbol may have any name, and must not pass for a formula."""
    return label if re.fullmatch(BARE_NAME, label) and label not in _RESERVED else _quoted(label)


def _quoted(label: str) -> str:
    return f"`{label.replace('`', '``')}`"


def unquoted(spelling: str) -> str:
    return spelling[1:-1].replace("``", "`") if spelling.startswith("`") else spelling


def type_text(sort: Type) -> str:
    if isinstance(sort, Fn):
        return f"{' * '.join(map(type_text, sort.takes))} -> {type_text(sort.gives)}"
    if isinstance(sort, Array):
        return f"{sort.kind}({_sizes(sort.dimensions)})"
    return str(sort)


def _sizes(sizes: Iterable[Dimension]) -> str:
    return ", ".join(spelt_name(size) if isinstance(size, str) else str(size) for size in sizes)


def _is_derivative_in_a_name(term: Term) -> bool:
    """Whether `diff(f, x)` says it all, with no point apart from the variable."""
    fn, point = term.args[0], term.args[-1]
    at_a_name = point.op is Op.NAME and point.sort is fn.value
    return term.op in (Op.DIFF, Op.GRADIENT) and at_a_name and point not in fn.names


def applied_name(fn: Term) -> Term | None:
    """The f of `x -> f(x)`."""
    if fn.op is not Op.FUNCTION or (body := fn.args[0]).op is not Op.APPLY:
        return None
    if body.args[1:] != (Term(Op.BOUND, (), (0, fn.value)),):
        return None
    sort = body.args[0].sort
    return body.args[0] if isinstance(sort, Fn) and sort.takes == (fn.value,) else None


@dataclass(frozen=True)
class Printer:
    """With `declared`, each bound variable is spelt so that it is read at its own type.

    That has the free names, and gains the other spellings.
    """

    declared: dict[str, Type] | None = None
    fixed: Mapping[str, Type] = field(default_factory=dict)  # by the enclosing binders

    def text(self, term: Term, at_least: int = OR) -> str:
        text = self._unbracketed(term)
        return f"({text})" if precedence(term) < at_least else text

    def _listed(self, terms: Iterable[Term]) -> str:
        return ", ".join(map(self.text, terms))

    def _unbracketed(self, term: Term) -> str:
        op, args, text = term.op, term.args, self.text
        if term in (TRUE, FALSE):
            return "0 == 0" if term == TRUE else "0 != 0"
        if op in RELATIONS or is_chain(term):
            links = args if op is Op.AND else (term,)
            rest = (f" {RELATION_SIGNS[link.op]} {text(link.args[1], SUM)}" for link in links)
            return text(links[0].args[0], SUM) + "".join(rest)
        if args and args[0].op is Op.FUNCTION and op is not Op.FUNCTION:
            return self._binder(term)
        if is_symbol(term, "same") or op is Op.EQUAL:
            return " == ".join(text(side, SUM) for side in args)
        if is_symbol(term, "call", "at") and args[0].op is Op.NAME:
            return f"{spelt_name(args[0].label)}({text(args[1])})"
        if isinstance(term.value, Array) and op is not Op.FUNCTION:
            return self._array(term, term.value)
        match op:
            case Op.NUMBER:
                return term.hint or str(term.value)
            case Op.NAME if isinstance(term.sort, Fn) and term.label in WORDS:
                return _quoted(term.label)
            case Op.NAME:
                return spelt_name(term.label)
            case Op.BOUND:
                return f"#{term.value[0]}"
            case Op.PI:
                return "pi"
            case Op.INFINITY:
                return "oo"
            case Op.NAMED if is_standard(term):
                return f"{term.value}({self._abbreviated(term)})"
            case Op.NAMED:
                return f"{term.value}({self._listed(args[1:])})" if args[1:] else str(term.value)
            case Op.FUNCTION:
                return self._arrow(term, is_fixed=False)
            case Op.APPLY:
                head, *points = written(term)
                return f"{text(head)}({self._listed(points)})" if points else text(head)
            case Op.ENTRY:
                return f"{text(args[0], ATOM)}[{self._listed(args[1:])}]"
            case Op.AND | Op.OR:
                return f" {op} ".join(text(arg, _PRECEDENCE[op] + 1) for arg in args)
            case Op.NOT:
                return f"not {text(args[0], NOT)}"
            case Op.ADD:
                return text(args[0], SUM) + "".join(map(self._summand, args[1:]))
            case Op.NEG:
                return f"-{text(args[0], POWER)}"
            case Op.MUL | Op.MATMUL:
                # A leading quotient is bracketed for the eye: (a/b)*c, never a/b*c.
                first = text(args[0], PRODUCT if args[0].op is op else SIGN)
                sign = "*" if op is Op.MUL else " @ "
                return sign.join([first, *(text(arg, POWER) for arg in args[1:])])
            case Op.DIV:
                return f"{text(args[0], PRODUCT)}/{text(args[1], POWER)}"
            case Op.POW | Op.INTEGER_POW:
                return f"{text(args[0], ATOM)}**{text(args[1], ATOM)}"
        return f"{_head(term)}({self._listed(args)})"

    def _summand(self, term: Term) -> str:
        if term.op is Op.NEG:
            return f" - {self.text(term.args[0], PRODUCT)}"
        return f" + {self.text(term, PRODUCT)}"

    def _array(self, term: Term, array: Array) -> str:
        if term.op is Op.FIT:
            return f"fit({self.text(term.args[0])}, {_sizes(array.dimensions)})"
        if term.op is Op.IDENTITY:
            return f"eye({_sizes(array.dimensions[:1])})"
        if term.op is Op.ZEROS:
            text = f"zeros({_sizes(array.dimensions)})"
        elif array.dimensions[1:]:
            width = int(array.dimensions[1])
            rows = (term.args[i : i + width] for i in range(0, len(term.args), width))
            text = f"[{', '.join(f'[{self._listed(row)}]' for row in rows)}]"
        else:
            text = f"[{self._listed(term.args)}]"
        return f"row({text})" if array.rows is None else text

    def _opened(self, fn: Term, *, is_fixed: bool) -> tuple["Printer", Term]:
        """A name for the variable, and the printer of the body."""
        sizes = [size.label for size in dimension_names(fn)]
        if is_fixed or self.declared is None:
            variable = bound_name(fn, sizes)
            return Printer(self.declared, {**self.fixed, variable.label: fn.value}), variable
        sorts = {**self.declared, **self.fixed}
        variable = bound_name(fn, [*sizes, *(x for x in sorts if sorts[x] is not fn.value)])
        if variable.label not in self.fixed:
            self.declared[variable.label] = variable.sort
        return self, variable

    def _arrow(self, fn: Term, *, is_fixed: bool) -> str:
        inside, variable = self._opened(fn, is_fixed=is_fixed)
        return f"{self.text(variable)} -> {inside.text(body_at(fn, variable))}"

    def _random(self, quantity: Term) -> str:
        body = without_outcome(quantity)
        return self._arrow(quantity, is_fixed=True) if body is None else self.text(body)

    def _abbreviated(self, term: Term) -> str:
        notion, shown = ABBREVIATIONS[term.value], term.args[1:]
        if notion.like is not None:
            return self._bound(Term(notion.like, shown))
        return ", ".join(map(self._argument, notion.parameters, shown))

    def _argument(self, kind: Parameter, arg: Term) -> str:
        if kind is Parameter.RANDOM:
            return self._random(arg)
        f = applied_name(arg)
        return self.text(arg if f is None else f)

    def _binder(self, term: Term) -> str:
        op, (fn, *rest) = term.op, term.args
        if op in (Op.CONDITIONAL, Op.INDEPENDENT):
            at = "".join(f"({self.text(outcome)})" for outcome in written(term)[1:])
            return f"{op}({', '.join(map(self._random, members(fn)))}){at}"
        if op in (Op.MEAN, Op.FORALL) and (body := without_outcome(fn)) is not None:
            return f"{'surely' if op is Op.FORALL else op}({self.text(body)})"
        if op in (Op.GRADIENT, Op.DIFF) and (f := applied_name(fn)) is not None:
            return f"{op}({self._listed([f, *rest])})"
        return f"{_head(term)}({self._bound(term)})"

    def _bound(self, term: Term) -> str:
        """A binder's body, its variable and the rest."""
        fn, *rest = term.args
        if _is_derivative_in_a_name(term):
            inside, variable = self, rest.pop()
        else:
            inside, variable = self._opened(fn, is_fixed=term.op in FIXING)
        body = body_at(fn, variable)
        bodies = [part for part in body.args if part != TRUE] if body.op is Op.TUPLE else [body]
        parts = [inside._listed(bodies), *map(self.text, (variable, *rest))]
        if term.op in (Op.EXISTS, Op.FORALL, Op.SOME):
            parts.reverse()
        if term.op is Op.LIMIT and term.value:
            parts.append("'+'" if term.value > 0 else "'-'")
        return ", ".join(parts)


def _head(term: Term) -> str:
    return str(term.value if term.op is Op.SYMBOL else term.op)
