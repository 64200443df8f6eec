from netdist._core.base.worker import Worker
from netdist._utils.arrays import Counts, Indices

class SmallShellWorker(Worker):
    def __init__(
        self,
        lead: Worker | None,
        indptr: Indices,
        indices: Indices,
        offsets: Counts,
        sizes: Counts,
        volumes: Counts,
        inside: Counts,
        paths: Counts,
        triangles: Counts,
    ) -> None: ...
