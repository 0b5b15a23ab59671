"""Objects as bytes, for another process."""

import pickle
from collections.abc import Sequence
from io import BytesIO
from typing import Any

import cloudpickle


class Wire:
    """Both ends have the kept objects, so a user's class comes back as itself and not as a copy."""

    def __init__(self, keep: Sequence[Any] = ()) -> None:
        self._keep = list(keep)

    def dumps(self, value: Any) -> bytes:
        places, buffer = {id(kept): place for place, kept in enumerate(self._keep)}, BytesIO()

        class Pickler(cloudpickle.Pickler):  # type: ignore[misc]
            def reducer_override(self, other: Any) -> Any:
                if id(other) in places:
                    return _kept, (places[id(other)],)
                return super().reducer_override(other)

        Pickler(buffer).dump(value)
        return buffer.getvalue()

    def loads(self, data: bytes) -> Any:
        keep = self._keep

        class Unpickler(pickle.Unpickler):
            def find_class(self, module: str, name: str) -> Any:
                is_kept = (module, name) == (__name__, _kept.__name__)
                return keep.__getitem__ if is_kept else super().find_class(module, name)

        return Unpickler(BytesIO(data)).load()


def _kept(place: int) -> Any:
    raise pickle.UnpicklingError("this needs the wire that wrote it")
