"""Lets a notebook typeset an object, without this layer knowing how."""

from collections.abc import Callable
from typing import ClassVar, NoReturn


class Displayed:
    # Set by the front door. It takes the object and "html" or "latex".
    typeset: ClassVar[Callable[[object, str], str | None]] = lambda subject, format: None

    def _repr_html_(self) -> str | None:
        return Displayed.typeset(self, "html")

    def _repr_latex_(self) -> str | None:
        return Displayed.typeset(self, "latex")


class NoBoolean:
    def __bool__(self) -> NoReturn:
        raise TypeError(
            'this is not a Boolean; compare a verdict, as in result.verdict == "proved"'
        )
