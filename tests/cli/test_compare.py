import os
from pathlib import Path

import networkx as nx
import numpy as np
import pandas
import pytest
from scipy.cluster import hierarchy
from scipy.spatial.distance import squareform

import netdist as nd
from netdist._utils import parallel
from netdist.io.sources.files import File
from netdist.paths import portraits
from tests.support import data_path


def write(**files):
    for name, text in files.items():
        Path(f"{name}.edges").write_text(text.replace(";", "\n") + "\n")


def test_table_equals_pairwise_to_the_last_bit(cli, graphs):
    header, *rows = (line.split(",") for line in cli.ok("compare nets -j 2").stdout.splitlines())
    assert header == ["", *graphs] == ["", *(row[0] for row in rows)]
    values = [list(map(float, row[1:])) for row in rows]
    np.testing.assert_array_equal(values, nd.pairwise("nets", "gcd11"))


@pytest.mark.parametrize("command", ["compare", "orbits", "portrait", "features"])
def test_jobs_limits_the_reading_too(cli, graphs, monkeypatch, command):
    limits, read = [], File.read_bytes

    def noting_the_limit(file):
        limits.append(parallel.current_session().n_jobs)
        return read(file)

    monkeypatch.setattr(File, "read_bytes", noting_the_limit)
    cli.ok(f"{command} nets -j 1")
    assert set(limits) == {1}


def test_says_what_it_read_on_standard_error(cli, graphs):
    result = cli.ok("compare nets -m portrait -o d.csv")
    assert result.stdout == ""
    for fact in ("6 graphs", "40 nodes", "undirected", "Weights: none", "weighting=paper", "d.csv"):
        assert fact in result.stderr


def test_several_methods_write_a_file_each_and_share_work(cli, graphs, monkeypatch):
    searches, plan = [], portraits.plan_search
    monkeypatch.setattr(portraits, "MAX_NODES", 0)
    monkeypatch.setattr(
        portraits, "plan_search", lambda g, **how: searches.append(1) or plan(g, **how)
    )
    cli.ok("compare nets -m portrait,diameter -m average_distance -p weighting=pairs -o d.csv")
    assert len(searches) == len(graphs)
    for method in (nd.get_method("portrait", weighting="pairs"), nd.get_method("diameter")):
        table = pandas.read_csv(f"d.{method.name}.csv", index_col=0)
        np.testing.assert_allclose(table, nd.pairwise(graphs, method))


def test_several_methods_on_standard_output_list_pairs(cli, graphs):
    table = cli.table("compare nets -m portrait,diameter", index_col=[0, 1])
    assert len(table) == 15
    for method in ("portrait", "diameter"):
        expected = nd.distance(graphs["ba1"], graphs["ws2"], method)
        assert table.loc[("ba1", "ws2"), method] == pytest.approx(expected)


def test_against(cli, graphs):
    line = "compare nets/ba0.edges nets/ba1.edges --against 'nets/ws*' -m portrait"
    expected = nd.pairwise(graphs, "portrait").to_frame().iloc[:2, 3:]
    pandas.testing.assert_frame_equal(cli.table(line), expected)
    pairs = cli.table(f"{line} --pairs", index_col=[0, 1])["portrait"]
    assert pairs.to_dict() == pytest.approx(expected.stack().to_dict())


def test_direction_is_asked_for_and_settled_by_options(cli):
    write(a="1 2;2 1;2 3;3 4", b="1 2;2 1;3 2;3 4")
    assert "--directed or --undirected" in cli.error("compare a.edges b.edges -m diameter")
    # The longest paths are 1 2 3 4 and 3 2 1.
    assert cli.table("compare a.edges b.edges -m diameter --directed").iloc[0, 1] == 3 - 2
    assert cli.table("compare a.edges b.edges -m diameter --undirected").iloc[0, 1] == 0
    assert "with --undirected" in cli.error("compare a.edges b.edges -m gcd11 --directed")


def test_undirected_averages_opposite_arcs(cli):
    write(a="x y 1;y x 3;y z 5")
    # The mean of 2 falls between the two limits.
    assert len(cli.table("portrait a.edges --undirected --min-weight 1.9")) == 3
    assert len(cli.table("portrait a.edges --undirected --min-weight 2.1")) == 2


def test_threshold_is_asked_for_and_applied(cli, rng):
    matrices = [squareform(rng.uniform(-1, 1, 190)) for _ in range(2)]
    for name, matrix in zip("ab", matrices, strict=True):
        nx.write_weighted_edgelist(nx.from_numpy_array(matrix), f"{name}.edges")
    line = "compare a.edges b.edges -m portrait"
    assert "--threshold DENSITY, or use a method" in cli.error(line)
    assert "--threshold DENSITY" in cli.error(f"{line} --unweighted")
    for options, limits in {
        "--threshold 0.2": {"density": 0.2},
        "--threshold 20% --unweighted": {"density": 0.2},
        "--threshold 0.2 --absolute": {"density": 0.2, "absolute": True},
        "--min-weight 0.5": {"min_weight": 0.5},
    }.items():
        expected = nd.distance(*(nd.as_graph(m).threshold(**limits) for m in matrices), "portrait")
        assert cli.table(f"{line} {options}").iloc[0, 1] == pytest.approx(expected)


