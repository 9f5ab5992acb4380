"""What the chapter on optimisers says will happen, happens."""

from itertools import combinations

import numpy as np
import pytest
from scipy.optimize import check_grad

from ilab import MLPClassifier, data
from ilab.interaction import Pointer
from ilab.labs.optimisers import BatchGradients, BatchNoiseLab, OptimiserRaceLab, StepResponseLab
from ilab.labs.optimisers.batches import penguins
from ilab.models.landscapes import LANDSCAPES, responses, walk
from ilab.models.network import Network, Optimiser, Training


def played(lab):
    lab.step(500)
    return lab


def arrivals(**values):
    racers = played(OptimiserRaceLab(**values)).racers
    return {name: racer.arrival or np.inf for name, racer in racers.items()}


def half_square(optimiser, steps):
    return walk(optimiser, lambda w: w, 1, steps)[:, 0]


@pytest.mark.parametrize("name", LANDSCAPES)
def test_each_landscape_has_its_own_gradient_and_a_floor_of_zero(name):
    loss, gradient = LANDSCAPES[name]
    places = np.random.default_rng(0).uniform(-4, 4, (20, 2))
    assert max(check_grad(loss, gradient, w) for w in places) < 1e-4
    assert loss(places).min() > 0 == loss(np.array([3.0 * (name == "saddle"), 0]))


def test_updates_in_an_epoch():
    X, rng = np.zeros((100, 1)), np.random.default_rng(0)
    runs = [Training(Network((1, 1)), X, X, Optimiser(), rng, batch_size=B) for B in (100, 10, 1)]
    assert [run.batches_per_epoch for run in runs] == [1, 10, 100]


def test_batches_are_right_on_average_and_their_noise_falls_as_a_root():
    assert [np.mean(pair) for pair in combinations([1, 2, 6], 2)] == [1.5, 3.5, 4]
    rng, spreads = np.random.default_rng(0), []
    for size in (1, 9, 81):
        tips = np.array([BatchGradients.downhill(rng.permutation(342)[:size]) for _ in range(400)])
        spreads.append(np.sqrt(tips.var(axis=0).sum()))
        error = np.linalg.norm(tips.mean(axis=0) - BatchGradients.downhill(np.arange(342)))
        assert error < 3 * spreads[-1] / np.sqrt(400)
    assert np.divide(spreads[:-1], spreads[1:]) == pytest.approx(3, rel=0.25)


def test_the_lab_shows_the_true_loss_and_the_true_batch():
    lab, birds = BatchNoiseLab(), penguins()
    lab.step(7)
    line, (least,), *_ = np.polyfit(birds.x, birds.y, 1, full=True)
    assert birds.best == pytest.approx(line, abs=1e-12)
    loss = lab.mini.unit.mean_loss(birds.x[:, None], birds.y)
    assert lab.mini.excess[-1] == pytest.approx(loss - least / 2 / 342)
    assert len(lab.mini.batch) == 3
    assert all(np.hypot(birds.x - x, birds.y - y).min() < 1e-9 for x, y in lab.mini.batch)


@pytest.mark.parametrize("seed", range(3))
def test_small_batches_arrive_early_and_never_settle(seed):
    lab = played(BatchNoiseLab(seed))
    assert lab.mini.used[np.argmax(lab.mini.excess < 0.01)] < 342 / 2
    assert lab.full.used[np.argmax(lab.full.excess < 0.01)] == 22 * 342
    assert lab.full.excess[-1] < 1e-12
    hover = lab.mini.excess[-200:].mean()
    assert 0.002 < hover < 0.005
    one, many, faded = (
        played(BatchNoiseLab(seed, **values)).mini.excess
        for values in ({"batch_size": 1}, {"batch_size": 38}, {"fade": True})
    )
    assert one[-200:].mean() > 2 * hover
    assert many[-200:].mean() < hover / 20
    assert 38 * np.argmax(many < 0.01) > 2 * 342
    assert faded[-20:].mean() < hover / 10
    assert hover / faded[-200:].mean() == pytest.approx(10, rel=0.5)


def test_a_rate_of_ten_stops_with_a_reason_and_a_finite_line():
    lab = played(BatchNoiseLab(learning_rate=10, batch_size=1))
    assert "Lower the learning rate" in lab.finished
    assert np.isfinite(lab.mini.excess).all()
    assert all("nan" not in panel.to_svg() for panel in lab.draw().panels)


@pytest.mark.parametrize("kind", [BatchNoiseLab, OptimiserRaceLab])
def test_reset_forgets_a_whole_run(kind):
    lab = played(kind())
    first = lab.draw().sentence
    lab.reset()
    assert played(lab).draw().sentence == first


def test_the_limit_on_the_rate():
    assert walk(Optimiser("sgd", 1.1), lambda w: 2 * w, 1, 2)[:, 0] == pytest.approx(
        [1, -1.2, 1.44]
    )
    assert not played(OptimiserRaceLab(learning_rate=0.19)).racers["plain"].lost
    lab = played(OptimiserRaceLab(learning_rate=0.21))
    assert "Plain: overshot and diverged" in lab.draw().sentence
    assert np.isfinite(lab.racers["plain"].losses).all()


