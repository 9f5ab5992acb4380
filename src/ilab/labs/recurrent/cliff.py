"""An exploding gradient in a single unit, and what clipping does about it."""

from functools import cache

import numpy as np
from numpy.random import Generator

from ilab.compute import Vector
from ilab.draw import Axis, Picture, Plot, number
from ilab.interaction import Lab, Slider, Toggle
from ilab.labs.recurrent.one_unit import Unrolled, unroll
from ilab.models.network.optimisers import clip

FEEDBACK, TARGET, RATE = 1.3, 0.5, 0.1
UPDATES = 50
BIASES = np.linspace(-0.22, 0.08, 601)
FAINTEST = 1e-4


@cache
def landscape(length: int) -> Vector:
    """The loss at each of the biases."""
    h = np.tanh(1 + BIASES)
    for _ in range(length - 1):
        h = np.tanh(FEEDBACK * h + BIASES)
    return np.asarray(0.5 * (h - TARGET) ** 2)


class ClippingLab(Lab):
    """Descend towards the foot of a cliff, with and without clipping."""

    pace = 4
    still_steps = UPDATES

    length = Slider(5, 40, default=25, step=5, label="Sequence length", restarts=True)
    clipping = Toggle(label="Clip the gradient", restarts=True)
    limit = Slider(0.01, 10, default=0.05, log=True, label="Limit τ", restarts=True)

    def start(self, rng: Generator) -> None:
        self.biases, self.passes = [0.0], [self._try(0.0)]

    def _try(self, b: float) -> Unrolled:
        return unroll(FEEDBACK, 1, [1] + [0] * (self.length - 1), TARGET, b)

    def advance(self) -> None:
        gradient = np.array([self.passes[-1].db])
        if self.clipping:
            clip(gradient, self.limit)
        self.biases.append(self.biases[-1] - RATE * float(gradient[0]))
        self.passes.append(self._try(self.biases[-1]))
        if len(self.biases) > UPDATES:
            self.finish(f"Stopped after {UPDATES} updates.")

    def draw(self) -> Picture:
        now, longest = self.passes[-1], np.abs(np.diff(self.biases)).max(initial=0)
        sentence = (
            f"The bias is {number(self.biases[-1])}, the loss {number(now.loss)} and the gradient "
            f"{number(now.db)}. The longest step so far was {number(longest)}."
        )
        return Picture(self._landscape(), self._gradients(), sentence=sentence)

    def _landscape(self) -> Plot:
        b, losses = self.biases, [one.loss for one in self.passes]
        across = Axis(BIASES[0], BIASES[-1], "bias b")
        plot = Plot("The loss", across, Axis(-0.05, 1.05, "loss"))
        plot.band(BIASES, -1, landscape(self.length), "grey")
        plot.line(BIASES, landscape(self.length), "ink", width=1.5)
        plot.line(b, losses, "purple", width=1.2, dash="dashed")
        plot.points(b, losses, "purple", size=3.5, label="updates")
        plot.points(b[-1], losses[-1], "purple", size=8, hollow=True, label="now")
        if b[-1] > across.high:
            words = f"thrown out to {number(b[-1])} →"
            edge = [(across.high, loss) for loss in (0.2, 0.4, 0.6, 0.8, 0.95)]
            plot.label(edge, words, "red", offsets=[(-1, 0)])
        return plot

    def _gradients(self) -> Plot:
        sizes = np.maximum([abs(one.db) for one in self.passes], FAINTEST)
        ticks = {FAINTEST: "≤10^{−4}", 0.01: "0.01", 1.0: "1", 100.0: "100"}
        up = Axis(FAINTEST, 1000, "size of ∂L/∂b", log=True, ticks=ticks)
        plot = Plot("The gradient, before any clipping", Axis(0, UPDATES, "updates"), up)
        ends = [0, UPDATES] * self.clipping
        plot.line(ends, self.limit, "green", width=1.2, dash="dashed", label="limit τ")
        plot.line(range(len(sizes)), sizes, "red", width=1.5)
        plot.points(range(len(sizes)), sizes, "red", size=3, label="gradient")
        return plot
