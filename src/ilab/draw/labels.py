"""Labels that find a place for themselves, clear of the marks and of other words. All in pixels."""

from collections.abc import Sequence
from itertools import islice
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from ilab.compute import Array, Vector
from ilab.draw import svg
from ilab.draw.connectors import move_towards
from ilab.draw.svg import Point
from ilab.draw.text import text_width

Box = tuple[float, float, float, float]
"""A centre, half a width and half a height."""

Strokes = tuple[Array, Array, Array, Array, float]
"""The starts and ends of straight strokes, and half their width. A dot starts where it ends."""

FAINT = 0.5  # a label may lie over a mark of less opacity
LINE = 14
# Right or left, and lines down. The last few are far enough to need a leader.
_BERTHS = [(1, 0), (-1, 0), (0, -1), (0, 1)]
_BERTHS += [(way, down) for down in (-1, 1, -2, 2, -3, 3) for way in (1, -1)]


class Label(NamedTuple):
    """Words, and the places where their centre may stand, best first."""

    words: str
    berths: Sequence[Point]
    colour: str = "ink"
    size: float = 12
    bold: bool = False
    owner: tuple[float, float, float] | None = None  # the centre and radius of what it names
    optional: bool = False  # whether to leave it out rather than cover a mark

    def boxes(self) -> list[Box]:
        wide, tall = half_size(self.words, self.size)
        return [(x, y, wide, tall) for x, y in self.berths]


def half_size(words: str, size: float) -> Point:
    return 0.55 * text_width(words, size) + 1, (0.8 if "_{" in words else 0.6) * size


def round_about(at: Point, radius: float, words: str, size: float, side: int) -> list[Point]:
    """Berths on all sides of a dot, beginning on its right (1) or its left (−1)."""
    reach = half_size(words, size)[0] + radius + 2
    return [
        (at[0] + side * way * reach, at[1] + down * (LINE if way else radius + 9))
        for way, down in _BERTHS
    ]


class Lettering:
    """The words of one panel. Labels wait until it is read, when all its marks have been made."""

    def __init__(self, area: tuple[float, float, float, float]) -> None:
        self._area = area
        self._drawings: list[str] = []
        self._written: list[tuple[str, Point, float, str]] = []
        self._waiting: list[Label] = []
        self._ink: list[Strokes] = []

    def write(
        self, drawing: str, words: str, at: Point, size: float = 12, anchor: str = "middle"
    ) -> None:
        self._drawings.append(drawing)
        self._written.append((words, at, size, anchor))

    def place(self, label: Label) -> None:
        self._waiting.append(label)

    def avoid(self, strokes: Strokes, opacity: float = 1) -> None:
        if opacity >= FAINT:
            self._ink.append(strokes)

    def avoid_line(self, x: Array, y: Array, *, width: float, opacity: float = 1) -> None:
        self.avoid((x[:-1], y[:-1], x[1:], y[1:], width / 2), opacity)

    def words(self) -> list[str]:
        self._settle()
        return [words for words, *_ in self._written]

    def to_svg(self) -> str:
        self._settle()
        return "".join(self._drawings)

    def _settle(self) -> None:
        """Each label in turn takes the berth with least ink, of those that no word has taken."""
        waiting, self._waiting = self._waiting, []
        if not waiting:
            return
        taken = [_box(*written) for written in self._written]
        boxes = [box for label in waiting for box in label.boxes()]
        offers = zip(self._costs(boxes).tolist(), boxes, strict=True)
        for label in waiting:
            for cost, box in sorted(islice(offers, len(label.berths)), key=itemgetter(0)):
                if cost == np.inf or (cost and label.optional):
                    break
                x, y, wide, tall = box
                if all(abs(y - v) >= tall + h or abs(x - u) >= wide + w for u, v, w, h in taken):
                    taken.append(box)
                    self.write(_drawing(label, box), label.words, (x, y), label.size)
                    break

    def _costs(self, boxes: list[Box]) -> Vector:
        """For each box, the half-widths of the strokes that it touches; outside, infinity."""
        x, y, wide, tall = np.array(boxes).T
        left, top, width, height = self._area
        outside = (x - wide < left) | (x + wide > left + width)
        outside |= (y - tall < top) | (y + tall > top + height)
        return np.where(outside, np.inf, _covered(x, y, wide, tall, self._ink) if self._ink else 0)


def _box(words: str, at: Point, size: float, anchor: str) -> Box:
    lines = words.split("\n")
    wide, tall = max(half_size(line, size) for line in lines)
    shift = {"start": wide, "middle": 0, "end": -wide}[anchor]
    return at[0] + shift, at[1], wide, tall * len(lines)


def _covered(x: Vector, y: Vector, wide: Vector, tall: Vector, ink: list[Strokes]) -> Vector:
    x0, y0, x1, y1 = (np.concatenate([strokes[k] for strokes in ink]) for k in range(4))
    radius = np.repeat([strokes[4] for strokes in ink], [len(strokes[0]) for strokes in ink])
    dx, dy = (x1 - x0) / 2, (y1 - y0) / 2
    across, down = wide[:, None] + radius, tall[:, None] + radius
    u, v = x0 + dx - x[:, None], y0 + dy - y[:, None]
    # They touch unless a gap shows along one of the box's sides, or square to the stroke.
    touching = (abs(u) < across + abs(dx)) & (abs(v) < down + abs(dy))
    touching &= abs(u * dy - v * dx) <= across * abs(dy) + down * abs(dx)
    return np.asarray(touching @ radius)


def _drawing(label: Label, box: Box) -> str:
    """The words, and a thin line to their owner if they stand at a slant from it."""
    x, y, wide, _ = box
    words = svg.text(x, y, label.words, label.colour, label.size, bold=label.bold, halo=True)
    if label.owner is None or label.owner[0] == x or label.owner[1] == y:
        return words
    u, v, radius = label.owner
    end = x + (wide if u > x else -wide), y
    start = move_towards((u, v), end, radius - 1)
    return (
        svg.path(svg.polyline(*np.transpose([start, end])), svg.style(None, "muted", 0.7)) + words
    )
