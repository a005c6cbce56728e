"""What the templates write with: text that stays text, formulas, and links between steps."""

import re
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from functools import lru_cache
from types import MappingProxyType

from latex2mathml.converter import convert
from markupsafe import Markup, escape

from numerics.terms.sorts import Type
from numerics.terms.tree import Term, name
from reports.mathematics import Typesetter
from reports.models import model_latex
from reports.notation import harmless
from reports.terminal import printable, significant
from reports.typesetting.labels import greek_command
from reports.typesetting.typed import declaration
from reports.typesetting.values import told_value, value_latex
from theory.claims.answers import Value
from theory.kernel.evidence import Model
from theory.papers.model import Paper
from theory.plain.parser import read_expression, read_statement

# Past these TeX cannot fit a piece on a page, so the formula is shown in the plain syntax.
_LONGEST_PIECE = 1200
_DEEPEST = 24
_CONNECTING = re.compile(
    r"(^Did you mean (?:the exponent )?| in the definition of |(?: here)?\? With that[^.]*|"
    r"(?:^| )(?:[a-zA-Z]{2,} )*(?:as|along|for all|if|and) (?![^{]*\})|"
    r", at |,? ?with (?:a universal constant)?| fixed\b|\.(?= |$)|"
    r" (?:is (?:an?|the)|are) [a-z ]+$)"
)
_WORDS = re.compile(r"(?:^| )[A-Za-z]{2,} [a-z]+ [a-z]{2}(?![^{]*\})")
_FENCES = "&#x0(?:2016|007C|27E8|27E9|230[89AB]);"
_UNARY_MINUS = re.compile(r"(>(?:&#x0(?:0028|002C|003[CDE]|226[45]);|\[)</mo>)<mo>&#x02212;</mo>")
_FIXED_FENCE = r'<mo fence="false" stretchy="false">\1</mo>'


def _depth(term: Term) -> int:
    shown = term.args[1:] if term.op == "named" else term.args
    return 1 + max(map(_depth, shown), default=0)


class Writer(ABC):
    suffix: str
    may_break: Markup

    def __init__(self, paper: Paper, names: Mapping[str, str] = MappingProxyType({})) -> None:
        """A step that has no name goes by its id."""
        self._names = names
        self.typesetter = Typesetter(paper.notation)
        self.anchors = {entry.id: f"step-{i}" for i, entry in enumerate(paper.entries, 1)}

    @abstractmethod
    def text(self, text: object) -> str: ...

    @abstractmethod
    def code(self, text: str) -> Markup: ...

    @abstractmethod
    def link(self, id: str) -> Markup: ...

    @abstractmethod
    def pieces(self, latex: Sequence[str], *, display: bool) -> Markup: ...

    def name(self, id: str) -> Markup:
        return Markup(self.text(self._names[id])) if id in self._names else self.code(id)

    def typeset(self, pieces: Sequence[str]) -> Markup:
        """Of the author's own LaTeX."""
        first, *rest = pieces
        return self.pieces([first, *(f"{{}} {piece}" for piece in rest)], display=True)

    def math(self, term: Term, *, display: bool = False) -> Markup:
        if _depth(term) <= _DEEPEST:
            typesetter = (
                self.typesetter if display else Typesetter(self.typesetter.notation, compact=True)
            )
            pieces = typesetter.pieces(term)
            if all(
                len(piece) <= _LONGEST_PIECE and not re.search(r"\d{70}", piece) for piece in pieces
            ):
                return self.pieces(pieces, display=display)
        return self.code(str(term))

    def number(self, decimal: str) -> Markup:
        """Or an array of them."""
        if re.search(r"[^][(), ]{71}", decimal) or len(decimal) > _LONGEST_PIECE:
            return self.code(decimal)
        return self._listed(value_latex(decimal))

    def _listed(self, latex: str) -> Markup:
        """A line may break between the lists in a list."""
        parts = [latex] if r"\left" in latex else re.split(r"(?<=\),) |(?<=\},) (?=\\begin)", latex)
        return self.pieces(parts, display=False)

    def declared(self, names: tuple[Sequence[str], Type]) -> Markup:
        return self.pieces([declaration(self.typesetter, *names)], display=False)

    def told(self, label: str, text: str) -> Markup:
        """A name's value in a typed witness."""
        start = self.math(name(label)) + self.pieces(["{} = {}"], display=False)
        latex, words = told_value(self.typesetter, text)
        if latex is None or len(latex) > _LONGEST_PIECE:
            return start + self.code(text)
        return start + self._listed(latex) + Markup(self.text(words))

    def value(self, value: Value | str) -> Markup:
        """`= 3` or `≈ 3.14`. A bare decimal is a rounded one."""
        value = Value(value, False) if isinstance(value, str) else value
        sign = self.pieces(["{} = {}" if value.exact else r"{} \approx {}"], display=False)
        return self.may_break + sign + self.number(value.text)

    def definition(self, named: Term) -> Markup:
        first, *rest = self.typesetter.pieces(named.args[0])
        return self.pieces([self.typesetter.latex(named), f"{{}} = {first}", *rest], display=True)

    def model(self, model: Model) -> list[Markup]:
        return [self.pieces([latex], display=True) for latex in model_latex(model, self.typesetter)]

    def rounded(self, value: float, digits: int = 3) -> Markup:
        return self.number(significant(value, digits))

    def valued(self, term: Term, value: Value) -> Markup:
        """A term with its value, unless it is its value."""
        shown = self.math(term, display=True)
        return shown if str(term) == value.text else shown + self.value(value)

    def quoted(self, text: str | Term) -> Markup:
        """Words that quote the author's LaTeX, which is typeset if that is safe."""
        if isinstance(text, Term):
            return self.math(text)
        parts = []
        for i, part in enumerate(_CONNECTING.split(text)):
            if i % 2 or not part or _WORDS.search(part):
                parts.append(Markup(self.text(part)))
            else:
                safe = harmless(part.replace("→", r"\to ").replace("∞", r"\infty "))
                parts.append(self.pieces([safe], display=False) if safe else self.code(part))
        return Markup().join(parts)

    def prose(self, text: str) -> Markup:
        """A paper's own words: a formula between backticks, a claim's id between brackets."""
        parts = []
        for part in re.split(r"(`[^`]*`|\[[^\]]*\])", text):
            inside = part[1:-1]
            if part.startswith("`"):
                read = read_statement if re.search("[<>=]", inside) else read_expression
                parts.append(self.math(read(inside)))
            else:
                parts.append(self.link(inside) if part.startswith("[") else Markup(self.text(part)))
        return Markup().join(parts)


