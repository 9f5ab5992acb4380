"""Grids of numbers as small bitmaps and as contour lines."""

import struct
import zlib
from base64 import b64encode
from functools import cache
from typing import NamedTuple

import numpy as np

from ilab.compute import Array, Matrix
from ilab.draw.palette import MIDDLE_TONES

LEVELS = 63  # odd, so that the middle of a two-sided scale is exactly clear

Scale = str | tuple[str, str]


class Shading(NamedTuple):
    """A field as it is painted, over so many square pixels."""

    values: Matrix
    low: float
    high: float
    colours: Scale
    opacity: float
    area: float

    def shades(self) -> Matrix:
        """How much colour each cell has. The first colour of a pair counts as negative."""
        shares = _shares(self.values, self.low, self.high)
        return self.opacity * (shares if isinstance(self.colours, str) else 2 * shares - 1)


def bitmap(values: Array, colours: Scale, low: float, high: float) -> str:
    """A PNG data URI, first row on top. Values of shape (rows, columns, 3) are RGB from 0 to 1."""
    if np.isnan(values).any():
        raise ValueError("A field cannot be drawn, because it holds NaN.")
    rows, columns = values.shape[:2]
    if values.ndim == 3:
        kind, palette, pixels = 2, b"", values.reshape(rows, -1).clip(0, 1) * 255
    else:
        kind, palette, pixels = 3, _palette(colours), _shares(values, low, high) * (LEVELS - 1)
    lines = np.zeros((rows, pixels.shape[1] + 1), np.uint8)  # each begins with a filter byte
    lines[:, 1:] = pixels + 0.5
    png = (
        b"\x89PNG\r\n\x1a\n"
        + _chunk(b"IHDR", struct.pack(">2I5B", columns, rows, 8, kind, 0, 0, 0))
        + palette
        + _chunk(b"IDAT", zlib.compress(lines.tobytes(), 1))
        + _chunk(b"IEND", b"")
    )
    return "data:image/png;base64," + b64encode(png).decode()


def _shares(values: Matrix, low: float, high: float) -> Matrix:
    return ((values - low) / (high - low or 1)).clip(0, 1)


def _chunk(name: bytes, body: bytes) -> bytes:
    return struct.pack(">I", len(body)) + name + body + struct.pack(">I", zlib.crc32(name + body))


@cache
def _palette(colours: Scale) -> bytes:
    """One colour fades in from clear. Two fade out towards the middle of the scale."""
    below, above = (colours, colours) if isinstance(colours, str) else colours
    strength = np.linspace(0 if isinstance(colours, str) else -1, 1, LEVELS)
    tones = np.where(strength[:, None] < 0, MIDDLE_TONES[below], MIDDLE_TONES[above])
    alphas = (255 * np.abs(strength)).round()
    return _chunk(b"PLTE", tones.astype(np.uint8).tobytes()) + _chunk(
        b"tRNS", alphas.astype(np.uint8).tobytes()
    )


def contour(values: Matrix, level: float) -> Array:
    """Where the values cross a level, by marching squares.

    Each row of the result is a piece of line: (row, column) of one end, then of the other.
    """
    height = values - level
    corners = np.stack([height[:-1, :-1], height[:-1, 1:], height[1:, 1:], height[1:, :-1]], -1)
    following = np.roll(corners, -1, axis=-1)
    # Round a cell the sign changes an even number of times, so crossings pair off in order.
    row, column, side = np.nonzero((corners > 0) != (following > 0))
    here, there = corners[row, column, side], following[row, column, side]
    offsets = np.array([(0, 0), (0, 1), (1, 1), (1, 0), (0, 0)])
    along = (here / (here - there))[:, None] * (offsets[side + 1] - offsets[side])
    return np.asarray(np.column_stack([row, column]) + offsets[side] + along).reshape(-1, 4)
