"""A named collection of graphs, converted a batch at a time so that only results are held."""

import math
from collections.abc import Callable, Hashable, Iterable, Iterator, Sized
from functools import partial
from itertools import chain, islice
from typing import Any, NamedTuple, TypeVar

import numpy as np

from netdist import io
from netdist._core.base.worker import keep_in_heap
from netdist._utils import cluster
from netdist._utils.errors import BAD_INPUT, EmptyGraphError, prefix
from netdist._utils.slabs import Slabs
from netdist.graph import Graph, edge_index, union
from netdist.graph.convert import is_networkx, is_one_graph
from netdist.io.convert import GraphLike, as_graph, is_source

R = TypeVar("R")

BATCH_SIZE = 2**16
"""About how many nodes and arcs make a batch: enough to hide the cost of a call."""
BATCH_BYTES = 2**24
"""The working memory of a batch, which the next one should find ready."""


class Batch(NamedTuple):
    names: list[Hashable]
    graphs: list[Any]


class GraphCollection:
    """A mapping, sequence, iterator or ``Batch`` of graphs, or a path for ``read_collection``.

    The graphs of a mapping are named by their keys, and others by their positions. A
    ``Batch`` in a sequence, as a ``DataLoader`` yields it, stands for its graphs. A collection is
    read once, and its files only as their graphs are needed. ``skip_empty`` leaves out the graphs
    that have no nodes, and lists their names in ``skipped``.
    """

    def __init__(
        self,
        graphs: Any,
        directed: bool | None = None,
        weight: str | None = "weight",
        node_type: str | None = None,
        *,
        skip_empty: bool = False,
    ) -> None:
        self.directed, self.weight, self.node_type = directed, weight, node_type
        options: dict[str, Any] = {"directed": directed, "weight": weight}
        if node_type is not None:
            options["node_type"] = node_type
        self._convert: Callable[[GraphLike], Graph] = partial(as_graph, **options)
        self._slabs = Slabs()
        if is_source(graphs):
            graphs = io.stream(graphs, **options)
        elif edge_index.has_edge_index(graphs) and not is_one_graph(graphs):
            graphs = list(self._unbatched([graphs]))
        is_data_set = isinstance(graphs, Sized) and hasattr(graphs, "__getitem__")
        if is_one_graph(graphs) or not (isinstance(graphs, Iterable) or is_data_set):
            raise TypeError(
                f"expected a sequence or mapping of graphs, not one {type(graphs).__name__}"
            )
        self.names: list[Hashable] = []
        """Filled in by :meth:`map`."""
        self.size = len(graphs) if isinstance(graphs, Sized) else None
        """How many graphs there are, if that is known; of unread files or batches, at least."""
        entries: Iterable[tuple[Hashable, GraphLike]]
        if isinstance(graphs, io.Stream):
            self.size, entries = graphs.least, graphs
        elif hasattr(graphs, "items"):
            entries = graphs.items()
        else:
            entries = enumerate(self._unbatched(graphs))
        self.skipped: list[Hashable] = []
        self._skips_empty = skip_empty
        self._entries = self._with_nodes(entries) if skip_empty else iter(entries)
        first = next(self._entries, None)
        if first is None:
            raise ValueError(
                "none of the graphs has a node" if self.skipped else "the collection has no graphs"
            )
        self.first = blaming(first[0], self._convert, first[1])
        """The first graph, whose direction decides the default method."""
        self._entries = chain([(first[0], self.first)], self._entries)

    def map(self, function: Callable[[Graph], R], label: str = "Signatures") -> list[R]:
        """``function`` of each graph, in parallel. An error says which graph it is about."""

        def plan(batch: Batch) -> cluster.Task:
            return cluster.Task(partial(blaming, batch.names[0], function, batch.graphs[0]))

        return self.map_batches(plan, label, together=False)

    def map_batches(
        self, plan: Callable[[Batch], cluster.Task], label: str, *, together: bool
    ) -> list[Any]:
        """The result of a task for each batch: of small graphs ``together``, or else of one graph.

        Conversion and ``plan`` stay in this process, while the task's work may go to another.
        """
        batches = self._batches(BATCH_SIZE if together else 0)
        first = list(islice(batches, 2 if together else 0))
        units = (lambda batch: len(batch.names)) if len(first) == 2 else None
        if units:
            keep_in_heap(BATCH_BYTES)
        return cluster.map_tasks(
            lambda batch: plan(self._converted(batch)),
            first if len(first) == 1 else chain(first, batches),
            label,
            self.size,
            units,
        )

    def to_dict(self) -> dict[Hashable, Graph]:
        """All the graphs, converted and held."""
        if self._skips_empty:  # which converts them already
            return dict(self._entries)
        with self._slabs.in_use():
            return {name: blaming(name, self._convert, obj) for name, obj in self._entries}

    def _unbatched(self, objects: Iterable[GraphLike]) -> Iterator[GraphLike]:
        for obj in objects:
            if type(obj) is Graph or not edge_index.is_batch(obj):
                yield obj
            else:
                graphs = union.split(self._convert(obj), edge_index.batch_offsets(obj))
                yield from (graph or np.zeros((0, 0)) for graph in graphs)

    def _with_nodes(
        self, entries: Iterable[tuple[Hashable, GraphLike]]
    ) -> Iterator[tuple[Hashable, GraphLike]]:
        for name, obj in entries:
            try:
                yield name, blaming(name, self._convert, obj)
            except EmptyGraphError:
                self.skipped.append(name)

    def _batches(self, most: int) -> Iterator[Batch]:
        names, graphs, size = [], [], 0
        for name, obj in self._entries:
            names.append(name)
            graphs.append(obj)
            if most:
                size += len(obj._indices) + len(obj._indptr) if type(obj) is Graph else _size(obj)
            # Kernels that work on several graphs in step want a multiple of four.
            if size >= most and (len(names) % 4 == 0 or size >= 2 * most):
                self.names += names
                yield Batch(names, graphs)
                names, graphs, size = [], [], 0
        if names:
            self.names += names
            yield Batch(names, graphs)

    def _converted(self, batch: Batch) -> Batch:
        as_given = self.directed is None and self.weight is not None and self.node_type is None
        with self._slabs.in_use():
            graphs = [
                obj if as_given and type(obj) is Graph else blaming(name, self._convert, obj)
                for name, obj in zip(*batch, strict=True)
            ]
        return Batch(batch.names, graphs)


def _size(obj: GraphLike) -> int:
    """A guess at the nodes and arcs of a graph, from what is known before it is converted."""
    if isinstance(obj, np.ndarray):
        return obj.size
    if is_networkx(obj):
        return 8 * len(obj)
    if hasattr(obj, "nnz"):
        return obj.nnz + obj.shape[0]
    if len(shape := getattr(obj, "shape", ())) == 2:
        return math.prod(shape)
    if edge_index.has_edge_index(obj):
        return 1 + math.prod(np.shape(obj.edge_index))
    return BATCH_SIZE // 32


def blaming(name: Hashable, function: Callable[..., R], /, *args: Any, **kwargs: Any) -> R:
    """Call a function, and put the graph's name before the message of what it raises."""
    try:
        return function(*args, **kwargs)
    except BAD_INPUT as error:
        prefix(error, f"graph {name!r}: ")
        raise
