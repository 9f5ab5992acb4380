"""What the backpropagation chapter says will happen, happens."""

from pathlib import Path

import nbformat
import numpy as np
import pytest
from numba.core import event

from ilab.compute import uncompiled
from ilab.draw import narrow
from ilab.interaction import Pointer
from ilab.labs.backpropagation import BackpropagationLab, ExpressionLab, PlaygroundLab
from ilab.labs.backpropagation.diagrams import chain, check_errors
from ilab.labs.backpropagation.expression import EXAMPLES
from ilab.models.network import Network, Optimiser, Training, optimisers
from tools.extremes import extremes

every_seed = pytest.mark.parametrize("seed", range(5))
SPIRAL = {"dataset": "spiral", "layers": "8 8", "optimiser": "adam", "learning_rate": 0.01}


def differentiated(**values):
    lab = ExpressionLab()
    lab.set(**values)
    lab.step(500)
    return lab, {node.name: node.gradient for node in lab.nodes}


def trained(epochs, **values):
    lab = PlaygroundLab(**values)
    lab.training.run(epochs)
    return lab


def tap(lab, target, index):
    lab.tap(Pointer(target, index, 0, 0))


def test_the_graph_with_three_paths():
    lab, gradients = differentiated()
    assert (lab.result.value, gradients["x"], gradients["y"]) == (54, 36, 45)
    u = next(node for node in lab.nodes if node.name == "u")
    assert [stage.get(u) for stage in lab.stages] == [None, 9, 15, 15]


def test_a_reused_value_and_a_relu():
    assert differentiated(example="a reused value")[1]["a"] == 4
    lab, gradients = differentiated(example="a ReLU")
    assert [gradients[name] for name in "wxb"] == [0, 0, 0]
    lab.set(inputs="w = 1; x = 2; b = -1")
    assert all(node.gradient for node in lab.nodes)


@pytest.mark.parametrize("example", EXAMPLES)
def test_each_example_is_drawn_and_agrees_with_nudging(example):
    lab, gradients = differentiated(example=example)
    assert lab.drawable
    assert {name: lab.estimate(name) for name in lab.point} == pytest.approx(
        {name: gradients[name] for name in lab.point}
    )


@pytest.mark.parametrize(
    ("formula", "inputs", "said"),
    [
        ("sin(x*y) + x^2", "x = 2", "No value is given for y"),
        ("x", "x = pi/2", "Only the inputs"),
        ("a = x; L = a*a*a", "", "No value is given for x"),
        ("+".join(f"x{k}*x{k + 1}" for k in range(40)), "", "Only the inputs"),
        ("x +* 2", "", "▸"),
        ("__import__('os')", "", "▸"),
        ("log(x)", "x = -1", "no finite real value"),
        ("2 + 3", "", "constant 5"),
        ("x", "2", "Name each one"),
        ("x", "x = y", "In the inputs: y has no value"),
    ],
)
def test_any_text_gets_an_answer_at_every_step(formula, inputs, said):
    lab = ExpressionLab(formula=formula, inputs=inputs)
    assert said in lab.draw().sentence
    while not lab.finished:
        lab.step()
        with narrow(lab.steps % 2 == 0):
            assert lab.draw().sentence


def test_the_chains():
    assert chain([0.5, -1])[1] == pytest.approx([0.03476, -0.0921], abs=5e-5)
    assert chain([1, 1, 1])[1][0] == pytest.approx(-0.003253, abs=5e-7)
    _, gradients = differentiated(example="two neurons")
    assert [gradients["w1"], gradients["w2"]] == pytest.approx(chain([0.5, -1])[1])
    assert round(gradients["z2"], 3) == -0.148


def test_the_network_by_numbers(published):
    lab = BackpropagationLab()
    hidden, output = lab.network.layers
    assert round(output.delta[0, 0], 4) == 0.1385
    assert np.abs(output.dW).min() > 20 * np.abs(hidden.dW).max()
    lab.step(7)
    assert "w_{11} ← 0.4 − 0.5 × 0.08217 = 0.35892" in lab.lines()
    lab.step()
    expected = published["mazur_first_step"]["expected"]
    np.testing.assert_allclose([hidden.W, output.W], [expected["W1"], expected["W2"]], atol=1e-8)
    assert np.round(lab.losses, 4).tolist() == [0.2984, 0.2910]
    assert not BackpropagationLab(x1=0).network.layers[0].dW[:, 0].any()


def test_ten_thousand_updates():
    lab = BackpropagationLab(stride="one update")
    lab.step()
    assert round(lab.losses[-1], 4) == 0.2910
    lab.stride = "25 updates"
    lab.step(1000)
    assert "10,000" in lab.finished
    assert round(lab.losses[-1], 6) == 0.000035


