"""A map spreading over a shape in the plane."""

import numpy as np
from numpy.random import Generator

from ilab.data import regions
from ilab.draw import Axis, Picture, Plot, number
from ilab.interaction import Choice, Lab, Slider
from ilab.labs.som.run import ENDED, STEPS, Run, radius_at
from ilab.models.som_grid import TOPOLOGIES, Grid

MEASURE_EVERY = 4


class UnfoldingLab(Lab):
    """Watch a tangled net sort itself out and spread over the data."""

    pace = 20
    still_steps = STEPS
    random = True

    shape = Choice(*list(regions.REGIONS)[:5], label="Data", rearranges=True)
    rows = Slider(1, 14, default=8, restarts=True)
    columns = Slider(2, 30, default=10, restarts=True)
    topology = Choice(*TOPOLOGIES, label="Grid", restarts=True)
    algorithm = Choice("online", "batch", restarts=True)
    rate = Slider(0.01, 1.0, default=0.5, log=True, label="Online rate η_{0}")
    first_radius = Slider(0.0, 8.0, default=5.0, step=0.1)
    last_radius = Slider(0.1, 4.0, default=0.5, step=0.1)

    def arrange(self, rng: Generator) -> None:
        self.X = regions.scatter_over(rng, self.shape, 600)

    def start(self, rng: Generator) -> None:
        grid = Grid(self.rows, self.columns, self.topology == "hexagonal")
        self.run = Run(self.X, grid, rng.uniform(-0.5, 0.5, (len(grid), 2)), rng, total=5000)
        self.errors = [(0.0, *self.run.errors())]

    @property
    def radii(self) -> tuple[float, float]:
        return self.first_radius, self.last_radius

    def advance(self) -> None:
        self.run.advance(self.rate, self.radii, batch=self.algorithm == "batch")
        if self.run.done < 16 or self.run.done % MEASURE_EVERY == 0:
            self.errors.append((100 * self.run.progress, *self.run.errors()))
        if self.run.done == STEPS:
            self.finish(ENDED)

    def draw(self) -> Picture:
        weights, (a, b) = self.run.weights, self.run.grid.links.T
        across, up = (Axis(-1, 1, f"x_{{{i}}}", whole=True) for i in (1, 2))
        plane = Plot("The map among the data", across, up, height=340, equal=True)
        plane.points(self.X[:, 0], self.X[:, 1], "blue", size=2, opacity=0.6, label="sample")
        # A large net that jerks towards each sample in turn would flash.
        plane.restless = self.algorithm == "online" and len(weights) > 100
        plane.segments(weights[a], weights[b], "purple", opacity=0.55, label="grid link")
        plane.points(weights[:, 0], weights[:, 1], "purple", size=3, label="prototype")

        # The map is ordered within the first hundredth, which an even scale would hide.
        share = Axis(0.01, 100, "share of training (%)", log=True)
        history = Plot("Two kinds of error", share, Axis(0, 1, "error"), height=340)
        when, missed, torn = np.transpose(self.errors)
        when = np.maximum(when, share.low)
        history.line(when, missed, "blue", label="quantisation")
        history.line(when, torn, "orange", dash="dashed", label="topographic")
        history.points(when[-1], missed[-1], "blue")
        history.points(when[-1], torn[-1], "orange", shape="triangle")

        progress = self.run.progress
        rate = (
            ""
            if self.algorithm == "batch"
            else f" and rate {number(self.rate * (1 - progress), 2)}"
        )
        return Picture(
            plane,
            history,
            sentence=f"At radius {number(float(radius_at(self.radii, progress)), 1)}{rate}, the "
            f"quantisation error is {number(missed[-1], 3)} and the topographic error "
            f"{torn[-1]:.0%}.",
        )
