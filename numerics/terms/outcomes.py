"""The outcome is left unwritten where it can be, as in E(X*Y) for the mean of X(w)*Y(w)."""

from numerics.terms.abbreviations import body_at
from numerics.terms.sorts import Fn
from numerics.terms.tree import Op, Sort, Term, fresh_name

UNWRITTEN = fresh_name(Sort.OUTCOME, "w")


def without_outcome(quantity: Term) -> Term | None:
    """A random quantity at `UNWRITTEN`, if a reader can tell each place where that stands."""
    if isinstance(quantity.sort, Fn):
        return quantity(UNWRITTEN)
    if quantity.value is not Sort.OUTCOME or quantity.loose:
        return None
    body = body_at(quantity, UNWRITTEN)
    return body if _is_always_last(body) else None


def _is_always_last(term: Term) -> bool:
    if UNWRITTEN not in term.names:
        return True
    if term == UNWRITTEN or (term.op is Op.FUNCTION and term.value is Sort.OUTCOME):
        return False
    return all(map(_is_always_last, term.args[1:] if term.op is Op.NAMED else written(term)))


def written(term: Term) -> tuple[Term, ...]:
    """Its arguments, less an outcome that goes without saying."""
    is_random = term.op in (Op.APPLY, Op.CONDITIONAL) and term.args[-1] == UNWRITTEN
    return term.args[:-1] if is_random else term.args


def members(fn: Term) -> list[Term]:
    """A function whose body is a tuple, as one function for each member."""
    return [fn.with_args([member]) for member in fn.args[0].args]
