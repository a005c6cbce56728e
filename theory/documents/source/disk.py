"""The one door from a document's reading to the file system, which remembers what went through."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from numerics.terms.errors import InputError
from theory.claims.readers.text_files import announce

Answer = TypeVar("Answer")
_FAULTS = (InputError, OSError, RuntimeError, ValueError)


class Disk:
    def __init__(self) -> None:
        self.answered: list[tuple[Callable[..., object], tuple[object, ...], object]] = []

    def ask(self, question: Callable[..., Answer], *arguments: object) -> Answer:
        """`question` is a function that can be pickled."""
        for path in (own for own in arguments if isinstance(own, Path)):
            announce(path)
        try:
            answer = question(*arguments)
        except _FAULTS as error:
            self.answered.append((question, arguments, (type(error), str(error))))
            raise
        self.answered.append((question, arguments, answer))
        return answer

    def is_unchanged(self) -> bool:
        """In order, so that no file is read which a new reading would no longer come to."""
        now = Disk()
        for question, arguments, answer in self.answered:
            with suppress(*_FAULTS):
                now.ask(question, *arguments)
            if now.answered.pop()[2] != answer:
                return False
        return True
