from netdist._core.base.worker import Worker
from netdist._core.orbits.census import Census

class TriangleCounter(Worker):
    def __init__(self, lead: Worker | None, census: Census, keep: bool = ...) -> None: ...

class TriangleSummer(Worker):
    def __init__(self, lead: Worker | None, census: Census) -> None: ...
