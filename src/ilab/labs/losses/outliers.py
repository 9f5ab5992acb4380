"""One point that is far from the rest, under each loss."""

from typing import NamedTuple

import numpy as np

from ilab.compute import Array
from ilab.draw import Axis, Picture, Plot, number
from ilab.interaction import Lab, Pointer, Slider
from ilab.models.best_line import best_line
from ilab.models.network import losses


class Style(NamedTuple):
    colour: str
    dash: str
    name: str


STYLES = {
    "l2": Style("purple", "solid", "L2"),
    "l1": Style("green", "dashed", "L1"),
    "cross-entropy": Style("gold", "dotted", "cross-entropy"),
    "hinge": Style("green", "dashed", "hinge"),
}
OF_RESIDUAL = {"l2": losses.l2, "l1": losses.l1}
OF_MARGIN = {"l2": losses.l2, "cross-entropy": losses.log_loss, "hinge": losses.hinge}


def _ring(plot: Plot, x: float, y: float) -> None:
    plot.points(x, y, "red", size=9, hollow=True, label="outlier")
    plot.handles("outlier", x, y, "Outlier")


def _cost_of_outlier(plot: Plot, miss: float, loss: float) -> None:
    plot.points(miss, loss, "blue", size=4.5)
    plot.points(miss, loss, "red", size=9, hollow=True)


class OutlierRegressionLab(Lab):
    """Move one point, and see how far it drags the best line under each loss."""

    instructions = "Drag the ringed point."

    x = Slider(0.0, 20.0, default=6.5, step=0.1, label="Outlier's x")
    y = Slider(-10.0, 10.0, default=-6.0, step=0.1, label="Outlier's y")

    def drag(self, pointer: Pointer) -> None:
        x, y = np.clip([pointer.x, pointer.y], [0, -10], [20, 10]).round(1)
        self.set(x=x, y=y)

    @property
    def points(self) -> tuple[Array, Array]:
        """Seven points near y = x/2 + 1, and then the outlier."""
        x = np.arange(1.0, 8.0)
        noise = np.array([0.3, -0.5, 0.05, 0.6, -0.4, -0.1, 0.2])
        return np.append(x, self.x), np.append(x / 2 + 1 + noise, self.y)

    def line(self, loss: str) -> tuple[float, float]:
        return best_line(*self.points, loss)

    def draw(self) -> Picture:
        x, y = self.points
        data = Plot(
            "The best line under each loss", Axis(-1, 21, "x"), Axis(-11, 11, "y"), height=300
        )
        shapes = Plot(
            "What the outlier costs",
            Axis(-17, 17, "residual ε = y − ŷ"),
            Axis(-5, 80, "loss"),
            height=300,
        )
        told, r = [], np.linspace(-17, 17, 137)
        for loss, slope in (("l2", losses.l2_slope), ("l1", losses.l1_slope)):
            (colour, dash, name), (w, b) = STYLES[loss], self.line(loss)
            data.boundary([w, -1], b, colour, width=2.5, dash=dash, label=name)
            shapes.line(r, OF_RESIDUAL[loss](r, 0 * r), colour, width=2.5, dash=dash, label=name)
            y_hat = w * x + b
            at = y[-1] - y_hat[-1], OF_RESIDUAL[loss](y_hat, y)[-1]
            _cost_of_outlier(shapes, *at)
            pull = abs(slope(y_hat.round(9), y.round(9))[-1])
            effect = f"pulls with a force of {number(pull, 1)}" if pull else "is on the line"
            told.append(f"Under {name} the slope is {number(w, 2)}, and the outlier {effect}.")
        data.points(x, y, "blue", size=4.5)
        _ring(data, self.x, self.y)
        return Picture(data, shapes, sentence=" ".join(told))


class OutlierClassificationLab(Lab):
    """Move one positive sample, and see how far it drags the boundary under each loss."""

    instructions = "Drag the ringed point."

    x = Slider(-6.0, 16.0, default=14.0, step=0.5, label="Outlier's x")

    def drag(self, pointer: Pointer) -> None:
        self.x = min(max(round(pointer.x, 1), -6), 16)

    @property
    def points(self) -> tuple[Array, Array]:
        """Two classes that mirror each other and overlap a little, and then the outlier."""
        positive = np.array([-0.3, 0.6, 1.2, 1.9, 2.5, 3.2])
        return np.r_[-positive, positive, self.x], np.repeat([-1.0, 1.0], [6, 7])

    def boundary(self, loss: str) -> float:
        w, b = best_line(*self.points, loss)
        return -b / w

    def draw(self) -> Picture:
        x, y = self.points
        data = Plot(
            "The best score under each loss",
            Axis(-7, 17, "x"),
            Axis(-2.2, 2.2, "score z", whole=True),
            width=440,
            height=300,
        )
        shapes = Plot(
            "What a margin costs",
            Axis(-3, 4, "margin yz", whole=True),
            Axis(-0.15, 4.2, "loss"),
            width=280,
            height=300,
        )
        data.level(0, dash="solid")
        shapes.half_plane([-1, 0], 0, "red", opacity=0.07)
        shapes.text((0, 4), "wrong", "red", anchor="end", offset=(-6, 0))
        shapes.text((0, 4), "right", "muted", anchor="start", offset=(6, 0))
        shapes.line([-3, 0, 0, 4], [1, 1, 0, 0], "grey", width=1.5, label="mistakes")
        told, z = [], np.linspace(-3, 4, 71)
        for loss, function in OF_MARGIN.items():
            (colour, dash, name), (w, b) = STYLES[loss], best_line(x, y, loss)
            data.boundary([w, -1], b, colour, width=2.5, dash=dash, label=name)
            shapes.line(z, function(z, np.ones_like(z)), colour, width=2.5, dash=dash, label=name)
            margin = np.array(w * self.x + b)
            _cost_of_outlier(shapes, float(margin), float(function(margin, np.array(1.0))))
            data.points(-b / w, 0, colour, shape="diamond", size=5)
            told.append(f"{number(-b / w, 2)} under {name}")
        data.points(x[y > 0], 1, "blue", size=4, label="y = +1")
        data.points(x[y < 0], -1, "orange", shape="triangle", size=4, label="y = −1")
        data.points([], [], "muted", shape="diamond", size=5, label="boundary")
        _ring(data, self.x, 1)
        sentence = f"The boundary, where z = 0, is at x = {told[0]}, {told[1]} and {told[2]}."
        return Picture(data, shapes, sentence=sentence)
