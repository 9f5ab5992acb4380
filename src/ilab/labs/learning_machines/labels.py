"""The same penguins, learned from with labels and without."""

from functools import cache

import numpy as np
from numpy.random import Generator

from ilab import data
from ilab.compute import Indices, Matrix, uncompiled
from ilab.draw import SERIES, SHAPES, Axis, Picture, Plot
from ilab.interaction import Choice, Lab, Pointer, Slider
from ilab.models.kmeans import KMeans
from ilab.models.logistic_regression import LogisticRegression, confusion_matrix
from ilab.models.scaling import Scaling

BILL, FLIPPER = Axis(30, 62, "bill length (mm)"), Axis(168, 235, "flipper length (mm)")
SPELLINGS = {"Adelie": "Adélie"}


@cache
def penguins() -> tuple[data.Table, Matrix, Scaling]:
    """The birds, their two measurements, and the scaling that both learners use."""
    birds = data.penguins().complete()
    X = np.asarray(birds[["bill_length_mm", "flipper_length_mm"]])
    return birds, X, Scaling.standard(X)


@cache
def clusters(k: int) -> KMeans:
    _, X, scaling = penguins()
    with uncompiled():  # quicker than compiling, for so few points
        return KMeans(k, n_init=3, random_state=0).fit(scaling.apply(X))


class WithAndWithoutLabelsLab(Lab):
    """Two machines see the same penguins. Only one of them is told any answers."""

    instructions = "Drag the ringed newcomer to ask both machines about it."
    random = True
    longest_caption = 230

    examples = Slider(3, 200, default=12, label="Labels given")
    question = Choice("species", "sex", label="Each label tells", restarts=True)
    groups = Slider(2, 6, default=3, label="Groups to find")

    def arrange(self, rng: Generator) -> None:
        self.newcomer = np.array([44.0, 203.0])

    def start(self, rng: Generator) -> None:
        birds, self.X, self.scaling = penguins()
        names, self.truth = np.unique(birds[self.question], return_inverse=True)
        self.names = [SPELLINGS.get(name, name) for name in names.tolist()]
        shuffled = rng.permutation(len(self.X))
        _, firsts = np.unique(self.truth[shuffled], return_index=True)  # one of each kind leads
        self.order = np.append(shuffled[firsts], np.delete(shuffled, firsts))
        self.changed("examples")

    def changed(self, name: str) -> None:
        if name == "examples":
            self.shown, self.hidden = np.split(self.order, [self.examples])
            lesson = self.scaling.apply(self.X[self.shown]), self.truth[self.shown]
            self.pupil = LogisticRegression(C=10).fit(*lesson)

    def drag(self, pointer: Pointer) -> None:
        self.newcomer = np.array([pointer.x, pointer.y])

    def guess(self, X: Matrix) -> Indices:
        return self.pupil.predict(self.scaling.apply(X))

    def group(self, X: Matrix) -> Indices:
        with uncompiled():
            return clusters(self.groups).predict(self.scaling.apply(X))

    @property
    def accuracy(self) -> float:
        """The share of the unlabelled birds that the taught machine gets right."""
        return float(np.mean(self.guess(self.X[self.hidden]) == self.truth[self.hidden]))

    @property
    def purity(self) -> float:
        """The share of birds that are of the commonest kind in their group."""
        counts = confusion_matrix(self.truth, clusters(self.groups).labels_)
        return float(counts.max(axis=0).sum() / len(self.X))

    def draw(self) -> Picture:
        taught = Plot("With labels: learn to name them", BILL, FLIPPER, height=310)
        for region, colour in zip(taught.territories(self._scores), SERIES, strict=False):
            taught.polygon(
                region[:, 0], region[:, 1], colour, opacity=0.13, stroke="muted", width=1
            )
        x, y = self.X[self.hidden].T
        taught.points(x, y, "grey", size=2.2, opacity=0.75, label="no label")
        for kind, name in enumerate(self.names):
            x, y = self.X[self.shown[self.truth[self.shown] == kind]].T
            size = 5.5 if self.examples < 50 else 4
            taught.points(x, y, SERIES[kind], shape=SHAPES[kind], size=size, label=name)

        alone, model = (
            Plot("Without labels: find groups", BILL, FLIPPER, height=310),
            clusters(self.groups),
        )
        centres = model.cluster_centers_
        biases = -(centres**2).sum(axis=1) / 2  # with which the nearest centre scores highest
        for region in alone.territories(lambda X: self.scaling.apply(X) @ centres.T + biases):
            alone.polygon(region[:, 0], region[:, 1], None, stroke="muted", width=1)
        alone.points(self.X[:, 0], self.X[:, 1], "grey", size=2.6, label="no label")
        homes = self.scaling.undo(centres)
        alone.segments(homes[model.labels_], self.X, "purple", width=0.6, opacity=0.25)
        alone.points(homes[:, 0], homes[:, 1], "purple", size=10, label="centre of a group")
        for k, (x, y) in enumerate(homes):
            alone.text((x, y), "ABCDEF"[k], "paper", bold=True)

        for plot in (taught, alone):
            x, y = self.newcomer
            plot.points(x, y, "ink", size=9, hollow=True)
            plot.points(x, y, "ink", size=3)
            plot.handles("newcomer", x, y, "Newcomer", size=15)
        name, letter = (
            self.names[self.guess(self.newcomer[None])[0]],
            "ABCDEF"[self.group(self.newcomer[None])[0]],
        )
        return Picture(
            taught,
            alone,
            sentence=f"From {self.examples} labels, the first machine gets {self.accuracy:.0%} of "
            f"the other {len(self.hidden)} birds right. It calls the newcomer “{name}”. The second "
            f"knows no names, and can only say “group {letter}”. Of all the birds, "
            f"{self.purity:.0%} are of the commonest {self.question} in their group.",
        )

    def _scores(self, X: Matrix) -> Matrix:
        scores = self.pupil.decision_function(self.scaling.apply(X))
        return scores if scores.ndim == 2 else np.column_stack([-scores, scores])
