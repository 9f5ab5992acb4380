"""What the radial basis chapter says will happen, happens."""

import numpy as np
import pytest

from ilab import KMeans, RBFClassifier, data
from ilab.data import points
from ilab.interaction import Pointer
from ilab.labs.radial_basis import (
    FeatureSpaceLab,
    GaussianBumpsLab,
    KMeansStepsLab,
    RadialNetworkLab,
)
from ilab.models import kmeans
from ilab.models.rbf import cover_count, gaussians

SEEDS = range(5)
seeds = pytest.mark.parametrize("seed", SEEDS)


def clustered(**values):
    lab = KMeansStepsLab(**values)
    lab.step(200)
    assert lab.finished
    return lab


def accuracy(**values):
    return RadialNetworkLab(**values).fitted()[1]


def test_the_bell_at_whole_widths():
    answers = gaussians(np.arange(4.0)[:, None] * 2, np.zeros((1, 1)), 2)
    assert answers.ravel().round(2).tolist() == [1, 0.61, 0.14, 0.01]


@seeds
def test_bumps_fade_to_the_bias_and_need_a_middling_width(seed):
    model, output, error = GaussianBumpsLab(seed=seed).fitted()
    assert output[-1] == pytest.approx(model.intercept_, abs=1e-3)
    for width in (0.02, 1):
        assert GaussianBumpsLab(seed=seed, width=width).fitted()[2] > 5 * error


def test_the_xor_table():
    lab = FeatureSpaceLab()
    model, wrong = lab.fitted()
    features = model.features(lab.X)
    assert features.round(3).tolist() == [[1, 0.135], [0.368, 0.368], [0.368, 0.368], [0.135, 1]]
    assert (1 - features.sum(axis=1)).round(3).tolist() == [-0.135, 0.264, 0.264, -0.135]
    assert not wrong.any()


def test_centres_on_one_side_leave_xor_crossed():
    lab = FeatureSpaceLab()
    lab.drag(Pointer("centre", 1, 1.01, -0.02))
    model, wrong = lab.fitted()
    a, b, c, d = model.features(lab.X)
    along = np.linalg.solve(np.column_stack((d - a, b - c)), b - a)
    assert ((along > 0) & (along < 1)).all(), "the segments that join each class cross"
    assert wrong.any()


@seeds
def test_one_central_unit_solves_the_circle(seed):
    lab = FeatureSpaceLab(seed=seed, dataset="circle")
    assert lab.fitted()[1].any()
    lab.drag(Pointer("centre", 0, 0, 0))
    assert not lab.fitted()[1].any()


def test_a_diamond_sets_the_width():
    lab = FeatureSpaceLab()
    lab.drag(Pointer("width", 0, 0.3, 0.4))
    assert lab.fitted()[0].widths_[0] == pytest.approx(0.5)


def test_covers_recurrence():
    assert cover_count(4, 3) == 14
    for n, d in np.ndindex(8, 8):
        assert cover_count(n + 2, d + 2) == cover_count(n + 1, d + 2) + cover_count(n + 1, d + 1)


def test_the_k_means_table():
    X, centres, table = np.c_[[0.0, 2, 4, 8, 12]], np.c_[[0.0, 5]], []
    for _ in range(2):
        labels, moved = KMeans.step(X, centres)
        table += [kmeans.inertia(X, labels, c) for c in (centres, moved)] + moved[:, 0].tolist()
        centres = moved
    assert table == [63, 34, 1, 8, 27, 16, 2, 10]


def test_about_half_of_random_starts_end_badly_and_few_careful_ones():
    random, careful = (
        np.array([clustered(seed=seed, first_centres=how).inertias[-1] for seed in range(60)])
        for how in ("random samples", "k-means++")
    )
    assert 0.35 < np.mean(random > 6) < 0.65
    assert np.mean(careful > 3) < 0.05


def test_dragging_a_centre_starts_again_from_there():
    lab = clustered()
    lab.drag(Pointer("centre", 2, 0.1, 0.2))
    assert not lab.finished
    assert lab.trail[0][2].tolist() == [0.1, 0.2]


def test_dragging_the_spare_centre_across_mends_a_bad_ending():
    stuck = [lab for seed in range(12) if (lab := clustered(seed=seed)).inertias[-1] > 6]
    assert stuck
    for lab in stuck:
        before, centres, sizes = lab.inertias[-1], lab.trail[-1], np.bincount(lab.labels)
        lab.drag(Pointer("centre", sizes.argmin(), *(centres[sizes.argmax()] + 0.05)))
        lab.step(200)
        assert lab.inertias[-1] < before / 1.5


@pytest.mark.parametrize("how", ["random samples", "k-means++"])
def test_stripes_are_cut_crosswise(how):
    values = {"k": 2, "dataset": "two stripes", "first_centres": how}
    ends = [clustered(seed=seed, **values).trail[-1] for seed in range(30)]
    assert np.mean([np.ptp(centres[:, 0]) > 0.7 for centres in ends]) >= 0.9


@seeds
def test_widths_and_counts_on_the_spiral(seed):
    assert accuracy(seed=seed)[1] > 0.97
    seen, unseen = accuracy(seed=seed, factor=0.1)
    assert unseen < seen - 0.05
    assert max(accuracy(seed=seed, factor=10)) < 0.7
    assert accuracy(seed=seed, units=10)[1] < 0.65


@seeds
def test_xor_needs_four_units_and_the_circle_two(seed):
    assert accuracy(seed=seed, dataset="xor", units=4)[1] > 0.9
    assert accuracy(seed=seed, dataset="xor", units=3)[1] < 0.7
    lab = RadialNetworkLab(seed=seed, dataset="circle", units=2)
    model, (_, unseen) = lab.fitted()
    assert unseen > 0.95
    assert (model.coef_ > 0).all()
    assert len(set(zip(kmeans.assign(lab.X, lab.centres), lab.y, strict=True))) == 4


@seeds
def test_an_mlp_reads_three_units_and_noise_blinds_them(seed):
    def held_out(model, X, y):
        return model.fit(X[:300], y[:300]).score(X[300:], y[300:])

    rng = np.random.default_rng(seed)
    X, y = points.xor(rng, 600)
    assert held_out(RBFClassifier(3), X, y) < 0.75
    assert held_out(RBFClassifier(3, readout="mlp"), X, y) > 0.95
    X, y = points.circle(rng, 600)
    assert held_out(RBFClassifier(), X, y) > 0.99
    assert held_out(RBFClassifier(), np.c_[X, rng.uniform(-1, 1, (600, 50))], y) < 0.75


def test_more_centres_read_digits_better():
    images, y = data.digits()
    X = images.reshape(-1, 64)
    few, many = (RBFClassifier(k).fit(X[::2], y[::2]).score(X[1::2], y[1::2]) for k in (10, 300))
    assert few < 0.93 < 0.97 < many
