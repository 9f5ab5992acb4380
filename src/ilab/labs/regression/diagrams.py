"""The regression chapter's diagrams."""

import numpy as np

from ilab.draw import Axis, Picture, Plot, number
from ilab.interaction import Diagram
from ilab.labs.regression.least_squares import FOUR_POINTS
from ilab.models.linear_regression import LinearRegression, correlation
from ilab.models.network.activations import sigmoid
from ilab.models.network.losses import log_loss


class CovarianceRectangles(Diagram):
    def draw(self) -> Picture:
        x, rising = map(np.array, FOUR_POINTS)
        panels = []
        for y in (rising, np.array([9.0, 3, 8, 4])):
            title = f"Correlation r = {number(correlation(x, y), 2)}"
            across, up = Axis(0, 16, "x", ticks=range(0, 17, 4)), Axis(1, 11, "y")
            plot = Plot(title, across, up, equal=True)
            mean_x, mean_y = x.mean(), y.mean()
            for a, b in zip(x, y, strict=True):
                area = (a - mean_x) * (b - mean_y)
                colour = "blue" if area > 0 else "orange"
                plot.polygon(
                    [mean_x, a, a, mean_x], [mean_y, mean_y, b, b], colour, stroke=colour, width=1
                )
                inwards = a - np.sign(a - mean_x), b - np.sign(b - mean_y)
                plot.text(inwards, f"{'+' * int(area > 0)}{number(area)}", colour, bold=True)
            plot.level(mean_y)
            plot.moment(mean_x, "means")
            plot.points(x, y, "ink", size=5)
            panels.append(plot)
        return Picture(
            *panels,
            sentence="Each point spans a rectangle with the two means. Those above and to the "
            "right, or below and to the left, count as positive. Covariance is the average area.",
        )


class NoiseAroundALine(Diagram):
    def draw(self) -> Picture:
        x, y = map(np.array, FOUR_POINTS)
        best = LinearRegression().fit(x[:, None], y)
        lines = {
            "A poor line": (0.1, 5.5),
            "The least-squares line": (best.coef_[0], best.intercept_),
        }
        panels = []
        for title, (w, b) in lines.items():
            plot = Plot(title, Axis(0, 18, "x"), Axis(-1, 13, "y"), height=250)
            noise = np.linspace(-3.6, 3.6, 41)
            for at, middle in zip(x, w * x + b, strict=True):
                plot.polygon(
                    at + self._bell(noise), middle + noise, "purple", stroke="purple", width=0.7
                )
            plot.boundary([w, -1], b, "purple")
            ends = np.c_[x + self._bell(y - w * x - b), y]
            plot.segments(np.c_[x, y], ends, "green", width=3, label="how likely the point is")
            plot.points(x, y, "blue", size=4.5)
            panels.append(plot)
        return Picture(
            *panels,
            sentence="A line, with a bell curve of noise around it, makes some heights likelier "
            "than others. The best line makes the product of the four bars as large as it can be.",
        )

    @staticmethod
    def _bell(noise: np.ndarray) -> np.ndarray:
        return np.asarray(3 * np.exp(-0.5 * (noise / 1.2) ** 2))


class SigmoidAndLogLoss(Diagram):
    def draw(self) -> Picture:
        score = Axis(-5, 5, "score z")
        chance = Axis(-0.05, 1.05, "p = σ(z)", ticks=(0, 0.5, 1))
        curve = Plot("From score to probability", score, chance, height=240)
        curve.line([-5, 0, 0, 5], [0, 0, 1, 1], "grey", width=1.2, dash="dashed", label="step")
        curve.curve(sigmoid, width=2.5, label="logistic curve")
        curve.points(2, sigmoid(np.array(2)), "ink")
        curve.annotate((2, 0.88), number(sigmoid(np.array(2)), 3), (16, 30))

        price = Plot("The price of that probability", score, Axis(0, 5, "log loss"), height=240)
        for y, colour, dash in [(1, "blue", "solid"), (0, "orange", "dashed")]:
            z = np.linspace(-5, 5, 101)
            price.line(
                z, log_loss(z, np.array(y)), colour, width=2.5, dash=dash, label=f"if y = {y}"
            )
            paid = log_loss(np.array(2), np.array(y))
            price.points(2, paid, "ink")
            price.annotate((2, paid), number(paid, 3), (20, -20) if y else (-20, -20))
        return Picture(
            curve,
            price,
            sentence="A score of 2 claims a probability of 0.881. That is cheap if the label is 1, "
            "and dear if it is 0.",
        )
