"""PyTorch Geometric's ``Data`` and ``Batch``, recognised by their attributes."""

from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np

from netdist._utils.arrays import Counts, as_array
from netdist._utils.libraries import is_a
from netdist.graph.graph import Graph


def has_edge_index(obj: Any) -> bool:
    # A data set answers with the attributes of all its graphs, but it is a collection.
    return hasattr(obj, "edge_index") and not is_a(obj, "torch.utils.data", "Dataset")


def from_data(data: Any, directed: bool | None, weight: str | None) -> Graph:
    """A ``Batch`` gives the disjoint union of its graphs, as its ``edge_index`` does."""
    weights = None
    if weight is not None:
        weights = getattr(data, weight, None)
        if weights is None and weight != "weight":
            raise ValueError(f"no edge has the attribute {weight!r}")
        weights = getattr(data, "edge_weight", None) if weights is None else weights
    if weights is not None and (weights := as_array(weights)).shape[1:] == (1,):
        weights = weights[:, 0]
    edge_index = np.zeros((2, 0), int) if data.edge_index is None else data.edge_index
    return Graph.from_edge_index(edge_index, _n_nodes(data), weights=weights, directed=directed)


def _n_nodes(data: Any) -> int:
    if (count := getattr(data, "num_nodes", None)) is not None:
        return int(count)
    for name in ("x", "batch"):
        if (rows := getattr(data, name, None)) is not None:
            return len(rows)
    raise ValueError("an edge_index does not show isolated nodes, so set num_nodes beside it")


def node_attribute(data: Any, name: str) -> Sequence[Hashable]:
    """A category for each row: its one value, the column of a one-hot row, or the whole row."""
    if (values := getattr(data, name, None)) is None:
        return ()
    rows = as_array(values)
    if rows.ndim == 1 or rows.shape[1] == 1:
        return rows.ravel().tolist()
    # Each row decides for itself, so that it means the same in every graph and in a batch.
    one_hot = ((rows == 1).sum(axis=1) == 1) & (np.count_nonzero(rows, axis=1) == 1)
    types: list[Hashable] = rows.argmax(axis=1).tolist()
    others = np.flatnonzero(~one_hot)
    for node, row in zip(others.tolist(), rows[others].tolist(), strict=True):
        types[node] = tuple(row)
    return types


def is_batch(obj: Any) -> bool:
    return has_edge_index(obj) and any(getattr(obj, x, None) is not None for x in ("ptr", "batch"))


def batch_offsets(batch: Any) -> Counts:
    """Where the nodes of each graph of a ``Batch`` start, and their end."""
    if (ptr := getattr(batch, "ptr", None)) is not None:
        offsets = as_array(ptr).astype(np.int64)
    else:
        if (np.diff(owners := as_array(batch.batch)) < 0).any():
            raise ValueError("the nodes of a batch must be sorted by their graph")
        offsets = np.concatenate([[0], np.bincount(owners).cumsum()])
    if offsets[0] == 0 and offsets[-1] == _n_nodes(batch) and (np.diff(offsets) >= 0).all():
        owners = np.arange(len(offsets) - 1, dtype=np.int32).repeat(np.diff(offsets))
        ends = as_array(batch.edge_index)
        if not ends.size or np.array_equal(*owners.take(ends)):
            return offsets
    raise ValueError("the batch is damaged: its graphs do not divide its nodes and edges")
