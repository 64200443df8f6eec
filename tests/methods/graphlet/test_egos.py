from math import comb

import networkx as nx
import pytest

import netdist as nd
from netdist.methods.graphlet import egos
from tests.oracles.graphlet_distances import ego_counts
from tests.support import reference, reference_graph

GRAPHS = {
    "sparse": nx.gnp_random_graph(70, 0.03, seed=1),
    "middling": nx.gnp_random_graph(65, 0.15, seed=2),
    "dense": nx.gnp_random_graph(33, 0.7, seed=3),
    "hubs": nx.powerlaw_cluster_graph(100, 3, 0.7, seed=4),
    "geometric": nx.random_geometric_graph(64, 0.25, seed=5),
    "loops": nx.Graph([(0, 0), (1, 1), (1, 2), (2, 3), (3, 4), (5, 6)]),
    "no edges": nx.empty_graph(3),
}


def counted(graph, size):
    graph = nd.as_graph(graph)
    rows = zip(*egos.ego_graphlets(graph, size), strict=True)
    return {graph.nodes[centre]: [n, *counts] for centre, n, counts in rows}


@pytest.mark.parametrize("size", [3, 4, 5])
@pytest.mark.parametrize("name", GRAPHS)
def test_equals_counting_each_ego_network(name, size, monkeypatch):
    monkeypatch.setattr(egos, "UNION_NODES", 300)
    assert counted(GRAPHS[name], size) == ego_counts(GRAPHS[name], size)


@pytest.mark.parametrize("size", [3, 4])
def test_totals_need_no_orbits_unless_they_could_wrap(size, monkeypatch):
    expected = ego_counts(GRAPHS["hubs"], size)
    with monkeypatch.context() as patch:
        patch.delattr(egos, "count_orbits")
        assert counted(GRAPHS["hubs"], size) == expected
    monkeypatch.delattr(egos, "small_totals")
    monkeypatch.setattr(egos, "totals_fit", lambda ranked: False)
    assert counted(GRAPHS["hubs"], size) == expected


def test_leaves_are_not_copied(monkeypatch):
    total, sizes = egos.small_totals, []
    monkeypatch.setattr(egos, "small_totals", lambda *args: sizes.append(args[0].n) or total(*args))
    assert counted(nx.star_graph(9), 3)[1] == [10, 9, 36, 0]
    assert sizes == [2]  # the hub, and the last node, which always stays


@pytest.mark.parametrize("seed", range(12))
def test_equal_ego_networks_are_counted_once(seed, monkeypatch):
    graph = nx.gnp_random_graph(14, (0.1, 0.2, 0.5)[seed % 3], seed=seed)
    graph.add_edges_from((node % 3, node) for node in range(8, 30))
    graph.add_edges_from([(20, 23), (23, 26), (21, 1), (24, 1), (40, 41), (5, 5)])
    monkeypatch.setattr(egos, "HUB_DEGREE", 1)
    assert counted(graph, 4) == ego_counts(graph, 4)


@pytest.mark.parametrize("size", [4, 5])
def test_the_rim_of_a_wheel_shares_one_count(size, monkeypatch):
    graph = nx.disjoint_union(nx.wheel_graph(300), nx.star_graph(300))
    count, calls = egos._count_in_copies, []
    monkeypatch.setattr(
        egos, "_count_in_copies", lambda *args: calls.append(args[1]) or count(*args)
    )
    assert counted(graph, size)[7] == [300, *nd.graphlet_counts(nx.wheel_graph(300), size)]
    assert len(calls[0]) <= 4


@pytest.fixture(scope="module")
def wide():
    """Neighbourhoods of more than one word, that some ego networks hold only in part."""
    graph = nx.gnp_random_graph(80, 0.93, seed=1)
    graph.add_edges_from([(0, 80), (1, 81), (80, 82), (81, 83), (2, 83), (82, 84)])
    graph = nx.relabel_nodes(graph, {0: 85})
    return graph, ego_counts(graph, 4)


def test_wide_neighbourhoods(wide):
    assert counted(wide[0], 4) == wide[1]


def test_a_large_sparse_graph():
    found = counted(nx.circulant_graph(30_000, [1, 2]), 4)
    assert set(map(tuple, found.values())) == {
        tuple(ego_counts(nx.circulant_graph(20, [1, 2]), 4)[0])
    }


def test_counts_past_32_bits():
    graph = nx.star_graph(3000)
    nx.add_path(graph, [1, "a", "b"])
    assert counted(graph, 4)[2] == [3001, 3000, comb(3000, 2), 0, 0, comb(3000, 3), 0, 0, 0, 0]


def test_sums_equal_the_r_package():
    for name, sums in reference("netdis_netemd")["computed_here"]["netdis"][
        "ego_count_sums"
    ].items():
        rows = [row for row in counted(reference_graph(name), 4).values() if row[0] >= 3]
        assert [len(rows), *map(sum, zip(*rows, strict=True))] == list(sums.values())
