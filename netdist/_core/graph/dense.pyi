from typing import Any

from numpy.typing import NDArray

from netdist._utils.arrays import Floats, Indices

class DenseMatrix:
    nonzero: int
    binary: bool
    finite: bool
    def __init__(self, matrix: NDArray[Any]) -> None: ...
    def symmetrise(self, relative: float) -> bool: ...
    def off_diagonal(self, out: Floats) -> Floats: ...
    def rows(self, n_loops: int, weighted: bool) -> tuple[Indices, Indices, Floats | None]: ...
