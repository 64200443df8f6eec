"""Each kind of table either proves its reading, or asks and is right once it is told."""

import io
import math
import re
import shlex

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

import netdist as nd
from netdist._utils.errors import InputError, NetdistWarning, Option
from netdist.cli import main
from tests.io.helpers import describe, write


def ends(source, target, **more):
    return {"source_column": source, "target_column": target, **more}


CONTACTS = "20 1 2\n20 2 3\n40 1 2\n60 3 4\n"
SITES = "site,plant,bee\nx,p,a\nx,q,b\ny,p,b\n"
INCIDENCE = {"format": "matrix", "bipartite": True}
HALF = "0 2 3\n0 0 4\n0 0 0\n"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("citing,cited\na,b\nb,c\n", "a>b b>c"),
        ("from#to#shape\na#b#LINE(1 2,3 4)\nb#c#LINE(3 4,5 6)\n", "a-b b-c"),
        ("from_stop_id,to_stop_id,min_transfer_time\n2,16,29.9\n16,3,9\n", "2-16:29.9 16-3:9"),
        ("A,B,C,D\n*,1,,1\n1,*,1,\n,1,*,\n1,,,*\n", "A-B A-D B-C"),
        ("-1 1 0\n1 -1 1\n0 1 -1\n", "0-1 1-2"),
        ("-1 -2 0\n-2 -1 1\n0 1 -1\n", "0-0:-1 0-1:-2 1-1:-1 1-2:1 2-2:-1"),
        ("Target gene\tTF\nb\ta\nc\tb\n", "a>b b>c"),
        ("regulator,target,source\na,b,db\nb,c,db\n", "a>b b>c"),
        ("source,target,start,end\na,b,2001-01-01,2002-01-01\n", "a-b"),
        ("gene_a,gene_b,method,pubmed_id\na,b,y2h,123\nb,c,ms,456\n", "a-b b-c"),
        ("source,target,version,weight\na,b,7,2\nb,c,8,0\n", "a-b:2 c"),
        ("a,b,weight,year\nx,y,2,2001\ny,z,3,2002\n", "x-y:2 y-z:3"),
        ("2020-01-02,a,b\n2020-01-01,b,c\n", "a-b b-c"),
        (
            "1 2 -1 1300000000\n2 3 1 1300000020\n1 3 1 1300000040",
            "1-2:-1 2-3:1 1-3:1",
        ),
        ("a b +\nc d -\n", "a-b c-d"),
        ("#from\tto\tscore\na\tb\t2\n", "a-b:2"),
        (",x,y,z\na,1,0,2\nb,0,1,0\n", "a>x:1 a>z:2 b>y:1"),
        (",x,y\na,1,0\nb,2,1\n", "a>x:1 b>x:2 b>y:1"),
        ("plant,x,y,z\na,1,0,0\nb,0,1,\n", "a>x b>y z"),
        ('"x" "y" "z"\n"a" 1 0 0\n"b" 0 1 1\n', "a>x b>y b>z"),
        ('"",x,y,Abundance"\nAbundance",9,9,0\na,1,0,7\nb,0,1,7\n', "a>x b>y"),
        (",x,y,Sum\na,1,2,3\nb,0,1,1\n", "a>x:1 a>y:2 b>y:1"),
        ("source,b,c,d\na,1,0,1\nb,0,1,0\n", "a>b a>d b>c"),
        (",a,b,c\na,,2,3\nb,,,4\nc,,,\n", "a-b:2 a-c:3 b-c:4"),
        (",a,b,c\na,1\nb,0.5,1\nc,0.2,0,1\n", "a-b:0.5 a-c:0.2"),
        ("1\n0.5 1\n0.2 0 1\n", "0-1:0.5 0-2:0.2"),
        (",2,3,0,1\n,,4,0,0\n,,,5,0\n,,,,6\n,,,,\n", "0-1:2 0-2:3 0-4:1 1-2:4 2-3:5 3-4:6"),
        (",,,\n0.2,,,\n0.3,0.4,,\n0,0,0.5,\n", "0-1:0.2 0-2:0.3 1-2:0.4 2-3:0.5"),
        ("0,1,0,\n1,0,1,\n0,1,0,\n", "0-1 1-2"),
        (",A,B,C\na,,2,0\nb,2,1,3\nc,0,3,1\n", "a-b:2 b-c:3"),
        (",a,b,c,Remarks\na,0,1,0,new\nb,1,0,1,\nc,0,1,0,old\n", "a-b b-c"),
        ("plant,x,y,z,\na,1,0,0,\nb,0,1,1,\n", "a>x b>y b>z"),
        (",a,b,c\nb,0.5,,\nc,0.2,0,\nd,0,0,0.1\n", "a-b:0.5 a-c:0.2 c-d:0.1"),
        (",2,3,4\n1,0.5,0.2,0\n2,,0,0\n3,,,0.1\n", "1-2:0.5 1-3:0.2 3-4:0.1"),
        ("lobe,roi,a,b,c\nL,a,0,2,0\nL,b,2,0,3\nR,c,0,3,0\n", "a-b:2 b-c:3"),
        (",,1,2,5\n1,ant,0,2,0\n2,bee,2,0,3\n5,fly,0,3,0\n", "1-2:2 2-5:3"),
        ("from,to,sign,note\na,b,-1,x\nb,c,1,y\n", "a-b:-1 b-c:1"),
        (
            "#ID\tGene Interactor A\tGene Interactor B\tID Interactor A\tID Interactor B\tScore\n"
            "9\t1\t2\t71\t72\t-\n4\t2\t3\t72\t73\t-\n5\t3\t4\t73\t74\t0.9\n",
            "1-2 2-3 3-4",
        ),
        (",,E,E,W\n,,a,b,a\nE,a,0,2,0\nE,b,2,0,3\nW,a,0,3,0\n", "E a-E b:2 E b-W a:3"),
        (",,E,,W\n,,a,b,a\nE,a,0,2,0\n,b,2,0,3\nW,a,0,3,0\n", "E a-E b:2 E b-W a:3"),
        (
            "side,,E,E,W\nkind,,a,b,a\nside,kind,,,\nE,a,0,2,0\nE,b,2,0,3\nW,a,0,3,0\n",
            "E a-E b:2 E b-W a:3",
        ),
        (",L,,R\n,a,b,c\na,0,2,0\nb,2,0,3\nc,0,3,0\n", "a-b:2 b-c:3"),
        ("a,b,c,region\n0,2,0,a\n2,0,3,b\n0,3,0,c\n", "a-b:2 b-c:3"),
        ("x,y,z,plant\n1,0,2,a\n0,1,0,b\n", "a>x:1 a>z:2 b>y:1"),
        ("V1,MT,V2,A1\n0,1,0,0\n1,0,1,0\n0,1,0,1\n0,0,1,0\n", "V1-MT MT-V2 V2-A1"),
        ("17,23,40\n1,0.5,0\n0.5,1,0.2\n0,0.2,1\n", "17-23:0.5 23-40:0.2"),
        ("17,1,0.5,0\n23,0.5,1,0.2\n40,0,0.2,1\n", "17-23:0.5 23-40:0.2"),
        *[(f",a,b,c\na,{x},1,0\nb,1,{x},1\nc,0,1,{x}\n", "a-b b-c") for x in ("x", "*", "--", ".")],
        (",a,b,c,World\na,0,1,2,3\nb,1,0,4,5\nc,2,4,0,6\nWorld,3,5,6,14\n", "a-b:1 a-c:2 b-c:4"),
        (",a,b,c,Degree\na,0,1,1,2\nb,1,0,0,1\nc,1,0,0,1\n", "a-b a-c"),
        (",x,y,z\na,1,0,1\nb,0,1,1\n", "a>x a>z b>y b>z"),
        ('a,b,"1,234.5"\nb,c,"2,000"\n', "a-b:1234.5 b-c:2000"),
        ("a;b;1.234,5\nb;c;2.000\n", "a-b:1234.5 b-c:2000"),
        ("a;b;1\xa0200\nb;c;2'000\n", "a-b:1200 b-c:2000"),
        ("a;b;1\xa0200,5\nb;c;2\n", "a-b:1200.5 b-c:2"),
        ("a;b;1,250\nb;c;2,500\n", "a-b:1.25 b-c:2.5"),
        ("a,b,1.234\nb,c,2\n", "a-b:1.234 b-c:2"),
        ("| x | y |\n|---|:--:|\n| a | b |\n| b | c |\n", "a-b b-c"),
        ("a b\t4\nb c\t2\n", "a-b:4 b-c:2"),
        ('Source Target Note\na b "[1, 2]"\nb c "[3, 4]"\n', "a-b b-c"),
        ("4 4 3\n2 1 5\n3 2 6\n4 3 7\n", "0-1:5 1-2:6 2-3:7"),
        ("1: 2 3\n2: 3 4\n3: 4 5\n", "1-2 1-3 2-3 2-4 3-4 3-5"),
        (",,,E,E,W\n,,,a,b,a\nE,a,kg,0,2,0\nE,b,kg,2,0,3\nW,a,kg,0,3,0\n", "E a-E b:2 E b-W a:3"),
        ("origin_junction,destination_junction,kind,note\na,b,x,y\n", "a>b"),
        ("from,to,travel_time\na,b,2\nb,c,3\n", "a-b:2 b-c:3"),
        ("*Partition p\n*Vertices 2\n1\n2\n*Network n\n*Vertices 2\n*Arcs\n1 2\n", "1>2"),
        ('{"edges": [{"from": "a", "to": "b"}]}', "a-b"),
        (
            '{"graphs": [{"nodes": {"a": {}, "b": {}, "c": {}}, '
            '"edges": [{"source": "a", "target": "b"}]}]}',
            "a>b c",
        ),
        ("tail,head\na,b\n", "a-b"),
        ("consumer,resource\na,b\n", "a>b"),
        ("a b Activation\nb c Repression\n", "a>b b>c"),
        ("from,to,cluster\na,b,0\nb,c,2\n", "a-b b-c"),
        ("from,to,note\na,b,x\n,,7\nb,c,y\n", "a-b b-c"),
        ("a b 1\na c 0\nb a 0\nb c 0\nc a 1\nc b 0\n", "a>b c>a"),
        ("0 2 3\n0 4\n0\n", "0-1:2 0-2:3 1-2:4"),
        ("1 nan nan\n0.5 1 nan\n0.2 0 1\n", "0-1:0.5 0-2:0.2"),
        (",a,b,c\n1,0,2,0\n2,2,0,1\n3,0,1,0\n", "a-b:2 b-c:1"),
        ("#ID,a,b,c\na,1,0.5,0\nb,0.5,1,0.2\nc,0,0.2,1\n", "a-b:0.5 b-c:0.2"),
        (",a,b,c\na,inf,0.5,0\nb,0.5,,0.2\nc,0,0.2,18.71\n", "a-b:0.5 b-c:0.2"),
        ("1 0.333333 0\n0.333334 1 0.5\n0 0.5 1\n", "0-1:0.333334 1-2:0.5"),
        ("0 10000000 0\n10000001 0 1\n0 1 0\n", "0>1:1e+07 1>0:1e+07 1>2:1 2>1:1"),
        (
            "gene1,gene2,gene3,gene4\n0,1,0,0\n1,0,1,0\n0,1,0,0\n0,0,0,0",
            "gene1-gene2 gene2-gene3 gene4",
        ),
    ],
)
def test_a_table_proves_its_reading(read, read_many, text, expected):
    assert read(text, "g.csv") == expected
    if "year" not in text:
        assert read_many(text, "g.csv") == {"g": expected}


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        (CONTACTS, ends(2, 3), "1-2 2-3 3-4"),
        ("a 0\nb 1\nc 2\nd 3\ne 4\nf 0\n", ends(1, 2), "a-0 b-1 c-2 d-3 e-4 f-0"),
        ("start_time,end_time,id\n0,9,1\n0,9,2\n", ends("start_time", "end_time"), "0-9"),
        (
            "id1,id2,event\n" + "".join(f"a,{'bc'[i % 2]},{i}\n" for i in range(2, 14)),
            ends("id1", "id2", weight=None),
            "a-b a-c",
        ),
        (CONTACTS, {"format": "edgelist"}, "20-1:2 20-2:3 40-1:2 60-3:4"),
        ("frame,p,q\n" + CONTACTS.replace(" ", ","), ends("p", "q"), "1-2 2-3 3-4"),
        ("1 1 2\n1 2 3\n2 1 3\n2 3 4\n", ends(2, 3), "1-2 2-3 1-3 3-4"),
        ("1 9 30\n1 25 4\n2 7 12\n2 12 28\n3 2 9\n", ends(2, 3), "9-30 25-4 7-12 12-28 2-9"),
        ("0 4 1\n0 4 2\n0 3 5\n1 5 1\n1 5 2\n", ends(2, 3), "4-1 4-2 3-5 5-1 5-2"),
        ("0 1 0\n1 0 0\n1 0 1\n0 1 1\n", INCIDENCE, "L1>R2 L2>R1 L3>R1 L3>R3 L4>R2 L4>R3"),
        ("1 1\n1 0\n0 1\n1 0\n", INCIDENCE, "L1>R1 L1>R2 L2>R1 L3>R2 L4>R1"),
        ("a 0.5 b\nb 0.2 c\n", ends(1, 3, weight=2), "a-b:0.5 b-c:0.2"),
        ("1 0.5 2\n2 0.2 3\n", ends(1, 3, weight=2), "1-2:0.5 2-3:0.2"),
        ("0.5 a b\n0.2 b c\n", ends(2, 3, weight=1), "a-b:0.5 b-c:0.2"),
        ("from,to,score\na,b,2\nb,c,-\n", {"weight": None}, "a-b b-c"),
        (
            "id,year,sex,house\n1,89,1,4\n2,89,2,1\n3,90,2,3\n",
            ends("id", "sex", weight=None),
            "1-1 2-2 3-2",
        ),
        ("1 2 3 4\n2 3\n4 5 6\n", {"format": "adjlist"}, "1-2 1-3 1-4 2-3 4-5 4-6"),
        (SITES, ends("plant", "bee"), "p-a q-b p-b"),
        ("site,plant,bee,count\nx,p,a,2\ny,q,a,3\n", ends("plant", "bee"), "p-a:2 q-a:3"),
        ("from,to,kind,km\na,b,x,2\nb,c,y,3\n", {"weight": "km"}, "a-b:2 b-c:3"),
        ("from,to,kind,km\na,b,x,2\nb,c,y,3\n", {"weight": None}, "a-b b-c"),
        ("a b 20000001\nb c 20000014\n", {"weight": None}, "a-b b-c"),
        ("a b 20000000\nb c 30000000\n", {"weight": 3}, "a-b:2e+07 b-c:3e+07"),
        ("a b 1 7\nb c -1 9\n", {"format": "edgelist"}, "a-b:1 b-c:-1"),
        ("a b\nb c d\nc d e a\nd\n", {"format": "adjlist"}, "a-b b-c b-d c-d c-e c-a"),
        ("a;b\nb;c;d\ne\n", {"format": "adjlist"}, "a-b b-c b-d e"),
        (
            "id,Friend1,Friend2,Friend3\n1,2,3,4\n2,3,,\n3,4,5,\n",
            {"format": "adjlist", "header": True},
            "1-2 1-3 1-4 2-3 3-4 3-5",
        ),
        ("a;b;1.200\nb;c;2\n", {"decimal": ","}, "a-b:1200 b-c:2"),
        ("a\tb\t2.000\nb\tc\t2\n", {"decimal": "."}, "a-b:2 b-c:2"),
        ("a\tb\t1,200\nb\tc\t2\n", {"decimal": "."}, "a-b:1200 b-c:2"),
        ("a b 1\nb a 2\nb c 4\n", {"count_repeats": True, "directed": False}, "a-b:3 b-c:4"),
        ("from,to\n#1,#2\n#2,#3\n", {"comments": ""}, "#1-#2 #2-#3"),
        ("user,item\n1,2\n2,3\n", {"bipartite": True}, "L1>R2 L2>R3"),
        ("a 1 0\nb 0 1\nc 1 1\nd 0 1\n", INCIDENCE, "a>R1 b>R2 c>R1 c>R2 d>R2"),
        ("x,y\n0,1\n1,1\n0,1\n1,0\n", INCIDENCE, "L1>y L2>x L2>y L3>y L4>x"),
        ("p,q,r,s\n4,0,1,0\n0,2,0,0\n7,0,0,0\n", INCIDENCE, "L1>p:4 L1>r:1 L2>q:2 L3>p:7 s"),
        (
            ",a,b,c\na,1,NA,0.2\nb,NA,1,0.3\nc,0.2,0.3,1\n",
            {"drop_missing": True},
            "a-c:0.2 b-c:0.3",
        ),
        (",x,y,z\na,1,NA,0\nb,0,1,1\n", {"drop_missing": True}, "a>x b>y b>z"),
        (
            "%%MatrixMarket matrix coordinate pattern symmetric\n%3 3 2\n2 1\n3 2\n",
            {"format": "edgelist"},
            "2-1 3-2",
        ),
        ("from,to\n#a,#b\n#b,#c\nx,y\n", {"comments": ""}, "#a-#b #b-#c x-y"),
        ("#a #b\n#b #c\n#c #d\nx y\n", {"comments": ""}, "#a-#b #b-#c #c-#d x-y"),
        ("from,to\n#x,y\n#x,#y\nx,y\n", {"comments": ""}, "#x-y #x-#y x-y"),
        ("#a #b\r#b #c\r", {"comments": ""}, "#a-#b #b-#c"),
        ("".join(f"a {x} {t}\n" for t, x in enumerate("bc" * 6, 1)), {"weight": None}, "a-b a-c"),
        ("".join(f"a {x} {2005 - ord(x) % 3}\n" for x in "bc" * 6), {"weight": None}, "a-b a-c"),
        ("70 1 2\n70 2 3\n70 1 2\n", ends(2, 3), "1-2 2-3"),
        (
            ",,E,W,W\n,,a,a,b\nN,c,1,0,1\nS,c,0,1,0\n",
            {"bipartite": True},
            "N c>E a N c>W b S c>W a",
        ),
        (HALF, {"directed": False}, "0-1:2 0-2:3 1-2:4"),
        (HALF, {"directed": True}, "0>1:2 0>2:3 1>2:4"),
        ("a b 1\nb a 0\nb c 1\nc b 1\n", {"directed": True}, "a>b b>c c>b"),
        ("a b 1\nb a 0\nb c 0\nc b 0\n", {"directed": False}, "a-b c"),
        ("1 0 0 0 2\n0 3 0 0 0\n", {"bipartite": True}, "L1>R1:1 L1>R5:2 L2>R2:3 R3 R4"),
        ("plant,x,y\na,1,0\nb,2,1\n", {"format": "matrix", "bipartite": True}, "a>x:1 b>x:2 b>y:1"),
        (",b,c\na,1,0\nb,0,1\n", {"bipartite": True}, "La>Rb Lb>Rc"),
        (",b,c\na,1,0\nb,0,1\n", {"bipartite": False, "directed": True}, "a>b b>c"),
        (
            ",a,b,c,d\na,1,,0.5,0\nb,,,,\nc,0.5,,1,0.2\nd,0,,0.2,1\n",
            {"drop_missing": True},
            "a-c:0.5 c-d:0.2",
        ),
        (",a,b,c\na,NA,1,0\nb,1,2,1\nc,0,1,2\n", {"loops": False}, "a-b b-c"),
    ],
)
def test_the_advice_leads_to_the_right_graph(read, read_many, text, options, expected):
    for call in (read, read_many):
        with pytest.raises(InputError) as caught:
            call(text)
        assert Option(*next(iter(options.items()))) in caught.value.args
    assert read(text, **options) == expected


