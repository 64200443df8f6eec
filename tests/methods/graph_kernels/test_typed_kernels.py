import networkx as nx
import numpy as np
import pytest
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC

import netdist as nd
from netdist._core.features.refinement import refine
from netdist._utils.errors import NetdistWarning
from netdist.methods.graph_kernels import shortest_path, sparse_features
from tests.methods.samples import messy
from tests.oracles import kernels

ARCS_OF_A_PATH = (1, 2), (2, 1), (2, 3), (3, 2)
TYPED = pytest.mark.parametrize(
    ("name", "params"),
    [("wl_kernel", {}), ("wl_kernel", {"assignment": True}), ("shortest_path_kernel", {})],
)


def typed(graph, types, seed):
    if types:
        drawn = np.random.default_rng(seed).integers(len(types), size=len(graph))
        nx.set_node_attributes(
            graph, dict(zip(graph, (types[i] for i in drawn), strict=True)), "type"
        )
    return graph


def sample(types, directed=False, count=14):
    graphs = [messy(seed, 6 + seed % 7, 0.25, directed=directed) for seed in range(count)]
    graphs += [nx.empty_graph(n, type(graphs[0])) for n in (1, 3)]
    return [typed(graph, types, seed) for seed, graph in enumerate(graphs)]


def converted(graphs):
    has_types = nx.get_node_attributes(graphs[0], "type")
    return [nd.as_graph(graph, node_type="type" if has_types else None) for graph in graphs]


def raw(name, graphs, **params):
    return nd.GraphKernel(name, normalize=False, **params).fit_transform(converted(graphs))


def gram(counts, combine=int.__mul__):
    return [[sum(combine(a[key], b[key]) for key in a) for b in counts] for a in counts]


@pytest.mark.parametrize("dense_share", [0, 0.2, 2])
@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("types", [None, ["C", "N", 1, "1"]])
@pytest.mark.filterwarnings("ignore:.*a number in some places")
def test_equal_to_the_definitions(types, directed, dense_share, monkeypatch):
    monkeypatch.setattr(sparse_features, "DENSE_SHARE", dense_share)
    graphs = sample(types, directed)
    for iterations in 0, 1, 3:
        counts = [kernels.subtree_counts(graph, iterations) for graph in graphs]
        assert raw("wl_kernel", graphs, iterations=iterations).tolist() == gram(counts)
        assigned = raw("wl_kernel", graphs, iterations=iterations, assignment=True)
        assert assigned.tolist() == gram(counts, min)
    assert raw("shortest_path_kernel", graphs).tolist() == gram([*map(kernels.path_counts, graphs)])


@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("group_size", [7, 1024])
def test_paths_of_large_graphs_and_of_many_types(directed, group_size, monkeypatch):
    monkeypatch.setattr(shortest_path, "GROUP_SIZE", group_size)
    graphs = [
        typed(messy(seed, 150, 0.015, directed=directed), types, seed)
        for seed, types in enumerate([[0], [0, 1], range(500), [1]])
    ]
    assert raw("shortest_path_kernel", graphs).tolist() == gram([*map(kernels.path_counts, graphs)])


def test_a_large_graph_of_one_type_is_searched_from_many_sources_at_once(monkeypatch):
    monkeypatch.delattr(shortest_path, "PathCounter")
    assert raw("shortest_path_kernel", [nx.cycle_graph(101)]) == 50 * 202**2


@pytest.mark.parametrize("hash_mask", [0, 3])
def test_hash_collisions_change_no_colour(hash_mask, rng):
    graph = nd.as_graph(nx.gnm_random_graph(300, 400, seed=0))
    colours = rng.integers(3, size=300).astype(np.int32)
    rows = np.split(colours[graph.indices], graph.indptr[1:-1])
    keys = [(own, *sorted(row)) for own, row in zip(colours, rows, strict=True)]
    distinct, out = list(dict.fromkeys(keys)), np.empty_like(colours)
    arrays = graph.indptr, graph.indices, colours, out, np.zeros(512, np.uint64)
    assert refine(arrays, 3, hash_mask=hash_mask) == len(distinct)
    again = *arrays[:3], np.empty_like(colours), np.zeros(512, np.uint64)
    assert refine(again, 3, arrays, len(distinct), hash_mask) == len(distinct)
    assert np.array_equal(again[3], out)
    assert out.tolist() == [distinct.index(key) for key in keys]


