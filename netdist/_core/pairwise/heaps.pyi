from netdist._utils.arrays import Counts, Floats

def offer_tile(
    tile: Floats, top: int, left: int, mirrored: bool, distances: Floats, indices: Counts
) -> None: ...
