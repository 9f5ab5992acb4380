"""What the chapter on losses says will happen, happens."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit
from scipy.stats import entropy
from sklearn.linear_model import Lasso

from ilab import MLPRegressor, data
from ilab.compute import uncompiled
from ilab.interaction import Pointer
from ilab.labs.losses import (
    NormBallLab,
    OutlierClassificationLab,
    OutlierRegressionLab,
    OverfittingPenaltyLab,
    WeightBudgetLab,
)
from ilab.labs.losses.norms import CURVATURE
from ilab.labs.losses.outliers import OF_MARGIN
from ilab.models.best_line import best_line
from ilab.models.network import (
    DivergenceWarning,
    Loss,
    Network,
    Optimiser,
    Penalty,
    Training,
    losses,
)

MEASURES = ["flipper_length_mm", "bill_length_mm", "bill_depth_mm"]


def trained(**values):
    lab = OverfittingPenaltyLab(**values)
    lab.step(1000)
    return lab


def penguins(seed):
    rng = np.random.default_rng(seed)
    birds = data.penguins().complete(*MEASURES, "body_mass_g")
    X = np.hstack([birds[MEASURES], rng.normal(size=(len(birds), 40))])
    return X, birds["body_mass_g"], np.split(rng.permutation(len(birds)), [50, 196])


def rmse(model, X, y):
    return np.sqrt(np.mean((y - model.predict(X)) ** 2))


@pytest.mark.parametrize(("far", "mean"), [(9, 3), (900, 300)])
def test_l2_finds_the_mean_and_l1_the_median(far, mean):
    c, y = np.arange(-5.0, 905)[:, None], np.array([0.0, 0.0, far])
    assert [c[loss(c, y).sum(axis=1).argmin(), 0] for loss in (losses.l2, losses.l1)] == [mean, 0]


def test_l1_resists_a_wild_target_but_not_a_wild_input():
    near, far = OutlierRegressionLab(y=0), OutlierRegressionLab(y=-10)
    assert near.line("l2")[0] > 0 > far.line("l2")[0]
    assert near.line("l1") == far.line("l1")
    w, b = OutlierRegressionLab(x=20, y=-6).line("l1")
    assert 20 * w + b == pytest.approx(-6)
    assert OutlierRegressionLab(x=20, y=-6).draw().sentence.endswith("the outlier is on the line.")


def test_cross_entropy_and_hinge_by_hand():
    def cross_entropy(p, y):
        network = Network((1, len(p)), output="softmax", loss="cross-entropy")
        network.layers[0].b[:, 0] = np.log(p)
        return network.mean_loss([[0]], [y])

    p, soft = [0.7, 0.2, 0.1], [0.5, 0.3, 0.2]
    found = [
        cross_entropy(p, [1, 0, 0]),
        cross_entropy(p, [0, 0, 1]),
        cross_entropy([0.5, 0.5], [1, 0]),
    ]
    assert found == pytest.approx([0.357, 2.303, 0.693], abs=5e-4)
    assert cross_entropy(p, soft) == pytest.approx(entropy(soft) + entropy(soft, p))
    assert losses.hinge(np.array([2, 0.5, -1, 1, 9]), np.ones(5)).tolist() == [0, 0.5, 2, 0, 0]
    assert (np.diff(losses.log_loss(np.arange(30.0), np.ones(30))) < 0).all()


@pytest.mark.parametrize(("loss", "slope"), [("cross-entropy", -0.993), ("l2", -0.007)])
def test_a_confident_mistake(loss, slope):
    unit = Network((1, 1), output="sigmoid", loss=loss)
    unit.layers[0].b[...] = -5
    unit.backpropagate([[0]], [1])
    assert unit.layers[0].delta.item() == pytest.approx(slope, abs=5e-4)
    assert round(expit(-5), 3) == 0.007


def test_only_l2_punishes_being_too_right():
    labs = [OutlierClassificationLab(x=x) for x in (4, 8, 12, 16)]
    assert (np.diff([0, *(lab.boundary("l2") for lab in labs)]) > 0.09).all()
    assert [round(lab.boundary("l2"), 2) for lab in labs[::3]] == [0.1, 0.58]
    for loss in ("cross-entropy", "hinge"):
        assert [lab.boundary(loss) for lab in labs] == pytest.approx([0] * 4, abs=0.005)


@pytest.mark.parametrize("loss", OF_MARGIN)
def test_a_wrong_label_moves_every_boundary(loss):
    right, wrong = OutlierClassificationLab(x=4), OutlierClassificationLab(x=-6)
    assert wrong.boundary(loss) < -0.25
    assert 0 < best_line(*wrong.points, loss)[0] < best_line(*right.points, loss)[0]


@given(st.lists(st.integers(-99, 99), min_size=1, max_size=9))
def test_the_order_of_the_norms(r):
    n, (one, two, most) = len(r), (np.linalg.norm(r, p) for p in (1, 2, np.inf))
    assert (np.diff([most, two, one, np.sqrt(n) * two, n * most]) > -1e-9).all()


def test_norm_balls():
    lab = NormBallLab()
    lengths = [lab.length(p) for p in (0.5, 1, 2, 20, np.inf)]
    assert lengths == pytest.approx([13.93, 7, 5, 4, 4], abs=0.005)
    lab.drag(Pointer("tip", 0, 0.02, -3))
    assert [lab.length(p) for p in (0.5, 1, 7, np.inf)] == pytest.approx([3] * 4)
    lab.drag(Pointer("tip", 0, 3, 3))
    assert lab.length(1) == pytest.approx(np.sqrt(2) * lab.length(2)) == 2 * lab.length(np.inf)


@pytest.mark.parametrize(("r", "mae", "mse"), [((3, 4), 3.5, 12.5), ((0.3, 0.4), 0.35, 0.125)])
def test_losses_are_not_ordered_as_norms_are(r, mae, mse):
    r, zero = np.array(r, float), np.zeros(2)
    assert [losses.l1(r, zero).mean(), 2 * losses.l2(r, zero).mean()] == pytest.approx([mae, mse])


@pytest.mark.parametrize(
    ("penalty", "after"), [(Penalty(l2=0.1), [4.95, 0.0099]), (Penalty(l1=0.1), [4.99, 0])]
)
def test_a_share_or_an_amount(penalty, after):
    unit, rng = Network((2, 1)), np.random.default_rng(0)
    unit.parameters[...] = 5, 0.01, 3
    Training(unit, [[0, 0]], [3], Optimiser("sgd", 0.1), rng, penalty=penalty).step()
    assert unit.parameters == pytest.approx([*after, 3], abs=1e-6)


def assert_u_shaped(lab):
    seen, unseen = lab.costs(lab.train), lab.costs(lab.held_out)
    assert seen[0] < lab.noise**2 / 2 / 4
    assert (np.diff(seen) > 0).all()
    assert unseen[1:-1].min() < 0.8 * min(unseen[0], unseen[-1])
    return unseen.argmin()


def test_the_held_out_cost_is_a_u_whose_bottom_moves():
    labs = [trained(seed=seed) for seed in range(8)]
    assert len({assert_u_shaped(lab) for lab in labs}) > 1
    assert (len(labs[0].weights), len(labs[0].networks[0].parameters)) == (60, 60 + 31)


def test_the_u_in_the_page():
    with uncompiled():
        assert_u_shaped(trained())


@pytest.mark.parametrize("seed", range(4))
def test_sparse_weights_and_more_data(seed):
    l1, l2 = (trained(seed=seed, penalty=name, strength="0.003") for name in ("L1", "L2"))
    assert (l1.weights > 0.01).sum() <= 10
    assert (l2.weights > 0.01).sum() >= 24
    plenty = trained(seed=seed, samples=100)
    assert plenty.costs(plenty.held_out)[0] < 1.4 * plenty.noise**2 / 2


def test_only_the_diamond_makes_zeros():
    lab, zeros = WeightBudgetLab(), []
    for angle in np.linspace(0.05, 2 * np.pi, 40):
        lab.drag(Pointer("free", 0, 2.4 * np.cos(angle), 2.4 * np.sin(angle)))
        zeros.append([not lab.best(p).all() for p in (1, 2)])
    l1, l2 = np.mean(zeros, axis=0)
    assert l1 > 0.5
    assert l2 == 0
    assert all(WeightBudgetLab(budget=3).best(p).tolist() == [2, 0.6] for p in (1, 2))


@pytest.mark.parametrize("strength", [0.3, 1.2])
def test_a_penalty_acts_like_a_budget(strength):
    X = np.sqrt(2) * np.linalg.cholesky(CURVATURE).T
    w = Lasso(strength, fit_intercept=False, tol=1e-10).fit(X, X @ WeightBudgetLab().free).coef_
    assert WeightBudgetLab(budget=abs(w).sum()).best(1) == pytest.approx(w, abs=0.005)


@pytest.mark.parametrize("seed", range(3))
def test_the_penalty_finds_the_penguin_among_the_noise(seed):
    X, y, (train, validation, _) = penguins(seed)
    models = [
        MLPRegressor((), l1=strength, l2=0, epochs=1000, batch_size=50).fit(X[train], y[train])
        for strength in (0, 0.01, 0.03, 0.1, 0.3, 1)
    ]
    seen, unseen = (
        np.array([rmse(m, X[rows], y[rows]) for m in models]) for rows in (train, validation)
    )
    assert seen.argmin() == 0
    assert 1.7 < unseen[0] / unseen.min() < 2.3


@pytest.mark.parametrize("seed", range(3))
def test_robust_losses_survive_a_tired_typist(seed):
    def huber(y_hat, y):
        return np.where(abs(y_hat - y) <= 0.1, (y_hat - y) ** 2 / 2, 0.1 * (abs(y_hat - y) - 0.05))

    X, y, (*parts, test) = penguins(seed)
    X, train = X[:, :3], np.concatenate(parts)
    typed = y[train].copy()
    typed[::20] *= 10
    l2, *robust = (
        rmse(MLPRegressor((8,), loss=loss, l2=0.001).fit(X[train], typed), X[test], y[test])
        for loss in ("l2", "l1", Loss(huber, lambda y_hat, y: np.clip(y_hat - y, -0.1, 0.1)))
    )
    assert (typed != y[train]).sum() == 10
    assert l2 > 1500
    assert max(robust) < 450


def test_a_loss_of_ones_own_that_diverges_says_why():
    X, y, _ = penguins(0)
    quartic = Loss(lambda y_hat, y: (y_hat - y) ** 4, lambda y_hat, y: 4 * (y_hat - y) ** 3)
    model = MLPRegressor((8,), loss=quartic, optimizer="sgd", learning_rate=10, batch_size=1)
    with pytest.warns(DivergenceWarning, match="Lower the learning rate"):
        model.fit(X, y)
    assert np.isfinite(model.predict(X)).all()


def test_choosing_a_copy_leaves_the_run_alone_and_reset_repeats_it():
    lab = OverfittingPenaltyLab(penalty="L1")
    lab.step(40)
    first = lab.costs(lab.held_out)
    lab.reset()
    lab.step(15)
    lab.tap(Pointer("copy", 3, 3, 0.05))
    lab.step(25)
    assert lab.strength == "0.003"
    assert (lab.costs(lab.held_out) == first).all()
