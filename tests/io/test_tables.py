"""Edge lists as people and programs write them."""

import bz2
import gzip
import lzma
import re
from itertools import combinations

import networkx as nx
import pandas
import pytest

import netdist as nd
from netdist._utils.errors import NetdistWarning, Option
from tests.io.helpers import describe, write

PLAIN, WEIGHTED = "a-b b-c c-d", "a-b:0.5 b-c:2 c-d:3"
CLEAN = "source,target,weight\na,b,0.5\nb,c,2\nc,d,3\n"


@pytest.mark.parametrize(
    "text",
    [
        "a b\nb c\nc d",
        "  a   b \r\n\r\nb\tc\r\nc d # last\r\n",
        "a\tb\rb\tc\rc\td\r",
        "a\t\tb\nb\t\tc\nc\t\td\n",
        "a, b\nb, c\nc, d\n",
        "a|b\nb|c\nc|d\n",
        '""\na,b\nb,c\nc,d\n',
        "# a note\n% another, with a comma\na;b\n# between\nb;c\nc;d\n",
        "a,b,\nb,c,\n,,\nc,d,\n",
        ",,a,b\n,,b,c\n,,c,d\n",
        "FROM TO\na b\nb c\nc d\n",
        "Gene A\tGene B\na\tb\nb\tc\nc\td\n",
        "node_1,node_2\na,b\nb,c\nc,d\n",
        "Target,Source\nb,a\nc,b\nd,c\n",
        '"","V1","V2"\n"1","a","b"\n"2","b","c"\n"3","c","d"\n',
        '"from" "to"\n"1" "a" "b"\n"2" "b" "c"\n"3" "c" "d"\n',
        ",0,1\n0,a,b\n1,b,c\n2,c,d\n",
        "0,1\na,b\nb,c\nc,d\n",
        "0,a,b\n1,b,c\n2,c,d\n",
        "a pp b\nb pp c\nc pd d\n",
        "a b likes\nb c likes\nc d knows\n",
        "source,target,year\na,b,2001\nb,c,2002\nc,d,2003\n",
        'source,target,note\na,b,"two\nlines"\nb,c\nc,d,\n',
        "SUID,interaction,name,selected\n7,pp,a (pp) b,false\n8,pp,b (pp) c,false\n"
        "9,pp,c (pp) d,false",
        "a b {}\nb c {}\nc d {'note': \"'weight': 4,\", 'x': {'weight': 2}}\n",
    ],
)
def test_plain_lists(read, text):
    assert read(text) == PLAIN


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "a b .5\nb c 2\nc d 3e0\n",
        "a b 0,5\nb c 2,0\nc d 3,0\n",
        "Quelle;Ziel;Gewicht\na;b;0,5\nb;c;2\nc;d;3\n",
        'a,b,"0,5"\nb,c,2\nc,d,3\n',
        "sep=;\na;b;0,5\nb;c;2\nc;d;3\n",
        "Table S1, interactions\nExported:,2020,\n\n" + CLEAN,
        "My network,,\n,,\na,b,0.5\nb,c,2\nc,d,3\n",
        "Who talks to whom\nsource target weight\na b 0.5\nb c 2\nc d 3\n",
        "Caller,Callee,Minutes\na,b,0.5\nb,c,2\nc,d,3\n",
        "0,1,2\na,b,0.5\nb,c,2\nc,d,3\n",
        ",,0\na,b,0.5\nb,c,2\nc,d,3\n",
        "level_0,level_1,0\na,b,0.5\nb,c,2\nc,d,3\n",
        "source,target,2019\na,b,0.5\nb,c,2\nc,d,3\n",
        "weight,id,to,from\n0.5,1,b,a\n2,2,c,b\n3,3,d,c\n",
        "#node1\tnode2\tfusion\tcombined_score\na\tb\t0\t0.5\nb\tc\t0\t2\nc\td\t1\t3\n",
        "a b 0.5 1600000000\nb c 2 1600000001\nc d 3 1600000002\n",
        "a b {'weight': 0.5}\nb c {'k': [1, 2], 'weight': np.int64(2)}\nc d {'weight': 3}\n",
        "Source,Target,Type,Id,Label,timeset,Weight\n"
        "a,b,Undirected,0,,,0.5\nb,c,Undirected,1,,,2\nc,d,Undirected,2,,,3\n",
    ],
)
def test_weighted_lists(read, text):
    assert read(text) == WEIGHTED
    assert read(text, weight=None) == PLAIN


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("NA 007\n007 7\n7 nan\n", "NA-007 007-7 7-nan"),
        ("1 2\n2 1.0\n1.0 +1\n", "1-2 2-1.0 1.0-+1"),
        ("New York,San Jose\nSan Jose,Los Angeles\n", "New York-San Jose San Jose-Los Angeles"),
        ('"New York" b\nb "say ""hi"""\n', 'New York-b b-say "hi"'),
        ("5'UTR\tC#\nC#\t3\" disk\n", "5'UTR-C# C#-3\" disk"),
        ("sp|P1|A sp|P2|B\nsp|P2|B sp|P3|C\n", "sp|P1|A-sp|P2|B sp|P2|B-sp|P3|C"),
        ("node1 node2\nnode3 node4\n", "node1-node2 node3-node4"),
        ("gene1 gene2 5\ngene10 gene11 2\n", "gene1-gene2:5 gene10-gene11:2"),
        ("0,1\n1,2\n", "0-1 1-2"),
        ("1 pp 2\n2 pd 3\n", "1-2 2-3"),
        ("1 -> 2\n2 -> 3\n", "1>2 2>3"),
        ("a -- b\nb -- c\n", "a-b b-c"),
        ("1 pear 5\n2 plum 3\n", "1-pear:5 2-plum:3"),
        ("u v\nv w\n", "u-v v-w"),
        ("Left Right\n1 2\n2 3\n", "1-2 2-3"),
        ("0 1\n1 2\n", "0-1 1-2"),
        ("1 2 5\n2 3 1\n1 3 2\n", "1-2:5 2-3:1 1-3:2"),
        ("a b 1\na b 2\nb b 4\n", "a-b:3 b-b:4"),
        ("a b 2\nb a 2\n", "a-b:2"),
        ("a\tb\n" * 60 + "b c\n", "a-b b-c"),
        ("5 4\n0 1\n1 2\n2 3\n3 0\n", "0-1 1-2 2-3 3-0 4"),
        ("4 3\n3 2\n2 1\n", "4-3 3-2 2-1"),
        ("Source,Target,Type\na,b,Directed\nb,c,Undirected\n", "a>b b>c c>b"),
        ("# Directed graph\n# Nodes: 3 Edges: 2\n1 2\n2 3\n", "1>2 2>3"),
        ("# Directed graph\n1 2\n2 1\n", "1-2"),
        ("% asym posweighted\n% 2 3 3\n1 2 4 999\n2 1 5 999\n", "1>2:4 2>1:5 3"),
        ("% bip unweighted\n1 1\n1 2\n", "L1>R1 L1>R2"),
    ],
)
def test_labels_and_conventions(read, text, expected):
    assert read(text) == expected


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("a b\nb a\nb c\n", {"directed": True}, "a>b b>a b>c"),
        ("a b\nb a\nb c\n", {"directed": False}, "a-b b-c"),
        ("a b 1\nb a 2\n", {"directed": True}, "a>b:1 b>a:2"),
        ("Who,Whom\nAl,Bo\nBo,Cy\nCy,Al\n", {"header": True}, "Al-Bo Bo-Cy Cy-Al"),
        ("a b 1600000000\nb c 1600000020\n", {"weight": None}, "a-b b-c"),
        ("from,to,x,y\na,b,2,3\n", {"weight": "y"}, "a-b:3"),
        ("1 2 3 4\n1 3 5 6\n", {"format": "edgelist"}, "1-2:3 1-3:5"),
        (
            "1600000000 1 2\n1600000020 2 3\n",
            {"source_column": 2, "target_column": 3},
            "1-2 2-3",
        ),
        ("a\tb\t1,234\n", {"decimal": ","}, "a-b:1.234"),
        ("a #b\n#b c\n", {"comments": ""}, "a-#b #b-c"),
        ("a,b\n#tag,b\n", {"comments": ""}, "a-b #tag-b"),
        ("5 3\n0 1\n1 2\n2 3\n", {"format": "orca"}, "0-1 1-2 2-3 4"),
        ("5 3\n0 1\n1 2\n2 3\n", {"format": "edgelist"}, "5-3 0-1 1-2 2-3"),
        ("a:b\nb:c\n", {"delimiter": ":"}, "a-b b-c"),
        ("4 5\n0 1\n1 2\n", {"format": "edgelist"}, "4-5 0-1 1-2"),
        ("0 1 2\n1 2 3\n2 3 4\n", {"format": "edgelist"}, "0-1:2 1-2:3 2-3:4"),
    ],
)
def test_ambiguity_names_the_option_that_settles_it(read, text, options, expected):
    with pytest.raises(ValueError, match=r"g\.txt") as caught:
        read(text)
    for name, value in options.items():
        assert {Option(name), Option(name, value)} & set(caught.value.args)
    assert read(text, **options) == expected


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("a b\nb c\nc\n", "line 3: expected 2"),
        ("a\na b\nb c\n", "line 1: expected 2"),
        ("x y\na b 1\nb c 2\n", "line 1: expected 3"),
        ("a b\n\n# note\nb c d\nc d\n", "line 4: expected 2"),
        ("a,b\nb,\nc,d\n", "line 2: column 2 is empty"),
        ("a b x\nb c 1\nc d 2\n", "line 1: 'x' in column 3"),
        ("a b 1\nb c NA\n", "line 2: the weight 'NA'"),
        ("a b 1\nb c inf\n", "line 2: the weight 'inf'"),
        ("a,b,1\nb,c,\nc,d,2\n", "line 2: '' in column 3"),
        ("a b 1\n" * 99 + "b c 1_0\n", "line 100: '1_0'"),
        ('a,b\nb,"c\nc,d\n', "line 2: a quote is never closed"),
        ("source,target,weight\na,b,0,5\nb,c,1,5\n", "line 2: expected 3"),
        (CLEAN.replace(",weight", "")[:14] + "a,b\nsource,target\nb,c\n", "line 3: the header"),
        ("(0, 0) (0, 1)\n(0, 1) (1, 1)\n", "line 1: the label"),
        ("# Nodes: 3 Edges: 5\n1 2\n", "cut short"),
        ("% sym unweighted\n% 5 3 3\n1 2\n", "cut short"),
        ("Mr A Mr B {}\nMr B Mr C {}\n", "line 1: the labels hold spaces"),
        ("Mr A Mr B 1\nMr B Mr C 2\nMr A Mr C 2\nMr C Mr D 2\n", "which columns hold the nodes"),
        ("L a 1 L a 2\nL a 2 L a 3\n", "labels with spaces"),
        ("Id,Label,timeset\n0,Al,\n1,Bo,\n", "a table of nodes"),
        ("name,age,sex\nAl,3,m\nBo,4,f\n", "which columns hold the nodes"),
        ("plant,bee,fly\na,1,0\nb,0,1\nc,1,1\n", "bipartite=True"),
        ("source,target\n", "no edges"),
        ("id,source,target\n7,,\n", "columns of nodes are empty"),
        ("# nothing\n", "no rows"),
        ("a,b,c,d,e,f\n", "one row"),
    ],
)
def test_malformed(read, text, problem):
    with pytest.raises(ValueError, match=f"g.txt.*{re.escape(problem)}"):
        read(text)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize("pack", [bytes, gzip.compress, bz2.compress, lzma.compress])
