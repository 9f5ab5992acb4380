"""A curve built from Gaussian bumps."""

import numpy as np
from numpy.random import Generator

from ilab.compute import Vector, uncompiled
from ilab.draw import WIDE, Axis, Picture, Plot, number, plural
from ilab.interaction import Lab, Slider
from ilab.models.rbf import RBFRegressor

ALONG = np.linspace(-0.2, 1.4, 321)
INSIDE = (ALONG >= 0) & (ALONG <= 1)


def truth(x: Vector) -> Vector:
    return np.asarray(np.sin(2 * np.pi * x) + 0.4 * np.sin(5 * np.pi * x))


class GaussianBumpsLab(Lab):
    """Add up Gaussian bumps to fit a curve. You choose how many and how wide."""

    random = True

    units = Slider(2, 30, default=9)
    width = Slider(0.01, 1.0, default=0.08, log=True, label="Width s")

    def arrange(self, rng: Generator) -> None:
        self.x = (np.arange(40) + rng.uniform(0.2, 0.8, 40)) / 40
        self.y = truth(self.x) + rng.normal(0, 0.12, 40)

    @uncompiled()  # so little work is not worth the wait for a compile
    def fitted(self) -> tuple[RBFRegressor, Vector, float]:
        """The network, its output along the axis, and its error against the true curve."""
        centres = np.linspace(0, 1, self.units)[:, None]
        model = RBFRegressor(centres, self.width, rescale=False).fit(self.x[:, None], self.y)
        output = model.predict(ALONG[:, None])
        return model, output, float(np.sqrt(np.mean((output - truth(ALONG))[INSIDE] ** 2)))

    @uncompiled()
    def draw(self) -> Picture:
        model, output, error = self.fitted()
        axes = Axis(-0.2, 1.4, "input x"), Axis(-2, 2, "output")
        plot = Plot("A sum of bumps", *axes, width=WIDE, height=300)
        along = ALONG[:: 1 if self.width < 0.04 else 2]  # a wide bump needs fewer points
        for bump in (model.features(along[:, None]) * model.coef_).T:
            seen = np.abs(bump) > 0.005
            plot.line(along[seen], bump[seen], "purple", width=1, opacity=0.6)
        plot.line([], [], "purple", width=1, label="weighted bumps")
        plot.line(along[[0, -1]], model.intercept_, width=1.2, dash="dotted", label="bias b")
        plot.line(ALONG, output, "blue", width=2.5, label="their sum, plus the bias")
        plot.curve(truth, "muted", width=1.5, dash="dashed", label="true curve")
        plot.points(self.x, self.y, "ink", size=3, label="samples")
        plot.points(model.centres_, -1.92, "purple", shape="triangle", label="centres")
        return Picture(
            plot,
            sentence=f"{plural(self.units, 'bump')}, {number(1 / (self.units - 1))} apart and "
            f"{number(self.width)} wide. Between 0 and 1 their sum misses the true curve by "
            f"{number(error, 2)} (root mean square).",
        )
