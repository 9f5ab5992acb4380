"""XOR from OR and NAND, as a circuit and as a bending of the plane."""

import numpy as np

from ilab.compute import Matrix, uncompiled
from ilab.draw import Axis, Picture, Plot, number
from ilab.draw.network import NetworkSheet
from ilab.interaction import Diagram, Lab, Slider
from ilab.labs.multilayer import mesh
from ilab.models.network import Network

CORNERS = np.array([[0.0, 0.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0]])
XOR = np.array([0, 1, 1, 0])
THIRD = 236


def xor_network(activation: str = "step", steepness: float = 1, tilt: float = 0) -> Network:
    """OR and NAND under an AND. The tilt turns the two hidden lines in opposite directions."""
    network = Network((2, 2, 1), activation, "step", dtype=np.float64)
    hidden, output = network.layers
    hidden.W[...] = steepness * np.array([[1 + tilt, 1 - tilt], [tilt - 1, -1 - tilt]])
    hidden.b[:, 0] = steepness * np.array([-0.5, 1.5])
    output.W[...], output.b[...] = 1, -1.5
    return network


def _corners(plot: Plot, places: Matrix, key: bool = True) -> None:
    on, off = places[:, XOR == 1], places[:, XOR == 0]
    plot.points(on[0], on[1], "blue", size=6.5, label="XOR is 1" * key)
    plot.points(off[0], off[1], "orange", shape="triangle", size=6.5, label="XOR is 0" * key)


class XorFromOrAndNand(Diagram):
    def draw(self) -> Picture:
        network = xor_network()
        sheet = NetworkSheet("Three units", network.widths, height=270, radius=24, spacing=130)
        for depth, layer in enumerate(network.layers, 1):
            sheet.links(depth, layer.W, limit=2)
            sheet.label_links(depth, layer.W, share=0.3 if depth == 1 else 0.5, size=13)
            for node, b in zip(sheet.nodes[depth], layer.b[:, 0], strict=True):
                side = -1 if node.at[1] < 100 else 1
                sheet.text(node.at, f"b = {number(b)}", "purple", offset=(0, 36 * side))
        names = {"inputs": ["x_{1}", "x_{2}"], "hidden layer": ["OR", "NAND"], "output": ["AND"]}
        for depth, (heading, words) in enumerate(names.items()):
            sheet.heading(depth, heading)
            sheet.units(depth, words)

        axes = (Axis(-0.75, 1.75, f"x_{{{i}}}", ticks=(0, 1)) for i in (1, 2))
        plane = Plot("Two lines", *axes, height=290, equal=True)
        hidden = network.layers[0]
        plane.band([-1, 2], [1.5, -1.5], [2.5, -0.5], "blue")
        for w, b, name, at in zip(
            hidden.W, hidden.b, ["OR", "NAND"], [(0.25, 0.25), (0.75, 0.75)], strict=True
        ):
            plane.boundary(w, b[0], width=1.5)
            foot = np.add(at, 0.7 * w * (1, -1))
            plane.arrow(tuple(foot), tuple(foot + 0.2 * w), "purple", width=2)
            plane.text(tuple(foot - 0.19 * w), name, "purple", halo=True)
        _corners(plane, CORNERS.T)
        sentence = (
            "Each hidden unit fires on the side of its arrow. The output fires where both do."
        )
        return Picture(sheet, plane, sentence=sentence)


class XorBendLab(Lab):
    """Follow the square of inputs through a hidden layer, until one line parts the corners."""

    steepness = Slider(0.5, 30, default=4.5, log=True, label="Steepness k")
    tilt = Slider(0.0, 0.4, default=0.2, step=0.01)

    @property
    def network(self) -> Network:
        return xor_network("sigmoid", self.steepness, self.tilt)

    @property
    def right(self) -> int:
        return int((self.network.predict(CORNERS)[:, 0] == XOR).sum())

    def draw(self) -> Picture:
        network = self.network
        with uncompiled():
            network.forward(np.hstack([CORNERS.T, mesh.square(0, 1)]))
        hidden, output = network.layers
        inputs = self._plane("1. The inputs", "x", -0.15, 1.15)
        scores = self._plane("2. Weighed and shifted", "z", -0.8, 1.8)
        bent = self._plane("3. Bent by the sigmoid", "a", -0.15, 1.15)
        for w, b, dash in zip(hidden.W, hidden.b[:, 0], ("dashed", "dotted"), strict=True):
            inputs.boundary(w, b, width=1.3, dash=dash)
        scores.boundary([1, 0], 0, width=1.3, dash="dashed", label="OR")
        scores.boundary([0, 1], 0, width=1.3, dash="dotted", label="NAND")
        bent.half_plane(output.W[0], output.b[0, 0], "blue")
        bent.boundary(output.W[0], output.b[0, 0], label="AND")
        for plot, places in [
            (inputs, hidden.x),
            (scores, hidden.z / self.steepness),
            (bent, hidden.a),
        ]:
            mesh.draw(plot, places[:, 4:])
            for answer, colour in enumerate(("orange", "blue")):  # the diagonals
                x, y = places[:, :4][:, answer == XOR]
                plot.line(x, y, colour, width=1.6)
            _corners(plot, places[:, :4], key=plot is inputs)

        sums = hidden.a[:, :4].sum(axis=0)
        sentence = (
            f"The output fires if a_{{1}} + a_{{2}} ≥ 1.5. That sum is at least "
            f"{number(sums[XOR == 1].min(), 2)} for the circles and at most "
            f"{number(sums[XOR == 0].max(), 2)} for the triangles, so it gets {self.right} of the "
            "4 corners right."
        )
        return Picture(inputs, scores, bent, sentence=sentence)

    @staticmethod
    def _plane(title: str, letter: str, low: float, high: float) -> Plot:
        unit = " / k" if letter == "z" else ""
        axes = (Axis(low, high, f"{letter}_{{{i}}}{unit}", ticks=(0, 1)) for i in (1, 2))
        return Plot(title, *axes, width=THIRD, height=240, equal=True)
