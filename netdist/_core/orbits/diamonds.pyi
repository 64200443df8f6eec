from netdist._core.base.worker import Worker
from netdist._core.orbits.bit_matrix import BitMatrix
from netdist._core.orbits.census import Census

IS_SUPPORTED: bool

class DiamondCounter(Worker):
    def __init__(self, lead: Worker | None, census: Census, matrix: BitMatrix) -> None: ...
