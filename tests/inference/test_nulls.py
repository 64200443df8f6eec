import joblib
import networkx as nx
import numpy as np
import pytest
from scipy import stats

import netdist as nd
from netdist._utils import parallel
from netdist.generators import rewire

G, H = (nx.watts_strogatz_graph(40, 4, 0.1, seed=seed) for seed in (1, 2))


@pytest.mark.parametrize("method", ["gcd11", "jaccard", "deltacon", "spectral_laplacian"])
def test_shared_structure_is_nearer_than_chance(method):
    result = nd.null_test(G, H, method, nulls=19)
    assert result.distance == nd.distance(G, H, method)
    assert (result.p_value, len(result.nulls)) == (0.05, 19)
    assert result.z == pytest.approx(
        (result.distance - result.nulls.mean()) / result.nulls.std(ddof=1)
    )
    assert result.z < -2


@pytest.mark.parametrize("method", ["portrait", "profile", "wl_kernel", "jaccard", "deltacon"])
def test_the_nulls_are_rewirings_of_the_second_graph(method):
    rng, star = np.random.default_rng(4), nx.star_graph(39)
    expected = [nd.distance(star, rewire(H, random_state=rng), method) for _ in range(80)]
    found = nd.null_test(star, H, method, nulls=80, random_state=4).nulls
    assert found == pytest.approx(expected, rel=1e-12)


def test_p_is_uniform_for_a_null():
    nulls = (rewire(H, random_state=100 + seed) for seed in range(60))
    p = [nd.null_test(G, h, "gcd11", nulls=19, random_state=i).p_value for i, h in enumerate(nulls)]
    assert stats.kstest(np.array(p) - 0.025, "uniform").pvalue > 0.01


def test_a_distance_that_the_degrees_settle():
    result = nd.null_test(nx.path_graph(9), H, lambda g, h: abs(g.n_edges - h.n_edges), nulls=9)
    assert (result.distance, result.z, result.p_value) == (72, 0, 1)


def test_a_method_that_needs_a_collection():
    assert nd.null_test(G, H, "grafene", nulls=19).p_value == 0.05


def test_workers_do_not_matter(monkeypatch):
    monkeypatch.setattr(parallel, "MIN_THREADED_SECONDS", 0)
    one, three = (nd.null_test(G, H, nulls=30, n_jobs=n).nulls for n in (1, 3))
    with joblib.parallel_config("loky", n_jobs=2):
        apart = nd.null_test(G, H, nulls=30).nulls
    assert one.tolist() == three.tolist() == apart.tolist()


def test_bad_input():
    with pytest.raises(ValueError, match="nulls must be an integer of at least 1"):
        nd.null_test(G, H, nulls=0)
    with pytest.raises(ValueError, match="to_undirected"):
        nd.null_test(G, H.to_directed(), "gcd11")
