from netdist._core.base.worker import Worker
from netdist._utils.arrays import Counts, Indices

MAX_NODES: int

class SmallPortraitWorker(Worker):
    def __init__(
        self, lead: Worker | None, indptr: Indices, indices: Indices, offsets: Counts
    ) -> None: ...
    def cells(self) -> Counts: ...
