"""Many middling arrays, cut from a few large ones.

NumPy asks Linux for huge pages only for a large array. Without them, faulting in the weights of a
collection of matrices takes longer than comparing them.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

import numpy as np

from netdist._utils.arrays import Floats

SLAB_SIZE = 2**22
"""In floats. It is also the most that one array can keep from being freed."""
PLAIN_SIZE = 2**16
"""The first arrays, up to this many floats, stand alone, so that a short job needs no slab."""
GROWTH = 4
"""A slab is at most this many times what was taken before it."""

_current: ContextVar["Slabs | None"] = ContextVar("netdist_slabs", default=None)


class Slabs:
    """The source of one collection's arrays, for any number of threads."""

    def __init__(self) -> None:
        self._free, self._given, self._lock = np.empty(0), 0, threading.Lock()

    @contextmanager
    def in_use(self) -> Iterator[None]:
        """Meanwhile :func:`empty` takes from these."""
        token = _current.set(self)
        try:
            yield
        finally:
            _current.reset(token)

    def take(self, size: int) -> Floats:
        with self._lock:
            if size > len(self._free):
                wanted = min(SLAB_SIZE, GROWTH * self._given) * (self._given > PLAIN_SIZE)
                self._free = np.empty(max(size, wanted))
            array, self._free = self._free[:size], self._free[size:]
            self._given += size
        return array


def empty(size: int) -> Floats:
    """A vector from the slabs in use, if there are any."""
    return np.empty(size) if (slabs := _current.get()) is None else slabs.take(size)
