"""What TeX prints of some tokens. Macros are expanded and inputs followed; nothing else is run."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from itertools import groupby

from theory.documents.source import (
    conditionals,
    counters,
    definitions,
    environments,
    inputs,
    loading,
    numbers,
    rewriting,
    symbols,
    verbatim,
)
from theory.documents.source.files import Project, is_style
from theory.documents.source.groups import Group
from theory.documents.source.machine import Machine
from theory.documents.source.meanings import Meaning
from theory.documents.source.packages import definitions_of
from theory.documents.source.reader import as_seen
from theory.documents.syntax.tokens import BLANK, Kind, Source, Token, Tokens, tokenize

_PARTS = (
    conditionals,
    counters,
    definitions,
    environments,
    inputs,
    loading,
    numbers,
    rewriting,
    symbols,
    verbatim,
)
_PRIMITIVES = {name: primitive for part in _PARTS for name, primitive in part.PRIMITIVES.items()}


@cache
def _latex() -> dict[str, Meaning]:
    machine, source = Machine(_PRIMITIVES, {}, None), definitions_of("latex-kernel")
    assert source is not None
    for _ in machine.run(as_seen(tokenize(source))):
        pass
    return machine.meanings.table


class Expander:
    """Without a project, the tokens are a formula. Its properties tell of the last token given."""

    def __init__(self, project: Project | None = None) -> None:
        self.project = project
        self.machine = Machine(_PRIMITIVES, _latex(), project)
        self.formulas: list[Group] = self.machine.groups.formulas  # those that are open
        self.lost_inputs, self.numbering = self.machine.lost_inputs, self.machine.numbering

    @property
    def doubt(self) -> str:
        """Why it is not known whether TeX prints it, if it is not."""
        return self.machine.doubt

    @property
    def is_printing(self) -> bool:
        return self.machine.packages.is_printing

    @property
    def is_starred(self) -> bool:
        return self.machine.reader.peek() == "*"

    def expand(self, tokens: Tokens) -> Iterator[Token]:
        """Each formula that opens is closed, and $$ is given as \\[ and \\]."""
        if self.project is None:
            return self._with_faults(self._run(tokens))
        return self._run(tokens)

    def formula(self, tokens: Tokens) -> list[Token]:
        """With the macros that are in force, and no effect on what follows."""
        machine = self.machine
        machine.meanings.open()
        with machine.apart(is_math=True):
            expanded = list(self._with_faults(self._run(tokens)))
        machine.meanings.close()
        return expanded

    def _with_faults(self, tokens: Iterator[Token]) -> Iterator[Token]:
        for token in tokens:
            is_doubtful = self.doubt and token.kind not in BLANK
            yield token.spelt(self.doubt, Kind.FAULT) if is_doubtful else token

    def _run(self, tokens: Tokens) -> Iterator[Token]:
        machine = self.machine
        with suppress(inputs.EndOfDocument):
            for preamble, run in groupby(tokens, self._preamble_of):
                seen = as_seen(run)
                if preamble is not None and is_style(preamble.name):
                    yield from inputs.run_style(machine, preamble, seen, seen[0])
                else:
                    yield from inputs.run_file(machine, seen)
        if machine.groups.formulas:
            outermost = machine.groups.formulas[0]
            yield from machine.groups.close(outermost, tokens[-1], is_abrupt=True)

    def _preamble_of(self, token: Token) -> Source | None:
        """The file that it is from, if that is given before the main one."""
        source, main = token.source, self.project and self.project.main
        return None if not main or source is main or source.path in (None, main.path) else source
