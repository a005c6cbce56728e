"""The built-in papers. Nothing outside this package knows a claim's id."""

from importlib import import_module

from numerics.errors import InputError
from theory.papers.paper import Paper

DEFAULT_PAPER = "cucker-smale"
BUILT_IN = {"cucker-smale": "theory.papers.cucker_smale"}


def built_in(name: str = DEFAULT_PAPER) -> Paper:
    """A built-in paper, which maps each id to its claim."""
    if name not in BUILT_IN:
        raise InputError(f"there is no built-in paper {name!r}; there is {', '.join(BUILT_IN)}")
    paper: Paper = import_module(BUILT_IN[name]).PAPER
    return paper
