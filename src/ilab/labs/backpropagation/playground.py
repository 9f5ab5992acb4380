"""The playground: a whole network to build, train and look inside, on one screen."""

import re

import numpy as np
from numpy.random import Generator

from ilab.compute import Matrix, uncompiled
from ilab.data import points
from ilab.draw import Picture, number, plural
from ilab.interaction import Choice, Lab, Pointer, Slider, Text, Toggle
from ilab.interaction.own_tables import TakesSamples
from ilab.labs.backpropagation import playground_panels as panels
from ilab.labs.backpropagation.playground_panels import FEATURES, MOST_LAYERS, MOST_UNITS, REACH
from ilab.models.network import Network, Optimiser, Penalty, Training, activations, optimisers

POINTS = 400
MOST_EPOCHS = 1_000_000
GENERATORS = points.CLASSIFICATION | points.REGRESSION


class PlaygroundLab(Lab):
    """Build a network, and watch every unit learn."""

    instructions = "Click inputs, units, + and −. Drag weights."
    pace = 60
    still_steps = 80
    longest_caption = 210
    random = True

    dataset = Choice(*GENERATORS, label="Data", rearranges=True)
    noise = Slider(0.0, 1, default=0.1, step=0.05, rearranges=True)
    train_share = Slider(10, 90, default=50, step=5, label="Train %", restarts=True)
    shown = Choice("training", "test", "both", "none", label="Points shown")
    layers = Text("5 3", label="Layer sizes", kind="number", limit=100, restarts=True)
    activation = Choice(*activations.HIDDEN, default="tanh", restarts=True)
    optimiser = Choice(*optimisers.NAMES)
    learning_rate = Slider(0.0001, 10, default=0.1, log=True, label="Rate η")
    batch_size = Slider(1, 100, default=10)
    penalty = Choice("none", "L1", "L2")
    strength = Slider(0.00001, 1, default=0.001, log=True, label="Size λ")
    yours = TakesSamples(2, "two classes or a number", fewest=10, replaces=("dataset", "noise"))

    # The inputs are switched in the picture.
    concealed = frozenset(FEATURES)
    x1, x2 = (Toggle(True, restarts=True) for _ in range(2))
    x1_squared, x2_squared, x1_x2, sin_x1, sin_x2 = (Toggle(restarts=True) for _ in range(5))

    def arrange(self, rng: Generator) -> None:
        places, self.y = GENERATORS[self.dataset](rng, POINTS, self.noise)
        self.X = REACH * places
        self.classifies = self.dataset in points.CLASSIFICATION
        if samples := self.yours:
            order, y = rng.permutation(len(samples.y)), samples.y
            self.classifies = bool(samples.classes)
            self.X = samples.fitted(panels.OWN_REACH).apply(samples.X)[order]
            self.y = (y if self.classifies else 2 * (y - y.min()) / np.ptp(y) - 1)[order]

    def start(self, rng: Generator) -> None:
        self.trouble = ""
        self.widths = self._widths()
        self.used = [k for k, name in enumerate(FEATURES) if self.values[name]] or [0]
        if not any(self.values[name] for name in FEATURES):
            self.trouble = "A network needs an input, so it has x_{1}."
        ending = ("sigmoid", "cross-entropy") if self.classifies else ("linear", "l2")
        self.network = Network((len(self.used), *self.widths, 1), self.activation, *ending)
        self.network.initialise(rng)

        self.split = len(self.X) * self.train_share // 100
        self.inputs: Matrix = panels.features(self.X)[:, self.used].astype(np.float32)
        seen = self.inputs[: self.split], self.y[: self.split]
        self.training = Training(self.network, *seen, Optimiser(), rng)
        self.changed("")
        self.history = [(0, *self.losses())]
        self.select(len(self.widths), 0)

    def _widths(self) -> list[int]:
        words = re.findall(r"[^\s,;()\[\]–-]+", self.layers)
        words = [] if words in (["0"], ["none"]) else words
        if len(words) <= MOST_LAYERS and set(words) <= {str(k + 1) for k in range(MOST_UNITS)}:
            return [*map(int, words)]
        self.trouble = (
            f"Give up to {MOST_LAYERS} hidden layers of 1 to {MOST_UNITS} units, such as 8 8 4. "
            "Until then there are none."
        )
        return []

    def changed(self, name: str) -> None:
        training = self.training
        training.optimiser.name = self.optimiser
        training.optimiser.learning_rate, training.batch_size = self.learning_rate, self.batch_size
        training.penalty = Penalty(
            *(self.strength * (self.penalty == kind) for kind in ("L1", "L2"))
        )

    def advance(self) -> None:
        self.advance_up_to(1)

    def advance_up_to(self, most: int) -> int:
        # The loss plot has a logarithmic time axis, so late epochs are sampled thinly.
        began, next_sample = self.training.epoch, int(1.06 * self.history[-1][0]) + 1
        if not self.training.run(max(1, min(most, min(next_sample, MOST_EPOCHS) - began))):
            self.finish("Training diverged. Lower the learning rate and press Reset.")
        elif self.training.epoch >= MOST_EPOCHS:
            self.finish("That is a million epochs.")
        if self.training.epoch >= next_sample:
            self.history.append((self.training.epoch, *self.losses()))
        self.held_reach = 0.0
        return max(1, self.training.epoch - began)

    def losses(self) -> tuple[float, float]:
        """The mean loss on the training points and on the test points."""
        train, test = (
            self.network.mean_loss(self.inputs[part], self.y[part])
            for part in (slice(self.split), slice(self.split, None))
        )
        return panels.bounded(train), panels.bounded(test)

    def accuracies(self) -> tuple[float, float]:
        """The share of the training points, and of the test points, on the right side."""
        right = (self.network.predict(self.inputs)[:, 0] > 0.5) == self.y
        return float(right[: self.split].mean()), float(right[self.split :].mean())

    def gradient_sizes(self) -> list[float]:
        """The root mean square of ∂L/∂w in each layer, over all the training points."""
        with uncompiled(), np.errstate(all="ignore"):
            self.network.backpropagate(self.training.X, self.training.Y)
            sizes = [np.linalg.norm(k.dW) / k.dW.size**0.5 for k in self.network.layers]
        return [*map(panels.bounded, sizes)]

    def select(self, layer: int, unit: int) -> None:
        """Show the weights into a unit. Layer 0 is the first that has weights."""
        self.selected, self.held_reach = (layer, unit), 0.0

    def _editable(self) -> list[Matrix]:
        """Views of the chosen unit's weights, its bias and its layer's leak, one for each bar."""
        layer, unit = self.network.layers[self.selected[0]], self.selected[1]
        return [*layer.W[unit, :, None], layer.b[unit], *layer.leak]

    def _reach(self) -> float:
        """The end of the weight axis, which stays still while a weight is being edited."""
        return self.held_reach or panels.reach_for(np.concatenate(self._editable()))

    def drag(self, pointer: Pointer) -> None:
        if pointer.target == "weight" and pointer.index < len(bars := self._editable()):
            self.held_reach = self._reach()
            bars[pointer.index][0] = pointer.y

    def tap(self, pointer: Pointer) -> None:
        index, widths = pointer.index, list(self.widths)
        units = [(k, unit) for k, width in enumerate([*widths, 1]) for unit in range(width)]
        if pointer.target == "input":
            name = list(FEATURES)[index]
            self.set(**{name: not self.values[name]})
        elif pointer.target == "unit" and index < len(units):
            self.select(*units[index])
        elif pointer.target in ("more", "fewer"):
            change = 1 if pointer.target == "more" else -1
            if index == 0:  # the buttons for the number of layers come first
                widths = [*widths, (widths or [4])[-1]][:MOST_LAYERS] if change > 0 else widths[:-1]
            elif index <= len(widths):
                widths[index - 1] = min(max(widths[index - 1] + change, 1), MOST_UNITS)
            self.set(layers=" ".join(map(str, widths)))

    def draw(self) -> Picture:
        train, test = self.losses()
        sizes = self.gradient_sizes()
        maps = panels.Maps(self.network, self.used)
        output = panels.output(maps, self.selected, self.yours)
        for name, part in [("training", slice(self.split)), ("test", slice(self.split, None))]:
            if self.shown in (name, "both"):
                panels.scatter(output, self.X[part], self.y[part], self.classifies, name == "test")
        if self.shown in ("test", "both"):
            output.points([], [], "muted", hollow=True, label="test")
        depth, unit = self.selected
        sources = (
            [panels.SHORT_NAMES[k] for k in self.used]
            if depth == 0
            else [str(k + 1) for k in range(self.widths[depth - 1])]
        )
        owner = "the output" if depth == len(self.widths) else f"layer {depth + 1}, unit {unit + 1}"
        return Picture(
            panels.diagram(maps, self.selected),
            output,
            panels.loss_curves([*self.history, (self.training.epoch, train, test)]),
            panels.gradients(sizes),
            panels.weights(owner, np.concatenate(self._editable()), sources, self._reach()),
            sentence=self._sentence(train, test, maps),
        )

    def _sentence(self, train: float, test: float, maps: panels.Maps) -> str:
        scores = ["", ""]
        if self.classifies:
            scores = [f" ({share:.0%} right)" for share in self.accuracies()]
        sentence = (
            f"Epoch {self.training.epoch:,}: the loss is {number(train)} on the training points"
            f"{scores[0]} and {number(test)} on the test points{scores[1]}."
        )
        dead = sum(int((z.max(axis=(1, 2)) <= 0).sum()) for z in maps.z[:-1])
        if self.activation == "step" and self.widths:
            sentence += " A step has no slope, so no gradient reaches the hidden layers."
        elif self.activation == "relu" and dead:
            sentence += f" {plural(dead, 'unit is', 'units are')} off everywhere, and so dead."
        return f"{self.trouble} {sentence}".strip()
