"""A 2-2-2 network taken through backpropagation a stage at a time, with every number shown."""

from copy import deepcopy
from itertools import product

import numpy as np
from numpy.random import Generator

from ilab.compute import uncompiled
from ilab.draw import WIDE, Axis, Picture, Plot, Sheet, number
from ilab.draw.network import NetworkSheet
from ilab.interaction import Choice, Lab, Slider, Toggle
from ilab.labs.backpropagation import working
from ilab.models.network import Network, optimisers

STAGES = {
    "The weights": "Press Step to carry the inputs forward.",
    "Forward: the hidden layer": "Each hidden unit weighs the inputs, and keeps its z and a.",
    "Forward: the outputs": "The outputs weigh the hidden activations in the same way.",
    "The loss": "The loss compares each output with its target.",
    "Back: the output deltas": "Each output's delta is its error times the slope of its sigmoid.",
    "Back: the hidden deltas": "A hidden unit collects the deltas above it, through its weights.",
    "The gradient": "A weight's derivative is the value on its left times the delta on its right.",
    "The update": "Only now do the weights change, each against its own derivative.",
}
READY, HIDDEN, OUTPUTS, LOSS, OUTPUT_DELTAS, HIDDEN_DELTAS, GRADIENT, UPDATE = range(len(STAGES))
STRIDES = {"one stage": 0, "one update": 1, "25 updates": 25}
MOST_UPDATES = 10_000


def mazur_network() -> Network:
    """The starting point of Matt Mazur's worked example (2015)."""
    network = Network((2, 2, 2), "sigmoid", "sigmoid", "l2", dtype=np.float64)
    hidden, output = network.layers
    hidden.W[:], hidden.b[:] = [[0.15, 0.2], [0.25, 0.3]], 0.35
    output.W[:], output.b[:] = [[0.4, 0.45], [0.5, 0.55]], 0.6
    return network