def test_an_option_overrides_what_the_file_shows(read):
    assert read("1 0.5\n0.5 1\n", loops=True) == "0-0:1 0-1:0.5 1-1:1"
    assert read("a a\na b\n", loops=False) == "a-b"
    assert read("1 1\n1 2\n2 2\n", bipartite=True) == "L1>R1 L1>R2 L2>R2"
    assert read("1 0\n1 1\n", format="matrix", bipartite=True) == "L1>R1 L2>R1 L2>R2"
    assert read("a b\na b\nb c\n", count_repeats=True) == "a-b:2 b-c:1"
    assert read("a b\nb a\nb c\n", count_repeats=True, directed=False) == "a-b:2 b-c:1"
    assert read("from,to,weight\na,b,2\nb,c,0\n", weight=None) == "a-b c"
    assert read("from,to,weight\na,b,2\nb,c,NA\n", weight=None) == "a-b b-c"


def test_a_signed_list_is_not_cut_into_layers(read_many):
    text = "1 2 1\n1 3 -1\n2 3 1\n2 4 -1\n3 4 1\n"
    assert list(read_many(text, "votes.edges")) == ["votes"]
    with pytest.raises(InputError, match="format='edgelist'"):
        read_many(text.replace("\n", " 7\n"), "votes.edges")


