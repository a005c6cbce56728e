"""Finding the terms that turn a pattern into a given term."""

from collections.abc import Callable

from numerics.terms.sorts import Type
from numerics.terms.tree import Op, Term, may_replace

Binding = dict[Term, Term]


def match(
    pattern: Term,
    term: Term,
    binding: Binding,
    suits: Callable[[Term, Type], bool] = may_replace,
) -> bool:
    """Extend the binding of the pattern's names so that it becomes the term."""
    if pattern.op is Op.NAME:
        fits = not term.loose and suits(term, pattern.sort)
        return fits and binding.setdefault(pattern, term) == term
    if (pattern.op, pattern.value, len(pattern.args)) != (term.op, term.value, len(term.args)):
        return False
    return all(match(p, t, binding, suits) for p, t in zip(pattern.args, term.args, strict=True))
