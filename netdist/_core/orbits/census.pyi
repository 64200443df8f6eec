from netdist._core.orbits.ranked import RankedGraph

class Census:
    size: int
    for_edges: bool
    has_edges: bool
    def __init__(self, graph: RankedGraph, size: int, for_edges: bool) -> None: ...
    def close_triangles(self) -> None: ...
