"""Maps of penguins and of digits, and three ways to read them."""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from ilab import data
from ilab.compute import Indices, Matrix, Vector, uncompiled
from ilab.compute.groups import group_totals
from ilab.draw import SERIES, SHAPES, Picture, number, plural
from ilab.draw.lattice import Lattice
from ilab.interaction import Choice, Lab, Pointer
from ilab.interaction.own_tables import Samples, TakesSamples, clipped
from ilab.labs.som.run import ENDED, STEPS, Run
from ilab.models.kmeans import assign
from ilab.models.scaling import Scaling
from ilab.models.som import u_matrix
from ilab.models.som_grid import TOPOLOGIES, Grid

ROWS, COLUMNS = 8, 11
PIXELS = {"An upper pixel": 19, "A central pixel": 36, "A lower pixel": 53}
MEASURES = {
    "bill_length_mm": "Bill length (mm)",
    "bill_depth_mm": "Bill depth (mm)",
    "flipper_length_mm": "Flipper length (mm)",
    "body_mass_g": "Body mass (g)",
}


class Sample(NamedTuple):
    """What the map sees, the labels that it does not, and the way back to the original units."""

    X: Matrix
    codes: Indices
    names: list[str]
    scaling: Scaling


@cache
def load(name: str) -> Sample:
    if name == "digits":
        images, labels = data.digits()
        X, y = images.reshape(-1, 64)[:400], labels[:400]
    else:
        birds = data.penguins().complete(*MEASURES)
        X, y = np.asarray(birds[list(MEASURES)]), birds["species"]
    as_it_is = Scaling(np.zeros(X.shape[1]), np.ones(X.shape[1]))
    scaling = Scaling.standard(X) if name == "penguins" else as_it_is
    names, codes = np.unique(y, return_inverse=True)
    return Sample(
        scaling.apply(X), codes, [str(n).replace("Adelie", "Adélie") for n in names], scaling
    )


def of_table(samples: Samples) -> Sample:
    scaling, names = Scaling.standard(samples.X), samples.classes or ["any sample"]
    return Sample(scaling.apply(samples.X), samples.y.astype(np.int64), names, scaling)