@pytest.mark.parametrize(
    ("text", "options", "doubt", "more", "expected"),
    [
        ("1 2\n2.0 3\n3 1\n", {}, "'2' and '2.0' look alike", None, None),
        (
            "1,2\n#2,3\n3,1\n",
            {},
            "line 2 was taken for a comment",
            {"comments": ""},
            "1-2 #2-3 3-1",
        ),
        (
            "no,from,to,weight\nint,int,int,km\n1,5,6,2\n2,6,7,3\n3,7,5,4\n",
            {},
            "line 2 was skipped, as it seems to give the columns' units",
            None,
            None,
        ),
        ("a\t-\nb\t-\na\tc\nc\tb\n", {}, "'-' is read as one node", None, None),
        ("#a b\nb c\n", {}, "line 1 was taken for a comment", {"comments": ""}, "#a-b b-c"),
        ("0,1\n5,6\n6,1\n", {}, "first row", {"header": True}, "5-6 6-1"),
        ("from,to,paper\na,b,2000000\n", {}, "ids", {"weight": "paper"}, "a-b:2e+06"),
        (
            "from,to,married\na,b,1\nb,c,0\n",
            {},
            "'married'",
            ends("from", "to", weight=None),
            "a-b b-c",
        ),
        ("user_id,shop_id\n1,2\n2,3\n", {}, "one node", {"bipartite": True}, "L1>R2 L2>R3"),
        (",x,y,z\na,1,NA,NA\nb,NA,NA,2\n", {}, "no edges", None, None),
        ("a b 0\nb c 20\n", {"weight": None}, "a weight of 0", ends(1, 2), "a-b b-c"),
        (
            ",x,y,Total\na,1,2,9\nb,0,1,9\nc,0,1,9\n",
            {},
            "'Total' does not hold the sums",
            None,
            None,
        ),
    ],
)
def test_doubts_are_warnings(read, text, options, doubt, more, expected):
    with pytest.warns(NetdistWarning, match=rf"g\.txt: .*{doubt}") as caught:
        read(text, **options)
    if more:
        assert {Option(*option) for option in more.items()} <= set(caught[0].message.args)
        assert read(text, **options, **more) == expected


