"""Emptying the memos, so that the work counted for a claim owes nothing to those before it.

A bounded `lru_cache` is such a memo. A plain `cache` is a table that lasts, and counts no work.
"""

import gc
import sys
from functools import cache
from typing import Any

from numerics.terms import work

_PACKAGES = ("numerics.", "theory.")


@cache
def _memos_of(module: str) -> list[Any]:
    """Also those of its classes' methods."""
    members = list(vars(sys.modules[module]).values())
    members += [own for each in members if isinstance(each, type) for own in vars(each).values()]
    memos = (each for each in members if isinstance(each, type(_memos_of)))
    return [memo for memo in memos if memo.cache_parameters()["maxsize"] is not None]


def forget() -> None:
    for module in [name for name in sys.modules if name.startswith(_PACKAGES)]:
        for memo in _memos_of(module):
            memo.cache_clear()
    for forgetter in work.FORGETTERS:
        forgetter()
    gc.collect(1)  # cheap now, when only the last claim's cycles are left to look through
