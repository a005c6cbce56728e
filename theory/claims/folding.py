"""Putting an author's names back on the quantities of a proof, which has them spelt out."""

from collections.abc import Iterable, Iterator

from numerics.terms.abbreviations import body_at, is_standard
from numerics.terms.sorts import NUMBERS, Type
from numerics.terms.tree import Op, Term, bound_name, function, substitute, unfold
from theory.claims.matching import match


def named_in(*terms: Term) -> list[Term]:
    """Each named quantity, with those that its definition holds before it."""
    found: dict[Term, None] = {}

    def visit(term: Term) -> None:
        if term.op is Op.FUNCTION:
            visit(body_at(term, bound_name(term)))
        elif term not in found:
            for arg in term.args:
                visit(arg)
            if term.op is Op.NAMED:
                found[term] = None

    for term in terms:
        visit(term)
    return list(found)


def parameters(named: Term) -> tuple[Term, ...]:
    """The arguments that it shows, if they are distinct names, for which any term may stand."""
    shown = named.args[1:]
    are_names = all(arg.op is Op.NAME for arg in shown) and len(set(shown)) == len(shown)
    return shown if are_names else ()


def borrowed(
    defined: Iterable[Term], others: Iterable[Term], names: Iterable[Term]
) -> Iterator[Term]:
    """The named quantities of used claims that make sense in a claim with these names."""
    known, taken = set(names), {named.value for named in defined}
    taken |= {x.label for x in known}
    for named in others:
        if named.value not in taken and named.names - set(parameters(named)) <= known:
            taken.add(named.value)
            yield named


class Folder:
    def __init__(self, vocabulary: Iterable[Term]) -> None:
        patterns = ((unfold(named), named) for named in vocabulary)
        self._patterns = sorted(
            ((pattern, named) for pattern, named in patterns if pattern.args),
            key=lambda pair: -pair[0].size,
        )
        self.used: dict[Term, None] = {}

    def folded(self, term: Term) -> Term:
        if term.op is Op.FUNCTION:
            x = bound_name(term)
            return function(x, self.folded(body_at(term, x)))
        for pattern, named in self._patterns:
            holes = parameters(named)
            if pattern.op is not term.op or not pattern.names.issuperset(holes):
                continue
            values = {x: x for x in pattern.names if x not in holes}
            if match(pattern, term, values, _is_alike):
                if not is_standard(named):
                    self.used[named] = None
                return substitute(named, {x: self.folded(values[x]) for x in holes})
        return term.with_args(map(self.folded, term.args))


def _is_alike(term: Term, sort: Type) -> bool:
    return term.sort is sort or {term.sort, sort} <= NUMBERS
