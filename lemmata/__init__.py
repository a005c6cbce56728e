"""lemmata checks the steps of mathematical derivations."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from lemmata.best_parameter import experiment, gamma, lemma_7_root, sample_size, sweep, tune
    from lemmata.checks import Incomplete, check, prove, recheck, report
    from lemmata.minimizing import minimize
    from lemmata.targets import load
    from numerics.regularization.certified import Certified
    from numerics.regularization.gamma import Optimum
    from numerics.regularization.minima.curve import Uncertified
    from numerics.regularization.minima.minimum import Minimum
    from numerics.regularization.ridge import RidgePath, ridge_coefficients
    from numerics.regularization.sweeps import Sweep
    from numerics.terms.errors import InputError
    from theory.claims.claim import Claim
    from theory.claims.evaluation import evaluate
    from theory.claims.readers.circle_problems import circle_problem
    from theory.papers import paper
    from theory.running.results import Result
    from theory.symbolic.rates import Rate
    from theory.symbolic.sympy_extras import Exists, Forall, Named, Root

__version__ = "0.1.0"

# Loaded on first use, so that computing γ* does not wait for SymPy and z3.
_MODULES = {
    "lemmata.best_parameter": "experiment gamma lemma_7_root sample_size sweep tune",
    "lemmata.checks": "Incomplete check prove recheck report",
    "lemmata.minimizing": "minimize",
    "lemmata.targets": "load",
    "numerics.regularization.certified": "Certified",
    "numerics.terms.errors": "InputError",
    "numerics.regularization.gamma": "Optimum",
    "numerics.regularization.minima.curve": "Uncertified",
    "numerics.regularization.minima.minimum": "Minimum",
    "numerics.regularization.ridge": "RidgePath ridge_coefficients",
    "numerics.regularization.sweeps": "Sweep",
    "theory.claims.claim": "Claim",
    "theory.claims.evaluation": "evaluate",
    "theory.papers": "paper",
    "theory.claims.readers.circle_problems": "circle_problem",
    "theory.symbolic.rates": "Rate",
    "theory.symbolic.sympy_extras": "Exists Forall Named Root",
    "theory.running.results": "Result",
}
_HOMES = {name: module for module, names in _MODULES.items() for name in names.split()}

__all__ = [
    "Certified",
    "Claim",
    "Exists",
    "Forall",
    "Incomplete",
    "InputError",
    "Minimum",
    "Named",
    "Optimum",
    "Rate",
    "Result",
    "RidgePath",
    "Root",
    "Sweep",
    "Uncertified",
    "check",
    "circle_problem",
    "evaluate",
    "experiment",
    "gamma",
    "lemma_7_root",
    "load",
    "minimize",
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
