"""Counts and lists, as messages word them."""

from collections.abc import Sequence


def counted(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count} {noun}s"


def abridged(items: Sequence[str], most: int) -> list[str]:
    """The first few, and dots for any others."""
    return [*items[:most], "..."] if len(items) > most else list(items)
