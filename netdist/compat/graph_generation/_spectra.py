"""The statistics of spectra and wavelets, from graphs or from eigenpairs that a model gives."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from netdist._linalg.spectra import spectra
from netdist._utils.arrays import Floats, as_array, pad_rows
from netdist.compat.graph_generation._kernels import choose, is_kernel, score
from netdist.compat.graph_generation._text import described
from netdist.graph import Graph
from netdist.inference.sets.estimates import Sample, squared_mmd
from netdist.inference.sets.graph_set import as_set
from netdist.inference.sets.presets import Gaussian
from netdist.methods.descriptors.histograms import eigenvalue_counts
from netdist.methods.descriptors.method import Descriptors
from netdist.methods.descriptors.wavelets import eigenpairs, wavelet_counts


@described
def spectral_stats(
    graph_ref_list: Any,
    graph_pred_list: Any,
    is_parallel: Any = True,
    n_eigvals: int = -1,
    compute_emd: bool = False,
    *,
    KERNEL: Any = None,
) -> float:
    """Compare the histograms of the normalised Laplacian's eigenvalues.

    Parameters
    ----------
    %(graphs)s
    %(is_parallel_or_kernel)s
    n_eigvals : int
        If positive, only so many eigenvalues count, from the second smallest on.
    %(compute_emd)s
    %(kernel)s

    %(returns)s

    Examples
    --------
    >>> import networkx as nx
    >>> wheels, ladders = [nx.wheel_graph(8), nx.wheel_graph(9)], [nx.ladder_graph(4)]
    >>> round(spectral_stats(wheels, ladders), 3)
    0.514
    """
    kernel = choose("spectral", is_parallel if is_kernel(is_parallel) else KERNEL, compute_emd)
    if is_kernel(is_parallel) or n_eigvals <= 0:  # GDSS's fourth argument is is_parallel
        return score(graph_ref_list, graph_pred_list, kernel)
    sets = _checked(graph_ref_list, "reference"), _checked(graph_pred_list, "generated")
    lowest = ([own[::-1][1 : n_eigvals + 1] for own in spectra(gs, "normalized")] for gs in sets)
    return _score_tables(kernel, *map(eigenvalue_counts, lowest))


@described
def eigval_stats(
    eig_ref_list: Sequence[Any],
    eig_pred_list: Sequence[Any],
    max_eig: float = 20,
    is_parallel: bool = True,
    compute_emd: bool = False,
) -> float:
    """Compare the histograms of given eigenvalues.

    Parameters
    ----------
    eig_ref_list, eig_pred_list : list of array
        The eigenvalues of each reference graph and of each generated one.
    max_eig : float
        Where the histograms end. Larger eigenvalues count in the last bin.
    %(is_parallel)s
    compute_emd : bool
        Must be False. The original then takes a distance for a kernel, which gives no MMD.

    %(returns)s

    Examples
    --------
    >>> round(eigval_stats([[0, 1, 2]], [[0, 1.5, 1.5]], max_eig=2), 3)
    0.399
    """
    if compute_emd:
        raise ValueError("eigval_stats has no earth mover's kernel; leave compute_emd False")
    tables = (eigenvalue_counts(_arrays(eigs), max_eig) for eigs in (eig_ref_list, eig_pred_list))
    return _score_tables(choose("spectral", None, False), *tables)


@described
def compute_list_eigh(
    graph_list: Any, is_parallel: bool = False
) -> tuple[list[Floats], list[Floats]]:
    """Decompose each graph's normalised Laplacian.

    Parameters
    ----------
    graph_list : list of graph-like
        The graphs. Those without nodes are left out.
    %(is_parallel)s

    Returns
    -------
    values, vectors : list of ndarray
        The ascending eigenvalues of each graph, and its eigenvectors as columns.

    Examples
    --------
    >>> import networkx as nx
    >>> values, vectors = compute_list_eigh([nx.path_graph(3)])
    >>> values[0][1:].round(9).tolist(), vectors[0].shape
    ([1.0, 2.0], (3, 3))
    """
    pairs = [eigenpairs(graph) for graph in _checked(graph_list, "generated")]
    return [values for values, _ in pairs], [vectors for _, vectors in pairs]


@described
def spectral_filter_stats(
    eigvec_ref_list: Sequence[Any],
    eigval_ref_list: Sequence[Any],
    eigvec_pred_list: Sequence[Any],
    eigval_pred_list: Sequence[Any],
    is_parallel: bool = False,
    compute_emd: bool = False,
) -> float:
    """Compare the histograms of wavelet energies.

    Parameters
    ----------
    eigvec_ref_list, eigval_ref_list, eigvec_pred_list, eigval_pred_list : list of array
        What :func:`compute_list_eigh` gives for each set, but with the vectors first.
    %(is_parallel)s
    %(compute_emd)s

    %(returns)s

    Examples
    --------
    >>> import networkx as nx
    >>> wheels, ladders = [nx.wheel_graph(8), nx.wheel_graph(9)], [nx.ladder_graph(4)]
    >>> reference, generated = compute_list_eigh(wheels), compute_list_eigh(ladders)
    >>> round(spectral_filter_stats(*reference[::-1], *generated[::-1]), 3)
    0.547
    """
    sets = (eigval_ref_list, eigvec_ref_list), (eigval_pred_list, eigvec_pred_list)
    pairs = (zip(_arrays(values), _arrays(vectors), strict=True) for values, vectors in sets)
    tables = (pad_rows([wavelet_counts(*pair) for pair in own]) for own in pairs)
    return _score_tables(choose("wavelet", None, compute_emd), *tables)


def _checked(graphs: Any, role: str) -> list[Graph]:
    result, method = list(as_set(graphs, role).graphs.values()), Descriptors(statistics="spectral")
    for graph in result:
        method.check(graph)
    return result


def _arrays(items: Sequence[Any]) -> list[Floats]:
    """Plain arrays of doubles, from tensors or ``numpy.matrix`` too."""
    return [np.asarray(as_array(item), float) for item in items]


def _score_tables(kernel: Gaussian, reference: Floats, generated: Floats) -> float:
    return squared_mmd(kernel, Sample(reference, {}), Sample(generated, {}))
