"""Rows of a list that lack a node, a weight or a graph, in files and in DataFrames."""

import io

import pandas as pd
import pytest

import netdist as nd
from netdist._utils.errors import InputError, Option
from tests.io.helpers import describe, write

DROP = Option("drop_missing", True)


@pytest.fixture(params=["file", "frame"])
def source(request, tmp_path):
    if request.param == "file":
        return lambda text: write(tmp_path, "g.csv", text)
    return lambda text: pd.read_csv(io.StringIO(text))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("from,to\na,b\nz,\nb,c\n", "a-b b-c z"),
        ("from,to,weight\n,z,4\na,b,2\n", "a-b:2 z"),
        ("from,to,weight\na,b,2\nb,c,NA\nc,d,\n", "a-b:2 c d"),
        ("from,to,sign\na,b,+\nb,c,-\nc,d,\n", "a-b:1 b-c:-1 d"),
        ("from,to,type\na,b,Directed\nb,c,\n", "a>b c"),
    ],
)
def test_a_row_with_a_gap_is_no_edge_once_that_is_asked_for(source, text, expected):
    with pytest.raises(InputError) as caught:
        nd.read(source(text))
    assert DROP in caught.value.args
    assert describe(nd.read(source(text), drop_missing=True)) == expected


def test_a_row_without_its_layer_is_in_none(source):
    graphs = nd.read_collection(source("from,to,layer\na,b,x\nb,c,\na,c,y\n"), drop_missing=True)
    assert {name: describe(g) for name, g in graphs.items()} == {"x": "a-b c", "y": "a-c b"}


def test_a_weight_that_is_ignored_may_be_missing(source):
    text = "from,to,weight\na,b,2\nb,c,NA\nz,,1\n"
    assert describe(nd.read(source(text), drop_missing=True, weight=None)) == "a-b b-c z"


def test_a_word_is_no_missing_weight(source):
    for drop in (False, True):
        with pytest.raises(ValueError, match=r"'two'.* is not a number") as caught:
            nd.read(source("from,to,weight\na,b,2\nb,c,3\nc,d,two\n"), drop_missing=drop)
        assert DROP not in caught.value.args


def test_the_rows_that_were_left_out_are_counted(tmp_path):
    reading = nd.io.load(write(tmp_path, "g.csv", "from,to\n1,2\n3,\n,4\n"), drop_missing=True)
    assert describe(reading.graphs["g"]) == "1-2 3 4"
    assert any("left out 2 of its rows" in line for line in reading.summary())


NUMBERED = "from,to\n" + "".join(f"{i},{i + 1}\n" for i in range(10))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("text", "edges", "nodes"),
    [
        ('"from","to"\n"a","b"\n"c",NA\n"d",NA\n"b","d"\n', 2, 4),
        *((f"{NUMBERED}3,{mark}\n{mark},11\n", 10, 12) for mark in ("NA", "nan", "-", "NULL")),
    ],
)
def test_a_mark_that_can_be_no_name_joins_no_nodes(tmp_path, text, edges, nodes):
    path = write(tmp_path, "g.csv", text)
    with pytest.raises(InputError, match="stands in place of a node") as caught:
        nd.read(path)
    assert DROP in caught.value.args
    graph = nd.read(path, drop_missing=True)
    assert (graph.n_edges, graph.n_nodes) == (edges, nodes)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("text", ['"from","to"\n"ZA","NA"\n"NA","BW"\n', "from,to\nZA,NA\nNA,BW\n"])
def test_namibia_is_a_node_and_is_not_dropped_in_silence(tmp_path, text):
    path = write(tmp_path, "g.csv", text + "BW,ZW\n")
    assert describe(nd.read(path)) == "ZA-NA NA-BW BW-ZW"
    with pytest.warns(UserWarning, match="'NA' was taken for a missing node"):
        assert describe(nd.read(path, drop_missing=True)) == "BW-ZW ZA"


@pytest.mark.parametrize("mark", ["null", "?", "NaN", "n/a"])
def test_other_marks_of_a_gap(source, mark):
    text = f"from,to,weight\na,b,2\nb,c,{mark}\nd,{mark},3\nb,a,2\n"
    assert describe(nd.read(source(text), drop_missing=True)) == "a-b:2 c d"


def test_an_empty_label_in_a_frame_is_a_gap():
    frame = pd.DataFrame({"from": ["a", "c"], "to": ["b", ""]})
    with pytest.raises(InputError) as caught:
        nd.read(frame)
    assert DROP in caught.value.args
    assert describe(nd.read(frame, drop_missing=True)) == "a-b c"


@pytest.mark.parametrize("outer", ["%s", '{"links": %s}'])
@pytest.mark.parametrize("mark", ["null", "NaN"])
def test_a_missing_weight_in_json_is_not_one(tmp_path, outer, mark):
    rows = '[{"from": "a", "to": "b", "weight": 2}, {"from": "b", "to": "c", "weight": MARK}]'
    path = write(tmp_path, "g.json", outer % rows.replace("MARK", mark))
    with pytest.raises(InputError) as caught:
        nd.read(path)
    assert DROP in caught.value.args
    assert describe(nd.read(path, drop_missing=True)) == "a-b:2 c"
    assert describe(nd.read(path, weight=None)) == "a-b b-c"


@pytest.mark.parametrize("units", [",,mm", "-,-,(mm)", "[-],[-],[g/m2]", "name,name,count"])
@pytest.mark.parametrize("more", [False, True])
def test_a_row_of_units_over_named_nodes(tmp_path, units, more):
    rows = ["source,target,weight", units, "a,b,1.5", "b,c,2", "c,d,3"]
    rests = [",length", ",mm", ",7", ",8", ",9"] if more else [""] * 5
    path = write(tmp_path, "g.csv", "\n".join(map(str.__add__, rows, rests)))
    with pytest.warns(UserWarning, match="line 2 was skipped"):
        assert describe(nd.read(path)) == "a-b:1.5 b-c:2 c-d:3"


@pytest.mark.parametrize("first", ["x,y,high", "a,a,high"])
def test_an_edge_with_a_word_for_its_weight_gives_no_units(tmp_path, first):
    with pytest.raises(ValueError, match="'high'"):
        nd.read(write(tmp_path, "g.csv", f"source,target,weight\n{first}\na,b,1\nb,c,2\nc,d,3\n"))
