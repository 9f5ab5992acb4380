"""A map's training, cut into steps that a lab can show."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from ilab.compute import Matrix, Vector, uncompiled
from ilab.models import som
from ilab.models.som_grid import Grid

STEPS = 200
GLIDE = 0.1
ENDED = "The schedule has run out."


@dataclass
class Run:
    """`STEPS` steps that present `total` random samples, or that each make one batch update.

    The first steps take very few samples, because the map sorts itself out too quickly to watch.
    """

    X: Matrix
    grid: Grid
    weights: Matrix
    rng: Generator
    total: int
    done: int = 0

    @property
    def seen(self) -> int:
        return self.done + (self.total - STEPS) * self.done**2 // STEPS**2

    @property
    def progress(self) -> float:
        return self.seen / self.total

    def advance(self, rate: float, radii: tuple[float, float], batch: bool = False) -> None:
        first = self.seen
        self.done += 1
        progress = np.arange(first, self.seen) / self.total
        reach = radius_at(radii, progress)
        if batch:
            with uncompiled():  # a small batch is quick without a compile
                self.weights = som.batch_update(self.weights, self.X, self.grid, reach[-1])
        else:
            order = self.rng.integers(len(self.X), size=len(progress), dtype=np.int64)
            cells, spacing = self.grid.cells, self.grid.spacing
            som.organise(self.weights, self.X, order, cells, spacing, rate * (1 - progress), reach)

    @uncompiled()  # a small batch is quick without a compile
    def glide(self, radii: tuple[float, float]) -> None:
        """Part of a batch update. Whole ones, or single samples, would make a painted map flash."""
        radius = float(radius_at(radii, self.done / STEPS))
        means = som.batch_update(self.weights, self.X, self.grid, radius)
        self.weights += GLIDE * (means - self.weights)
        self.done += 1

    @uncompiled()
    def errors(self) -> tuple[float, float]:
        """The quantisation error and the topographic error."""
        units, X = self.weights, self.X
        return som.quantisation_error(units, X), som.topographic_error(units, X, self.grid)


def radius_at(radii: tuple[float, float], progress: Vector | float) -> Vector:
    """The radius shrinks from the first to the last, or stays at the first if that is smaller."""
    return som.shrink(radii[0], min(radii), progress)
