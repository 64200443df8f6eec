"""Real worker processes: loky's, and a Dask cluster that listens on loopback only."""

import os
import socket
from dataclasses import dataclass
from pathlib import Path

import joblib
import networkx as nx
import numpy as np
import pytest

import netdist as nd
from netdist._utils import cluster
from netdist.methods import registry
from netdist.methods.aligned.deltacon import DeltaCon
from tests.cli.conftest import Cli

GRAPHS = [nd.as_graph(nx.connected_watts_strogatz_graph(16, 4, 0.4, seed=i)) for i in range(20)]
METHODS = ["gcd11", "spectral_laplacian", "deltacon", "cut"]


@pytest.fixture(scope="module")
def client():
    distributed = pytest.importorskip("distributed")
    import dask

    # The scheduler serves HTTP even without a dashboard, by default on a fixed port.
    options = {"host": "127.0.0.1", "dashboard_address": None, "silence_logs": 60}
    options["scheduler_kwargs"] = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    with (
        dask.config.set({"distributed.scheduler.allowed-failures": 1}),
        distributed.LocalCluster(n_workers=2, threads_per_worker=2, **options) as local,
        distributed.Client(local) as client,
    ):
        yield client


@pytest.fixture(params=["loky", "dask"])
def workers(request):
    if request.param == "dask":
        request.getfixturevalue("client")
    return lambda: joblib.parallel_config(backend=request.param, n_jobs=2)


@dataclass(frozen=True, kw_only=True)
class Watched(DeltaCon):
    """Notes which process took each step. The first to reach the ``fatal`` step dies there."""

    folder: str = ""
    fatal: str = ""
    always: bool = False

    def signature(self, graph):
        self.note("signature")
        return super().signature(graph)

    def compare_expanded(self, left, right):
        self.note("compare")
        return super().compare_expanded(left, right)

    def note(self, step):
        Path(self.folder, f"{step}-{os.getpid()}").touch()
        if step == self.fatal:
            try:
                Path(self.folder, "died").touch(exist_ok=self.always)
            except FileExistsError:
                return
            os._exit(1)


@pytest.mark.parametrize("method", METHODS)
def test_results_are_identical(workers, method):
    graphs = GRAPHS[:10]
    with workers():
        square = nd.pairwise(iter(graphs), method)
        across = nd.pairwise(graphs[:3], method, others=graphs[3:])
    assert np.array_equal(square, nd.pairwise(graphs, method))
    assert np.array_equal(across, nd.pairwise(graphs[:3], method, others=graphs[3:]))


@pytest.mark.parametrize("name", registry())
def test_every_method_runs_on_the_cluster(name, client):
    directed = registry()[name].takes == "directed"
    weights = np.linspace(0.01, 0.1, 32)  # small enough to make positive definite matrices
    graphs = [nd.Graph.from_edges(g.edges(), weights=weights) for g in GRAPHS[:3]]
    expected = nd.pairwise(graphs, name, directed=directed)
    with joblib.parallel_config(backend="dask"):
        assert np.array_equal(nd.pairwise(graphs, name, directed=directed), expected)


def aligned_copy(array):
    return array.flags.aligned, array.copy()


def test_arrays_travel_aligned_both_ways(workers):
    with workers():
        results = cluster.map_portable(aligned_copy, [np.ones(n) for n in range(1, 30)], "Copies")
    assert all(was_aligned and array.flags.aligned for was_aligned, array in results)


def test_signatures_and_comparisons_run_elsewhere(workers, tmp_path):
    with workers():
        nd.pairwise(GRAPHS, Watched(folder=str(tmp_path)))
    steps, processes = zip(*(path.name.split("-") for path in tmp_path.iterdir()), strict=True)
    assert set(steps) == {"signature", "compare"}
    assert str(os.getpid()) not in processes


def test_errors_come_back_with_the_graphs_name(workers):
    for bad, message in (nx.DiGraph([(0, 1)]), "is directed"), (nx.Graph(), "no nodes"):
        with workers(), pytest.raises(ValueError, match=f"graph 20: .*{message}"):
            nd.pairwise(iter([*GRAPHS, bad]), "gcd11")


@pytest.mark.parametrize("method", ["gcd11", "deltacon"])
def test_the_calling_process_keeps_the_cache(workers, method, tmp_path):
    with workers():
        nd.pairwise(GRAPHS[::2], method, cache=tmp_path)
        grown, again = (nd.pairwise(GRAPHS, method, cache=tmp_path) for _ in range(2))
    assert np.array_equal(grown, nd.pairwise(GRAPHS, method))
    assert np.array_equal(grown, again)


def test_the_command_line_takes_a_scheduler(client, tmp_path, monkeypatch):
    for i, graph in enumerate(GRAPHS[:5]):
        nx.write_edgelist(graph.to_networkx(), tmp_path / f"{i}.edges", data=False)
    cli, line = Cli(), "compare -m gcd11,deltacon"
    plain = cli.ok(line, tmp_path).stdout
    monkeypatch.setattr(DeltaCon, "expand", lambda *_: pytest.fail("it ran in this process"))
    result = cli.ok(line, tmp_path, "--scheduler", client.scheduler.address)
    assert result.stdout == plain
    assert "2 workers, 4 threads" in result.stderr

    monkeypatch.setattr("netdist.cli.scale.CONNECT_SECONDS", 0.2)
    with socket.socket() as ours:  # bound, so that it is nobody else's, and never listening
        ours.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{ours.getsockname()[1]}"
        assert "no Dask scheduler answers" in cli.error(line, tmp_path, "--scheduler", address)


@pytest.mark.parametrize("step", ["signature", "compare"])
def test_a_worker_killed_midway_changes_nothing(client, step, tmp_path):
    client.wait_for_workers(2, timeout=120)
    with joblib.parallel_config(backend="dask"):
        d = nd.pairwise(GRAPHS, Watched(folder=str(tmp_path), fatal=step))
    assert (tmp_path / "died").exists()
    assert np.array_equal(d, nd.pairwise(GRAPHS, "deltacon"))


def test_a_task_that_kills_every_worker_is_an_error(client, tmp_path):
    with joblib.parallel_config(backend="dask"), pytest.raises(MemoryError, match="workers died"):
        nd.pairwise(GRAPHS[:2], Watched(folder=str(tmp_path), fatal="signature", always=True))
