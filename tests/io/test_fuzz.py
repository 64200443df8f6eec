"""Every parser against damaged files."""

import io
import json
import random

import networkx as nx
import numpy as np
import pytest
import scipy.io
import scipy.sparse

import netdist as nd
from tests.io.helpers import write

SEEDS = {
    "a.csv": 'Title\n"","from","to","weight","Type"\n1,a,b,0.5,Directed\n2,b,"c d",2,Undirected\n',
    "b.txt": "# Directed graph\n# Nodes: 3 Edges: 3\n1\t2\n2\t3\n3\t1\n",
    "c.txt": "a b {'weight': 2, 'k': [1]}\nb c {}\n",
    "d.csv": ";a;b;c\na;0;0,5;1\nb;0,5;0;\nc;1;;0\n",
    "e.txt": "0 1 0 0 1\n1 0 1 0 0\n0 1 0 1 0\n0 0 1 0 1\n1 0 0 1 0\n",
    "f.in": "4 3\n0 1\n1 2\n2 3\n",
    "g.konect": "% asym posweighted\n% 2 3 3\n1 2 4 9\n2 1 5 9\n",
    "h.edges": "1 1 2 1.0\n1 2 3 1.0\n2 1 3 2.0\n",
    "i.net": '*Vertices 3 1\n1 "a" 0.1\n*Arcs\n1 2 2\n*Edgeslist\n1 2 3\n*Matrix\n0 1\n',
    "j.gw": "LEDA.GRAPH\nstring\nint\n-2\n2\n|{a}|\n|{b}|\n1\n1 2 0 |{4}|\n",
    "k.mtx": "%%MatrixMarket matrix coordinate real general\n3 3 2\n2 1 1.5\n3 2 2\n",
    "l.sif": "a pp b c\nd\n",
    "q.json": json.dumps(nx.node_link_data(nx.Graph([(0, 1, {"weight": 2})]), edges="links")),
    "r.graph": "% mesh\n3 2 1\n2 5\n1 5 3 1\n2 1\n",
    "s.csv": ',"x","y","z",Total\n"a",1,0,2,3\n"b",0,1,1,2\nTotal,1,1,3,5\n',
    "t.csv": "date,from,to\n13/01/2020,a,b\n02/02/2020,b,c\n",
    "u.txt": "1\n0.5 1\n0.2 0.1 1\n0.3 0 0.4 1\n",
    "v.net": '*Vertices 3\n*Arcs :1 "a"\n1 2\n*Edges :2\n2 3\n1: 3 1\n',
    "m.g6": "DQc\n:Fa@x^\n&DI?AO?\n",
    "n.gml": "\n".join(nx.generate_gml(nx.DiGraph([(0, 1, {"weight": 2})]))),
    "o.graphml": "\n".join(nx.generate_graphml(nx.Graph([(0, 1, {"weight": 2})]))),
    "p.gexf": "\n".join(nx.generate_gexf(nx.Graph([(0, 1, {"k": 2})]))),
}
PIECES = [*b' \t\n\r,;"#%[]{}<>*-.019ae\0\xff', b"9" * 20, b"nan", b"1e999", b"\xc2\xb2", b'""']


def mutate(data, rng):
    for _ in range(rng.randint(1, 4)):
        start = rng.randint(0, len(data))
        stop = start + rng.choice([0, 0, 1, 1, 2, 9, len(data)])
        piece = rng.choice([rng.choice(PIECES), b"", data[rng.randint(0, start) : start]])
        data = data[:start] + (bytes([piece]) if isinstance(piece, int) else piece) + data[stop:]
    return data


@pytest.mark.filterwarnings("ignore::netdist._utils.errors.NetdistWarning")
@pytest.mark.parametrize("name", SEEDS)
def test_damage_gives_a_graph_or_names_the_file(tmp_path, name):
    rng = random.Random(name)
    path = write(tmp_path, name, SEEDS[name])
    assert nd.read_collection(path)
    messages = []
    for _ in range(100):
        path.write_bytes(mutate(SEEDS[name].encode(), rng))
        try:
            assert all(graph.n_nodes for graph in nd.read_collection(path).values())
        except ValueError as error:
            messages.append(str(error))
    assert all(message.startswith(str(path)) for message in messages)


def test_a_damaged_matlab_file_never_crashes(tmp_path):
    matrix, stream = np.array([[1, 0.5, 0], [0.5, 1, 2], [0, 2, 1]]), io.BytesIO()
    names = np.array(list("xyz"), object)
    variables = {"c": matrix, "s": scipy.sparse.csc_array(matrix), "n": names, "p": {"A": matrix}}
    scipy.io.savemat(stream, variables)
    rng, refused = random.Random(0), []
    for _ in range(300):
        data = bytearray(stream.getvalue())
        data[rng.randrange(128, len(data))] = rng.choice([0, 1, 2, 5, 8, 14, 15, 255])
        try:
            assert nd.read_collection(write(tmp_path, "g.mat", bytes(data)))
        except ValueError as error:
            refused.append(str(error))
    assert 50 < len(refused) < 250
    assert all("g.mat" in message for message in refused)


def test_pointers_that_fall_back_to_zero_are_refused(tmp_path):
    arrays = {"data": np.ones(0), "indices": np.zeros(0, int), "indptr": [0, 2, 5, 0]}
    np.savez(tmp_path / "g.npz", format=b"csc", shape=(3, 3), **arrays)
    with pytest.raises(ValueError, match="damaged"):
        nd.read(tmp_path / "g.npz")
