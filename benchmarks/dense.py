"""Collections of dense matrices and of small graphs: against scikit-learn, SciPy and pyRiemann.

netdist's time is the whole public call. The peers start from the arrays that they work on.
"""

from collections.abc import Callable
from functools import cache, partial
from typing import Any

import networkx as nx
import numpy as np
from scipy.spatial.distance import pdist, squareform
from sklearn.metrics.pairwise import euclidean_distances
from threadpoolctl import threadpool_limits

import netdist as nd
from benchmarks.graphs import SEED
from benchmarks.harness import Bench, Call, main

PYRIEMANN = {"log_euclidean": "logeuclid", "geodesic": "riemann", "bures": "wasserstein"}


def correlations(count: int, n: int) -> np.ndarray:
    """As ``numpy.corrcoef`` returns them, of signals that share five factors."""
    rng = np.random.default_rng(SEED)
    loadings = rng.normal(size=(n, 5)) / 2

    def signals() -> np.ndarray:
        return loadings @ rng.normal(size=(5, 2 * n)) + rng.normal(size=(n, 2 * n))

    return np.array([np.corrcoef(signals()) for _ in range(count)])


def stacks(*shapes: tuple[int, int]) -> dict[str, Callable[[], np.ndarray]]:
    return {f"{count}x{n}": cache(partial(correlations, count, n)) for count, n in shapes}


def close(theirs: np.ndarray, ours: np.ndarray) -> bool:
    return np.allclose(ours, theirs if theirs.ndim == 2 else squareform(theirs), atol=1e-6)


def whole_call(method: str) -> Callable[[Any], Any]:
    return lambda graphs: nd.pairwise(graphs, method, n_jobs=1).values


def flat(stack: np.ndarray) -> np.ndarray:
    return stack.reshape(len(stack), -1)


def norms(bench: Bench) -> None:
    inputs = stacks((300, 50), (300, 100), (500, 100), (871, 111), (200, 200), (100, 400))
    peer = {"scikit-learn": lambda stack: Call(partial(euclidean_distances, flat(stack)), close)}
    bench.ratios("`euclidean`", inputs, whole_call("euclidean"), peer, every=1)
    inputs = stacks((300, 100))
    for method, metric in (("manhattan", "cityblock"), ("canberra", "canberra")):
        peer = {"pdist": lambda stack, m=metric: Call(partial(pdist, flat(stack), m), close)}
        bench.ratios(f"`{method}`", inputs, whole_call(method), peer, every=1)


def riemannian(bench: Bench) -> None:
    def peer(metric: str, stack: np.ndarray) -> Call:
        from pyriemann.geometry.distance import pairwise_distance

        return Call(partial(pairwise_distance, stack, metric=metric), close)

    for method, metric in PYRIEMANN.items():
        many = (500, 32), (400, 111), (100, 200)
        inputs = stacks(*(many if method == "log_euclidean" else [(80, 32), (30, 111), (14, 200)]))
        peers = {"pyRiemann": partial(peer, metric)}
        bench.ratios(f"`{method}`", inputs, whole_call(method), peers, every=1)


def small_graphs(count: int, least: int, most: int) -> list[nd.Graph]:
    sizes = np.random.default_rng(SEED).integers(least, most + 1, count).tolist()
    return [nd.as_graph(nx.gnm_random_graph(n, 2 * n, seed=i)) for i, n in enumerate(sizes)]


def spectra(bench: Bench) -> None:
    def peer(graphs: list[nd.Graph]) -> Call:
        adjacencies = [graph.to_scipy().toarray() for graph in graphs]
        laplacians = [np.diag(a.sum(axis=1)) - a for a in adjacencies]
        return Call(lambda: [np.linalg.eigvalsh(matrix) for matrix in laplacians], same)

    def same(theirs: list[np.ndarray], table: np.ndarray) -> bool:
        return all(np.allclose(a[: len(b)], b[::-1]) for a, b in zip(table, theirs, strict=True))

    shapes = (2000, 10, 30), (2000, 20, 60), (500, 60, 200)
    inputs = {f"{count}x{a}-{b}": partial(small_graphs, count, a, b) for count, a, b in shapes}
    ours = nd.GraphFeatures("spectral_laplacian", n_jobs=1).fit_transform
    bench.ratios("Spectra of small graphs", inputs, ours, {"eigvalsh": peer}, every=1 / 1.1)


if __name__ == "__main__":
    with threadpool_limits(1):
        main(__doc__, [norms, riemannian, spectra], packages=["scikit-learn", "pyriemann"])
