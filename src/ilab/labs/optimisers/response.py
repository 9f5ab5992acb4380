"""What each optimiser makes of a given run of gradients."""

import numpy as np

from ilab.compute import Vector
from ilab.draw import Axis, Picture, Plot, number
from ilab.draw.axis import round_up
from ilab.interaction import Choice, Lab, Slider
from ilab.models.landscapes import responses
from ilab.models.network import Optimiser

T = np.arange(1, 41)
PATTERNS = {
    "steady": np.ones(len(T)),
    "one push": 1.0 * (T == 1),
    "alternating": 2.0 * (T % 2) - 1,
    "sudden drop": np.where(T <= 10, 1, 0.1),
}
RULES = {
    "plain": "sgd",
    "momentum": "momentum",
    "averaged momentum": "averaged momentum",
    "RMSProp": "rmsprop",
    "Adam": "adam",
    "Adam, uncorrected": "adam",
}


class StepResponseLab(Lab):
    """Feed one weight a run of gradients, and see the steps that each rule takes."""

    rule = Choice(*RULES, default="momentum")
    pattern = Choice(*PATTERNS, label="Gradients")
    size = Slider(1e-12, 1e3, default=1.0, log=True, step=1, label="Size of gradient")
    momentum = Slider(0.0, 0.99, default=0.9, step=0.01, label="Momentum γ, β, β_{1}")

    @property
    def strides(self) -> Vector:
        """Each step downhill, in units of the learning rate."""
        optimiser = Optimiser(RULES[self.rule], 1, self.momentum)
        if self.rule == "Adam, uncorrected":
            optimiser.rule(np.zeros(1))
            optimiser.updates = 10**9  # so late that 1 − βᵗ is 1, though the averages are empty
        return -responses(optimiser, self.size * PATTERNS[self.pattern])

    def draw(self) -> Picture:
        strides = self.strides
        given = self._bars("In: the gradients", "gradient g", self.size * PATTERNS[self.pattern])
        taken = self._bars("Out: the steps downhill", "−Δw / η", strides, "purple")
        first, longest, last = (number(strides[i]) for i in (0, np.abs(strides).argmax(), -1))
        return Picture(
            given,
            taken,
            sentence=f"The first step is {first} η, the longest {longest} η and the last {last} η. "
            f"In all, the weight moves {number(strides.sum().round(14))} η.",
        )

    def _bars(self, title: str, label: str, values: Vector, colour: str = "blue") -> Plot:
        top = round_up(0.999 * np.abs(values).max())
        bottom = -top if self.pattern == "alternating" else 0
        up = Axis(1.08 * bottom, 1.08 * top, label, ticks=np.linspace(bottom, top, 3).tolist())
        plot = Plot(title, Axis(0, len(T) + 1, "step t"), up, height=230)
        plot.bars(T, values, colour)
        return plot
