"""The p-value of a test that draws from its null model."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike


def monte_carlo_p(as_extreme: ArrayLike, draws: int) -> Any:
    """The share of the draws that are as extreme as the observed value, which counts as one.

    That keeps the test valid: Phipson and Smyth, Stat. Appl. Genet. Mol. Biol. 9, 39 (2010).

    >>> monte_carlo_p([0, 49], 99).tolist()
    [0.01, 0.5]
    """
    return (np.asarray(as_extreme, float) + 1) / (draws + 1)
