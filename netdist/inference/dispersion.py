"""Whether groups differ in spread: PERMDISP, Anderson, Biometrics 62, 245 (2006).

The statistic is one-way ANOVA on each graph's distance to the centroid of its group. Those
distances are not independent, so the centroids are found anew for each shuffle of the labels.
"""

import numpy as np

from netdist._utils.arrays import Counts, Floats
from netdist._utils.errors import InputError
from netdist.compare.squares import Squares
from netdist.inference.contrasts import Contrast
from netdist.inference.permanova import LEAST_VECTORS, Effect, between_units
from netdist.inference.permutation import TIE, empirical_p, map_shuffles, unshuffled

# The two members of a pair are equally far from their centroid, whatever the spread.
LEAST_MEMBERS = 3
# Where no group has a larger share of the graphs, a product would mostly multiply by zero.
SMALL_SHARE = 0.1


def effect(squares: Squares, codes: Counts) -> Effect:
    """The share of the variance in distances to the centroids that the groups explain, and F."""
    r2 = float(_shares(squares, codes, unshuffled(len(codes)))[0])
    df = int(codes.max())
    return Effect(df, r2, r2 / (1 - r2) * (len(codes) - df - 1) / df if r2 < 1 - TIE else np.inf)


def p_value(
    squares: Squares, codes: Counts, contrast: Contrast, permutations: int, rng: np.random.Generator
) -> float:
    if contrast.subjects is not None:
        codes = codes[np.unique(contrast.subjects, return_index=True)[1]]
    if np.bincount(codes).min() < LEAST_MEMBERS:
        units = "graphs" if contrast.subjects is None else "subjects"
        raise InputError(f"comparing spreads needs at least {LEAST_MEMBERS} {units} in each group")
    squares = between_units(squares, contrast)

    def statistic(shuffles: Counts) -> Floats:
        return _shares(squares, codes, shuffles)

    batch = 4 * LEAST_VECTORS // int(codes.max() + 1)
    nulls = np.concatenate(map_shuffles(statistic, contrast.blocks, permutations, batch, rng))
    return float(empirical_p(statistic(unshuffled(len(codes)))[0], nulls))


def _shares(squares: Squares, codes: Counts, shuffles: Counts) -> Floats:
    """R² for each shuffle, in which graph ``shuffle[i]`` takes the label of i."""
    sizes = np.bincount(codes)
    averaging = np.eye(len(sizes))[codes] / sizes
    by_lookup = squares.is_held and sizes.max() <= SMALL_SHARE * len(codes)
    to_members = (_by_lookup if by_lookup else _by_product)(squares, codes, shuffles) / sizes[codes]
    to_centroid = to_members - (to_members @ averaging)[:, codes] / 2
    # A small group lies nearer to its own centroid: Stier et al., Ecology 94, 1057 (2013).
    radii = np.sqrt(to_centroid.clip(0) * (sizes / np.maximum(sizes - 1, 1))[codes])
    radii -= radii.mean(axis=1, keepdims=True)
    total = np.square(radii).sum(axis=1)
    return np.square(radii @ averaging) @ sizes / np.where(total > TIE, total, np.inf)


def _by_product(squares: Squares, codes: Counts, shuffles: Counts) -> Floats:
    """For each shuffle and label: the sum of the squares from its graph to its group."""
    members = np.zeros((len(shuffles), codes.max() + 1, len(codes)))
    own = np.arange(len(shuffles))[:, None], codes, shuffles
    members[own] = 1
    return squares.times(members.reshape(-1, len(codes))).reshape(members.shape)[own]


def _by_lookup(squares: Squares, codes: Counts, shuffles: Counts) -> Floats:
    """The same for many small groups, from just the distances within them."""
    sums, whole = np.empty(shuffles.shape), squares.whole()
    for code in range(codes.max() + 1):
        graphs = shuffles[:, codes == code]
        within = whole.take(graphs[:, :, None] * len(codes) + graphs[:, None, :])
        sums[:, codes == code] = np.einsum("ijk->ij", within)
    return sums
