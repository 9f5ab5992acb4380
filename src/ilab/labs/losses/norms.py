"""Norm balls, and why the one with corners sets weights to zero."""

import numpy as np
from numpy.random import Generator

from ilab.compute import Matrix, Vector
from ilab.draw import Axis, Picture, Plot, number
from ilab.interaction import Lab, Pointer, Slider

CLASSIC = [
    (1, "green", "dashed", "1"),
    (2, "purple", "solid", "2"),
    (np.inf, "gold", "dotted", "∞"),
]
CURVATURE = np.array([[1.0, 0.4], [0.4, 1.0]])  # of least squares on two correlated inputs


def unit_ball(p: float, points: int = 160) -> Matrix:
    """The rim of the ball, one point a column. Those on the axes lie exactly on them."""
    angles = np.linspace(0, 2 * np.pi, points + 1)
    directions = np.round([np.cos(angles), np.sin(angles)], 12)
    return np.asarray(directions / np.linalg.norm(directions, p, axis=0))


class NormBallLab(Lab):
    """Measure one vector with many norms, and see all the vectors that are just as long."""

    instructions = "Drag the tip of the vector."
    longest_caption = 85

    p = Slider(0.5, 20, default=1.5, log=True, label="Power p")

    def arrange(self, rng: Generator) -> None:
        self.tip = np.array([3.0, 4.0])

    def drag(self, pointer: Pointer) -> None:
        self.tip = np.round([pointer.x, pointer.y], 1).clip(-5, 5)

    def length(self, p: float) -> float:
        return float(np.linalg.norm(self.tip, p))

    def draw(self) -> Picture:
        axes = (Axis(-8, 8, f"x_{{{i}}}", ticks=(-8, -4, 0, 4, 8)) for i in (1, 2))
        plane = Plot("All the vectors as long as x", *axes, height=320, equal=True)
        powers = Axis(0.5, 20, "power p", log=True, ticks=(0.5, 1, 2, 5, 10, 20))
        sweep = Plot("The length of x", powers, Axis(0, 21, "‖x‖_{p}"), height=320)
        sweep.band([0.5, 1], 0, 21, "grey", label="not a norm")
        x, y = self.length(self.p) * unit_ball(self.p)
        plane.polygon(x, y, "blue", stroke="blue", width=2.5, label="your p")
        for p, colour, dash, name in CLASSIC:
            x, y = self.length(p) * unit_ball(p)
            plane.line(x, y, colour, width=1.8, dash=dash, label=f"p = {name}")
            sweep.line([0.5, 20], self.length(p), colour, width=1.8, dash=dash)
        x, y = self.tip
        plane.points(x, y, "ink", size=8, opacity=0.2)
        plane.arrow((0, 0), (x, y), width=2)
        plane.handles("tip", x, y, "Tip of the vector")
        ps = np.geomspace(0.5, 20, 50)
        sweep.line(ps, [*map(self.length, ps)], "blue", width=2.5)
        sweep.points(self.p, self.length(self.p), "blue", size=6)
        told = ", ".join(f"‖x‖_{{{name}}} = {number(self.length(p))}" for p, *_, name in CLASSIC)
        return Picture(
            plane,
            sweep,
            sentence=f"For x = ({number(x)}, {number(y)}): {told} and "
            f"‖x‖_{{{number(self.p)}}} = {number(self.length(self.p))}.",
        )


class WeightBudgetLab(Lab):
    """Find the best two weights that fit inside a diamond, and inside a circle."""

    instructions = "Drag the cross."
    longest_caption = 85

    budget = Slider(0.1, 3.0, default=1.0, step=0.05, label="Budget for ‖w‖")

    def arrange(self, rng: Generator) -> None:
        self.free = np.array([2.0, 0.6])

    def drag(self, pointer: Pointer) -> None:
        self.free = np.round([pointer.x, pointer.y], 2)

    def cost(self, w: Matrix) -> Vector:
        """For weights in columns, the height of the bowl above its lowest point."""
        away = w - self.free[:, None]
        return np.asarray((away * (CURVATURE @ away)).sum(axis=0) / 2)

    def best(self, p: int) -> Vector:
        if np.linalg.norm(self.free, p) <= self.budget:
            return self.free
        rim = self.budget * unit_ball(p, 2000)  # a bowl that is lowest outside is lowest on the rim
        return rim[:, self.cost(rim).argmin()]

    def draw(self) -> Picture:
        plots, told = [], []
        ring = np.linalg.solve(np.linalg.cholesky(CURVATURE).T, unit_ball(2, 64))
        for p, colour, _, name in CLASSIC[:2]:
            across, up = Axis(-2.5, 3.5, "w_{1}", whole=True), Axis(-2.5, 2.5, "w_{2}", whole=True)
            plot, w = (
                Plot(f"An L{name} budget", across, up, height=300, equal=True),
                self.best(int(p)),
            )
            plot.level(0, dash="solid")
            plot.moment(0, dash="solid")
            for size in np.arange(0.5, 4, 0.5):
                x, y = self.free[:, None] + size * ring
                plot.line(x, y, "grey", width=0.7, opacity=0.7)
            x, y = self.budget * unit_ball(p, 80)
            plot.polygon(x, y, colour, opacity=0.25, stroke=colour, label="allowed")
            x, y = self.free[:, None] + np.sqrt(2 * self.cost(w[:, None])) * ring
            plot.line(x, y, "blue")
            plot.points(w[0], w[1], "blue", size=6.5, label="best allowed")
            x, y = self.free
            plot.points(x, y, "ink", shape="cross", size=5.5, label="best of all")
            plot.handles("free", x, y, "Lowest point of the cost")
            plots.append(plot)
            told.append(f"({', '.join(number(v, 2) if v else 'exactly 0' for v in w)})")
        sentence = f"The best weights are {told[0]} under L1 and {told[1]} under L2."
        return Picture(*plots, sentence=sentence)