def test_encodings_and_compression(read, encoding, pack):
    assert read(pack("é,ß\r\nß,Š€\r\n".encode(encoding))) == "é-ß ß-Š€"


def test_pandas_numbers_for_rows_and_columns_are_not_taken_for_nodes(tmp_path):
    edges = [(u + 2, v + 2, w + 0.5) for u, v, w in nx.karate_club_graph().edges(data="weight")]
    table, path = pandas.DataFrame(edges), tmp_path / "g.csv"
    table.to_csv(path, index=False)
    with pytest.raises(ValueError, match=r"line 1.*header=True"):
        nd.read(path)
    assert nd.read(path, header=True).n_edges == 78
    table[[0, 1]].to_csv(path, header=False)
    with pytest.raises(ValueError, match=r"source_column=2, target_column=3"):
        nd.read(path)
    assert nd.read(path, source_column=2, target_column=3).n_nodes == 34
    nx.write_weighted_edgelist(nx.Graph((i, i + 1, {"weight": 2}) for i in range(20)), path)
    assert nd.read(path).n_edges == 20


def test_labels_that_look_alike_are_pointed_out(tmp_path):
    with pytest.warns(NetdistWarning, match="look alike"):
        reading = nd.io.load(write(tmp_path, "g.txt", "a TP53\nTp53 a\n"))
    assert reading.graphs["g"].n_nodes == 3
    assert "'TP53' and 'Tp53' look alike" in reading.summary()[-1]


