"""lemmata checks the steps of mathematical derivations."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from lemmata.best_parameter import experiment, gamma
    from lemmata.targets import load
    from numerics.errors import InputError
    from numerics.gamma import Optimum
    from numerics.ridge import RidgePath, ridge_coefficients
    from theory.checking import check
    from theory.claims import Claim
    from theory.evaluation import evaluate
    from theory.papers import paper
    from theory.readers.circle_problems import circle_problem
    from theory.readers.sympy_extras import Exists, Forall, Named, Root
    from theory.results import Result

# Loaded on first use, so that computing γ* does not wait for SymPy and z3.
_HOMES = {
    "Claim": "theory.claims",
    "Exists": "theory.readers.sympy_extras",
    "Forall": "theory.readers.sympy_extras",
    "InputError": "numerics.errors",
    "Named": "theory.readers.sympy_extras",
    "Optimum": "numerics.gamma",
    "Result": "theory.results",
    "RidgePath": "numerics.ridge",
    "Root": "theory.readers.sympy_extras",
    "check": "theory.checking",
    "circle_problem": "theory.readers.circle_problems",
    "evaluate": "theory.evaluation",
    "experiment": "lemmata.best_parameter",
    "gamma": "lemmata.best_parameter",
    "load": "lemmata.targets",
    "paper": "theory.papers",
    "ridge_coefficients": "numerics.ridge",
}

__all__ = [
    "Claim",
    "Exists",
    "Forall",
    "InputError",
    "Named",
    "Optimum",
    "Result",
    "RidgePath",
    "Root",
    "check",
    "circle_problem",
    "evaluate",
    "experiment",
    "gamma",
    "load",
    "paper",
    "ridge_coefficients",
]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'lemmata' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return __all__
