"""Descent on batches of different sizes, fitting a line to real penguins."""

from functools import cache

import numpy as np
from numpy.random import Generator

from ilab import data
from ilab.compute import Matrix, Vector, uncompiled
from ilab.draw import HALF, WIDE, Axis, Picture, Plot, is_narrow, number, plural
from ilab.interaction import Choice, Diagram, Lab, Slider, Toggle
from ilab.models.linear_regression import correlation
from ilab.models.network import Network, Optimiser, Training
from ilab.models.scaling import Scaling

MOST_UPDATES = 500
BIRDS = 342
START = (0.0, -1.0)  # w and b
DECADES = {1e-6: "≤10^{−6}", 1e-4: "0.0001", 1e-2: "0.01", 1.0: "1", 10.0: "≥10"}
EXCESS = Axis(1e-6, 10, "loss − least loss", log=True, ticks=DECADES)


class Penguins:
    """Body mass y against flipper length x, both standardised."""

    def __init__(self) -> None:
        columns = ["flipper_length_mm", "body_mass_g"]
        self.measured = np.asarray(data.penguins().complete(*columns)[columns]) / [1, 1000]
        self.scaling = Scaling.standard(self.measured)
        self.x, self.y = self.scaling.apply(self.measured).T
        self.best = np.array([correlation(self.x, self.y), 0])

    def excess(self, path: Matrix) -> Vector:
        """How far the loss at each (w, b) is above the least, in this round bowl."""
        return np.asarray(np.square(path - self.best).sum(axis=1) / 2)


penguins = cache(Penguins)


def line_at(parameters: tuple[float, float]) -> Network:
    unit = Network((1, 1), dtype=np.float64)
    unit.parameters[...] = parameters
    return unit


class Fit:
    """One run of descent, with the (w, b) and the count of samples used after each update."""

    def __init__(self, rng: Generator) -> None:
        self.unit = line_at(START)
        self.run = Training(self.unit, penguins().x[:, None], penguins().y, Optimiser(), rng)
        self.path, self.used = [self.unit.parameters.copy()], [0]
        self.batch = np.zeros((0, 2))

    def update(self, batch_size: int, rate: float) -> None:
        self.run.batch_size, self.run.optimiser.learning_rate = batch_size, rate
        with uncompiled():  # for two parameters, NumPy is done before a compile could begin
            if not self.run.step():
                return
        (layer,) = self.unit.layers
        x = layer.x[0]
        self.batch = np.column_stack([x, layer.a[0] - len(x) * layer.delta[0]])  # δ = (ŷ − y) / B
        self.path.append(self.unit.parameters.copy())
        self.used.append(self.used[-1] + len(x))

    @property
    def excess(self) -> Vector:
        return penguins().excess(np.array(self.path))

    @property
    def trail(self) -> Matrix:
        """The path, without points so far off that lines to them would be drawn askew."""
        path = np.array(self.path)
        return np.asarray(path[np.abs(path).max(axis=1) < 1e4])


