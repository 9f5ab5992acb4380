"""Two Gaussian units, and the space that their answers span."""

import numpy as np
from numpy.random import Generator

from ilab.compute import Matrix, uncompiled
from ilab.data import points
from ilab.draw import Axis, Picture, Plot, number, plural
from ilab.interaction import Choice, Lab, Pointer
from ilab.labs.radial_basis.plane import scatter, square
from ilab.models.rbf import RBFClassifier

CORNERS = np.array([[0.0, 0.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0]])
COLOURS = ("purple", "green")
WIDTHS = 0.1, 1.2


class FeatureSpaceLab(Lab):
    """Place two Gaussian units so that a straight line can separate their answers."""

    instructions = "Drag a ring to move a unit, or its diamond to change the width."
    longest_caption = 85
    random = True

    dataset = Choice("xor", "xor clouds", "circle", "spiral", label="Data", rearranges=True)

    def arrange(self, rng: Generator) -> None:
        self.limits = -1.05, 1.05
        self.centres, self.widths = np.array([[-0.5, 0.5], [0.5, 0.4]]), np.full(2, 0.4)
        if self.dataset == "xor":
            self.X, self.y, self.limits = CORNERS, np.array([0, 1, 1, 0]), (-0.85, 1.85)
            self.centres, self.widths = CORNERS[[0, 3]], np.full(2, 0.5**0.5)
        else:
            self.X, self.y = points.CLASSIFICATION[self.dataset.split()[0]](rng, 120)

    @uncompiled()  # so little work is not worth the wait for a compile
    def fitted(self) -> tuple[RBFClassifier, Matrix]:
        """The network, and the points that it gets wrong."""
        model = RBFClassifier(self.centres, self.widths, 1e-6, rescale=False).fit(self.X, self.y)
        # A score of nothing but rounding is no answer, whatever its sign.
        return model, (2 * self.y - 1) * model.decision_function(self.X) < 1e-6

    def drag(self, pointer: Pointer) -> None:
        at = np.array([pointer.x, pointer.y])
        if pointer.target == "centre":
            self.centres[pointer.index] = (20 * at).round() / 20  # so that symmetry can be exact
        else:
            reach = np.linalg.norm(at - self.centres[pointer.index])
            self.widths[pointer.index] = np.clip(reach, *WIDTHS)

    @uncompiled()
    def draw(self) -> Picture:
        model, wrong = self.fitted()
        size = 7 if len(self.X) == 4 else 3.5
        plane = square("Input space", *self.limits)
        scores = model.decision_function(plane.grid(48)).reshape(48, 48).round(6)
        plane.field(np.tanh(4 * scores), opacity=0.2)
        plane.contour(scores, width=2)
        scatter(plane, self.X, self.y, size)
        x, y = self.X[wrong].T
        plane.points(x, y, "red", size=size + 3, hollow=True, opacity=0.6)
        self._show_units(plane)

        across, up = (Axis(-0.08, 1.08, f"φ_{{{j}}}, the answer of unit {j}") for j in (1, 2))
        space, features = (
            Plot("Feature space", across, up, height=340, equal=True),
            model.features(self.X),
        )
        w, b = model.coef_[0].round(6), float(model.intercept_[0].round(6))
        space.half_plane(w, b, "blue")
        space.half_plane(-w, -b, "orange")
        space.boundary(w, b, label="readout")
        scatter(space, features, self.y, size)
        x, y = features[wrong].T
        space.points(x, y, "red", size=size + 3, hollow=True, opacity=0.6, label="wrong")
        if self.dataset == "xor" and np.allclose(features[1], features[2]):
            space.name(tuple(features[1]), "2 corners", "blue", radius=size + 4, size=12)
        first, second = map(number, self.widths)
        return Picture(
            plane,
            space,
            sentence=f"With widths {first} and {second}, the least-squares line leaves "
            f"{plural(int(wrong.sum()), 'point')} of {len(wrong)} wrong.",
            tone="plain" if wrong.any() else "good",
        )

    def _show_units(self, plane: Plot) -> None:
        grips = self.centres.copy()
        # Each grip points to the middle of the picture, so that it stays within reach.
        grips[:, 0] += np.where(grips[:, 0] < np.mean(self.limits), 1, -1) * self.widths
        grips[:, 0] = grips[:, 0].clip(*self.limits)
        for j, colour in enumerate(COLOURS):
            (x, y), width, name = self.centres[j], float(self.widths[j]), f"unit {j + 1}"
            plane.ellipse((x, y), width, stroke=colour, dash=("dashed", "dotted")[j], label=name)
            plane.points(x, y, colour, size=11, hollow=True)
            plane.points(x, y, colour, size=13, hollow=True)
            plane.name((x, y), str(j + 1), colour, radius=14, size=14, bold=True)
            plane.points(grips[j, 0], y, colour, shape="diamond", size=6)
        plane.handles("width", grips[:, 0], grips[:, 1], "Width of unit")
        plane.handles("centre", self.centres[:, 0], self.centres[:, 1], "Centre of unit")
