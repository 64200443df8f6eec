"""Matrices in memory: the dense kernel against NumPy, the diagonal, and labelled tables."""

import numpy as np
import pandas as pd
import pytest
import scipy.sparse

import netdist as nd
from netdist._utils import slabs
from netdist.io.collection import GraphCollection

OFF_DIAGONAL = np.array([[0, 0.5, 0], [0.5, 0, -0.2], [0, -0.2, 0]])


@pytest.mark.parametrize("dtype", [float, np.float32, np.int64, np.int16, bool])
@pytest.mark.parametrize("n", [1, 2, 7, 8, 9, 32, 33, 64, 70, 129])
def test_the_rows_are_those_of_the_matrix(dtype, n, cpu_level):
    rng = np.random.default_rng(n)
    for density in (0.1, 0.7, 1):
        arcs = ((1 + 5 * rng.random((n, n))) * (rng.random((n, n)) < density)).astype(dtype)
        edges = np.triu(arcs, 1) + np.triu(arcs, 1).T
        nearly = edges.copy()
        nearly[-1, 0] = not nearly[-1, 0]
        for matrix in (arcs, arcs.T, edges, nearly):
            graph = nd.as_graph(matrix, loops=True)
            assert np.array_equal(graph.to_scipy().toarray(), matrix)
            assert len(graph.indices) == np.count_nonzero(matrix)
            assert graph.directed == (matrix != matrix.T).any()
            assert graph.weighted == (not np.isin(matrix, (0, 1)).all())


@pytest.mark.parametrize("dtype", [float, np.float32])
@pytest.mark.parametrize("density", [0.5, 1])
def test_halves_that_differ_by_rounding_give_their_mean(dtype, density, rng, cpu_level):
    upper = np.triu((1 + rng.random((70, 70))) * (rng.random((70, 70)) < density), 1).astype(dtype)
    matrix = upper + upper.T * (1 + 2 * np.finfo(dtype).eps)
    graph, wide = nd.as_graph(matrix), matrix.astype(float)
    assert not graph.directed
    assert np.array_equal(graph.to_scipy().toarray(), (wide + wide.T) / 2)


@pytest.mark.parametrize("n", [3, 9, 70])
def test_any_entry_that_is_not_finite_is_found(n):
    for i, j in [(0, 1), (n - 1, n - 2), (0, n - 1), (n - 1, 0)]:
        matrix = np.ones((n, n))
        matrix[i, j] = np.inf
        with pytest.raises(ValueError, match=rf"\({i}, {j}\) is not a finite"):
            nd.as_graph(matrix)


def test_a_graph_does_not_share_the_matrix():
    matrix = np.array([[0, 2.0], [3, 0]])
    graph = nd.as_graph(matrix)
    matrix[:] = 7
    assert graph.weights.tolist() == [2, 3]


@pytest.mark.parametrize("form", [np.asarray, scipy.sparse.csr_array, pd.DataFrame])
@pytest.mark.parametrize(
    ("diagonal", "n_loops"),
    [
        ([1, 1 - 1e-7, 1 + 1e-15], 0),
        ([0, 1e-17, -1e-16], 0),
        ([np.inf, 18.714973875118524, 18.36840028483855], 0),
        ([np.inf, np.nan, 8.6643], 0),
        ([18.71, 18.71, 18.02], 0),
        ([1, 1, 0], 2),
        ([2, 2, 2], 3),
        ([18, 18, 17], 3),
        ([8.5, 8.2, 8.1], 3),
    ],
)
def test_a_diagonal_that_only_says_a_node_is_like_itself(form, diagonal, n_loops):
    matrix = form(OFF_DIAGONAL + np.diag(diagonal))
    graph = nd.as_graph(matrix)
    assert (graph.n_loops, graph.n_edges, graph.directed) == (n_loops, 2 + n_loops, False)
    assert nd.as_graph(matrix, loops=False).n_loops == 0
    if np.isfinite(diagonal).all():
        assert nd.as_graph(matrix, loops=True).n_loops == np.count_nonzero(diagonal)


