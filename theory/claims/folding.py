"""Putting an author's names back on the quantities of a proof, which has them spelt out."""

from collections.abc import Iterable, Iterator

from numerics.terms.abbreviations import body_at, is_standard
from numerics.terms.sorts import NUMBERS
from numerics.terms.tree import Op, Term, bound_name, function, substitute, unfold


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
            values: dict[Term, Term] = {}
            if pattern.op is term.op and _matches(pattern, term, parameters(named), values):
                if len(values) == len(parameters(named)):
                    if not is_standard(named):
                        self.used[named] = None
                    return substitute(named, {x: self.folded(t) for x, t in values.items()})
        return term.with_args(map(self.folded, term.args))


def _matches(pattern: Term, term: Term, holes: tuple[Term, ...], values: dict[Term, Term]) -> bool:
    if pattern in holes:
        fits = not term.loose and (
            term.sort is pattern.sort or {term.sort, pattern.sort} <= NUMBERS
        )
        return fits and values.setdefault(pattern, term) == term
    if pattern.names.isdisjoint(holes):
        return pattern == term
    if (pattern.op, pattern.value, len(pattern.args)) != (term.op, term.value, len(term.args)):
        return False
    return all(_matches(p, t, holes, values) for p, t in zip(pattern.args, term.args, strict=True))
