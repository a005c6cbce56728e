"""Deciding a step among many facts, most of which do not bear on it."""

from theory.search.premises.selection import relevant
from theory.search.premises.support import Support, supported

__all__ = ["Support", "relevant", "supported"]
