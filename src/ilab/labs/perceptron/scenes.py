"""The two-class data that the perceptron's labs share, and how to draw a line through it."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from ilab import data
from ilab.compute import Matrix, Vector
from ilab.draw import Axis, Plot
from ilab.interaction.own_tables import Samples
from ilab.models.scaling import Scaling

GATES = {"and": [-1, -1, -1, 1], "or": [-1, 1, 1, 1], "xor": [-1, 1, 1, -1]}
RIVALS = {"penguins": "Gentoo", "similar penguins": "Chinstrap"}
NAMES = ("blobs", *GATES, *RIVALS)
BILL = ["bill_length_mm", "bill_depth_mm"]


@dataclass
class Scene:
    """Points X with labels y = ±1, on axes of equal scale, so that right angles look right."""

    X: Matrix
    y: Vector
    across: Axis
    up: Axis
    classes: tuple[str, str] = ("y = +1", "y = −1")

    @property
    def dot(self) -> float:
        """The size of a marker: smaller in a crowd."""
        return 7 if len(self.X) <= 4 else 4.5 if len(self.X) < 100 else 3

    def plot(self, title: str, w: Vector | None = None, b: float = 0, height: float = 340) -> Plot:
        """The points, over the two sides of a line if there is one."""
        plot = Plot(title, self.across, self.up, height=height, equal=True)
        if w is not None:
            plot.half_plane(w, b, "blue")
            plot.half_plane(-w, -b, "orange")
            plot.boundary(w, b)
        self.scatter(plot, *self.X.T)
        return plot

    def scatter(self, plot: Plot, x: Vector, y: Vector) -> None:
        plus = self.y > 0
        plot.points(x[plus], y[plus], "blue", size=self.dot, label=self.classes[0])
        plot.points(
            x[~plus], y[~plus], "orange", shape="triangle", size=self.dot, label=self.classes[1]
        )

    def ring(self, plot: Plot, x: Vector, y: Vector, label: str = "") -> None:
        """Mark mistakes; faintly if they are many, when the rings would hide the points."""
        opacity = 1 if len(x) <= 40 else 0.35
        plot.points(x, y, "red", size=self.dot + 3, hollow=True, opacity=opacity, label=label)

    def foot(self, w: Vector, b: float) -> Vector:
        """The point of the line that is nearest the middle of the picture."""
        middle = np.array([self.across.value(0.5), self.up.value(0.5)])
        return np.asarray(middle - w * (w @ middle + b) / (w @ w or 1))

    def show_normal(self, plot: Plot, w: Vector, b: float) -> None:
        """An arrow in the direction of w, standing on the line."""
        foot = self.foot(w, b)
        reach = 0.16 * (self.across.high - self.across.low) * w / (np.linalg.norm(w) or 1)
        plot.arrow(tuple(foot), tuple(foot + reach), "purple", width=2.5, label="direction of w")


def scene(name: str, rng: Generator) -> Scene:
    if name in GATES:
        corners = np.array([[0, 0], [0, 1], [1, 0], [1, 1]], float)
        across, up = (Axis(-0.75, 1.75, f"x_{{{i}}}", ticks=(0, 1)) for i in (1, 2))
        return Scene(corners, np.array(GATES[name], float), across, up)
    return penguins(RIVALS[name]) if name in RIVALS else blobs(rng)


def of_samples(samples: Samples) -> Scene:
    """A reader's table. The unit sees standardised values; the axes show the table's own."""
    scaling = Scaling.standard(samples.X)
    X, (negative, positive) = scaling.apply(samples.X), samples.classes
    across, up = samples.axes(scaling, 1.1 * np.abs(X).max())
    return Scene(X, 2 * samples.y - 1, across, up, (f"{positive} (+1)", f"{negative} (−1)"))


def blobs(rng: Generator) -> Scene:
    """Two clouds with a narrow, slanting gap, which misses the origin so that the bias matters."""
    y = np.tile([1.0, -1.0], 20)
    beyond, along = 0.6 + y * rng.gamma(2, 0.3, 40).clip(0.12, 1.6), rng.uniform(-1.8, 1.8, 40)
    angle = rng.uniform(0.4, 1.2)
    X = np.outer(beyond, [np.cos(angle), np.sin(angle)]) + np.outer(
        along, [-np.sin(angle), np.cos(angle)]
    )
    return Scene(X, y, Axis(-3, 3, "x_{1}"), Axis(-3, 3, "x_{2}"))


def penguins(rival: str) -> Scene:
    """Bills of two species. The unit sees standardised values; the axes show millimetres."""
    birds = data.penguins().complete(*BILL)
    birds = birds[np.isin(birds["species"], ["Adelie", rival])]
    bills = np.asarray(birds[BILL])
    scaling = Scaling.standard(bills)

    def axis(column: int, label: str, millimetres: range) -> Axis:
        places = (np.array(millimetres) - scaling.centre[column]) / scaling.spread[column]
        ticks = {at: str(mm) for at, mm in zip(places, millimetres, strict=True) if abs(at) < 3.4}
        return Axis(-3.4, 3.4, label, ticks=ticks)

    across = axis(0, "bill length (mm)", range(30, 65, 5))
    up = axis(1, "bill depth (mm)", range(12, 24, 2))
    y = np.where(birds["species"] == rival, 1.0, -1.0)
    return Scene(scaling.apply(bills), y, across, up, (f"{rival} (+1)", "Adélie (−1)"))
