import pickle

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import netdist as nd
from netdist import Graph


@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("seed", range(10))
def test_rows_equal_a_dense_sum(seed, directed):
    rng = np.random.default_rng(seed)
    n = rng.integers(1, 12)
    edges = rng.integers(n, size=(rng.integers(60), 2))
    if not directed:
        edges.sort(axis=1)
    weights = rng.integers(2, 9, len(edges))
    expected = np.zeros((n, n))
    np.add.at(expected, tuple(edges.T), weights)
    n_edges = np.count_nonzero(expected)
    if not directed:
        expected += np.triu(expected, 1).T

    g = Graph.from_edges(edges, nodes=n, weights=weights, directed=directed)
    assert np.array_equal(g.to_scipy().toarray(), expected)
    assert g.to_scipy().has_canonical_format
    assert g.n_edges == n_edges
    assert g.edges() == list(dict.fromkeys(map(tuple, edges.tolist())))
    assert g.edge_weights().tolist() == [expected[edge] for edge in g.edges()]
    bare = Graph(range(n), *g.topology(), None, directed, 0).to_scipy().toarray()
    assert np.array_equal(bare, (expected > 0) & ~np.eye(n, dtype=bool))


def test_nodes_come_in_order_of_appearance_and_keep_their_type():
    assert Graph.from_edges([(11, "11"), (5, 11)]).nodes == (11, "11", 5)
    assert Graph.from_edges(np.array([[7, 3], [3, 9]])).nodes == (7, 3, 9)
    assert Graph.from_edges([((0, 0), (0, 1))]).nodes == ((0, 0), (0, 1))
    assert Graph.from_edges(pd.DataFrame({"u": [1], "v": ["a"]})).nodes == (1, "a")


def test_isolated_nodes_count():
    assert Graph.from_edges([(2, 1)], nodes=4).nodes == (0, 1, 2, 3)
    assert Graph.from_edges([], nodes=["a"]).n_nodes == 1


def test_an_edge_listed_both_ways_is_one_edge():
    assert Graph.from_edges([(0, 1), (1, 0)], weights=[3, 3]).edges(weights=True) == [(0, 1, 3)]
    assert not Graph.from_edges([(0, 1), (1, 0), (0, 1)]).weighted


@pytest.mark.parametrize(
    ("edges", "options", "message"),
    [
        ([], {}, "no nodes"),
        ([(0, 1, 2.5)], {}, "pair of nodes"),
        (["ab"], {}, "pair of nodes"),
        ([(0, None)], {}, "missing end"),
        (np.array([[0, np.nan]]), {}, "missing end"),
        (np.zeros((2, 3), int), {}, r"\(m, 2\)"),
        ([(0, 3)], {"nodes": 3}, "ends at 3"),
        (np.array([[0, -1]]), {"nodes": 3}, "ends at -1"),
        ([("a", "z")], {"nodes": ["a", "b"]}, "ends at 'z'"),
        ([], {"nodes": ["a", "a"]}, "two nodes have the label 'a'"),
        ([], {"nodes": 2**31}, "can have"),
        ([(0, 1)], {"weights": [1, 2]}, "as many weights"),
        ([("a", "b")], {"weights": [np.inf]}, r"\('a', 'b'\) is not a finite"),
        ([(0, 1), (0, 1)], {"weights": [1e308, 1e308]}, "add up to infinity"),
        ([(0, 1), (1, 0)], {"weights": [1, 2]}, "directed=True"),
    ],
)
def test_bad_edges_name_their_cause(edges, options, message):
    with pytest.raises(ValueError, match=message):
        Graph.from_edges(edges, **options)


def test_is_immutable_and_owns_its_data():
    edges, weights = np.array([[0, 1]], np.int32), np.array([2.0])
    g = Graph.from_edges(edges, nodes=3, weights=weights)
    edges[0, 1], weights[0] = 2, 5
    g.to_scipy().data[:] = 0
    assert g.edges(weights=True) == [(0, 1, 2)]
    with pytest.raises(AttributeError):
        g.directed = True
    with pytest.raises(ValueError, match="read-only"):
        pickle.loads(pickle.dumps(g)).indices[0] = 1


@pytest.mark.parametrize(("combine", "weight"), [("mean", 3), ("sum", 6), ("max", 4), ("min", 2)])
def test_to_undirected(combine, weight):
    g = Graph.from_edges([("b", "c"), ("a", "b"), ("b", "a")], weights=[7, 2, 4], directed=True)
    assert g.to_undirected(combine).edges(weights=True) == [("b", "c", 7), ("a", "b", weight)]


def test_drop_isolated_keeps_sinks_and_loops():
    g = Graph.from_edges([(4, 1), (3, 3)], nodes=6, weights=[2, 5], directed=True).drop_isolated()
    assert g.nodes == (1, 3, 4)
    assert g.edges(weights=True) == [(4, 1, 2), (3, 3, 5)]
    with pytest.raises(ValueError, match="no edges"):
        Graph.from_edges([], nodes=2).drop_isolated()


def test_threshold():
    g = Graph.from_edges([(0, 1), (0, 2), (0, 3), (1, 2), (2, 3)], weights=[5, 3, 3, 2, -9])
    assert g.threshold(min_weight=3).edges() == [(0, 1), (0, 2), (0, 3)]
    assert g.threshold(density=1 / 6).edges(weights=True) == [(0, 1, 5)]
    assert g.threshold(density=2 / 6).n_edges == 3  # a tie stays whole
    assert g.threshold(density=1 / 6, absolute=True).edges() == [(2, 3)]
    assert (g.threshold(density=0).n_nodes, g.threshold(density=1).n_edges) == (4, 5)
    with pytest.raises(ValueError, match="either"):
        g.threshold()
    with pytest.raises(ValueError, match="between 0 and 1"):
        g.threshold(density=10)
    with pytest.raises(ValueError, match="same weight"):
        g.unweighted().threshold(density=0.5)


def test_round_trip_through_networkx():
    graph = nx.les_miserables_graph()
    assert nx.utils.graphs_equal(nd.as_graph(graph).to_networkx(), graph)


def test_a_graph_from_unaligned_buffers_has_aligned_rows():
    g, buffers = nd.Graph.from_edges([(0, 1), (1, 2)], weights=[2, 3]), []
    stream = pickle.dumps(g, 5, buffer_callback=buffers.append)
    shifted = [memoryview(b"." + bytes(buffer))[1:] for buffer in buffers]
    copy = pickle.loads(stream, buffers=shifted)
    assert all(array.flags.aligned for array in (copy.indptr, copy.indices, copy.weights))
    assert copy.edges(weights=True) == g.edges(weights=True)
