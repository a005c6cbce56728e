"""Claims, results, proofs and witnesses as typeset mathematics, for Jupyter."""

import re
from collections.abc import Iterator, Mapping, Sequence

from markupsafe import Markup

from numerics.regularization.certified import Certified
from numerics.regularization.gamma import Optimum
from numerics.regularization.minima.minimum import Minimum
from numerics.terms.sorts import is_typed
from numerics.terms.tree import Term, eq, name
from reports.markup import Html
from reports.mathematics import Typesetter
from reports.notation import notation_of, typed_names, typeset_claim
from reports.result_text import ResultText
from reports.terminal import tally
from reports.typesetting.pieces import number_latex
from reports.typesetting.typed import declaration
from reports.typesetting.values import value_latex
from theory.claims.claim import Claim
from theory.papers.model import Paper
from theory.plain.parser import read_expression
from theory.running.results import ProofText, Result, Results, WitnessText


class _Latex(str):
    """Mathematics, where a plain string is words."""


NotebookLine = Sequence[str | Term]
_SYMBOLS = {"gamma": r"\gamma^*", "v": "v^*", **{x: rf"{x}(\gamma^*)" for x in "ASE"}}
_MOST_DIGITS = 60


def typeset(subject: object, format: str) -> str | None:
    parts = subject if isinstance(subject, Results) else [subject]
    notation = notation_of(part for part in parts if isinstance(part, Result))
    lines = list(_lines(subject))
    return (_html if format == "html" else _latex)(lines, notation) if lines else None


def _listed(terms: Sequence[Term]) -> list[str | Term]:
    return [part for term in terms for part in (", ", term)][1:]


def _statement(claim: Claim) -> list[str | Term]:
    worded = {x: sort for x, sort in claim.sorts.items() if not is_typed(sort)}
    sorts: list[str | Term] = [p for x, sort in worded.items() for p in (name(x), f" {sort}, ")]
    for names in typed_names(claim):
        sorts += [_Latex(declaration(Typesetter({}), *names)), ", "]
    given = [*_listed(claim.given), ": "] if claim.given else []
    return ["for " if sorts or given else "", *sorts, *given, claim.show]


def _decimal(number: Certified) -> str:
    mantissa, mark, exponent = number.decimal.partition("e")
    shortened = mantissa if len(mantissa) <= _MOST_DIGITS else mantissa[:_MOST_DIGITS] + r"\ldots"
    return number_latex(shortened + mark + exponent)


def _lines(subject: object) -> Iterator[NotebookLine]:
    if isinstance(subject, Claim):
        yield [f"{subject.id}: ", *_statement(subject)]
    elif isinstance(subject, Results):
        for result in subject:
            yield [f"{result.id}: ", *next(_lines(result))]
        yield [tally(subject)]
    elif isinstance(subject, Result):
        yield from _result(subject)
    elif isinstance(subject, WitnessText):
        if subject.is_plain:
            yield _listed(
                [eq(name(x), read_expression(value)) for x, value in subject.items()]
            ) or ["no names"]
        else:
            yield from ([f"{x} = {value}"] for x, value in subject.items())
    elif isinstance(subject, ProofText):
        yield from (["\u2003" * line.depth, *line.parts] for line in subject)
    elif isinstance(subject, Optimum):
        yield from (
            [_Latex(rf"{_SYMBOLS[x]} \approx {_decimal(n)}")] for x, n in subject.numbers.items()
        )
    elif isinstance(subject, Minimum):
        for argmin in subject.argmins:
            yield [subject.over, _Latex(rf"\approx {_decimal(argmin)}")]
        if subject.infimum is not None:
            word = "min" if subject.argmins else "inf"
            yield [_Latex(rf"\{word} \approx {_decimal(subject.infimum)}")]
        yield from ([text] for text in (subject.message, *subject.doubts))
    elif isinstance(subject, Certified):
        yield [_Latex(_decimal(subject))]


def _result(result: Result) -> Iterator[NotebookLine]:
    claim, working, told = typeset_claim(result), result.working, ResultText(result)
    yield [f"{result.verdict} — ", *([told.statement] if claim is None else _statement(claim))]
    if result.witness is not None and working is not None and working.sides is not None:
        yield from (["at ", *line] for line in _lines(result.witness))
        left, right = (
            _Latex(("" if v.exact else r"\approx ") + value_latex(v.text)) for v in working.sides
        )
        yield ["the left side is ", left, " and the right side is ", right]
    else:
        yield from ([message] for message in told.messages())
    if result.correction is not None:
        yield [f"write {result.correction.new} for {result.correction.old}"]
    yield from (["assumes ", fact, f" ({origin})"] for fact, origin in told.assumptions)
    if told.proviso:
        yield [told.proviso]
    yield from _lines(result.proof)


def _html(lines: Sequence[NotebookLine], notation: Mapping[str, str]) -> str:
    writer = Html(Paper("", (), notation=notation))

    def part(piece: str | Term) -> str:
        if isinstance(piece, _Latex):
            return writer.pieces([piece], display=False)
        return writer.text(piece) if isinstance(piece, str) else writer.math(piece, display=True)

    row = Markup('<div style="margin: 0.4em 0">{}</div>')
    # MathJax would otherwise read a user's dollar signs as mathematics.
    whole = Markup('<div class="tex2jax_ignore mathjax_ignore">{}</div>')
    return str(
        whole.format(Markup().join(row.format(Markup().join(map(part, line))) for line in lines))
    )


def _latex(lines: Sequence[NotebookLine], notation: Mapping[str, str]) -> str:
    typesetter = Typesetter(notation)

    def part(piece: str | Term) -> str:
        if isinstance(piece, Term):
            return typesetter.latex(piece)
        if isinstance(piece, _Latex):
            return piece
        words = re.sub(r"[\\{}$%&#^~_]", lambda special: "-" if special[0] == "_" else " ", piece)
        return rf"\text{{{words}}}" if words else ""

    rows = r" \\ ".join("& " + " ".join(map(part, line)) for line in lines)
    return rf"$\displaystyle \begin{{aligned}} {rows} \end{{aligned}}$"
