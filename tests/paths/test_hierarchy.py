import networkx as nx
import numpy as np
import pytest

import netdist as nd
from netdist.paths import shell_counts
from tests.oracles import hierarchy as oracle
from tests.support import numbered_graph, reference, shuffled

PAPER = ["C", "cb2", "cb3", "cl2", "cl3", "cn2", "cn3", "n1", "n2", "n3", "hd1", "hd2", "sp"]

# Between them: lists, bits and inverted bits for cn, in one batch and in several; thin batches;
# and small graphs.
GRAPHS = {
    "one node": lambda: nx.empty_graph(1),
    "loops": lambda: nx.Graph([(0, 0), (1, 1), (1, 2), (2, 3)]),
    "sparse": lambda: nx.gnm_random_graph(1100, 1500, seed=1),
    "dense": lambda: nx.gnp_random_graph(600, 0.08, seed=2),
    "clustered": lambda: nx.powerlaw_cluster_graph(1050, 3, 0.6, seed=3),
    "geometric": lambda: nx.random_geometric_graph(700, 0.05, seed=4),
    "two words": lambda: nx.random_geometric_graph(100, 0.17, seed=5),
    "four words": lambda: nx.powerlaw_cluster_graph(256, 3, 0.6, seed=6),
    "star": lambda: nx.star_graph(520),
    "lollipop": lambda: nx.lollipop_graph(20, 600),
}


def assert_agrees(table, truth):
    for name, column in table.items():
        np.testing.assert_allclose(column, truth[name], rtol=1e-12, err_msg=name)


@pytest.fixture(scope="module", params=GRAPHS)
def case(request):
    graph = shuffled(GRAPHS[request.param](), np.random.default_rng(0))
    return graph, oracle.measures(graph, 4)


def test_agrees_with_brute_force(case, cpu_level):
    graph, truth = case
    table = nd.hierarchical_measures(graph, 4, n_jobs=3)
    assert list(table.index) == list(graph)
    assert set(table) == set(truth)
    assert_agrees(table, truth)


def test_each_column_alone(case):
    graph, truth = nd.as_graph(case[0]), case[1]
    for name in truth:
        table = nd.hierarchical_measures(graph, 4, measures=name)
        assert list(table) == [name]
        assert_agrees(table, truth)


def test_levels_of_cn_one_at_a_time(case, monkeypatch):
    monkeypatch.setattr(shell_counts, "TRIANGLE_BUDGET", 0)
    assert_agrees(nd.hierarchical_measures(case[0], 4, measures="cn"), case[1])


@pytest.mark.parametrize("seed", range(30))
@pytest.mark.parametrize("max_nodes", [0, 256])
def test_small_graphs_past_their_diameter(seed, max_nodes, monkeypatch):
    monkeypatch.setattr(shell_counts, "MAX_NODES", max_nodes)
    graph = nx.gnm_random_graph(2 + 3 * seed, seed * (1 + seed % 5), seed=seed)
    assert_agrees(nd.hierarchical_measures(graph, 12), oracle.measures(graph, 12))


def test_reference_values():
    known = reference("hierarchical")["graphs"]
    graphs = {name: numbered_graph(g["num_nodes"], g["edges"]) for name, g in known.items()}
    for name, row in nd.hierarchical_features(graphs).iterrows():
        assert dict(row) == pytest.approx(known[name]["means"], rel=1e-12)


def test_the_papers_set():
    graph = nx.karate_club_graph()
    row = nd.hierarchical_features([graph], measures="paper").loc[0]
    assert list(row.index) == PAPER
    assert row["C"] == pytest.approx(nx.average_clustering(graph))
    assert row["sp"] == pytest.approx(nx.average_shortest_path_length(graph))


def test_measures_keep_their_order_and_come_once():
    table = nd.hierarchical_measures(nx.grid_2d_graph(2, 3), 2, measures="SP, n2,n")
    assert list(table) == ["sp", "n2", "n1"]
    assert table.index[1] == (0, 1)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"levels": 0}, "at least 1"),
        ({"levels": 2.5}, "integer"),
        ({"levels": 10**9}, "at most"),
        ({"measures": "cl4"}, "cl1 to cl3"),
        ({"measures": ["degree"]}, "no measure 'degree'"),
        ({"measures": []}, "empty"),
    ],
)
def test_bad_arguments(arguments, message):
    with pytest.raises(ValueError, match=message):
        nd.hierarchical_measures(nx.path_graph(3), **arguments)


def test_a_digraph_is_refused():
    with pytest.raises(ValueError, match=r"graph 'd'.*to_undirected"):
        nd.hierarchical_features({"d": nx.path_graph(3, nx.DiGraph)})


def test_the_distance_is_between_standardised_features():
    graphs = [nd.generators.barabasi_albert(60, 4, random_state=seed) for seed in range(5)]
    table = nd.hierarchical_features(graphs, measures="paper").drop(columns="n1")  # constant
    z = ((table - table.mean()) / table.std()).to_numpy()
    expected = np.linalg.norm(z[:, None] - z, axis=2)
    np.testing.assert_allclose(nd.pairwise(graphs, "hierarchical"), expected)
