from netdist._core.orbits.ranked import RankedGraph
from netdist._utils.arrays import Counts, Indices

class EgoCopier:
    def __init__(self, graph: RankedGraph) -> None: ...
    def copy(
        self, centres: Indices, limits: Counts, most_nodes: int, leaves: bool
    ) -> tuple[Counts, Counts, RankedGraph | None, tuple[Indices, Indices], Indices]: ...
