"""One term tested in many variables at once, with p-values that allow for their number.

The statistic that is shuffled is the partial R², which rises with F and with |t|. With the
variables' residuals scaled to length 1, a batch of shuffles is one matrix product.
"""

import threading
from collections.abc import Callable
from typing import Any

import numpy as np

from netdist._utils.arrays import Counts, Floats, Indices
from netdist.inference.contrasts import Contrast, leverages
from netdist.inference.permutation import (
    BATCH_ENTRIES,
    TIE,
    empirical_p,
    map_shuffles,
    unshuffled,
)
from netdist.inference.sample import subject_means

# With fewer vectors than this in a batch, a product waits for the variables to come from memory.
LEAST_VECTORS = 64


class MassUnivariate:
    """The test of a contrast in each column of ``values``, which has a row for each graph."""

    def __init__(
        self, values: Floats, contrast: Contrast, permutations: int, rng: np.random.Generator
    ) -> None:
        self._contrast, self._permutations, self._rng = contrast, permutations, rng
        residuals = contrast.residuals(values)
        lengths = _lengths(residuals)
        self.varies = lengths > 1e-12 * _lengths(values)
        """False for a variable that the rest of the model leaves nothing of. It has no test."""
        self._variances = _relative_variances(values, lengths, contrast)
        residuals /= np.where(self.varies, lengths, np.inf)
        self._residuals = residuals
        self._observed = self._partial_r2(unshuffled(len(residuals)))[0]

    @property
    def statistics(self) -> Floats:
        """t for one degree of freedom, and else F."""
        contrast, r2 = self._contrast, self._observed
        f = np.divide(r2, 1 - r2, out=np.full_like(r2, np.inf), where=r2 < 1 - 1e-13)
        f *= contrast.residual_df / contrast.df
        return (
            f if contrast.df > 1 else np.copysign(np.sqrt(f), contrast.basis[0] @ self._residuals)
        )

    def max_p(self) -> Floats:
        """Family-wise p-values by the maximum statistic: Nichols and Holmes, HBM 15, 1 (2002)."""
        return empirical_p(self._observed, np.concatenate(self._nulls(lambda r2: r2.max(axis=1))))

    def fdr_p(self) -> Floats:
        """Benjamini and Hochberg's adjusted p-values.

        The shuffles of all variables are pooled, as by Storey and Tibshirani, PNAS 100, 9440
        (2003). A variable's own shuffles could not give a p small enough to survive.
        """
        from scipy.stats import false_discovery_control

        p = np.ones(len(self.varies))
        observed = self._observed[self.varies]
        order = np.argsort(observed)  # ascending keys keep the searches in cache
        least = observed[order] - TIE

        def as_large(r2: Floats) -> Counts:
            pooled = r2.compress(self.varies, axis=1).ravel()
            pooled.sort()
            return len(pooled) - np.searchsorted(pooled, least)

        counts, lock = as_large(self._observed[None]), threading.Lock()

        def add(r2: Floats) -> None:  # a table of counts for each batch would outgrow memory
            found = as_large(r2)
            with lock:
                np.add(counts, found, out=counts)

        if len(observed):
            self._nulls(add)
            raw = counts / (len(observed) * (self._permutations + 1))
            p[np.flatnonzero(self.varies)[order]] = false_discovery_control(raw)
        return p

    def components(
        self, sources: Indices, targets: Indices, threshold: float
    ) -> tuple[Counts, Counts, Floats]:
        """The network-based statistic, where each variable is an edge between these nodes.

        Returns each edge's component, or -1; and their sizes and p-values, the largest first.
        """
        contrast, n_nodes = self._contrast, int(max(sources.max(), targets.max())) + 1
        f = threshold**2 if contrast.df == 1 else threshold
        cut = f * contrast.df / (f * contrast.df + contrast.residual_df)

        def join(r2: Floats) -> tuple[Counts, Counts, Counts]:
            """The row, edge and component of each entry above the cut. Rows are disjoint graphs."""
            rows, edges = np.divmod(np.flatnonzero(r2 > cut), r2.shape[1])
            ends = rows * n_nodes + sources[edges], rows * n_nodes + targets[edges]
            return rows, edges, _edge_components(*ends, len(r2) * n_nodes)

        def largest(r2: Floats) -> Counts:
            rows, _, labels = join(r2)
            sizes = np.zeros(len(r2), np.int64)
            np.maximum.at(sizes, rows, np.bincount(labels)[labels])
            return sizes

        _, edges, labels = join(self._observed[None])
        _, labels, sizes = np.unique(labels, return_inverse=True, return_counts=True)
        order = np.argsort(-sizes, kind="stable")
        membership = np.full(len(sources), -1)
        membership[edges] = np.argsort(order)[labels]
        nulls = np.concatenate(self._nulls(largest)) if len(sizes) else np.empty(0)
        return membership, sizes[order], empirical_p(sizes[order], nulls)

    def _nulls(self, summary: Callable[[Floats], Any]) -> list[Any]:
        """A summary of the partial R² of each batch of shuffles."""
        contrast = self._contrast
        vectors = max(BATCH_ENTRIES // max(self._residuals.shape), LEAST_VECTORS)
        return map_shuffles(
            lambda shuffles: summary(self._partial_r2(shuffles)),
            contrast.blocks,
            self._permutations,
            vectors // contrast.df,
            self._rng,
        )

    def _partial_r2(self, shuffles: Counts) -> Floats:
        bases = self._contrast.shuffled(shuffles)
        r2 = bases.reshape(-1, bases.shape[2]) @ self._residuals
        r2 *= r2
        if self._contrast.df > 1:
            r2 = r2.reshape(len(shuffles), self._contrast.df, -1).sum(axis=1)
        if self._variances is not None:
            r2 /= r2 + (1 - r2) * (leverages(bases) @ self._variances)
        return r2


def _relative_variances(values: Floats, lengths: Floats, contrast: Contrast) -> Floats | None:
    """How much each subject's mean of each variable varies, if they have unequal numbers of graphs.

    The variance of a mean of m graphs is that between subjects plus 1/m of that within them.
    """
    if contrast.subjects is None or not np.ptp(counts := np.bincount(contrast.subjects)):
        return None
    deviations = values - subject_means(values, contrast.subjects)[contrast.subjects]
    within = _lengths(deviations) ** 2 / (len(values) - len(counts))
    total = lengths**2 / (contrast.residual_df + contrast.df)
    between = (total - within * np.mean(1 / counts)).clip(np.finfo(float).tiny)
    variances = between + within / counts[:, None]
    return variances / variances.mean(axis=0)


def _lengths(columns: Floats) -> Floats:
    return np.sqrt(np.einsum("ij,ij->j", columns, columns))


def _edge_components(sources: Counts, targets: Counts, n_nodes: int) -> Counts:
    """The label of each edge's connected component, whatever the directions."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    graph = coo_array((np.ones(len(sources)), (sources, targets)), (n_nodes, n_nodes))
    return connected_components(graph, directed=False)[1][sources]
