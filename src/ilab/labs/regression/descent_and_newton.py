"""Gradient descent and Newton's method fit the same logistic curve."""

from dataclasses import dataclass, field
from functools import cache

import numpy as np
from numpy.random import Generator

from ilab import data
from ilab.compute import Indices, Matrix, Vector
from ilab.data.classics import study_hours
from ilab.draw import Axis, MatrixPanel, Picture, Plot, number, plural
from ilab.interaction import Choice, Lab, Pointer, Slider, Toggle
from ilab.interaction.own_tables import Samples, TakesSamples, clipped
from ilab.models.log_loss import Spot
from ilab.models.logistic_regression import LogisticRegression, confusion_matrix, unscaled
from ilab.models.network.activations import sigmoid
from ilab.models.network.losses import log_loss

MOST_STEPS = 1000
CLOSE = 1e-6  # a loss this near the least counts as arrived
FAR = 1e3  # a weight this large counts as lost
GRID = 44
STYLES = {"descent": ("orange", "solid", "circle"), "Newton": ("purple", "dashed", "square")}


@dataclass
class Scene:
    """One input and two classes. The model sees (x − centre) / spread."""

    x: Vector
    y: Vector
    axis: Axis
    classes: tuple[str, str]
    standardised: bool
    separable: bool = False

    def __post_init__(self) -> None:
        self.X = self.seen(self.x)[:, None]
        self.biases = Axis(-5, 5, "bias b") if self.standardised else Axis(-7.5, 2.5, "bias b")
        self.weights = Axis(-2, 4.4, "weight w")
        self.best, self.least = np.full(2, FAR), 0.0
        if not self.separable:
            model = LogisticRegression().fit(self.X, self.y)
            self.best = np.append(model.intercept_, model.coef_)
            self.least = self.loss(self.best)
        # Widen the map if the way leads off it, as it may with a reader's own table.
        b, w = (0, 0) if self.separable else self.best
        if self.standardised and (max(abs(b), w) > 4.4 or np.cov(self.x, self.y)[0, 1] < 0):
            reach = max(3.2, 1.3 * abs(w), 0.85 * abs(b))
            self.biases = Axis(-reach / 0.64, reach / 0.64, "bias b")
            self.weights = Axis(-reach, reach, "weight w")
        b, w = Plot("", self.biases, self.weights).grid(GRID).T
        pairs, counts = np.unique(np.c_[self.X, self.y], axis=0, return_counts=True)
        losses = log_loss(np.outer(w, pairs[:, 0]) + b[:, None], pairs[:, 1]) @ counts / len(self.y)
        self.heights = np.log(losses - self.least + 0.02).reshape(GRID, GRID)

    def seen(self, x: Vector) -> Vector:
        return np.asarray((x - self.x.mean()) / self.x.std()) if self.standardised else x

    def loss(self, at: Vector) -> float:
        return Spot(unscaled(self.X, self.y), at[None]).loss


@cache
def scene(name: str, standardised: bool) -> Scene:
    if name == "penguins":
        birds = data.penguins().complete("body_mass_g", "sex")
        mass, male = birds["body_mass_g"] / 1000, 1.0 * (birds["sex"] == "male")
        return Scene(mass, male, Axis(2, 7, "body mass (kg)"), ("female", "male"), standardised)
    hours, passed = study_hours()
    separable = name == "separable"
    passed = 1.0 * (hours > 2.6) if separable else passed
    return Scene(
        hours, passed, Axis(0, 6, "hours of study"), ("fail", "pass"), standardised, separable
    )


def own_scene(samples: Samples) -> Scene:
    x, y, (negative, positive) = samples.X[:, 0], samples.y, samples.classes
    separable = x[y == 0].max() <= x[y == 1].min() or x[y == 1].max() <= x[y == 0].min()
    axis = Axis.around(x, clipped(samples.names[0], 32))
    return Scene(x, y, axis, (clipped(negative, 12), clipped(positive, 12)), True, separable)


@dataclass
class Walker:
    """The places (b, w) that one method has been, and how far above the least loss each was."""

    path: list[Vector]
    gaps: list[float] = field(default_factory=list)
    lost: bool = False
    leap: Vector = field(default_factory=lambda: np.zeros(2))  # the last step that it tried

    @property
    def done(self) -> bool:
        return self.lost or self.gaps[-1] < CLOSE


