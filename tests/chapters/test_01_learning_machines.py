"""What the opening chapter says will happen, happens."""

import numpy as np
import pytest

from ilab import LogisticRegression, data
from ilab.interaction import Pointer
from ilab.labs.learning_machines import MouseMazeLab, PavlovLab, WithAndWithoutLabelsLab
from ilab.models.conditioning import rescorla_wagner
from ilab.models.q_learning import GridWorld, QLearner

SEEDS = range(8)


def played(lab, steps):
    lab.step(steps)
    return lab


def accuracies(**values):
    return [WithAndWithoutLabelsLab(seed=seed, **values).accuracy for seed in range(20)]


def test_a_few_labels_go_a_long_way_and_more_steady_the_score():
    few, many = accuracies(examples=3), accuracies(examples=100)
    assert np.mean(np.array(few) > 0.8) > 0.7
    assert many == pytest.approx([0.95] * 20, abs=0.025)
    assert np.std(few) > 3 * np.std(many)


def test_groups_match_species_and_ignore_the_question():
    lab = WithAndWithoutLabelsLab()
    groups = lab.group(lab.X)
    assert (len(groups), round(lab.purity, 2)) == (333, 0.95)
    lab.set(question="sex")
    assert (lab.group(lab.X) == groups).all()
    assert [lab.truth[groups == k].mean() for k in range(3)] == pytest.approx([0.5] * 3, abs=0.1)
    assert 0.5 < np.mean(accuracies(question="sex", examples=100)) < 0.62
    lab.set(groups=5)
    assert len(set(lab.group(lab.X))) == 5


def test_the_table_of_three_trials():
    assert rescorla_wagner([[1]] * 3, [1] * 3, 0.5).ravel().tolist() == [0, 0.5, 0.75, 0.875]


def test_extinction_sharing_blocking_and_disappointment():
    usual, shared, blocked, doubled = (
        np.array(played(PavlovLab(experiment=name), 45).strengths)
        for name in PavlovLab.experiment.choices
    )
    assert usual[[15, 30], 0] == pytest.approx([1, 0], abs=0.02)
    assert shared[-1] == pytest.approx([0.5, 0.5])
    assert blocked[-1] == pytest.approx([1, 0], abs=0.01)
    assert doubled[[30, 45]].ravel() == pytest.approx([1, 1, 0.5, 0.5], abs=0.02)


def test_the_corridor():
    mouse = QLearner(GridWorld("S.C"), learning_rate=0.5, discount=0.9)
    values = []
    for _ in range(2):
        mouse.act(0, 1)
        mouse.act(1, 1)
        values += mouse.Q[:2, 1].tolist()
    assert values == pytest.approx([0, 0.5, 0.225, 0.75])


@pytest.mark.parametrize("seed", SEEDS)
def test_the_first_arrow_is_beside_the_cheese_and_a_route_follows(seed):
    lab = MouseMazeLab(seed=seed)
    while lab.mouse.Q.max() <= 0:
        lab.step()
    (square,) = np.flatnonzero(lab.mouse.Q.max(axis=1) > 0)
    assert lab.grid.squares.index("C") in [lab.grid.move(square, way)[0] for way in range(4)]
    route = played(lab, 30 - lab.steps).mouse.plan()
    assert route.reward == 1
    assert len(route.path) - 1 >= 10


def test_the_shortest_route_has_ten_moves():
    assert len(played(MouseMazeLab(exploration=1), 200).mouse.plan().path) - 1 == 10


@pytest.mark.parametrize("seed", SEEDS)
def test_crumb_or_cheese(seed):
    lab = played(MouseMazeLab(seed=seed, world="crumb or cheese"), 100)
    crumb = lab.mouse.plan()
    lab.set(exploration=1)
    cheese = played(lab, 300).mouse.plan()
    assert (crumb.reward, cheese.reward, len(cheese.path) - len(crumb.path)) == (0.2, 1, 4)
    lab.set(discount=0.5)
    lab.reset()
    assert played(lab, 300).mouse.plan().reward == 0.2


def test_moves_one_at_a_time_make_the_same_episodes():
    whole = played(MouseMazeLab(), 3)
    single = played(MouseMazeLab(stride="a move"), sum(moves for moves, _ in whole.results))
    assert (single.mouse.Q == whole.mouse.Q).all()


def test_a_new_wall_outlives_reset_and_the_start_cannot_be_walled():
    lab = MouseMazeLab()
    lab.tap(Pointer("square", 0, 80, 30))
    lab.tap(Pointer("square", 0, 30, 220))
    lab.reset()
    assert (lab.grid.squares[1], lab.grid.squares[28]) == ("#", "S")


def test_half_the_connections_still_read_four_digits_in_five():
    images, digits = data.digits()
    X = (images - images.mean(axis=0)).reshape(-1, 64)
    network = LogisticRegression(C=0.001).fit(X[::2], digits[::2])
    weights, rng, scores = network.coef_, np.random.default_rng(1), []
    for _ in range(50):
        network.coef_ = weights * (rng.random(weights.shape) >= 0.5)
        scores.append(network.score(X[1::2], digits[1::2]))
    assert np.mean(scores) == pytest.approx(0.8, abs=0.03)
