"""A panel: one SVG, a coordinate system, and the marks that any kind of panel can carry."""

from collections.abc import Iterator, Sequence
from html import escape
from itertools import groupby
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ilab.compute import Array
from ilab.draw import fields, labels, legend, svg
from ilab.draw.axis import Axis
from ilab.draw.connectors import bow, connector
from ilab.draw.palette import paint
from ilab.draw.svg import Point
from ilab.draw.text import FONT, as_plain, number, text_width

TITLE_HEIGHT = 24
MOST_TAB_STOPS = 12
MOST_SPOKEN = 24
LARGEST_OVERHANG = 8  # a larger marker on the edge of the axes would cover their numbers

Extent = tuple[float, float, float, float]


class Panel:
    """Positions are in the panel's own coordinates; sizes, widths and offsets are in pixels.

    Colours are names from the palette. A mark with a `label` gets an entry in the legend. Later
    marks cover earlier ones, and text covers them all. Set `alt` to describe the panel yourself to
    a reader who cannot see it. Set `restless` on one whose words or layout change wholesale at each
    step, and play will redraw it only a few times a second.
    """

    clips = False
    restless = False
    shading: fields.Shading | None = None  # the largest field, which play watches for flashing
    alt = ""

    def __init__(
        self, title: str, x: Axis, y: Axis, width: float, height: float, area: Extent
    ) -> None:
        """`area` is where the axes lie: (left, top, width, height) in pixels."""
        self.title, self.x, self.y = title, x, y
        self.width, self.height, self.area = width, height, area
        self._frame: list[str] = []
        self._marks: list[str] = []
        self._unclipped: set[int] = set()
        self._lettering = labels.Lettering(area)
        self._grips: list[str] = []
        self._legend: dict[str, str] = {}
        self._scale = ""
        self._series: list[tuple[str, ArrayLike, ArrayLike]] = []

    def to_pixels(self, x: ArrayLike, y: ArrayLike) -> tuple[Array, Array]:
        """Where points fall in the SVG. A single x or y is shared by all the points."""
        left, top, width, height = self.area
        across, down = left + width * self.x.share(x), top + height * (1 - self.y.share(y))
        if across.shape != down.shape:
            across, down = np.broadcast_arrays(across, down)
        return across.ravel(), down.ravel()

    def pixel(self, at: Point) -> Point:
        """Where one point falls in the SVG."""
        left, top, width, height = self.area
        return left + width * self.x.share_of(at[0]), top + height * (1 - self.y.share_of(at[1]))

    def from_pixels(self, across: float, down: float) -> Point:
        """The point under a pointer, held inside the axes."""
        left, top, width, height = self.area
        x, y = np.clip([(across - left) / width, 1 - (down - top) / height], 0, 1).tolist()
        return self.x.value(x), self.y.value(y)

    def line(
        self,
        x: ArrayLike,
        y: ArrayLike,
        colour: str = "blue",
        *,
        width: float = 2,
        dash: str = "solid",
        opacity: float = 1,
        smooth: bool = False,
        label: str = "",
    ) -> None:
        """A line through points. `dash` is "solid", "dashed" or "dotted"."""
        self._series.append((label or f"{colour} line", x, y))
        pixels = self.to_pixels(x, y)
        outline = svg.spline(*pixels, closed=False) if smooth else svg.polyline(*pixels)
        self._lettering.avoid_line(*pixels, width=width, opacity=opacity)
        self._add(outline, svg.style(None, colour, width, dash, opacity), label, "M-9 0h18")

    def segments(
        self,
        starts: ArrayLike,
        ends: ArrayLike,
        colour: str = "grey",
        *,
        width: float = 1,
        dash: str = "solid",
        opacity: float = 1,
        label: str = "",
    ) -> None:
        """Many separate lines at once. Starts and ends have one (x, y) a row."""
        first, last = (self.to_pixels(*np.reshape(side, (-1, 2)).T) for side in (starts, ends))
        outline = svg.repeat("M%.1f %.1f %.1f %.1f", *first, *last)
        self._lettering.avoid((*first, *last, width / 2), opacity)
        self._add(outline, svg.style(None, colour, width, dash, opacity), label, "M-9 0h18")

    def points(
        self,
        x: ArrayLike,
        y: ArrayLike,
        colour: str = "blue",
        *,
        shape: str = "circle",
        size: float = 4,
        hollow: bool = False,
        opacity: float = 1,
        label: str = "",
    ) -> None:
        """Markers of radius `size`. Give each class its own shape as well as its own colour."""
        self._series.append((label or f"{colour} points", x, y))
        across, down = self.to_pixels(x, y)
        if self.clips and size <= LARGEST_OVERHANG:
            # A marker is shown whole or not at all, even on the very edge of the axes.
            left, top, wide, tall = self.area
            beyond = np.maximum(
                abs(across - left - wide / 2) - wide / 2, abs(down - top - tall / 2) - tall / 2
            )
            across, down = across[~(beyond > 0.5)], down[~(beyond > 0.5)]
            self._unclipped.add(len(self._marks))
        outline = svg.repeat("M%.1f %.1f" + svg.marker(shape, size), across, down)
        self._lettering.avoid((across, down, across, down, size), opacity)
        fill, stroke, width = (None, colour, 1.5) if hollow else (colour, "paper", size / 6)
        swatch = "M0 0" + svg.marker(shape, min(max(size, 3.5), 6))
        self._add(outline, svg.style(fill, stroke, width, opacity=opacity), label, swatch)

    def polygon(
        self,
        x: ArrayLike,
        y: ArrayLike,
        fill: str | None = "blue",
        *,
        opacity: float = 0.18,
        stroke: str | None = None,
        width: float = 1.5,
        dash: str = "solid",
        smooth: bool = False,
        label: str = "",
    ) -> None:
        """A closed shape; `smooth` rounds it through its corners."""
        pixels = self.to_pixels(x, y)
        outline = svg.spline(*pixels, closed=True) if smooth else svg.polyline(*pixels)
        style = svg.style(fill, stroke, width, dash, opacity if fill else 1)
        if stroke:
            self._lettering.avoid_line(*(np.append(side, side[:1]) for side in pixels), width=width)
        self._add(outline and outline + "z", style, label, "M-7 -5h14v10h-14z")

    def ellipse(
        self,
        centre: Point,
        radius: float | Point,
        fill: str | None = None,
        *,
        opacity: float = 0.18,
        stroke: str | None = "ink",
        width: float = 1.5,
        dash: str = "solid",
        label: str = "",
    ) -> None:
        """A circle or an ellipse whose radii are in the panel's coordinates."""
        reach = np.add(centre, radius)
        (x, y), (right, top) = self.pixel(centre), self.pixel((reach[0], reach[1]))
        a, b = abs(right - x), abs(top - y)
        arc = f"A{a:.1f} {b:.1f} 0 1 0"
        outline = f"M{x - a:.1f} {y:.1f}{arc} {x + a:.1f} {y:.1f}{arc} {x - a:.1f} {y:.1f}z"
        style = svg.style(fill, stroke, width, dash, opacity if fill else 1)
        self._add(outline, style, label, "M0 0" + svg.marker("circle", 6))

    def arrow(
        self,
        start: Point,
        end: Point,
        colour: str = "ink",
        *,
        width: float = 1.5,
        dash: str = "solid",
        bend: float = 0,
        label: str = "",
    ) -> None:
        """An arrow, whose middle bows `bend` pixels to the left of its travel."""
        tail, tip = self.pixel(start), self.pixel(end)
        self._marks.append(connector([tail, bow(tail, tip, bend), tip], colour, width, dash))
        self._lettering.avoid_line(*np.transpose([tail, tip]), width=width + 4)  # for its head
        if label:
            self._legend[label] = connector([(-9, 0), (0, 0), (10, 0)], colour, min(width, 2), dash)

    def text(
        self,
        at: Point,
        words: str,
        colour: str = "ink",
        *,
        size: float = 12,
        anchor: str = "middle",
        offset: Point = (0, 0),
        bold: bool = False,
        italic: bool = False,
        halo: bool = False,
        rotate: float = 0,
    ) -> None:
        """Words anchored at their "start", "middle" or "end". A halo keeps them clear of marks."""
        x, y = self.pixel(at)
        place = x + offset[0], y + offset[1]
        face = {"bold": bold, "italic": italic, "halo": halo}
        drawing = svg.text(*place, words, colour, size, anchor, rotate=rotate, **face)
        self._lettering.write(drawing, words, place, size, anchor)

    def label(
        self,
        places: Sequence[Point],
        words: str,
        colour: str = "ink",
        *,
        offsets: Sequence[Point] = ((0, 0),),
        size: float = 12,
        bold: bool = False,
    ) -> None:
        """Words at whichever place, and offset from it, is clearest once all the marks are made.

        Offsets are in halves of the words' own size, so (1, −1) puts them above and to the right.
        """
        wide, tall = np.add(labels.half_size(words, size), 2).tolist()
        berths = [
            (x + wide * u, y + tall * v) for x, y in map(self.pixel, places) for u, v in offsets
        ]
        self._lettering.place(labels.Label(words, berths, colour, size, bold))

    def name(
        self,
        at: Point,
        words: str,
        colour: str = "ink",
        *,
        radius: float = 5,
        size: float = 11,
        bold: bool = False,
        optional: bool = False,
    ) -> None:
        """A label beside a mark of some radius, on its outer side if that is clear.

        Earlier names choose first. An `optional` one is left out if it would cover a mark.
        """
        x, y = self.pixel(at)
        side = 1 if x >= self.area[0] + self.area[2] / 2 else -1
        berths = labels.round_about((x, y), radius, words, size, side)
        self._lettering.place(
            labels.Label(words, berths, colour, size, bold, (x, y, radius), optional)
        )

    def annotate(self, at: Point, words: str, offset: Point, colour: str = "ink") -> None:
        """Words set off from a point and joined to it by a thin line. They stay in the panel."""
        x, y = self.pixel(at)
        lines = words.split("\n")
        half_width, half_height = max(map(text_width, lines)) / 2 + 3, 7.5 * len(lines) + 1
        side = np.sign(offset[0]) if abs(offset[0]) >= abs(offset[1]) else 0
        left, top, _, height = self.area
        across = min(
            max(x + offset[0] + side * half_width, left + half_width), self.width - half_width
        )
        down = min(max(y + offset[1], top + half_height), top + height - half_height)
        end_x = min(max(x, across - half_width), across + half_width)
        end_y = min(max(y, down - half_height), down + half_height)
        leader = svg.path(
            f"M{x:.1f} {y:.1f} {end_x:.1f} {end_y:.1f}", svg.style(None, "muted", 0.8)
        )
        drawing = leader + svg.text(across, down, words, colour, halo=True)
        self._lettering.write(drawing, words, (across, down))

    def field(
        self,
        values: ArrayLike,
        colours: fields.Scale = ("orange", "blue"),
        low: float = -1,
        high: float = 1,
        *,
        extent: Extent | None = None,
        opacity: float = 1,
        smooth: bool = True,
        label: str = "",
    ) -> None:
        """A heat map or an image, with its first row on top, as from `Plot.grid`.

        One colour fades in from `low` to `high`; a pair is clear in the middle. `extent` is
        (left, right, bottom, top), by default the axes. A label adds a colour bar.
        """
        x, y, width, height = self._box(extent)
        shading = fields.Shading(
            np.asarray(values, float), low, high, colours, opacity, width * height
        )
        if self.shading is None or shading.area > self.shading.area:
            self.shading = shading
        picture = fields.bitmap(shading.values, colours, low, high)
        self._marks.append(svg.image(picture, x, y, width, height, opacity, smooth))
        if label:
            tones = fields.bitmap(np.linspace(-1, 1, fields.LEVELS)[None], colours, -1, 1)
            ramp = svg.image(tones, 0, 0, legend.BAR, 10, opacity, smooth=True)
            self._scale = legend.colour_bar(ramp, label, number(low), number(high))

    def contour(
        self,
        values: ArrayLike,
        levels: ArrayLike = 0,
        colour: str = "ink",
        *,
        extent: Extent | None = None,
        width: float = 1.5,
        opacity: float = 1,
        label: str = "",
    ) -> None:
        """The lines along which a field takes the given values."""
        heights = np.asarray(values, float)
        x, y, across, down = self._box(extent)
        pieces = np.concatenate([fields.contour(heights, level) for level in np.ravel(levels)])
        rows, columns = ((pieces.reshape(-1, 2) + 0.5) / heights.shape).T
        ends = np.column_stack([x + across * columns, y + down * rows]).reshape(-1, 4)
        x0, y0, x1, y1 = ends.T
        self._lettering.avoid((x0, y0, x1, y1, width / 2), opacity)
        style = svg.style(None, colour, width, opacity=opacity)
        self._add(svg.repeat("M%.1f %.1f %.1f %.1f", ends), style, label, "M-9 0h18")

    def handles(
        self,
        target: str,
        x: ArrayLike,
        y: ArrayLike,
        name: str | Sequence[str],
        size: ArrayLike = 11,
    ) -> None:
        """Invisible grips that a reader can drag or tap, by pointer or by keyboard.

        The lab hears `target` and the grip's index. Names are read aloud; one name is numbered.
        """
        across, down = self.to_pixels(x, y)
        count = len(across)
        names = [f"{name} {i + 1}" for i in range(count)] if isinstance(name, str) else name
        grip = f'<circle class="ilab-handle" data-target="{escape(target)}" role="button"'
        places = np.column_stack([across, down, np.broadcast_to(size, count)]).tolist()
        self._grips += [
            f'{grip} data-index="{i}" cx="{cx:.1f}" cy="{cy:.1f}" r="{r:.1f}" '
            f'tabindex="{0 if count <= MOST_TAB_STOPS or i == 0 else -1}" '
            f'aria-label="{escape(as_plain(names[i]))}"/>'
            for i, (cx, cy, r) in enumerate(places)
        ]

    def surface(
        self,
        target: str,
        name: str,
        cells: tuple[int, int] = (21, 21),
        extent: Extent | None = None,
    ) -> None:
        """An area to tap or paint on. By keyboard, a cursor visits its (rows, columns) of cells."""
        x, y, width, height = self._box(extent)
        self._grips.insert(  # underneath, so that handles on it can still be reached
            0,
            f'<rect class="ilab-surface" data-target="{escape(target)}" role="button" tabindex="0" '
            f'data-rows="{cells[0]}" data-columns="{cells[1]}" x="{x:.1f}" y="{y:.1f}" '
            f'width="{width:.1f}" height="{height:.1f}" aria-label="{escape(as_plain(name))}"/>',
        )

    def numbers(self) -> Iterator[tuple[Any, ...]]:
        """What is plotted, as rows of (series, name of x, x, name of y, y)."""
        return iter(())

    def description(self) -> str:
        """The text alternative: the title, and then `alt`, or else the form and the labels."""
        written = dict.fromkeys([*self._legend, *self._lettering.words()])
        spoken = [words for words in written if any(map(str.isalpha, words))][:MOST_SPOKEN]
        about = self.alt or self._form() + f", labelled: {'; '.join(spoken)}" * bool(spoken)
        return as_plain(". ".join(filter(None, [self.title, about]))).replace("\n", " ")

    def to_svg(self, background: bool = False) -> str:
        """The finished panel. A background is for an image, which the page's theme cannot reach."""
        key, key_height = legend.lay_out(self._legend, self._scale, self.width, self.height)
        size = f"{self.width:g} {self.height + key_height:g}"
        marks = ""
        for free, run in groupby(enumerate(self._marks), lambda mark: mark[0] in self._unclipped):
            drawn = "".join(mark for _, mark in run)
            marks += svg.clipped(drawn, *self.area) if self.clips and not free else drawn
        paper = f'<rect width="100%" height="100%" fill="{paint("paper")}"/>' if background else ""
        title = svg.text(self.width / 2, 11, self.title, size=13, bold=True) if self.title else ""
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" class="ilab-panel" viewBox="0 0 {size}" '
            f'style="--width:{self.width:g}" role="{"group" if self._grips else "img"}" '
            f'aria-label="{escape(self.description())}" font-family="{FONT}" '
            'font-size="12" text-anchor="middle" stroke-linecap="round" stroke-linejoin="round">'
            f"{paper}<g>{title}{''.join(self._frame)}</g><g>{marks}</g>"
            f"<g>{self._lettering.to_svg()}</g><g>{key}</g>"
            f'<g fill="transparent">{"".join(self._grips)}</g></svg>'
        )

    def _form(self) -> str:
        return "A drawing"

    def _add(self, outline: str, style: str, label: str = "", swatch: str = "") -> None:
        self._marks.append(svg.path(outline, style))
        if label:
            self._legend[label] = svg.path(swatch, style)

    def _box(self, extent: Extent | None) -> Extent:
        """An extent as (left, top, width, height) in pixels."""
        if extent is None:
            return self.area
        (x0, y0), (x1, y1) = self.pixel((extent[0], extent[2])), self.pixel((extent[1], extent[3]))
        return min(x0, x1), min(y0, y1), abs(x1 - x0), abs(y1 - y0)
