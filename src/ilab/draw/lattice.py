"""A panel of square or hexagonal cells."""

import numpy as np
from numpy.typing import ArrayLike

from ilab.draw import legend, svg
from ilab.draw.axis import Axis
from ilab.draw.panel import TITLE_HEIGHT, Panel
from ilab.draw.picture import HALF
from ilab.draw.text import number
from ilab.models.som_grid import Grid

SHADES = 14


class Lattice(Panel):
    """One cell for each unit of a grid, at the grid's own positions, with the first row on top."""

    def __init__(self, title: str, grid: Grid, *, width: float = HALF, height: float = 270) -> None:
        self.grid = grid
        turns = np.radians(np.arange(30, 360, 60) if grid.hexagonal else np.arange(45, 360, 90))
        reach = 3**-0.5 if grid.hexagonal else 2**-0.5
        self.corners = reach * np.column_stack((np.cos(turns), np.sin(turns)))
        low = self.corners.min(axis=0)
        high = grid.positions.max(axis=0) - low
        room = np.array([width - 8, height - TITLE_HEIGHT - 6])
        self.cell = float(min(room / (high - low)))
        across, down = self.cell * (high - low)
        area = (width - across) / 2, TITLE_HEIGHT + (room[1] - down) / 2, across, down
        super().__init__(title, Axis(low[0], high[0]), Axis(high[1], low[1]), width, height, area)
        self._add(self._outlines(np.arange(len(grid))), svg.style(None, "grid", 0.8))

    def shade(
        self, values: ArrayLike, colour: str, low: float, high: float, label: str = ""
    ) -> None:
        """Fade a colour in from `low` to `high`. A label adds a colour bar."""
        shares = (np.ravel(values) - low) / (high - low or 1)
        levels = np.rint(SHADES * shares.clip(0, 1))
        ramp, width = "", legend.BAR / (SHADES + 1)
        for level in range(1, SHADES + 1):
            tint = svg.style(colour, opacity=0.9 * level / SHADES)
            self._add(self._outlines(levels == level), tint)
            ramp += svg.path(f"M{level * width:g} 0h{width:g}v10h-{width:g}z", tint)
        if label:
            self._scale = legend.colour_bar(ramp, label, number(low), number(high))

    def fill(self, units: ArrayLike, colour: str, opacity: float) -> None:
        """Tint the cells that a mask or a list picks out."""
        self._add(self._outlines(units), svg.style(colour, opacity=opacity))

    def outline(self, units: ArrayLike, colour: str = "ink", dash: str = "solid") -> None:
        """Draw attention to cells."""
        self._add(self._outlines(units), svg.style(None, colour, 2, dash))

    def _outlines(self, units: ArrayLike) -> str:
        first = self.grid.positions[np.asarray(units)].reshape(-1, 2) + self.corners[0]
        sides = np.diff(self.corners, axis=0).ravel() * self.cell
        rest = "l" + " ".join(f"{side:.2f}" for side in sides.tolist()) + "z"
        return svg.repeat("M%.1f %.1f" + rest, *self.to_pixels(*first.T))