def test_the_worked_steps_of_momentum():
    assert half_square(Optimiser("momentum", 0.1), 3) == pytest.approx([1, 0.9, 0.72, 0.486])
    assert half_square(Optimiser("sgd", 0.1), 3) == pytest.approx([1, 0.9, 0.81, 0.729])
    assert responses(Optimiser("momentum", 1), [-1, 0]) == pytest.approx([1, 0.9])
    averages = responses(Optimiser("averaged momentum", 1), [-1, -1, -1])
    assert averages == pytest.approx([0.1, 0.19, 0.271])


def test_the_two_forms_of_momentum_differ_only_in_their_rate():
    first = half_square(Optimiser("momentum", 0.3 * (1 - 0.7), 0.7), 30)
    assert half_square(Optimiser("averaged momentum", 0.3, 0.7), 30) == pytest.approx(first)


def test_the_worked_steps_of_rmsprop_and_adam():
    rmsprop = Optimiser("rmsprop", 1)
    before, after = walk(rmsprop, LANDSCAPES["ravine"].gradient, (-4, 2), 1)
    assert rmsprop.s == pytest.approx([0.016, 40])
    assert after - before == pytest.approx([3.16, -3.16], abs=0.005)
    adam = Optimiser("adam", 1)
    assert responses(adam, [2, -1]) == pytest.approx([-1, -0.266], abs=0.0005)
    assert (*adam.v, *adam.s) == pytest.approx((0.08, 0.004996))


def test_how_each_rule_responds():
    def strides(**values):
        return StepResponseLab(**values).strides

    assert 9.8 < strides()[-1] < 10
    assert abs(strides(pattern="alternating")[-1]) == pytest.approx(0.5, abs=0.03)
    assert strides(rule="Adam", size=1000) == pytest.approx(1)
    assert strides(rule="RMSProp", size=1000) == pytest.approx(strides(rule="RMSProp"))
    assert strides(rule="RMSProp")[0] == pytest.approx(3.16, abs=0.005)
    assert strides(rule="Adam, uncorrected")[[0, 11]] == pytest.approx([3.16, 6.57], abs=0.005)
    for rule in ("RMSProp", "Adam"):
        assert strides(rule=rule, size=1e-12) == pytest.approx(1e-4, rel=0.01)


def test_the_race_in_the_ravine():
    racers = played(OptimiserRaceLab()).racers
    assert max(racers["momentum"].arrival, racers["Adam"].arrival) <= 50
    assert racers["plain"].arrival == 185
    first_visits = {name: np.argmax(np.less(r.losses, 1e-3)) for name, r in racers.items()}
    assert min(first_visits, key=first_visits.get) == "RMSProp"
    assert racers["RMSProp"].arrival is None
    assert [arrivals(momentum=gamma)["momentum"] for gamma in (0.3, 0.5, 0.9)] == [128, 89, 100]


def test_a_falling_rate_brings_rmsprop_home():
    loss, gradient = LANDSCAPES["ravine"]
    path = walk(Optimiser("rmsprop", 0.18, fade_over=400), gradient, (-4, 2), 400)
    assert loss(path[-20:]).max() < 1e-3


def test_the_race_on_the_other_surfaces():
    bowl, saddle = arrivals(surface="bowl"), arrivals(surface="saddle")
    assert min(bowl, key=bowl.get) == "plain"
    assert saddle["Adam"] / saddle["plain"] == pytest.approx(1 / 3, abs=0.03)
    lab = played(OptimiserRaceLab(surface="bumpy"))
    assert min(racer.losses[-1] for racer in lab.racers.values()) > 0.4
    lab.tap(Pointer("start", 0, 0.3, 0.3))
    assert played(lab).racers["plain"].arrival is not None


def test_turning_the_ravine_hinders_adam_but_not_momentum():
    straight, turned = (
        arrivals(surface=surface, learning_rate=0.05) for surface in ("ravine", "slanting ravine")
    )
    assert turned["momentum"] == straight["momentum"] < np.inf
    assert straight["Adam"] == pytest.approx(150, abs=5)
    assert turned["Adam"] == np.inf


def test_level_ground_need_not_be_a_minimum():
    assert not walk(Optimiser("sgd", 0.1), lambda w: 3 * w**2, 0, 10).any()
    lab = OptimiserRaceLab(surface="saddle")
    lab.tap(Pointer("start", 0, 0.2, 2))
    assert [r.losses[-1] for r in played(lab).racers.values()] == pytest.approx([1] * 4, abs=0.01)


def test_momentum_from_the_step_before_last_runs_away():
    assert half_square(Optimiser("momentum", 0.5), 200)[-1] == pytest.approx(-1.9e-5, abs=5e-7)
    w, steps = 1, [0, 0]
    for _ in range(200):
        steps.append(-0.5 * w + 0.9 * steps[-2])
        w += steps[-1]
    assert abs(w) > 1e6


@pytest.mark.parametrize("seed", range(2))
def test_the_rate_matters_more_than_the_rule(seed):
    images, labels = data.digits()
    order = np.random.default_rng(seed).permutation(len(labels))
    X, train, test = images.reshape(-1, 64), order[:1400], order[1400:]
    for rule, best in {"sgd": 3.16, "momentum": 0.316, "rmsprop": 0.0316, "adam": 0.0316}.items():
        scores = [
            MLPClassifier(
                (32,), "tanh", optimizer=rule, learning_rate=rate, epochs=3, l2=0, random_state=seed
            )
            .fit(X[train], labels[train])
            .score(X[test], labels[test])
            for rate in (1e-4, best, 100)
        ]
        assert scores[0] < 0.4
        assert scores[2] < scores[1] > 0.95
