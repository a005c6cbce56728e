"""Statements: chains of relations, lists such as `a, b > 0`, and membership of a set of numbers."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise, product

from numerics.terms.tree import Op
from theory.documents.syntax import vocabulary as words
from theory.documents.syntax.brackets import (
    is_enclosed,
    outer_tokens,
    outermost,
    places_of,
    split,
    texts,
)
from theory.documents.syntax.chains import may_share_range
from theory.documents.syntax.conventions import Conventions
from theory.documents.syntax.natures import Nature, nature_of_members
from theory.documents.syntax.parser import parse
from theory.documents.syntax.syntax import Node, Shape
from theory.documents.syntax.tokens import Kind, Token, Tokens, Unreadable, written

_ASYMPTOTIC = re.compile(r"(\\(tilde|mathcal|mathrm)\{)*([Oo]|\\Omega|\\Theta|poly(log)?)\}*")
_NUMERAL = re.compile(r"[0-9]{1,100}")
_QUALIFYING = re.compile(
    r"\\(text|mathrm|mathit)\{\s*(iff?|for|when(ever)?|where|unless|except|or|not|with|on)[\s}]"
)


@cache
def _is_an_order(text: str) -> bool:
    return _ASYMPTOTIC.fullmatch(text.replace(r"\text", r"\mathrm")) is not None


def asymptotic_part(tokens: Tokens) -> Token | None:
    """The O of an O(·), or its like, which is no number."""
    for i, token in enumerate(tokens):
        if _is_an_order(token.text):
            rest = [tokens[k].text for k in outermost(tokens, i) if k < i + 14][1:4]
            in_script = i > 0 and (
                tokens[i - 1].text in "_^" or texts(tokens[i - 2 : i]) == ["_", "{"]
            )
            if not in_script and next((t for t in rest if t not in "_^"), "") in words.ROUND:
                return token
    return None


def joined(op: Op, parts: Sequence[Node], tokens: Tokens) -> Node:
    return parts[0] if len(parts) == 1 else Node(Shape.OPERATION, tokens, tuple(parts), op)


def statement(tokens: Tokens, anchor: Token, conventions: Conventions) -> Node:
    for i in outermost(tokens):
        if tokens[i].text in words.INFERENCES:
            if any(tokens[k].text in words.INFERENCES for k in outermost(tokens, i + 1)):
                raise Unreadable(tokens[i], "write a chain of implications as separate claims")
            ends = (
                statement(part, tokens[i], conventions) for part in (tokens[:i], tokens[i + 1 :])
            )
            return inference(tokens[i], *ends)
    for word in outer_tokens(tokens):
        if _QUALIFYING.match(word.text):
            cause = "words cannot qualify this relation; write each hypothesis apart"
            raise Unreadable(word, cause)
    if (inexact := asymptotic_part(tokens)) is not None:
        raise Unreadable(inexact, f"{inexact.text}(...) is asymptotic, and no number")
    signs = [tokens[i] for i in outermost(tokens) if tokens[i].text in words.ALL_RELATIONS]
    sides = split(tokens, words.ALL_RELATIONS)
    if not signs:
        parse(tokens, anchor, conventions)
        raise Unreadable(tokens[0], "a relation such as = or < is needed here")
    if (halves := _halves(tokens)) and conventions.reads("range", "", "apart"):
        return joined(Op.AND, [statement(half, anchor, conventions) for half in halves], tokens)
    for middle in sides[1:-1]:
        for token in outer_tokens(middle):
            if token.text in words.LATTICE:
                cause = f"{token.text} between relations may mean and, or; use brackets"
                raise Unreadable(token, cause)
    links = (
        link
        for sign, (left, right) in zip(signs, pairwise(sides), strict=True)
        for link in _links(sign, left, right, conventions)
    )
    return joined(Op.AND, list(links), tokens)


def _halves(tokens: Tokens) -> tuple[Tokens, ...]:
    """Of `a <= x, y <= b`, if its comma may also end the first relation."""
    commas = [i for i in outermost(tokens) if tokens[i].text == ","]
    halves = (tokens[: commas[0]], tokens[commas[0] + 1 :]) if commas else ()
    return halves if halves and may_share_range(*halves) else ()


def inference(sign: Token, premise: Node, conclusion: Node) -> Node:
    tokens = [*premise.tokens, sign, *conclusion.tokens]

    def implication(a: Node, b: Node) -> Node:
        return joined(Op.OR, [Node(Shape.OPERATION, a.tokens, (a,), Op.NOT), b], tokens)

    back = [implication(conclusion, premise)] if sign.text == r"\iff" else []
    return joined(Op.AND, [implication(premise, conclusion), *back], tokens)


def _links(sign: Token, left: Tokens, right: Tokens, conventions: Conventions) -> Iterator[Node]:
    subjects = [parse(part, sign, conventions) for part in split(left, ",")]
    if len(subjects) > 1 and any(
        s.shape not in (Shape.NAME, Shape.CONSTANT) and s.op is not Op.ABS for s in subjects
    ):
        raise Unreadable(left[0], "only names can share a relation; write each relation out")
    if sign.text == r"\in" or (
        sign.text == "=" and r"\dots" in texts(right) and "," in texts(right)
    ):
        members = right if sign.text == r"\in" else [sign.spelt(r"\{"), *right, sign.spelt(r"\}")]
        for subject in subjects:
            yield from _Membership(subject, sign, conventions).of(members)
    elif sign.text in (*words.RELATIONS, ":="):
        others = split(right, ",")
        for other in others[1:]:
            if not other or (other[0].kind is not Kind.LETTER and other[0].text != "|"):
                raise Unreadable(right[len(others[0])], "this comma cannot be read")
        for subject, other in product(subjects, others):
            pair = (subject, parse(other, sign, conventions))
            yield Node(
                Shape.OPERATION, [*left, sign, *other], pair, words.RELATIONS.get(sign.text, Op.EQ)
            )
    else:
        kind = "is no exact relation" if sign.text in words.INEXACT else "does not compare numbers"
        raise Unreadable(
            sign, f"{'this sign' if sign.text.endswith('relation') else sign.text} {kind}"
        )


class _Membership:
    def __init__(self, subject: Node, sign: Token, conventions: Conventions) -> None:
        self.subject, self.sign, self.conventions = subject, sign, conventions

    def _is(self, op: Op, bound: Tokens | str) -> Node:
        tokens = [self.sign.spelt(bound)] if isinstance(bound, str) else bound
        pair = (self.subject, parse(tokens, self.sign, self.conventions))
        return Node(Shape.OPERATION, [*self.subject.tokens, *tokens], pair, op)

    def _marked(self, mark: str) -> Node:
        return Node(Shape.MEMBER, self.subject.tokens, (self.subject,), mark=mark)

    def of(self, members: Tokens) -> list[Node]:
        parts = split(members[1:-1], ",")
        if is_enclosed(members, "(", "[") and len(parts) == 2:
            ops = (
                Op.GE if members[0].text == "[" else Op.GT,
                Op.LE if members[-1].text == "]" else Op.LT,
            )
            ends = [
                self._is(op, end)
                for op, end in zip(ops, parts, strict=True)
                if written(end).lstrip("+-") != r"\infty"
            ]
            return ends or [self._marked("real")]
        if is_enclosed(members, "[") and members[-1].text == "]" and len(parts) == 1:
            return [self._marked("integer"), self._is(Op.GE, "1"), self._is(Op.LE, parts[0])]
        if is_enclosed(members, r"\{"):
            return self._listed(parts)
        return self._standard(members)

    def _listed(self, parts: list[Tokens]) -> list[Node]:
        spelt = list(map(written, parts))
        if r"\dots" not in spelt:
            return [joined(Op.OR, [self._is(Op.EQ, part) for part in parts], self.subject.tokens)]
        first, last = spelt[: spelt.index(r"\dots")], parts[spelt.index(r"\dots") + 1 :]
        counted = all(
            _NUMERAL.fullmatch(x) and int(x) == int(first[0]) + i for i, x in enumerate(first)
        )
        if not first or not counted or len(last) > 1:
            raise Unreadable(self.sign, r"a list with dots is read only as 1, 2, \dots, n is")
        ends = [self._is(Op.GE, parts[0]), *(self._is(Op.LE, end) for end in last)]
        return [self._marked("integer"), *ends]

    def _standard(self, members: Tokens) -> list[Node]:
        is_space = re.fullmatch(r"\\math(bb|bf)\{[RC]\}(\^.*)?", written(members)) is not None
        if is_space and nature_of_members(members) is not Nature.NUMBER:
            return [self._marked("array")]
        match = re.fullmatch(r"\\math(?:bb|bf)\{([NZR])\}(.*)", written(members))
        letter, script = (match[1], re.sub("[{} ]", "", match[2])) if match else ("", "?")
        whole = [] if letter == "R" else [self._marked("integer")]
        if script == "" or (letter, script) == ("N", "_0"):
            if letter == "N":
                return [*whole, self._is(Op.GE, "0")]
            return whole or [self._marked("real")]
        if bound := re.fullmatch(r"[_^](>|\\ge)(\d)", script):
            return [*whole, self._is(words.RELATIONS[bound[1]], bound[2])]
        if script[1:] == "++" or (letter == "N" and script[1:] in ("+", "*")):
            return [*whole, self._is(Op.GT, "0")]
        if script[1:] == "+":
            closed = self.conventions.reads("half-line", written(members), "closed")
            return [*whole, self._is(Op.GE if closed else Op.GT, "0")]
        raise Unreadable(
            members[0] if members else self.sign,
            "only an interval, a list, N, Z or R is read as a set",
        )


def hypotheses_in(tokens: Tokens) -> list[Tokens]:
    """A list such as `n \\ge 1, a, b > 0`, cut into its statements."""
    found: list[Tokens] = []
    start, cuts = 0, [i for i in outermost(tokens) if _separates(tokens[i])]
    signs = places_of(tokens, words.ALL_RELATIONS)
    for before, cut, after in zip(
        [-1, *cuts], [*cuts, len(tokens)], [*cuts[1:], None, None], strict=False
    ):
        following = tokens[cut + 1 : after]
        is_at_dots = r"\dots" in texts(tokens[before + 1 : cut]) + texts(following)[:1]
        is_listed = is_at_dots or written(following).isdigit()  # as in i = 1, 2, ..., n
        goes_on = is_listed and not places_of(following, words.ALL_RELATIONS)
        if start == cut:
            start = cut + 1
        elif cut == len(tokens) or (
            bisect_left(signs, start) < bisect_left(signs, cut) and not goes_on
        ):
            found.append(tokens[start:cut])
            start = cut + 1
    whole: list[Tokens] = []
    for piece in ([token for token in own if token.kind is not Kind.GAP] for own in found):
        if whole and may_share_range(whole[-1], piece):
            whole[-1] = [*whole[-1], piece[0].spelt(","), *piece]
        else:
            whole.append(piece)
    return whole


def statements_in(formula: Tokens) -> list[Tokens]:
    """An inline formula such as `a = 1, b = 2`, cut if it is a list of them."""
    return (hypotheses_in(formula) if "," in texts(formula) else []) or [formula]


def _separates(token: Token) -> bool:
    is_and = re.fullmatch(r"\\(text|mathrm|mathit)\{\s*and\s*\}", token.text)
    return token.text in (",", ";") or bool(is_and)
