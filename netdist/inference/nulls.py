"""Whether two networks are nearer than their degrees explain."""

from contextlib import nullcontext
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np

from netdist._linalg import blas
from netdist._utils import cluster, parallel
from netdist._utils.arrays import Floats
from netdist._utils.checks import check_count
from netdist._utils.docstrings import common_parameters
from netdist.compare.blocks import compare_pair, compare_signatures
from netdist.compare.distances import default_method, distance
from netdist.compare.signatures import read_reference
from netdist.generators.rewiring import NullModel, Seeds, draw_seeds, seed_batches
from netdist.graph import Graph
from netdist.inference.permutation import TIE, Seed, empirical_p
from netdist.io.collection import blaming
from netdist.io.convert import GraphLike, as_graph
from netdist.methods import CollectionMethod, Method, MethodLike, get_method

BATCH_EDGES = 10_000
FEWEST_BATCHES = 10  # so that the workers can share a slow method's nulls
SCALING_NULLS = 30
"""From how many further nulls a method learns its scale, if it needs a collection for that."""


@dataclass(frozen=True, eq=False)
class NullTest:
    """The result of :func:`netdist.null_test`.

    Parameters
    ----------
    distance : float
        From the first graph to the second.
    nulls : numpy.ndarray
        From the first graph to each rewiring of the second.
    z : float
        (distance - mean) / standard deviation of the nulls: negative if the graphs are nearer than
        chance. Where the nulls never vary, it is 0 if the distance equals theirs, else infinite.
    p_value : float
        (k + 1) / (number of nulls + 1), where k nulls are at least as near.
    method : Method
        The method as it was used.

    Examples
    --------
    >>> import networkx as nx
    >>> null_test(nx.star_graph(5), nx.star_graph(5), "jaccard", nulls=9)
    NullTest(distance=0.0, z=0.0, p_value=1.0)
    """

    distance: float
    nulls: Floats = field(repr=False)
    z: float
    p_value: float
    method: Method[Any] = field(repr=False)


@common_parameters
def null_test(
    g: GraphLike,
    h: GraphLike,
    method: MethodLike | None = None,
    *,
    nulls: int = 1000,
    swaps_per_edge: int = 10,
    random_state: Seed = 0,
    n_jobs: int | None = None,
    progress: bool | None = None,
    directed: bool | None = None,
    weight: str | None = "weight",
    node_type: str | None = None,
    **params: Any,
) -> NullTest:
    """Test whether ``h`` is nearer to ``g`` than random graphs with the degrees of ``h`` are.

    Parameters
    ----------
    %(g_h)s
    %(method)s
    nulls : int, default 1000
        How many graphs of :func:`netdist.generators.rewire` to draw. They keep the labels and node
        types of ``h``, and shuffle its weights. The smallest possible p is 1 / (nulls + 1).
    swaps_per_edge : int, default 10
        As in :func:`netdist.generators.rewire`.
    %(random_state)s
    %(n_jobs)s
    %(progress)s
    %(directed)s
    %(weight)s
    %(node_type)s
    %(params)s

    Returns
    -------
    NullTest
        The distance, those of the nulls, a z-score and a p-value.

    Notes
    -----
    A method that learns its scale from a collection, and has no ``reference``, learns it from
    ``g`` and 30 further nulls. So ``h`` and its nulls are treated alike.

    Examples
    --------
    >>> import networkx as nx
    >>> g, h = (nx.watts_strogatz_graph(100, 6, 0.1, seed=seed) for seed in (1, 2))
    >>> null_test(g, h, "gcd11", nulls=99).p_value
    0.01
    """
    check_count("nulls", nulls, 1)
    rng = np.random.default_rng(random_state)
    with parallel.Session(n_jobs, progress):
        g, h = (as_graph(x, directed=directed, weight=weight, node_type=node_type) for x in (g, h))
        chosen = get_method(default_method(g) if method is None else method, **params)
        chosen, model = read_reference(chosen, directed, weight), NullModel.of(h, swaps_per_edge)
        if isinstance(chosen, CollectionMethod):
            chosen = _scaled(chosen, g, h, model, rng)
        observed = distance(g, h, chosen, weight=weight)
        with _blas_set_up(chosen, nulls):
            measure = partial(_distances, chosen, chosen.signature(g), h, model, nulls)
            most = min(BATCH_EDGES // max(h.n_edges, 1), nulls // FEWEST_BATCHES)
            batches, count = seed_batches(rng, nulls, most)
            parts = cluster.map_tasks(
                lambda seeds: cluster.Task(partial(measure, seeds)), batches, "Nulls", count
            )
    values = np.concatenate(parts)
    tie = TIE * max(observed, values.max())
    p_value = float(empirical_p(-observed, -values, tie))
    return NullTest(observed, values, _z_score(observed, values, tie), p_value, chosen)


def _scaled(
    method: CollectionMethod, g: Graph, h: Graph, model: NullModel, rng: np.random.Generator
) -> Method[Any]:
    if method.reference is not None or method.transform is not None:
        return method.fit([])
    others = (model.rewired(h, seed) for seed in draw_seeds(rng, SCALING_NULLS))
    return method.fit([method.checked_signature(g), *map(method.checked_signature, others)])


def _blas_set_up(method: Method[Any], count: int) -> Any:
    return blas.side_by_side(count) if method.uses_blas else nullcontext()


def _distances(
    method: Method[Any], signature: Any, h: Graph, model: NullModel, count: int, seeds: Seeds
) -> list[float]:
    """From a signature to the nulls of these seeds. A worker rounds as the calling process does."""
    with _blas_set_up(method, count):
        graphs = [model.rewired(h, seed) for seed in seeds]
        for graph in graphs:
            blaming("a rewiring of h", method.check, graph)
        found = method.signatures(graphs)
        if type(method).fit is Method.fit:  # it learns nothing from a pair, so one stack will do
            return compare_signatures(method, [signature, *found], split=1)[0].tolist()
        pairs = ([signature, other] for other in found)
        return [compare_pair(method.fit(pair), pair) for pair in pairs]


def _z_score(observed: float, nulls: Floats, tie: float) -> float:
    gap = observed - float(nulls.mean())
    if np.ptp(nulls) > tie:
        return gap / float(nulls.std(ddof=1))
    return 0.0 if abs(gap) <= tie else float(np.copysign(np.inf, gap))
