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
