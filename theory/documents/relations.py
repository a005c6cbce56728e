"""Every relation in a display: the step that it is, or why it is none."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from theory.documents.elaboration.statements import LOEWNER
from theory.documents.rates.notation import is_a_limit, is_a_rate
from theory.documents.rounding import is_rounded
from theory.documents.syntax import vocabulary as words
from theory.documents.syntax.brackets import is_enclosed, outermost, signs_of, split, texts
from theory.documents.syntax.chains import Chain, Layout, Role, is_range
from theory.documents.syntax.conventions import Conventions
from theory.documents.syntax.definitions import Definition, definition
from theory.documents.syntax.natures import NOTHING_SAID, Nature, Said, Topic
from theory.documents.syntax.relations import asymptotic_part, statement
from theory.documents.syntax.remarks import words_in
from theory.documents.syntax.scope import Scope, is_equation
from theory.documents.syntax.spelling import by_spelling
from theory.documents.syntax.survey import sketch
from theory.documents.syntax.syntax import ANY_LETTER, Node, Shape, is_capital, letters_in
from theory.documents.syntax.tokens import Kind, Token, Tokens, Unreadable, written

# Words that make the formula after them a supposition or an equation to solve.
_SUPPOSING = re.compile(
    r"\b(suppos\w+|assum\w+|if|whenever|when|provided|such that|so that|satisf\w+|choos\w+|pick\w*|"
    r"sets?|setting|solv\w+|solutions?|roots?|let|letting|defin\w+|requir\w+|conditions?|constraints?|"
    r"as long as|subject to|equations?|want|needs?|unless|iff|events?|ensure|suffic\w+)\b",
    re.IGNORECASE,
)
_CLAUSE_END = re.compile(
    r",|;|\b(then|gives?|yields?|get|have|obtain|implies|shows?|find|hence|thus|therefore|follows|see)\b",
    re.IGNORECASE,
)
A_VALUE = "a definition, or a value given to its left side"
_NO_NUMBERS = "not a comparison of numbers"
_BACKWARDS = frozenset({r"\impliedby", r"\not\impliedby"})
_DENIALS = frozenset(words.NEGATED[sign] for sign in words.INFERENCES)
_ROLES = {Role.CONDITION: "an index range or a condition", Role.PREMISE: "a premise"}
_NO_SOLUTION = re.compile(r"0=-?\d+|-?\d+=0")
_ARROWS = (r"\to", r"\leadsto", r"\rightsquigarrow")
_SHOWS_A_MATRIX = re.compile(r"\\nabla\^\{?2|\\top|(?<![\\A-Za-z])I(?![A-Za-z(])")
_SOLVING = re.compile(r"\bto (zero\b|§)|\bsolv|first.order|stationar|contradict", re.IGNORECASE)


@dataclass(frozen=True)
class Relation:
    sign: Token
    row: int
    tokens: Tokens
    chain: Chain
    skipped: str = ""
    tentative: str = ""  # why it is skipped unless it is proved
    caveat: str = ""  # why a failure is no finding
    cue: str = ""  # a word before it that may make it a condition, which is a caveat too
    is_asserted: bool = False  # the grammar of its sentence says that it is none
    is_solved_for: bool = False  # it is set to zero
    is_untied: bool = False  # its left side is a lone name, which nothing ties to the right
    unknown: Token | None = None  # what stands in or beside it, and is not understood
    premises: Sequence[Tokens] = ()
    defines: Definition | None = None


def relations_in(
    layout: Layout, scope: Scope, lead: str, said: Mapping[str, Said], *, is_backed: bool
) -> Iterator[Relation]:
    """A backed display has a `using`, so even a lone name on its left is a claim."""
    supposed = _SUPPOSING.search(_CLAUSE_END.split(lead.rstrip(" :"))[-1] or "")
    for chain in layout.chains:
        found = list(_inferences(chain) if chain.infers else _links(chain))
        signs = {chain.tokens[k].text for k in chain.signs}
        may_imply = _may_imply(chain)
        for i, relation in enumerate(found):
            if chain.role is not Role.MAIN:
                yield replace(relation, skipped=_ROLES.get(chain.role, "a remark"))
                continue
            if relation.sign.text in LOEWNER and _has_matrices(relation.tokens, scope, said):
                is_exact = relation.skipped == _NO_NUMBERS and not chain.infers
                relation = replace(relation, skipped="") if is_exact else relation
            if not chain.infers and is_a_rate(relation.tokens):
                relation = replace(relation, skipped="")
            elif not relation.skipped and not chain.infers:
                relation = _classified(relation, scope, is_first=i == 0, is_backed=is_backed)
            if signs & _DENIALS:
                relation = replace(relation, skipped="part of an implication that is denied")
            elif signs & _BACKWARDS:
                relation = replace(relation, skipped="part of an implication that runs backwards")
            if may_imply:
                relation = replace(relation, caveat="the arrow may be an implication")
            if layout.chains[1:] and _NO_SOLUTION.fullmatch(written(relation.tokens)):
                relation = replace(relation, caveat="it may show that a system has no solution")
            if layout.is_system:
                relation = replace(relation, tentative="one of a system of conditions")
            is_zero = relation.sign.text == "=" and written(chain.sides[-1]) == "0"
            solved = _SOLVING.search(lead) if is_zero and i == len(found) - 1 else None
            if cue := solved or (supposed if i == 0 else None):
                reason = f'the text has "{cue[0]}", so it may be a condition or an equation'
                relation = replace(relation, cue=reason, is_solved_for=bool(solved))
                if solved:
                    relation = replace(relation, tentative=relation.tentative or reason)
            yield _beside(layout, replace(relation, caveat=chain.caveat or relation.caveat))


def _beside(layout: Layout, relation: Relation) -> Relation:
    """With the remarks on its rows, on the last of its chain, and on a row of their own."""
    chain, own = relation.chain, set(map(id, relation.tokens))
    rows = {row for token, row in zip(chain.tokens, chain.rows, strict=True) if id(token) in own}
    stated = {row for c in layout.chains if c.role is Role.MAIN and c.signs for row in c.rows}
    for row, remark in layout.caveats.items():
        if quoted(remark) == '"as"' and _is_a_rate_at_a_limit(relation, layout):
            continue
        if row in chain.rows or row not in stated:
            relation = replace(relation, caveat=f"{quoted(remark)} qualifies it")
    for row, remark in layout.unknown.items():
        if (
            row in rows
            or row not in stated
            or (row == chain.rows[-1] and re.search("mod|false|wrong", quoted(remark)))
        ):
            relation = replace(relation, unknown=remark)
    return relation


def _is_a_rate_at_a_limit(relation: Relation, layout: Layout) -> bool:
    return is_a_rate(relation.tokens) and any(is_a_limit(own.tokens) for own in layout.chains)


def quoted(remark: Token) -> str:
    is_text = remark.text.startswith((r"\text", r"\math", r"\tag"))
    return f'"{words_in([remark]).strip() if is_text else remark.text}"'


def _may_imply(chain: Chain) -> bool:
    signs = (chain.tokens[i].text for i in chain.signs)
    kept = (sign for sign in signs if sign in words.RELATIONS or sign in _ARROWS)
    pattern = "".join("=" if sign in words.RELATIONS else ">" for sign in kept)
    return "=>=" in pattern


@by_spelling
def _why_no_claim(tokens: Tokens) -> str:
    signs = signs_of(tokens)
    if any(sign in words.DEFINING for sign in signs):
        return "a definition"
    if any(sign in words.INEXACT for sign in signs) or asymptotic_part(tokens) is not None:
        return "asymptotic or approximate, so no exact claim"
    return _NO_NUMBERS if any(sign not in words.RELATIONS for sign in signs) else ""


def _has_matrices(tokens: Tokens, scope: Scope, said: Mapping[str, Said]) -> bool:
    """Whether a comment makes one of its names an array, or the text shows a matrix."""
    capitals = (x for x in texts(tokens) if is_capital(x))
    natures = (said.get(x + ending, NOTHING_SAID).nature for x in capitals for ending in ("", "_"))
    is_shown = Nature.MATRIX in natures or _SHOWS_A_MATRIX.search(written(tokens))
    if is_shown and Topic.OTHER_ORDERS not in said:
        return True
    ordered = (h for h in scope.given if not LOEWNER.keys().isdisjoint(texts(h)))
    marks = {family.rstrip("_") for family in scope.declared.arrays}
    marks |= {token.text for h in ordered for token in h if token.kind is Kind.LETTER}
    return not marks.isdisjoint(texts(tokens))


def _links(chain: Chain) -> Iterator[Relation]:
    sides = chain.sides
    for place, left, right in zip(chain.signs, sides, sides[1:], strict=False):
        sign = chain.tokens[place]
        tokens = [*left, sign, *right]
        elided = any(set(texts(side)) == {r"\dots"} for side in (left, right))
        reason = _why_no_claim(tokens) or ("one of its sides is left out" if elided else "")
        # Between two relations, a wedge may mean "and".
        middles = (side for side in (left, right) if any(side is own for own in sides[1:-1]))
        wedges = (s[i] for s in middles for i in outermost(s) if s[i].text in words.LATTICE)
        yield Relation(sign, chain.rows[place], tokens, chain, reason, unknown=next(wedges, None))


def _inferences(chain: Chain) -> Iterator[Relation]:
    """What follows an arrow is one step, from what precedes it."""
    tokens = chain.tokens
    arrows = [i for i in chain.signs if tokens[i].text in words.INFERENCES]
    bounds = list(zip([-1, *arrows], [*arrows, len(tokens)], strict=True))
    clauses = [tokens[a + 1 : b] for a, b in bounds]
    for n, (arrow, end) in enumerate(bounds):
        signs = [i for i in chain.signs if arrow < i < end]
        for place in signs:
            relation = Relation(tokens[place], chain.rows[place], clauses[n], chain)
            if n == 0:
                yield replace(relation, skipped="a premise")
            elif place != signs[0]:
                yield replace(relation, skipped="part of the step before it")
            elif tokens[arrow].text == r"\iff":
                whole = tokens[bounds[n - 1][0] + 1 : end]
                yield replace(relation, tokens=whole, skipped=_why_no_claim(whole))
            else:
                premises = [clause for clause in clauses[:n] if is_readable(clause)]
                caveat = "a premise of it is not read" if len(premises) < n else ""
                is_changed = _may_strike_out(clauses[n - 1])
                yield replace(
                    relation,
                    skipped=_why_no_claim(clauses[n]),
                    premises=premises,
                    caveat=caveat,
                    unknown=clauses[n - 1][-1] if is_changed else None,
                )


def _may_strike_out(premise: Tokens) -> bool:
    """Whether its end may be drawn over the arrow after it."""
    is_slashed = "/" in texts(premise[-2:]) and texts(premise[-1:]) in (["/"], ["}"])
    return ANY_LETTER in letters_in(premise[-1:]) or (is_slashed and not is_readable(premise))


@by_spelling
def is_readable(tokens: Tokens) -> bool:
    try:
        return bool(tokens) and bool(statement(tokens, tokens[0], Conventions()))
    except Unreadable:
        return False


def _lone(side: Tokens, other: Tokens, scope: Scope) -> Node | None:
    """The name, or the value of a function, that is all of a side."""
    if (node := sketch(side)) is None:
        return None
    if node.shape is Shape.CALL and node.args[1].shape is Shape.OPERATION and not node.args[2:]:
        is_function = scope.usage is not None and node.family in scope.usage.functions
        may_be_factor = node.args[0].spelling in scope.numbers or side[0].text in texts(other)
        return node if is_function and not may_be_factor else None
    return node if node.shape in (Shape.NAME, Shape.CALL) else None


def _is_set(side: Tokens) -> bool:
    is_built = is_enclosed(side, r"\{") and len(split(side[1:-1], (":", r"\mid", ","))) > 1
    return is_built or texts(side[:1]) in ([r"\argmin"], [r"\argmax"])


def _classified(relation: Relation, scope: Scope, *, is_first: bool, is_backed: bool) -> Relation:
    tokens, sign, chain = relation.tokens, relation.sign, relation.chain
    cut = next(i for i, token in enumerate(tokens) if token is sign)
    left, right = tokens[:cut], tokens[cut + 1 :]
    if chain.listed and is_range(chain.tokens):
        return replace(relation, skipped=_ROLES[Role.CONDITION])
    if _is_set(left) and _is_set(right):
        return replace(relation, skipped=_NO_NUMBERS)
    if any(written(side) in (r"\infty", r"-\infty", r"+\infty") for side in (left, right)):
        if {r"\lim", r"\sum", r"\int"}.isdisjoint(texts(tokens)):
            return replace(relation, skipped="it says whether a quantity is finite")
    if is_rounded(left, sign, right):
        return replace(relation, skipped="a rounded value")
    node = _lone(left, right, scope) if is_first and not is_backed else None
    if node is None or (written(left) in written(right) and _occurs(node, right)):
        return relation
    head, arity = (node.args[0], len(node.args) - 1) if node.shape is Shape.CALL else (node, 0)
    unprimed = replace(
        head, above=[token for token in head.above if token.text != "'" or not arity]
    )
    if any(d.covers(unprimed, arity, ()) for d in scope.definitions):
        return relation
    mentioning = [given for given in scope.given if head.tokens[0].text in texts(given)]
    if sign.text == "=" and not any(map(is_equation, mentioning)):
        with suppress(Unreadable):
            relation = replace(relation, defines=definition(left, sign, right, declared=False))
        return replace(relation, skipped=A_VALUE)
    if is_range(chain.tokens):
        return replace(relation, tentative="a range or a condition")
    is_tied = sign.text == "=" or any(len(letters_in(given)) > 1 for given in mentioning)
    return replace(relation, is_untied=not is_tied)


def _occurs(node: Node, side: Tokens) -> bool:
    if (whole := sketch(side)) is None:
        return True
    return any(
        node.latex == part.latex
        or (part.shape is node.shape is Shape.NAME and part.spelling == node.spelling)
        for part in whole.walk()
    )
