"""What the text gives a step, as tokens."""

from collections.abc import Sequence
from dataclasses import dataclass

from theory.documents.syntax.definitions import Definition
from theory.documents.syntax.tokens import Tokens, written


@dataclass(frozen=True, eq=False)
class Fact:
    formula: Tokens
    conditions: Sequence[Tokens] = ()  # it holds where they do
    variables: Tokens = ()  # and for all values of these
    definition: Definition | None = None  # if its name may be replaced by its value
    is_a_claim: bool = False  # of another step, rather than something supposed

    @property
    def is_outright(self) -> bool:
        return not (self.conditions or self.variables or self.definition or self.is_a_claim)

    def __str__(self) -> str:
        limits = ", ".join(map(written, self.conditions))
        letters = ", ".join(token.text for token in self.variables)
        general = f" for all {letters}" if letters else ""
        limited = f" if {limits}" if limits else ""
        return written(self.formula) + general + limited