def test_a_folder_with_one_habit_warns_a_few_times(tmp_path):
    for i in range(30):
        write(tmp_path, f"{i}.txt", "a b\nB c\n")
    with pytest.warns(NetdistWarning) as caught:
        reading = nd.io.load(tmp_path)
    assert len(caught) == 7
    assert reading.summary()[-1].startswith("Warning: 30 files: 'b' and 'B' look alike")


@pytest.mark.parametrize("r", [0.99, 0.999, 0.99999, 1 - 1e-7])
@pytest.mark.parametrize("digits", [2, 4])
def test_fishers_z_of_a_clipped_correlation_is_no_loop(read, r, digits):
    z = f"{math.atanh(r):.{digits}f}"
    assert read(f"{z} 0.5 0\n0.5 {z} 0.2\n0 0.2 {z}\n") == "0-1:0.5 1-2:0.2"
    assert read("3.5 0.5\n0.5 3.5\n") == "0-0:3.5 0-1:0.5 1-1:3.5"


def test_a_matrix_in_long_form_has_the_matrixs_diagonal(read):
    matrix = pd.DataFrame([[1, 0.5, 0], [0.5, 1, 0.2], [0, 0.2, 1]], list("abc"), list("abc"))
    text = matrix.stack().to_csv()
    assert read(text) == read(matrix.to_csv()) == "a-b:0.5 b-c:0.2"
    assert read(text, loops=True) == read(matrix.to_csv(), loops=True)
    assert read("a a 1\nb b 1\nc c 1\na b 2\n") == "a-a:1 b-b:1 c-c:1 a-b:2"


