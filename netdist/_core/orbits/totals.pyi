import numpy as np
from numpy.typing import NDArray

from netdist._core.orbits.census import Census
from netdist._utils.arrays import Counts, Indices

def sum_patterns(census: Census, starts: Counts, degrees: Indices) -> NDArray[np.uint64]: ...
