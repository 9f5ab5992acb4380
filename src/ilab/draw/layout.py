"""Where to put the nodes of a graph. Places are one (x, y) a row."""

import numpy as np

from ilab.compute import Matrix, Vector
from ilab.draw.svg import Point
from ilab.models.graph import Graph


def circle(count: int) -> Matrix:
    """Places round the unit circle, clockwise from the top of a sheet."""
    angles = 2 * np.pi * np.arange(count) / count
    return np.column_stack([np.sin(angles), -np.cos(angles)])


def by_distance(graph: Graph, rounds: int = 60) -> Matrix:
    """Places whose distances are close to the number of edges between nodes (stress majorisation).

    It takes time n³, which suits a few hundred nodes.
    """
    matrix = graph.to_matrix()
    hops = np.where(matrix + matrix.T > 0, 1.0, np.inf)
    for k in range(len(hops)):
        hops = np.minimum(hops, hops[:, k, None] + hops[k])
    hops[np.isinf(hops)] = hops[np.isfinite(hops)].max(initial=1) + 0.5  # between separate pieces
    care = hops**-2  # near pairs matter most
    # A random start often stays tangled. The circle parts nodes that have the same distances.
    spots = (_classical_scaling(hops) + 0.1 * circle(len(hops))) @ np.array([1, 1j])
    for _ in range(rounds):
        apart = spots[:, None] - spots
        wished = spots + hops * apart / np.maximum(np.abs(apart), 1e-9)
        spots = (care * wished).sum(axis=1) / care.sum(axis=1)
    return np.column_stack([spots.real, spots.imag])


def _classical_scaling(distances: Matrix) -> Matrix:
    """The best flat view of points that lie these distances apart, widest from left to right."""
    centring = np.eye(len(distances)) - 1 / len(distances)
    squares = (distances - np.diag(distances.diagonal())) ** 2
    spreads, axes = np.linalg.eigh(-0.5 * centring @ squares @ centring)
    view = (axes * np.sqrt(np.abs(spreads))).take([-1, -2], axis=1, mode="wrap")
    return np.asarray(view * np.where(view[0] > 0, -1, 1))  # the sign of an axis is arbitrary


def evenly(places: Matrix, weights: Vector) -> Matrix:
    """Places spread like a sunflower's seeds, in much the same directions, heaviest innermost."""
    spots = (places - places.mean(axis=0)) @ np.array([1, 1j])
    count = np.arange(len(spots))
    seeds = ((count + 0.3) / len(spots)) ** 0.37 * np.exp(1j * np.pi * (3 - np.sqrt(5)) * count)
    spread, taken = np.empty(len(spots), complex), np.zeros(len(spots), bool)
    for k, node in enumerate(np.argsort(-weights, kind="stable")):
        wished = np.abs(seeds[k]) * np.exp(1j * np.angle(spots[node]))
        nearest = np.where(taken, np.inf, np.abs(seeds - wished)).argmin()
        spread[node], taken[nearest] = seeds[nearest], True
    return np.column_stack([spread.real, spread.imag])


def fitted(places: Matrix, corner: Point, opposite: Point, gap: float = 0) -> Matrix:
    """The same places, stretched to fill a box, and nudged towards `gap` from each other."""
    low, high = places.min(axis=0), places.max(axis=0)
    shares = 0.5 + (places - (low + high) / 2) / np.maximum(high - low, 1)
    placed: Matrix = corner + shares * np.subtract(opposite, corner)
    for _ in range(40 if gap else 0):
        apart = placed[:, None] - placed
        distances = np.maximum(np.linalg.norm(apart, axis=2, keepdims=True), 1e-9)
        nudges = 0.3 * np.maximum(gap - distances, 0) * apart / distances
        placed = np.clip(placed + nudges.sum(axis=1), corner, opposite)
    return placed


def parted(places: Matrix, radii: Vector, far: Vector) -> Matrix:
    """Discs moved off one another, within a box from the origin to its `far` corner."""
    needed = (radii[:, None] + radii) * (1 - np.eye(len(radii)))
    for _ in range(60):
        apart = places[:, None] - places
        distances = np.hypot(apart[..., 0], apart[..., 1])
        overlaps = np.maximum(needed - distances, 0)
        if overlaps.max(initial=0) < 1:
            break
        # The ring gives a direction to discs that lie exactly on top of each other.
        ring = circle(len(places))
        ways = (apart + ring[:, None] - ring) / (distances + 1)[..., None]
        nudges = 0.5 * (overlaps[..., None] * ways).sum(axis=1)
        places = np.clip(places + nudges, radii[:, None], far - radii[:, None])
    return places
