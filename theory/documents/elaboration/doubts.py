"""What may be meant as a condition of a step, and so bears on a failure but on no proof."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import product

from numerics.terms.errors import InputError
from numerics.terms.tree import Op, Term, flatten, free_names, substitute, unfold
from theory.documents.elaboration.context import Elaborator, Record
from theory.documents.elaboration.formulas import stated
from theory.documents.elaboration.inference import Typing
from theory.documents.elaboration.statements import Statements
from theory.documents.elaboration.symbols import index_scripts
from theory.documents.syntax.drafts import Draft
from theory.documents.syntax.syntax import Node, letters_in
from theory.documents.syntax.tokens import Tokens
from theory.plain.wellformed import wellformed

_Plain = tuple[Term, list[tuple[Node, Term]]]  # with what each node became


class Doubts:
    """Those of one reading. They are read by themselves, and so alike at all its typings."""

    def __init__(self, draft: Draft) -> None:
        self._draft, self._read = draft, list[_Plain | None]()

    def beside(
        self, context: Elaborator, formulas: Sequence[Term]
    ) -> tuple[list[Term], list[Tokens]]:
        """Those that are statements about plain numbers, and the others that may matter."""
        self._read = self._read or [_plain(context, self._draft, x) for x in self._draft.doubts]
        letters = {x for use in context.symbols.uses for x in letters_in(use.name.tokens)}
        names = {x.label: x for formula in formulas for x in formula.names}
        terms, unread = list[Term](), list[Tokens]()
        for tokens, own in zip(self._draft.doubts, self._read, strict=True):
            context.record.parts += own[1] if own else ()
            if own and all(names.get(x.label, x) == x for x in own[0].names):
                terms += flatten(Op.AND, own[0])
            elif letters & letters_in(tokens):
                unread.append(tokens)
        return terms, unread


def said_of_kin(
    context: Elaborator, hypotheses: Sequence[Term], formulas: Sequence[Term]
) -> tuple[list[Term], list[str]]:
    """What is given of a_k may be meant of a_1 too, and what is given of x may bear on x_1.

    The first are such hypotheses at the other index. The second are the names that have none.
    """
    nodes, instances, unsure = context.record.symbols, list[Term](), list[str]()
    terms = [x for x in free_names(*formulas) if x in nodes and nodes[x].below and not x.is_typed]
    for hypothesis in hypotheses:
        own = [x for x in free_names(hypothesis) if x in nodes]
        general = [x for x in own if letters_in(index_scripts(nodes[x])[0])]
        for x, other in product(own, terms):
            if nodes[x].mark != nodes[other].mark or other in own:
                continue
            if general == [x] and x.sort is other.sort:
                instances.append(substitute(hypothesis, {x: other}))
            elif x in general or (x.is_typed and not nodes[x].below):
                unsure.append(other.label)
    return [formula for formula in instances if formula not in hypotheses], unsure


def _plain(context: Elaborator, draft: Draft, tokens: Tokens) -> _Plain | None:
    """None also if the step's own choices do not settle its reading, or it may speak of others."""
    conventions, record = context.symbols.conventions, Record()
    apart = replace(conventions, choices=[])
    with suppress(InputError):
        node = Statements(draft.sign, apart).statement(tokens)
        term = stated(replace(context, record=record, typing=Typing({}, {})), node)
        wellformed(unfold(term), statement=True)
        is_general = any(use.owner or not use.is_free for use in context.symbols.uses_in(node))
        is_exact = not (record.untied or is_general or term.is_typed)
        if is_exact and set(apart.choices) <= set(conventions.choices):
            return term, record.parts
    return None
