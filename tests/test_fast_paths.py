"""Common inputs take the fast paths whose fallbacks give equal values, and so would hide them."""

import networkx as nx
import numpy as np
import pytest

import netdist as nd
from netdist.graph.adjacency import sparse
from netdist.methods.graphlet import gcd
from netdist.paths import portraits, shell_counts

SMALL = [nx.gnm_random_graph(12, 20, seed=seed) for seed in range(5)]


@pytest.mark.parametrize(("directed", "layout"), [(False, "csr"), (False, "csc"), (True, "csr")])
def test_clean_sparse_rows_are_taken_as_they_are(directed, layout, monkeypatch):
    matrix = nx.to_scipy_sparse_array(nx.gnm_random_graph(9, 15, 0, directed), format=layout)
    monkeypatch.setattr(sparse, "_from_any_entries", None)
    assert np.array_equal(nd.as_graph(matrix).to_scipy().toarray(), matrix.toarray())


def test_a_small_networkx_graph_gets_its_rows_in_the_same_walk(monkeypatch):
    monkeypatch.setattr(nd.Graph, "from_positions", None)
    assert np.array_equal(nd.as_graph(SMALL[0]).to_scipy().toarray(), nx.to_numpy_array(SMALL[0]))


@pytest.mark.parametrize(
    ("method", "module", "fallback"),
    [
        ("portrait", portraits, "sampled_portrait"),
        ("gcd11", gcd, "orbit_correlations"),
        ("netsimile", shell_counts, "plan_search"),
    ],
)
def test_small_graphs_share_one_pass(method, module, fallback, monkeypatch):
    expected = nd.distance(SMALL[0], SMALL[1], method)
    monkeypatch.setattr(module, fallback, None)
    monkeypatch.setattr(type(nd.get_method(method)), "signature", None)
    assert nd.pairwise(SMALL, method)[0, 1] == pytest.approx(expected)


def test_one_small_portrait_needs_no_search(monkeypatch):
    monkeypatch.setattr(portraits, "plan_search", None)
    assert nd.distance(nx.path_graph(4), nx.star_graph(3), "portrait") > 0
