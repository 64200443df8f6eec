"""Hierarchical measures: degrees and clustering coefficients of the shells around each node."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache, partial
from itertools import accumulate
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from netdist._utils import cluster, parallel
from netdist._utils.arrays import FLOAT_BYTES, Counts, Floats
from netdist._utils.checks import check_count
from netdist._utils.docstrings import common_parameters
from netdist._utils.errors import Call, InputError
from netdist._utils.resources import require_memory
from netdist.graph import Graph
from netdist.graph.union import disjoint_union
from netdist.io.collection import Batch, GraphCollection, blaming
from netdist.io.convert import GraphLike, as_graph
from netdist.paths.shell_counts import count_shells

if TYPE_CHECKING:
    import pandas

Measures = str | Iterable[str] | None

MAX_LEVELS = 100_000

_FIRST_LEVEL = {"n": 1, "hd": 0, "cl": 1, "cn": 1, "cb": 1}


@common_parameters
def hierarchical_measures(
    g: GraphLike, levels: int = 3, *, measures: Measures = None, n_jobs: int | None = None
) -> pandas.DataFrame:
    """Describe the shells around each node of an undirected graph.

    Shell l holds the nodes at distance l. A set of under two nodes has the clustering 0.

    ========  ==========================================================================
    ``n1``    the nodes in the shell
    ``hd1``   the edges between the shell and the next; ``hd0`` is the degree
    ``cl1``   the share of the shell's pairs that are adjacent
    ``cn1``   the share of the shell's pairs that are at distance l from each other
    ``cb1``   the share of adjacent pairs in shells 1 to l together
    ``sp``    the mean distance to the nodes that can be reached, or 0 if there are none
    ========  ==========================================================================

    Parameters
    ----------
    %(g)s
    levels : int, default 3
        How many shells to describe.
    measures : str or list of str, optional
        The columns to compute, by default all. Each is a column such as ``"cl2"``, a kind such
        as ``"cl"``, ``"C"`` for the usual clustering coefficient, or ``"paper"`` for the set
        without repeats that the paper uses: 13 columns at three levels. The paper's results call
        ``hd1`` and ``hd2`` hd2 and hd3. ``cn`` is the only kind that holds pairs of nodes, in
        n² / 16 bytes at most, and only ``sp`` searches the whole graph from each node.
    %(n_jobs)s

    Returns
    -------
    DataFrame
        A row for each node, indexed by its label, and a column for each measure.

    References
    ----------
    Costa and Andrade, New Journal of Physics 9, 311 (2007).

    Examples
    --------
    >>> import networkx as nx
    >>> hierarchical_measures(nx.path_graph("abc"), 2, measures=["n", "sp"]).loc["a"].to_dict()
    {'n1': 1.0, 'n2': 1.0, 'sp': 1.5}
    """
    import pandas

    columns = choose_columns(levels, measures)
    with parallel.Session(n_jobs):
        graph = as_graph(g)
        values = node_measures(graph, columns)
    index = pandas.Index(graph.nodes, name="node", tupleize_cols=False)
    return pandas.DataFrame({c.name: v for c, v in zip(columns, values, strict=True)}, index)


@common_parameters
def hierarchical_features(
    graphs: Any,
    levels: int = 3,
    *,
    measures: Measures = None,
    n_jobs: int | None = None,
    progress: bool | None = None,
    directed: bool | None = None,
) -> pandas.DataFrame:
    """Describe each graph by the means of its :func:`hierarchical_measures`.

    ``sp`` is the mean over all pairs that a path joins.

    Parameters
    ----------
    %(graphs)s
    levels : int, default 3
        How many shells to describe.
    measures : str or list of str, optional
        The columns to compute, as in :func:`hierarchical_measures`.
    %(n_jobs)s
    %(progress)s
    %(directed)s

    Returns
    -------
    DataFrame
        A row for each graph, indexed by its name, and a column for each measure.

    References
    ----------
    Costa and Andrade, New Journal of Physics 9, 311 (2007).

    Examples
    --------
    >>> import networkx as nx
    >>> table = hierarchical_features({"petersen": nx.petersen_graph()}, measures="paper")
    >>> table.shape, float(table.loc["petersen", "n2"])
    ((1, 13), 6.0)
    """
    import pandas

    columns = choose_columns(levels, measures)
    with parallel.Session(n_jobs, progress):
        collection = GraphCollection(graphs, directed)
        tables = collection.map_batches(
            lambda batch: cluster.Task(partial(_batch_means, batch, columns)),
            "Features",
            together=True,
        )
    index = pandas.Index(collection.names, name="graph", tupleize_cols=False)
    return pandas.DataFrame(np.vstack(tables), index, [column.name for column in columns])


class Column(NamedTuple):
    name: str
    kind: str
    level: int


_SP = Column("sp", "sp", 0)


def node_measures(graph: Graph, columns: Sequence[Column]) -> list[Counts | Floats]:
    """The columns of :func:`hierarchical_measures`."""
    return list(map(_Shells(*disjoint_union([graph]), columns).by_node, columns))


def mean_measures(graph: Graph, columns: Sequence[Column]) -> Floats:
    """One row of :func:`hierarchical_features`."""
    return stacked_means([graph], columns)[0]


def stacked_means(graphs: Sequence[Graph], columns: Sequence[Column]) -> Floats:
    """:func:`mean_measures` of each graph, from the shells of their disjoint union."""
    union, offsets = disjoint_union(graphs)
    shells = _Shells(union, offsets, columns)
    sums = [np.add.reduceat(shells.by_node(column), offsets[:-1]) for column in columns]
    means = np.array(sums) / np.diff(offsets)
    if _SP in columns:
        reached, hops = np.add.reduceat(shells.paths, offsets[:-1], axis=1, dtype=float)
        means[columns.index(_SP)] = hops / reached.clip(min=1)
    return np.ascontiguousarray(means.T)


def _batch_means(batch: Batch, columns: Sequence[Column]) -> Floats:
    if len(batch.graphs) > 1 and not any(graph.directed for graph in batch.graphs):
        return stacked_means(batch.graphs, columns)
    # One by one, an error can name its graph.
    return np.array([blaming(n, mean_measures, g, columns) for n, g in zip(*batch, strict=True)])


def choose_columns(levels: int, measures: Measures) -> tuple[Column, ...]:
    """The columns that ``measures`` names, in its order and each once."""
    check_count("levels", levels, 1)
    if levels > MAX_LEVELS:
        raise ValueError(f"levels can be {MAX_LEVELS:,} at most, not {levels:,}")
    if measures is None:
        measures = (*_FIRST_LEVEL, "sp")
    words = measures.split(",") if isinstance(measures, str) else measures
    return _columns(int(levels), tuple(str(word).strip().lower() for word in words))


@lru_cache(maxsize=16)
def _columns(levels: int, words: tuple[str, ...]) -> tuple[Column, ...]:
    if not words:
        raise ValueError("measures is empty")
    return tuple(dict.fromkeys(column for word in words for column in _expand(word, levels)))


def _expand(word: str, levels: int) -> Iterator[Column]:
    def run_of(kind: str, first: int, last: int) -> Iterator[Column]:
        return (Column(f"{kind}{level}", kind, level) for level in range(first, last + 1))

    if word == "paper":
        yield from _expand("c", levels)
        for kind in ("cb", "cl", "cn"):
            yield from run_of(kind, 2, levels)
        yield from run_of("n", 1, levels)
        yield from run_of("hd", 1, levels - 1)
        yield from _expand("sp", levels)
    elif word == "c":
        yield Column("C", "cl", 1)
    elif word == "sp":
        yield _SP
    elif word in _FIRST_LEVEL:
        yield from run_of(word, _FIRST_LEVEL[word], levels)
    elif match := re.fullmatch(f"({'|'.join(_FIRST_LEVEL)})([0-9]+)", word):
        kind, level = match[1], int(match[2])
        if not _FIRST_LEVEL[kind] <= level <= levels:
            raise ValueError(
                f"there is no {word} with {levels} levels: {kind} runs from "
                f"{kind}{_FIRST_LEVEL[kind]} to {kind}{levels}"
            )
        yield from run_of(kind, level, level)
    else:
        raise ValueError(
            f"there is no measure {word!r}; choose from {', '.join(_FIRST_LEVEL)}, each with or "
            "without a level (as in cl2), sp, C and paper"
        )


class _Shells:
    """The measures of a union, no deeper than some columns need. Tables have a row a level."""

    def __init__(self, graph: Graph, offsets: Counts, columns: Sequence[Column]) -> None:
        if graph.directed:
            raise InputError(
                "hierarchical measures are for undirected graphs, and this one is directed; use ",
                Call("to_undirected"),
            )
        deepest = {kind: level for _, kind, level in sorted(columns, key=lambda c: c.level)}
        n, depth = graph.n_nodes, max(1, *deepest.values())
        require_memory(
            FLOAT_BYTES * n * (8 * depth + 2 * len(columns)),
            f"a table of {depth:,} levels for {n:,} nodes",
            "Ask for fewer levels.",
        )
        linked = max(*(deepest.get(kind, 0) for kind in ("hd", "cl", "cb")), int("cn" in deepest))
        crossed = max(deepest.get("hd", 0), deepest.get("cb", 0) - 1)
        sizes, volumes, inside, self.paths, triangles = count_shells(
            graph,
            offsets,
            sizes=depth,
            inside=linked,
            volumes=crossed,
            paths="sp" in deepest,
            triangles=sorted(level for _, kind, level in columns if kind == "cn"),
        )
        self.tables: dict[str, Counts | Floats] = {"n": sizes}
        if "hd" in deepest or "cb" in deepest:
            self._add_edge_measures(sizes, volumes, inside, deepest.get("cb", 0))
        pairs = _pairs(sizes)
        self.tables["cl"] = inside / pairs[:linked]
        self.tables["cn"] = triangles / pairs[: len(triangles)]

    def by_node(self, column: Column) -> Counts | Floats:
        if column.kind == "sp":
            return self.paths[1] / np.maximum(self.paths[0], 1)
        return self.tables[column.kind][column.level - _FIRST_LEVEL[column.kind]]

    def _add_edge_measures(self, sizes: Counts, volumes: Counts, inside: Counts, cb: int) -> None:
        # An edge end in a shell leads back, stays inside, or leads on to the next shell.
        onward = np.empty((len(volumes) + 1, sizes.shape[1]), np.int64)
        onward[0] = sizes[0]
        for level, leaving in enumerate(volumes - 2 * inside[: len(volumes)]):
            onward[level + 1] = leaving - onward[level]
        self.tables["hd"] = onward
        if cb:
            added = inside[:cb].copy()
            added[1:] += onward[1:cb]
            self.tables["cb"] = _running(added) / _pairs(_running(sizes[:cb]))


def _running(table: Counts) -> Counts:
    """``cumsum`` down a few long rows takes several times as long."""
    return np.array(list(accumulate(table)))


def _pairs(sizes: Counts) -> Counts:
    """The pairs in sets of these sizes; 1 where there are none, so that a share is then 0."""
    return np.maximum(sizes * (sizes - 1) >> 1, 1)