@TYPED
def test_new_graphs_may_have_new_types(name, params):
    train, new = converted(sample("CN", count=5)), converted(sample("NSC", count=3))
    whole = nd.GraphKernel(name, **params).fit_transform(train + new)
    fitted = nd.GraphKernel(name, **params).fit(train)
    assert np.array_equal(fitted.transform(new), whole[7:, :7])
    assert np.array_equal(
        fitted.transform(new[::-1] + train), whole[[*range(11, 6, -1), *range(7)], :7]
    )


@TYPED
def test_the_cache_tells_types_apart(name, params, tmp_path):
    path = nd.as_graph(nx.path_graph(3))
    graphs = [path.with_node_types(types) for types in ("HOH", "HHO", "OHH")]
    for _ in range(2):
        d = nd.pairwise(graphs, name, cache=tmp_path, **params)
        assert d[0, 1] > 0 == d[1, 2]
        graphs.append(path.with_node_types("HOH"))
    assert d[0, 3] == 0


@TYPED
def test_graphs_without_types_among_typed_ones_warn(name, params):
    path = nd.as_graph(nx.path_graph(3))
    with pytest.warns(NetdistWarning, match="node_type="):
        nd.distance(path, path.with_node_types("HOH"), name, **params)


def test_a_tu_set_goes_into_cross_validation_as_it_is(tmp_path):
    """Twelve paths of three nodes, whose class shows only in the middle node's type."""
    classes = [0, 0, 1] * 4
    files = {
        "A": [f"{3 * g + u}, {3 * g + v}" for g in range(12) for u, v in ARCS_OF_A_PATH],
        "graph_indicator": np.repeat(np.arange(1, 13), 3),
        "node_labels": [label for own in classes for label in (0, 1 + own, 0)],
        "graph_labels": classes,
    }
    for name, lines in files.items():
        (tmp_path / f"TOY_{name}.txt").write_text("".join(f"{line}\n" for line in lines))
    data = nd.read_collection(tmp_path)
    model = make_pipeline(nd.GraphKernel(), SVC(kernel="precomputed", C=100))
    assert cross_val_score(model, data, data.classes, cv=4).tolist() == [1] * 4


def test_too_many_iterations_are_refused():
    with pytest.raises(MemoryError, match="Lower iterations"):
        raw("wl_kernel", [nx.path_graph(9)], iterations=10**12)


def test_equal_to_grakel():
    grakel = pytest.importorskip("grakel", reason="GraKeL is not installed")
    graphs = [
        nx.connected_watts_strogatz_graph(9 + i, 2 + i % 2 * 2, 0.5, seed=i) for i in range(6)
    ]
    graphs = [typed(graph, "CNO", seed) for seed, graph in enumerate(graphs)]
    given = list(grakel.graph_from_networkx(graphs, node_labels_tag="type"))
    for ours, theirs in [
        (nd.GraphKernel(), grakel.WeisfeilerLehman(normalize=True)),
        (
            nd.GraphKernel(iterations=2, assignment=True),
            grakel.WeisfeilerLehmanOptimalAssignment(n_iter=2, normalize=True),
        ),
        (nd.GraphKernel("shortest_path_kernel"), grakel.ShortestPath(normalize=True)),
    ]:
        assert ours.fit_transform(converted(graphs)) == pytest.approx(theirs.fit_transform(given))


@TYPED
def test_types_as_text_and_as_numbers_warn(name, params):
    path = nd.as_graph(nx.path_graph(3))
    kernel = nd.GraphKernel(name, **params).fit([path.with_node_types("010")])
    with pytest.warns(NetdistWarning, match="a number in some places and text in others"):
        assert kernel.transform([path.with_node_types([0, 1, 0])]) == 0