class DescentAndNewtonLab(Lab):
    """Two methods set out from the same weights to find the best logistic curve."""

    instructions = "On the map, bluer is lower. Click it to start from there."
    pace = 10
    still_steps = 40

    learning_rate = Slider(0.01, 10, default=1.0, log=True, label="Learning rate η")
    cutoff = Slider(0.05, 0.95, default=0.5, step=0.05, label="Threshold")
    dataset = Choice("study hours", "penguins", "separable", label="Data", rearranges=True)
    judged = Choice("Newton", "descent", label="Decisions by")
    standardise = Toggle(label="Standardise the input", rearranges=True)
    yours = TakesSamples(1, "two classes", replaces=("dataset", "standardise"))

    def arrange(self, rng: Generator) -> None:
        self.scene = own_scene(self.yours) if self.yours else scene(self.dataset, self.standardise)
        self.origin = np.zeros(2)

    def start(self, rng: Generator) -> None:
        gap = self.scene.loss(self.origin) - self.scene.least
        self.walkers = {name: Walker([self.origin], [gap]) for name in STYLES}

    def tap(self, pointer: Pointer) -> None:
        self.origin = np.array([pointer.x, pointer.y])
        self.reset()

    def advance(self) -> None:
        X, y = self.scene.X, self.scene.y
        for name, walker in self.walkers.items():
            if walker.done:
                continue
            rate, (b, *w) = self.learning_rate if name == "descent" else 1, walker.path[-1]
            w_next, b_next = LogisticRegression.step(w, b, X, y, rate, name.lower())
            at = np.append(b_next, w_next)
            walker.leap = at - walker.path[-1]
            # Where every probability has rounded to 0 or 1, Newton has no curvature to go by.
            walker.lost = not (np.abs(at).max() < FAR and walker.leap.any())
            if not walker.lost:
                walker.path.append(at)
                walker.gaps.append(self.scene.loss(at) - self.scene.least)
        if all(walker.done for walker in self.walkers.values()):
            self.finish("Both methods have stopped.")
        elif self.steps + 1 >= MOST_STEPS:
            self.finish(f"Stopped after {MOST_STEPS:,} steps.")

    def probability(self, name: str, x: Vector) -> Vector:
        b, w = self.walkers[name].path[-1]
        return np.asarray(sigmoid(w * self.scene.seen(x) + b))

    @property
    def confusion(self) -> Indices:
        said = self.probability(self.judged, self.scene.x) >= self.cutoff
        return confusion_matrix(self.scene.y, said, classes=(0, 1))

    def draw(self) -> Picture:
        right = f"{self.confusion.trace()} of {len(self.scene.y)}"
        reports = " ".join(map(self._report, self.walkers))
        return Picture(
            self._curves(),
            self._map(),
            self._matrix(),
            self._progress(),
            sentence=f"{reports} {self.judged.capitalize()} gets {right} right.",
        )

    def _report(self, name: str) -> str:
        walker, who = self.walkers[name], name.capitalize()
        steps, (b, w) = plural(len(walker.path) - 1, "step"), walker.path[-1]
        place = f"w = {number(w, 2)}, b = {number(b, 2)}"
        if walker.lost:
            return f"{who} is lost: with so little curvature it would leap out of sight."
        if walker.done and self.scene.separable:
            return f"{who} was halted at {place}, or it would grow for ever."
        if walker.done:
            return f"{who} reached {place} in {steps}."
        climbs = (np.diff(walker.gaps[-4:]) > 0).any()
        return f"{who} is at {place}{', and overshooting' if climbs else ''}."

    def _curves(self) -> Plot:
        scene = self.scene
        chance = Axis(-0.12, 1.12, f"probability of “{scene.classes[1]}”", ticks=(0, 0.5, 1))
        plot = Plot("The curves", scene.axis, chance, height=250)
        plot.level(self.cutoff, "threshold", dash="dotted")
        x = np.linspace(scene.axis.low, scene.axis.high, 121)
        for name, (colour, dash, _) in STYLES.items():
            plot.line(x, self.probability(name, x), colour, width=2.5, dash=dash, label=name)
        crowd = len(scene.y) > 50
        y = scene.y + crowd * 0.14 * ((0.618034 * np.arange(len(scene.y))) % 1 - 0.5)
        wrong = (self.probability(self.judged, scene.x) >= self.cutoff) != scene.y
        size = 2.5 if crowd else 4.5
        plot.points(scene.x[~wrong], y[~wrong], "blue", size=size, label="right")
        plot.points(scene.x[wrong], y[wrong], "red", shape="cross", size=1.2 * size, label="wrong")
        return plot

    def _map(self) -> Plot:
        scene = self.scene
        plot = Plot("The loss, from above", scene.biases, scene.weights, height=250, equal=True)
        plot.field(-scene.heights, "blue", -2.5, 4, opacity=0.6)
        plot.contour(scene.heights, np.log([0.04, 0.12, 0.4, 1.2, 3.5]), "grey", width=0.7)
        for name, (colour, dash, shape) in STYLES.items():
            walker = self.walkers[name]
            path: Matrix = np.array(walker.path)
            plot.line(path[:, 0], path[:, 1], colour, width=1.4, dash=dash, opacity=0.65)
            if walker.lost and 0 < (length := np.hypot(*walker.leap)) < np.inf:
                towards = path[-1] + 2.5 * walker.leap / length
                plot.arrow(tuple(path[-1]), tuple(towards), colour, width=2, dash=dash)
            plot.points(path[:10, 0], path[:10, 1], colour, shape=shape, size=3, label=name)
            plot.points(path[-1, 0], path[-1, 1], colour, shape=shape, size=5)
        plot.points(scene.best[0], scene.best[1], "ink", size=8, hollow=True, label="least loss")
        plot.surface("start", "Starting weights")
        return plot

    def _matrix(self) -> MatrixPanel:
        counts, classes = self.confusion, self.scene.classes
        kinds = [["true negative", "false positive"], ["false negative", "true positive"]]
        matrix = MatrixPanel(
            "The confusion matrix",
            counts * [[1, -1], [-1, 1]],
            classes,
            classes,
            row_title="truth",
            column_title="decision",
            words=[["", ""], ["", ""]],
            limit=len(self.scene.y) / 2,
            cell=(112, 72),
        )
        for (i, j), count in np.ndenumerate(counts):
            matrix.text((j, i), str(count), size=20, bold=True, offset=(0, -9))
            matrix.text((j, i), kinds[i][j], offset=(0, 15))
        return matrix

    def _progress(self) -> Plot:
        gaps = Axis(CLOSE, 100, "loss − least loss", log=True)
        plot = Plot("How far there is to go", Axis.growing(self.steps, "step"), gaps, height=230)
        for name, (colour, dash, shape) in STYLES.items():
            left = np.clip(self.walkers[name].gaps, gaps.low, gaps.high)
            plot.line(np.arange(len(left)), left, colour, dash=dash, label=name)
            plot.points(len(left) - 1, left[-1], colour, shape=shape)
        return plot
