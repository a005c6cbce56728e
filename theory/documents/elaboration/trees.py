"""The trees of one draft's formulas, each parsed once for all the readings that agree on it."""

from collections import defaultdict
from collections.abc import Callable, Hashable
from dataclasses import replace

from theory.documents.elaboration.statements import Statements
from theory.documents.syntax.conventions import Choice, Conventions
from theory.documents.syntax.drafts import Draft
from theory.documents.syntax.syntax import Node


class Trees:
    """The conventions that it is given may differ only in their plans."""

    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self._found = defaultdict[Hashable, list[tuple[list[Choice], Node]]](list)

    def show(self, conventions: Conventions) -> Node:
        return self.of(None, lambda parser: parser.statement(self._draft.show), conventions)

    def of(
        self, subject: Hashable, parse: Callable[[Statements], Node], conventions: Conventions
    ) -> Node:
        """The conventions note the choices that it meets, as if it were parsed afresh."""

        def agrees(choices: list[Choice]) -> bool:
            return all(conventions.reads(*choice) for choice in choices)

        for choices, node in self._found[subject]:
            if agrees(choices):
                return node
        apart = replace(conventions, choices=[])
        try:
            node = parse(Statements(self._draft.sign, apart))
        finally:
            agrees(apart.choices)
        self._found[subject].append((apart.choices, node))
        return node
