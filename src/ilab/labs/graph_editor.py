"""A small graph that the reader edits, by pointer or by keyboard. Three chapters build on it."""

from collections.abc import Mapping
from string import ascii_uppercase
from typing import ClassVar, NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from ilab.compute import Matrix
from ilab.draw import HALF, MatrixPanel, layout
from ilab.draw.graph import EdgeStyle, GraphPanel, NodeStyle
from ilab.draw.svg import Point
from ilab.interaction import Choice, Lab, Pointer, button
from ilab.interaction.own_graphs import TakesSmallGraph
from ilab.models.graph import Graph

HEIGHT = 280
CORNER, OPPOSITE = (32, 32), (HALF - 32, HEIGHT - 48)


class Sketch(NamedTuple):
    """A graph with a place for each node. Edges are written "A>B A>C"."""

    places: Mapping[str, Point]
    edges: str

    @property
    def graph(self) -> Graph:
        return Graph([tuple(edge.split(">")) for edge in self.edges.split()], self.places)


def in_a_ring(names: str) -> dict[str, Point]:
    """Places round a circle that fills the editor."""
    places = (HALF / 2, 132) + 100 * layout.circle(len(names))
    return {name: (x, y) for name, (x, y) in zip(names, places.tolist(), strict=True)}


def _tidy_places(graph: Graph) -> Matrix:
    return layout.fitted(layout.by_distance(graph), CORNER, OPPOSITE, gap=78)


class GraphEditor(Lab):
    """Give it `sketches` and an `example` control that chooses one. Any edit restarts the run."""

    instructions = (
        "Click one node and then another to add or remove the edge between them. "
        "Drag a node to move it."
    )
    sketches: ClassVar[Mapping[str, Sketch]]
    most_nodes: ClassVar[int] = 8
    example: Choice[str]
    yours: TakesSmallGraph

    def __init_subclass__(cls) -> None:
        cls.yours = TakesSmallGraph(cls.most_nodes, replaces=("example",))
        super().__init_subclass__()

    def is_directed(self) -> bool:
        return True

    def arrange(self, rng: Generator) -> None:
        sketch = self.sketches[self.example]
        self.names = list(sketch.places)
        self.places = np.array(list(sketch.places.values()), float)
        self.joined = sketch.graph.to_matrix() > 0
        if graph := self.yours:
            self.names, self.joined = [*map(str, graph.nodes)], graph.to_matrix() > 0
            self.places = _tidy_places(graph)
        self.picked: int | None = None
        self.notice = ""

    def reset(self) -> None:
        matrix = self.joined if self.is_directed() else self.joined | self.joined.T
        self.graph = Graph.from_matrix(matrix, self.names, self.is_directed())
        super().reset()

    def toggle(self, source: str, target: str) -> None:
        """Add an edge, or remove it if it is there."""
        i, j = self.names.index(source), self.names.index(target)
        self.joined[i, j] = target not in self.graph.out_neighbours(source)
        if not self.is_directed() and i != j:
            self.joined[j, i] = False
        self._edited()

    def tap(self, pointer: Pointer) -> None:
        if pointer.index >= len(self.names):  # a click that was on its way as the node was removed
            return
        if self.picked in (None, pointer.index):
            self.picked, self.notice = pointer.index if self.picked is None else None, ""
        else:
            self.toggle(self.names[self.picked], self.names[pointer.index])

    def drag(self, pointer: Pointer) -> None:
        if pointer.target == "node" and pointer.index < len(self.names):
            self.places[pointer.index] = np.clip((pointer.x, pointer.y), CORNER, OPPOSITE)

    @button("Add node")
    def add_node(self) -> None:
        if len(self.names) >= self.most_nodes:
            self.notice = f"This lab has room for {self.most_nodes} nodes."
            return
        spots = np.linspace(CORNER, OPPOSITE, 9)
        free = np.array([(x, y) for y in spots[:, 1] for x in spots[:, 0]])
        sources, targets, _ = self.graph.coo
        taken = np.vstack([self.places, (self.places[sources] + self.places[targets]) / 2])
        room = np.linalg.norm(free[:, None] - taken, axis=2).min(axis=1)
        self.names.append(next(name for name in ascii_uppercase if name not in self.names))
        self.places = np.vstack([self.places, free[room.argmax()]])
        self.joined = np.pad(self.joined, (0, 1))
        self._edited()

    @button("Remove node")
    def remove_node(self) -> None:
        if self.picked is None:
            self.notice = "First click the node to remove."
        elif len(self.names) <= 2:
            self.notice = "The last two nodes have to stay."
        else:
            kept = np.arange(len(self.names)) != self.picked
            del self.names[self.picked]
            self.places, self.joined = self.places[kept], self.joined[np.ix_(kept, kept)]
            self._edited()

    @button("Self-loop")
    def toggle_loop(self) -> None:
        if self.picked is None:
            self.notice = "First click the node to join to itself."
        else:
            self.toggle(self.names[self.picked], self.names[self.picked])

    @button("Tidy")
    def tidy(self) -> None:
        self.places = _tidy_places(self.graph)

    def _edited(self) -> None:
        self.picked, self.notice = None, ""
        self.reset()

    def graph_panel(
        self,
        title: str,
        *,
        radii: ArrayLike = 15,
        nodes: Mapping[int, NodeStyle] | None = None,
        edges: Mapping[tuple[int, int], EdgeStyle] | None = None,
    ) -> GraphPanel:
        """The graph with its grips, and a line that says what the next click will do."""
        graph, places = self.graph, self.places
        panel = GraphPanel(
            title, graph, places, radii=radii, nodes=nodes, edges=edges, height=HEIGHT, foot=17
        )
        notice = self.notice
        if self.picked is not None:
            at, radius, _ = panel.discs[self.picked]
            panel.ellipse(at, radius + 4, dash="dashed")
            notice = notice or f"Click another node, or {self.names[self.picked]} again to let go."
        panel.text((HALF / 2, HEIGHT - 9), notice, "muted", italic=True, halo=True)
        spoken, reach = [f"Node {name}" for name in self.names], np.maximum(panel.radii, 20)
        panel.handles("node", panel.places[:, 0], panel.places[:, 1], spoken, size=reach)
        return panel

    @property
    def cell_size(self) -> tuple[float, float]:
        """Cells that keep a matrix at one height, however many nodes there are."""
        height = 216 / len(self.names)
        return max(height, 46), height

    def offer_cells(self, panel: MatrixPanel, name: str) -> None:
        """Let the reader click the cells of a matrix that has a row and a column for each node."""
        panel.surface("cell", name, (len(self.names), len(self.names)))

    def cell(self, pointer: Pointer) -> tuple[str, str]:
        """The nodes of the row and the column that were clicked."""
        row, column = np.rint([pointer.y, pointer.x]).clip(0, len(self.names) - 1)
        return self.names[int(row)], self.names[int(column)]


