import tracemalloc
from math import comb

import joblib
import networkx as nx
import numpy as np
import pandas
import pytest

import netdist as nd
from netdist._utils import parallel
from netdist.generators.rewiring import NullModel, draw_seeds
from netdist.graphlets.classes import TRIADS
from netdist.methods.motifs import significance
from tests.oracles.motifs import canonical, subgraph_counts
from tests.support import shuffled

KINDS = [(3, False), (4, False), (5, False), (3, True), (4, True)]


def sample(n, density, directed):
    """With a hub, a loop and an isolated node."""
    graph = nx.gnp_random_graph(n, density, seed=n, directed=directed)
    graph.add_edges_from([(1, 1), *((0, v) for v in range(2, n - 1))])
    graph.add_node(n)
    return graph


def regulated(seed, genes=60):
    """Pairs of regulators, of which the first also drives the second, with shared targets."""
    rng, graph = np.random.default_rng(seed), nx.DiGraph()
    for first in range(0, genes // 3, 2):
        targets = rng.choice(range(genes // 3, 2 * genes), 3, replace=False).tolist()
        graph.add_edge(first, first + 1)
        graph.add_edges_from((r, t) for r in (first, first + 1) for t in targets)
    return graph


@pytest.mark.parametrize("density", [0.1, 0.4, 0.8])
@pytest.mark.parametrize(("size", "directed"), KINDS)
def test_counts_equal_brute_force(size, directed, density, cpu_level):
    graph = sample(9 if size == 5 else 13, density, directed)
    table, expected = nd.motifs(graph, size, nulls=0), subgraph_counts(graph, size)
    names = [canonical(tuple(edges), size, directed) for edges in table["edges"]]
    assert len(set(names)) == dict(zip(KINDS, [2, 6, 21, 13, 199], strict=True))[size, directed]
    assert table["count"].tolist() == [expected[name] for name in names]
    assert list(table) == ["code", "name", "mfinder", "edges", "count"]


@pytest.mark.parametrize(("size", "directed"), KINDS)
def test_numbers_and_counts_equal_igraph(size, directed):
    igraph = pytest.importorskip("igraph")
    graph = nx.gnp_random_graph(24 if size == 5 else 45, 0.45, seed=0, directed=directed)
    theirs = pandas.Series(igraph.Graph.from_networkx(graph).motifs_randesu(size)).dropna()
    table = nd.motifs(graph, size, nulls=0)
    assert table["count"].to_dict() == theirs.to_dict()
    classes = [igraph.Graph(size, edges, directed=directed).isoclass() for edges in table["edges"]]
    assert classes == table.index.tolist()


def test_the_mean_is_rounded_once():
    means = nd.motifs(regulated(0), 4, nulls=100)["mean"].tolist()
    assert means == [round(mean, 2) for mean in means]


def test_names():
    graph = sample(30, 0.3, True)
    triads, census = nd.motifs(graph, nulls=0).set_index("code"), nx.triadic_census(graph)
    assert triads["count"].to_dict() == {code: census[code] for code, _ in TRIADS.values()}
    assert triads.loc["030T", ["name", "mfinder"]].tolist() == ["feed-forward loop", 38]
    found = nd.motifs(nx.DiGraph(["ax", "ay", "bx", "by"]), 4, nulls=0).query("count > 0")
    assert found[["name", "mfinder", "count"]].to_numpy().tolist() == [["bi-fan", 204, 1]]


@pytest.mark.parametrize("n", [12, 300])  # many nulls to a batch, and few
@pytest.mark.parametrize(("size", "directed"), KINDS)
def test_statistics_are_those_of_the_nulls(size, directed, n):
    graph, nulls = nd.as_graph(sample(n, 3 / n, directed)), 25
    model, seeds = NullModel.of(graph, 10), draw_seeds(np.random.default_rng(7), nulls)
    counts = np.array([nd.motifs(model.rewired(graph, s), size, nulls=0)["count"] for s in seeds])
    table = nd.motifs(graph, size, nulls=nulls, random_state=7)
    own, std = table["count"].to_numpy(), counts.std(axis=0, ddof=1)
    z = (own - counts.mean(axis=0)) / np.where(std > 0, std, 1 / 5)
    expected = {
        "mean": counts.mean(axis=0),
        "std": std,
        "z": z,
        "p_value": ((counts >= own).sum(axis=0) + 1) / 26,
        "p_fewer": ((counts <= own).sum(axis=0) + 1) / 26,
        "profile": z / np.linalg.norm(z),
    }
    for column, values in expected.items():
        assert table[column].tolist() == pytest.approx(values), column


def test_planted_motifs_stand_out():
    for size, name in (3, "feed-forward loop"), (4, "two-output feed-forward loop"):
        table = nd.motifs(regulated(0), size, nulls=199)
        assert table.loc[table["z"].idxmax(), ["name", "p_value"]].tolist() == [name, 1 / 200]


def test_classes_that_never_vary():
    table = nd.motifs(nx.star_graph(6), 4, nulls=20)
    assert not table[["std", "z", "profile"]].to_numpy().any()
    assert (table["p_value"] == 1).all()
    lone_clique = nx.disjoint_union(nx.complete_graph(4), nx.cycle_graph(500))
    clique = nd.motifs(lone_clique, 4, nulls=100).set_index("name").loc["clique"]
    assert clique[["count", "std", "z", "p_value"]].tolist() == [1, 0, 10, 1 / 101]
    assert np.isfinite(nd.motifs(lone_clique, nulls=1).select_dtypes("number")).all(axis=None)


def test_large_counts_stay_exact():
    leaves = np.arange(1, 200_001)
    star = nd.Graph.from_edges(np.c_[0 * leaves, leaves], nodes=200_001, directed=True)
    fan = nd.motifs(star, 4, nulls=0).set_index("name").loc["fan-out"]
    assert fan["count"] == comb(200_000, 3)
    with pytest.raises(OverflowError, match="those of 4 nodes"):
        nd.motifs(star.to_undirected(), 5, nulls=0)


def test_large_gaps_do_not_wrap(monkeypatch):
    gaps = np.array([[2**40], [2**40 + 2]] * 10)
    monkeypatch.setattr(significance, "_count_nulls", lambda *_: gaps)
    found = significance.significance(nd.as_graph(nx.path_graph(4)), np.array([0]), 3, 20, 0)
    assert (found.mean[0], found.std[0]) == pytest.approx((2**40 + 1, (20 / 19) ** 0.5), 1e-14)


def test_workers_do_not_matter(monkeypatch):
    monkeypatch.setattr(parallel, "MIN_THREADED_SECONDS", 0)
    monkeypatch.setattr(significance, "BATCH_SIZE", 1000)
    one, three = (nd.motifs(regulated(1), 4, nulls=50, n_jobs=n) for n in (1, 3))
    with joblib.parallel_config("loky", n_jobs=2):
        apart = nd.motifs(regulated(1), 4, nulls=50)
    assert one.equals(three)
    assert one.equals(apart)
    assert not one.equals(nd.motifs(regulated(1), 4, nulls=50, random_state=1))


def test_memory_does_not_grow_with_the_nulls():
    def peak(nulls):
        tracemalloc.start()
        nd.motifs(regulated(0), 4, nulls=nulls, n_jobs=1)
        found = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return found

    peak(1)
    assert peak(8000) < 1.2 * peak(2500)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"size": 5}, "to_undirected"),
        ({"size": 6}, "size must be one of 3, 4"),
        ({"size": 3.5}, "size must be an integer"),
        ({"nulls": -1}, "nulls must be an integer"),
    ],
)
def test_bad_arguments(options, cause):
    with pytest.raises(ValueError, match=cause):
        nd.motifs(regulated(0), **options)


