"""A deep network and a shallow one with as many parameters learn handwritten digits."""

from functools import cache

import numpy as np
from numpy.random import Generator

from ilab import data
from ilab.compute import Indices, Matrix, Vector, uncompiled
from ilab.draw import HALF, WIDE, Axis, Picture, Plot, Sheet, is_narrow
from ilab.interaction import Choice, Lab, Slider, Toggle
from ilab.models.depth import parameters_by_layer
from ilab.models.network import Network, Optimiser, Training, one_hot

PIXELS, WIDTH, CLASSES = 64, 20, 10
HELD_OUT = 300
BATCH = 16
UPDATES_A_STEP = 5
MOST_UPDATES = 1500
OPTIMISERS = {"plain": ("sgd", 0.05), "Adam": ("adam", 0.003)}
COLOURS = {"shallow": "blue", "deep": "orange"}

Samples = tuple[Matrix, Indices]


@cache
def digits() -> Samples:
    """The pixels, scaled all alike to a typical size of 1, and the labels."""
    images, labels = data.digits()
    pixels = images.reshape(-1, PIXELS) - images.mean()
    return (pixels / pixels.std()).astype(np.float32), labels


def shallow_width(parameters: int) -> int:
    """The one hidden layer that comes nearest to having this many parameters."""
    return round((parameters - CLASSES) / (PIXELS + 1 + CLASSES))


class Learner:
    """A network in training, and its record: (updates, training accuracy, held-out accuracy)."""

    def __init__(self, network: Network, seen: Samples, unseen: Samples, rng: Generator) -> None:
        X, labels = seen
        self.network, self.unseen = network, unseen
        self.seen = X[:100], labels[:100]  # enough to tell whether it has learned them by heart
        self.run = Training(
            network, X, one_hot(labels, CLASSES), Optimiser(), rng, batch_size=BATCH
        )
        self.updates = 0
        self.record: list[tuple[int, float, float]] = []
        with uncompiled():  # the first picture should not wait for a compile
            network.backpropagate(self.run.X[:BATCH], self.run.Y[:BATCH])
        self.examine()

    def learn(self, rule: str, rate: float) -> None:
        self.run.optimiser.name, self.run.optimiser.learning_rate = rule, rate
        self.run.step(UPDATES_A_STEP)
        self.updates += UPDATES_A_STEP

    def examine(self) -> None:
        recalled = self.network.predict(self.seen[0]).argmax(axis=1) == self.seen[1]
        self.guesses = self.network.predict(self.unseen[0]).argmax(axis=1)
        right = self.guesses == self.unseen[1]
        self.record.append((self.updates, 100 * recalled.mean(), 100 * right.mean()))

    @property
    def accuracy(self) -> float:
        return self.record[-1][2]

    @property
    def gradients(self) -> Vector:
        """The length of the last batch's ∂L/∂W in each layer."""
        return np.array([np.linalg.norm(layer.dW.astype(float)) for layer in self.network.layers])


