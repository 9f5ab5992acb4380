"""Signals and gradients in a deep network, before any training."""

import numpy as np
from numpy.random import Generator

from ilab.compute import Vector
from ilab.draw import Axis, Picture, Plot, number, plural
from ilab.interaction import Choice, Lab, Slider, Toggle
from ilab.models.depth import trace, typical_size

SCHEMES = {
    "variance 1/n": "lecun",
    "variance 2/n (He)": "he",
    "variance 1": "normal",
    "all equal to 1": "constant",
}
SIZES = Axis(1e-15, 1e15, "typical size", log=True)
UNITS = 64


class SignalDepthLab(Lab):
    """Send a signal up an untrained network, 64 units wide, and a gradient back down."""

    random = True

    depth = Slider(1, 50, default=20, label="Layers", restarts=True)
    activation = Choice("sigmoid", "tanh", "relu", "linear", restarts=True)
    weights = Choice(*SCHEMES, restarts=True)
    scale = Slider(0.02, 4.0, default=1.0, step=0.02, label="Multiplier", restarts=True)
    skip = Toggle(label="Skip connections", restarts=True)

    def start(self, rng: Generator) -> None:
        scheme = SCHEMES[self.weights]
        self.trace = trace(
            rng, self.depth, self.activation, scheme, self.scale, skip=self.skip, width=UNITS
        )
        self.signal, self.gradient = map(typical_size, self.trace[:2])

    def draw(self) -> Picture:
        # Equal ReLUs are all silent for half the inputs, so show the liveliest input.
        sample = np.abs(self.trace.signals[-1]).sum(axis=0).argmax()
        one_input = self.trace.signals[1:, :, sample]
        largest = np.abs(one_input).max(axis=1, keepdims=True)
        shares = one_input / np.where(largest, largest, 1)
        outputs = self._units("Each unit's output")
        outputs.field(shares.T, smooth=False, label="share of the layer's largest")
        slopes = self._units("Each unit's slope")
        slopes.field(self.trace.slopes[:, :, sample].T, "green", 0, 1, smooth=False, label="f′(z)")

        back = self.gradient[0]
        verdict = "has vanished" if back < 1e-3 else "has exploded" if back > 1e3 else "survives"
        return Picture(
            self._sizes("The signal, going forward →", self.signal, "blue", 0),
            self._sizes("← The gradient, coming back", self.gradient, "orange", self.depth),
            outputs,
            slopes,
            sentence=f"After {plural(self.depth, 'layer')} the signal has size "
            f"{number(self.signal[-1])}. The gradient {verdict}: it reaches the input with size "
            f"{number(back)}, a factor of {number(back ** (1 / self.depth))} a layer.",
        )

    def _sizes(self, title: str, sizes: Vector, colour: str, source: int) -> Plot:
        ends = -0.03 * self.depth, 1.03 * self.depth  # room for the ring
        plot = Plot(title, Axis(*ends, "layer", whole=True), SIZES, height=240)
        plot.band(ends, 1e-3, 1e3, "green", label="within a factor of 1,000 of the start")
        layers = np.arange(len(sizes))
        plot.line(layers, sizes, colour)
        plot.points(layers, sizes, colour, size=2.6)
        plot.points(source, sizes[source], colour, size=6, hollow=True)
        return plot

    def _units(self, title: str) -> Plot:
        layers = Axis(0.5, self.depth + 0.5, "layer", whole=True)
        units = Axis(UNITS + 0.5, 0.5, "unit", ticks=(1, UNITS))
        return Plot(title, layers, units, height=190)