class BatchNoiseLab(Lab):
    """Fit a line to 342 penguins from a few at a time, beside descent on all of them."""

    pace = 20
    still_steps = 200
    random = True

    batch_size = Choice(1, 3, 9, 38, 114, BIRDS, default=3, label="Batch size B", restarts=True)
    learning_rate = Slider(0.001, 10, default=0.1, log=True, label="Learning rate η")
    fade = Toggle(label="Let the rate fall to zero")

    def start(self, rng: Generator) -> None:
        self.mini, self.full = map(Fit, rng.spawn(2))

    def advance(self) -> None:
        rate = self.learning_rate * (1 - self.fade * self.steps / MOST_UPDATES)
        self.mini.update(self.batch_size, rate)
        self.full.update(BIRDS, rate)
        if self.mini.run.diverged or self.full.run.diverged:
            self.finish("The steps overshot and diverged. Lower the learning rate.")
        elif self.steps + 1 >= MOST_UPDATES:
            self.finish(f"The run ends after {MOST_UPDATES} updates.")

    def draw(self) -> Picture:
        updates = Axis(1, MOST_UPDATES, "updates", log=True)
        samples = Axis(1, 2e5, "samples used", log=True)
        by_update = Plot("Progress for each update", updates, EXCESS, height=215)
        by_work = Plot("Progress for the work done", samples, EXCESS, height=215)
        by_work.moment(BIRDS, "one epoch", dash="dotted")
        for fit, colour, dash in [(self.mini, "purple", "solid"), (self.full, "ink", "dashed")]:
            excess = fit.excess[1:].clip(EXCESS.low, EXCESS.high)
            by_update.line(np.arange(1, len(fit.path)), excess, colour, width=1.4, dash=dash)
            by_work.line(fit.used[1:], excess, colour, width=1.4, dash=dash)
        recent = self.mini.excess[-max(1, min(self.steps // 2, 200)) :].mean()
        made = plural(len(self.mini.path) - 1, "update")
        return Picture(
            self._birds(),
            self._map(),
            by_update,
            by_work,
            sentence=f"Batches of {self.batch_size} have made {made} in "
            f"{number(self.mini.used[-1] / BIRDS, 2)} epochs. Of late the loss has averaged "
            f"{number(round(recent, 12))} above the least.",
        )

    def _birds(self) -> Plot:
        birds = penguins()
        across, up = Axis(168, 235, "flipper length (mm)"), Axis(2.4, 6.6, "body mass (kg)")
        plot = Plot("The line", across, up, height=250)
        plot.points(birds.measured[:, 0], birds.measured[:, 1], "blue", size=2.2, opacity=0.5)
        x, y = birds.scaling.undo(self.mini.batch).T
        faint = 1 if self.batch_size < 100 else 0.3
        plot.points(x, y, "orange", size=5, hollow=True, opacity=faint, label="last batch")
        ends = np.array([-3.0, 3.0])
        for fit, colour, dash in [(self.mini, "purple", "solid"), (self.full, "ink", "dashed")]:
            w, b = fit.path[-1]
            x, y = birds.scaling.undo(np.column_stack([ends, w * ends + b])).T
            plot.line(x, y, colour, dash=dash)
        return plot

    def _map(self) -> Plot:
        across, up = Axis(-0.3, 1.7, "weight w"), Axis(-1.1, 0.4, "bias b")
        plot = Plot("The path of w and b", across, up, height=250, equal=True)
        for radius in np.arange(0.2, 1.7, 0.2):
            plot.ellipse(tuple(penguins().best), radius, "blue", opacity=0.04, stroke="grid")
        w, b = self.mini.trail.T
        plot.line(w, b, "purple", width=1, opacity=0.8, label=f"batches of {self.batch_size}")
        plot.points(w[-1], b[-1], "purple", size=5)
        w, b = self.full.trail[:200].T
        plot.line(w, b, "ink", width=1.5, dash="dashed", label="all at once")
        plot.points(penguins().best[0], 0, "ink", shape="cross")
        return plot


class BatchGradients(Diagram):
    def draw(self) -> Picture:
        rng, width = np.random.default_rng(0), HALF if is_narrow() else (WIDE - 20) // 3
        panels = []
        for size in (1, 9, 81):
            across, up = (
                Axis(-1.5, 3.5, "−∂L/∂w", whole=True),
                Axis(-1.5, 3.5, "−∂L/∂b", whole=True),
            )
            plot = Plot(f"Batches of {size}", across, up, width=width, height=240, equal=True)
            tips = np.array([self.downhill(rng.permutation(BIRDS)[:size]) for _ in range(40)])
            plot.segments(0 * tips, tips, "purple", opacity=0.3)
            plot.points(tips[:, 0], tips[:, 1], "purple", size=2.5)
            plot.arrow((0, 0), tuple(self.downhill(np.arange(BIRDS))), "ink", width=2.5)
            panels.append(plot)
        return Picture(
            *panels,
            sentence="Which way is down? The arrow is the answer from all 342 penguins, and each "
            "dot is the answer from one batch. Nine times the batch gives about a third of the "
            "scatter.",
        )

    @staticmethod
    def downhill(rows: Vector) -> Vector:
        unit = line_at(START)
        with uncompiled():
            unit.backpropagate(penguins().x[rows, None], penguins().y[rows])
        return -unit.gradient
