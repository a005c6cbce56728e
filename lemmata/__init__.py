"""lemmata checks the steps of mathematical derivations."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from lemmata.best_parameter import experiment, gamma, lemma_7_root, sample_size, sweep, tune
    from lemmata.checks import Incomplete, check, prove, recheck, report
    from lemmata.targets import load
    from numerics.certified import Certified
    from numerics.errors import InputError
    from numerics.gamma import Optimum
    from numerics.ridge import RidgePath, ridge_coefficients
    from numerics.sweeps import Sweep
    from theory.claims import Claim
    from theory.evaluation import evaluate
    from theory.papers import paper
    from theory.readers.circle_problems import circle_problem
    from theory.readers.sympy_extras import Exists, Forall, Named, Root
    from theory.results import Result

# Loaded on first use, so that computing γ* does not wait for SymPy and z3.
_MODULES = {
    "lemmata.best_parameter": "experiment gamma lemma_7_root sample_size sweep tune",
    "lemmata.checks": "Incomplete check prove recheck report",
    "lemmata.targets": "load",
    "numerics.certified": "Certified",
    "numerics.errors": "InputError",
    "numerics.gamma": "Optimum",
    "numerics.ridge": "RidgePath ridge_coefficients",
    "numerics.sweeps": "Sweep",
    "theory.claims": "Claim",
    "theory.evaluation": "evaluate",
    "theory.papers": "paper",
    "theory.readers.circle_problems": "circle_problem",
    "theory.readers.sympy_extras": "Exists Forall Named Root",
    "theory.results": "Result",
}
_HOMES = {name: module for module, names in _MODULES.items() for name in names.split()}

__all__ = [
    "Certified",
    "Claim",
    "Exists",
    "Forall",
    "Incomplete",
    "InputError",
    "Named",
    "Optimum",
    "Result",
    "RidgePath",
    "Root",
    "Sweep",
    "check",
    "circle_problem",
    "evaluate",
    "experiment",
    "gamma",
    "lemma_7_root",
    "load",
    "paper",
    "prove",
    "recheck",
    "report",
    "ridge_coefficients",
    "sample_size",
    "sweep",
    "tune",
]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'lemmata' has no attribute {name!r}")
    import_module("lemmata.wiring")
    globals()[name] = getattr(import_module(_HOMES[name]), name)
    return globals()[name]


def __dir__() -> list[str]:
    return __all__
