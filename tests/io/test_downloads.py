"""MATLAB, JSON, METIS and archives; node types; and what else lies in a folder."""

import io
import json
import tarfile
import warnings
import zipfile

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import scipy.io
import scipy.sparse
from click.testing import CliRunner
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC

import netdist as nd
from netdist._utils.errors import NetdistWarning
from netdist.cli import main
from tests.io.helpers import describe, write

PAIR = np.array([[1, 0.5, 0], [0.5, 1, 0], [0, 0, 1]])
EDGE = "0-1:0.5 2"


def matlab(**variables):
    stream = io.BytesIO()
    scipy.io.savemat(stream, variables)
    return stream.getvalue()


def test_matlab(read, read_many):
    assert read_many(matlab(c=PAIR, tr=2.0, series=np.ones((9, 3))), "s.mat") == {"s": EDGE}
    assert read(matlab(Problem={"A": scipy.sparse.csc_array(PAIR), "id": 3})) == EDGE
    assert read(matlab(c=PAIR, names=np.array(["x", "yy", "z"], object))) == "x-yy:0.5 z"
    assert read_many(matlab(c=np.dstack([PAIR, PAIR]))) == {"0": EDGE, "1": EDGE}
    with pytest.raises(ValueError, match="'-v7'"):
        read(b"MATLAB 7.3 MAT-file".ljust(124) + b"\0\2IM")


def test_a_part_is_picked_before_the_others_are_converted(read):
    broken = np.full((3, 3), np.inf)
    assert read(matlab(good=PAIR, bad=broken), part="good") == EDGE
    assert read(matlab(a=PAIR, b=np.dstack([broken, PAIR])), part="b/1") == EDGE
    for options, problem in [({}, "part='good'"), ({"part": "x"}, "no graph 'x'")]:
        with pytest.raises(ValueError, match=problem):
            read(matlab(good=PAIR, bad=broken), **options)
    with pytest.raises(ValueError, match="no graph 'x'"):
        read(matlab(good=PAIR), part="x")


@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph])
@pytest.mark.parametrize(
    "dump",
    [
        lambda graph: nx.node_link_data(graph, edges="links"),
        lambda graph: nx.node_link_data(graph, edges="edges"),
        nx.cytoscape_data,
    ],
)
def test_json(read, kind, dump):
    graph = kind([("a", 7, {"weight": 2}), (7, "c", {"weight": 0.5})])
    graph.add_node("alone")
    expected = "a-7:2 7-c:0.5 alone".replace("-", ">" if graph.is_directed() else "-")
    assert read(json.dumps(dump(graph))) == expected


def test_json_of_d3_and_cytoscape_js(read):
    nodes, link = [{"name": "a"}, {"name": "b"}], {"source": 1, "target": 0, "value": 3}
    assert read(json.dumps({"nodes": nodes, "links": [link]})) == "b-a:3"
    elements = [{"id": "a"}, {"id": "b"}, {"id": "e", "source": "a", "target": "b"}]
    assert read(json.dumps({"elements": [{"data": data} for data in elements]})) == "a-b"
    assert read(json.dumps([{"data": data} for data in elements])) == "a-b"
    keyed = {"nodes": [{"key": "1"}, {"key": "0"}], "edges": [{"source": "1", "target": "0"}]}
    assert read(json.dumps(keyed)) == "1-0"


def test_metis(read):
    assert read("% note\n3 1\n\n3\n2\n", "g.graph") == "2-3 1"
    assert read("3 2 11\n9 2 5\n9 1 5 3 2\n9 2 2\n", "g.graph") == "1-2:5 2-3:2"
    assert read("1 2\n2 3\n3 4\n", "g.graph") == "1-2 2-3 3-4"
    with pytest.raises(ValueError, match="declares 3 edges"):
        read("3 3\n2\n1 3\n2\n", "g.metis")


def test_a_matrix_is_the_same_graph_in_every_format(tmp_path):
    matrix = np.corrcoef(np.random.default_rng(0).random((6, 9)))
    matrix[abs(matrix) < 0.2] = 0
    scipy.io.mmwrite(tmp_path / "a.mtx", scipy.sparse.coo_array(matrix))
    np.savetxt(tmp_path / "b.csv", matrix, delimiter=",")
    np.save(tmp_path / "c.npy", matrix)
    write(tmp_path, "d.mat", matlab(m=matrix))
    pd.DataFrame(matrix).to_csv(tmp_path / "e.csv")
    assert nd.pairwise(tmp_path, "jaccard").values == pytest.approx(np.zeros((5, 5)))


def test_rectangular_matrix_market(read):
    text = "%%MatrixMarket matrix coordinate integer general\n2 3 2\n1 1 4\n2 3 1\n"
    assert read(text) == "L1>R1:4 L2>R3:1 R2"


