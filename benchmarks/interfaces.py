"""Correlation matrices, kernels, tests, motifs and MMD, each through every way of calling it.

The first column of a table is the plain function. The command line runs in this process and
reads files, so "Reading" gives the time of `read_collection` on the same files.
"""

import io
import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from functools import partial
from pathlib import Path
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

import netdist as nd
from benchmarks.dense import correlations
from benchmarks.harness import Bench, Inputs, duration, header, main, row
from benchmarks.measure import Side, interleave
from netdist import cli
from netdist.compat import graph_generation

Routes = Mapping[str, Callable[[], Any]]
"""The calls that do one job, by the name of their column."""

ONE = {"n_jobs": 1}
DESIGN = "group + age + site"
DENSITIES = [0.05, 0.1, 0.15, 0.2, 0.3]


def scans(count: int, n: int) -> list[np.ndarray]:
    return list(correlations(count, n))


def typed(count: int, n: int, seed: int = 0) -> list[nx.Graph]:
    """Small worlds of n/2 to 3n/2 nodes, with eight types of node."""
    rng = np.random.default_rng(seed)
    made = []
    for size in rng.integers(n // 2, 3 * n // 2, count).tolist():
        graph = nd.generators.watts_strogatz(size, 4, rewire=0.2, random_state=rng)
        made.append(graph.with_node_types(rng.zipf(2, size).clip(max=8).tolist()).to_networkx())
    return made


def sized(build: Callable[[int, int], Any], *shapes: tuple[int, int]) -> Inputs:
    return {f"{count}x{n}": partial(build, count, n) for count, n in shapes}


@contextmanager
def saved(graphs: list[Any]) -> Iterator[Path]:
    """A folder of the graphs: matrices as NumPy's files, and others as GraphML."""
    with tempfile.TemporaryDirectory() as name:
        (folder := Path(name, "graphs")).mkdir()
        for i, graph in enumerate(graphs):
            if isinstance(graph, np.ndarray):
                np.save(folder / f"g{i}.npy", graph)
            else:
                nx.write_graphml(graph, folder / f"g{i}.graphml")
        yield folder


def command(*arguments: object) -> Callable[[], None]:
    def run() -> None:
        with redirect_stdout(io.TextIOWrapper(io.BytesIO())), redirect_stderr(io.StringIO()):
            cli.main([*map(str, arguments), "-j", "1"], standalone_mode=False)

    return run


def table(
    bench: Bench,
    title: str,
    columns: list[str],
    inputs: Inputs,
    jobs: Callable[[Any, Path], Iterator[tuple[str, Routes]]],
) -> None:
    """A row for each input, which is a count of graphs by their nodes, and each of its jobs."""
    header(title, "Input", "Job", *columns, "Command line", "Reading")
    for name, graphs in bench.select(inputs):
        with saved(graphs) as folder:
            reading = Side(partial(nd.read_collection, folder), bench.clock)
            interleave([reading])
            for job, routes in jobs(graphs, folder):
                with bench.noting(f"{name} {job}"):
                    sides = {column: Side(call, bench.clock) for column, call in routes.items()}
                    interleave(list(sides.values()))
                    times = {column: duration(side.best) for column, side in sides.items()}
                    cells = (times.get(column, "-") for column in [*columns, "Command line"])
                    row(name, job, *cells, duration(reading.best))


METHOD_COLUMNS = ["pairwise", "nearest", "consecutive", "distance", "Estimator", "One new graph"]


def method_routes(graphs: list[Any], folder: Path, name: str, **options: Any) -> Routes:
    kind = nd.GraphKernel if name.endswith("kernel") else nd.GraphDistances
    fitted = kind(name, **ONE, **options).fit(graphs)
    flags = [
        f"--node-type={value}" if key == "node_type" else f"--param={key}={value}"
        for key, value in options.items()
    ]
    return {
        "pairwise": partial(nd.pairwise, graphs, name, **ONE, **options),
        "nearest": partial(nd.nearest, graphs, name, k=2, **ONE, **options),
        "consecutive": partial(nd.consecutive, graphs, name, **ONE, **options),
        "distance": partial(nd.distance, *graphs[:2], name, **ONE, **options),
        "Estimator": partial(kind(name, **ONE, **options).fit_transform, graphs),
        "One new graph": partial(fitted.transform, graphs[:1]),
        "Command line": command("compare", folder, "-m", name, *flags),
    }


def matrices(bench: Bench) -> None:
    def jobs(graphs: list[Any], folder: Path) -> Iterator[tuple[str, Routes]]:
        for name in "euclidean", "correlation", "log_euclidean", "bures", "geodesic":
            if name not in ("bures", "geodesic") or len(graphs) < 100:  # a pair is cubic
                yield name, method_routes(graphs, folder, name)

    inputs = sized(scans, (60, 16), (1500, 24), (240, 90), (5, 450))
    table(bench, "Correlation matrices", METHOD_COLUMNS, inputs, jobs)


def kernels(bench: Bench) -> None:
    def jobs(graphs: list[Any], folder: Path) -> Iterator[tuple[str, Routes]]:
        routes = partial(method_routes, graphs, folder)
        yield "wl_kernel", routes("wl_kernel", node_type="type")
        yield "wl_kernel, assignment", routes("wl_kernel", node_type="type", assignment=True)
        yield "shortest_path_kernel", routes("shortest_path_kernel", node_type="type")
        yield "profile", routes("profile")
        yield "motifs, 20 nulls", routes("motifs", nulls=20)

    inputs = sized(typed, (20, 14), (1500, 24), (100, 300), (4, 6000))
    table(bench, "Graphs with node types", METHOD_COLUMNS, inputs, jobs)


def covariates(count: int) -> pd.DataFrame:
    """Two scans of each person."""
    rng, people = np.random.default_rng(0), count // 2
    columns = {
        "person": [f"p{i}" for i in range(people)],
        "group": np.resize(["patient", "control"], people),
        "age": rng.uniform(20, 70, people),
        "site": rng.choice(list("ABC"), people),
    }
    twice = {name: np.repeat(values, 2) for name, values in columns.items()}
    return pd.DataFrame(twice, pd.Index([f"g{i}" for i in range(count)], name="name"))


def studies(bench: Bench) -> None:
    def jobs(graphs: list[Any], folder: Path) -> Iterator[tuple[str, Routes]]:
        people = covariates(len(graphs))
        people.to_csv(path := folder.with_name("people.csv"))
        named = dict(zip(people.index, graphs, strict=True))
        d = nd.pairwise(named, "euclidean")
        compare = "compare", folder, "-m", "euclidean"
        groups = "--groups", path, "--group-column", "group", "--permutations", 9999
        design = "--groups", path, "--design", DESIGN

        def job(function: Callable[..., Any], *arguments: object) -> Routes:
            return {"Function": partial(function, **ONE), "Command line": command(*arguments)}

        yield "pairwise alone", job(partial(nd.pairwise, named, "euclidean"), *compare)
        for statistic in "permanova", "energy", "dispersion":
            test = partial(nd.group_test, d, people["group"], statistic=statistic)
            yield f"group_test, {statistic}", job(test, *compare, *groups, "--statistic", statistic)
        test = partial(nd.design_test, d, DESIGN, people)
        yield "design_test", job(test, *compare, *design)
        paired = partial(test, subjects="person")
        yield "design_test, subjects", job(paired, *compare, *design, "--subject", "person")
        for correction, threshold in ("max", None), ("fdr", None), ("nbs", 3):
            options = {"correction": correction, "threshold": threshold, "permutations": 999}
            flags = ["--correction", correction, "--permutations", 999]
            flags += ["--nbs-threshold", threshold] if threshold else []
            test = partial(nd.edge_test, named, DESIGN, people, **options)
            yield f"edge_test, {correction}", job(test, "edges", folder, *design, *flags)
        sweep = partial(nd.sweep, named, "jaccard", densities=DENSITIES)
        levels = ",".join(map(str, DENSITIES))
        yield "sweep", job(sweep, "compare", folder, "-m", "jaccard", "--threshold", levels)
        changes = "--changes", folder.with_name("changes.csv")
        yield "change_points", job(partial(nd.change_points, d), *compare, *changes)
        for score in nd.evaluation.discriminability, nd.evaluation.identification:
            yield score.__name__, {"Function": partial(score, d, people["person"])}

    inputs = sized(scans, (24, 20), (1600, 24), (240, 90), (30, 400))
    table(bench, "Studies", ["Function"], inputs, jobs)


def nulls(bench: Bench) -> None:
    def jobs(graphs: list[Any], folder: Path) -> Iterator[tuple[str, Routes]]:
        (g, h), path = graphs, folder / "g0.graphml"
        count = min(1000, 200_000 // len(g))
        yield "rewire", {"Function": partial(nd.generators.rewire, g)}
        for size in 3, 4, 5:
            options = {"size": size, "nulls": count, **ONE}
            routes = {
                "Function": partial(nd.motifs, g, **options),
                "signature": partial(nd.signature, g, "motifs", **options),
                "Command line": command("motifs", path, "--size", size, "--nulls", count),
            }
            yield f"motifs, size {size}, {count} nulls", routes
        for name in "gcd11", "wl_kernel", "jaccard":
            test = partial(nd.null_test, g, h, name, nulls=count, **ONE)
            yield f"null_test, {name}, {count} nulls", {"Function": test}

    inputs = sized(typed, (2, 20), (2, 500), (2, 30_000))
    table(bench, "Null models", ["Function", "signature"], inputs, jobs)


def sets(bench: Bench) -> None:
    stand_ins = {
        "degree": graph_generation.degree_stats,
        "clustering": graph_generation.clustering_stats,
        "orbit": graph_generation.orbit_stats_all,
        "spectral": graph_generation.spectral_stats,
    }

    def jobs(graphs: list[Any], folder: Path) -> Iterator[tuple[str, Routes]]:
        pair = graphs[::2], graphs[1::2]
        mmd = partial(command, "mmd", folder / "*[02468].graphml", folder / "*[13579].graphml")
        for statistic, stand_in in stand_ins.items():
            routes = {
                "Function": partial(nd.mmd, *pair, statistics=statistic, **ONE),
                "compat": partial(stand_in, *pair),
                "Command line": mmd("--statistics", statistic),
            }
            yield f"mmd, {statistic}", routes
        for preset in "graphrnn", "ggme":
            call = partial(nd.mmd, *pair, preset, **ONE)
            yield f"mmd, {preset}", {"Function": call, "Command line": mmd("--preset", preset)}
        yield "mmd, wavelet", {"Function": partial(nd.mmd, *pair, statistics="wavelet", **ONE)}
        test = partial(nd.mmd_test, *pair, **ONE)
        yield "mmd_test", {"Function": test, "Command line": mmd("--test")}
        routes = {
            "Function": partial(nd.novelty, *pair, **ONE),
            "compat": partial(graph_generation.eval_fraction_isomorphic, *pair),
            "Command line": mmd("--novelty"),
        }
        yield "novelty", routes

    inputs = sized(typed, (40, 14), (4000, 24), (200, 150), (8, 1200))
    table(bench, "Sets of graphs", ["Function", "compat"], inputs, jobs)


if __name__ == "__main__":
    with threadpool_limits(1):
        main(__doc__, [matrices, kernels, studies, nulls, sets])
