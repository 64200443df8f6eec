"""The 4-node passes on a bit matrix, against brute force and against the sparse passes."""

import networkx as nx
import numpy as np
import pytest

import netdist as nd
from netdist._core.orbits import diamonds
from netdist._core.orbits.bit_matrix import is_dense
from netdist.graphlets import undirected
from tests.oracles.graphlets import undirected_orbits


def count_by(route, graph, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(undirected, "is_dense", lambda _: route != "sparse")
        if route == "without diamonds":  # as on a processor that cannot extract bits
            patch.setattr(diamonds, "IS_SUPPORTED", False)
        return nd.orbit_counts(graph, n_jobs=3)


@pytest.mark.parametrize("route", ["sparse", "dense", "without diamonds"])
def test_each_route_equals_brute_force(route, monkeypatch):
    for seed in range(12):
        graph = nx.gnp_random_graph(1 + seed, 0.1 + seed % 4 / 4, seed=seed)
        expected = undirected_orbits(graph)[0][:, :15]
        np.testing.assert_array_equal(count_by(route, graph, monkeypatch), expected)


def with_leaves(core, n_leaves):
    core.add_edges_from((leaf % 3, len(core)) for leaf in range(n_leaves))
    return core


@pytest.mark.parametrize(
    "build",
    [
        lambda: nx.gnm_random_graph(512, 4000, seed=1),
        lambda: nx.gnm_random_graph(1300, 3000, seed=1),
        lambda: nx.gnp_random_graph(600, 0.3, seed=1),
        lambda: with_leaves(nx.powerlaw_cluster_graph(1100, 9, 0.6, seed=1), 1500),
        lambda: with_leaves(nx.complete_graph(70), 900),
        lambda: nx.complete_bipartite_graph(40, 900),
    ],
    ids=["one block", "isolated nodes", "several words", "hubs", "leaves", "twins"],
)
def test_blocks_and_words(build, cpu_level, monkeypatch):
    graph = nd.as_graph(build())
    expected = count_by("sparse", graph, monkeypatch)
    np.testing.assert_array_equal(count_by("dense", graph, monkeypatch), expected)


def test_only_dense_graphs_get_a_matrix():
    def takes_matrix(graph):
        return is_dense(undirected.rank_by_degree(nd.as_graph(graph)))

    assert takes_matrix(nx.gnp_random_graph(300, 0.1, seed=1))
    assert not takes_matrix(nx.grid_2d_graph(40, 40))
