"""The SVG that marks are made of. Everything here is in pixels, with y downwards."""

from functools import cache, lru_cache

import numpy as np

from ilab.compute import Array
from ilab.draw.palette import paint
from ilab.draw.text import as_svg

Point = tuple[float, float]

_DASHES = {"dashed": 6, "dotted": 0.1}
_CORNERS = {
    "triangle": [(0, -1.3), (1.2, 0.85), (-1.2, 0.85)],
    "square": [(-0.9, -0.9), (0.9, -0.9), (0.9, 0.9), (-0.9, 0.9)],
    "diamond": [(0, -1.3), (1.15, 0), (0, 1.3), (-1.15, 0)],
    "plus": [
        (x * across - y * down, x * down + y * across)
        for across, down in [(1, 0), (0, 1), (-1, 0), (0, -1)]
        for x, y in [(-0.4, -1.2), (0.4, -1.2), (0.4, -0.4)]
    ],
}
_CORNERS["cross"] = [(0.75 * (x - y), 0.75 * (x + y)) for x, y in _CORNERS["plus"]]


@lru_cache(maxsize=1024)
def style(
    fill: str | None = None,
    stroke: str | None = None,
    width: float = 1.5,
    dash: str = "solid",
    opacity: float = 1,
) -> str:
    """Paint attributes. Opacity belongs to the fill if there is one, and else to the stroke."""
    text = f'fill="{paint(fill)}"'
    if stroke:
        text += f' stroke="{paint(stroke)}" stroke-width="{width:.3g}"'
        if dash != "solid":  # round caps take the line's width out of every gap
            text += f' stroke-dasharray="{_DASHES[dash]} {width + 2.5:.3g}"'
    if opacity != 1:
        text += f' {"fill" if fill else "stroke"}-opacity="{opacity:.2f}"'
    return text


def path(outline: str, attributes: str) -> str:
    return f'<path d="{outline}" {attributes}/>'


def clipped(marks: str, x: float, y: float, width: float, height: float) -> str:
    """A nested SVG clips like a clipPath, but needs no id that is unique in the page."""
    x, y, width, height = x - 1, y - 1, width + 2, height + 2  # so that a line on an axis shows
    place = f'x="{x:.1f}" y="{y:.1f}" width="{width:.1f}" height="{height:.1f}"'
    view = f"{x:.1f} {y:.1f} {width:.1f} {height:.1f}"
    return f'<svg {place} viewBox="{view}" role="none">{marks}</svg>'


def repeat(template: str, *columns: Array) -> str:
    """The template filled in once for each row. One `%` call is many times faster than a loop."""
    if not len(columns[0]):
        return ""
    return (template * len(columns[0])) % tuple(np.column_stack(columns).ravel().tolist())


def polyline(x: Array, y: Array) -> str:
    return "M" + repeat("%.1f %.1f ", x, y) if len(x) else ""


def spline(x: Array, y: Array, closed: bool) -> str:
    """A smooth curve through the points (Catmull–Rom)."""
    points = np.column_stack([x, y])
    p = np.pad(points, ((1, 2 if closed else 1), (0, 0)), mode="wrap" if closed else "edge")
    leaving, arriving = p[1:-2] + (p[2:-1] - p[:-3]) / 6, p[2:-1] - (p[3:] - p[1:-2]) / 6
    curves = repeat("C%.1f %.1f %.1f %.1f %.1f %.1f", leaving, arriving, p[2:-1])
    return polyline(x[:1], y[:1]) + curves


@cache
def marker(shape: str, r: float) -> str:
    """The outline of a marker, relative to its centre."""
    if shape == "circle":
        return f"m{-r:g} 0a{r:g} {r:g} 0 1 0 {2 * r:g} 0a{r:g} {r:g} 0 1 0 {-2 * r:g} 0"
    moves = np.diff(r * np.array(_CORNERS[shape]), axis=0, prepend=0)
    return "m" + repeat("%.2f %.2f ", moves) + "z"


def image(
    uri: str, x: float, y: float, width: float, height: float, opacity: float, smooth: bool
) -> str:
    extra = f' opacity="{opacity:g}"' if opacity != 1 else ""
    extra += "" if smooth else ' style="image-rendering:pixelated"'
    return (
        f'<image x="{x:.1f}" y="{y:.1f}" width="{width:.1f}" height="{height:.1f}" '
        f'preserveAspectRatio="none"{extra} href="{uri}"/>'
    )


@lru_cache(maxsize=1024)  # most words stay put from one frame to the next
def text(
    x: float,
    y: float,
    words: str,
    colour: str = "ink",
    size: float = 12,
    anchor: str = "middle",
    *,
    bold: bool = False,
    italic: bool = False,
    halo: bool = False,
    rotate: float = 0,
) -> str:
    """Lines of text, centred on y."""
    extra = f' font-size="{size:g}"' if size != 12 else ""
    extra += f' text-anchor="{anchor}"' if anchor != "middle" else ""
    extra += ' font-weight="600"' if bold else ""
    extra += ' font-style="italic"' if italic else ""
    extra += f' stroke="{paint("paper")}" stroke-width="4" paint-order="stroke"' if halo else ""
    extra += f' transform="rotate({rotate:g} {x:.1f} {y:.1f})"' if rotate else ""
    lines = words.split("\n")
    baseline = y + size * (0.35 - 0.625 * (len(lines) - 1))
    return "".join(
        f'<text x="{x:.1f}" y="{baseline + 1.25 * size * row:.1f}" fill="{paint(colour)}"{extra}>'
        f"{as_svg(line)}</text>"
        for row, line in enumerate(lines)
        if line
    )
