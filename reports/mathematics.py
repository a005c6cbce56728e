"""Terms as LaTeX, in a paper's notation. The same text is what the HTML turns into MathML."""

import re
from collections.abc import Mapping

from numerics.terms.plain_text import (
    AND,
    ATOM,
    NOT,
    OR,
    POWER,
    PRODUCT,
    RELATION,
    SUM,
    applied_name,
    is_chain,
    precedence,
)
from numerics.terms.tree import (
    FALSE,
    POWERS,
    RELATIONS,
    TRUE,
    Op,
    Term,
    flatten,
    is_symbol,
)
from reports.typesetting import typed
from reports.typesetting.labels import label_latex
from reports.typesetting.learning import learning_symbol
from reports.typesetting.pieces import LOG, POWER_OF_E, fenced, filled, is_tall, number_latex

_RELATIONS = {Op.LT: "<", Op.LE: r"\le", Op.GT: ">", Op.GE: r"\ge", Op.EQ: "=", Op.NE: r"\ne"}
_FENCES = {
    Op.ABS: ("|", "|"),
    Op.FLOOR: (r"\lfloor", r"\rfloor"),
    Op.CEIL: (r"\lceil", r"\rceil"),
}
_FUNCTIONS = {Op.LOG: r"\ln", Op.ATAN: r"\arctan", Op.ASIN: r"\arcsin", Op.ACOS: r"\arccos"}
_FUNCTIONS |= {Op.ERF: r"\operatorname{erf}", Op.BETA: r"\mathrm{B}"}
_OPERATORS = (Op.LIMIT, Op.SUM, Op.INTEGRAL, Op.DIFF)
_QUANTIFIERS = {Op.EXISTS: r"\exists", Op.SOME: r"\exists", Op.FORALL: r"\forall"}
_LONGEST_UNBROKEN_PRODUCT = 6


