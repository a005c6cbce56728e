"""Changing one place of a term, and telling whether two terms are the same as written."""

from collections import Counter
from collections.abc import Callable, Collection, Hashable, Sequence

from numerics.terms.tree import Op, Term, call, flatten

TermPath = tuple[int, ...]  # the place of an argument at each level


def rewritten(term: Term, path: Sequence[int], change: Callable[[Term], Term]) -> Term:
    if not path:
        return change(term)
    args = list(term.args)
    args[path[0]] = rewritten(args[path[0]], path[1:], change)
    return term.with_args(args)


def _form(term: Term) -> Hashable:
    if term.op is Op.NAMED:
        return term.value, *map(_form, term.args[1:])
    if term.op is Op.NEG and term.args[0].op is Op.NEG:
        return _form(term.args[0].args[0])
    if term.op in (Op.ADD, Op.MUL, Op.MATMUL):
        parts = [_form(part) for part in flatten(term.op, term)]
        return term.op, *(parts if term.op is Op.MATMUL else sorted(parts, key=repr))
    return term.op, term.value, *map(_form, term.args)


def are_copies(one: Term, other: Term) -> bool:
    """But for the order and the grouping of sums and products."""
    return _form(one) == _form(other)


def are_one_equation(one: Term, other: Term) -> bool:
    """As written, or but for the order of the sides and the sign of each."""
    if one.op is not other.op or one.op not in (Op.EQ, Op.EQUAL):
        return are_copies(one, other)
    first, second = ({_form(_unsigned(side)) for side in own.args} for own in (one, other))
    return first == second


def _unsigned(term: Term) -> Term:
    if term.op is Op.MUL:
        return term.with_args((_unsigned(term.args[0]), *term.args[1:]))
    return _unsigned(term.args[0]) if term.op is Op.NEG else term


def head_of(term: Term) -> Term | None:
    """The name of which the term is a value."""
    return term if term.op is Op.NAME else term.args[0] if term.op is Op.APPLY else None


def with_values(term: Term, names: Collection[Term], change: Callable[[Term], Term]) -> Term:
    """With each value of these names changed."""
    if term.names.isdisjoint(names):
        return term
    if head_of(term) in names:
        return change(term)
    return term.with_args(with_values(arg, names, change) for arg in term.args)


def with_logarithms_to(base: int, term: Term) -> Term:
    inner = term.with_args(with_logarithms_to(base, arg) for arg in term.args)
    return inner / call(Op.LOG, base) if term.op is Op.LOG else inner


def occurrences(term: Term) -> Counter[Term]:
    """Of each name, as the term is written."""
    if term.op is Op.NAME:
        return Counter([term])
    is_short = term.op is Op.NAMED and term.args[1:]
    return sum(map(occurrences, term.args[1:] if is_short else term.args), Counter())
