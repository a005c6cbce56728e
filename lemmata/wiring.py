"""Run before the other packages are used: checks that they are ours, and connects the notebook."""

import sys
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

_HOME = Path(__file__).resolve().parent.parent


def _refuse_clashes() -> None:
    for package in ("numerics", "theory", "reports"):
        if package in sys.modules:
            origin = getattr(sys.modules[package], "__file__", None)
        else:
            origin = getattr(find_spec(package), "origin", None)
        if origin is None or Path(origin).resolve() != _HOME / package / "__init__.py":
            raise ImportError(
                f"{origin or package} hides lemmata's own package {package}; rename it, "
                "or run Python with -P, or use the lemmata command"
            )


def _typeset(subject: object, format: str) -> str | None:
    from reports.notebook import typeset

    return typeset(subject, format)


_refuse_clashes()
import_module("numerics.terms.display").Displayed.typeset = _typeset