def test_the_chapters_own_code_reads_digits_and_passes_its_check():
    cells = nbformat.read(Path(__file__).parents[2] / "nbs/09-backpropagation.ipynb", 4).cells
    code = [c.source for c in cells if c.cell_type == "code" and not c.metadata.get("tags")]
    names = {}
    exec("\n".join(source for source in code if not source.startswith("labs.")), names)
    assert (len(names["test"]), sum(W.size + b.size for W, b in names["layers"])) == (397, 2260)
    assert names["right"] > 0.93
    assert (names["above"] - names["below"]) / 2e-5 == pytest.approx(names["exact"], rel=1e-6)
    assert names["exact"] != 0


def test_the_best_nudge():
    tiny, best, large = check_errors([1e-11, 1e-5, 1e-1])
    assert best < 5e-10
    assert min(tiny, large) > 1e-6


@every_seed
def test_a_disc_takes_three_edges_or_the_right_features(seed):
    assert trained(300, seed=seed).accuracies()[1] > 0.97
    assert trained(500, seed=seed, layers="2").accuracies()[1] < 0.9
    assert trained(500, seed=seed, layers="3").accuracies()[1] > 0.95
    squares = {"x1": False, "x2": False, "x1_squared": True, "x2_squared": True}
    assert trained(100, seed=seed, layers="", **squares).accuracies()[1] > 0.97


@every_seed
def test_the_spiral_is_solved(seed):
    train, test = trained(500, seed=seed, train_share=80, **SPIRAL).accuracies()
    assert train > 0.98
    assert test > 0.93


def test_the_spiral_is_solved_without_numba():
    with uncompiled():
        assert min(trained(500, train_share=80, **SPIRAL).accuracies()) > 0.93


@every_seed
def test_six_sigmoid_layers_starve_the_first(seed):
    slow, even = (
        PlaygroundLab(seed=seed, layers="4 4 4 4 4 4", activation=name)
        for name in ("sigmoid", "tanh")
    )
    assert slow.gradient_sizes()[0] < slow.gradient_sizes()[-1] / 1000
    assert even.gradient_sizes()[0] > even.gradient_sizes()[-1] / 30
    slow.training.run(300)
    assert slow.losses()[0] > 0.68


@every_seed
def test_a_penalty_cures_overfitting(seed):
    noisy = {"dataset": "blobs", "noise": 1, "train_share": 20, "layers": "8 8"}
    lab = trained(1000, seed=seed, optimiser="adam", learning_rate=0.03, **noisy)
    train, test = lab.losses()
    assert test > 5 * train
    lab.set(penalty="L2", strength=0.03)
    lab.step(300)
    assert lab.losses()[1] < 0.8 * test


@every_seed
def test_divergence_stops_with_a_reason_and_a_picture(seed):
    lab = PlaygroundLab(seed=seed, dataset="plane", learning_rate=10, batch_size=1)
    lab.step(5)
    assert "Lower the learning rate" in lab.finished
    assert np.isfinite(lab.network.parameters).all()
    assert not any("nan " in panel.to_svg() for panel in lab.draw().panels)


def test_descent_overshoots_on_a_bowl():
    once = optimisers.sgd(1, 2 * 1, 1.1)
    assert (once, optimisers.sgd(once, 2 * once, 1.1)) == pytest.approx((-1.2, 1.44))


def test_a_step_passes_nothing_back_and_twins_stay_twins():
    lab = PlaygroundLab(activation="step")
    assert lab.gradient_sizes()[:2] == [0, 0]
    assert "no slope" in lab.draw().sentence
    rng = np.random.default_rng(0)
    twins = Network((2, 2, 1)).initialise(rng, "constant", 0.5)
    Training(twins, lab.X, lab.y, Optimiser("sgd", 0.1), rng).run(5)
    first, second = twins.layers[0].W
    assert first == pytest.approx(second)
    assert (first != 0.5).all()


def test_the_network_is_reshaped_and_edited_in_the_picture():
    lab = PlaygroundLab(activation="prelu")
    for target, index in [("more", 0), ("fewer", 1), ("more", 3), ("input", 4), ("input", 0)]:
        tap(lab, target, index)
    assert (lab.network.widths, lab.used) == ((2, 4, 3, 4, 1), [1, 4])
    tap(lab, "unit", 5)
    for index, value in [(2, 1.5), (4, -0.5), (5, 0.75)]:
        lab.drag(Pointer("weight", index, 0, value))
    layer = lab.network.layers[1]
    assert (layer.W[1, 2], layer.b[1, 0], layer.leak[0, 0]) == (1.5, -0.5, 0.75)
    for target, depth in [("more", 6), ("fewer", 0)]:
        for _ in range(8):
            tap(lab, target, 0)
        assert len(lab.widths) == depth


def test_a_mistyped_shape_is_explained():
    assert "1 to 8 units" in PlaygroundLab(layers="9 9").draw().sentence
    assert "needs an input" in PlaygroundLab(x1=False, x2=False).draw().sentence


def test_no_control_causes_a_compile():
    PlaygroundLab().step()
    with event.install_recorder("numba:compiler_lock") as compiles:
        for values in extremes(PlaygroundLab):
            lab = PlaygroundLab(**values)
            lab.step()
        PlaygroundLab(layers="8 8 8 8 8 8").draw()
    assert not compiles.buffer
