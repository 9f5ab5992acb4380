"""Four word vectors in a plane, whose axes can be turned."""

import numpy as np
from numpy.random import Generator

from ilab.compute import Matrix
from ilab.draw import Axis, MatrixPanel, Picture, Plot, number
from ilab.interaction import Lab, Pointer, Slider
from ilab.models.embeddings import cosines

WORDS = {"cat": (3, 4), "kitten": (1.5, 2), "dog": (4, 3), "bread": (-4, 3)}
COLOURS = ("blue", "purple", "green", "orange")
LONGEST = 5.5


class CosineLab(Lab):
    """Compare four made-up word vectors by angle, and turn them all together."""

    instructions = "Drag the tip of an arrow."

    turn = Slider(-180, 180, default=0, unit="degrees")

    def arrange(self, rng: Generator) -> None:
        self.unturned = np.array(list(WORDS.values()), float)

    @property
    def rotation(self) -> Matrix:
        cos, sin = np.cos(np.radians(self.turn)), np.sin(np.radians(self.turn))
        return np.array([[cos, sin], [-sin, cos]])

    @property
    def vectors(self) -> Matrix:
        return np.asarray(np.round(self.unturned @ self.rotation, 12))

    def table(self) -> Matrix:
        """The cosine of every pair."""
        return np.array([cosines(self.vectors, vector) for vector in self.vectors])

    def drag(self, pointer: Pointer) -> None:
        tip = np.round([pointer.x, pointer.y], 1)
        if length := float(np.linalg.norm(tip)):  # a vector of no length has no angle
            self.unturned[pointer.index] = min(1, LONGEST / length) * tip @ self.rotation.T

    def draw(self) -> Picture:
        names, vectors, table = list(WORDS), self.vectors, self.table()
        across, up = Axis(-7, 7, "component 1"), Axis(-6, 6, "component 2")
        plane = Plot("The vectors", across, up, height=300, equal=True)
        for k in np.argsort(-np.linalg.norm(vectors, axis=1)):  # so that none hides a shorter one
            plane.arrow((0, 0), tuple(vectors[k]), COLOURS[k], width=2.5)
        for tip, name, colour in zip(vectors.tolist(), names, COLOURS, strict=True):
            plane.name(tip, name, colour, size=12)
        plane.handles("tip", vectors[:, 0], vectors[:, 1], names)
        matrix = MatrixPanel("Their cosines", table, names, names, places=2, limit=1, cell=(62, 52))
        cat, kitten, dog, _ = vectors
        return Picture(
            plane,
            matrix,
            sentence=f"“cat” is ({number(cat[0], 1)}, {number(cat[1], 1)}). Its cosine with "
            f"“kitten” is {number(table[0, 1], 2)}, at a distance of "
            f"{np.linalg.norm(cat - kitten):.2f}; with “dog” it is {number(table[0, 2], 2)}, at a "
            f"distance of {np.linalg.norm(cat - dog):.2f}.",
        )