class Typesetter:
    def __init__(self, notation: Mapping[str, str], *, compact: bool = False) -> None:
        self.notation = notation
        self.compact = compact  # in an exponent, where fractions are written with a slash

    def pieces(self, term: Term) -> list[str]:
        """The formula in parts, between which a line may break."""
        op, args = term.op, term.args
        if op in RELATIONS or is_chain(term):
            links = args if op is Op.AND else (term,)
            parts = self._pieces_at(links[0].args[0], SUM)
            for link in links:
                parts += self._continuation(link)
            return parts
        if op is Op.NOT and args[0].op is Op.EQUAL:
            left, right = (self.latex(side, SUM) for side in args[0].args)
            return [left, rf"{{}} \ne {right}"]
        if is_symbol(term, "same") or op in (Op.DIVERGES, Op.EQUAL):
            first, *rest = self._pieces_at(args[1], SUM)
            return [*self._pieces_at(args[0], SUM), f"{{}} = {first}", *rest]
        if op is Op.OR and len(args) == 2 and args[0].op is Op.NOT:
            first, *rest = self._pieces_at(args[1], AND)
            return [*self._pieces_at(args[0].args[0], AND), rf"{{}} \Rightarrow {first}", *rest]
        if term in (TRUE, FALSE):
            return [r"\text{true}" if term == TRUE else r"\text{false}"]
        if op in (Op.AND, Op.OR):
            parts, gap = self._pieces_at(args[0], NOT), r"\;" if self.compact else r"\quad"
            for arg in args[1:]:
                parts += [rf"{gap}\text{{{op}}}{gap}", *self._pieces_at(arg, NOT)]
            return parts
        if op is Op.ADD:
            leading, *others = flatten(Op.ADD, term)
            signed = (("-", t.args[0]) if t.op is Op.NEG else ("+", t) for t in others)
            return [self.latex(leading, SUM), *(f"{{}} {s} {self._operand(t)}" for s, t in signed)]
        if op is Op.MUL and len(args) > _LONGEST_UNBROKEN_PRODUCT:
            return self._factors(term)
        if (body := typed.surely(term)) is not None:
            return [*self._pieces_at(body, NOT), r"\ \text{on}\ \Omega"]
        return [self._single(term)]

    def _continuation(self, relation: Term) -> list[str]:
        """Its sign and its right side."""
        first, *rest = self._pieces_at(relation.args[1], SUM)
        return [f"{{}} {_RELATIONS[relation.op]} {first}", *rest]

    def _pieces_at(self, term: Term, at_least: int) -> list[str]:
        return (
            self.pieces(term)
            if self._precedence(term) >= at_least
            else [self.latex(term, at_least)]
        )

    def latex(self, term: Term, at_least: int = OR) -> str:
        text = " ".join(piece.removeprefix("{} ") for piece in self.pieces(term))
        return fenced(text) if self._precedence(term) < at_least else text

    def small(self, term: Term, at_least: int = OR) -> str:
        return Typesetter(self.notation, compact=True).latex(term, at_least)

    def _operand(self, term: Term) -> str:
        """After a sign or a factor, where another minus would be misread."""
        text = self.latex(term, PRODUCT)
        return fenced(text) if text.startswith("-") else text

    def _precedence(self, term: Term) -> int:
        if (if_typed := typed.precedence(self, term, self._precedence)) is not None:
            return if_typed
        if term.op in _OPERATORS and self._primed(term) is None:
            return SUM
        if term.op in _QUANTIFIERS:
            return AND if not self.compact else OR
        if is_symbol(term, "mean", "sup", "spectral_sum"):
            return SUM if term.value != "mean" else ATOM
        if is_symbol(term, "apply"):
            return PRODUCT
        if term.op is Op.NUMBER and "e" in term.hint.lower():
            return PRODUCT
        return POWER if term.op is Op.FACTORIAL else precedence(term)

    def name(self, label: str) -> str:
        return self.notation[label] if label in self.notation else label_latex(label)

    def prefers(self, habit: str) -> bool:
        return habit in self.notation and not (habit == POWER_OF_E and "e" in self.notation)

    def _single(self, term: Term) -> str:
        op, args = term.op, term.args
        if op is Op.SYMBOL:
            return learning_symbol(self, term)
        if (text := typed.latex(self, term)) is not None:
            return text
        if args and args[0].op is Op.FUNCTION and op is not Op.FUNCTION:
            return self._binder(term)
        if op in POWERS:
            return self._power(*args)
        if op in _FENCES:
            return fenced(self.latex(args[0]), *_FENCES[op])
        match op:
            case Op.NUMBER:
                if term.hint or term.value.q == 1:
                    return number_latex(term.hint or str(term.value))
                size = self._fraction(str(abs(term.value.p)), str(term.value.q))
                return f"-{size}" if term.value < 0 else size
            case Op.NAME:
                return self.name(term.label)
            case Op.PI | Op.INFINITY:
                return r"\pi" if op is Op.PI else r"\infty"
            case Op.NAMED:
                shown = ", ".join(map(self.latex, args[1:]))
                if re.search(r"(?<!\\)#", self.name(term.value)):
                    return filled(self.name(term.value), shown)
                return self.name(term.value) + (fenced(shown) if shown else "")
            case Op.DEFINED:
                return rf"{self.latex(args[0], PRODUCT)}\ \text{{exists}}"
            case Op.FUNCTION:
                x = typed.variable_of(term)
                return rf"{self.latex(x)} \mapsto {self.latex(term(x))}"
            case Op.NOT:
                return rf"\text{{not}}\;{self.latex(args[0], RELATION + 1)}"
            case Op.NEG:
                return f"-{self._operand(args[0])}"
            case Op.MUL:
                return "".join(self._factors(term))
            case Op.DIV if self.compact:
                return f"{self.latex(args[0], PRODUCT)}/{self.latex(args[1], POWER)}"
            case Op.DIV:
                return self._fraction(self.latex(args[0]), self.latex(args[1]))
            case Op.EXP if self.prefers(POWER_OF_E) and not is_tall(self.small(args[0])):
                return f"e^{{{self.small(args[0])}}}"
            case Op.LOG if self.prefers(LOG):
                return LOG + fenced(self.latex(args[0]))
            case Op.SQRT:
                return rf"\sqrt{{{self.latex(args[0])}}}"
            case Op.FACTORIAL:
                return f"{self.latex(args[0], ATOM)}!"
            case Op.BINOMIAL:
                return rf"\binom{{{self.latex(args[0])}}}{{{self.latex(args[1])}}}"
            case Op.MAX | Op.MIN:
                entries = r",\; ".join(map(self.latex, flatten(op, term)))
                return f"\\{op}" + fenced(entries, r"\{", r"\}")
        return _FUNCTIONS.get(op, f"\\{op}") + fenced(", ".join(map(self.latex, args)))

    def _fraction(self, top: str, bottom: str) -> str:
        return f"{top}/{bottom}" if self.compact else rf"\frac{{{top}}}{{{bottom}}}"

    def _factors(self, term: Term) -> list[str]:
        parts: list[str] = []
        for factor in flatten(Op.MUL, term):
            slashed = self.compact and self._precedence(factor) == PRODUCT
            is_apart = typed.needs_brackets(factor, term) if factor.op is Op.MATMUL else slashed
            part = self.latex(factor, POWER if is_apart else PRODUCT)
            if parts:
                part = fenced(part) if part.startswith("-") else part
                # 2 3 would read as 23, and 2 beside a fraction as a mixed number.
                numeric = part[0].isdigit() or (parts[-1][-1].isdigit() and part[:5] == r"\frac")
                part = (r" \cdot " if numeric else r"\, ") + part
            parts.append(part)
        return parts

    def _power(self, base: Term, exponent: Term) -> str:
        if typed.has_own_notation(base):
            return typed.raised(self, base, self.small(exponent))
        text = self.latex(base, ATOM)
        bare = base.op is Op.NAME or (base.op is Op.NAMED and len(base.args) == 1)
        function_value = (
            base.args
            and base.op not in (Op.NAMED, *_FENCES)
            and not is_symbol(base, "norm", "norm_K", "at")
        )
        if self._precedence(base) == ATOM and (
            function_value or (bare and "^" in text and not text.endswith(("|", "Vert", "vert")))
        ):
            text = fenced(text)
        return f"{text}^{{{self.small(exponent)}}}"

    def _primed(self, term: Term) -> str | None:
        """f'(x), for the derivative of a named function of x alone."""
        if term.op is not Op.DIFF:
            return None
        fn, point = term.args
        if (f := applied_name(fn)) is not None:
            return typed.raisable(self.latex(f)) + r"^{\prime}" + fenced(self.latex(point))
        inside = fn(point)
        if inside.op is Op.NAMED and inside.args[1:] == (point,):
            return f"{self.name(inside.value)}^{{\\prime}}({self.latex(point)})"
        return None

    def _binder(self, term: Term) -> str:
        fn, *rest = term.args
        at_a_name = term.op is Op.DIFF and rest[0].op is Op.NAME and rest[0] not in fn.names
        variable = rest[0] if at_a_name else typed.variable_of(fn)
        x, body = self.latex(variable), fn(variable)
        ends = [self.small(end) for end in rest]
        if term.op in _QUANTIFIERS:
            guards, body = typed.guarded(variable, body) if term.op is Op.FORALL else ([], body)
            where = r",\ ".join([typed.ranging(self, variable), *map(self.small, guards)])
            return rf"{_QUANTIFIERS[term.op]}\, {where}\; " + fenced(self.latex(body), "[", "]")
        if term.op is Op.ROOT:
            return rf"\operatorname{{root}}_{{{ends[0]} < {x} < {ends[1]}}}" + fenced(
                self.latex(body)
            )
        inside = self.latex(body, PRODUCT)
        if term.op is Op.DIFF:
            slope = rf"\frac{{d}}{{d {x}}} " + fenced(self.latex(body))
            there = slope if at_a_name else rf"\left. {slope} \right|_{{{x} = {ends[0]}}}"
            return self._primed(term) or there
        if term.op is Op.LIMIT:
            point = {0: ends[0], 1: f"{{{ends[0]}}}^{{+}}", -1: f"{{{ends[0]}}}^{{-}}"}[term.value]
            return rf"\lim_{{{x} \to {point}}} {inside}"
        if term.op is Op.SUM:
            return rf"\sum_{{{x} = {ends[0]}}}^{{{ends[1]}}} {inside}"
        return rf"\int_{{{ends[0]}}}^{{{ends[1]}}} {inside}\, d {x}"
