"""Small files that were once misread. ``cases/expected.json`` has the right outcome of each."""

import json
import re
import shlex
from pathlib import Path

import pytest
from click.testing import CliRunner

import netdist as nd
from netdist._utils.errors import InputError, Option
from netdist.cli import main
from netdist.cli.errors import flag
from tests.io.helpers import describe

CASES = Path(__file__).parent / "cases"
EXPECTED = json.loads((CASES / "expected.json").read_text("utf-8"))
ARCS = {"directed": True}
ENDS = {"source_column": "start_station_id", "target_column": "end_station_id"}
ADVICE = {
    "contacts_time_first.dat": {"source_column": 2, "target_column": 3},
    "trips.csv": ENDS | {"weight": "minutes"},
    "upper_triangle.csv": {"directed": False},
    "commented_header_ids.txt": {"source_column": "Target", "target_column": "Compound"},
    "missing_region.tsv": {"drop_missing": True},
    "unequal_directions.txt": ARCS,
}
REFUSED = {
    "packed/edge.csv": "num-edge-list",
    "colouring.col": "DIMACS",
    "transactions.data": "t/v/e",
    "trivial.tgf": "TGF",
}
SIZES = {
    "upper_triangle.csv": (6, 8, False, True, 44),
    "commented_header_ids.txt": (10, 8, False, False, 8),
    "missing_region.tsv": (5, 6, False, True, 3.5),
    "unequal_directions.txt": (2, 2, True, True, 3),
    "drawn.graphml": (3, 2, False, False, 2),
    "declared_encoding.graphml": (2, 1, False, False, 1),
    "cyrillic.csv": (4, 4, False, False, 4),
}
READ = [name for name in EXPECTED if name not in REFUSED]

pytestmark = pytest.mark.filterwarnings("ignore::netdist._utils.errors.NetdistWarning")


def expected_sizes(name):
    if name in SIZES:
        return [SIZES[name]]
    if name in ("dates.csv", "named"):
        return [(3 if name == "dates.csv" else 2, 1, False, False, 1)] * 3
    graphs = EXPECTED[name].get("graphs") or {"": EXPECTED[name]["graph"]}
    return [tuple(graph.values()) for graph in graphs.values()]


def size(graph):
    total = round(graph.edge_weights().sum(), 5)
    return graph.n_nodes, graph.n_edges, graph.directed, graph.weighted, total


def at_the_command_line(name, options):
    flags = [word for option in options.items() for word in shlex.split(flag(Option(*option)))]
    path = str(CASES / name)
    return CliRunner().invoke(main, ["compare", path, "--against", path, "-m", "jaccard", *flags])


@pytest.mark.parametrize("name", READ)
def test_every_way_in_gives_the_right_graphs(name):
    options, sizes = ADVICE.get(name, {}), expected_sizes(name)
    graphs = nd.read_collection(CASES / name, **options)
    assert list(map(size, graphs.values())) == sizes
    if len(sizes) == 1:
        assert size(nd.read(CASES / name, **options)) == sizes[0]
    source = nd.io.stream(CASES / name, **options) if options else CASES / name
    assert nd.pairwise(source, "jaccard").names == list(graphs)
    result = at_the_command_line(name, options)
    assert result.exit_code == 0, result.stderr
    if len(sizes) == 1:
        assert f"Size: {sizes[0][0]} nodes, {sizes[0][1]} edges" in result.stderr


@pytest.mark.parametrize("name", ADVICE)
def test_every_way_in_asks_for_the_options_that_work(name):
    advice = [Option(*option) for option in ADVICE[name].items()]
    for call in (nd.read, nd.read_collection, nd.pairwise):
        with pytest.raises(InputError) as caught:
            call(CASES / name)
        assert set(advice) <= set(caught.value.args)
    message = at_the_command_line(name, {}).stderr
    assert all(flag(option) in message for option in advice)
    assert not re.search(r"\w=|\(\)", message)


@pytest.mark.parametrize("name", REFUSED)
def test_other_formats_are_refused_by_name(name):
    for call in (nd.read, nd.read_collection, nd.pairwise):
        with pytest.raises(ValueError, match=REFUSED[name]):
            call(CASES / name)
    assert REFUSED[name] in at_the_command_line(name, {}).stderr


def test_labels_and_order():
    assert describe(nd.read(CASES / "drawn.graphml")) == "A-B B-C"
    assert nd.read(CASES / "declared_encoding.graphml").nodes == ("Łódź", "Płock")
    assert nd.read(CASES / "cyrillic.csv").nodes == ("Москва", "Казань", "Самара", "Новосибирск")
    assert nd.read(CASES / "konect_toy").nodes[:2] == ("Aru", "Bex")
    assert nd.read(CASES / "catalogue.csv.zip").nodes[:2] == ("Aru", "Bex")
    months = nd.read_collection(CASES / "dates.csv", by="date")
    assert list(months) == ["2020-01-01", "2020-02-01", "2020-03-01"]


def test_relations_are_graphs_of_their_own():
    with pytest.raises(ValueError, match="part='likes'"):
        nd.read(CASES / "two_relations.net")
    avoids = nd.read(CASES / "two_relations.net", part="avoids")
    assert describe(avoids) == "Aru>Dov Dov>Bex Aru>Bex Cil"
