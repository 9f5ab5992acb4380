"""Optimisers on landscapes of two weights."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.random import Generator

from ilab.compute import Matrix, Vector
from ilab.draw import HALF, WIDE, Axis, Picture, Plot, is_narrow, number
from ilab.interaction import Choice, Diagram, Lab, Pointer, Slider
from ilab.models.landscapes import LANDSCAPES, stepped, walk
from ilab.models.network import Optimiser

MOST_STEPS = 400
HOME = 1e-3  # a loss this low counts as the bottom
RIDGE = 0.25  # a click this near the ridge of the saddle is meant for it
FAR = 1e6  # a weight this large counts as lost
GRID = 64
ACROSS, UP = Axis(-4.5, 4.5, "weight w_{1}"), Axis(-3.5, 3.5, "weight w_{2}")
DECADES = {1e-6: "≤10^{−6}", 1e-3: "10^{−3}", 1.0: "1", 1e3: "10^{3}"}
LOSSES = Axis(1e-6, 1e3, "loss", log=True, ticks=DECADES)
STARTS = {
    "bowl": (-4, 2),
    "ravine": (-4, 2),
    "slanting ravine": (-3 * 2**0.5, -(2**0.5)),  # the same start, turned with the ravine
    "saddle": (0.001, 3),
    "bumpy": (-4, 2.7),
}
FORMS = {"last step": "momentum", "running average": "averaged momentum"}
STYLES = {
    "RMSProp": ("green", "dotted", "square"),
    "momentum": ("purple", "dashed", "triangle"),
    "Adam": ("ink", "solid", "diamond"),
    "plain": ("orange", "solid", "circle"),
}


@cache
def heights(surface: str) -> Matrix:
    """The logarithm of the loss over the map, so that the floor shows as well as the walls."""
    grid = Plot("", ACROSS, UP).grid(GRID)
    return np.asarray(np.log(LANDSCAPES[surface].loss(grid) + 0.1).reshape(GRID, GRID))


def shade(plot: Plot, surface: str) -> None:
    """Draw a landscape from above, with low ground the most deeply shaded."""
    level, extent = heights(surface), (ACROSS.low, ACROSS.high, UP.low, UP.high)
    plot.field(-level, "blue", -level.max(), -level.min(), extent=extent, opacity=0.45)
    lines = np.linspace(level.min(), level.max(), 18 if surface == "bumpy" else 9)[1:-1]
    plot.contour(level, lines, "grey", extent=extent, width=0.7, opacity=0.7)


@dataclass
class Racer:
    optimiser: Optimiser
    path: list[Vector]
    losses: list[float]
    lost: bool = False

    @property
    def arrival(self) -> int | None:
        """The step since which the loss has stayed at the bottom, if that is ten steps or more."""
        since = int(np.flatnonzero(np.array([np.inf, *self.losses]) >= HOME)[-1])
        return since if len(self.losses) - since >= 10 else None

    def report(self) -> str:
        if self.lost:
            return "overshot and diverged"
        if self.arrival is not None:
            return f"home since step {self.arrival}"
        return f"loss {number(self.losses[-1])}"


class OptimiserRaceLab(Lab):
    """Four rules leave the same place with the same learning rate. Bluer ground is lower."""

    instructions = "Click the map to start from there."
    pace = 20
    still_steps = 100

    surface = Choice(*LANDSCAPES, default="ravine", rearranges=True)
    learning_rate = Slider(0.01, 1.0, default=0.18, step=0.01, label="Learning rate η")
    momentum = Slider(0.0, 0.99, default=0.8, step=0.01, label="Momentum γ, β, β_{1}")
    form = Choice(*FORMS, label="Form of momentum", restarts=True)
    shown = Choice("all", *reversed(STYLES), label="Paths shown")

    def arrange(self, rng: Generator) -> None:
        self.landscape = LANDSCAPES[self.surface]
        self.origin = np.array(STARTS[self.surface], float)

    def start(self, rng: Generator) -> None:
        rules = {"plain": "sgd", "momentum": FORMS[self.form], "RMSProp": "rmsprop", "Adam": "adam"}
        loss = self.landscape.loss(self.origin)
        self.racers = {
            name: Racer(Optimiser(rule), [self.origin], [loss]) for name, rule in rules.items()
        }

    def tap(self, pointer: Pointer) -> None:
        on_ridge = self.surface == "saddle" and abs(pointer.x) < RIDGE
        self.origin = np.round([0 if on_ridge else pointer.x, pointer.y], 1)
        self.reset()

    def advance(self) -> None:
        for racer in self.racers.values():
            if racer.lost:
                continue
            optimiser, w = racer.optimiser, racer.path[-1]
            optimiser.learning_rate, optimiser.momentum = self.learning_rate, self.momentum
            w = stepped(optimiser, w, self.landscape.gradient(w))
            racer.lost = bool(np.abs(w).max() > FAR)
            if not racer.lost:
                racer.path.append(w)
                racer.losses.append(self.landscape.loss(w))
        if self.steps + 1 >= MOST_STEPS:
            self.finish(f"The race ends after {MOST_STEPS} steps.")

    def draw(self) -> Picture:
        ground = Plot("The loss, from above", ACROSS, UP, height=300, equal=True)
        shade(ground, self.surface)
        steps = Axis(0, next(end for end in (100, 200, MOST_STEPS) if self.steps <= end), "step")
        progress = Plot("Loss after each step", steps, LOSSES, height=ground.height)
        for name, (colour, dash, shape) in STYLES.items():
            racer, opacity = self.racers[name], 1 if self.shown in ("all", name) else 0.15
            x, y = np.array(racer.path).T
            width = 2.4 if dash == "dotted" else 1.5
            ground.line(x, y, colour, width=width, dash=dash, opacity=opacity)
            ground.points(x[-1], y[-1], colour, shape=shape, size=5.5, opacity=opacity, label=name)
            loss = np.maximum(racer.losses, LOSSES.low)
            at = np.arange(len(loss))
            progress.line(at, loss, colour, width=width, dash=dash, opacity=opacity, label=name)
            progress.points(at[-1], loss[-1], colour, shape=shape, opacity=opacity)
        progress.level(HOME, "home")
        ground.points(self.origin[0], self.origin[1], "ink", size=8, hollow=True)
        ground.surface("start", "Starting weights")
        reports = "; ".join(f"{name}: {racer.report()}" for name, racer in self.racers.items())
        return Picture(ground, progress, sentence=f"Step {self.steps}. P{reports[1:]}.")


class RavineRates(Diagram):
    def draw(self) -> Picture:
        panels, width = [], HALF if is_narrow() else (WIDE - 20) // 3
        across, up = Axis(-4.3, 0.4, ACROSS.label), Axis(-3.4, 3.4, UP.label)
        for rate, verdict in [(0.05, "crawls"), (0.18, "zigzags"), (0.21, "diverges")]:
            plot = Plot(f"η = {rate} {verdict}", across, up, width=width, height=220)
            shade(plot, "ravine")
            x, y = walk(Optimiser("sgd", rate), LANDSCAPES["ravine"].gradient, (-4, 1), 12).T
            plot.line(x, y, "orange", width=1)
            plot.points(x, y, "orange", size=2.2)
            plot.points(0, 0, "ink", shape="cross", size=4)
            panels.append(plot)
        return Picture(
            *panels,
            sentence="Twelve steps of plain descent from (−4, 1). The steep walls limit "
            "the rate, and no rate that they allow gets far along the floor towards the cross.",
        )
