"""Shannon's entropies and informations, as sums of joint entropies of which little is known."""

import re
from collections.abc import Iterator
from itertools import combinations

from numerics.terms.sorts import Sort
from numerics.terms.tree import ZERO, Term, le
from theory.documents.elaboration.context import Elaborator
from theory.documents.elaboration.labels import Grant, spelt
from theory.documents.elaboration.unknowns import moving_in, unknown
from theory.documents.syntax import vocabulary as words
from theory.documents.syntax.brackets import outer_texts, split, texts
from theory.documents.syntax.syntax import Node, Shape, is_capital, letters_in
from theory.documents.syntax.tokens import Tokens

_HEAD = re.compile(r"(\\math(bb|bf|rm|sf)\{)?(?P<letter>[HI])\}?")
_BARS, _BETWEEN = ("|", r"\mid"), (";", ":")
_LAWS = frozenset("PQ")  # H(P, Q) is a cross entropy


def information_node(tokens: Tokens) -> Node | None:
    """Of a letter and a bracket. It has a group for each argument, and one for the condition."""
    head = _HEAD.fullmatch(tokens[0].text)
    subjects, *conditions = split(tokens[2:-1], _BARS)
    groups = [*split(subjects, _BETWEEN), conditions[0] if conditions else ()]
    if head is None or conditions[1:] or len(groups) != {"H": 2, "I": 3}[head["letter"]]:
        return None
    listed = [split(group, ",") if group else [] for group in groups]
    if not all(listed[:-1]) or not all(_is_a_variable(x) for own in listed for x in own):
        return None
    if any(texts(end) == [r"\dots"] for own in listed for end in (*own[:1], *own[-1:])):
        return None
    nodes = (Node(Shape.GROUP, tokens, tuple(_members(own))) for own in listed)
    return Node(Shape.INFORMATION, tokens, tuple(nodes), mark=head["letter"])


def _members(listed: list[Tokens]) -> Iterator[Node]:
    """Dots stand for those between their neighbours."""
    for i, own in enumerate(listed):
        is_a_run = texts(own) == [r"\dots"]
        yield Node(Shape.OPAQUE, [*listed[i - 1], *own, *listed[i + 1]] if is_a_run else own)


def _is_a_variable(tokens: Tokens) -> bool:
    is_plain = {*outer_texts(tokens)}.isdisjoint({*words.ALL_RELATIONS, *_BETWEEN, r"\|", r"\pm"})
    has_a_capital = any(map(is_capital, letters_in(tokens) - _LAWS))
    return is_plain and (has_a_capital or outer_texts(tokens) == [r"\dots"])


def information(context: Elaborator, node: Node) -> Term:
    *subjects, given = (group.args for group in node.args)
    context.record.assumed.append(Grant(node.mark, "the measure of information that it seems"))

    def entropy(*variables: Node) -> Term:
        whole = _joint(context, node, (*variables, *given))
        return whole - _joint(context, node, given) if given else whole

    if node.mark == "H":
        return entropy(*subjects[0])
    return entropy(*subjects[0]) + entropy(*subjects[1]) - entropy(*subjects[0], *subjects[1])


def _joint(context: Elaborator, whole: Node, variables: tuple[Node, ...]) -> Term:
    members = frozenset(spelt(x.tokens) for x in variables)
    moving = sorted({own for x in variables for own in moving_in(context, x)})
    label, values = f"H({', '.join(sorted(members))})", [context.bound[x] for x in moving]
    term = unknown(context, whole, label, values, Sort.REAL, tuple(moving), are_variables=True)
    if not moving and members not in context.record.entropies:
        context.record.entropies[members] = term
        _grant_submodularity(context)
    return term


def _grant_submodularity(context: Elaborator) -> None:
    """It holds of differential entropies too, which may be negative."""
    known = {frozenset[str](): ZERO, **context.record.entropies}
    for a, b in combinations(context.record.entropies, 2):
        if not (a <= b or b <= a) and a | b in known and a & b in known:
            context.record.granted[le(known[a | b] + known[a & b], known[a] + known[b])] = None