def test_signs_can_be_weights(read):
    text = "from,to,effect\na,b,+\nb,c,-\n"
    assert read(text, weight="effect") == read(text.replace("effect", "sign")) == "a-b:1 b-c:-1"
    frame = pd.read_csv(io.StringIO(text))
    assert describe(nd.as_graph(frame, weight="effect")) == "a-b:1 b-c:-1"
    with pytest.raises(InputError, match="neither"):
        read(text + "c,d,?\n", weight="effect")


def test_named_columns_may_have_a_ragged_tail(read):
    text = "1\t2\treply\n2\t3\treply\tx\n3\t4\treply\tx\ty\n"
    assert read(text, **ends(1, 2)) == "1-2 2-3 3-4"


def test_a_doubt_is_told_with_the_error_that_it_may_cause(read):
    text = "user_id,shop_id\n1,2\n2,1\n2,3\n"
    with pytest.raises(InputError, match=r"both ways.*bipartite=True"):
        read(text)
    assert read(text, bipartite=True) == "L1>R2 L2>R1 L2>R3"


def test_a_table_of_nodes_in_a_folder_is_skipped_unless_it_is_named(tmp_path):
    edges = write(tmp_path, "talks.csv", "source,target\na,b\n")
    cast = write(tmp_path, "cast.csv", "person,side\n" + "".join(f"{i},A\n" for i in range(12)))
    with pytest.warns(NetdistWarning, match=r"skipped .*cast\.csv: .*table of nodes"):
        assert list(nd.read_collection(tmp_path)) == ["talks"]
    with pytest.raises(InputError, match="table of nodes"):
        nd.read_collection([edges, cast])


