from functools import partial
from itertools import permutations

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.spatial.distance import cdist

import netdist as nd
from netdist._utils.errors import NetdistWarning
from netdist.compare import squares
from netdist.inference import dispersion, permanova


def gaps(points):
    points = np.reshape(points, (len(points), -1))
    return cdist(points, points)


def test_is_anova_for_points_on_a_line(rng):
    labels = rng.integers(3, size=60)
    x = rng.normal(size=60) + 0.2 * labels
    test, anova = (
        nd.group_test(gaps(x), labels),
        stats.f_oneway(*(x[labels == k] for k in range(3))),
    )
    assert test.statistic == pytest.approx(anova.statistic)
    assert test.p_value == pytest.approx(anova.pvalue, abs=0.02)
    means = pd.Series(x).groupby(labels).transform("mean")
    assert test.effect_size == pytest.approx(means.var(ddof=0) / x.var())


def test_p_value_against_all_permutations_with_ties():
    x = np.array([0.1, 0.1, 0.3, 0.3, 0.7, 0.9])
    gap = [abs(sum(p[:3]) - sum(p[3:])) for p in permutations(x)]
    exact = np.mean(np.array(gap) > gap[0] - 1e-9)
    assert nd.group_test(gaps(x), list("aaabbb")).p_value == pytest.approx(exact, abs=0.015)


def test_false_positive_rate_and_unbiased_effect(rng):
    labels = [0] * 4 + [1] * 11
    tests = [
        nd.group_test(gaps(rng.lognormal(size=(15, 3))), labels, permutations=99, random_state=rng)
        for _ in range(1000)
    ]
    assert 0.03 < np.mean([test.p_value <= 0.05 for test in tests]) < 0.07
    assert abs(np.mean([test.adjusted_effect_size for test in tests])) < 0.01


def test_strata_find_a_change_within_subjects(rng):
    subject, after = np.divmod(np.arange(24), 2)
    d = gaps(10 * subject + after + 0.1 * rng.normal(size=24))
    assert nd.group_test(d, after).p_value > 0.5
    assert nd.group_test(d, after, strata=subject).p_value < 0.005
    with pytest.raises(ValueError, match="nothing to shuffle"):
        nd.group_test(d, subject % 2, strata=subject)


def test_labels_by_name_and_missing_labels():
    d = pd.DataFrame(gaps([0, 1, 50, 9, 11]), list("vwxyz"), list("vwxyz"))
    with pytest.warns(NetdistWarning, match="label: 'x'"):
        by_name = nd.group_test(d, pd.Series({"z": 1, "v": "1", "y": 1, "w": "1"}))
    with pytest.warns(NetdistWarning, match="label: 'x'"):
        assert by_name == nd.group_test(d, ["a", "a", np.nan, "b", "b"])
    assert by_name == nd.group_test(gaps([0, 1, 9, 11]), [0, 0, 1, 1])


def test_identical_graphs():
    same = nd.group_test(np.zeros((4, 4)), [0, 0, 1, 1])
    assert (same.p_value, same.effect_size, same.statistic) == (1, 0, 0)
    apart = nd.group_test(gaps([0, 0, 1, 1]) * 1e200, [0, 0, 1, 1])
    assert (apart.effect_size, apart.statistic) == (1, np.inf)


@pytest.mark.parametrize(
    ("labels", "cause"),
    [
        ([0, 0, 0], "at least two"),
        ([0, 1, 2], "two graphs"),
        ([0, 1], "as many"),
        ({"a": 1}, "names"),
    ],
)
def test_bad_labels(labels, cause):
    with pytest.raises(ValueError, match=cause):
        nd.group_test(gaps([0, 1, 2]), labels)


@pytest.mark.parametrize("index", [[3, 0, 2, 1], [0, 1, 3, 6], [1, 2, 3, 4], [0, 0, 1, 2]])
def test_old_row_numbers_are_not_taken_for_names(index):
    """A column of a sorted, filtered or stacked table, beside a plain list of graphs."""
    d, column = gaps([0, 1, 9, 11]), pd.Series(list("aabb"), index)
    for call in (nd.group_test, nd.evaluation.aupr):
        with pytest.raises(ValueError, match="by position"):
            call(d, column)
    with pytest.raises(ValueError, match="by position"):
        nd.group_test(d, list("abab"), strata=column)


def test_numbered_graphs_take_labels_that_are_not_in_doubt():
    d, labels = gaps([0, 1, 9, 11]), list("aabb")
    for same in (pd.Series(labels), {3: "b", 0: "a", 2: "b", 1: "a"}, iter(labels)):
        assert nd.group_test(d, same) == nd.group_test(d, labels)
    with pytest.warns(NetdistWarning):
        assert nd.group_test(d, pd.Series(list("baa"), [3, 0, 1])).n_graphs == 3
    with pytest.raises(ValueError, match="numbered from 0"):
        nd.group_test(d, dict(enumerate(labels, 1)))


@pytest.mark.parametrize("labels", [np.c_[[0, 0, 1]], pd.DataFrame([0, 0, 1]), [[0], [0], [1]]])
def test_a_table_of_labels_is_refused(labels):
    with pytest.raises((TypeError, ValueError), match=r"one (column|value)"):
        nd.group_test(gaps([0, 1, 2]), labels)


