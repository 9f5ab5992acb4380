"""Painting on a grid of cells."""

import numpy as np

from ilab.compute import Array

Cell = tuple[int, int]


class Brush:
    """A stroke turns its first cell from blank to 1 or back, and paints the rest to match."""

    def __init__(self, blank: int) -> None:
        self.blank, self.ink = blank, 1
        self.last: Cell | None = None

    def paint(self, cells: Array, at: Cell, first: bool) -> None:
        if first:
            self.ink, self.last = self.blank if cells[at] == 1 else 1, None
        # A quick hand skips cells, so paint all the way from the last one.
        rows, columns = np.linspace(self.last or at, at, max(cells.shape)).round().astype(int).T
        cells[rows, columns], self.last = self.ink, at
