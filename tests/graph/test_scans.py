"""The checks of a caller's compressed rows, against their definitions."""

import numpy as np
import scipy.sparse as sp

from netdist._core.graph import scans


def test_only_sorted_symmetric_rows_pass(rng):
    """Symmetric rows, most with one entry changed, to a column out of range too."""
    for _ in range(2000):
        n = int(rng.integers(1, 6))
        upper = np.triu(rng.random((n, n)) < 0.5)
        matrix = sp.csr_array(upper | upper.T)
        indptr, indices = matrix.indptr.astype(np.int32), matrix.indices.astype(np.int32)
        if len(indices):
            indices[rng.integers(len(indices))] = rng.integers(-1, n + 1)
        arcs = list(zip(np.arange(n).repeat(np.diff(indptr)), indices, strict=True))
        is_canonical = arcs == sorted(set(arcs)) and all(0 <= v < n for _, v in arcs)
        is_symmetric = is_canonical and arcs == sorted((v, u) for u, v in arcs)
        loops = sum(u == v for u, v in arcs)
        assert scans.count_loops_if_canonical(indptr, indices) == (loops if is_canonical else -1)
        found = scans.count_loops_if_symmetric(indptr, indices, None)
        assert found == (loops if is_symmetric else -1)