class BackpropagationLab(Lab):
    """Take a 2-2-2 network through a forward pass, a backward pass and an update."""

    pace = 1
    still_steps = HIDDEN_DELTAS

    x1 = Slider(-2.0, 2, default=0.05, step=0.05, label="Input x_{1}")
    x2 = Slider(-2.0, 2, default=0.1, step=0.05, label="Input x_{2}")
    y1 = Slider(0.0, 1, default=0.01, step=0.01, label="Target y_{1}")
    y2 = Slider(0.0, 1, default=0.99, step=0.01, label="Target y_{2}")
    learning_rate = Slider(0.01, 20, default=0.5, log=True, label="Learning rate η")
    stride = Choice(*STRIDES, label="A step is")
    learn_biases = Toggle(False, label="Learn the biases too")

    def start(self, rng: Generator) -> None:
        self.network, self.stage = mazur_network(), READY
        self.losses = [self._pass()]

    def changed(self, name: str) -> None:
        self.losses[-1] = self._pass()

    def advance(self) -> None:
        stride = STRIDES[self.stride]
        for _ in range(min(stride or self.stage == UPDATE, MOST_UPDATES + 1 - len(self.losses))):
            self._descend(self.network)
            self.losses.append(self._pass())
        self.stage = GRADIENT if stride else self.stage % UPDATE + 1
        if len(self.losses) > MOST_UPDATES:
            self.finish(f"The run ends after {len(self.losses) - 1:,} updates.")

    def updated(self) -> Network:
        """A copy of the network, one step of descent further on."""
        after = deepcopy(self.network)
        self._descend(after)
        return after

    def _descend(self, network: Network) -> None:
        gradient = network.gradient * (1 if self.learn_biases else network.penalised)
        network.parameters[:] = optimisers.sgd(network.parameters, gradient, self.learning_rate)

    def _pass(self) -> float:
        with uncompiled():
            self.network.forward([[self.x1], [self.x2]])
            return self.network.backward([[self.y1], [self.y2]])

    def draw(self) -> Picture:
        title, sentence = list(STAGES.items())[self.stage]
        paper, lines = Sheet(title, height=262), self.lines()
        for row, line in enumerate(lines):
            colour = "muted" if isinstance(line, working.Rule) else "ink"
            paper.text((12, 14 + 26 * row), line, colour, anchor="start", size=13)

        updates = len(self.losses) - 1
        loss_axis = Axis(1e-6, 1.5, "loss", log=True)
        curve = Plot("", Axis.growing(updates, "updates made"), loss_axis, width=WIDE, height=130)
        shown = np.unique(np.linspace(0, updates, 200).round()).astype(np.int64)
        heights = np.maximum([self.losses[k] for k in shown], loss_axis.low)
        curve.line(shown, heights, "red")
        curve.points(updates, heights[-1], "red")
        if self.stage >= LOSS:
            sentence += f" The loss is {self._loss_text()}."
        diagram = self._diagram()
        diagram.restless = paper.restless = True
        return Picture(diagram, paper, curve, sentence=sentence)

    def _loss_text(self) -> str:
        updates = len(self.losses) - 1
        when = f"after update {updates:,}" if updates else "before any update"
        return f"{number(self.losses[-1], 6)} {when}"

    def _diagram(self) -> Sheet:
        stage, layers = self.stage, self.network.layers
        sheet = NetworkSheet(
            "The network", (2, 2, 2), height=262, margins=(25, 56, 28, 56), radius=23, spacing=150
        )
        weights = self.updated().layers if stage == UPDATE else layers
        for depth, layer in enumerate(layers, 1):
            sheet.links(depth)
            places = zip(*sheet.along(depth, 0.5), *sheet.along(depth, 0.3), strict=True)
            for (i, j), (x, y, x_aside, y_aside) in zip(
                product((0, 1), repeat=2), places, strict=True
            ):
                across, down = (x, y) if i == j else (x_aside, y_aside)
                sheet.tag((across, down), number(weights[depth - 1].W[i, j], 4), "purple")
                if stage == GRADIENT:
                    sheet.tag((across, down + 14), number(layer.dW[i, j], 5), "red")

        sheet.units(0, [f"x_{{1}}\n{number(self.x1)}", f"x_{{2}}\n{number(self.x2)}"], size=11)
        for depth, letter, found, blamed in [
            (1, "a", HIDDEN, HIDDEN_DELTAS),
            (2, "ŷ", OUTPUTS, OUTPUT_DELTAS),
        ]:
            layer = layers[depth - 1]
            values = [number(a, 4) if stage >= found else "?" for a in layer.a[:, 0]]
            words = [f"{letter}_{{{i + 1}}}\n{values[i]}" for i in (0, 1)]
            colour = "blue" if stage == found else "red" if stage == blamed else "ink"
            sheet.units(depth, words, colour=colour, size=11)
            for i, node in enumerate(sheet.nodes[depth]):
                anchor, shift, out = (
                    ("end", 27, 2 * i - 1) if depth == 2 else ("middle", 0, 2 * i - 1)
                )
                bias = f"b = {number(weights[depth - 1].b[i, 0], 4)}"
                sheet.text(
                    node.at, bias, "purple", size=11, anchor=anchor, offset=(shift, 33 * out)
                )
                delta = f"δ = {number(layer.delta[i, 0], 5)}" if stage >= blamed else ""
                sheet.text(node.at, delta, "red", size=11, anchor=anchor, offset=(shift, 47 * out))
        sheet.points([], [], "purple", shape="square", label="weight or bias")
        sheet.points([], [], "red", shape="square", label="derivative of the loss")
        return sheet

    def lines(self) -> list[str]:
        """The arithmetic of this stage."""
        hidden, output = layers = self.network.layers
        targets = self.y1, self.y2
        stages = (
            working.weights(layers),
            working.forward(hidden, "x", "a"),
            working.forward(output, "a", "ŷ"),
            working.loss(output, targets),
            working.output_deltas(output, targets),
            working.hidden_deltas(hidden, output),
            working.gradient(layers),
            working.update(layers, self.updated().layers, self.learning_rate),
        )
        return list(stages[self.stage])
