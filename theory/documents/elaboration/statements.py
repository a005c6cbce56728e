"""Parsing statements: quantifiers, declarations, properties, events and the ranges of binders."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from numerics.terms.sorts import NUMBERS, Array, Fn, Sort
from numerics.terms.tree import Op
from theory.documents.elaboration.clauses import is_quantifier, is_related, quantified, trimmed
from theory.documents.elaboration.phrases import Predication, sentence, verb_in, words_of
from theory.documents.elaboration.properties import PROPERTIES
from theory.documents.elaboration.spaces import OUTCOMES, Space, space_of
from theory.documents.syntax import relations
from theory.documents.syntax import vocabulary as words
from theory.documents.syntax.brackets import is_enclosed, outer_texts, outermost, split, texts
from theory.documents.syntax.conventions import Conventions
from theory.documents.syntax.cursor import Cursor
from theory.documents.syntax.parser import parse
from theory.documents.syntax.relations import hypotheses_in, joined
from theory.documents.syntax.syntax import Node, Shape
from theory.documents.syntax.tokens import Kind, Token, Tokens, Unreadable, written

# Each sign with whether it is strict, and whether the greater side comes first
LOEWNER = {r"\succ": (True, True), r"\succeq": (False, True), r"\succcurlyeq": (False, True)}
LOEWNER |= {r"\prec": (True, False), r"\preceq": (False, False), r"\preccurlyeq": (False, False)}
PERHAPS = ("perhaps",)  # the `signs` of a binder whose variable may be bound further out
IN_AN_INTERVAL = ("interval",)  # and of one whose variable is real
OF_A_FACT = ("fact",)  # and of one on whose variable no name depends without showing it
_MUTUAL, _EVENTS = ("independent", "mutually independent"), tuple("ABCDEF")
IN_PAIRS = ("pairs",)  # of a property of a whole list
_INCLUSIONS = (r"\subseteq", r"\subset", r"\supseteq", r"\supset")
_OF_SETS = frozenset({r"\cup", r"\cap", r"\setminus", r"\emptyset", r"\bigcup", r"\bigcap"})
_COMPLEMENTS = ("c", "C", r"\complement", r"\mathrm{c}", r"\mathsf{c}", r"\mathsf{C}")
_COUNTERS = (*"ijkl", r"\ell")
_SUCH_THAT = ("with", "such that", "s.t.", "and")


def _signs(tokens: Tokens) -> list[str]:
    return [text for text in outer_texts(tokens) if text in words.ALL_RELATIONS]


def _cut_at(tokens: Tokens, is_cut: Callable[[Token], bool]) -> list[Tokens]:
    cuts = [i for i in outermost(tokens) if is_cut(tokens[i])]
    return [tokens[a + 1 : b] for a, b in pairwise([-1, *cuts, len(tokens)])]


def _not(node: Node) -> Node:
    return Node(Shape.OPERATION, node.tokens, (node,), Op.NOT)


class Statements:
    def __init__(self, anchor: Token, conventions: Conventions) -> None:
        self.anchor, self.conventions = anchor, conventions

    def expression(self, tokens: Tokens) -> Node:
        return parse(tokens, self.anchor, self.conventions)

    def _spelt(self, *parts: str | Tokens) -> list[Token]:
        """A formula of our own, from the texts of tokens and from the author's tokens."""

        def token(text: str) -> Token:
            return self.anchor.spelt(text, Kind.LETTER if text.isalpha() else None)

        return [t for part in parts for t in ([token(part)] if isinstance(part, str) else part)]

    def statement(self, tokens: Tokens) -> Node:
        tokens = trimmed(tokens)
        if not tokens:
            raise Unreadable(self.anchor, "a statement is missing")
        if (own := quantified(tokens)) is not None:
            mark = "exists" if own.sign.text == r"\exists" else "forall"
            return self.binder(mark, tokens, own.head, (), self.statement(own.body))
        if is_quantifier(tokens[0]):
            raise Unreadable(tokens[0], "write a colon after the variables")
        tokens = [token for token in tokens if token.kind is not Kind.GAP]
        arrows = [tokens[i] for i in outermost(tokens) if tokens[i].text in words.INFERENCES]
        if len(arrows) == 1:
            return relations.inference(
                arrows[0], *map(self.statement, split(tokens, arrows[0][:1]))
            )
        if (verb := verb_in(tokens)) is not None:
            return self._properties(tokens, verb)
        if (connected := self._connected(tokens)) is not None:
            return connected
        if is_enclosed(tokens, "(", "[", "{") and tokens[2:]:
            return self.statement(tokens[1:-1])
        if ":" in outer_texts(tokens) and _signs(tokens) == [r"\to"]:
            subjects, *space = split(tokens, ":")
            return self._declared(tokens, subjects, space[0] if len(space) == 1 else ())
        return self._relation(tokens)

    def _connected(self, tokens: Tokens) -> Node | None:
        either = _cut_at(tokens, lambda token: words_of(token) == "or")
        parts = either if either[1:] else hypotheses_in(tokens)
        if len(parts) < 2:
            return None
        if either[1:] and any(len(hypotheses_in(part)) > 1 for part in parts):
            raise Unreadable(tokens[0], '"and" beside "or" needs brackets')
        return joined(Op.OR if either[1:] else Op.AND, list(map(self.statement, parts)), tokens)

    def _relation(self, tokens: Tokens) -> Node:
        signs, sides = _signs(tokens), split(tokens, words.ALL_RELATIONS)
        if not all(sides) and signs not in ([r"\perp"] * 2, [r"\perp"] * 3):
            return relations.statement(tokens, self.anchor, self.conventions)
        if r"\dots" in outer_texts(sides[0]) and "," in outer_texts(sides[0]) and len(signs) == 1:
            return self._for_each_listed(sides[0], tokens[len(sides[0]) :])
        if signs and set(signs) == {r"\perp"} and len([*filter(None, sides)]) == 2:
            pair = tuple(map(self.expression, (sides[0], sides[-1])))
            return Node(Shape.PROPERTY, tokens, pair, mark=r"\perp")
        if not LOEWNER.keys().isdisjoint(signs) and {*signs} <= {*LOEWNER, "="}:
            return joined(Op.AND, list(self._ordered(signs, sides)), tokens)
        if len(signs) == 1 and (special := self._special(tokens, signs[0], *sides)) is not None:
            return special
        return relations.statement(tokens, self.anchor, self.conventions)

    def _special(self, tokens: Tokens, sign: str, left: Tokens, right: Tokens) -> Node | None:
        if sign in (r"\in", "=", ":=") and right[0].text in (r"\argmin", r"\argmax"):
            return Node(Shape.PROPERTY, tokens, self._both(left, right), mark="optimal")
        if sign == r"\in" and (space := space_of(right)) and space.type not in NUMBERS:
            return self._declared(tokens, left, right)
        if sign == r"\in" and _is_a_named_set(right):
            members = (self.expression(x) for x in split(left, ","))
            return joined(
                Op.AND,
                [
                    Node(Shape.MEMBER, tokens, (x, self.expression(right)), mark="set")
                    for x in members
                ],
                tokens,
            )
        if sign in _INCLUSIONS[:2] and written(right) == OUTCOMES:
            subjects = map(self.expression, split(left, ","))
            return joined(Op.AND, [Node(Shape.DECLARATION, tokens, (x,)) for x in subjects], tokens)
        is_of_sets = not _OF_SETS.isdisjoint(outer_texts(tokens)) and "|" not in outer_texts(tokens)
        if sign in _INCLUSIONS[::2] or (sign == "=" and is_of_sets):
            if sign == "=" and written(right) in (OUTCOMES, r"\emptyset"):
                return self.event(left) if written(right) == OUTCOMES else _not(self.event(left))
            small, large = (right, left) if sign == r"\supseteq" else (left, right)
            arrow = tokens[0].spelt(r"\iff" if sign == "=" else r"\implies")
            return relations.inference(arrow, self.event(small), self.event(large))
        return None

    def _both(self, left: Tokens, right: Tokens) -> tuple[Node, Node]:
        return self.expression(left), self.expression(right)

    def _ordered(self, signs: Sequence[str], sides: Sequence[Tokens]) -> Iterator[Node]:
        for sign, (left, right) in zip(signs, pairwise(sides), strict=True):
            for subject in split(left, ","):
                tokens, pair = [*subject, *right], self._both(subject, right)
                if sign == "=":
                    yield Node(Shape.OPERATION, tokens, pair, Op.EQ)
                    continue
                is_strict, is_descending = LOEWNER[sign]
                op = Op.DEFINITE if is_strict else Op.SEMIDEFINITE
                yield Node(Shape.OPERATION, tokens, pair if is_descending else pair[::-1], op)

    def _for_each_listed(self, listed: Tokens, predicate: Tokens) -> Node:
        """Of `a_1, ..., a_n > 0`."""
        *first, dots, last = split(listed, ",")
        scripts = [Cursor(part[1:], self.anchor) for part in (*first, last)]
        ends = [own.scripts() for own in scripts]
        starts = [written(own.below) for own in ends[:-1]]
        is_plain = all(texts(part[:1]) == texts(last[:1]) for part in first) and not any(
            cursor.peek() or own.above or own.primes or not own.below
            for cursor, own in zip(scripts, ends, strict=True)
        )
        if (
            not is_plain
            or texts(dots) != [r"\dots"]
            or "".join(starts) not in ("0", "1", "01", "12")
        ):
            raise Unreadable(listed[0], r"a list with dots is read only as a_1, \dots, a_n is")
        i = _unused([*listed, *predicate])
        head = self._spelt(r"\forall", ends[0].below, r"\le", i, r"\le", ends[-1].below, ":")
        return self.statement(self._spelt(head, last[:1], "_", i, predicate))

    # Declarations and properties

    def _declared(self, tokens: Tokens, subjects: Tokens, members: Tokens) -> Node:
        if r"\dots" in outer_texts(subjects):
            return self._for_each_listed(subjects, tokens[len(subjects) :])
        if (space := space_of(members)) is None:
            cause = "a function is read only from a space or an interval, to numbers or arrays"
            raise Unreadable(tokens[0], cause)
        parts = []
        for subject in split(subjects, ","):
            parts.append(
                Node(Shape.DECLARATION, tokens, (self.expression(subject),), below=members)
            )
            parts += self._limited(subject, space)
        return joined(Op.AND, parts, tokens)

    def _limited(self, subject: Tokens, space: Space) -> Iterator[Node]:
        """What a space such as [0, 1]^d says beyond the type."""
        own, x = space.type, _unused([*subject, *space.numbers, *space.domain], "uvw")
        prefix, value = list[Token](), subject
        if isinstance(own, Fn) and own.takes != (Sort.OUTCOME,) and (space.numbers or space.phrase):
            head = self._spelt(x, r"\in", space.domain) if space.domain else self._spelt(x)
            prefix, value = self._spelt(r"\forall", head, ":"), self._spelt(subject, "(", x, ")")
        if space.phrase and prefix:
            raise Unreadable(subject[0], "a function to a set of matrices is not read")
        if space.phrase:
            yield Node(Shape.PROPERTY, subject, (self.expression(subject),), mark=space.phrase)
        if space.numbers and isinstance(own.gives if isinstance(own, Fn) else own, Array):
            i = _unused([*subject, *space.numbers])
            prefix += self._spelt(r"\forall", i, ":")
            value = self._spelt("(", value, ")", "_", i)
        if space.numbers:
            yield self.statement(self._spelt(prefix, value, r"\in", space.numbers))

    def _properties(self, tokens: Tokens, verb: int) -> Node:
        said = sentence(tokens, verb)
        if texts(tokens[:1]) == [r"\nabla"] and len(said.subjects) == len(said.predicates) == 1:
            phrase, parameters = said.predicates[0]
            if "lipschitz" in phrase:
                said = Predication([said.subjects[0][1:]], [("# smooth", parameters)])
        if [r"\dots"] in map(texts, said.subjects):
            return self._of_a_list(tokens[:verb], tokens[verb:], said)
        if not said.subjects:
            raise Unreadable(tokens[0], "a subject is missing here")
        parts = (
            Node(
                Shape.PROPERTY,
                tokens,
                tuple(map(self.expression, (*said.subjects, *parameters))),
                mark=phrase,
            )
            for phrase, parameters in said.predicates
        )
        return joined(Op.AND, list(parts), tokens)

    def _of_a_list(self, listed: Tokens, predicate: Tokens, said: Predication) -> Node:
        """What is said of X_1, ..., X_n together is read of each two of them.

        Mutually independent ones are also each independent of the sum of those before.
        """
        each = self._for_each_listed(listed, self._spelt("=", "0"))
        term, i = each.args[0].args[0], (each.variable or each).tokens
        j = _unused([*listed, *predicate, *i])
        other = self.expression(self._spelt(term.tokens[:1], "_", j))
        first, last = (self._first_index(own) for own in (listed, split(listed, ",")[-1]))
        others = self._spelt(first, r"\le", j, r"\le", last, ",", j, r"\ne", i)
        parts = []
        for phrase, parameters in said.predicates:
            is_joint = PROPERTIES[phrase][0].is_joint
            subjects = (other, term) if is_joint else (term,)
            args = (*subjects, *map(self.expression, parameters))
            part = Node(
                Shape.PROPERTY, listed, args, mark=phrase, signs=IN_PAIRS if is_joint else ()
            )
            parts.append(self.binder("forall", listed, others, (), part) if is_joint else part)
            if phrase in _MUTUAL and term.mark not in _EVENTS:
                limits = self._spelt("_", "{", j, "=", first, "}", "^", "{", i, "-", "1", "}")
                before = self.expression(self._spelt(r"\sum", limits, other.tokens))
                parts.append(replace(part, args=(term, before)))
        return replace(each, args=(joined(Op.AND, parts, listed), *each.args[1:]))

    def _first_index(self, listed: Tokens) -> Tokens:
        return Cursor(listed[1:], self.anchor).scripts().below

    # Events

    def event(self, tokens: Tokens) -> Node:
        if not tokens:
            raise Unreadable(self.anchor, "an event is missing")
        outer = outer_texts(tokens)
        if is_related(tokens) or is_quantifier(tokens[0]):
            return self.statement(tokens)
        if "," in outer:
            return joined(Op.AND, list(map(self.event, split(tokens, ","))), tokens)
        signs = [text for text in outer if text in (r"\cup", r"\cap", r"\setminus")]
        if signs:
            is_open = any(text in words.BINDERS for text in outer_texts(split(tokens, signs)[0]))
            if len(set(signs)) > 1 or signs[1:2] == [r"\setminus"] or is_open:
                raise Unreadable(tokens[0], "these operations on events need brackets")
            first, *others = map(self.event, split(tokens, signs))
            others = list(map(_not, others)) if r"\setminus" in signs else others
            return joined(Op.OR if r"\cup" in signs else Op.AND, [first, *others], tokens)
        return self._simple_event(tokens)

    def _simple_event(self, tokens: Tokens) -> Node:
        cursor, first = Cursor(tokens, self.anchor), tokens[0].text
        if cursor.takes(r"\bigcup", r"\bigcap"):
            scripts, mark = cursor.scripts(), "exists" if first == r"\bigcup" else "forall"
            body = self.event(tokens[cursor.at :])
            if scripts.primes or not (scripts.above or is_related(scripts.below)):
                raise Unreadable(tokens[0], "this needs the range of its index")
            return self.binder(mark, tokens, scripts.below, scripts.above, body)
        if cursor.takes(r"\bar", r"\neg", r"\lnot"):
            return _not(self.event(tokens[1:]))
        if written(tokens) in (OUTCOMES, r"\emptyset"):
            sure = Node(Shape.EVENT, tokens)
            return sure if first == OUTCOMES else _not(sure)
        inside = cursor.bracketed() if first in (*words.ROUND, "{") else None
        cursor.at = cursor.at or 1
        scripts = cursor.scripts()
        if written(scripts.above) in _COMPLEMENTS and not cursor.peek():
            return _not(self.event(cursor.unraised(0, scripts)))
        if inside is not None and len(inside) + 2 == len(tokens):
            return self.event(inside)
        return Node(Shape.EVENT, tokens, (self.expression(tokens),))

    # Binders

    def binder(self, mark: str, tokens: Tokens, below: Tokens, above: Tokens, body: Node) -> Node:
        """One for each variable. A condition goes to the innermost variable that it mentions."""
        variables: dict[str, tuple[Node, tuple[str, ...]]] = {}
        conditions: list[Tokens] = []
        for piece in self._pieces(below, above):
            for subject, signs in self._variables(piece, variables.keys()):
                node = self.expression(subject)
                is_a_letter = subject[0].kind is Kind.LETTER and not node.below
                if node.shape not in (Shape.NAME, Shape.CONSTANT) or not is_a_letter:
                    raise Unreadable(subject[0], f"{node.latex} is not read as a variable")
                variables.setdefault(node.spelling, (replace(node, shape=Shape.NAME), signs))
            conditions += self._links(piece)
        if not variables:
            raise Unreadable(tokens[0], "this needs a variable")
        left = [own for piece in conditions for own in conjuncts(self.statement(piece))]
        for n, (variable, signs) in reversed(list(enumerate(variables.values()))):
            own = [
                c for c in left if not n or any(variable.mark in texts(x.tokens) for x in c.args)
            ]
            left = [c for c in left if c not in own]
            body = Node(
                Shape.BINDER, tokens, (body, *own), variable=variable, mark=mark, signs=signs
            )
        return body

    def _pieces(self, below: Tokens, above: Tokens) -> list[Tokens]:
        if texts(below[:2]) == [r"\substack", "{"] and is_enclosed(below[1:], "{"):
            below = below[2:-1]
        parts = _cut_at(below, lambda t: t.text in ("\\\\", ":") or words_of(t) in _SUCH_THAT)
        pieces = [own for part in parts if part for own in hypotheses_in(part) or [part]]
        if not above or not pieces:
            return pieces
        (names, *others), signs = split(pieces[0], words.ALL_RELATIONS), _signs(pieces[0])
        if signs == ["="]:
            ranges = [self._spelt(others[0], r"\le", x, r"\le", above) for x in split(names, ",")]
            return [*ranges, *pieces[1:]]
        if signs == [r"\ne"] and not pieces[1:]:
            return [*pieces, self._spelt("1", r"\le", names, r"\le", above)]
        raise Unreadable(above[0], "this limit has no start")

    def _variables(
        self, piece: Tokens, known: Collection[str]
    ) -> Iterator[tuple[Tokens, tuple[str, ...]]]:
        sides, signs = split(piece, words.ALL_RELATIONS), _signs(piece)
        if len(sides) > 2:
            subjects = [x for side in sides[1:-1] for x in split(side, ",")]
        elif signs == ["="] or not known or r"\in" in signs or not signs:
            subjects = split(sides[0], ",")
        else:
            return
        if not all(subjects):
            raise Unreadable(self.anchor, "a variable is missing")
        for subject in subjects:
            letters = [t for t in subject if t.kind is Kind.LETTER and t.text not in known]
            is_measured = subject[0].text in (r"\|", r"\lVert", "|", r"\lvert")
            if is_measured and len(letters) == 1:
                yield letters, ()
            elif not known or (letters and subject[0].kind is Kind.LETTER and not subject[1:]):
                is_real = signs == [r"\in"] and is_enclosed(sides[1], "(", "[")
                yield subject, IN_AN_INTERVAL if is_real and split(sides[1][1:-1], ",")[1:] else ()
        are_counters = len(piece) == 3 and {piece[0].text, piece[2].text} <= {*_COUNTERS}
        if are_counters and signs in ([r"\ne"], *([sign] for sign in words.ORDERS)):
            yield sides[1], PERHAPS

    def _links(self, piece: Tokens) -> list[Tokens]:
        """In 1 <= i < j <= n the outer variable needs an end of its own."""
        sides, signs = split(piece, words.ALL_RELATIONS), _signs(piece)
        if len(sides) < 4 or not {*signs} <= {"<", r"\le"}:
            return [piece] if signs else []
        ends = (
            self._spelt(side, "<" if "<" in signs[i:] else r"\le", sides[-1])
            for i, side in enumerate(sides[1:-2], 1)
        )
        return [piece, *ends]


def _is_a_named_set(tokens: Tokens) -> bool:
    is_a_letter = re.fullmatch(r"[A-MO-QS-Y]|\\(mathcal\{[A-Y]\}|Theta|Omega)", tokens[0].text)
    return is_a_letter is not None and outer_texts(tokens[1:]) in ([], ["_"])


def _unused(tokens: Tokens, letters: str = "ijk") -> str:
    return next((x for x in letters if x not in texts(tokens)), "ι")


def conjuncts(node: Node) -> Iterator[Node]:
    if node.shape is Shape.OPERATION and node.op is Op.AND:
        for arg in node.args:
            yield from conjuncts(arg)
    else:
        yield node
