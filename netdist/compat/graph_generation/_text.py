"""What the docstrings of the stand-ins share."""

from netdist._utils.docstrings import shared_text

described = shared_text(
    graphs="""graph_ref_list, graph_pred_list : list of graph-like
    The reference graphs and the generated ones.""",
    is_parallel="""is_parallel : bool
    Ignored.""",
    is_parallel_or_kernel="""is_parallel : bool or kernel
    Ignored, unless it is a kernel, as in GDSS's order of arguments.""",
    compute_emd="""compute_emd : bool
    Whether to use GraphRNN's kernel instead of GRAN's.""",
    kernel="""KERNEL : kernel, optional
    GDSS's ``gaussian``, ``gaussian_emd`` or ``gaussian_tv``, or the stand-in of that name.""",
    returns="""Returns
-------
float
    The squared MMD.""",
)
