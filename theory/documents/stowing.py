"""A value as bytes, with the objects of one type kept out of it, so that others can stand in."""

import pickle
from collections.abc import Sequence
from io import BytesIO
from typing import Any, TypeVar

Apart = TypeVar("Apart")


def stowed(value: object, kind: type[Apart]) -> tuple[bytes, list[Apart]]:
    """A pickler walks it, as that is far quicker than any walk in Python."""
    apart, stream = list[Apart](), BytesIO()

    def reduced(own: Apart) -> tuple[object, tuple[int]]:
        apart.append(own)
        return _kept_apart, (len(apart) - 1,)

    pickler = pickle.Pickler(stream)
    pickler.dispatch_table = {kind: reduced}  # type: ignore[dict-item]
    pickler.dump(value)
    return stream.getvalue(), apart


def unstowed(content: bytes, apart: Sequence[object]) -> Any:
    class Unpickler(pickle.Unpickler):
        def find_class(self, module: str, name: str) -> Any:
            is_ours = (module, name) == (__name__, _kept_apart.__name__)
            return apart.__getitem__ if is_ours else super().find_class(module, name)

    return Unpickler(BytesIO(content)).load()


def _kept_apart(_: int) -> None:
    """Its name stands in the pickle for the look-up of an object."""
