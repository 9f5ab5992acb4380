"""Polygons from half-planes, and one that a single hidden layer cannot draw."""

import numpy as np
from numpy.random import Generator

from ilab.compute import Matrix
from ilab.draw import Axis, Node, Picture, Plot, plural
from ilab.draw.network import NetworkSheet
from ilab.interaction import Choice, Diagram, Lab, Pointer, Toggle
from ilab.models.polygons import anticlockwise, convex_pieces, union_network


def _regular(*radii: float) -> Matrix:
    angles = np.pi / 2 + np.linspace(0, 2 * np.pi, len(radii), endpoint=False)
    return np.column_stack([radii * np.cos(angles), radii * np.sin(angles)]).round(2)


SHAPES = {
    "triangle": _regular(*[1.6] * 3),
    "pentagon": _regular(*[1.5] * 5),
    "L": 1.25 * np.array([(-1, -1), (1, -1), (1, 0), (0, 0), (0, 1), (-1, 1)]),
    "S": np.array([(-3, -2), (1, -2), (1, 0), (3, 0), (3, 2), (-1, 2), (-1, 0), (-3, 0)]) / 2,
    "star": _regular(*[1.8, 0.75] * 5),
}
PIXELS = 96


class PolygonLab(Lab):
    """Draw a polygon, and see the network of step units that fires inside it."""

    instructions = "Drag a corner to change the shape. Drag the diamond to try an input."

    shape = Choice(*SHAPES, default="pentagon", rearranges=True)
    cut = Toggle(True, label="Cut into convex pieces")

    def arrange(self, rng: Generator) -> None:
        self.corners, self.probe = SHAPES[self.shape].copy(), np.array([-0.4, 0.3])
        self.changed("shape")

    def changed(self, name: str) -> None:
        self.pieces = convex_pieces(self.corners) if self.cut else [anticlockwise(self.corners)]
        self.network, self.refusal = union_network(self.pieces), ""

    def drag(self, pointer: Pointer) -> None:
        place = np.round([pointer.x, pointer.y], 2)
        if pointer.target == "probe":
            self.probe, self.refusal = place, ""
            return
        moved = self.corners.copy()
        moved[pointer.index] = place
        try:
            anticlockwise(moved)
        except ValueError as error:
            self.refusal = f" {error}"
        else:
            self.corners = moved
            self.changed("shape")

    def draw(self) -> Picture:
        axes = (Axis(-2, 2, f"x_{{{i}}}", whole=True) for i in (1, 2))
        plane = Plot("Where the network fires", *axes, height=350, equal=True)
        fired = self.network.predict(plane.grid(PIXELS)).reshape(PIXELS, PIXELS)
        plane.field(fired, "blue", 0, 1, opacity=0.35)
        fires = self.network.predict([self.probe])[0, 0]
        sides = self.network.layers[0]
        for w, b, on in zip(sides.W, sides.b[:, 0], sides.a[:, 0], strict=True):
            colour, dash = ("grey", "solid") if on else ("orange", "dashed")
            plane.boundary(w, b, colour, width=1 if on else 1.4, dash=dash)
        plane.line([], [], "grey", width=1, label="unit fires")
        plane.line([], [], "orange", width=1.4, dash="dashed", label="unit is silent")
        for piece, name in zip(self.pieces, "ABCDEFGH", strict=False):
            if len(self.pieces) > 1:
                plane.polygon(piece[:, 0], piece[:, 1], None, stroke="blue", width=1.2)
                middle = piece.mean(axis=0)
                plane.label([middle, *(0.6 * middle + 0.4 * piece)], name, bold=True)
        x, y = self.corners.T
        plane.polygon(x, y, None, stroke="ink", width=2)
        plane.points(x, y, "ink", size=5)
        plane.handles("corner", x, y, "Corner")
        x, y = self.probe
        plane.points(x, y, "purple", shape="diamond", size=7, label="input")
        plane.handles("probe", x, y, "Input")

        widths = self.network.widths
        plan = f"One AND joins {widths[1]} half-planes"
        if len(self.pieces) > 1:
            plan = f"{widths[1]} half-planes make {widths[2]} convex pieces, which an OR joins"
        inside = plural(int(sides.a.sum()), "half-plane")
        outcome = "fires" if fires else "is silent"
        sentence = f"{plan}. The diamond is in {inside}, and the output {outcome}."
        return Picture(plane, self._circuit(), sentence=sentence + self.refusal)

    def _circuit(self) -> NetworkSheet:
        """The network as the last prediction left it."""
        widths, layers = self.network.widths, self.network.layers
        sheet = NetworkSheet(
            "The network, at the diamond", widths, height=330, radius=14, spacing=50
        )
        # Each AND stands level with its own half-planes, and the inputs stand well apart.
        heights = np.array([node.at[1] for node in sheet.nodes[1]])
        levels = {
            0: heights.mean() + np.array([-55, 55]),
            2: layers[1].W @ heights / layers[1].W.sum(axis=1),
        }
        for depth, ys in levels.items():
            sheet.nodes[depth] = [Node((sheet.nodes[depth][0].at[0], y), 15) for y in ys]
        for depth, layer in enumerate(layers, 1):
            sheet.links(depth, layer.W, limit=2, thickest=2.5, key=depth == 1)
        for depth, heading in enumerate(["inputs", "half-planes", "AND", "OR"][: len(widths)]):
            sheet.heading(depth, heading)
        for node, name in zip(sheet.nodes[0], ("x_{1}", "x_{2}"), strict=True):
            sheet.node(node.at, name, "grey", radius=15)
        for depth, layer in enumerate(layers, 1):
            radius = sheet.radius if depth == 1 else 13
            for node, a in zip(sheet.nodes[depth], layer.a[:, 0], strict=True):
                colour, tint = ("blue", 1) if a else ("orange", 0.05)
                sheet.node(
                    node.at, f"{a:.0f}" * (radius > 6), colour, radius=radius, tint=tint, size=11
                )
        for node, name, b in zip(sheet.nodes[2], "ABCDEFGH", layers[1].b[:, 0], strict=False):
            piece = f"{name}: " * (len(self.pieces) > 1)
            sheet.tag((node.at[0], node.at[1] - 22), f"{piece}all {0.5 - b:.0f}", "muted")
        return sheet


