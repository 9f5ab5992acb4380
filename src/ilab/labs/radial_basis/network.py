"""A whole radial basis network: k-means, then widths, then least squares."""

import numpy as np
from numpy.random import Generator

from ilab.compute import uncompiled
from ilab.data import points
from ilab.draw import Picture, number, plural
from ilab.interaction import Choice, Lab, Slider
from ilab.interaction.own_tables import TakesSamples
from ilab.labs.radial_basis.plane import scatter, square_for
from ilab.models import kmeans
from ilab.models.rbf import RBFClassifier, usual_width


class RadialNetworkLab(Lab):
    """Let k-means place the units, and least squares weigh them."""

    random = True

    units = Slider(1, 60, default=40, restarts=True)
    factor = Slider(0.1, 10, default=1.0, log=True, label="Width, in gaps")
    dataset = Choice("spiral", "circle", "xor", label="Data", rearranges=True)
    yours = TakesSamples(2, "two classes", fewest=8, most=600)

    def arrange(self, rng: Generator) -> None:
        self.X, self.y = points.CLASSIFICATION[self.dataset](rng, 480, 0.15)
        if samples := self.yours:
            # Deal each class out in turn, so that the training half has its share of both.
            order = rng.permutation(len(samples.y))
            order = order[np.argsort(samples.y[order], kind="stable")]
            rarer_first = order if 2 * samples.y.sum() > len(order) else order[::-1]
            order = np.append(rarer_first[::2], rarer_first[1::2])
            self.X, self.y = samples.fitted(1).apply(samples.X)[order], samples.y[order]
        half = (len(self.y) + 1) // 2
        self.train, self.test = slice(half), slice(half, None)

    @uncompiled()  # so little work is not worth the wait for a compile
    def start(self, rng: Generator) -> None:
        X = self.X[self.train]
        self.centres = kmeans.lloyd(X, kmeans.spread_out(X, self.units, rng)).centres
        self.gap = usual_width(X, self.centres) / 2

    @uncompiled()
    def fitted(self) -> tuple[RBFClassifier, list[float]]:
        """The network, and its accuracy on the training and the test points."""
        model = RBFClassifier(self.centres, self.factor * self.gap, rescale=False)
        model.fit(self.X[self.train], self.y[self.train])
        return model, [model.score(self.X[part], self.y[part]) for part in (self.train, self.test)]

    @uncompiled()
    def draw(self) -> Picture:
        model, (seen, unseen) = self.fitted()
        hidden, output = (square_for(t, self.yours) for t in ("The hidden layer", "The output"))
        features, width = model.features(output.grid(48)), self.factor * self.gap
        hidden.field(
            features.max(axis=1).reshape(48, 48), "purple", 0, 1, opacity=0.6, label="largest φ"
        )
        hidden.points(
            self.X[self.train, 0],
            self.X[self.train, 1],
            "muted",
            size=2,
            label="sample, unlabelled",
        )
        hidden.points(
            self.centres[:, 0], self.centres[:, 1], "ink", shape="cross", size=3.5, label="centre"
        )
        scores = (features @ model.coef_[0] + model.intercept_[0]).reshape(48, 48)
        output.field(scores, opacity=0.4, label="score")
        output.contour(scores)
        scatter(
            output,
            self.X[self.train],
            self.y[self.train],
            3,
            self.yours.classes if self.yours else (),
        )
        return Picture(
            hidden,
            output,
            sentence=f"{plural(len(self.centres), 'unit')} of width {number(width)}: "
            f"{seen:.0%} of the training points are right, and {unseen:.0%} of fresh ones.",
        )
