"""The statistics of degrees, clustering and orbits."""

from typing import Any

from netdist.compat.graph_generation._kernels import choose, is_kernel, score
from netdist.compat.graph_generation._text import described
from netdist.inference.sets.presets import Gaussian

MOTIF_ORBITS = {"3path": (1, 2), "4cycle": (8,)}


@described
def degree_stats(
    graph_ref_list: Any,
    graph_pred_list: Any,
    is_parallel: Any = True,
    compute_emd: bool = False,
    *,
    KERNEL: Any = None,
) -> float:
    """Compare the histograms of degrees.

    Parameters
    ----------
    %(graphs)s
    %(is_parallel_or_kernel)s
    %(compute_emd)s
    %(kernel)s

    %(returns)s

    Examples
    --------
    >>> import networkx as nx
    >>> wheels, ladders = [nx.wheel_graph(8), nx.wheel_graph(9)], [nx.ladder_graph(4)]
    >>> round(degree_stats(wheels, ladders), 3)
    0.231
    """
    kernel = is_parallel if is_kernel(is_parallel) else KERNEL
    return score(graph_ref_list, graph_pred_list, choose("degree", kernel, compute_emd))


@described
def clustering_stats(
    graph_ref_list: Any,
    graph_pred_list: Any,
    *arguments: Any,
    bins: int = 100,
    is_parallel: bool = True,
    compute_emd: bool = False,
    KERNEL: Any = None,
) -> float:
    """Compare the histograms of clustering coefficients.

    Parameters
    ----------
    %(graphs)s
    *arguments
        ``bins``, ``is_parallel`` and ``compute_emd`` by position. GDSS's kernel may come first.
    bins : int
        The bins of the histograms.
    %(is_parallel)s
    %(compute_emd)s
    %(kernel)s

    %(returns)s

    Examples
    --------
    >>> import networkx as nx
    >>> wheels, ladders = [nx.wheel_graph(8), nx.wheel_graph(9)], [nx.ladder_graph(4)]
    >>> round(clustering_stats(wheels, ladders, bins=100), 3)
    1.729
    """
    given = {"KERNEL": KERNEL, "bins": bins, "is_parallel": is_parallel, "compute_emd": compute_emd}
    order = list(given) if arguments and is_kernel(arguments[0]) else list(given)[1:]
    if len(arguments) > len(order):
        raise TypeError(f"clustering_stats takes only {', '.join(order)} after the graphs")
    given.update(zip(order, arguments, strict=False))
    kernel = choose("clustering", given["KERNEL"], given["compute_emd"], given["bins"])
    return score(graph_ref_list, graph_pred_list, kernel)


@described
def orbit_stats_all(
    graph_ref_list: Any, graph_pred_list: Any, compute_emd: Any = False, *, KERNEL: Any = None
) -> float:
    """Compare the mean counts of the 15 orbits of up to 4 nodes.

    Parameters
    ----------
    %(graphs)s
    compute_emd : bool or kernel
        Whether to use GraphRNN's kernel instead of GRAN's; or a kernel, as in GDSS.
    %(kernel)s

    %(returns)s

    Examples
    --------
    >>> import networkx as nx
    >>> wheels, ladders = [nx.wheel_graph(8), nx.wheel_graph(9)], [nx.ladder_graph(4)]
    >>> round(orbit_stats_all(wheels, ladders), 3)
    0.24
    """
    kernel = compute_emd if is_kernel(compute_emd) else KERNEL
    return score(graph_ref_list, graph_pred_list, choose("orbit", kernel, compute_emd))


@described
def motif_stats(
    graph_ref_list: Any,
    graph_pred_list: Any,
    motif_type: str = "4cycle",
    ground_truth_match: Any = None,
    bins: int = 100,
    compute_emd: bool = False,
) -> float:
    """Compare how many copies of a motif a node lies in, on average.

    Parameters
    ----------
    %(graphs)s
    motif_type : {"4cycle", "3path"}
        The motif.
    ground_truth_match, bins, compute_emd : object
        Ignored, as they do not change the original's result.

    %(returns)s

    Examples
    --------
    >>> import networkx as nx
    >>> wheels, ladders = [nx.wheel_graph(8), nx.wheel_graph(9)], [nx.ladder_graph(4)]
    >>> round(motif_stats(wheels, ladders), 3)
    1.351
    """
    if motif_type not in MOTIF_ORBITS:
        raise ValueError(f"motif_type must be {' or '.join(MOTIF_ORBITS)}, not {motif_type!r}")
    kernel = Gaussian("orbit", "l2", 1, summed=MOTIF_ORBITS[motif_type])
    return score(graph_ref_list, graph_pred_list, kernel)
