from collections.abc import Callable
from typing import Any

from netdist._utils.arrays import Floats, Indices

def from_edges(
    n: int,
    sources: Indices,
    targets: Indices,
    weights: Floats | None,
    directed: bool,
    tolerance: float,
    run: Callable[..., list[Any]] | None = None,
) -> tuple[Indices, Indices, Floats | None, int, tuple[int, int] | None]: ...