def test_a_multiindex_is_matched_by_the_level_that_holds_the_nodes():
    index = pd.MultiIndex.from_tuples([("left", "a"), ("left", "b"), ("right", "c")])
    frame = pd.DataFrame([[2, 0, 0], [0, 2, 3], [3, 0, 0]], index, list("bac"))
    assert describe(nd.as_graph(frame)) == "a-b:2 b-c:3"
    assert describe(nd.as_graph(frame.T)) == "b-a:2 b-c:3"
    assert nd.as_graph(frame.set_axis(list("xyz"), axis=1)).n_nodes == 6


@pytest.mark.parametrize(
    ("text", "wrong", "right", "advice"),
    [
        ("a,b,c\n0,.5,.2\n.5,0,0\n.2,0,0\n", 0, None, "without index_col"),
        (",x,y,z,w\n7,1,0,1,0\n9,0,1,1,1\n", None, 0, "index_col=0"),
    ],
)
def test_a_frame_read_with_the_wrong_index_says_so(text, wrong, right, advice):
    with pytest.raises(ValueError, match=advice):
        nd.as_graph(pd.read_csv(io.StringIO(text), index_col=wrong))
    graph = nd.as_graph(pd.read_csv(io.StringIO(text), index_col=right))
    assert graph.n_nodes == (3 if right is None else 6)