class Html(Writer):
    suffix = "html"
    may_break = Markup("<wbr>")

    def text(self, text: object) -> str:
        return text if isinstance(text, Markup) else escape(printable(str(text)))

    def code(self, text: str) -> Markup:
        return Markup("<code>{}</code>").format(self.text(text))

    def link(self, id: str) -> Markup:
        return Markup('<a href="#{}">{}</a>').format(self.anchors[id], self.name(id))

    def pieces(self, latex: Sequence[str], *, display: bool) -> Markup:
        style = ' displaystyle="true"' if display else ""
        return self.may_break.join(Markup(f"<math{style}>{_mathml(p, display)}") for p in latex)


@lru_cache(maxsize=1 << 12)
def _mathml(latex: str, display: bool) -> str:
    # Browsers ignore the attribute that \mathscr becomes, and pad / and ∞ as if they were signs.
    converted = convert(
        latex.replace(r"\mathscr", r"\mathcal"), display="block" if display else "inline"
    )
    unpadded = re.sub(
        "<mo>(&#x0002F;|&#x0221E;)</mo>", r'<mi mathvariant="normal">\1</mi>', converted
    )
    # As in TeX, a fence grows only after \left or \right.
    fixed = re.sub(f"<mo>({_FENCES})</mo>", _FIXED_FENCE, unpadded)
    fixed = _UNARY_MINUS.sub(r'\1<mo form="prefix">&#x02212;</mo>', fixed)
    fixed = fixed.replace("<mi>&#x0003A;</mi>", '<mo lspace="0.1em">:</mo>')
    return fixed.partition(">")[2]


_LATEX_SPECIALS = {
    **{c: f"\\{c}" for c in "#$%&_{}"},
    **{c: f"{{{c}}}" for c in "[]-,`"},  # no optional argument, and no ligature
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "≤": r"$\le$",
    "≥": r"$\ge$",
    "≠": r"$\ne$",
    "−": r"$-$",
    "→": r"$\to$",
    "∞": r"$\infty$",
    "‖": r"$\|$",
    "⟨": r"$\langle$",
    "⟩": r"$\rangle$",
    "ᵀ": r"$^\top$",
    "∇": r"$\nabla$",
    "∂": r"$\partial$",
    "∫": r"$\int$",
    "⋆": r"$\star$",
    "♯": r"\#",
    "∗": "$*$",
    "⁻": "$^-$",
    "𝟙": "1",
}
_PDFTEX_KNOWS = re.compile("[ -~¡-¬®-ĥĨ-ķĹ-ľŁ-ňŊ-ťŨ-ž–—‘’“”…]")
_LONGEST_UNBROKEN = 18


def _latex_character(character: str) -> str:
    if character in _LATEX_SPECIALS:
        return _LATEX_SPECIALS[character]
    if _PDFTEX_KNOWS.match(character):
        return character
    command = greek_command(character)
    return f"${command}$" if command else f"{{[}}U+{ord(character):04X}{{]}}\\maybreak{{}}"


class Latex(Writer):
    suffix = "tex"
    may_break = Markup("\\formulabreak%\n")

    def text(self, text: object) -> str:
        if isinstance(text, Markup):
            return text
        words = printable(str(text)).split(" ")
        glues = (r"\maybreak{}" if len(word) > _LONGEST_UNBROKEN else "" for word in words)
        return " ".join(g.join(map(_latex_character, w)) for w, g in zip(words, glues, strict=True))

    def code(self, text: str) -> Markup:
        return Markup(rf"\texttt{{{self.text(text)}}}")

    def link(self, id: str) -> Markup:
        return Markup(rf"\hyperref[{self.anchors[id]}]{{{self.name(id)}}}")

    def pieces(self, latex: Sequence[str], *, display: bool) -> Markup:
        style = r"\displaystyle " if display else ""
        return self.may_break.join(Markup(rf"\fit{{${style}{piece}$}}") for piece in latex)