@pytest.mark.parametrize("mode", ["", "gz", "bz2"])
def test_konect_download(tmp_path, mode):
    files = {"out.toy": "% asym unweighted\n1 2\n", "meta.toy": "name: T", "README.toy": "About"}
    path = tmp_path / f"download.tar.{mode}".rstrip(".")
    with tarfile.open(path, f"w:{mode}") as archive:
        for name, text in (files | {"ent.toy.cow.name": "Al\nBo\nCy\n"}).items():
            archive.add(write(tmp_path, name, text), f"toy/{name}")
    assert {name: describe(g) for name, g in nd.read_collection(path).items()} == {
        "toy": "Al>Bo Cy"
    }


def test_workbook_with_a_read_me(tmp_path):
    pytest.importorskip("openpyxl")
    with pd.ExcelWriter(tmp_path / "g.xlsx") as book:
        pd.DataFrame({"Sheet": ["net"], "Holds": ["edges"]}).to_excel(book, sheet_name="Read me")
        pd.DataFrame({"Our data": ["Cite us"]}).to_excel(book, sheet_name="First", index=False)
        pd.DataFrame({"from": ["a"], "to": ["b"]}).to_excel(book, sheet_name="net")
    assert describe(nd.read(tmp_path / "g.xlsx")) == "a-b"


@pytest.mark.parametrize("writer", [nx.write_graphml, nx.write_gexf, nx.write_gml])
def test_node_types_from_an_attribute(tmp_path, writer):
    graph = nx.path_graph("abc")
    nx.set_node_attributes(graph, dict(zip("abc", "HOH", strict=True)), "atom")
    writer(graph, tmp_path / "g")
    assert nd.read(tmp_path / "g", node_type="atom").node_types == ("H", "O", "H")
    assert nd.read(tmp_path / "g").node_types is None
    with pytest.raises(ValueError, match="no node has the attribute 'mass'"):
        nd.read(tmp_path / "g", node_type="mass")


def test_node_types_from_a_table_or_partition(tmp_path):
    write(tmp_path, "x-edges.csv", "Source,Target\nb,a\n")
    write(tmp_path, "x-nodes.csv", "Id,Label,Kind\na,Al,cat\nb,Bo,dog\n")
    assert nd.read(tmp_path, node_type="kind").node_types == ("dog", "cat")
    path = write(tmp_path, "g.paj", "*Vertices 2\n*Edges\n1 2\n*Partition p\n*Vertices 2\n4\n5\n")
    assert nd.read(path, node_type="p").node_types == ("4", "5")
    with pytest.raises(ValueError, match="no attribute 'q'"):
        nd.read(path, node_type="q")