def test_drop_isolated(cli):
    write(a="x y 5;y z 1", b="x y 5")
    line = "compare a.edges b.edges -m portrait --min-weight 2"
    assert cli.table(line).iloc[0, 1] > 0
    assert cli.table(f"{line} --drop-isolated").iloc[0, 1] == 0


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("-m portrat", "did you mean portrait"),
        ("-m portrait -p weighting=x", "must be paper or pairs"),
        ("-m portrait -p weight=x", "weighting, size_bins"),
        ("-m portrait -p weighting", "NAME=VALUE"),
        ("-m diameter -p portrait.weighting=pairs", "not among the methods"),
        ("-o nowhere/d.csv", "no folder nowhere"),
        ("-o nets", "is a directory"),
        ("-o nets/ba0.edges", "one of the inputs"),
        ("-o same.svg --plot same.svg", "two outputs"),
        ("--plot d.docx", "must end in .png"),
        ("--report nowhere/r.html", "no folder nowhere"),
        ("--groups absent.csv", "does not exist"),
        ("--group-column x", "needs --groups"),
        ("--threshold 5", "--min-weight"),
        ("--threshold 0.1 --min-weight 1", "not both"),
        ("--directed --undirected", "not both"),
        ("--jobs 0", "threads"),
        ("--against nets --plot d.png", "one collection"),
        ("--directed -m gcd11", "with --undirected"),
        ("absent.edges", "absent.edges"),
    ],
)
def test_mistakes_fail_before_the_work(cli, graphs, no_work, options, cause):
    assert cause in cli.error(f"compare nets {options}")
    assert os.listdir() == ["nets"]


def test_one_graph_is_not_a_comparison(cli, graphs):
    assert "at least two graphs" in cli.error("compare nets/ba0.edges")


@pytest.mark.parametrize("link", [os.link, os.symlink])
def test_an_input_is_safe_under_another_name(cli, graphs, no_work, link):
    try:
        link("nets/ba0.edges", "alias.csv")
    except OSError:
        pytest.skip("links are not allowed here")
    assert "one of the inputs" in cli.error("compare 'nets/*' -o alias.csv")


@pytest.mark.parametrize(
    ("options", "start"),
    [
        ("--plot p.png", b"\x89PNG"),
        ("--plot p.PDF --plot-kind dendrogram --linkage average", b"%PDF"),
        ("--plot p.svg --plot-kind embedding --no-names", b"<?xml"),
    ],
)
def test_plot(cli, graphs, options, start):
    cli.ok(f"compare nets -m portrait {options}")
    assert Path(options.split()[1]).read_bytes().startswith(start)


def test_ward_clustering_of_the_airlines_holds_the_published_clades(cli):
    cli.ok("compare -m gcd11 -o d.csv", data_path("euair/EUAirTransportation_multiplex.edges"))
    table = pandas.read_csv("d.csv", index_col=0)
    assert list(table.index) == list(range(1, 38))
    _, nodes = hierarchy.to_tree(hierarchy.ward(squareform(table.to_numpy())), rd=True)
    clades = [set(table.index[node.pre_order()]) for node in nodes]
    for clade in ({9, 18, 31, 33}, {4, 28}, {2, 3, 6, 15, 16, 21, 26, 35}):
        assert clade in clades


def test_results_left_among_the_networks_are_not_read_as_networks(cli, graphs):
    for command in ("compare", "compare --pairs", "orbits", "orbits --totals", "portrait"):
        cli.ok(f"{command} nets -o 'nets/{command}.csv'")
    cli.ok("compare nets -o nets/compare.csv")
    assert list(pandas.read_csv("nets/compare.csv", index_col=0)) == list(graphs)


def test_reading_file_by_file_changes_nothing(cli, graphs, monkeypatch):
    Path("groups.csv").write_text("".join(f"{name},{i % 2}\n" for i, name in enumerate(graphs)))
    line = "compare nets --groups groups.csv --drop-isolated --min-weight 0"
    at_once = cli.ok(line)
    monkeypatch.setattr(nd.io, "BATCH_BYTES", 1)
    by_file = cli.ok(line)
    assert (by_file.stdout, by_file.stderr) == (at_once.stdout, at_once.stderr)


@pytest.mark.parametrize("name", ["g.edges", "g.txt"])
def test_whole_weights_are_no_layers_where_one_graph_will_do(cli, name):
    Path(name).write_text("1 2 5\n1 3 7\n2 3 9\n3 4 8\n")
    assert list(cli.table(f"orbits {name}")["orbit_0"]) == [2, 2, 3, 1]


def test_portrait_compares_the_airlines(cli):
    path = data_path("euair/EUAirTransportation_multiplex.edges")
    cli.ok("compare -m portrait -o d.csv", path)
    layers = nd.read_collection(path)
    expected = nd.distance(layers["1"], layers["2"], "portrait")
    assert pandas.read_csv("d.csv", index_col=0).loc[1, "2"] == pytest.approx(expected)


@pytest.mark.filterwarnings("default")
def test_letters_that_the_font_lacks_give_one_warning(cli, graphs, tmp_path):
    assert "font" not in cli.ok("compare nets --plot plain.png").stderr
    (tmp_path / "nets" / "网络.edges").write_text("0 1\n1 2\n")
    messages = cli.ok("compare nets --plot names.png").stderr
    assert (messages.count("font"), "font lacks some letters" in messages) == (1, True)
    assert "font" not in cli.ok("compare nets --plot names.svg").stderr
