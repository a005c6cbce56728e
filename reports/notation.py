"""An author's own notation in a report. Only LaTeX that can do nothing but typeset gets through."""

import re
from collections.abc import Iterable

from numerics.terms.sorts import Type, is_typed
from numerics.terms.tree import Op, Sort, Term, free_names, name
from theory.claims.claim import Claim
from theory.documents.syntax import vocabulary as words
from theory.running.results import Result

_SYMBOLS = (
    r"frac sqrt sum prod int nabla partial top star dots cdot infty in le ge ne mid to sim ell"
)
_SYMBOLS += (
    r" langle rangle lvert rvert lVert rVert lfloor rfloor lceil rceil mathrm text lim Pr circ"
)
_SYMBOLS += " times mathit"
_SYMBOLS += " approx lesssim gtrsim asymp subseteq cap cup setminus odot otimes perp succeq preceq"
_HARMLESS = {*(f"\\{word}" for word in _SYMBOLS.split()), r"\|", r"\{", r"\}", *words.GREEK}
_HARMLESS |= {*words.FUNCTIONS, *words.EXTREMA, *words.DECORATIONS} - {r"\mathring", r"\mathtt"}
_TAKES = dict.fromkeys(
    (*words.DECORATIONS, r"\mathrm", r"\mathit", r"\text", "_", "^", r"\sqrt"), 1
) | {r"\frac": 2}
_OPERATORS = {
    *words.BINDERS,
    *words.FUNCTIONS,
    r"\Pr",
    r"\dots",
    r"\ne",
}  # no argument by themselves
_LONGEST = 300


def harmless(latex: str) -> str | None:
    """With braces around a script that needs them, if it is safe to typeset."""
    braced = re.sub(r"([_^])(\\[a-z]+\{[^{}]*\}|\\[A-Za-z]+(?![A-Za-z{]))", r"\1{\2}", latex)
    return braced if latex and _is_harmless(braced) else None


def _is_harmless(latex: str) -> bool:
    """Known commands, each with its arguments, in balanced braces, and no doubled script."""
    tokens = re.findall(r"\\[A-Za-z]+|\\.|\S", latex)
    if len(latex) > _LONGEST or re.search(r"\\text\{[^{}]*[^\w .,(){}-]|\\text\{[^}]*[_{]", latex):
        return False
    if not all(
        t in _HARMLESS or re.fullmatch(r"[A-Za-z0-9{}()\[\]|+*/=<>,.;:!'_^-]", t) for t in tokens
    ):
        return False
    levels: list[list[str]] = [[]]
    for token in tokens:
        if token == "{":
            levels.append([])
        elif token != "}":
            levels[-1].append(token)
        elif len(levels) == 1 or not _is_complete(levels.pop()):
            return False
        else:
            levels[-1].append("x")
    return len(levels) == 1 and _is_complete(levels[0])


def _is_complete(tokens: list[str]) -> bool:
    for i, token in enumerate(tokens):
        taken = tokens[i + 1 : i + 1 + _TAKES.get(token, 0)]
        if len(taken) < _TAKES.get(token, 0) or any(t in _TAKES or t in _OPERATORS for t in taken):
            return False
    pattern = "".join(token if token in "_^'" else "x" for token in tokens)
    return re.search(r"\^x(_x)?[\^']|_x('*|\^x)_|'_x['^]", pattern) is None


def notation_of(results: Iterable[Result]) -> dict[str, str]:
    spellings = (pair for r in results if r.notes is not None for pair in r.notes.notation.items())
    return {label: _atomic(safe) for label, latex in spellings if (safe := harmless(latex))}


def _atomic(latex: str) -> str:
    """A big operator would seem to take in what follows it."""
    return (
        rf"\left({latex}\right)"
        if re.match(r"\\(sum|prod|int|lim|sup|inf|max|min)(?![a-z])", latex)
        else latex
    )


def typed_names(claim: Claim) -> list[tuple[list[str], Type]]:
    """The free names of arrays, functions and outcomes, by their types."""
    groups: dict[Type, list[str]] = {}
    for x in free_names(*claim.given, claim.show):
        if is_typed(x.sort):
            groups.setdefault(x.sort, []).append(x.label)
    return [(labels, own) for own, labels in groups.items()]


def _flat_typed(term: Term) -> Term:
    """A name cannot stand for a statement, nor for what shows its arguments."""
    if term.op is not Op.NAMED:
        return term.with_args(map(_flat_typed, term.args))
    return term if term.args[1:] or term.sort is Sort.TRUTH else name(term.value, term.sort)


def _flat(term: Term) -> Term:
    if term.is_typed:
        return _flat_typed(term)
    return name(term.value) if term.op is Op.NAMED else term.with_args(map(_flat, term.args))


def typeset_claim(result: Result) -> Claim | None:
    """What the report shows of a step: its quantities as they are written."""
    if result.notes is None:
        return result.claim if isinstance(result.claim, Claim) else None
    echo = result.notes.echo
    if echo is None:
        return None
    show, *given = formulas = [_flat(term) for term in (echo.show, *echo.given)]
    for x in free_names(*formulas):
        if not (x.label.isalnum() or harmless(echo.notation.get(x.label, ""))):
            return None
    return Claim(result.id, show, given, title=result.notes.step.title)
