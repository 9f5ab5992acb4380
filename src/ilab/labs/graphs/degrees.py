"""Neighbours, degrees and the handshake theorem."""

import numpy as np

from ilab.draw import Axis, Picture, Plot, number, plural
from ilab.draw.graph import EdgeStyle
from ilab.interaction import Choice, Toggle
from ilab.labs.graph_editor import GraphEditor
from ilab.labs.graphs.examples import EXAMPLES


class DegreesLab(GraphEditor):
    """Edit a graph, and count the ends of its edges."""

    sketches = EXAMPLES

    example = Choice(*EXAMPLES, label="Graph", rearranges=True)
    directed = Toggle(False, restarts=True)

    def is_directed(self) -> bool:
        return self.directed

    def draw(self) -> Picture:
        graph, edges = self.graph, {}
        if self.picked is not None:
            for other in range(len(graph)):
                edges[other, self.picked] = EdgeStyle("orange" if self.directed else "blue", 2.6)
                edges[self.picked, other] = EdgeStyle("blue", 2.6)
        title = f"{plural(len(graph), 'node')}, {plural(graph.edge_count, 'edge')}"

        degrees, at = graph.degrees(), np.arange(len(graph))
        leaving, arriving = graph.out_degrees(), graph.in_degrees()
        tallest = max(leaving.max(), arriving.max()) if self.directed else degrees.max()
        up = Axis(0, max(4, tallest) + 0.6, "ends of edges", whole=True)
        plot = Plot("Degrees", Axis.of(self.names, "node"), up, height=286)
        bars = [(0.0, degrees, "blue", "degree")]
        if self.directed:
            bars = [(-0.2, leaving, "blue", "out (left)"), (0.2, arriving, "orange", "in (right)")]
        for shift, counts, colour, label in bars:
            plot.bars(at + shift, counts, colour, thickness=0.74 / len(bars), label=label)
            for x, count in zip(at + shift, counts, strict=True):
                plot.text((x, count), str(count), offset=(0, -9))
        sentence = f"{self._handshake()} {self._kind()}"
        return Picture(self.graph_panel(title, edges=edges), plot, sentence=sentence)

    def _handshake(self) -> str:
        graph = self.graph
        if self.directed:
            leaving, arriving = graph.out_degrees().sum(), graph.in_degrees().sum()
            return f"The out-degrees add up to {leaving}, and the in-degrees to {arriving}."
        odd = plural(int((graph.degrees() % 2).sum()), "node")
        return f"The degrees add up to {graph.degrees().sum()}, and {odd} have an odd degree."

    def _kind(self) -> str:
        graph, pieces = self.graph, len(self.graph.components())
        shape = "connected, with a cycle" if pieces == 1 else f"in {pieces} separate pieces"
        opening = "With directions ignored, the graph is" if self.directed else "The graph is"
        density = f"Its density is {number(graph.density(), 2)}"
        complete = ", so it is complete" if graph.is_complete() else ""
        return f"{opening} {'a tree' if graph.is_tree() else shape}. {density}{complete}."
