"""The first half of a comparison: a signature for each graph, from the cache where it has one."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Sequence
from contextlib import nullcontext, suppress
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from netdist import io
from netdist._linalg import blas
from netdist._utils import cluster
from netdist._utils.errors import BAD_INPUT
from netdist._utils.sharing import sharing
from netdist.compare.checks import Completeness, advising_on_mixed, check_labels_shared
from netdist.graph.convert import is_one_graph
from netdist.io.collection import Batch, GraphCollection, blaming
from netdist.io.convert import as_graph, is_source
from netdist.methods import Method

if TYPE_CHECKING:
    from netdist.compare.cache import MethodCache

T = TypeVar("T")


class Analysis(NamedTuple):
    """All that is held of some graphs. The outer lists of two have an entry for each method."""

    signatures: list[list[Any]]
    labels: list[Sequence[Hashable]]
    """Only for aligned methods."""
    keys: list[list[bytes]]
    """Only with a cache."""


def collect_signatures(
    method: Method[Any], graphs: GraphCollection, completeness: Completeness | None = None
) -> list[Any]:
    """The signature of each graph, with small graphs in batches."""
    analysis = analyse([method], [graphs], completeness=completeness)
    check_labels_shared(graphs.names, analysis.labels)
    return analysis.signatures[0]


def analyse(
    methods: Sequence[Method[Any]],
    collections: Sequence[GraphCollection],
    caches: Sequence[MethodCache] = (),
    completeness: Completeness | None = None,
) -> Analysis:
    """The graphs of each collection in turn. ``caches`` are the methods' parts of a cache."""
    sizes = [collection.size or 0 for collection in collections]
    count = sum(sizes) if all(sizes) else None
    aligned = any(method.aligned for method in methods)
    dense = any(method.uses_blas for method in methods)
    remote = cluster.is_active()
    compute = partial(_signatures_beside, count) if dense and remote else _signatures
    # A batch runs on one thread, which would hold up a slow method that gains nothing from it.
    together = all(type(method).signatures is not Method.signatures for method in methods)

    def plan(batch: Batch) -> cluster.Task:
        if completeness is not None:
            completeness.see(batch.graphs)
        labels: list[Any] = [graph._labels for graph in batch.graphs] if aligned else []
        if caches:
            return _through_caches(caches, batch, labels, partial(compute, methods))
        work = partial(compute, methods, [batch] * len(methods))
        return cluster.Task(work, lambda signatures: Analysis(signatures, labels, []))

    with (
        blas.side_by_side(count) if dense else nullcontext(),
        advising_on_mixed(collections[0].first),
    ):
        parts = _joined(c.map_batches(plan, "Signatures", together=together) for c in collections)
    signatures, labels, keys = zip(*parts, strict=True)
    return Analysis(
        [_joined(each) for each in zip(*signatures, strict=True)],
        _joined(labels),
        [_joined(each) for each in zip(*keys, strict=True)],
    )


def _joined(lists: Iterable[list[T]]) -> list[T]:
    return list(chain.from_iterable(lists))


def _through_caches(
    caches: Sequence[MethodCache],
    batch: Batch,
    labels: list[Sequence[Hashable]],
    compute: Callable[[list[Batch]], list[list[Any]]],
) -> cluster.Task:
    """A task that computes, for each method, only the signatures that its cache lacks."""
    names, graphs = batch
    keys = [list(map(cache.key, graphs)) for cache in caches]
    found = [list(map(c.load, own, graphs)) for c, own in zip(caches, keys, strict=True)]
    missing = [[i for i, signature in enumerate(own) if signature is None] for own in found]

    def finish(new: list[list[Any]] | None) -> Analysis:
        for method, signatures in enumerate(new or ()):
            for i, signature in zip(missing[method], signatures, strict=True):
                caches[method].save(keys[method][i], graphs[i], signature)
                found[method][i] = signature
        return Analysis(found, labels, keys)

    parts = [Batch([names[i] for i in own], [graphs[i] for i in own]) for own in missing]
    return cluster.Task(partial(compute, parts) if any(missing) else None, finish)


def _signatures(methods: Sequence[Method[Any]], batches: Sequence[Batch]) -> list[list[Any]]:
    if len(methods) == 1:  # nothing to share, and thousands of small graphs feel the overhead
        return [_checked_signatures(methods[0], batches[0])]
    with sharing():
        return list(map(_checked_signatures, methods, batches))


def _checked_signatures(method: Method[Any], batch: Batch) -> list[Any]:
    if len(batch.graphs) > 1:
        with suppress(*BAD_INPUT):  # one by one, the error can name its graph
            for graph in batch.graphs:
                method.check(graph)
            return method.signatures(batch.graphs)
    return [blaming(name, method.checked_signature, g) for name, g in zip(*batch, strict=True)]


def _signatures_beside(
    count: int | None, methods: Sequence[Method[Any]], batches: Sequence[Batch]
) -> list[list[Any]]:
    """A worker sets BLAS up as the calling process does, so that it rounds alike."""
    with blas.side_by_side(count):
        return _signatures(methods, batches)


def read_reference(
    method: Method[Any], directed: bool | None, weight: str | None, always: bool = False
) -> Method[Any]:
    """The method with its ``reference`` graphs converted as the call's own graphs are.

    Under the default options the method can do that itself, one graph at a time.
    """
    reference = getattr(method, "reference", None)
    if reference is None or (directed is None and weight == "weight" and not always):
        return method
    graphs: Any
    if is_source(reference):
        graphs = io.load(reference, wanted="any", directed=directed, weight=weight).graphs
    elif is_one_graph(reference):
        graphs = as_graph(reference, directed=directed, weight=weight)
    else:
        graphs = GraphCollection(reference, directed, weight).to_dict()
    return replace(method, **{"reference": graphs})
