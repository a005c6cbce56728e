"""The ways in which a formula fails to become a claim."""

from theory.documents.syntax.syntax import Node
from theory.documents.syntax.tokens import Unreadable


class Declined(Unreadable):
    """It may well have a meaning, but not one that is known exactly."""

    def __init__(self, node: Node, cause: str) -> None:
        super().__init__(node.tokens[0], cause)


class Misfit(Declined):
    """It has no meaning at these types, so another reading or other types must be meant."""

    site: Node | None = None  # the operator whose operands do not fit
    blamed: list[object] | None = None  # the keys of the guessed types that lead to it


class Foreign(Declined):
    """It may be a set or a law, so the arithmetic round it is not that of numbers either."""


class Unreal(Declined):
    """It may be complex, and then nothing in the step is read."""


class Boundless(Unreal):
    """It names what may be infinite, so it may not pass for some number."""


class Infinite(Declined):
    """It says whether a quantity is finite, which every unknown one is taken to be."""


class Conflict(Declined):
    """Two hypotheses give one name different types."""