def test_single_precision_distances(rng):
    points, labels = rng.normal(size=(12, 30)), np.arange(12) % 2
    rough, fine = (1 - np.corrcoef(points, dtype=kind) for kind in (np.float32, float))
    expected = nd.group_test(fine, labels).statistic
    assert nd.group_test(rough, labels).statistic == pytest.approx(expected, rel=1e-4)


def test_many_small_groups_are_looked_up(rng, monkeypatch):
    labels = np.repeat(np.arange(40), 3)
    d = gaps(rng.normal(size=(120, 2)))
    with monkeypatch.context() as patch:
        patch.setattr(permanova, "_by_product", None)
        looked_up = nd.group_test(d, labels, permutations=199)
    monkeypatch.setattr(permanova, "LOOKUP_COST", np.inf)
    assert looked_up == nd.group_test(d, labels, permutations=199)
    assert 0.01 < looked_up.p_value < 0.99


def test_scans_that_share_a_label_are_one_subject(rng):
    names = [f"sub-{i}_ses-{j}" for i in range(12) for j in (1, 2)]
    people = rng.normal(size=(12, 20))
    d = pd.DataFrame(gaps(people.repeat(2, axis=0)), names, names)
    labels = {f"sub-{i}": i % 2 for i in range(12)}
    test = nd.group_test(d, labels)
    assert test.p_value == nd.group_test(gaps(people), list(labels.values())).p_value > 0.05
    assert "whole subjects" in str(test)
    listed = np.arange(24) // 2
    assert test == nd.group_test(d, listed % 2, subjects=listed)
    assert nd.group_test(d, listed % 2).p_value < test.p_value / 3


@pytest.mark.parametrize("form", [float, int, str])
def test_ages_are_not_groups(rng, form):
    ages = [form(age) for age in rng.uniform(20, 70, 60).round(1)]
    d = gaps(rng.normal(size=60))
    with pytest.raises(ValueError, match="design_test"):
        nd.group_test(d, ages)
    assert nd.group_test(d, pd.Categorical(ages), permutations=9).n_groups == len(set(ages))


def test_a_divergence_is_not_squared_again():
    graphs = [nd.generators.erdos_renyi(60, k, random_state=i) for i, k in enumerate([4, 8] * 6)]
    d = nd.pairwise(graphs, "degree")
    for statistic in ("permanova", "energy", "dispersion"):
        test = nd.group_test(d, [0, 1] * 6, statistic=statistic)
        rooted = nd.group_test(np.sqrt(d), [0, 1] * 6, statistic=statistic)
        assert (test.p_value, test.statistic) == pytest.approx((rooted.p_value, rooted.statistic))


def test_energy_is_the_two_sample_energy_distance(rng):
    x, y = rng.normal(size=12), 3 * rng.normal(size=18)
    test = nd.group_test(gaps([*x, *y]), [0] * 12 + [1] * 18, statistic="energy")
    between = 12 * 18 / 30 * stats.energy_distance(x, y) ** 2 / 2
    assert test.effect_size == pytest.approx(between / (gaps([*x, *y]).sum() / 60))


def test_the_spreads_of_many_small_groups_are_looked_up(rng, monkeypatch):
    d, labels = gaps(rng.normal(size=(60, 3))), [f"site {i % 14}" for i in range(60)]
    test = partial(nd.group_test, d, labels, statistic="dispersion", permutations=199)
    with monkeypatch.context() as patch:
        patch.setattr(dispersion, "SMALL_SHARE", 0)
        expected = test()
    monkeypatch.delattr(dispersion, "_by_product")
    assert test().p_value == expected.p_value
    assert test().statistic == pytest.approx(expected.statistic)


def test_dispersion_is_levene_for_points_on_a_line(rng):
    x, y = rng.normal(size=(2, 25))
    labels = [0] * 25 + [1] * 25
    wider = nd.group_test(gaps([*x, *4 * y]), labels, statistic="dispersion")
    assert wider.statistic == pytest.approx(stats.levene(x, 4 * y, center="mean").statistic)
    assert wider.p_value < 0.001
    assert nd.group_test(gaps([*x, *x + 5]), labels, statistic="dispersion").p_value > 0.9
    with pytest.raises(ValueError, match="at least 3 graphs"):
        nd.group_test(gaps(x), [0] * 23 + [1] * 2, statistic="dispersion")


@pytest.mark.parametrize("statistic", ["permanova", "energy", "dispersion"])
@pytest.mark.parametrize("most_copied", [0, 100])
def test_strips_give_what_the_whole_matrix_does(rng, monkeypatch, statistic, most_copied):
    d, labels = gaps(rng.normal(size=(23, 3))), np.arange(23) % 3
    whole = nd.group_test(d, labels, statistic=statistic, permutations=99)
    monkeypatch.setattr(squares, "STRIP", 5)
    monkeypatch.setattr(squares, "MAX_COPIED", most_copied)
    strips = nd.group_test(d, labels, statistic=statistic, permutations=99)
    assert (strips.p_value, strips.statistic) == pytest.approx((whole.p_value, whole.statistic))
