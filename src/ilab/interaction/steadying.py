"""Play must not flash, even when a run swings wildly. A panel that would is held for a moment."""

import math
from typing import NamedTuple

import numpy as np

from ilab.compute import Array
from ilab.draw import Panel

SECONDS_TO_HOLD = 1 / 4  # so two flashes a second at most, where WCAG allows three
SWING = 0.08  # of full colour, which changes the brightness by about a tenth
LARGEST_SWING = 5000  # square pixels, or a quarter of the area that WCAG allows


class _Course(NamedTuple):
    """For each cell of a field: the shade at the far end of its last swing, and its direction."""

    turn: Array
    heading: Array


class Steadier:
    """Shows one panel of a lab. Smooth change passes at once, and a jolt waits for its turn."""

    def __init__(self) -> None:
        self._svg, self._jolted = "", -math.inf
        self._course: _Course | None = None

    def show(self, panel: Panel, now: float) -> str:
        course, reversed_area = self._follow(panel)
        flashes = reversed_area > LARGEST_SWING
        if (flashes or panel.restless) and now - self._jolted < SECONDS_TO_HOLD:
            return self._svg
        svg = panel.to_svg()
        if flashes or (panel.restless and svg != self._svg):
            self._jolted = now
        self._svg, self._course = svg, course
        return svg

    def _follow(self, panel: Panel) -> tuple[_Course | None, float]:
        """The course of the panel's largest field, and the area that has just turned back."""
        if panel.shading is None or panel.shading.area <= LARGEST_SWING:
            return None, 0
        # A field can swing in hue, or in depth of colour.
        hues = panel.shading.shades()
        shades = np.stack([hues, abs(hues)])
        if self._course is None or self._course.turn.shape != shades.shape:
            return _Course(shades, np.zeros(shades.shape)), 0
        turn, heading = self._course
        way, swung = np.sign(shades - turn), abs(shades - turn) >= SWING
        share = float((swung & (way == -heading)).any(axis=0).mean())
        heading = np.where(swung, way, heading)
        return _Course(np.where(way == heading, shades, turn), heading), share * panel.shading.area
