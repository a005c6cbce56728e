"""Room on Python's stack for any formula that is within lemmata's own limits."""

import sys

_FRAMES = 6000


def make_room_to_recurse() -> None:
    """For good, since lowering the limit could abort another thread that is past it."""
    sys.setrecursionlimit(max(sys.getrecursionlimit(), _FRAMES))
