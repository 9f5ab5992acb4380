"""A map of colours, whose three weights can be seen directly."""

from itertools import product

import numpy as np
from numpy.random import Generator

from ilab.draw import Picture, Sheet, number, plural
from ilab.interaction import Choice, Lab, Slider
from ilab.labs.som.run import ENDED, STEPS, Run, radius_at
from ilab.models.som import u_matrix
from ilab.models.som_grid import Grid

GRID = Grid(20, 28)
EXTENT = 5, 355, 250, 0
WIDEST_GAP = {"all colours": 0.13, "eight colours": 0.4}  # a scale that moved would flash


class ColourMapLab(Lab):
    """Flatten the three dimensions of colour onto a map."""

    pace = 20
    still_steps = STEPS
    random = True

    palette = Choice("all colours", "eight colours", label="Samples", rearranges=True)
    first_radius = Slider(0.0, 12.0, default=10.0, step=0.1)

    def arrange(self, rng: Generator) -> None:
        corners = np.array(list(product((0.08, 0.92), repeat=3)))
        self.X = rng.random((1000, 3)) if self.palette == "all colours" else corners

    def start(self, rng: Generator) -> None:
        self.run = Run(self.X, GRID, rng.random((len(GRID), 3)), rng, total=STEPS)

    def advance(self) -> None:
        self.run.glide((self.first_radius, 1))
        if self.run.done == STEPS:
            self.finish(ENDED)

    def draw(self) -> Picture:
        weights = self.run.weights
        colours = Sheet("Each unit's weights, as red, green and blue", height=254)
        colours.field(weights.reshape(GRID.rows, GRID.columns, 3), extent=EXTENT, smooth=False)
        gaps, ridges = u_matrix(weights, GRID), Sheet("The U-matrix", height=254)
        heights = gaps.reshape(GRID.rows, GRID.columns)
        ridges.field(
            heights,
            "blue",
            0,
            WIDEST_GAP[self.palette],
            extent=EXTENT,
            smooth=False,
            label="gap to neighbours",
        )
        ridges.polygon([5, 355, 355, 5], [0, 0, 250, 250], None, stroke="grey", width=0.6)
        radius = float(radius_at((self.first_radius, 1), self.run.progress))
        return Picture(
            colours,
            ridges,
            sentence=f"After {plural(self.run.done, 'step')} the radius is "
            f"{number(radius, 1)}, and neighbours differ in colour by {number(gaps.mean(), 2)} "
            "on average.",
        )