class PairEditor(GraphEditor):
    """An editor in which the reader also chooses a pair of nodes, as a cell of a matrix."""

    instructions = (
        "Click a cell of a matrix to choose a pair. "
        "Click one node and then another to add or remove the edge between them."
    )

    def first_pair(self) -> tuple[str, str]:
        raise NotImplementedError

    def arrange(self, rng: Generator) -> None:
        super().arrange(rng)
        self.pair = self.first_pair()
        if self.yours:
            first, second = np.argsort(self.joined.sum(axis=0), kind="stable")[-2:]
            self.pair = self.names[first], self.names[second]

    def reset(self) -> None:
        if not {*self.pair} <= {*self.names}:
            self.pair = self.names[0], self.names[-1]
        super().reset()

    def tap(self, pointer: Pointer) -> None:
        if pointer.target == "cell":
            self.pair = self.cell(pointer)
        else:
            super().tap(pointer)

    @property
    def rows(self) -> tuple[int, int]:
        """The pair's place in a matrix."""
        return self.graph.index(self.pair[0]), self.graph.index(self.pair[1])

    def pair_styles(self) -> dict[int, NodeStyle]:
        """The pair in bold colours, and the other nodes grey."""
        first, second = self.rows
        others = dict.fromkeys(range(len(self.names)), NodeStyle("grey"))
        return others | {second: NodeStyle("orange", 0.3, 2.8), first: NodeStyle("blue", 0.3, 2.8)}

    def offer_pairs(self, panel: MatrixPanel) -> None:
        """Outline the pair's cell, and let the reader choose another."""
        panel.outline(*self.rows)
        self.offer_cells(panel, f"{panel.title}: choose a pair")