class DeepDigitsLab(Lab):
    """Many narrow layers race one wide layer with as many parameters, on handwritten digits."""

    pace = 25
    still_steps = 100
    random = True

    depth = Slider(2, 30, default=10, restarts=True)
    activation = Choice("sigmoid", "tanh", "relu", restarts=True)
    skip = Toggle(label="Skip connections", restarts=True)
    optimiser = Choice(*OPTIMISERS, restarts=True)
    examples = Choice(50, 200, 1400, default=1400, label="Training images", restarts=True)

    def start(self, rng: Generator) -> None:
        X, labels = digits()
        order = rng.permutation(len(X))
        unseen, seen = order[:HELD_OUT], order[HELD_OUT:][: self.examples]
        self.unseen = X[unseen], labels[unseen]
        deep = (PIXELS, *[WIDTH] * self.depth, CLASSES)
        shallow = (PIXELS, shallow_width(sum(parameters_by_layer(deep))), CLASSES)
        self.learners = {
            name: Learner(self._network(widths, own), (X[seen], labels[seen]), self.unseen, own)
            for name, widths, own in zip(COLOURS, (shallow, deep), rng.spawn(2), strict=True)
        }

    def _network(self, widths: tuple[int, ...], rng: Generator) -> Network:
        network = Network(widths, self.activation, "softmax", "cross-entropy", skip=self.skip)
        return network.initialise(rng).damp_branches()

    def advance(self) -> None:
        for turn, learner in enumerate(self.learners.values()):
            learner.learn(*OPTIMISERS[self.optimiser])
            ended = learner.updates >= MOST_UPDATES
            if ended or self.steps % 4 == 2 * turn:  # a test costs more than a step, so take turns
                learner.examine()
            if learner.run.diverged:
                self.finish("The gradient exploded and overflowed.")
            elif ended:
                self.finish(f"The run ends after {MOST_UPDATES:,} updates.")

    def draw(self) -> Picture:
        shallow, deep = self.learners.values()
        return Picture(
            self._accuracies(),
            self._gradients(),
            self._guesses(),
            sentence=f"One layer of {shallow.network.widths[1]} "
            f"({shallow.network.parameters.size:,} parameters) reads {shallow.accuracy:.0f}% of "
            f"the held-out digits rightly, and {self.depth} layers of {WIDTH} "
            f"({deep.network.parameters.size:,} parameters) read {deep.accuracy:.0f}%.",
        )

    def _accuracies(self) -> Plot:
        updates = Axis(0, 500 if self.steps * UPDATES_A_STEP <= 500 else MOST_UPDATES, "updates")
        right = Axis(0, 104, "accuracy (%)", ticks=(0, 10, 30, 50, 70, 90, 100))
        plot = Plot("Digits read rightly", updates, right)
        for name, learner in self.learners.items():
            at, seen, unseen = np.array(learner.record).T
            plot.line(at, seen, COLOURS[name], dash="dotted")
            plot.line(at, unseen, COLOURS[name])
            shape = "circle" if name == "shallow" else "triangle"
            plot.points(at[-1], unseen[-1], COLOURS[name], shape=shape, size=5, label=name)
        plot.line([], [], "muted", label="held out")
        plot.line([], [], "muted", dash="dotted", label="training")
        return plot

    def _gradients(self) -> Plot:
        layers = Axis(0.4, self.depth + 1.6, "layer (the last is the output)", whole=True)
        ticks = {1e-12: "≤10^{−12}", 1e-8: "10^{−8}", 1e-4: "10^{−4}", 1.0: "1"}
        sizes = Axis(1e-12, 1e3, "length of ∂L/∂W", log=True, ticks=ticks)
        plot = Plot("The gradient in the deep network", layers, sizes)
        lengths = self.learners["deep"].gradients.clip(sizes.low, sizes.high)
        at = np.arange(1, len(lengths) + 1)
        plot.segments(np.c_[at, 0 * at + sizes.low], np.c_[at, lengths], "orange", opacity=0.4)
        plot.points(at, lengths, "orange", shape="triangle")
        return plot

    def _guesses(self) -> Sheet:
        width, count = (HALF, 7) if is_narrow() else (WIDE, 16)
        sheet = Sheet("Some held-out digits, and the guesses", width=width, height=88)
        X, labels = self.unseen
        for k in range(count):
            x = 82 + 41 * k
            ink = X[k].reshape(8, 8)
            box = (x - 18, x + 18, 38, 2)
            sheet.field(ink, "grey", ink.min(), ink.max(), extent=box, smooth=False)
            for row, learner in enumerate(self.learners.values()):
                guess = learner.guesses[k]
                words, colour = (f"{guess}", "ink") if guess == labels[k] else (f"{guess} ×", "red")
                sheet.text((x, 53 + 21 * row), words, colour, size=14)
        for row, name in enumerate(self.learners):
            sheet.text((6, 53 + 21 * row), name, COLOURS[name], anchor="start", bold=True)
        return sheet
