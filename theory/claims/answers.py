"""What a worker sends back. Reading an answer needs none of the search."""

from dataclasses import dataclass, field

from numerics.terms.tree import Term
from theory.claims.explanations import Line
from theory.claims.trials import Trials
from theory.kernel.verdicts import Judgement


@dataclass(frozen=True)
class Progress:
    """The best answer so far."""

    judgement: Judgement | None = None
    tried: int = 0
    tightest: str = ""
    trials: Trials | None = None
    tested: int = 0  # instances that met the hypotheses and held


@dataclass(frozen=True)
class Value:
    text: str
    exact: bool

    def __str__(self) -> str:
        return self.text if self.exact else f"about {self.text}"


@dataclass(frozen=True)
class Working:
    """A witness worked out."""

    relation: Term | None = None  # as written
    sides: tuple[Value, Value] | None = None
    quantities: tuple[tuple[Term, Value], ...] = ()  # the named ones
    missing: Term | None = None  # a part that has no value
    reason: str = ""
    matrix: Value | None = None  # of a relation that says that it is definite, or semidefinite


@dataclass(frozen=True)
class Answer:
    progress: Progress = field(default_factory=Progress)
    working: Working | None = None
    holds_if: Term | None = None
    proof: tuple[Line, ...] = ()