def test_a_region_without_a_signal():
    matrix = np.corrcoef(np.random.default_rng(0).random((6, 9)))
    matrix[2] = matrix[:, 2] = 0
    assert nd.as_graph(matrix).n_loops == 0
    matrix[2] = matrix[:, 2] = np.nan
    with pytest.raises(ValueError, match=r"node 2 is missing.*drop_missing=True"):
        nd.as_graph(matrix)
    graph = nd.as_graph(matrix, drop_missing=True)
    assert (graph.nodes, graph.n_edges, graph.directed) == ((0, 1, 3, 4, 5), 10, False)


def test_someone_who_did_not_answer_a_survey():
    answers = [[0, 1, 0, 1], [np.nan] * 4, [1, 1, 0, 0], [0, 0, 1, 0]]
    frame = pd.DataFrame(answers, list("abcd"), list("abcd"))
    for table in frame, frame.T:
        with pytest.raises(ValueError, match=r"node 'b' is missing.*drop_missing=True"):
            nd.as_graph(table)
    assert nd.as_graph(frame, drop_missing=True).edges() == [("a", "d"), ("c", "a"), ("d", "c")]


def test_crosstabs_are_matched_by_label():
    rows = pd.DataFrame({"s": [0, 1, 1, 2], "t": [1, 2, 2, 3], "w": [1, 1, 1, 1]})
    for table in (pd.crosstab(rows.s, rows.t), rows.pivot_table("w", "s", "t", "sum")):
        assert nd.as_graph(table).edges(weights=True) == [(0, 1, 1), (1, 2, 2), (2, 3, 1)]
    assert nd.as_graph(table, bipartite=True).edges()[0] == ("L0", "R1")


def test_two_sides_are_a_digraph_from_rows_to_columns():
    matrix = np.array([[1, 0, 2], [0, 1, 0]])
    for bare in (matrix, scipy.sparse.csr_array(matrix), pd.DataFrame(matrix)):
        with pytest.raises(ValueError, match="bipartite=True"):
            nd.as_graph(bare)
        graph = nd.as_graph(bare, bipartite=True)
        assert graph.directed
        assert graph.edges(weights=True) == [(0, 2, 1), (0, 4, 2), (1, 3, 1)]
    labelled = nd.as_graph(pd.DataFrame(matrix, list("ab"), list("xyz")))
    assert labelled.edges() == [("a", "x"), ("a", "z"), ("b", "y")]
    assert nd.as_graph(np.eye(2), bipartite=True).edges() == [(0, 2), (1, 3)]


def test_the_weights_of_many_matrices_share_a_slab(rng, monkeypatch):
    monkeypatch.setattr(slabs, "SLAB_SIZE", 5000)
    monkeypatch.setattr(slabs, "PLAIN_SIZE", 500)
    matrices = rng.random((40, 20, 20)) * (1 - np.eye(20))
    graphs = GraphCollection(matrices).map(lambda graph: graph)
    assert np.array_equal([graph.to_scipy().toarray() for graph in graphs], matrices)
    assert len({id(graph.weights.base) for graph in graphs}) == 7
    assert nd.as_graph(matrices[0]).weights.base is None


def test_a_few_matrices_hold_no_large_slab(rng):
    graphs = GraphCollection(rng.random((10, 100, 100)) * (1 - np.eye(100))).map(lambda g: g)
    assert graphs[-1].weights.base.size <= slabs.GROWTH * sum(g.n_edges for g in graphs)


def test_complete_graphs_of_one_size_share_their_pattern():
    first, second = (nd.as_graph(np.full((5, 5), w), loops=False) for w in (2.0, 3.0))
    assert first.indices is second.indices
    assert (first.weights.sum(), second.weights.sum()) == (40, 60)