def test_a_similarity_matrix_needs_a_threshold(rng):
    with pytest.raises(ValueError, match="threshold"):
        nd.motifs(np.corrcoef(rng.random((25, 40))))


def test_the_method_tells_families_apart_whatever_their_size():
    webs = [nx.DiGraph(nx.bipartite.random_graph(n, n, 0.2, seed=n).edges) for n in (15, 30)]
    rings = [nx.DiGraph(nx.circulant_graph(n, [1, 2]).edges).to_directed() for n in (30, 90)]
    d = nd.pairwise([regulated(0), regulated(1, 200), *rings, *webs], "motifs")
    assert max(d[0, 1], d[2, 3]) < 0.5 * np.asarray(d)[:2, 2:4].min()
    why = nd.explain(regulated(0), rings[0], "motifs")
    assert ((why.motifs["g"] - why.motifs["h"]) ** 2).sum() == pytest.approx(why.distance**2)
    assert why.motifs.loc["030T", "g"] > 0.4


def test_the_method_gives_a_renamed_copy_the_same_nulls(rng):
    graph = nx.gnm_random_graph(40, 150, seed=0)
    renamed = nx.relabel_nodes(shuffled(graph, rng), dict(enumerate(rng.permutation(40).tolist())))
    assert nd.distance(graph, renamed, "motifs") == 0


def test_the_method_refuses_mixed_directions():
    with pytest.raises(ValueError, match="directed with undirected"):
        nd.distance(regulated(0), nx.path_graph(5), "motifs")
