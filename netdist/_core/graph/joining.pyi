from collections.abc import Iterable
from typing import Any

from netdist._utils.arrays import Counts, Indices

class Parts:
    n_nodes: int
    n_arcs: int
    n_loops: int
    any_weighted: bool
    any_directed: bool
    def __init__(self, graphs: Iterable[Any]) -> None: ...
    def join(self) -> tuple[Indices, Indices, Counts]: ...
