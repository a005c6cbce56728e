"""What a step that fails is told: which quantities are free, and comments that would prove it."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from numerics.terms.errors import InputError
from numerics.terms.plain_text import RELATION_SIGNS
from numerics.terms.tree import POWERS, RELATIONS, Op, Sort, Term, subterms
from theory.documents.elaboration.claims import Elaborated, elaborated
from theory.documents.elaboration.labels import described, spelt
from theory.documents.elaboration.lists import MEMBER
from theory.documents.model import Echo, text
from theory.documents.syntax import vocabulary as words
from theory.documents.syntax.drafts import Draft
from theory.documents.syntax.syntax import Node, Shape
from theory.documents.syntax.tokens import Kind, Token, Tokens, written
from theory.search.advice.conditions import Vocabulary
from theory.search.advice.mending import is_proved, likely_conditions
from theory.search.advice.sieve import Sieve
from theory.search.budget import Budget

_SIGNS = {op: sign for sign, op in words.RELATIONS.items()}
_COUNTING = (Op.FACTORIAL, Op.BINOMIAL)


class Advice(NamedTuple):
    holds_if: tuple[str, ...] = ()
    comments: tuple[str, ...] = ()


def echo_of(reading: Elaborated) -> Echo:
    """An untied name goes by the quantities that the author wrote with it."""
    quantities = dict(_quantities(reading, reading.show))
    shown = {x.label for x in reading.show.names} if quantities else set()
    others = (x for x in reading.untied if x not in shown and not x.startswith(MEMBER))
    untied = (*quantities, *others)
    return Echo(
        reading.show,
        (*reading.given, *reading.definitions),
        tuple(dict.fromkeys(untied)),
        reading.choices,
        {**quantities, **reading.notation},
        tuple(reading.granted),
    )


def _quantities(reading: Elaborated, term: Term) -> Iterator[tuple[str, str]]:
    """Each as a label and in LaTeX."""
    if not any(x.label in reading.untied for x in term.names):
        return
    node = reading.written.get(term)
    is_defined = node is not None and node.shape is Shape.NAME and term.op is Op.NAMED
    is_arithmetic = node is None or node.is_a_statement or node.shape is Shape.OPERATION
    is_arithmetic &= term.op is not Op.MATMUL
    if term.op is Op.NAME and node is not None:
        yield term.label, node.latex
    elif node is None or is_defined or (is_arithmetic and term.op not in (Op.NAMED, Op.APPLY)):
        for arg in term.args[: 1 if term.op is Op.NAMED else None]:
            yield from _quantities(reading, arg)
        if term.op is Op.NAME:
            yield term.label, reading.notation.get(term.label, term.label)
    else:
        yield spelt(node.tokens), node.latex


def advice(draft: Draft, readings: Sequence[Elaborated], budget: Budget) -> Advice | None:
    """It is checked as it will be used: the step is read again with the comments, and proved."""
    if readings[0].misfits:
        return None
    if offer := _with_conditions(draft, readings[0], Advice(), budget):
        return offer
    declared, declarations = _declared(draft, readings[0])
    with suppress(InputError):
        if declarations.comments:
            return _with_conditions(declared, elaborated(declared)[0], declarations, budget)
    return None


def _with_conditions(
    draft: Draft, reading: Elaborated, start: Advice, budget: Budget
) -> Advice | None:
    own = set(_nodes_of(reading))
    parts = [term for term, node in reading.written.items() if node in own]
    vocabulary = Vocabulary(reading.show, parts, reading.doubts, is_a_step=True)
    for conditions in likely_conditions(Sieve(reading.statement, budget), vocabulary):
        with suppress(InputError, KeyError):
            given = [_worded(term, reading.written, draft.sign) for term in conditions]
            scope = replace(draft.scope, given=(*draft.scope.given, *given))
            mended = elaborated(replace(draft, scope=scope))
            if (given or start.comments) and all(
                is_proved(each.statement, budget.share(0.6)) for each in mended
            ):
                comments = [f"given {', '.join(map(written, given))}"] if given else []
                holds_if = (_said(c, reading.written) for c in conditions)
                return Advice((*start.holds_if, *holds_if), (*start.comments, *comments))
    return None


def _nodes_of(reading: Elaborated) -> Iterator[Node]:
    """Of the statement, and of the definitions that it unfolds."""
    for term in subterms(reading.show, inside_functions=True):
        if term in reading.written:
            yield from reading.written[term].walk()


def _said(condition: Term, nodes: Mapping[Term, Node]) -> str:
    sides = (
        spelt(nodes[side].tokens) if side.is_typed and side in nodes else text(side)
        for side in condition.args
    )
    return f" {RELATION_SIGNS[condition.op]} ".join(sides)


def _declared(draft: Draft, reading: Elaborated) -> tuple[Draft, Advice]:
    """With the names that nothing describes declared to be numbers, constants and integers."""
    scope, holds_if, comments = draft.scope, list[str](), list[str]()
    for word, field in (("number", "scalars"), ("constant", "constants")):
        names = {x.spelling: x for x, own in reading.doubted.items() if own == word}
        if names:
            holds_if.append(described([spelt(x.tokens) for x in names.values()], word))
            comments.append(f"{word} {', '.join(x.latex for x in names.values())}")
            scope = replace(scope, **{field: getattr(scope, field) | names.keys()})
    for x in _counted(reading):
        tokens, sign = reading.written[x].tokens, draft.sign
        integer = [*tokens, sign.spelt(r"\in"), sign.spelt(r"\mathbb{N}", Kind.LETTER)]
        holds_if.append(f"{x.label} is a natural number")
        comments.append(f"given {written(integer)}")
        scope = replace(scope, given=(*scope.given, integer))
    return replace(draft, scope=scope), Advice(tuple(holds_if), tuple(comments))


def _counted(reading: Elaborated) -> list[Term]:
    """The real names under a factorial, in a binomial coefficient or in the exponent of a sign."""
    parts = subterms(reading.show, inside_functions=True)
    counts = [arg for part in parts if part.op in _COUNTING for arg in part.args]
    counts += [part.args[1] for part in parts if part.op in POWERS and part.args[0].op is Op.NEG]
    names = (x for x in reading.written if any(x in count.names for count in counts))
    return [x for x in names if x.sort is Sort.REAL and x.label in reading.untied]


def _worded(term: Term, nodes: Mapping[Term, Node], anchor: Token) -> Tokens:
    """From the author's own tokens. Raises `KeyError` for a part that has none."""

    def operand(part: Term) -> list[str | Term]:
        return ["(", part, ")"] if part.op in (Op.ADD, Op.NEG) else [part]

    pieces: list[str | Term]
    if term.op is Op.NUMBER and term.value.q == 1:
        pieces = [*str(term.value)]
    elif term.op in RELATIONS:
        pieces = [term.args[0], _SIGNS[term.op], term.args[1]]
    elif term in nodes or term.op not in (Op.ADD, Op.MUL, Op.DIV):
        return nodes[term].tokens
    elif term.op is Op.DIV:
        pieces = [r"\frac", "{", term.args[0], "}", "{", term.args[1], "}"]
    else:
        sign = "+" if term.op is Op.ADD else r"\cdot"
        pieces = [piece for arg in term.args for piece in (sign, *operand(arg))][1:]
    return [
        token
        for piece in pieces
        for token in (
            [anchor.spelt(piece)] if isinstance(piece, str) else _worded(piece, nodes, anchor)
        )
    ]
