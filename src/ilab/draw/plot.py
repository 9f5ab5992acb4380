"""A panel with axes."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ilab.compute import Array, Matrix, Vector
from ilab.draw import svg
from ilab.draw.axis import Axis
from ilab.draw.panel import TITLE_HEIGHT, Panel
from ilab.draw.picture import HALF, is_narrow
from ilab.draw.text import as_plain, text_width

ALONG = (1, 0, 0.75, 0.25, 0.5)  # where on a rule its name may stand, best first


class Plot(Panel):
    """Marks are clipped to the axes. On a phone, a wide plot narrows by itself.

    `equal` makes a unit as long on one axis as on the other, so that angles and circles are true.
    `gutter` is the least room for the ticks on the left; widen it if their words will change.
    """

    clips = True

    def __init__(
        self,
        title: str,
        x: Axis,
        y: Axis,
        *,
        width: float = HALF,
        height: float = 270,
        equal: bool = False,
        gutter: float = 27,
    ) -> None:
        width = min(width, HALF) if is_narrow() else width
        top = TITLE_HEIGHT + 2 if title else 10
        tall = height - top - (40 if x.label else 24)
        y_ticks = y.marks(max(2, round(tall / 38)))
        # A floor on the gutter keeps stacked plots aligned, and a changing axis from jittering.
        gutter = max([gutter, *(text_width(words, 11) for words in y_ticks.values())]) + 7
        left = gutter + (18 if y.label else 2)
        wide = width - left - 16
        if equal:
            shape = abs((x.high - x.low) / (y.high - y.low))
            spare = max(0, wide - tall * shape)
            left, wide = left + spare / 2, wide - spare
            height, tall = height - tall + wide / shape, wide / shape
        super().__init__(title, x, y, width, height, (left, top, wide, tall))
        self._draw_axes(x.marks(max(2, round(wide / 52))), y_ticks, gutter)

    def _draw_axes(
        self, x_ticks: dict[float, str], y_ticks: dict[float, str], gutter: float
    ) -> None:
        left, top, wide, tall = self.area
        bottom, rules, words = top + tall, "", []
        for value, tick in x_ticks.items():
            x = left + wide * self.x.share_of(value)
            rules += f"M{x:.1f} {top:.1f}v{tall + 3:.1f}"
            x = min(x, self.width - text_width(tick, 11) / 2 - 1)
            words.append(svg.text(x, bottom + 12, tick, "muted", 11))
        for value, tick in y_ticks.items():
            y = bottom - tall * self.y.share_of(value)
            rules += f"M{left - 3:.1f} {y:.1f}h{wide + 3:.1f}"
            words.append(svg.text(left - 6, y, tick, "muted", 11, "end"))
        self._frame += [
            svg.path(rules, svg.style(None, "grid", 0.7)),
            svg.path(f"M{left:.1f} {top:.1f}v{tall:.1f}h{wide:.1f}", svg.style(None, "grey", 1)),
            *words,
            svg.text(left + wide / 2, bottom + 29, self.x.label),
            svg.text(left - gutter - 9, top + tall / 2, self.y.label, rotate=-90),
        ]

    def _form(self) -> str:
        y, x = self.y.label, self.x.label
        return "A plot" + f" of {y}" * bool(y) + f" against {x}" * bool(x)

    def numbers(self) -> Iterator[tuple[Any, ...]]:
        # Where ticks are words, the positions behind them are not in the axis's own units.
        x_name, y_name = (
            as_plain(axis.label) + " [position]" * isinstance(axis.ticks, Mapping)
            for axis in (self.x, self.y)
        )
        for label, across, up in self._series:
            for x, y in np.broadcast(across, up):
                yield as_plain(label), x_name, float(x), y_name, float(y)

    def grid(self, size: int = 40) -> Matrix:
        """The centres of size × size cells, one (x, y) a row. Reshape results to (size, size)."""
        shares = (np.arange(size) + 0.5) / size
        x, y = np.meshgrid([*map(self.x.value, shares)], [*map(self.y.value, shares[::-1])])
        return np.column_stack([x.ravel(), y.ravel()])

    def curve(
        self,
        function: Callable[[Array], Array],
        colour: str = "blue",
        *,
        width: float = 2,
        dash: str = "solid",
        label: str = "",
    ) -> None:
        """The graph of a function across the whole x axis."""
        x = (np.geomspace if self.x.log else np.linspace)(self.x.low, self.x.high, 201)
        self.line(x, function(x), colour, width=width, dash=dash, label=label)

    def level(self, y: float, words: str = "", colour: str = "muted", dash: str = "dashed") -> None:
        """A horizontal rule, named at its right end if that is clear."""
        self.line([self.x.low, self.x.high], y, colour, width=1.2, dash=dash)
        if words:
            places = [(self.x.value(share), y) for share in ALONG]
            self.label(places, words, colour, offsets=[(-1, -1), (-1, 1), (1, -1), (1, 1)])

    def moment(
        self, x: float, words: str = "", colour: str = "muted", dash: str = "dashed"
    ) -> None:
        """A vertical rule, named at its top if that is clear."""
        self.line(x, [self.y.low, self.y.high], colour, width=1.2, dash=dash)
        if words:
            places = [(x, self.y.value(share)) for share in ALONG]
            self.label(places, words, colour, offsets=[(1, 1), (-1, 1), (1, -1), (-1, -1)])

    def band(
        self,
        x: ArrayLike,
        low: ArrayLike,
        high: ArrayLike,
        colour: str = "blue",
        *,
        opacity: float = 0.15,
        label: str = "",
    ) -> None:
        """Shading between two curves or two levels."""
        x, low, high = np.broadcast_arrays(x, low, high)
        outline = np.append(x, x[::-1]), np.append(low, high[::-1])
        self.polygon(*outline, colour, opacity=opacity, label=label)

    def bars(
        self,
        at: ArrayLike,
        values: ArrayLike,
        colour: str = "blue",
        *,
        thickness: float = 0.7,
        horizontal: bool = False,
        opacity: float = 0.85,
        label: str = "",
    ) -> None:
        """Bars from zero. Their thickness is in the units of the axis that they stand on."""
        middle, turn = np.asarray(at, float), -1 if horizontal else 1
        across, up = (middle, values)[::turn]
        self._series.append((label or f"{colour} bars", across, up))
        x0, y0 = self.to_pixels(*(middle - thickness / 2, 0)[::turn])
        x1, y1 = self.to_pixels(*(middle + thickness / 2, values)[::turn])
        outline = svg.repeat("M%.1f %.1fH%.1fV%.1fH%.1fz", x0, y0, x1, y1, x0)
        self._add(outline, svg.style(colour, opacity=opacity), label, "M-7 -5h14v10h-14z")

    def half_plane(self, w: ArrayLike, b: float, colour: str, opacity: float = 0.12) -> None:
        """Shade the side on which w·x + b > 0."""
        x, y = self._cut(w, b)[0].T
        self.polygon(x, y, colour, opacity=opacity)

    def boundary(
        self,
        w: ArrayLike,
        b: float,
        colour: str = "ink",
        *,
        width: float = 2,
        dash: str = "solid",
        opacity: float = 1,
        label: str = "",
    ) -> None:
        """The line w·x + b = 0, where it crosses the plot."""
        _, crossings = self._cut(w, b)
        x, y = crossings.T
        self.line(x, y, colour, width=width, dash=dash, opacity=opacity, label=label)

    def territories(self, scores: Callable[[Matrix], Matrix]) -> list[Matrix]:
        """The corners of the region where each column of some linear scores is the highest."""
        corners = self._corners()
        scored = np.column_stack([corners, scores(corners)])
        regions = []
        for k in range(2, scored.shape[1]):
            region = scored  # a new corner's scores are interpolated along with its place
            for rival in {*range(2, scored.shape[1])} - {k}:
                region = _keep(region, region[:, k] - region[:, rival])[0]
            regions.append(region[:, :2])
        return regions

    def _corners(self) -> Matrix:
        x, y = self.x, self.y
        return np.array([(x.low, y.low), (x.high, y.low), (x.high, y.high), (x.low, y.high)])

    def _cut(self, w: ArrayLike, b: float) -> tuple[Matrix, Matrix]:
        corners = self._corners()
        return _keep(corners, corners @ np.asarray(w, float) + b)


def _keep(corners: Matrix, scores: Vector) -> tuple[Matrix, Matrix]:
    """The corners of the part of a polygon where a linear score is positive, and where it is 0."""
    inside, crossings = [], []
    for i in range(-1, len(corners) - 1):
        if scores[i] > 0:
            inside.append(corners[i])
        if (scores[i] > 0) != (scores[i + 1] > 0):
            share = scores[i] / (scores[i] - scores[i + 1])
            crossings.append(corners[i] + share * (corners[i + 1] - corners[i]))
            inside.append(crossings[-1])
    columns = corners.shape[1]
    return np.reshape(inside, (-1, columns)), np.reshape(crossings, (-1, columns))
