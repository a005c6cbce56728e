"""The built-in papers. Nothing outside this package knows a claim's id."""

from importlib import import_module

from numerics.terms.errors import InputError
from theory import DEFAULT_PAPER
from theory.papers.model import Paper

BUILT_IN = {
    DEFAULT_PAPER: "theory.papers.cucker_smale.printed",
    "cucker-smale-repaired": "theory.papers.cucker_smale.repaired",
    "poggio": "theory.papers.poggio",
    "standard": "theory.papers.standard",
}


def paper(name: str = DEFAULT_PAPER) -> Paper:
    """A built-in paper, which maps each id to its claim."""
    if name not in BUILT_IN:
        raise InputError(f"there is no built-in paper {name!r}; there are {', '.join(BUILT_IN)}")
    found: Paper = import_module(BUILT_IN[name]).PAPER
    return found
