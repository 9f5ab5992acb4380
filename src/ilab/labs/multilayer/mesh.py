"""A square of graph paper, to show what a layer does to the plane."""

import numpy as np

from ilab.compute import Matrix
from ilab.draw import Plot

LINES, POINTS = 7, 25


def square(low: float, high: float) -> Matrix:
    """Points along the rulings, one a column, as `Network.forward` takes them."""
    along, across = np.meshgrid(np.linspace(low, high, POINTS), np.linspace(low, high, LINES))
    return np.hstack([[along.ravel(), across.ravel()], [across.ravel(), along.ravel()]])


def draw(plot: Plot, points: Matrix) -> None:
    """Join up the points of a square, wherever they have been moved to."""
    for colour, rulings in zip(
        ("green", "purple"), points.T.reshape(2, LINES, POINTS, 2), strict=True
    ):
        for x, y in rulings.transpose(0, 2, 1):
            plot.line(x, y, colour, width=1, opacity=0.7)