def test_records_of_edges_in_json(read):
    text = (
        '[{"source": "a", "target": "b", "weight": 2}, {"source": "b", "target": 7, "weight": 3}]'
    )
    assert read(text, "g.json") == "a-b:2 b-7:3"
    flows = text.replace("source", "origin").replace("target", "destination")
    assert read(flows, "g.json") == "a>b:2 b>7:3"
    assert read(text.replace("source", "x"), "g.json", **ends("target", "x")) == "b-a:2 7-b:3"
    with pytest.raises(ValueError, match="'origin' has no value in row 1"):
        read(flows.replace('"origin": "b",', ""), "g.json")


def test_a_list_with_an_index_and_columns_of_text_is_no_matrix(read):
    text = ",paper,title,word,n,year\n0,p,On,x,1,2001\n1,p,On,y,1,2001\n2,q,Of,x,1,2001\n"
    with pytest.raises(InputError, match="which columns hold the nodes"):
        read(text)
    assert read(text, **ends("paper", "word")) == "p-x p-y q-x"


def test_the_likeliest_columns_are_offered_first(read):
    rows = [f"{u},{v},{ord(u)},{ord(v)},{i % 4}.5\n" for i, (u, v) in enumerate(["ab", "ac", "bc"])]
    with pytest.raises(InputError, match="column 'km', 'x1', 'y2' are weights"):
        read("from,to,x1,y2,km\n" + "".join(rows))
    with pytest.raises(InputError, match="pass source_column='fish', target_column='worm' for"):
        read("fish,worm,taxon,sea\na,x,x,s\na,y,y,s\nb,y,y 2,s\n")


def test_a_multiline_adjacency_list_is_refused_by_name(tmp_path):
    nx.write_multiline_adjlist(nx.path_graph(3), tmp_path / "g.adjlist")
    with pytest.raises(ValueError, match="multiline"):
        nd.read(tmp_path / "g.adjlist")


def test_yeds_labels_name_the_nodes_inside_groups(read):
    def node(key, label, inside=""):
        drawn = f"<y:NodeLabel>{label}</y:NodeLabel>"
        return f'<node id="{key}"><data key="d">{drawn}</data>{inside}</node>'

    group = node("n1", "team", f"<graph>{node('n1::n0', 'Bo')}</graph>")
    text = (
        '<graphml xmlns:y="y"><key id="d" for="node"/><graph edgedefault="directed">'
        f'{node("n0", "Al")}{group}<edge source="n0" target="n1::n0"/></graph></graphml>'
    )
    assert read(text, "g.graphml") == "Al>Bo team"


def test_the_command_lines_advice_can_be_pasted(tmp_path):
    path = str(write(tmp_path, "g.csv", "site,host plant,bee\nx,p,a\nx,q,b\ny,p,b\n"))
    refusal = CliRunner().invoke(main, ["portrait", path]).output
    flags = shlex.split(re.findall(r"(?:pass|or) (--.*?) for those two", refusal)[-1])
    assert flags == ["--source-column", "host plant", "--target-column", "bee"]
    assert CliRunner().invoke(main, ["portrait", path, *flags]).exit_code == 0


def test_advice_on_the_ends_also_settles_bare_columns_of_numbers(tmp_path):
    path = write(tmp_path, "g.tsv", "a\tb\t2\t2290\na\tc\t0\t1715\nb\tc\t1\t2314\n")
    with pytest.raises(InputError, match="weight=None for those two without weights"):
        nd.read(path)
    assert describe(nd.read(path, **ends(1, 2, weight=None))) == "a-b a-c b-c"


def test_a_doubt_about_both_axes_is_told_once(read):
    with pytest.warns(NetdistWarning, match="does not hold the sums") as caught:
        read(",a,b,sum\na,0,1,7\nb,1,0,0\nsum,7,0,0\n")
    assert len(caught) == 1


def test_a_narrow_frame_of_zeros_and_ones_can_be_told_to_be_a_matrix():
    frame = pd.DataFrame([[0, 1, 0], [1, 0, 0], [1, 0, 1], [0, 1, 1]])
    with pytest.raises(InputError, match="format='matrix', bipartite=True"):
        nd.as_graph(frame)
    graph = nd.as_graph(frame, **INCIDENCE)
    assert (graph.n_nodes, graph.n_edges, graph.directed) == (7, 6, True)


def test_a_list_between_two_sides_may_have_equal_ends(read):
    assert read("0 0\n1 1\n0 2\n3 3\n", bipartite=True) == "L0>R0 L1>R1 L0>R2 L3>R3"


def test_a_matrix_needs_a_name_for_each_column(read):
    with pytest.raises(ValueError, match="3 names above 4 columns"):
        read(",a,b,c\na,1\nb,0.5,1\nc,0.2,0,1\nd,0,0,0.1,1\n", format="matrix")


