from collections.abc import Callable
from typing import IO, Any, Self

from netdist._utils.arrays import Counts, Floats, Indices

MISSING: frozenset[str]
CROSSES: frozenset[str]

class LineError(ValueError):
    line: int

def read_bytes(stream: IO[bytes], size: int) -> bytes: ...

class Splitter:
    def __init__(
        self, data: bytes, delimiter: str, comments: str, offset: int = 0, line: int = 1
    ) -> None: ...
    def __iter__(self) -> Self: ...
    def __next__(self) -> tuple[int, int, list[str], int]: ...
    def columns(
        self,
        ends: tuple[int, ...],
        tags: tuple[int, ...],
        first: int,
        stop: int,
        least: int,
        most: int,
        marks: str,
        matrix: bool,
        run: Callable[..., list[Any]],
        gaps: bool = False,
        call_both: Callable[..., None] | None = None,
        piece_bytes: int = ...,
    ) -> tuple[list[Counts | list[str]], Indices, Floats]: ...
