"""One table of edges gives one graph, as a CSV file, a DataFrame or records in JSON."""

import io
import json

import pandas as pd
import pytest

import netdist as nd
from netdist._utils.errors import InputError, Option
from tests.io.helpers import describe, write


@pytest.fixture(params=["csv", "frame", "json", "jsonl"])
def source(request, tmp_path):
    def make(text):
        if request.param == "csv":
            return write(tmp_path, "g.csv", text)
        frame = pd.read_csv(io.StringIO(text), converters={"weight": float})
        if request.param == "frame":
            return frame
        rows = frame.to_dict("records")
        text = json.dumps(rows) if request.param == "json" else "\n".join(map(json.dumps, rows))
        return write(tmp_path, f"g.{request.param}", text)

    return make


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Source,Target,Type\na,b,Directed\nb,c,Directed\n", "a>b b>c"),
        ("source,target,directed\na,b,true\nb,c,true\n", "a>b b>c"),
        ("TF,target,importance\na,b,2.5\nb,c,3\n", "a>b:2.5 b>c:3"),
        ("from,to,sign\na,b,Positive\nb,c,Negative\n", "a-b:1 b-c:-1"),
        ("from,to,sign,year\na,b,1,2001\nb,c,-1,2002\n", "a-b:1 b-c:-1"),
        ("from,to,weight,sign\na,b,2,1\nb,c,-3,-1\n", "a-b:2 b-c:-3"),
        ("NodoA,NodoB\na,b\nb,c\n", "a-b b-c"),
    ],
)
def test_the_same_graph(source, text, expected):
    assert describe(nd.read(source(text))) == expected


def test_weights_keep_their_last_digit(source):
    weights = [i / 997 for i in range(1, 200)]
    rows = "".join(f"a{i},a{i + 1},{weight!r}\n" for i, weight in enumerate(weights))
    graph = nd.read(source("from,to,weight\n" + rows))
    assert [weight for *_, weight in graph.edges(weights=True)] == weights


@pytest.mark.parametrize("signs", [("1", "-1"), ("+", "-")])
def test_a_sign_displaces_no_strength(source, signs):
    table = source("from,to,flux,sign\na,b,12,{}\nb,c,7,{}\n".format(*signs))
    with pytest.raises(InputError) as caught:
        nd.read(table)
    assert {Option("weight", "flux"), Option("weight", "sign")} <= set(caught.value.args)
    assert describe(nd.read(table, weight="flux")) == "a-b:12 b-c:7"
    assert describe(nd.read(table, weight="sign")) == "a-b:1 b-c:-1"


def test_signs_that_the_weights_lack_are_not_lost_in_silence(source):
    with pytest.warns(UserWarning, match="lack the signs of column 'sign'"):
        graph = nd.read(source("from,to,weight,sign\na,b,2,+\nb,c,3,-\n"))
    assert describe(graph) == "a-b:2 b-c:3"


def test_json_lines_under_another_name(tmp_path):
    text = '{"source": "a", "target": "b"}\n{"source": "b", "target": "c"}\n'
    with pytest.raises(InputError, match=r"name the file \.jsonl"):
        nd.read(write(tmp_path, "g.json", text))


def test_cytoscape_elements_without_nodes(tmp_path):
    text = '[{"data": {"source": "a", "target": "b", "weight": 2}}]'
    assert describe(nd.read(write(tmp_path, "g.json", text))) == "a-b:2"


def test_records_are_read_in_a_folder_and_settings_are_not(tmp_path):
    write(tmp_path, "a.json", '[{"from": "a", "to": "b"}]')
    write(tmp_path, "b.jsonl", '{"from": "a", "to": "b"}\n{"from": "b", "to": "c"}\n')
    write(tmp_path, "period.json", '{"from": 2001, "to": 2010}')
    write(tmp_path, "pairs.json", '[{"x": "a", "y": "b"}]')
    with pytest.warns(UserWarning, match=r"skipped .*pairs\.json") as caught:
        graphs = nd.read_collection(tmp_path)
    assert {name: describe(g) for name, g in graphs.items()} == {"a": "a-b", "b": "a-b b-c"}
    assert len(caught) == 1


def test_a_frame_without_columns():
    with pytest.raises(ValueError, match="it has no columns"):
        nd.read(pd.DataFrame(index=range(3)))
