"""A matrix or a table as a grid of cells."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ilab.draw import svg
from ilab.draw.axis import Axis
from ilab.draw.fields import Scale
from ilab.draw.panel import TITLE_HEIGHT, Panel
from ilab.draw.picture import HALF, is_narrow
from ilab.draw.text import as_plain, number, text_width

SMALLEST_TEXT = 9


class MatrixPanel(Panel):
    """Cells shaded by their values, with the numbers written in them where they fit.

    The cell in row i and column j is centred on (x, y) = (j, i). `words` replaces the numbers.
    `limit` is the value at which shading is full; by default, the largest.
    """

    def __init__(
        self,
        title: str,
        values: ArrayLike,
        rows: Sequence[str] = (),
        columns: Sequence[str] = (),
        *,
        row_title: str = "",
        column_title: str = "",
        words: Sequence[Sequence[str]] | None = None,
        places: int | None = None,
        colours: Scale = ("orange", "blue"),
        limit: float | None = None,
        cell: tuple[float, float] = (44, 30),
        width: float = HALF,
        height: float | None = None,
        label: str = "",
    ) -> None:
        """`cell` is the largest (width, height) of a cell. A label adds a colour bar.

        Give a `height` to a table whose rows come and go, and it will not move the page.
        """
        cells = np.atleast_2d(np.asarray(values, float))
        n, m = cells.shape
        self._table = cells, rows, columns
        width = min(width, HALF) if is_narrow() else width
        gutter = max((text_width(name) + 8 for name in rows), default=0) + 18 * bool(row_title)
        across = min(cell[0], (width - gutter - 6) / m)
        longest = max(map(text_width, columns), default=0)
        upright = longest <= across - 2
        header = (18 if upright else longest + 8) if columns else 2
        top = TITLE_HEIGHT * bool(title) + 18 * bool(column_title) + header
        down = min(cell[1], across, (height - top - 8) / n if height else cell[1])
        left = (width + gutter - across * m) / 2
        x, y = Axis(-0.5, m - 0.5), Axis(n - 0.5, -0.5)
        area = left, top, across * m, down * n
        super().__init__(title, x, y, width, height or top + down * n + 8, area)

        if words is None and across >= 14:
            words = [[number(value, places) for value in row] for row in cells.tolist()]
        widest = max((text_width(word, 1) for row in words or () for word in row), default=0)
        size = min(12, int(down - 3), int((across - 3) / (widest or 1)))
        written = words is not None and size >= SMALLEST_TEXT
        high = limit or float(np.abs(cells).max()) or 1
        low = 0 if isinstance(colours, str) else -high
        self.field(
            cells, colours, low, high, opacity=0.55 if written else 1, smooth=False, label=label
        )
        self._rule(n, m, every_cell=down >= 8)
        for i, row in enumerate(words if words and written else ()):
            for j, word in enumerate(row):
                self.text((j, i), word, "ink" if word.strip("0.") else "muted", size=size)

        name_size = min(12, int(down))
        for i, name in enumerate(rows):
            self.text((-0.5, i), name, size=name_size, anchor="end", offset=(-6, 0))
        for j, name in enumerate(columns):
            anchor, turn, lift = ("middle", 0, -10) if upright else ("start", -90, -5)
            self.text((j, -0.5), name, size=name_size, anchor=anchor, offset=(0, lift), rotate=turn)
        self.text(((m - 1) / 2, -0.5), column_title, "muted", offset=(0, -header - 9))
        self.text((-0.5, (n - 1) / 2), row_title, "muted", offset=(8 - gutter, 0), rotate=-90)

    def numbers(self) -> Iterator[tuple[Any, ...]]:
        cells, rows, columns = self._table
        for (i, j), value in np.ndenumerate(cells):
            row, column = as_plain(rows[i]) if rows else i, as_plain(columns[j]) if columns else j
            yield f"row {row}", "column", column, "value", float(value)

    def outline(
        self, row: int | None = None, column: int | None = None, colour: str = "ink"
    ) -> None:
        """Draw attention to one cell, or to a whole row or column."""
        left, right = (self.x.low, self.x.high) if column is None else (column - 0.5, column + 0.5)
        top, bottom = (self.y.high, self.y.low) if row is None else (row - 0.5, row + 0.5)
        corners = [left, right, right, left], [top, top, bottom, bottom]
        self.polygon(*corners, None, stroke=colour, width=2)

    def _form(self) -> str:
        return "A table, {} by {}".format(*self._table[0].shape)

    def _rule(self, rows: int, columns: int, every_cell: bool) -> None:
        left, top, width, height = self.area
        across = np.linspace(left, left + width, columns + 1 if every_cell else 2)
        down = np.linspace(top, top + height, rows + 1 if every_cell else 2)
        lines = svg.repeat(f"M%.1f {top:.1f}v{height:.1f}", across)
        lines += svg.repeat(f"M{left:.1f} %.1fh{width:.1f}", down)
        self._add(lines, svg.style(None, "grey", 0.6, opacity=0.6))
