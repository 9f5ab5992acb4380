"""Each activation beside its derivative."""

import numpy as np

from ilab.draw import Axis, Picture, Plot, is_narrow, number
from ilab.interaction import Choice, Diagram, Lab, Pointer, Slider
from ilab.models.network.activations import curve

FIXED = ("step", "linear", "sigmoid", "tanh", "relu", "leaky relu")
TITLES = ("Step", "Linear", "Sigmoid", "tanh", "ReLU", "Leaky ReLU, α = 0.2")
REACH = 6.0
LAYERS = 10


def trace(plot: Plot, name: str, leak: float, slope: bool = False, label: str = "") -> None:
    """f or f′ in two halves, so that a jump at zero is not drawn as a line."""
    colour, dash, width = ("orange", "dashed", 2) if slope else ("blue", "solid", 3)
    for end in (plot.x.low, plot.x.high):
        z = np.linspace(1e-9 * end, end, 50)
        plot.line(z, curve(name, z, leak)[slope], colour, width=width, dash=dash, label=label)


class ActivationGallery(Diagram):
    def draw(self) -> Picture:
        plots, (width, height) = [], (174, 160) if is_narrow() else (236, 190)
        for name, title in zip(FIXED, TITLES, strict=True):
            axes = Axis(-3, 3, "z", ticks=(-2, 0, 2)), Axis(-1.2, 1.7, ticks=(-1, 0, 1))
            plots.append(Plot(title, *axes, width=width, height=height))
            trace(plots[-1], name, 0.2)
            trace(plots[-1], name, 0.2, slope=True)
        return Picture(
            *plots, sentence="Six activations f (solid) and their derivatives f′ (dashed)."
        )


class ActivationSlopeLab(Lab):
    """Slide along an activation, and see how much of a small change gets through it."""

    instructions = "Drag the dot."

    activation = Choice(*FIXED, default="sigmoid")
    z = Slider(-REACH, REACH, default=2.0, step=0.05, label="Score z")
    w = Slider(0.0, 5.0, default=1.0, step=0.1, label="Weight w")
    leak = Slider(-1.0, 1.0, default=0.1, step=0.01, label="Leaky relu's α")

    def drag(self, pointer: Pointer) -> None:
        self.z = round(pointer.x, 2)

    @property
    def factor(self) -> float:
        """∂a/∂x for a = f(wx + b)."""
        return float(self.w * curve(self.activation, [self.z], self.leak)[1][0])

    def draw(self) -> Picture:
        (a,), (slope,) = curve(self.activation, [self.z], self.leak)
        bounded = self.activation in ("step", "sigmoid", "tanh")
        across, reach = Axis(-REACH, REACH, "score z"), 1.25 if bounded else REACH
        lowest = -1.25 if self.activation == "leaky relu" and self.leak < 0 else -0.25
        function = Plot("The activation", across, Axis(-reach, reach, "f(z)"))
        derivative = Plot("Its derivative", across, Axis(lowest, 1.25, "f′(z)"))
        z = np.linspace(-REACH, REACH, 240)
        slopes = curve(self.activation, z, self.leak)[1]
        flat = np.abs(slopes) < 0.02
        for plot in (function, derivative):
            plot.field(flat[None], "grey", 0, 1, opacity=0.2, smooth=False)
        derivative.polygon([], [], "grey", label="nearly flat: under 0.02")
        for half in (z < 0, z > 0):
            derivative.line(z[half], self.w * slopes[half], "purple", width=1, label="w f′")
        trace(function, self.activation, self.leak, label="f")
        trace(derivative, self.activation, self.leak, slope=True, label="f′")
        derivative.points(self.z, self.factor, "purple", shape="diamond", size=5)
        run = np.array([-1.6, 1.6])
        function.line(self.z + run, a + slope * run, "ink", width=1.5, label="tangent")
        for plot, height in ((function, a), (derivative, slope)):
            plot.moment(self.z, dash="dotted")
            plot.points(self.z, height, "ink", size=6)
            plot.handles("score", self.z, height, "Score")
        return Picture(
            function,
            derivative,
            sentence=f"f(z) = {number(a)} and f′(z) = {number(slope)}. A small change in the input "
            f"is multiplied by w f′(z) = {number(self.factor)}, and by "
            f"{number(self.factor**LAYERS)} in a chain of {LAYERS} such units.",
        )
