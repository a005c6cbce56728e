"""What a search is asked. Asking needs none of the search, which is slow to import."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from numerics.terms.tree import Term
from theory.kernel.evidence import Assignment
from theory.kernel.statement import Statement


@dataclass(frozen=True)
class Task:
    statement: Statement
    seconds: float
    lemmas: Mapping[str, Statement] = field(default_factory=dict)
    hints: tuple[tuple[str, Assignment], ...] = ()
    doubted: frozenset[str] = frozenset()  # lemmas that are, or rest on, findings
    cited: bool = False

    @property
    def citable(self) -> Mapping[str, Statement]:
        """The lemmas, and the library."""
        from theory.library import STATEMENTS  # only workers need it

        return {**STATEMENTS, **self.lemmas}


@dataclass(frozen=True)
class Inquiry:
    """A task, and how its answer is to be told."""

    task: Task
    written: Term  # the statement with its abbreviations
    explain: bool = False
    given: tuple[Term, ...] = ()  # the hypotheses with theirs
    nearby: tuple[Term, ...] = ()  # and the formulas of the used claims
