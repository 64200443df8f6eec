"""Graphs large enough for the passes to prefetch, against their small parts."""

import networkx as nx
import numpy as np
import pytest
import scipy.sparse as sp

import netdist as nd


@pytest.mark.parametrize(("size", "copies"), [(4, 700), (5, 100)])
def test_shuffled_copies_have_the_counts_of_one(size, copies, rng):
    """Shuffling keeps the copies from being counted piece by piece."""
    one = nx.to_scipy_sparse_array(nx.powerlaw_cluster_graph(400, 2, 0.5, seed=1))
    order = rng.permutation(400 * copies)
    many = sp.block_diag([one] * copies, format="csr")[order][:, order]
    found = nd.orbit_counts(many, size, n_jobs=2)
    assert np.array_equal(found, nd.orbit_counts(one, size)[order % 400])


@pytest.mark.parametrize("n_jobs", [1, 3])
def test_few_triangles_and_squares_among_many_nodes(n_jobs, rng):
    """Here the ends of wedges are hashed, and triangles sought only where the squares saw some."""
    one = nx.barabasi_albert_graph(4000, 3, seed=1)
    expected = nd.orbit_counts(one, 5)[:, :15]
    assert expected[:, 3].tolist() == list(nx.triangles(one).values())
    order = rng.permutation(4000 * 20)
    many = sp.block_diag([nx.to_scipy_sparse_array(one)] * 20, format="csr")[order][:, order]
    assert np.array_equal(nd.orbit_counts(many, n_jobs=n_jobs), expected[order % 4000])


def test_sparse_and_dense_parts_take_turns(cpu_level):
    """The squares pass picks its way by the batch before; 5-node counts always go the same way."""
    parts = [nx.gnm_random_graph(n, m, seed=n) for n, m in [(900, 2500), (50, 700), (800, 3000)]]
    graph = nx.disjoint_union_all(parts)
    assert np.array_equal(nd.orbit_counts(graph), nd.orbit_counts(graph, 5)[:, :15])
