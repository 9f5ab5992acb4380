"""Heat spreading along edges, which is what the Laplacian computes."""

import numpy as np
from numpy.random import Generator

from ilab.draw import WIDE, Axis, MatrixPanel, Picture, Plot, number
from ilab.draw.graph import NodeStyle
from ilab.interaction import Choice
from ilab.labs.graph_editor import GraphEditor
from ilab.labs.graphs.examples import EXAMPLES

RATE = 0.1  # stable, since no eigenvalue of L exceeds the number of nodes
SETTLED = 1e-5


class GraphHeatLab(GraphEditor):
    """Put one unit of heat on the first node, and let it flow along the edges."""

    pace = 12
    still_steps = 25
    sketches = EXAMPLES

    example = Choice(*EXAMPLES, default="two triangles", label="Graph", rearranges=True)

    def is_directed(self) -> bool:
        return False

    def start(self, rng: Generator) -> None:
        self.laplacian = self.graph.laplacian()
        self.history = [np.eye(len(self.graph))[0]]

    def advance(self) -> None:
        heat = self.history[-1]
        outflow = RATE * self.laplacian @ heat
        self.history.append(heat - outflow)
        if np.abs(outflow).max() < SETTLED:
            self.finish("The heat has evened out where it can.")

    def draw(self) -> Picture:
        heat, names = self.history[-1], self.names
        styles = {i: NodeStyle("red", min(1, 2.6 * x)) for i, x in enumerate(heat)}
        drawing = self.graph_panel("Stronger colour is hotter", radii=18, nodes=styles)
        matrix = MatrixPanel("Laplacian L", self.laplacian, names, names, cell=self.cell_size)

        steps = Axis.growing(self.steps, "step", at_least=50)
        plot = Plot("Heat at each node", steps, Axis(0, 1, "heat"), width=WIDE, height=200)
        at, curves = np.arange(len(self.history)), np.transpose(self.history)
        plot.line(at, curves[0], "red", label=f"node {names[0]}")
        for curve in curves[1:]:
            plot.line(at, curve, "muted", width=1.2, label="the others")
        plot.points(self.steps, heat[1:], "muted", size=3)
        plot.points(self.steps, heat[0], "red", size=3.5)
        listed = ", ".join(f"{n} {number(x, 2)}" for n, x in zip(names, heat, strict=True))
        return Picture(drawing, matrix, plot, sentence=f"Step {self.steps}: {listed}.")