@pytest.mark.parametrize("n", [6, 60])
@pytest.mark.parametrize("index", [True, False])
def test_numbered_rows_or_columns_are_labels_at_any_size(read, n, index):
    path = pd.DataFrame(nx.to_numpy_array(nx.path_graph(n), dtype=int))
    expected = " ".join(f"{i}-{i + 1}" for i in range(n - 1))
    assert read(path.to_csv(index=index, header=not index) + "\n# end\n") == expected
    web = (
        path.iloc[:, 1:].to_csv(index=index, header=False)
        if index
        else path[1:].to_csv(index=False)
    )
    assert len(read(web, bipartite=True).split(">")) == 2 * n - 2


def test_a_list_of_scores_is_no_matrix_for_being_bipartite(read):
    text = "0 0 0.5\n0 1 0.2\n1 0 0.1\n1 1 0.4\n0 2 0.3\n"
    assert read(text, bipartite=True) == "L0>R0:0.5 L0>R1:0.2 L1>R0:0.1 L1>R1:0.4 L0>R2:0.3"


def test_a_square_table_of_measurements_is_no_web(read):
    text = "id,sex,age,town,job\nAl,2,4,4,5\nBo,1,1,4,1\nCy,2,1,4,1\nDi,1,3,4,4\n"
    with pytest.raises(InputError, match="which columns"):
        read(text)


def test_a_column_of_weights_is_never_the_nodes(read):
    with pytest.raises(InputError, match="looks like no node"):
        read("layer,target,weight\nx,a,1\nx,b,2\ny,a,3\n", part="x")


def test_a_folder_reads_quietly_beside_its_table_of_nodes(tmp_path, recwarn):
    write(tmp_path, "edges.csv", "source,target\na,b\n")
    write(tmp_path, "nodes.csv", "person,side\na,x\nb,y\n")
    assert list(nd.read_collection(tmp_path)) == ["edges"]
    assert not recwarn
    write(tmp_path, "seeds.txt", "\n".join("abcdefghijklm"))
    with pytest.warns(NetdistWarning, match="seeds"):
        assert list(nd.read_collection(tmp_path)) == ["edges"]


def test_no_comment_marks_may_be_none(read):
    assert read("#a b\nb c\n", comments=None) == "#a-b b-c"


@pytest.mark.parametrize(
    ("frame", "n_edges"),
    [
        (pd.DataFrame({"user": [1, 2, 3], "friend": [2, 3, 4], "calls": [5, 2, 1]}), 3),
        (pd.DataFrame([(1, 2, 0.5), (2, 3, 0.1), (3, 4, 0.2)]), 3),
        (pd.DataFrame({"x": [1, 2], "y": [2, 3]}), 2),
        (pd.DataFrame([[1, 2, 3], [2, 3, 4], [3, 4, 1]]), 6),
        (pd.DataFrame([[1, 2, 3], [4, 5, 6], [7, 8, 9]], columns=list("abc")), 9),
        (pd.DataFrame([[0, 2], [2, 0]], columns=list("ab")), 1),
    ],
)
def test_a_square_frame_of_edges_is_no_matrix(frame, n_edges):
    assert nd.as_graph(frame).n_edges == n_edges


def test_a_frame_has_the_nodes_of_its_file(read):
    text = "source,target\n1,2\n2,hub\n"
    assert describe(nd.as_graph(pd.read_csv(io.StringIO(text)))) == read(text) == "1-2 2-hub"


def test_the_margins_of_a_crosstab_are_no_nodes():
    table = pd.crosstab(pd.Series(list("aabc")), pd.Series(list("xyyz")), margins=True)
    assert describe(nd.as_graph(table)) == "a>x a>y b>y c>z"


def test_a_star_of_significance_is_named(read):
    with pytest.raises(ValueError, match=r"line 2: '0.4\*\*' in column 3"):
        read(";1;2;3;4\n1: a;1;0.4**;0.2;0\n2: b;;1;0.5*;0\n3: c;;;1;0\n4: d;;;;1\n")


def test_a_list_that_is_sorted_by_weight_is_no_series_in_time(read):
    assert read("".join(f"a n{i} {1 + i // 3}\n" for i in range(12))).endswith("a-n11:4")


def test_the_places_of_the_nodes_are_no_second_graph(tmp_path):
    np.savez(
        tmp_path / "g.npz", A=np.eye(3)[::-1] - np.diag([0, 1, 0]), xy=[[1, 2], [3, 4], [5, 6]]
    )
    assert describe(nd.read(tmp_path / "g.npz")) == "0-2 1"


def test_a_bare_table_of_nodes_is_known_by_the_edges_beside_it(tmp_path):
    write(tmp_path, "town_edge.csv", "1,2\n2,3\n")
    write(tmp_path, "town_node.csv", "1,1\n2,1\n3,2\n")
    assert list(nd.read_collection(tmp_path)) == ["town_edge"]