def test_a_tu_set_goes_into_cross_validation(tmp_path):
    arcs, nodes = [], np.arange(1, 49).reshape(12, 4)
    for i, (a, b, c, d) in enumerate(nodes):
        arcs += [(a, b), (b, c), (c, d), *[(a, c)] * (i % 2)]
    np.savetxt(tmp_path / "X_A.txt", arcs, "%d", ", ")
    np.savetxt(tmp_path / "X_graph_indicator.txt", (nodes.ravel() + 3) // 4, "%d")
    np.savetxt(tmp_path / "X_node_labels.txt", nodes.ravel() % 2, "%d")
    np.savetxt(tmp_path / "X_graph_labels.txt", np.arange(12) % 2, "%d")
    write(tmp_path, "X_graph_list.txt", "cup\n")
    data, reading = nd.read_collection(tmp_path), nd.io.load(tmp_path)
    assert data["1"].node_types == (1, 0, 1, 0)
    assert data.classes == [0, 1] * 6
    model = make_pipeline(nd.GraphKernel(), SVC(kernel="precomputed", C=100))
    for graphs, classes in ((data, data.classes), (reading.graphs, reading.classes)):
        assert cross_val_score(model, graphs, classes, cv=2).tolist() == [1, 1]


def test_a_name_alone_never_hides_a_network_in_silence(tmp_path):
    for name in ("a.txt", "labels.edges", "groups.txt", "more/b.txt"):
        write(tmp_path, name, "x y\n")
    write(tmp_path, "nodes.csv", "source,target\nx,y\n")
    write(tmp_path, "a.json", '{"RepetitionTime": 2}')
    with pytest.warns(NetdistWarning) as caught:
        assert list(nd.read_collection(tmp_path)) == ["a", "labels", "nodes"]
    assert [str(w.message).split()[1] for w in caught] == [
        str(tmp_path / name) for name in ("groups.txt", "more")
    ]
    with warnings.catch_warnings(action="error"):
        assert list(nd.read_collection(tmp_path / "groups.txt")) == ["groups"]


def test_prose_and_tables_of_nodes_beside_a_network(tmp_path):
    prose = "".join(" ".join(["word"] * n) + "\n" for n in (9, 12, 7))
    people = "name,sex,age\r" + "".join(f"p{i},{'fm'[i % 2]},30\r" for i in range(12))
    files = {"g.gml": "graph [ node [ id 1 ] ]", "g.txt": prose, "x_attrib.csv": people}
    with zipfile.ZipFile(tmp_path / "g.zip", "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    with pytest.warns(NetdistWarning, match="skipped"):
        assert describe(nd.read(tmp_path / "g.zip")) == "1"
    with pytest.raises(ValueError, match="a table of nodes"):
        nd.read(tmp_path / "g.zip" / "x_attrib.csv")


def netdist(*arguments):
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.stderr
    return result


def test_unreadable_files_are_skipped_on_request_and_listed(tmp_path):
    for name, text in {"a": "1 2\n", "b": "1 2\n2 1\n2 3\n", "c": "2 3\n", "d": ""}.items():
        write(tmp_path, f"{name}.txt", text)
    with pytest.raises(ValueError, match=r"b\.txt.*skip_unreadable=True"):
        nd.read_collection(tmp_path)
    with pytest.warns(NetdistWarning, match=r"skipped .*[bd]\.txt"):
        assert list(nd.read_collection(tmp_path, skip_unreadable=True)) == ["a", "c"]
    said = netdist("compare", tmp_path, "-m", "jaccard", "--skip-unreadable").stderr
    assert said.count("Warning: skipped") == 2
    assert "pass --directed or --undirected" in said


@pytest.mark.parametrize(
    "files",
    [
        {"a.txt": "1 2\n", "b.txt": "1 2\n2 3\n"},
        {"1.csv": ",x,y\nx,0.0,1\ny,1,0.0\n", "2.csv": ",x,y\nx,0.0,2\ny,2,0.0\n"},
        {"years.csv": "year,from,to\n2001,a,b\n2002,b,c\n"},
        {"x_multiplex.edges": "1 1 2 1\n2 2 3 1\n"},
    ],
)
@pytest.mark.parametrize(
    "command",
    [
        ["compare", "-m", "jaccard"],
        ["compare", "-m", "jaccard,degree"],
        ["orbits"],
        ["portrait"],
        ["features"],
    ],
)
def test_a_command_can_be_run_twice_into_its_input_folder(tmp_path, files, command):
    for name, text in files.items():
        write(tmp_path, name, text)
    contents = []
    for _ in range(2):
        netdist(*command, tmp_path, "-o", tmp_path / "d.csv")
        contents.append({path.name: path.read_text() for path in tmp_path.iterdir()})
    assert contents[0] == contents[1]


def test_flags_that_change_the_graphs(tmp_path):
    path = write(tmp_path, "g.txt", "a a 9\na b -2\nb c 3\nc d 1\n")
    other = write(tmp_path, "h.txt", "a b 2\nb c 3\n")
    nodes = write(tmp_path, "keep.lst", "a\nb\nc\n")
    compare = ["compare", path, other, "-m", "euclidean", "--no-loops"]
    for flags in (
        ["--absolute", "--subgraph", "a,b,c"],
        ["--absolute", "--subgraph", nodes],
        ["--unsigned", "--min-weight", "2"],
    ):
        assert netdist(*compare, *flags).stdout.endswith("h,0.0,0.0\n")
    assert "keep their signs" in netdist(*compare, "--absolute", "--min-weight", "2").stderr


PATHS = ["a b\n", "a b\nb c\n", "a b\nb c\nc d\n", "a b\nb c\nc a\n"]


@pytest.mark.parametrize("name", ["g{}.txt", "s{}/net.txt", "s{}/scan/net.txt", "all/g{}.txt"])
@pytest.mark.parametrize("command", [["compare", "-m", "portrait"], ["features"]])
def test_an_earlier_table_is_no_network_though_inputs_have_gone(tmp_path, name, command):
    paths = [write(tmp_path, name.format(i), text) for i, text in enumerate(PATHS)]
    for _ in range(2):
        netdist(*command, tmp_path, "-o", tmp_path / "d.csv")
    paths[0].unlink()
    assert [g.n_edges for g in nd.read_collection(tmp_path).values()] == [2, 3, 3]


def test_an_earlier_table_beside_one_file_of_graphs_is_no_network(tmp_path):
    rows = [
        f"{k} {row}" for k, text in zip("wxyz", PATHS, strict=True) for row in text.splitlines()
    ]
    write(tmp_path, "all.txt", "\n".join(["graph from to", *rows]))
    netdist("compare", "-m", "portrait", tmp_path, "-o", tmp_path / "d.csv")
    with pytest.warns(UserWarning, match=r"skipped .*d\.csv"):
        assert list(nd.read_collection(tmp_path)) == list("wxyz")
