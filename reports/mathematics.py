"""Terms as LaTeX, in a paper's notation. The same text is what the HTML turns into MathML."""

import re
import unicodedata
from collections.abc import Mapping

from numerics.plain_text import (
    AND,
    ATOM,
    NOT,
    OR,
    POWER,
    PRODUCT,
    RELATION,
    SUM,
    is_chain,
    precedence,
)
from numerics.terms import POWERS, RELATIONS, Op, Sort, Term, bound_name, flatten, unfold

_GREEK = {
    *"alpha beta gamma delta epsilon varepsilon zeta eta theta iota kappa lambda mu nu xi".split(),
    *"pi rho sigma tau upsilon phi varphi chi psi omega".split(),
    *"Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega".split(),
}
_RELATIONS = {Op.LT: "<", Op.LE: r"\le", Op.GT: ">", Op.GE: r"\ge", Op.EQ: "=", Op.NE: r"\ne"}
_FENCES = {
    Op.ABS: ("|", "|"),
    Op.FLOOR: (r"\lfloor", r"\rfloor"),
    Op.CEIL: (r"\lceil", r"\rceil"),
}
_FUNCTIONS = {Op.LOG: r"\ln", Op.ATAN: r"\arctan"}
_OPERATORS = (Op.LIMIT, Op.SUM, Op.INTEGRAL, Op.DIFF)
_LONGEST_UNBROKEN_PRODUCT = 6
_TALL = re.compile(r"\\(frac|sum|int|lim|binom|left)")


def greek_command(character: str) -> str | None:
    words = unicodedata.name(character, "").replace("LAMDA", "LAMBDA").split()
    if len(words) != 4 or words[0] != "GREEK" or words[2] != "LETTER":
        return None
    name = words[3].lower() if words[1] == "SMALL" else words[3].capitalize()
    return f"\\{name}" if name in _GREEK else None


def number_latex(text: str) -> str:
    """A decimal string, perhaps with an exponent."""
    mantissa, _, exponent = text.lower().partition("e")
    if not exponent:
        return mantissa
    power = f"10^{{{exponent.lstrip('+')}}}"
    return power if mantissa == "1" else rf"{mantissa}\cdot {power}"


def _fenced(text: str, left: str = "(", right: str = ")") -> str:
    return rf"\left{left} {text} \right{right}" if _TALL.search(text) else f"{left} {text} {right}"


def _word(text: str) -> str:
    if text in _GREEK:
        return f"\\{text}"
    letters = [
        c if c.isascii() and c.isalnum() else r"\_" if c == "_" else _foreign(c) for c in text
    ]
    return (
        letters[0]
        if len(letters) == 1
        else text
        if text.isascii() and text.isdigit()
        else rf"\mathit{{{''.join(letters)}}}"
    )


