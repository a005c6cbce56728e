"""lemmata checks the steps of mathematical derivations."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from lemmata.best_parameter import gamma
    from numerics.errors import InputError
    from numerics.gamma import Optimum
    from theory.checking import check
    from theory.claims import Claim
    from theory.evaluation import evaluate
    from theory.papers import paper
    from theory.readers.sympy_extras import Exists, Named, Root
    from theory.results import Result

# Loaded on first use, so that computing γ* does not wait for SymPy and z3.
_HOMES = {
    "Claim": "theory.claims",
    "Exists": "theory.readers.sympy_extras",
    "InputError": "numerics.errors",
    "Named": "theory.readers.sympy_extras",
    "Optimum": "numerics.gamma",
    "Result": "theory.results",
    "Root": "theory.readers.sympy_extras",
    "check": "theory.checking",
    "evaluate": "theory.evaluation",
    "gamma": "lemmata.best_parameter",
    "paper": "theory.papers",
}

__all__ = [
    "Claim",
    "Exists",
    "InputError",
    "Named",
    "Optimum",
    "Result",
    "Root",
    "check",
    "evaluate",
    "gamma",
    "paper",
]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'lemmata' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return __all__
