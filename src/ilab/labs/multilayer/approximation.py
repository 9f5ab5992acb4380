"""A curve as a sum of hidden units."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from ilab.compute import Vector
from ilab.draw import Axis, Picture, Plot, number, plural
from ilab.interaction import Choice, Lab, Slider
from ilab.models.approximation import BLOCKS, following
from ilab.models.network import Optimiser, Training

CURVES: dict[str, Callable[[Vector], Vector]] = {
    "wave": lambda x: np.sin(np.pi * x),
    "parabola": lambda x: 2 * x**2 - 1,
    "ripples": lambda x: np.exp(-2 * x**2) * np.cos(3 * np.pi * x),
}
EPOCHS, EPOCHS_A_STEP = 1500, 15
SAMPLES, PROBES, SHOWN = (np.linspace(-end, end, n) for end, n in ((1, 81), (1, 501), (1.5, 361)))


class CurveFromUnitsLab(Lab):
    """Build a curve from hidden units by rule, then press Play to let descent tune them."""

    pace = 20

    units = Slider(1, 40, default=8, label="Hidden units", restarts=True)
    activation = Choice(*BLOCKS, restarts=True)
    curve = Choice(*CURVES, restarts=True)

    def start(self, rng: Generator) -> None:
        self.target = CURVES[self.curve]
        self.network = following(self.target, self.units, self.activation)
        descent = Optimiser("adam", 0.2 / (self.units + 4), epsilon=1e-4, fade_over=EPOCHS)
        X, y = SAMPLES[:, None], self.target(SAMPLES)
        self.training = Training(self.network, X, y, descent, rng, batch_size=len(y), shuffle=False)

    def advance(self) -> None:
        if not self.training.run(EPOCHS_A_STEP) or self.training.epoch >= EPOCHS:
            ending = "Training has finished. Its aim was the squared error, not the largest."
            self.finish("Training diverged." if self.training.diverged else ending)

    def misses(self) -> tuple[Vector, Vector]:
        """Places from −1 to 1, and how far the network is above the curve at each."""
        # A staircase is furthest off on either side of a jump, where a grid would miss it.
        jumps = np.linspace(-1, 1, 2 * self.units + 1)[1::2]
        x = np.concatenate([PROBES, jumps - 1e-5, jumps + 1e-5])
        return x, self.network.predict(x[:, None])[:, 0] - self.target(x)

    @property
    def error(self) -> float:
        return float(np.abs(self.misses()[1]).max())

    def draw(self) -> Picture:
        places, misses = self.misses()
        error = np.abs(misses).max()
        # A symmetric curve has ties, and rounding should not choose among them.
        worst = np.argmax(np.abs(misses) >= 0.99 * error)
        x, y, miss = places[worst], self.target(places[worst]), misses[worst]
        across = Axis(-1.5, 1.5, "input x", ticks=(-1, 0, 1))
        whole = Plot("The sum", across, Axis(-1.6, 1.6, "output", whole=True))
        parts = Plot(
            "What each hidden unit adds", across, Axis(-1.6, 1.6, "weight × activation", whole=True)
        )
        for plot in (whole, parts):
            for side in (-1, 1):
                plot.band([side, 2 * side], -3, 3, "grey", label="not fitted" * (plot is parts))
        whole.curve(self.target, "ink", width=1.5, dash="dashed", label="curve")
        whole.line(
            SHOWN, self.network.predict(SHOWN[:, None])[:, 0], "blue", width=2.5, label="network"
        )
        whole.line([x, x], [y, y + miss], "red", width=3)
        whole.points(x, y + miss / 2, "red", size=10, hollow=True, label="largest error")
        hidden, output = self.network.layers
        stride, width = 1 + self.units // 12, min(1.4, 20 / self.units)
        for weight, a in zip(output.W[0], hidden.a, strict=True):
            colour, dash = ("blue", "solid") if weight > 0 else ("orange", "dashed")
            parts.line(SHOWN[::stride], weight * a[::stride], colour, width=width, dash=dash)
        parts.line([], [], "blue", label="raises the sum")
        parts.line([], [], "orange", dash="dashed", label="lowers it")
        epochs = self.training.epoch
        how = f"after {plural(epochs, 'epoch')} of descent" if epochs else "set by rule"
        return Picture(
            whole,
            parts,
            sentence=f"With {plural(self.units, 'hidden unit')} {how}, the largest error between "
            f"−1 and 1 is {number(error, 3)}.",
        )