class EllAndEss(Diagram):
    def draw(self) -> Picture:
        bare = Axis(-2, 2, ticks=())
        titles = "An L: one hidden layer will do", "An S: it will not"
        ell, ess = (Plot(title, bare, bare, height=280, equal=True) for title in titles)
        for plot, name in ((ell, "L"), (ess, "S")):
            x, y = SHAPES[name].T
            plot.polygon(x, y, "blue", stroke="ink", opacity=0.25)
        lines = np.array([-1.25, 0, 1.25])
        for at in lines:
            ell.moment(at, dash="solid")
            ell.level(at, dash="solid")
        cells = [-1.62, -0.62, 0.62, 1.62]
        for x in cells:
            for y in cells:
                votes = sum(2 * (t > -1.25) + 2 * (t < 1.25) + (t < 0) for t in (x, y))
                ell.text(
                    (x, y), str(votes), "ink" if votes >= 9 else "muted", size=14, bold=votes >= 9
                )
        ess.level(0, colour="red")
        for x, words, y in ((-1, "in to out", 0.75), (1, "out to in", -0.75)):
            ess.arrow((x, -0.45), (x, 0.45), "red", width=2.5)
            ess.text((1.33 * x, y), words, "red", halo=True)
        return Picture(
            ell,
            ess,
            sentence="The L is where the weighted votes of six units reach 9. In the S, the same "
            "step across the middle line would have to lower the vote on the left and raise it "
            "on the right.",
        )