class DataMapLab(Lab):
    """Train a map on real data without its labels, and then see where the labels fall."""

    instructions = "Click a cell to read its prototype."
    pace = 25
    still_steps = STEPS
    random = True

    dataset = Choice("penguins", "penguins, unscaled", "digits", label="Data", restarts=True)
    topology = Choice(*TOPOLOGIES, default="hexagonal", label="Grid", restarts=True)
    yours = TakesSamples(None, "classes, if any", most=2000)

    def arrange(self, rng: Generator) -> None:
        self.unit = 0

    def start(self, rng: Generator) -> None:
        self.sample = of_table(self.yours) if self.yours else load(self.dataset)
        self.has_digits = self.dataset == "digits" and not self.yours
        X, grid = self.sample.X, Grid(ROWS, COLUMNS, self.topology == "hexagonal")
        self.run = Run(X, grid, X[np.resize(rng.permutation(len(X)), len(grid))], rng, total=STEPS)

    def advance(self) -> None:
        self.run.glide((4, 0.6))
        if self.run.done == STEPS:
            self.finish(ENDED)

    def tap(self, pointer: Pointer) -> None:
        self.unit = pointer.index

    @uncompiled()  # one small search is not worth the wait for a compile
    def votes(self) -> Matrix:
        """How many samples of each class (across) each unit (down) wins."""
        X, codes, names, _ = self.sample
        ballots = np.eye(len(names))[codes]
        return group_totals(ballots, assign(X, self.run.weights), len(self.run.grid))[0]

    @uncompiled()
    def draw(self) -> Picture:
        grid, votes, digits = self.run.grid, self.votes(), self.has_digits
        prototypes = self.sample.scaling.undo(self.run.weights)
        gaps = u_matrix(self.run.weights, grid)
        if digits:
            first = self._gallery(prototypes)
            planes = [self._plane("The U-matrix", gaps, 0, gaps.max(), "blue")]
            planes += [self._plane(name, prototypes[:, k], 0, 16) for name, k in PIXELS.items()]
        else:
            first, planes = Lattice("The U-matrix", grid, height=250), self._planes(prototypes)
            first.shade(gaps, "blue", 0, float(gaps.max()), label="gap to neighbours")
        maps = [first, self._labels(votes)]
        for cells in maps:
            cells.outline([self.unit], "red")
            cells.handles("unit", grid.positions[:, 0], grid.positions[:, 1], "Unit", size=14)
        values = "" if digits else f", at ({'; '.join(map(number, prototypes[self.unit]))}),"
        share = votes.max(axis=1).sum() / votes.sum()
        purity = f"{share:.0%} of the samples have the commonest label of their unit. "
        return Picture(
            *maps,
            *planes,
            sentence=f"{purity * (votes.shape[1] > 1)}The outlined unit{values} wins "
            f"{plural(int(votes[self.unit].sum()), 'sample')}.",
        )

    def _labels(self, votes: Matrix) -> Lattice:
        title = "The commonest label at each unit" if votes.shape[1] > 1 else "Units that win"
        cells = Lattice(title, self.run.grid, height=250)
        leaders = np.where(votes.any(axis=1), votes.argmax(axis=1), -1)
        # Winners hop about while the map is unsettled, and a tint that followed them would flash.
        territories = self.run.grid.blur(votes, 1).argmax(axis=1)
        for code in range(len(self.sample.names)):
            again, place = divmod(code, len(SERIES))  # a colour's second use is deeper
            cells.fill(territories == code, SERIES[place], 0.36 if again else 0.16)
        for code, name in enumerate(self.sample.names):
            (x, y), colour = cells.grid.positions[leaders == code].T, SERIES[code % len(SERIES)]
            if self.has_digits:
                for at in zip(x, y, strict=True):
                    cells.text(at, name, size=14)
            else:
                shape, hollow = SHAPES[code % len(SHAPES)], code >= len(SHAPES)
                cells.points(x, y, colour, shape=shape, size=6, hollow=hollow, label=name)
        if self.has_digits:
            cells.points([], [], "grey", shape="square", opacity=0.4, label="a tint for each digit")
        return cells

    def _planes(self, prototypes: Matrix) -> list[Lattice]:
        titles = [clipped(n, 20) for n in self.yours.names] if self.yours else MEASURES.values()
        ranges = self.sample.scaling.undo(np.quantile(self.sample.X, (0.02, 0.98), axis=0))
        return [self._plane(*each) for each in zip(titles, prototypes.T, *ranges, strict=True)]

    def _plane(
        self, title: str, values: Vector, low: float, high: float, colour: str = "purple"
    ) -> Lattice:
        plane = Lattice(title, self.run.grid, width=175, height=142)
        plane.shade(values, colour, low, high)
        plane.points([], [], "grey", shape="square", hollow=True, label=number(low))
        plane.points([], [], colour, shape="square", size=5, label=number(high))
        return plane

    def _gallery(self, prototypes: Matrix) -> Lattice:
        gallery = Lattice("Each unit's prototype", self.run.grid, height=250)
        # One strip for each row of the grid, with three blank pixels after each image.
        images = prototypes.reshape(ROWS, COLUMNS, 8, 8).swapaxes(1, 2)
        strips = np.pad(images, ((0, 0), (0, 0), (0, 0), (0, 3))).reshape(ROWS, 8, -1)
        for (x, y), strip in zip(gallery.grid.positions[::COLUMNS], strips, strict=True):
            extent = x - 4 / 11, x - 4 / 11 + COLUMNS, y + 4 / 11, y - 4 / 11
            gallery.field(strip, "blue", 1, 13, extent=extent, smooth=False, label="ink")
        return gallery
