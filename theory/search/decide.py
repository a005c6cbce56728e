"""One claim's search, stage by stage."""

from collections.abc import Iterator
from contextlib import suppress

from theory.claims.answers import Progress
from theory.kernel import oracle
from theory.kernel.verdicts import Verdict
from theory.search.budget import OutOfBudget
from theory.search.of_numbers import NumberSearch
from theory.search.of_problems import ProblemSearch
from theory.search.of_types import TypedSearch
from theory.search.stages import Search
from theory.search.task import Task


def _search_for(task: Task) -> Search:
    if task.statement.is_structured:
        return ProblemSearch(task)
    return TypedSearch(task) if task.statement.is_typed else NumberSearch(task)


def decide(task: Task) -> Iterator[Progress]:
    """Each answer replaces the last, so that one survives if the worker is killed."""
    oracle.restart()
    search = _search_for(task)
    for stage in search.stages():
        with suppress(OutOfBudget):
            judgement = stage()
            if judgement is not None:
                yield search.progress(judgement)
                if judgement.verdict is not Verdict.UNDEFINED:
                    return
                search.undefined = True
        if not search.undefined:
            yield search.progress(None)
