"""The symbols of a learning problem in LaTeX."""

from numerics.terms.plain_text import ATOM, POWER, PRODUCT
from numerics.terms.tree import Op, Term, bound_name, is_symbol, symbol, unfold
from reports.typesetting.pieces import Setter, fenced, filled

# In each, {0}, {1}, ... are the arguments, and {of} marks a last one that is not ρ.
_SYMBOLS = {
    "rho": r"\rho",
    "Y": "y",
    "f_rho": r"f_\rho",
    "Id": r"\mathrm{{Id}}",
    "size": "|{0}|",
    "kernel": "K(x_{{{0}}}, x_{{{1}}})",
    "section": "K_{{x_{{{0}}}}}",
    "outer": r"{0} \otimes {0}",
    "inner": r"\langle {0},\, {1} \rangle{of}",
    "inner_K": r"\langle {0},\, {1} \rangle_K",
    "covering": r"\mathcal{{N}}{both}",
    "deviation": r"D{both}",
}
_NORMS = {"norm_K": "_K", "norm_HS": r"_{\mathrm{HS}}"}


def learning_symbol(setter: Setter, term: Term) -> str:
    label, args = term.value, term.args
    if args and args[0].op is Op.FUNCTION:
        return _averaged(setter, term)
    texts = [setter.latex(arg) for arg in args]
    small = [setter.small(arg) for arg in args]
    measure = small[-1] if args and not is_symbol(args[-1], "rho") else ""
    of = f"_{{{measure}}}" if measure else ""
    match label:
        case "at" | "call":
            return setter.latex(args[0], ATOM) + fenced(texts[1])
        case "apply":
            return rf"{setter.latex(args[0], POWER)}\, {setter.latex(args[1], POWER)}"
        case "inverse":
            return f"{fenced(texts[0]) if args[0].op is not Op.NAMED else texts[0]}^{{-1}}"
        case "ridge":
            return f"f_{{{small[0]},{measure}}}" if measure else f"f_{{{small[0]}}}"
        case "L":
            return f"L{of or '_K'}"
        case "outer":
            texts = [setter.latex(args[0], ATOM)]
        case "norm" | "operator_norm" | "norm_K" | "norm_HS":
            return filled(r"\| # \|" + _NORMS.get(label, of), texts[0])
    return _SYMBOLS[label].format(*texts, of=of, both=fenced(r",\, ".join(texts)))


def _averaged(setter: Setter, term: Term) -> str:
    fn, *rest = term.args
    variable = bound_name(fn.with_args([unfold(fn.args[0])]))
    x, body, over = setter.latex(variable), fn(variable), setter.latex(rest[-1])
    if term.value == "sup":
        where = "" if is_symbol(rest[0], "rho") else rf" \in {over}"
        return rf"\sup_{{{x}{where}}} {setter.latex(body, PRODUCT)}"
    if term.value == "spectral_sum":
        operator = setter.latex(symbol("L", rest[1]))
        part = rf"\| P_{{{x}}} {setter.latex(rest[0], ATOM)} \|^2"
        return rf"\sum_{{{x} \text{{ of }} {operator}}} {setter.latex(body, PRODUCT)}\, {part}"
    if term.value == "probability":
        return rf"\operatorname{{Prob}}_{{{x} \in Z^{{{over}}}}}" + fenced(
            setter.latex(body), r"\{", r"\}"
        )
    source = over if term.value == "mean" else rf"\rho^{{{over}}}"
    return rf"\mathbb{{E}}_{{{x} \sim {source}}}" + fenced(setter.latex(body), "[", "]")
