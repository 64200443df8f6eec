"""Stand-ins for GraphRNN's ``eval.stats``, whose kernels use the earth mover's distance."""

from typing import Any

from netdist.compat.graph_generation._kernels import score
from netdist.compat.graph_generation._text import described
from netdist.inference.sets.presets import earth_movers

__all__ = ["clustering_stats", "degree_stats", "orbit_stats_all"]


@described
def degree_stats(graph_ref_list: Any, graph_pred_list: Any, is_parallel: bool = False) -> float:
    """Compare the histograms of degrees.

    Parameters
    ----------
    %(graphs)s
    %(is_parallel)s

    %(returns)s

    Examples
    --------
    >>> import networkx as nx
    >>> wheels, ladders = [nx.wheel_graph(8), nx.wheel_graph(9)], [nx.ladder_graph(4)]
    >>> round(degree_stats(wheels, ladders), 3)
    0.814
    """
    return score(graph_ref_list, graph_pred_list, earth_movers("degree"))


@described
def clustering_stats(
    graph_ref_list: Any, graph_pred_list: Any, bins: int = 100, is_parallel: bool = True
) -> float:
    """Compare the histograms of clustering coefficients.

    Parameters
    ----------
    %(graphs)s
    bins : int
        The bins of the histograms.
    %(is_parallel)s

    %(returns)s

    Examples
    --------
    >>> import networkx as nx
    >>> wheels, ladders = [nx.wheel_graph(8), nx.wheel_graph(9)], [nx.ladder_graph(4)]
    >>> round(clustering_stats(wheels, ladders), 3)
    1.997
    """
    return score(graph_ref_list, graph_pred_list, earth_movers("clustering", bins))


@described
def orbit_stats_all(graph_ref_list: Any, graph_pred_list: Any) -> float:
    """Compare the mean counts of the 15 orbits of up to 4 nodes.

    Parameters
    ----------
    %(graphs)s

    %(returns)s

    Examples
    --------
    >>> import networkx as nx
    >>> wheels, ladders = [nx.wheel_graph(8), nx.wheel_graph(9)], [nx.ladder_graph(4)]
    >>> round(orbit_stats_all(wheels, ladders), 3)
    0.098
    """
    return score(graph_ref_list, graph_pred_list, earth_movers("orbit"))
