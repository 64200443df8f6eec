import numpy as np
import pytest

import netdist as nd
from netdist.compare import blocks
from tests.methods.samples import messy


@pytest.mark.parametrize("lag", [1, 3, 7])
@pytest.mark.parametrize("method", ["euclidean", "deltacon", "cut", "netlsd", "portrait"])
def test_equals_a_diagonal_of_pairwise(method, lag, monkeypatch):
    graphs = {f"t{seed}": messy(seed, 15, 0.3) for seed in range(9)}
    epsilon = 1 / (1 + max(np.diff(nd.as_graph(g).indptr).max() for g in graphs.values()))
    d = nd.pairwise(graphs, method, **({"epsilon": epsilon} if method == "deltacon" else {}))
    monkeypatch.setattr(blocks, "PANEL_BYTES", 4000)
    steps = nd.consecutive(graphs, method, lag=lag)
    assert steps.to_numpy() == pytest.approx(np.diagonal(d, lag), rel=1e-12)
    assert list(steps.index) == list(graphs)[lag:]
    assert steps.attrs["method"] == d.method


@pytest.mark.parametrize("method", ["wl_kernel", "gcd11"])
def test_quick_steps_are_compared_in_runs(method, monkeypatch):
    graphs = [messy(seed, 12, 0.3) for seed in range(50)]
    expected = np.diagonal(nd.pairwise(graphs, method), 2).tolist()
    kind, calls = type(nd.get_method(method)), []
    compare = kind.compare_block
    monkeypatch.setattr(kind, "compare_block", lambda *a: calls.append(a) or compare(*a))
    assert nd.consecutive(graphs, method, lag=2).tolist() == expected
    assert len(calls) <= 5


def test_takes_an_iterator():
    assert len(nd.consecutive((messy(seed, 15, 0.3) for seed in range(4)), "jaccard")) == 3


@pytest.mark.parametrize("lag", [0, 1.5, 2])
def test_a_bad_lag_is_an_error(lag):
    with pytest.raises(ValueError, match="lag"):
        nd.consecutive([messy(0, 9, 0.3)] * 2, "jaccard", lag=lag)
