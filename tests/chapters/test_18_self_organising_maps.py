"""What the chapter on self-organising maps says will happen, happens."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from ilab import SOM, data
from ilab.data.regions import REGIONS
from ilab.interaction import Pointer
from ilab.labs.som import ColourMapLab, DataMapLab, KohonenStepLab, UnfoldingLab
from ilab.models import som
from ilab.models.som_grid import Grid

seeds = pytest.mark.parametrize("seed", range(3))


def played(lab):
    lab.step(1000)
    assert lab.finished
    return lab


def errors(seed, **values):
    return played(UnfoldingLab(seed, **values)).run.errors()


def test_a_rate_of_one_over_m_keeps_the_mean():
    X, w = np.random.default_rng(0).normal(size=(9, 2)), np.full((1, 1, 2), 7.0)
    for m, x in enumerate(X, 1):
        w = SOM((1, 1)).step(w, x, 1 / m, 0)
    np.testing.assert_allclose(w[0, 0], X.mean(axis=0))


def test_the_worked_step():
    chain, x = np.array([[3.0, 4], [8, 0], [0, 6]]), np.zeros((1, 2))
    moved = SOM((1, 3)).step([chain], x[0], 0.5, 1)
    assert moved[0].round(2).tolist() == [[1.5, 2], [5.57, 0], [0, 5.59]]
    assert som.quantisation_error(chain, x) == 5
    assert som.topographic_error(chain, x, Grid(1, 3)) == 1


def test_the_reach_of_one_step():
    lab = KohonenStepLab(radius=0.1)
    assert (~np.isclose(lab.outcome()[2], lab.before)).any(axis=1).sum() == 1
    lab.set(radius=4, rate=1)
    before, after = (cdist(w, [lab.sample]).mean() for w in (lab.before, lab.outcome()[2]))
    assert after < before / 3
    for topology, shares in ("rectangular", [0.37] * 4 + [0.61] * 4), ("hexagonal", [0.61] * 6):
        lab = KohonenStepLab(topology=topology)
        lab.drag(Pointer("sample", 0, 0, 0))
        h = np.sort(lab.outcome()[1]).round(2)
        assert h[h > 0.3].tolist() == [*shares, 1]


@seeds
def test_a_chain_sorts_itself(seed):
    X = np.random.default_rng(seed).random((3000, 1))
    chain = SOM((1, 10), epochs=1, radius=5, final_radius=0.5, init="random").fit(X)
    assert abs(np.sign(np.diff(chain.weights_.ravel())).sum()) == 9


@seeds
def test_the_radius_trades_one_error_for_the_other(seed):
    history = np.array(played(UnfoldingLab(seed)).errors)
    _, missed, torn = history[-1]
    _, early_missed, early_torn = history[history[:, 0] > 20][0]
    assert max(torn, early_torn) < 0.1
    assert early_missed > 2 * missed
    alone, stiff = errors(seed, first_radius=0), errors(seed, last_radius=3)
    assert alone[0] <= missed
    assert alone[1] == pytest.approx(0.9, abs=0.05)
    assert stiff == (pytest.approx(3 * missed, rel=0.1), 0)
    assert errors(seed, rows=1, columns=30)[1] > torn + 0.05
    assert errors(seed, algorithm="batch")[1] < 0.02


@seeds
def test_a_dozen_steps_undo_most_of_the_tangle(seed):
    lab = UnfoldingLab(seed)
    lab.step(12)
    assert lab.run.seen < 30
    assert lab.errors[-1][2] < lab.errors[0][2] / 3


def test_a_small_first_radius_often_leaves_a_twist():
    def twisted(seed):
        net = played(UnfoldingLab(seed, first_radius=0.8)).run.weights.reshape(8, 10, 2)
        across, down = np.diff(net, axis=1)[:-1], np.diff(net, axis=0)[:, :-1]
        return 0.1 < np.mean(np.linalg.det(np.stack((across, down), axis=2)) > 0) < 0.9

    assert 0.5 <= np.mean([twisted(seed) for seed in range(20)]) < 1


@seeds
@pytest.mark.parametrize("shape", ["ring", "two islands"])
def test_units_hang_in_the_gaps(seed, shape):
    weights = played(UnfoldingLab(seed, shape=shape)).run.weights
    assert (~REGIONS[shape](*weights.T)).sum() >= 4


@seeds
def test_colours(seed):
    run = played(ColourMapLab(seed)).run
    assert som.u_matrix(run.weights, run.grid).mean() < 0.1
    places = run.grid.positions[cdist(run.X, run.weights).argmin(axis=1)]
    assert cdist(places, places)[cdist(run.X, run.X) < 0.1].max() > 8
    run = played(ColourMapLab(seed, palette="eight colours")).run
    pure, gaps = cdist(run.weights, run.X).min(axis=1) < 0.1, som.u_matrix(run.weights, run.grid)
    assert 0.8 < pure.mean() < 1
    assert gaps[~pure].mean() > 3 * gaps[pure].mean()


@seeds
def test_penguins(seed):
    lab, raw = (played(DataMapLab(seed, dataset=name)) for name in DataMapLab.dataset.choices[:2])
    matching = [each.votes().max(axis=1).sum() / 342 for each in (lab, raw)]
    assert matching == pytest.approx([0.99, 0.8], abs=0.03)
    assert DataMapLab(seed).votes().max(axis=1).sum() / 342 > 0.95

    weights, votes = lab.run.weights, lab.votes()
    species = np.where(votes.any(axis=1), votes.argmax(axis=1), -1)
    adelie, chinstrap, gentoo = (weights[species == k] for k in range(3))
    assert cdist(gentoo, np.vstack((adelie, chinstrap))).min() > 2 * cdist(adelie, chinstrap).min()
    assert np.corrcoef(weights.T)[2, 3] > 0.9
    assert abs(adelie.mean(axis=0) - chinstrap.mean(axis=0)).argmax() == 0
    assert gentoo[:, 1].mean() < -0.8 < 0.8 < gentoo[:, 3].mean()


def test_on_digits_the_last_radius_trades_the_errors():
    X = data.digits()[0].reshape(-1, 64)
    maps = [SOM((8, 12), final_radius=r, epochs=10).fit(X) for r in (2, 0.5, 0.2)]
    assert (np.diff([each.quantization_error(X) for each in maps]) < 0).all()
    assert (np.diff([each.topographic_error(X) for each in maps]) > 0).all()
