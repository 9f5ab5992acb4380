"""ReLUs that switch off for good, and what keeps them alive."""

import numpy as np
from numpy.random import Generator

from ilab.compute import Array
from ilab.data import points
from ilab.draw import Axis, Picture, Plot, Sheet, number
from ilab.interaction import Choice, Lab, Slider, Toggle
from ilab.models.network import Network, Optimiser, Training

UNITS, EPOCHS = 12, 50
PIXELS = 22


class DyingReluLab(Lab):
    """Train twelve hidden units too roughly, and watch them switch off one after another."""

    pace = 8
    still_steps = 200
    random = True

    activation = Choice("relu", "leaky relu", "prelu", restarts=True)
    learning_rate = Slider(0.01, 1, default=0.4, log=True, label="Learning rate η")
    centred = Toggle(label="Centre the inputs", restarts=True)

    def start(self, rng: Generator) -> None:
        X, self.y = points.circle(rng, 120, noise=0.05)
        self.middle = 0 if self.centred else 1
        self.X = X + self.middle
        self.network = Network(
            (2, UNITS, 1), self.activation, "sigmoid", "cross-entropy", leak=0.1
        ).initialise(rng)
        hidden = self.network.layers[0]
        hidden.b[:, 0] = -self.middle * hidden.W.sum(axis=1)  # each starts on for half the data
        self.training = Training(
            self.network, self.X, self.y, Optimiser("adam"), rng, batch_size=10
        )
        self.history: list[tuple[float, float, float]] = []
        self._take_stock()

    def advance(self) -> None:
        self.training.optimiser.learning_rate = self.learning_rate
        batches = 1 + self.training.epoch // 4  # slowly at first, when most of the deaths happen
        if not self.training.step(batches) or self.training.epoch >= EPOCHS:
            ending = f"Stopped after {EPOCHS} epochs."
            self.finish(
                "Training diverged. Lower the learning rate." if self.training.diverged else ending
            )
        self._take_stock()

    def _take_stock(self) -> None:
        self.accuracy = float(np.mean((self.network.predict(self.X)[:, 0] > 0.5) == self.y))
        self.off: Array = self.network.layers[0].z.max(axis=1) <= 0
        epochs = self.training.optimiser.updates / self.training.batches_per_epoch
        self.history.append((epochs, self.accuracy, float(1 - self.off.mean())))

    def draw(self) -> Picture:
        axes = (Axis(self.middle - 1, self.middle + 1, f"x_{{{i}}}", whole=True) for i in (1, 2))
        plane = Plot("The output", *axes, width=236, height=240, equal=True)
        output = self.network.predict(plane.grid(PIXELS))
        plane.field(output.reshape(PIXELS, PIXELS), low=0, high=1, opacity=0.45)
        disc, ring = self.X[self.y == 1].T, self.X[self.y == 0].T
        plane.points(disc[0], disc[1], "blue", size=2.8, label="disc")
        plane.points(ring[0], ring[1], "orange", shape="triangle", size=2.8, label="ring")

        share = Axis(0, 1.04, ticks={0: "0", 0.5: "50%", 1: "100%"})
        time = Axis.growing(min(self.training.epoch + 1, EPOCHS), "epoch", at_least=5)
        progress = Plot("As it trains", time, share, width=236, height=226)
        epochs, right, on = np.transpose(self.history)
        epochs = epochs.clip(max=EPOCHS)  # the last step runs a few batches over
        progress.line(epochs, right, "green", width=1.5, label="points right")
        progress.line(epochs, on, "purple", dash="dashed", label="units on")

        progress.points(epochs[-1], right[-1], "green", size=3)
        progress.points(epochs[-1], on[-1], "purple", shape="square", size=3)

        hidden = self.network.layers[0]
        state = "dead" if self.activation == "relu" else "off"
        sentence = (
            f"Epoch {self.training.epoch}: {self.off.sum()} of {UNITS} units {state} (z ≤ 0 "
            f"for every sample). {self.accuracy:.0%} of the points are right."
        )
        if self.activation != "relu":
            leak = hidden.leak[0, 0] if hidden.leak.size else self.network.leak
            sentence += f" The leak α is {number(leak, 2)}."
        return Picture(self._units(hidden.a, state), plane, progress, sentence=sentence)

    def _units(self, a: Array, state: str) -> Sheet:
        sheet = Sheet("The hidden units", width=236, height=220)
        alarm = "red" if state == "dead" else "ink"  # a unit that leaks still learns
        for unit, values in enumerate(a):
            x, y = 5 + 58 * (unit % 4), 4 + 72 * (unit // 4)
            strongest = float(np.abs(values).max()) or 1
            picture = values.reshape(PIXELS, PIXELS)
            sheet.field(picture, low=-strongest, high=strongest, extent=(x, x + 52, y + 52, y))
            colour, width = (alarm, 2) if self.off[unit] else ("grey", 1)
            corners = [x, x + 52, x + 52, x], [y, y, y + 52, y + 52]
            sheet.polygon(*corners, None, stroke=colour, width=width)
            words, ink = (state, alarm) if self.off[unit] else ("on", "muted")
            sheet.text((x + 26, y + 61), words, ink, size=11, bold=bool(self.off[unit]))
        return sheet