def _foreign(character: str) -> str:
    command = greek_command(character)
    if "À" <= character <= "ÿ":
        return rf"\textit{{{character}}}"
    return f"{{{command}}}" if command else rf"\mathrm{{[U{ord(character):04X}]}}"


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
                first, *rest = self._pieces_at(link.args[1], SUM)
                parts += [f"{{}} {_RELATIONS[link.op]} {first}", *rest]
            return parts
        if op in (Op.AND, Op.OR):
            parts = self._pieces_at(args[0], NOT)
            for arg in args[1:]:
                parts += [rf"\quad\text{{{op}}}\quad", *self._pieces_at(arg, NOT)]
            return parts
        if op is Op.ADD:
            leading, *others = flatten(Op.ADD, term)
            signed = (("-", t.args[0]) if t.op is Op.NEG else ("+", t) for t in others)
            return [self.latex(leading, SUM), *(f"{{}} {s} {self._operand(t)}" for s, t in signed)]
        if op is Op.MUL and len(args) > _LONGEST_UNBROKEN_PRODUCT:
            return self._factors(term)
        return [self._single(term)]

    def _pieces_at(self, term: Term, at_least: int) -> list[str]:
        return (
            self.pieces(term)
            if self._precedence(term) >= at_least
            else [self.latex(term, at_least)]
        )

    def latex(self, term: Term, at_least: int = OR) -> str:
        text = " ".join(piece.removeprefix("{} ") for piece in self.pieces(term))
        return _fenced(text) if self._precedence(term) < at_least else text

    def _operand(self, term: Term) -> str:
        """After a sign or a factor, where another minus would be misread."""
        text = self.latex(term, PRODUCT)
        return _fenced(text) if text.startswith("-") else text

    def _precedence(self, term: Term) -> int:
        if term.op in _OPERATORS and self._primed(term) is None:
            return SUM
        if term.op is Op.EXISTS:
            return AND if not self.compact else OR
        if term.op is Op.NUMBER and "e" in term.hint.lower():
            return PRODUCT
        return POWER if term.op is Op.FACTORIAL else precedence(term)

    def name(self, label: str) -> str:
        if label in self.notation:
            return self.notation[label]
        head, _, index = label.partition("_")
        return f"{_word(head)}_{{{_word(index)}}}" if head and index else _word(label)

    def _single(self, term: Term) -> str:
        op, args = term.op, term.args
        if args and args[0].op is Op.FUNCTION:
            return self._binder(term)
        if op in POWERS:
            return self._power(*args)
        if op in _FENCES:
            return _fenced(self.latex(args[0]), *_FENCES[op])
        match op:
            case Op.NUMBER:
                if term.hint or term.value.q == 1:
                    return number_latex(term.hint or str(term.value))
                return "-" * bool(term.value < 0) + self._fraction(
                    str(abs(term.value.p)), str(term.value.q)
                )
            case Op.NAME:
                return self.name(term.label)
            case Op.PI | Op.INFINITY:
                return r"\pi" if op is Op.PI else r"\infty"
            case Op.NAMED:
                shown = ", ".join(map(self.latex, args[1:]))
                return self.name(term.value) + (_fenced(shown) if shown else "")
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
            case Op.SQRT:
                return rf"\sqrt{{{self.latex(args[0])}}}"
            case Op.FACTORIAL:
                return f"{self.latex(args[0], ATOM)}!"
            case Op.BINOMIAL:
                return rf"\binom{{{self.latex(args[0])}}}{{{self.latex(args[1])}}}"
            case Op.MAX | Op.MIN:
                entries = r",\; ".join(map(self.latex, flatten(op, term)))
                return f"\\{op}" + _fenced(entries, r"\{", r"\}")
        return _FUNCTIONS.get(op, f"\\{op}") + _fenced(self.latex(args[0]))

    def _fraction(self, top: str, bottom: str) -> str:
        return f"{top}/{bottom}" if self.compact else rf"\frac{{{top}}}{{{bottom}}}"

    def _factors(self, term: Term) -> list[str]:
        parts: list[str] = []
        for factor in flatten(Op.MUL, term):
            slashed = self.compact and self._precedence(factor) == PRODUCT
            part = self.latex(factor, POWER if slashed else PRODUCT)
            if parts:
                part = _fenced(part) if part.startswith("-") else part
                # 2 3 would read as 23, and 2 beside a fraction as a mixed number.
                numeric = part[0].isdigit() or (parts[-1][-1].isdigit() and part[:5] == r"\frac")
                part = (r" \cdot " if numeric else r"\, ") + part
            parts.append(part)
        return parts

    def _power(self, base: Term, exponent: Term) -> str:
        text = self.latex(base, ATOM)
        bare = base.op is Op.NAME or (base.op is Op.NAMED and len(base.args) == 1)
        function_value = base.args and base.op not in (Op.NAMED, *_FENCES)
        if self._precedence(base) == ATOM and (
            function_value or (bare and "^" in text and not text.endswith("|"))
        ):
            text = _fenced(text)
        return f"{text}^{{{Typesetter(self.notation, compact=True).latex(exponent)}}}"

    def _primed(self, term: Term) -> str | None:
        """f'(x), for the derivative of a named function of x alone."""
        if term.op is not Op.DIFF:
            return None
        fn, point = term.args
        inside = fn(point)
        if inside.op is Op.NAMED and inside.args[1:] == (point,):
            return f"{self.name(inside.value)}^{{\\prime}}({self.latex(point)})"
        return None

    def _binder(self, term: Term) -> str:
        fn, *rest = term.args
        variable = rest[0] if term.op is Op.DIFF else bound_name(fn.with_args([unfold(fn.args[0])]))
        x, body = self.latex(variable), fn(variable)
        ends = [Typesetter(self.notation, compact=True).latex(end) for end in rest]
        if term.op is Op.EXISTS:
            domain = r" \in \mathbb{Z}" * (variable.sort is Sort.INTEGER)
            return rf"\exists\, {x}{domain}\; " + _fenced(self.latex(body), "[", "]")
        if term.op is Op.ROOT:
            return rf"\operatorname{{root}}_{{{ends[0]} < {x} < {ends[1]}}}" + _fenced(
                self.latex(body)
            )
        inside = self.latex(body, PRODUCT)
        if term.op is Op.DIFF:
            return self._primed(term) or rf"\frac{{d}}{{d {x}}} " + _fenced(self.latex(body))
        if term.op is Op.LIMIT:
            point = {0: ends[0], 1: f"{{{ends[0]}}}^{{+}}", -1: f"{{{ends[0]}}}^{{-}}"}[term.value]
            return rf"\lim_{{{x} \to {point}}} {inside}"
        if term.op is Op.SUM:
            return rf"\sum_{{{x} = {ends[0]}}}^{{{ends[1]}}} {inside}"
        return rf"\int_{{{ends[0]}}}^{{{ends[1]}}} {inside}\, d {x}"
