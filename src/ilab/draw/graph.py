"""A graph as circles and arrows."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ilab.compute import Indices, Matrix, Vector
from ilab.draw.layout import circle, parted
from ilab.draw.panel import MOST_SPOKEN
from ilab.draw.picture import HALF
from ilab.draw.sheet import Node, Sheet
from ilab.draw.text import plural, text_width
from ilab.models.graph import Graph

CLEARANCE = 5
LOOP_REACH = 22

# Bends to try in turn. Two edges between the same nodes both keep left, and so stay apart.
_BENDS = np.array([[0, 14, -14, 28, -28, 44, -44], [8, 14, 20, 28, 36, 44, 52]])


class NodeStyle(NamedTuple):
    colour: str = "blue"
    tint: float = 0.14
    width: float = 1.5
    dash: str = "solid"


class EdgeStyle(NamedTuple):
    colour: str = "muted"
    width: float = 1.4
    words: str = ""


PLAIN_NODE, PLAIN_EDGE = NodeStyle(), EdgeStyle()


class GraphPanel(Sheet):
    """Nodes at the given places, in pixels, or nudged off one another. Edges bend round nodes.

    Styles are given by row: `nodes[i]`, and `edges[i, j]`.
    """

    def __init__(
        self,
        title: str,
        graph: Graph,
        places: ArrayLike,
        *,
        radii: ArrayLike = 15,
        nodes: Mapping[int, NodeStyle] | None = None,
        edges: Mapping[tuple[int, int], EdgeStyle] | None = None,
        width: float = HALF,
        height: float = 270,
        foot: float = 0,
    ) -> None:
        """`foot` is a strip at the bottom that is kept free for words."""
        super().__init__(title, width=width, height=height)
        names = [str(node) for node in graph.nodes]
        self.radii: Vector = np.maximum(radii, [text_width(name) / 2 + 5 for name in names])
        self._far = np.array([width, height - foot])
        self.places = parted(np.asarray(places, float), self.radii + CLEARANCE / 2, self._far)
        self.discs = [
            Node((x, y), radius)
            for (x, y), radius in zip(self.places.tolist(), self.radii.tolist(), strict=True)
        ]
        self._joined = graph.to_matrix() > 0
        self._bends = self._choose_bends(graph.directed)

        head, styles = "arrow" if graph.directed else None, edges or {}
        pairs = np.argwhere(self._joined if graph.directed else np.triu(self._joined)).tolist()
        joint = " to " if graph.directed else " with "
        self._edges = [names[i] + joint + names[j] for i, j in pairs]
        for i, j in pairs:
            style = styles.get((i, j), PLAIN_EDGE)
            colour, thickness, words = style if graph.directed else styles.get((j, i), style)
            source, target, bend = self.discs[i], self.discs[j], self._bends[i, j]
            if i == j:
                self.loop(source, words, colour, angle=self._open(i), width=thickness, head=head)
            else:
                self.link(source, target, words, colour, width=thickness, bend=bend, head=head)
        for i, (name, disc) in enumerate(zip(names, self.discs, strict=True)):
            self.node(
                disc.at, name, radius=disc.radius, **(nodes or {}).get(i, PLAIN_NODE)._asdict()
            )

    def along(self, sources: Indices, targets: Indices, shares: Vector) -> Matrix:
        """The points a share of the way from some nodes to others, following any edge's bend."""
        starts, ends = self.places[sources], self.places[targets]
        left = (ends - starts)[:, ::-1] * [1, -1]
        left /= np.maximum(np.hypot(*left.T), 1)[:, None]
        aside = 4 * shares * (1 - shares) * self._bends[sources, targets]
        return np.asarray(starts + shares[:, None] * (ends - starts) + aside[:, None] * left)

    def _form(self) -> str:
        listed = f" ({', '.join(self._edges)})" * (0 < len(self._edges) <= MOST_SPOKEN)
        return f"A graph with {plural(len(self._edges), 'edge')}{listed}"

    def _choose_bends(self, directed: bool) -> Matrix:
        """For each edge, the first bend that clears the other nodes, or else the best that fits."""
        sources, targets = np.nonzero(self._joined & ~np.eye(len(self._joined), dtype=bool))
        spots = self.places @ np.array([1, 1j])
        span = (spots[targets] - spots[sources])[:, None] + 1e-9
        relative = (spots - spots[sources, None]) / span
        share, aside = relative.real, -relative.imag * np.abs(span)
        options = _BENDS[(self._joined[targets, sources] & directed).astype(np.int64)]
        curve = options[:, :, None] * (4 * share * (1 - share))[:, None]
        room = np.abs(aside[:, None] - curve) - self.radii
        between = (np.abs(share - 0.5) < 0.499)[:, None]
        scores = np.where(between, room, CLEARANCE).min(axis=2).clip(max=CLEARANCE)
        apex = spots[sources, None] + span * (0.5 - 1j * options / np.abs(span))
        x, y = apex.real, apex.imag
        inside = (x > 2) & (y > 2) & (x < self._far[0] - 2) & (y < self._far[1] - 2)
        best = np.where(inside, scores, -np.inf).argmax(axis=1)
        bends = np.zeros(self._joined.shape)
        bends[sources, targets] = options[np.arange(len(best)), best]
        return bends

    def _open(self, node: int) -> float:
        """The angle at which a loop is furthest from edges, other nodes and the margin."""
        here, headings = self.places[node], circle(12)
        reach = self.radii[node] + LOOP_REACH
        away = np.delete(self.places - here, node, axis=0)
        joined = np.delete(self._joined[node] | self._joined[:, node], node)
        away[joined] *= reach / np.maximum(np.hypot(*away[joined].T), 1)[:, None]
        tips = reach * headings
        room = np.linalg.norm(tips[:, None] - away, axis=2).min(axis=1, initial=2 * reach)
        inside = ((here + tips > 8) & (here + tips < self._far - 8)).all(axis=1)
        x, y = headings[(room * inside).argmax()]
        return float(np.degrees(np.arctan2(-y, x)))
