"""What the chapter on the LSTM says will happen, happens."""

import numpy as np
import pytest

from ilab import SequenceRegressor
from ilab.data.rewriting import strings
from ilab.data.series import adding_problem
from ilab.labs.lstm import AddingLab, LstmGatesLab, RewritingLab

SEEDS = range(5)


def after(lab, steps):
    lab.step(steps)
    return lab


def updates_to_learn(lab, name):
    while lab.errors[name][-1] > 0.03 and not lab.finished:
        lab.step(20)
    return np.inf if lab.finished else lab.steps


@pytest.mark.parametrize(
    ("press", "c"), [("keep", 2), ("erase", 0), ("overwrite", 0.5), ("add", 2.5)]
)
def test_the_table_of_switches(press, c):
    lab = LstmGatesLab()
    getattr(lab, press)()
    assert lab.states()[0][1] == c


def test_the_worked_numbers():
    c, h = LstmGatesLab().states()
    assert (round(c[1], 3), round(h[0], 3)) == (1.9, 0.478)
    assert (round(1 + np.exp(4)), f"{0.5**20:.1e}") == (56, "9.5e-07")
    assert round(-np.log([0.9, 0.8, 0.5, 1]).sum(), 2) == 1.02


def test_hiding_leaking_counting_and_the_second_tanh():
    assert LstmGatesLab(f=1, i=0, o=0).states() == ([2] * 21, [0] * 20)
    assert round(LstmGatesLab(f=1, i=0, o=1).states()[1][-1], 3) == 0.964
    assert round(LstmGatesLab(f=0.9, i=0).states()[0][-1] / 2, 2) == 0.12
    c, h = LstmGatesLab(f=1, i=1, o=1).states()
    assert (c[-1], max(h) < 1) == (12, True)
    assert round(LstmGatesLab(f=0, i=1, o=1).states()[1][0], 3) == 0.462


@pytest.mark.parametrize("seed", SEEDS)
def test_the_gradient_before_training(seed):
    usual = AddingLab(seed)
    assert [len(network.parameters) for network in usual.networks.values()] == [321, 361]
    assert usual.gradients["Elman"][0] < 1e-9
    assert 0.04 < usual.gradients["LSTM"][0] < 0.25
    assert AddingLab(seed, forget_bias=0).gradients["LSTM"][0] < 1e-7
    assert AddingLab(seed, gain=3).gradients["Elman"][0] > 10
    assert AddingLab(seed, gain=1).gradients["Elman"][0] > 1e-4


def test_only_the_lstm_learns_to_add_and_its_gates_open_at_the_marks():
    labs = [after(AddingLab(seed), 500) for seed in SEEDS]
    assert np.mean([lab.errors["LSTM"][-1] for lab in labs]) < 0.01
    for lab in labs:
        assert min(lab.errors["Elman"]) > 0.1
        marked, gates = lab.X[0, :, 1] > 0, lab.input_gates
        assert (gates[:, marked].min(axis=1) / gates[:, ~marked].mean(axis=1)).max() > 4


def test_the_gates_shown_are_those_of_the_example_shown():
    lab = after(AddingLab(length=100), 20)
    lstm = lab.networks["LSTM"]
    lstm.predict(lab.X[:1])
    np.testing.assert_allclose(lab.input_gates, lstm.layers[0].gates[:, 8:16, 0].T, atol=1e-5)


def test_on_short_sequences_the_elman_network_learns_too_but_later():
    for seed in range(3):
        lab = AddingLab(seed, length=10)
        assert updates_to_learn(lab, "LSTM") < updates_to_learn(lab, "Elman") < np.inf


def test_without_a_forget_bias_learning_comes_later_and_a_gain_of_one_does_not_help():
    labs = [AddingLab(seed, forget_bias=0, gain=1) for seed in range(3)]
    slow = np.median([updates_to_learn(lab, "LSTM") for lab in labs])
    assert np.median([updates_to_learn(AddingLab(s), "LSTM") for s in range(3)]) < slow < np.inf
    assert min(min(lab.errors["Elman"]) for lab in labs) > 0.1


def test_a_hundred_steps_with_the_estimator():
    errors = {"elman": [], "lstm": []}
    for seed in range(3):
        X, y = adding_problem(np.random.default_rng(seed), 2500, 100)
        for cell, found in errors.items():
            model = SequenceRegressor(cell, 16, epochs=15, progress=False, random_state=seed)
            found.append(np.mean((model.fit(X[:2000], y[:2000]).predict(X[2000:]) - y[2000:]) ** 2))
    assert np.mean(errors["lstm"]) < 0.01 < min(errors["elman"]) <= np.mean(errors["elman"]) < 0.13
    raw = SequenceRegressor("elman", 16, epochs=15, standardize=False, progress=False)
    assert raw.fit(X[:2000], y[:2000]).score(X[2000:], y[2000:]) < 0.15


def test_the_test_strings_are_unseen():
    seen, unseen = strings(np.random.default_rng(0))
    assert (len(unseen), len({*seen, *unseen}), len(seen)) == (200, 5456, 5256)


def test_squeezing_is_learned_for_short_strings_only():
    labs = [after(RewritingLab(seed), 800) for seed in SEEDS]
    assert np.mean([lab.scores["unseen"][-1] for lab in labs]) > 95
    assert 30 < np.mean([lab.scores["longer"][-1] for lab in labs]) < 67


@pytest.mark.parametrize("rule", ["double each a", "reverse"])
def test_other_rules_are_learned(rule):
    assert (
        np.mean([after(RewritingLab(s, rule=rule), 800).scores["unseen"][-1] for s in (0, 1)]) > 95
    )


def test_four_cells_are_too_few():
    assert max(after(RewritingLab(s, units=4), 800).scores["unseen"][-1] for s in (0, 1)) < 50


@pytest.mark.parametrize(("typed", "fits"), [(" AB c", True), ("abz", False), ("a" * 11, False)])
def test_a_typed_string_is_read_kindly(typed, fits):
    assert ("Your string needs" not in RewritingLab(string=typed).draw().sentence) == fits
