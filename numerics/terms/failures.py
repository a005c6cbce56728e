"""The two ways in which any evaluator ends without a value."""

from numerics.terms.tree import Term


class Unknown(Exception):
    """This precision, or this evaluator, cannot tell."""


class NoValue(Exception):
    """The term has no value. Only from the certified evaluator is that certain."""

    def __init__(self, reason: str, term: Term | None = None) -> None:
        super().__init__(reason)
        self.reason = reason
        self.term = term
