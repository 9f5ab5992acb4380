"""The parts of a cell that the chapter's pictures share, each ion in its own colour and shape."""

import math

import numpy as np
from numpy.typing import ArrayLike

from ilab.compute import Vector
from ilab.draw import Panel, Sheet
from ilab.draw.svg import Point

SODIUM, POTASSIUM, CHLORIDE = "Na^{+}", "K^{+}", "Cl^{−}"
COLOURS = {SODIUM: "orange", POTASSIUM: "blue", CHLORIDE: "green"}
SHAPES = {SODIUM: "triangle", POTASSIUM: "circle", CHLORIDE: "square"}

THICKNESS = 36  # of the membrane, in pixels


def ions(panel: Panel, ion: str, x: ArrayLike, y: ArrayLike, *, named: bool = False) -> None:
    """Ions of one kind; if `named`, with an entry in the legend."""
    panel.points(x, y, COLOURS[ion], shape=SHAPES[ion], size=3.6, label=ion if named else "")


def bilayer(sheet: Sheet, y: float, gaps: list[float], clearance: float | Vector = 24) -> None:
    """Two rows of lipids across the sheet, parted for a protein at each gap, with cell below."""
    sheet.polygon(
        [0, sheet.width, sheet.width, 0], [y, y, sheet.y.low, sheet.y.low], "wash", opacity=1
    )
    x = np.arange(4, sheet.width, 7.5)
    x = x[(np.abs(x[:, None] - gaps) > clearance).all(axis=1)]
    tails = np.append(x - 1.3, x + 1.3)
    for side in (-1, 1):
        head = y + side * (THICKNESS / 2 - 3)
        starts = np.column_stack([tails, np.full(len(tails), head)])
        sheet.segments(starts, starts - (0, side * 13), "gold", width=0.7, opacity=0.55)
        sheet.points(x, head, "gold", size=3.4, opacity=0.75)


def channel(sheet: Sheet, at: Point, colour: str, pore: float = 16) -> None:
    """A protein cut open to show its pore, which is `pore` pixels wide."""
    for side in (-1, 1):
        wall = at[0] + (7 + pore / 2) * side, at[1]
        sheet.box(wall, (14, THICKNESS + 14), colour=colour, corner=7, tint=0.25)


def gate(sheet: Sheet, hinge: Point, opening: float, swing: int) -> None:
    """A flap that lies across the pore when `opening` is 0, and swings down (+1) or up (−1)."""
    angle = opening * math.pi / 2
    tip = hinge[0] + 18 * math.cos(angle), hinge[1] + swing * 18 * math.sin(angle)
    sheet.line([hinge[0], tip[0]], [hinge[1], tip[1]], "ink", width=3.5)
    sheet.points(*hinge, "ink", size=3.2)


def flow(sheet: Sheet, at: Point, ion: str, outward: float, reach: float = 44) -> None:
    """An arrow through a pore. `outward` runs from −1 to 1, and sets its direction and weight."""
    if abs(outward) > 0.004:
        (x, y), rise = at, math.copysign(reach, outward)
        width = 1 + 6 * math.sqrt(min(abs(outward), 1))
        sheet.arrow((x, y + rise), (x, y - rise), COLOURS[ion], width=width)


def blob(sheet: Sheet, outline: ArrayLike, colour: str, opacity: float = 0.22) -> None:
    """A smooth body that hides what is behind it. The outline has one (x, y) a row."""
    x, y = np.transpose(outline)
    sheet.polygon(x, y, "paper", opacity=1, smooth=True)
    sheet.polygon(x, y, colour, opacity=opacity, stroke=colour, smooth=True)