@pytest.mark.parametrize(
    ("encoding", "labels"),
    [
        ("cp1251", "Москва Казань Самара Новосибирск Омск Тверь Пермь"),
        ("cp1253", "Αθήνα Πάτρα Λάρισα Βόλος Ηράκλειο Ρόδος"),
        ("cp1252", "Anna José Müller François Søren Björn"),
        ("utf-8", "TP53 MDM2 TNFα NF-κB IL-1β"),  # noqa: RUF001
    ],
)
@pytest.mark.parametrize("weight", ["", ",17"])
@pytest.mark.filterwarnings("ignore:.*if labels are garbled")
def test_the_labels_of_a_short_list_are_not_garbled(tmp_path, encoding, labels, weight):
    rows = [f"{u},{v}{weight}\n" for u, v in combinations(labels.split(), 2)]
    header = "source,target,weight\n" if weight else "source,target\n"
    (path := tmp_path / "g.csv").write_text("".join([header, *rows]), encoding)
    assert nd.read(path).nodes == tuple(labels.split())


def test_named_encoding(read):
    assert read("ф ж\nж я\n".encode("cp1251"), encoding="cp1251") == "ф-ж ж-я"
    with pytest.raises(ValueError, match="encoding="):
        read(bytes(range(256)))
    assert read("a b\n".encode("utf-16-le"), encoding="utf-16-le") == "a-b"


@pytest.mark.parametrize("writer", [nx.write_edgelist, nx.write_weighted_edgelist])
@pytest.mark.parametrize("delimiter", " ,\t")
def test_output_of_networkx(tmp_path, writer, delimiter):
    graph = nx.les_miserables_graph()
    writer(graph, tmp_path / "g", delimiter=delimiter)
    expected = {f"{u}-{v}:{w}" for u, v, w in graph.edges(data="weight")}
    assert set(describe(nd.read(tmp_path / "g")).split()) == expected


def test_a_list_of_every_pair_both_ways_is_sorted_once(read, monkeypatch):
    calls, build = [], nd.Graph.from_positions
    monkeypatch.setattr(nd.Graph, "from_positions", lambda *args: calls.append(1) or build(*args))
    assert read("a b\nb a\nb c\nc b\n") == "a-b b-c"
    assert len(calls) == 1
