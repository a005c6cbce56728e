"""Hypotheses with a free index, which an author may mean for every value of it."""

from collections.abc import Iterator, Sequence

from numerics.terms.tree import Op
from theory.documents.elaboration.context import Elaborator
from theory.documents.elaboration.declarations import declared_type
from theory.documents.elaboration.statements import conjuncts
from theory.documents.elaboration.symbols import Occurrence, Symbols, stem_of
from theory.documents.syntax.syntax import Node, Shape

_INDICES = (*"ijkmnt", r"\ell")


def _free(symbols: Symbols, node: Node) -> list[Occurrence]:
    return [use for use in symbols.uses_in(node) if use.is_free]


def _indices(symbols: Symbols, node: Node) -> dict[str, Node]:
    return {use.name.spelling: use.name for use in _free(symbols, node) if use.owner}


def _letters(symbols: Symbols, node: Node) -> set[str]:
    return {use.name.spelling for use in _free(symbols, node)}


def generalised(
    symbols: Symbols, facts: Sequence[Node], show: Node, unread: set[str]
) -> list[Node]:
    """What is given of a_i holds for an i that the statement binds, in the range given for i.

    `unread` are the letters whose range may be in a formula that is not read.
    """
    running = {use.name.spelling for use in symbols.uses_in(show) if use.owner and not use.is_free}
    free, found = _letters(symbols, show), list[Node]()
    parts = [part for fact in facts for part in conjuncts(fact)]
    for fact in parts:
        own = {x: name for x, name in _indices(symbols, fact).items() if x in running - unread}
        if not own or not free.isdisjoint(own):
            found.append(fact)
        ranges = [h for h in parts if not own.keys() & _indices(symbols, h).keys()]
        for n, (letter, name) in enumerate(own.items()):
            inner = list(own)[:n]
            limits = (h for h in ranges if letter in _letters(symbols, h))
            conditions = [h for h in limits if _letters(symbols, h).isdisjoint(inner)]
            fact = Node(
                Shape.BINDER, fact.tokens, (fact, *conditions), variable=name, mark="forall"
            )
        if own:
            found.append(fact)
    return found


def _parameters(context: Elaborator, fact: Node) -> Iterator[str]:
    """The x of f(x) = x^2 and the n of a_n = n^2, which look like definitions for every value."""
    symbols = context.symbols
    for equation in (part for part in conjuncts(fact) if part.op is Op.EQ):
        head, body = equation.args
        if head.shape is Shape.CALL:
            letters = {x.spelling for x in head.args[1:] if x.shape is Shape.NAME}
            yield from sorted(letters & _letters(symbols, body))
        elif head.shape is Shape.NAME:
            kin = (use.name for use in symbols.uses if stem_of(use.name) == stem_of(head))
            standing = {use.name.spelling for use in _free(symbols, body) if not use.owner}
            if any(x.spelling != head.spelling for x in kin):
                yield from sorted(_indices(symbols, head).keys() & standing)


def unsure_indices(context: Elaborator, facts: Sequence[Node], show: Node) -> Iterator[str]:
    """The letters of which the hypotheses may say more than is read, or less."""
    symbols = context.symbols
    bound = {use.name.spelling for use in symbols.uses_in(show) if not use.is_free}
    in_show = _letters(symbols, show)
    stems_shown = {stem_of(use.name) for use in _free(symbols, show)}
    for fact in (fact for fact in facts if declared_type(fact) is None):
        yield from _parameters(context, fact)
        for use in _free(symbols, fact):
            letter = use.name.spelling
            if letter in context.declarations.dimensions:
                continue
            is_running = use.owner is not None and (
                stem_of(use.owner) in symbols.sequences or letter in context.custom.integers
            )
            if (is_running or use.is_an_argument) and letter in bound - (
                in_show - _indices(symbols, fact).keys()
            ):
                if is_running or context.declarations.of(use.name) is None:
                    yield letter
            elif letter not in in_show and not context.dependence.is_fixed(stem_of(use.name)):
                is_any = use.is_an_argument and context.declarations.of(use.name) is None
                is_of_kin = use.owner is not None and stem_of(use.owner) in stems_shown
                if is_running or is_any or (is_of_kin and letter in _INDICES):
                    yield letter
    kin: dict[str, dict[str, Node]] = {}
    for use in (use for root in (show, *facts) for use in symbols.uses_in(root)):
        if use.name.below and stem_of(use.name) not in symbols.sequences:
            kin.setdefault(stem_of(use.name), {})[symbols.key(use.name)] = use.name
    for names in (names for names in kin.values() if len(names) > 1):
        for label, name in names.items():  # an equation may make two of them one
            if any(map(context.dependence.is_fixed, _indices(symbols, name))):
                yield label
