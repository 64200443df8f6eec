import numpy as np
import pandas as pd
import pytest

from netdist._core.pairwise.splits import best_splits
from netdist.inference import changes
from netdist.inference.changes import change_points
from tests.inference.test_groups import gaps


def energy(d, x, y):
    inside = [d[np.ix_(part, part)].sum() / (len(part) * (len(part) - 1)) for part in (x, y)]
    return len(x) * len(y) / (len(x) + len(y)) * (2 * d[np.ix_(x, y)].mean() - sum(inside))


@pytest.mark.parametrize("min_size", [2, 3, 6])
def test_best_split_against_every_split(rng, min_size):
    d = gaps(rng.normal(size=(15, 2)))
    orders = np.array([rng.permutation(15)[:12] for _ in range(10)])
    for order, score, cut in zip(orders, *best_splits(d, orders, min_size), strict=True):
        best = max(
            (energy(d, order[:at], order[at:end]), at)
            for end in range(13)
            for at in range(min_size, end - min_size + 1)
        )
        assert (score, cut) == pytest.approx(best)


def test_a_short_episode_and_a_change_of_spread(rng):
    x = rng.normal(size=(90, 4))
    x[20:25] += 5
    x[60:] *= 6
    times = pd.date_range("2020", periods=90, freq="h")
    result = change_points(pd.DataFrame(gaps(x), times, times), alpha=0.01)
    assert result["position"].tolist() == [20, 25, 60]
    assert result["name"].tolist() == times[[20, 25, 60]].tolist()


def test_positions_are_those_of_ecp():
    """``e.divisive(x, min.size=5)`` of R's ecp gives these."""
    x = np.random.default_rng(3).normal(size=(120, 3))
    x[30:42] += 1.5
    x[80:] *= 2.5
    assert change_points(gaps(x), min_size=5)["position"].tolist() == [30, 43, 80]


def test_a_test_that_has_failed_stops_early(monkeypatch):
    counts, shuffle = [], changes.map_shuffles
    monkeypatch.setattr(changes, "map_shuffles", lambda *a: counts.append(a[2]) or shuffle(*a))
    assert change_points(gaps(np.repeat([[0], [1]], 10, axis=0))).position.tolist() == [10]
    assert sum(counts) == 999 + 200


def test_steady_series_have_few_changes(rng):
    series = (gaps(rng.normal(size=(20, 3))) for _ in range(300))
    changed = [len(change_points(d, permutations=99, random_state=rng)) > 0 for d in series]
    assert 0.02 < np.mean(changed) < 0.09
    still = change_points(np.zeros((8, 8)))
    assert (len(still), list(still)) == (0, ["position", "name", "p_value"])


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"alpha": 5}, "between 0 and 1"),
        ({"alpha": 1e-4}, "permutations=100000"),
        ({"min_size": 1}, "at least 2"),
        ({"min_size": 5}, "need 10 graphs"),
    ],
)
def test_bad_options(options, cause):
    with pytest.raises(ValueError, match=cause):
        change_points(gaps(np.arange(8)), **options)
