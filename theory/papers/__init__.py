"""The built-in papers. Nothing outside this package knows a claim's id."""

import sys
from importlib import import_module

from numerics.terms.errors import InputError
from theory import DEFAULT_PAPER
from theory.claims.claim import Claim
from theory.papers.model import Paper
from theory.running.expecting import expect_work
from theory.running.storage import Storage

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


def kept_paper(name: str) -> Paper:
    """The same from the cache, which spares importing SymPy and reading each formula."""
    if BUILT_IN[name] in sys.modules:
        return paper(name)
    storage = Storage("papers")
    found: Paper | None = storage.get(name)
    if found is None:
        expect_work(workers=2)
        found = paper(name)
        for claim in (entry for entry in found.entries if isinstance(entry, Claim)):
            _ = claim.logic, claim.statement  # so that they are kept with it
        storage.put(name, found)
    return found
