"""An author's own notation in a report. Only LaTeX that can do nothing but typeset gets through."""

import re
from collections.abc import Iterable

from numerics.terms.sorts import Type, is_typed
from numerics.terms.tree import Op, Sort, Term, free_names, name
from reports.typesetting.pieces import HABITS
from theory.claims.claim import Claim
from theory.documents.model import Echo, shown_names
from theory.documents.syntax import vocabulary as words
from theory.documents.syntax.labels import label_as_typed
from theory.running.results import Result

_SYMBOLS = "frac sqrt binom nabla partial top dots mid forall exists prime Pr mathrm mathit text"
_SIGNS = """approx lesssim gtrsim asymp simeq ll gg propto in notin subset subseteq supset supseteq
sim to mapsto equiv preceq succeq prec succ perp implies iff det dim ker deg gcd arg sum prod int
lim limsup liminf bigcup bigcap"""
_HARMLESS = {f"\\{word}" for word in (*_SYMBOLS.split(), *_SIGNS.split())} | {r"\|"}
_HARMLESS |= {*words.LETTERS, *words.FUNCTIONS, *words.EXTREMA, *words.RELATIONS, *words.OPERATORS}
_HARMLESS |= {*words.BRACKETS, *words.BRACKETS.values(), *words.LABELS - {r"\#"}}
_HARMLESS |= words.DECORATIONS - {r"\mathring", r"\mathtt"}
_TAKES = dict.fromkeys(
    (*words.DECORATIONS, r"\mathrm", r"\mathit", r"\text", "_", "^", r"\sqrt"), 1
) | {r"\frac": 2, r"\binom": 2}
_OPERATORS = {
    *words.BINDERS,
    *words.FUNCTIONS,
    *words.OPAQUE_FUNCTIONS,
    *words.INFERENCES,
    r"\notin",
    r"\bmod",
    r"\Pr",
    r"\dots",
    r"\ne",
}  # no argument by themselves
_LONGEST = 600


def harmless(latex: str) -> str | None:
    """With braces around a script that needs them, if it is safe to typeset."""
    latex = re.sub(r"\\(argm(?:in|ax))(?![a-z])", r"\\mathrm{\1}", latex)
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


def reading_of(result: Result) -> Echo | None:
    """How it was read, if that was from LaTeX."""
    if result.notes is None and isinstance(claim := result.claim, Claim) and claim.typed:
        return Echo(claim.show, claim.given, (), (), claim.notation)
    return None if result.notes is None else result.notes.echo


def spellings_of(results: Iterable[Result]) -> dict[str, str]:
    """The author's LaTeX for each label, and those of the typesetter's habits that they have."""
    spellings: dict[str, str] = {}
    for result in results:
        if (echo := reading_of(result)) is None:
            continue
        lines = () if result.proof is None else result.proof
        told = (part for line in lines for part in line.parts if isinstance(part, Term))
        labels = (x.label for x in free_names(echo.show, *echo.given, *told))
        spellings = {x: label_as_typed(x) for x in labels if "(" in x} | spellings
        spellings |= {
            x: _atomic(spelling) for x, spelling in (result.notes or echo).notation.items()
        }
        text = result.notes.step.text if result.notes else getattr(result.claim, "typed", "")
        typed = " ".join([text, *(fact for fact, _ in result.assumes)])
        spellings |= {habit: habit for habit in HABITS if habit in typed}
    return spellings


def notation_of(results: Iterable[Result]) -> dict[str, str]:
    """Those of the spellings that are safe to typeset."""
    safe = {
        x: x if x in HABITS else harmless(spelling) for x, spelling in spellings_of(results).items()
    }
    return {label: latex for label, latex in safe.items() if latex}


def _atomic(latex: str) -> str:
    """A big operator would seem to take in what follows it."""
    is_large = re.match(r"\\(sum|prod|int|lim|sup|inf|max|min)(?![a-z])", latex)
    return f"({latex})" if is_large else latex


def _by_type(names: Iterable[Term]) -> list[tuple[list[str], Type]]:
    groups: dict[Type, list[str]] = {}
    for x in dict.fromkeys(names):
        groups.setdefault(x.sort, []).append(x.label)
    return [(labels, sort) for sort, labels in groups.items()]


def typed_names(claim: Claim) -> list[tuple[list[str], Type]]:
    """The free names of arrays, functions and outcomes, by their types."""
    return _by_type(x for x in free_names(*claim.given, claim.show) if is_typed(x.sort))


def declared_names(echo: Echo) -> list[tuple[list[str], Type]]:
    """Those that a reading shows, and that are not real numbers."""
    shown = (x for term in (echo.show, *echo.stated) for x in shown_names(term))
    return _by_type(x for x in shown if x.sort is not Sort.REAL)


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
    show, *given = formulas = [_flat(term) for term in (echo.show, *echo.stated)]
    notation = notation_of([result])
    for x in free_names(*formulas):
        if not (x.label.isalnum() or x.label in notation):
            return None
    return Claim(result.id, show, given, title=result.notes.step.title)
