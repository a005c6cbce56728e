"""The ways in which a formula fails to become a claim."""

from theory.documents.syntax.syntax import Node
from theory.documents.syntax.tokens import Unreadable


class Declined(Unreadable):
    """It may well have a meaning, but not one that is known exactly."""

    def __init__(self, node: Node, cause: str) -> None:
        super().__init__(node.tokens[0], cause)


class Misfit(Declined):
    """It has no meaning at these types, so another reading or other types must be meant."""


class Conflict(Declined):
    """Two hypotheses give one name different types."""
