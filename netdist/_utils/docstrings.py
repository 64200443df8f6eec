"""Text that several docstrings share, such as the parameters of many public functions."""

import re
import textwrap
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")

COMMON = {
    "g": """g : graph-like
    Anything that :func:`netdist.as_graph` takes.""",
    "g_h": """g, h : graph-like
    Anything that :func:`netdist.as_graph` takes.""",
    "graphs": """graphs : collection of graph-like, or path
    A sequence, iterator or mapping of graphs, or a source for :func:`netdist.read_collection`.
    The graphs of a mapping are named by its keys, and others by their positions.""",
    "d": """d : DistanceMatrix, DataFrame or array
    The square matrix of distances between the graphs.""",
    "method": """method : str, Method or callable, optional
    A name from :func:`netdist.list_methods`, a method object, or a function of two
    :class:`netdist.Graph` objects. The default is ``gcd11``, or ``dgcd129`` for digraphs.""",
    "params": """**params
    The parameters of the method.""",
    "directed": """directed : bool, optional
    Whether edges have a direction, as in :func:`netdist.as_graph`. By default each graph keeps
    its own.""",
    "weight": """weight : str or None, default "weight"
    The edge attribute that holds weights. None ignores weights.""",
    "node_type": """node_type : str, optional
    The node attribute that holds each node's category, for the methods that read node types.""",
    "n_jobs": """n_jobs : int, optional
    The most threads to use, by default all cores. The result does not depend on it.""",
    "progress": """progress : bool, optional
    Whether to show progress bars. By default they show for long work in a terminal or notebook.""",
    "random_state": """random_state : int
    The seed of the random choices. Equal seeds give equal results.""",
    "X_y": """X : collection of graph-like, or path
    The graphs, as :func:`netdist.pairwise` takes them.
y : object, optional
    Ignored. It is there for pipelines.""",
    "ax": """ax : matplotlib.axes.Axes, optional
    The axes to draw on. By default a new figure is made.""",
}


def shared_text(**entries: str) -> Callable[[T], T]:
    """A decorator that replaces each line of a docstring that reads ``%(name)s`` by that entry."""

    def fill(documented: T) -> T:
        if documented.__doc__:  # python -OO drops docstrings
            documented.__doc__ = re.sub(
                r"^( *)%\((\w+)\)s$",
                lambda line: textwrap.indent(entries[line[2]], line[1]),
                documented.__doc__,
                flags=re.MULTILINE,
            )
        return documented

    return fill


def common_parameters(documented: T) -> T:
    return shared_text(**COMMON)(documented)
